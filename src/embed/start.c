/* The third stage: where the layout starts. Every kind of start is stretched to the same box. */
#include "embed/chunks.h"

#include "base/random.h"

#define BOX_SIDE 10.0
#define NOISE 1e-4 /* parts points that start in one place, where no force would */
#define FAINT 2e-3 /* of the strongest edge; a weaker one is hardly ever sampled */

enum { PCA_ROUNDS = 30 };

/* From 0 up to 1. */
static double uniform(uint32_t stream, int64_t place)
{
    return (double)(random_at(stream, (uint64_t)place) >> 11) * 0x1p-53;
}

static struct matrix unscaled_start(struct job *job, const struct matrix *graph,
                                    const struct matrix *table, const struct matrix *given,
                                    const weft_umap_options *options)
{
    if (!given && options->init == WEFT_INIT_PCA)
        return principal_components(job, table, PCA_ROUNDS, options);
    if (!given && options->init == WEFT_INIT_SPECTRAL) {
        double strongest = checked_magnitude(job, graph, "the graph");
        struct matrix firm = edges_above(job, graph, (float)(FAINT * strongest));
        return spectral_embedding(job, &firm, table, true, options);
    }
    if (given) {
        struct matrix copy = matrix_with_new_values(job, given, FLOATS);
        job_copy(job, copy.values, 0, given->values, 0, bytes_for(copy.slots, sizeof(float)));
        return copy;
    }
    struct matrix start =
        host_reals(job, FLOATS, (graph ? graph : table)->height, options->n_components);
    float *positions = job_read_at_home(job, start.values);
    uint32_t stream = stream_for(options, FOR_START, 0);
    for (int64_t p = 0; p < start.slots && positions; p++)
        positions[p] = (float)uniform(stream, p);
    return start;
}

static struct buffer *draw_noise(struct job *job, int64_t count, const weft_umap_options *options)
{
    struct buffer *buffer = host_buffer(job, count, sizeof(float));
    float *noise = job_read_at_home(job, buffer);
    uint32_t stream = stream_for(options, FOR_NOISE, 0);
    for (int64_t p = 0; p < count && noise; p++)
        noise[p] = (float)(NOISE * (uniform(stream, p) - 0.5));
    return buffer;
}

struct matrix starting_positions(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, const struct matrix *given,
                                 const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_START, 0);
    struct matrix start = unscaled_start(job, graph, table, given, options);
    struct grouping all = {chunks_of(job, (int64_t[]){0, start.height}, 1, start.width), NULL};
    const struct extent *extents = find_extents(job, &all, &start);
    struct buffer *buffer = host_buffer(job, start.width, sizeof(struct axis_map));
    struct axis_map *maps = job_read_at_home(job, buffer);
    for (int c = 0; c < start.width && maps; c++)
        maps[c] = map_onto(extents[c], BOX_SIDE / 2, BOX_SIDE / 2 - NOISE);
    stretch(job, &all, &start, buffer, draw_noise(job, start.slots, options));
    report_progress(job, options, WEFT_STAGE_START, 1);
    return matrix_leave(job, scope, start);
}
