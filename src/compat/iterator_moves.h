/* The definitions of the iterator functions that depend on the struct's layout. They are compiled
 * twice: by iterator.c for version 10, and by compat/sonames/iterator9.c. Each defines point_at. */
#ifndef COMPAT_ITERATOR_MOVES_H
#define COMPAT_ITERATOR_MOVES_H

#include "GraphBLAS/iterator.h"

struct attachment {
    const char *name; /* of the call */
    const void *iterator;
    void *object;
    int orientation; /* GxB_NO_FORMAT takes either */
    bool vector;
    bool wide; /* the indices must have 64 bits */
};

/* An object's arrays on the host, which last until it changes. */
struct host_arrays {
    const uint64_t *starts;
    const uint64_t *lines;
    const void *indices;
    const int8_t *present;
    const void *values;
    int64_t slots;
    int64_t line_length;
    int64_t line_count;
    int64_t stored_lines;
    size_t value_size;
    int format;
    bool wide;
    bool iso;
    bool by_column;
};

/* In libweft, for both versions. */
GrB_Info GB_Iterator_host_arrays(struct host_arrays *arrays, const struct attachment *attachment);

static void point_at(GxB_Iterator iterator, const struct host_arrays *arrays);

/* In one piece, or the processor would wait to copy the fields that it has just stored. */
__attribute__((flatten, noinline)) static GrB_Info
attach(const char *name, GxB_Iterator iterator, void *object, int orientation, bool vector)
{
    struct host_arrays arrays;
    struct attachment attachment = {name,        iterator, object,
                                    orientation, vector,   NEEDS_WIDE_INDICES};
    GrB_Info info = GB_Iterator_host_arrays(&arrays, &attachment);
    if (info != GrB_SUCCESS)
        return info;
    iterator->pstart = iterator->pend = iterator->p = iterator->k = 0;
    iterator->pmax = arrays.slots;
    iterator->avlen = arrays.line_length;
    iterator->avdim = arrays.line_count;
    iterator->anvec = arrays.stored_lines;
    iterator->Ab = arrays.present;
    iterator->Ax = arrays.values;
    iterator->type_size = arrays.value_size;
    iterator->A_sparsity = arrays.format;
    iterator->iso = arrays.iso;
    iterator->by_col = arrays.by_column;
    point_at(iterator, &arrays);
    return GrB_SUCCESS;
}

/* How many of the rising numbers are below the target. */
static GrB_Index count_below(const uint64_t *numbers, int64_t length, GrB_Index target)
{
    GrB_Index first = 0;
    for (GrB_Index end = (GrB_Index)length; first < end;) {
        GrB_Index middle = first + (end - first) / 2;
        if (numbers[middle] < target)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool skip_to_entry(GxB_Iterator iterator, int64_t end)
{
    while (iterator->p < end && !iterator->Ab[iterator->p])
        iterator->p++;
    return iterator->p < end;
}

/* Brings the line up to date with p, after a move by entries. */
static GrB_Info follow_slot(GxB_Iterator iterator, GrB_Info moved)
{
    int64_t p = iterator->p;
    if (moved != GrB_SUCCESS || (p >= iterator->pstart && p < iterator->pend))
        return moved;
    const uint64_t *starts = GB_Iterator_starts(iterator);
    if (!starts) {
        iterator->k = p / iterator->avlen;
        iterator->pstart = iterator->k * iterator->avlen;
        if (__builtin_add_overflow(iterator->pstart, iterator->avlen, &iterator->pend))
            iterator->pend = INT64_MAX;
        return moved;
    }
    if (p == iterator->pend && p > 0)
        while (starts[iterator->k + 1] <= (uint64_t)p)
            iterator->k++;
    else
        iterator->k = (int64_t)count_below(starts + 1, iterator->anvec, (GrB_Index)p + 1);
    iterator->pstart = (int64_t)starts[iterator->k];
    iterator->pend = (int64_t)starts[iterator->k + 1];
    return moved;
}

GrB_Info GB_Iterator_attach(GxB_Iterator iterator, GrB_Matrix A, int format, GrB_Descriptor desc)
{
    (void)desc;
    return attach(__func__, iterator, A, format, false);
}

GrB_Info GB_Iterator_rc_seek(GxB_Iterator iterator, GrB_Index line, bool counts_stored_lines)
{
    const uint64_t *lines = GB_Iterator_lines(iterator);
    if (lines && !counts_stored_lines)
        line = count_below(lines, iterator->anvec, line);
    return GB_Iterator_enter_line(iterator, line);
}

GrB_Info GB_Iterator_rc_bitmap_next(GxB_Iterator iterator)
{
    return skip_to_entry(iterator, iterator->pend) ? GrB_SUCCESS : GrB_NO_VALUE;
}

GrB_Info GB_Vector_Iterator_bitmap_seek(GxB_Iterator iterator)
{
    return skip_to_entry(iterator, iterator->pmax) ? GrB_SUCCESS : GxB_EXHAUSTED;
}

GrB_Info GxB_Matrix_Iterator_seek(GxB_Iterator iterator, GrB_Index p)
{
    return follow_slot(iterator, GB_Iterator_seek_slot(iterator, p));
}

GrB_Info GxB_Matrix_Iterator_next(GxB_Iterator iterator)
{
    return follow_slot(iterator, GB_Iterator_next_slot(iterator));
}

void GxB_Matrix_Iterator_getIndex(GxB_Iterator iterator, GrB_Index *row, GrB_Index *column)
{
    *(iterator->by_col ? column : row) = GB_Iterator_line(iterator);
    *(iterator->by_col ? row : column) = GB_Iterator_index(iterator);
}

void GxB_Iterator_get_UDT(GxB_Iterator iterator, void *value)
{
    memcpy(value, GB_Iterator_value(iterator, iterator->type_size), iterator->type_size);
}

/* The parentheses keep a macro of the same name from expanding. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_ATTACH(name, Object, orientation, vector)                     \
    GrB_Info name(GxB_Iterator iterator, Object object, GrB_Descriptor desc) \
    {                                                                        \
        (void)desc;                                                          \
        return attach(__func__, iterator, object, orientation, vector);      \
    }
#define DEFINE_SEEK(name, result)                       \
    GrB_Info(name)(GxB_Iterator iterator, GrB_Index to) \
    {                                                   \
        return result;                                  \
    }
#define DEFINE_STEP(T, name, result) \
    T(name)(GxB_Iterator iterator)   \
    {                                \
        return (T)(result);          \
    }
#define DEFINE_GET(NAME, T) DEFINE_STEP(T, GxB_Iterator_get_##NAME, GB_Iterator_get(iterator, T))
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
DEFINE_ATTACH(GxB_rowIterator_attach, GrB_Matrix, GxB_BY_ROW, false)
DEFINE_ATTACH(GxB_colIterator_attach, GrB_Matrix, GxB_BY_COL, false)
DEFINE_ATTACH(GxB_Matrix_Iterator_attach, GrB_Matrix, GxB_NO_FORMAT, false)
DEFINE_ATTACH(GxB_Vector_Iterator_attach, GrB_Vector, GxB_BY_COL, true)

DEFINE_SEEK(GxB_rowIterator_seekRow, GB_Iterator_rc_seek(iterator, to, false))
DEFINE_SEEK(GxB_colIterator_seekCol, GB_Iterator_rc_seek(iterator, to, false))
DEFINE_SEEK(GxB_rowIterator_kseek, GB_Iterator_enter_line(iterator, to))
DEFINE_SEEK(GxB_colIterator_kseek, GB_Iterator_enter_line(iterator, to))
DEFINE_SEEK(GxB_Vector_Iterator_seek, GB_Iterator_seek_slot(iterator, to))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

DEFINE_STEP(GrB_Info, GxB_rowIterator_nextRow, GB_Iterator_next_line(iterator))
DEFINE_STEP(GrB_Info, GxB_colIterator_nextCol, GB_Iterator_next_line(iterator))
DEFINE_STEP(GrB_Info, GxB_rowIterator_nextCol, GB_Iterator_next_in_line(iterator))
DEFINE_STEP(GrB_Info, GxB_colIterator_nextRow, GB_Iterator_next_in_line(iterator))
DEFINE_STEP(GrB_Info, GxB_Vector_Iterator_next, GB_Iterator_next_slot(iterator))
DEFINE_STEP(GrB_Index, GxB_rowIterator_getRowIndex, GB_Iterator_line(iterator))
DEFINE_STEP(GrB_Index, GxB_colIterator_getColIndex, GB_Iterator_line(iterator))
DEFINE_STEP(GrB_Index, GxB_rowIterator_getColIndex, GB_Iterator_index(iterator))
DEFINE_STEP(GrB_Index, GxB_colIterator_getRowIndex, GB_Iterator_index(iterator))
DEFINE_STEP(GrB_Index, GxB_Vector_Iterator_getIndex, GB_Iterator_index(iterator))
DEFINE_STEP(GrB_Index, GxB_rowIterator_kount, iterator->anvec)
DEFINE_STEP(GrB_Index, GxB_colIterator_kount, iterator->anvec)
DEFINE_STEP(GrB_Index, GxB_Matrix_Iterator_getpmax, iterator->pmax)
DEFINE_STEP(GrB_Index, GxB_Vector_Iterator_getpmax, iterator->pmax)
DEFINE_STEP(GrB_Index, GxB_Matrix_Iterator_getp, iterator->p)
DEFINE_STEP(GrB_Index, GxB_Vector_Iterator_getp, iterator->p)
GB_FOR_EACH_TYPE(DEFINE_GET)

#endif
