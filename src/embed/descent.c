/* Approximate neighbours by NN-descent (Dong, Charikar and Li, 2011): a neighbour's neighbours are
 * likely neighbours. The leaves of a few random projection trees fill the lists, and then each
 * round compares the points around each point with one another. See common/embed/search.h for the
 * lists.
 *
 * Recall is measured, not hoped for. A sample of points is searched exactly, and the rounds go on
 * until the lists hold enough of its true neighbours. If they stall short of that, as they do where
 * the data fill many dimensions, the lists are doubled, until an exact search would be quicker. */
#include "common/embed/search.h"
#include "embed/stages.h"

#include "common/cloud/cloud.h"
#include "runtime/cpu/threads.h"

/* Times are for 70,000 points of 50 coordinates on one CPU thread. */
enum {
    DESCENT_SPARE = 10,    /* entries beyond those wanted; round clusters: 2.8 s, and 5.3 with 6 */
    DESCENT_TREES = 8,     /* 4 was 13% slower */
    DESCENT_LONGEST = 256, /* entries; a GPU lane holds eight */
    DESCENT_ENTRY_PAIRS = 600, /* a point costs as much as this many exact pairs for each entry */
    DESCENT_JOIN_PAIRS = 8,    /* and this many for each pair of entries */
    DESCENT_SAMPLE = 512,      /* points whose recall is measured, to within about 0.005 */
};

/* Rounds go on to the first while they gain. The second is four of the sample's standard errors
 * above the 0.95 that is promised. */
#define GOOD_RECALL 0.99
#define LEAST_RECALL 0.97

enum { MOST_ROUNDS = 32 };

static const struct step gpu_join = {"cuda/embed/join.cu", "embed_join", NULL};

struct descent {
    struct job *job;
    const weft_umap_options *options;
    struct lists lists;
    struct buffer *order;         /* of the forest */
    struct check_arguments check; /* but for its lists */
    struct buffer *found;
    int rounds;
    double best_recall;
};

/* A group has room for a list and for twice as many who list its point. So half of one, the least
 * that a leaf holds, fills a list. */
static int capacity_for(int length)
{
    return (int)divide_up(3 * (int64_t)length, WARP) * WARP;
}

static bool is_worth_trying(const weft_umap_options *options, const struct matrix *points,
                            int64_t length)
{
    if (options->knn_method == WEFT_KNN_EXACT || length > DESCENT_LONGEST ||
        points->height <= capacity_for((int)length))
        return false;
    int64_t pairs = length * (DESCENT_ENTRY_PAIRS + DESCENT_JOIN_PAIRS * length);
    return options->knn_method == WEFT_KNN_DESCENT ||
           (points->width > MOST_BOXED_AXES && points->height > pairs);
}

static void lengthen(struct descent *descent, int length)
{
    struct job *job = descent->job;
    struct lengthen_arguments k = {descent->lists, descent->lists};
    k.to.length = length;
    k.to.entries = job_write(job, job_new(job, k.to.points * length, sizeof *k.to.entries));
    k.to.limits = job_write(job, job_new(job, k.to.points, sizeof *k.to.limits));
    LAUNCH(job, lengthen_lists, &(struct kernel){0}, k.to.points * length, k);
    descent->lists = k.to;
}

static void join(struct descent *descent, const struct group *groups, const uint32_t *members,
                 int64_t count)
{
    struct job *job = descent->job;
    struct join_arguments k = {descent->lists, groups, members, NULL};
    int64_t work = (int64_t)k.lists.length * k.lists.length * (4 + k.lists.dimensions / 16);
    struct kernel kernel = kernel_for(job, count, work);
    kernel.constants[JOIN_MANHATTAN] = descent->options->metric == WEFT_UMAP_MANHATTAN;
    kernel.slice_length = 1;
    if (job->side == DEVICE) {
        kernel.constants[JOIN_LANE_ENTRIES] = (int)divide_up(k.lists.length, WARP);
        LAUNCH(job, gpu_join, &kernel, count, k);
        return;
    }
    kernel.workers = thread_limit();
    k.panels = job_write(
        job, job_filled(job, kernel.workers * k.lists.dimensions, JOIN_PANEL * sizeof(float), 0));
    LAUNCH(job, embed_join, &kernel, count, k);
}

/* All trees grow together, a level at a time: one sort halves every node. */
static void plant_forest(struct descent *descent)
{
    struct job *job = descent->job;
    int64_t points = descent->lists.points;
    int levels = index_bits(divide_up(points, capacity_for(descent->lists.length)));
    int64_t trees = DESCENT_TREES;
    size_t scope = job_enter(job);
    struct sortable places = {job_new(job, trees * points, sizeof(uint64_t)),
                              job_new(job, trees * points, sizeof(uint32_t)), trees * points,
                              sizeof(uint64_t), sizeof(uint32_t)};
    struct forest_arguments k = {.lists = descent->lists};
    struct kernel kernel = kernel_for(job, places.count, 4 + k.lists.dimensions / 8);
    for (; k.level < levels; k.level++) {
        k.order = job_write(job, places.payloads);
        k.keys = job_write(job, places.keys);
        k.stream = stream_for(descent->options, FOR_FOREST, k.level);
        LAUNCH(job, split_nodes, &kernel, places.count, k);
        job_sort(job, &places, 0, SPLIT_BITS + index_bits(trees << k.level));
        job_leave(job, scope, (struct buffer *[]){places.keys, places.payloads}, 2);
        report_progress(job, descent->options, WEFT_STAGE_NEIGHBORS, 0.1 * k.level / levels);
    }
    descent->order = places.payloads;
    k.groups = job_write(job, job_new(job, trees << levels, sizeof *k.groups));
    LAUNCH(job, group_leaves, &kernel, trees << levels, k);
    join(descent, k.groups, job_read(job, descent->order), trees << levels);
    job_leave(job, scope, &descent->order, 1);
}

static void run_round(struct descent *descent)
{
    struct job *job = descent->job;
    size_t scope = job_enter(job);
    int64_t points = descent->lists.points;
    int64_t slots = points * descent->lists.length;
    struct sortable tuples = {job_new(job, slots, sizeof(uint32_t)),
                              job_new(job, slots, sizeof(uint32_t)), slots, sizeof(uint32_t),
                              sizeof(uint32_t)};
    struct round_arguments k = {.lists = descent->lists,
                                .targets = job_write(job, tuples.keys),
                                .sources = job_write(job, tuples.payloads),
                                .order = job_read(job, descent->order),
                                .capacity = capacity_for(descent->lists.length),
                                .stream =
                                    stream_for(descent->options, FOR_GROUPS, descent->rounds++)};
    struct kernel by_list = kernel_for(job, points, k.lists.length);
    LAUNCH(job, find_limits, &by_list, points, k);
    LAUNCH(job, reverse_entries, &(struct kernel){.work = slots}, slots, k);
    job_sort(job, &tuples, 0, index_bits(2 * points + 1));
    job_leave(job, scope, (struct buffer *[]){tuples.keys, tuples.payloads}, 2);

    k.targets = job_write(job, tuples.keys);
    k.sources = job_write(job, tuples.payloads);
    k.groups = job_write(job, job_new(job, points, sizeof *k.groups));
    k.members = job_write(job, job_new(job, points * k.capacity, sizeof *k.members));
    LAUNCH(job, group_neighbourhoods, &by_list, points, k);
    join(descent, k.groups, k.members, points);
    job_leave(job, scope, NULL, 0);
}

static void search_sample(struct descent *descent, const struct matrix *points)
{
    struct job *job = descent->job;
    struct check_arguments *k = &descent->check;
    k->lists = descent->lists;
    k->sample_size = smaller(DESCENT_SAMPLE, points->height);
    k->stream = stream_for(descent->options, FOR_SAMPLE, 0);
    struct matrix sample =
        matrix_new_dense(job, matrix_shape(FLOATS, k->sample_size, points->width), FULL);
    k->sample = job_write(job, sample.values);
    LAUNCH(job, gather_sample, &(struct kernel){0}, sample.slots, *k);
    struct matrix truth = exact_search(job, points, &sample, k->wanted + 1,
                                       descent->options->metric == WEFT_UMAP_MANHATTAN);
    k->truth = job_read(job, truth.values);
    descent->found = job_new(job, 1, sizeof(int64_t));
}

static double measure_recall(struct descent *descent)
{
    struct job *job = descent->job;
    struct check_arguments k = descent->check;
    k.lists = descent->lists;
    job_fill(job, descent->found, 0);
    k.found = job_write(job, descent->found);
    LAUNCH(job, count_found, &(struct kernel){0}, k.sample_size, k);
    double found = (double)job_fetch_count(job, descent->found, 0);
    double recall = found / (double)(k.sample_size * k.wanted);
    if (recall > descent->best_recall)
        descent->best_recall = recall;
    report_progress(job, descent->options, WEFT_STAGE_NEIGHBORS,
                    0.1 + 0.8 * descent->best_recall * descent->best_recall);
    return recall;
}

/* Runs rounds until the recall is good, or gains too little to become so. Gains grow at first, and
 * then about halve in each round. */
static double descend(struct descent *descent)
{
    double recall = measure_recall(descent);
    double last_gain = -1;
    for (int round = 0; round < MOST_ROUNDS && recall < GOOD_RECALL && job_ok(descent->job);
         round++) {
        run_round(descent);
        double gain = measure_recall(descent) - recall;
        recall += gain;
        double aim = recall < LEAST_RECALL ? LEAST_RECALL : GOOD_RECALL;
        if (gain <= last_gain && recall + 2 * gain < aim)
            break;
        last_gain = gain;
    }
    return recall;
}

static struct matrix nearest_of_lists(const struct descent *descent)
{
    struct job *job = descent->job;
    struct check_arguments k = descent->check;
    k.lists = descent->lists;
    int64_t points = k.lists.points;
    struct matrix c = matrix_new_sparse(job, matrix_shape(FLOATS, points, points),
                                        &(struct matrix){.format = SPARSE, .row_count = points});
    job_fill(job, c.starts, 0);
    matrix_allocate_entries(job, &c, points * k.wanted);
    k.last_kept = job_write(job, job_new(job, points, sizeof *k.last_kept));
    int64_t slots = points * k.lists.length;
    struct kernel kernel = {.work = slots * 4};
    LAUNCH(job, find_last_kept, &kernel, slots, k);
    kernel.c = &c;
    LAUNCH(job, keep_nearest, &kernel, slots, k);
    return c;
}

bool search_by_descent(struct job *job, struct matrix *found, const struct matrix *points,
                       int64_t wanted, const weft_umap_options *options)
{
    int64_t length = wanted + DESCENT_SPARE;
    if (!is_worth_trying(options, points, length))
        return false;
    size_t scope = job_enter(job);
    struct descent descent = {.job = job,
                              .options = options,
                              .lists = {.table = job_read(job, points->values),
                                        .points = points->height,
                                        .dimensions = points->width},
                              .check.wanted = (int)wanted};
    search_sample(&descent, points);
    lengthen(&descent, (int)length);
    plant_forest(&descent);
    while (descend(&descent) < LEAST_RECALL && job_ok(job)) {
        length *= 2;
        if (!is_worth_trying(options, points, length)) {
            job_leave(job, scope, NULL, 0);
            return false;
        }
        lengthen(&descent, (int)length);
    }
    *found = matrix_leave(job, scope, nearest_of_lists(&descent));
    return true;
}
