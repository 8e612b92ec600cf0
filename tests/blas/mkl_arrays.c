/* MKL's older routines, which take arrays and no handle, against the oracle. */
#include "mkl_calls.h"

#include <string.h>

BLAS_SUITE(blas_mkl_arrays);

/* Calls the routine of that ending for the storage's format. The arguments in brackets come before
 * the size of a block, between that and the arrays, and after those. */
#define OPEN(...) __VA_ARGS__
#define ON_ARRAYS(s, ending, before, between, after)                                             \
    ((s).how.format == COO ? mkl_ccoo##ending(OPEN before, OPEN between, (s).values, (s).starts, \
                                              (s).indices, &(int){(int)(s).places}, OPEN after)  \
     : (s).how.format == BSR                                                                     \
         ? mkl_cbsr##ending(OPEN before, &(s).how.block, OPEN between, (s).values, (s).indices,  \
                            (s).starts, (s).ends, OPEN after)                                    \
         : ((s).how.format == CSR ? mkl_ccsr##ending : mkl_ccsc##ending)(                        \
               OPEN before, OPEN between, (s).values, (s).indices, (s).starts, (s).ends,         \
               OPEN after))

/* Its lines start from `origin`, and not from the base. */
static struct stored arrays_of(struct random *random, struct sheet a, int origin)
{
    struct storage how = random_storage(random, 'c');
    how.wide = how.untidy = false;
    how.blocks_by_column = how.base == SPARSE_INDEX_BASE_ONE;
    struct stored s = store(a, how);
    DONE(mkl_sparse_destroy(s.handle));
    int lines = how.format == COO ? 0 : (how.format == CSC ? a.width : a.height) / how.block;
    for (int k = 0; k < lines; k++) {
        ((int *)s.starts)[k] += origin - (int)how.base;
        ((int *)s.ends)[k] += origin - (int)how.base;
    }
    return s;
}

static void try_described(int seed, bool solves)
{
    struct random random = {(uint64_t)seed};
    int type = solves ? TRIANGULAR : seed % 6;
    bool antisymmetric = type > DIAGONAL;
    struct description part = {antisymmetric ? TRIANGULAR : (enum shape)type,
                               random_chance(&random, 0.5), random_chance(&random, 0.3), 0};
    struct sheet stored = sheet_random(&random, 'c', 6, type == GENERAL ? 12 : 6, 0.4);
    sheet_set_pivots(&random, 'c', stored);
    struct sheet a = sheet_described(stored, part);
    if (antisymmetric)
        a = sheet_sum(1, a, -1, sheet_operated(a, true, false));
    sparse_operation_t op = random_operation(&random);
    a = sheet_after(op, a);
    struct stored s = arrays_of(&random, stored, seed % 5);
    char description[] = {"GSHTDA"[type], "Lu"[part.upper], "nU"[part.unit], "CF"[s.how.base]};
    const char *trans = &"NtC"[op - as_it_is];
    int m = stored.height / s.how.block;
    int k = stored.width / s.how.block;
    int n = random_chance(&random, 0.5) ? 1 : 4;
    struct argument_form form = {n == 1 || s.how.base, n > 1, false};
    number alpha = random_factor(&random, 'c');
    number beta = solves ? 0 : random_factor(&random, 'c');
    struct sheet x = sheet_random(&random, 'c', a.width, n, 1);
    struct sheet y = sheet_random(&random, 'c', a.height, n, 1);
    struct argument in = argument_of('c', solves ? sheet_product(a, x) : x, form);
    struct argument out = argument_of('c', y, form);
    void *factor = one_value('c', alpha);
    if (solves && n == 1)
        ON_ARRAYS(s, sv, (trans, &m), (factor, description), (in.address, out.address));
    else if (solves)
        ON_ARRAYS(s, sm, (trans, &m, &n), (factor, description),
                  (in.address, &in.leading, out.address, &out.leading));
    else if (n == 1)
        ON_ARRAYS(s, mv, (trans, &m, &k), (factor, description),
                  (in.address, one_value('c', beta), out.address));
    else
        ON_ARRAYS(s, mm, (trans, &m, &n, &k), (factor, description),
                  (in.address, &in.leading, one_value('c', beta), out.address, &out.leading));
    check_argument(out, sheet_sum(alpha, solves ? x : sheet_product(a, x), beta, y), "call", seed);
}

Test(blas_mkl_arrays, products_and_solves_match_the_oracle)
{
    for (int seed = 0; seed < case_count(300, 40, 40, 100); seed++)
        try_described(seed, seed % 7 < 2);
}

/* Of the matrix [2 1; 0 4]. */
Test(blas_mkl_arrays, the_name_gives_the_base)
{
    double values[] = {2, 1, 4}, x[] = {1, 2}, y[4];
    int from_one[] = {1, 3, 4, 1, 2, 2}, from_zero[] = {0, 2, 3, 0, 1, 1}, n = 2, count = 3;
    mkl_dcsrgemv("T", &n, values, from_one, from_one + 3, x, y);
    cr_assert(y[0] == 2 && y[1] == 9);
    mkl_cspblas_dcsrsymv("U", &n, values, from_zero, from_zero + 3, x, y);
    cr_assert(y[0] == 4 && y[1] == 9);
    MKL_DCOOTRSV("U", "N", "N", &n, values, (int[]){1, 1, 2}, from_one + 3, &count, x, y);
    cr_assert(y[0] == 0.25 && y[1] == 0.5);
    mkl_dcsrmultd("T", &n, &n, &n, values, from_one + 3, from_one, values, from_one + 3, from_one,
                  y, &n);
    cr_assert(y[0] == 4 && y[1] == 2 && y[2] == 2 && y[3] == 17);
}

Test(blas_mkl_arrays, a_bad_call_changes_nothing_and_says_why)
{
    double values[] = {2, 1, 4}, x[] = {1, 2}, y[] = {7, 7};
    int starts[] = {0, 2, 3}, n = 2;
    const char *message;
    mkl_cspblas_dcsrgemv("N", &n, values, starts, (int[]){0, 1, 2}, x, y);
    OK(weft_last_error(&message));
    cr_assert(strstr(message, "mkl_cspblas_dcsrgemv: the index at place 2 is 2"), "%s", message);
    mkl_cspblas_dcsrgemv("X", &n, values, starts, (int[]){0, 1, 1}, x, y);
    OK(weft_last_error(&message));
    cr_assert(strstr(message, "the letters NTC"), "%s", message);
    cr_assert(y[0] == 7 && y[1] == 7);
}
