/* What the demos do about a failed call: say why, and stop. */
#ifndef DEMO_MUST_H
#define DEMO_MUST_H

#include <weft.h>

static inline void must(GrB_Info info)
{
    const char *message;
    if (info == GrB_SUCCESS)
        return;
    weft_last_error(&message);
    fprintf(stderr, "failed with %d: %s\n", info, message);
    exit(EXIT_FAILURE);
}

#endif
