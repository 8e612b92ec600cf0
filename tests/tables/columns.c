/* Selecting a table's columns, writing them, and running out of memory on the way. */
#include "support/allocator.h"
#include "tables/tables.h"

FILE_SUITE(table_columns);

static const char *selected(const weft_selection *selection)
{
    static char text[512];
    double values[32];
    GrB_Index rows[32];
    GrB_Index count = COUNT_OF(values);
    OK(GrB_Matrix_set_INT32(selection->matrix, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_extractTuples_FP64(rows, NULL, values, &count, selection->matrix));
    text[0] = '\0';
    FILE *to = fmemopen(text, sizeof text, "w");
    for (GrB_Index k = 0; k < count; k++) {
        if (k == 0 || rows[k] != rows[k - 1])
            fprintf(to, "%s%d:", k ? " " : "",
                    (int)(selection->rows ? selection->rows[rows[k]] : rows[k]));
        fprintf(to, " %g", values[k]);
    }
    fclose(to);
    return text;
}

Test(table_columns, are_selected_by_name_number_or_default)
{
    static const char named[] = ",Z,kind,y,x,none\n0,1,a,2,3,\n1,NA,b,5,6,\n2,7,c,8,9,\n";
    static const struct {
        const char *text;
        bool points;
        weft_select_options options;
        const char *outcome;
    } cases[] = {
        {named, true, {0}, "0: 3 2 1 1: 6 5 nan 2: 9 8 7"},
        {named, false, {0}, "0: 1 2 3 2: 7 8 9"},
        {named, false, {.except = "z"}, "0: 2 3 1: 5 6 2: 8 9"},
        {named, false, {.columns = "-2,0-1", .except = "0"}, "0: 3 1 2: 9 7"},
        {"Id,a,user_id\n7,.5,3\n", false, {0}, "0: 0.5"},
        {"1 .5 7\n2 .5 7\n3 .5 7\n4 .5 7\n", false, {0}, "0: 0.5 7 1: 0.5 7 2: 0.5 7 3: 0.5 7"},
        {"index,a\n4,.5\n", false, {0}, "0: 0.5"},
        {"No.,a,b\n1,5,6\n2,9,3\n3,7,7\n", false, {0}, "0: 5 6 1: 9 3 2: 7 7"},
        {"\"6\" .5\n\"2\" 1.5\n", false, {0}, "0: 0.5 1: 1.5"},
        {"userid,a\n3,1\n5,1\n8,1\n9,1\n", false, {0}, "0: 1 1: 1 2: 1 3: 1"},
        {"OBJECTID,a\n7,.5\n", false, {0}, "0: 0.5"},
        {",index,a\n0,4,.5\n", false, {0}, "0: 0.5"},
        {",Unnamed: 0,a\n0,4,.5\n", false, {0}, "0: 0.5"},
        {",,a,b,c\n3,4,.5,1,2\n", false, {0}, "0: 0.5 1 2"},
        {"a,,b\n.5,0,1\n.5,1,1\n.5,2,1\n.5,3,1\n",
         false,
         {0},
         "0: 0.5 1 1: 0.5 1 2: 0.5 1 3: 0.5 1"},
        {"note,a,b\nNA,.5,1\n", true, {0}, "0: 0.5 1"},
        {"a,index\n.5,4\n", false, {0}, "0: 0.5 4"},
        {"1 2 3 4\n", true, {0}, "0: 1 2 3"},
        {"1 2 3 4 5 6 7 8 9 10\n", true, {0}, "0: 1 2 3 4 5 6 7 8 9 10"},
        {named,
         false,
         {.columns = "kind"},
         "column 2 \"kind\" must hold numbers, but holds text such as \"a\""},
        {named,
         true,
         {.columns = "6"},
         "there is no column \"6\"; give a name, or a number from 0 to 5"},
        {"1 2 3 4\n1 2 oops 4\n", true, {0}, "holds text such as \"oops\""},
        {"a,b\nc,d\n", false, {0}, "no column of numbers"},
    };
    for (size_t k = 0; k < 2 * COUNT_OF(cases); k++) {
        weft_table table;
        weft_selection selection = {0};
        OK(GrB_Global_set_INT32(GrB_GLOBAL, k % 2 ? GrB_COLMAJOR : GrB_ROWMAJOR,
                                GrB_STORAGE_ORIENTATION_HINT));
        OK(weft_table_read(&table, put_text("a", cases[k / 2].text), NULL));
        GrB_Info info = (cases[k / 2].points ? weft_table_points : weft_table_features)(
            &selection, &table, &cases[k / 2].options);
        const char *found = info == GrB_SUCCESS ? selected(&selection) : last_message();
        cr_expect(info == GrB_SUCCESS ? !strcmp(found, cases[k / 2].outcome)
                                      : !!strstr(found, cases[k / 2].outcome),
                  "wanted %s but got %s", cases[k / 2].outcome, found);
        weft_selection_free(&selection);
        weft_table_free(&table);
    }
}

Test(table_columns, are_written_in_each_format)
{
    static const char *const texts[] = {"plain", "#a, \"b\""};
    const float x[] = {0.5F, NAN, -2};
    const uint8_t red[] = {1, 2, 255};
    int64_t ids[] = {7, 8, -9};
    weft_column columns[] = {
        {"x", GrB_FP32, x, sizeof *x, NULL},
        {"deep red", GrB_UINT8, red, sizeof *red, NULL},
        {"", GrB_INT64, ids, sizeof *ids, NULL},
        {"kind", GrB_UINT32, (const uint32_t[]){1, 0, 0}, sizeof(uint32_t), texts}};
    weft_table table = {.rows = 3, .column_count = 3, .columns = columns};
    static const char *const files[][2] = {{"a.ply", "x=-2,0.5 deep_red=255,1 column2=-9,7"},
                                           {"a.npy.gz", "=-2,0.5 =255,1 =-9,7"},
                                           {"a.xyz", "x=-2,0.5 y=255,1 z=-9,7"},
                                           {"a.tsv", "x=-2,0.5 deep red=255,1 column2=-9,7"}};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        OK(weft_table_write(files[k][0], &table, (const GrB_Index[]){2, 0}, 2));
        check_table_reads(files[k][0], NULL, files[k][1]);
    }
    ids[0] = 9007199254740993;
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "long integers", weft_table_write("a.ply", &table, NULL, 0));
    FAILS(GrB_INDEX_OUT_OF_BOUNDS, weft_table_write("a.ply", &table, (const GrB_Index[]){3}, 1));
    check_table_reads("a.ply", NULL, files[0][1]);
    table.column_count = 4;
    FAILS_SAYING(
        GrB_DOMAIN_MISMATCH, "text",
        weft_table_write(
            "a.npy", &(weft_table){.rows = 3, .column_count = 1, .columns = &columns[3]}, NULL, 0));
    OK(weft_table_write("a.csv", &table, NULL, 0));
    char *written = file_text("a.csv");
    cr_assert_str_eq(written,
                     "x,\"deep red\",column2,kind\n0.5,1,9007199254740993,\"#a, \"\"b\"\"\"\n"
                     "nan,2,8,plain\n-2,255,-9,plain\n");
    free(written);
}

Test(table_columns, text_stays_text_in_a_spreadsheet)
{
    static const char *const texts[] = {"=1+1", "'@a", "-", "007", "12", "'tis"};
    weft_column columns[] = {
        {"+name", GrB_UINT32, (const uint32_t[]){0, 1, 2, 3, 4, 5}, sizeof(uint32_t), texts},
        {"x", GrB_INT8, (const int8_t[]){-1, 2, 3, 4, 5, 6}, 1, NULL}};
    weft_table table = {.rows = COUNT_OF(texts), .column_count = 2, .columns = columns};
    static const char *const files[] = {
        "\"'+name\",x\n\"'=1+1\",-1\n\"''@a\",2\n\"'-\",3\n\"007\",4\n12,5\n\"'tis\",6\n",
        "\"+name\",x\n\"=1+1\",-1\n\"'@a\",2\n\"-\",3\n\"007\",4\n12,5\n\"'tis\",6\n"};
    for (int verbatim = 1; verbatim >= 0; verbatim--) {
        OK(weft_set_verbatim(verbatim));
        OK(weft_table_write("a.csv", &table, NULL, 0));
        char *written = file_text("a.csv");
        cr_assert_str_eq(written, files[verbatim]);
        free(written);
    }
    check_table_reads("a.csv", NULL, "+name='=1+1',''@a','-','007','12',''tis' x=-1,2,3,4,5,6");
}

static GrB_Info copy_table(const char *source)
{
    weft_table table = {0};
    weft_selection selection = {0};
    GrB_Info info = weft_table_read(&table, source, NULL);
    if (info == GrB_SUCCESS)
        info = weft_table_features(&selection, &table, NULL);
    if (info == GrB_SUCCESS)
        info = weft_table_write("/dev/null", &table, NULL, 0);
    weft_selection_free(&selection);
    weft_table_free(&table);
    return info;
}

Test(table_columns, survive_every_failed_allocation_and_hostile_sizes)
{
    on_one_path();
    static const char compressed[] =
        "FIELDS x\nSIZE 1\nTYPE U\nCOUNT 2\nPOINTS 1\nDATA binary_compressed\n\3\0\0\0\2\0\0\0\1ab";
    static const char halves[] =
        "\223NUMPY\1\0\61\0{'descr':'<f2','fortran_order':True,'shape':(1,)}ab";
    const char *const sources[] = {
        put_text("a.csv", "a,b\nx,1\ny,\n"), put_bytes("a.pcd", compressed, sizeof compressed - 1),
        put_bytes("a.npy", halves, sizeof halves - 1), "blobs:5",
        put_gzip("a.ply.gz",
                 "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nelement f 1\n"
                 "property int a\nend_header\n1\n2\n",
                 1)};
    FILE *wide = fopen("wide.csv", "w");
    for (int k = 0; k < 1000000; k++)
        fputs(k < 20000 ? "1," : "\n", wide);
    cr_assert_eq(fclose(wide), 0);
    static char blanks[1 << 20];
    memset(blanks, ' ', sizeof blanks - 2);
    blanks[sizeof blanks - 2] = '\n';
    put_gzip("bomb.gz", blanks, 200);

    finish_library();
    start_counted_library();
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        GrB_Info info = GrB_OUT_OF_MEMORY;
        for (int64_t skipped = 0; info == GrB_OUT_OF_MEMORY; skipped++) {
            host_run_out_of_memory(skipped);
            info = copy_table(sources[k]);
            host_run_out_of_memory(-1);
        }
        OK(info);
    }
    host_limit_memory(32 << 20);
    OK(copy_table("wide.csv"));
    check_table_refused("bomb.gz", NULL, "compression bomb");
    finish_counted_library();
    start_library();
}
