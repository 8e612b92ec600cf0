/* The iterator functions over version 9's struct, whose indices all have 64 bits. */
#include "GraphBLAS/handles.h"

#define GB_ITERATOR_OF_VERSION_9

struct GB_Iterator_opaque {
    int64_t pstart;
    int64_t pend;
    int64_t p;
    int64_t k;
    size_t header_size;
    int64_t pmax;
    int64_t avlen;
    int64_t avdim;
    int64_t anvec;
    const uint64_t *Ap;
    const uint64_t *Ah;
    const int8_t *Ab;
    const uint64_t *Ai;
    const void *Ax;
    size_t type_size;
    int A_sparsity;
    bool iso;
    bool by_col;
};

static inline const uint64_t *GB_Iterator_starts(const struct GB_Iterator_opaque *iterator)
{
    return iterator->Ap;
}

static inline const uint64_t *GB_Iterator_lines(const struct GB_Iterator_opaque *iterator)
{
    return iterator->Ah;
}

static inline GrB_Index GB_Iterator_sparse_index(const struct GB_Iterator_opaque *iterator)
{
    return iterator->Ai[iterator->p];
}

enum { NEEDS_WIDE_INDICES = true };

#include "compat/iterator_moves.h"

static void point_at(GxB_Iterator iterator, const struct host_arrays *arrays)
{
    iterator->Ap = arrays->starts;
    iterator->Ah = arrays->lines;
    iterator->Ai = arrays->indices;
}
