/* Files whose entries come in any order, with repeats, against sums in a dense array. */
#include "io/files.h"

FILE_SUITE(shuffled);

struct plan {
    int64_t height;
    int64_t width;
    double hub_share; /* of the entries, which go to the last row */
};

/* Returns the sum at each position, by rows: 0 where there is none. The values round as they are
 * added, so only the file's order gives these bits. */
static double *write_entries(struct plan plan, int entries, struct random *random)
{
    double *sums = calloc((size_t)(plan.height * plan.width), sizeof *sums);
    FILE *file = fopen("a.mtx", "w");
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", (int)plan.height,
            (int)plan.width, entries);
    for (int k = 0; k < entries; k++) {
        int64_t i = random_between(random, random_chance(random, plan.hub_share) ? plan.height : 1,
                                   plan.height);
        int64_t j = random_between(random, 1, plan.width);
        double value = 0.1 + random_unit(random);
        fprintf(file, "%d %d %.17g\n", (int)i, (int)j, value);
        sums[(i - 1) * plan.width + j - 1] += value;
    }
    fclose(file);
    return sums;
}

static void check_sums(struct plan plan, const double *sums, bool pattern)
{
    weft_input input;
    GrB_Index count;
    GrB_Index wanted = 0;
    int64_t wrong = 0;
    OK(weft_read(&input, "a.mtx", &(weft_read_options){.ignore_weights = pattern}));
    OK(GrB_Matrix_nvals(&count, input.matrix));
    GrB_Index *rows = calloc(2 * count, sizeof *rows);
    GrB_Index *columns = rows + count;
    double *values = calloc(count, sizeof *values);
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, values, &count, input.matrix));
    for (int64_t place = 0; place < plan.height * plan.width; place++)
        wanted += sums[place] > 0;
    cr_assert_eq(count, wanted);
    int32_t order;
    OK(GrB_get(input.matrix, &order, GrB_STORAGE_ORIENTATION_HINT));
    const GrB_Index *major = order == GrB_ROWMAJOR ? rows : columns;
    const GrB_Index *minor = order == GrB_ROWMAJOR ? columns : rows;
    for (GrB_Index k = 0; k < count; k++) {
        double sum = sums[rows[k] * (GrB_Index)plan.width + columns[k]];
        wrong += values[k] != (pattern ? sum > 0 : sum);
        wrong += k > 0 && (major[k] << 32 | minor[k]) <= (major[k - 1] << 32 | minor[k - 1]);
    }
    cr_assert_eq(wrong, 0, "%d x %d", (int)plan.height, (int)plan.width);
    free(rows);
    free(values);
    weft_input_free(&input);
}

Test(shuffled, repeats_are_summed_in_the_order_of_the_file)
{
    static const struct plan plans[] = {{700, 1100, 0},  {1, 30000, 0}, {30000, 1, 0},
                                        {512, 512, 0.9}, {2, 3, 0},     {1, 1, 0}};
    struct random random = {2};
    for (size_t k = 0; k < COUNT_OF(plans); k++) {
        double *sums = write_entries(plans[k], on_device() ? 2000 : 70000, &random);
        for (int way = 0; way < 4; way++) {
            OK(weft_set_threads(1 + (way + (int)k) % 3));
            OK(GrB_set(GrB_GLOBAL, way % 2 ? GrB_COLMAJOR : GrB_ROWMAJOR,
                       GrB_STORAGE_ORIENTATION_HINT));
            check_sums(plans[k], sums, way >= 2);
        }
        free(sums);
    }
}

/* The program's own tuples take the readers' way through the build. */
Test(shuffled, tuples_are_built_as_a_file_is_read)
{
    enum { COUNT = 20000, SIDE = 100 };
    static GrB_Index indices[2][COUNT];
    static double values[COUNT];
    static double wanted[2][SIDE][SIDE];
    struct random random = {3};
    for (int k = 0; k < COUNT; k++) {
        GrB_Index i = indices[0][k] = random_below(&random, SIDE);
        GrB_Index j = indices[1][k] = random_below(&random, SIDE);
        wanted[0][i][j] += wanted[1][i][j] = values[k] = 1 + (double)random_below(&random, 99);
    }
    const GrB_BinaryOp joins[] = {GrB_PLUS_FP64, GxB_IGNORE_DUP};
    for (int way = 0; way < 2; way++) {
        GrB_Matrix A;
        int wrong = 0;
        OK(GrB_Matrix_new(&A, GrB_FP32, SIDE, SIDE));
        indices[way][7] += (GrB_Index)1 << 32;
        FAILS_SAYING(GrB_INDEX_OUT_OF_BOUNDS, "tuple 7",
                     GrB_Matrix_build_FP64(A, indices[0], indices[1], values, COUNT, joins[way]));
        indices[way][7] &= UINT32_MAX;
        OK(GrB_Matrix_build_FP64(A, indices[0], indices[1], values, COUNT, joins[way]));
        for (GrB_Index place = 0; place < SIDE * SIDE; place++) {
            double value = 0;
            GrB_Matrix_extractElement_FP64(&value, A, place / SIDE, place % SIDE);
            wrong += value != wanted[way][place / SIDE][place % SIDE];
        }
        cr_assert_eq(wrong, 0);
        GrB_free(&A);
    }
}

/* As 10x Genomics writes them. Some are longer than a thread's slice. */
Test(shuffled, rows_or_columns_may_run_backwards)
{
    static const struct plan plans[] = {{3, 9000, 0}, {9000, 3, 0}, {1, 5, 0}};
    for (size_t k = 0; k < 2 * COUNT_OF(plans); k++) {
        struct plan plan = plans[k / 2];
        int64_t area = plan.height * plan.width;
        int64_t length = k % 2 ? plan.height : plan.width;
        double *sums = calloc((size_t)area, sizeof *sums);
        FILE *file = fopen("a.mtx", "w");
        fprintf(file, "%%%%MatrixMarket matrix coordinate integer general\n%d %d %d\n",
                (int)plan.height, (int)plan.width, (int)area);
        for (int64_t p = 0; p < area; p++) {
            int64_t ends[] = {p / length, length - 1 - p % length};
            int64_t i = ends[k % 2];
            int64_t j = ends[1 - k % 2];
            fprintf(file, "%d %d %d\n", (int)i + 1, (int)j + 1, (int)p + 1);
            sums[i * plan.width + j] = (double)p + 1;
        }
        fclose(file);
        check_sums(plan, sums, false);
        check_sums(plan, sums, true);
        free(sums);
    }
}
