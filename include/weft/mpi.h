/* Weft on the ranks of an MPI job; see docs/mpi.md. Link with libweft_mpi. */
#ifndef WEFT_MPI_H
#define WEFT_MPI_H

#include <mpi.h>

#include "weft.h"
#include "weft/distributed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes the communicator's ranks a team, and gives each its own GPU and its share of the
 * processors. Call it before GrB_init. If MPI is not yet started, this starts it, and ends it at
 * exit. */
GrB_Info weft_mpi_init(MPI_Comm communicator);

/* Waits for the other ranks, as weft_agree does, and ends the team. A program that has started MPI
 * itself calls this before MPI_Finalize. */
GrB_Info weft_mpi_finalize(void);

#ifdef __cplusplus
}
#endif

#endif
