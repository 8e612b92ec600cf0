/* The operands and results of rows. A vector is handled as a matrix of one column, which both
 * libraries allow. */
#include "everyday.h"

#include <stdlib.h>

enum { SKEWED_DEGREE = 16, DEGREE = 4, SPREAD_BITS = 40 };

static GrB_Matrix inputs[OPERANDS];

static struct {
    GrB_Matrix result;
    GrB_Matrix second;
    GrB_Matrix original; /* of a second that is copied for each run */
    uint64_t draws;
} row;

struct size {
    GrB_Index rows;
    GrB_Index columns;
    GrB_Index entries;
};

static struct size size_of(enum operand operand)
{
    const GrB_Index spread = (GrB_Index)1 << SPREAD_BITS;
    const GrB_Index block = BLOCK;
    const struct size sizes[OPERANDS] = {
        [SKEWED] = {n, n, SKEWED_DEGREE * n},
        [UNIFORM] = {n, n, DEGREE * n},
        [TINY] = {n, n, 100},
        [HUB] = {n, n, (DEGREE + 1) * n},
        [DIAGONAL] = {n, n, n},
        [BY_COLUMNS] = {n, n, DEGREE * n},
        [HYPERSPARSE] = {spread, spread, DEGREE * n},
        [GROUPS] = {n, n / block, n},
        [FEW_ROWS] = {block, n, DEGREE * block},
        [SMALL_BLOCK] = {block, block, DEGREE * block},
        [TALL] = {n, block, n * block},
        [FULL_BLOCK] = {block, block, block * block},
        [FULL_VECTOR] = {n, 1, n},
        [OTHER_FULL_VECTOR] = {n, 1, n},
        [SPARSE_VECTOR] = {n, 1, n / block},
        [TINY_VECTOR] = {n, 1, block},
        [BLOCK_VECTOR] = {block, 1, block},
    };
    return sizes[operand];
}

/* R-MAT takes the four quadrants with the chances .57, .19, .19 and .05. */
static void draw_skewed(GrB_Index *i, GrB_Index *j, uint64_t seed)
{
    *i = *j = 0;
    for (GrB_Index bit = 1; bit < n; bit *= 2) {
        uint64_t chance = random_bits(seed, bit) % 100;
        *i |= chance >= 76 ? bit : 0;
        *j |= (chance >= 57 && chance < 76) || chance >= 95 ? bit : 0;
    }
}

static void draw_position(GrB_Index *i, GrB_Index *j, enum operand operand, struct size size,
                          GrB_Index k)
{
    uint64_t seed = random_bits(operand, k);
    bool is_full = operand != HYPERSPARSE && size.entries == size.rows * size.columns;
    *i = is_full ? k / size.columns : random_bits(seed, 0) % size.rows;
    *j = is_full ? k % size.columns : random_bits(seed, 1) % size.columns;
    if (operand == SKEWED)
        draw_skewed(i, j, seed);
    if (operand == DIAGONAL || operand == GROUPS || (operand == HUB && k < n)) {
        *i = k;
        *j = operand == DIAGONAL ? k : operand == HUB ? 0 : *j;
    }
    if (operand == HYPERSPARSE) {
        *i = random_bits(OPERANDS, *i % n) % size.rows;
        *j = random_bits(OPERANDS, *j % n) % size.rows;
    }
}

static struct tuple_list draw_tuples(enum operand operand)
{
    struct size size = size_of(operand);
    int64_t count = (int64_t)size.entries;
    struct tuple_list list = {allocate(count, sizeof *list.rows),
                              allocate(count, sizeof *list.columns),
                              allocate(count, sizeof *list.values), size.entries};
#pragma omp parallel for
    for (GrB_Index k = 0; k < size.entries; k++) {
        draw_position(&list.rows[k], &list.columns[k], operand, size, k);
        list.values[k] = (double)(1 + random_bits(k, operand) % 4);
    }
    return list;
}

const struct tuple_list *drawn_tuples(void)
{
    static struct tuple_list list;
    if (!list.count)
        list = draw_tuples(SKEWED);
    return &list;
}

GrB_Matrix input(enum operand operand)
{
    GrB_Matrix *A = &inputs[operand];
    if (*A)
        return *A;
    struct size size = size_of(operand);
    struct tuple_list list = draw_tuples(operand);
    OK(GrB_Matrix_new(A, GrB_FP64, size.rows, size.columns));
    if (operand == BY_COLUMNS)
        OK(GrB_Matrix_set_INT32(*A, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_build_FP64(*A, list.rows, list.columns, list.values, list.count, GrB_MAX_FP64));
    OK(GrB_Matrix_wait(*A, GrB_MATERIALIZE));
    free(list.rows);
    free(list.columns);
    free(list.values);
    return *A;
}

GrB_Vector input_vector(enum operand operand)
{
    return (GrB_Vector)input(operand);
}

const GrB_Index *shuffled_indices(void)
{
    static GrB_Index *indices;
    if (indices)
        return indices;
    indices = allocate((int64_t)n, sizeof *indices);
    for (GrB_Index k = 0; k < n; k++) {
        GrB_Index other = random_bits(k, OPERANDS) % (k + 1);
        indices[k] = indices[other];
        indices[other] = k;
    }
    return indices;
}

GrB_Index random_index(GrB_Index limit)
{
    return random_bits(OPERANDS + 1, row.draws++) % limit;
}

GrB_Matrix result(GrB_Type type, GrB_Index rows, GrB_Index columns)
{
    if (!row.result)
        OK(GrB_Matrix_new(&row.result, type, rows, columns));
    return row.result;
}

GrB_Matrix square_result(void)
{
    return result(GrB_FP64, n, n);
}

GrB_Vector vector_result(GrB_Index size)
{
    return (GrB_Vector)result(GrB_FP64, size, 1);
}

GrB_Matrix updated(enum operand operand)
{
    if (!row.result)
        OK(GrB_Matrix_dup(&row.result, input(operand)));
    return row.result;
}

GrB_Vector updated_vector(enum operand operand)
{
    return (GrB_Vector)updated(operand);
}

GrB_Matrix *replaced_result(void)
{
    OK(GrB_Matrix_free(&row.result));
    return &row.result;
}

GrB_Matrix temporary(GrB_Index rows, GrB_Index columns)
{
    if (!row.second)
        OK(GrB_Matrix_new(&row.second, GrB_FP64, rows, columns));
    return row.second;
}

GrB_Matrix fresh(enum operand operand)
{
    if (!row.original) {
        row.original = input(operand);
        prepare_run();
    }
    return row.second;
}

GrB_Matrix current_result(void)
{
    return row.result;
}

void prepare_run(void)
{
    if (!row.original)
        return;
    OK(GrB_Matrix_free(&row.second));
    OK(GrB_Matrix_dup(&row.second, row.original));
}

void reset_operands(void)
{
    OK(GrB_Matrix_free(&row.result));
    OK(GrB_Matrix_free(&row.second));
    row.original = NULL;
    row.draws = 0;
}
