/* Nearest neighbours on a GPU that cannot hold the points, the queries and the result at once.
 *
 * Points and queries stay on the host, and are cut into bands of rows. Each band of queries
 * searches each band of points, and the host merges what they find. A search is exact and its ties
 * go by index, so the result has the bits of one whole search. */
#include "cloud/search.h"

#include "base/thresholds.h"
#include "object/trial.h"
#include "runtime/cpu/threads.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_BAND_ROWS = 64,
    MOST_OPTIONAL_CUTS = 10, /* if the CPU may take over: beyond 32 x 32 bands, it is the faster */
    TREE_BYTES_PER_POINT = 40
};

struct neighbor {
    double distance;
    int64_t index;
};

struct banding {
    const struct search *search;
    const char *points; /* on the host */
    const char *queries;
    int64_t point_rows; /* in a band */
    int64_t query_rows;
    struct neighbor *nearest; /* a row of rules.winners for each query, nearest first */
    int64_t *counts;          /* of those that it has */

    /* The pair of bands at hand, and its padded result. */
    int64_t first_point;
    int64_t first_query;
    struct search part;
    const int64_t *indices;
    const void *distances;
};

static int64_t clamped(int64_t value, int64_t most)
{
    return larger(0, smaller(value, most));
}

/* Every cloud of the batch, less its rows outside the band. */
static struct cloud band_of(struct job *job, const struct cloud *whole, const char *rows,
                            int64_t first, int64_t size)
{
    struct cloud band = *whole;
    GrB_Index *offsets = host_array(job, 2 * whole->count, sizeof *offsets);
    band.object = NULL;
    band.host_rows = rows + bytes_for(first * whole->dimension, whole->type->size);
    band.size = smaller(size, whole->size - first);
    band.longest = 0;
    for (int64_t c = 0; c < whole->count && offsets; c++) {
        int64_t start = cloud_start(whole, c) - first;
        int64_t length =
            clamped(start + cloud_length(whole, c), band.size) - clamped(start, band.size);
        offsets[c] = (GrB_Index)clamped(start, band.size);
        offsets[whole->count + c] = (GrB_Index)length;
        band.longest = larger(band.longest, length);
    }
    band.offsets = offsets;
    band.lengths = offsets ? offsets + whole->count : NULL;
    return band;
}

static struct neighbor found_at(const struct banding *banding, int64_t at)
{
    bool is_wide = banding->part.cloud.type->code == TYPE_FP64;
    return (struct neighbor){is_wide ? ((const double *)banding->distances)[at]
                                     : ((const float *)banding->distances)[at],
                             banding->first_point + banding->indices[at]};
}

/* Bands of points come in order, so a newcomer loses a tie. */
static void merge_row(const struct banding *banding, int64_t row)
{
    const struct search_arguments *rules = &banding->search->rules;
    int64_t query = banding->first_query + row;
    int64_t width = banding->part.width;
    struct neighbor *nearest = banding->nearest + query * rules->winners;
    int64_t *count = &banding->counts[query];
    for (int64_t at = row * width; at < (row + 1) * width && banding->indices[at] >= 0; at++) {
        struct neighbor found = found_at(banding, at);
        if (rules->excludes_self && found.index == query)
            continue;
        if (*count == rules->winners && found.distance >= nearest[*count - 1].distance)
            return;
        *count = smaller(*count + 1, rules->winners);
        int64_t place = *count - 1;
        for (; place > 0 && found.distance < nearest[place - 1].distance; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = found;
    }
}

static void merge_rows(const void *context, int64_t task, int worker)
{
    const struct banding *banding = context;
    int64_t end = smaller(banding->part.queries.size, (task + 1) * HOST_QUERY_SLICE);
    (void)worker;
    for (int64_t row = task * HOST_QUERY_SLICE; row < end; row++)
        merge_row(banding, row);
}

static bool share_a_cloud(const struct cloud *points, const struct cloud *queries)
{
    for (int64_t c = 0; c < points->count; c++)
        if (cloud_length(points, c) && cloud_length(queries, c))
            return true;
    return false;
}

static const void *values_at_home(struct job *job, GrB_Matrix A)
{
    return A ? job_read_at_home(job, ((struct object *)A)->stored.values) : NULL;
}

/* It finds one more where a query may find itself. */
static void search_pair(struct job *job, struct banding *banding)
{
    const struct search *search = banding->search;
    struct search *part = &banding->part;
    weft_neighbors found = {0};
    size_t scope = job_enter(job);
    *part = *search;
    part->cloud =
        band_of(job, &search->cloud, banding->points, banding->first_point, banding->point_rows);
    part->queries =
        band_of(job, &search->queries, banding->queries, banding->first_query, banding->query_rows);
    part->width = smaller(search->rules.winners + search->rules.excludes_self, part->cloud.longest);
    part->neighbors = &found;
    part->rules = (struct search_arguments){.reach = search->rules.reach,
                                            .hole = search->rules.hole,
                                            .winners = part->width,
                                            .cap = part->width,
                                            .padded = true};
    if (job_ok(job) && share_a_cloud(&part->cloud, &part->queries))
        search_whole(job, part);
    banding->indices = values_at_home(job, found.indices);
    banding->distances = values_at_home(job, found.distances);
    if (job_ok(job) && found.indices)
        run_tasks(merge_rows, banding, divide_up(part->queries.size, HOST_QUERY_SLICE),
                  threads_for(part->queries.size * part->width));
    job_leave(job, scope, NULL, 0);
    weft_neighbors_free(&found);
}

static void search_pairs(struct job *job, void *context)
{
    struct banding *banding = context;
    const struct search *search = banding->search;
    memset(banding->counts, 0, bytes_for(search->queries.size + 1, sizeof *banding->counts));
    for (int64_t first = 0; first < search->cloud.size; first += banding->point_rows) {
        banding->first_point = first;
        for (banding->first_query = 0; banding->first_query < search->queries.size && job_ok(job);
             banding->first_query += banding->query_rows)
            search_pair(job, banding);
    }
}

/* Halves the bands that take more room. False if both are as short as they may be. */
static bool cut_bands(struct banding *banding)
{
    const struct cloud *cloud = &banding->search->cloud;
    double point =
        (double)bytes_for(2 * cloud->dimension, cloud->type->size) + TREE_BYTES_PER_POINT;
    double query =
        point + (double)bytes_for(banding->search->rules.winners, sizeof(struct neighbor));
    bool of_points = banding->query_rows <= FEWEST_BAND_ROWS ||
                     (banding->point_rows > FEWEST_BAND_ROWS &&
                      point * (double)banding->point_rows > query * (double)banding->query_rows);
    int64_t *rows = of_points ? &banding->point_rows : &banding->query_rows;
    if (*rows <= FEWEST_BAND_ROWS)
        return false;
    *rows = divide_up(*rows, 2);
    return true;
}

static void put_distance(const struct matrix *result, void *values, int64_t at, double distance)
{
    if (result->type->code == TYPE_FP64)
        ((double *)values)[at] = distance;
    else
        ((float *)values)[at] = (float)distance;
}

static void deliver_padded(struct job *job, const struct banding *banding)
{
    const struct search *search = banding->search;
    const struct cloud *queries = &search->queries;
    int64_t width = search->width;
    struct matrix indices = new_full(job, &built_in_types[TYPE_INT64], queries->size, width);
    struct matrix distances = new_full(job, queries->type, queries->size, width);
    int64_t *places = job_write(job, indices.values);
    void *values = job_write(job, distances.values);
    for (int64_t query = 0, c = 0; query < queries->size && job_ok(job); query++) {
        while (c + 1 < queries->count && cloud_start(queries, c + 1) <= query)
            c++;
        int64_t origin = search->rules.local_indices ? cloud_start(&search->cloud, c) : 0;
        const struct neighbor *nearest = banding->nearest + query * search->rules.winners;
        for (int64_t rank = 0; rank < width; rank++) {
            bool exists = rank < banding->counts[query];
            places[query * width + rank] = exists ? nearest[rank].index - origin : -1;
            put_distance(&distances, values, query * width + rank,
                         exists ? nearest[rank].distance : search->rules.padding);
        }
    }
    struct result results[] = {{&search->neighbors->indices, &indices},
                               {&search->neighbors->distances, &distances}};
    deliver_results(job, results, LENGTH(results));
}

static int by_index(const void *left, const void *right)
{
    int64_t x = ((const struct neighbor *)left)->index;
    int64_t y = ((const struct neighbor *)right)->index;
    return (x > y) - (x < y);
}

struct listing {
    const struct banding *banding;
    const struct matrix *rows;
    const int64_t *starts;
    uint32_t *columns;
    void *values;
};

static void list_rows(const void *context, int64_t task, int worker)
{
    const struct listing *listing = context;
    const struct banding *banding = listing->banding;
    int64_t end = smaller(listing->rows->height, (task + 1) * HOST_QUERY_SLICE);
    (void)worker;
    for (int64_t query = task * HOST_QUERY_SLICE; query < end; query++) {
        struct neighbor *nearest = banding->nearest + query * banding->search->rules.winners;
        qsort(nearest, (size_t)banding->counts[query], sizeof *nearest, by_index);
        for (int64_t at = listing->starts[query]; at < listing->starts[query + 1];
             at++, nearest++) {
            listing->columns[at] = (uint32_t)nearest->index;
            put_distance(listing->rows, listing->values, at, nearest->distance);
        }
    }
}

static void deliver_sparse(struct job *job, const struct banding *banding)
{
    const struct search *search = banding->search;
    struct matrix rows = matrix_shape(search->cloud.type, search->queries.size, search->cloud.size);
    rows.starts = job_copy_in(job, banding->counts, bytes_for(rows.height + 1, sizeof(int64_t)));
    allocate_rows(job, &rows, job_scan_total(job, rows.starts, rows.height));
    struct listing listing = {banding, &rows, job_read(job, rows.starts),
                              job_write(job, rows.columns), job_write(job, rows.values)};
    if (!job_ok(job))
        return;
    run_tasks(list_rows, &listing, divide_up(rows.height, HOST_QUERY_SLICE),
              threads_for(rows.slots));
    deliver_results(job, &(struct result){&search->neighbors->matrix, &rows}, 1);
}

void search_in_bands(struct job *job, const struct search *search)
{
    struct job home;
    int64_t count = search->queries.size;
    job_begin(&home, HOST);
    struct banding banding = {
        .search = search,
        .points = full_rows(&home, search->cloud.object),
        .queries = full_rows(&home, search->queries.object),
        .point_rows = search->cloud.size,
        .query_rows = count,
        .nearest = host_array(&home, saturating_product(count, search->rules.winners),
                              sizeof(struct neighbor)),
        .counts = host_array(&home, count + 1, sizeof(int64_t))};
    bool must_stay = job->time_at_home == CANNOT_GO_HOME;
    bool fits = false;
    job_check(job, home.status);
    for (int cuts = 0; !fits && (must_stay || cuts < MOST_OPTIONAL_CUTS) && cut_bands(&banding);
         cuts++)
        fits = has_room_for(job, search_pairs, &banding);
    if (job_check(job, fits ? GrB_SUCCESS : GrB_OUT_OF_MEMORY)) {
        error_clear();
        (search->rules.padded ? deliver_padded : deliver_sparse)(&home, &banding);
    }
    job_check(job, job_end(&home));
}
