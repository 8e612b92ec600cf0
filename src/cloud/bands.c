/* Nearest neighbours on a GPU that cannot hold the points, the queries and the result at once.
 *
 * All three stay on the host. The GPU holds the tree of one band of points at a time, bands of
 * queries pass it, and the host merges what they find. A search is exact and its ties go by index,
 * so the result has the bits of one whole search.
 *
 * In many dimensions a band is a run of rows, and every query of its clouds searches it. In few, a
 * large cloud's bands are the cells of a k-d tree. Each query searches its own cell first, and then
 * only those that lie nearer than its farthest neighbour so far. */
#include "cloud/search.h"

#include "base/thresholds.h"
#include "cpu/cloud/bands.h"
#include "object/trial.h"
#include "runtime/device.h"

enum {
    FEWEST_BAND_ROWS = 64,
    SAMPLES_PER_CELL = 256, /* cells then differ in size by about a tenth */
    SORTING_BYTES = 32,     /* for each point, while it is put in order along the curve */
};

/* For the choice between this and the CPU, in picoseconds. */
#define BAND_PS 4e8
#define PS_PER_BYTE 200.0

struct banding {
    const struct search *search;
    struct job *home;
    struct finish_arguments whole; /* the batches on the host, and the result so far */
    int64_t room;                  /* bytes of the GPU to plan for */
};

/* What each row of a band takes of the GPU. */
static int64_t point_bytes(const struct cloud *cloud)
{
    return (int64_t)bytes_for(2 * cloud->dimension, cloud->type->size) + SORTING_BYTES;
}

static int64_t query_bytes(const struct search *search, int64_t points)
{
    const struct cloud *cloud = &search->cloud;
    int64_t winners = search->rules.winners + search->rules.excludes_self;
    int64_t entries = winners > DEVICE_MOST_HELD ? 3 * winners : winners;
    int64_t gaps = cloud_has_boxes(cloud) ? 0 : points >> DEVICE_WIDTH_BITS;
    return point_bytes(cloud) + (int64_t)bytes_for(entries + gaps, cloud->type->size) +
           (int64_t)bytes_for(entries, sizeof(int32_t));
}

static int64_t point_rows(const struct banding *banding)
{
    return larger(FEWEST_BAND_ROWS, banding->room * 5 / 8 / point_bytes(&banding->search->cloud));
}

static int64_t query_rows(const struct banding *banding, int64_t points)
{
    const struct search *search = banding->search;
    int64_t left = banding->room - points * point_bytes(&search->cloud);
    return larger(FEWEST_BAND_ROWS, left / query_bytes(search, points));
}

static bool is_cut_into_cells(const struct banding *banding, int64_t which)
{
    const struct cloud *cloud = &banding->search->cloud;
    return cloud_has_boxes(cloud) && cloud_length(cloud, which) > point_rows(banding);
}

/* A kernel of the host for items that each take about so much work. */
static struct kernel host_kernel(const struct banding *banding, int64_t items, int64_t work)
{
    const struct search *search = banding->search;
    struct kernel kernel = cloud_kernel(&search->cloud, saturating_product(items, work));
    kernel.constants[CLOUD_FLAGS] |= search->is_manhattan ? CLOUD_MANHATTAN : 0;
    kernel.slice_length = divide_up(HOST_SLICE, work);
    return kernel;
}

#define RUN_AT_HOME(banding, step, items, work, arguments)                 \
    LAUNCH((banding)->home, STEP_FOR((banding)->search->cloud.type, step), \
           ((struct kernel[]){host_kernel(banding, items, work)}), items, arguments)

static int64_t clamped(int64_t value, int64_t most)
{
    return larger(0, smaller(value, most));
}

/* Clouds first .. first + count - 1 of a batch, less their rows outside the band. */
static void keep_clouds(struct job *home, struct cloud *part, const struct cloud *whole,
                        struct band band, struct band clouds)
{
    GrB_Index *offsets = host_array(home, 2 * clouds.count, sizeof *offsets);
    if (!offsets)
        return;
    part->count = clouds.count;
    part->longest = 0;
    part->offsets = offsets;
    part->lengths = offsets + clouds.count;
    for (int64_t c = 0; c < clouds.count; c++) {
        int64_t start = cloud_start(whole, clouds.first + c) - band.first;
        int64_t end = clamped(start + cloud_length(whole, clouds.first + c), band.count);
        start = clamped(start, band.count);
        offsets[c] = (GrB_Index)start;
        offsets[clouds.count + c] = (GrB_Index)(end - start);
        part->longest = larger(part->longest, end - start);
    }
}

/* A band as a batch of its own. Rows that are listed belong to one cloud. */
static struct cloud part_of(const struct banding *banding, bool of_queries, struct band band,
                            struct band clouds)
{
    const struct search_sides *sides = &banding->whole.rules.sides;
    const struct cloud *whole = of_queries ? &banding->search->queries : &banding->search->cloud;
    struct copy_arguments k = {of_queries ? sides->queries : sides->cloud, band, NULL};
    size_t row_bytes = bytes_for(whole->dimension, whole->type->size);
    struct cloud part = {.host_rows =
                             (const char *)k.batch.points + bytes_for(band.first, row_bytes),
                         .type = whole->type,
                         .size = band.count,
                         .dimension = whole->dimension,
                         .count = 1,
                         .longest = band.count};
    if (band.list) {
        part.host_rows = k.to = host_array(banding->home, band.count, row_bytes);
        RUN_AT_HOME(banding, copy_band, band.count, 8, k);
    } else {
        keep_clouds(banding->home, &part, whole, band, clouds);
    }
    return part;
}

static struct band band_within(struct band band, int64_t first, int64_t count)
{
    return (struct band){band.list ? band.list + first : NULL, band.first + first,
                         smaller(count, band.count - first)};
}

static struct neighbor_rows rows_at_home(struct job *job, const struct matrix *rows)
{
    return (struct neighbor_rows){job_read_at_home(job, rows->starts),
                                  job_read_at_home(job, rows->values),
                                  job_read_at_home(job, rows->columns)};
}

/* Without boxes, a search would otherwise measure a leaf for each neighbour in every band. */
static const void *reaches_of(struct job *job, const struct banding *banding,
                              struct merge_arguments k)
{
    struct buffer *reaches = host_buffer(job, k.queries.count, banding->search->cloud.type->size);
    k.reaches = job_read_at_home(job, reaches);
    if (job_ok(job))
        RUN_AT_HOME(banding, list_reaches, k.queries.count, 4, k);
    return job_read(job, reaches);
}

/* Both bands lie in the given clouds. A query that may find itself finds one more. */
static void search_band(struct job *job, const struct banding *banding, struct band points,
                        struct band queries, struct band clouds)
{
    const struct search_arguments *rules = &banding->search->rules;
    if (points.count == 0 || queries.count == 0 || !job_ok(job))
        return;
    size_t scopes[] = {job_enter(job), job_enter(banding->home)};
    struct search part = {part_of(banding, false, points, clouds),
                          .is_manhattan = banding->search->is_manhattan};
    int64_t winners = clamped(rules->winners + rules->excludes_self, larger(1, part.cloud.longest));
    part.rules = (struct search_arguments){
        .reach = rules->reach, .hole = rules->hole, .winners = winners, .cap = winners};
    job_check(job, banding->home->status);
    prepare_points(job, &part);

    int64_t rows =
        divide_up(queries.count, divide_up(queries.count, query_rows(banding, points.count)));
    for (int64_t first = 0; first < queries.count && job_ok(job); first += rows) {
        size_t inner[] = {job_enter(job), job_enter(banding->home)};
        struct merge_arguments k = {.nearest = banding->whole.nearest,
                                    .points = points,
                                    .queries = band_within(queries, first, rows),
                                    .excludes_self = rules->excludes_self};
        part.queries = part_of(banding, true, k.queries, clouds);
        if (!cloud_has_boxes(&part.cloud))
            part.rules.reaches = reaches_of(job, banding, k);
        job_check(job, banding->home->status);
        struct matrix found = find_rows(job, &part);
        k.found = rows_at_home(job, &found);
        if (job_ok(job))
            RUN_AT_HOME(banding, merge_found, k.queries.count, 16 + 2 * winners, k);
        job_leave(job, inner[0], NULL, 0);
        job_leave(banding->home, inner[1], NULL, 0);
    }
    job_leave(job, scopes[0], NULL, 0);
    job_leave(banding->home, scopes[1], NULL, 0);
}

static struct band rows_of_clouds(const struct cloud *batch, struct band clouds)
{
    int64_t first = cloud_start(batch, clouds.first);
    int64_t last = clouds.first + clouds.count - 1;
    return (struct band){NULL, first, cloud_start(batch, last) + cloud_length(batch, last) - first};
}

/* A cloud alone in runs of its rows, or several that fit one band together. */
static void search_runs(struct job *job, const struct banding *banding, struct band clouds)
{
    struct band points = rows_of_clouds(&banding->search->cloud, clouds);
    struct band queries = rows_of_clouds(&banding->search->queries, clouds);
    int64_t rows = point_rows(banding);
    for (int64_t first = 0; first < points.count; first += rows)
        search_band(job, banding, band_within(points, first, rows), queries, clouds);
}

static struct cell_arguments choose_cells(const struct banding *banding, struct band points)
{
    struct job *home = banding->home;
    int64_t cells = power_of_two_above(divide_up(points.count, point_rows(banding)));
    int64_t samples = smaller(points.count, cells * SAMPLES_PER_CELL);
    struct cell_arguments k = {.batch = banding->whole.rules.sides.cloud,
                               .splits = host_array(home, cells, sizeof *k.splits),
                               .cells = (int32_t)cells,
                               .count = job_write(home, job_filled(home, 1, sizeof(int64_t), 0)),
                               .sampled = points,
                               .sample_keys =
                                   host_array(home, samples, banding->search->cloud.type->size),
                               .sample_rows = host_array(home, samples, sizeof(int32_t)),
                               .nearest = banding->whole.nearest};
    struct kernel kernel = host_kernel(banding, samples, 1);
    kernel.slice_length = samples;
    LAUNCH(home, STEP_FOR(banding->search->cloud.type, sample_cloud), &kernel, samples, k);
    for (int64_t nodes = 1; nodes < cells; nodes *= 2, k.level++)
        RUN_AT_HOME(banding, choose_splits, nodes, 16 * divide_up(samples, nodes), k);
    return k;
}

/* The rows in each cell. The sort is stable, so they stay in order. */
static const struct band *sort_into_cells(const struct banding *banding, struct cell_arguments k,
                                          struct band rows)
{
    struct job *home = banding->home;
    k.bands = host_array(home, k.cells, sizeof *k.bands);
    size_t scope = job_enter(home);
    struct sortable items = {job_new(home, rows.count, sizeof *k.keys),
                             job_new(home, rows.count, sizeof *k.rows), rows.count, sizeof *k.keys,
                             sizeof *k.rows};
    k.first_row = rows.first;
    k.keys = job_write(home, items.keys);
    k.rows = job_write(home, items.payloads);
    RUN_AT_HOME(banding, assign_cells, rows.count, 8, k);
    job_sort(home, &items, 0, index_bits(k.cells + 1));
    k.keys = job_write(home, items.keys);
    k.rows = job_write(home, items.payloads);
    k.sorted = rows.count;
    RUN_AT_HOME(banding, bound_cells, k.cells, 32, k);
    job_leave(home, scope, &items.payloads, 1);
    return k.bands;
}

static void search_cells(struct job *job, const struct banding *banding, struct band cloud)
{
    const struct search *search = banding->search;
    struct job *home = banding->home;
    size_t scope = job_enter(home);
    struct band points = rows_of_clouds(&search->cloud, cloud);
    struct band queries = rows_of_clouds(&search->queries, cloud);
    struct cell_arguments k = choose_cells(banding, points);
    const struct band *cells = sort_into_cells(banding, k, points);
    k.batch = banding->whole.rules.sides.queries;
    const struct band *residents =
        search->rules.searches_itself ? cells : sort_into_cells(banding, k, queries);
    k.first_row = queries.first;
    k.visitors = host_array(home, queries.count, sizeof *k.visitors);
    k.rows = host_array(home, queries.count, sizeof *k.rows);
    for (int32_t cell = 0; cell < k.cells && job_check(job, home->status); cell++)
        search_band(job, banding, cells[cell], residents[cell], cloud);

    int64_t visitors = 0;
    k.count = &visitors;
    if (job_ok(job))
        RUN_AT_HOME(banding, find_visitors, queries.count, 16, k);
    for (k.visited = 0; k.visited < k.cells && job_check(job, home->status); k.visited++) {
        struct band guests = {k.rows, 0, 0};
        if (cells[k.visited].count == 0)
            continue;
        k.lowest = cells[k.visited].list[0];
        k.count = &guests.count;
        RUN_AT_HOME(banding, list_visitors, visitors, 2, k);
        search_band(job, banding, cells[k.visited], guests, cloud);
    }
    job_leave(home, scope, NULL, 0);
}

static void search_clouds(struct job *job, void *context)
{
    const struct banding *banding = context;
    const struct cloud *batch = &banding->search->cloud;
    RUN_AT_HOME(banding, empty_rows, banding->whole.nearest.starts[banding->search->queries.size],
                1, banding->whole);
    for (struct band clouds = {0}; clouds.first < batch->count; clouds.first += clouds.count) {
        int64_t limit = cloud_start(batch, clouds.first) + point_rows(banding);
        clouds.count = 1;
        while (clouds.first + clouds.count < batch->count &&
               cloud_start(batch, clouds.first + clouds.count + 1) <= limit)
            clouds.count++;
        if (rows_of_clouds(&banding->search->queries, clouds).count > 0)
            (is_cut_into_cells(banding, clouds.first) ? search_cells : search_runs)(job, banding,
                                                                                    clouds);
    }
    job_check(job, banding->home->status);
}

/* A query searches about one cell and a half, or else every band of its cloud. */
static bool beats_host(const struct job *job, const struct banding *banding)
{
    const struct search *search = banding->search;
    const struct cloud *cloud = &search->cloud;
    int64_t points = smaller(cloud->longest, point_rows(banding));
    double passes =
        cloud_has_boxes(cloud) ? 1.5 : (double)divide_up(cloud->longest, point_rows(banding));
    double bytes = (double)cloud->size * (double)point_bytes(cloud) +
                   passes * (double)search->queries.size * (double)query_bytes(search, points);
    double bands = 2 * bytes / (double)banding->room;
    return job->time_at_home == CANNOT_GO_HOME ||
           bands * BAND_PS + bytes / 2 * PS_PER_BYTE < (double)job->time_at_home;
}

/* The result's rows, with their lengths. */
static struct matrix begin_rows(struct banding *banding)
{
    const struct search *search = banding->search;
    struct job *home = banding->home;
    struct search_sides *sides = &banding->whole.rules.sides;
    struct matrix rows = matrix_shape(search->cloud.type, search->queries.size, search->cloud.size);
    sides->cloud = sides->queries = cloud_view(home, &search->cloud);
    if (!search->rules.searches_itself)
        sides->queries = cloud_view(home, &search->queries);
    sides->tree.lost = job_write(home, job_filled(home, search->cloud.count, sizeof(int64_t), 0));
    rows.starts = job_new(home, rows.height + 1, sizeof(int64_t));
    banding->whole.nearest.starts = job_write(home, rows.starts);
    RUN_AT_HOME(banding, count_lost, rows.width, search->cloud.dimension, banding->whole);
    RUN_AT_HOME(banding, size_rows, rows.height, search->cloud.dimension, banding->whole);
    allocate_rows(home, &rows, job_scan_total(home, rows.starts, rows.height));
    banding->whole.nearest = rows_at_home(home, &rows);
    return rows;
}

static void deliver(struct banding *banding, const struct matrix *rows)
{
    const struct search *search = banding->search;
    struct search_arguments *rules = &banding->whole.rules;
    struct matrix results[2] = {*rows};
    if (rules->padded)
        allocate_padded(banding->home, search, rules, search->width, results);
    RUN_AT_HOME(banding, finish_rows, rows->height, 4 * rules->winners, banding->whole);
    deliver_neighbors(banding->home, search, results);
}

void search_in_bands(struct job *job, const struct search *search)
{
    struct job home;
    struct banding banding = {search, &home, {.rules = search->rules}, (int64_t)device_capacity()};
    if (!job_check(job, beats_host(job, &banding) ? GrB_SUCCESS : GrB_OUT_OF_MEMORY))
        return;
    job_begin(&home, HOST);
    struct matrix rows = begin_rows(&banding);
    while (job_check(job, home.status) && !has_room_for(job, search_clouds, &banding)) {
        bool is_least = point_rows(&banding) == FEWEST_BAND_ROWS;
        banding.room /= 2;
        job_check(job, is_least || !beats_host(job, &banding) ? GrB_OUT_OF_MEMORY : GrB_SUCCESS);
    }
    if (job_ok(job)) {
        error_clear();
        deliver(&banding, &rows);
    }
    job_check(job, job_end(&home));
}
