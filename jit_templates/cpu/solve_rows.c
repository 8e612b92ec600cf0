/* Triangular solves by substitution. A row's terms are taken in one fixed order, so the result has
 * the same bits however the rows are scheduled. Linear in the entries times the columns of b. */
#include "common/blas.h"

#include "common/kernel.h"

#include "common/blas_lines.h"

#include <sched.h>

enum { SPINS_BEFORE_YIELD = 2048 };

GB_INLINE int64_t row_of_step(const struct solve_arguments *k, int64_t height, int64_t step)
{
    return k->forward ? step : height - 1 - step;
}

/* One line of a user's arrays, as a row or else as a column of T. False if an index is unsound. */
GB_INLINE bool solve_line(unsigned traits, const struct solve_arguments *k, struct line line,
                          void *x)
{
    const struct lines *lines = &k->lines;
    bool as_column = traits & READ_TRANSPOSED;
    unsigned sides = traits & (READ_BELOW | READ_ABOVE);
    struct number pivot = {traits & READ_UNIT ? 1 : 0, 0};
    struct number rest = load_number(traits, x, line.i);
    EACH_STORED(entry, traits, lines, line) {
        if (!is_below(entry.j, lines->width))
            return false;
        if (!as_column && is_read(sides, 1, line.i, entry.j))
            rest = minus(rest, times(traits, value_read(traits, lines, line, entry),
                                     load_number(traits, x, entry.j)));
        else if (traits & READ_DIAGONAL && entry.j == line.i)
            pivot = plus(pivot, value_read(traits, lines, line, entry));
    }
    rest = unknown_of(traits, k, rest, pivot);
    store_number(traits, x, line.i, rest);
    if (!as_column)
        return true;
    EACH_STORED(entry, traits, lines, line)
        if (is_read(sides, 1, line.i, entry.j))
            store_number(traits, x, entry.j,
                         minus(load_number(traits, x, entry.j),
                               times(traits, value_read(traits, lines, line, entry), rest)));
    return true;
}

/* Over the columns of x, which are packed and hold alpha b. */
GB_KERNEL(solve_lines, struct solve_arguments)
{
    unsigned traits = GB_TRAITS;
    const struct lines *lines = &k->lines;
    GB_EACH(column) {
        void *x = (char *)k->x.values + column * k->x.column_stride * size_of_number(traits);
        for (int64_t step = 0; step < lines->height; step++) {
            struct line line = line_at(traits, lines, row_of_step(k, lines->height, step));
            if (!line_is_sound(lines, line) || !solve_line(traits, k, line, x)) {
                raise_flag(k->faulty);
                return;
            }
        }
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
