/* The last stage: epochs of common/embed/layout.c, between two buffers, at a falling rate. */
#include "common/embed/layout.h"
#include "embed/stages.h"

#include <math.h>

enum { LAYOUT_HUB_SIZE = 512 }; /* edges that one point looks at in an epoch */

/* The momentum that suits a layout grows with its width, which is about the root of its points.
 * With more than this, clusters drift apart until they are specks, and short chains tangle. */
#define MOST_MOMENTUM 0.95
#define FRICTION 8.0

enum {
    MANY_POINTS = 10000, /* umap-learn's bound between its two numbers of epochs */
    PLACING_EPOCHS = 100,
    DEVICE_EPOCHS_PER_REPORT = 16, /* a report waits for the device */
};

struct schedule {
    int epochs;
    double momentum;            /* it builds up in the first epochs, and fades in the last */
    const struct matrix *fixed; /* what the graph's columns stand for, unless that is its rows */
    bool by_degree;
};

static struct kernel epoch_kernel(const struct job *job, const struct matrix *graph, int dimensions)
{
    int64_t edges = graph->slots / larger(1, graph->height);
    struct kernel kernel = kernel_for(job, graph->height, (edges + 32) * dimensions / 2);
    kernel.a = graph;
    kernel.constants[LAYOUT_DIMENSIONS] = dimensions;
    if (job->side == DEVICE)
        kernel.slice_length = WARP / LAYOUT_TEAM;
    return kernel;
}

static struct matrix run_epochs(struct job *job, const struct matrix *graph, struct matrix before,
                                struct schedule schedule, const weft_umap_options *options)
{
    struct matrix buffers[] = {matrix_with_new_values(job, &before, FLOATS),
                               matrix_with_new_values(job, &before, FLOATS)};
    float strongest = schedule.fixed ? 1 : (float)checked_magnitude(job, graph, "the graph");
    struct epoch_arguments k = {
        .velocities = job_write(job, job_filled(job, before.slots, sizeof(float), 0)),
        .choices =
            (uint32_t)(schedule.by_degree ? smaller(graph->slots, UINT32_MAX) : graph->width),
        .by_degree = schedule.by_degree,
        .pushes = options->negative_sample_rate,
        .hub_size = LAYOUT_HUB_SIZE,
        .unit = strongest > 0 ? strongest : 1,
        .a = (float)options->a,
        .b = (float)options->b,
        .pull = schedule.fixed ? 1 : 2,
        .push = (float)(2 * options->b * options->repulsion_strength)};
    struct kernel kernel = epoch_kernel(job, graph, options->n_components);
    for (k.epoch = 1; k.epoch <= schedule.epochs && job_ok(job); k.epoch++) {
        double done = (double)(k.epoch - 1) / schedule.epochs;
        if (job->side == HOST || k.epoch % DEVICE_EPOCHS_PER_REPORT == 1)
            report_progress(job, options, WEFT_STAGE_LAYOUT, done);
        k.before = job_read(job, before.values);
        k.others = schedule.fixed ? job_read(job, schedule.fixed->values) : k.before;
        before = buffers[k.epoch % 2];
        k.after = job_write(job, before.values);
        k.stream = stream_for(options, FOR_EPOCH, k.epoch);
        k.rate = (float)(options->learning_rate * (1 - done) * sqrt(1 - done));
        k.momentum = (float)(fmin(schedule.momentum, k.epoch / (k.epoch + 3.0)) *
                             (1 - done * done * done * done));
        LAUNCH(job, layout_epoch, &kernel, graph->height, k);
    }
    checked_magnitude(job, &before, "the layout has diverged: it");
    report_progress(job, options, WEFT_STAGE_LAYOUT, 1);
    return before;
}

struct matrix lay_out(struct job *job, const struct matrix *graph, const struct matrix *start,
                      bool by_degree, const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    double momentum = fmin(MOST_MOMENTUM, 1 - FRICTION / sqrt((double)graph->height));
    struct schedule schedule = {options->n_epochs, fmax(0, momentum), NULL,
                                by_degree && graph->slots > 0};
    if (options->n_epochs == WEFT_UMAP_AUTO)
        schedule.epochs = graph->height > MANY_POINTS ? 200 : 500;
    return matrix_leave(job, scope, run_epochs(job, graph, *start, schedule, options));
}

/* As in umap-learn: a third of the epochs, and no neighbour is owed a strength of 1. But nothing
 * here is taken from the batch as a whole. */
struct matrix place_among(struct job *job, const struct matrix *distances,
                          const struct matrix *embedding, const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct matrix graph = strengths_of(job, distances, fmax(0, options->local_connectivity - 1), 0);
    struct matrix start =
        matrix_new_dense(job, matrix_shape(FLOATS, graph.height, embedding->width), FULL);
    struct epoch_arguments k = {.after = job_write(job, start.values),
                                .others = job_read(job, embedding->values)};
    struct kernel kernel = epoch_kernel(job, &graph, options->n_components);
    kernel.slice_length = 0;
    LAUNCH(job, start_among_neighbours, &kernel, start.slots, k);
    int epochs = options->n_epochs == WEFT_UMAP_AUTO ? PLACING_EPOCHS : options->n_epochs / 3;
    struct schedule schedule = {epochs, 0, embedding, false};
    struct matrix placed = run_epochs(job, &graph, start, schedule, options);

    struct matrix is_apart = matrix_cast(job, distances, &built_in_types[TYPE_BOOL]);
    is_apart = matrix_expand_iso(job, &is_apart);
    kernel.a = &is_apart;
    k.after = job_write(job, placed.values);
    LAUNCH(job, land_on_twins, &kernel, placed.slots, k);
    return matrix_leave(job, scope, placed);
}
