/* Supervised UMAP, as umap-learn has it: the fuzzy graph is intersected with one of the target. */
#include "embed/stages.h"

#include "GraphBLAS.h"

#include <math.h>

#define UNKNOWN_DISTANCE 1.0 /* between a point with no class and any other */
#define CLASS_DISTANCE 2.5   /* between classes, at a weight of 0 */

/* The strength of an edge that a graph lacks is half its least, within these bounds. */
#define LEAST_FILLER 1e-8
#define MOST_TARGET_FILLER 1e-4

/* A column of doubles, with NaN where the vector has no entry. */
static struct matrix target_column(struct job *job, struct object *target)
{
    struct matrix given = operand_rows(job, (struct operand){target, true});
    given = matrix_cast(job, &given, DOUBLES);
    given = matrix_expand_iso(job, &given);
    given = filled_in(job, &given, NAN);
    return matrix_of_slots(DOUBLES, given.values, false, NULL, given.width, 1);
}

static struct matrix part_classes(struct job *job, const struct matrix *graph,
                                  const struct matrix *classes, double weight)
{
    struct matrix parted = matrix_with_new_values(job, graph, FLOATS);
    struct class_arguments k = {job_read(job, classes->values), (float)exp(-UNKNOWN_DISTANCE),
                                weight < 1 ? (float)exp(-CLASS_DISTANCE / (1 - weight)) : 0};
    LAUNCH(job, weigh_by_class, (&(struct kernel){.a = graph, .c = &parted}), graph->slots, k);
    return parted;
}

static double filler_for(struct job *job, const struct matrix *graph)
{
    float least = 1;
    struct matrix sum = matrix_reduce(job, graph, (const struct monoid *)GrB_MIN_MONOID_FP32);
    matrix_fetch_entry(job, &least, &sum, 0, 0);
    return fmax(least / 2, LEAST_FILLER);
}

static struct matrix mix_with_amounts(struct job *job, const struct matrix *graph,
                                      const struct matrix *amounts, const weft_umap_options *given)
{
    weft_umap_options options = WEFT_UMAP_DEFAULTS;
    double unit;
    options.n_neighbors = given->n_neighbors;
    checked_magnitude(job, amounts, "a continuous target needs a number for each point, but it");
    struct matrix distances = nearest_neighbours(job, amounts, &unit, &options);
    struct matrix alike = strengths_of(job, &distances, options.local_connectivity, 1);
    struct matrix mixed = matrix_union(job, graph, &alike, (struct turned_op){0}, FLOATS);
    mixed = matrix_as(job, &mixed, SPARSE);
    mixed = matrix_with_new_values(job, &mixed, FLOATS);
    double weight = given->target_weight;
    struct mix_arguments k = {
        {(float)filler_for(job, graph), (float)fmin(filler_for(job, &alike), MOST_TARGET_FILLER)},
        {weight < 0.5 ? 1 : (float)((1 - weight) / weight),
         weight < 0.5 ? (float)(weight / (1 - weight)) : 1}};
    struct kernel kernel = {.a = graph, .b = &alike, .c = &mixed, .work = 16 * mixed.slots};
    LAUNCH(job, mix_strengths, &kernel, mixed.slots, k);
    return mixed;
}

struct matrix supervised(struct job *job, const struct matrix *graph,
                         const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct matrix target = target_column(job, (struct object *)options->target);
    struct matrix mixed = options->target_metric == WEFT_TARGET_CATEGORICAL
                              ? part_classes(job, graph, &target, options->target_weight)
                              : mix_with_amounts(job, graph, &target, options);
    mixed = edges_above(job, &mixed, 0);
    mixed = balanced(job, &mixed, true);
    return matrix_leave(job, scope, both_ways(job, &mixed, 1));
}
