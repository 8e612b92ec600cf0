/* Taking a region out of a matrix, and spreading a matrix over a region.
 *
 * Rows are easy to take in any order and any number of times, so they go first, trimmed to the span
 * of the columns. Rising columns are then a filter. Columns in any other order are taken as the
 * rows of the transpose, whose radix sort leaves every row in order. No step depends on the
 * dimensions, so a hypersparse matrix costs only its entries. */
#include "base/thresholds.h"
#include "ops/parts.h"

struct region_arguments region_arguments_for(struct job *job, const struct region *region)
{
    return (struct region_arguments){.rows = indices_view(job, &region->rows, 0),
                                     .columns = indices_view(job, &region->columns, 0)};
}

struct matrix matrix_extract_at(struct job *job, const struct matrix *a,
                                const struct region *region, const struct matrix *where)
{
    size_t scope = job_enter(job);
    struct matrix list = slot_list_new(job, where, *a, a->format == FULL);
    if (list.present || (list.type && !list.iso)) {
        struct region_arguments k = region_arguments_for(job, region);
        struct kernel kernel = {.a = a, .b = where, .c = &list};
        bool by_runs = job->side == HOST && a->format == FULL && where->format == FULL &&
                       !region->columns.list && region->columns.step == 1 && where->width > 1;
        LAUNCH(job, *(by_runs ? &copy_dense_rows : &look_up_entries), &kernel, where->slots, k);
    }
    return matrix_leave(job, scope, slot_list_placed(job, &list, where));
}

static struct matrix filtered(struct job *job, const struct matrix *a, struct region_arguments k)
{
    size_t scope = job_enter(job);
    struct matrix pattern = matrix_pattern(a);
    struct marking kept = marking_new(job, a->slots);
    k.marks = kept.marks;
    LAUNCH(job, mark_region, &(struct kernel){.a = &pattern}, a->slots, k);
    return matrix_leave(job, scope, matrix_compact(job, a, &kept));
}

struct matrix matrix_inside(struct job *job, const struct matrix *a, const struct region *region)
{
    size_t scope = job_enter(job);
    struct region_arguments k = {
        .rows = indices_view(job, &region->rows, smaller(a->row_count, a->slots)),
        .columns = indices_view(job, &region->columns, a->slots),
        .every_row = indices_are_all(&region->rows)};
    return matrix_leave(job, scope, filtered(job, a, k));
}

static struct matrix renumbered(struct job *job, const struct matrix *a, int64_t width,
                                struct region_arguments k)
{
    struct matrix before = matrix_pattern(a);
    struct matrix after = before;
    after.width = width;
    after.wide = needs_wide_columns(width);
    matrix_allocate_entries(job, &after, a->slots);
    LAUNCH(job, renumber_columns, (&(struct kernel){.a = &before, .c = &after}), a->slots, k);
    return matrix_with_values_of(&after, a);
}

static struct matrix mirrored(struct job *job, const struct matrix *a)
{
    struct matrix c = *a;
    c.wide = needs_wide_columns(c.width);
    matrix_allocate_entries(job, &c, a->slots);
    LAUNCH_PLAIN(job, mirror_rows, (&(struct kernel){.a = a, .c = &c}), a->slots);
    return c;
}

/* Of sparse A. The columns are a range, or a list that rises. */
static struct matrix take_ordered_columns(struct job *job, const struct matrix *a,
                                          const struct indices *columns)
{
    struct indices origins;
    struct indices rising = indices_in_order(job, columns, &origins);
    struct matrix c = *a;
    if (!indices_are_all(&rising) || a->width != rising.bound) {
        struct region_arguments k = {.columns = indices_view(job, &rising, a->slots),
                                     .every_row = true};
        c = filtered(job, a, k);
        c = renumbered(job, &c, rising.count, k);
    }
    return columns->rising ? c : mirrored(job, &c);
}

/* Which rows the result stores. A range may be far longer than hypersparse A's list of rows. */
static struct matrix rows_to_store(struct job *job, const struct matrix *a,
                                   const struct indices *rows)
{
    if (rows->list || rows->count <= a->row_count)
        return (struct matrix){.format = SPARSE, .row_count = rows->count};
    struct matrix list = matrix_row_list(job, a);
    list = take_ordered_columns(job, &list, rows);
    struct matrix stored = {.format = HYPERSPARSE, .row_count = list.slots, .rows = list.columns};
    if (!list.wide) {
        struct region_arguments same = {.columns.step = 1, .spreads = true};
        stored.rows = renumbered(job, &list, INT64_MAX, same).columns;
    }
    return stored;
}

/* Fills C, which has its list of rows. */
static void copy_parts_of_rows(struct job *job, struct matrix *c, const struct matrix *a,
                               struct region_arguments k)
{
    k.sources = job_write(job, job_new(job, c->row_count, sizeof(int64_t)));
    struct matrix patterns[] = {matrix_pattern(a), matrix_pattern(c)};
    struct kernel kernel = {.a = &patterns[0], .c = &patterns[1], .work = 4 * c->row_count};
    LAUNCH(job, measure_taken_rows, &kernel, c->row_count, k);
    matrix_allocate_entries(job, c, job_scan_total(job, c->starts, c->row_count));
    LAUNCH(job, copy_taken_rows, (&(struct kernel){.a = a, .c = c}), c->slots, k);
}

struct matrix matrix_band(struct job *job, const struct matrix *a, int64_t least, int64_t greatest)
{
    size_t scope = job_enter(job);
    struct region all = region_all(a);
    struct region_arguments k = region_arguments_for(job, &all);
    k.is_band = true;
    k.diagonals[0] = least;
    k.diagonals[1] = greatest;
    struct matrix c = matrix_new_sparse(job, *a, a);
    copy_parts_of_rows(job, &c, a, k);
    return matrix_leave(job, scope, c);
}

/* Of sparse A. The columns are a range of step 1. */
static struct matrix take_rows(struct job *job, const struct matrix *a, const struct region *region)
{
    if (region_is_all(region))
        return *a;
    size_t scope = job_enter(job);
    struct matrix like = rows_to_store(job, a, &region->rows);
    struct matrix c = matrix_new_sparse(
        job, matrix_shape_like(a, region->rows.count, region->columns.count), &like);
    copy_parts_of_rows(job, &c, a, region_arguments_for(job, region));
    return matrix_leave(job, scope, c);
}

/* `scope` holds nothing but A, so each step can free the one before. */
static struct matrix take_listed_columns(struct job *job, size_t scope, struct matrix a,
                                         const struct indices *columns)
{
    if (columns->count < a.width / 2) {
        struct indices origins;
        struct region wanted = {indices_all(a.height), indices_in_order(job, columns, &origins)};
        a = matrix_leave(job, scope, matrix_inside(job, &a, &wanted));
    }
    a = matrix_leave(job, scope, matrix_transpose(job, &a));
    struct region region = {*columns, indices_all(a.width)};
    a = matrix_leave(job, scope, take_rows(job, &a, &region));
    return matrix_transpose(job, &a);
}

/* Cuts a range down to the part of a row that it spans, which is returned. */
static struct indices trim_to_span(struct indices *columns)
{
    if (columns->list)
        return indices_all(columns->bound);
    int64_t reach = (columns->count - 1) * columns->step;
    int64_t length = larger(reach, -reach) + 1;
    struct indices span =
        indices_range(columns->first + smaller(reach, 0), 1, length, columns->bound);
    *columns = indices_range(columns->first - span.first, columns->step, columns->count, length);
    return span;
}

static struct matrix extract_sparse(struct job *job, const struct matrix *a,
                                    const struct region *region)
{
    size_t scope = job_enter(job);
    struct indices columns = region->columns;
    struct region strip = {region->rows, trim_to_span(&columns)};
    struct matrix c = take_rows(job, a, &strip);
    if (columns.list && !columns.rising)
        return take_listed_columns(job, scope, c, &columns);
    return take_ordered_columns(job, &c, &columns);
}

static bool searching_is_cheaper(const struct matrix *a, const struct region *region)
{
    const struct indices *columns = &region->columns;
    if (!columns->list)
        return false;
    int64_t rows = region->rows.count;
    int64_t passed = saturating_product(a->slots / a->row_count, smaller(rows, a->row_count));
    return (rows == 1 && !columns->rising) || region_area(region) <= passed / ENTRIES_PER_SEARCH;
}

struct matrix matrix_extract(struct job *job, const struct matrix *a, const struct region *region)
{
    struct matrix where = matrix_everywhere(region->rows.count, region->columns.count);
    if (where.slots == 0 || a->slots == 0 || !job_ok(job))
        return matrix_empty(job, matrix_shape_like(a, where.height, where.width));
    if (region_is_all(region))
        return *a;
    if (matrix_is_dense(a))
        return matrix_extract_at(job, a, region, &where);
    size_t scope = job_enter(job);
    if (!searching_is_cheaper(a, region))
        return matrix_leave(job, scope, extract_sparse(job, a, region));
    struct matrix found = matrix_extract_at(job, a, region, &where);
    return matrix_leave(job, scope, matrix_as_sparse(job, &found));
}

struct matrix matrix_spread(struct job *job, const struct matrix *a, const struct region *region)
{
    const struct indices *columns = &region->columns;
    size_t scope = job_enter(job);
    struct matrix c = matrix_as_sparse(job, a);
    struct region_arguments k = region_arguments_for(job, region);
    k.spreads = true;
    bool in_place = !columns->list && columns->first == 0 && columns->step == 1;
    if (!in_place || c.wide != needs_wide_columns(columns->bound))
        c = renumbered(job, &c, columns->bound, k);
    c.width = columns->bound;
    if (!indices_are_all(&region->rows)) {
        struct matrix before = matrix_pattern(&c);
        c.format = HYPERSPARSE;
        c.height = region->rows.bound;
        c.rows = job_new(job, c.row_count, sizeof(int64_t));
        struct matrix after = matrix_pattern(&c);
        LAUNCH(job, renumber_rows, (&(struct kernel){.a = &before, .c = &after}), c.row_count, k);
    }
    return matrix_leave(job, scope, c);
}
