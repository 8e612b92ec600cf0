/* Every workload in GraphBLAS calls: the same calls for Weft and for SuiteSparse. */
#include "engines/graphblas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct trial {
    struct graphblas *g;
    struct problem problem;
    struct setup setup;
    GrB_Semiring semiring;
    GrB_Matrix A, B, M; /* the library's loaded copies */
    GrB_Matrix X;       /* the dense operand, or the copy of A that is transposed */
    GrB_Matrix Y;
    GrB_Matrix C;
    GrB_Vector x, y;
    float *tuple_values;
    float sum;
};

static bool load_inputs(struct trial *t, GrB_Type type)
{
    struct graphblas *g = t->g;
    const struct problem *problem = &t->problem;
    if (t->setup.reload)
        matrices_unload(g, NULL);
    if (problem->workload == BUILD) {
        t->tuple_values = tuples_values(problem->a, sizeof(float));
        return true;
    }
    return matrix_load(g, &t->A, problem->a, type) && matrix_load(g, &t->B, problem->b, type) &&
           matrix_load(g, &t->M, problem->mask, type);
}

static bool make_dense_operand(struct trial *t, GrB_Matrix *X, GrB_Type type, GrB_Index height)
{
    struct graphblas *g = t->g;
    GrB_Index width = (GrB_Index)t->problem.dense_width;
    size_t size = value_size_of(t->problem.semiring);
    size_t bytes;
    bool countable = !__builtin_mul_overflow(height, width * size, &bytes);
    void *values = countable ? graphblas_allocate(bytes) : NULL;
    if (!values)
        return fail("no memory for a dense operand of %llu rows", (unsigned long long)height);
    ask_for_huge_pages(values, bytes);
    fill_dense(values, (int64_t)(height * width), size);
    if (t->problem.workload == SPMV)
        return CALL(g, vector_new, &t->x, type, height) &&
               CALL(g, vector_pack_full, t->x, &values, bytes, false, NULL);
    return CALL(g, matrix_new, X, type, height, width) &&
           CALL(g, matrix_pack_full, *X, &values, bytes, false, NULL);
}

static bool make_operands(struct trial *t, GrB_Type type)
{
    struct graphblas *g = t->g;
    GrB_Index height = (GrB_Index)t->problem.a->height;
    GrB_Index width = (GrB_Index)t->problem.a->width;
    GrB_Type sums = t->problem.semiring == PLUS_PAIR ? g->int64 : type;
    switch (t->problem.workload) {
    case MASKED_DOT:
        return CALL(g, matrix_new, &t->C, sums, height, (GrB_Index)t->problem.b->height);
    case SPMV:
        return make_dense_operand(t, &t->X, type, width) &&
               CALL(g, vector_new, &t->y, sums, height);
    case SPARSE_DENSE:
        return make_dense_operand(t, &t->X, type, width) &&
               CALL(g, matrix_new, &t->C, sums, height, (GrB_Index)t->problem.dense_width);
    case SDDMM:
        return make_dense_operand(t, &t->X, type, height) &&
               make_dense_operand(t, &t->Y, type, width) &&
               CALL(g, matrix_new, &t->C, sums, height, width);
    case PRODUCT:
        return CALL(g, matrix_new, &t->C, sums, height, (GrB_Index)t->problem.b->width);
    case TRANSPOSE:
        return CALL(g, matrix_new, &t->C, type, width, height);
    case REDUCE:
        return true;
    case MASKED_ASSIGN:
        /* A sparse result would share the mask's pattern, and repeating the call would be free. */
        return CALL(g, matrix_new, &t->C, type, height, width) &&
               CALL(g, matrix_set_option, t->C, GxB_BITMAP, GxB_SPARSITY_CONTROL);
    default:
        return CALL(g, matrix_new, &t->C, type, height, width);
    }
}

/* Weft's inputs are made on the CPU, so that its first call pays for the upload. */
static bool prepare(void *state, const struct problem *problem, const struct setup *setup)
{
    struct trial *t = state;
    struct graphblas *g = graphblas_enter(setup->library);
    *t = (struct trial){.g = g, .problem = *problem, .setup = *setup};
    GrB_Type type = problem->semiring == PLUS_TIMES_FP64 ? g->fp64 : g->fp32;
    weft_set_backend(WEFT_BACKEND_CPU);
    return graphblas_semiring(g, &t->semiring, problem->semiring) && load_inputs(t, type) &&
           make_operands(t, type) && graphblas_begin(g, setup);
}

/* Weft keeps a transpose that is asked for twice, so each run gets a new object to transpose. */
static bool reset(void *state)
{
    struct trial *t = state;
    struct graphblas *g = t->g;
    if (g->is_weft && t->problem.workload == TRANSPOSE &&
        !(CALL(g, matrix_free, &t->X) && CALL(g, matrix_dup, &t->X, t->A)))
        return false;
    return !t->C || (CALL(g, matrix_clear, t->C) && CALL(g, matrix_wait, t->C, GrB_MATERIALIZE));
}

static bool compute(struct trial *t)
{
    struct graphblas *g = t->g;
    const struct tuples *a = t->problem.a;
    switch (t->problem.workload) {
    case MASKED_DOT:
        return CALL(g, mxm, t->C, t->M, NULL, t->semiring, t->A, t->B, g->masked_dot);
    case SPMV:
        return CALL(g, mxv, t->y, NULL, NULL, t->semiring, t->A, t->x, NULL);
    case SPARSE_DENSE:
        return CALL(g, mxm, t->C, NULL, NULL, t->semiring, t->A, t->X, NULL);
    case SDDMM:
        return CALL(g, mxm, t->C, t->A, NULL, t->semiring, t->X, t->Y, g->masked_dot);
    case PRODUCT:
        return CALL(g, mxm, t->C, NULL, NULL, t->semiring, t->A, t->B, NULL);
    case TRANSPOSE:
        return CALL(g, transpose, t->C, NULL, NULL, t->X ? t->X : t->A, NULL);
    case BUILD:
        return CALL(g, matrix_build_fp32, t->C, a->rows, a->columns, t->tuple_values,
                    (GrB_Index)a->count, g->plus);
    case ADD:
        return CALL(g, matrix_add, t->C, NULL, NULL, g->plus, t->A, t->B, NULL);
    case MULTIPLY:
        return CALL(g, matrix_multiply, t->C, NULL, NULL, g->times, t->A, t->B, NULL);
    case SELECT:
        return CALL(g, matrix_select, t->C, NULL, NULL, g->greater, t->A, 1, NULL);
    case APPLY:
        return CALL(g, matrix_apply, t->C, NULL, NULL, g->negate, t->A, NULL);
    case REDUCE:
        return CALL(g, matrix_reduce, &t->sum, NULL, g->sum, t->A, NULL);
    default:
        return CALL(g, matrix_assign, t->C, t->A, NULL, 1, g->all, (GrB_Index)a->height, g->all,
                    (GrB_Index)a->width, g->structural);
    }
}

static bool complete(struct trial *t)
{
    if (t->C)
        return CALL(t->g, matrix_wait, t->C, GrB_MATERIALIZE);
    return !t->y || CALL(t->g, vector_wait, t->y, GrB_MATERIALIZE);
}

static bool run(void *state)
{
    return compute(state) && complete(state);
}

static bool is_what_was_asked(const struct trial *t, const weft_call_report *call)
{
    if (t->setup.backend != WEFT_BACKEND_AUTO && call->backend != t->setup.backend)
        return fail("it ran on the wrong processor: %s", call->fallback);
    bool is_vector = smaller(t->problem.a->height, t->problem.a->width) == 1;
    if (t->problem.workload == TRANSPOSE && !is_vector && !strstr(call->kernels, "sort") &&
        !strstr(call->kernels, "transpos") && !strstr(call->kernels, "buckets"))
        return fail("nothing was transposed; the kernels were [%s]", call->kernels);
    return true;
}

/* Asking for the report would disturb the timing of a small call, so this runs once more. */
static bool observe_weft(struct trial *t, struct observation *seen)
{
    weft_call_report call;
    if (!reset(t) || !compute(t) ||
        !graphblas_succeeded(t->g, "weft_last_call", weft_last_call(&call)) || !complete(t) ||
        !is_what_was_asked(t, &call))
        return false;
    const char *tier = call.generic ? "cpu, generic" : "cpu";
    snprintf(seen->method, sizeof seen->method, "%s: %.300s",
             call.backend == WEFT_BACKEND_CUDA ? "cuda" : tier, call.kernels);
    seen->bytes_copied = call.bytes_copied;
    return true;
}

static bool observe(void *state, struct observation *seen)
{
    struct trial *t = state;
    struct graphblas *g = t->g;
    seen->peak_bytes = graphblas_peak_bytes(g, &t->setup);
    GrB_Index entries = 1;
    bool observed = (!g->is_weft || observe_weft(t, seen)) &&
                    (!t->C || CALL(g, matrix_nvals, &entries, t->C)) &&
                    (!t->y || CALL(g, vector_nvals, &entries, t->y));
    seen->result_entries = (int64_t)entries;
    return observed;
}

static bool result(void *state, struct tuples *tuples)
{
    struct trial *t = state;
    if (t->C)
        return matrix_tuples(t->g, tuples, t->C);
    if (t->y)
        return vector_tuples(t->g, tuples, t->y, t->problem.a->height);
    *tuples = tuples_new(1, 1, 1);
    tuples->values[0] = t->sum;
    return true;
}

static void release(void *state)
{
    struct trial *t = state;
    t->g->matrix_free(&t->X);
    t->g->matrix_free(&t->Y);
    t->g->matrix_free(&t->C);
    t->g->vector_free(&t->x);
    t->g->vector_free(&t->y);
    free(t->tuple_values);
}

const struct engine graphblas_engine = {
    .state_size = sizeof(struct trial),
    .prepare = prepare,
    .reset = reset,
    .run = run,
    .observe = observe,
    .result = result,
    .release = release,
};
