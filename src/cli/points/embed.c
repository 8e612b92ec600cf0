/* weft embed: from a graph to a picture. */
#include "embedding.h"

static struct {
    const char *method;
    const char *unweighted;
    const char *labels;
    const char *label;
} given;

static const struct flag embed_flags[] = {
    {"--method", "NAME", "umap, or spectral for the Laplacian's eigenvectors", &given.method},
    {"--unweighted", NULL, "every edge is as strong as any other", &given.unweighted},
    {"--labels", "TABLE", "colour by a table with a header, whose first column holds ids",
     &given.labels},
    {"--label", "COLUMN", "its column to colour by; by default the second", &given.label},
    {0},
};

struct drawing {
    weft_input graph;
    struct extent extent;
    int spectral;
    weft_umap_options options;
    GrB_Matrix Y;
    struct names ids;
    struct label_file label_file;
    struct labels labels;
    GrB_Index *ends[2];
};

static enum status read_graph(struct drawing *drawing, const char *source)
{
    REQUIRE(read_input(&drawing->graph, source, !given.unweighted));
    GrB_Matrix A = drawing->graph.matrix;
    REQUIRE(measure_graph(&drawing->extent, A, source));
    if (drawing->extent.type == GrB_BOOL)
        return DONE;
    if (given.unweighted)
        return checked(GrB_Matrix_apply(A, NULL, NULL, GxB_ONE_FP32, A, NULL));
    double least;
    REQUIRE(checked(GrB_Matrix_reduce_FP64(&least, NULL, GrB_MIN_MONOID_FP64, A, NULL)));
    if (least < 0)
        return complain(BAD_INPUT,
                        "%s has the weight %g, but strengths cannot be negative; give --unweighted",
                        source, least);
    return DONE;
}

static enum status read_labels(struct drawing *drawing)
{
    struct label_file *file = &drawing->label_file;
    REQUIRE(names_of_vertices(&drawing->ids, drawing->graph.ids, drawing->extent.rows));
    REQUIRE(read_label_file(file, given.labels, &drawing->ids, drawing->extent.rows, "vertices"));
    return take_labels(&drawing->labels, file, given.label);
}

static GrB_Info embed_graph(void *context)
{
    struct drawing *drawing = context;
    GrB_free(&drawing->Y);
    return (drawing->spectral ? weft_spectral_embedding : weft_umap_of_graph)(
        &drawing->Y, drawing->graph.matrix, &drawing->options);
}

static int compare_edges(const void *first, const void *second)
{
    const GrB_Index *a = first;
    const GrB_Index *b = second;
    int end = a[0] == b[0];
    return (a[end] > b[end]) - (a[end] < b[end]);
}

/* Each edge once, whichever ways it runs. Without labels, the degrees give the colours. */
static enum status add_edges(struct scatter *scatter, struct drawing *drawing)
{
    GrB_Index count = drawing->extent.entries;
    GrB_Index *from = drawing->ends[0] = allocated(count, sizeof *from);
    GrB_Index *to = drawing->ends[1] = allocated(count, sizeof *to);
    REQUIRE(checked(GrB_Matrix_extractTuples_BOOL(from, to, NULL, &count, drawing->graph.matrix)));
    GrB_Index(*edges)[2] = allocated(count, sizeof *edges);
    for (GrB_Index k = 0; k < count; k++) {
        edges[k][from[k] > to[k]] = from[k];
        edges[k][from[k] <= to[k]] = to[k];
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (GrB_Index k = 0; k < count; k++) {
        if (edges[k][0] != edges[k][1] && (k == 0 || compare_edges(edges[k], edges[k - 1]) != 0)) {
            from[scatter->link_count] = edges[k][0];
            to[scatter->link_count++] = edges[k][1];
        }
    }
    free(edges);
    scatter->links[0] = from;
    scatter->links[1] = to;
    if (given.labels)
        return DONE;
    double *degrees = drawing->labels.values = allocated(drawing->extent.rows, sizeof *degrees);
    for (size_t k = 0; k < scatter->link_count; k++) {
        degrees[from[k]]++;
        degrees[to[k]]++;
    }
    scatter->values = degrees;
    scatter->legend = "degree";
    scatter->kind = AS_AMOUNTS;
    return DONE;
}

static enum status deliver_vertices(struct drawing *drawing, const char *source)
{
    char subtitle[128];
    struct scatter scatter = {.title = file_name(source), .subtitle = subtitle};
    if (common.output && !is_named(common.output, ".npy") && !given.labels)
        REQUIRE(names_of_vertices(&drawing->ids, drawing->graph.ids, drawing->extent.rows));
    if (given.labels)
        use_labels(&scatter, &drawing->labels);
    if (wants_plot())
        REQUIRE(add_edges(&scatter, drawing));
    snprintf(subtitle, sizeof subtitle, "%s of %s vertices and %s edges",
             drawing->spectral ? "Spectral embedding" : "UMAP", grouped(drawing->extent.rows).chars,
             grouped(scatter.link_count).chars);
    weft_column column = column_of_names(&drawing->ids);
    return deliver_embedding(drawing->Y, (struct input_rows){drawing->extent.rows, NULL}, &column,
                             1, scatter);
}

static enum status run_embed(const char *const *operands)
{
    static const char *const methods[] = {"umap", "spectral", NULL};
    enum status status;
    struct drawing drawing = {.options = WEFT_UMAP_DEFAULTS};
    struct timing timing;
    ATTEMPT(parse_choice(&drawing.spectral, given.method, "--method", methods));
    ATTEMPT(parse_embedding_flags(&drawing.options));
    if (given.label && !given.labels)
        ATTEMPT(complain(BAD_USAGE, "--label names a column of the table that --labels gives"));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_graph(&drawing, operands[0]));
    if (given.labels)
        ATTEMPT(read_labels(&drawing));
    report_count("vertices", drawing.extent.rows);
    report_line("graph", "%s: %s vertices", operands[0], grouped(drawing.extent.rows).chars);
    report_edge_columns(&drawing.graph, "columns", !given.unweighted);
    ATTEMPT(time_step(&timing, embed_graph, &drawing));
    ATTEMPT(report_latest_run(&timing));
    ATTEMPT(deliver_vertices(&drawing, operands[0]));
done:
    free(drawing.ends[0]);
    free(drawing.ends[1]);
    free_labels(&drawing.labels);
    free_label_file(&drawing.label_file);
    free_names(&drawing.ids);
    GrB_free(&drawing.Y);
    weft_input_free(&drawing.graph);
    return status;
}

const struct command embed_command = {
    .name = "embed",
    .operands = "GRAPH",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Lay a graph out as a picture",
    .details =
        "Gives each vertex of a graph a place, by UMAP's layout or by spectral embedding. The\n"
        "graph is taken as undirected, and its weights as strengths. --seed also seeds the\n"
        "layout. -o gets the coordinates as .csv, with each vertex's id; or as .npy, in the\n"
        "order of the ids.",
    .flags = {embed_flags, plot_flags, embedding_flags, input_flags, timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy",
    .run = run_embed,
};
