/* The host's share of a search that a GPU makes a band at a time: cutting a cloud into cells,
 * choosing the queries that must search each, and merging what they find. Each step is linear. */
#include "cpu/cloud/bands.h"

#include "common/cloud/descent.h"

enum { ROWS_AHEAD = 16, LISTED_AT_ONCE = 256 };

GB_INLINE int32_t row_of(struct band band, int64_t at)
{
    return band.list ? band.list[at] : (int32_t)(band.first + at);
}

GB_INLINE struct row row_in(struct neighbor_rows rows, int64_t query)
{
    return (struct row){(real *)rows.distances + rows.starts[query],
                        rows.indices + rows.starts[query]};
}

GB_INLINE int64_t length_in(struct neighbor_rows rows, int64_t query)
{
    return rows.starts[query + 1] - rows.starts[query];
}

/* Over a band's rows. */
GB_KERNEL(copy_band, struct copy_arguments)
{
    GB_EACH(at) {
        GB_PREFETCH(
            point_at(on, &k->batch, row_of(k->band, least_of(at + ROWS_AHEAD, slice.end - 1))));
        const real *point = point_at(on, &k->batch, row_of(k->band, at));
        for (int64_t axis = 0; axis < AXES(k->batch); axis++)
            ((real *)k->to)[at * AXES(k->batch) + axis] = point[axis];
    }
}

GB_INLINE struct entry last_of(struct neighbor_rows rows, int32_t query)
{
    return entry_at(row_in(rows, query + 1), -1);
}

/* Over a band's queries: the distance beyond which a point no longer matters to each. */
GB_KERNEL(list_reaches, struct merge_arguments)
{
    GB_EACH(at) {
        int32_t query = row_of(k->queries, at);
        ((real *)k->reaches)[at] =
            length_in(k->nearest, query) ? last_of(k->nearest, query).key : 0;
    }
}

/* Gives a row of `found` the batch's indices, and drops the query. Returns its new length. */
GB_INLINE int64_t translate(const struct merge_arguments *k, int64_t at, int32_t query)
{
    struct row found = row_in(k->found, at);
    int64_t length = length_in(k->found, at);
    int64_t count = 0;
    for (int64_t n = 0; n < length && found.indices[n] >= 0; n++) {
        int32_t index = row_of(k->points, found.indices[n]);
        put_entry(found, count, entry_of(found.keys[n], index));
        count += !k->excludes_self || index != query;
    }
    return count;
}

/* It counts the winners from each, and then merges them from the back. */
GB_INLINE void merge_row(struct row row, int64_t length, struct row found, int64_t count)
{
    int64_t added = 0;
    while (added < least_of(length, count) &&
           comes_before(entry_at(found, added), entry_at(row, length - 1 - added), false))
        added++;
    for (int64_t kept = length - added; added > 0;) {
        int64_t place = kept + added - 1;
        if (kept > 0 && comes_before(entry_at(found, added - 1), entry_at(row, kept - 1), false))
            put_entry(row, place, entry_at(row, --kept));
        else
            put_entry(row, place, entry_at(found, --added));
    }
}

/* Over a band's queries. */
GB_KERNEL(merge_found, struct merge_arguments)
{
    GB_EACH(at) {
        int32_t later = row_of(k->queries, least_of(at + ROWS_AHEAD, slice.end - 1));
        int32_t next = row_of(k->queries, least_of(at + ROWS_AHEAD / 2, slice.end - 1));
        GB_PREFETCH(&k->nearest.starts[later]);
        for (int end = 0; end < 2; end++) {
            GB_PREFETCH(row_in(k->nearest, next + end).keys);
            GB_PREFETCH(row_in(k->nearest, next + end).indices);
        }
        int32_t query = row_of(k->queries, at);
        merge_row(row_in(k->nearest, query), length_in(k->nearest, query), row_in(k->found, at),
                  translate(k, at, query));
    }
}

/* Over the points. */
GB_KERNEL(count_lost, struct finish_arguments)
{
    const struct search_sides *sides = &k->rules.sides;
    int64_t cloud = 0;
    GB_EACH(row) {
        cloud = cloud_of(&sides->cloud, row, cloud);
        if (row < cloud_span(&sides->cloud, cloud).end && !is_finite_point(on, &sides->cloud, row))
            atomic_increase(&sides->tree.lost[cloud], 1);
    }
}

/* Over the queries. */
GB_KERNEL(size_rows, struct finish_arguments)
{
    int64_t cloud = 0;
    GB_EACH(query) {
        cloud = cloud_of(&k->rules.sides.queries, query, cloud);
        k->nearest.starts[query] = nearest_count(on, &k->rules, cloud, query);
    }
}

/* Over the places in all rows. */
GB_KERNEL(empty_rows, struct finish_arguments)
{
    GB_EACH(at)
        put_entry(row_in(k->nearest, 0), at, entry_of(FAR, NO_INDEX));
}

/* Over the queries. */
GB_KERNEL(finish_rows, struct finish_arguments)
{
    const struct search_sides *sides = &k->rules.sides;
    int64_t cloud = 0;
    GB_EACH(index) {
        cloud = cloud_of(&sides->queries, index, cloud);
        struct row row = row_in(k->nearest, index);
        if (k->rules.padded)
            write_padded(&k->rules, index, (int32_t)cloud_span(&sides->cloud, cloud).begin, row,
                         length_in(k->nearest, index));
        else
            sort_row(row, length_in(k->nearest, index), true);
    }
}

/* Over the sample's places, as one slice. Each takes a row from a run of its own, if that is
 * finite. */
GB_KERNEL(sample_cloud, struct cell_arguments)
{
    int64_t run = k->sampled.count / on->count;
    GB_EACH(at) {
        uint64_t lot = (uint64_t)at * 0x9e3779b97f4a7c15U >> 32;
        int32_t row = row_of(k->sampled, at * run + (int64_t)(lot * (uint64_t)run >> 32));
        if (is_finite_point(on, &k->batch, row))
            k->sample_rows[(*k->count)++] = row;
    }
}

GB_INLINE int32_t widest_axis(const struct operands *on, const struct cell_arguments *k,
                              struct span part)
{
    int32_t widest = 0;
    real greatest = 0;
    for (int32_t axis = 0; axis < BOXED_AXES; axis++) {
        real low = FAR;
        real high = -FAR;
        for (int64_t at = part.begin; at < part.end; at++) {
            real value = point_at(on, &k->batch, k->sample_rows[at])[axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (high - low > greatest) {
            greatest = high - low;
            widest = axis;
        }
    }
    return widest;
}

/* Over the nodes of a level: each halves its part of the sample, by quickselect. */
GB_KERNEL(choose_splits, struct cell_arguments)
{
    struct row sample = {(real *)k->sample_keys, k->sample_rows};
    GB_EACH(rank) {
        struct span part = {*k->count * rank >> k->level, *k->count * (rank + 1) >> k->level};
        int64_t middle = *k->count * (2 * rank + 1) >> (k->level + 1);
        struct split split = {FAR, widest_axis(on, k, part), 0};
        for (int64_t at = part.begin; at < part.end; at++)
            sample.keys[at] = point_at(on, &k->batch, sample.indices[at])[split.axis];
        while (part.begin <= middle && middle < part.end) {
            int64_t pivot = partition(sample, part, false);
            split = (struct split){sample.keys[pivot], split.axis, sample.indices[pivot]};
            part = pivot < middle ? (struct span){pivot + 1, part.end}
                                  : (struct span){part.begin, pivot};
        }
        k->splits[((int64_t)1 << k->level) + rank] = split;
    }
}

GB_INLINE int32_t cell_of(const struct cell_arguments *k, const real *point, int32_t row)
{
    int32_t node = 1;
    while (node < k->cells) {
        struct split split = k->splits[node];
        node = 2 * node + !comes_before(entry_of(point[split.axis], row),
                                        entry_of((real)split.at, split.row), false);
    }
    return node - k->cells;
}

/* Over a cloud's points or queries. */
GB_KERNEL(assign_cells, struct cell_arguments)
{
    GB_EACH(at) {
        int32_t row = (int32_t)(k->first_row + at);
        bool is_finite = is_finite_point(on, &k->batch, row);
        k->keys[at] =
            (uint32_t)(is_finite ? cell_of(k, point_at(on, &k->batch, row), row) : k->cells);
        k->rows[at] = row;
    }
}

/* Over the cells, once the rows are sorted by their keys. */
GB_KERNEL(bound_cells, struct cell_arguments)
{
    GB_EACH(cell) {
        int64_t first = lower_bound(k->keys, false, 0, k->sorted, cell);
        int64_t end = lower_bound(k->keys, false, first, k->sorted, cell + 1);
        k->bands[cell] = (struct band){k->rows + first, 0, end - first};
    }
}

/* The first or the last cell that a ball touches. */
GB_INLINE int32_t outermost_cell(const struct operands *on, const struct cell_arguments *k,
                                 const real *point, real reach, bool high)
{
    int32_t node = 1;
    while (node < k->cells) {
        real offset = point[k->splits[node].axis] - (real)k->splits[node].at;
        node = 2 * node + (term_of(on, offset) <= reach ? high : offset > 0);
    }
    return node - k->cells;
}

/* The order of such a list changes no result. */
GB_INLINE void add_to_list(const struct cell_arguments *k, void *list, const void *items,
                           int64_t count, size_t size)
{
    memcpy((char *)list + (size_t)atomic_increase(k->count, count) * size, items,
           (size_t)count * size);
}

/* Over a cloud's queries, once they have searched their own cells. */
GB_KERNEL(find_visitors, struct cell_arguments)
{
    struct visitor found[LISTED_AT_ONCE];
    for (int64_t first = slice.first; first < slice.end; first += LISTED_AT_ONCE) {
        int64_t count = 0;
        for (int64_t at = first; at < least_of(first + LISTED_AT_ONCE, slice.end); at++) {
            int32_t row = (int32_t)(k->first_row + at);
            if (length_in(k->nearest, row) == 0)
                continue;
            const real *point = point_at(on, &k->batch, row);
            real reach = last_of(k->nearest, row).key;
            found[count] = (struct visitor){row, 0, outermost_cell(on, k, point, reach, false),
                                            outermost_cell(on, k, point, reach, true)};
            if (found[count].first < found[count].last)
                found[count++].own = cell_of(k, point, row);
        }
        add_to_list(k, k->visitors, found, count, sizeof *found);
    }
}

struct box {
    real low[MOST_BOXED_AXES];
    real high[MOST_BOXED_AXES];
};

GB_INLINE struct box box_of_cell(const struct cell_arguments *k, int32_t cell)
{
    struct box box;
    for (int axis = 0; axis < MOST_BOXED_AXES; axis++) {
        box.low[axis] = -FAR;
        box.high[axis] = FAR;
    }
    for (int32_t node = k->cells + cell; node > 1; node /= 2) {
        int32_t axis = k->splits[node / 2].axis;
        real at = (real)k->splits[node / 2].at;
        if (node % 2 ? at > box.low[axis] : at < box.high[axis])
            (node % 2 ? box.low : box.high)[axis] = at;
    }
    return box;
}

/* Rounding keeps order, so no point in the box has a distance less than this. */
GB_INLINE real gap_to(const struct operands *on, const struct box *box, const real *point)
{
    real gap = 0;
    for (int axis = 0; axis < BOXED_AXES; axis++) {
        real nearest = point[axis] < box->low[axis] ? box->low[axis] : point[axis];
        gap += term_of(on, (nearest > box->high[axis] ? box->high[axis] : nearest) - point[axis]);
    }
    return gap;
}

/* Over the visitors: those to whom a point of one cell could still matter. */
GB_KERNEL(list_visitors, struct cell_arguments)
{
    int32_t rows[LISTED_AT_ONCE];
    struct box box = box_of_cell(k, k->visited);
    for (int64_t first = slice.first; first < slice.end; first += LISTED_AT_ONCE) {
        int64_t near = 0;
        for (int64_t at = first; at < least_of(first + LISTED_AT_ONCE, slice.end); at++) {
            struct visitor visitor = k->visitors[at];
            rows[near] = visitor.row;
            near += (visitor.first <= k->visited) & (k->visited <= visitor.last) &
                    (visitor.own != k->visited);
        }
        int64_t count = 0;
        for (int64_t at = 0; at < near; at++) {
            int32_t row = rows[count] = rows[at];
            real gap = gap_to(on, &box, point_at(on, &k->batch, row));
            count += comes_before(entry_of(gap, k->lowest), last_of(k->nearest, row), false);
        }
        add_to_list(k, k->rows, rows, count, sizeof *rows);
    }
}
