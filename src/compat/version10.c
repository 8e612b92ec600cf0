/* libgraphblas.so.10. All its symbols are libweft's, which the loader finds through it. */
#include "api/interface.h"

__attribute__((constructor)) static void answer_as_version10(void)
{
    GB_interface_use(NULL);
}
