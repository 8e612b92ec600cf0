/* A GraphBLAS call as plain data. The oracle computes it, and any library can perform it. */
#ifndef ORACLE_CALL_H
#define ORACLE_CALL_H

#include "model.h"

enum operation {
    MXM,
    MXV,
    VXM,
    EWISE_ADD,
    EWISE_MULT,
    EWISE_UNION,
    APPLY,
    APPLY_FIRST, /* a binary operator with the scalar as its first operand */
    APPLY_SECOND,
    APPLY_INDEXED,
    SELECT,
    REDUCE_ROWS,
    REDUCE_ALL,
    TRANSPOSE,
    KRONECKER,
    EXTRACT,
    EXTRACT_COLUMN,
    ASSIGN,
    ASSIGN_ROW,
    ASSIGN_COLUMN,
    ASSIGN_SCALAR,
    BUILD,
    SET_ELEMENTS,
    OPERATIONS
};

enum kind { MATRIX, VECTOR, SCALAR }; /* a vector's model is one column */

/* An argument's contents, and how the library is to hold them. */
struct operand {
    struct model *model;
    enum kind kind;
    int format; /* GxB_SPARSE and the like, or GxB_AUTO_SPARSITY */
    bool by_column;
    bool iso;
    bool pending; /* its last changes are single updates that nothing has read yet */
    bool shared;  /* a duplicate exists, which the call must leave alone */
};

enum form { ALL, LIST, RANGE, STRIDE, BACKWARDS };

/* The indices of an extract or an assign. */
struct selection {
    enum form form;
    int64_t count;
    int64_t begin, end, step; /* unless it is a list */
    GrB_Index *list;
};

/* The output, the mask, the inputs, and the scalars that stand in for A and B. */
enum role { OUTPUT, MASK, INPUT_A, INPUT_B, SCALAR_X, SCALAR_Y, ROLES };

struct update {
    struct entry entry;
    bool removes;
};

struct call {
    enum operation operation;
    struct operand *operands[ROLES]; /* NULL if absent; the same pointer twice is an alias */
    struct op accum, add, op;
    bool transpose_a, transpose_b, replace, structural, complemented;
    bool subassign;
    struct selection rows, columns;
    struct update *updates; /* of a build or of SET_ELEMENTS */
    int64_t update_count;

    int variant;    /* chooses among entry points that mean the same */
    int rehearsals; /* runs into a copy of the output first, so that what is cached gets used */
    bool wide_indices;
    bool deterministic;
    int threads;
    weft_strategy strategy;
    const char *kernel; /* one that must run, or NULL */
};

static inline const struct model *call_model(const struct call *call, enum role role)
{
    return call->operands[role] ? call->operands[role]->model : NULL;
}

static inline int64_t selected(const struct selection *selection, int64_t k)
{
    return selection->form == LIST ? (int64_t)selection->list[k]
                                   : selection->begin + k * selection->step;
}

/* expect.c */

/* The operation's own result, before any mask or accumulator. It needs no output or mask. */
const struct model *oracle_compute(const struct call *call);

/* The output after the call. Where ANY leaves a choice, it chooses as `actual` did if it may. */
const struct model *oracle_expect(const struct call *call, const struct model *actual);

/* report.c */

extern const char *const operation_names[OPERATIONS];

/* Names the case that failures and crashes will describe. The call may be NULL. */
void case_begin(uint64_t seed, const struct call *call);

/* Ends the test, with the seed and a description of the call. */
_Noreturn void case_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* How two models differ, or NULL if they agree. */
const char *models_differ(const struct model *actual, const struct model *expected,
                          double tolerance);

#endif
