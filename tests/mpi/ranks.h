/* Tests that every rank runs. MPI starts once in a process, so a job runs one test. */
#ifndef TESTS_RANKS_H
#define TESTS_RANKS_H

#include "support/allocator.h"
#include "weft/mpi.h"

/* It has no .fini: a rank whose test has failed must exit without waiting for the others. */
#define RANKS_TEST(suite, body) \
    Test(suite, body)           \
    {                           \
        start_ranks();          \
        body();                 \
        finish_ranks();         \
    }

extern int rank;
extern int ranks;

/* The library has the counting allocator. */
void start_ranks(void);
void finish_ranks(void);

/* These two go straight to MPI, and so check Weft's own agreement from outside. */
int64_t sum_of_ranks(int64_t own);

/* Ends the test unless every rank has this status and, if it is an error, the same message. */
void check_agreed(GrB_Info info);

/* In the current folder, by rank 0; the others wait for it. Each returns the name. */
char *write_on_first(char *name, const char *text);
char *convert_on_first(const char *source, char *name);

bool is_distributed(GrB_Matrix A);

/* Ends the test unless A, once gathered, has the type and the entries of the ordinary B. */
void check_same(GrB_Matrix A, GrB_Matrix B, const char *what);

#endif
