/* weft convert, the names of outputs, and batches of clouds. */
#include "cli/run.h"

#include <unistd.h>

FILE_SUITE(convert_command);

static void check_same_product(const char *command, const char *option, const char *value,
                               const char *source)
{
    static const char *const names[] = {"b.mtx", "b.npz", "b.grb"};
    WEFT(0, command, source, option, value, "-o", "wanted.csv");
    char *wanted = file_text("wanted.csv");
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        WEFT(0, "convert", source, "-o", names[k]);
        WEFT(0, command, names[k], option, value, "-o", "found.csv");
        char *found = file_text("found.csv");
        cr_expect_str_eq(found, wanted);
        free(found);
    }
    free(wanted);
}

Test(convert_command, commands_give_the_same_results)
{
    on_one_path();
    put_text("roads.csv", "from,to,cost\nhome,old mill,4\nhome,old mill,3\nold mill,007,1\n");
    check_same_product("paths", "--source", "home", "roads.csv");
    check_same_product("bfs", "--source", "3", put_text("a.col", "p edge 4 2\ne 1 2\ne 2 3\n"));
    put_text("both.csv",
             "Source,Target,Type,Weight\na,b,Undirected,5\nb,a,Undirected,2\nb,c,Undirected,1\n");
    check_same_product("paths", "--source", "c", "both.csv");
    check_contains(WEFT(0, "paths", "b.grb", "--source", "c").out, "3 vertices, 2 edges");
    check_same_product("sample", "-k", "3", "blobs:20");
}

Test(convert_command, row_numbers_stay_row_numbers)
{
    on_one_path();
    FILE *file = fopen("a.csv", "w");
    fputs("n,a,b,c,d\n", file);
    for (int k = 0; k < 200; k++)
        fprintf(file, "%d,%d.5,%d.5,1,2\n", k, k % 7, k % 5);
    fclose(file);
    WEFT(0, "convert", "a.csv", "-o", "b.npz");
    check_contains(WEFT(0, "sample", "a.csv", "-k", "2").out, "the columns a, b, c");
    check_contains(WEFT(0, "sample", "b.npz", "-k", "2").out, "the columns a, b, c");
    WEFT(0, "convert", "b.npz", "--use", "b,a", "-o", "b.csv");
    check_file_contains("b.csv", "b,a\n0.5,0.5\n");
}

Test(convert_command, asks_whether_whole_numbers_are_edges)
{
    on_one_path();
    put_npy("a.npy", "|u1", "4, 3", "abcbcdcdedea", 12);
    check_contains(WEFT(1, "convert", "a.npy", "-o", "b.grb").error,
                   "--format graph or --format npy");
    cr_expect_eq(
        json_number(WEFT(0, "convert", "a.npy", "--format", "graph", "-o", "b.grb", "--json").out,
                    "entries"),
        4);
}

Test(convert_command, asks_whether_labelled_rows_are_edges)
{
    on_one_path();
    put_text("a.csv", "al,7,0.5\nbob,7,2\n");
    check_contains(WEFT(0, "info", "a.csv").out, "--format edges");
    check_contains(WEFT(1, "convert", "a.csv", "-o", "b.grb").error,
                   "--format edges or --format table");
    check_contains(WEFT(0, "convert", "a.csv", "--format", "edges", "-o", "b.grb").out,
                   "with the ids");
    WEFT(0, "convert", "a.csv", "-o", "b.tsv");
}

Test(convert_command, a_name_that_promises_another_format_is_refused_first)
{
    static const char *const cases[][2] = {
        {"pagerank", "a.parquet"}, {"pagerank", "a.mtx"},  {"components", "a.npy"},
        {"sample", "a.las"},       {"umap", "a.json"},     {"neighbors", "a.h5"},
        {"info", "a.xlsx"},        {"cores", "a.csv.bz2"}, {"convert", "a.graphml.gz"}};
    on_one_path();
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_contains(WEFT(1, cases[k][0], "missing", "-o", cases[k][1]).error,
                       "its name says that");
    check_contains(WEFT(1, "convert", "kron:3", "-o", "a.csv").error, ".mtx .npz .grb");
    cr_expect(access("a.csv", F_OK) != 0);
    WEFT(0, "components", put_text("a", "1 2\n"), "-o", "a.tsv");
    check_file_contains("a.tsv", "id\tcomponent\n1\t");
}

Test(convert_command, each_cloud_of_a_batch_is_taken_on_its_own)
{
    static const float points[] = {0, 0, 1, 0, 9, 0, 0, 0, 5, 0, NAN, 0};
    on_one_path();
    put_npy("a.npy", "<f4", "2, 3, 2", points, sizeof points);
    check_contains(WEFT(0, "sample", "a.npy", "-k", "2", "-o", "b.npy").out, "4: 0 2 3 4");
    cr_expect_eq(json_number(WEFT(0, "info", "b.npy", "--json").out, "clouds"), 2);
    WEFT(0, "sample", "a.npy", "-k", "3", "--start", "1", "-o", "b.csv");
    check_file_contains("b.csv", "x,y,cloud\n1,0,0\n9,0,0\n0,0,0\n5,0,1\n0,0,1\n");
    WEFT(0, "neighbors", "a.npy", "-k", "1", "--no-self", "-o", "b.csv");
    check_file_contains("b.csv", "0,1,1\n1,0,1\n2,1,8\n3,4,5\n4,3,5\n");
    cr_expect_eq(
        json_number(WEFT(0, "cluster", "a.npy", "--radius", "2", "--json").out, "clusters"), 4);
    check_contains(WEFT(1, "umap", "a.npy").error, "has 3 dimensions");
}
