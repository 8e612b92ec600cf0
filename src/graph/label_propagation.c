/* Communities by label propagation, in its semi-synchronous form (Cordasco and Gargano, 2010).
 *
 * Each vertex starts with a label of its own, and takes the one that is commonest among its
 * neighbours. If neighbours changed together they could swap labels for ever, so the graph is
 * coloured, busiest vertices first, and one colour votes at a time. In a tie a vertex keeps its
 * label if it can, and otherwise takes that of the greatest vertex. */
#include "graph/steps.h"

struct ballot {
    GrB_Matrix edges; /* a row for each voter */
    GrB_Matrix votes; /* the same, with a column for each label */
    GrB_Matrix own;
    GrB_Vector voters; /* an entry for each edge */
    GrB_Vector neighbours;
    GrB_Vector heard;
    GrB_Vector twos;
    GrB_Vector ramp;
};

/* A neighbour's label counts 2 and a vertex's own 1, which decides only a tie. */
static GrB_Info count_votes(struct ballot *b, GrB_Vector labels, GrB_Vector held, GrB_Index width)
{
    GrB_Info info;
    GrB_Index height;
    GrB_Index count;
    STEP(GrB_Vector_size(&height, held));
    STEP(GrB_Matrix_nvals(&count, b->edges));
    STEP(GrB_Vector_new(&b->voters, GrB_UINT64, 0));
    STEP(GrB_Vector_new(&b->neighbours, GrB_UINT64, 0));
    STEP(GxB_Matrix_extractTuples_Vector(b->voters, b->neighbours, NULL, b->edges, NULL));
    STEP(GrB_Vector_new(&b->heard, GrB_INT64, count));
    STEP(GxB_Vector_extract_Vector(b->heard, NULL, NULL, labels, b->neighbours, NULL));
    STEP(new_filled(&b->twos, GrB_INT64, count, 2));
    STEP(GrB_Matrix_new(&b->votes, GrB_INT64, height, width));
    STEP(GxB_Matrix_build_Vector(b->votes, b->voters, b->heard, b->twos, GrB_PLUS_INT64, NULL));
    STEP(new_ramp(&b->ramp, height));
    STEP(new_pattern(&b->own, height, width, b->ramp, held));
    STEP(
        GrB_Matrix_eWiseAdd_BinaryOp(b->votes, NULL, NULL, GrB_PLUS_INT64, b->votes, b->own, NULL));
done:
    return info;
}

struct election {
    const struct graph *graph;
    GrB_Vector labels;
    GrB_Index width;     /* which they are all below */
    GrB_Vector restless; /* true where a neighbour has changed since the vertex last voted */
};

/* Relabels the `count` vertices that have an entry in `voters`. */
static GrB_Info hold_vote(const struct election *e, GrB_Vector voters, GrB_Index count)
{
    GrB_Info info;
    GrB_Index n = e->graph->n;
    struct ballot b = {0};
    GrB_Vector list = NULL;
    GrB_Vector held = NULL;
    GrB_Vector won = NULL;
    STEP(new_index_list(&list, voters));
    STEP(GrB_Matrix_new(&b.edges, GrB_BOOL, count, n));
    STEP(GxB_Matrix_extract_Vector(b.edges, NULL, NULL, e->graph->A, list, NULL, NULL));
    STEP(GrB_Vector_new(&held, GrB_INT64, count));
    STEP(GxB_Vector_extract_Vector(held, NULL, NULL, e->labels, list, NULL));
    STEP(count_votes(&b, e->labels, held, e->width));
    STEP(GrB_Vector_new(&won, GrB_INT64, count));
    STEP(weft_matrix_argmax(won, NULL, NULL, b.votes, NULL));
    STEP(GxB_Vector_assign_Vector(e->labels, NULL, NULL, won, list, NULL));

    STEP(GrB_Vector_assign_BOOL(e->restless, voters, NULL, false, GrB_ALL, n, GrB_DESC_S));
    STEP(GrB_Vector_assign(won, NULL, GrB_MINUS_INT64, held, GrB_ALL, count, NULL));
    STEP(GrB_Vector_select_INT64(won, NULL, NULL, GrB_VALUENE_INT64, won, 0, NULL));
    STEP(GrB_vxm(e->restless, NULL, GrB_LOR, GxB_ANY_PAIR_BOOL, won, b.edges, NULL));
done:
    FREE_MATRICES(&b.edges, &b.votes, &b.own);
    FREE_VECTORS(&b.voters, &b.neighbours, &b.heard, &b.twos, &b.ramp, &list, &held, &won);
    return info;
}

static GrB_Info vote_until_settled(GrB_Vector labels, const struct graph *graph, GrB_Index width)
{
    GrB_Info info;
    struct election election = {graph, labels, width, NULL};
    struct stack colours = {0};
    GrB_Vector voters = NULL;
    STEP(colour_greedily(&colours, graph));
    STEP(new_filled(&election.restless, GrB_BOOL, graph->n, true));
    STEP(GrB_Vector_new(&voters, GrB_UINT64, graph->n));
    for (GrB_Index turnout = 1, sweep = 1; turnout > 0; sweep++) {
        turnout = 0;
        for (size_t k = 0; k < colours.count; k++) {
            GrB_Index count;
            weft_report_progress("spreading labels, sweep", sweep, 0);
            STEP(GrB_Vector_assign(voters, election.restless, NULL, (GrB_Vector)colours.items[k],
                                   GrB_ALL, graph->n, GrB_DESC_R));
            STEP(GrB_Vector_nvals(&count, voters));
            if (count > 0)
                STEP(hold_vote(&election, voters, count));
            turnout += count;
        }
    }
done:
    stack_free(&colours);
    FREE_VECTORS(&election.restless, &voters);
    return info;
}

GrB_Info weft_label_propagation(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A,
                                weft_graph_kind kind)
{
    GrB_Info info;
    struct graph graph;
    GrB_Vector degrees = NULL;
    GrB_Vector order = NULL;
    GrB_Vector all = NULL;
    GrB_Vector ordered = NULL;
    STEP(graph_open_simple(&graph, __func__, labels, A, kind));
    GrB_Index n = graph.n;
    STEP(new_degrees(&degrees, &graph));
    STEP(order_by_degree(&order, &graph, degrees));
    /* Ties go to the least label, so the greatest vertex gets that. */
    STEP(new_ramp(&all, n));
    STEP(GrB_Vector_apply_BinaryOp1st_INT64(all, NULL, NULL, GrB_MINUS_INT64, (int64_t)n - 1, all,
                                            NULL));
    STEP(GrB_Vector_new(&ordered, GrB_INT64, graph.n));
    STEP(GxB_Vector_extract_Vector(ordered, NULL, NULL, all, order, NULL));
    STEP(vote_until_settled(ordered, &graph, n));
    STEP(GxB_Vector_assign_Vector(all, NULL, NULL, ordered, order, NULL));
    STEP(name_by_least_member(all, n));
    STEP(count_groups(count, all, n));
    deliver(labels, &all);
done:
    FREE_VECTORS(&degrees, &order, &all, &ordered);
    graph_close(&graph);
    return info;
}
