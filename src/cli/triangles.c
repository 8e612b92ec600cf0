/* weft triangles. */
#include "report.h"

struct counting {
    weft_input graph;
    weft_triangle_count count;
};

static GrB_Info count_triangles(void *context)
{
    struct counting *counting = context;
    return weft_count_triangles(&counting->count, counting->graph.matrix,
                                counting->graph.symmetric ? WEFT_UNDIRECTED : WEFT_DIRECTED);
}

static enum status run_triangles(const char *const *operands)
{
    enum status status;
    struct counting counting = {0};
    struct timing timing;
    struct extent extent;
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_input(&counting.graph, operands[0], false));
    ATTEMPT(measure(&extent, counting.graph.matrix));
    if (extent.rows != extent.cols)
        ATTEMPT(complain(
            BAD_INPUT, "%s: the matrix is %" PRIu64 " x %" PRIu64 ", but a graph's must be square",
            operands[0], extent.rows, extent.cols));
    ATTEMPT(time_step(&timing, count_triangles, &counting));

    report_count("vertices", extent.rows);
    report_count("edges", counting.count.edges);
    report_count("triangles", counting.count.triangles);
    report_truth("ordered_by_degree", counting.count.ordered_by_degree);
    report_line("graph", "%s: %s vertices, %s edges", operands[0], grouped(extent.rows).chars,
                grouped(counting.count.edges).chars);
    report_line("triangles", "%s", grouped(counting.count.triangles).chars);
    ATTEMPT(report_run(&timing, &counting.count.product));
done:
    weft_input_free(&counting.graph);
    return status;
}

const struct command triangles_command = {
    .name = "triangles",
    .operands = "GRAPH",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Count a graph's triangles",
    .details = "Counts the triangles of a graph, taken as undirected and simple: directions,\n"
               "weights, repeated edges and loops do not matter.",
    .flags = {timing_flags, input_flags},
    .run = run_triangles,
};
