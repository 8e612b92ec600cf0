/* The options: their checks and defaults, the random streams of the seed, and the callback. */
#include "embed/stages.h"

#include "api/entry.h"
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
    bool may_be_auto;
};

static GrB_Info check_range(struct range range)
{
    if ((range.may_be_auto && range.value == WEFT_UMAP_AUTO) ||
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
        {"metric", options->metric, 0, WEFT_UMAP_HAMMING, false},
        {"knn_method", options->knn_method, 0, WEFT_KNN_DESCENT, false},
        {"local_connectivity", options->local_connectivity, 0, huge, false},
        {"set_op_mix_ratio", options->set_op_mix_ratio, 0, 1, false},
        {"init", options->init, 0, WEFT_INIT_PCA, false},
        {"n_epochs", options->n_epochs, 0, MOST_EPOCHS, true},
        {"min_dist", options->min_dist, 0, huge, false},
        {"spread", options->spread, tiny, huge, false},
        {"a", options->a, FLT_MIN, FLT_MAX, true},
        {"b", options->b, tiny, 100, true},
        {"learning_rate", options->learning_rate, 0, huge, false},
        {"repulsion_strength", options->repulsion_strength, 0, huge, false},
        {"negative_sample_rate", options->negative_sample_rate, 0, MOST_PUSHES, false},
        {"target_metric", options->target_metric, 0, WEFT_TARGET_CONTINUOUS, false},
        {"target_weight", options->target_weight, 0, 1, false},
    };
    for (size_t k = 0; k < LENGTH(ranges); k++)
        CHECK(check_range(ranges[k]));
    if ((options->a == WEFT_UMAP_AUTO) != (options->b == WEFT_UMAP_AUTO))
        return fail(GrB_INVALID_VALUE, "only one of a and b is given; give both or neither");
    if (options->standardize && counts_columns(options->metric))
        return fail(GrB_INVALID_VALUE, "the Jaccard and Hamming metrics ask only which values are "
                                       "zero or equal, so they do not go with standardize");
    return GrB_SUCCESS;
}

static const weft_umap_options defaults = WEFT_UMAP_DEFAULTS;

GrB_Info options_complete(weft_umap_options *options, const weft_umap_options *given)
{
    if (given && given->signature != defaults.signature)
        return fail(GrB_INVALID_VALUE, "the options did not start from WEFT_UMAP_DEFAULTS; write "
                                       "weft_umap_options options = WEFT_UMAP_DEFAULTS; and then "
                                       "set fields");
    *options = given ? *given : defaults;
    CHECK(check_ranges(options));
    if (options->a != WEFT_UMAP_AUTO)
        return GrB_SUCCESS;
    return fit_curve(&options->a, &options->b, options->min_dist, options->spread);
}

GrB_Info weft_umap_defaults(weft_umap_options *options)
{
    if (options)
        *options = defaults;
    return options ? GrB_SUCCESS : ENTER(NULL, check_pointer(options, "the options"));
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
    int suspended = device_suspend();
    if (job_ok(job) && !options->progress(options->progress_context, stage, done))
        job_fail(job, WEFT_CANCELLED, "the progress callback cancelled it");
    device_resume(suspended);
}
