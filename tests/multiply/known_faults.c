/* Inputs that have broken similar libraries. Each stands for a kind of fault. */
#include "support/allocator.h"

#define VAST ((GrB_Index)1 << 60)

static const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP, GxB_FULL};

COUNTED_SUITE(known_faults);

/* Every position, from values in row order that repeat with a period. */
static GrB_Matrix matrix_of(GrB_Type type, GrB_Index height, GrB_Index width, const double *values,
                            size_t period)
{
    GrB_Matrix matrix = NULL;
    OK(GrB_Matrix_new(&matrix, type, height, width));
    for (GrB_Index k = 0; k < height * width; k++)
        OK(GrB_Matrix_setElement_FP64(matrix, values[k % period], k / width, k % width));
    OK(GrB_Matrix_wait(matrix, GrB_MATERIALIZE));
    return matrix;
}

#define VALUES(...) (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__}))

static GrB_Vector vector_of(GrB_Type type, const double *values, size_t count)
{
    return (GrB_Vector)matrix_of(type, count, 1, values, count);
}

static GrB_Index entries_of(GrB_Matrix matrix)
{
    GrB_Index count = 0;
    OK(GrB_Matrix_nvals(&count, matrix));
    return count;
}

static double element_of(GrB_Matrix matrix, GrB_Index i, GrB_Index j)
{
    double value = 0;
    OK(GrB_Matrix_extractElement_FP64(&value, matrix, i, j));
    return value;
}

static void check_vector(GrB_Vector vector, const double *values, size_t count)
{
    cr_assert_eq(entries_of((GrB_Matrix)vector), count);
    for (size_t k = 0; k < count; k++)
        cr_assert_eq(element_of((GrB_Matrix)vector, k, 0), values[k], "entry %zu is %g, not %g", k,
                     element_of((GrB_Matrix)vector, k, 0), values[k]);
}

static void free_all(void **objects, size_t count)
{
    for (size_t k = 0; k < count; k++)
        OK(GrB_Matrix_free(&(GrB_Matrix){objects[k]}));
}

#define FREE(...) free_all((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))

Test(known_faults, a_cast_is_the_same_in_every_format)
{
    for (size_t k = 0; k < 128; k++) {
        GrB_Matrix a = NULL;
        OK(GrB_Matrix_new(&a, GrB_INT64, 2, 2));
        OK(GrB_Matrix_build_INT64(a, (GrB_Index[]){0, 1}, (GrB_Index[]){1, 0}, (int64_t[]){3, 2}, 2,
                                  NULL));
        GrB_Vector u = vector_of(GrB_FP64, VALUES(0.5, 0.25));
        GrB_Vector w = vector_of(GrB_FP64, VALUES(1, 1));
        OK(GrB_Matrix_set_INT32(a, formats[k % 4], GxB_SPARSITY_CONTROL));
        OK(GrB_Vector_set_INT32(u, formats[k / 4 % 4], GxB_SPARSITY_CONTROL));
        OK(GrB_Vector_set_INT32(w, formats[k / 16 % 4], GxB_SPARSITY_CONTROL));
        OK(GrB_Matrix_set_INT32(a, k / 64 ? GrB_COLMAJOR : GrB_ROWMAJOR,
                                GrB_STORAGE_ORIENTATION_HINT));
        OK(GrB_vxm(w, NULL, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, u, a, NULL));
        check_vector(w, VALUES(1.5, 2.5));
        FREE(a, u, w);
    }
}

static GrB_Matrix filled(GrB_Type type, GrB_Index height, GrB_Index width, double value)
{
    GrB_Matrix matrix = NULL;
    OK(GrB_Matrix_new(&matrix, type, height, width));
    OK(GrB_Matrix_assign_FP64(matrix, NULL, NULL, value, GrB_ALL, height, GrB_ALL, width, NULL));
    return matrix;
}

Test(known_faults, empty_meets_iso)
{
    GrB_Matrix a = filled(GrB_FP64, 0, 0, 1);
    GrB_Vector u = (GrB_Vector)filled(GrB_FP64, 0, 1, 1);
    GrB_Vector w = NULL;
    OK(GrB_Vector_new(&w, GrB_FP64, 0));
    OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, a, u, NULL));
    cr_assert_eq(entries_of((GrB_Matrix)w), 0);
    FREE(a, u, w);
}

Test(known_faults, the_output_is_the_input)
{
    GrB_Vector v = vector_of(GrB_INT32, VALUES(5, -2, 7));
    OK(GrB_Vector_apply(v, NULL, NULL, GxB_ONE_INT32, v, NULL));
    check_vector(v, VALUES(1, 1, 1));
    FREE(v);
}

Test(known_faults, integer_division_never_traps)
{
    GrB_Vector x = vector_of(GrB_INT32, VALUES(7, -7, 0, INT32_MIN));
    GrB_Vector y = vector_of(GrB_INT32, VALUES(0, 0, 0, -1));
    OK(GrB_Vector_eWiseMult_BinaryOp(x, NULL, NULL, GrB_DIV_INT32, x, y, NULL));
    check_vector(x, VALUES(INT32_MAX, INT32_MIN, 0, INT32_MIN));
    FREE(x, y);
}

/* Listing all the products would take 5 GB. Slow paths square a smaller matrix in less memory. */
Test(known_faults, workspace_does_not_grow_with_the_products)
{
    bool quick = test_path() == PATH_CPU_JIT || test_path() == PATH_GPU ||
                 (test_path() == PATH_GENERIC && long_tests());
    GrB_Index n = quick ? 600 : 100;
    size_t limit = (size_t)(quick ? 256 : 8) << 20;
    GrB_Matrix a = matrix_of(GrB_FP64, n, n, VALUES(1));
    OK(GrB_Matrix_set_INT32(a, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    host_limit_memory((int64_t)limit);
    OK(weft_set_device_memory_limit(limit));
    OK(GrB_mxm(a, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, a, a, NULL));
    check_ran_on_path();
    cr_assert_eq(entries_of(a), n * n);
    for (GrB_Index k = 0; k < n * n; k += test_path() == PATH_GPU ? 101 : 1)
        cr_assert_eq(element_of(a, k / n, k % n), (double)n);
    FREE(a);
}

/* The host sorts a million products at a time, and the device what its memory allows. */
Test(known_faults, sums_continue_from_one_sorted_batch_to_the_next)
{
    static const double cycle[] = {1, 2, 3, 5, 8, 13, 21};
    GrB_Index n = on_device() ? 40 : 110;
    GrB_Matrix a = matrix_of(GrB_FP64, n, n, cycle, COUNT_OF(cycle));
    OK(weft_set_strategy(WEFT_STRATEGY_SORT));
    OK(weft_set_device_memory_limit(8 << 20));
    OK(GrB_mxm(a, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, a, a, NULL));
    cr_assert(kernel_ran("expand_products") &&
              kernel_ran(on_device() ? "fill_small_merge" : "fill_union"));
    for (GrB_Index i = 0; i < n; i++)
        for (GrB_Index j = 0; j < n; j++) {
            double sum = 0;
            for (GrB_Index k = 0; k < n; k++)
                sum += cycle[(i * n + k) % COUNT_OF(cycle)] * cycle[(k * n + j) % COUNT_OF(cycle)];
            cr_assert_eq(element_of(a, i, j), sum);
        }
    FREE(a);
}

/* A real GPU has room for the result. Elsewhere, counting it first is only for long runs. */
Test(known_faults, a_count_does_not_wrap)
{
    const GrB_Index n = 46341;
    bool roomy = test_path() == PATH_GPU;
    bool may_count = roomy || (long_tests() && test_path() == PATH_CPU_JIT);
    host_limit_memory((int64_t)1 << 30);
    for (int sparse = 0; sparse <= may_count; sparse++) {
        GrB_Matrix column = matrix_of(GrB_UINT8, n, 1, VALUES(1, 2, 3));
        OK(GrB_Matrix_set_INT32(column, sparse ? GxB_SPARSE : GxB_FULL, GxB_SPARSITY_CONTROL));
        GrB_Matrix c = NULL;
        OK(GrB_Matrix_new(&c, GrB_UINT8, n, n));
        OK(weft_set_device_memory_limit(roomy ? 0 : (size_t)1 << 30));
        GrB_Info info =
            GrB_mxm(c, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_UINT8, column, column, GrB_DESC_T1);
        if (info == GrB_OUT_OF_MEMORY) {
            cr_assert_eq(entries_of(c), 0);
        } else {
            OK(info);
            cr_assert_eq(entries_of(c), 2147488281);
            uint64_t sum = 0;
            OK(GrB_Matrix_reduce_UINT64(&sum, NULL, GrB_PLUS_MONOID_UINT64, c, NULL));
            cr_assert_eq(sum, (2 * n) * (2 * n));
        }
        FREE(column, c);
    }
}

Test(known_faults, a_result_may_have_more_than_2_to_the_32_entries)
{
    const GrB_Index n = 65538;
    if (test_path() != PATH_GPU)
        cr_skip_test("only on a real GPU");
    GrB_Matrix column = matrix_of(GrB_UINT8, n, 1, VALUES(1, 2, 3));
    GrB_Matrix c = NULL;
    OK(GrB_Matrix_set_INT32(column, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    OK(GrB_Matrix_new(&c, GrB_UINT8, n, n));
    OK(GrB_Matrix_set_INT32(c, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    GrB_Info info =
        GrB_mxm(c, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_UINT8, column, column, GrB_DESC_T1);
    if (info == GrB_OUT_OF_MEMORY)
        cr_skip_test("the result takes 22 GB: %s", last_message());
    OK(info);
    cr_assert_eq(entries_of(c), n * n);
    cr_assert_eq(element_of(c, n - 1, n - 2), 6);
    uint64_t sum = 0;
    OK(GrB_Matrix_reduce_UINT64(&sum, NULL, GrB_PLUS_MONOID_UINT64, c, NULL));
    cr_assert_eq(sum, (2 * n) * (2 * n));
    FREE(column, c);
}

Test(known_faults, sums_keep_their_order)
{
    const GrB_Index n = 100000;
    GrB_Matrix a = matrix_of(GrB_FP32, 1, n, VALUES(1e8, 1, -1e8));
    GrB_Vector ones = (GrB_Vector)matrix_of(GrB_FP32, n, 1, VALUES(1));
    GrB_Vector w = vector_of(GrB_FP32, VALUES(0));
    OK(GrB_Matrix_set_INT32(a, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    double first = 0;
    for (int time = 0; time < (test_path() == PATH_STAND_IN ? 5 : 50); time++) {
        OK(weft_set_threads(1 + time % 5));
        OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, a, ones, NULL));
        if (time == 0)
            first = element_of((GrB_Matrix)w, 0, 0);
        cr_assert_eq(element_of((GrB_Matrix)w, 0, 0), first);
    }
    FREE(a, ones, w);
}

/* A full matrix of one value takes no room at any size, and a mask keeps its products small. */
Test(known_faults, a_vast_full_operand_is_never_listed)
{
    GrB_Matrix twos = filled(GrB_FP64, VAST, VAST, 2);
    GrB_Matrix s = NULL;
    OK(GrB_Matrix_new(&s, GrB_FP64, VAST, VAST));
    OK(GrB_Matrix_build_FP64(s, (GrB_Index[]){0, 0, VAST - 1}, (GrB_Index[]){5, VAST - 1, 5},
                             (double[]){1, 10, 100}, 3, NULL));
    GrB_Matrix c = NULL;
    OK(GrB_Matrix_new(&c, GrB_FP64, VAST, VAST));
    host_limit_memory((int64_t)1 << 26);
    OK(GrB_mxm(c, s, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, s, twos, GrB_DESC_RS));
    cr_assert(entries_of(c) == 3 && element_of(c, 0, 5) == 22 && element_of(c, VAST - 1, 5) == 200);
    OK(GrB_mxm(c, s, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, twos, s, GrB_DESC_RS));
    cr_assert(entries_of(c) == 3 && element_of(c, 0, 5) == 202 && element_of(c, 0, VAST - 1) == 20);

    GrB_Vector all = (GrB_Vector)filled(GrB_FP64, VAST, 1, 2);
    GrB_Matrix w = NULL;
    OK(GrB_Matrix_new(&w, GrB_FP64, VAST, 1));
    OK(GrB_mxv((GrB_Vector)w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, s, all, NULL));
    cr_assert(entries_of(w) == 2 && element_of(w, 0, 0) == 22 && element_of(w, VAST - 1, 0) == 200);
    OK(GrB_vxm((GrB_Vector)w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, all, s, NULL));
    cr_assert(entries_of(w) == 2 && element_of(w, 5, 0) == 202 && element_of(w, VAST - 1, 0) == 20);

    FAILS(GrB_OUT_OF_MEMORY, GrB_mxm(c, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, s, twos, NULL));
    cr_assert(entries_of(c) == 3 && element_of(c, 0, 5) == 202);
    FREE(twos, s, c, all, w);
}
