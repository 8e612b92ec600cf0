/* The arguments of one pack, unpack, import or export call, gathered by address so that the same
 * record serves in both directions. */
#ifndef COMPAT_PARCEL_H
#define COMPAT_PARCEL_H

#include "api/objects.h"
#include "object/arrays.h"

enum orientation { BY_ROW, BY_COLUMN };

struct parcel {
    enum format format;
    enum orientation orientation;
    bool starts_implied;
    void *arrays[PARTS]; /* the addresses of the caller's pointers */
    GrB_Index *bytes[PARTS];
    GrB_Index *count; /* listed rows if hypersparse, else entries; NULL where the call has none */
    bool *iso;
    bool *jumbled;
};

static inline struct parcel sparse_parcel(enum orientation orientation, GrB_Index **starts,
                                          GrB_Index **indices, void **values,
                                          GrB_Index *starts_bytes, GrB_Index *indices_bytes,
                                          GrB_Index *values_bytes, bool *iso, bool *jumbled)
{
    return (struct parcel){.format = SPARSE,
                           .orientation = orientation,
                           .arrays = {starts, NULL, indices, NULL, values},
                           .bytes = {starts_bytes, NULL, indices_bytes, NULL, values_bytes},
                           .iso = iso,
                           .jumbled = jumbled};
}

/* A sparse parcel, with the list of its rows. */
static inline struct parcel with_list(struct parcel parcel, GrB_Index **list, GrB_Index *list_bytes,
                                      GrB_Index *length)
{
    parcel.format = HYPERSPARSE;
    parcel.arrays[PART_ROWS] = list;
    parcel.bytes[PART_ROWS] = list_bytes;
    parcel.count = length;
    return parcel;
}

static inline struct parcel vector_parcel(GrB_Index **indices, void **values,
                                          GrB_Index *indices_bytes, GrB_Index *values_bytes,
                                          bool *iso, GrB_Index *entries, bool *jumbled)
{
    struct parcel parcel = sparse_parcel(BY_COLUMN, NULL, indices, values, NULL, indices_bytes,
                                         values_bytes, iso, jumbled);
    parcel.starts_implied = true;
    parcel.count = entries;
    return parcel;
}

static inline struct parcel full_parcel(enum orientation orientation, void **values,
                                        GrB_Index *values_bytes, bool *iso)
{
    return (struct parcel){.format = FULL,
                           .orientation = orientation,
                           .arrays[PART_VALUES] = values,
                           .bytes[PART_VALUES] = values_bytes,
                           .iso = iso};
}

static inline struct parcel bitmap_parcel(enum orientation orientation, int8_t **bitmap,
                                          void **values, GrB_Index *bitmap_bytes,
                                          GrB_Index *values_bytes, bool *iso, GrB_Index *entries)
{
    struct parcel parcel = full_parcel(orientation, values, values_bytes, iso);
    parcel.format = BITMAP;
    parcel.arrays[PART_PRESENT] = bitmap;
    parcel.bytes[PART_PRESENT] = bitmap_bytes;
    parcel.count = entries;
    return parcel;
}

static inline enum rank parcel_rank(const struct parcel *parcel)
{
    return parcel->starts_implied ? RANK_VECTOR : RANK_MATRIX;
}

#endif
