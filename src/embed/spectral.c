/* Spectral embedding: each component by its own eigenvectors, and the components apart. */
#include "embed/arrange.h"
#include "embed/chunks.h"
#include "embed/eigen.h"

#include "GraphBLAS.h"
#include "base/random.h"
#include "weft/graph.h"

enum { ARRANGING_ROUNDS = 4 }; /* of PCA, which is only to put the components in order */

/* Those that are large enough to have the wanted eigenvectors come first, and are the parts. */
struct components {
    int64_t count;
    struct parts parts;
    int64_t *starts;
    int64_t *sizes;
};

/* A pattern with a stored row for each component, which has its vertices. */
static struct matrix find_members(struct job *job, const struct matrix *graph)
{
    size_t scope = job_enter(job);
    struct matrix members = matrix_shape(NULL, graph->height, graph->height);
    struct object *a = object_of(job, graph);
    if (!a)
        return members;
    struct call_report outer = *trace_report();
    GrB_Vector found = NULL;
    if (job_check(job, weft_components(&found, NULL, (GrB_Matrix)a, WEFT_UNDIRECTED)) &&
        job_check(job, object_finish((struct object *)found))) {
        resume_report(&outer);
        struct matrix labels = operand_rows(job, (struct operand){(struct object *)found, true});
        labels = matrix_cast(job, &labels, &built_in_types[TYPE_INT64]);
        labels = matrix_expand_iso(job, &labels);
        struct tuples tuples = matrix_tuples(job, &labels);
        tuples.rows = tuples.values.values;
        tuples.values = matrix_pattern(&tuples.values);
        members = matrix_leave(job, scope, matrix_build(job, members, &tuples, NULL));
    }
    GrB_Vector_free(&found);
    object_free(a);
    return members;
}

/* Appends those on one side of a size, and notes where each one's vertices go. */
static void list_components(struct components *found, const int64_t *starts, int64_t count,
                            int64_t *places, int64_t fewest, bool large)
{
    for (int64_t k = 0; k < count; k++) {
        int64_t size = starts[k + 1] - starts[k];
        if ((size >= fewest) != large)
            continue;
        places[k] = found->starts[found->count];
        found->sizes[found->count++] = size;
        found->starts[found->count] = places[k] + size;
    }
}

static struct components find_components(struct job *job, const struct matrix *graph, int wanted)
{
    int64_t n = graph->height;
    struct matrix members = find_members(job, graph);
    int64_t count = members.row_count;
    const int64_t *starts = job_read_at_home(job, members.starts);
    struct buffer *places = host_buffer(job, count, sizeof(int64_t));
    struct components found = {.starts = host_array(job, count + 1, sizeof(int64_t)),
                               .sizes = host_array(job, count, sizeof(int64_t)),
                               .parts.vertices = job_new(job, n, sizeof(uint32_t)),
                               .parts.rows = job_new(job, n, sizeof(uint32_t))};
    if (!job_ok(job))
        return (struct components){0};
    found.parts.starts = found.starts;
    found.starts[0] = 0;
    list_components(&found, starts, count, job_read_at_home(job, places), wanted + 1, true);
    found.parts.count = found.count;
    list_components(&found, starts, count, job_read_at_home(job, places), wanted + 1, false);
    struct listing_of_vertices k = {job_read(job, places), job_write(job, found.parts.vertices),
                                    job_write(job, found.parts.rows)};
    LAUNCH(job, list_by_component, &(struct kernel){.a = &members}, n, k);
    return found;
}

/* For the components that have no eigenvectors. */
static void scatter(struct job *job, const struct matrix *embedding,
                    const weft_umap_options *options)
{
    struct buffer *drawn = host_buffer(job, embedding->slots, sizeof(float));
    float *positions = job_read_at_home(job, drawn);
    uint32_t stream = stream_for(options, FOR_START, 1);
    for (int64_t p = 0; p < embedding->slots && positions; p++)
        positions[p] = (float)(random_at(stream, (uint64_t)p) >> 40);
    job_copy(job, embedding->values, 0, drawn, 0, bytes_for(embedding->slots, sizeof(float)));
}

/* Their order is that of their means along the table's principal axes, if there is a table. */
static struct arrangement find_cubes(struct job *job, const struct components *components,
                                     const struct grouping *grouping, const struct matrix *table,
                                     const weft_umap_options *options)
{
    int width = options->n_components;
    struct arrangement cubes = {components->count, width, components->sizes,
                                host_array(job, components->count * width, sizeof(double)),
                                host_array(job, components->count, sizeof(double))};
    const struct extent *extents = NULL;
    if (table) {
        struct matrix places = principal_components(job, table, ARRANGING_ROUNDS, options);
        extents = find_extents(job, grouping, &places);
    }
    for (int64_t k = 0; k < cubes.count && job_ok(job); k++)
        for (int64_t p = k * width; p < (k + 1) * width; p++)
            cubes.centres[p] = extents ? extents[p].sum / (double)cubes.sizes[k] : 0;
    arrange_apart(job, &cubes);
    return cubes;
}

/* A sign is arbitrary, so each eigenvector's largest entry is made positive. Several components are
 * each stretched to a cube. */
static void place_components(struct job *job, const struct components *components,
                             const struct matrix *table, const struct matrix *embedding,
                             const weft_umap_options *options)
{
    int64_t width = embedding->width;
    struct grouping grouping = {chunks_of(job, components->starts, components->count, width),
                                components->parts.vertices};
    struct arrangement cubes = {0};
    if (components->count > 1)
        cubes = find_cubes(job, components, &grouping, table, options);
    const struct extent *extents = find_extents(job, &grouping, embedding);
    struct buffer *buffer = host_buffer(job, components->count * width, sizeof(struct axis_map));
    struct axis_map *maps = job_read_at_home(job, buffer);
    for (int64_t p = 0; p < components->count * width && maps; p++) {
        int64_t k = p / width;
        double sign = k < components->parts.count && -extents[p].low > extents[p].high ? -1 : 1;
        maps[p] = cubes.count ? map_onto(extents[p], cubes.centres[p], sign * cubes.radii[k])
                              : (struct axis_map){.scale = sign};
    }
    stretch(job, &grouping, embedding, buffer, NULL);
}

struct matrix spectral_embedding(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, bool is_start,
                                 const weft_umap_options *options)
{
    struct matrix embedding =
        matrix_new_dense(job, matrix_shape(FLOATS, graph->height, options->n_components), FULL);
    size_t scope = job_enter(job);
    struct components components = find_components(job, graph, options->n_components);
    if (components.count == 0)
        return embedding;
    if (components.parts.count < components.count)
        scatter(job, &embedding, options);
    if (components.parts.count > 0) {
        struct matrix block = least_eigenvectors(job, graph, &components.parts, is_start, options);
        take_block(job, &embedding, components.parts.vertices, &block, 1, 1);
    }
    place_components(job, &components, table, &embedding, options);
    job_leave(job, scope, NULL, 0);
    return embedding;
}
