/* libweft_cusparse under `weft run`. On a GPU it stands in front of cuSPARSE itself, and on the
 * stand-in in front of a mock that computes nothing. */
#include "support/shell.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "$SOURCE/tests/blas/cusparse"
#define CC "cc -O1 -w -D_GNU_SOURCE -I$SOURCE/src -I$SOURCE/include "
#define TOOLKIT "${CUDA_HOME:-/usr/local/cuda}"
#define WITH_HEADER "-I" TOOLKIT "/include -include cusparse.h "
#define RUN "WEFT_TRACE=1 $BUILD/weft run ./client "
#define ALWAYS "WEFT_CUSPARSE=always " RUN

static void require_toolkit(void)
{
    if (shell("test -f " TOOLKIT "/include/cusparse.h") != 0)
        cr_skip_test("the CUDA Toolkit is not installed");
}

static void build_client(void)
{
    make_shell_folder();
    if (!on_device())
        cr_skip_test("it needs a GPU or the stand-in");
    if (test_path() == PATH_STAND_IN) {
        check_shell(0, "",
                    CC "-shared -fPIC " FOLDER "/mock.c -Wl,-soname,libcusparse.so.12 "
                       "-Wl,--default-symver -o libcusparse.so.12 && " CC FOLDER
                       "/client.c libcusparse.so.12 -Wl,-rpath,$PWD -ldl -o client");
        return;
    }
    require_toolkit();
    check_shell(0, "",
                CC WITH_HEADER FOLDER "/client.c -L" TOOLKIT "/lib64 -Wl,-rpath," TOOLKIT
                                      "/lib64 -lcusparse -ldl -o client");
}

TestSuite(blas_cusparse, .init = build_client, .fini = remove_shell_folder);

static void check_trace(const char *words)
{
    char line[256];
    snprintf(line, sizeof line, "grep -m1 -F \"%s\" trace", words);
    check_shell(0, words, line);
}

Test(blas_cusparse, every_choice_gives_cusparses_results)
{
    bool is_real = test_path() != PATH_STAND_IN;
    for (const char *letter = is_real || long_tests() ? "sd" : "s"; *letter; letter++) {
        char line[256];
        int cases = is_real ? 400 : 24;
        snprintf(line, sizeof line, "./client %c %d", *letter, cases);
        if (is_real)
            check_shell(0, "done", line);
        snprintf(line, sizeof line, ALWAYS "%c %d 2>trace && ! grep 'passed on' trace", *letter,
                 cases);
        check_shell(0, "done", line);
        check_trace("cusparseSpGEMM_copy on cuda");
    }
}

Test(blas_cusparse, a_routine_that_is_looked_up_in_cusparse_is_taken_over_too)
{
    check_shell(0, "SpMM: 1 right", ALWAYS "s 1 sought 2>trace");
    check_trace("cusparseSpMM on cuda");
}

Test(blas_cusparse, small_calls_are_passed_on_without_loading_weft)
{
    check_shell(0, "done",
                "WEFT_TRACE=1 $BUILD/weft run env LD_DEBUG=files ./client s 2 2>trace && ! grep "
                "'libweft\\.so' trace");
    check_trace("cusparseSpMM passed on to cuSPARSE: Weft is no faster");
    check_shell(0, "done", "WEFT_CUSPARSE=off " RUN "s 1 2>trace");
    check_trace("cusparseSpMM passed on to cuSPARSE: WEFT_CUSPARSE is");
}

Test(blas_cusparse, what_weft_cannot_do_is_passed_on)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("cuSPARSE itself makes no promise about these arrays");
    check_shell(0, "SpMM: 0 right, 1 refused; SDDMM: 1 right", ALWAYS "s 1 padded 2>trace");
    check_trace("cusparseSpGEMM_workEstimation passed on to cuSPARSE: the arrays have padding");
    check_shell(0, "SpGEMM: 0 right", ALWAYS "s 1 unsorted 2>trace");
    check_shell(0, "SpGEMM: 0 right", "WEFT_DEVICE_MEMORY=1024 " ALWAYS "s 1 2>trace");
    check_shell(0, "SpGEMM: 0 right", "WEFT_DETERMINISTIC=1 " ALWAYS "s 1 2>trace");
    check_shell(0, "SpMM: 0 right", "WEFT_BACKEND=cpu " ALWAYS "s 1 2>trace");
}

Test(blas_cusparse, a_product_is_taken_late_if_cusparse_refuses_it_or_finds_it_large)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("cuSPARSE itself does neither with a small product");
    check_shell(0, "SpGEMM: 2 right", "MOCK_POSE=short " RUN "s 2 2>trace");
    check_trace("cusparseSpGEMM_workEstimation on cuda");
    check_shell(0, "SpGEMM: 2 right",
                "MOCK_POSE=counting " RUN "s 2 2>trace && ! grep 'workEstimation on' trace");
}

Test(blas_cusparse, the_declarations_are_cusparses)
{
    require_toolkit();
    check_shell(0, "", CC WITH_HEADER "-fsyntax-only -x c " FOLDER "/rest.h");
}
