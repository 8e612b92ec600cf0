/* A program on the standard's interface that prints its results, which are all exact. It is linked
 * to Weft and to librsb. librsb 1.3.0.2 errs in dusaxpy, in ussm by rows, where ldb is not ldc, and
 * in some properties, so those are left to the oracle. */
#ifdef WITH_RSB
#include <rsb.h>
#endif

#include <blas_sparse.h>
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 12, COLUMNS = 3, LEADING = N + 2, ROOM = LEADING * COLUMNS };

static void check(int status, int line)
{
    if (status != 0)
        exit(printf("line %d failed\n", line));
}

#define CHECK(call) check(call, __LINE__)

static const int shapes[] = {blas_general,         blas_lower_triangular, blas_upper_triangular,
                             blas_lower_symmetric, blas_upper_symmetric,  blas_lower_hermitian};

static double complex number(int k)
{
    return k * 7 % 5 + 1 + (k * 3 % 4 - 2) * I;
}

static int has_entry(int shape, int i, int j)
{
    int upper = shape == blas_upper_triangular || shape == blas_upper_symmetric;
    return i == j || ((i * 5 + j * 3) % 4 == 0 && (shape == blas_general || (j > i) == upper));
}

/* AT passes a variable as the type's routines take a scalar. */
#define PROGRAM(X, Type, AT)                                                                      \
    static void X##_show(const char *what, Type *values)                                          \
    {                                                                                             \
        printf(#X " %s", what);                                                                   \
        for (int k = 0; k < ROOM; k++) {                                                          \
            printf(" %g%+gi", creal(values[k]) + 0, cimag(values[k]) + 0);                        \
            values[k] = (Type)number(k);                                                          \
        }                                                                                         \
        printf("\n");                                                                             \
    }                                                                                             \
    static blas_sparse_matrix X##_build(int shape, int base)                                      \
    {                                                                                             \
        blas_sparse_matrix a = BLAS_##X##uscr_begin(N, N);                                        \
        CHECK(BLAS_ussp(a, base ? blas_one_base : blas_zero_base));                               \
        CHECK(shape == blas_general ? 0 : BLAS_ussp(a, shape));                                   \
        for (int k = 0; k < N * N; k++) {                                                         \
            int i = k / N + base, j = k % N + base;                                               \
            Type value = (Type)(i == j ? 1 + i % 2 : number(k));                                  \
            if (has_entry(shape, i - base, j - base))                                             \
                CHECK(k % 3 == 0   ? BLAS_##X##uscr_insert_entry(a, AT value, i, j)               \
                      : k % 3 == 1 ? BLAS_##X##uscr_insert_row(a, i, 1, &value, &j)               \
                                   : BLAS_##X##uscr_insert_col(a, j, 1, &value, &i));             \
        }                                                                                         \
        CHECK(BLAS_uscr_end(a));                                                                  \
        printf("%d x %d\n", BLAS_usgp(a, blas_num_rows), BLAS_usgp(a, blas_num_cols));            \
        return a;                                                                                 \
    }                                                                                             \
    static void X##_levels_2_and_3(int shape, int base, Type *x, Type *y)                         \
    {                                                                                             \
        blas_sparse_matrix a = X##_build(shape, base);                                            \
        Type alpha = (Type)number(1);                                                             \
        for (enum blas_trans_type op = blas_no_trans; op <= blas_conj_trans; op++) {              \
            printf("shape %d, op %d\n", shape, op);                                               \
            CHECK(BLAS_##X##usmv(op, AT alpha, a, x, 2, y, 3));                                   \
            X##_show("usmv", y);                                                                  \
            CHECK(                                                                                \
                BLAS_##X##usmm(blas_colmajor, op, COLUMNS, AT alpha, a, x, LEADING, y, LEADING)); \
            X##_show("usmm by columns", y);                                                       \
            CHECK(                                                                                \
                BLAS_##X##usmm(blas_rowmajor, op, COLUMNS, AT alpha, a, x, COLUMNS, y, COLUMNS)); \
            X##_show("usmm by rows", y);                                                          \
            if (shape != blas_lower_triangular && shape != blas_upper_triangular)                 \
                continue;                                                                         \
            CHECK(BLAS_##X##ussv(op, AT alpha, a, y, 2));                                         \
            X##_show("ussv", y);                                                                  \
            CHECK(BLAS_##X##ussm(blas_colmajor, op, COLUMNS, AT alpha, a, y, LEADING));           \
            X##_show("ussm", y);                                                                  \
        }                                                                                         \
        CHECK(BLAS_usds(a));                                                                      \
    }                                                                                             \
    static void X##_patches(Type *x, Type *y)                                                     \
    {                                                                                             \
        Type one = 1;                                                                             \
        blas_sparse_matrix a = BLAS_##X##uscr_block_begin(N / 2, N / 2, 2, 2);                    \
        CHECK(BLAS_##X##uscr_insert_block(a, x, 2, 1, 1, 3));                                     \
        CHECK(BLAS_##X##uscr_insert_clique(a, 2, 3, x, 3, 1, (int[]){0, 9}, (int[]){1, 4, 11}));  \
        CHECK(BLAS_##X##uscr_insert_entries(a, 2, x, (int[]){5, 7}, (int[]){5, 0}));              \
        CHECK(BLAS_uscr_end(a));                                                                  \
        CHECK(BLAS_##X##usmv(blas_no_trans, AT one, a, x, 1, y, 1));                              \
        X##_show("patches", y);                                                                   \
        CHECK(BLAS_usds(a));                                                                      \
    }                                                                                             \
    static void X##_run(void)                                                                     \
    {                                                                                             \
        Type x[ROOM] = {0}, y[ROOM] = {0};                                                        \
        const int at[] = {9, 2, 5};                                                               \
        X##_show("start", x);                                                                     \
        X##_show("start", y);                                                                     \
        for (int k = 0; k < 6; k++)                                                               \
            X##_levels_2_and_3(shapes[k], k % 2, x, y);                                           \
        X##_patches(x, y);                                                                        \
        CHECK(BLAS_##X##usdot(blas_conj, 3, x, at, y, 2, y + 1, blas_one_base));                  \
        CHECK(BLAS_##X##ussc(3, x, y, 2, at, blas_zero_base));                                    \
        CHECK(BLAS_##X##usga(3, x, 3, y + 30, at, blas_one_base));                                \
        CHECK(BLAS_##X##usgz(3, y, 1, y + 35, at, blas_zero_base));                               \
        X##_show("level 1", y);                                                                   \
    }

PROGRAM(s, float, )
PROGRAM(d, double, )
PROGRAM(c, float complex, &)
PROGRAM(z, double complex, &)

int main(void)
{
#ifdef WITH_RSB
    CHECK(rsb_lib_init(RSB_NULL_INIT_OPTIONS));
#endif
    s_run();
    d_run();
    c_run();
    z_run();
    return 0;
}
