/* y = alpha A x + beta y straight from a user's arrays, which may have changed since the last call,
 * so nothing is known of them. One pass checks each index as it uses it, and sums aside; a second,
 * over y alone, runs only if all were sound.
 *
 * A transposed or mirrored entry adds to another row's sum. Then the lines are cut into bands, each
 * with sums of its own, which are cleared only as far as it reaches. */
#include "common/blas.h"

#include "common/marks.h"

#include "common/blas_lines.h"

enum { REACH_STEP = 1024 }; /* sums cleared at a time */

/* Over the lines, each of which is a row of y. */
GB_KERNEL(blas_gather, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    const struct lines *lines = &k->lines;
    GB_EACH(number) {
        struct line line = line_at(traits, lines, number);
        struct number sum = {0, 0};
        if (!line_is_sound(lines, line))
            goto fault;
        prefetch_after(traits, lines, line);
        EACH_STORED(entry, traits, lines, line) {
            if (!is_below(entry.j, lines->width))
                goto fault;
            if (is_read(traits, lines->block, line.i, entry.j))
                sum = plus(sum, times(traits, value_read(traits, lines, line, entry),
                                      load_number(traits, k->x.values, entry.j)));
        }
        store_number(traits, k->sums, number, sum);
    }
    return;
fault:
    raise_flag(k->faulty);
}

static struct band reach_to(unsigned traits, void *sums, struct band band, int64_t i, int64_t limit)
{
    int64_t first = i - i % REACH_STEP;
    if (band.first == band.end)
        band.first = band.end = first;
    while (band.first > first)
        store_number(traits, sums, --band.first, number_of(0, 0));
    while (band.end < least_of(limit, first + REACH_STEP))
        store_number(traits, sums, band.end++, number_of(0, 0));
    return band;
}

GB_INLINE void add_to_band(unsigned traits, void *sums, struct band *band, int64_t limit, int64_t i,
                           struct number term)
{
    if (__builtin_expect(!is_below(i - band->first, band->end - band->first), false))
        *band = reach_to(traits, sums, *band, i, limit);
    store_number(traits, sums, i, plus(load_number(traits, sums, i), term));
}

GB_INLINE void *sums_of_band(unsigned traits, const struct lines_arguments *k, int64_t band)
{
    return (char *)k->sums + band * k->y_height * size_of_number(traits);
}

/* Over the lines. A slice is a band. */
GB_KERNEL(blas_scatter, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    bool transposed = traits & READ_TRANSPOSED;
    const struct lines *lines = &k->lines;
    void *sums = sums_of_band(traits, k, slice.index);
    struct band band = {0, 0};
    GB_EACH(number) {
        struct line line = line_at(traits, lines, number);
        if (!line_is_sound(lines, line))
            goto fault;
        struct number sum = {0, 0};
        struct number own = sum;
        if (traits & (READ_TRANSPOSED | READ_MIRRORED))
            own = load_number(traits, k->x.values, line.i);
        prefetch_after(traits, lines, line);
        EACH_STORED(entry, traits, lines, line) {
            if (!is_below(entry.j, lines->width))
                goto fault;
            if (!is_read(traits, lines->block, line.i, entry.j))
                continue;
            struct number a = value_read(traits, lines, line, entry);
            if (!transposed)
                sum = plus(sum, times(traits, a, load_number(traits, k->x.values, entry.j)));
            if (transposed || (traits & READ_MIRRORED && entry.j != line.i))
                add_to_band(traits, sums, &band, k->y_height, entry.j,
                            times(traits, conjugate_if(traits & READ_HERMITIAN, a), own));
        }
        if (!transposed)
            add_to_band(traits, sums, &band, k->y_height, line.i, sum);
    }
    k->bands[slice.index] = band;
    return;
fault:
    raise_flag(k->faulty);
}

/* Over y. */
GB_KERNEL(blas_finish, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    int64_t ones = traits & READ_UNIT ? least_of(k->lines.height, k->lines.width) : 0;
    for (int64_t first = slice.first; first < slice.end; first += REACH_STEP) {
        struct number sums[REACH_STEP];
        int64_t count = least_of(REACH_STEP, slice.end - first);
        for (int64_t n = 0; n < count; n++)
            sums[n] =
                first + n < ones ? load_number(traits, k->x.values, first + n) : number_of(0, 0);
        for (int64_t b = 0; b < k->band_count; b++) {
            const void *theirs = sums_of_band(traits, k, b);
            bool reached = k->bands[b].first <= first && first < k->bands[b].end;
            for (int64_t n = 0; reached && n < count; n++)
                sums[n] = plus(sums[n], load_number(traits, theirs, first + n));
        }
        for (int64_t n = 0; n < count; n++)
            update_at(traits, k->y, first + n, 0, scaled(traits, k->alpha, sums[n]), k->beta);
    }
}

/* Over A's slots: marks those that a reading takes. */
GB_KERNEL(blas_mark_part, struct part_arguments)
{
    unsigned traits = GB_TRAITS;
    struct walk walk = {0};
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word) {
            int64_t j = walk_to(&on->a, &walk, p);
            bits |= mark_if(is_read(traits, k->block, walk.i, j), p);
        }
        put_marks(k->kept, word, bits);
    }
}
