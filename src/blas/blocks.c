/* What a solve by blocks needs. A matrix that is triangular by blocks is D + N, where D holds the
 * blocks on the diagonal. That is D (I + D^-1 N), and the second factor is plainly triangular. */
#include "blas/sparse.h"

#include "runtime/cpu/threads.h"

#include <math.h>

struct inverting {
    struct view from;
    struct view to;
    unsigned traits;
    int64_t block;
    struct number *tables; /* by worker: a block, with the identity on its right */
};

static double magnitude(struct number z)
{
    return fabs(z.re) + fabs(z.im);
}

/* Gauss-Jordan elimination with partial pivoting, which turns [B I] into [I B^-1]. */
static void eliminate(unsigned traits, struct number *table, int64_t block)
{
    int64_t width = 2 * block;
    for (int64_t c = 0; c < block; c++) {
        struct number *own = table + c * width;
        struct number *best = own;
        for (struct number *row = own; row < table + block * width; row += width)
            best = magnitude(row[c]) > magnitude(best[c]) ? row : best;
        struct number pivot = best[c];
        for (int64_t j = c; j < width; j++) {
            struct number value = divided(traits, best[j], pivot);
            best[j] = own[j];
            own[j] = value;
        }
        for (struct number *row = table; row < table + block * width; row += width)
            for (int64_t j = width - 1; row != own && j >= c; j--)
                row[j] = minus(row[j], times(traits, row[c], own[j]));
    }
}

static void invert_block(const void *context, int64_t number, int worker)
{
    const struct inverting *inverting = context;
    const struct view *from = &inverting->from;
    const struct view *to = &inverting->to;
    int64_t block = inverting->block;
    int64_t first = number * block;
    struct number *table = inverting->tables + (int64_t)worker * 2 * block * block;
    for (int64_t r = 0; r < block; r++) {
        struct number *row = table + r * 2 * block;
        for (int64_t c = 0; c < 2 * block; c++)
            row[c] = number_of(c == block + r, 0);
        for (int64_t p = from->starts[first + r]; p < from->starts[first + r + 1]; p++)
            if (is_below(sparse_column(from, p) - first, block))
                row[sparse_column(from, p) - first] =
                    load_number(inverting->traits, from->values, p);
    }
    eliminate(inverting->traits, table, block);
    for (int64_t r = 0, p = first * block; r < block; r++) {
        for (int64_t c = 0; c < block; c++, p++) {
            set_column(to, p, first + c);
            store_number(inverting->traits, to->values, p, table[(2 * r + 1) * block + c]);
        }
        to->starts[first + r + 1] = p;
    }
}

struct matrix blocks_inverted(struct job *job, const struct matrix *a, struct field field,
                              int64_t block)
{
    struct matrix c = matrix_new_sparse(job, matrix_shape(field.type, a->height, a->width), a);
    matrix_allocate_entries(job, &c, saturating_product(a->height, block));
    int threads = threads_for(saturating_product(c.slots, block));
    struct inverting inverting = {
        matrix_view(job, a), matrix_view(job, &c), field.traits, block,
        host_array(job, saturating_product(2 * block * block, threads), sizeof(struct number))};
    if (!job_ok(job))
        return c;
    inverting.to.starts[0] = 0;
    run_tasks(invert_block, &inverting, a->height / block, threads);
    return c;
}
