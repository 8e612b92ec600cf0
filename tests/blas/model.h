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
struct sheet {
    int height;
    int width;
    number *cells;
};

#define CELL(a, i, j) ((a).cells[(int64_t)(i) * (a).width + (j)])

struct sheet sheet_zeros(int height, int width);
struct sheet sheet_random(struct random *random, char letter, int height, int width, double fill);
struct sheet sheet_operated(struct sheet a, bool transposed, bool conjugated);
struct sheet sheet_product(struct sheet a, struct sheet b);
struct sheet sheet_sum(number alpha, struct sheet a, number beta, struct sheet b);

/* Gives it pivots that divide exactly. */
void sheet_set_pivots(struct random *random, char letter, struct sheet a);

enum shape { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, DIAGONAL };

struct description {
    enum shape shape;
    bool upper;
    bool unit;
    int block; /* the half is chosen by blocks of this size; 0 for entries */
};

struct sheet sheet_described(struct sheet stored, struct description description);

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
struct argument argument_of(char letter, struct sheet a, struct argument_form form);

/* Full of NaN, for an output that must not be read. */
struct sheet sheet_unset(int height, int width);

/* An array in the GPU's memory, and a copy of one at home. */
void *copy_to_gpu(const void *host, size_t bytes);
void *copy_from_gpu(void *address, size_t bytes);

void check_argument(struct argument actual, struct sheet expected, const char *what, int seed);

#endif
