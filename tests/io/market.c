/* Matrix Market files: every form, malformed ones, and round trips. */
#include "io/files.h"

FILE_SUITE(market);

#define SPARSE "%%MatrixMarket matrix coordinate "
#define DENSE "%%MatrixMarket matrix array "

Test(market, reads_every_field_and_symmetry)
{
    static const char *const cases[][2] = {
        {SPARSE "real general\n2 3 3\n2 3 .25\n1 1 -1e2\n2 1 0\n", "1>1=-100 2>1=0 2>3=0.25"},
        {SPARSE "real general\n1 1 2\n1 1 1.5D+01\n1 1 2.0-001", "1>1=15.2"},
        {SPARSE "real symmetric\n2 2 2\n1 1 5\n2 1 7\n", "1>1=5 1>2=7 2>1=7"},
        {SPARSE "real symmetric\n2 2 1\n1 2 7\n", "1>2=7 2>1=7"},
        {SPARSE "integer skew-symmetric\n2 2 1\n2 1 7\n", "1>2=-7 2>1=7"},
        {SPARSE "complex hermitian\n2 2 2\n1 1 3 0\n2 1 1 2\n", "1>1=3 1>2=1-2i 2>1=1+2i"},
        {SPARSE "complex symmetric\n2 2 1\n2 1 1 2\n", "1>2=1+2i 2>1=1+2i"},
        {SPARSE "complex skew-symmetric\n2 2 1\n2 1 1 2\n", "1>2=-1-2i 2>1=1+2i"},
        {SPARSE "pattern symmetric\n2 2 2\n2 1\n2 1\n", "1>2=1 2>1=1"},
        {SPARSE "real general\n3 3 0\n", ""},
        {SPARSE "real general\n0 0 0\n", ""},
        {SPARSE
         "real general\n1152921504606846976 5000000000 1\n1152921504606846976 4999999999 3\n",
         "1152921504606846976>4999999999=3"},
        {DENSE "real general\n2 3\n1\n2\n3\n4\n5\n0\n", "1>1=1 1>2=3 1>3=5 2>1=2 2>2=4 2>3=0"},
        {DENSE "real general\n2 1\n1\n2\n", "1>1=1 2>1=2"},
        {DENSE "real general\n0 4\n", ""},
        {DENSE "integer symmetric\n2 2\n1\n2\n3\n", "1>1=1 1>2=2 2>1=2 2>2=3"},
        {DENSE "real skew-symmetric\n3 3\n1\n2\n3\n",
         "1>1=0 1>2=-1 1>3=-2 2>1=1 2>2=0 2>3=-3 3>1=2 3>2=3 3>3=0"},
        {DENSE "complex hermitian\n2 2\n1 0\n2 3\n4 0\n", "1>1=1 1>2=2-3i 2>1=2+3i 2>2=4"},
        {"\n%MatrixMarket MATRIX Coordinate Real General\n\n% note\n 1\t1  1\n%\n1 1 +4. % so\n\n",
         "1>1=4"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_reads(put_text("unnamed", cases[k][0]), NULL, cases[k][1]);
}

Test(market, refuses_malformed_files_with_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"", "a.mtx: the file is empty"},
        {"2 2 1\n1 1 1\n", "a.mtx:1: a banner such as"},
        {SPARSE "real\n", "a.mtx:1: the banner gives the symmetry as \"\""},
        {SPARSE "quaternion general\n", "a.mtx:1: the banner gives the field as \"quaternion\""},
        {DENSE "pattern general\n1 1\n", "a.mtx:1: a pattern has no values"},
        {SPARSE "real general\n%\n", "a.mtx:2: the file ends before its size line"},
        {SPARSE "real general\n2 2\n",
         "a.mtx:2: \"2 2\" should be the numbers of rows, columns and"},
        {SPARSE "real general\n-2 2 0\n", "a.mtx:2: \"-2 2 0\" should be"},
        {SPARSE "real general\n2000000000000000000 2 0\n", "a.mtx:2: the sizes"},
        {SPARSE "real symmetric\n2 3 0\n", "a.mtx:2: the matrix is 2 x 3"},
        {SPARSE "real general\n9 9 1000000000000000\n1 1 1\n",
         "a.mtx:2: the header promises 1000000000000000 entries but the file holds 1"},
        {DENSE "real general\n100000000 100000000\n1\n", "promises 10000000000000000 entries"},
        {SPARSE "real general\n2 2 1\n1 1 1\n2 2 1\n", "promises 1 entries but the file holds 2"},
        {SPARSE "real general\n2 2 1\n0 1 1\n", "a.mtx:3: the row is 0, but rows run from 1 to 2"},
        {SPARSE "real general\n2 2 1\n\n1 3 1\n", "a.mtx:4: the column is 3"},
        {SPARSE "real general\n2 2 1\n1.5 1 1\n", "a.mtx:3: the row \"1.5\""},
        {SPARSE "real general\n2 2 1\n18446744073709551617 1 1\n", "a.mtx:3: the row \"1844"},
        {SPARSE "real general\n2 2 1\n1 1\n", "a.mtx:3: the line lacks a number"},
        {SPARSE "real general\n2 2 1\n1 1 1,5\n", "a.mtx:3: the value \"1,5\" is not a number"},
        {SPARSE "real general\n2 2 1\n1 1 1e\n", "a.mtx:3: the value \"1e\" is not a number"},
        {SPARSE "real general\n2 2 1\n1 1 1e999\n", "a.mtx:3: the value \"1e999\" does not fit"},
        {SPARSE "real general\n2 2 1\n1 1 1 2\n", "a.mtx:3: \"2\" is more than a line"},
        {SPARSE "pattern general\n2 2 1\n1 1 7\n", "a.mtx:3: \"7\" is more than a line"},
        {SPARSE "integer general\n2 2 1\n1 1 1.5\n", "does not fit the file's type, int64_t"},
        {SPARSE "integer general\n2 2 1\n1 1 9223372036854775808\n", "does not fit"},
        {SPARSE "integer general\n%%GraphBLAS type int8_t\n2 2 1\n1 1 128\n", "a.mtx:4: the value"},
        {SPARSE "integer skew-symmetric\n2 2 1\n2 1 -9223372036854775808\n", "the opposite of"},
        {SPARSE "real skew-symmetric\n2 2 1\n1 1 3\n", "a.mtx:3: the diagonal"},
        {SPARSE "complex hermitian\n2 2 1\n1 1 3 1\n", "a.mtx:3: the diagonal"},
        {SPARSE "real symmetric\n2 2 2\n1 2 3\n2 1 3\n", "both sides of the diagonal"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_refused(put_text("a.mtx", cases[k][0]), NULL, cases[k][1]);
    check_refused("absent.mtx", NULL, "absent.mtx: No such file");
    check_refused(".", NULL, "Is a directory");
}

Test(market, keeps_large_integers_and_guesses_no_symmetry)
{
    static const char *const files[] = {
        SPARSE "integer general\n%%GraphBLAS type int64_t\n1 3 3\n1 1 9007199254740993\n"
               "1 2 -9223372036854775808\n1 3 9223372036854775807\n",
        SPARSE "integer general\n%%GraphBLAS type uint64_t\n1 1 1\n1 1 18446744073709551615\n",
        SPARSE "real general\n%%GraphBLAS type double\n2 2 4\n1 1 5\n1 2 -2\n2 1 2\n2 2 7\n",
        SPARSE "real general\n%%GraphBLAS type double\n2 2 4\n1 1 0.1\n1 2 -0\n2 1 -inf\n2 2 nan\n",
        SPARSE "pattern general\n%%GraphBLAS type bool\n2 3 1\n2 3\n",
        SPARSE "real general\n%%GraphBLAS type double\n4 5 0\n",
    };
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        weft_input input;
        OK(weft_read(&input, put_text("in.mtx", files[k]), NULL));
        OK(weft_write_matrix_market("out.mtx", input.matrix));
        char *written = file_text("out.mtx");
        cr_assert_str_eq(written, files[k]);
        free(written);
        weft_input_free(&input);
    }
}

enum { ROWS = 70, COLUMNS = 100 };

/* Random bits, but for what text cannot keep: a NaN's payload, and a bool that is not 0 or 1. */
static void fill_values(unsigned char *bytes, size_t count, GrB_Type type)
{
    struct random random = {count};
    size_t part = type == GrB_FP32 || type == GxB_FC32   ? 4
                  : type == GrB_FP64 || type == GxB_FC64 ? 8
                                                         : 0;
    for (size_t k = 0; k < count; k++) {
        bytes[k] = (unsigned char)random_below(&random, type == GrB_BOOL ? 2 : 256);
        if (part && k % part == part - 1 && (bytes[k] & 0x7f) == 0x7f)
            bytes[k]--;
    }
}

static void check_round_trip(GrB_Type type, const char *path)
{
    GrB_Matrix A;
    GrB_Type read_type;
    weft_input input;
    size_t size;
    OK(GxB_Type_size(&size, type));
    GrB_Index bytes = size * ROWS * COLUMNS;
    void *values = malloc(bytes);
    void *read_values;
    fill_values(values, bytes, type);
    OK(GrB_Matrix_new(&A, type, ROWS, COLUMNS));
    OK(GxB_Matrix_pack_FullR(A, &values, bytes, false, NULL));
    OK(weft_write_matrix_market(path, A));
    OK(weft_read(&input, path, NULL));
    OK(GxB_Matrix_type(&read_type, input.matrix));
    cr_assert_eq(read_type, type);
    OK(GxB_Matrix_unpack_FullR(A, &values, &bytes, NULL, NULL));
    OK(GxB_Matrix_unpack_FullR(input.matrix, &read_values, &bytes, NULL, NULL));
    cr_assert_arr_eq(values, read_values, size * ROWS * COLUMNS);
    free(values);
    free(read_values);
    GrB_free(&A);
    weft_input_free(&input);
}

Test(market, round_trips_every_type_to_the_bit)
{
    const GrB_Type types[] = {GrB_FP64,  GrB_INT64,  GrB_BOOL,  GrB_INT8,   GrB_UINT8,
                              GrB_INT16, GrB_UINT16, GrB_INT32, GrB_UINT32, GrB_UINT64,
                              GrB_FP32,  GxB_FC32,   GxB_FC64};
    for (size_t k = 0; k < (test_path() == PATH_GENERIC ? COUNT_OF(types) : 2); k++)
        check_round_trip(types[k], k % 2 ? "a.mtx.gz" : "a.mtx");
}

Test(market, reads_the_same_when_objects_are_by_column)
{
    OK(GrB_set(GrB_GLOBAL, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    const char *const files[] = {SPARSE "real general\n2 3 2\n1 3 5\n2 1 2\n",
                                 DENSE "real general\n2 3\n0\n2\n0\n0\n5\n0\n"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        weft_input input;
        double value;
        OK(weft_read(&input, put_text("a.mtx", files[k]), NULL));
        OK(weft_write_matrix_market("b.mtx", input.matrix));
        OK(GrB_Matrix_extractElement(&value, input.matrix, 0, 2));
        cr_assert_eq(value, 5);
        char *written = file_text("b.mtx");
        cr_assert(strstr(written, "\n1 3 5\n2 1 2\n"), "%s", written);
        free(written);
        weft_input_free(&input);
    }
}

Test(market, ignores_a_locale_with_decimal_commas)
{
    use_decimal_commas();
    check_round_trip(GrB_FP64, "a.mtx");
    weft_input input;
    double value;
    OK(weft_read(&input, put_text("b.mtx", DENSE "real general\n1 1\n5000000.123\n"), NULL));
    OK(GrB_Matrix_extractElement(&value, input.matrix, 0, 0));
    cr_assert_eq(value, 5000000.123);
    weft_input_free(&input);
}

Test(market, takes_entries_in_any_order_and_may_ignore_values)
{
    static const char *const cases[][2] = {
        {"general\n4 3 3\n2 1 1.5e+01\n2 3 -2E-1\n3 2 1e+002\n", "2>1=15 2>3=-0.2 3>2=100"},
        {"general\n4 3 3\n2 1 15\n3 2 100\n2 3 -.2\n", "2>1=15 2>3=-0.2 3>2=100"},
        {"general\n4 3 3\n2 1 15\n2 1 1\n3 2 100\n", "2>1=16 3>2=100"},
        {"symmetric\n3 3 3\n1 1 4\n3 1 5\n3 2 6\n", "1>1=4 1>3=5 2>3=6 3>1=5 3>2=6"},
    };
    char text[128];
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        snprintf(text, sizeof text, "%%%%MatrixMarket matrix coordinate real %s", cases[k][0]);
        check_reads(put_text("a.mtx", text), NULL, cases[k][1]);
    }
    check_reads("a.mtx", &(weft_read_options){.ignore_weights = true},
                "1>1=1 1>3=1 2>3=1 3>1=1 3>2=1");
}
