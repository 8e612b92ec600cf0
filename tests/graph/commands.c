/* The commands on graphs: their files, their ids and their refusals. The algorithms are tested on
 * every path elsewhere, so one is enough here. */
#include "cli/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void start(void)
{
    enter_scratch();
    put_text("kite", "a,b,1\nb,c,2\nc,a,7\na,b,5\nc,\"d,\"\"e\",-1\nf,f,1\n");
    put_text("roads", "a,b,4\nb,c,3\na,c,9\nc,d,1\nf,g,1\n");
    put_text("far", "18446744073709551615 7\n7 4294967296\n");
    put_text("nan.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 nan\n2 1 1\n");
    put_text("skew.mtx", "%%MatrixMarket matrix coordinate real skew-symmetric\n3 3 1\n2 1 4\n");
    put_text("wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n");
}

TestSuite(graph_commands, .init = start, .fini = leave_scratch);

struct example {
    int status;
    const char *words;
    const char *line;
};

static struct printed run_line(int status, const char *line)
{
    if (test_path() != PATH_GENERIC && !long_tests())
        cr_skip_test("one path is enough");
    char words[128];
    const char *arguments[16] = {"weft"};
    snprintf(words, sizeof words, "%s", line);
    char *rest = words;
    for (int k = 1; rest; k++)
        arguments[k] = strsep(&rest, " ");
    return run_weft(status, arguments);
}

Test(graph_commands, write_results_under_the_files_own_ids)
{
    static const char *const cases[][2] = {
        {"bfs far --source 7 -o -", "id,depth,parent\n7,0,7\n4294967296,1,7\n"},
        {"bfs far --source 4294967296 --undirected -o -",
         "id,depth,parent\n7,1,4294967296\n4294967296,0,4294967296\n18446744073709551615,2,7\n"},
        {"paths kite --source a -o -", "id,distance,parent\n\"a\",0,\"a\"\n\"b\",1,\"a\"\n"
                                       "\"c\",3,\"b\"\n\"d,\"\"e\",2,\"c\"\n"},
        {"paths skew.mtx --source 1 -o -", "id,distance,parent\n1,0,1\n2,-4,1\n"},
        {"components skew.mtx -o -", "id,component\n1,1\n2,1\n3,3\n"},
        {"components kite --strong -o -", "id,component\n\"a\",\"a\"\n\"b\",\"a\"\n\"c\",\"a\"\n"
                                          "\"d,\"\"e\",\"d,\"\"e\"\n\"f\",\"f\"\n"},
        {"communities far -o -", "id,community\n7,7\n4294967296,7\n18446744073709551615,7\n"},
        {"bfs far --source 7,4294967296 --depth 0 -o -",
         "id,depth,parent\n7,0,7\n4294967296,0,4294967296\n"},
        {"forest kite -o -",
         "source,target,weight\n\"a\",\"b\",1\n\"b\",\"c\",2\n\"c\",\"d,\"\"e\",-1\n"},
        {"closeness far --vertices 7,18446744073709551615 -o -",
         "id,score\n7,0.5\n18446744073709551615,0\n"},
        {"harmonic roads --weighted --vertices b -o -", "id,score\n\"b\",0.25\n"},
        {"betweenness far --edges --undirected -o -",
         "source,target,score\n7,4294967296,2\n7,18446744073709551615,2\n"},
        {"betweenness far -o -", "id,score\n7,1\n4294967296,0\n18446744073709551615,0\n"},
        {"triangles skew.mtx -o -", "id,triangles,clustering\n1,0,0\n2,0,0\n3,0,0\n"},
        {"cores skew.mtx -o -", "id,core\n1,1\n2,1\n3,0\n"},
        {"truss kite -o -",
         "source,target,triangles\n\"a\",\"b\",1\n\"a\",\"c\",1\n\"b\",\"c\",1\n"},
        {"jaccard far --source 4294967296 -o -", "id,jaccard\n7,0\n18446744073709551615,1\n"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        cr_assert_str_eq(run_line(0, cases[k][0]).out, cases[k][1], "%s", cases[k][0]);
}

Test(graph_commands, report_in_both_forms)
{
    static const char *const cases[][2] = {
        {"bfs kite --source b --json", "\"source\": \"b\", \"reached\": 4, \"max_depth\": 2"},
        {"components kite --json", "\"components\": 2, \"largest\": 4, \"singletons\": 1"},
        {"pagerank kite --personalize f --top 2 --json",
         "\"top\": [{\"id\": \"f\", \"score\": 1}, {\"id\": \"a\", \"score\": 0}], "},
        {"pagerank far --top 1 --undirected --json", "\"top\": [{\"id\": 7, \"score\": 0.48648648"},
        {"pagerank far --top 0 --json", "\"top\": [], "},
        {"pagerank far --iterations 2", "NOT CONVERGED after 2 iterations"},
        {"triangles kite --clustering", "clustering 0.466667 on average"},
        {"paths roads --source a --target d", "path       a -> b -> c -> d\n"},
        {"paths roads --source a --target d --json",
         "\"length\": 8, \"path\": [\"a\", \"b\", \"c\", \"d\"]"},
        {"paths roads --source a --target d --max-distance 7", "d is not reached"},
        {"bfs roads --source a,f --target d", "path       a -> c -> d\n"},
        {"bfs far --source 7 --target 7 --json", "\"length\": 0, \"path\": [7]"},
        {"bfs roads --source a --target g --json", "\"length\": null, \"path\": []"},
        {"forest roads --json", "\"trees\": 2, \"forest_edges\": 4, \"weight\": 9"},
        {"communities roads --json", "\"method\": \"leiden\", \"modularity\": 0.3"},
        {"communities roads --weighted --resolution 99", "communities 6;"},
        {"communities roads --method label-propagation", "0.3200, by label propagation"},
        {"betweenness roads --edges --weighted --top 1 --json",
         "[{\"source\": \"b\", \"target\": \"c\", \"score\": 4}]"},
        {"eigenvector far --undirected", "eigenvalue 1.414213562;"},
        {"katz roads --top 1 --json", "\"alpha\": 0.1, \"top\": [{\"id\": \"c\""},
        {"hits roads --top 1 --json", "\"authorities\": [{\"id\": \"c\", \"score\": 0.618033988"},
        {"cores kite", "the deepest is the 2-core, of 3 vertices"},
        {"jaccard kite --json", "\"mean\": 0.208333"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_contains(run_line(0, cases[k][0]).out, cases[k][1]);
    check_contains(run_line(0, "components kite -o report.json").out, "components 2");
    char *report = file_text("report.json");
    cr_assert_eq(json_number(report, "components"), 2);
    free(report);
}

/* The scores are NetworkX's. */
Test(graph_commands, keep_loops_in_an_undirected_graph)
{
    put_text("loop", "1 2 1\n2 3 1\n3 1 1\n2 2 3\n");
    put_text("loop.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n"
                         "3 3 4\n2 1\n3 2\n3 1\n2 2\n");
    static const char *const files[] = {"loop", "loop.mtx"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        const char *report = WEFT(0, "pagerank", files[k], "--undirected", "--json").out;
        cr_assert_eq(json_number(report, "edges"), 4);
        cr_assert_eq(json_number(report, "id"), 2);
        cr_assert_float_eq(json_number(report, "score"), 0.416058394, 1e-8);
    }
    const char *report = WEFT(0, "pagerank", "loop", "--undirected", "--weighted", "--json").out;
    cr_assert_float_eq(json_number(report, "score"), 0.519125683, 1e-8);
}

Test(graph_commands, say_when_they_find_no_weights)
{
    put_text("tolls", "toll,from,to\n2.5,1,2\n");
    check_contains(run_line(0, "paths tolls --source 1").out, "none were found");
    check_contains(run_line(0, "pagerank tolls --weighted").out, "none were found");
    cr_assert_null(strstr(run_line(0, "pagerank tolls").out, "none were found"));
    const char *named = run_line(0, "paths tolls --source 1 --columns from,to,toll").out;
    check_contains(named, "at most 2.5");
    cr_assert_null(strstr(named, "none were found"));
}

Test(graph_commands, say_which_columns_and_which_direction_they_took)
{
    put_text("one_way", "lane,to,from,cost\n9,2,1,2.5\n9,3,2,1\n9,3,3,1\n");
    static const char columns[] = "\"id_columns\": [\"from\", \"to\"], \"weight_column\": \"cost\"";
    check_contains(run_line(0, "paths one_way --source 1 --json").out, columns);
    check_contains(run_line(0, "info one_way --json").out, columns);
    check_contains(run_line(0, "multiply one_way one_way --json").out, columns);
    check_contains(run_line(0, "bfs one_way --source 1 --json").out, "\"weight_column\": null");
    check_contains(run_line(0, "bfs one_way --source 1").out, "--undirected");
    cr_assert_null(strstr(run_line(0, "bfs one_way --source 1 --undirected").out, "reverse"));
    put_text("returns", "1 2\n2 3\n2 1\n");
    cr_assert_null(strstr(run_line(0, "bfs returns --source 1").out, "reverse"));
    put_text("stated", "Source,Target,Type,Weight\n=a,b,Undirected,2\n");
    check_contains(run_line(0, "paths stated --source b").out, "2 vertices, 1 edge\n");
    check_contains(run_line(0, "bfs stated --source b -o -").out, "\n\"'=a\",1");
    check_contains(run_line(0, "bfs stated --source b -o - --verbatim").out, "\n\"=a\",1");
}

Test(graph_commands, name_the_cause_of_a_refusal)
{
    put_text("nan", "1 2 1\n2 3 nan\n");
    put_text("zero", "1 2 0\n");
    put_text("long", "1 1 9007199254740993\n");
    static const struct example cases[] = {
        {1, "weights beyond 2^53", "multiply long long --semiring min.plus.int64"},
        {1, "far has no vertex '8'; its 3 ids run from 7 to", "bfs far --source 8"},
        {1, "has no vertex '4'", "paths skew.mtx --source 4"},
        {1, "--personalize: kite has no vertex 'z'", "pagerank kite --personalize a,z"},
        {1, "2 x 3, but a graph's must be square", "pagerank wide.mtx"},
        {1, "1 is NaN", "paths nan.mtx --source 1"},
        {1, "1 is NaN", "pagerank nan.mtx --weighted"},
        {1, "is NaN", "paths nan.mtx --source 1 --undirected"},
        {1, "nan:2: the weight", "paths nan --source 1"},
        {1, "is -1, but none may be negative", "pagerank kite --weighted"},
        {1, "cycle of negative length", "paths kite --source a --undirected"},
        {1, "--target: kite has no vertex 'z'", "bfs kite --source a --target z"},
        {1, "with a limit none may be negative", "paths kite --source a --max-distance 2"},
        {1, "is -1, but none may be negative", "communities kite --weighted"},
        {1, "is -1, but none may be negative", "closeness kite --weighted"},
        {1, "is -1, but none may be negative", "betweenness kite --weighted --edges"},
        {1, "is -1, but none may be negative", "hits kite --weighted"},
        {1, "a weight is 0", "betweenness zero --weighted"},
        {1, "NaN", "forest nan.mtx"},
        {1, "has no cycle", "eigenvector roads"},
        {1, "did not converge in 2 iterations", "eigenvector roads --undirected --iterations 2"},
        {1, "do not converge with an alpha of 2", "katz kite --alpha 2"},
        {2, "are for --method leiden", "communities far --method label-propagation --weighted"},
        {2, "--source ID", "bfs far"},
        {2, "below 1", "pagerank far --damping 1"},
        {2, "from 2", "truss far -k 1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char line[128];
        snprintf(line, sizeof line, "%s -o out.csv", cases[k].line);
        struct printed printed = run_line(cases[k].status, line);
        check_contains(printed.error, cases[k].words);
        cr_assert_str_empty(printed.out);
    }
    cr_assert_null(fopen("out.csv", "r"));
}

Test(graph_commands, the_report_names_calls_that_the_gpu_had_no_room_for)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    cr_expect_null(strstr(WEFT(0, "components", "grid2d:40", "--json").out, "fallback"));
    setenv("WEFT_DEVICE_MEMORY", "12000", 1);
    const char *report = WEFT(0, "components", "grid2d:40", "--json").out;
    check_contains(report, "of its calls: out of GPU memory");
    cr_expect_eq(json_number(report, "components"), 1);
}
