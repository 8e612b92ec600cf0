/* Indices given in a vector must do what the same indices do in an array. The calls go through the
 * generic macros, which so have each of their forms tried. */
#include "grid.h"

WEFT_SUITE(index_vectors);

enum { SIZE = 12 };

struct both_ways {
    GrB_Index array[SIZE];
    GrB_Index count;
    GrB_Vector vector;
};

static void draw_stride(struct both_ways *list, struct random *random)
{
    int64_t range[] = {random_between(random, 0, SIZE - 1), random_between(random, 0, SIZE - 1),
                       random_between(random, 1, 3) * (random_chance(random, 0.5) ? 1 : -1)};
    OK(GrB_Vector_new(&list->vector, GrB_INT64, 3));
    OK(GrB_Vector_build(list->vector, ((GrB_Index[]){0, 1, 2}), range, 3, NULL));
    for (int64_t k = range[0]; range[2] > 0 ? k <= range[1] : k >= range[1]; k += range[2])
        list->array[list->count++] = (GrB_Index)k;
}

static struct both_ways draw_list(struct random *random, int use)
{
    struct both_ways list = {0};
    if (use == GxB_IS_STRIDE) {
        draw_stride(&list, random);
        return list;
    }
    const GrB_Type types[] = {GrB_INT64, GrB_UINT32, GrB_FP64, GrB_INT32};
    double density = random_chance(random, 0.3) ? 1 : 0.5;
    bool same = random_chance(random, 0.1);
    OK(GrB_Vector_new(&list.vector, RANDOM_PICK(random, types), SIZE));
    for (GrB_Index k = 0; k < SIZE; k++) {
        GrB_Index value = same ? 5 : random_below(random, SIZE);
        if (!random_chance(random, density))
            continue;
        OK(GrB_Vector_setElement(list.vector, value, k));
        list.array[list.count++] = use == GxB_USE_INDICES ? k : value;
    }
    OK(GrB_Vector_set_INT32(list.vector, random_chance(random, 0.5) ? GxB_SPARSE : GxB_FULL,
                            GxB_SPARSITY_CONTROL));
    return list;
}

struct trial {
    struct random random;
    struct both_ways rows;
    struct both_ways columns;
    GrB_Descriptor desc;
    GrB_Matrix by_array;
    GrB_Matrix by_vector;
};

static void begin(struct trial *trial, GrB_Index height, GrB_Index width)
{
    trial->by_array = matrix_drawn(&trial->random, height, width);
    OK(GrB_Matrix_dup(&trial->by_vector, trial->by_array));
}

static void compare(struct trial *trial)
{
    static struct grid grid;
    GrB_Index height;
    GrB_Index width;
    check_ran_on_path();
    OK(GrB_Matrix_nrows(&height, trial->by_array));
    OK(GrB_Matrix_ncols(&width, trial->by_array));
    grid_clear(&grid, height, width);
    GrB_Index rows[SIZE * SIZE];
    GrB_Index columns[SIZE * SIZE];
    double values[SIZE * SIZE];
    GrB_Index count = COUNT_OF(values);
    OK(GrB_Matrix_extractTuples(rows, columns, values, &count, trial->by_array));
    for (GrB_Index k = 0; k < count; k++)
        CELL(&grid, rows[k], columns[k]) = (struct cell){true, values[k]};
    expect_grid(trial->by_vector, &grid);
    OK(GrB_free(&trial->by_array));
}

#define ROWS(form) form(t->rows)
#define COLUMNS(form) form(t->columns)
#define AS_ARRAY(list) (list).array, (list).count
#define AS_VECTOR(list) (list).vector
#define CALL(function, ...) OK(function(__VA_ARGS__))

/* `where` is a macro that lays out the indices in either form. */
#define TRY_BOTH(function, Kind, height, width, source, where)                             \
    do {                                                                                   \
        begin(t, height, width);                                                           \
        CALL(function, (Kind)t->by_array, NULL, NULL, source, where(AS_ARRAY), NULL);      \
        CALL(function, (Kind)t->by_vector, NULL, NULL, source, where(AS_VECTOR), t->desc); \
        compare(t);                                                                        \
    } while (0)

#define BLOCK(form) ROWS(form), COLUMNS(form)
#define IN_COLUMN(form) ROWS(form), 4
#define IN_ROW(form) 4, COLUMNS(form)

static void try_extracts(struct trial *t)
{
    GrB_Matrix A = matrix_drawn(&t->random, SIZE, SIZE);
    GrB_Vector u = (GrB_Vector)matrix_drawn(&t->random, SIZE, 1);
    TRY_BOTH(GrB_extract, GrB_Matrix, t->rows.count, t->columns.count, A, BLOCK);
    TRY_BOTH(GrB_extract, GrB_Vector, t->rows.count, 1, u, ROWS);
    TRY_BOTH(GrB_extract, GrB_Vector, t->rows.count, 1, A, IN_COLUMN);
    OK(GrB_free(&A));
    OK(GrB_free(&u));
}

#define TRY_ASSIGNS(function)                                      \
    TRY_BOTH(function, GrB_Matrix, SIZE, SIZE, A, BLOCK);          \
    TRY_BOTH(function, GrB_Matrix, SIZE, SIZE, x, BLOCK);          \
    TRY_BOTH(function, GrB_Matrix, SIZE, SIZE, column, IN_COLUMN); \
    TRY_BOTH(function, GrB_Matrix, SIZE, SIZE, row, IN_ROW);       \
    TRY_BOTH(function, GrB_Vector, SIZE, 1, column, ROWS);         \
    TRY_BOTH(function, GrB_Vector, SIZE, 1, x, ROWS)

static void try_assigns(struct trial *t)
{
    GrB_Matrix A = matrix_drawn(&t->random, t->rows.count, t->columns.count);
    GrB_Vector column = (GrB_Vector)matrix_drawn(&t->random, t->rows.count, 1);
    GrB_Vector row = (GrB_Vector)matrix_drawn(&t->random, t->columns.count, 1);
    GrB_Scalar x = (GrB_Scalar)matrix_drawn(&t->random, 1, 1);
    TRY_ASSIGNS(GrB_assign);
    TRY_ASSIGNS(GxB_subassign);
    OK(GrB_free(&A));
    OK(GrB_free(&column));
    OK(GrB_free(&row));
    OK(GrB_free(&x));
}

Test(index_vectors, agree_with_arrays)
{
    const int uses[] = {GxB_USE_VALUES, GxB_USE_INDICES, GxB_IS_STRIDE};
    struct trial trial = {.random = {1}};
    OK(GrB_Descriptor_new(&trial.desc));
    for (int round = 0; round < case_count(90, 18, 9, 27); round++) {
        trial.rows = draw_list(&trial.random, uses[round % 3]);
        trial.columns = draw_list(&trial.random, uses[round / 3 % 3]);
        OK(GrB_Descriptor_set_INT32(trial.desc, uses[round % 3], GxB_ROWINDEX_LIST));
        OK(GrB_Descriptor_set_INT32(trial.desc, uses[round / 3 % 3], GxB_COLINDEX_LIST));
        try_extracts(&trial);
        try_assigns(&trial);
        OK(GrB_free(&trial.rows.vector));
        OK(GrB_free(&trial.columns.vector));
    }
    OK(GrB_free(&trial.desc));
}

Test(index_vectors, a_vector_can_index_itself)
{
    GrB_Vector parents = VECTOR(4, {0, 0, 0}, {1, 0, 0}, {2, 0, 1}, {3, 0, 2});
    OK(GxB_Vector_extract_Vector(parents, NULL, NULL, parents, parents, NULL));
    OK(GxB_Vector_extract_Vector(parents, NULL, GrB_PLUS_FP64, parents, NULL, NULL));
    EXPECT(parents, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 2});
}

Test(index_vectors, the_last_of_repeated_indices_counts)
{
    GrB_Vector u = VECTOR(4, {0, 0, 1}, {1, 0, 2}, {2, 0, 3});
    GrB_Vector w = VECTOR(6, {2, 0, 8}, {3, 0, 9});
    OK(GrB_Vector_assign(w, NULL, NULL, u, (GrB_Index[]){5, 2, 5, 2}, 4, NULL));
    EXPECT(w, {3, 0, 9}, {5, 0, 3});
    OK(GrB_free(&u));
}

Test(index_vectors, a_list_on_the_device_stays_there)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, GrB_INT64, 1000));
    OK(GrB_assign(v, NULL, NULL, (int64_t)0, GrB_ALL, 1000, NULL));
    OK(GrB_apply(v, NULL, NULL, GrB_ROWINDEX_INT64, v, (int64_t)0, NULL));
    OK(GrB_Vector_setElement(v, (int64_t)7, 0));
    OK(GrB_extract(v, NULL, NULL, v, v, NULL));
    OK(GrB_extract(v, NULL, NULL, v, v, NULL));
    weft_call_report report;
    OK(weft_last_call(&report));
    cr_assert_leq(report.bytes_copied, 2 * sizeof(int64_t));
    check_ran_on_path();
    int64_t sum;
    OK(GrB_reduce(&sum, NULL, GrB_PLUS_MONOID_INT64, v, NULL));
    cr_assert_eq(sum, 7 + 999 * 1000 / 2);
    OK(GrB_free(&v));
}
