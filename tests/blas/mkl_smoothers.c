/* MKL's routines that are made of several products and solves, against the oracle. */
#include "mkl_calls.h"

#include <math.h>

BLAS_SUITE(blas_mkl_smoothers);

enum { SIDE = 6 };

static void for_each_case(void (*attempt)(struct random *random, char letter, int seed))
{
    for (const char *letter = swept_letters(); *letter; letter++)
        for (int k = 0; k < case_count(40, 15, 15, 30); k++)
            attempt(&(struct random){(uint64_t)(1000 * *letter + k)}, *letter, 1000 * *letter + k);
}

static struct argument vector_of(struct random *random, char letter, struct sheet x)
{
    return argument_of(letter, x, (struct argument_form){true, 0, random_form(random).on_gpu});
}

static sparse_matrix_t maybe_optimized(struct random *random, struct sheet a, struct storage how)
{
    sparse_matrix_t handle = store(a, how).handle;
    if (random_chance(random, 0.5))
        optimize(handle);
    return handle;
}

/* The textbook's sweep, an unknown at a time. */
static void sweep(struct sheet a, struct sheet b, struct sheet x, double omega, bool forward)
{
    for (int step = 0; step < a.height; step++) {
        int i = forward ? step : a.height - 1 - step;
        number rest = CELL(b, i, 0);
        for (int j = 0; j < a.width; j++)
            rest -= CELL(a, i, j) * CELL(x, j, 0);
        CELL(x, i, 0) += omega * rest / CELL(a, i, i);
    }
}

static void try_symgs(struct random *random, char letter, int seed)
{
    struct storage how = random_storage(random, letter);
    struct description half = {random_chance(random, 0.5) ? SYMMETRIC : HERMITIAN,
                               .upper = random_chance(random, 0.5)};
    struct sheet stored = sheet_random(random, letter, SIDE, SIDE, 0.15);
    sheet_set_pivots(random, 'd', stored);
    sparse_matrix_t handle = maybe_optimized(random, stored, how);
    sparse_operation_t op = random_operation(random);
    struct sheet a = sheet_after(op, sheet_described(stored, half));
    number alpha = random_factor(random, letter);
    struct sheet b = sheet_random(random, letter, SIDE, 1, 1);
    struct sheet first = sheet_random(random, letter, SIDE, 1, 1);
    struct argument x = vector_of(random, letter, alpha == 0 ? sheet_unset(SIDE, 1) : first);
    struct argument y = vector_of(random, letter, sheet_unset(SIDE, 1));
    void *right = vector_of(random, letter, b).address;
    struct sheet expected = sheet_sum(alpha, first, 0, first);
    sweep(a, b, expected, 1, true);
    sweep(a, b, expected, 1, false);
    struct matrix_descr descr = descriptor_of(half);
    if (seed % 2) {
        DONE(MKL(how, symgs, op, handle, descr, SCALAR(alpha), right, x.address));
    } else {
        DONE(MKL(how, symgs_mv, op, handle, descr, SCALAR(alpha), right, x.address, y.address));
        check_argument(y, sheet_product(a, expected), "y of symgs_mv", seed);
    }
    check_argument(x, expected, "symgs", seed);
    DONE(mkl_sparse_destroy(handle));
}

Test(blas_mkl_smoothers, symgs_sweeps_forward_and_back)
{
    for_each_case(try_symgs);
}

Test(blas_mkl_smoothers, sorv_sweeps_as_asked)
{
    for (int seed = 0; seed < case_count(60, 12, 12, 30); seed++) {
        struct random random = {(uint64_t)seed};
        struct sheet a = sheet_random(&random, 'd', SIDE, SIDE, 0.3);
        sheet_set_pivots(&random, 'd', a);
        sparse_matrix_t handle = maybe_optimized(&random, a, random_storage(&random, 'd'));
        sparse_sor_type_t type = SPARSE_SOR_FORWARD + (unsigned)seed % 3;
        double omega = seed % 4 ? 0.5 : 1;
        double alpha = creal(random_factor(&random, 'd'));
        struct sheet b = sheet_random(&random, 'd', SIDE, 1, 1);
        struct sheet first = sheet_random(&random, 'd', SIDE, 1, 1);
        struct argument x = vector_of(&random, 'd', first);
        struct sheet expected = sheet_sum(alpha, first, 0, first);
        if (type != SPARSE_SOR_BACKWARD)
            sweep(a, b, expected, omega, true);
        if (type != SPARSE_SOR_FORWARD)
            sweep(a, b, expected, omega, false);
        DONE(mkl_sparse_d_sorv(type, general, handle, omega, alpha, x.address,
                               vector_of(&random, 'd', b).address));
        check_argument(x, expected, "sorv", seed);
        DONE(mkl_sparse_destroy(handle));
    }
}

/* Each block on the diagonal is a triangle with its rows rotated, so it has an exact inverse, which
 * only pivoting finds. */
static void set_pivot_blocks(struct random *random, char letter, struct sheet a, int block)
{
    for (int first = 0; first < a.height; first += block) {
        struct sheet d = sheet_random(random, letter, block, block, 1);
        sheet_set_pivots(random, letter, d);
        for (int r = 0; r < block; r++)
            for (int c = 0; c < block; c++)
                CELL(a, first + (r + 1) % block, first + c) = c >= r ? CELL(d, r, c) : 0;
    }
}

static void try_solve_by_blocks(struct random *random, char letter, int seed)
{
    struct storage how = random_storage(random, letter);
    how.format = BSR;
    how.block = 2 + seed % 2;
    struct description part = {random_chance(random, 0.8) ? TRIANGULAR : DIAGONAL,
                               random_chance(random, 0.5), random_chance(random, 0.2), how.block};
    struct sheet stored = sheet_random(random, letter, SIDE, SIDE, 0.4);
    sparse_operation_t op = random_operation(random);
    set_pivot_blocks(random, letter, stored, how.block);
    stored = sheet_after(op, stored);
    sparse_matrix_t handle = maybe_optimized(random, stored, how);
    struct sheet x = sheet_random(random, letter, SIDE, 1 + 3 * (seed % 3 == 0), 1);
    struct sheet b = sheet_product(sheet_after(op, sheet_described(stored, part)), x);
    struct argument in = argument_of(letter, b, random_form(random));
    number alpha = random_factor(random, letter);
    DONE(MKL(how, trsm, op, SCALAR(alpha), handle, descriptor_of(part), layout_of(in.by_column),
             in.address, x.width, in.leading, in.address, in.leading));
    check_argument(in, sheet_sum(alpha, x, 0, x), "solve by blocks", seed);
    DONE(mkl_sparse_destroy(handle));
}

Test(blas_mkl_smoothers, solves_by_blocks_invert_the_diagonal_ones)
{
    for_each_case(try_solve_by_blocks);
}

static void try_syprd(struct random *random, char letter, int seed)
{
    struct storage how = random_storage(random, letter);
    bool turned = random_chance(random, 0.5);
    struct sheet stored = sheet_random(random, letter, SIDE, 2 * SIDE, 0.3);
    struct sheet a = sheet_operated(stored, turned, turned);
    struct sheet b = sheet_random(random, letter, a.width, a.width, 1);
    struct sheet whole = sheet_described(b, (struct description){HERMITIAN, .upper = true});
    for (int i = 0; i < b.height; i++)
        for (int j = 0; j <= i; j++)
            CELL(b, i, j) = j < i ? NAN : creal(CELL(b, i, j));
    struct sheet c = sheet_random(random, letter, a.height, a.height, 1);
    number alpha = random_factor(random, letter);
    number beta = random_factor(random, letter);
    struct sheet expected = sheet_sum(
        alpha, sheet_product(sheet_product(a, whole), sheet_operated(a, true, true)), beta, c);
    for (int i = 0; i < c.height; i++)
        for (int j = 0; j < i; j++)
            CELL(expected, i, j) = CELL(c, i, j);
    struct argument in = argument_of(letter, b, random_form(random));
    struct argument out = argument_of(letter, c, random_form(random));
    sparse_matrix_t handle = maybe_optimized(random, stored, how);
    DONE(MKL(how, syprd, turned ? SPARSE_OPERATION_TRANSPOSE : as_it_is, handle, in.address,
             layout_of(in.by_column), in.leading, SCALAR(alpha), SCALAR(beta), out.address,
             layout_of(out.by_column), out.leading));
    check_argument(out, expected, "syprd", seed);
    DONE(mkl_sparse_destroy(handle));
}

Test(blas_mkl_smoothers, syprd_reads_and_writes_upper_halves)
{
    for_each_case(try_syprd);
}
