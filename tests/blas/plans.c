/* The plans that are made of a matrix that is multiplied often. */
#include "systems.h"

#include <math.h>
#include <string.h>

BLAS_SUITE(blas_plans);

enum { USES_FOR_BUNDLES = 8, SHARE = 8192 };

static void only_on_host(void)
{
    if (test_path() != PATH_CPU_JIT)
        cr_skip_test("these plans are for the CPU's compiled kernels");
}

/* The product by beta + 1, added to beta times x, or else written over NaN. */
static sparse_status_t multiply(struct system s, double beta, double *y)
{
    for (int i = 0; i < s.size; i++)
        y[i] = beta == 0 ? NAN : s.x[i];
    return mkl_sparse_d_mv(as_it_is, 1 + beta, s.handle, general, s.x, beta, y);
}

static void check_product(struct system s, double beta, const double *y)
{
    double *expected = product_of(s, (struct description){0}, false);
    for (int i = 0; i < s.size; i++)
        expected[i] = (1 + beta) * expected[i] + beta * s.x[i];
    check_close(y, expected, s.size);
}

/* The last of `uses` products runs `kernel`, on other threads than the first, and has its bits. */
static void check_planned(struct system s, double beta, int uses, const char *kernel)
{
    double *results[] = {scratch(s.size, sizeof(double)), scratch(s.size, sizeof(double))};
    for (int use = 0; use < uses; use++) {
        OK(weft_set_threads(use ? 3 : 1));
        DONE(multiply(s, beta, results[use > 0]));
        cr_assert(use || kernel_ran("pull_rows"));
    }
    cr_assert(kernel_ran(kernel));
    cr_assert(!memcmp((void *)results[0], (void *)results[1], (size_t)s.size * sizeof(double)));
    check_product(s, beta, results[1]);
}

Test(blas_plans, diagonals_change_no_bit_and_follow_new_values)
{
    only_on_host();
    struct system s = system_of(GRID, size_on_path());
    optimize(s.handle);
    for (int beta = 0; beta < 3; beta++) {
        DONE(mkl_sparse_d_set_value(s.handle, 1000, 1000, beta));
        check_planned(s, beta, 6, "pull_diagonals");
        optimize(s.handle);
        check_planned(s, beta, USES_FOR_BUNDLES + 1, "pull_diagonals");
    }
    DONE(mkl_sparse_destroy(s.handle));
}

static double *dense_operand(struct system s, int width)
{
    double *x = scratch(s.size * width, sizeof *x);
    for (int at = 0; at < s.size * width; at++)
        x[at] = s.x[at % (s.size - 1)];
    return x;
}

/* y = alpha A x + beta x, by rows. */
static void multiply_columns(struct system s, int width, double alpha, const double *x, double beta,
                             double *y)
{
    memcpy(y, x, (size_t)s.size * (size_t)width * sizeof *x);
    DONE(mkl_sparse_d_mm(as_it_is, alpha, s.handle, general, SPARSE_LAYOUT_ROW_MAJOR, x, width,
                         width, beta, y, width));
}

Test(blas_plans, diagonals_serve_a_few_columns_too)
{
    only_on_host();
    static const int widths[] = {20, 3, 8, 25};
    struct system s = system_of(GRID, size_on_path());
    for (int k = 0; k < (int)COUNT_OF(widths); k++) {
        int width = widths[k];
        int count = s.size * width;
        double *x = dense_operand(s, width);
        double *results[] = {scratch(count, sizeof *x), scratch(count, sizeof *x)};
        optimize(s.handle);
        for (int use = 0; use < 6; use++) {
            multiply_columns(s, width, 1 + k, x, k % 3, results[use > 0]);
            cr_assert(use % 5 ||
                      kernel_ran(use && width <= 24 ? "pull_diagonals" : "sparse_dense"));
        }
        cr_assert(!memcmp((void *)results[0], (void *)results[1], (size_t)count * sizeof *x));
    }
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_plans, a_stencil_on_the_gpu_changes_no_bit_and_follows_new_values)
{
    if (!on_device())
        cr_skip_test("this plan is the GPU's");
    static const int widths[] = {8, 3, 20};
    OK(weft_set_strategy(WEFT_STRATEGY_SPARSE_DENSE));
    for (int k = 0; k < (int)COUNT_OF(widths); k++) {
        struct system s = system_of(GRID, 9000);
        int width = widths[k];
        int count = s.size * width;
        double *x = dense_operand(s, width);
        double *results[] = {scratch(count, sizeof *x), scratch(count, sizeof *x)};
        optimize(s.handle);
        for (int use = 0; use < 5; use++) {
            DONE(mkl_sparse_d_set_value(s.handle, 1000, 1000, use % 4));
            multiply_columns(s, width, 1 + k, x, k, results[use > 0]);
            cr_assert(kernel_ran(use < 3 ? "sparse_dense" : "stencil_dense"), "use %d", use);
        }
        cr_assert(!memcmp((void *)results[0], (void *)results[1], (size_t)count * sizeof *x));
        DONE(mkl_sparse_destroy(s.handle));
    }
}

/* Rows of 0 to 127 entries, most of them short. The first, the last and a few between are from one
 * under `longest` to one over. */
static struct system skewed_system(int size, int longest)
{
    struct random random = {(uint64_t)size};
    struct system s = system_with_room(size, 30);
    for (int i = 0, p = 0; i < size; s.starts[++i] = p) {
        int length = (int)random_below(&random, UINT64_C(1) << random_below(&random, 8));
        if (i % (size / 5) == 0 || i == size - 1)
            length = longest - 1 + i / (size / 5) % 3;
        for (int n = 0; n < length; n++, p++) {
            int stride = size / length;
            s.columns[p] = n * stride + (int)random_below(&random, (uint64_t)stride);
            s.values[p] = random_unit(&random) - 0.5;
        }
        s.x[i] = random_unit(&random) + 0.5;
    }
    DONE(mkl_sparse_d_create_csr(&s.handle, SPARSE_INDEX_BASE_ZERO, size, size, s.starts,
                                 s.starts + 1, s.columns, s.values));
    optimize(s.handle);
    return s;
}

/* No row is cut, some just are, and some fill whole shares. The last has tasks of several shares.
 */
Test(blas_plans, bundles_change_no_bit_and_follow_new_values)
{
    only_on_host();
    static const int shapes[][2] = {{9001, SHARE - 1}, {9002, SHARE}, {70003, 5 * SHARE}};
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        struct system s = skewed_system(shapes[k][0], shapes[k][1]);
        for (int beta = 0; beta < 3; beta++) {
            DONE(mkl_sparse_d_set_value(s.handle, 0, s.columns[0], beta));
            check_planned(s, beta, USES_FOR_BUNDLES + beta, "pull_bundles");
        }
        DONE(mkl_sparse_destroy(s.handle));
    }
}

/* On a GPU the kernels that write empty rows and end cut ones begin before the product's has ended.
 * Rows this narrow share sectors of the cache. Each column of x is the system's vector. */
Test(blas_plans, empty_and_cut_rows_are_right_on_every_run)
{
    enum { WIDTH = 3 };
    int size = test_path() == PATH_GPU ? 200003 : 9001;
    struct system s = skewed_system(size, size - 2);
    double *x = scratch(size * WIDTH, sizeof *x);
    double *results[] = {scratch(size * WIDTH, sizeof *x), scratch(size * WIDTH, sizeof *x)};
    size_t bytes = (size_t)size * WIDTH * sizeof *x;
    for (int at = 0; at < size * WIDTH; at++)
        x[at] = s.x[at / WIDTH];
    for (int run = 0; run < case_count(2, 2, 2, 50); run++) {
        multiply_columns(s, WIDTH, 3, x, 2, results[run > 0]);
        cr_assert(!on_device() || kernel_ran("join_dense_carries"));
        cr_assert(!run || !memcmp((void *)results[0], (void *)results[1], bytes));
    }
    for (int i = 0; i < size; i++)
        x[i] = results[0][i * WIDTH + i % WIDTH];
    check_product(s, 2, x);
    DONE(mkl_sparse_destroy(s.handle));
}

/* So wide that the kernel looks ahead in x, and in single precision. */
Test(blas_plans, bundles_serve_a_long_vector)
{
    only_on_host();
    enum { STRETCH = 500 };
    struct system s = skewed_system(9000, 200);
    double *expected = product_of(s, (struct description){0}, false);
    DONE(mkl_sparse_destroy(s.handle));
    float *values = scratch(s.starts[s.size], sizeof *values);
    float *x = scratch((int64_t)s.size * STRETCH, sizeof *x);
    float *y = scratch(s.size, sizeof *y);
    for (int p = 0; p < s.starts[s.size]; p++) {
        int j = s.columns[p];
        s.columns[p] *= STRETCH;
        x[s.columns[p]] = (float)s.x[j];
        values[p] = (float)s.values[p];
    }
    DONE(mkl_sparse_s_create_csr(&s.handle, SPARSE_INDEX_BASE_ZERO, s.size, s.size * STRETCH,
                                 s.starts, s.starts + 1, s.columns, values));
    optimize(s.handle);
    for (int use = 0; use < USES_FOR_BUNDLES; use++)
        DONE(mkl_sparse_s_mv(as_it_is, 1, s.handle, general, x, 0, y));
    cr_assert(kernel_ran("pull_bundles"));
    for (int i = 0; i < s.size; i++)
        cr_assert(fabs(y[i] - expected[i]) < 1e-4, "row %d", i);
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_plans, no_call_sees_an_edit_in_place_whatever_its_plan)
{
    struct system systems[] = {system_of(GRID, size_on_path()), skewed_system(9000, 200)};
    for (struct system *s = systems; s < systems + COUNT_OF(systems); s++) {
        double *y = scratch(s->size, sizeof *y);
        optimize(s->handle);
        for (int use = 0; use <= USES_FOR_BUNDLES; use++) {
            s->values[0] += 1;
            DONE(multiply(*s, 0, y));
            s->values[0] -= 1;
            check_product(*s, 0, y);
        }
        DONE(mkl_sparse_destroy(s->handle));
    }
}

Test(blas_plans, a_memory_hint_forgoes_them)
{
    only_on_host();
    struct system systems[] = {system_of(GRID, size_on_path()), skewed_system(9000, 200)};
    const char *kernels[] = {"pull_diagonals", "pull_bundles"};
    for (size_t k = 0; k < COUNT_OF(systems); k++) {
        for (int frugal = 1; frugal >= 0; frugal--) {
            DONE(mkl_sparse_set_memory_hint(systems[k].handle, frugal ? SPARSE_MEMORY_NONE
                                                                      : SPARSE_MEMORY_AGGRESSIVE));
            optimize(systems[k].handle);
            for (int use = 0; frugal && use < USES_FOR_BUNDLES; use++) {
                DONE(multiply(systems[k], 0, scratch(systems[k].size, sizeof(double))));
                cr_assert(kernel_ran("blas_gather"));
            }
            if (!frugal)
                check_planned(systems[k], 0, USES_FOR_BUNDLES, kernels[k]);
        }
        DONE(mkl_sparse_destroy(systems[k].handle));
    }
}

/* The fixture then looks for leaks. */
Test(blas_plans, a_product_stays_right_when_memory_runs_out_for_its_bundles)
{
    only_on_host();
    struct system s = skewed_system(9000, SHARE);
    double *y = scratch(s.size, sizeof *y);
    for (int64_t skipped = 0;; skipped++) {
        optimize(s.handle);
        for (int use = 1; use < USES_FOR_BUNDLES; use++)
            DONE(multiply(s, 0, y));
        host_run_out_of_memory(skipped);
        sparse_status_t status = multiply(s, 2, y);
        host_run_out_of_memory(-1);
        if (status != SPARSE_STATUS_SUCCESS) {
            REFUSED(SPARSE_STATUS_ALLOC_FAILED, "memory", status);
            check_close(y, s.x, s.size);
            DONE(multiply(s, 2, y));
        }
        check_product(s, 2, y);
        if (status == SPARSE_STATUS_SUCCESS && kernel_ran("pull_bundles"))
            break;
        cr_assert_lt(skipped, 100);
    }
    DONE(mkl_sparse_destroy(s.handle));
}
