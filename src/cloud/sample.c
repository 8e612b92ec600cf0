/* Farthest point sampling: its checks, and the launches of common/cloud/sample.h. */
#include "cloud/cloud.h"

#include "api/delivery.h"
#include "base/random.h"
#include "base/thresholds.h"
#include "common/cloud/sample.h"
#include "runtime/cpu/threads.h"

#include <inttypes.h>

enum {
    DEVICE_SAMPLE_ROUNDS = 8, /* between asking whether they have ended, which costs about one */
    DEVICE_SAMPLE_LARGE = 1 << 17, /* points, for twice as many; 2^20: 6.9 ms against 9.2 (H100) */
    DEVICE_SAMPLE_PARTS = 2048, /* enough warps to keep memory busy, and few for one to compare */
};

static const struct step gpu_relax_leaves = {"cuda/cloud/sample.cu", "relax_leaves", NULL};
static const struct step gpu_sample_farthest = {"cuda/cloud/sample.cu", "sample_farthest", NULL};

struct sampling {
    GrB_Matrix *indices;
    struct cloud cloud;
    int64_t k;
    weft_sample_options options;
};

static const int64_t *list_for_clouds(struct job *job, const struct cloud *cloud,
                                      const GrB_Index *list)
{
    return list ? job_read(job, job_borrow(job, list, bytes_for(cloud->count, sizeof *list)))
                : NULL;
}

static const int64_t *draw_starts(struct job *job, const struct cloud *cloud, uint64_t seed)
{
    struct buffer *buffer = host_buffer(job, cloud->count, sizeof(uint64_t));
    for (int64_t c = 0; c < cloud->count && buffer; c++)
        ((uint64_t *)buffer->copies[HOST])[c] =
            random_at(seed, (uint64_t)c) % (uint64_t)larger(1, cloud_length(cloud, c));
    return job_read(job, buffer);
}

/* The steps of common/cloud/picks.c take the dimension at run time, and an item to a slice. */
static struct kernel picking_kernel(const struct cloud *cloud, int64_t work)
{
    struct kernel kernel = reals_kernel(cloud->type, work);
    kernel.slice_length = 1;
    return kernel;
}

static void pick_first(struct job *job, const struct sampling *sampling, struct sample_arguments k)
{
    const struct cloud *cloud = &sampling->cloud;
    const weft_sample_options *options = &sampling->options;
    struct buffer *moved = options->starts ? job_filled(job, 1, sizeof(int64_t), 0) : NULL;
    k.moved = job_write(job, moved);
    k.starts = options->random_start && !options->starts
                   ? draw_starts(job, cloud, options->seed)
                   : list_for_clouds(job, cloud, options->starts);
    struct kernel kernel = picking_kernel(cloud, cloud->count);
    LAUNCH(job, STEP_FOR(cloud->type, pick_starts), &kernel, cloud->count, k);
    int64_t refused = moved ? job_fetch_count(job, moved, 0) - 1 : -1;
    if (refused >= 0)
        job_fail(job, GrB_INVALID_VALUE,
                 "cloud %" PRId64 " cannot start at point %" PRIu64 ", which is not finite",
                 refused, options->starts[refused]);
}

/* The most subtrees of a height that any one cloud touches. */
static int64_t most_subtrees(const struct job *job, const struct cloud *cloud, int height)
{
    int shift = width_bits(job) * (height + 1);
    int64_t most = 1;
    for (int64_t c = 0; c < cloud->count; c++) {
        int64_t first = cloud_start(cloud, c);
        most = larger(most, ((first + cloud_length(cloud, c) - 1) >> shift) - (first >> shift) + 1);
    }
    return most;
}

static int64_t sampling_work(const struct sampling *sampling)
{
    const struct cloud *cloud = &sampling->cloud;
    int64_t samples = smaller(sampling->k, cloud->longest);
    if (cloud_has_boxes(cloud))
        return cloud->size * index_bits(samples) + samples * cloud->count * QUERY_WORK;
    return saturating_product(samples, cloud->size * cloud->dimension / STREAMED_TERMS_PER_WORK);
}

static void sample_by_tree(struct job *job, const struct sampling *sampling,
                           struct sample_arguments k)
{
    const struct cloud *cloud = &sampling->cloud;
    k.tree = build_tree(job, cloud, k.cloud);
    for (int height = k.tree.levels; height >= 0; height--) {
        k.heights[height] = k.farthest_length = k.reach_length;
        k.reach_length += most_subtrees(job, cloud, height) << width_bits(job);
    }
    struct kernel kernel = cloud_kernel(cloud, sampling_work(sampling));
    kernel.slice_length = 1;
    int64_t workers = share_scratch(job, &kernel, cloud->count, k.reach_length, cloud);
    k.reaches = new_lines(job, workers * k.reach_length, cloud->type->size);
    k.farthest = new_lines(job, workers * k.farthest_length, sizeof(int32_t));
    LAUNCH(job, STEP_FOR(cloud->type, sample_clouds), &kernel, cloud->count, k);
}

static void sample_by_rounds(struct job *job, const struct sampling *sampling,
                             struct sample_arguments k)
{
    const struct cloud *cloud = &sampling->cloud;
    size_t size = cloud->type->size;
    int64_t leaves = divide_up(cloud->size, WARP);
    k.tree = build_tree(job, cloud, k.cloud);
    k.reaches = new_lines(job, cloud->size, size);
    k.leader_reaches = new_lines(job, leaves + cloud->count, size);
    k.farthest = new_lines(job, leaves + cloud->count, sizeof(int32_t));
    k.samples.leaves = new_lines(job, leaves * WARP * cloud->dimension, size);
    k.rounds = job_write(job, job_filled(job, cloud->count, sizeof *k.rounds, 0));
    struct buffer *last_busy_step = job_filled(job, 1, sizeof(int64_t), 0);
    k.last_busy_step = job_write(job, last_busy_step);
    struct kernel relaxing = cloud_kernel(cloud, sampling_work(sampling));
    relaxing.constants[SAMPLE_THREADS] =
        DEVICE_SAMPLE_THREADS * (cloud->longest > DEVICE_SAMPLE_LARGE ? 2 : 1);
    relaxing.slice_length = 1;
    struct kernel picking = relaxing;
    picking.block_threads = picking.constants[SAMPLE_THREADS];
    do {
        LAUNCH(job, gpu_relax_leaves, &relaxing, leaves, k);
        k.step++;
        LAUNCH(job, gpu_sample_farthest, &picking, cloud->count, k);
    } while (k.step % DEVICE_SAMPLE_ROUNDS != 1 ||
             job_fetch_count(job, last_busy_step, 0) == k.step);
}

static void sample_by_steps(struct job *job, const struct sampling *sampling,
                            struct sample_arguments k)
{
    const struct cloud *cloud = &sampling->cloud;
    struct kernel relaxing =
        picking_kernel(cloud, cloud->size * cloud->dimension / STREAMED_TERMS_PER_WORK + 1);
    struct kernel picking = picking_kernel(cloud, 1);
    int64_t wanted = job->side == HOST ? 4 * threads_for(relaxing.work) : DEVICE_SAMPLE_PARTS;
    k.tree = build_leaves(job, cloud, k.cloud);
    k.parts = smaller(divide_up(wanted, cloud->count), most_subtrees(job, cloud, 0));
    int64_t entries = cloud->count * k.parts;
    k.reaches = job_write(job, job_new(job, cloud->size + entries, cloud->type->size));
    k.farthest = job_write(job, job_new(job, entries, sizeof(int32_t)));
    for (k.step = 1; k.step < smaller(k.k, cloud->longest) && job_ok(job); k.step++) {
        LAUNCH(job, STEP_FOR(cloud->type, relax_parts), &relaxing, entries, k);
        LAUNCH(job, STEP_FOR(cloud->type, pick_farthest), &picking, cloud->count, k);
    }
}

static void sample_in(struct job *job, void *context)
{
    const struct sampling *sampling = context;
    const struct cloud *cloud = &sampling->cloud;
    struct matrix picks = new_full(job, &built_in_types[TYPE_INT64], cloud->count, sampling->k);
    job_fill(job, picks.values, 0xff);
    struct sample_arguments k = {.cloud = cloud_view(job, cloud),
                                 .counts = list_for_clouds(job, cloud, sampling->options.counts),
                                 .picks = job_write(job, picks.values),
                                 .k = sampling->k,
                                 .local_indices = sampling->options.local_indices};
    pick_first(job, sampling, k);
    bool has_more = smaller(sampling->k, cloud->longest) > 1;
    if (has_more && !cloud_has_boxes(cloud))
        sample_by_steps(job, sampling, k);
    else if (has_more)
        (job->side == HOST ? sample_by_tree : sample_by_rounds)(job, sampling, k);
    deliver_results(job, &(struct result){sampling->indices, &picks}, 1);
}

static GrB_Info check_lists(const struct sampling *sampling)
{
    const weft_sample_options *options = &sampling->options;
    for (int64_t c = 0; c < sampling->cloud.count; c++) {
        int64_t length = cloud_length(&sampling->cloud, c);
        if (options->counts && options->counts[c] > (GrB_Index)sampling->k)
            return fail(GrB_INVALID_VALUE,
                        "cloud %" PRId64 " is to have %" PRIu64 " samples, but k is %" PRId64, c,
                        options->counts[c], sampling->k);
        if (options->starts && length && options->starts[c] >= (GrB_Index)length)
            return fail(GrB_INVALID_INDEX,
                        "cloud %" PRId64 " cannot start at point %" PRIu64 ", for it has %" PRId64,
                        c, options->starts[c], length);
    }
    return GrB_SUCCESS;
}

static GrB_Info sample(const char *name, GrB_Matrix *indices, const weft_cloud *cloud, GrB_Index k,
                       const weft_sample_options *options)
{
    struct sampling sampling = {indices, .k = (int64_t)k};
    if (options)
        sampling.options = *options;
    CHECK(clear_result(indices));
    CHECK(check_cloud(&sampling.cloud, cloud, "the points"));
    if (k > GrB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE, "a row cannot have %" PRIu64 " samples", k);
    CHECK(check_lists(&sampling));
    int64_t work = saturating_sum(tree_work(&sampling.cloud), sampling_work(&sampling));
    struct placement placement = {.name = name, .objects = {sampling.cloud.object}, .work = work};
    return run_placed(&placement, sample_in, &sampling);
}

GrB_Info weft_cloud_sample(GrB_Matrix *indices, const weft_cloud *cloud, GrB_Index k,
                           const weft_sample_options *options)
{
    return ENTER(NULL, sample(__func__, indices, cloud, k, options));
}
