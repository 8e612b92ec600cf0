/* The options: their checks and defaults, the random streams of the seed, and the callback. */
#include "embed/stages.h"

#include "base/random.h"
#include "runtime/device.h"

#include <float.h>

/* A point's sums are on the stack, and an epoch's number must be exact in a float. */
enum { MOST_COMPONENTS = 1024, MOST_EPOCHS = 1000000, MOST_PUSHES = 10000 };

struct range {
    const char *name;
    double value;
    double least;
    double most;
    bool takes_zero;
};

static GrB_Info check_range(struct range range)
{
    if (range.value == 0 || (range.takes_zero && range.value == WEFT_ZERO) ||
        (range.value >= range.least && range.value <= range.most))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%s is %g; it must be from %.10g to %.10g", range.name,
                range.value, range.least, range.most);
}

static GrB_Info check_ranges(const weft_umap_options *options)
{
    const double tiny = 1e-9;
    const double huge = 1e9;
    const struct range ranges[] = {
        {"n_components", options->n_components, 1, MOST_COMPONENTS, false},
        {"n_neighbors", options->n_neighbors, 2, INT32_MAX, false},
        {"metric", options->metric, 0, WEFT_UMAP_MANHATTAN, false},
        {"knn_method", options->knn_method, 0, WEFT_KNN_DESCENT, false},
        {"local_connectivity", options->local_connectivity, 0, huge, true},
        {"set_op_mix_ratio", options->set_op_mix_ratio, 0, 1, true},
        {"init", options->init, 0, WEFT_INIT_PCA, false},
        {"n_epochs", options->n_epochs, 0, MOST_EPOCHS, true},
        {"min_dist", options->min_dist, 0, huge, true},
        {"spread", options->spread, tiny, huge, false},
        {"a", options->a, FLT_MIN, FLT_MAX, false},
        {"b", options->b, tiny, 100, false},
        {"learning_rate", options->learning_rate, tiny, huge, false},
        {"repulsion_strength", options->repulsion_strength, 0, huge, true},
        {"negative_sample_rate", options->negative_sample_rate, 0, MOST_PUSHES, true},
    };
    for (size_t k = 0; k < LENGTH(ranges); k++)
        CHECK(check_range(ranges[k]));
    if ((options->a == 0) != (options->b == 0))
        return fail(GrB_INVALID_VALUE, "only one of a and b is given; give both or neither");
    return GrB_SUCCESS;
}

static double or_default(double option, double otherwise)
{
    return option == 0 ? otherwise : option;
}

GrB_Info options_complete(weft_umap_options *options, const weft_umap_options *given)
{
    *options = given ? *given : (weft_umap_options){0};
    CHECK(check_ranges(options));
    options->n_components = (int)or_default(options->n_components, 2);
    options->n_neighbors = (int)or_default(options->n_neighbors, 15);
    options->local_connectivity = or_default(options->local_connectivity, 1);
    options->set_op_mix_ratio = or_default(options->set_op_mix_ratio, 1);
    options->min_dist = or_default(options->min_dist, 0.1);
    options->spread = or_default(options->spread, 1);
    options->learning_rate = or_default(options->learning_rate, 1);
    options->repulsion_strength = or_default(options->repulsion_strength, 1);
    options->negative_sample_rate = (int)or_default(options->negative_sample_rate, 5);
    if (options->a != 0)
        return GrB_SUCCESS;
    return fit_curve(&options->a, &options->b, or_zero(options->min_dist), options->spread);
}

uint32_t stream_for(const weft_umap_options *options, enum purpose purpose, int64_t number)
{
    return (uint32_t)random_at(random_at(options->seed, purpose), (uint64_t)number);
}

void report_progress(struct job *job, const weft_umap_options *options, weft_embed_stage stage,
                     double done)
{
    if (!options->progress)
        return;
    if (job_ok(job) && job->side == DEVICE)
        job_check(job, device_wait());
    if (job_ok(job) && !options->progress(options->progress_context, stage, done))
        job_fail(job, WEFT_CANCELLED, "the progress callback cancelled it");
}
