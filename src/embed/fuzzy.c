/* The second stage: from distances to a symmetric graph of strengths. */
#include "embed/stages.h"

#include "ops/parts.h"

/* x + y - x y, in a form that is symmetric to the bit and never exceeds 1. */
static void fuzzy_or(float *z, const float *x, const float *y)
{
    *z = *x > *y ? *x + *y * (1 - *x) : *y + *x * (1 - *y);
}

static const char fuzzy_or_text[] = "void fuzzy_or(float *z, const float *x, const float *y)\n"
                                    "{ *z = *x > *y ? *x + *y * (1 - *x) : *y + *x * (1 - *y); }";

struct op own_operator(const struct type *type, any_function *function, const char *name,
                       const char *text)
{
    struct op op = {.handle.kind = HANDLE_BINARY_OP,
                    .shape = SHAPE_BINARY,
                    .z = type,
                    .x = type,
                    .y = type,
                    .function = function,
                    .source = {name, text, 0},
                    .reads_x = true,
                    .reads_y = true};
    op_refresh(&op);
    return op;
}

struct op fuzzy_or_operator(void)
{
    return own_operator(FLOATS, (any_function *)fuzzy_or, "fuzzy_or", fuzzy_or_text);
}

static struct turned_op built_in(const void *op)
{
    return (struct turned_op){.op = op};
}

static struct matrix plain_graph(struct job *job, struct matrix a)
{
    a = matrix_as(job, &a, SPARSE);
    return matrix_expand_iso(job, &a);
}

static struct matrix times(struct job *job, const struct matrix *a, double factor)
{
    struct matrix scalar = matrix_of_value(job, FLOATS, &(float){(float)factor});
    return matrix_apply(job, a, built_in(GrB_TIMES_FP32), &scalar);
}

struct matrix edges_above(struct job *job, const struct matrix *graph, float bound)
{
    struct matrix scalar = matrix_of_value(job, FLOATS, &bound);
    return plain_graph(job, matrix_select(job, graph, built_in(GrB_VALUEGT_FP32), &scalar));
}

struct matrix strengths_of(struct job *job, const struct matrix *distances, double connectivity,
                           int uncounted)
{
    struct matrix strengths = matrix_with_new_values(job, distances, FLOATS);
    struct strength_arguments k = {(float)connectivity, uncounted};
    int64_t length = distances->slots / larger(1, distances->height);
    struct kernel kernel = kernel_for(job, distances->height, 16 * (length + 1));
    kernel.a = distances;
    kernel.c = &strengths;
    LAUNCH(job, find_strengths, &kernel, distances->height, k);
    return strengths;
}

struct matrix both_ways(struct job *job, const struct matrix *a, double mix)
{
    size_t scope = job_enter(job);
    struct op either = fuzzy_or_operator();
    struct matrix turned = matrix_transpose(job, a);
    struct matrix graph = matrix_union(job, a, &turned, (struct turned_op){.op = &either}, FLOATS);
    if (mix < 1) {
        struct matrix both = matrix_intersection(job, a, &turned, built_in(GrB_TIMES_FP32));
        both = times(job, &both, 1 - mix);
        graph = times(job, &graph, mix);
        graph = matrix_union(job, &graph, &both, built_in(GrB_PLUS_FP32), FLOATS);
    }
    return matrix_leave(job, scope, edges_above(job, &graph, 0));
}

struct matrix fuzzy_graph(struct job *job, const struct matrix *distances,
                          const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    report_progress(job, options, WEFT_STAGE_FUZZY_GRAPH, 0);
    struct matrix strengths = strengths_of(job, distances, options->local_connectivity, 1);
    struct matrix graph = both_ways(job, &strengths, options->set_op_mix_ratio);
    if (options->target)
        graph = supervised(job, &graph, options);
    report_progress(job, options, WEFT_STAGE_FUZZY_GRAPH, 1);
    return matrix_leave(job, scope, graph);
}

struct matrix undirected(struct job *job, const struct matrix *graph)
{
    size_t scope = job_enter(job);
    struct matrix turned = matrix_transpose(job, graph);
    struct matrix both = matrix_union(job, graph, &turned, built_in(GrB_MAX_FP32), FLOATS);
    return matrix_leave(job, scope, edges_above(job, &both, 0));
}

struct matrix balanced(struct job *job, const struct matrix *graph, bool by_row)
{
    size_t scope = job_enter(job);
    struct matrix c = matrix_with_new_values(job, graph, FLOATS);
    struct balance_arguments k = {job_write(job, job_new(job, graph->height, sizeof(float))),
                                  by_row};
    struct kernel kernel = {.a = graph, .c = &c, .work = graph->slots + graph->height};
    LAUNCH(job, find_strongest, &kernel, graph->height, k);
    LAUNCH(job, balance_strengths, &kernel, graph->slots, k);
    return matrix_leave(job, scope, c);
}
