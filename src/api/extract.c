/* Extract. */
#include "api/operations.h"

static GrB_Info extract(const struct request *request, void *a, enum rank a_rank,
                        struct indices_argument rows, struct indices_argument columns)
{
    struct call call;
    struct index_lists lists;
    CHECK(operation_begin(&call, request));
    CHECK(operation_take(&call.a, a, a_rank, "A"));
    CHECK(check_index_lists(&lists, rows, columns, call.a, request->descriptor));
    CHECK(check_result(&call, operand_type(call.a), lists.rows.count, lists.columns.count));
    call.lists = &lists;
    return run_call(OP_EXTRACT, &call);
}

GrB_Info GrB_Vector_extract(GB_OUTPUT(Vector), GrB_Vector A, const GrB_Index *rows, GrB_Index nrows,
                            GrB_Descriptor desc)
{
    return OPERATE(Vector, extract, A, RANK_VECTOR, LISTED(rows, nrows), ONLY(0));
}

GrB_Info GrB_Matrix_extract(GB_OUTPUT(Matrix), GrB_Matrix A, const GrB_Index *rows, GrB_Index nrows,
                            const GrB_Index *columns, GrB_Index ncols, GrB_Descriptor desc)
{
    return OPERATE(Matrix, extract, A, RANK_MATRIX, LISTED(rows, nrows), LISTED(columns, ncols));
}

GrB_Info GrB_Col_extract(GB_OUTPUT(Vector), GrB_Matrix A, const GrB_Index *rows, GrB_Index nrows,
                         GrB_Index j, GrB_Descriptor desc)
{
    return OPERATE(Vector, extract, A, RANK_MATRIX, LISTED(rows, nrows), ONLY(j));
}

GrB_Info GxB_Vector_extract_Vector(GB_OUTPUT(Vector), GrB_Vector A, GrB_Vector rows,
                                   GrB_Descriptor desc)
{
    return OPERATE(Vector, extract, A, RANK_VECTOR, FROM_VECTOR(rows), ONLY(0));
}

GrB_Info GxB_Matrix_extract_Vector(GB_OUTPUT(Matrix), GrB_Matrix A, GrB_Vector rows,
                                   GrB_Vector columns, GrB_Descriptor desc)
{
    return OPERATE(Matrix, extract, A, RANK_MATRIX, FROM_VECTOR(rows), FROM_VECTOR(columns));
}

GrB_Info GxB_Col_extract_Vector(GB_OUTPUT(Vector), GrB_Matrix A, GrB_Vector rows, GrB_Index j,
                                GrB_Descriptor desc)
{
    return OPERATE(Vector, extract, A, RANK_MATRIX, FROM_VECTOR(rows), ONLY(j));
}
