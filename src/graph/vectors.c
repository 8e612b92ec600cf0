/* Making, relabelling and freeing vectors with a value for each vertex. */
#include "graph/steps.h"

#include <stdlib.h>

void free_vectors(GrB_Vector *const *vectors)
{
    for (; *vectors; vectors++)
        GrB_Vector_free(*vectors);
}

void free_matrices(GrB_Matrix *const *matrices)
{
    for (; *matrices; matrices++)
        GrB_Matrix_free(*matrices);
}

void deliver(GrB_Vector *to, GrB_Vector *result)
{
    if (to) {
        *to = *result;
        *result = NULL;
    }
}

GrB_Info new_filled(GrB_Vector *v, GrB_Type type, GrB_Index n, double value)
{
    GrB_Info info;
    STEP(GrB_Vector_new(v, type, n));
    STEP(GrB_Vector_assign_FP64(*v, NULL, NULL, value, GrB_ALL, n, NULL));
done:
    return info;
}

GrB_Info new_ramp(GrB_Vector *v, GrB_Index n)
{
    GrB_Info info;
    STEP(new_filled(v, GrB_INT64, n, 0));
    STEP(GrB_Vector_apply_IndexOp_INT64(*v, NULL, NULL, GrB_ROWINDEX_INT64, *v, 0, NULL));
done:
    return info;
}

/* Sorts hashes of the seed and the position, each made by three multiplies and shifts. */
GrB_Info new_permutation(GrB_Vector *v, GrB_Index n, uint64_t seed)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    GrB_Info info;
    GrB_Vector keys = NULL;
    STEP(new_filled(&keys, GrB_UINT64, n, 0));
    STEP(GrB_Vector_apply_IndexOp_INT64(keys, NULL, NULL, GrB_ROWINDEX_INT64, keys, 1, NULL));
    STEP(GrB_Vector_apply_BinaryOp2nd_UINT64(keys, NULL, NULL, GrB_PLUS_UINT64, keys, seed * golden,
                                             NULL));
    for (int round = 0; round < 3; round++) {
        STEP(GrB_Vector_apply_BinaryOp2nd_UINT64(keys, NULL, NULL, GrB_TIMES_UINT64, keys, golden,
                                                 NULL));
        STEP(GrB_Vector_apply_BinaryOp2nd_INT8(keys, NULL, GrB_BXOR_UINT64, GxB_BSHIFT_UINT64, keys,
                                               -31, NULL));
    }
    STEP(GrB_Vector_new(v, GrB_INT64, n));
    STEP(GxB_Vector_sort(NULL, *v, GrB_LT_UINT64, keys, NULL));
done:
    GrB_Vector_free(&keys);
    return info;
}

GrB_Info new_index_list(GrB_Vector *list, GrB_Vector v)
{
    GrB_Info info;
    STEP(GrB_Vector_new(list, GrB_UINT64, 0));
    STEP(GxB_Vector_extractTuples_Vector(*list, NULL, v, NULL));
done:
    return info;
}

GrB_Info list_vertices(GrB_Vector *list, GrB_Index *count, const struct graph *graph,
                       GrB_Vector chosen, const char *what)
{
    GrB_Info info;
    *count = graph->n;
    if (!chosen)
        return new_ramp(list, graph->n);
    STEP(check_size(graph, chosen, what));
    STEP(GrB_Vector_nvals(count, chosen));
    STEP(new_index_list(list, chosen));
done:
    return info;
}

GrB_Info new_pattern(GrB_Matrix *P, GrB_Index height, GrB_Index width, GrB_Vector rows,
                     GrB_Vector columns)
{
    GrB_Info info;
    GrB_Scalar one = NULL;
    STEP(GrB_Scalar_new(&one, GrB_BOOL));
    STEP(GrB_Scalar_setElement_BOOL(one, true));
    STEP(GrB_Matrix_new(P, GrB_BOOL, height, width));
    STEP(GxB_Matrix_build_Scalar_Vector(*P, rows, columns, one, NULL));
done:
    GrB_Scalar_free(&one);
    return info;
}

/* It is a product with the matrix that has an entry at each (i, places(i)). */
GrB_Info scatter_min(GrB_Vector w, GrB_Vector places, GrB_Vector values)
{
    GrB_Info info;
    GrB_Index n;
    GrB_Vector ramp = NULL;
    GrB_Matrix P = NULL;
    STEP(GrB_Vector_size(&n, w));
    STEP(new_ramp(&ramp, n));
    STEP(new_pattern(&P, n, n, ramp, places));
    STEP(GrB_vxm(w, NULL, GrB_MIN_INT64, GrB_MIN_FIRST_SEMIRING_INT64, values, P, NULL));
done:
    GrB_Vector_free(&ramp);
    GrB_Matrix_free(&P);
    return info;
}

GrB_Info name_by_least_member(GrB_Vector labels, GrB_Index n)
{
    GrB_Info info;
    GrB_Vector ramp = NULL;
    GrB_Vector least = NULL;
    STEP(new_ramp(&ramp, n));
    STEP(new_filled(&least, GrB_INT64, n, (double)n));
    STEP(scatter_min(least, labels, ramp));
    STEP(GxB_Vector_extract_Vector(labels, NULL, NULL, least, labels, NULL));
done:
    FREE_VECTORS(&ramp, &least);
    return info;
}

GrB_Info count_groups(GrB_Index *count, GrB_Vector labels, GrB_Index n)
{
    GrB_Info info = GrB_SUCCESS;
    GrB_Vector is_least = NULL;
    if (!count)
        return info;
    STEP(new_ramp(&is_least, n));
    STEP(GrB_Vector_eWiseMult_BinaryOp(is_least, NULL, NULL, GxB_ISEQ_INT64, is_least, labels,
                                       NULL));
    STEP(GrB_Vector_reduce_UINT64(count, NULL, GrB_PLUS_MONOID_INT64, is_least, NULL));
done:
    GrB_Vector_free(&is_least);
    return info;
}

GrB_Info stack_push(struct stack *stack, GrB_Matrix A, const char *caller)
{
    if (stack->count == stack->capacity) {
        size_t capacity = 2 * stack->capacity + 16;
        GrB_Matrix *items = realloc((void *)stack->items, capacity * sizeof(GrB_Matrix));
        if (!items)
            return weft_fail(GrB_OUT_OF_MEMORY, "%s: out of memory", caller);
        stack->items = items;
        stack->capacity = capacity;
    }
    GrB_Info info = GrB_Matrix_dup(&stack->items[stack->count], A);
    stack->count += info == GrB_SUCCESS;
    return info;
}

void stack_free(struct stack *stack)
{
    while (stack->count)
        GrB_Matrix_free(&stack->items[--stack->count]);
    free((void *)stack->items);
    *stack = (struct stack){0};
}
