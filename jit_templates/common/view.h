/* Reading a matrix in any format. A slot is a place for an entry: slots run row by row, and within
 * a row by column. `k` numbers the stored rows, and `i` the matrix's. */
#ifndef COMMON_VIEW_H
#define COMMON_VIEW_H

#include "common/operands.h"

GB_INLINE int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

GB_INLINE int64_t most_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

GB_INLINE bool is_dense(const struct view *view)
{
    return view->layout & LAYOUT_DENSE;
}

GB_INLINE bool is_wide(const struct view *view)
{
    return view->layout & LAYOUT_WIDE;
}

GB_INLINE bool holds_entry(const struct view *view, int64_t p)
{
    return !(view->layout & LAYOUT_BITMAP) || view->present[p];
}

GB_INLINE void set_present(const struct view *view, int64_t p, bool present)
{
    if (view->layout & LAYOUT_BITMAP)
        view->present[p] = present;
}

GB_INLINE int64_t row_begin(const struct view *view, int64_t k)
{
    return is_dense(view) ? k * view->width : view->starts[k];
}

GB_INLINE int64_t row_index(const struct view *view, int64_t k)
{
    return view->layout & LAYOUT_HYPER ? view->rows[k] : k;
}

GB_INLINE int64_t index_at(const void *indices, bool wide, int64_t p)
{
    return wide ? ((const int64_t *)indices)[p] : (int64_t)((const uint32_t *)indices)[p];
}

GB_INLINE int64_t sparse_column(const struct view *view, int64_t p)
{
    return index_at(view->columns, is_wide(view), p);
}

/* `begin` is the first slot of p's row. */
GB_INLINE int64_t column_at(const struct view *view, int64_t p, int64_t begin)
{
    return is_dense(view) ? p - begin : sparse_column(view, p);
}

GB_INLINE void set_column(const struct view *view, int64_t p, int64_t j)
{
    if (is_wide(view))
        ((int64_t *)view->columns)[p] = j;
    else
        ((uint32_t *)view->columns)[p] = (uint32_t)j;
}

/* The first place in first .. end - 1 whose sorted index is at least `target`, or else `end`. */
GB_INLINE int64_t lower_bound(const void *indices, bool wide, int64_t first, int64_t end,
                              int64_t target)
{
    int64_t length = end - first;
    for (; length > 1; length -= length / 2)
        first += index_at(indices, wide, first + length / 2 - 1) < target ? length / 2 : 0;
    return first + (length > 0 && index_at(indices, wide, first) < target);
}

/* The same, at a cost that grows with the distance from `first`. */
GB_INLINE int64_t gallop(const void *indices, bool wide, int64_t first, int64_t end, int64_t target)
{
    int64_t stride = 1;
    for (; stride <= end - first && index_at(indices, wide, first + stride - 1) < target;
         stride *= 2)
        first += stride;
    return lower_bound(indices, wide, first, least_of(end, first + stride - 1), target);
}

struct span {
    int64_t begin;
    int64_t end;
};

/* The slot of a row, which must not be empty, that holds `target` if any does. */
GB_INLINE int64_t nearest_slot(const void *indices, bool wide, struct span row, int64_t target)
{
    if (wide) {
        int64_t p = row.begin;
        for (int64_t length = row.end - p; length > 1; length -= length / 2)
            p += ((const int64_t *)indices)[p + length / 2] <= target ? length / 2 : 0;
        return p;
    }
    /* A narrow row is shorter than 2^32, and a GPU counts faster in 32 bits. */
    const uint32_t *narrow = (const uint32_t *)indices + row.begin;
    uint32_t p = 0;
    for (uint32_t length = (uint32_t)(row.end - row.begin); length > 1; length -= length / 2)
        p += narrow[p + length / 2] <= (uint32_t)target ? length / 2 : 0;
    return row.begin + p;
}

GB_INLINE struct span stored_row(const struct view *view, int64_t k)
{
    struct span span = {row_begin(view, k), row_begin(view, k + 1)};
    return span;
}

/* Where row i is stored, or -1. */
GB_INLINE int64_t stored_row_of(const struct view *view, int64_t i)
{
    if (!(view->layout & LAYOUT_HYPER))
        return i;
    int64_t k = lower_bound(view->rows, true, 0, view->row_count, i);
    return k < view->row_count && view->rows[k] == i ? k : -1;
}

GB_INLINE struct span find_row(const struct view *view, int64_t i)
{
    struct span none = {0, 0};
    int64_t k = stored_row_of(view, i);
    return view->layout & LAYOUT_HYPER && k < 0 ? none : stored_row(view, k);
}

/* The slot of entry (i, j), or -1. */
GB_INLINE int64_t find_entry(const struct view *view, int64_t i, int64_t j)
{
    if (is_dense(view)) {
        /* A full iso matrix may have more positions than a slot can number; any slot will do. */
        int64_t slot = (int64_t)(((uint64_t)i * (uint64_t)view->width + (uint64_t)j) << 1 >> 1);
        return holds_entry(view, slot) ? slot : -1;
    }
    struct span row = find_row(view, i);
    int64_t p = lower_bound(view->columns, is_wide(view), row.begin, row.end, j);
    return p < row.end && sparse_column(view, p) == j ? p : -1;
}

/* Follows rising slots through the rows. It starts as all zeros. */
struct walk {
    int64_t k;
    int64_t i;
    int64_t begin;
    int64_t end;
};

GB_INLINE void walk_starts_to(const int64_t *starts, int64_t row_count, struct walk *walk,
                              int64_t p)
{
    if (p < walk->end)
        return;
    walk->k = walk->end ? gallop(starts, true, walk->k + 2, row_count, p + 1) - 1
                        : lower_bound(starts, true, 1, row_count, p + 1) - 1;
    walk->begin = starts[walk->k];
    walk->end = starts[walk->k + 1];
}

/* Moves to slot p's row, and returns p's column. */
GB_INLINE int64_t walk_to(const struct view *view, struct walk *walk, int64_t p)
{
    if (p >= walk->end) {
        if (is_dense(view)) {
            walk->k = p < view->width ? 0 : p / view->width;
            walk->begin = walk->k * view->width;
            walk->end = walk->begin + view->width;
        } else {
            walk_starts_to(view->starts, view->row_count, walk, p);
        }
        walk->i = row_index(view, walk->k);
    }
    return column_at(view, p, walk->begin);
}

/* Looks up positions that come in row-major order, each from where the last was found. It starts
 * as all zeros. */
struct probe {
    int64_t rows_passed; /* i + 1 */
    struct span rest;
};

GB_INLINE int64_t probe_for(const struct view *view, struct probe *probe, int64_t i, int64_t j)
{
    if (is_dense(view))
        return find_entry(view, i, j);
    struct span *rest = &probe->rest;
    if (probe->rows_passed != i + 1) {
        probe->rows_passed = i + 1;
        *rest = find_row(view, i);
    }
    /* Where two patterns are alike, it is the very next. */
    if (GB_LANES == 1 && rest->begin + 1 < rest->end && sparse_column(view, rest->begin + 1) == j)
        return ++rest->begin;
    rest->begin = GB_LANES > 1
                      ? lower_bound(view->columns, is_wide(view), rest->begin, rest->end, j)
                      : gallop(view->columns, is_wide(view), rest->begin, rest->end, j);
    return rest->begin < rest->end && sparse_column(view, rest->begin) == j ? rest->begin : -1;
}

/* A warp that walks a slice has one load in flight, too few to keep a GPU's memory busy, so it
 * first asks for all of it. A CPU sees the pattern by itself. */
GB_INLINE void prefetch_range(const void *array, size_t size, int64_t first, int64_t end)
{
    if (GB_LANES == 1 || !array)
        return;
    GB_ROLLED
    for (size_t at = (size_t)first * size + 128 * (size_t)GB_LANE; at < (size_t)end * size;
         at += (size_t)128 * GB_LANES)
        GB_PREFETCH((const char *)array + at);
}

GB_INLINE void prefetch_columns(const struct view *view, int64_t first, int64_t end)
{
    prefetch_range(view->columns, is_wide(view) ? 8 : 4, first, end);
}

GB_INLINE void prefetch_values(const struct view *view, int64_t first, int64_t end)
{
    if (view->layout & LAYOUT_BITMAP)
        prefetch_range(view->present, 1, first, end);
    if (!(view->layout & LAYOUT_ISO))
        prefetch_range(view->values, view->value_size, first, end);
}

/* For kernels that move values without knowing their type. */
GB_INLINE uint64_t load_word(const void *array, size_t size, int64_t p)
{
    if (size == 4)
        return ((const uint32_t *)array)[p];
    if (size == 8)
        return ((const uint64_t *)array)[p];
    return size == 2 ? ((const uint16_t *)array)[p] : ((const uint8_t *)array)[p];
}

GB_INLINE void store_word(void *array, size_t size, int64_t p, uint64_t word)
{
    if (size == 4)
        ((uint32_t *)array)[p] = (uint32_t)word;
    else if (size == 8)
        ((uint64_t *)array)[p] = word;
    else if (size == 2)
        ((uint16_t *)array)[p] = (uint16_t)word;
    else
        ((uint8_t *)array)[p] = (uint8_t)word;
}

GB_INLINE bool is_word(size_t size)
{
    return size == 4 || size == 8 || size == 1 || size == 2;
}

/* Does nothing if `to` is iso or has no values. */
GB_INLINE void move_value(const struct view *to, int64_t q, const struct view *from, int64_t p)
{
    size_t size = to->value_size;
    if (to->layout & LAYOUT_ISO || size == 0)
        return;
    p = from->layout & LAYOUT_ISO ? 0 : p;
    if (is_word(size)) {
        store_word(to->values, size, q, load_word(from->values, size, p));
        return;
    }
    size_t word = size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : 1;
    int64_t words = (int64_t)(word == 8 ? size / 8 : word == 4 ? size / 4 : size);
    for (int64_t w = 0; w < words; w++)
        store_word(to->values, word, q * words + w, load_word(from->values, word, p * words + w));
}

/* The same for a run of slots, on the CPU. */
GB_INLINE void move_values(const struct view *to, int64_t q, const struct view *from, int64_t p,
                           int64_t count)
{
    size_t size = to->value_size;
    if ((to->layout | from->layout) & LAYOUT_ISO || count < 4) {
        for (int64_t n = 0; n < count; n++)
            move_value(to, q + n, from, p + n);
    } else if (size) {
        memcpy((char *)to->values + (size_t)q * size, (const char *)from->values + (size_t)p * size,
               (size_t)count * size);
    }
}

/* Whether the mask's slot p, which is -1 where it has no entry, counts as true. */
GB_INLINE bool mask_is_true(const struct operands *on, int64_t p)
{
    const struct view *mask = &on->mask;
    if (p < 0 || mask->value_size == 0)
        return p >= 0;
    p = mask->layout & LAYOUT_ISO ? 0 : p;
    if (mask->value_size == 16)
        return (load_word(mask->values, 8, 2 * p) | load_word(mask->values, 8, 2 * p + 1)) &
               on->mask_bits;
    return load_word(mask->values, mask->value_size, p) & on->mask_bits;
}

/* Whether position (i, j) may be written: for positions in any order, and in row-major order. */
GB_INLINE bool mask_allows(const struct operands *on, int64_t i, int64_t j)
{
    return !on->masked || mask_is_true(on, find_entry(&on->mask, i, j)) != on->complemented;
}

GB_INLINE bool mask_allows_next(const struct operands *on, struct probe *probe, int64_t i,
                                int64_t j)
{
    return !on->masked || mask_is_true(on, probe_for(&on->mask, probe, i, j)) != on->complemented;
}

#endif
