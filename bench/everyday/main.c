/* weft_everyday: the worker of bench/everyday/everyday.py. It prints a line as it begins a row, and
 * another with its time and checksum. */
#include "everyday.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

enum { LEAST_SCALE = 8, MOST_SCALE = 26 };

GrB_Index n;

void require(GrB_Info info, const char *call)
{
    const char *message = "";
    if (info >= GrB_SUCCESS)
        return;
    if (timer_settings.is_weft)
        weft_last_error(&message);
    fprintf(stderr, "%.40s... returned %d. %s\n", call, info, message);
    exit(EXIT_FAILURE);
}

static bool is_answered_by_weft(void)
{
    Dl_info calls;
    Dl_info weft;
    return dladdr(dlsym(RTLD_DEFAULT, "GrB_mxm"), &calls) &&
           dladdr(dlsym(RTLD_DEFAULT, "weft_last_call"), &weft) &&
           calls.dli_fbase == weft.dli_fbase;
}

static void start_peer(void)
{
    int32_t version[3];
    int32_t control;
    OK(GrB_Global_set_String(GrB_GLOBAL, "cc", GxB_JIT_C_COMPILER_NAME));
    OK(GrB_Global_set_String(GrB_GLOBAL, PEER_JIT_FLAGS, GxB_JIT_C_COMPILER_FLAGS));
    OK(GrB_Global_set_String(GrB_GLOBAL, "-shared", GxB_JIT_C_LINKER_FLAGS));
    OK(GrB_Global_set_String(GrB_GLOBAL, PEER_JIT_LIBRARIES, GxB_JIT_C_LIBRARIES));
    OK(GrB_Global_set_INT32(GrB_GLOBAL, GxB_JIT_ON, GxB_JIT_C_CONTROL));
    OK(GrB_Global_get_INT32(GrB_GLOBAL, &control, GxB_JIT_C_CONTROL));
    OK(GrB_Global_get_INT32(GrB_GLOBAL, &version[0], GrB_LIBRARY_VER_MAJOR));
    OK(GrB_Global_get_INT32(GrB_GLOBAL, &version[1], GrB_LIBRARY_VER_MINOR));
    OK(GrB_Global_get_INT32(GrB_GLOBAL, &version[2], GrB_LIBRARY_VER_PATCH));
    printf("library\tSuiteSparse %d.%d.%d, %s\n", version[0], version[1], version[2],
           control == GxB_JIT_ON ? "with its JIT" : "with no JIT");
}

int main(int count, char **words)
{
    long scale = count < 4 ? 0 : strtol(words[2], NULL, 10);
    if (scale < LEAST_SCALE || scale > MOST_SCALE) {
        fprintf(stderr,
                "usage: weft_everyday blocking|nonblocking SCALE SECONDS [ROW]...\n"
                "SCALE is from %d to %d. With no row, it lists them.\n",
                LEAST_SCALE, MOST_SCALE);
        return 2;
    }
    n = (GrB_Index)1 << scale;
    timer_settings = (struct timer_settings){words + 4, (unsigned)strtoul(words[3], NULL, 10),
                                             is_answered_by_weft()};
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(GrB_init(strcmp(words[1], "blocking") == 0 ? GrB_BLOCKING : GrB_NONBLOCKING));
    if (timer_settings.is_weft)
        printf("library\tWeft\n");
    else
        start_peer();
    time_updates();
    time_entrywise();
    time_products();
    time_structure();
    if (timer_settings.is_weft) {
        time_chains();
        time_streaming();
    }
    OK(GrB_finalize());
    return EXIT_SUCCESS;
}
