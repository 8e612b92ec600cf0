/* Choosing some of a list's positions, and packing the chosen ones together: mark, scan the counts
 * of the words, and then each position finds its own place with rank_of. No step depends on its
 * neighbours, so lanes read and write side by side.
 *
 *     GB_EACH_WORD(word) {
 *         uint32_t bits = 0;
 *         GB_EACH_BIT(p, word)
 *             bits |= mark_if(is_wanted(p), p);
 *         put_marks(k->marks, word, bits);
 *     }
 */
#ifndef COMMON_MARKS_H
#define COMMON_MARKS_H

#include "common/kernel.h"

/* The last slice also covers the word of position `count`, so that the end of the list has a rank.
 */
#define GB_WORDS_OF_SLICE ((int)((slice.end - slice.first) >> 5) + (slice.end == on->count))

#if GB_LANES > 1
#define GB_EACH_WORD(word)                                                            \
    for (int word_at_ = 0, words_ = GB_WORDS_OF_SLICE; word_at_ < words_; word_at_++) \
        if (int64_t word = (slice.first >> 5) + word_at_; true)
#define GB_EACH_BIT(p, word)                                                     \
    if (int at_ = word_at_ * 32 + GB_LANE; at_ < (int)(slice.end - slice.first)) \
        if (int64_t p = slice.first + at_; true)
#else
#define GB_EACH_WORD(word) \
    for (int64_t word = slice.first >> 5; word < (slice.first >> 5) + GB_WORDS_OF_SLICE; word++)
#define GB_EACH_BIT(p, word) \
    for (int64_t p = (word)*32; p < least_of(slice.end, (word)*32 + 32); p++)
#endif

GB_INLINE uint32_t mark_if(bool wanted, int64_t p)
{
    return (uint32_t)wanted << (p & 31);
}

GB_INLINE void set_marks(struct marks marks, int64_t word, uint32_t bits)
{
    marks.words[word] = bits;
    marks.ranks[word] = count_bits(bits);
}

/* Every lane must call this. */
GB_INLINE void put_marks(struct marks marks, int64_t word, uint32_t bits)
{
    bits = join_lane_bits(bits);
    if (GB_LANE == 0)
        set_marks(marks, word, bits);
}

GB_INLINE bool is_marked(struct marks marks, int64_t p)
{
    return marks.words[p >> 5] >> (p & 31) & 1;
}

/* The marks before position p. */
GB_INLINE int64_t rank_of(struct marks marks, int64_t p)
{
    return marks.ranks[p >> 5] + count_bits(marks.words[p >> 5] & ((1U << (p & 31)) - 1));
}

/* Visits each marked position p of the slice, with its rank q. A lone lane jumps from bit to bit.
 */
#if GB_LANES > 1
#define GB_EACH_MARKED(p, q, marks)                                                           \
    if (int64_t first_rank_ = (marks).ranks[slice.first >> 5]; true)                          \
        for (uint32_t at_ = 0, passed_ = 0, bits_; at_ < (uint32_t)(slice.end - slice.first); \
             at_ += 32, passed_ += __popc(bits_))                                             \
            if (bits_ = ((marks).words + (slice.first >> 5))[at_ >> 5]; bits_ >> GB_LANE & 1) \
                if (int64_t p = slice.first + (at_ + GB_LANE),                                \
                    q = first_rank_ + (passed_ + __popc(bits_ & ((1U << GB_LANE) - 1)));      \
                    true)
#else
#define GB_EACH_MARKED(p, q, marks)                                                          \
    for (int64_t word_ = slice.first / 32, q = (marks).ranks[word_]; word_ * 32 < slice.end; \
         word_++)                                                                            \
        for (int64_t bits_ = (marks).words[word_], p = 0;                                    \
             bits_ && (p = word_ * 32 + __builtin_ctzll((uint64_t)bits_), true);             \
             bits_ &= bits_ - 1, q++)
#endif

#endif
