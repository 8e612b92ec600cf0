/* Transposing a sparse matrix on the CPU, within the result's own arrays. The entries are dealt
 * into buckets of neighbouring columns, few enough that each one's end stays in the cache. Then
 * each bucket is put in order by counting. Both steps are stable. Values are moved as bytes. */
#include "common/structure/transpose.h"

#include "common/kernel.h"

/* Over A's slots. */
GB_KERNEL(count_buckets, struct bucket_arguments)
{
    int64_t *counts = k->places + slice.index * k->buckets;
    GB_EACH(p)
        counts[sparse_column(&on->a, p) >> k->shift]++;
}

/* There are too many buckets for the processor to follow by itself. */
GB_INLINE void prefetch_ahead(const struct view *c, const uint16_t *rows_within, int64_t q)
{
    GB_PREFETCH(rows_within + q + 32);
    GB_PREFETCH((const uint32_t *)c->columns + q + 16);
    if (c->value_size && !(c->layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)c->values + q * c->value_size + 64);
}

/* Over A's slots, in the same slices. */
GB_KERNEL(deal_to_buckets, struct bucket_arguments)
{
    int64_t *places = k->places + slice.index * k->buckets;
    int64_t within = ((int64_t)1 << k->shift) - 1;
    struct walk walk = {0};
    for (int64_t p = slice.first; p < slice.end;) {
        walk_to(&on->a, &walk, p);
        for (int64_t end = least_of(walk.end, slice.end); p < end; p++) {
            int64_t j = sparse_column(&on->a, p);
            int64_t q = places[j >> k->shift]++;
            prefetch_ahead(&on->c, k->rows_within, q);
            k->rows_within[q] = (uint16_t)(j & within);
            set_column(&on->c, q, walk.i);
            move_value(&on->c, q, &on->a, p);
        }
    }
}

/* Over the buckets, one to a slice. B has room for the largest, for each worker. */
GB_KERNEL(order_buckets, struct bucket_arguments)
{
    const int64_t *ends = k->places + (k->parts - 1) * k->buckets;
    struct span bucket = {slice.first ? ends[slice.first - 1] : 0, ends[slice.first]};
    int64_t top = slice.first << k->shift;
    int64_t rows = least_of((int64_t)1 << k->shift, on->c.row_count - top);
    int64_t *starts = on->c.starts + top;
    int64_t aside = slice.worker * k->largest - bucket.begin;

    memset(starts, 0, (size_t)rows * sizeof *starts);
    for (int64_t q = bucket.begin; q < bucket.end; q++) {
        starts[k->rows_within[q]]++;
        set_column(&on->b, aside + q, sparse_column(&on->c, q));
        move_value(&on->b, aside + q, &on->c, q);
    }
    /* Each row is filled from its end, which leaves its start behind. */
    int64_t end = bucket.begin;
    for (int64_t row = 0; row < rows; row++)
        starts[row] = end += starts[row];
    for (int64_t p = bucket.end - 1; p >= bucket.begin; p--) {
        int64_t q = --starts[k->rows_within[p]];
        set_column(&on->c, q, sparse_column(&on->b, aside + p));
        move_value(&on->c, q, &on->b, aside + p);
    }
}

/* One item: the whole of a matrix that the caches hold, which needs no buckets. */
GB_KERNEL(transpose_by_counting, struct no_arguments)
{
    (void)slice;
    const struct view *a = &on->a;
    int64_t *starts = on->c.starts;
    memset(starts, 0, (size_t)(on->c.row_count + 1) * sizeof *starts);
    for (int64_t p = 0; p < a->slots; p++)
        starts[sparse_column(a, p)]++;
    for (int64_t row = 0, end = 0; row <= on->c.row_count; row++)
        starts[row] = end += starts[row];
    for (int64_t row = a->row_count - 1; row >= 0; row--) {
        struct span span = stored_row(a, row);
        for (int64_t p = span.begin; p < span.end; p++) {
            int64_t q = --starts[sparse_column(a, p)];
            set_column(&on->c, q, row_index(a, row));
            move_value(&on->c, q, a, p);
        }
    }
}
