/* Memory that the ranks of one machine share. */
#ifndef MPI_WINDOW_H
#define MPI_WINDOW_H

#include <mpi.h>

enum { WINDOW_BYTES = 16 << 20 }; /* a container often has only 64 MB of such memory */

/* Collective. If any rank cannot have the window, all get NULL. */
__attribute__((visibility("hidden"))) void *window_open(MPI_Comm machine);

/* It accepts NULL. */
__attribute__((visibility("hidden"))) void window_close(void *window);

#endif
