/* Operands from Weft's own generators, for the rows that have no peer. */
#include "everyday.h"

#include <math.h>
#include <stdio.h>
#include <weft.h>

enum { FULL_SCALE = 19 };

GrB_Matrix generated(const char *family, int size, int dimensions)
{
    GrB_Matrix A;
    char recipe[32];
    double lacking = FULL_SCALE - log2((double)n);
    double shrunk = dimensions ? size / exp2(lacking / dimensions) : size - lacking;
    snprintf(recipe, sizeof recipe, "%s:%d", family, (int)shrunk);
    OK(weft_generate(&A, recipe, 1));
    return A;
}

GrB_Index height_of(GrB_Matrix A)
{
    GrB_Index height;
    OK(GrB_Matrix_nrows(&height, A));
    return height;
}

GrB_Matrix new_ramp(GrB_Type type, GrB_Index rows, GrB_Index columns)
{
    GrB_Matrix X;
    GrB_Matrix numbers;
    OK(GrB_Matrix_new(&X, type, rows, columns));
    OK(GrB_Matrix_new(&numbers, GrB_INT32, rows, columns));
    OK(GrB_Matrix_assign_INT32(numbers, NULL, NULL, 0, GrB_ALL, rows, GrB_ALL, columns, NULL));
    OK(GrB_Matrix_apply_IndexOp_INT32(numbers, NULL, NULL, GrB_ROWINDEX_INT32, numbers, 1, NULL));
    OK(GrB_Matrix_apply_BinaryOp2nd_FP64(X, NULL, NULL, GrB_DIV_FP64, numbers, (double)rows, NULL));
    OK(GrB_Matrix_free(&numbers));
    return X;
}

GrB_Matrix with_column_ramp(GrB_Matrix graph, GrB_Type type)
{
    GrB_Matrix A;
    GrB_Matrix numbers;
    GrB_Index size = height_of(graph);
    OK(GrB_Matrix_new(&A, type, size, size));
    OK(GrB_Matrix_new(&numbers, GrB_INT32, size, size));
    OK(GrB_Matrix_apply_IndexOp_INT32(numbers, NULL, NULL, GrB_COLINDEX_INT32, graph, 1, NULL));
    OK(GrB_Matrix_apply_BinaryOp2nd_FP64(A, NULL, NULL, GrB_DIV_FP64, numbers, (double)size, NULL));
    OK(GrB_Matrix_free(&numbers));
    OK(GrB_Matrix_free(&graph));
    return A;
}
