/* The driver of bench/everyday, on its own program and on a script that tells of fixed times. */
#include "support/shell.h"

#include <stdlib.h>
#include <string.h>

SHELL_SUITE(bench_everyday);

#define DRIVER "python3 -B \"$SOURCE/bench/everyday/everyday.py\" --threads 1 --backend cpu "

/* Weft is four times as fast as the peer, but for the rows that are named for a fault. */
static const char script[] = "#!/bin/sh\n"
                             "shift 3\n"
                             "[ $LD_PRELOAD ] && side=Peer || side=Weft\n"
                             "printf 'library\\t%s\\n' $side\n"
                             "[ $# = 0 ] && exec printf 'row\\t%s\\n' lost slow wrong good\n"
                             "for row; do\n"
                             "  printf 'row\\t%s\\n' $row\n"
                             "  case $row/$side in\n"
                             "  lost/Weft) echo 'out of memory' >&2; exit 1 ;;\n"
                             "  slow/Weft) kill -ALRM $$ ;;\n"
                             "  wrong/Weft) printf 'time\\t1\\t6\\n' ;;\n"
                             "  */Weft) printf 'time\\t0.1\\t5\\n' ;;\n"
                             "  *) printf 'time\\t0.4\\t5\\n' ;;\n"
                             "  esac\n"
                             "done\n";

static void need_the_benchmark(void)
{
    on_one_path();
    if (shell("test -x \"$BUILD/weft_everyday\" && command -v python3") != 0)
        cr_skip_test("needs WEFT_BENCH and Python");
    unsetenv("PEERS");
}

Test(bench_everyday, counts_only_rows_that_agree_and_goes_on_after_a_failure)
{
    need_the_benchmark();
    setenv("SCRIPT", script, 1);
    check_shell(0, "",
                "printf %s \"$SCRIPT\" >worker && chmod +x worker && "
                "echo 'int peer;' | cc -shared -fPIC -x c -o peer.so -");
    check_shell(1, "2 large rows: geometric mean 0.4 (target 2.5); 1 under the floor",
                DRIVER "--program ./worker --peer peer.so --size large");
    cr_assert(strstr(shell_output, "out of memory") && strstr(shell_output, "the results differ"));
    check_shell(0, "geometric mean 4", DRIVER "--program ./worker --peer peer.so good");
    check_shell(2, "no row fits", DRIVER "--program ./worker god");
}

Test(bench_everyday, every_row_runs)
{
    need_the_benchmark();
    check_shell(0, "tiles/concat-stack", DRIVER "--program \"$BUILD/weft_everyday\" --size small");
    check_shell(0, "half/fp16-by-32",
                DRIVER "--program \"$BUILD/weft_everyday\" --scale 8 'chain/*32*' chain/entrywise "
                       "'chain/*grid*' 'half/*32'");
}
