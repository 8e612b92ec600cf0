/* MKL's routines with dense arguments, against the oracle: every format, descriptor, operation and
 * layout, before and after optimize. */
#include "mkl_calls.h"

BLAS_SUITE(blas_mkl_dense);

struct trial {
    struct storage how;
    sparse_matrix_t handle;
    sparse_operation_t op;
    struct matrix_descr descr;
    struct sheet a; /* as the call sees it */
    int columns;    /* 0 for a vector */
    struct argument_form x_form;
    struct argument_form y_form;
};

/* Elsewhere than on the generic path, each new width or length of row is a compile. */
static bool varies_sizes(void)
{
    return test_path() == PATH_GENERIC || long_tests();
}

static struct trial draw_trial(struct random *random, char letter, bool solves)
{
    struct trial t = {random_storage(random, letter), .op = random_operation(random)};
    struct description description = {
        (enum shape)random_between(random, solves ? TRIANGULAR : GENERAL, DIAGONAL),
        random_chance(random, 0.5), random_chance(random, 0.3), 0};
    if (description.shape == DIAGONAL && random_chance(random, 0.6))
        description.shape = solves ? TRIANGULAR : GENERAL;
    if (description.shape >= TRIANGULAR && !solves && random_chance(random, 0.3))
        description.block = t.how.block;
    bool square = solves || description.shape == SYMMETRIC || description.shape == HERMITIAN;
    int height = 6 * (int)random_between(random, !varies_sizes(), 7);
    int width = square ? height : 6 * (int)random_between(random, !varies_sizes(), 7);
    struct sheet stored =
        sheet_random(random, letter, height, width, varies_sizes() ? random_unit(random) : 0.05);
    if (solves)
        sheet_set_pivots(random, letter, stored);
    t.handle = store(stored, t.how).handle;
    t.descr = descriptor_of(description);
    t.a = sheet_after(t.op, sheet_described(stored, description));
    if (random_chance(random, 0.5))
        t.columns = varies_sizes() ? (int)random_between(random, 1, 37) : 4;
    t.x_form = random_form(random);
    t.y_form = random_form(random);
    t.x_form.by_column = t.y_form.by_column = t.x_form.by_column || !t.columns;
    if (random_chance(random, 0.5)) {
        DONE(solves
                 ? UNTYPED(t.how, set_sv_hint, t.handle, t.op, t.descr, 10)
                 : UNTYPED(t.how, set_mm_hint, t.handle, t.op, t.descr, layout_of(false), 4, 10));
        DONE(UNTYPED(t.how, optimize, t.handle));
    }
    return t;
}

static void try_product(char letter, int seed)
{
    struct random random = {(uint64_t)seed};
    struct trial t = draw_trial(&random, letter, false);
    int width = t.columns ? t.columns : 1;
    number alpha = random_factor(&random, letter);
    number beta = random_factor(&random, letter);
    struct sheet x = sheet_random(&random, letter, t.a.width, width, 1);
    struct sheet y = beta == 0 ? sheet_unset(t.a.height, width)
                               : sheet_random(&random, letter, t.a.height, width, 1);
    struct sheet expected = sheet_sum(alpha, sheet_product(t.a, x), beta, y);
    struct argument in = argument_of(letter, x, t.x_form);
    struct argument out = argument_of(letter, y, t.y_form);
    struct argument dot = argument_of(letter, sheet_unset(1, 1), random_form(&random));
    bool dots = !t.columns && random_chance(&random, 0.5);
    if (t.columns)
        DONE(MKL(t.how, mm, t.op, SCALAR(alpha), t.handle, t.descr, layout_of(in.by_column),
                 in.address, width, in.leading, SCALAR(beta), out.address, out.leading));
    else if (dots)
        DONE(MKL(t.how, dotmv, t.op, SCALAR(alpha), t.handle, t.descr, in.address, SCALAR(beta),
                 out.address, dot.address));
    else
        DONE(MKL(t.how, mv, t.op, SCALAR(alpha), t.handle, t.descr, in.address, SCALAR(beta),
                 out.address));
    check_ran_on_path();
    check_argument(out, expected, "product", seed);
    check_argument(in, x, "x", seed);
    if (dots) {
        x.height = expected.height = x.height < y.height ? x.height : y.height;
        check_argument(dot, sheet_product(sheet_operated(x, true, true), expected), "dot", seed);
    }
    DONE(UNTYPED(t.how, destroy, t.handle));
}

Test(blas_mkl_dense, products_match_the_oracle)
{
    for (const char *letter = swept_letters(); *letter; letter++)
        for (int seed = 0; seed < case_count(150, 60, 60, 100) / (long_tests() ? 5 : 1); seed++)
            try_product(*letter, 1000 * *letter + seed);
}

static void try_solve(char letter, int seed)
{
    struct random random = {(uint64_t)seed};
    struct trial t = draw_trial(&random, letter, true);
    int width = t.columns ? t.columns : 1;
    number alpha = random_factor(&random, letter);
    struct sheet x = sheet_random(&random, letter, t.a.width, width, 1);
    struct argument in = argument_of(letter, sheet_product(t.a, x), t.x_form);
    struct argument out = random_chance(&random, 0.3)
                              ? in
                              : argument_of(letter, sheet_unset(x.height, width), t.y_form);
    if (t.columns)
        DONE(MKL(t.how, trsm, t.op, SCALAR(alpha), t.handle, t.descr, layout_of(in.by_column),
                 in.address, width, in.leading, out.address, out.leading));
    else
        DONE(MKL(t.how, trsv, t.op, SCALAR(alpha), t.handle, t.descr, in.address, out.address));
    if (x.height)
        check_ran_on_path();
    check_argument(out, sheet_sum(alpha, x, 0, x), "solve", seed);
    DONE(UNTYPED(t.how, destroy, t.handle));
}

Test(blas_mkl_dense, solves_match_the_oracle)
{
    for (const char *letter = swept_letters(); *letter; letter++)
        for (int seed = 0; seed < case_count(100, 40, 40, 100) / (long_tests() ? 5 : 1); seed++)
            try_solve(*letter, 1000 * *letter + seed);
}

/* One row is cut into shares, whose carries must be scaled too, and some rows are empty. */
Test(blas_mkl_dense, long_and_empty_rows_are_scaled_once)
{
    struct random random = {1};
    struct storage how = {*swept_letters(), .block = 1};
    struct sheet a = sheet_random(&random, how.letter, 6, 9000, 0.002);
    for (int j = 0; j < a.width; j++) {
        CELL(a, 0, j) = CELL(a, 5, j) = 0;
        CELL(a, 2, j) = random_number(&random, how.letter);
    }
    sparse_matrix_t handle = store(a, how).handle;
    DONE(mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general, 10));
    DONE(mkl_sparse_optimize(handle));
    OK(weft_set_strategy(WEFT_STRATEGY_PULL_TILES));
    for (int seed = 0; seed < 6; seed++) {
        int width = seed < 3 ? 1 : 2;
        number beta = seed % 3;
        struct sheet x = sheet_random(&random, how.letter, a.width, width, 1);
        struct sheet y =
            beta == 0 ? sheet_unset(6, width) : sheet_random(&random, how.letter, 6, width, 1);
        struct argument in = argument_of(how.letter, x, (struct argument_form){0});
        struct argument out = argument_of(how.letter, y, (struct argument_form){0});
        DONE(MKL(how, mm, SPARSE_OPERATION_NON_TRANSPOSE, SCALAR(-2), handle, general,
                 layout_of(false), in.address, width, width, SCALAR(beta), out.address, width));
        cr_assert(kernel_ran(width == 1    ? "fold_pulled_carries"
                             : on_device() ? "finish_dense"
                                           : "fold_dense_carries"));
        check_argument(out, sheet_sum(-2, sheet_product(a, x), beta, y), "product", seed);
    }
    DONE(mkl_sparse_destroy(handle));
}
