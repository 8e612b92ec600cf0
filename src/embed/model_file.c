/* A model's file, as docs/embedding.md specifies it: a header, the table and the embedding, each
 * followed by its hash. Version 1 is fixed for good. A change takes a new version, and a reader for
 * each older one stays. */
#include "embed/request.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/output.h"
#include "io/stream.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is little-endian");

enum { VERSION = 1, FIRST_READ_BYTES = 1 << 20 };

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
};

_Static_assert(sizeof(struct header) == 120, "the header has no padding");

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

static void write_matrix(struct job *job, weft_output *output, struct object *object)
{
    struct matrix a = operand_rows(job, (struct operand){object, false});
    write_section(job, output, job_read(job, a.values), bytes_for(a.slots, sizeof(float)));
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
    memcpy(header.magic, magic, sizeof magic);
    weft_output *output = NULL;
    CHECK(output_open(&output, path));
    struct job job;
    job_begin(&job, HOST);
    write_section(&job, output, &header, sizeof header);
    write_matrix(&job, output, model->table);
    write_matrix(&job, output, model->embedding);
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

static struct header read_header(struct job *job, struct stream *stream)
{
    struct header header = {0};
    size_t known = offsetof(struct header, points); /* in every version */
    if (stream_read(stream, &header, known) != known ||
        memcmp(header.magic, magic, sizeof magic) != 0)
        job_fail(job, GrB_INVALID_VALUE, "%s: %s", stream->name,
                 stream->problem ? stream->problem : "this is not a UMAP model saved by Weft");
    else if (header.version != VERSION)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the model is of version %u, and this release reads up to version %d",
                 stream->name, header.version, VERSION);
    read_exactly(job, stream, (char *)&header + known, sizeof header - known, "header");
    check_hash(job, stream, &header, sizeof header, "header");
    if (header.points < 1 || header.columns < 1 || header.n_components < 1)
        job_fail(job, GrB_INVALID_VALUE,
                 "%s: the header gives %d points of %d columns in %d dimensions", stream->name,
                 header.points, header.columns, header.n_components);
    return header;
}

/* Memory grows with what has been read, so a header cannot ask for more than its file holds. */
static struct object *read_matrix(struct job *job, struct stream *stream, int64_t height,
                                  int64_t width, const char *section)
{
    size_t scope = job_enter(job);
    struct matrix a = matrix_new_dense(job, matrix_shape(NULL, height, width), FULL);
    a.type = FLOATS;
    int64_t bytes = saturating_product(a.slots, sizeof(float));
    for (int64_t filled = 0; filled < bytes && job_ok(job);) {
        int64_t capacity = smaller(bytes, larger(FIRST_READ_BYTES, saturating_product(filled, 4)));
        struct buffer *grown = job_new(job, capacity, 1);
        job_copy(job, grown, 0, a.values, 0, (size_t)filled);
        char *memory = job_write(job, grown);
        if (memory)
            read_exactly(job, stream, memory + filled, (size_t)(capacity - filled), section);
        a.values = grown;
        a = matrix_leave(job, scope, a);
        filled = capacity;
    }
    check_hash(job, stream, job_read(job, a.values), (size_t)bytes, section);
    return object_of(job, &a);
}

static void read_model(struct job *job, struct stream *stream, weft_umap_model **model)
{
    struct header header = read_header(job, stream);
    struct object *table = read_matrix(job, stream, header.points, header.columns, "table");
    struct object *embedding =
        read_matrix(job, stream, header.points, header.n_components, "embedding");
    if (job_ok(job) && (stream_read(stream, &(char){0}, 1) || stream->problem))
        job_fail(job, GrB_INVALID_VALUE, "%s: %s", stream->name,
                 stream->problem ? stream->problem : "the file goes on after the model");
    weft_umap_options options = {.metric = (weft_umap_metric)header.metric,
                                 .knn_method = (weft_knn_method)header.knn_method,
                                 .init = (weft_init)header.init,
                                 OPTIONS_OF(&header)};
    if (job_ok(job) && !job_check(job, model_new(model, table, embedding, &options)))
        error_set("%s: %s", stream->name, error_message());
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
