/* y = alpha A x + beta y straight from a user's arrays, which may have changed since the last call,
 * so nothing is known of them. One pass checks the indices as it comes to them, and sums aside; a
 * second, over y alone, runs only if all were sound.
 *
 * A transposed or mirrored entry adds to another row's sum. Then the lines are cut into bands, each
 * with sums of its own, which are cleared only as far as it reaches. */
#include "common/blas/blas.h"

#include "common/marks.h"

#include "common/blas/lines.h"

enum {
    REACH_STEP = 1024, /* sums cleared at a time */
    LONG_LINE = 24,    /* entries that repay a vector loop */
};

GB_INLINE struct number with_term(unsigned traits, const struct lines_arguments *k,
                                  struct line line, struct stored_entry entry, struct number sum)
{
    if (!is_read(traits, k->lines.block, line.i, entry.j))
        return sum;
    return plus(sum, times(traits, value_read(traits, &k->lines, line, entry),
                           load_number(traits, k->x.values, entry.j)));
}

/* Each addition waits for the one before, so a real row has two pairs of sums that take its terms
 * in turn. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

/* Takes the line's first two entries. Here and below, false means an index out of range. */
GB_INLINE bool add_pair(unsigned traits, const struct lines_arguments *k, struct line *line,
                        pair *sums)
{
    const struct lines *lines = &k->lines;
    int64_t p = line->first;
    int64_t j[] = {entry_at(traits, lines, *line, p, 0).j,
                   entry_at(traits, lines, *line, p + 1, 0).j};
    if (UNLIKELY(!is_below(j[0], lines->width)) || UNLIKELY(!is_below(j[1], lines->width)))
        return false;
    pair a = {load_part(traits, lines->values, p), load_part(traits, lines->values, p + 1)};
    pair x = {load_part(traits, k->x.values, j[0]), load_part(traits, k->x.values, j[1])};
    *sums += a * x;
    line->first += 2;
    return true;
}

GB_INLINE bool sum_by_pairs(unsigned traits, const struct lines_arguments *k, struct line line,
                            struct number *sum)
{
    pair even = {0};
    pair odd = {0};
    while (line.first + 4 <= line.end)
        if (!add_pair(traits, k, &line, &even) || !add_pair(traits, k, &line, &odd))
            return false;
    if (line.first + 2 <= line.end && !add_pair(traits, k, &line, &even))
        return false;
    even += odd;
    sum->re = even[0] + even[1];
    if (line.first == line.end)
        return true;
    struct stored_entry last = entry_at(traits, &k->lines, line, line.first, 0);
    if (UNLIKELY(!is_below(last.j, k->lines.width)))
        return false;
    *sum = with_term(traits, k, line, last, *sum);
    return true;
}

/* Cuts a long line of 32-bit indices down to its entry on the diagonal, in a loop that a compiler
 * can vectorise. A line that has not just one, or is unsound, is left whole. */
GB_INLINE struct line near_diagonal(unsigned traits, const struct lines *lines, struct line line)
{
    int64_t length = line.end - line.first;
    if (length > INT32_MAX || lines->width > INT32_MAX)
        return line;
    const uint32_t *indices = (const uint32_t *)lines->indices + line.first;
    uint32_t most = 0;
    uint32_t count = 0;
    uint32_t place = 0;
    for (uint32_t n = 0; n < (uint32_t)length; n++) {
        uint32_t j = indices[n] - (uint32_t)base_of(traits);
        most = j > most ? j : most;
        count += j == (uint32_t)line.i;
        place |= j == (uint32_t)line.i ? n : 0;
    }
    if (count == 1 && most < lines->width)
        line = (struct line){line.i, line.first + place, line.first + place + 1, 0};
    return line;
}

GB_INLINE bool sum_line(unsigned traits, const struct lines_arguments *k, struct line line,
                        struct number *sum)
{
    if ((traits & (READ_ALL | LINES_OF_BLOCKS | NUMBERS_COMPLEX)) == READ_ALL)
        return sum_by_pairs(traits, k, line, sum);
    if ((traits & (READ_ALL | LINES_OF_BLOCKS | LINES_WIDE)) == READ_DIAGONAL &&
        UNLIKELY(line.end - line.first >= LONG_LINE))
        line = near_diagonal(traits, &k->lines, line);
    GB_PRAGMA(GCC unroll 4)
    EACH_STORED(entry, traits, &k->lines, line) {
        if (UNLIKELY(!is_below(entry.j, k->lines.width)))
            return false;
        if (__builtin_expect(is_read(traits, k->lines.block, line.i, entry.j),
                             (traits & READ_ALL) != READ_DIAGONAL))
            *sum = with_term(traits, k, line, entry, *sum);
    }
    return true;
}

/* Over the lines, each of which is a row of y. */
GB_KERNEL(blas_gather, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    GB_EACH(i) {
        struct line line = line_at(traits, &k->lines, i);
        struct number sum = {0, 0};
        prefetch_after(traits, &k->lines, line, 1);
        if (UNLIKELY(!line_is_sound(traits, &k->lines, line)) || !sum_line(traits, k, line, &sum)) {
            raise_flag(k->faulty);
            return;
        }
        store_number(traits, k->sums, i, sum);
    }
}

/* Widens a band to hold a place, and clears the sums that it gains. */
static __attribute__((noinline, cold)) struct band widened(struct band band, int64_t i,
                                                           int64_t limit, char *sums, size_t size)
{
    int64_t first = i / REACH_STEP * REACH_STEP;
    int64_t end = least_of(limit, first + REACH_STEP);
    if (band.first == band.end)
        band.first = band.end = first;
    struct band wider = {least_of(band.first, first), most_of(band.end, end)};
    memset(sums + (size_t)wider.first * size, 0, (size_t)(band.first - wider.first) * size);
    memset(sums + (size_t)band.end * size, 0, (size_t)(wider.end - band.end) * size);
    return wider;
}

/* A place that has been cleared is in range, so it needs no other check. */
GB_INLINE bool reach(unsigned traits, const struct lines_arguments *k, struct band *band,
                     void *sums, int64_t i)
{
    if (!UNLIKELY(i < band->first) && !UNLIKELY(i >= band->end))
        return true;
    if (!is_below(i, k->y_height))
        return false;
    *band = widened(*band, i, k->y_height, sums, (size_t)size_of_number(traits));
    return true;
}

GB_INLINE void add_to(unsigned traits, void *sums, int64_t i, struct number term)
{
    store_number(traits, sums, i, plus(load_number(traits, sums, i), term));
}

/* The term of an entry's transposed or mirrored image. */
GB_INLINE void add_image(unsigned traits, const struct lines *lines, struct line line,
                         struct stored_entry entry, struct number x, void *sums)
{
    struct number a = conjugate_if(traits & READ_HERMITIAN, value_read(traits, lines, line, entry));
    add_to(traits, sums, entry.j, times(traits, a, x));
}

/* The band holds row i already, so for a half's entry it has only one end to test. */
GB_INLINE bool holds_mirror_image(unsigned traits, struct band band, int64_t i, int64_t j)
{
    return (traits & (READ_MIRRORED | READ_BY_BLOCKS)) == READ_MIRRORED &&
           (traits & READ_ABOVE ? j > i && j < band.end
                                : traits & READ_BELOW && j < i && j >= band.first);
}

GB_INLINE bool scatter_line(unsigned traits, const struct lines_arguments *k, struct line line,
                            struct band *band, void *sums)
{
    const struct lines *lines = &k->lines;
    bool transposed = traits & READ_TRANSPOSED;
    bool mirrored = traits & READ_MIRRORED;
    unsigned scattered = mirrored ? traits & ~(unsigned)READ_DIAGONAL : transposed ? traits : 0;
    struct number sum = {0, 0};
    struct number own = scattered ? load_number(traits, k->x.values, line.i) : sum;
    if (!transposed && !reach(traits, k, band, sums, line.i))
        return false;
    GB_PRAGMA(GCC unroll 4)
    EACH_STORED(entry, traits, lines, line) {
        if (__builtin_expect(holds_mirror_image(traits, *band, line.i, entry.j), true)) {
            sum = with_term(traits | READ_ALL, k, line, entry, sum);
            add_image(traits, lines, line, entry, own, sums);
            continue;
        }
        if (scattered ? !reach(traits, k, band, sums, entry.j) : !is_below(entry.j, lines->width))
            return false;
        if (!transposed)
            sum = with_term(traits, k, line, entry, sum);
        if (is_read(scattered, lines->block, line.i, entry.j))
            add_image(traits, lines, line, entry, own, sums);
    }
    if (!transposed)
        add_to(traits, sums, line.i, sum);
    return true;
}

GB_INLINE void *sums_of_band(unsigned traits, const struct lines_arguments *k, int64_t band)
{
    return (char *)k->sums + band * k->y_height * size_of_number(traits);
}

/* Over the lines. A slice is a band. */
GB_KERNEL(blas_scatter, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    void *sums = sums_of_band(traits, k, slice.index);
    struct band band = {0, 0};
    GB_EACH(number) {
        struct line line = line_at(traits, &k->lines, number);
        prefetch_after(traits, &k->lines, line, 1);
        if (UNLIKELY(!line_is_sound(traits, &k->lines, line)) ||
            !scatter_line(traits, k, line, &band, sums)) {
            raise_flag(k->faulty);
            return;
        }
    }
    k->bands[slice.index] = band;
}

/* Adds up the bands' sums for a run of y, in the first that has any. */
GB_INLINE void *join_bands(unsigned traits, const struct lines_arguments *k, struct span run)
{
    void *sums = NULL;
    for (int64_t b = 0; b < k->band_count; b++) {
        void *theirs = sums_of_band(traits, k, b);
        if (run.begin < k->bands[b].first || k->bands[b].end <= run.begin)
            continue;
        for (int64_t i = run.begin; sums && i < run.end; i++)
            add_to(traits, sums, i, load_number(traits, theirs, i));
        sums = sums ? sums : theirs;
    }
    for (int64_t i = run.begin; !sums && i < run.end; i++)
        store_number(traits, k->sums, i, number_of(0, 0));
    return sums ? sums : k->sums;
}

/* Over y. */
GB_KERNEL(blas_finish, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    int64_t ones = traits & READ_UNIT ? least_of(k->lines.height, k->lines.width) : 0;
    for (int64_t first = slice.first; first < slice.end; first += REACH_STEP) {
        int64_t end = least_of(first + REACH_STEP, slice.end);
        void *sums = join_bands(traits, k, (struct span){first, end});
        for (int64_t i = first; i < least_of(end, ones); i++)
            add_to(traits, sums, i, load_number(traits, k->x.values, i));
        for (int64_t i = first; i < end; i++)
            update_at(traits, k->y, i, 0, scaled(traits, k->alpha, load_number(traits, sums, i)),
                      k->beta);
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
