/* Where and how calls run. Each setting starts from the environment variable named beside it, and
 * holds for the whole process. Change settings while no other thread is inside the library. */
#ifndef WEFT_SETTINGS_H
#define WEFT_SETTINGS_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WEFT_BACKEND_AUTO, /* wherever the call is estimated to finish first, copies included */
    WEFT_BACKEND_CPU,
    WEFT_BACKEND_CUDA /* every call, whatever its size; an error without a GPU */
} weft_backend;

typedef enum {
    WEFT_JIT_AUTO, /* compile a kernel in the background, once its work repays that */
    WEFT_JIT_ALWAYS,
    WEFT_JIT_OFF,
    WEFT_JIT_CACHED, /* use the kernels that are loaded or on disk, and compile none */
    WEFT_JIT_WARM    /* as ALWAYS, but for other machines and users too: see `weft warm` */
} weft_jit;

/* The methods of multiplying. A forced one is used wherever it can compute the product. */
typedef enum {
    WEFT_STRATEGY_AUTO,
    WEFT_STRATEGY_DOT_MERGE,  /* masked dot products by merge path */
    WEFT_STRATEGY_DOT_SEARCH, /* by binary search of the short row in the long one */
    WEFT_STRATEGY_DOT_HASH,   /* by holding the long row in a table */
    WEFT_STRATEGY_DOT_DENSE,  /* of a sparse row with a dense one */
    WEFT_STRATEGY_PULL_ROWS,  /* matrix times dense vector, a few lanes to a row */
    WEFT_STRATEGY_PULL_TILES, /* the same, in equal tiles of entries */
    WEFT_STRATEGY_PUSH,       /* scatter products into a dense result with atomics */
    WEFT_STRATEGY_SPARSE_DENSE,
    WEFT_STRATEGY_ROW_HASH,   /* the general product, each row gathered in a hash table */
    WEFT_STRATEGY_ROW_BITMAP, /* the same, in a bitmap over its span of columns */
    WEFT_STRATEGY_SORT        /* expand, sort and reduce, in batches */
} weft_strategy;

GrB_Info weft_set_backend(weft_backend backend);     /* WEFT_BACKEND */
GrB_Info weft_set_jit(weft_jit jit);                 /* WEFT_JIT */
GrB_Info weft_set_cache_dir(const char *path);       /* WEFT_CACHE_DIR */
GrB_Info weft_set_compiler(const char *program);     /* WEFT_CC */
GrB_Info weft_set_threads(int threads);              /* WEFT_THREADS; 0 for OpenMP's default */
GrB_Info weft_set_trace(int level);                  /* WEFT_TRACE: 1 calls, 2 kernels too */
GrB_Info weft_set_deterministic(bool deterministic); /* WEFT_DETERMINISTIC */
GrB_Info weft_set_strategy(weft_strategy strategy);  /* WEFT_STRATEGY */
GrB_Info weft_set_wide_indices(bool wide);           /* WEFT_WIDE_INDICES: always 64 bits */
GrB_Info weft_set_device_memory_limit(size_t bytes); /* WEFT_DEVICE_MEMORY; 0 for no limit */

/* Overrides WEFT_BACKEND for the threads that engage the context. WEFT_BACKEND_AUTO lifts that. */
GrB_Info weft_context_set_backend(GxB_Context context, weft_backend backend);

#ifdef __cplusplus
}
#endif

#endif
