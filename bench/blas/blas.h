/* The sparse BLAS's benchmark: Weft against MKL on the CPU, and on the GPU against its own engine
 * and cuSPARSE. See bench/README.md. */
#ifndef BENCH_BLAS_H
#define BENCH_BLAS_H

#include "support.h"

#include <mkl_spblas.h>
#include <weft.h>

/* clang-format off */
#define ROUTINES(X) \
    X(s_create_csr) X(d_create_csr) X(s_export_csr) X(d_export_csr) X(s_mv) X(d_mv) X(s_mm) \
    X(d_mm) X(s_trsv) X(d_trsv) X(spmm) X(order) X(set_mv_hint) X(set_mm_hint) X(set_sv_hint) \
    X(optimize) X(destroy) X(sp2m) X(sypr)
/* clang-format on */

/* MKL's, or Weft's of the same names. */
struct library {
#define MEMBER(name) __typeof__(mkl_sparse_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    ROUTINES(MEMBER)
#undef MEMBER
};

enum routine { MV, MM, SPMM, TRSV };

struct row {
    const char *name;
    const char *generator;
    int size; /* its argument */
    enum routine routine;
    bool single;
    int columns;   /* of x */
    double target; /* the least that the other's time over Weft's should be, or 0 */
    double beta;
    sparse_matrix_type_t type; /* 0 for general; otherwise of the lower half */
    bool transposed;
    bool by_column;
    bool unoptimized;
    bool sorts;       /* a product's rows */
    const char *work; /* for fem.c, in place of the routine and all after the target */
};

static inline float alpha_of(const struct row *row)
{
    return row->beta != 0 ? 1.5F : 1;
}

/* Square, in the row's type, with values in [0.5, 1.5). For a solve it is lower triangular, with
 * pivots that outweigh their rows. */
struct input {
    int size;
    int *starts;
    int *columns;
    void *values;
    void *x;
    int64_t dense_count; /* of the values in x */
};

/* One way of doing a row. Each step returns false, with a message, if it fails. */
struct contender {
    bool (*run)(void *state);
    bool (*reset)(void *state); /* untimed, before each run; may be NULL */
    void *state;
    double seconds;
};

/* main.c */

/* Runs them in turn, and gives each its median time. */
bool race(struct contender *contenders, int count);
void report(const struct row *row, double seconds, const char *other, double other_seconds);

/* inputs.c */

size_t size_of_value(const struct row *row);
double value_at(const struct row *row, const void *values, int64_t p);
bool input_new(struct input *input, const struct row *row, int shrink);
void input_free(struct input *input);
bool results_agree(const struct row *row, const void *first, const void *second, int64_t count);
bool succeeded(GrB_Info info);

/* cpu.c */

/* A library's handle on an input, with what it needs to run the row. */
struct trial {
    const struct library *library;
    const struct row *row;
    const struct input *input;
    sparse_matrix_t a;
    sparse_matrix_t product;
    const void *x;
    void *y;
};

struct exported {
    int *starts;
    int *ends;
    int *columns;
    void *values;
};

bool export_product(const struct trial *trial, struct exported *c);
bool trial_begin(struct trial *trial, bool optimizes);
bool trial_run(void *trial);
bool trial_reset(void *trial);
void trial_end(struct trial *trial);

/* `mkl` may be NULL. */
bool run_on_cpu(const struct row *row, const struct input *input, const struct library *weft,
                const struct library *mkl);

/* fem.c */

bool run_fem(const struct row *row, const struct library *weft, const struct library *mkl);

/* gpu.c */

bool run_on_gpu(const struct row *row, const struct input *input, const struct library *weft);

/* cusparse.c: for a solve in double precision, whose x and y are on the GPU. */

bool cusparse_begin(struct contender *contender, const struct input *input, void *x, void *y);
void cusparse_end(struct contender *contender);

#endif
