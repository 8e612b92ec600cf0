/* The third stage: where the layout starts. Every kind of start is stretched to the same box. */
#include "embed/arrange.h"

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
    const struct matrix *any = given ? given : graph ? graph : table;
    struct matrix start = host_reals(job, FLOATS, any->height, options->n_components);
    float *positions = job_read_at_home(job, start.values);
    uint32_t stream = stream_for(options, FOR_START, 0);
    if (given)
        job_fetch(job, positions, given->values, 0, bytes_for(start.slots, sizeof *positions));
    for (int64_t p = 0; p < start.slots && positions && !given; p++)
        positions[p] = (float)uniform(stream, p);
    return start;
}

struct matrix starting_positions(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, const struct matrix *given,
                                 const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_START, 0);
    struct matrix start = unscaled_start(job, graph, table, given, options);
    struct point_set all = {job_read_at_home(job, start.values), start.width, NULL, start.height};
    if (!job_ok(job))
        return start;
    for (int c = 0; c < start.width; c++)
        fit_axis(all, c, BOX_SIDE / 2, BOX_SIDE / 2 - NOISE);
    uint32_t stream = stream_for(options, FOR_NOISE, 0);
    for (int64_t p = 0; p < start.slots; p++)
        all.positions[p] += (float)(NOISE * (uniform(stream, p) - 0.5));
    report_progress(job, options, WEFT_STAGE_START, 1);
    return matrix_leave(job, scope, start);
}
