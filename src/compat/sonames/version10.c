/* libgraphblas.so.10. All its symbols are libweft's, which the loader finds through it. */
#include "GraphBLAS/constants.h"
#include "api/interface.h"

static const struct interface version10 = {
    .version = {GxB_IMPLEMENTATION_MAJOR, GxB_IMPLEMENTATION_MINOR, GxB_IMPLEMENTATION_SUB},
    .date = GxB_IMPLEMENTATION_DATE,
    .jit_error = GxB_JIT_ERROR,
    .gpu_error = GxB_GPU_ERROR,
    .has_quirks = true,
};

__attribute__((constructor)) static void answer_as_version10(void)
{
    GB_interface_use(&version10);
}
