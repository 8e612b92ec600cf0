/* A model's file, as docs/embedding.md specifies it: a header, the table, the embedding and the
 * columns' names, each followed by its hash. A version is fixed for good. A change takes a new
 * version, and a reader for each older one stays. */
#include "embed/request.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/output.h"
#include "io/stream.h"
#include "object/arrays.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is little-endian");

enum { VERSION = 2, EVERY_ENTRY = -1, FIRST_READ_BYTES = 1 << 20 };

static const char magic[8] = {'W', 'E', 'F', 'T', 'U', 'M', 'A', 'P'};

struct header {
    char magic[8];
    uint32_t version;
    int32_t points;
    int32_t columns;
    int32_t n_components;
    int32_t n_neighbors;
    int32_t metric;
    int32_t knn_method;
    int32_t init;
    int32_t n_epochs;
    int32_t negative_sample_rate;
    uint64_t seed;
    double local_connectivity;
    double set_op_mix_ratio;
    double min_dist;
    double spread;
    double a;
    double b;
    double learning_rate;
    double repulsion_strength;

    /* From version 2 on. */
    uint32_t value_bytes; /* of the table */
    uint32_t standardize;
    int64_t name_bytes;
    int64_t entries; /* of a sparse table, or else EVERY_ENTRY */
};

_Static_assert(sizeof(struct header) == 144, "the header has no padding");

/* The fields that a header and the options have in common. */
#define OPTIONS_OF(from)                                                                \
    .n_components = (from)->n_components, .n_neighbors = (from)->n_neighbors,           \
    .n_epochs = (from)->n_epochs, .negative_sample_rate = (from)->negative_sample_rate, \
    .seed = (from)->seed, .local_connectivity = (from)->local_connectivity,             \
    .set_op_mix_ratio = (from)->set_op_mix_ratio, .min_dist = (from)->min_dist,         \
    .spread = (from)->spread, .a = (from)->a, .b = (from)->b,                           \
    .learning_rate = (from)->learning_rate, .repulsion_strength = (from)->repulsion_strength

static void write_section(struct job *job, weft_output *output, const void *bytes, size_t count)
{
    if (!job_ok(job) || !job_check(job, output_write(output, bytes, count)))
        return;
    uint64_t hash = XXH64(bytes, count, 0);
    job_check(job, output_write(output, &hash, sizeof hash));
}

static void write_matrix(struct job *job, weft_output *output, struct matrix a)
{
    if (a.format == SPARSE) {
        a = matrix_with_columns(job, &a, false);
        write_section(job, output, job_read(job, a.starts),
                      bytes_for(a.height + 1, sizeof(int64_t)));
        write_section(job, output, job_read(job, a.columns), bytes_for(a.slots, sizeof(uint32_t)));
    }
    write_section(job, output, job_read(job, a.values), bytes_for(a.slots, a.type->size));
}

static GrB_Info save(const char *path, const weft_umap_model *model)
{
    CHECK(check_pointer(path, "the path"));
    CHECK(check_pointer(model, "the model"));
    struct header header = {.version = VERSION,
                            .points = (int32_t)object_height(model->table),
                            .columns = (int32_t)object_width(model->table),
                            .metric = (int32_t)model->options.metric,
                            .knn_method = (int32_t)model->options.knn_method,
                            .init = (int32_t)model->options.init,
                            OPTIONS_OF(&model->options)};
    header.value_bytes = (uint32_t)model->table->stored.type->size;
    header.standardize = model->options.standardize;
    header.name_bytes = model->names ? (int64_t)packed_size(model->names, header.columns) : 0;
    memcpy(header.magic, magic, sizeof magic);
    weft_output *output = NULL;
    CHECK(output_open(&output, path));
    struct job job;
    job_begin(&job, HOST);
    struct matrix table = features_of(&job, model->table, "the model's table");
    header.entries = table.format == FULL ? EVERY_ENTRY : table.slots;
    write_section(&job, output, &header, sizeof header);
    write_matrix(&job, output, table);
    write_matrix(&job, output, operand_rows(&job, (struct operand){model->embedding, false}));
    if (model->names)
        write_section(&job, output, model->names[0], (size_t)header.name_bytes);
    job_check(&job, output_close(output, job_ok(&job)));
    return job_end(&job);
}

static void read_exactly(struct job *job, struct stream *stream, void *to, size_t bytes,
                         const char *section)
{
    if (job_ok(job) && stream_read(stream, to, bytes) != bytes)
        job_fail(job, GrB_INVALID_VALUE, "%s: %s, within the model's %s", stream->name,
                 stream->problem ? stream->problem : "the file ends early", section);
}

static void check_hash(struct job *job, struct stream *stream, const void *bytes, size_t count,
                       const char *section)
{
    uint64_t hash = 0;
    read_exactly(job, stream, &hash, sizeof hash, section);
    if (job_ok(job) && hash != XXH64(bytes, count, 0))
        job_fail(job, GrB_INVALID_VALUE, "%s: the model's %s is damaged: its hash does not match",
                 stream->name, section);
}

/* In version 1, a zero stands for an option's default and -1 for zero. */
static double option_of_version_1(double stored, double by_default)
{
    return stored == 0 ? by_default : stored == -1 ? 0 : stored;
}

static void upgrade_version_1(struct header *header)
{
    const weft_umap_options defaults = WEFT_UMAP_DEFAULTS;
#define UPGRADE(type, field) \
    header->field = (type)option_of_version_1(header->field, defaults.field)
    UPGRADE(int32_t, n_neighbors);
    UPGRADE(int32_t, n_epochs);
    UPGRADE(int32_t, negative_sample_rate);
    UPGRADE(double, local_connectivity);
    UPGRADE(double, set_op_mix_ratio);
    UPGRADE(double, min_dist);
    UPGRADE(double, spread);
    UPGRADE(double, a);
    UPGRADE(double, b);
    UPGRADE(double, learning_rate);
    UPGRADE(double, repulsion_strength);
#undef UPGRADE
    header->value_bytes = sizeof(float);
    header->entries = EVERY_ENTRY;
}

static struct header read_header(struct job *job, struct stream *stream)
{
    struct header header = {0};
    size_t known = offsetof(struct header, points); /* in every version */
    if (stream_read(stream, &header, known) != known ||
        memcmp(header.magic, magic, sizeof magic) != 0)
        job_fail(job, GrB_INVALID_VALUE, "%s: %s", stream->name,
                 stream->problem ? stream->problem : "this is not a UMAP model saved by Weft");
    else if (header.version < 1 || header.version > VERSION)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the model is of version %u, and this release reads up to version %d",
                 stream->name, header.version, VERSION);
    size_t bytes = header.version == 1 ? offsetof(struct header, value_bytes) : sizeof header;
    read_exactly(job, stream, (char *)&header + known, bytes - known, "header");
    check_hash(job, stream, &header, bytes, "header");
    if (header.version == 1)
        upgrade_version_1(&header);
    if ((header.value_bytes != sizeof(float) && header.value_bytes != sizeof(double)) ||
        header.standardize > 1 || header.name_bytes < 0)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the header gives values of %u bytes, names of %lld and standardize as %u",
                 stream->name, header.value_bytes, (long long)header.name_bytes,
                 header.standardize);
    if (header.points < 1 || header.columns < 1 || header.n_components < 1)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the header gives %d points of %d columns in %d dimensions", stream->name,
                 header.points, header.columns, header.n_components);
    if (header.entries < EVERY_ENTRY)
        job_fail(job, GrB_INVALID_VALUE, "%s: the header gives %lld entries", stream->name,
                 (long long)header.entries);
    return header;
}

/* Memory grows with what has been read, so a header cannot ask for more than its file holds. */
static struct buffer *read_section(struct job *job, struct stream *stream, int64_t bytes,
                                   const char *section)
{
    size_t scope = job_enter(job);
    struct buffer *buffer = job_new(job, 0, 1);
    for (int64_t filled = 0; filled < bytes && job_ok(job);) {
        int64_t capacity = smaller(bytes, larger(FIRST_READ_BYTES, saturating_product(filled, 4)));
        struct buffer *grown = job_new(job, capacity, 1);
        job_copy(job, grown, 0, buffer, 0, (size_t)filled);
        char *memory = job_write(job, grown);
        if (memory)
            read_exactly(job, stream, memory + filled, (size_t)(capacity - filled), section);
        buffer = grown;
        job_leave(job, scope, &buffer, 1);
        filled = capacity;
    }
    check_hash(job, stream, job_read(job, buffer), (size_t)bytes, section);
    return buffer;
}

static struct object *read_matrix(struct job *job, struct stream *stream, const struct type *type,
                                  int64_t height, int64_t width, const char *section)
{
    struct matrix a = matrix_new_dense(job, matrix_shape(NULL, height, width), FULL);
    a.type = type;
    a.values = read_section(job, stream, saturating_product(a.slots, (int64_t)type->size), section);
    return object_of(job, &a);
}

static bool has_sound_pattern(struct job *job, const struct matrix *a)
{
    const int64_t *starts = job_read_at_home(job, a->starts);
    const uint32_t *columns = job_read_at_home(job, a->columns);
    if (!job_ok(job) || starts[0] != 0 || starts[a->height] != a->slots)
        return false;
    for (int64_t i = 0; i < a->height; i++) {
        if (starts[i + 1] < starts[i] || starts[i + 1] > a->slots)
            return false;
        for (int64_t p = starts[i], last = -1; p < starts[i + 1]; last = columns[p++])
            if (columns[p] <= last || columns[p] >= a->width)
                return false;
    }
    return true;
}

static struct object *read_table(struct job *job, struct stream *stream,
                                 const struct header *header)
{
    const struct type *type = header->value_bytes == sizeof(float) ? FLOATS : DOUBLES;
    if (header->entries == EVERY_ENTRY)
        return read_matrix(job, stream, type, header->points, header->columns, "table");
    struct matrix a = matrix_shape(type, header->points, header->columns);
    a.format = SPARSE;
    a.wide = false;
    a.row_count = a.height;
    a.slots = a.entries = header->entries;
    a.starts = read_section(job, stream, (a.height + 1) * (int64_t)sizeof(int64_t), "table");
    a.columns = read_section(job, stream, saturating_product(a.slots, sizeof(uint32_t)), "table");
    a.values = read_section(job, stream, saturating_product(a.slots, header->value_bytes), "table");
    if (!has_sound_pattern(job, &a))
        job_fail(job, GrB_INVALID_VALUE, "%s: the model's sparse table has entries out of order",
                 stream->name);
    a = matrix_with_columns(job, &a, needs_wide_columns(a.width));
    return object_of(job, &a);
}

/* NULL if the model has none. */
static const char **read_names(struct job *job, struct stream *stream, const struct header *header)
{
    if (header->name_bytes == 0)
        return NULL;
    const char *text =
        job_read(job, read_section(job, stream, header->name_bytes, "list of names"));
    const char **names =
        (const char **)host_array(job, smaller(header->columns, header->name_bytes), sizeof *names);
    if (!job_ok(job))
        return NULL;
    const char *end = text + header->name_bytes;
    int count = 0;
    for (; count < header->columns && text < end && end[-1] == '\0'; text += strlen(text) + 1)
        names[count++] = text;
    if (count < header->columns || text < end)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the model does not have one name for each of %d columns", stream->name,
                 header->columns);
    return names;
}

static weft_umap_options options_in(const struct header *header)
{
    const weft_umap_options defaults = WEFT_UMAP_DEFAULTS;
    return (weft_umap_options){.signature = defaults.signature,
                               .standardize = header->standardize,
                               .metric = (weft_umap_metric)header->metric,
                               .knn_method = (weft_knn_method)header->knn_method,
                               .init = (weft_init)header->init,
                               .target_weight = defaults.target_weight,
                               OPTIONS_OF(header)};
}

static void read_model(struct job *job, struct stream *stream, weft_umap_model **model)
{
    struct header header = read_header(job, stream);
    struct object *table = read_table(job, stream, &header);
    struct object *embedding =
        read_matrix(job, stream, FLOATS, header.points, header.n_components, "embedding");
    const char **names = read_names(job, stream, &header);
    if (job_ok(job) && (stream_read(stream, &(char){0}, 1) || stream->problem))
        job_fail(job, GrB_INVALID_VALUE, "%s: %s", stream->name,
                 stream->problem ? stream->problem : "the file goes on after the model");
    weft_umap_options options = options_in(&header);
    weft_umap_model *made = NULL;
    if (job_ok(job) && !job_check(job, model_new(&made, table, embedding, &options)))
        error_set("%s: %s", stream->name, error_message());
    if (job_ok(job) && names)
        job_check(job, model_set_names(made, names));
    if (job_ok(job))
        *model = made;
    else
        weft_umap_model_free(&made);
    if (table)
        object_free(table);
    if (embedding)
        object_free(embedding);
}

static GrB_Info load(weft_umap_model **model, const char *path)
{
    CHECK(check_pointer((const void *)model, "the model"));
    CHECK(check_pointer(path, "the path"));
    struct stream stream;
    struct job job;
    job_begin(&job, HOST);
    if (job_check(&job, stream_open(&stream, path)))
        read_model(&job, &stream, model);
    stream_close(&stream);
    return job_end(&job);
}

GrB_Info weft_umap_model_save(const char *path, const weft_umap_model *model)
{
    return ENTER(NULL, save(path, model));
}

GrB_Info weft_umap_model_load(weft_umap_model **model, const char *path)
{
    return ENTER(NULL, load(model, path));
}
