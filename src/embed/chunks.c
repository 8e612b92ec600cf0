#include "embed/chunks.h"

enum { CHUNK_ROWS_PER_COLUMN = 8 };

struct chunks chunks_of(struct job *job, const int64_t *starts, int64_t parts, int64_t width)
{
    int64_t rows = CHUNK_ROWS_PER_COLUMN * larger(width, BLOCK_PANEL);
    struct chunks chunks = {
        .parts = parts,
        .list = host_buffer(job, parts + starts[parts] / rows, sizeof(struct chunk)),
        .firsts = host_buffer(job, parts + 1, sizeof(int64_t))};
    struct chunk *list = job_read_at_home(job, chunks.list);
    int64_t *firsts = job_read_at_home(job, chunks.firsts);
    if (!job_ok(job))
        return chunks;
    firsts[0] = 0;
    for (int part = 0; part < parts; part++) {
        int64_t end = starts[part + 1];
        for (int64_t first = starts[part]; first < end; first += rows)
            list[chunks.count++] = (struct chunk){first, (int)smaller(rows, end - first), part};
        firsts[part + 1] = chunks.count;
    }
    return chunks;
}

void launch_over_chunks(struct job *job, const struct step *step, const struct chunks *chunks,
                        const struct matrix *block, struct block_arguments k)
{
    k.chunks = job_read(job, chunks->list);
    k.width = block->width;
    k.block = job_read(job, block->values);
    LAUNCH(job, *step, (&(struct kernel){.work = block->slots, .slice_length = 1}), chunks->count,
           k);
}

struct buffer *total_shares(struct job *job, struct buffer *firsts, int64_t parts,
                            const double *shares, int64_t length, int64_t work)
{
    struct buffer *totals = job_new(job, parts * length, sizeof(double));
    struct total_arguments k = {job_read(job, firsts), shares, job_write(job, totals), length};
    LAUNCH(job, total_chunks, &(struct kernel){.work = work}, parts * length, k);
    return totals;
}

const double *find_grams(struct job *job, const struct chunks *chunks, const struct matrix *block,
                         struct buffer *product, double identity)
{
    int64_t length = GRAMS * block->width * block->width;
    double *shares = job_write(job, job_new(job, chunks->count * length, sizeof(double)));
    launch_over_chunks(job, &multiply_blocks, chunks, block,
                       (struct block_arguments){.product = job_read(job, product),
                                                .identity = identity,
                                                .result = shares});
    return job_read_at_home(
        job, total_shares(job, chunks->firsts, chunks->parts, shares, length, block->slots));
}

void take_block(struct job *job, const struct matrix *embedding, struct buffer *vertices,
                const struct matrix *block, int first, double divisor)
{
    struct column_arguments k = {
        {job_write(job, embedding->values), embedding->width, job_read(job, vertices), NULL},
        job_read(job, block->values),
        block->width,
        first,
        divisor};
    LAUNCH(job, take_coordinates, &(struct kernel){0}, block->height * embedding->width, k);
}

static struct points_by_part points_of(struct job *job, const struct grouping *grouping,
                                       const struct matrix *embedding)
{
    return (struct points_by_part){(float *)job_read(job, embedding->values), embedding->width,
                                   job_read(job, grouping->vertices),
                                   job_read(job, grouping->chunks.list)};
}

static struct kernel kernel_over(const struct job *job, const struct chunks *chunks,
                                 const struct matrix *embedding)
{
    return kernel_for(job, chunks->count * embedding->width,
                      embedding->height / larger(1, chunks->count));
}

const struct extent *find_extents(struct job *job, const struct grouping *grouping,
                                  const struct matrix *embedding)
{
    const struct chunks *chunks = &grouping->chunks;
    int64_t width = embedding->width;
    struct buffer *extents = job_new(job, chunks->parts * width, sizeof(struct extent));
    struct extent_arguments k = {
        points_of(job, grouping, embedding), job_read(job, chunks->firsts),
        job_write(job, job_new(job, chunks->count * width, sizeof(struct extent))),
        job_write(job, extents)};
    struct kernel kernel = kernel_over(job, chunks, embedding);
    LAUNCH(job, measure_chunks, &kernel, chunks->count * width, k);
    LAUNCH(job, measure_parts, &(struct kernel){0}, chunks->parts * width, k);
    return job_read_at_home(job, extents);
}

struct axis_map map_onto(struct extent extent, double centre, double radius)
{
    double length = extent.high - extent.low;
    return (struct axis_map){(extent.low + extent.high) / 2, length > 0 ? 2 * radius / length : 0,
                             centre};
}

void stretch(struct job *job, const struct grouping *grouping, const struct matrix *embedding,
             struct buffer *maps, struct buffer *noise)
{
    job_write(job, embedding->values);
    struct stretch_arguments k = {points_of(job, grouping, embedding), job_read(job, maps),
                                  job_read(job, noise)};
    struct kernel kernel = kernel_over(job, &grouping->chunks, embedding);
    LAUNCH(job, stretch_chunks, &kernel, grouping->chunks.count * embedding->width, k);
}
