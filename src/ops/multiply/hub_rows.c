/* A row of the general product is one CPU task. Where a few rows are most of the product, as when a
 * graph is coarsened into uneven clusters, those are pushed instead: by all the threads, into a
 * dense result. Both ways add in the order of A's entries, so the bits are the same. */
#include "ops/multiply/methods.h"
#include "ops/parts.h"
#include "runtime/cpu/threads.h"

enum {
    HUB_LEAST_THREADS = 4, /* on fewer, a push of reals gains little on one thread's row */
    HUB_LEAST_ENTRIES = 1 << 12,
};

static bool may_push_rows(const struct product *product)
{
    const struct op *op = product->multiply.op;
    bool shows_order = product->add->sum == SUM_BY_STORE && (op->reads_x || op->reads_y);
    return product->job->side == HOST && thread_limit() >= HUB_LEAST_THREADS && !op->positional &&
           !shows_order && is_forced(WEFT_STRATEGY_AUTO);
}

/* The rows that have more than `longest` entries. */
static struct indices find_hubs(struct job *job, const struct matrix *a, int64_t longest)
{
    struct indices hubs = {host_buffer(job, a->slots / longest, sizeof(int64_t)), true, true,
                           .bound = a->height};
    int64_t *list = job_write(job, hubs.list);
    const int64_t *starts = job_read(job, a->starts);
    const int64_t *rows = job_read(job, a->rows);
    for (int64_t k = 0; k < a->row_count && job_ok(job); k++)
        if (starts[k + 1] - starts[k] > longest)
            list[hubs.count++] = rows ? rows[k] : k;
    return hubs;
}

/* False if there are none, or their products would not repay a dense result. */
static bool push_hubs(struct matrix *pushed, struct product product, const struct matrix *a,
                      const struct matrix *b, int64_t longest)
{
    struct job *job = product.job;
    if (matrix_row_census(job, a).longest <= longest)
        return false;
    struct region of_a = {find_hubs(job, a, longest), indices_all(a->width)};
    struct matrix hubs = matrix_extract(job, a, &of_a);
    struct expansion expansion = expansion_of(&product, &hubs, b);
    if (saturating_product(hubs.height, b->width) / SPARSE_ROWS_PER_ENTRY > expansion.products)
        return false;
    product.mask = NULL;
    *pushed = push_by_scatter(&product, &expansion);
    *pushed = matrix_spread(job, pushed, &(struct region){of_a.rows, indices_all(b->width)});
    return true;
}

bool multiply_with_hubs_apart(struct matrix *c, struct product *product, const struct matrix *a,
                              const struct matrix *b)
{
    struct job *job = product->job;
    int64_t longest = larger(HUB_LEAST_ENTRIES, a->slots / thread_limit());
    struct matrix pushed;
    size_t scope = job_enter(job);
    if (a->slots <= longest || !may_push_rows(product) ||
        !push_hubs(&pushed, *product, a, b, longest))
        return multiply_by_rows(c, product, a, b, INT64_MAX);
    pushed = matrix_leave(job, scope, pushed);
    multiply_by_rows(c, product, a, b, longest);
    *c = matrix_leave(job, scope, matrix_union(job, c, &pushed, (struct turned_op){0}, c->type));
    return true;
}
