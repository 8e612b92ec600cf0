/* Choosing a reader. */
#include "io/formats.h"

#include "api/entry.h"
#include "io/edges/ids.h"
#include "io/generators.h"
#include "io/shares/shares.h"

static GrB_Info check_options(const weft_read_options *options)
{
    if (options->format > WEFT_FORMAT_GRB || options->header > WEFT_HEADER_ABSENT)
        return fail(GrB_INVALID_VALUE, "the options' format or header is not one of the choices");
    CHECK(check_marks(options->separator, options->decimal_mark));
    CHECK(check_optional_handle(options->repeats, HANDLE_BINARY_OP, "the operator for repeats"));
    const struct op *op = (const struct op *)options->repeats;
    const struct type *real = &built_in_types[TYPE_FP64];
    if (op && (op->z != real || op->x != real || op->y != real || op->shape != SHAPE_BINARY))
        return fail(GrB_DOMAIN_MISMATCH, "the operator for repeats must be one on GrB_FP64");
    return GrB_SUCCESS;
}

static GrB_Info read_file(weft_input *result, struct text_input *input, const char *path,
                          const weft_read_options *options, struct text *notes, bool is_shared)
{
    const struct file_format *format = matrix_format(options->format);
    CHECK(open_source(input, path, &format));
    input->is_shared = is_shared;
    if (is_shared)
        team_insist(input->stream.size);
    if (!format->load && !format->read_matrix)
        return text_refuse(
            input, 0, "the file is %s: a cloud, and not a matrix or a graph%s", format->name,
            input->stream.size ? ""
                               : "; a pipe is taken for a graph, unless --format says otherwise");
    CHECK(format->load ? read_saved_graph(result, input, format->load, options, notes)
                       : format->read_matrix(result, input, options));
    result->format = format->as_matrix;
    result->format_name = format == &delimited_text ? "edge list" : format->name;
    return GrB_SUCCESS;
}

GrB_Info read_source(weft_input *result, const char *source, const weft_read_options *options,
                     struct text *notes, bool is_shared)
{
    if (!result)
        return fail(GrB_NULL_POINTER, "the result is NULL");
    CHECK(check_pointer(source, "the source"));
    CHECK(check_options(options));
    if (options->format == WEFT_FORMAT_GENERATOR ||
        (options->format == WEFT_FORMAT_AUTO && is_recipe(source))) {
        struct object *object;
        CHECK(generate(&object, source, options->seed, is_shared));
        *result = (weft_input){.matrix = (GrB_Matrix)object,
                               .format = WEFT_FORMAT_GENERATOR,
                               .format_name = "generated",
                               .symmetric = true};
        return GrB_SUCCESS;
    }
    if (is_shared)
        CHECK(check_not_pipe(source));
    struct text_input input;
    weft_input made = {0};
    GrB_Info info = read_file(&made, &input, source, options, notes, is_shared);
    text_close(&input);
    if (info == GrB_SUCCESS)
        *result = made;
    else
        input_free(&made);
    return info;
}

static GrB_Info read_input(weft_input *input, const char *source, weft_read_options options)
{
    return team.size ? read_as_team(input, source, &options)
                     : read_source(input, source, &options, NULL, false);
}

GrB_Info weft_read(weft_input *input, const char *source, const weft_read_options *options)
{
    return ENTER(NULL, read_input(input, source, options ? *options : (weft_read_options){0}));
}

GrB_Info weft_generate(GrB_Matrix *A, const char *recipe, uint64_t seed)
{
    weft_input made = {0};
    weft_read_options options = {.format = WEFT_FORMAT_GENERATOR, .seed = seed};
    GrB_Info info = ENTER(NULL, read_input(A ? &made : NULL, recipe, options));
    if (A && info == GrB_SUCCESS)
        *A = made.matrix;
    return info;
}

/* It leaves the latest message alone, since it is often called on the way out of a failure. */
GrB_Info weft_input_free(weft_input *input)
{
    if (input)
        input_free(input);
    return GrB_SUCCESS;
}
