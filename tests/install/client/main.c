/* A product over a recipe of the cookbook, in a compiled kernel. */
#include <weft.h>
#include <weft/cookbook/path_count.h>

int main(void)
{
    weft_algebra algebra;
    weft_call_report call;
    GrB_Matrix grid, A;
    paths found;
    if (GrB_init(GrB_NONBLOCKING) || weft_set_jit(WEFT_JIT_ALWAYS) ||
        weft_algebra_new(&algebra, &path_count_recipe) || weft_generate(&grid, "grid2d:2", 0) ||
        weft_algebra_read(&A, &algebra, grid) ||
        GrB_mxm(A, NULL, NULL, algebra.semiring, A, A, NULL) || weft_last_call(&call) ||
        GrB_Matrix_extractElement_UDT(&found, A, 0, 3))
        return 1;
    printf("%g paths of length %g, %s\n", found.count, found.length,
           call.compiled ? "compiled" : "generic");
    return 0;
}
