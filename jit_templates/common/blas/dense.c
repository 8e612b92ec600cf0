/* The sparse BLAS's steps on dense arrays with any strides. Each is one pass. */
#include "common/blas/blas.h"

#include "common/kernel.h"

#include "common/blas/numbers.h"

/* Over runs of rows times the columns, so that what is strided on one side stays in the cache. */
GB_KERNEL(blas_update, struct update_dense_arguments)
{
    unsigned traits = GB_TRAITS;
    int64_t first = slice.first / k->width * UPDATE_RUN;
    int64_t j = slice.first % k->width;
    for (int64_t item = slice.first; item < slice.end; item++) {
        int64_t end = least_of(k->height, first + UPDATE_RUN);
        for (int64_t i = first + GB_LANE; i < end; i += GB_LANES) {
            struct number term = {0, 0};
            if (k->from.values)
                term =
                    scaled(traits, k->alpha,
                           conjugate_if(traits & READ_CONJUGATED, load_at(traits, k->from, i, j)));
            if (is_read(traits, 1, i, j))
                update_at(traits, k->to, i, j, term, k->beta);
        }
        if (++j == k->width) {
            j = 0;
            first += UPDATE_RUN;
        }
    }
}

/* Over A's slots: to += alpha A. */
GB_KERNEL(blas_add_entries, struct update_dense_arguments)
{
    unsigned traits = GB_TRAITS;
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        struct number term = scaled(traits, k->alpha, load_number(traits, on->a.values, p));
        if (is_read(traits, 1, walk.i, j))
            update_at(traits, k->to, walk.i, j, term, number_of(1, 0));
    }
}

GB_INLINE int64_t place_in_y(const struct indexed_arguments *k, int64_t p)
{
    return k->indices ? k->indices[p] - k->base : p;
}

/* Over x. */
GB_KERNEL(blas_indexed, struct indexed_arguments)
{
    unsigned traits = GB_TRAITS;
    GB_EACH(p) {
        int64_t i = place_in_y(k, p);
        if (k->action == INDEXED_GATHER)
            store_at(traits, k->x, p, 0, load_at(traits, k->y, i, 0));
        else if (k->action == INDEXED_CLEAR)
            store_at(traits, k->y, i, 0, number_of(0, 0));
        else
            update_at(traits, k->y, i, 0, scaled(traits, k->alpha, load_at(traits, k->x, p, 0)),
                      number_of(k->action == INDEXED_ADD, 0));
    }
}

/* Over x: a sum for each slice. */
GB_KERNEL(blas_dot, struct indexed_arguments)
{
    unsigned traits = GB_TRAITS;
    struct number sum = {0, 0};
    GB_EACH(p) {
        struct number x = conjugate_if(traits & READ_CONJUGATED, load_at(traits, k->x, p, 0));
        sum = plus(sum, times(traits, x, load_at(traits, k->y, place_in_y(k, p), 0)));
    }
#if GB_LANES > 1
    for (int distance = 1; distance < GB_LANES; distance *= 2) {
        struct number theirs;
        GB_SHUFFLE(&theirs, &sum, GB_LANE ^ distance);
        sum = plus(sum, theirs);
    }
#endif
    if (GB_LANE == 0)
        k->sums[slice.index] = sum;
}
