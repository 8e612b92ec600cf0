/* Choosing a reader. */
#include "weft/io.h"

#include "api/entry.h"
#include "io/edges/edges.h"
#include "io/edges/ids.h"
#include "io/generators.h"
#include "io/market/market.h"

static GrB_Info check_options(const weft_read_options *options)
{
    if (options->format > WEFT_FORMAT_GENERATOR || options->header > WEFT_HEADER_ABSENT)
        return fail(GrB_INVALID_VALUE, "the options' format or header is not one of the choices");
    CHECK(check_marks(options->separator, options->decimal_mark));
    CHECK(check_optional_handle(options->repeats, HANDLE_BINARY_OP, "the operator for repeats"));
    const struct op *op = (const struct op *)options->repeats;
    const struct type *real = &built_in_types[TYPE_FP64];
    if (op && (op->z != real || op->x != real || op->y != real || op->shape != SHAPE_BINARY))
        return fail(GrB_DOMAIN_MISMATCH, "the operator for repeats must be one on GrB_FP64");
    return GrB_SUCCESS;
}

static GrB_Info read_text(weft_input *result, struct text_input *input, const char *path,
                          const weft_read_options *options)
{
    CHECK(text_open(input, path));
    bool named = has_ending(path, ".mtx");
    if (options->format == WEFT_FORMAT_MATRIX_MARKET ||
        (options->format == WEFT_FORMAT_AUTO && (named || has_market_banner(input))))
        return read_matrix_market(result, input, options->ignore_weights);
    return read_edge_list(result, input, options);
}

static GrB_Info read_source(weft_input *result, const char *source,
                            const weft_read_options *options)
{
    CHECK(check_pointer(result, "the input"));
    CHECK(check_pointer(source, "the source"));
    CHECK(check_options(options));
    if (options->format == WEFT_FORMAT_GENERATOR ||
        (options->format == WEFT_FORMAT_AUTO && is_recipe(source))) {
        struct object *object;
        CHECK(generate(&object, source, options->seed));
        *result = (weft_input){
            .matrix = (GrB_Matrix)object, .format = WEFT_FORMAT_GENERATOR, .symmetric = true};
        return GrB_SUCCESS;
    }
    struct text_input input;
    GrB_Info info = read_text(result, &input, source, options);
    text_close(&input);
    return info;
}

GrB_Info weft_read(weft_input *input, const char *source, const weft_read_options *options)
{
    return ENTER(NULL, read_source(input, source, options ? options : &(weft_read_options){0}));
}

/* It leaves the latest message alone, since it is often called on the way out of a failure. */
GrB_Info weft_input_free(weft_input *input)
{
    if (input)
        input_free(input);
    return GrB_SUCCESS;
}
