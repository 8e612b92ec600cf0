/* Products that are shared out one by one: into a dense result, or through a sort. */
#include "common/multiply/push.h"

#include "ops/multiply/methods.h"
#include "ops/parts.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

enum {
    HOST_BINNED_THREADS = 2,     /* for a push of reals; on kron:20 two are 1.3 to 1.8 times one */
    HOST_CACHED_BYTES = 1 << 20, /* a result that one core's cache holds needs twice the threads */
    HOST_BINNED_BATCH = 1 << 20, /* products, so that the bins stay in the last cache */
    HOST_BIN_LEAST_SLOTS = 64,   /* a cache line of flags */
    HOST_SORT_BATCH = 1 << 20,   /* products, at about 60 bytes each */
    HOST_MASK_PLACES = 1 << 18,  /* 1 MB, about a core's second cache */
    DEVICE_SORT_BATCH = 1 << 24,
    DEVICE_BLOCK_PUSH_PRODUCTS = 1 << 15, /* about 40 us in one block, or five round trips */
};

static const struct step gpu_push_scatter = {"cuda/multiply/push.cu", "push_scatter", NULL};
static const struct step gpu_push_masked = {"cuda/multiply/push.cu", "push_masked", NULL};
static const struct step gpu_push_block = {"cuda/multiply/push_block.cu", "push_block", NULL};

struct expansion expansion_of(const struct product *product, const struct matrix *a,
                              const struct matrix *b)
{
    struct job *job = product->job;
    struct expansion expansion = {*a, *b, job_new(job, a->slots + 1, sizeof(int64_t)), 0};
    struct push_arguments k = {.starts = job_write(job, expansion.starts)};
    struct matrix patterns[] = {matrix_pattern(a), matrix_pattern(b)};
    struct kernel kernel = {.a = &patterns[0], .b = &patterns[1]};
    LAUNCH(job, count_products, &kernel, a->slots, k);
    if (a->slots)
        expansion.products = job_scan_total(job, expansion.starts, a->slots);
    return expansion;
}

/* Bins cost more than they save on few threads, and one thread has the same order without them. */
static void scatter_in_order(struct job *job, struct kernel kernel, struct push_arguments products,
                             int64_t count)
{
    bool is_cached = matrix_bytes(kernel.c) <= HOST_CACHED_BYTES;
    if (threads_for(count) < HOST_BINNED_THREADS * (is_cached ? 2 : 1)) {
        kernel.workers = 1;
        LAUNCH(job, push_scatter, &kernel, count, products);
        return;
    }
    size_t scope = job_enter(job);
    int64_t batch = smaller(count, HOST_BINNED_BATCH);
    struct binned_arguments k = {
        .products = products,
        .shift = index_bits(larger(HOST_BIN_LEAST_SLOTS, divide_up(kernel.c->slots, PUSH_BINS))),
        .starts = host_array(job, divide_up(batch, HOST_SLICE) * (PUSH_BINS + 1), sizeof(int64_t)),
        .slots = host_array(job, batch, sizeof(uint32_t)),
        .terms = host_array(job, batch, kernel.c->type->size)};
    struct kernel adding = kernel;
    adding.slice_length = 1;
    for (; k.products.first < count; k.products.first += batch) {
        int64_t length = smaller(batch, count - k.products.first);
        k.slices = divide_up(length, HOST_SLICE);
        LAUNCH(job, bin_products, &kernel, length, k);
        LAUNCH(job, add_bins, &adding, PUSH_BINS, k);
    }
    job_leave(job, scope, NULL, 0);
}

struct matrix push_by_scatter(struct product *product, const struct expansion *expansion)
{
    struct job *job = product->job;
    struct matrix shape =
        matrix_shape(product_type(product), expansion->a.height, expansion->b.width);
    struct matrix c = matrix_new_dense(job, shape, BITMAP);
    job_fill(job, c.present, 0);
    struct mask mask;
    struct kernel kernel = product_kernel(product, &expansion->a, &expansion->b, &c);
    kernel.work = larger(c.slots, expansion->products);
    if (product->mask) {
        mask = (struct mask){matrix_as_dense(job, &product->mask->matrix),
                             product->mask->complemented};
        kernel.mask = &mask;
    }
    struct push_arguments k = {.starts = job_write(job, expansion->starts)};
    LAUNCH_PLAIN(job, fill_identity, &kernel, c.slots);
    if (may_use_atomics(product))
        launch(job, job->side == HOST ? &push_scatter : &gpu_push_scatter, &kernel,
               expansion->products, &k, sizeof k);
    else
        scatter_in_order(job, kernel, k, expansion->products);
    product->mask_applied = true;
    return c;
}

static void push_masked_on_host(struct job *job, struct kernel kernel,
                                struct push_arguments products, int64_t count)
{
    kernel.workers = threads_for(kernel.work);
    int64_t capacity =
        power_of_two_above(smaller(HOST_MASK_PLACES, smaller(kernel.b->width, kernel.work)));
    struct masked_push_arguments k = {
        products, job_write(job, job_filled(job, kernel.workers * capacity, sizeof(uint32_t), 0)),
        capacity};
    LAUNCH(job, push_masked, &kernel, count, k);
}

struct matrix push_into_mask(struct product *product, const struct expansion *expansion)
{
    struct job *job = product->job;
    struct mask wanted = wanted_by_mask(product);
    struct matrix sums =
        slot_list_new(job, &wanted.matrix, matrix_shape(product_type(product), 1, 1), false);
    job_fill(job, sums.present, 0);
    struct kernel kernel = product_kernel(product, &expansion->a, &expansion->b, &sums);
    kernel.mask = &wanted;
    kernel.work = saturating_sum(expansion->products, sums.slots);
    struct push_arguments k = {.starts = job_write(job, expansion->starts)};
    if (job->side == HOST) {
        push_masked_on_host(job, kernel, k, expansion->products);
    } else {
        LAUNCH_PLAIN(job, fill_identity, &kernel, sums.slots);
        LAUNCH(job, gpu_push_masked, &kernel, expansion->products, k);
    }
    product->mask_applied = true;
    return slot_list_placed(job, &sums, &wanted.matrix);
}

bool are_few_products(const struct expansion *expansion)
{
    return expansion->products <= HOST_FEW_PRODUCTS &&
           expansion->b.width >> (62 - FEW_PRODUCTS_BITS) == 0;
}

struct matrix push_in_one_task(struct product *product, const struct expansion *expansion)
{
    struct job *job = product->job;
    const struct matrix *a = &expansion->a;
    struct matrix c = matrix_new_sparse(
        job, matrix_shape(product_type(product), a->height, expansion->b.width), a);
    matrix_allocate_entries(job, &c, expansion->products);
    struct kernel kernel = product_kernel(product, a, &expansion->b, &c);
    kernel.mask = product->mask;
    kernel.work = expansion->products;
    kernel.slice_length = a->row_count;
    int64_t count = expansion->products;
    struct few_products k = {host_array(job, 2 * count, sizeof *k.keys),
                             .factors = host_array(job, count, sizeof *k.factors)};
    k.spare_keys = k.keys ? k.keys + count : NULL;
    LAUNCH(job, push_few, &kernel, a->row_count, k);
    c.slots = c.entries = job_fetch_count(job, c.starts, c.row_count);
    product->mask_applied = true;
    return c;
}

static size_t block_item_bytes(const struct product *product)
{
    return BLOCK_PUSH_ITEM_BYTES + product_type(product)->size;
}

/* The results that fit a block's shared memory, in whole rounds of its threads. */
static int64_t block_capacity(const struct product *product)
{
    size_t rounds = device_facts()->shared_bytes / block_item_bytes(product) / BLOCK_PUSH_THREADS;
    return smaller(DEVICE_BLOCK_PUSH_ITEMS, (int64_t)rounds - 1) * BLOCK_PUSH_THREADS;
}

static int64_t block_products(const struct product *product)
{
    return product->mask ? DEVICE_BLOCK_PUSH_PRODUCTS : block_capacity(product);
}

bool may_fit_one_block(const struct product *product, int64_t entries, int64_t products)
{
    return product->job->side == DEVICE && may_use_atomics(product) &&
           entries <= block_capacity(product) && products <= block_products(product);
}

bool push_in_one_block(struct matrix *c, struct product *product, const struct matrix *a,
                       const struct matrix *b)
{
    struct job *job = product->job;
    int64_t capacity = block_capacity(product);
    *c = matrix_new_sparse(job, matrix_shape(product_type(product), 1, b->width),
                           &(struct matrix){.format = SPARSE, .row_count = 1});
    matrix_allocate_entries(job, c, smaller(capacity, b->width));
    struct kernel kernel = product_kernel(product, a, b, c);
    kernel.mask = product->mask;
    kernel.work = larger(capacity, b->slots); /* so that a large graph's formats are constants */
    kernel.constants[BLOCK_PUSH_ITEMS] = (int)(capacity / BLOCK_PUSH_THREADS);
    kernel.block_threads = BLOCK_PUSH_THREADS;
    kernel.shared_bytes = (size_t)capacity * block_item_bytes(product);
    struct block_push_arguments k = {(int)block_products(product)};
    LAUNCH(job, gpu_push_block, &kernel, 1, k);
    c->slots = c->entries = job_fetch_count(job, c->starts, 1);
    product->mask_applied = c->slots >= 0;
    return c->slots >= 0;
}

/* The sum of `count` products from number `first` on. */
static struct matrix sort_batch(const struct product *product, const struct expansion *expansion,
                                int64_t first, int64_t count)
{
    struct job *job = product->job;
    const struct type *type = product_type(product);
    struct push_arguments k = {.starts = job_write(job, expansion->starts), .first = first};
    struct tuples tuples = {.wide = true, .values = matrix_of_list(type, NULL, count)};
    struct kernel kernel = product_kernel(product, &expansion->a, &expansion->b, &tuples.values);
    kernel.mask = product->mask;
    int64_t listed = count;
    if (product->mask) {
        struct marking allowed = marking_new(job, count);
        k.allowed = allowed.marks;
        LAUNCH(job, mark_products, &kernel, count, k);
        listed = marking_total(job, &allowed);
    }
    tuples.rows = expansion->a.height > 1 ? job_new(job, listed, sizeof(int64_t)) : NULL;
    tuples.columns = job_new(job, listed, sizeof(int64_t));
    tuples.values = matrix_of_list(type, job_new(job, listed, type->size), listed);
    k.rows = job_write(job, tuples.rows);
    k.columns = job_write(job, tuples.columns);
    LAUNCH(job, expand_products, &kernel, listed ? count : 0, k);
    return matrix_build(job, matrix_shape(type, expansion->a.height, expansion->b.width), &tuples,
                        product->add);
}

/* A batch grows with the inputs and the result so far. That bounds the workspace by those, and
 * makes each batch pay for merging it into the result. */
static int64_t batch_length(const struct job *job, const struct expansion *expansion,
                            const struct matrix *sum)
{
    int64_t least = job->side == HOST ? HOST_SORT_BATCH : DEVICE_SORT_BATCH;
    if (job->side == DEVICE && settings.device_memory_limit)
        least = smaller(least, (int64_t)(settings.device_memory_limit / 512) + 1);
    return larger(least, (expansion->a.slots + expansion->b.slots + sum->slots) / 4);
}

struct matrix push_by_sort(struct product *product, const struct expansion *expansion)
{
    struct job *job = product->job;
    size_t scope = job_enter(job);
    const struct type *type = product_type(product);
    struct matrix sum =
        matrix_empty(job, matrix_shape(type, expansion->a.height, expansion->b.width));
    for (int64_t first = 0; first < expansion->products && job_ok(job);) {
        int64_t count = smaller(expansion->products - first, batch_length(job, expansion, &sum));
        size_t batch_scope = job_enter(job);
        struct matrix batch =
            matrix_leave(job, batch_scope, sort_batch(product, expansion, first, count));
        /* With no operator the second operand wins, and ANY keeps what came first. */
        if (product->add->sum == SUM_BY_STORE)
            sum = matrix_union(job, &batch, &sum, (struct turned_op){0}, type);
        else
            sum = matrix_union(job, &sum, &batch, (struct turned_op){.op = product->add->op}, type);
        sum = matrix_leave(job, scope, sum);
        first += count;
    }
    product->mask_applied = true;
    return sum;
}
