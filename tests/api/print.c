/* What GxB_print writes. */
#include "support/support.h"

WEFT_SUITE(print);

static char printed[4096];

__attribute__((format(printf, 1, 2))) static int capture(const char *format, ...)
{
    va_list arguments;
    size_t length = strlen(printed);
    va_start(arguments, format);
    int count = vsnprintf(printed + length, sizeof printed - length, format, arguments);
    va_end(arguments);
    return count;
}

#define EXPECT_PRINTED(object, level, expected) \
    do {                                        \
        printed[0] = '\0';                      \
        OK(GxB_set(GxB_PRINTF, capture));       \
        OK(GxB_print(object, level));           \
        cr_expect_str_eq(printed, expected);    \
    } while (0)

Test(print, entries_at_each_level)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, 2, 3));
    OK(GrB_set(A, GxB_BY_COL, GxB_FORMAT));
    OK(GrB_Matrix_setElement(A, 0.1, 0, 2));
    OK(GrB_Matrix_setElement(A, -4.0, 1, 0));
    EXPECT_PRINTED(A, GxB_SILENT, "");
    EXPECT_PRINTED(A, GxB_SUMMARY, "A: 2x3 GraphBLAS double matrix, bitmap by column, 2 entries\n");
    EXPECT_PRINTED(A, GxB_SHORT,
                   "A: 2x3 GraphBLAS double matrix, bitmap by column, 2 entries\n    (1,0)   -4\n  "
                   "  (0,2)   0.1\n");
    OK(GrB_set(GrB_GLOBAL, true, GxB_PRINT_1BASED));
    EXPECT_PRINTED(
        A, GxB_COMPLETE_VERBOSE,
        "A: 2x3 GraphBLAS double matrix, bitmap by column, 2 entries\n    (2,1)   -4\n    (1,3)   "
        "0.10000000000000001\n");
    FAILS(GrB_NULL_POINTER, GxB_Matrix_fprint(NULL, "A", GxB_SILENT, NULL));
    GrB_free(&A);
}

Test(print, a_short_print_of_a_vast_matrix_is_short)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_UINT64, GxB_INDEX_MAX, GxB_INDEX_MAX));
    OK(GrB_Matrix_assign_UINT64(A, NULL, NULL, UINT64_MAX, GrB_ALL, GxB_INDEX_MAX, GrB_ALL,
                                GxB_INDEX_MAX, NULL));
    OK(GxB_set(GxB_PRINTF, capture));
    OK(GxB_print(A, GxB_SHORT));
    cr_expect_not_null(strstr(printed, "(0,29)   18446744073709551615\n    ...\n"), "%s", printed);
    GrB_free(&A);
}

static int64_t word_pair(char *text, size_t room, const void *value, int verbose)
{
    (void)verbose;
    return snprintf(text, room, "<%d %d>", ((const char *)value)[0], ((const char *)value)[1]);
}

Test(print, a_users_values_as_bytes_or_in_their_own_words)
{
    GrB_Type type;
    GrB_Scalar s;
    OK(GxB_Type_new(&type, 2, "pair", NULL));
    OK(GrB_Scalar_new(&s, type));
    OK(GrB_Scalar_setElement_UDT(s, (char[]){1, 17}));
    EXPECT_PRINTED(
        s, GxB_COMPLETE,
        "s: 1x1 GraphBLAS pair scalar, full by column, iso, 1 entry\n    (0,0)   0111\n");
    OK(GrB_set(type, (void *)word_pair, GxB_PRINT_FUNCTION, sizeof &word_pair));
    EXPECT_PRINTED(
        s, GxB_COMPLETE,
        "s: 1x1 GraphBLAS pair scalar, full by column, iso, 1 entry\n    (0,0)   <1 17>\n");
    GrB_free(&s);
    GrB_free(&type);
}

Test(print, the_algebra)
{
    GrB_Monoid m = GxB_TIMES_FC32_MONOID;
    GrB_Semiring r = GxB_LOR_GT_INT8;
    GrB_Descriptor d = GrB_DESC_RCT1;
    GxB_SelectOp op = GxB_TRIL;
    EXPECT_PRINTED(m, GxB_SHORT,
                   "m: Monoid of GxB_TIMES_FC32 (GxB_FC32, GxB_FC32 -> GxB_FC32), identity 1+0i\n");
    EXPECT_PRINTED(r, GxB_SHORT,
                   "r: Semiring that adds by GrB_LOR (GrB_BOOL, GrB_BOOL -> GrB_BOOL), identity 0, "
                   "terminal 1; "
                   "multiplies by GrB_GT_INT8 (GrB_INT8, GrB_INT8 -> GrB_BOOL)\n");
    EXPECT_PRINTED(d, GxB_SHORT,
                   "d: Descriptor, replace, complemented mask, second input transposed\n");
    EXPECT_PRINTED(op, GxB_SHORT, "op: GxB_TRIL\n");
}
