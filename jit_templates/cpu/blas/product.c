/* y = alpha A x + beta y straight from a user's arrays, which may have changed since the last call,
 * so nothing is known of them. One pass checks the indices as it comes to them, and sums aside; a
 * second, over y alone, runs only if all were sound.
 *
 * A transposed or mirrored entry adds to another row's sum. Then the lines are cut into bands, each
 * with sums of its own, which are cleared only as far as it reaches. */
#include "common/blas/blas.h"

#include "common/marks.h"

#include "common/blas/lines.h"

enum { REACH_STEP = 1024 }; /* sums cleared at a time */

GB_INLINE struct number with_term(unsigned traits, const struct lines_arguments *k,
                                  struct line line, struct stored_entry entry, struct number sum)
{
    if (!is_read(traits, k->lines.block, line.i, entry.j))
        return sum;
    return plus(sum, times(traits, value_read(traits, &k->lines, line, entry),
                           load_number(traits, k->x.values, entry.j)));
}

/* Each addition waits for the one before, so a real row has four sums that take its terms in turn.
 * Returns their total, and leaves the line its last few entries. */
GB_INLINE double sum_by_fours(unsigned traits, const struct lines_arguments *k, struct line *line)
{
    typedef double four __attribute__((vector_size(4 * sizeof(double))));
    four sums = {0};
    for (int64_t p = line->first; p + 4 <= line->end; line->first = p += 4) {
#define A(n) load_part(traits, k->lines.values, p + (n))
#define X(n) load_part(traits, k->x.values, entry_at(traits, &k->lines, *line, p + (n), 0).j)
        sums += (four){A(0), A(1), A(2), A(3)} * (four){X(0), X(1), X(2), X(3)};
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

GB_INLINE struct number sum_of_line(unsigned traits, const struct lines_arguments *k,
                                    struct line line)
{
    enum { LONG_LINE = 8 };
    struct number sum = {0, 0};
    unsigned kind = traits & (READ_ALL | LINES_OF_BLOCKS);
    if (kind == READ_ALL && !(traits & NUMBERS_COMPLEX) && line.end - line.first >= LONG_LINE)
        sum.re = sum_by_fours(traits, k, &line);
    EACH_STORED(entry, traits, &k->lines, line)
        sum = with_term(traits, k, line, entry, sum);
    return sum;
}

/* Lines that have been checked, and what they reach. */
struct run {
    int64_t first;
    int64_t end;
    struct band rows;
    struct band columns;
};

/* False once there are no more lines before the limit, or one is unsound. */
GB_INLINE bool check_next_run(unsigned traits, const struct lines_arguments *k, struct run *run,
                              int64_t limit)
{
    if (run->end == limit)
        return false;
    run->first = run->end;
    run->end = least_of(run->first + lines_to_check(traits, &k->lines, run->first), limit);
    bool is_sound =
        lines_are_sound(&run->rows, &run->columns, traits, &k->lines, run->first, run->end);
    if (!is_sound)
        raise_flag(k->faulty);
    return is_sound;
}

/* Over the lines, each of which is a row of y. */
GB_KERNEL(blas_gather, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    for (struct run run = {.end = slice.first}; check_next_run(traits, k, &run, slice.end);) {
        for (int64_t i = run.first; i < run.end; i++) {
            struct line line = line_at(traits, &k->lines, i);
            prefetch_after(traits, &k->lines, line, 1);
            store_number(traits, k->sums, i, sum_of_line(traits, k, line));
        }
    }
}

/* Widens a band to hold some more places, and clears the sums that it gains. */
static struct band widened(struct band band, struct band more, int64_t limit, char *sums,
                           size_t size)
{
    if (more.first == more.end)
        return band;
    int64_t first = more.first / REACH_STEP * REACH_STEP;
    int64_t end = least_of(limit, (more.end + REACH_STEP - 1) / REACH_STEP * REACH_STEP);
    if (band.first == band.end)
        band.first = band.end = first;
    struct band wider = {least_of(band.first, first), most_of(band.end, end)};
    memset(sums + (size_t)wider.first * size, 0, (size_t)(band.first - wider.first) * size);
    memset(sums + (size_t)band.end * size, 0, (size_t)(wider.end - band.end) * size);
    return wider;
}

GB_INLINE void add_to(unsigned traits, void *sums, int64_t i, struct number term)
{
    store_number(traits, sums, i, plus(load_number(traits, sums, i), term));
}

GB_INLINE void scatter_line(unsigned traits, const struct lines_arguments *k, struct line line,
                            void *sums)
{
    const struct lines *lines = &k->lines;
    bool transposed = traits & READ_TRANSPOSED;
    bool mirrored = traits & READ_MIRRORED;
    unsigned scattered = mirrored ? traits & ~(unsigned)READ_DIAGONAL : transposed ? traits : 0;
    struct number sum = {0, 0};
    struct number own = scattered ? load_number(traits, k->x.values, line.i) : sum;
    EACH_STORED(entry, traits, lines, line) {
        if (!transposed)
            sum = with_term(traits, k, line, entry, sum);
        if (is_read(scattered, lines->block, line.i, entry.j))
            add_to(
                traits, sums, entry.j,
                times(traits,
                      conjugate_if(traits & READ_HERMITIAN, value_read(traits, lines, line, entry)),
                      own));
    }
    if (!transposed)
        add_to(traits, sums, line.i, sum);
}

GB_INLINE void *sums_of_band(unsigned traits, const struct lines_arguments *k, int64_t band)
{
    return (char *)k->sums + band * k->y_height * size_of_number(traits);
}

/* Over the lines. A slice is a band. */
GB_KERNEL(blas_scatter, struct lines_arguments)
{
    unsigned traits = GB_TRAITS;
    size_t size = (size_t)size_of_number(traits);
    void *sums = sums_of_band(traits, k, slice.index);
    struct band band = {0, 0};
    for (struct run run = {.end = slice.first}; check_next_run(traits, k, &run, slice.end);) {
        if (traits & (READ_TRANSPOSED | READ_MIRRORED))
            band = widened(band, run.columns, k->y_height, sums, size);
        if (!(traits & READ_TRANSPOSED))
            band = widened(band, run.rows, k->y_height, sums, size);
        for (int64_t number = run.first; number < run.end; number++) {
            struct line line = line_at(traits, &k->lines, number);
            prefetch_after(traits, &k->lines, line, 1);
            scatter_line(traits, k, line, sums);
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
