/* Whole programs, which never call GrB_init: the same source linked to Weft and to a peer, and the
 * demo. MKL is looked for in $PEERS. */
#include "support/shell.h"

#include <string.h>

static void start(void)
{
    make_shell_folder();
    if (test_path() != PATH_GENERIC && !long_tests())
        cr_skip_test("they use every type, so other paths are left to the long tests");
}

TestSuite(blas_relink, .init = start, .fini = remove_shell_folder);

#define CLIENTS "$SOURCE/tests/blas/clients"
#define WEFT " -L$BUILD -Wl,-rpath,$BUILD "
#define MKL " -L$PEERS/lib -Wl,-rpath,$PEERS/lib -lmkl_rt "

Test(blas_relink, the_standards_results_are_librsbs)
{
    if (shell("echo '#include <rsb.h>' | cc -E -x c -") != 0)
        cr_skip_test("librsb is not installed");
    check_shell(0, "", "cc -DWITH_RSB " CLIENTS "/standard.c -lrsb -o peer && ./peer >expected");
    check_shell(0, "z level 1",
                "cc -I$SOURCE/include " CLIENTS "/standard.c" WEFT
                "-lweft -o ours && ./ours >found && diff expected found && tail -1 found");
}

Test(blas_relink, both_integer_widths_give_the_same_results)
{
    check_shell(0, "",
                "cc -I$SOURCE/include/mkl " CLIENTS "/mkl.c" WEFT
                "-lweft_mkl -o narrow && ./narrow >expected");
    check_shell(
        0, "z mm",
        "cc -DMKL_ILP64 -I$SOURCE/include/mkl " CLIENTS "/mkl.c" WEFT
        "-lweft_mkl_ilp64 -o wide && ./wide >found && diff expected found && tail -1 found");
}

/* One object file, compiled with MKL's own header. */
Test(blas_relink, mkls_results_are_mkls)
{
    if (shell("test -f $PEERS/include/mkl_spblas.h") != 0)
        cr_skip_test("there is no MKL in $PEERS");
    check_shell(0, "",
                "cc -c -I$PEERS/include " CLIENTS "/mkl.c && cc mkl.o" MKL
                "-o peer && MKL_THREADING_LAYER=SEQUENTIAL ./peer >expected");
    check_shell(
        0, "weft: mkl_sparse_z_mm",
        "cc mkl.o" WEFT "-Wl,--no-as-needed -lweft_mkl" MKL
        "-o ours && WEFT_TRACE=1 ./ours >found 2>trace && diff expected found && tail -1 trace");
}

Test(blas_relink, entries_lie_in_mkls_order)
{
    if (shell("test -f $PEERS/include/mkl_spblas.h") != 0)
        cr_skip_test("there is no MKL in $PEERS");
    check_shell(0, "",
                "cc -c -I$PEERS/include " CLIENTS "/mkl_order.c && cc mkl_order.o" MKL
                "-o peer && MKL_THREADING_LAYER=SEQUENTIAL ./peer >expected");
    check_shell(0, "ordered",
                "cc mkl_order.o" WEFT "-lweft_mkl -o ours && ./ours >found && "
                "diff expected found && tail -1 found");
}

/* The first program takes no name from MKL itself, so the linker leaves MKL out of it. */
Test(blas_relink, solvers_are_passed_on_to_mkl)
{
    if (shell("test -f $PEERS/include/mkl_spblas.h") != 0)
        cr_skip_test("there is no MKL in $PEERS");
#define SOLVE(options)                                                                            \
    "cc -I$PEERS/include " CLIENTS "/mkl_solvers.c" WEFT "-Wl,--as-needed -lweft_mkl" MKL options \
    " && MKL_THREADING_LAYER=SEQUENTIAL WEFT_TRACE=1 ./a.out 2>&1"
    check_shell(0, "1.0000 2.0000 3.0000", SOLVE(""));
    check_shell(0, "1.0000 2.0000 3.0000 6.0000", SOLVE("-DWITH_EIGENVALUES"));
    cr_assert(strstr(shell_output, "mkl_sparse_d_ev passed on to MKL"), "%s", shell_output);
}

Test(blas_relink, fortran_shares_handles_with_c)
{
    if (shell("command -v gfortran") != 0)
        cr_skip_test("gfortran is not installed");
    check_shell(0, "", "cc -c -I$SOURCE/include -I$SOURCE/include/mkl " CLIENTS "/crossing.c");
    check_shell(0, "all is well",
                "gfortran -std=f2008 $BUILD/include/blas_sparse.f90 " CLIENTS
                "/forum.f90 crossing.o" WEFT "-lweft_mkl -lweft && ./a.out");
    check_shell(0, "9 17 6 35 68",
                "gfortran " CLIENTS "/mkl.f90 crossing.o" WEFT "-lweft_mkl -lweft && ./a.out");
}

Test(blas_relink, every_routine_has_its_fortran_name)
{
    check_shell(
        0, "MKL_SPARSE_D_MV",
        "nm -Dj --defined-only $BUILD/libweft_mkl.so >names && grep ^MKL names | sort >upper"
        " && grep '^mkl.*[^_]$' names | tr a-z A-Z | sort | diff - upper && grep -x "
        "MKL_SPARSE_D_MV upper");
}

Test(blas_relink, the_demo_converges)
{
    check_shell(0, "1728 unknowns", "$BUILD/demo/conjugate_gradient lap3d:12");
    const char *error = strstr(shell_output, "largest error ");
    cr_assert(error && strtod(error + strlen("largest error "), NULL) < 1e-6, "%s", shell_output);
    check_shell(1, "did not converge",
                "printf '%%%%MatrixMarket matrix coordinate real general\\n1 1 1\\n1 1 -1\\n' "
                ">a.mtx && $BUILD/demo/conjugate_gradient a.mtx");
}
