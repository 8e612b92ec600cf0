/* Seeded random interleavings of small updates, reads and products on a matrix that is large enough
 * to keep a delta, against a dense model. */
#include "support/support.h"

#include <string.h>

WEFT_SUITE(updates);

enum { SIZE = 300, FEWEST_ROWS = SIZE - 20, STEPS = 150, MOST_LISTED = 4 };

/* An absent entry is 0, and every value is positive. */
static int64_t model[SIZE][SIZE];
static GrB_Index height;
static GrB_Matrix matrix;
static struct random draws;

static bool chance(double probability)
{
    return random_chance(&draws, probability);
}

/* Mostly from a few, so that updates meet each other. */
static GrB_Index any_index(GrB_Index limit)
{
    return chance(0.7) ? limit - 1 - random_below(&draws, 6) : random_below(&draws, limit);
}

static int64_t any_value(void)
{
    return random_between(&draws, 1, 9);
}

static GrB_Index distinct_indices(GrB_Index *list, GrB_Index limit)
{
    GrB_Index count = 0;
    for (int tries = 0; tries < MOST_LISTED; tries++) {
        list[count] = any_index(limit);
        GrB_Index first = 0;
        while (list[first] != list[count])
            first++;
        count += first == count;
    }
    return count;
}

static GrB_BinaryOp any_accumulator(void)
{
    return chance(0.4) ? NULL : chance(0.5) ? GrB_PLUS_INT64 : GrB_FIRST_INT64;
}

static void write_model(GrB_Index i, GrB_Index j, int64_t value, GrB_BinaryOp accum)
{
    if (accum == GrB_PLUS_INT64)
        model[i][j] += value;
    else if (!accum || !model[i][j])
        model[i][j] = value;
}

/* A few entries, of a type that may need a cast. */
static GrB_Matrix few_entries(int64_t (*dense)[SIZE], GrB_Index rows, GrB_Index columns)
{
    GrB_Matrix a;
    OK(GrB_Matrix_new(&a, chance(0.5) ? GrB_INT64 : GrB_FP32, rows, columns));
    memset(dense, 0, rows * sizeof *dense);
    for (int n = 0; n < MOST_LISTED; n++) {
        GrB_Index i = rows < FEWEST_ROWS ? random_below(&draws, rows) : any_index(rows);
        GrB_Index j = columns < SIZE ? random_below(&draws, columns) : any_index(columns);
        OK(GrB_Matrix_setElement_INT64(a, dense[i][j] = any_value(), i, j));
    }
    return a;
}

static int64_t given[SIZE][SIZE];

static void set_or_remove(void)
{
    GrB_Index i = any_index(height);
    GrB_Index j = any_index(SIZE);
    model[i][j] = chance(0.3) ? 0 : any_value();
    OK(model[i][j] ? GrB_Matrix_setElement_INT64(matrix, model[i][j], i, j)
                   : GrB_Matrix_removeElement(matrix, i, j));
}

static void assign_to_a_block(void)
{
    GrB_Index rows[MOST_LISTED];
    GrB_Index columns[MOST_LISTED];
    GrB_Index row_count = distinct_indices(rows, height);
    GrB_Index column_count = distinct_indices(columns, SIZE);
    GrB_BinaryOp accum = any_accumulator();
    GrB_Matrix block = few_entries(given, row_count, column_count);
    int64_t scalar = chance(0.5) ? any_value() : 0;
    OK(scalar
           ? GrB_assign(matrix, NULL, accum, scalar, rows, row_count, columns, column_count, NULL)
           : GrB_assign(matrix, NULL, accum, block, rows, row_count, columns, column_count, NULL));
    for (GrB_Index r = 0; r < row_count; r++)
        for (GrB_Index c = 0; c < column_count; c++)
            write_model(rows[r], columns[c], scalar ? scalar : given[r][c], accum);
    OK(GrB_free(&block));
}

static GrB_Vector short_vector(int64_t *dense, GrB_Index size)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, GrB_INT64, size));
    memset(dense, 0, size * sizeof *dense);
    for (int n = 0; n < MOST_LISTED; n++) {
        GrB_Index k = any_index(size);
        OK(GrB_Vector_setElement_INT64(v, dense[k] = any_value(), k));
    }
    return v;
}

static void assign_to_a_line(void)
{
    bool is_row = chance(0.7);
    GrB_Index size = is_row ? SIZE : height;
    GrB_Index line = any_index(is_row ? height : SIZE);
    GrB_BinaryOp accum = any_accumulator();
    GrB_Vector v = short_vector(given[0], size);
    OK(is_row ? GrB_Row_assign(matrix, NULL, accum, v, line, GrB_ALL, size, NULL)
              : GrB_Col_assign(matrix, NULL, accum, v, GrB_ALL, size, line, NULL));
    for (GrB_Index k = 0; k < size; k++)
        write_model(is_row ? line : k, is_row ? k : line, given[0][k], accum);
    OK(GrB_free(&v));
}

static void assign_under_a_mask(void)
{
    static int64_t allowed[SIZE][SIZE];
    GrB_Matrix mask = few_entries(allowed, height, SIZE);
    GrB_Matrix source = few_entries(given, height, SIZE);
    GrB_BinaryOp accum = any_accumulator();
    int64_t scalar = chance(0.5) ? any_value() : 0;
    GrB_Descriptor how = chance(0.5) ? GrB_DESC_S : NULL;
    OK(scalar ? GrB_assign(matrix, mask, accum, scalar, GrB_ALL, height, GrB_ALL, SIZE, how)
              : GrB_assign(matrix, mask, accum, source, GrB_ALL, height, GrB_ALL, SIZE, how));
    for (GrB_Index i = 0; i < height; i++)
        for (GrB_Index j = 0; j < SIZE; j++)
            if (allowed[i][j])
                write_model(i, j, scalar ? scalar : given[i][j], accum);
    OK(GrB_free(&mask));
    OK(GrB_free(&source));
}

static void add_a_few(void)
{
    bool is_turned = chance(0.5);
    GrB_Matrix b = few_entries(given, is_turned ? SIZE : height, is_turned ? height : SIZE);
    GrB_BinaryOp op = chance(0.5) ? GrB_PLUS_INT64 : GrB_FIRST_INT64;
    OK(GrB_eWiseAdd(matrix, NULL, NULL, op, matrix, b, is_turned ? GrB_DESC_T1 : NULL));
    for (GrB_Index i = 0; i < height; i++)
        for (GrB_Index j = 0; j < SIZE; j++)
            write_model(i, j, is_turned ? given[j][i] : given[i][j], op);
    OK(GrB_free(&b));
}

static void resize(void)
{
    height = (GrB_Index)random_between(&draws, chance(0.8) ? (int64_t)height : FEWEST_ROWS, SIZE);
    memset(model + height, 0, (SIZE - height) * sizeof *model);
    OK(GrB_Matrix_resize(matrix, height, SIZE));
}

static void check_entry(void)
{
    GrB_Index i = any_index(height);
    GrB_Index j = any_index(SIZE);
    int64_t value = 0;
    FAILS(model[i][j] ? GrB_SUCCESS : GrB_NO_VALUE,
          GrB_Matrix_extractElement(&value, matrix, i, j));
    cr_assert_eq(value, model[i][j]);
}

static GrB_Index entries_of_model(void)
{
    GrB_Index entries = 0;
    for (GrB_Index i = 0; i < height; i++)
        for (GrB_Index j = 0; j < SIZE; j++)
            entries += model[i][j] != 0;
    return entries;
}

static void check_count(void)
{
    GrB_Index entries;
    OK(GrB_Matrix_nvals(&entries, matrix));
    cr_assert_eq(entries, entries_of_model());
}

static void check_and_free(GrB_Vector v, const int64_t *expected, GrB_Index size)
{
    GrB_Index indices[SIZE];
    int64_t values[SIZE];
    int64_t dense[SIZE] = {0};
    GrB_Index count = SIZE;
    OK(GrB_Vector_extractTuples_INT64(indices, values, &count, v));
    for (GrB_Index p = 0; p < count; p++)
        dense[indices[p]] = values[p] ? values[p] : -1;
    cr_assert_arr_eq(dense, expected, size * sizeof *dense);
    OK(GrB_free(&v));
}

static void check_row(void)
{
    GrB_Index i = any_index(height);
    GrB_Vector row;
    OK(GrB_Vector_new(&row, GrB_INT64, SIZE));
    OK(GrB_Col_extract(row, NULL, NULL, matrix, GrB_ALL, SIZE, i, GrB_DESC_T0));
    check_and_free(row, model[i], SIZE);
}

static void check_product(void)
{
    bool is_mxv = chance(0.5);
    GrB_Index size = is_mxv ? height : SIZE;
    GrB_Vector u = short_vector(given[0], is_mxv ? SIZE : height);
    GrB_Vector w;
    int64_t expected[SIZE] = {0};
    OK(GrB_Vector_new(&w, GrB_INT64, size));
    OK(is_mxv ? GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, matrix, u, NULL)
              : GrB_vxm(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, u, matrix, NULL));
    for (GrB_Index i = 0; i < height; i++)
        for (GrB_Index j = 0; j < SIZE; j++)
            expected[is_mxv ? i : j] += model[i][j] * given[0][is_mxv ? j : i];
    check_and_free(w, expected, size);
    OK(GrB_free(&u));
}

static GrB_Index tuple_rows[SIZE * SIZE];
static GrB_Index tuple_columns[SIZE * SIZE];
static int64_t tuple_values[SIZE * SIZE];

static void check_all_of(GrB_Matrix a)
{
    GrB_Index count = COUNT_OF(tuple_values);
    OK(GrB_Matrix_extractTuples_INT64(tuple_rows, tuple_columns, tuple_values, &count, a));
    cr_assert_eq(count, entries_of_model());
    GrB_Index right = 0;
    for (GrB_Index p = 0; p < count; p++)
        right += tuple_values[p] == model[tuple_rows[p]][tuple_columns[p]];
    cr_assert_eq(right, count);
}

/* A copy shares the arrays that the next merge would change in place. */
static void check_a_copy_after_an_update(void)
{
    GrB_Matrix copy;
    OK(GrB_Matrix_dup(&copy, matrix));
    OK(GrB_Matrix_setElement_INT64(copy, 100, any_index(height), any_index(SIZE)));
    OK(GrB_wait(copy, GrB_MATERIALIZE));
    check_all_of(matrix);
    OK(GrB_free(&copy));
}

static void make_matrix(void)
{
    bool is_iso = chance(0.3);
    GrB_Index count = 0;
    height = FEWEST_ROWS;
    memset(model, 0, sizeof model);
    for (GrB_Index i = 0; i < height; i++) {
        for (GrB_Index j = 0; j < SIZE && i % 7; j++) {
            if (!chance(0.035))
                continue;
            tuple_rows[count] = i;
            tuple_columns[count] = j;
            tuple_values[count++] = model[i][j] = is_iso ? 1 : any_value();
        }
    }
    OK(GrB_Matrix_new(&matrix, GrB_INT64, height, SIZE));
    OK(GrB_set(matrix, chance(0.3) ? GxB_HYPERSPARSE : GxB_SPARSE, GxB_SPARSITY_CONTROL));
    OK(GrB_set(matrix, chance(0.3) ? GrB_COLMAJOR : GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_build_INT64(matrix, tuple_rows, tuple_columns, tuple_values, count, NULL));
}

Test(updates, agree_with_a_dense_model_among_reads_and_products)
{
    void (*const steps[])(void) = {set_or_remove,       set_or_remove, assign_to_a_block,
                                   assign_to_a_line,    add_a_few,     check_entry,
                                   assign_under_a_mask, check_count,   check_row,
                                   check_product,       resize};
    for (int seed = 0; seed < case_count(60, 4, 2, 10); seed++) {
        draws = (struct random){(uint64_t)seed};
        make_matrix();
        for (int step = 0; step < STEPS; step++)
            (chance(0.02) ? check_a_copy_after_an_update : RANDOM_PICK(&draws, steps))();
        check_all_of(matrix);
        OK(GrB_free(&matrix));
    }
}
