/* Transposing. */
#include "common/structure/transpose.h"

#include "base/thresholds.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "runtime/cpu/primitives.h"
#include "runtime/cpu/threads.h"

enum {
    HOST_BUCKET_ENTRIES = 1 << 14, /* of a transpose: with its copy, within the second cache */
    HOST_BUCKET_BITS = 9,          /* kron:18: 47 ms on one thread, against 59 with 7 */
};

static struct matrix dense_transpose(struct job *job, const struct matrix *a)
{
    bool uniform = a->format == FULL && (a->iso || !a->type);
    if (a->height > 1 && a->width > 1 && !uniform) {
        struct matrix c =
            matrix_new_dense(job, matrix_shape_like(a, a->width, a->height), a->format);
        c.entries = a->entries;
        LAUNCH_PLAIN(job, transpose_dense, (&(struct kernel){.a = a, .c = &c}), a->slots);
        return c;
    }
    struct matrix c = *a;
    c.row_count = c.height = a->width;
    c.width = a->height;
    return c;
}

static struct matrix transpose_by_sorting(struct job *job, const struct matrix *a)
{
    size_t size = a->type && !a->iso ? a->type->size : 0;
    enum cargo cargo = size == 0                             ? CARGO_NOTHING
                       : size == 1 || size == 2 || size == 4 ? CARGO_VALUE
                                                             : CARGO_SLOT;
    size_t payload_size = cargo == CARGO_NOTHING ? sizeof(uint32_t) : sizeof(uint64_t);
    size_t scope = job_enter(job);
    struct sortable items = {job_new(job, a->slots, sizeof(uint32_t)),
                             job_new(job, a->slots, payload_size), a->slots, sizeof(uint32_t),
                             payload_size};
    struct transpose_arguments k = {job_write(job, items.keys), job_write(job, items.payloads),
                                    cargo};
    struct matrix like = {.format = SPARSE, .row_count = a->width};
    struct matrix c = matrix_new_sparse(job, matrix_shape_like(a, a->width, a->height), &like);
    c.slots = c.entries = a->slots;
    struct kernel kernel = {.a = a, .c = &c, .work = a->slots};
    LAUNCH(job, pack_for_transpose, &kernel, a->slots, k);
    job_sort(job, &items, 0, index_bits(a->width));
    k.keys = job_write(job, items.keys);
    k.payloads = job_write(job, items.payloads);
    LAUNCH(job, starts_from_keys, &kernel, c.height + 1, k);
    job_leave(job, scope, (struct buffer *[]){c.starts, items.payloads}, 2);
    if (cargo == CARGO_NOTHING) {
        c.columns = items.payloads;
        return c;
    }
    matrix_allocate_entries(job, &c, a->slots);
    LAUNCH(job, unpack_transposed, &kernel, a->slots, k);
    return c;
}

static struct matrix transpose_in_cache(struct job *job, const struct matrix *a)
{
    struct matrix like = {.format = SPARSE, .row_count = a->width};
    struct matrix c = matrix_new_sparse(job, matrix_shape_like(a, a->width, a->height), &like);
    matrix_allocate_entries(job, &c, a->slots);
    LAUNCH_PLAIN(job, transpose_by_counting, (&(struct kernel){.a = a, .c = &c, .work = a->slots}),
                 1);
    return c;
}

static struct matrix transpose_by_buckets(struct job *job, const struct matrix *a)
{
    int bucket_bits = (int)smaller(HOST_BUCKET_BITS, index_bits(a->slots / HOST_BUCKET_ENTRIES));
    int64_t part_length = divide_up(a->slots, threads_for(a->slots));
    struct bucket_arguments k = {.shift =
                                     smaller(16, larger(0, index_bits(a->width) - bucket_bits)),
                                 .parts = divide_up(a->slots, part_length)};
    k.buckets = divide_up(a->width, (int64_t)1 << k.shift);
    k.places = job_write(job, job_filled(job, k.parts * k.buckets, sizeof(int64_t), 0));
    k.rows_within = job_write(job, job_new(job, a->slots, sizeof(uint16_t)));
    struct matrix like = {.format = SPARSE, .row_count = a->width};
    struct matrix c = matrix_new_sparse(job, matrix_shape_like(a, a->width, a->height), &like);
    matrix_allocate_entries(job, &c, a->slots);
    int64_t *starts = job_write(job, c.starts);
    struct kernel kernel = {
        .a = a, .b = &c, .c = &c, .work = a->slots, .slice_length = part_length};
    LAUNCH(job, count_buckets, &kernel, a->slots, k);
    if (!job_ok(job))
        return c;
    k.largest = host_place_buckets(k.places, k.parts, k.buckets);
    starts[c.height] = c.slots;

    /* More workers than this would only wait for the one with the largest bucket. */
    int workers = (int)smaller(k.parts, a->slots / larger(1, k.largest));
    struct matrix aside = c;
    matrix_allocate_entries(job, &aside, workers * k.largest);
    kernel.b = &aside;
    LAUNCH(job, deal_to_buckets, &kernel, a->slots, k);
    kernel.slice_length = 1;
    kernel.workers = workers;
    LAUNCH(job, order_buckets, &kernel, k.buckets, k);
    return c;
}

static struct matrix transpose_by_tuples(struct job *job, const struct matrix *a)
{
    struct tuples tuples = matrix_tuples(job, a);
    struct tuples turned = {tuples.columns, tuples.rows, tuples.wide, tuples.values};
    return matrix_build(job, matrix_shape_like(a, a->width, a->height), &turned, NULL);
}

struct matrix matrix_transpose(struct job *job, const struct matrix *a)
{
    if (matrix_is_dense(a))
        return dense_transpose(job, a);
    size_t scope = job_enter(job);
    bool narrow = !needs_wide_columns(larger(a->height, a->width)) && a->slots <= UINT32_MAX;
    bool rows_fill = a->slots > 0 && a->width / SPARSE_ROWS_PER_ENTRY <= a->slots;
    if (!narrow || !rows_fill)
        return matrix_leave(job, scope, transpose_by_tuples(job, a));
    if (job->side == HOST && a->slots <= HOST_BUCKET_ENTRIES)
        return matrix_leave(job, scope, transpose_in_cache(job, a));
    return matrix_leave(job, scope,
                        job->side == HOST ? transpose_by_buckets(job, a)
                                          : transpose_by_sorting(job, a));
}
