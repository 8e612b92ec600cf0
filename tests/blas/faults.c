/* Bad arguments, failed allocations, and the inputs that broke similar software. */
#include "mkl_calls.h"
#include "simt/simt.h"

#include <blas_sparse.h>
#include <math.h>
#include <string.h>

BLAS_SUITE(blas_faults);

static const struct matrix_descr lower = {SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER,
                                          SPARSE_DIAG_NON_UNIT};

Test(blas_faults, beta_is_applied_once_and_a_zero_one_reads_nothing)
{
    sparse_matrix_t one, empty;
    int starts[] = {0, 1}, nothing[] = {0, 0, 0, 0};
    DONE(mkl_sparse_d_create_csr(&one, SPARSE_INDEX_BASE_ZERO, 1, 1, starts, starts + 1, nothing,
                                 &(double){2}));
    DONE(mkl_sparse_d_create_csr(&empty, SPARSE_INDEX_BASE_ZERO, 3, 3, nothing, nothing + 1, NULL,
                                 NULL));
    for (int pass = 0; pass < 2; pass++) {
        double y[] = {10, NAN, NAN, NAN};
        DONE(mkl_sparse_d_mv(as_it_is, 1, one, general, &(double){3}, 0.5, y));
        DONE(mkl_sparse_d_mv(as_it_is, 1, empty, general, (double[]){1, 1, 1}, 0, y + 1));
        cr_assert(y[0] == 11 && y[1] == 0 && y[2] == 0 && y[3] == 0);
        DONE(mkl_sparse_d_mv(as_it_is, 0, one, general, &(double){NAN}, 2, y));
        cr_assert_eq(y[0], 22);
        optimize(one);
        optimize(empty);
    }
    DONE(mkl_sparse_destroy(one));
    DONE(mkl_sparse_destroy(empty));
}

/* The NaN of all ones is what the GPU's solve takes for an unknown that is not yet solved. */
Test(blas_faults, a_zero_pivot_gives_infinities_and_no_nan_stalls_a_solve)
{
    sparse_matrix_t t;
    int starts[] = {0, 1, 3, 4}, columns[] = {0, 0, 1, 1};
    double values[] = {2, 1, 0, 1};
    DONE(mkl_sparse_d_create_csr(&t, SPARSE_INDEX_BASE_ZERO, 3, 3, starts, starts + 1, columns,
                                 values));
    for (int pass = 0; pass < 2; pass++) {
        double x[] = {2, 3, 4}, y[3];
        DONE(mkl_sparse_d_trsv(as_it_is, 1, t, lower, x, y));
        cr_assert(y[0] == 1 && y[1] == INFINITY && y[2] == -INFINITY);
        memset(x, 0xff, sizeof x);
        DONE(mkl_sparse_d_trsv(as_it_is, 1, t, lower, x, y));
        cr_assert(isnan(y[0]) && isnan(y[1]) && isnan(y[2]));
        optimize(t);
    }
    DONE(mkl_sparse_destroy(t));
}

Test(blas_faults, unsound_arrays_are_refused_whenever_they_are_read)
{
    const sparse_status_t invalid = SPARSE_STATUS_INVALID_VALUE;
    const sparse_index_base_t zero = SPARSE_INDEX_BASE_ZERO;
    sparse_matrix_t a = NULL, c = NULL;
    int starts[] = {0, 1, 3}, columns[] = {0, 0, 1};
    double values[] = {1, 2, 3}, x[] = {1, 1, 1, 1}, y[] = {7, 7, 7, 7};
    REFUSED(invalid, "place 2 is 1, outside 0 .. 0",
            mkl_sparse_d_create_csr(&a, zero, 2, 1, starts, starts + 1, columns, values));
    REFUSED(invalid, "starts at 1 and ends at 0",
            mkl_sparse_d_create_csc(&a, zero, 2, 2, starts + 1, starts, columns, values));
    REFUSED(invalid, "in row 3",
            mkl_sparse_d_create_coo(&a, zero, 2, 2, 3, starts, columns, values));
    REFUSED(invalid, "-1 x 2",
            mkl_sparse_d_create_csr(&a, zero, -1, 2, starts, starts + 1, columns, values));
    REFUSED(invalid, "block is 0",
            mkl_sparse_d_create_bsr(&a, zero, layout_of(false), 2, 2, 0, starts, starts + 1,
                                    columns, values));
    REFUSED(SPARSE_STATUS_NOT_INITIALIZED, "NULL",
            mkl_sparse_d_create_csr(&a, zero, 2, 2, starts, starts + 1, NULL, values));
    cr_assert_null(a);

    DONE(mkl_sparse_d_create_csr(&a, zero, 2, 2, starts, starts + 1, columns, values));
    for (columns[2] = -1; columns[2] <= 2; columns[2] += 3) {
        for (int op = 0; op < 2; op++) {
            sparse_operation_t how = op ? SPARSE_OPERATION_TRANSPOSE : as_it_is;
            REFUSED(invalid, "place 2", mkl_sparse_d_mv(how, 1, a, general, x, 0, y));
            REFUSED(invalid, "place 2", mkl_sparse_d_trsv(how, 1, a, lower, x, y));
        }
        REFUSED(invalid, "place 2",
                mkl_sparse_d_mm(as_it_is, 1, a, general, layout_of(false), x, 2, 2, 0, y, 2));
        REFUSED(invalid, "place 2", mkl_sparse_spmm(as_it_is, a, a, &c));
        REFUSED(invalid, "place 2", mkl_sparse_order(a));
    }
    cr_assert(!c && y[0] == 7 && y[1] == 7 && y[2] == 7 && y[3] == 7);
    DONE(mkl_sparse_destroy(a));
}

/* Long arrays are checked many lines at a time. Each row has columns 0 and 1. */
Test(blas_faults, one_flaw_among_many_lines_is_found)
{
    enum { ROWS = 1500 };
    static int starts[ROWS + 1], columns[2 * ROWS];
    static double values[2 * ROWS], x[ROWS], y[ROWS];
    sparse_matrix_t a, c;
    for (int p = 0; p < 2 * ROWS; p++) {
        starts[p / 2 + 1] = p + 1;
        values[p] = columns[p] = p % 2;
    }
    DONE(mkl_sparse_d_create_csr(&a, SPARSE_INDEX_BASE_ZERO, ROWS, ROWS, starts, starts + 1,
                                 columns, values));
    for (int p = 1; p < 2 * ROWS; p += 254) {
        columns[p] = p % 4 == 1 ? ROWS : -1;
        REFUSED(SPARSE_STATUS_INVALID_VALUE, "outside",
                mkl_sparse_d_mv(as_it_is, 1, a, general, x, 0, y));
        REFUSED(SPARSE_STATUS_INVALID_VALUE, "outside",
                mkl_sparse_d_trsv(as_it_is, 1, a, lower, x, y));
        REFUSED(SPARSE_STATUS_INVALID_VALUE, "outside", mkl_sparse_copy(a, general, &c));
        columns[p - 1] = 1;
        columns[p] = 0;
        DONE(mkl_sparse_order(a));
        cr_assert(columns[p - 1] == 0 && columns[p] == 1);
    }
    DONE(mkl_sparse_destroy(a));
}

/* Each place of a row is read by some loop of its own: in pairs, alone, or as a vector. */
Test(blas_faults, every_reading_finds_a_flaw_at_any_place_of_a_long_row)
{
    enum { SIDE = 35, ROW = 9 };
    static int starts[SIDE + 1], columns[SIDE * SIDE];
    static double values[SIDE * SIDE], x[SIDE], y[SIDE];
    const struct matrix_descr diagonal = {SPARSE_MATRIX_TYPE_DIAGONAL, lower.mode, lower.diag};
    const struct matrix_descr symmetric = {SPARSE_MATRIX_TYPE_SYMMETRIC, lower.mode, lower.diag};
    const struct matrix_descr readings[] = {general, symmetric, lower, diagonal};
    const sparse_status_t invalid = SPARSE_STATUS_INVALID_VALUE;
    sparse_matrix_t a;
    for (int p = 0; p < SIDE * SIDE; p++) {
        starts[p / SIDE + 1] = p + 1;
        columns[p] = p % SIDE;
        values[p] = p + 1;
        x[p % SIDE] = 1;
    }
    DONE(mkl_sparse_d_create_csr(&a, SPARSE_INDEX_BASE_ZERO, SIDE, SIDE, starts, starts + 1,
                                 columns, values));
    for (int j = 0, p = starts[ROW]; j < SIDE; columns[p++] = j++) {
        columns[p] = j % 2 ? SIDE : -1;
        for (int choice = 0; choice < 8; choice++) {
            sparse_operation_t how = choice % 2 ? SPARSE_OPERATION_TRANSPOSE : as_it_is;
            REFUSED(invalid, "outside", mkl_sparse_d_mv(how, 1, a, readings[choice / 2], x, 0, y));
            if (choice >= 4)
                REFUSED(invalid, "outside",
                        mkl_sparse_d_trsv(how, 1, a, readings[choice / 2], x, y));
        }
        columns[p] = ROW;
        DONE(mkl_sparse_d_mv(as_it_is, 1, a, diagonal, x, 0, y));
        cr_assert_eq(y[ROW], values[starts[ROW] + ROW] + (j == ROW ? 0 : values[p]));
    }
    DONE(mkl_sparse_destroy(a));
}

/* The entries are at places 2 and 4, so a list of two values does not reach them. */
Test(blas_faults, new_values_are_not_read_past_their_count)
{
    sparse_matrix_t a;
    int starts[] = {2, 4}, ends[] = {3, 5}, columns[] = {0, 0, 0, 0, 1};
    double values[] = {0, 0, 1, 0, 2}, fresh[] = {9, 9, 7, 9, 8};
    DONE(mkl_sparse_d_create_csr(&a, SPARSE_INDEX_BASE_ZERO, 2, 2, starts, ends, columns, values));
    REFUSED(SPARSE_STATUS_INVALID_VALUE, "gaps",
            mkl_sparse_d_update_values(a, 2, NULL, NULL, fresh));
    DONE(mkl_sparse_d_update_values(a, 2, NULL, NULL, values));
    cr_assert(values[2] == 1 && values[4] == 2);
    DONE(mkl_sparse_d_update_values(a, 0, NULL, NULL, fresh));
    cr_assert(values[2] == 7 && values[3] == 0 && values[4] == 8);
    DONE(mkl_sparse_destroy(a));
}

/* A solver is declared by MKL's own headers. */
sparse_status_t mkl_sparse_qr_reorder(sparse_matrix_t A, struct matrix_descr descr);

Test(blas_faults, bad_arguments_get_mkls_statuses)
{
    const sparse_status_t invalid = SPARSE_STATUS_INVALID_VALUE;
    const sparse_status_t unset = SPARSE_STATUS_NOT_INITIALIZED;
    sparse_matrix_t a, c = NULL;
    int starts[] = {0, 1, 2}, columns[] = {0, 2}, size, *list;
    double values[] = {1, 2}, x[6] = {0}, y[] = {7, 7, 7, 7, 7, 7}, *numbers;
    sparse_index_base_t base = SPARSE_INDEX_BASE_ZERO;
    DONE(mkl_sparse_d_create_csr(&a, base, 2, 3, starts, starts + 1, columns, values));
    REFUSED(invalid, "leading dimension of x is 2",
            mkl_sparse_d_mm(as_it_is, 1, a, general, layout_of(true), x, 2, 2, 0, y, 2));
    REFUSED(invalid, "leading dimension of y is 1",
            mkl_sparse_d_mm(as_it_is, 1, a, general, layout_of(false), x, 2, 2, 0, y, 1));
    REFUSED(invalid, "x is 3 x -1",
            mkl_sparse_d_mm(as_it_is, 1, a, general, layout_of(false), x, -1, 2, 0, y, 2));
    REFUSED(invalid, "leading dimension of C",
            mkl_sparse_d_syrkd(as_it_is, a, 1, 0, y, layout_of(false), 1));
    REFUSED(invalid, "sparse_operation_t",
            mkl_sparse_d_mv((sparse_operation_t)0, 1, a, general, x, 0, y));
    REFUSED(invalid, "symmetric",
            mkl_sparse_d_mv(as_it_is, 1, a, descriptor_of((struct description){.shape = SYMMETRIC}),
                            x, 0, y));
    REFUSED(invalid, "GrB_FP32",
            mkl_sparse_s_mv(as_it_is, 1, a, general, (float[3]){0}, 0, (float[2]){0}));
    REFUSED(invalid, "must be square", mkl_sparse_d_trsv(as_it_is, 1, a, lower, x, y));
    REFUSED(invalid, "2 x 3 and op(B) is 2 x 3", mkl_sparse_spmm(as_it_is, a, a, &c));
    REFUSED(invalid, "shapes", mkl_sparse_d_add(SPARSE_OPERATION_TRANSPOSE, a, 1, a, &c));
    REFUSED(invalid, "do not tile", mkl_sparse_convert_bsr(a, 2, layout_of(false), as_it_is, &c));
    REFUSED(invalid, "CSR, not CSC",
            mkl_sparse_d_export_csc(a, &base, &size, &size, &list, &list, &list, &numbers));
    REFUSED(invalid, "no entry at (1, 1)",
            mkl_sparse_d_update_values(a, 2, (int[]){0, 1}, (int[]){0, 1}, y));
    REFUSED(invalid, "no entry at (2, 0)", mkl_sparse_d_set_value(a, 2, 0, 1));
    REFUSED(invalid, "3 values", mkl_sparse_d_update_values(a, 3, NULL, NULL, y));
    REFUSED(invalid, "positive", mkl_sparse_set_mv_hint(a, as_it_is, general, 0));
    REFUSED(unset, "x is NULL", mkl_sparse_d_mv(as_it_is, 1, a, general, NULL, 0, y));
    REFUSED(SPARSE_STATUS_NOT_SUPPORTED, "triangular",
            mkl_sparse_d_trsv(as_it_is, 1, a, general, x, y));
    REFUSED(SPARSE_STATUS_NOT_SUPPORTED, "does not provide", mkl_sparse_qr_reorder(a, general));
    cr_assert_eq(BLAS_usds((blas_sparse_matrix)(intptr_t)a), -1);
    DONE(mkl_sparse_destroy(a));
    const sparse_matrix_t strays[] = {a, NULL, (sparse_matrix_t)&size};
    for (size_t k = 0; k < COUNT_OF(strays); k++) {
        REFUSED(unset, "mkl_sparse_d_mv: the handle",
                mkl_sparse_d_mv(as_it_is, 1, strays[k], general, x, 0, y));
        REFUSED(unset, "handle", mkl_sparse_destroy(strays[k]));
    }
    cr_assert(!c && values[0] == 1 && y[0] == 7 && y[1] == 7);
}

static void fail_allocation(bool on_gpu, int64_t skipped)
{
    if (on_gpu)
        STAND_IN(weft_simt_run_out_of_memory)(skipped);
    else
        host_run_out_of_memory(skipped);
}

enum { STEPS = 13, LAST_WITH_PRODUCT = 6 };

static sparse_status_t take_step(int step, struct stored s, struct argument x, struct argument y,
                                 sparse_matrix_t *c)
{
    struct matrix_descr hermitian =
        descriptor_of((struct description){.shape = HERMITIAN, .unit = true});
    sparse_layout_t layout = layout_of(y.by_column);
    number dot;
    switch (step) {
    case 0:
        return MKL(s.how, dotmv, as_it_is, SCALAR(2), s.handle, hermitian, x.address, SCALAR(2),
                   y.address, (void *)&dot);
    case 1:
        return MKL(s.how, trsm, SPARSE_OPERATION_TRANSPOSE, SCALAR(1), s.handle, lower, layout,
                   y.address, 4, y.leading, y.address, y.leading);
    case 2:
        return MKL(s.how, mm, as_it_is, SCALAR(2), s.handle, general, layout, x.address, 4,
                   x.leading, SCALAR(2), y.address, y.leading);
    case 3:
        return MKL(s.how, syrkd, as_it_is, s.handle, SCALAR(1), SCALAR(2), y.address, layout,
                   y.leading);
    case 4:
        return mkl_sparse_spmm(as_it_is, s.handle, s.handle, c);
    case 5:
        return mkl_sparse_sp2m(as_it_is, general, s.handle, as_it_is, general, s.handle,
                               SPARSE_STAGE_FINALIZE_MULT, c);
    case LAST_WITH_PRODUCT:
        return MKL(s.how, set_value, *c, 1, 1, SCALAR(1));
    case 7:
        return MKL(s.how, symgs, as_it_is, s.handle, hermitian, SCALAR(1), x.address, y.address);
    case 8:
        return MKL(s.how, syprd, as_it_is, s.handle, x.address, layout, x.leading, SCALAR(1),
                   SCALAR(2), y.address, layout, y.leading);
    case 9:
        return MKL(s.how, trsv, as_it_is, SCALAR(1), s.handle,
                   descriptor_of((struct description){.shape = TRIANGULAR, .block = 2}), y.address,
                   y.address);
    case 10:
        return MKL(s.how, update_values, s.handle, 0, NULL, NULL, s.values);
    case 11:
        return mkl_sparse_order(s.handle);
    default:
        DONE(mkl_sparse_set_sv_hint(s.handle, as_it_is, lower, 10));
        return mkl_sparse_optimize(s.handle);
    }
}

/* The fixture then looks for leaks. */
Test(blas_faults, a_failed_allocation_changes_nothing)
{
    struct random random = {3};
    bool on_gpu = test_path() == PATH_STAND_IN;
    struct storage how = {*swept_letters(), .format = BSR, .base = SPARSE_INDEX_BASE_ONE,
                          .block = 2, .untidy = true};
    struct sheet a = sheet_random(&random, how.letter, 4, 4, 0.3);
    struct sheet old = sheet_random(&random, how.letter, 4, 4, 1);
    sheet_set_pivots(&random, how.letter, a);
    struct stored s = store(a, how);
    struct argument_form form = {true, 1, on_device()};
    struct argument x = argument_of(how.letter, old, form);
    sparse_matrix_t c = NULL;
    int failures = 0;
    for (int step = 0; step < 2 * STEPS; step++) {
        struct argument y = argument_of(how.letter, old, form);
        for (int64_t skipped = 0;; skipped++, failures++) {
            fail_allocation(on_gpu, skipped);
            sparse_status_t status = take_step(step % STEPS, s, x, y, &c);
            fail_allocation(on_gpu, -1);
            if (status == SPARSE_STATUS_SUCCESS)
                break;
            REFUSED(SPARSE_STATUS_ALLOC_FAILED, "memory", status);
            check_argument(y, old, "a failed step", step);
        }
        if (step % STEPS == LAST_WITH_PRODUCT)
            DONE(mkl_sparse_destroy(c));
    }
    cr_assert_gt(failures, 2 * STEPS);
    check_exported(s.handle, how, a, "the matrix", 0);
    DONE(mkl_sparse_destroy(s.handle));
}

Test(blas_faults, host_arguments_start_no_gpu)
{
    on_one_path();
    setenv("WEFT_CUDA_LIBRARY", STAND_IN_LIBRARY, 1);
    int64_t contexts = STAND_IN(weft_simt_contexts)();
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    double y = 1;
    blas_sparse_matrix a = BLAS_duscr_begin(1, 1);
    cr_assert(!BLAS_duscr_insert_entry(a, 2, 0, 0) && !BLAS_uscr_end(a));
    cr_assert(!BLAS_dusmv(blas_no_trans, 1, a, &(double){3}, 1, &y, 1) && y == 7 && !BLAS_usds(a));
    cr_assert_eq(STAND_IN(weft_simt_contexts)(), contexts);
}
