/* Walking a user's arrays as they are: in either base and index width, in blocks or not. */
#ifndef COMMON_BLAS_LINES_H
#define COMMON_BLAS_LINES_H

#include "common/blas/numbers.h"

/* A row, or a part of one: the places first .. end - 1 of the indices. */
struct line {
    int64_t i;
    int64_t first;
    int64_t end;
    int64_t offset; /* of the row within a block */
};

struct stored_entry {
    int64_t j;
    int64_t slot; /* among the values */
};

GB_INLINE int64_t block_of(unsigned traits, const struct lines *lines)
{
    return traits & LINES_OF_BLOCKS ? lines->block : 1;
}

GB_INLINE int64_t base_of(unsigned traits)
{
    return (traits & LINES_FROM_ONE) != 0;
}

GB_INLINE struct line line_at(unsigned traits, const struct lines *lines, int64_t number)
{
    bool wide = traits & LINES_WIDE;
    int64_t outer = traits & LINES_OF_BLOCKS ? number / lines->block : number;
    int64_t start = signed_at(lines->starts, wide, outer) - base_of(traits);
    if (traits & LINES_OF_COORDINATES)
        return (struct line){start, number, number + 1, 0};
    return (struct line){number, start, signed_at(lines->ends, wide, outer) - base_of(traits),
                         (number - outer * block_of(traits, lines)) * lines->block_row_stride};
}

GB_INLINE bool line_is_sound(const struct lines *lines, struct line line)
{
    return is_below(line.i, lines->height) && line.first >= 0 && line.first <= line.end;
}

GB_INLINE struct stored_entry entry_at(unsigned traits, const struct lines *lines, struct line line,
                                       int64_t p, int64_t within)
{
    int64_t block = block_of(traits, lines);
    int64_t index = signed_at(lines->indices, traits & LINES_WIDE, p);
    __asm__("" : "+r"(index)); /* a loop over a line is slower if it is vectorised, with gathers */
    return (struct stored_entry){(index - base_of(traits)) * block + within,
                                 p * block * block + line.offset +
                                     within * lines->block_column_stride};
}

/* How many lines to check at a time, from this one on: few enough for the check of the next ones to
 * overlap the work on these. */
GB_INLINE int64_t lines_to_check(unsigned traits, const struct lines *lines, int64_t number)
{
    enum { ENTRIES = 1024, FEWEST = 16, MOST = 128 };
    struct line line = line_at(traits, lines, number);
    int64_t length = line.end - line.first;
    return length < ENTRIES / MOST ? MOST : length > ENTRIES / FEWEST ? FEWEST : ENTRIES / length;
}

/* The least and the greatest of some indices, as they are stored. */
struct reach {
    int64_t least;
    int64_t most;
};

GB_INLINE struct reach reach_with(struct reach reach, const void *indices, bool wide, int64_t first,
                                  int64_t end)
{
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
    for (int64_t p = first; !wide && p < end; p++) {
        int32_t index = ((const int32_t *)indices)[p];
        least = index < least ? index : least;
        most = index > most ? index : most;
    }
    for (int64_t p = first; wide && p < end; p++) {
        int64_t index = ((const int64_t *)indices)[p];
        reach.least = index < reach.least ? index : reach.least;
        reach.most = index > reach.most ? index : reach.most;
    }
    if (!wide && first < end)
        reach = (struct reach){least < reach.least ? least : reach.least,
                               most > reach.most ? most : reach.most};
    return reach;
}

/* The same as places from 0, which must be below the limit. They may be those of whole blocks. */
GB_INLINE bool reach_is_sound(struct band *places, struct reach reach, const struct lines *lines,
                              int64_t block, int64_t limit)
{
    *places = (struct band){0, 0};
    if (reach.least > reach.most)
        return true;
    if (reach.least < lines->base || reach.most - lines->base >= limit / block)
        return false;
    *places =
        (struct band){(reach.least - lines->base) * block, (reach.most - lines->base + 1) * block};
    return true;
}

/* Checks the lines first .. end - 1 in passes that a compiler can vectorise, which costs far less
 * than a test of each index as it is used. It also finds the rows and the columns that they reach.
 */
GB_INLINE bool lines_are_sound(struct band *rows, struct band *columns, unsigned traits,
                               const struct lines *lines, int64_t first, int64_t end)
{
    const struct reach nothing = {INT64_MAX, INT64_MIN};
    bool wide = traits & LINES_WIDE;
    int64_t block = block_of(traits, lines);
    *rows = (struct band){first, end};
    if (traits & LINES_OF_COORDINATES)
        return reach_is_sound(rows, reach_with(nothing, lines->starts, wide, first, end), lines, 1,
                              lines->height) &&
               reach_is_sound(columns, reach_with(nothing, lines->indices, wide, first, end), lines,
                              1, lines->width);
    first /= block;
    end = (end + block - 1) / block;
    int flaws = 0;
    int gaps = 0;
    for (int64_t n = first; n < end; n++) {
        int64_t start = signed_at(lines->starts, wide, n);
        flaws |= start < (wide ? lines->base : (int32_t)lines->base);
        flaws |= signed_at(lines->ends, wide, n) < start;
    }
    for (int64_t n = first + 1; n < end; n++)
        gaps |= signed_at(lines->starts, wide, n) != signed_at(lines->ends, wide, n - 1);
    struct reach reach = nothing;
    for (int64_t n = first, step = gaps ? 1 : end - first; !flaws && n < end; n += step)
        reach =
            reach_with(reach, lines->indices, wide, signed_at(lines->starts, wide, n) - lines->base,
                       signed_at(lines->ends, wide, n + step - 1) - lines->base);
    return !flaws && reach_is_sound(columns, reach, lines, block, lines->width);
}

/* Asks for what a walk in order will soon read. A long line is left to the processor. */
GB_INLINE void prefetch_after(unsigned traits, const struct lines *lines, struct line line,
                              int64_t direction)
{
    enum { INDICES_AHEAD = 2048, VALUES_AHEAD = 512, STEP = 8, MOST = 64 };
    if (traits & (LINES_OF_BLOCKS | LINES_OF_COORDINATES) || !(traits & LINES_UNCACHED))
        return;
    for (int64_t p = line.first; p < line.end && p < line.first + MOST; p += STEP) {
        GB_PREFETCH((char *)lines->indices +
                    (p + direction * INDICES_AHEAD) * (traits & LINES_WIDE ? 8 : 4));
        GB_PREFETCH((char *)lines->values +
                    (p + direction * VALUES_AHEAD) * size_of_number(traits));
    }
}

/* A `break` does not leave it. */
#define EACH_STORED(entry, traits, lines, line)                                                 \
    GB_PRAGMA(GCC unroll 4)                                                                     \
    for (int64_t p_ = (line).first; p_ < (line).end; p_++)                                      \
        for (int64_t within_ = 0, once_ = 1; within_ < block_of(traits, lines);                 \
             within_++, once_ = 1)                                                              \
            for (struct stored_entry entry = entry_at(traits, lines, line, p_, within_); once_; \
                 once_ = 0)

GB_INLINE struct number value_read(unsigned traits, const struct lines *lines, struct line line,
                                   struct stored_entry entry)
{
    struct number a = load_number(traits, lines->values, entry.slot);
    if (traits & READ_HERMITIAN && entry.j == line.i)
        a.im = 0;
    return conjugate_if(traits & READ_CONJUGATED, a);
}

#endif
