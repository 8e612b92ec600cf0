/* Matrices that are cut into blocks of rows over a team of processes, which are called its ranks.
 * docs/mpi.md says which calls take such a matrix. weft/mpi.h makes a team of an MPI communicator.
 *
 * Every rank holds every vector and scalar whole, and so any matrix of one column. A call that has
 * a distributed matrix among its arguments is collective: all ranks must make it, in the same order
 * and from one thread each, and all get the same status and message. */
#ifndef WEFT_DISTRIBUTED_H
#define WEFT_DISTRIBUTED_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A must be the same on every rank, and each keeps only its own rows of it. An empty A can then be
 * given to GrB_Matrix_build, with any tuples on any rank. */
GrB_Info weft_distribute(GrB_Matrix A);

/* A new ordinary matrix with all of A's entries, on every rank. */
GrB_Info weft_gather(GrB_Matrix *whole, GrB_Matrix A);

/* A new ordinary matrix of A's size, with only the rows from *first to *end - 1 that this rank
 * holds. It shares A's memory. This call is not collective, and any result may be NULL. */
GrB_Info weft_own_rows(GrB_Matrix *block, GrB_Index *first, GrB_Index *end, GrB_Matrix A);

/* Waits until every rank has called it, and gives all of them the first failure, with its message.
 * Meanwhile the other ranks' collective calls fail in that way, and do not wait for this one. So a
 * rank that has failed by itself, say in a call on vectors, should come straight here. */
GrB_Info weft_agree(GrB_Info own);

/* The rest is for a library that carries the messages. */

typedef struct {
    void *at;
    size_t bytes; /* 0 if there is no message */
} weft_message;

/* The functions are collective, and return false if the messages cannot be carried. */
typedef struct {
    int rank;
    int size;
    int place;   /* among the ranks on this machine, which take its GPUs in turn */
    int threads; /* this rank's share of the processors, or 0 if they are all its own */
    void *context;

    /* `all` gets the bytes of each rank in order. */
    bool (*all_gather)(void *context, const void *own, void *all, size_t bytes);

    /* Both lists go by rank. Each receiver knows the size of what it will get. */
    bool (*exchange)(void *context, const weft_message *sends, const weft_message *receives);

    /* Memory that all the ranks share, through which large vectors then go; or NULL on all. */
    void *window;
    size_t window_bytes;
} weft_team;

/* Neither sends anything, nor needs the library to be started. While there is a team, weft_read and
 * weft_generate are collective, and make distributed matrices. Afterwards those can only be freed.
 */
GrB_Info weft_join_team(const weft_team *team);
GrB_Info weft_leave_team(void);

#ifdef __cplusplus
}
#endif

#endif
