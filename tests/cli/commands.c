/* The commands' results, reports and exit codes. */
#include "cli/run.h"

FILE_SUITE(commands);

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

static const char paths_header[] = WEFT_SOURCE_DIR "/semirings/cookbook/path_count.h";

static void put_matrices(void)
{
    put_text("a.mtx", BANNER "2 2 3\n1 1 1\n1 2 2\n2 2 3\n");
    put_text("wide.mtx", BANNER "2 3 1\n1 3 1\n");
    put_text("mask.mtx", BANNER "2 2 2\n1 1 0\n1 2 1\n");
}

Test(commands, exit_codes_tell_bad_usage_from_bad_input)
{
    static const struct {
        int status;
        const char *words;
        const char *arguments[8];
    } cases[] = {
        {2, "Usage: weft COMMAND", {"weft"}},
        {2, "'count' is not a command", {"weft", "count"}},
        {2, "too few operands", {"weft", "multiply", "a.mtx"}},
        {2, "too many operands", {"weft", "info", "a.mtx", "a.mtx"}},
        {2, "no option '--mask'", {"weft", "info", "a.mtx", "--mask=x"}},
        {2, "-o needs its FILE", {"weft", "info", "a.mtx", "-o"}},
        {2, "--backend takes", {"weft", "info", "a.mtx", "--backend", "tpu"}},
        {2, "--repeat takes", {"weft", "triangles", "a.mtx", "--repeat", "0"}},
        {2, "ADD.MULTIPLY.TYPE", {"weft", "multiply", "a.mtx", "a.mtx", "--semiring", "min.plus"}},
        {2, "no monoid 'minus'", {"weft", "kernel", "minus.plus.fp32"}},
        {2, "'real' is not a type", {"weft", "kernel", "min.plus.real"}},
        {2, "no such template", {"weft", "kernel", "--template", "x"}},
        {1, "weft: absent: No such file", {"weft", "info", "absent", "--json"}},
        {1, "weft: bad.txt:2: ", {"weft", "triangles", "bad.txt"}},
        {1, "kron:99: the size", {"weft", "triangles", "kron:99"}},
        {1, "must be square", {"weft", "triangles", "wide.mtx"}},
        {1, "wide.mtx is 2 x 3 and a.mtx is 2 x 2", {"weft", "multiply", "wide.mtx", "a.mtx"}},
        {1, "the mask wide.mtx", {"weft", "multiply", "a.mtx", "a.mtx", "--mask", "wide.mtx"}},
        {1, "cannot write no/such", {"weft", "info", "a.mtx", "-o", "no/such"}},
    };
    put_matrices();
    put_text("bad.txt", "1 2\n3\n4 5\n");
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        struct printed printed = run_weft(cases[k].status, cases[k].arguments);
        check_contains(printed.error, cases[k].words);
        cr_assert_str_empty(printed.out);
    }
    check_contains(WEFT(0, "--help").out, "triangles");
    check_contains(WEFT(0, "multiply", "--help").out, "--semiring");
}

Test(commands, json_keeps_any_name_as_text)
{
    const char *name = put_text("a\"\\\n\xff.csv", "from,to\n\"\"\"\t\xc3\xa9\",\xed\xa0\x80\n");
    const char *json = WEFT(0, "info", "--json", "-o", "copy", name).out;
    check_contains(json, "{\"source\": \"a\\\"\\\\\\u000a\\ufffd.csv\", ");
    check_contains(json,
                   "\"first_id\": \"\\\"\\u0009\xc3\xa9\", \"last_id\": \"\\ufffd\\ufffd\\ufffd\"");
    cr_assert_str_eq(strchr(json, '\n') - 1, "}\n");
    char *copy = file_text("copy");
    cr_assert_str_eq(copy, json);
    free(copy);
    check_contains(WEFT(0, "info", put_text("b", "1 2 inf\n"), "--json").out, "\"sum\": null");
}

Test(commands, summaries_keep_control_characters_off_the_terminal)
{
    put_text("a", "from,to\n\033[2Ja,b\n");
    check_contains(WEFT(0, "info", "a").out, "ids from ?[2Ja to b");
}

Test(commands, a_missing_gpu_stops_only_what_needs_it)
{
    cr_assert(setenv("WEFT_BACKEND", "cuda", 1) == 0 &&
              setenv("WEFT_CUDA_LIBRARY", "/no/such/driver.so", 1) == 0);
    check_contains(WEFT(1, "info", "grid2d:2").error, "WEFT_BACKEND is cuda, but");
    WEFT(1, "info", "grid2d:2", "--backend", "cuda");
    WEFT(0, "info", "grid2d:2", "--backend", "cpu");
    WEFT(0, "kernel", "--list");
    WEFT(0, "manual");
    WEFT(0, "completion", "bash");
    const char *json = WEFT(0, "doctor", "--json").out;
    check_contains(json, "\"gpu\": false, \"gpu_fault\": ");
    check_contains(json, "Unset WEFT_BACKEND. It asks for a GPU");
}

Test(commands, triangles_reads_a_pipe_and_says_where_it_ran)
{
    put_text("input", "a b\nb c\nc a\na c\nd d\n");
    const char *summary = WEFT(0, "triangles", "-", "--repeat", "2").out;
    check_contains(summary, "4 vertices, 3 edges\ntriangles  1\n");
    check_contains(summary, on_device() ? "the GPU" : "the CPU");
    check_contains(summary, "the best of 2 runs");
}

Test(commands, multiply_takes_semirings_masks_and_transposes)
{
    static const char *const cases[][5] = {
        {"1>1=1 1>2=8 2>2=9"},
        {"1>1=2 1>2=3 2>2=6", "--semiring", "min.plus.fp64"},
        {"1>1=5 1>2=6 2>1=6 2>2=9", "--transpose-b"},
        {"1>2=8", "--mask", "mask.mtx"},
        {"1>1=1 1>2=8", "--mask", "mask.mtx", "--structural"},
        {"1>1=1 2>2=9", "--mask", "mask.mtx", "--complement"},
    };
    put_matrices();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *json = WEFT(0, "multiply", "a.mtx", "a.mtx", "--json", "-o", "c.mtx",
                                cases[k][1], cases[k][2], cases[k][3])
                               .out;
        check_contains(json, "\"rows\": 2, \"cols\": 2, \"entries\": ");
        check_reads("c.mtx", NULL, cases[k][0]);
    }
}

Test(commands, multiply_matches_edge_lists_by_id)
{
    WEFT(0, "multiply", put_text("a", "10 20 2\n"), put_text("b", "20 5 3\n7 20 4\n"), "-o",
         "c.csv");
    check_reads("c.csv", NULL, "10>5=6");
}

Test(commands, kernel_prints_and_compiles)
{
    check_contains(WEFT(0, "kernel", "min.plus.fp32", "--backend", "cuda").out, "GB_DOT_MERGE");
    check_contains(WEFT(0, "kernel", "--list").out, "pull_tiles");
    if (test_path() != PATH_CPU_JIT)
        return;
    const char *json = WEFT(0, "kernel", paths_header, "--arch", "cpu", "--json", "-o", "k.c").out;
    cr_assert_gt(json_number(json, "bytes"), 0);
    check_file_contains("k.c", "paths_multiply");
}
