/* Ordering the library's work on the GPU against a program's own streams. */
#ifndef RUNTIME_STREAMS_H
#define RUNTIME_STREAMS_H

#include "GraphBLAS/handles.h"

#define LIBRARY_STREAM NULL

/* Later work on `waiter` starts only once all that is now on `first` is done. It starts the GPU. */
GrB_Info stream_follow(void *waiter, void *first);

#endif
