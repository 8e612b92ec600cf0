/* A model, and placing new points by it. */
#include "embed/request.h"

#include "api/entry.h"
#include "base/memory.h"

#include <string.h>

static void model_free(weft_umap_model *model)
{
    if (model && model->table)
        object_free(model->table);
    if (model && model->embedding)
        object_free(model->embedding);
    if (model)
        memory_free((void *)model->names);
    memory_free(model);
}

static struct matrix read_features(struct job *job, const void *context)
{
    const struct request *request = context;
    return features_of(job, request->table, "X");
}

static struct matrix checked_table(struct job *job, const struct request *request)
{
    return wherever_it_fits(job, "the table", read_features, request);
}

static struct matrix checked_embedding(struct job *job, const struct request *request)
{
    struct matrix embedding = table_of(job, request->start, "Y");
    return table_in(job, &embedding, FLOATS, "Y");
}

static GrB_Info check_shapes(struct object *table, struct object *embedding)
{
    CHECK(check_input(table, "X"));
    CHECK(check_input(embedding, "Y"));
    long long points = object_height(table);
    if (object_height(embedding) != points)
        return fail(GrB_DIMENSION_MISMATCH, "X has %lld rows, but Y has %lld", points,
                    (long long)object_height(embedding));
    if (points < FEWEST_POINTS)
        return fail(GrB_INVALID_VALUE, "a model needs at least %d points, and X has %lld",
                    FEWEST_POINTS, points);
    return GrB_SUCCESS;
}

GrB_Info model_new(weft_umap_model **model, struct object *table, struct object *embedding,
                   const weft_umap_options *options)
{
    GrB_Info info;
    CHECK(check_pointer(model, "the model"));
    CHECK(check_shapes(table, embedding));
    weft_umap_options kept = options ? *options : (weft_umap_options)WEFT_UMAP_DEFAULTS;
    kept.n_components = (int)object_width(embedding);
    kept.knn = kept.start = NULL;
    kept.target = NULL;
    kept.progress = NULL;
    kept.progress_context = NULL;
    weft_umap_model *made = memory_new_zeroed(sizeof *made);
    if (!made)
        return GrB_OUT_OF_MEMORY;
    struct request request = {"weft_umap_model_new", checked_table, .table = table,
                              .start = embedding};
    TRY(options_complete(&made->options, &kept));
    TRY(run_request((GrB_Matrix *)&made->table, &request));
    request.body = checked_embedding;
    TRY(run_request((GrB_Matrix *)&made->embedding, &request));
    *model = made;
    made = NULL;
done:
    model_free(made);
    return info;
}

size_t packed_size(const char *const *names, int64_t count)
{
    size_t bytes = 0;
    for (int64_t c = 0; c < count; c++)
        bytes += strlen(names[c]) + 1;
    return bytes;
}

GrB_Info model_set_names(weft_umap_model *model, const char *const *names)
{
    CHECK(check_pointer(model, "the model"));
    CHECK(check_pointer((const void *)names, "the list of names"));
    int64_t count = object_width(model->table);
    for (int64_t c = 0; c < count; c++)
        CHECK(check_pointer(names[c], "a name"));
    const char **kept =
        (const char **)memory_new(bytes_for(count, sizeof *kept) + packed_size(names, count));
    if (!kept)
        return GrB_OUT_OF_MEMORY;
    char *text = (char *)(kept + count);
    for (int64_t c = 0; c < count; c++) {
        kept[c] = text;
        text = stpcpy(text, names[c]) + 1;
    }
    memory_free((void *)model->names);
    model->names = kept;
    return GrB_SUCCESS;
}

static GrB_Info get_names(const char *const **names, int *count, const weft_umap_model *model)
{
    CHECK(check_pointer((const void *)names, "the place for the names"));
    CHECK(check_pointer(count, "the place for their count"));
    CHECK(check_pointer(model, "the model"));
    *names = model->names;
    *count = model->names ? (int)object_width(model->table) : 0;
    return GrB_SUCCESS;
}

static GrB_Info contents(GrB_Matrix *X, GrB_Matrix *Y, weft_umap_options *options,
                         const weft_umap_model *model)
{
    struct object *table = NULL;
    struct object *embedding = NULL;
    CHECK(check_pointer(model, "the model"));
    if (X)
        CHECK(object_duplicate(&table, model->table));
    GrB_Info info = Y ? object_duplicate(&embedding, model->embedding) : GrB_SUCCESS;
    if (info != GrB_SUCCESS && table)
        object_free(table);
    CHECK(info);
    if (X)
        *X = (GrB_Matrix)table;
    if (Y)
        *Y = (GrB_Matrix)embedding;
    if (options)
        *options = model->options;
    return GrB_SUCCESS;
}

static struct matrix distances_to_model(struct job *job, const void *context)
{
    const struct request *request = context;
    struct matrix queries = features_of(job, request->table, "X");
    struct matrix table = features_of(job, request->model->table, "the model's table");
    if (table.format == FULL) {
        queries = filled_in(job, &queries, 0);
        if (request->options.standardize)
            standardize(job, &table, &queries);
        queries = table_in(job, &queries, table.type, "X");
    }
    return nearest_in_table(job, &table, &queries, &request->options);
}

struct placing {
    const struct request *request;
    struct matrix distances;
};

static struct matrix place_by_distances(struct job *job, const void *context)
{
    const struct placing *placing = context;
    const struct request *request = placing->request;
    struct matrix embedding = operand_rows(job, (struct operand){request->model->embedding, false});
    return place_among(job, &placing->distances, &embedding, &request->options);
}

static struct matrix place_queries(struct job *job, const struct request *request)
{
    if (object_height(request->table) == 0)
        return matrix_empty(job, matrix_shape(FLOATS, 0, request->options.n_components));
    struct placing placing = {request,
                              wherever_it_fits(job, "the search", distances_to_model, request)};
    return wherever_it_fits(job, "the layout", place_by_distances, &placing);
}

static GrB_Info transform(GrB_Matrix *Y, const weft_umap_model *model, struct object *queries,
                          weft_embed_progress *progress, void *progress_context)
{
    CHECK(check_pointer((const void *)Y, "the result"));
    CHECK(check_pointer(model, "the model"));
    CHECK(check_input(queries, "X"));
    if (object_width(queries) != object_width(model->table))
        return fail(GrB_DIMENSION_MISMATCH, "X has %lld columns, but the model's points have %lld",
                    (long long)object_width(queries), (long long)object_width(model->table));
    struct request request = {.name = "weft_umap_transform",
                              .body = place_queries,
                              .options = model->options,
                              .points = object_height(model->table),
                              .table = queries,
                              .model = model};
    request.options.progress = progress;
    request.options.progress_context = progress_context;
    return run_request(Y, &request);
}

GrB_Info weft_umap_model_new(weft_umap_model **model, GrB_Matrix X, GrB_Matrix Y,
                             const weft_umap_options *options)
{
    return ENTER(NULL, model_new(model, (struct object *)X, (struct object *)Y, options));
}

GrB_Info weft_umap_model_free(weft_umap_model **model)
{
    /* Like GrB_free, it keeps the message of a failure that the caller is cleaning up after. */
    if (model) {
        model_free(*model);
        *model = NULL;
    }
    return GrB_SUCCESS;
}

GrB_Info weft_umap_model_set_names(weft_umap_model *model, const char *const *names)
{
    return ENTER(NULL, model_set_names(model, names));
}

GrB_Info weft_umap_model_names(const char *const **names, int *count, const weft_umap_model *model)
{
    return ENTER(NULL, get_names(names, count, model));
}

GrB_Info weft_umap_model_contents(GrB_Matrix *X, GrB_Matrix *Y, weft_umap_options *options,
                                  const weft_umap_model *model)
{
    return ENTER(NULL, contents(X, Y, options, model));
}

GrB_Info weft_umap_transform(GrB_Matrix *Y, const weft_umap_model *model, GrB_Matrix X,
                             weft_embed_progress *progress, void *progress_context)
{
    return ENTER(NULL, transform(Y, model, (struct object *)X, progress, progress_context));
}
