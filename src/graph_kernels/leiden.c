/* The Leiden method (Traag, Waltman and van Eck, 2019). At each level, vertices move between
 * communities while that gains. Each community is then cut into connected clusters, which are the
 * vertices of the next level, and start in the communities that they came from. When no cluster has
 * two vertices, the level's vertices are the result. So each community is connected. */
#include "graph_kernels/modularity.h"

#include "base/random.h"
#include "runtime/cpu/threads.h"

/* A sweep, or an iteration, that gains less modularity than this is the last. */
static const double LEAST_SWEEP_GAIN = 1e-3;
static const double LEAST_ITERATION_GAIN = 1e-3;

enum { MOST_SWEEPS = 24, MOST_ITERATIONS = 16 };

/* A small graph with weak communities has a result that varies with the seed, by over 0.01 on some
 * social networks. So it goes on from the best of as many fresh starts as take so many entries. */
static const double CLEAR_MODULARITY = 0.65;

enum { MOST_STARTS = 6, START_ENTRIES = 1000000 };

enum {
    WORK_PER_ENTRY = 16,       /* the passes over an entry, at all levels together */
    DEVICE_ENTRIES = 1 << 19,  /* fewer take the CPU no longer than the GPU's launches take */
    TALLY_WORK = 2,            /* of one pass over an entry */
    HOST_TALLY_ENTRIES = 4096, /* in a slice */
};

struct leiden {
    struct graph_call call;
    struct objective objective;
    weft_leiden_options options;
    GrB_Vector labels;
    weft_leiden_report report;

    /* In the job. */
    struct job *job;
    struct tally_room workers_room;
    int workers;
    int32_t *columns[2]; /* which the levels take in turn; none has more entries than the graph */
    int64_t *weights[2];
    uint64_t sweeps;
};

enum { BEGINS, ENDS, STRENGTHS, COMMUNITIES, LEVEL_BUFFERS };

struct level {
    struct level_view view;
    int64_t entries; /* at the most */
    int32_t *communities;
    int number;
    struct buffer *buffers[LEVEL_BUFFERS]; /* the first level has none */
};

/* For tallies of rows that have these bounds, and no more labels than there are rows. */
static struct tally_room room_for(const struct leiden *leiden, const int64_t *begins,
                                  const int64_t *ends, int64_t rows)
{
    struct job *job = leiden->job;
    if (job->side == HOST || rows <= TALLY_LABELS)
        return leiden->workers_room;
    struct buffer *spills = job_filled(job, rows + 1, sizeof(int64_t), 0);
    struct spill_arguments k = {begins, ends, job_write(job, spills)};
    RUN(job, place_spills, rows, k);
    int64_t slots = job_fetch_count(job, spills, rows);
    return (struct tally_room){new_array(job, slots, sizeof(int32_t)),
                               new_array(job, slots, sizeof(int64_t)), 0, k.spills};
}

/* On the GPU a block has a row for each warp, or one row if it is likely to need them all. */
static struct kernel tally_kernel(const struct leiden *leiden, int64_t rows, int64_t entries)
{
    int64_t length = divide_up(larger(1, entries), rows);
    int64_t warps = TALLY_THREADS / WARP;
    if (leiden->job->side == DEVICE)
        return (struct kernel){.work = entries,
                               .slice_length = length > TALLY_LABELS / warps ? 1 : warps,
                               .block_threads = TALLY_THREADS};
    return (struct kernel){.work = TALLY_WORK * (entries + rows),
                           .slice_length = divide_up(HOST_TALLY_ENTRIES, length),
                           .workers = leiden->workers};
}

/* Gives each vertex one chance to change its label. */
static void sweep(struct leiden *leiden, const struct level *level, struct moving_arguments *k,
                  const struct step *change)
{
    int64_t runs = divide_up(level->view.vertices, BATCHES);
    struct kernel kernel = tally_kernel(leiden, runs, level->entries / BATCHES);
    k->salt = (uint32_t)random_at(random_at(leiden->options.seed, 0), leiden->sweeps++);
    for (k->batch = 0; k->batch < BATCHES; k->batch++) {
        LAUNCH(leiden->job, choose_labels, &kernel, runs, *k);
        RUN(leiden->job, *change, runs, *k);
    }
}

static void move_vertices(struct leiden *leiden, const struct level *level,
                          struct moving_arguments k)
{
    struct job *job = leiden->job;
    size_t scope = job_enter(job);
    struct buffer *gain = job_filled(job, 1, sizeof(int64_t), 0);
    k.labels = level->communities;
    k.totals = new_totals(job, &level->view, level->communities);
    k.awake = job_write(job, job_filled(job, level->view.vertices, 1, true));
    k.woken = new_zeros(job, level->view.vertices, 1);
    k.gain = job_write(job, gain);
    for (int64_t sweeps = 0, before = 0; sweeps < MOST_SWEEPS; sweeps++) {
        sweep(leiden, level, &k, &make_moves);
        int64_t after = job_fetch_count(job, gain, 0);
        if ((double)(after - before) < LEAST_SWEEP_GAIN * WHOLE_GAIN)
            break;
        uint8_t *cleared = k.awake;
        k.awake = k.woken;
        k.woken = cleared;
        before = after;
    }
    job_leave(job, scope, NULL, 0);
}

static int32_t *new_singletons(struct job *job, int64_t vertices)
{
    struct naming_arguments k = {.names = new_array(job, vertices, sizeof(int32_t))};
    RUN(job, number_vertices, vertices, k);
    return k.names;
}

/* Improves a level's communities, and finds its clusters. */
static struct coarsening_arguments find_clusters(struct leiden *leiden, const struct level *level)
{
    struct job *job = leiden->job;
    const struct level_view *view = &level->view;
    struct moving_arguments k = {
        .level = *view,
        .room = room_for(leiden, view->begins, view->ends, view->vertices),
        .wishes = new_vertices(job, view->vertices),
        .gains = new_array(job, divide_up(view->vertices, BATCHES), sizeof(int64_t)),
        .total = leiden->objective.total,
        .resolution = leiden->objective.resolution};
    move_vertices(leiden, level, k);
    k.communities = level->communities;
    k.labels = new_singletons(job, view->vertices);
    k.totals = new_totals(job, view, k.labels);
    sweep(leiden, level, &k, &make_merges);
    return (struct coarsening_arguments){.level = *view,
                                         .clusters = k.labels,
                                         .cluster_totals = k.totals,
                                         .communities = level->communities};
}

static void *new_part(struct job *job, struct level *level, int part, int64_t count, size_t size)
{
    level->buffers[part] = job_new(job, count, size);
    return job_write(job, level->buffers[part]);
}

/* The level whose vertices are the clusters, of which there are k->count. */
static struct level coarsen(const struct leiden *leiden, const struct level *level,
                            struct coarsening_arguments *k)
{
    struct job *job = leiden->job;
    struct level next = {.number = level->number + 1};
    int64_t vertices = level->view.vertices;
    struct buffer *member_ends = job_filled(job, k->count + 1, sizeof(int64_t), 0);
    k->member_ends = job_write(job, member_ends);
    k->members = new_array(job, vertices, sizeof(int32_t));
    k->lengths = new_zeros(job, k->count, sizeof(int64_t));
    k->strengths = new_part(job, &next, STRENGTHS, k->count, sizeof(int64_t));
    k->next_communities = new_part(job, &next, COMMUNITIES, k->count, sizeof(int32_t));
    RUN(job, number_clusters, vertices, *k);
    job_scan(job, member_ends, k->count);
    RUN(job, list_members, vertices, *k);

    k->begins = new_part(job, &next, BEGINS, k->count + 1, sizeof(int64_t));
    RUN(job, bound_rows, k->count, *k);
    next.entries = job_scan_total(job, next.buffers[BEGINS], k->count);
    k->ends = new_part(job, &next, ENDS, k->count, sizeof(int64_t));
    job_copy(job, next.buffers[ENDS], 0, next.buffers[BEGINS], 0,
             bytes_for(k->count, sizeof(int64_t)));
    k->columns = leiden->columns[next.number % 2];
    k->weights = leiden->weights[next.number % 2];
    if (!job_ok(job))
        return next;
    k->room = room_for(leiden, k->begins, k->begins + 1, k->count);
    struct kernel kernel = tally_kernel(leiden, k->count, level->entries);
    LAUNCH(job, join_rows, &kernel, k->count, *k);

    next.view =
        (struct level_view){k->begins, k->ends, k->columns, k->weights, k->strengths, k->count};
    next.communities = k->next_communities;
    struct naming_arguments names = {.groups = next.communities, .names = next.communities};
    name_by_least(job, names, k->count, vertices);
    return next;
}

/* Goes through the levels from the given communities, which it spoils. Returns better ones. */
static int32_t *iterate(struct leiden *leiden, int32_t *communities)
{
    struct job *job = leiden->job;
    struct level level = {
        leiden->objective.level, leiden->objective.graph.entries, communities, 0, {0}};
    int64_t vertices = level.view.vertices;
    int32_t *places = new_singletons(job, vertices);
    size_t scope = job_enter(job);
    while (job_ok(job)) {
        struct coarsening_arguments k = find_clusters(leiden, &level);
        struct marking namesakes = marking_new(job, level.view.vertices);
        k.namesakes = namesakes.marks;
        k.places = places;
        RUN(job, mark_namesakes, level.view.vertices, k);
        k.count = marking_total(job, &namesakes);
        if (!job_ok(job) || k.count == level.view.vertices)
            break;
        level = coarsen(leiden, &level, &k);
        RUN(job, follow_clusters, vertices, k);
        job_leave(job, scope, level.buffers, LEVEL_BUFFERS);
    }
    job_leave(job, scope, NULL, 0);
    return places;
}

static void make_room(struct leiden *leiden, int64_t vertices)
{
    enum { LINE = 16 }; /* entries, so that workers share no cache line, and a list has one spare */
    struct job *job = leiden->job;
    leiden->workers = job->side == HOST ? threads_for(leiden->objective.graph.entries) : 0;
    int64_t slots = leiden->workers * (vertices + LINE);
    leiden->workers_room =
        (struct tally_room){new_array(job, slots, sizeof(int32_t)),
                            new_zeros(job, slots, sizeof(int64_t)), vertices + LINE, NULL};
    for (int k = 0; k < 2; k++) {
        leiden->columns[k] = new_array(job, leiden->objective.graph.entries, sizeof(int32_t));
        leiden->weights[k] = new_array(job, leiden->objective.graph.entries, sizeof(int64_t));
    }
}

static void copy_communities(struct job *job, int32_t *to, const int32_t *from, int64_t vertices)
{
    name_by_least(job, (struct naming_arguments){.groups = from, .names = to}, vertices, vertices);
}

/* Runs an iteration, and returns what it gains over the best communities so far. It may lose, for
 * vertices that move at the same time can spoil one another's gains. */
static double improve(struct leiden *leiden, int32_t *best, bool afresh)
{
    struct job *job = leiden->job;
    int64_t vertices = leiden->objective.level.vertices;
    size_t scope = job_enter(job);
    int32_t *start = new_singletons(job, vertices);
    if (!afresh)
        copy_communities(job, start, best, vertices);
    int32_t *found = iterate(leiden, start);
    double modularity = modularity_of(job, &leiden->objective, found);
    double gain = modularity - leiden->report.modularity;
    if (gain > 0) {
        copy_communities(job, best, found, vertices);
        leiden->report.modularity = modularity;
    }
    job_leave(job, scope, NULL, 0);
    weft_report_progress("finding communities, iteration", ++leiden->report.iterations,
                         leiden->options.iterations);
    return gain;
}

static void find_communities(struct leiden *leiden, int32_t *best)
{
    uint64_t asked = leiden->options.iterations;
    int64_t starts =
        asked ? 1 : smaller(MOST_STARTS, divide_up(START_ENTRIES, leiden->objective.graph.entries));
    do
        improve(leiden, best, true);
    while (--starts > 0 && leiden->report.modularity < CLEAR_MODULARITY);
    while (job_ok(leiden->job) && leiden->report.iterations < (asked ? asked : MOST_ITERATIONS))
        if (improve(leiden, best, false) < LEAST_ITERATION_GAIN && !asked)
            break;
}

static void leiden_in(struct job *job, void *context)
{
    struct leiden *leiden = context;
    struct objective *objective = &leiden->objective;
    int64_t vertices = (int64_t)objective->graph.n;
    leiden->job = job;
    leiden->sweeps = 0;
    weigh_graph(job, objective);
    make_room(leiden, vertices);
    int32_t *best = new_singletons(job, vertices);
    leiden->report = (weft_leiden_report){.modularity = modularity_of(job, objective, best)};
    if (objective->total > 0)
        find_communities(leiden, best);
    leiden->report.communities = commit_groups(job, leiden->labels, best, vertices);
}

GrB_Info weft_leiden(GrB_Vector *labels, weft_leiden_report *report, GrB_Matrix A,
                     weft_graph_kind kind, const weft_leiden_options *options)
{
    GrB_Info info;
    struct leiden leiden = {.options = options ? *options : (weft_leiden_options){0}};
    struct objective *objective = &leiden.objective;
    STEP(objective_open(
        objective, __func__, labels, A, kind,
        (weft_modularity_options){leiden.options.weighted, leiden.options.resolution}));
    STEP(GrB_Vector_new(&leiden.labels, GrB_INT64, objective->graph.n));
    leiden.call = (struct graph_call){&objective->graph, leiden_in,
                                      saturating_product(objective->graph.entries, WORK_PER_ENTRY),
                                      objective->graph.entries >= DEVICE_ENTRIES, NULL};
    STEP(run_graph_call(&leiden.call));
    if (report)
        *report = leiden.report;
    deliver(labels, &leiden.labels);
done:
    GrB_Vector_free(&leiden.labels);
    graph_close(&objective->graph);
    return info;
}
