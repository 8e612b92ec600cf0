/* SDDMM, over the mask's slots. A dot product has eight sums in rotation, which a compiler keeps in
 * vectors, and the rows of B are asked for ahead. An entry costs the operands' width. */
#include "common/multiply/sddmm.h"

#include "common/kernel.h"
#include "cpu/prefetch.h"

enum { SUMS = 8, PREFETCH_AHEAD = 8, PREFETCH_BYTES = 512 };

struct dot {
    int64_t i;
    int64_t j;
};

GB_INLINE void form_term(const struct operands *on, void *term, struct dot dot, int64_t inner)
{
    GB_PRODUCT(GB_AT(z, term, 0), dot.i * on->a.width + inner, dot.j * on->a.width + inner, dot.i,
               inner, dot.j);
}

/* Of the first `length` terms, a multiple of SUMS. */
GB_INLINE void sum_in_vectors(const struct operands *on, void *sum, struct dot dot, int64_t length)
{
    GB_DECLARE_MANY(z, sums, SUMS);
    GB_DECLARE(z, term);
    for (int s = 0; s < SUMS; s++)
        form_term(on, GB_AT(z, sums, s), dot, s);
    for (int64_t inner = SUMS; inner < length; inner += SUMS) {
        GB_PRAGMA(GCC unroll 1)
        for (int s = 0; s < SUMS; s++) {
            form_term(on, term, dot, inner + s);
            GB_ADD(GB_AT(z, sums, s), term);
        }
    }
    GB_UNROLL
    for (int half = SUMS / 2; half; half /= 2)
        for (int s = 0; s < half; s++)
            GB_ADD(GB_AT(z, sums, s), GB_AT(z, sums, s + half));
    GB_COPY(sum, sums);
}

GB_KERNEL(sddmm, struct no_arguments)
{
    int64_t width = on->a.width;
    int64_t vectors_end = width - width % SUMS;
    size_t row_bytes = on->b.layout & LAYOUT_ISO ? 0 : (size_t)width * on->b.value_size;
    struct walk walk = {0};
    GB_DECLARE(z, sum);
    GB_DECLARE(z, term);
    GB_EACH(p) {
        int64_t ahead = sparse_column(&on->mask, least_of(p + PREFETCH_AHEAD, on->count - 1));
        prefetch_lines((const char *)on->b.values + (size_t)ahead * row_bytes,
                       row_bytes < PREFETCH_BYTES ? row_bytes : PREFETCH_BYTES);
        int64_t j = walk_to(&on->mask, &walk, p);
        struct dot dot = {walk.i, j};
        if (vectors_end)
            sum_in_vectors(on, sum, dot, vectors_end);
        else
            form_term(on, sum, dot, 0);
        for (int64_t inner = most_of(1, vectors_end); inner < width; inner++) {
            form_term(on, term, dot, inner);
            GB_ADD(sum, term);
        }
        GB_STORE(on->c.values, p, sum);
    }
}
