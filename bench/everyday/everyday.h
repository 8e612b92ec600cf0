/* Everyday calls, as rows. A row is a statement that is run over and over:
 *
 *     ROW("apply/negate")
 *         OK(GrB_Matrix_apply(square_result(), NULL, NULL, GrB_AINV_FP64, input(SKEWED), NULL));
 *
 * Its operands are made when it first asks for them, in a run that is not timed. A run ends when
 * the result has been waited for. All values are small whole numbers, so every sum is exact. */
#ifndef BENCH_EVERYDAY_H
#define BENCH_EVERYDAY_H

#include "support.h"

#include <GraphBLAS.h>

#define OK(call) require((call), #call)

/* In the second, a run is so many calls, for those that take too little time alone. */
#define ROW(name) for (begin_row(name); next_run();)
#define ROW_OF(calls, name) \
    ROW(name " x" #calls)   \
        for (int call = 0; call < (calls); call++)

/* main.c */

extern GrB_Index n; /* 2 to the scale */

void require(GrB_Info info, const char *call);

/* timer.c */

struct timer_settings {
    char **names; /* of the rows to run, up to a NULL; with none, all are listed */
    unsigned limit_seconds;
    bool is_weft;
};

extern struct timer_settings timer_settings;

void begin_row(const char *name);
bool next_run(void);

/* Counts a number that the row has read into its checksum. */
void note(double value);

/* operands.c */

enum operand {
    SKEWED,      /* n x n, with 16 n entries drawn by R-MAT */
    UNIFORM,     /* with 4 n, anywhere */
    TINY,        /* with 100 */
    HUB,         /* with 4 n, and a full column 0 */
    DIAGONAL,    /* with n */
    BY_COLUMNS,  /* like UNIFORM, but stored so */
    HYPERSPARSE, /* like UNIFORM, with its indices spread over 2^40 */
    GROUPS,      /* n x n/16, with an entry in each row */
    FEW_ROWS,    /* BLOCK x n, with 4 entries a row */
    SMALL_BLOCK, /* BLOCK x BLOCK, with 64 entries */
    TALL,        /* n x BLOCK, full */
    FULL_BLOCK,  /* BLOCK x BLOCK, full */
    FULL_VECTOR, /* of size n, as the next three are */
    OTHER_FULL_VECTOR,
    SPARSE_VECTOR, /* with n/16 entries */
    TINY_VECTOR,   /* with 16 */
    BLOCK_VECTOR,  /* of size BLOCK, full */
    OPERANDS
};

enum { BLOCK = 16 };

struct tuple_list {
    GrB_Index *rows;
    GrB_Index *columns;
    double *values;
    GrB_Index count;
};

/* For reading. They are of GrB_FP64, and last from row to row. */
GrB_Matrix input(enum operand operand);
GrB_Vector input_vector(enum operand operand);

/* SKEWED's tuples as they were drawn, with repeats. */
const struct tuple_list *drawn_tuples(void);

/* A permutation of 0 .. n - 1. */
const GrB_Index *shuffled_indices(void);

/* The same numbers come in each process. */
GrB_Index random_index(GrB_Index limit);

/* The row's one result: empty at first, or a copy of an operand. */
GrB_Matrix result(GrB_Type type, GrB_Index rows, GrB_Index columns);
GrB_Matrix square_result(void);
GrB_Vector vector_result(GrB_Index size);
GrB_Matrix updated(enum operand operand);
GrB_Vector updated_vector(enum operand operand);

/* For calls that make their result: it is freed first. */
GrB_Matrix *replaced_result(void);

/* The row's second object. The first is empty at first, and the second is a new copy for each run,
 * which has nothing that an earlier call left with it. */
GrB_Matrix temporary(GrB_Index rows, GrB_Index columns);
GrB_Matrix fresh(enum operand operand);

/* For the timer. */
GrB_Matrix current_result(void);
void prepare_run(void);
void reset_operands(void);

/* generated.c */

/* `size` is that at the full scale: a side if the graph has dimensions, and else a scale. */
GrB_Matrix generated(const char *family, int size, int dimensions);
GrB_Index height_of(GrB_Matrix A);

/* Full, with values that differ from row to row. */
GrB_Matrix new_ramp(GrB_Type type, GrB_Index rows, GrB_Index columns);

/* The graph, which is freed, with values that differ from column to column. */
GrB_Matrix with_column_ramp(GrB_Matrix graph, GrB_Type type);

/* The rows. */

void time_updates(void);
void time_entrywise(void);
void time_products(void);
void time_structure(void);
void time_chains(void); /* these two need Weft */
void time_streaming(void);

#endif
