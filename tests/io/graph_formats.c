/* DIMACS, METIS and arrays of edges; and the formats that are known only to be refused. */
#include "io/files.h"

FILE_SUITE(graph_formats);

static void check_texts(void (*check)(const char *, const weft_read_options *, const char *),
                        const char *name, const char *const cases[][2], size_t count)
{
    for (size_t k = 0; k < count; k++)
        check(put_text(name, cases[k][0]), NULL, cases[k][1]);
}

Test(graph_formats, reads_dimacs_under_any_name)
{
    static const char *const cases[][2] = {
        {"c roads\np sp 4 3\nc\na 1 2 7\na 2 1 -4.5\n\na 1 2 2\n", "1>2=9 2>1=-4.5"},
        {"p max 3 1\r\nn 1 s\r\nn 3 t\r\na 1 3 5", "1>3=5"},
        {"p edge 3 2\nn 1 9\ne 1 2\ne 3 2\n", "1>2=1 2>1=1 2>3=1 3>2=1"},
        {"p col 2 2\ne 1 2 3\ne 2 1 3\n", "1>2=3 2>1=3"},
        {"p edge 2 1\ne 1 2\ne 2 1\n", "1>2=1 2>1=1"},
        {"p tw 2 1\n2 1\n", "1>2=1 2>1=1"},
    };
    on_one_path();
    check_texts(check_reads, "a.txt", cases, COUNT_OF(cases));
    check_reads(put_text("a", cases[0][0]), &(weft_read_options){.repeats = GrB_MIN_FP64},
                "1>2=2 2>1=-4.5");
}

Test(graph_formats, a_large_colouring_file_may_count_edges_twice)
{
    weft_input input;
    on_one_path();
    FILE *file = fopen("a", "w");
    fputs("p edge 101 200\n", file);
    for (int k = 1; k <= 100; k++)
        fprintf(file, "e %d 101\n", k);
    fclose(file);
    OK(weft_read(&input, "a", NULL));
    cr_expect_eq(input.data_lines, 100);
    weft_input_free(&input);
    check_refused(put_text("a", "p edge 3 2\ne 1 2\n"), NULL, "promises 2 edges");
}

Test(graph_formats, refuses_unsound_dimacs)
{
    static const char *const cases[][2] = {
        {"p sp 3 2\na 1 2 7\n", "a.gr:1: the problem line promises 2 edges but the file holds 1"},
        {"p sp 3 1\na 0 2 7\n", "a.gr:2: \"0\" is not a vertex: they run from 1 to 3"},
        {"p sp 3 2\na 1 2 7\na 2 3\n", "a.gr:3: the line lacks a weight"},
        {"p sp 3 2\na 1 2\na 2 3 4\n", "has more than the first edge has"},
        {"p sp 3 1\ne 1 2\n", "does not open with a"},
        {"p edge 2 2\ne 1 2 3\ne 2 1 4\n", "given both ways, with two weights"},
        {"p min 2 1\na 1 2 0 4 2\n", "both a capacity and a cost"},
        {"1 2\n2 3\n", "give --format edges"},
    };
    on_one_path();
    check_texts(check_refused, "a.gr", cases, COUNT_OF(cases));
    check_reads("a.gr", &(weft_read_options){.format = WEFT_FORMAT_EDGE_LIST}, "1>2=1 2>3=1");
}

Test(graph_formats, reads_metis_with_every_code)
{
    static const char *const cases[][2] = {
        {"% note\n4 1\n\n% here too\n4\n\n2\n\n", "2>4=1 4>2=1"},
        {"3 1 0\n2\n1\n", "1>2=1 2>1=1"},
        {"2 1 1\n2 5\n1 5\n", "1>2=5 2>1=5"},
        {"2 1 10\n9 2\n8 1\n", "1>2=1 2>1=1"},
        {"2 1 011 2\n9 9 2 5\n8 8 1 5\n", "1>2=5 2>1=5"},
        {"2 1 100\n9 2\n8 1\n", "1>2=1 2>1=1"},
        {"2 1 101\n9 2 5\n8 1 5\n", "1>2=5 2>1=5"},
        {"2 1 110\n9 9 2\n8 8 1\n", "1>2=1 2>1=1"},
        {"2 1 111 2\n9 9 9 2 5\n8 8 8 1 5\n", "1>2=5 2>1=5"},
    };
    on_one_path();
    check_texts(check_reads, "a.graph", cases, COUNT_OF(cases));
}

Test(graph_formats, refuses_unsound_metis)
{
    static const char *const cases[][2] = {
        {"999999999999 1\n2\n1\n", "promises 999999999999 vertices but the file has lines for 2"},
        {"2 2\n2\n1\n", "promises 2 edges"},
        {"2 1\n2\n1\n1\n",
         "a.graph:4: the header promises 2 vertices, but the file has lines for more"},
        {"3 1\n2\n3\n\n", "does not list it back"},
        {"2 1 1\n2 5\n1 6\n", "does not list it back, with the same weight"},
        {"2 1\n1\n0\n", "\"0\" is not a vertex"},
        {"2 1 2\n2\n1\n", "is not a header"},
        {"1 2\n2 3\n3 1\n", "give --format edges"},
    };
    on_one_path();
    check_texts(check_refused, "a.graph", cases, COUNT_OF(cases));
}

Test(graph_formats, reads_arrays_of_edges)
{
    static const int32_t ids[] = {5, 6, 6, 7, 7, 9, 9, 5};
    static const double weighted[] = {5, 6, 0.5, 6, 7, 2, 5, 6, 1, 0, 5, -1};
    const weft_read_options by_column = {.format = WEFT_FORMAT_EDGE_INDEX};
    on_one_path();
    check_reads(put_npy("a", "<i4", "4, 2", ids, 32), NULL, "5>6=1 6>7=1 7>9=1 9>5=1");
    check_reads(put_npy("a", "<i4", "2, 4", ids, 32), NULL, "5>7=1 6>9=1 7>5=1");
    check_reads(put_npy("a", "<f8", "4, 3", weighted, 96), NULL, "0>5=-1 5>6=1.5 6>7=2");
    check_reads(put_npy("a", ">u2", "1, 2", "\1\0\0\2", 4), NULL, "256>2=1");

    check_refused(put_npy("a", "<i4", "2, 3", ids, 24), NULL, "or --format edge-index");
    check_reads("a", &by_column, "5>7=1 6>7=1 6>9=1");
    check_reads("a", &(weft_read_options){.columns = "1,2,3"}, "5>6=6 7>7=9");
    check_refused("a", &(weft_read_options){.columns = "1,4"}, "numbers from 1 to 3");
    check_refused(put_npy("a", "<f8", "3, 3", weighted, 72), NULL, "for an adjacency matrix");
    check_refused(put_npy("a", "<f8", "6, 2", weighted, 96), NULL, "edge 1 has an id that is");
    check_refused(put_npy("a", "<f4", "1, 2", (float[]){1, 0x1p24F}, 8), NULL, "hold exactly");
    check_refused(put_npy("a", "<i4", "999999999999, 2", ids, 8), NULL, "but the file holds 2");
}

Test(graph_formats, names_what_it_does_not_read)
{
    static const char *const cases[][2] = {
        {"PAR1\025\4", "is Parquet"},
        {"\211HDF\r\n\032\n", "is HDF5"},
        {"\200\4\225", "is a Python pickle"},
        {"BZh91AY&SY", "bzcat FILE"},
        {"PK\3\4 xl/worksheets/", "workbook"},
        {"<?xml version=\"1.0\"?>\n<graphml>\n", "networkx.read_graphml"},
        {"<?xml version=\"1.0\"?>\n<gexf>\n", "is GEXF"},
        {"Creator \"me\"\ngraph\n[\n", "is GML"},
        {"% note\n*vertices 2\n*Arcs\n1 2\n", "is Pajek"},
        {"// note\ndigraph G {\na -> b\n}\n", "DOT"},
        {"\xef\xbb\xbf{\n \"nodes\": []}\n", "is JSON"},
        {"title\n3 1 1 1\nrua 2 2 2 0\n(3I2) (2I2) (2E10.2)\n", "is Rutherford-Boeing"},
    };
    on_one_path();
    check_texts(check_refused, "a.txt", cases, COUNT_OF(cases));
    check_refused(put_bytes("a.arrow", "\377\377\377\377\0", 5), NULL, "is Arrow");
    check_refused(put_text("a.sif", "a pp b\n"), NULL, "SIF");
    check_refused(put_text("a.lgl", "# A\nB 1\n"), NULL, "Read_Lgl");
    check_refused(put_text("a", "% iris\n@RELATION iris\n@ATTRIBUTE a REAL\n"), NULL, "loadarff");
    check_refused(put_text("a.libsvm", "1 3:0.5 7:2\n"), NULL, "load_svmlight_file");
    check_refused(
        put_text("a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n% 1 2 2\n2 1\n"),
        NULL, "give --format edges and --undirected");
}

Test(graph_formats, takes_no_edge_list_for_another_format)
{
    on_one_path();
    check_reads(put_text("a", "graph tree {}\ntree graph {}\n"), NULL, "graph>tree=1 tree>graph=1");
    check_reads(put_text("a", "c p\np c\n"), NULL, "c>p=1 p>c=1");
    check_reads(put_text("a", "MATLAB OFF\nOFF MATLAB\n"), NULL, "MATLAB>OFF=1 OFF>MATLAB=1");
    check_reads(put_text("a.net", "1 2\n"), NULL, "1>2=1");
    check_reads(put_text("a.parquet", "1,2\n"), NULL, "1>2=1");
}
