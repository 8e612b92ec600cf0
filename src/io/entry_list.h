/* Entries on the host, in any order: what readers and generators gather, and then assemble. */
#ifndef IO_ENTRY_LIST_H
#define IO_ENTRY_LIST_H

#include "io/text/records.h"
#include "object/object.h"

/* The arrays come from memory_new, and belong to the list. */
struct entry_list {
    const struct type *type;
    bool pattern;               /* it has no values: the type is bool, and every entry is true */
    bool values_only;           /* it has no indices */
    bool wide;                  /* indices have 64 bits, not 32 */
    bool mirrored;              /* each entry stands for its mirror image too */
    bool drops_loops;           /* entries on the diagonal are left out of the matrix */
    bool is_shared;             /* each rank has a part of it, and the matrix is distributed */
    const struct op *repeats;   /* joins the values at one position; NULL for their sum */
    const struct op *both_ways; /* joins an entry that is listed with its image, if one may be */
    int64_t height;
    int64_t width;
    int64_t count;
    int64_t capacity;
    void *indices[2]; /* rows and columns */
    void *values;
};

/* What a parser makes of a line. */
struct entry {
    uint64_t indices[2];
    uint64_t value[]; /* as many words as the list's type needs */
};

static inline size_t entry_size(const struct entry_list *list)
{
    return sizeof(struct entry) + (list->pattern ? 0 : (list->type->size + 7) / 8 * 8);
}

static inline size_t index_size(const struct entry_list *list)
{
    return list->wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

static inline uint64_t entry_list_index(const struct entry_list *list, int axis, int64_t k)
{
    return list->wide ? ((const uint64_t *)list->indices[axis])[k]
                      : ((const uint32_t *)list->indices[axis])[k];
}

static inline void entry_list_set_index(const struct entry_list *list, int axis, int64_t k,
                                        uint64_t index)
{
    if (list->wide)
        ((uint64_t *)list->indices[axis])[k] = index;
    else
        ((uint32_t *)list->indices[axis])[k] = (uint32_t)index;
}

/* Edges, whose weights are GrB_FP64 if they have any. */
static inline struct entry_list list_of_edges(bool weighted, GrB_BinaryOp repeats, bool is_shared)
{
    return (struct entry_list){.type = &built_in_types[weighted ? TYPE_FP64 : TYPE_BOOL],
                               .pattern = !weighted,
                               .is_shared = is_shared,
                               .repeats = (const struct op *)repeats};
}

/* Writes an entry's mirror image after it, and returns the image. */
static inline struct entry *add_image(const struct entry_list *list, struct entry *entry)
{
    struct entry *image = memcpy((char *)entry + entry_size(list), entry, entry_size(list));
    image->indices[0] = entry->indices[1];
    image->indices[1] = entry->indices[0];
    return image;
}

GrB_Info entry_list_reserve(struct entry_list *list, int64_t capacity);
GrB_Info entry_list_set_wide(struct entry_list *list, bool wide);

/* Appends a harvest of `struct entry` to a list. */
GrB_Info entry_list_append(void *store, const struct harvest *harvest);

static inline struct record_parser entry_parser(struct entry_list *list, line_parser *parse,
                                                void *context)
{
    return (struct record_parser){parse, context, entry_list_append, list,
                                  .record_size = entry_size(list)};
}

/* Passes every index through `map`, unless it is NULL, on all threads. Returns the bitwise or of
 * the indices as they were. */
typedef uint64_t index_map(const void *context, uint64_t index);
uint64_t entry_list_map(const struct entry_list *list, index_map *map, const void *context);

/* Replaces every index k by places[k]. */
void entry_list_renumber(const struct entry_list *list, const uint64_t *places);

void entry_list_free(struct entry_list *list);

#endif
