/* A problem, and the steps through which any library is timed on it. */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "tuples.h"

#include <weft.h>

enum workload {
    MASKED_DOT,    /* C<M> = A*B' */
    SPMV,          /* y = A*x, with x full */
    SPARSE_DENSE,  /* C = A*X, with X full */
    SDDMM,         /* C<A> = X*Y', with X and Y full */
    PRODUCT,       /* C = A*B */
    TRANSPOSE,     /* C = A' */
    BUILD,         /* C from A's tuples */
    ADD,           /* C = A + B */
    MULTIPLY,      /* C = A .* B */
    SELECT,        /* C = the entries of A above 1, which is half of them */
    APPLY,         /* C = -A */
    REDUCE,        /* the sum of A */
    MASKED_ASSIGN, /* C<A> = 1, into a bitmap */

    /* On the graph of a symmetric A. */
    BFS,
    BFS_PARENTS,
    PAGERANK,
    SHORTEST_PATHS,
    COMPONENTS,
    TRIANGLES,
    BETWEENNESS,
};

static inline bool is_graph_algorithm(enum workload workload)
{
    return workload >= BFS;
}

enum semiring {
    PLUS_TIMES,
    PLUS_TIMES_FP64,
    PLUS_PAIR,
    MIN_PLUS,
    MAX_MIN,
    MIN_PLUS_TEXT, /* given as a user's C text */
    MAX_MIN_TEXT,
    UNSEEN_TEXT, /* min.plus under names that no earlier run has compiled */
    SEMIRINGS
};

struct problem {
    enum workload workload;
    enum semiring semiring;
    const struct tuples *a;
    const struct tuples *b;
    const struct tuples *mask;
    int64_t dense_width;   /* of X and Y; 1 for x */
    bool by_weft_function; /* Weft runs its own graph algorithm, and not the peer's calls */
};

static inline size_t value_size_of(enum semiring semiring)
{
    return semiring == PLUS_TIMES_FP64 ? sizeof(double) : sizeof(float);
}

/* Whether cuSPARSE and MKL have the algebra and the indices for it. */
static inline bool is_plain_arithmetic(const struct problem *problem)
{
    return problem->semiring <= PLUS_TIMES_FP64 && fits_csr(problem->a) && fits_csr(problem->b);
}

/* Which library an engine should drive, and how. */
struct setup {
    int library;
    weft_backend backend;
    weft_strategy strategy;
    weft_jit jit;
    bool reload; /* start from a new copy of the inputs: on the host, with no plans */
};

/* What is known of a run besides its time. */
struct observation {
    size_t peak_bytes;   /* inputs, workspace and result, on the side that ran; 0 if unknown */
    size_t bytes_copied; /* between the host and the device */
    int64_t result_entries;
    char method[MESSAGE_BYTES];
};

/* Every step returns false, with a message, if it fails. Only `run` is timed. */
struct engine {
    bool (*can_solve)(const struct problem *problem);      /* NULL if it can solve all */
    int (*algorithm_count)(const struct problem *problem); /* NULL if it chooses for itself */
    size_t state_size; /* of the zeroed record that the other steps are given */

    bool (*prepare)(void *state, const struct problem *problem, const struct setup *setup);
    bool (*choose)(void *state, int algorithm);                    /* may be NULL */
    bool (*reset)(void *state);                                    /* before a run; may be NULL */
    bool (*run)(void *state);                                      /* to completion */
    bool (*observe)(void *state, struct observation *observation); /* after a run */
    bool (*result)(void *state, struct tuples *result);
    void (*release)(void *state); /* even if `prepare` failed */
};

extern const struct engine graphblas_engine;
extern const struct engine graph_engine;
extern const struct engine cusparse_engine;
extern const struct engine mkl_engine;

/* Each opens a peer, and describes its version. */
bool cusparse_open(char version[MESSAGE_BYTES]);
bool mkl_open(const char *path, int threads, char version[MESSAGE_BYTES]);

/* Bytes read and written per second by a large copy within the GPU; 0 if it cannot be had. */
double device_copy_bandwidth(void);

#endif
