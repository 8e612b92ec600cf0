/* Running a search: build the trees, count the rows if their lengths are needed, and fill them. */
#include "cloud/search.h"

#include "base/thresholds.h"
#include "object/trial.h"
#include "runtime/cpu/threads.h"

enum {
    GAP_TERMS_PER_WORK = 128,     /* and it sums about this many terms in 3 ns */
    HOST_GAP_ENTRIES = 1 << 22,   /* the table stays in the last cache */
    DEVICE_GAP_ENTRIES = 1 << 26, /* a band of 70,000 points has queries for every warp */
    DEVICE_GAP_BLOCKS = 1 << 13,  /* thirty waves, so that the last one matters little */
};

enum { BLOCK_WARPS = WARP_KERNEL_THREADS / 32 };

static const struct step gpu_bound_leaves = {"cuda/cloud/gaps.cu", "bound_leaves", NULL};

struct plan {
    const struct search *search;
    struct search_arguments k;
    struct kernel kernel; /* for a band */
    int64_t band;         /* queries that one table of gaps serves */
    bool has_gaps;        /* for the band of the table's first query */
};

static int64_t query_work(const struct search *search)
{
    int64_t winners = search->rules.winners == NO_INDEX ? 0 : search->rules.winners;
    return QUERY_WORK + search->cloud.dimension * (QUERY_WORK / 8 + winners);
}

static int64_t gap_work(const struct cloud *cloud, int64_t queries)
{
    if (cloud_has_boxes(cloud))
        return 0;
    return saturating_product(queries * cloud->longest, cloud->dimension) / GAP_TERMS_PER_WORK;
}

static bool is_held(const struct job *job, int64_t winners)
{
    return winners <= (job->side == HOST ? HOST_MOST_HELD : DEVICE_MOST_HELD);
}

static int method_for(const struct job *job, int64_t winners)
{
    if (is_held(job, winners))
        return (int)larger(power_of_two_above(winners), 1 << width_bits(job));
    return winners == NO_INDEX ? SEARCH_TAKES_ALL : SEARCH_GATHERS;
}

void prepare_points(struct job *job, struct search *search)
{
    struct search_sides *sides = &search->rules.sides;
    sides->cloud = sides->queries = cloud_view(job, &search->cloud);
    sides->tree = sides->query_tree = build_tree(job, &search->cloud, sides->cloud);
}

static struct plan plan_search(struct job *job, const struct search *search)
{
    const struct cloud *cloud = &search->cloud;
    struct plan plan = {search, search->rules, .band = search->queries.size};
    struct search_sides *sides = &plan.k.sides;
    if (!search->rules.searches_itself) {
        sides->queries = cloud_view(job, &search->queries);
        sides->query_tree = build_leaves(job, &search->queries, sides->queries);
    }
    plan.k.admits_all = plan.k.hole < 0 && !sides->cloud.spans && !plan.k.excludes_self;
    if (!cloud_has_boxes(cloud)) {
        struct gap_table *table = &sides->table;
        int64_t entries = job->side == HOST ? HOST_GAP_ENTRIES : DEVICE_GAP_ENTRIES;
        table->width = (cloud->longest >> width_bits(job)) + 2;
        plan.band = smaller(plan.band, divide_up(entries, table->width * PACKED_RUN) * PACKED_RUN);
        table->gaps = job_write(job, job_new(job, plan.band * table->width, cloud->type->size));
    }
    plan.kernel = cloud_kernel(cloud, saturating_product(plan.band, query_work(search)));
    plan.kernel.constants[CLOUD_FLAGS] |= search->is_manhattan ? CLOUD_MANHATTAN : 0;
    plan.kernel.constants[SEARCH_METHOD] = method_for(job, plan.k.winners);
    plan.kernel.slice_length =
        job->side == HOST ? smaller(HOST_QUERY_SLICE, plan.band / HOST_QUERY_SLICE + 1)
                          : smaller(DEVICE_QUERY_SLICE, plan.band / DEVICE_SLICES_WANTED + 1);
    return plan;
}

static void fill_gaps(struct job *job, const struct plan *plan, int64_t queries)
{
    const struct cloud *cloud = &plan->search->cloud;
    const struct gap_table *table = &plan->k.sides.table;
    struct gap_arguments k = {plan->k.sides, table->first_query + queries, 1};
    struct kernel kernel = cloud_kernel(cloud, gap_work(cloud, queries));
    kernel.constants[CLOUD_FLAGS] = plan->kernel.constants[CLOUD_FLAGS];
    int64_t runs = divide_up(queries, PACKED_RUN);
    if (job->side == HOST) {
        k.parts = smaller(table->width, divide_up(8 * threads_for(kernel.work), runs));
        kernel.slice_length = 1;
        LAUNCH(job, STEP_FOR(cloud->type, bound_leaves), &kernel, runs * k.parts, k);
    } else {
        int64_t blocks = smaller(table->width / BLOCK_WARPS, divide_up(DEVICE_GAP_BLOCKS, runs));
        k.parts = larger(1, blocks) * BLOCK_WARPS;
        kernel.slice_length = BLOCK_WARPS;
        kernel.block_threads = WARP_KERNEL_THREADS;
        LAUNCH(job, gpu_bound_leaves, &kernel, runs * k.parts, k);
    }
}

static void run_bands(struct job *job, struct plan *plan, const struct step *step)
{
    struct gap_table *table = &plan->k.sides.table;
    int64_t size = plan->search->queries.size;
    for (int64_t first = 0; first < size && job_ok(job); first += plan->band) {
        int64_t queries = smaller(plan->band, size - first);
        bool is_filled = plan->has_gaps && table->first_query == first;
        table->first_query = first;
        if (table->gaps && !is_filled)
            fill_gaps(job, plan, queries);
        plan->has_gaps = true;
        LAUNCH(job, *step, &plan->kernel, queries, plan->k);
    }
}

struct census {
    int64_t entries;
    int64_t longest; /* the most winners that a query may have */
};

/* Gives the matrix its starts. They have room for one more number, so one fetch brings both. */
static struct census count_rows(struct job *job, struct plan *plan, struct matrix *rows)
{
    const struct search *search = plan->search;
    const struct type *type = search->cloud.type;
    struct census census = {0};
    rows->starts = job_filled(job, rows->height + 2, sizeof(int64_t), 0);
    plan->k.starts = job_write(job, rows->starts);
    plan->k.longest = job_ok(job) ? plan->k.starts + rows->height + 1 : NULL;
    if (search->is_ball) {
        if (plan->k.winners == NO_INDEX)
            plan->k.trails = new_lines(job, rows->height * TRAIL_LENGTH, sizeof(int32_t));
        run_bands(job, plan, &STEP_FOR(type, count_neighbors));
    } else {
        struct kernel kernel = plan->kernel;
        kernel.slice_length = 0;
        kernel.work = rows->height * search->cloud.dimension;
        LAUNCH(job, STEP_FOR(type, count_nearest), &kernel, rows->height, plan->k);
    }
    job_scan(job, rows->starts, rows->height);
    job_fetch(job, &census, rows->starts, bytes_for(rows->height, sizeof(int64_t)), sizeof census);
    if (!search->is_ball)
        census.longest = search->cloud.longest;
    return census;
}

/* The matrix's own row is enough unless a query gathers more than it keeps. */
static void add_scratch(struct job *job, struct plan *plan, int64_t longest)
{
    const struct cloud *cloud = &plan->search->cloud;
    struct search_arguments *k = &plan->k;
    bool held = is_held(job, k->winners);
    bool cuts_back = !held && longest >= k->winners;
    bool spreads = !held && longest > k->cap;
    if (!k->padded && !cuts_back && !spreads)
        return;
    k->scratch_length = held ? k->winners : longest;
    if (cuts_back)
        k->scratch_length = smaller(cloud->longest, 2 * k->winners + (1 << width_bits(job)));
    /* Workers on the CPU must not share a cache line. */
    k->scratch_length = (k->scratch_length / 32 + 1) * 32;
    int64_t workers = share_scratch(job, &plan->kernel, plan->band, k->scratch_length, cloud);
    k->scratch_keys = new_lines(job, workers * k->scratch_length, cloud->type->size);
    k->scratch_indices = new_lines(job, workers * k->scratch_length, sizeof(int32_t));
}

struct matrix find_rows(struct job *job, const struct search *search)
{
    struct plan plan = plan_search(job, search);
    struct matrix rows = matrix_shape(search->cloud.type, search->queries.size, search->cloud.size);
    struct census census = count_rows(job, &plan, &rows);
    add_scratch(job, &plan, census.longest);
    allocate_rows(job, &rows, census.entries);
    if (plan.k.reaches)
        job_fill(job, rows.columns, 0xff);
    plan.k.indices = job_write(job, rows.columns);
    plan.k.distances = job_write(job, rows.values);
    run_bands(job, &plan, &STEP_FOR(rows.type, find_neighbors));
    return rows;
}

void allocate_padded(struct job *job, const struct search *search, struct search_arguments *k,
                     int64_t width, struct matrix results[2])
{
    results[0] = new_full(job, &built_in_types[TYPE_INT64], search->queries.size, width);
    results[1] = new_full(job, search->cloud.type, search->queries.size, width);
    k->width = width;
    k->indices = job_write(job, results[0].values);
    k->distances = job_write(job, results[1].values);
}

static void find_padded(struct job *job, const struct search *search, struct matrix results[2])
{
    struct plan plan = plan_search(job, search);
    struct matrix rows = matrix_shape(search->cloud.type, search->queries.size, search->cloud.size);
    struct census census = {.longest = search->cloud.longest};
    if (!search->width || (search->is_ball && !is_held(job, plan.k.winners)))
        census = count_rows(job, &plan, &rows);
    add_scratch(job, &plan, census.longest);
    allocate_padded(job, search, &plan.k,
                    search->width ? search->width : smaller(census.longest, plan.k.cap), results);
    run_bands(job, &plan, &STEP_FOR(rows.type, find_neighbors));
}

void deliver_neighbors(struct job *job, const struct search *search, const struct matrix results[2])
{
    weft_neighbors *neighbors = search->neighbors;
    struct result padded[] = {{&neighbors->indices, &results[0]},
                              {&neighbors->distances, &results[1]}};
    if (search->rules.padded)
        deliver_results(job, padded, LENGTH(padded));
    else
        deliver_results(job, &(struct result){&neighbors->matrix, results}, 1);
}

/* With all that it needs on the job's side at once. */
static void search_whole(struct job *job, void *context)
{
    struct search *search = context;
    struct matrix results[2];
    prepare_points(job, search);
    if (search->rules.padded)
        find_padded(job, search, results);
    else
        results[0] = find_rows(job, search);
    deliver_neighbors(job, search, results);
}

static void search_in(struct job *job, void *context)
{
    const struct search *search = context;
    if (job->side == HOST || search->is_ball)
        search_whole(job, context);
    else if (!has_room_for(job, search_whole, context))
        search_in_bands(job, search);
}

GrB_Info run_search(const char *name, struct search *search)
{
    const struct cloud *cloud = &search->cloud;
    int64_t queries = search->queries.size;
    int64_t work = saturating_sum(saturating_product(queries, query_work(search)),
                                  saturating_sum(gap_work(cloud, queries), tree_work(cloud)));
    struct placement placement = {
        .name = name, .objects = {cloud->object, search->queries.object}, .work = work};
    return run_placed(&placement, search_in, search);
}
