/* Rows of mxv, vxm, mxm and the Kronecker product. */
#include "everyday.h"

static void product(GrB_Matrix C, GrB_Matrix mask, GrB_Matrix A, GrB_Matrix B,
                    GrB_Descriptor descriptor)
{
    OK(GrB_mxm(C, mask, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, descriptor));
}

/* The levels of a search from vertex 0, by the loop that most programs have. */
static void search(GrB_Vector levels, GrB_Vector frontier, GrB_Matrix A)
{
    OK(GrB_Vector_clear(levels));
    OK(GrB_Vector_setElement_FP64(frontier, 1, 0));
    for (GrB_Index level = 0, count = 1; count > 0; level++) {
        OK(GrB_Vector_assign_FP64(levels, frontier, NULL, (double)level, GrB_ALL, n, GrB_DESC_S));
        OK(GrB_vxm(frontier, levels, NULL, GxB_ANY_PAIR_FP64, frontier, A, GrB_DESC_RSC));
        OK(GrB_Vector_nvals(&count, frontier));
    }
}

static void time_products_with_vectors(void)
{
    GrB_Semiring usual = GrB_PLUS_TIMES_SEMIRING_FP64;
    ROW("mxv/full")
        OK(GrB_mxv(vector_result(n), NULL, NULL, usual, input(SKEWED), input_vector(FULL_VECTOR),
                   NULL));
    ROW("mxv/accumulated")
        OK(GrB_mxv(updated_vector(FULL_VECTOR), NULL, GrB_PLUS_FP64, usual, input(SKEWED),
                   input_vector(OTHER_FULL_VECTOR), NULL));
    ROW("mxv/sparse")
        OK(GrB_mxv(vector_result(n), NULL, NULL, usual, input(SKEWED), input_vector(SPARSE_VECTOR),
                   NULL));
    ROW_OF(20, "mxv/tiny-mask")
        OK(GrB_mxv(vector_result(n), input_vector(TINY_VECTOR), NULL, usual, input(SKEWED),
                   input_vector(FULL_VECTOR), GrB_DESC_RS));
    ROW("vxm/full")
        OK(GrB_vxm(vector_result(n), NULL, NULL, usual, input_vector(FULL_VECTOR), input(SKEWED),
                   NULL));
    ROW("vxm/sparse")
        OK(GrB_vxm(vector_result(n), NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64,
                   input_vector(SPARSE_VECTOR), input(SKEWED), NULL));
    ROW_OF(20, "vxm/tiny")
        OK(GrB_vxm(vector_result(n), NULL, NULL, usual, input_vector(TINY_VECTOR), input(UNIFORM),
                   NULL));
    ROW("vxm/search")
        search(vector_result(n), (GrB_Vector)temporary(n, 1), input(SKEWED));
}

static void time_sparse_products(void)
{
    ROW("mxm/square")
        product(square_result(), NULL, input(UNIFORM), input(UNIFORM), NULL);
    ROW("mxm/accumulated")
        OK(GrB_mxm(updated(SKEWED), NULL, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64,
                   input(UNIFORM), input(UNIFORM), NULL));
    ROW("mxm/hypersparse")
        product(updated(HYPERSPARSE), NULL, input(HYPERSPARSE), input(HYPERSPARSE), NULL);
    ROW("mxm/scale-rows")
        product(square_result(), NULL, input(DIAGONAL), input(SKEWED), NULL);
    ROW("mxm/scale-columns")
        product(square_result(), NULL, input(SKEWED), input(DIAGONAL), NULL);
    ROW_OF(10, "mxm/few-rows")
        product(result(GrB_FP64, BLOCK, n), NULL, input(FEW_ROWS), input(UNIFORM), NULL);
    ROW("mxm/coarsen") {
        GrB_Matrix half = temporary(n, n / BLOCK);
        product(half, NULL, input(SKEWED), input(GROUPS), NULL);
        product(result(GrB_FP64, n / BLOCK, n / BLOCK), NULL, input(GROUPS), half, GrB_DESC_T0);
    }
    ROW("kronecker/with-block")
        OK(GrB_Matrix_kronecker_BinaryOp(result(GrB_FP64, n * BLOCK, n / BLOCK * BLOCK), NULL, NULL,
                                         GrB_TIMES_FP64, input(GROUPS), input(SMALL_BLOCK), NULL));
}

static void time_masked_products(void)
{
    ROW("mxm/masked")
        product(square_result(), input(SKEWED), input(UNIFORM), input(SKEWED), GrB_DESC_RS);
    ROW("mxm/masked-dots")
        product(square_result(), input(UNIFORM), input(SKEWED), input(SKEWED), GrB_DESC_RST1);
    ROW("mxm/masked-with-hub")
        product(square_result(), input(UNIFORM), input(HUB), input(HUB), GrB_DESC_RST1);
    ROW("mxm/tiny-mask")
        product(square_result(), input(TINY), input(SKEWED), input(SKEWED), GrB_DESC_RS);
    ROW("mxm/complemented-mask")
        product(square_result(), input(SKEWED), input(UNIFORM), input(UNIFORM), GrB_DESC_RSC);
}

static void time_dense_products(void)
{
    ROW("mxm/sparse-by-dense")
        product(result(GrB_FP64, n, BLOCK), NULL, input(SKEWED), input(TALL), NULL);
    ROW("mxm/transposed-by-dense")
        product(result(GrB_FP64, n, BLOCK), NULL, input(SKEWED), input(TALL), GrB_DESC_T0);
    ROW("mxm/sampled-dense")
        product(square_result(), input(SKEWED), input(TALL), input(TALL), GrB_DESC_RST1);
    ROW("mxm/dense-by-dense")
        product(result(GrB_FP64, n, BLOCK), NULL, input(TALL), input(FULL_BLOCK), NULL);
    ROW("mxm/gram")
        product(result(GrB_FP64, BLOCK, BLOCK), NULL, input(TALL), input(TALL), GrB_DESC_T0);
}

static void squared_gap(void *z, const void *x, const void *y)
{
    double gap = *(const double *)x - *(const double *)y;
    *(double *)z = gap * gap;
}

static void time_users_operator(const char *name, const char *text)
{
    GrB_BinaryOp op;
    GrB_Semiring semiring;
    OK(GxB_BinaryOp_new(&op, squared_gap, GrB_FP64, GrB_FP64, GrB_FP64, text ? "squared_gap" : NULL,
                        text));
    OK(GrB_Semiring_new(&semiring, GrB_PLUS_MONOID_FP64, op));
    ROW(name)
        OK(GrB_mxm(square_result(), NULL, NULL, semiring, input(UNIFORM), input(UNIFORM), NULL));
    OK(GrB_Semiring_free(&semiring));
    OK(GrB_BinaryOp_free(&op));
}

void time_products(void)
{
    time_products_with_vectors();
    time_sparse_products();
    time_masked_products();
    time_dense_products();
    time_users_operator("mxm/operator-as-pointer", NULL);
    time_users_operator("mxm/operator-as-text", "void squared_gap(double *z, const double *x, "
                                                "const double *y) { *z = (*x - *y) * (*x - *y); }");
}
