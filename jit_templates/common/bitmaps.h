/* Passing over a bitmap on the CPU. A branch on each flag is mispredicted about every third time,
 * which costs more than the work itself. So flags are first gathered with no branch, as the bits of
 * a word or as a short list, and then only the chosen slots are visited. */
#ifndef COMMON_BITMAPS_H
#define COMMON_BITMAPS_H

#include "common/kernel.h"

enum { PICKS = 128 }; /* the length of such a list */

/* Whether a sum is likely to settle after a few terms, so that looking ahead would be wasted. */
#define GB_STOPS_EARLY (GB_SUM == SUM_BY_STORE || (GB_HAS_TERMINAL && GB_SIZE(z) == 1))

/* Visits the slot first + n for each bit n of a word. */
#define GB_EACH_SET_BIT(p, first, word) \
    for (int64_t left_ = (word), p = 0; \
         left_ && ((p) = (first) + lowest_bit((uint32_t)left_), true); left_ &= left_ - 1)

/* A bit for each of 32 bytes that is not 0. */
GB_INLINE uint32_t nonzero_bits(const uint8_t *bytes)
{
    uint32_t bits = 0;
#ifdef __SSE2__
    typedef char sixteen __attribute__((vector_size(16), aligned(1)));
    for (int n = 0; n < 32; n += 16)
        bits |= (uint32_t)__builtin_ia32_pmovmskb128(*(const sixteen *)(bytes + n) != 0) << n;
#else
    const uint64_t low = 0x7f7f7f7f7f7f7f7fU;
    for (int n = 0; n < 32; n += 8) {
        uint64_t word;
        memcpy(&word, bytes + n, sizeof word);
        uint64_t flags = (((word & low) + low) | word) & ~low;
        bits |= (uint32_t)(flags * 0x0002040810204081U >> 56) << n;
    }
#endif
    return bits;
}

/* A bit for each of the 32 slots from `first` that is before `end` and holds an entry. */
GB_INLINE uint32_t entry_bits(const struct view *view, int64_t first, int64_t end)
{
    uint32_t bits = 0;
    if (end - first < 32) {
        for (int n = 0; n < end - first; n++)
            bits |= (uint32_t)holds_entry(view, first + n) << n;
        return bits;
    }
    return view->layout & LAYOUT_BITMAP ? nonzero_bits(view->present + first) : ~bits;
}

GB_INLINE bool mask_is_dense(const struct operands *on)
{
    return !on->masked || is_dense(&on->mask);
}

/* A bit for each of 32 of the mask's values that is true. */
GB_INLINE uint32_t true_bits(const struct operands *on, int64_t first, size_t size)
{
    uint32_t bits = 0;
    for (int n = 0; n < 32; n++)
        bits |= (uint32_t)((load_word(on->mask.values, size, first + n) & on->mask_bits) != 0) << n;
    return bits;
}

/* The next two need such a mask. This keeps those of the bits that it allows. */
GB_INLINE uint32_t allowed_bits(const struct operands *on, int64_t first, int64_t end,
                                uint32_t bits)
{
    if (!on->masked)
        return bits;
    uint32_t truths = bits & entry_bits(&on->mask, first, end);
    size_t size = on->mask.value_size;
    bool has_all_values = !(on->mask.layout & LAYOUT_ISO) && end - first >= 32;
    if (has_all_values && size == 1) {
        truths &= nonzero_bits((const uint8_t *)on->mask.values + first);
    } else if (has_all_values && (size == 4 || size == 8) && count_bits(truths) > 4) {
        truths &= size == 4 ? true_bits(on, first, 4) : true_bits(on, first, 8);
    } else if (size && on->mask.layout & LAYOUT_ISO) {
        truths = mask_is_true(on, 0) ? truths : 0;
    } else if (size) {
        GB_EACH_SET_BIT(p, first, truths)
            truths ^= (uint32_t)!mask_is_true(on, p) << (p - first);
    }
    return on->complemented ? bits ^ truths : truths;
}

GB_INLINE bool allows_slot(const struct operands *on, int64_t p)
{
    if (!on->masked)
        return true;
    bool truth = holds_entry(&on->mask, p);
    if (on->mask.value_size)
        truth = truth && mask_is_true(on, p);
    return truth != on->complemented;
}

/* Lists, as distances from `first`, those of up to PICKS slots of sparse A whose column j finds an
 * entry at slot j * stride + offset of the bitmap B. Returns how many there are. */
GB_INLINE int pick_meetings(const struct operands *on, uint8_t *picks, int64_t first, int64_t end,
                            int64_t stride, int64_t offset)
{
    int count = 0;
    for (int n = 0; n < least_of(PICKS, end - first); n++) {
        picks[count] = (uint8_t)n;
        count += on->b.present[sparse_column(&on->a, first + n) * stride + offset];
    }
    return count;
}

#endif
