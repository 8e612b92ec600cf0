/* The sparse BLAS's oracle: dense matrices of small whole complex numbers, so that every sum is
 * exact in every type and order. And the arrays that a caller would pass. */
#ifndef TESTS_BLAS_MODEL_H
#define TESTS_BLAS_MODEL_H

#include "support/allocator.h"

#include <complex.h>

typedef double complex number;

/* A suite that fails on any leak. What these functions allocate lasts until its test ends. */
#define BLAS_SUITE(name) TestSuite(name, .init = start_counted_library, .fini = finish_blas_test)

void finish_blas_test(void);
void *scratch(int64_t count, size_t size); /* zeroed */

/* The types that a sweep covers on this path, where each is some compiles. */
const char *swept_letters(void);

size_t value_size(char letter);
void put_value(char letter, void *values, int64_t p, number z);
number get_value(char letter, const void *values, int64_t p);
void *one_value(char letter, number z);

/* Never zero. */
number random_number(struct random *random, char letter);

/* As often 0 or 1 as anything else. */
number random_factor(struct random *random, char letter);

/* A zero is no entry. */
struct plain {
    int height;
    int width;
    number *cells;
};

#define CELL(a, i, j) ((a).cells[(int64_t)(i) * (a).width + (j)])

struct plain plain_zeros(int height, int width);
struct plain plain_random(struct random *random, char letter, int height, int width, double fill);
struct plain plain_operated(struct plain a, bool transposed, bool conjugated);
struct plain plain_product(struct plain a, struct plain b);
struct plain plain_sum(number alpha, struct plain a, number beta, struct plain b);

/* Gives it pivots that divide exactly. */
void plain_set_pivots(struct random *random, char letter, struct plain a);

enum shape { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, DIAGONAL };

struct description {
    enum shape shape;
    bool upper;
    bool unit;
    int block; /* the half is chosen by blocks of this size; 0 for entries */
};

struct plain plain_described(struct plain stored, struct description description);

/* A dense argument. Its gaps hold a value that must stay there. */
struct argument {
    char letter;
    int height;
    int width;
    bool by_column;
    int leading;
    int64_t length;
    void *address;
    bool on_gpu;
};

struct argument_form {
    bool by_column;
    int gap;
    bool on_gpu;
};

struct argument_form random_form(struct random *random);
struct argument argument_of(char letter, struct plain a, struct argument_form form);

/* Full of NaN, for an output that must not be read. */
struct plain plain_unset(int height, int width);

/* An array in the GPU's memory, and a copy of one at home. */
void *copy_to_gpu(const void *host, size_t bytes);
void *copy_from_gpu(void *address, size_t bytes);

void check_argument(struct argument actual, struct plain expected, const char *what, int seed);

#endif
