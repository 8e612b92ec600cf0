/* Spectral embedding: each component by its own eigenvectors, and the components apart. */
#include "embed/arrange.h"
#include "embed/eigen.h"

#include "GraphBLAS.h"
#include "base/random.h"
#include "weft/graph.h"

#include <math.h>
#include <string.h>

enum { ARRANGING_ROUNDS = 4 }; /* of PCA, which is only to put the components in order */

/* Those that are large enough to have the wanted eigenvectors come first, and are the parts. */
struct components {
    int64_t count;
    struct parts parts;
    int64_t *starts;
    int64_t *sizes;
    uint32_t *vertices;
};

/* For each vertex, the least in its component. */
static int64_t *find_labels(struct job *job, const struct matrix *graph)
{
    int64_t *labels = host_array(job, graph->height, sizeof *labels);
    struct object *a = object_of(job, graph);
    if (!a)
        return NULL;
    struct call_report outer = *trace_report();
    GrB_Vector found = NULL;
    GrB_Index count = (GrB_Index)graph->height;
    if (job_check(job, weft_components(&found, NULL, (GrB_Matrix)a, WEFT_UNDIRECTED)) &&
        job_check(job, GrB_Vector_extractTuples_INT64(NULL, labels, &count, found)))
        resume_report(&outer);
    GrB_Vector_free(&found);
    object_free(a);
    return labels;
}

/* Appends those with at least `fewest` vertices, and turns their negated sizes into places. */
static void list_components(struct components *found, int64_t *places, int64_t n, int64_t fewest)
{
    for (int64_t label = 0; label < n; label++) {
        int64_t size = -places[label];
        if (size < fewest)
            continue;
        places[label] = found->starts[found->count];
        found->sizes[found->count++] = size;
        found->starts[found->count] = places[label] + size;
    }
}

static struct components find_components(struct job *job, const struct matrix *graph, int wanted)
{
    int64_t n = graph->height;
    const int64_t *labels = find_labels(job, graph);
    int64_t *places = host_array(job, n, sizeof *places); /* by label: a size, then a next place */
    struct components found = {.starts = host_array(job, n + 1, sizeof(int64_t)),
                               .sizes = host_array(job, n, sizeof(int64_t)),
                               .parts.vertices = host_buffer(job, n, sizeof(uint32_t))};
    found.vertices = job_read_at_home(job, found.parts.vertices);
    if (!job_ok(job))
        return (struct components){0};
    memset(places, 0, bytes_for(n, sizeof *places));
    for (int64_t v = 0; v < n; v++)
        places[labels[v]]--; /* sizes are negative, to tell them from places */
    found.parts.starts = found.starts;
    found.starts[0] = 0;
    list_components(&found, places, n, wanted + 1);
    found.parts.count = found.count;
    list_components(&found, places, n, 1);
    for (int64_t v = 0; v < n; v++)
        found.vertices[places[labels[v]]++] = (uint32_t)v;
    return found;
}

/* A sign is arbitrary, so each vector's largest entry is made positive. */
static void take_eigenvectors(struct job *job, const struct components *components,
                              const struct matrix *block, const struct matrix *embedding)
{
    const double *vectors = job_read_at_home(job, block->values);
    float *positions = job_read_at_home(job, embedding->values);
    for (int64_t k = 0; k < components->parts.count && positions; k++) {
        for (int64_t c = 0; c < embedding->width; c++) {
            const double *vector = vectors + c + 1;
            double largest = 0;
            for (int64_t i = components->starts[k]; i < components->starts[k + 1]; i++)
                if (fabs(vector[i * block->width]) > fabs(largest))
                    largest = vector[i * block->width];
            for (int64_t i = components->starts[k]; i < components->starts[k + 1]; i++)
                positions[components->vertices[i] * embedding->width + c] =
                    (float)(copysign(1, largest) * vector[i * block->width]);
        }
    }
}

static void scatter_the_rest(struct job *job, const struct components *components,
                             const struct matrix *embedding, const weft_umap_options *options)
{
    float *positions = job_read_at_home(job, embedding->values);
    uint32_t stream = stream_for(options, FOR_START, 1);
    if (!positions)
        return;
    for (int64_t i = components->starts[components->parts.count]; i < embedding->height; i++) {
        int64_t row = components->vertices[i] * embedding->width;
        for (int64_t p = row; p < row + embedding->width; p++)
            positions[p] = (float)(random_at(stream, (uint64_t)p) >> 40);
    }
}

/* Each component's mean along the table's principal axes, or zero without a table. */
static void find_centres(struct job *job, const struct components *components,
                         const struct matrix *table, double *centres,
                         const weft_umap_options *options)
{
    int width = options->n_components;
    memset(centres, 0, bytes_for(components->count * width, sizeof *centres));
    if (!table)
        return;
    const float *places =
        job_read_at_home(job, principal_components(job, table, ARRANGING_ROUNDS, options).values);
    for (int64_t k = 0; k < components->count && places; k++)
        for (int64_t i = components->starts[k]; i < components->starts[k + 1]; i++)
            for (int c = 0; c < width; c++)
                centres[k * width + c] += places[(int64_t)components->vertices[i] * width + c] /
                                          (double)components->sizes[k];
}

static void move_apart(struct job *job, const struct components *components,
                       const struct matrix *table, const struct matrix *embedding,
                       const weft_umap_options *options)
{
    int width = options->n_components;
    struct arrangement cubes = {components->count, width, components->sizes,
                                host_array(job, components->count * width, sizeof(double)),
                                host_array(job, components->count, sizeof(double))};
    float *positions = job_read_at_home(job, embedding->values);
    if (!job_ok(job))
        return;
    find_centres(job, components, table, cubes.centres, options);
    arrange_apart(job, &cubes);
    for (int64_t k = 0; k < components->count && job_ok(job); k++) {
        struct point_set set = {positions, width, components->vertices + components->starts[k],
                                components->sizes[k]};
        for (int c = 0; c < width; c++)
            fit_axis(set, c, cubes.centres[k * width + c], cubes.radii[k]);
    }
}

struct matrix spectral_embedding(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, bool is_start,
                                 const weft_umap_options *options)
{
    struct matrix embedding = host_reals(job, FLOATS, graph->height, options->n_components);
    size_t scope = job_enter(job);
    struct components components = find_components(job, graph, options->n_components);
    if (components.count == 0)
        return embedding;
    if (components.parts.count > 0) {
        struct matrix block = least_eigenvectors(job, graph, &components.parts, is_start, options);
        take_eigenvectors(job, &components, &block, &embedding);
    }
    scatter_the_rest(job, &components, &embedding, options);
    if (components.count > 1)
        move_apart(job, &components, table, &embedding, options);
    job_leave(job, scope, NULL, 0);
    return embedding;
}
