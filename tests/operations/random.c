/* Every operation but the multiply, against the oracle. */
#include "oracle/check.h"

WEFT_SUITE(operations);

/* A large case is compiled for its formats, so the compiling paths leave that to a near relative.
 */
static bool has_relative(enum operation operation)
{
    return operation == EWISE_UNION || (operation >= APPLY_FIRST && operation <= APPLY_INDEXED) ||
           operation == EXTRACT_COLUMN || operation == ASSIGN_ROW || operation == ASSIGN_COLUMN ||
           operation == SET_ELEMENTS;
}

static void check_operation(enum operation operation)
{
    int large = !has_relative(operation) || long_tests();
    for_each_case(draw_operation, (int)operation, case_count(250, 100, 30, 150),
                  case_count(2, large, large, 4), check_case);
}

#define OPERATION_TEST(name, operation) \
    Test(operations, name)              \
    {                                   \
        check_operation(operation);     \
    }

OPERATION_TEST(ewise_add, EWISE_ADD)
OPERATION_TEST(ewise_mult, EWISE_MULT)
OPERATION_TEST(ewise_union, EWISE_UNION)
OPERATION_TEST(apply, APPLY)
OPERATION_TEST(apply_first, APPLY_FIRST)
OPERATION_TEST(apply_second, APPLY_SECOND)
OPERATION_TEST(apply_indexed, APPLY_INDEXED)
OPERATION_TEST(select, SELECT)
OPERATION_TEST(reduce_rows, REDUCE_ROWS)
OPERATION_TEST(reduce_all, REDUCE_ALL)
OPERATION_TEST(transpose, TRANSPOSE)
OPERATION_TEST(kronecker, KRONECKER)
OPERATION_TEST(extract, EXTRACT)
OPERATION_TEST(extract_column, EXTRACT_COLUMN)
OPERATION_TEST(assign, ASSIGN)
OPERATION_TEST(assign_row, ASSIGN_ROW)
OPERATION_TEST(assign_column, ASSIGN_COLUMN)
OPERATION_TEST(assign_scalar, ASSIGN_SCALAR)
OPERATION_TEST(build, BUILD)
OPERATION_TEST(set_elements, SET_ELEMENTS)
