/* Writing a matrix's entries, for Matrix Market and for edge lists, as the rows of a table. */
#include "io/table/table.h"

#include "api/entry.h"
#include "io/market/market.h"
#include "io/output.h"

enum { MAX_VALUE_COLUMNS = 32 };

struct writing {
    weft_output *output;
    const GrB_Matrix *matrices;
    int matrix_count;
    const char *names; /* of an edge list's columns; NULL for Matrix Market */
    struct span notes; /* for Matrix Market */
    bool by_vertex;    /* the matrices are vectors */
    struct table_rows chosen;
    weft_table table;
    weft_column columns[2 + MAX_VALUE_COLUMNS]; /* the ids, and then each matrix's values */
};

static void add_column(struct writing *writing, const struct type *type, const void *values,
                       bool iso)
{
    writing->columns[writing->table.column_count++] =
        (weft_column){.type = (GrB_Type)type, .values = values, .stride = iso ? 0 : type->size};
}

static void list_matrix(struct job *job, struct writing *writing, int k)
{
    size_t scope = job_enter(job);
    struct object *object = (struct object *)writing->matrices[k];
    struct matrix a = operand_rows(job, (struct operand){object, false});
    struct tuples tuples = matrix_tuples(job, &a);
    for (int axis = 0; axis < 2 - writing->by_vertex; axis++) {
        const void *indices = job_read(job, axis ? tuples.columns : tuples.rows);
        if (k == 0) {
            add_column(writing, &built_in_types[TYPE_INT64], indices, false);
            writing->chosen.vertex_columns |= 1U << axis;
            writing->chosen.count = tuples.values.slots;
        } else if (job_ok(job) && (tuples.values.slots != writing->chosen.count ||
                                   memcmp(indices, writing->columns[axis].values,
                                          bytes_for(tuples.values.slots, sizeof(int64_t))) != 0)) {
            job_fail(job, GrB_INVALID_VALUE, "matrix %d has another pattern than the first", k);
        }
    }
    add_column(writing, object->stored.type, job_read(job, tuples.values.values),
               tuples.values.iso);
    if (k > 0)
        matrix_leave(job, scope, tuples.values);
}

/* The symmetry is always general: one that is guessed can be guessed wrong. */
static void describe_matrix(struct text *header, struct writing *writing)
{
    const struct object *object = (const struct object *)writing->matrices[0];
    const struct type *type = object->stored.type;
    const weft_column *values = &writing->columns[2];
    bool pattern = type->code == TYPE_BOOL &&
                   !memchr(values->values, 0, (size_t)(values->stride ? writing->chosen.count : 1));
    writing->table.column_count -= pattern;
    text_printf(header, "%%%%MatrixMarket matrix coordinate %s general\n%%%%GraphBLAS type %s\n",
                pattern ? "pattern" : market_field_of(type), market_name_of(type));
    text_append(header, writing->notes.at, span_length(writing->notes));
    text_printf(header, "%lld %lld %lld\n", (long long)object_height(object),
                (long long)object_width(object), (long long)writing->chosen.count);
}

/* A name that starts with @ is that of a column of vertices. A complex column has two names. */
static void describe_edge_list(struct job *job, struct text *header, struct writing *writing)
{
    struct table_rows *chosen = &writing->chosen;
    uint64_t limit = (uint64_t)(chosen->ids ? chosen->ids->count : INT64_MAX);
    const char *name = writing->names;
    text_printf(header, "%s", writing->by_vertex ? "id" : "source,target");
    for (int k = 0, c = 2 - writing->by_vertex; k < writing->matrix_count; k++, c++) {
        const weft_column *column = &writing->columns[c];
        for (int64_t row = 0; *name == '@' && row < chosen->count && job_ok(job); row++)
            if ((uint64_t)column_vertex(column, row) >= limit)
                job_fail(job, GrB_INVALID_INDEX, "matrix %d holds %lld, which is not a vertex", k,
                         (long long)column_vertex(column, row));
        chosen->vertex_columns |= (uint64_t)(*name == '@') << c;
        name += *name == '@';
        const char *end = strchrnul(name, ',');
        if (*end && is_complex_type(type_of(column)))
            end = strchrnul(end + 1, ',');
        text_printf(header, ",%.*s", (int)(end - name), name);
        name = end + (*end == ',');
    }
    text_printf(header, "\n");
    for (char *at = header->chars; at && (at = strchr(at, ',')); at++)
        *at = chosen->separator;
}

static void write_file(struct job *job, void *context)
{
    struct writing *writing = context;
    struct text header = {0};
    writing->table = (weft_table){.columns = writing->columns};
    writing->chosen.table = &writing->table;
    for (int k = 0; k < writing->matrix_count && job_ok(job); k++)
        list_matrix(job, writing, k);
    if (job_ok(job) && writing->names)
        describe_edge_list(job, &header, writing);
    else if (job_ok(job))
        describe_matrix(&header, writing);
    if (job_ok(job))
        job_check(job, write_rows(writing->output, &header, &writing->chosen));
    text_free(&header);
}

GrB_Info check_writable(struct object *object, const weft_ids *ids)
{
    CHECK(check_handle(object, HANDLE_OBJECT, "the matrix"));
    if (is_half(object->stored.type) || object->stored.type->code == TYPE_USER)
        return fail(GrB_DOMAIN_MISMATCH, "the matrix holds %s, which Weft's files do not; %s",
                    type_name(object->stored.type),
                    is_half(object->stored.type)
                        ? "cast it to GrB_FP32 first, or use GrB_Matrix_serialize"
                        : "apply an operator that gives a built-in type first");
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
                                    .matrix_count = 1,
                                    .chosen.separator = ' ',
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
                              .matrix_count = count,
                              .names = names,
                              .chosen.separator = has_ending(path, ".tsv") ? '\t' : ',',
                              .chosen.ids = ids,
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
