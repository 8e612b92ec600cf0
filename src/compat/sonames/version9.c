/* libgraphblas.so.9. Its symbols are libweft's, which the loader finds through it, but for the
 * iterator's. Loading it makes the library answer as SuiteSparse 9 does. */
#include "api/interface.h"

enum { VERSION9_JIT_ERROR = -1001, VERSION9_GPU_ID = 7088 };

static const struct interface version9 = {
    .version = {9, 4, 5},
    .date = "Feb 20, 2025",
    .jit_error = (GrB_Info)VERSION9_JIT_ERROR,
    .gpu_error = GrB_PANIC, /* it has no code for that */
    .gpu_id_field = VERSION9_GPU_ID,
    .has_quirks = true,
};

__attribute__((constructor)) static void answer_as_version9(void)
{
    GB_interface_use(&version9);
}
