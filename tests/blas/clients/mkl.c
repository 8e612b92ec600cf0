/* A program on MKL's interface that prints its results, which are all exact. It is linked to Weft
 * and to MKL, and keeps to what MKL supports. It also avoids two faults of MKL's: trsm ignores
 * alpha for a unit diagonal matrix, and mv takes the wrong half of a CSC triangle's conjugate
 * transpose. */
#include <complex.h>
#define MKL_Complex8 float complex
#define MKL_Complex16 double complex

#include <mkl_spblas.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8, ROOM = N * (N + 1), CSR = 0, CSC, COO, BSR };

static void check(sparse_status_t status, int line)
{
    if (status != SPARSE_STATUS_SUCCESS)
        exit(printf("line %d returned %d\n", line, status));
}

#define CHECK(call) check(call, __LINE__)

static const sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;
static const sparse_operation_t adjoint = SPARSE_OPERATION_CONJUGATE_TRANSPOSE;
static const sparse_layout_t by_row = SPARSE_LAYOUT_ROW_MAJOR;
static const struct matrix_descr general = {.type = SPARSE_MATRIX_TYPE_GENERAL};
static int in_blocks;
static MKL_INT starts[N + 1], rows[ROOM], indices[ROOM];

static double complex number(int k)
{
    return k * 7 % 5 + 1 + (k * 3 % 4 - 2) * I;
}

/* Of `side` lines. Returns the number of entries. */
static int make_pattern(int side, int base)
{
    int count = 0;
    starts[0] = base;
    for (int i = 0; i < side; starts[++i] = count + base) {
        for (int j = 0; j < side; j++) {
            rows[count] = i + base;
            indices[count] = j + base;
            count += i == j || (i * 5 + j * 2) % 3 == 0;
        }
    }
    return count;
}

static struct matrix_descr descriptor(int k)
{
    return (struct matrix_descr){(sparse_matrix_type_t)(SPARSE_MATRIX_TYPE_GENERAL + k / 4),
                                 k % 2 ? SPARSE_FILL_MODE_UPPER : SPARSE_FILL_MODE_LOWER,
                                 k / 2 % 2 ? SPARSE_DIAG_UNIT : SPARSE_DIAG_NON_UNIT};
}

#define PROGRAM(X, Type)                                                                          \
    static Type X##_values[4 * ROOM], X##_x[ROOM], X##_y[ROOM];                                   \
    static void X##_show(const char *what)                                                        \
    {                                                                                             \
        printf(#X " %s", what);                                                                   \
        for (int k = 0; k < ROOM; k++) {                                                          \
            printf(" %g%+gi", creal(X##_y[k]) + 0, cimag(X##_y[k]) + 0);                          \
            X##_x[k] = X##_y[k] = (Type)number(k);                                                \
        }                                                                                         \
        printf("\n");                                                                             \
    }                                                                                             \
    static sparse_matrix_t X##_create(int format, sparse_index_base_t base)                       \
    {                                                                                             \
        sparse_matrix_t a;                                                                        \
        in_blocks = format == BSR;                                                                \
        int area = in_blocks ? 4 : 1;                                                             \
        int count = make_pattern(format == BSR ? N / 2 : N, (int)base);                           \
        for (int p = 0; p < count * area; p++)                                                    \
            X##_values[p] =                                                                       \
                (Type)(rows[p / area] == indices[p / area] && p % area % 3 == 0 ? 2 : number(p)); \
        CHECK(format == CSR   ? mkl_sparse_##X##_create_csr(&a, base, N, N, starts, starts + 1,   \
                                                            indices, X##_values)                  \
              : format == CSC ? mkl_sparse_##X##_create_csc(&a, base, N, N, starts, starts + 1,   \
                                                            indices, X##_values)                  \
              : format == COO                                                                     \
                  ? mkl_sparse_##X##_create_coo(&a, base, N, N, count, rows, indices, X##_values) \
                  : mkl_sparse_##X##_create_bsr(&a, base, by_row + base, N / 2, N / 2, 2, starts, \
                                                starts + 1, indices, X##_values));                \
        return a;                                                                                 \
    }                                                                                             \
    static void X##_with_dense(sparse_matrix_t a, sparse_operation_t op,                          \
                               struct matrix_descr descr, sparse_layout_t layout)                 \
    {                                                                                             \
        Type alpha = (Type)number(1);                                                             \
        CHECK(mkl_sparse_##X##_mv(op, alpha, a, descr, X##_x, 2, X##_y));                         \
        X##_show("mv");                                                                           \
        CHECK(mkl_sparse_##X##_mm(op, alpha, a, descr, layout, X##_x, 3, N + 1, 2, X##_y, N));    \
        X##_show("mm");                                                                           \
        if (descr.type < SPARSE_MATRIX_TYPE_TRIANGULAR)                                           \
            return;                                                                               \
        CHECK(mkl_sparse_##X##_trsv(op, alpha, a, descr, X##_x, X##_y));                          \
        X##_show("trsv");                                                                         \
        if (in_blocks || descr.type == SPARSE_MATRIX_TYPE_DIAGONAL)                               \
            return;                                                                               \
        CHECK(mkl_sparse_##X##_trsm(op, alpha, a, descr, layout, X##_x, 3, N + 1, X##_y, N));     \
        X##_show("trsm");                                                                         \
    }                                                                                             \
    static void X##_show_matrix(const char *what, sparse_matrix_t c)                              \
    {                                                                                             \
        sparse_index_base_t base;                                                                 \
        MKL_INT height, width, *first, *end, *columns;                                            \
        Type *values;                                                                             \
        CHECK(mkl_sparse_order(c));                                                               \
        CHECK(mkl_sparse_##X##_export_csr(c, &base, &height, &width, &first, &end, &columns,      \
                                          &values));                                              \
        for (MKL_INT i = 0; i < height; i++)                                                      \
            for (MKL_INT p = first[i] - (MKL_INT)base; p < end[i] - (MKL_INT)base; p++)           \
                X##_y[i * width + columns[p] - (MKL_INT)base] = values[p];                        \
        X##_show(what);                                                                           \
        CHECK(mkl_sparse_destroy(c));                                                             \
    }                                                                                             \
    static void X##_with_sparse(sparse_matrix_t a, sparse_operation_t op)                         \
    {                                                                                             \
        sparse_matrix_t c = NULL;                                                                 \
        CHECK(mkl_sparse_sp2m(op, general, a, op, general, a, SPARSE_STAGE_NNZ_COUNT, &c));       \
        CHECK(mkl_sparse_sp2m(op, general, a, op, general, a, SPARSE_STAGE_FINALIZE_MULT, &c));   \
        X##_show_matrix("sp2m", c);                                                               \
        CHECK(mkl_sparse_spmm(op, a, a, &c));                                                     \
        X##_show_matrix("spmm", c);                                                               \
        CHECK(mkl_sparse_##X##_add(op, a, (Type)number(2), a, &c));                               \
        X##_show_matrix("add", c);                                                                \
        CHECK(mkl_sparse_syrk(op, a, &c));                                                        \
        X##_show_matrix("syrk", c);                                                               \
        CHECK(mkl_sparse_convert_csr(a, op, &c));                                                 \
        X##_show_matrix("convert_csr", c);                                                        \
        CHECK(mkl_sparse_##X##_spmmd(op, a, a, by_row, X##_y, N));                                \
        X##_show("spmmd");                                                                        \
        CHECK(mkl_sparse_##X##_syrkd(plain, a, 2, 1, X##_y, by_row, N + 1));                      \
        X##_show("syrkd");                                                                        \
        CHECK(mkl_sparse_##X##_dotmv(op, 2, a, general, X##_x, 1, X##_y, X##_y + N));             \
        X##_show("dotmv");                                                                        \
    }                                                                                             \
    static void X##_run(int format, sparse_index_base_t base)                                     \
    {                                                                                             \
        sparse_matrix_t a = X##_create(format, base);                                             \
        sparse_layout_t layout = base ? SPARSE_LAYOUT_COLUMN_MAJOR : by_row;                      \
        X##_show("start");                                                                        \
        for (sparse_operation_t op = plain; op <= adjoint; op++) {                                \
            for (int k = 3; k < 20; k++) {                                                        \
                if (op == adjoint && k >= 12 && format % 2)                                       \
                    continue;                                                                     \
                printf("format %d, base %d, op %d, descriptor %d\n", format, base, op, k);        \
                X##_with_dense(a, op, descriptor(k), layout);                                     \
            }                                                                                     \
            if (format == CSR)                                                                    \
                X##_with_sparse(a, op);                                                           \
        }                                                                                         \
        X##_values[1] = 5;                                                                        \
        X##_with_dense(a, plain, general, layout);                                                \
        CHECK(mkl_sparse_##X##_set_value(a, 1 + (int)base, 1 + (int)base, 4));                    \
        X##_with_dense(a, plain, general, layout);                                                \
        CHECK(mkl_sparse_destroy(a));                                                             \
    }

PROGRAM(s, float)
PROGRAM(d, double)
PROGRAM(c, float complex)
PROGRAM(z, double complex)

int main(void)
{
    for (int k = 0; k < 8; k++) {
        s_run(k / 2, (sparse_index_base_t)(k % 2));
        d_run(k / 2, (sparse_index_base_t)(k % 2));
        c_run(k / 2, (sparse_index_base_t)(k % 2));
        z_run(k / 2, (sparse_index_base_t)(k % 2));
    }
    return 0;
}
