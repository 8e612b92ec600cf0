/* Iterators over the rows, the columns or the entries of a matrix, and over a vector.
 *
 * Attach one, seek, and then step. While it is attached the object may be read, by any number of
 * threads and iterators, but not changed. A move returns GrB_SUCCESS at an entry, GrB_NO_VALUE in a
 * row or column that has no more, and GxB_EXHAUSTED past the end. Only attach checks its arguments.
 * The short steps are macros, and functions too. */
#ifndef GRAPHBLAS_ITERATOR_H
#define GRAPHBLAS_ITERATOR_H

#include "GraphBLAS/constants.h"
#include "GraphBLAS/typed.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GB_Iterator_opaque *GxB_Iterator;

/* The layout is fixed by programs that are already compiled. libgraphblas.so.9 brings its own, and
 * the three functions that read it. A line is a stored row or column. */
#ifndef GB_ITERATOR_OF_VERSION_9
struct GB_Iterator_opaque {
    int64_t pstart; /* the line's first slot */
    int64_t pend;
    int64_t p;
    int64_t k; /* which of the stored lines */
    size_t header_size;
    int64_t pmax;
    int64_t avlen; /* a line's length */
    int64_t avdim; /* the lines, stored or not */
    int64_t anvec; /* the stored lines */
    const uint32_t *Ap32;
    const uint64_t *Ap64;
    const uint32_t *Ah32;
    const uint64_t *Ah64;
    const uint32_t *Ai32;
    const uint64_t *Ai64;
    const int8_t *Ab;
    const void *Ax;
    size_t type_size;
    int A_sparsity;
    bool iso;
    bool by_col;
};

/* Weft's offsets and lists of lines always have 64 bits. */
static inline const uint64_t *GB_Iterator_starts(GxB_Iterator iterator)
{
    return iterator->Ap64;
}

static inline const uint64_t *GB_Iterator_lines(GxB_Iterator iterator)
{
    return iterator->Ah64;
}

static inline GrB_Index GB_Iterator_sparse_index(GxB_Iterator iterator)
{
    return iterator->Ai32 ? iterator->Ai32[iterator->p] : iterator->Ai64[iterator->p];
}
#endif

GrB_Info GxB_Iterator_new(GxB_Iterator *iterator);
GrB_Info GxB_Iterator_free(GxB_Iterator *iterator);

/* By rows. Attach gives GrB_NOT_IMPLEMENTED for a matrix that is stored by column. A hypersparse
 * matrix's unlisted rows are passed over; kount and kseek count only those that are stored. */
GrB_Info GxB_rowIterator_attach(GxB_Iterator iterator, GrB_Matrix A, GrB_Descriptor desc);
GrB_Index GxB_rowIterator_kount(GxB_Iterator iterator);
GrB_Info GxB_rowIterator_seekRow(GxB_Iterator iterator, GrB_Index row);
GrB_Info GxB_rowIterator_kseek(GxB_Iterator iterator, GrB_Index k);
GrB_Info GxB_rowIterator_nextRow(GxB_Iterator iterator);
GrB_Info GxB_rowIterator_nextCol(GxB_Iterator iterator);
GrB_Index GxB_rowIterator_getRowIndex(GxB_Iterator iterator);
GrB_Index GxB_rowIterator_getColIndex(GxB_Iterator iterator);

/* The same by columns. */
GrB_Info GxB_colIterator_attach(GxB_Iterator iterator, GrB_Matrix A, GrB_Descriptor desc);
GrB_Index GxB_colIterator_kount(GxB_Iterator iterator);
GrB_Info GxB_colIterator_seekCol(GxB_Iterator iterator, GrB_Index column);
GrB_Info GxB_colIterator_kseek(GxB_Iterator iterator, GrB_Index k);
GrB_Info GxB_colIterator_nextCol(GxB_Iterator iterator);
GrB_Info GxB_colIterator_nextRow(GxB_Iterator iterator);
GrB_Index GxB_colIterator_getColIndex(GxB_Iterator iterator);
GrB_Index GxB_colIterator_getRowIndex(GxB_Iterator iterator);

/* By entries, in the stored order. Each has a slot p below pmax; in a bitmap some slots have none.
 */
GrB_Info GxB_Matrix_Iterator_attach(GxB_Iterator iterator, GrB_Matrix A, GrB_Descriptor desc);
GrB_Index GxB_Matrix_Iterator_getpmax(GxB_Iterator iterator);
GrB_Info GxB_Matrix_Iterator_seek(GxB_Iterator iterator, GrB_Index p);
GrB_Info GxB_Matrix_Iterator_next(GxB_Iterator iterator);
GrB_Index GxB_Matrix_Iterator_getp(GxB_Iterator iterator);
void GxB_Matrix_Iterator_getIndex(GxB_Iterator iterator, GrB_Index *row, GrB_Index *column);

GrB_Info GxB_Vector_Iterator_attach(GxB_Iterator iterator, GrB_Vector v, GrB_Descriptor desc);
GrB_Index GxB_Vector_Iterator_getpmax(GxB_Iterator iterator);
GrB_Info GxB_Vector_Iterator_seek(GxB_Iterator iterator, GrB_Index p);
GrB_Info GxB_Vector_Iterator_next(GxB_Iterator iterator);
GrB_Index GxB_Vector_Iterator_getp(GxB_Iterator iterator);
GrB_Index GxB_Vector_Iterator_getIndex(GxB_Iterator iterator);

/* The current entry's value. Nothing is cast: the variant must be that of the object's type. */
#define GB_DECLARE_ITERATOR_GET(NAME, T) T GxB_Iterator_get_##NAME(GxB_Iterator iterator);
GB_FOR_EACH_TYPE(GB_DECLARE_ITERATOR_GET)
void GxB_Iterator_get_UDT(GxB_Iterator iterator, void *value);

/* The rest serves the macros, here and in programs compiled against SuiteSparse's header. */
GrB_Info GB_Iterator_attach(GxB_Iterator iterator, GrB_Matrix A, int format, GrB_Descriptor desc);
GrB_Info GB_Iterator_rc_seek(GxB_Iterator iterator, GrB_Index line, bool counts_stored_lines);
GrB_Info GB_Iterator_rc_bitmap_next(GxB_Iterator iterator);
GrB_Info GB_Vector_Iterator_bitmap_seek(GxB_Iterator iterator);

static inline GrB_Info GB_Iterator_settle_in_line(GxB_Iterator iterator)
{
    if (iterator->p >= iterator->pend)
        return GrB_NO_VALUE;
    return iterator->Ab ? GB_Iterator_rc_bitmap_next(iterator) : GrB_SUCCESS;
}

static inline GrB_Info GB_Iterator_next_in_line(GxB_Iterator iterator)
{
    iterator->p++;
    return GB_Iterator_settle_in_line(iterator);
}

static inline GrB_Info GB_Iterator_enter_line(GxB_Iterator iterator, GrB_Index k)
{
    if (k >= (GrB_Index)iterator->anvec) {
        iterator->pstart = iterator->pend = iterator->p = 0;
        iterator->k = iterator->anvec;
        return GxB_EXHAUSTED;
    }
    const uint64_t *starts = GB_Iterator_starts(iterator);
    /* A full iso matrix may have more slots than p can number, and needs none of the numbers. */
    bool uniform = iterator->iso && !iterator->Ab;
    iterator->k = (int64_t)k;
    iterator->pstart = starts ? (int64_t)starts[k] : uniform ? 0 : iterator->k * iterator->avlen;
    iterator->pend = starts ? (int64_t)starts[k + 1] : iterator->pstart + iterator->avlen;
    iterator->p = iterator->pstart;
    return GB_Iterator_settle_in_line(iterator);
}

static inline GrB_Info GB_Iterator_next_line(GxB_Iterator iterator)
{
    return GB_Iterator_enter_line(iterator, (GrB_Index)iterator->k + 1);
}

static inline GrB_Index GB_Iterator_line(GxB_Iterator iterator)
{
    if (iterator->k >= iterator->anvec)
        return (GrB_Index)iterator->avdim;
    const uint64_t *lines = GB_Iterator_lines(iterator);
    return lines ? lines[iterator->k] : (GrB_Index)iterator->k;
}

static inline GrB_Index GB_Iterator_index(GxB_Iterator iterator)
{
    return GB_Iterator_starts(iterator) ? GB_Iterator_sparse_index(iterator)
                                        : (GrB_Index)(iterator->p - iterator->pstart);
}

static inline GrB_Info GB_Iterator_seek_slot(GxB_Iterator iterator, GrB_Index p)
{
    if (p >= (GrB_Index)iterator->pmax) {
        iterator->p = iterator->pmax;
        return GxB_EXHAUSTED;
    }
    iterator->p = (int64_t)p;
    return iterator->Ab ? GB_Vector_Iterator_bitmap_seek(iterator) : GrB_SUCCESS;
}

static inline GrB_Info GB_Iterator_next_slot(GxB_Iterator iterator)
{
    return GB_Iterator_seek_slot(iterator, (GrB_Index)iterator->p + 1);
}

static inline const void *GB_Iterator_value(GxB_Iterator iterator, size_t size)
{
    return (const char *)iterator->Ax + (iterator->iso ? 0 : (size_t)iterator->p * size);
}

/* A hypersparse matrix needs a search for the line. */
static inline GrB_Info GB_Iterator_seek_line(GxB_Iterator iterator, GrB_Index line)
{
    return GB_Iterator_lines(iterator) ? GB_Iterator_rc_seek(iterator, line, false)
                                       : GB_Iterator_enter_line(iterator, line);
}

#define GxB_rowIterator_seekRow(iterator, row) GB_Iterator_seek_line(iterator, row)
#define GxB_colIterator_seekCol(iterator, column) GB_Iterator_seek_line(iterator, column)
#define GxB_rowIterator_nextRow(iterator) GB_Iterator_next_line(iterator)
#define GxB_rowIterator_nextCol(iterator) GB_Iterator_next_in_line(iterator)
#define GxB_rowIterator_getRowIndex(iterator) GB_Iterator_line(iterator)
#define GxB_rowIterator_getColIndex(iterator) GB_Iterator_index(iterator)
#define GxB_colIterator_nextCol(iterator) GB_Iterator_next_line(iterator)
#define GxB_colIterator_nextRow(iterator) GB_Iterator_next_in_line(iterator)
#define GxB_colIterator_getColIndex(iterator) GB_Iterator_line(iterator)
#define GxB_colIterator_getRowIndex(iterator) GB_Iterator_index(iterator)
#define GxB_Vector_Iterator_seek(iterator, p) GB_Iterator_seek_slot(iterator, p)
#define GxB_Vector_Iterator_next(iterator) GB_Iterator_next_slot(iterator)
#define GxB_Vector_Iterator_getIndex(iterator) GB_Iterator_index(iterator)

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define GB_Iterator_get(iterator, T) (*(const T *)GB_Iterator_value(iterator, sizeof(T)))
#define GxB_Iterator_get_BOOL(iterator) GB_Iterator_get(iterator, bool)
#define GxB_Iterator_get_INT8(iterator) GB_Iterator_get(iterator, int8_t)
#define GxB_Iterator_get_INT16(iterator) GB_Iterator_get(iterator, int16_t)
#define GxB_Iterator_get_INT32(iterator) GB_Iterator_get(iterator, int32_t)
#define GxB_Iterator_get_INT64(iterator) GB_Iterator_get(iterator, int64_t)
#define GxB_Iterator_get_UINT8(iterator) GB_Iterator_get(iterator, uint8_t)
#define GxB_Iterator_get_UINT16(iterator) GB_Iterator_get(iterator, uint16_t)
#define GxB_Iterator_get_UINT32(iterator) GB_Iterator_get(iterator, uint32_t)
#define GxB_Iterator_get_UINT64(iterator) GB_Iterator_get(iterator, uint64_t)
#define GxB_Iterator_get_FP32(iterator) GB_Iterator_get(iterator, float)
#define GxB_Iterator_get_FP64(iterator) GB_Iterator_get(iterator, double)
#define GxB_Iterator_get_FC32(iterator) GB_Iterator_get(iterator, GxB_FC32_t)
#define GxB_Iterator_get_FC64(iterator) GB_Iterator_get(iterator, GxB_FC64_t)

#ifdef __cplusplus
}
#endif

#endif
