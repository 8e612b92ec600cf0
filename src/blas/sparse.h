/* The sparse matrix behind a handle of either interface, and what can be done with it.
 *
 * A matrix is loose while someone else may edit its arrays: each call reads them afresh, and
 * nothing is kept. Otherwise it is settled, and keeps a form for each reading that a call has asked
 * for. An optimized matrix has both: arrays that a user may edit, and a snapshot of them from which
 * alone its forms are made. So no edit is ever seen, whichever forms and plans exist. */
#ifndef BLAS_SPARSE_MATRIX_H
#define BLAS_SPARSE_MATRIX_H

#include "blas/dense.h"
#include "blas/overlap.h"
#include "blas/schedule.h"

#include "base/locks.h"
#include "common/blas/lines.h"
#include "common/view.h"

enum storage { STORAGE_CSR, STORAGE_CSC, STORAGE_COO, STORAGE_BSR };

/* How a matrix is written as arrays. */
struct scheme {
    enum storage storage;
    int64_t base;
    bool wide;     /* indices have 64 bits, not 32 */
    int64_t block; /* 1 unless BSR */
    bool blocks_by_column;
};

static inline void put_index(struct scheme scheme, void *indices, int64_t p, int64_t index)
{
    if (scheme.wide)
        ((int64_t *)indices)[p] = index + scheme.base;
    else
        ((int32_t *)indices)[p] = (int32_t)(index + scheme.base);
}

struct arrays_given {
    void *starts; /* for COO, the rows */
    void *ends;
    void *indices;
    void *values;
    int64_t coordinates; /* for COO, how many */
};

/* The engine's matrix for one reading: sparse, with sorted rows and a value in every slot. */
struct form {
    atomic_int references;
    struct form *next;
    unsigned reading;
    struct object object;
    struct band_reaches reaches;
    struct schedule schedule; /* if it is for solving */
};

struct sparse {
    struct field field;
    int64_t height;
    int64_t width;
    struct scheme scheme;

    /* A result stays the engine's matrix, on either side, until its arrays are asked for. Beside
     * arrays, this is their snapshot if there is one, and for CSC that of the transpose. */
    struct matrix held;
    bool matches_snapshot; /* the arrays' values are in the order of its slots */
    bool has_arrays;
    bool lacks_values;  /* it was given none, and has zeros in their place */
    struct lines lines; /* for CSC, of the transpose */
    unsigned line_traits;
    int64_t entries;         /* when the arrays were first seen */
    struct buffer *owned[3]; /* the arrays, if they are not a user's */

    bool settled; /* at the user's word, which also covers arrays that are made later */
    _Atomic bool loose;
    bool frugal;           /* also at the user's word: it is never optimized */
    struct work_lock lock; /* over the forms, and the making of arrays */
    struct form *forms;
};

/* A matrix as one call reads it. */
struct term {
    struct sparse *matrix;
    unsigned reading;
};

static inline int64_t term_height(struct term a)
{
    return a.reading & READ_TRANSPOSED ? a.matrix->width : a.matrix->height;
}

static inline int64_t term_width(struct term a)
{
    return a.reading & READ_TRANSPOSED ? a.matrix->height : a.matrix->width;
}

static inline struct term adjoint_of(struct term a)
{
    return (struct term){a.matrix, a.reading ^ reading_of_operation(true, true)};
}

/* sparse.c */

/* Only the field, the shape and the scheme of `model` count. */
GrB_Info sparse_borrow(struct sparse **made, const struct sparse *model,
                       const struct arrays_given *arrays);

/* The same for one call, whose kernels check the indices as they go. */
GrB_Info sparse_glance(struct sparse **made, const struct sparse *model,
                       const struct arrays_given *arrays);

/* A settled matrix around the engine's, which it shares. It must be the last step of the job. */
void sparse_hold(struct job *job, struct sparse **made, struct field field, struct scheme scheme,
                 const struct matrix *a);

/* The same around arrays that lie in the job's buffers: the starts, the indices and the values. */
void sparse_own(struct job *job, struct sparse **made, const struct sparse *model,
                struct buffer *const buffers[3], const struct arrays_given *arrays);

void sparse_free(struct sparse *a);

/* Readies A's arrays for a user, and makes them if it is held. From then on it is loose. */
GrB_Info sparse_write_arrays(struct sparse *a);

/* A takes the contents of B, which it frees. Arrays that keep their size keep their place. */
GrB_Info sparse_replace(struct sparse *a, struct sparse *b);

/* Takes a new snapshot, makes the forms of these readings, and keeps those made later too. */
GrB_Info sparse_settle(struct sparse *a, const unsigned *readings, int count);

/* The reverse: it keeps nothing but its arrays. */
GrB_Info sparse_loosen(struct sparse *a);

/* Before a change to the arrays: an optimized matrix takes a snapshot with these values for theirs.
 */
GrB_Info sparse_renew(struct sparse *a, const void *values);
void sparse_drop_forms(struct sparse *a);

/* A loose matrix on A's arrays, which needs no freeing. */
struct sparse sparse_arrays_alone(const struct sparse *a);

/* forms.c */

GrB_Info term_check(struct term a);

/* The term's traits for a kernel that walks its arrays. */
unsigned term_line_traits(struct term a);

/* The sum of a square matrix and its conjugate transpose. */
struct matrix plus_adjoint(struct job *job, const struct matrix *a, struct field field);

/* Forms are made on the host. Each that is acquired must be released; NULL may be too. */
GrB_Info form_acquire(struct form **form, struct term a);
void form_release(struct form *form);

/* blocks.c: on the host. A is square, and in the plain format. */

/* The inverses of the blocks on A's diagonal. A singular one gives NaNs. */
struct matrix blocks_inverted(struct job *job, const struct matrix *a, struct field field,
                              int64_t block);

/* arrays.c: on the host. */

enum { LINES_PER_TASK = 512 };

struct survey {
    int64_t entries;
    bool in_order; /* each line's indices rise */
    bool gapless;  /* each line starts where the last ended */
};

/* Fails with the place of the first unsound index. */
GrB_Info lines_survey(struct survey *survey, const struct sparse *a);

/* Fails the job, naming the index, if a kernel on A's lines has raised this flag. */
void check_lines(struct job *job, const struct sparse *a, uint8_t faulty);

/* The lines with each block taken as one entry. */
struct lines lines_of_whole_blocks(const struct sparse *a);

/* The lines as a matrix, which borrows what it can. Entries at one position are summed. */
struct matrix lines_matrix(struct job *job, const struct sparse *a);

/* export.c */

/* Fails the job if the scheme's indices cannot hold this one. */
void check_index_width(struct job *job, struct scheme scheme, int64_t greatest);

/* Fills `buffers` with the starts, indices and values of A in a scheme, on the host. */
void write_lines(struct job *job, struct buffer *buffers[3], const struct matrix *a,
                 struct scheme scheme);

/* convert.c */

/* op(A) in a scheme, with its entries in MKL's order. A copy keeps even the gaps between lines. */
GrB_Info sparse_convert(struct sparse **made, struct term a, struct scheme scheme, bool is_copy);

/* edit.c: positions are in the scheme's base, and must have entries. */

GrB_Info sparse_set_values(struct sparse *a, int64_t count, const void *rows, const void *columns,
                           bool wide, const void *values);

/* `values` is laid out as A's own. The count is that of the entries, or 0, as it must be if the
 * lines have gaps: the values then reach further than a count would say. */
GrB_Info sparse_set_all_values(struct sparse *a, int64_t count, const void *values);

/* Sorts each line of the arrays in place. */
GrB_Info sparse_order(struct sparse *a);

/* multiply.c */

struct update {
    struct number alpha;
    struct number beta;
    struct dense x;
    struct dense y;
    struct dense dot;  /* if it has values, it takes conj(x) . y afterwards */
    double relaxation; /* unless it is 0, a solve divides each pivot by it */
};

/* y = alpha A x + beta y. */
GrB_Info sparse_multiply(struct term a, const struct update *update);

/* solve.c */

GrB_Info term_check_solvable(struct term t);

/* y = alpha T^-1 x, where y may be x. */
GrB_Info sparse_solve(struct term t, const struct update *update);

/* smooth.c */

/* Sweeps of SOR over A x = b, from alpha x. */
struct smoothing {
    struct term a;
    bool forward;
    bool backward;
    double relaxation;
    struct number alpha;
    struct dense b;
    struct dense x;
    struct dense y; /* if it has values, it takes A x afterwards */
};

GrB_Info sparse_smooth(const struct smoothing *call);

/* congruence.c */

/* y = alpha A x A^H + beta y, where x and y are the upper halves of Hermitian matrices. */
GrB_Info sparse_congruence(struct term a, const struct update *update);

/* combine.c */

/* A, alpha A + B, A B, or A B A^H. */
enum combination_kind { JUST_A, SUM_OF_BOTH, PRODUCT_OF_BOTH, B_BETWEEN_AS };

struct combination {
    enum combination_kind kind;
    struct term a;
    struct term b;
    struct number alpha; /* for a sum, and for a dense result */
    bool upper_only;
    struct sparse *earlier; /* a product that is likely to have this one's pattern, or NULL */
};

GrB_Info combine_into_sparse(struct sparse **made, const struct combination *what,
                             struct scheme scheme);

/* C = alpha combination + beta C. */
GrB_Info combine_into_dense(const struct dense *c, const struct combination *what,
                            struct number beta);

/* The values of A that are not zero. */
GrB_Info sparse_of_dense(struct sparse **made, const struct dense *a, struct scheme scheme);

#endif
