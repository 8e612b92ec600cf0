/* Following a search's parents back from one vertex. That is a chain of single steps, so it is done
 * on a copy in the program's own memory. */
#include "graph/steps.h"

#include <inttypes.h>
#include <stdlib.h>

struct tree {
    GrB_Index count;
    GrB_Index *vertices; /* rising */
    GrB_Index *parents;
};

static int compare_vertices(const void *a, const void *b)
{
    return (*(const GrB_Index *)a > *(const GrB_Index *)b) -
           (*(const GrB_Index *)a < *(const GrB_Index *)b);
}

/* Fills the end of `route`, which has a place for each of the tree's vertices, and gives the first
 * place that it has used. False if the parents lead to no source. */
static bool climb(GrB_Index *route, GrB_Index *first, const struct tree *tree, GrB_Index vertex)
{
    for (*first = tree->count;;) {
        const GrB_Index *found =
            bsearch(&vertex, tree->vertices, tree->count, sizeof vertex, compare_vertices);
        if (!found || *first == 0)
            return *first == tree->count;
        route[--*first] = vertex;
        if (tree->parents[found - tree->vertices] == vertex)
            return true;
        vertex = tree->parents[found - tree->vertices];
    }
}

GrB_Info weft_path_to(GrB_Vector *path, GrB_Vector parents, GrB_Index target)
{
    GrB_Info info;
    struct tree tree = {0};
    GrB_Vector made = NULL;
    GrB_Index n;
    GrB_Index first;
    if (!path || !parents)
        return weft_fail(GrB_NULL_POINTER, "%s: an argument is NULL", __func__);
    STEP(GrB_Vector_size(&n, parents));
    STEP(check_vertex(&(struct graph){.caller = __func__, .n = n}, target, "target"));
    STEP(GrB_Vector_nvals(&tree.count, parents));
    tree.vertices = calloc(tree.count + 1, 3 * sizeof(GrB_Index));
    if (!tree.vertices)
        return weft_fail(GrB_OUT_OF_MEMORY, "%s: out of memory", __func__);
    tree.parents = tree.vertices + tree.count;
    GrB_Index *route = tree.parents + tree.count;
    STEP(GrB_Vector_extractTuples_UINT64(tree.vertices, tree.parents, &tree.count, parents));
    if (!climb(route, &first, &tree, target))
        STEP(weft_fail(GrB_INVALID_VALUE, "%s: the parents of %" PRIu64 " lead to no source",
                       __func__, target));
    GrB_Index length = tree.count - first;
    for (GrB_Index k = 0; k < length; k++)
        tree.vertices[k] = k;
    STEP(GrB_Vector_new(&made, GrB_INT64, length));
    STEP(GrB_Vector_build_INT64(made, tree.vertices, (int64_t *)route + first, length, NULL));
    deliver(path, &made);
done:
    GrB_Vector_free(&made);
    free(tree.vertices);
    return info;
}
