/* This folder is written on the public headers alone, as a user's program would be. */
#ifndef GRAPH_STEPS_H
#define GRAPH_STEPS_H

#include "weft.h"

/* For a function that has an `info` variable and a cleanup label `done`. */
#define STEP(call)                          \
    do {                                    \
        if ((info = (call)) != GrB_SUCCESS) \
            goto done;                      \
    } while (0)

#endif
