/* weft pool: the greatest of each property among a point's neighbours, and who has it. */
#include "search.h"

static const char *given_features;

static const struct flag pool_flags[] = {
    {"--features", "COLUMNS", "the cloud's columns to pool: names, numbers from 0, or ranges",
     &given_features},
    {0},
};

struct pooling {
    struct search search;
    weft_selection features;
    GrB_Matrix maxima;
    GrB_Matrix argmax;
};

static GrB_Info pool_features(void *context)
{
    struct pooling *pooling = context;
    GrB_free(&pooling->maxima);
    GrB_free(&pooling->argmax);
    GrB_Info info = find_neighbors(&pooling->search);
    return info != GrB_SUCCESS ? info
                               : weft_cloud_pool_argmax(&pooling->maxima, &pooling->argmax,
                                                        pooling->search.found.matrix,
                                                        pooling->features.matrix, NULL);
}

/* Row by row, with the filler for a query that has no neighbours. */
static enum status filled_values(void **values, GrB_Matrix A, GrB_Type type, double filler)
{
    struct extent extent;
    REQUIRE(measure(&extent, A));
    REQUIRE(checked(GrB_Matrix_assign_FP64(A, A, NULL, filler, GrB_ALL, extent.rows, GrB_ALL,
                                           extent.cols, GrB_DESC_SC)));
    return dense_values(values, A, type);
}

static enum status write_pooled(const struct pooling *pooling, const double *maxima,
                                const int64_t *argmax)
{
    size_t width = (size_t)pooling->features.column_count;
    weft_column *added = allocated(2 * width, sizeof *added);
    for (size_t k = 0; k < width; k++) {
        char *name = column_name(&pooling->search.cloud.table, pooling->features.columns[k]);
        added[2 * k] = (weft_column){formatted("max_%s", name), GrB_FP64, maxima + k,
                                     width * sizeof *maxima, NULL};
        added[2 * k + 1] = (weft_column){formatted("argmax_%s", name), GrB_INT64, argmax + k,
                                         width * sizeof *argmax, NULL};
        free(name);
    }
    enum status status = write_cloud(pooling->search.queries, added, 2 * (int)width, NULL, 0);
    for (size_t k = 0; k < 2 * width; k++)
        free((char *)added[k].name);
    free(added);
    return status;
}

static enum status deliver_pooled(const struct pooling *pooling)
{
    enum status status;
    const struct dataset *queries = pooling->search.queries;
    size_t width = (size_t)pooling->features.column_count;
    double *maxima = NULL;
    int64_t *argmax = NULL;
    double *first = allocated(queries->table.rows, sizeof *first);
    char *name = column_name(&pooling->search.cloud.table, pooling->features.columns[0]);
    ATTEMPT(filled_values((void **)&maxima, pooling->maxima, GrB_FP64, NAN));
    ATTEMPT(filled_values((void **)&argmax, pooling->argmax, GrB_INT64, -1));
    GrB_Index pooled = 0;
    for (GrB_Index query = 0; query < queries->table.rows; query++) {
        first[query] = maxima[query * width];
        pooled += argmax[query * width] >= 0;
    }
    report_count("queries", queries->table.rows);
    report_count("pooled", pooled);
    report_columns("features", &pooling->search.cloud.table, pooling->features.columns, (int)width);
    report_line("pooled", "%zu feature%s, for %s of the %s queries", width, width == 1 ? "" : "s",
                grouped(pooled).chars, grouped(queries->table.rows).chars);
    ATTEMPT(write_pooled(pooling, maxima, argmax));
    ATTEMPT(plot_cloud(queries, (struct scatter){.subtitle = "The maximum over the neighbours",
                                                 .legend = name,
                                                 .values = first,
                                                 .kind = AS_AMOUNTS}));
done:
    free(name);
    free(first);
    free(maxima);
    free(argmax);
    return status;
}

static enum status run_pool(const char *const *operands)
{
    enum status status;
    struct pooling pooling = {0};
    struct timing timing;
    if (!given_features)
        return complain(BAD_USAGE, "pool needs --features; weft info lists a cloud's columns");
    ATTEMPT(parse_search(&pooling.search, "pool", 0));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_search(&pooling.search, operands[0]));
    ATTEMPT(checked_on(operands[0],
                       weft_table_points(&pooling.features, &pooling.search.cloud.table,
                                         &(weft_select_options){.columns = given_features})));
    ATTEMPT(time_step(&timing, pool_features, &pooling));
    ATTEMPT(report_latest_run(&timing));
    ATTEMPT(deliver_pooled(&pooling));
done:
    GrB_free(&pooling.maxima);
    GrB_free(&pooling.argmax);
    weft_selection_free(&pooling.features);
    free_search(&pooling.search);
    return status;
}

const struct command pool_command = {
    .name = "pool",
    .operands = "CLOUD",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Find the greatest value among each point's neighbours",
    .details =
        "Max pooling. -o gets each query with its properties and, for each of --features, the\n"
        "maximum over its neighbours as max_NAME and the point that has it as argmax_NAME. A\n"
        "query with no neighbours gets NaN and -1.",
    .flags = {pool_flags, search_flags, cloud_flags, plot_flags, table_flags, layout_flags,
              timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy",
    .run = run_pool,
};
