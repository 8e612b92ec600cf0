/* The benchmark as a command: what it reports, and that it outlives its peers. Nothing is timed. */
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

SHELL_SUITE(bench);

static void require_benchmarks(void)
{
    if (access(WEFT_BUILD_DIR "/weft_bench", X_OK) != 0)
        cr_skip_test("built without WEFT_BENCH");
}

static void bench(int status, const char *arguments)
{
    require_benchmarks();
    char line[1024];
    snprintf(line, sizeof line, "\"$BUILD/weft_bench\" --shrink 30 --repeats 1 --threads 1 %s",
             arguments);
    cr_assert_eq(shell(line), status, "%s:\n%s", arguments, shell_output);
}

static void expect(const char *words)
{
    cr_assert_not_null(strstr(shell_output, words), "no \"%s\" in:\n%s", words, shell_output);
}

/* A peer that has MKL's names, and runs `statement` in place of a product. */
static void make_faulty_peer(const char *statement)
{
    char line[1024];
    snprintf(line, sizeof line,
             "{ for name in MKL_Set_Interface_Layer MKL_Set_Threading_Layer MKL_Set_Num_Threads "
             "MKL_Get_Version_String; do echo \"int $name(void) { return 0; }\"; done; "
             "for name in s_create_csr s_export_csr destroy set_mv_hint set_mm_hint optimize order "
             "spmm s_mm; do echo \"int mkl_sparse_$name(void) { return 0; }\"; done; "
             "echo 'int mkl_sparse_s_mv(void) { %s; return 0; }'; "
             "} | cc -shared -fPIC -x c -o peer.so -",
             statement);
    cr_assert_eq(shell(line), 0, "%s", shell_output);
}

Test(bench, reports_a_faulty_peer_and_goes_on)
{
    static const struct {
        const char *statement;
        int status;
        const char *words;
    } cases[] = {
        {"", 1, "mkl DIFFERS: 0 entries against Weft's"},
        {"return 5", 0, "mkl FAILED: mkl_sparse_s_mv returned 5"},
        {"__builtin_abort()", 0, "mkl FAILED: Aborted"},
    };
    on_one_path();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        make_faulty_peer(cases[k].statement);
        bench(cases[k].status, "--without ss9,ss10 --mkl ./peer.so cpu-shape/banded/spmv tiny/add");
        expect(cases[k].words);
        expect("tiny/add: banded:10; 30 entries in");
    }
}

Test(bench, runs_a_users_matrix_beside_a_missing_one)
{
    on_one_path();
    shell("printf '%s\\n' '%%MatrixMarket matrix coordinate pattern general' '2 3 2' '1 3' '2 1' "
          ">'a\"<.mtx'");
    bench(1, "--without peers --matrix gone.mtx --matrix a*.mtx --json b.json --chart b.svg cpu");
    expect("cpu/gone.mtx/spmv: weft FAILED");
    expect("cpu/a\"<.mtx/spmm: a\"<.mtx; 2 entries in, 64 out");
    expect("the matrix is not square");
    cr_assert_eq(shell("cat b.json b.svg"), 0);
    expect("\"name\": \"cpu/a\\u0022<.mtx/transpose\"");
    expect("</svg>");
}

Test(bench, compares_the_back_ends)
{
    if (!on_device())
        cr_skip_test("needs a device");
    bench(0, "--without peers gpu/transpose sweep/spmv/1e2");
    expect("unchecked cuda: ");
    expect("agrees    cuda: ");
    expect("Rows: 2 run, 1 of them unchecked, 0 skipped");
}

Test(bench, refuses_bad_usage)
{
    static const char *const cases[][2] = {{"no/such/row", "no row matches \"no/such/row\""},
                                           {"--threads 0", "from 1 to 4096"},
                                           {"--without weft", "--without names \"weft\""},
                                           {"--strategy fast", "--strategy is \"fast\""}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        bench(2, cases[k][0]);
        expect(cases[k][1]);
    }
}

Test(bench, of_the_blas_refuses_a_pattern_that_names_no_row)
{
    require_benchmarks();
    check_shell(2, "no row matches \"cpu/mx\"", "\"$BUILD/weft_blas_bench\" cpu/mx");
}

/* As PyPI installs it, MKL has only a name with a version. */
Test(bench, of_the_blas_finds_mkl_by_its_versioned_name_and_says_why_it_is_left_out)
{
    require_benchmarks();
    on_one_path();
    check_shell(0, "MKL is left out: ./lib/libmkl_rt.so.2",
                "mkdir lib && touch lib/libmkl_rt.so.2 && "
                "PEERS=. \"$BUILD/weft_blas_bench\" --threads 1 --shrink 30 cpu/borrowed/mv");
}
