/* Writing a matrix's entries as lines of text, for Matrix Market and for edge lists. */
#include "weft/io.h"

#include "api/entry.h"
#include "base/text.h"
#include "io/edges/ids.h"
#include "io/market/market.h"
#include "io/output.h"
#include "io/saved/saved.h"
#include "io/text/values.h"

enum { MAX_VALUE_COLUMNS = 32 };

struct writing {
    weft_output *output;
    const GrB_Matrix *matrices;
    int column_count;
    const char *names; /* of an edge list's columns; NULL for Matrix Market */
    char separator;
    const weft_ids *ids;
    struct span notes; /* for Matrix Market */
    bool by_vertex;    /* the matrices are vectors */
    bool holds_vertices[MAX_VALUE_COLUMNS];

    int64_t entries;
    const uint64_t *indices[2];
    struct matrix columns[MAX_VALUE_COLUMNS];
    const char *values[MAX_VALUE_COLUMNS];
};

/* Names are always quoted, so that none is taken for a comment or a separator. */
static char *format_id(char *to, const weft_ids *ids, uint64_t vertex)
{
    if (!ids || !ids->chars)
        return format_whole(to, ids ? ids->keys[vertex] : vertex + 1);
    return format_text(to, ids->chars + ids->keys[vertex], true);
}

static const char *value_in(const struct writing *writing, int column, int64_t k)
{
    const struct matrix *list = &writing->columns[column];
    return writing->values[column] + (list->iso ? 0 : (size_t)k) * list->type->size;
}

static uint64_t vertex_in(const struct writing *writing, int column, int64_t k)
{
    int64_t vertex;
    cast_value(&vertex, &built_in_types[TYPE_INT64], value_in(writing, column, k),
               writing->columns[column].type);
    return (uint64_t)vertex;
}

static char *format_entry(char *to, const void *context, int64_t k)
{
    const struct writing *writing = context;
    char separator = writing->separator;
    to = format_id(to, writing->ids, writing->indices[0][k]);
    if (!writing->by_vertex) {
        *to++ = separator;
        to = format_id(to, writing->ids, writing->indices[1][k]);
    }
    for (int column = 0; column < writing->column_count; column++) {
        *to++ = separator;
        to = writing->holds_vertices[column]
                 ? format_id(to, writing->ids, vertex_in(writing, column, k))
                 : format_value(to, writing->columns[column].type, value_in(writing, column, k),
                                separator);
    }
    *to++ = '\n';
    return to;
}

static size_t longest_line(const struct writing *writing)
{
    int64_t id_chars = MAX_WHOLE_CHARS;
    const weft_ids *ids = writing->ids;
    for (int64_t k = 0; ids && ids->chars && k < ids->count; k++)
        id_chars = larger(id_chars, (int64_t)most_text_chars(ids->chars + ids->keys[k]));
    size_t chars = 2 * (size_t)(id_chars + 1);
    for (int column = 0; column < writing->column_count; column++)
        chars += 1 + (size_t)(writing->holds_vertices[column] ? id_chars : MAX_VALUE_CHARS);
    return chars;
}

static void list_column(struct job *job, struct writing *writing, int column)
{
    size_t scope = job_enter(job);
    struct matrix a =
        operand_rows(job, (struct operand){(struct object *)writing->matrices[column], false});
    struct tuples tuples = matrix_tuples(job, &a);
    const uint64_t *indices[2] = {job_read(job, tuples.rows), job_read(job, tuples.columns)};
    writing->columns[column] = tuples.values;
    writing->values[column] = job_read(job, tuples.values.values);
    if (column == 0) {
        writing->entries = tuples.values.slots;
        memcpy(writing->indices, indices, sizeof indices);
        return;
    }
    size_t bytes = bytes_for(writing->entries, sizeof(uint64_t));
    if (job_ok(job) && (tuples.values.slots != writing->entries ||
                        memcmp(indices[0], writing->indices[0], bytes) != 0 ||
                        memcmp(indices[1], writing->indices[1], bytes) != 0))
        job_fail(job, GrB_INVALID_VALUE, "matrix %d has another pattern than the first", column);
    matrix_leave(job, scope, tuples.values);
}

static bool is_all_true(const struct matrix *list, const char *values)
{
    return list->type->code == TYPE_BOOL &&
           !memchr(values, 0, (size_t)(list->iso ? 1 : list->slots));
}

/* The symmetry is always general: one that is guessed can be guessed wrong. */
static void describe_matrix(struct text *header, struct writing *writing)
{
    const struct object *object = (const struct object *)writing->matrices[0];
    const struct type *type = object->stored.type;
    bool pattern = is_all_true(&writing->columns[0], writing->values[0]);
    writing->column_count = !pattern;
    text_printf(header, "%%%%MatrixMarket matrix coordinate %s general\n%%%%GraphBLAS type %s\n",
                pattern ? "pattern" : market_field_of(type), market_name_of(type));
    text_append(header, writing->notes.at, span_length(writing->notes));
    text_printf(header, "%lld %lld %lld\n", (long long)object_height(object),
                (long long)object_width(object), (long long)writing->entries);
}

static void check_vertices(struct job *job, const struct writing *writing, int column)
{
    uint64_t limit = (uint64_t)(writing->ids ? writing->ids->count : INT64_MAX);
    for (int64_t k = 0; k < writing->entries && job_ok(job); k++)
        if (vertex_in(writing, column, k) >= limit)
            job_fail(job, GrB_INVALID_INDEX, "matrix %d holds %lld, which is not a vertex", column,
                     (long long)vertex_in(writing, column, k));
}

/* A name that starts with @ is that of a column of vertices. A complex column has two names. */
static void describe_edge_list(struct job *job, struct text *header, struct writing *writing)
{
    const char *name = writing->names;
    text_printf(header, "%s", writing->by_vertex ? "id" : "source,target");
    for (int column = 0; column < writing->column_count; column++) {
        writing->holds_vertices[column] = *name == '@';
        if (*name == '@')
            check_vertices(job, writing, column);
        name += *name == '@';
        const char *end = strchrnul(name, ',');
        if (*end && is_complex_type(writing->columns[column].type))
            end = strchrnul(end + 1, ',');
        text_printf(header, ",%.*s", (int)(end - name), name);
        name = end + (*end == ',');
    }
    text_printf(header, "\n");
    for (char *at = header->chars; at && (at = strchr(at, ',')); at++)
        *at = writing->separator;
}

static void write_file(struct job *job, void *context)
{
    struct writing *writing = context;
    for (int column = 0; column < writing->column_count; column++)
        list_column(job, writing, column);
    if (!job_ok(job))
        return;
    struct text header = {0};
    if (writing->names)
        describe_edge_list(job, &header, writing);
    else
        describe_matrix(&header, writing);
    job_check(job, output_text(writing->output, &header));
    text_free(&header);
    if (job_ok(job))
        job_check(job, output_rows(writing->output, writing->entries, longest_line(writing),
                                   format_entry, writing));
}

GrB_Info check_writable(struct object *object, const weft_ids *ids)
{
    CHECK(check_handle(object, HANDLE_OBJECT, "the matrix"));
    if (is_half(object->stored.type))
        return fail(GrB_DOMAIN_MISMATCH,
                    "the matrix holds %s, which Weft's files do not; cast it to GrB_FP32 first, or "
                    "use GrB_Matrix_serialize",
                    type_name(object->stored.type));
    if (object->stored.type->code == TYPE_USER)
        return fail(GrB_DOMAIN_MISMATCH,
                    "the matrix holds %s; apply an operator that gives a built-in type first",
                    type_name(object->stored.type));
    if (ids && larger(object_height(object), object_width(object)) > ids->count)
        return fail(GrB_DIMENSION_MISMATCH, "the matrix is %lld x %lld, but there are %lld ids",
                    (long long)object_height(object), (long long)object_width(object),
                    (long long)ids->count);
    return object_finish(object);
}

GrB_Info store_market(weft_output *output, const struct saved *saved)
{
    return run_on(HOST, "write", write_file,
                  &(struct writing){.output = output,
                                    .matrices = &(GrB_Matrix){(GrB_Matrix)saved->object},
                                    .column_count = 1,
                                    .separator = ' ',
                                    .notes = notes_of(saved)});
}

static GrB_Info write_market(const char *path, struct object *object)
{
    CHECK(check_output_name(path, ".mtx", "Matrix Market"));
    CHECK(check_writable(object, NULL));
    return saved_store(path, &(struct saved){.object = object});
}

GrB_Info weft_write_matrix_market(const char *path, GrB_Matrix A)
{
    return ENTER(NULL, write_market(path, (struct object *)A));
}

static GrB_Info write_list(const char *path, const GrB_Matrix *values, int count, const char *names,
                           const weft_ids *ids, bool by_vertex)
{
    CHECK(check_pointer(values, "the list of matrices"));
    CHECK(check_pointer(names, "the list of names"));
    if (count < 1 || count > MAX_VALUE_COLUMNS)
        return fail(GrB_INVALID_VALUE, "there are %d matrices, but there must be 1 to %d", count,
                    MAX_VALUE_COLUMNS);
    if (strpbrk(names, "\r\n"))
        return fail(GrB_INVALID_VALUE, "the names of the columns must be one line");
    CHECK(check_output_name(path, ".csv .tsv", "a list of edges or vertices"));
    for (int k = 0; k < count; k++)
        CHECK(check_writable((struct object *)values[k], ids));
    struct writing writing = {.matrices = values,
                              .column_count = count,
                              .names = names,
                              .separator = has_ending(path, ".tsv") ? '\t' : ',',
                              .ids = ids,
                              .by_vertex = by_vertex};
    CHECK(output_open(&writing.output, path));
    return output_finish(writing.output, run_on(HOST, "write", write_file, &writing));
}

GrB_Info weft_write_edge_list(const char *path, const GrB_Matrix *values, int count,
                              const char *names, const weft_ids *ids)
{
    return ENTER(NULL, write_list(path, values, count, names, ids, false));
}

GrB_Info weft_write_vertex_list(const char *path, const GrB_Vector *values, int count,
                                const char *names, const weft_ids *ids)
{
    return ENTER(NULL, write_list(path, (const GrB_Matrix *)values, count, names, ids, true));
}
