/* A graph to and from a saved matrix. Its notes:
 *
 *     symmetric         the pattern is
 *     undirected        the values are too
 *     number ID         one for each vertex, in order; or else
 *     name ID
 *     least I J WEIGHT  the least weight of a repeated edge, whose entry has their sum */
#include "io/saved/saved.h"

#include "api/entry.h"
#include "io/edges/ids.h"
#include "io/symmetry.h"
#include "io/text/values.h"
#include "ops/distributed/distributed.h"

#include <stdio.h>
#include <sys/stat.h>

#define unsound(...) fail(GrB_INVALID_VALUE, "Weft's notes do not suit the matrix: " __VA_ARGS__)

/* Reading */

static GrB_Info restore_ids(weft_input *result, const struct saved *saved, bool named)
{
    const char *key = named ? "name" : "number";
    struct span words;
    int64_t count = 0;
    size_t chars = 0;
    for (struct span notes = notes_of(saved); take_note(&notes, key, &words); count++)
        chars += named ? span_length(words) + 1 : 0;
    if (count == 0)
        return GrB_SUCCESS;
    if (count != object_height(saved->object) || count != object_width(saved->object))
        return unsound("they have %lld ids, and it is %lld x %lld", (long long)count,
                       (long long)object_height(saved->object),
                       (long long)object_width(saved->object));
    weft_ids *ids = result->ids = ids_new(count, chars);
    if (!ids)
        return GrB_OUT_OF_MEMORY;
    char *end = ids->chars;
    struct span notes = notes_of(saved);
    for (int64_t k = 0; take_note(&notes, key, &words); k++) {
        const char *name = end;
        ids->keys[k] = named ? (uint64_t)(end - ids->chars) : 0;
        bool sound = named ? (end = decode_note(end, words)) != NULL
                           : parse_numeric_id(take_word(&words), &ids->keys[k]);
        if (!sound || (k > 0 && ids_compare(ids, k - 1, ids->keys[k], name) >= 0))
            return unsound("id %lld is damaged or out of order", (long long)k + 1);
    }
    ids->char_count = named ? (size_t)(end - ids->chars) : 0;
    result->named = named;
    return GrB_SUCCESS;
}

/* Those in the rows from first to end - 1. */
static GrB_Info set_least_weights(struct object *object, const struct saved *saved, int64_t first,
                                  int64_t end)
{
    for (struct span words, notes = notes_of(saved); take_note(&notes, "least", &words);) {
        int64_t i;
        int64_t j;
        struct decimal number;
        double weight;
        if (!parse_count(take_word(&words), &i) || !parse_count(take_word(&words), &j) ||
            !parse_decimal(take_word(&words), '.', &number) ||
            !decimal_to_double(&number, &weight) || object->stored.type->code != TYPE_FP64 ||
            i < 1 || j < 1 || i > object_height(object) || j > object_width(object))
            return unsound("the weight of a repeated edge is damaged");
        if (i > first && i <= end)
            CHECK(object_set(object, i - 1, j - 1, &weight));
    }
    return object_finish(object);
}

static GrB_Info restore_least_weights(const struct saved *saved)
{
    GrB_Info info;
    struct object *object = saved->object;
    struct object *block = NULL;
    struct object *own;
    int64_t first;
    int64_t end;
    if (!is_distributed(object))
        return set_least_weights(object, saved, 0, object_height(object));
    TRY(distributed_own_rows(&own, &first, &end, object));
    TRY(object_duplicate(&block, own));
    TRY(set_least_weights(block, saved, first, end));
    TRY(distributed_replace_rows(object, block));
done:
    any_object_free(block);
    return info;
}

static GrB_Info restore(weft_input *result, const struct saved *saved,
                        const weft_read_options *options)
{
    result->undirected = has_note(saved, "undirected");
    bool vouched = result->undirected || has_note(saved, "symmetric");
    bool mirrored = true;
    CHECK(restore_ids(result, saved, false));
    if (!result->ids)
        CHECK(restore_ids(result, saved, true));
    if (options->repeats == GrB_MIN_FP64 && !options->ignore_weights)
        CHECK(restore_least_weights(saved));
    if (vouched && !saved->is_sealed)
        CHECK(check_mirrored(&mirrored, saved->object, result->undirected));
    if (!mirrored)
        return unsound("they say that it is symmetric, and it is not");
    result->symmetric = vouched || saved->symmetric;
    result->data_lines = (GrB_Index)saved->lines;
    return GrB_SUCCESS;
}

GrB_Info read_saved_graph(weft_input *result, struct text_input *input, saved_loader *load,
                          const weft_read_options *options, struct text *notes)
{
    GrB_Info info;
    struct saved saved;
    TRY(saved_load(&saved, input, load, options->ignore_weights));
    TRY(blame_line(input, 0, restore(result, &saved, options)));
    result->matrix = (GrB_Matrix)saved.object;
    saved.object = NULL;
    if (notes) {
        *notes = saved.notes;
        saved.notes = (struct text){0};
    }
done:
    saved_free(&saved);
    return info;
}

/* Writing */

static GrB_Info describe(struct saved *saved, const weft_input *input)
{
    const weft_ids *ids = input->ids;
    saved->object = (struct object *)input->matrix;
    CHECK(check_writable(saved->object, ids));
    bool fits_ids =
        !ids || smaller(object_height(saved->object), object_width(saved->object)) == ids->count;
    bool mirrored = false;
    if (!fits_ids)
        return fail(GrB_DIMENSION_MISMATCH, "the matrix must have a row and a column for each id");
    if (input->symmetric)
        CHECK(check_mirrored(&mirrored, saved->object, input->undirected));
    if (mirrored)
        add_note(saved, input->undirected ? "undirected" : "symmetric", "");
    for (int64_t k = 0; ids && k < ids->count; k++) {
        char digits[MAX_WHOLE_CHARS + 1];
        *format_whole(digits, ids->keys[k]) = '\0';
        add_note(saved, ids->chars ? "name" : "number",
                 ids->chars ? ids->chars + ids->keys[k] : digits);
    }
    return GrB_SUCCESS;
}

struct comparison {
    struct saved *saved;
    struct object *least;
};

static void note_least_weights(struct job *job, void *context)
{
    const struct comparison *comparison = context;
    struct matrix sums = operand_rows(job, (struct operand){comparison->saved->object, false});
    struct matrix least = operand_rows(job, (struct operand){comparison->least, false});
    struct tuples tuples = matrix_tuples(job, &least);
    sums = matrix_tuples(job, &sums).values;
    const uint64_t *rows = job_read(job, tuples.rows);
    const uint64_t *columns = job_read(job, tuples.columns);
    const double *sum = job_read(job, sums.values);
    const double *weights = job_read(job, tuples.values.values);
    if (sums.slots != tuples.values.slots || least.type != sums.type)
        job_fail(job, GrB_INVALID_VALUE, "the source changed while it was read");
    for (int64_t k = 0; job_ok(job) && k < sums.slots; k++) {
        const double *weight = &weights[tuples.values.iso ? 0 : k];
        char digits[MAX_VALUE_CHARS + 1];
        if (*weight == sum[sums.iso ? 0 : k])
            continue;
        *format_value(digits, least.type, weight, 0) = '\0';
        text_printf(&comparison->saved->notes, "%s least %llu %llu %s\n", NOTE_MARK,
                    (unsigned long long)rows[k] + 1, (unsigned long long)columns[k] + 1, digits);
    }
}

/* Shortest paths take the least weight of a repeated edge, where all else takes the sum. So that
 * the file can serve both, the source is read a second time. */
static GrB_Info describe_repeats(struct saved *saved, const weft_input *input, const char *source,
                                 weft_read_options options)
{
    struct stat facts;
    int64_t entries;
    if (options.repeats || saved->object->stored.type->code != TYPE_FP64 ||
        input->format == WEFT_FORMAT_GENERATOR || matrix_format(input->format)->load)
        return GrB_SUCCESS;
    if (strcmp(source, "-") == 0 || stat(source, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        CHECK(object_count(saved->object, &entries));
        if (input->data_lines * (input->symmetric ? 2 : 1) == (GrB_Index)entries)
            return GrB_SUCCESS;
        return fail(GrB_INVALID_VALUE,
                    "edges may repeat, so the source must be read twice, which a "
                    "pipe cannot be; save it as a file first");
    }
    weft_input least;
    options.repeats = GrB_MIN_FP64;
    CHECK(read_source(&least, source, &options, NULL, false));
    GrB_Info info = run_on(HOST, "write", note_least_weights,
                           &(struct comparison){saved, (struct object *)least.matrix});
    input_free(&least);
    return info;
}

static GrB_Info write_input(const char *path, const weft_input *input)
{
    struct saved saved = {0};
    CHECK(check_output_name(path, SAVED_ENDINGS, "a matrix"));
    CHECK(check_pointer(input, "the input"));
    GrB_Info info = describe(&saved, input);
    if (info == GrB_SUCCESS)
        info = saved_store(path, &saved);
    text_free(&saved.notes);
    return info;
}

GrB_Info weft_write(const char *path, const weft_input *input)
{
    return ENTER(NULL, write_input(path, input));
}

static GrB_Info convert(weft_input *result, const char *source, const char *path,
                        const weft_read_options *options)
{
    GrB_Info info;
    weft_input input;
    struct saved saved = {0};
    CHECK(check_pointer(result, "the input"));
    CHECK(check_output_name(path, SAVED_ENDINGS, "a matrix or a graph"));
    CHECK(
        read_source(&input, source, options, options->ignore_weights ? NULL : &saved.notes, false));
    saved.object = (struct object *)input.matrix;
    /* A file that has notes keeps them, whether they are a graph's or a table's. */
    if (!saved.notes.length) {
        TRY(describe(&saved, &input));
        TRY(describe_repeats(&saved, &input, source, *options));
    }
    TRY(saved_store(path, &saved));
    *result = input;
    input = (weft_input){0};
done:
    input_free(&input);
    text_free(&saved.notes);
    return info;
}

GrB_Info weft_convert(weft_input *input, const char *source, const char *path,
                      const weft_read_options *options)
{
    return ENTER(NULL, convert(input, source, path, options ? options : &(weft_read_options){0}));
}
