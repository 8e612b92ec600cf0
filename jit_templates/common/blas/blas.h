/* What the sparse BLAS hands to its own kernels. They work on four types only, and on arrays that
 * may be a user's, so they take both from their arguments and not from the operands. */
#ifndef COMMON_BLAS_BLAS_H
#define COMMON_BLAS_BLAS_H

#include "common/multiply/pull.h"

enum { BLAS_TRAITS }; /* the kernels' constant */

/* A kernel's traits. A large call makes them its constant; small ones share a kernel. */
enum {
    /* A reading: how a call makes its matrix of the entries that are stored. */
    READ_BELOW = 1 << 0,
    READ_DIAGONAL = 1 << 1,
    READ_ABOVE = 1 << 2,
    READ_ALL = READ_BELOW | READ_DIAGONAL | READ_ABOVE,
    READ_BY_BLOCKS = 1 << 3, /* those three choose whole blocks */
    READ_UNIT = 1 << 4,      /* in place of READ_DIAGONAL: ones */
    READ_MIRRORED = 1 << 5,  /* an entry off the diagonal also stands for its mirror image */
    READ_HERMITIAN = 1 << 6, /* which is its conjugate; the diagonal is real */
    READ_TRANSPOSED = 1 << 7,
    READ_CONJUGATED = 1 << 8,
    READ_FOR_SOLVING = 1 << 9, /* every row has a pivot, if only a zero */

    NUMBERS_SINGLE = 1 << 10,
    NUMBERS_DOUBLE = 1 << 11,
    NUMBERS_COMPLEX = 1 << 12,

    LINES_WIDE = 1 << 13, /* starts and indices have 64 bits, not 32 */
    LINES_OF_BLOCKS = 1 << 14,
    LINES_OF_COORDINATES = 1 << 15, /* each line is one entry, and `starts` has its row */

    READ_INVERTED = 1 << 16, /* of the blocks on the diagonal: their inverses */
    READ_HALVED = 1 << 17,   /* of a triangle: half the real part of its diagonal */
    SOLVE_RELAXED = 1 << 18,
    LINES_FROM_ONE = 1 << 19, /* as a constant, the base becomes part of an address */
    LINES_UNCACHED = 1 << 20, /* they are too many for the caches, so prefetching pays */
};

/* A value of any of the four types. */
struct number {
    double re;
    double im;
};

/* Strides count values, and may be negative. */
struct strided {
    void *values;
    int64_t row_stride;
    int64_t column_stride;
};

/* CSR, BSR or COO arrays, by rows. Nothing in them is trusted. */
struct lines {
    void *starts;
    void *ends;
    void *indices;
    void *values;
    int64_t count; /* of lines: the height, or the entries of a list of coordinates */
    int64_t height;
    int64_t width;
    int64_t base;
    int64_t block;
    int64_t block_row_stride;
    int64_t block_column_stride;
};

enum { UPDATE_RUN = 32 };

/* to = alpha from + beta to, where the reading allows. With a beta of 0, `to` is not read. */
struct update_dense_arguments {
    unsigned traits;
    struct strided to;
    struct strided from; /* zeros, if it has no values */
    int64_t height;
    int64_t width;
    struct number alpha;
    struct number beta;
};

enum indexed_action { INDEXED_ADD, INDEXED_GATHER, INDEXED_SCATTER, INDEXED_CLEAR };

/* Between x[p] and y[indices[p] - base], or y[p] if there are no indices. */
struct indexed_arguments {
    unsigned traits;
    enum indexed_action action;
    struct strided x;
    struct strided y;
    const int32_t *indices;
    int64_t base;
    struct number alpha;
    struct number *sums; /* by slice */
};

/* The places of a band's sums that have been written. */
struct band {
    int64_t first;
    int64_t end;
};

struct lines_arguments {
    unsigned traits;
    struct lines lines;
    struct strided x;
    struct strided y;
    struct number alpha;
    struct number beta;
    void *sums; /* by band, one for each row of y */
    struct band *bands;
    int64_t band_count;
    int64_t y_height;
    uint8_t *faulty; /* raised by an index that is out of range */
};

struct part_arguments {
    unsigned traits;
    int64_t block;
    struct marks kept;
};

/* A sparse matrix of the engine's, with narrow columns. */
struct plain_rows {
    const int64_t *starts;
    const uint32_t *columns;
    void *values;
};

/* The scratch is by worker, and is left as it was found. */
struct refill_arguments {
    unsigned traits;
    struct plain_rows a;
    struct plain_rows middle;
    struct plain_rows b;
    struct plain_rows c;
    int64_t width;   /* of C */
    int64_t *places; /* by column of C: -1, or a slot in an earlier row */
    int64_t inner_room;
    void *sums; /* by column of the middle factor, as is the next: zeros */
    uint8_t *is_met;
    uint32_t *met;
    uint8_t *faulty;
};

/* Rows that follow one another in a solve's natural order, counted from where it starts. */
struct chain {
    int64_t first;
    int64_t end;
};

/* Tasks are in the order of their levels, and one more closes the list. */
struct solve_task {
    int64_t first; /* CPU: its first chain. GPU: its first row, as renumbered */
    int64_t after; /* CPU: how many tasks must have ended. GPU: a row to wait for first, or -1 */
    int64_t lanes; /* GPU: for each row */
};

enum { SOLVE_THREADS = 256, SOLVE_BATCH = 4, SOLVE_COUNTER_SPACING = 16 };

/* x = alpha T^-1 b, where x may be b. */
struct solve_arguments {
    unsigned traits;
    bool forward; /* T is lower triangular */
    struct lines lines;
    struct strided b;
    struct strided x;
    int64_t width;
    struct number alpha;
    void *aside;       /* for a solve from lines: by worker, a column of x */
    double relaxation; /* under SOLVE_RELAXED, it divides each pivot */
    uint8_t *faulty;

    const struct solve_task *tasks;
    int64_t task_count;
    int64_t *counters; /* zeros: the tasks taken and, a spacing further on, the tasks ended */
    const struct chain *chains; /* CPU */
    const int64_t *order;       /* GPU: the row that each new number stands for */
    uint64_t *solved; /* GPU: x by column and new number, in doubles; all ones till then */
};

struct renumber_arguments {
    const int64_t *numbers;
    int64_t *rows;
    int64_t *columns;
};

extern const struct step blas_update, blas_add_entries, blas_indexed, blas_dot;
extern const struct step blas_gather, blas_scatter, blas_finish, blas_mark_part; /* CPU */
extern const struct step refill_product, refill_triple_product;                  /* CPU */
extern const struct step solve_lines, solve_in_order, solve_by_tasks;            /* CPU */

#endif
