/* Takes the place of cusparse.c in a build without the CUDA Toolkit. */
#include "engines/engine.h"

/* Never used, since it cannot be opened. */
const struct engine cusparse_engine = {0};

bool cusparse_open(char version[MESSAGE_BYTES])
{
    version[0] = '\0';
    return fail("the benchmark was built without the CUDA Toolkit");
}

double device_copy_bandwidth(void)
{
    return 0;
}
