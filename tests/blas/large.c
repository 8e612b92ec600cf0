/* Matrices large enough for threads, schedules and bands. Their values are not whole, so equal bits
 * mean an equal order of sums. */
#include "mkl_calls.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

BLAS_SUITE(blas_large);

enum pattern { GRID, SCATTERED, CHAIN, PATTERNS };

struct system {
    int size;
    int *starts;
    int *columns;
    double *values;
    double *x;
    sparse_matrix_t handle;
};

/* A scattered matrix's last row is full. */
static bool next_column(struct random *random, enum pattern pattern, int size, int i, int *j)
{
    int side = (int)cbrt(size) + 1;
    int x = i % side;
    int y = i / side % side;
    const int offsets[] = {-side * side, y ? -side : -side * side, x ? -1 : 0,  0,
                           x < side - 1, y < side - 1 ? side : 0,  side * side, size};
    int next = *j + 1;
    if (pattern == GRID) {
        int k = 0;
        while (i + offsets[k] < next)
            k++;
        next = i + offsets[k];
    } else if (pattern == CHAIN) {
        next = next < i - 1 ? i - 1 : next > i + 1 ? size : next;
    } else if (i < size - 1) {
        next += (int)random_below(random, (uint64_t)size / 4);
        next = *j < i && next > i ? i : next;
    }
    *j = next;
    return next < size;
}

/* The handle is made once the arrays are filled. */
static struct system system_with_room(int size, int row_length)
{
    return (struct system){size,
                           scratch(size + 1, sizeof(int)),
                           scratch(row_length * size, sizeof(int)),
                           scratch(row_length * size, sizeof(double)),
                           scratch(size, sizeof(double)),
                           NULL};
}

static struct system system_of(enum pattern pattern, int size)
{
    struct random random = {pattern};
    struct system s = system_with_room(size, 20);
    for (int i = 0, p = 0; i < size; s.starts[++i] = p) {
        for (int j = -1; next_column(&random, pattern, size, i, &j); p++) {
            s.columns[p] = j;
            s.values[p] = i == j ? 20 + random_unit(&random) : random_unit(&random) - 0.5;
        }
        s.x[i] = random_unit(&random) + 0.5;
    }
    DONE(mkl_sparse_d_create_csr(&s.handle, SPARSE_INDEX_BASE_ZERO, size, size, s.starts,
                                 s.starts + 1, s.columns, s.values));
    return s;
}

static double *product_of(struct system s, struct description how, bool transposed)
{
    double *y = scratch(s.size, sizeof *y);
    for (int i = 0; i < s.size; i++) {
        for (int p = s.starts[i]; p < s.starts[i + 1]; p++) {
            int j = s.columns[p];
            if (how.shape != GENERAL && i != j && (j > i) != how.upper)
                continue;
            y[transposed ? j : i] += s.values[p] * s.x[transposed ? i : j];
            if (how.shape == SYMMETRIC && i != j)
                y[j] += s.values[p] * s.x[i];
        }
    }
    return y;
}

static void check_close(const double *actual, const double *expected, int size)
{
    for (int i = 0; i < size; i++)
        if (!(fabs(actual[i] - expected[i]) < 1e-10))
            cr_assert_fail("row %d is %g, not %g", i, actual[i], expected[i]);
}

static int size_on_path(void)
{
    return test_path() == PATH_STAND_IN ? 400 : 60000;
}

Test(blas_large, solves_have_the_same_bits_on_any_thread_count)
{
    for (int k = 0; k < 2 * PATTERNS; k++) {
        enum pattern pattern = (enum pattern)(k / 2);
        struct system s = system_of(pattern, size_on_path());
        struct description how = {.shape = TRIANGULAR, .upper = k % 2};
        DONE(mkl_sparse_set_sv_hint(s.handle, SPARSE_OPERATION_NON_TRANSPOSE, descriptor_of(how),
                                    9));
        DONE(mkl_sparse_optimize(s.handle));
        double *b = product_of(s, how, false);
        double *solutions[] = {scratch(s.size, sizeof(double)), scratch(s.size, sizeof(double))};
        for (int threads = 1; threads <= 7; threads += 3) {
            OK(weft_set_threads(threads));
            DONE(mkl_sparse_d_trsv(SPARSE_OPERATION_NON_TRANSPOSE, 1, s.handle, descriptor_of(how),
                                   b, solutions[threads > 1]));
            bool shared = threads > 1 && pattern != CHAIN;
            cr_assert(kernel_ran(on_device() ? "solve_levels"
                                 : shared    ? "solve_by_tasks"
                                             : "solve_in_order"),
                      "case %d", k);
            cr_assert(threads == 1 || !memcmp((void *)solutions[0], (void *)solutions[1],
                                              (size_t)s.size * sizeof(double)));
        }
        check_close(solutions[0], s.x, s.size);
        DONE(mkl_sparse_destroy(s.handle));
    }
}

Test(blas_large, products_from_borrowed_arrays_have_the_same_bits_on_any_thread_count)
{
    if (on_device())
        cr_skip_test("these kernels are the CPU's");
    for (int k = 0; k < 6; k++) {
        struct system s = system_of(k % 2 ? GRID : SCATTERED, size_on_path());
        struct description how = {.shape = k < 2 ? SYMMETRIC : GENERAL};
        bool transposed = k >= 4;
        double *results[] = {scratch(s.size, sizeof(double)), scratch(s.size, sizeof(double))};
        for (int many = 0; many < 2; many++) {
            OK(weft_set_threads(many ? 5 : 1));
            DONE(mkl_sparse_d_mv(transposed ? SPARSE_OPERATION_TRANSPOSE
                                            : SPARSE_OPERATION_NON_TRANSPOSE,
                                 1, s.handle, descriptor_of(how), s.x, 0, results[many]));
            cr_assert(kernel_ran("blas_finish"));
        }
        cr_assert(!memcmp((void *)results[0], (void *)results[1], (size_t)s.size * sizeof(double)));
        check_close(results[0], product_of(s, how, transposed), s.size);
        DONE(mkl_sparse_destroy(s.handle));
    }
}

/* Two entries a row, so far apart. */
static struct system two_diagonals(int size, int apart)
{
    struct system s = system_with_room(size, 2);
    for (int i = 0, p = 0; i < size; s.starts[++i] = p) {
        for (int j = i; j < size && j <= i + apart; j += apart, p++) {
            s.columns[p] = j;
            s.values[p] = p % 7 + 1;
        }
        s.x[i] = i % 1001;
    }
    DONE(mkl_sparse_d_create_csr(&s.handle, SPARSE_INDEX_BASE_ZERO, size, size, s.starts,
                                 s.starts + 1, s.columns, s.values));
    DONE(mkl_sparse_set_mv_hint(s.handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 9));
    DONE(mkl_sparse_optimize(s.handle));
    return s;
}

/* On a real GPU, the vectors are longer than the rings that they pass through. */
Test(blas_large, long_vectors_cross_to_the_gpu_and_back_while_it_multiplies)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    int size = test_path() == PATH_GPU || long_tests() ? 9000001 : 540001;
    struct system s = two_diagonals(size, size / 3);
    double *expected = product_of(s, (struct description){.shape = GENERAL}, false);
    double *y = scratch(size, sizeof *y);
    double dot;
    DONE(mkl_sparse_d_dotmv(SPARSE_OPERATION_NON_TRANSPOSE, 1, s.handle, general, s.x, 0, y, &dot));
    check_close(y, expected, size);
    for (int i = 0; i < size; i++)
        dot -= s.x[i] * expected[i];
    cr_assert_eq(dot, 0);
    DONE(mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 3, s.handle, general, s.x, -2, y));
    check_close(y, expected, size);
    weft_call_report report;
    OK(weft_last_call(&report));
    cr_assert_eq(report.bytes_copied, 3 * (size_t)size * sizeof *y);
    DONE(mkl_sparse_destroy(s.handle));
}

struct caller {
    const struct system *system;
    double *b;
    sparse_status_t status;
};

static void *solve_in_thread(void *context)
{
    struct caller *caller = context;
    caller->status = mkl_sparse_d_trsv(SPARSE_OPERATION_TRANSPOSE, 1, caller->system->handle,
                                       descriptor_of((struct description){.shape = TRIANGULAR}),
                                       caller->b, caller->b);
    return NULL;
}

/* No hint names this solve, so the threads race to make its plan. */
Test(blas_large, threads_may_share_a_handle)
{
    struct system s = system_of(GRID, size_on_path());
    DONE(mkl_sparse_set_mv_hint(s.handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 9));
    DONE(mkl_sparse_optimize(s.handle));
    pthread_t threads[4];
    struct caller callers[4];
    for (int k = 0; k < 4; k++)
        callers[k] =
            (struct caller){&s, product_of(s, (struct description){.shape = TRIANGULAR}, true),
                            SPARSE_STATUS_INTERNAL_ERROR};
    for (int k = 0; k < 4; k++)
        cr_assert_eq(pthread_create(&threads[k], NULL, solve_in_thread, &callers[k]), 0);
    for (int k = 0; k < 4; k++) {
        pthread_join(threads[k], NULL);
        DONE(callers[k].status);
        check_close(callers[k].b, s.x, s.size);
    }
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_large, a_plan_of_diagonals_changes_no_bit_and_follows_new_values)
{
    if (on_device())
        cr_skip_test("this plan is the CPU's");
    struct system s = system_of(GRID, size_on_path());
    size_t bytes = (size_t)s.size * sizeof(double);
    DONE(mkl_sparse_set_mv_hint(s.handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 9));
    DONE(mkl_sparse_optimize(s.handle));
    for (int beta = 0; beta < 3; beta++) {
        DONE(mkl_sparse_d_set_value(s.handle, 1000, 1000, beta));
        double *results[] = {scratch(s.size, sizeof(double)), scratch(s.size, sizeof(double))};
        for (int use = 0; use < 6; use++) {
            double *y = memcpy(results[use > 0], s.x, bytes);
            DONE(mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1 + beta, s.handle, general, s.x,
                                 beta, y));
            cr_assert(use % 5 || kernel_ran(use ? "blas_diagonals" : "pull_rows"));
        }
        cr_assert(!memcmp((void *)results[0], (void *)results[1], bytes));
        double *expected = product_of(s, (struct description){0}, false);
        for (int i = 0; i < s.size; i++)
            expected[i] = (1 + beta) * expected[i] + beta * s.x[i];
        check_close(results[1], expected, s.size);
    }
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_large, a_plan_of_diagonals_serves_a_few_columns_too)
{
    if (on_device())
        cr_skip_test("this plan is the CPU's");
    static const int widths[] = {20, 3, 8, 25};
    struct system s = system_of(GRID, size_on_path());
    for (int k = 0; k < (int)COUNT_OF(widths); k++) {
        int width = widths[k];
        int count = s.size * width;
        double *x = scratch(count, sizeof *x);
        for (int at = 0; at < count; at++)
            x[at] = s.x[at % (s.size - 1)];
        double *results[] = {scratch(count, sizeof *x), scratch(count, sizeof *x)};
        DONE(mkl_sparse_set_mv_hint(s.handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 9));
        DONE(mkl_sparse_optimize(s.handle));
        for (int use = 0; use < 6; use++) {
            double *y = memcpy(results[use > 0], x, (size_t)count * sizeof *x);
            DONE(mkl_sparse_d_mm(SPARSE_OPERATION_NON_TRANSPOSE, 1 + k, s.handle, general,
                                 SPARSE_LAYOUT_ROW_MAJOR, x, width, width, k % 3, y, width));
            cr_assert(use % 5 ||
                      kernel_ran(use && width <= 24 ? "blas_diagonals" : "sparse_dense"));
        }
        cr_assert(!memcmp((void *)results[0], (void *)results[1], (size_t)count * sizeof *x));
    }
    DONE(mkl_sparse_destroy(s.handle));
}
