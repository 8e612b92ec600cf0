/* Walking a user's arrays as they are: in either base and index width, in blocks or not. */
#ifndef COMMON_BLAS_LINES_H
#define COMMON_BLAS_LINES_H

#include "common/blas/numbers.h"

#define UNLIKELY(condition) __builtin_expect(condition, false)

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

GB_INLINE bool line_is_sound(unsigned traits, const struct lines *lines, struct line line)
{
    if (traits & LINES_OF_COORDINATES)
        return is_below(line.i, lines->height);
    return line.first >= 0 && line.first <= line.end;
}

GB_INLINE struct stored_entry entry_at(unsigned traits, const struct lines *lines, struct line line,
                                       int64_t p, int64_t within)
{
    int64_t block = block_of(traits, lines);
    int64_t index = signed_at(lines->indices, traits & LINES_WIDE, p) - base_of(traits);
    GB_KEEP_SCALAR(index);
    if (traits & LINES_OF_BLOCKS && !is_below(index, lines->width))
        index = -1; /* times the block, it could wrap round into range */
    return (struct stored_entry){index * block + within, p * block * block + line.offset +
                                                             within * lines->block_column_stride};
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
