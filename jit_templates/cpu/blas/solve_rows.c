/* Triangular solves by substitution. A row's terms are taken in one fixed order, so the result has
 * the same bits however the rows are scheduled. Linear in the entries times the columns of b. */
#include "common/blas/blas.h"

#include "common/kernel.h"

#include "common/blas/lines.h"

#include <sched.h>

enum { SPINS_BEFORE_YIELD = 2048 };

GB_INLINE int64_t row_of_step(const struct solve_arguments *k, int64_t height, int64_t step)
{
    return k->forward ? step : height - 1 - step;
}

enum outcome { SOLVED, UNSOUND, TOO_HASTY };

/* Whether the triangle takes (i, j) off its diagonal. The same comparison shows j to be in range.
 */
GB_INLINE bool is_beside_pivot(unsigned traits, const struct lines *lines, int64_t i, int64_t j)
{
    return traits & READ_BELOW ? is_below(j, i)
                               : traits & READ_ABOVE && is_below(j - i - 1, lines->width - i - 1);
}

/* A line of a user's arrays that is a row of T. If it is sorted, it is read towards its pivot, so
 * that the newest unknown comes last. */
GB_INLINE enum outcome solve_row(unsigned traits, const struct solve_arguments *k, struct line line,
                                 void *x, struct number rest)
{
    const struct lines *lines = &k->lines;
    struct number pivot = {0, 0};
    for (int64_t n = line.first; n < line.end; n++) {
        int64_t p = traits & READ_ABOVE ? line.end - 1 - (n - line.first) : n;
        for (int64_t within = 0; within < block_of(traits, lines); within++) {
            struct stored_entry entry = entry_at(traits, lines, line, p, within);
            if (is_beside_pivot(traits, lines, line.i, entry.j))
                rest = minus(rest, times(traits, value_read(traits, lines, line, entry),
                                         load_number(traits, x, entry.j)));
            else if (entry.j == line.i)
                pivot = plus(pivot, value_read(traits, lines, line, entry));
            else if (UNLIKELY(!is_below(entry.j, lines->width)))
                return UNSOUND;
        }
    }
    store_number(traits, x, line.i, unknown_of(traits, k, rest, pivot));
    return SOLVED;
}

/* The sum of a line's entries on the diagonal; or in haste the first, from the end where a sorted
 * triangle has it. */
GB_INLINE struct number pivot_of(unsigned traits, const struct lines *lines, struct line line,
                                 bool in_haste)
{
    struct number pivot = {0, 0};
    for (int64_t n = line.first; traits & READ_DIAGONAL && n < line.end; n++) {
        int64_t p = traits & READ_BELOW ? line.end - 1 - (n - line.first) : n;
        struct stored_entry entry =
            entry_at(traits, lines, line, p, line.i % block_of(traits, lines));
        if (entry.j != line.i)
            continue;
        pivot = plus(pivot, value_read(traits, lines, line, entry));
        if (in_haste)
            break;
    }
    return pivot;
}

/* Shortens a line by the pivot at which a sorted triangle's begins or ends, if it does. */
GB_INLINE bool drop_end_pivot(unsigned traits, const struct lines *lines, struct line *line)
{
    int64_t p = traits & READ_BELOW ? line->end - 1 : line->first;
    if (traits & LINES_OF_BLOCKS || line->first == line->end ||
        UNLIKELY(entry_at(traits, lines, *line, p, 0).j != line->i))
        return false;
    if (traits & READ_BELOW)
        line->end--;
    else
        line->first++;
    return true;
}

/* A line that is a column of T, whose pivot is needed first. */
GB_INLINE enum outcome solve_column(unsigned traits, const struct solve_arguments *k,
                                    struct line line, void *x, bool in_haste)
{
    const struct lines *lines = &k->lines;
    struct number unknown = unknown_of(traits, k, load_number(traits, x, line.i),
                                       pivot_of(traits, lines, line, in_haste));
    store_number(traits, x, line.i, unknown);
    int pivots = drop_end_pivot(traits, lines, &line);
    EACH_STORED(entry, traits, lines, line) {
        if (UNLIKELY(!is_beside_pivot(traits, lines, line.i, entry.j))) {
            if (!is_below(entry.j, lines->width))
                return UNSOUND;
            pivots += entry.j == line.i;
            continue;
        }
        store_number(traits, x, entry.j,
                     minus(load_number(traits, x, entry.j),
                           times(traits, value_read(traits, lines, line, entry), unknown)));
    }
    return in_haste && pivots > 1 ? TOO_HASTY : SOLVED;
}

GB_INLINE struct number right_side(unsigned traits, const struct solve_arguments *k, int64_t i,
                                   int64_t column)
{
    return scaled(traits, k->alpha, load_at(traits, k->b, i, column));
}

GB_INLINE enum outcome substitute(unsigned traits, const struct solve_arguments *k, void *x,
                                  int64_t column, bool in_haste)
{
    bool forward = !(traits & (traits & READ_TRANSPOSED ? READ_BELOW : READ_ABOVE));
    int64_t height = k->lines.height;
    for (int64_t i = 0; traits & READ_TRANSPOSED && i < height; i++)
        store_number(traits, x, i, right_side(traits, k, i, column));
    for (int64_t step = 0; step < height; step++) {
        struct line line = line_at(traits, &k->lines, forward ? step : height - 1 - step);
        if (UNLIKELY(!line_is_sound(traits, &k->lines, line)))
            return UNSOUND;
        prefetch_after(traits, &k->lines, line, forward ? 1 : -1);
        enum outcome outcome =
            traits & READ_TRANSPOSED
                ? solve_column(traits, k, line, x, in_haste)
                : solve_row(traits, k, line, x, right_side(traits, k, line.i, column));
        if (UNLIKELY(outcome != SOLVED))
            return outcome;
    }
    return SOLVED;
}

/* Over the columns of x. Each is solved aside, because an unsound index is found only on the way.
 */
GB_KERNEL(solve_lines, struct solve_arguments)
{
    unsigned traits = GB_TRAITS;
    int64_t height = k->lines.height;
    void *x = (char *)k->aside + slice.worker * height * size_of_number(traits);
    GB_EACH(column) {
        enum outcome outcome = substitute(traits, k, x, column, true);
        if (outcome == TOO_HASTY)
            outcome = substitute(traits, k, x, column, false);
        if (outcome == UNSOUND) {
            raise_flag(k->faulty);
            return;
        }
        for (int64_t i = 0; i < height; i++)
            store_at(traits, k->x, i, column, load_number(traits, x, i));
    }
}

/* A is T with all its pivots. A row is read towards its pivot, so the newest unknown comes last. */
GB_INLINE void solve_chain(const struct operands *on, const struct solve_arguments *k,
                           struct chain chain, struct span columns, int64_t direction)
{
    unsigned traits = GB_TRAITS;
    const struct view *a = &on->a;
    for (int64_t step = chain.first; step < chain.end; step++) {
        int64_t i = row_of_step(k, a->row_count, step);
        int64_t first = direction > 0 ? a->starts[i] : a->starts[i + 1] - 1;
        int64_t pivot = direction > 0 ? a->starts[i + 1] - 1 : a->starts[i];
        for (int64_t column = columns.begin; column < columns.end; column++) {
            struct number rest = scaled(traits, k->alpha, load_at(traits, k->b, i, column));
            for (int64_t p = first; p != pivot; p += direction)
                rest = minus(rest, times(traits, load_number(traits, a->values, p),
                                         load_at(traits, k->x, sparse_column(a, p), column)));
            rest = unknown_of(traits, k, rest, load_number(traits, a->values, pivot));
            store_at(traits, k->x, i, column, rest);
        }
    }
}

GB_INLINE void solve_any_chain(const struct operands *on, const struct solve_arguments *k,
                               struct chain chain, struct span columns)
{
    if (k->width > 1)
        solve_chain(on, k, chain, columns, k->forward ? 1 : -1);
    else if (k->forward)
        solve_chain(on, k, chain, (struct span){0, 1}, 1);
    else
        solve_chain(on, k, chain, (struct span){0, 1}, -1);
}

/* Over the columns of x. */
GB_KERNEL(solve_in_order, struct solve_arguments)
{
    solve_any_chain(on, k, (struct chain){0, on->a.row_count},
                    (struct span){slice.first, slice.end});
}

/* Over the workers. Tasks are taken in order and wait only for earlier ones, each of which some
 * running worker holds. So it ends however few of the workers run at once. */
GB_KERNEL(solve_by_tasks, struct solve_arguments)
{
    (void)slice;
    int64_t *ended = k->counters + SOLVE_COUNTER_SPACING;
    for (int64_t t; (t = atomic_increase(k->counters, 1)) < k->task_count;) {
        const struct solve_task *task = &k->tasks[t];
        for (int64_t spins = 0; __atomic_load_n(ended, __ATOMIC_ACQUIRE) < task->after; spins++)
            if (spins > SPINS_BEFORE_YIELD)
                sched_yield();
        for (int64_t chain = task->first; chain < task[1].first; chain++)
            solve_any_chain(on, k, k->chains[chain], (struct span){0, k->width});
        __atomic_fetch_add(ended, 1, __ATOMIC_RELEASE);
    }
}
