/* 128 breadth-first searches at once, a bit for each: how far apart are a graph's vertices? The
 * graph is a file or a generator, by default kron:14. */
#include "must.h"

#include <weft/cookbook/reachability.h>

enum { SEARCHES = 64 * REACH_WORDS };

/* Every search may cross every edge, so the multiply need not read the graph's values. */
WEFT_DEFINE(
    cross, static void cross(reach *z, const reach *x, const bool *edge) { *z = *x; })

WEFT_DEFINE(
    count_bits, static void count_bits(int64_t *z, const reach *x) {
        *z = 0;
        for (int k = 0; k < REACH_WORDS; k++)
            for (uint64_t word = x->words[k]; word; word &= word - 1)
                ++*z;
    })

int main(int count, char **arguments)
{
    weft_algebra sets;
    GrB_BinaryOp multiply;
    GrB_UnaryOp size;
    GrB_Semiring spread;
    must(GrB_init(GrB_NONBLOCKING));
    must(weft_algebra_new(&sets, &reachability_recipe));
    must(WEFT_BINARY_OP_NEW(&multiply, cross, sets.type, sets.type, GrB_BOOL));
    must(WEFT_UNARY_OP_NEW(&size, count_bits, GrB_INT64, sets.type));
    must(GrB_Semiring_new(&spread, sets.monoid, multiply));

    weft_input graph;
    GrB_Index n;
    GrB_Vector seen;
    GrB_Vector sizes;
    must(weft_read(&graph, count > 1 ? arguments[1] : "kron:14", NULL));
    must(GrB_Matrix_nrows(&n, graph.matrix));
    must(GrB_Vector_new(&seen, sets.type, n));
    must(GrB_Vector_new(&sizes, GrB_INT64, n));
    for (GrB_Index k = 0; k < SEARCHES && k < n; k++) {
        reach source = reach_none;
        source.words[k / 64] = UINT64_C(1) << k % 64;
        must(GrB_Vector_setElement_UDT(seen, &source, k));
    }

    int64_t before = 0;
    for (int hops = 0;; hops++) {
        int64_t pairs;
        must(GrB_apply(sizes, NULL, NULL, size, seen, NULL));
        must(GrB_reduce(&pairs, NULL, GrB_PLUS_MONOID_INT64, sizes, NULL));
        if (pairs == before)
            break;
        printf("distance %d: %" PRId64 " pairs\n", hops, pairs - before);
        before = pairs;
        must(GrB_vxm(seen, NULL, sets.add, spread, seen, graph.matrix, NULL));
    }

    GrB_free(&seen);
    GrB_free(&sizes);
    weft_input_free(&graph);
    GrB_free(&spread);
    GrB_free(&size);
    GrB_free(&multiply);
    weft_algebra_free(&sets);
    must(GrB_finalize());
    return EXIT_SUCCESS;
}
