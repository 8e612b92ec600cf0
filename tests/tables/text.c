/* Tables in text, as people save them. */
#include "tables/tables.h"

FILE_SUITE(table_text);

#define PLAIN "name='a b','c' x=1.5,-3 y=2000,0.25"

Test(table_text, reads_one_table_however_it_was_saved)
{
    static const struct table_case cases[] = {
        CASE("name,x,y\na b,1.5,2000\nc,-3,.25\n", PLAIN),
        CASE("\xef\xbb\xbfname,x,y\r\na b,1.5,2e3\r\nc,-3,.25", PLAIN),
        CASE("name,x,y\ra b,1.5,2000\rc,-3,.25\r\032", PLAIN),
        CASE("name\tx\ty\na b\t1.5\t2000\nc\t-3\t.25\n", PLAIN),
        CASE("name | x | y\na b | 1.5 | 2000\nc | -3 | .25\n", PLAIN),
        CASE("name  x y\n\"a b\"\t1.5  2000 \n c -3 .25\n", PLAIN),
        CASE("name;x;y\na b;1,5;2000\nc;-3;0,25\n", PLAIN),
        CASE("sep=;\nname;x;y\na b;1,5;2.000\nc;\xe2\x88\x92"
             "3;0,25\n",
             PLAIN),
        CASE("name;x;y\na b;1,5;2\xc2\xa0"
             "000\nc;-3;0,25\n",
             PLAIN),
        CASE("\"name\",\"x\",\"y\"\n\"a b\",\"1.5\",\"2,000\"\n\"c\",\"-3\",\".25\"\n", PLAIN),
        CASE("name,x,y\na b,\"1,5\",2000\nc,-3,\"0,25\"\n", PLAIN),
        CASE("Survey of 2024\nBy: us, again\n\nname,x,y\na b,1.5,2000\nc,-3,.25\n", PLAIN),
        CASE("Survey,,\n,,\nname,x,y\n,mm,mm\na b,1.5,2000\n,,\n\nc,-3,.25\n,,\n", PLAIN),
        CASE("name,x,y,\na b,1.5,2000,\nc,-3,.25,\n", PLAIN),
        CASE("# a note\n# name,x,y\na b,1.5,2000\n# one, two, three\nc,-3,.25\n", PLAIN),
        CASE("name,x,y\na b,1.5,2000\nname,x,y\nc,-3,.25\n", PLAIN),
        CASE("\xff\xfex\0,\0y\0\n\0"
             "1\0,\0"
             "2\0\n\0",
             "x=1 y=2"),
    };
    CHECK_CASES(check_table_reads, "a.csv", cases);
    check_table_reads(put_gzip("a.gz", cases[0].bytes, 1), NULL, PLAIN);
}

Test(table_text, tells_headers_rows_and_texts_apart)
{
    static const struct table_case cases[] = {
        CASE("1,2\n3,4\n", "=1,3 =2,4"),
        CASE("7\n8\n", "=7,8"),
        CASE("1,5 2,5\n3,5 4\n", "=1.5,3.5 =2.5,4"),
        CASE("0,1,2\n3,4,5\n6,7,8\n", "=0,3,6 =1,4,7 =2,5,8"),
        CASE("0,1,2\n.5,.5,.5\n", "0=0.5 1=0.5 2=0.5"),
        CASE(",0,1\n0,5,6\n1,7,8\n", "=0,1 0=5,7 1=6,8"),
        CASE("\"a\",\"b\"\n\"r\",5,6\n", "='r' a=5 b=6"),
        CASE("//X Y Z\n2\n1 2 3\n4 5 6\n", "X=1,4 Y=2,5 Z=3,6"),
        CASE("# made by hand\n1 2 3\n", "=1 =2 =3"),
        CASE("a,b\nNA,\n#N/A,null\n1,inf\n", "a=nan,nan,1 b=nan,nan,inf"),
        CASE("#1,2\nb,3\n#4,5\n", "='#1','b','#4' =2,3,5"),
        CASE("a,b\n\"x \"\"y\"\", z\",1\n,2\n", "a='x \"y\", z','' b=1,2"),
        CASE("id,a\n9007199254740993,1\n", "id='9007199254740993' a=1"),
        CASE("zip,month\n00501,01\n", "zip='00501' month=1"),
        CASE("\"a\nb\",x\n\"1,\"\"\n\n#2\",3\n", "a\nb='1,\"\n\n#2' x=3"),
        CASE("a,x\n5\" nail,1\n7\" nail,2\n", "a='5\" nail','7\" nail' x=1,2"),
        CASE("# t a b\n0 .5 1\n", "t=0 a=0.5 b=1"),
        CASE("# Columns: t,a\n0 .5\n", "t=0 a=0.5"),
        CASE("a b\n1 .5 1\n2 .5 2\n", "=1,2 a=0.5,0.5 b=1,2"),
        CASE("a\tb\nTP53\t5\t6\n", "='TP53' a=5 b=6"),
        CASE("0,1\np,5\nq,3\n", "0='p','q' 1=5,3"),
        CASE(",0\n0,5\n1,3\n", "=0,1 0=5,3"),
        CASE("p|1 .5 2\nq|2 .5 3\n", "='p|1','q|2' =0.5,0.5 =2,3"),
        CASE("Route 66,5\nRoute 67,6\n", "='Route 66','Route 67' =5,6"),
        CASE("0,1\n.5,.5\n", "0=0.5 1=0.5"),
        CASE("a,1,2\nb,l,r\n0,.5,.5\n1,.5,.5\n2,.5,.5\n", "a=0,1,2 1=0.5,0.5,0.5 2=0.5,0.5,0.5"),
        CASE(",1,1\n,1,2\nn,,\n0,.5,.5\n1,.5,.5\n2,.5,.5\n", "=0,1,2 1=0.5,0.5,0.5 1=0.5,0.5,0.5"),
        CASE("1,5;2,5;\"a\nb\"\n3,5;4,5;c\n5,5;6,5;d\n7,5;8,5;e\n",
             "=1.5,3.5,5.5,7.5 =2.5,4.5,6.5,8.5 ='a\nb','c','d','e'"),
        CASE("a,b 1.2345 2.3456\nc,d 3.4567 4.5678\n",
             "='a,b','c,d' =1.2345,3.4567 =2.3456,4.5678"),
        CASE("a,x,y\n,-,-\np,1,2\n", "a='p' x=1 y=2"),
        CASE("a,x\np,1\nq,2\nTotal,3\n", "a='p','q' x=1,2"),
        CASE("a,x,y\np,1,2\nq,2,2\n,3,4\n", "a='p','q' x=1,2 y=2,2"),
        CASE("a,x,y\np,1,2\nq,2,2\n,3,5\n", "a='p','q','' x=1,2,3 y=2,2,5"),
        CASE("a,x\np,1\nq,2\nTotal,7\n", "a='p','q','Total' x=1,2,7"),
        CASE("2 2\n7 .5 1\n9 .5 2\n", "='7','9' =0.5,0.5 =1,2"),
        CASE("#a 1\nb 2\n% 3\n# a note\n\" 4\n\" 5\n", "='#a','b','%','\"','\"' =1,2,3,4,5"),
        CASE("2 3\n7 .5 1\n9 .5 2\n", "=7,9 =0.5,0.5 =1,2"),
        CASE("1 09:30 10:15\n2 09:45 11:00\n", "=1,2 ='09:30','09:45' ='10:15','11:00'"),
        CASE("# id, x, track as pairs\n1 2 3 4 5\n", "=1 =2 =3 =4 =5"),
        CASE("My data\n\n.5,a\n1.5,b\n", "=0.5,1.5 ='a','b'"),
        CASE("//X,Y\n1\n.5,2\n", "X=0.5 Y=2"),
        CASE("a,b\n007,1\n", "a='007' b=1", .options.as_text = "A"),
        CASE("1,2\n3,4\n", "1=3 2=4", .options.header = WEFT_HEADER_PRESENT),
        CASE("a,b\n3,4\n", "='a','3' ='b','4'", .options.header = WEFT_HEADER_ABSENT),
        CASE("1.500;2\n", "=1500 =2", .options.decimal_mark = ','),
        CASE("1:2\n", "=1 =2", .options.separator = ':'),
    };
    CHECK_CASES(check_table_reads, "a.csv", cases);
    check_table_reads(put_text("a.XYZ", "1 2 3 4\n"), NULL, "x=1 y=2 z=3 =4");
    check_table_reads(put_text("a.xyz", "2\nsalt\nNa 0 0 0\nCl 2.4 0 0\n"), NULL,
                      "='Na','Cl' x=0,2.4 y=0,0 z=0,0");
}

Test(table_text, names_the_cause_of_a_refusal)
{
    static const struct table_case cases[] = {
        CASE("", "the file is empty"),
        CASE("# only this\n\n", "holds no rows"),
        CASE("a,b\n", "a header but no rows"),
        CASE("colour,x\n#ff0000,1\n#00ff00,2\n", "no rows, only comments; put a first field"),
        CASE("a,b,c\n1,2,3\n4,5\n", "a.csv:3: the table is ragged: this line has 2 fields"),
        CASE("a,b,c\n1,2,3\n4,5,6,7\n", "a.csv:3: the table is ragged: this line has 4 fields"),
        CASE("1,2\n1,2,3\n4,5,6\n", "a.csv:1: the table is ragged"),
        CASE("a,b\n1,2,3\n4,5,6\n", "a.csv:1: the table is ragged: the header names 2"),
        CASE("a;b\n1.500;2\n", "may part decimals or thousands"),
        CASE("a,b\n\"1,500\",2\n", "--decimal"),
        CASE("a,b\n\"x,1\ny,2\n", "a.csv:2: the quote"),
        CASE("a,b\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n1,1\n1,12 kg\n",
             "a.csv:11: \"12 kg\" is not a number, as the rest of column 1 \"b\" is"),
        CASE("a,b\n\"x\ny\",1\nz\n", "a.csv:4: the table is ragged"),
        CASE("a,b\nx,1\n% up,2\n", "a.csv:3: \"% up,2\" may be a comment or a row"),
        CASE("nm,500,520\np,.5,.5\nq,.5,.5\n", "a.csv:1: \"nm,500,520\" may be a header or a row"),
        CASE("gene,0,6,24\np,1.5,2,3\nq,2,1.5,4\n", "may be a header or a row"),
        CASE("Table 1: results\n\n0 1 2\n.5 .5 .5\n.5 .5 .5\n",
             "a.csv:3: \"0 1 2\" may be a header"),
        CASE("land,1990,2000\np,5,6\nq,7,8\n", "may be a header or a row"),
        CASE("0,1,2\n5,3,9\n4,4,1\n", "may be a header or a row"),
        CASE("a b\n3 5 6\n7 1 2\n", "may be a title, or may name all columns but the row numbers"),
        CASE("400 410\n.5 .5\n.5 .5\n", "may be a header or a row"),
        CASE(".5,1\n(2.5),2\n1.5,3\n", "a.csv:2: \"(2.5)\" is not a number"),
        CASE("0,1,kind\n5,3,a\n4,4,b\n", "may be a header or a row"),
        CASE("0,1\n5,3\n4,4\n", "may be a header or a row"),
        CASE("0 1\n5 3\n4 4\n", "a.csv:1: \"0 1\" may be a header or a row"),
        CASE("Export,,\n0,1,2\n5,3,9\n4,4,1\n", "a.csv:2: \"0,1,2\" may be a header or a row"),
        CASE("land,2019,2020\np,1500,2500\nq,3500,900\n", "may be a header or a row"),
        CASE("1,2,3\n5,3,9\n4,4,1\n", "may be a header or a row"),
        CASE("0,2,4,8,16,24\n5,3,9,1,7,2\n4,4,1,9,9,3\n", "may be a header or a row"),
        CASE("site,0,6\nS1,5,3\nS2,4,4\n", "may be a header or a row"),
        CASE("p|1 5\nq|2 6\n", "by '|' or by ' '; say which with --separator"),
        CASE("x\n1,5\n2,5\n3,25\n", "rows have 2; if the commas mark decimals, give --decimal ,"),
        CASE("x,y\n1,2\n3,4\n5,6\nMean,4\n", "a.csv:5: \"Mean\" is not a number"),
        CASE("3\n1 2 3\n4 5 6\n", "promises 3 rows but the file holds 2"),
        CASE("2 2\n.5 .5\n1.5 .5\n", "a.csv:1: \"2 2\" may be a header or a row"),
        CASE("0 1:.5 2:3\n1 1:.5 2:4\n", "the file is LIBSVM's"),
        CASE("p sp 2 1\na 1 2 3\n", "is DIMACS: a graph"),
        CASE("a,b\n1,2\n", "there is no column \"c\"", .options.as_text = "c"),
    };
    CHECK_CASES(check_table_refused, "a.csv", cases);
    check_table_refused("kron:3", NULL, "makes a graph");
    check_table_refused("blobs:10x0", NULL, "the size must be N or NxD");
}

/* Texts and line numbers must come through the change of block. */
Test(table_text, reads_past_the_first_block)
{
    enum { ROWS = 400000 };
    FILE *file = fopen("long.csv", "w");
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "%d,kind %d\n", row, row % 1000);
    cr_assert_eq(fflush(file), 0);
    weft_table table;
    OK(weft_table_read(&table, "long.csv", NULL));
    cr_assert_eq(table.rows, ROWS);
    double *values = malloc(sizeof *values * 2 * ROWS);
    OK(weft_column_values(values, &table.columns[0], ROWS));
    OK(weft_column_values(values + ROWS, &table.columns[1], ROWS));
    int wrong = 0;
    for (int row = 0; row < ROWS; row++)
        wrong +=
            values[row] != row ||
            strtol(table.columns[1].texts[(size_t)values[ROWS + row]] + 5, NULL, 10) != row % 1000;
    cr_assert_eq(wrong, 0);
    free(values);
    weft_table_free(&table);
    fputs("oops,kind 0\n", file);
    cr_assert_eq(fclose(file), 0);
    check_table_refused("long.csv", NULL, "long.csv:400001: \"oops\" is not a number");
}

Test(table_text, keeps_quoted_line_ends_across_blocks)
{
    enum { ROWS = 200000 };
    FILE *file = fopen("long.csv", "w");
    for (int row = 0; row < ROWS; row++)
        fprintf(file, "\"a\nb\",%d,\"1,\"\"\n2,3,4\n\"\n", row);
    cr_assert_eq(fflush(file), 0);
    weft_table table;
    OK(weft_table_read(&table, "long.csv", NULL));
    cr_assert(table.rows == ROWS && table.column_count == 3);
    double *places = malloc(sizeof *places * ROWS);
    OK(weft_column_values(places, &table.columns[2], ROWS));
    int others = 0;
    for (int row = 0; row < ROWS; row++)
        others += places[row] != places[0];
    cr_assert_eq(others, 0);
    cr_assert_str_eq(table.columns[2].texts[(size_t)places[0]], "1,\"\n2,3,4\n");
    free(places);
    weft_table_free(&table);
    fputs("a,oops,b\n", file);
    cr_assert_eq(fclose(file), 0);
    check_table_refused("long.csv", NULL, "long.csv:800001: \"oops\" is not a number");
}

Test(table_text, is_told_from_an_edge_list)
{
    static const struct {
        const char *text;
        bool is_table;
    } cases[] = {{"1 2\n2 3\n", false},
                 {"1,2,0.5\n2,3,1.5\n", false},
                 {"x y\ny z\n", false},
                 {"source,target,a,b,c\n1,2,3,4,5\n", false},
                 {"1 2\n1.5 2\n3 4\n", false},
                 {"0.5 1\n1.5 2\n", true},
                 {"X,Y,Z\n1,2,3\n", true},
                 {"1,2,3,4,5\n", true},
                 {"Id,City,Age\n1,Oslo,30\n2,Rome,41\n", true},
                 {"user,film,rating,year\n1,50,4,1999\n1,60,5,2001\n", false},
                 {"p\tq\ta\tb\tc\td\te\nA\tB\t1\t2\t3\t4\t.5\nB\tC\t1\t2\t3\t4\t.5\n", false},
                 {"left,right,n\n1,2,5\n3,4,6\n", false},
                 {"id,age,pay\n1,30,5\n2,41,6\n", true},
                 {"year,sold,kept\n2020,30,5\n2021,41,6\n", true},
                 {"ply\n", true}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        bool is_table;
        OK(weft_source_is_table(&is_table, put_text("a", cases[k].text), NULL));
        cr_expect_eq(is_table, cases[k].is_table, "%s", cases[k].text);
    }
}

Test(table_text, says_when_a_file_may_be_edges_too)
{
    static const struct {
        const char *text;
        weft_source_kind kind;
    } cases[] = {{"al,7,0.5\nbob,7,2\n", WEFT_SOURCE_EITHER},
                 {"0,1\t1,1\n1,1\t0,2\n", WEFT_SOURCE_EITHER},
                 {"0,5\t1,5\n2,5\t3,5\n", WEFT_SOURCE_TABLE},
                 {"id,age,pay\n1,30,5\n2,41,6\n", WEFT_SOURCE_TABLE},
                 {"0,1 1,1 0.5\n1,1 0,2 2.5\n", WEFT_SOURCE_GRAPH},
                 {"0,1\t1,1\t{}\n1,1\t0,2\t{}\n", WEFT_SOURCE_GRAPH},
                 {"foo,bar,baz,\n1,2,2.5,\n3,2,6.5,\n", WEFT_SOURCE_GRAPH}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        weft_source_kind kind;
        OK(weft_source_find_kind(&kind, put_text("a", cases[k].text), NULL));
        cr_expect_eq(kind, cases[k].kind, "%s", cases[k].text);
    }
}
