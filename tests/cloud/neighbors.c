/* Nearest neighbours and ball queries against brute force, to the last bit. */
#include "base/random.h"
#include "cloud/clouds.h"

#include <math.h>
#include <stdlib.h>

WEFT_SUITE(cloud_neighbors);

struct search {
    uint64_t seed;
    struct points cloud;
    struct points other;
    const struct points *queries;
    GrB_Index k; /* 0 for a ball query */
    double radius;
    double tolerance;
    double padding;
    weft_search_options options;
    size_t device_bytes; /* 0 for no limit */
};

struct candidate {
    double key;
    int64_t index;
    double distance;
};

static int by_key(const void *first, const void *second)
{
    const struct candidate *a = first;
    const struct candidate *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)(a->index - b->index);
}

static bool is_in_ball(const struct search *search, double distance)
{
    GrB_Type type = search->cloud.type;
    double low = search->options.min_radius;
    double high = search->radius;
    if (search->options.metric == WEFT_SQUARED_EUCLIDEAN) {
        low *= low;
        high *= high;
    }
    return distance <= rounded_to(type, search->tolerance) ||
           (rounded_to(type, low) <= distance && distance < rounded_to(type, high));
}

/* The draw is pinned here, since a seed must give the same neighbours in every release. */
static double key_of(const struct search *search, int64_t query, struct candidate candidate)
{
    if (search->k || !search->options.cap)
        return candidate.distance;
    uint64_t pair = (uint64_t)query << 32 | (uint64_t)candidate.index;
    if (search->options.keep == WEFT_KEEP_RANDOM)
        return (double)(random_at(random_at(search->options.seed, 0), pair - 1) >> 40);
    return search->options.keep == WEFT_KEEP_FIRST ? 0 : candidate.distance;
}

/* Returns how many neighbours it has put in `row`, in the order of the result. */
static int64_t expect_row(const struct search *search, int64_t cloud, int64_t query,
                          struct candidate *row)
{
    const weft_search_options *options = &search->options;
    int64_t count = 0;
    for (int64_t j = 0; j < search->cloud.size && is_usable(search->queries, cloud, query); j++) {
        if (!is_usable(&search->cloud, cloud, j) || (options->exclude_self && j == query))
            continue;
        double distance =
            distance_between(search->queries, query, &search->cloud, j, options->metric);
        row[count] = (struct candidate){0, j, distance};
        row[count].key = key_of(search, query, row[count]);
        count += search->k || is_in_ball(search, distance);
    }
    qsort(row, (size_t)count, sizeof *row, by_key);
    int64_t cap = (int64_t)(search->k ? search->k : options->cap);
    if (cap && count > cap) {
        for (int64_t i = 0; i < cap && !search->k && options->keep == WEFT_KEEP_SPREAD; i++)
            row[i] = row[i * count / cap];
        count = cap;
    }
    bool by_index = !options->padded || (!search->k && options->keep == WEFT_KEEP_FIRST);
    for (int64_t i = 0; i < count; i++)
        row[i].key = by_index ? 0 : row[i].distance;
    qsort(row, (size_t)count, sizeof *row, by_key);
    return count;
}

/* A result as lists, with a stretch of `width` for each query if it is padded. */
struct found {
    GrB_Index count;
    GrB_Index width;
    GrB_Index *rows;
    GrB_Index *columns;
    double *indices;
    double *distances;
};

static struct found read_result(const struct search *search, const weft_neighbors *neighbors)
{
    struct found found = {0};
    if (search->options.padded) {
        cr_assert_null(neighbors->matrix);
        OK(GrB_Matrix_ncols(&found.width, neighbors->indices));
        found.indices = values_of(neighbors->indices, search->queries->size, (int64_t)found.width);
        found.distances =
            values_of(neighbors->distances, search->queries->size, (int64_t)found.width);
        return found;
    }
    cr_assert(!neighbors->indices && !neighbors->distances);
    OK(GrB_Matrix_nvals(&found.count, neighbors->matrix));
    found.rows = calloc(found.count + 1, sizeof(GrB_Index));
    found.columns = calloc(found.count + 1, sizeof(GrB_Index));
    found.distances = calloc(found.count + 1, sizeof(double));
    OK(GrB_Matrix_extractTuples_FP64(found.rows, found.columns, found.distances, &found.count,
                                     neighbors->matrix));
    return found;
}

/* `at` is where the row starts in the lists. */
static bool row_matches(const struct search *search, const struct found *found, GrB_Index at,
                        int64_t cloud, int64_t query, const struct candidate *row, int64_t count)
{
    bool padded = search->options.padded;
    int64_t origin = search->options.local_indices ? (int64_t)search->cloud.offsets[cloud] : 0;
    bool same = padded ? count <= (int64_t)found->width : at + (GrB_Index)count <= found->count;
    for (int64_t i = 0; i < count && same; i++, at++)
        same = found->distances[at] == row[i].distance &&
               (padded ? (int64_t)found->indices[at] == row[i].index - origin
                       : found->rows[at] == (GrB_Index)query &&
                             found->columns[at] == (GrB_Index)row[i].index);
    for (int64_t i = count; i < (int64_t)found->width && same; i++, at++)
        same = found->indices[at] == -1 &&
               found->distances[at] == rounded_to(search->cloud.type, search->padding);
    return same;
}

static void check_search(const struct search *search)
{
    weft_neighbors neighbors;
    weft_cloud cloud = batch_of(&search->cloud);
    weft_cloud other = batch_of(search->queries);
    const weft_cloud *queries =
        search->queries == &search->cloud && search->seed % 2 ? NULL : &other;
    OK(weft_set_device_memory_limit(search->device_bytes));
    if (search->k)
        OK(weft_cloud_knn(&neighbors, &cloud, queries, search->k, &search->options));
    else
        OK(weft_cloud_ball_query(&neighbors, &cloud, queries, search->radius, &search->options));
    check_ran_on_path();
    OK(weft_set_device_memory_limit(0));

    struct found found = read_result(search, &neighbors);
    struct candidate *row = calloc((size_t)search->cloud.size + 1, sizeof *row);
    GrB_Index at = 0;
    GrB_Index longest = 0;
    for (int64_t query = 0, c = 0; query < search->queries->size; query++) {
        while ((GrB_Index)query >= search->queries->offsets[c + 1])
            c++;
        int64_t count = expect_row(search, c, query, row);
        if (!row_matches(search, &found, at, c, query, row, count))
            cr_assert_fail("seed %lu: query %ld has the wrong neighbours", search->seed, query);
        at += search->options.padded ? found.width : (GrB_Index)count;
        longest = (GrB_Index)count > longest ? (GrB_Index)count : longest;
    }
    GrB_Index cap = search->k ? search->k : search->options.cap;
    cr_assert(search->options.padded ? found.width == (cap ? cap : longest) : found.count == at,
              "seed %lu: the result has the wrong size", search->seed);
    free(row);
    free(found.rows);
    free(found.columns);
    free(found.indices);
    free(found.distances);
    OK(weft_neighbors_free(&neighbors));
}

/* Each is a kernel. `least` and `most` bound k or the cap. */
struct kind {
    bool is_double;
    int64_t dimension;
    weft_metric metric;
    int64_t least;
    int64_t most;
};

static struct kind draw_kind(struct random *random)
{
    static const struct kind compiled[] = {
        {false, 3, WEFT_SQUARED_EUCLIDEAN, 1, 16}, {false, 3, WEFT_SQUARED_EUCLIDEAN, 257, 300},
        {false, 3, WEFT_SQUARED_EUCLIDEAN, 1, 16}, {false, 19, WEFT_SQUARED_EUCLIDEAN, 1, 16},
        {true, 12, WEFT_MANHATTAN, 33, 64},
    };
    static const int64_t dimensions[] = {1, 2, 3, 3, 6, 10, 11, 50};
    static const int64_t most[] = {4, 16, 32, 64, 128, 300};
    if (!kernels_are_free())
        return RANDOM_PICK(random, compiled);
    return (struct kind){random_chance(random, 0.5), RANDOM_PICK(random, dimensions),
                         random_chance(random, 0.3) ? WEFT_MANHATTAN : WEFT_SQUARED_EUCLIDEAN, 1,
                         RANDOM_PICK(random, most)};
}

static void draw_ball(struct search *search, struct random *random, struct kind kind)
{
    static const double radii[] = {0, 0.05, 0.25, 0.25, 0.5, 1, INFINITY};
    static const double tolerances[] = {-1, 0, 0.07};
    weft_search_options *options = &search->options;
    double scale = (double)kind.dimension / 3;
    bool is_few = kind.dimension <= 3;
    search->radius = RANDOM_PICK(random, radii) * (is_few                          ? 1
                                                   : kind.metric == WEFT_MANHATTAN ? 2 * scale
                                                                                   : sqrt(scale));
    if (random_chance(random, 0.4))
        options->min_radius = fmin(search->radius / 2, 0.25);
    if (random_chance(random, 0.5)) {
        search->tolerance = RANDOM_PICK(random, tolerances);
        options->tolerance = &search->tolerance;
    }
    bool may_gather = kind.dimension == 3 || kernels_are_free();
    options->cap = may_gather && random_chance(random, 0.3) ? 0 : search->k;
    options->keep = (weft_keep)random_below(random, 4);
    if (options->keep == WEFT_KEEP_SPREAD && !may_gather)
        options->keep = WEFT_KEEP_NEAREST;
    options->seed = random_next(random);
    search->k = 0;
}

static void run_case(uint64_t seed, bool is_ball)
{
    struct random random = {seed};
    struct kind kind = draw_kind(&random);
    GrB_Type type = kind.is_double ? GrB_FP64 : GrB_FP32;
    enum shape shape = (enum shape)random_below(&random, SHAPES);
    enum batching batching = (enum batching)random_below(&random, BATCHINGS);
    int64_t count = batching == ONE_CLOUD ? 1 : random_between(&random, 1, MOST_CLOUDS);
    bool searches_itself = random_chance(&random, 0.35);
    int64_t most = searches_itself ? (test_path() == PATH_STAND_IN ? 320 : 700) : 5000;
    int64_t size = random_between(&random, random_chance(&random, 0.2) ? 0 : most - 50, most);
    struct search search = {
        .seed = seed,
        .cloud = points_new(&random, type, kind.dimension, size, batching, count),
        .other = points_new(&random, type, kind.dimension, on_device() ? 20 : 70, batching, count),
        .k = (GrB_Index)random_between(&random, kind.least, kind.most),
        .padding = random_chance(&random, 0.5) ? 1e10 : 0,
        .options = {.metric = kind.metric,
                    .exclude_self = searches_itself && random_chance(&random, 0.5),
                    .padded = random_chance(&random, 0.5),
                    .local_indices = random_chance(&random, 0.3)}};
    points_draw(&search.cloud, &random, shape);
    points_draw(&search.other, &random, shape);
    search.queries = searches_itself ? &search.cloud : &search.other;
    search.options.padding = search.padding == 0 ? &search.padding : NULL;
    if (is_ball)
        draw_ball(&search, &random, kind);
    OK(weft_set_threads((int)random_between(&random, 1, 3)));
    check_search(&search);
    points_free(&search.cloud);
    points_free(&search.other);
}

Test(cloud_neighbors, agree_with_brute_force)
{
    for (int seed = 0; seed < case_count(90, 45, 36, 120); seed++)
        run_case((uint64_t)seed, seed % 3 != 0);
}

Test(cloud_neighbors, nearest_are_found_in_bands_where_the_gpu_holds_a_quarter_of_the_points)
{
    if (!on_device())
        cr_skip_test("only a GPU is short of room");
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct random random = {seed};
        enum batching batching = (enum batching)(seed % BATCHINGS);
        int64_t count = batching == ONE_CLOUD ? 1 : 3;
        bool searches_itself = seed >= 9;
        int64_t dimension = searches_itself || seed % 2 ? 19 : 3;
        int64_t size = searches_itself ? 500 : 9000;
        struct search search = {
            .seed = seed,
            .cloud = points_new(&random, GrB_FP32, dimension, size, batching, count),
            .other = points_new(&random, GrB_FP32, dimension, 20, batching, count),
            .k = 1 + seed,
            .padding = 1e10,
            .options = {
                .exclude_self = searches_itself, .padded = seed / 2 % 2, .local_indices = true}};
        points_draw(&search.cloud, &random, (enum shape)(seed % SHAPES));
        points_draw(&search.other, &random, (enum shape)(seed % SHAPES));
        search.queries = searches_itself ? &search.cloud : &search.other;
        search.device_bytes = (size_t)(searches_itself ? 70000 : size * dimension);
        check_search(&search);
        points_free(&search.cloud);
        points_free(&search.other);
    }
}

/* A ball around a query crosses into other cells, and with a large k covers several. */
Test(cloud_neighbors, nearest_are_found_across_the_cells_of_a_large_cloud)
{
    if (!on_device())
        cr_skip_test("only a GPU is short of room");
    for (int seed = 0; seed < case_count(0, 0, SHAPES, 60); seed++) {
        struct random random = {(uint64_t)seed};
        struct kind kind =
            kernels_are_free() ? draw_kind(&random) : (struct kind){false, 3, 0, 1, 16};
        enum batching batching = (enum batching)(seed % BATCHINGS);
        struct search search = {
            .seed = (uint64_t)seed,
            .cloud = points_new(&random, kind.is_double ? GrB_FP64 : GrB_FP32, kind.dimension,
                                test_path() == PATH_STAND_IN ? 500 : 2000, batching,
                                batching == ONE_CLOUD ? 1 : 2),
            .k = (GrB_Index)random_between(&random, kind.least, kind.most),
            .padding = 1e10,
            .options = {.metric = kind.metric, .exclude_self = seed % 4, .padded = seed % 2}};
        points_draw(&search.cloud, &random, (enum shape)(seed % SHAPES));
        search.queries = &search.cloud;
        search.device_bytes =
            kernels_are_free() ? 60000 + 2500 * search.k + 2500 * (size_t)kind.dimension : 20000;
        check_search(&search);
        points_free(&search.cloud);
    }
}

Test(cloud_neighbors, balls_that_outgrow_the_gpu_are_found_on_the_cpu)
{
    enum { SIZE = 900 };
    if (!on_device())
        cr_skip_test("only a GPU is short of room");
    struct random random = {1};
    struct points points = points_new(&random, GrB_FP32, 3, SIZE, ONE_CLOUD, 1);
    points_draw(&points, &random, UNIFORM);
    weft_cloud cloud = batch_of(&points);
    weft_neighbors neighbors;
    weft_call_report report;
    GrB_Index entries;
    OK(weft_set_device_memory_limit(8UL * SIZE * SIZE - 1));
    OK(weft_cloud_ball_query(&neighbors, &cloud, NULL, INFINITY, NULL));
    OK(weft_last_call(&report));
    OK(GrB_Matrix_nvals(&entries, neighbors.matrix));
    cr_expect(report.backend == WEFT_BACKEND_CPU && strstr(report.fallback, "out of GPU memory"));
    cr_expect_eq(entries, (GrB_Index)(points.size * points.size));
    OK(weft_neighbors_free(&neighbors));
    points_free(&points);
}

/* So many points in many dimensions that their table of gaps is made a band at a time. */
Test(cloud_neighbors, are_found_band_after_band)
{
    enum { DIMENSION = 11 };
    if (test_path() == PATH_STAND_IN)
        cr_skip_test("a GPU's bands are too large for it");
    int64_t size = on_device() ? 50000 : 8500;
    struct points points = points_new(NULL, GrB_FP32, DIMENSION, size, ONE_CLOUD, 1);
    for (int64_t row = 0; row < size; row++)
        points.coordinates[row * DIMENSION + DIMENSION - 1] = (double)row;
    points_finish(&points);
    weft_cloud cloud = batch_of(&points);
    weft_neighbors found;
    GrB_Index entries;
    OK(weft_cloud_ball_query(&found, &cloud, NULL, 1.5,
                             &(weft_search_options){.exclude_self = true, .cap = 9}));
    OK(GrB_Matrix_nvals(&entries, found.matrix));
    cr_assert_eq(entries, 2 * (GrB_Index)(size - 1));
    OK(weft_matrix_move(found.matrix, WEFT_BACKEND_CPU));
    for (GrB_Index row = 1; row < (GrB_Index)size; row++)
        if (GxB_Matrix_isStoredElement(found.matrix, row, row - 1) ||
            GxB_Matrix_isStoredElement(found.matrix, row - 1, row))
            cr_assert_fail("points %lu and %lu are not joined", row - 1, row);
    OK(weft_neighbors_free(&found));
    points_free(&points);
}
