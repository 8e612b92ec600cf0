/* The half of a matrix that a symmetry leaves out of the file, and the order of an array file. */
#include "io/market/market.h"

#include "io/assemble.h"
#include "io/text/values.h"
#include "runtime/cpu/threads.h"

enum { TILE_ROWS = 16 }; /* read together, so that each cache line of a column is fetched once */

struct unpacking {
    const struct market_header *header;
    const char *packed;
    const struct matrix *matrix;
    bool by_column;
    char *values;
};

static void negate_part(void *part, const struct type *type)
{
    if (type->code == TYPE_FP64 || type->code == TYPE_FC64) {
        *(double *)part = -*(double *)part;
    } else if (type->code == TYPE_FP32 || type->code == TYPE_FC32) {
        *(float *)part = -*(float *)part;
    } else {
        int64_t whole;
        cast_value(&whole, &built_in_types[TYPE_INT64], part, type);
        cast_value(part, type, &(int64_t){-whole}, &built_in_types[TYPE_INT64]);
    }
}

void mirror_value(void *value, const struct type *type, enum symmetry symmetry)
{
    if (symmetry == SKEW_SYMMETRIC)
        negate_part(value, type);
    if (symmetry != SYMMETRIC && is_complex_type(type))
        negate_part((char *)value + type->size / 2, type);
}

/* With a symmetry, column j starts at the diagonal, or just below it if skew. */
static int64_t packed_place(const struct market_header *header, int64_t i, int64_t j)
{
    if (header->symmetry == GENERAL)
        return j * header->height + i;
    int64_t skew = header->symmetry == SKEW_SYMMETRIC;
    return j * (header->height - skew) - j * (j - 1) / 2 + (i - j - skew);
}

static void unpack_value(const struct unpacking *unpacking, char *value, int64_t i, int64_t j)
{
    const struct market_header *header = unpacking->header;
    size_t size = header->type->size;
    bool mirrored = header->symmetry != GENERAL && i < j;
    if (header->symmetry == SKEW_SYMMETRIC && i == j) {
        memset(value, 0, size);
        return;
    }
    int64_t place = mirrored ? packed_place(header, j, i) : packed_place(header, i, j);
    memcpy(value, unpacking->packed + (size_t)place * size, size);
    if (mirrored)
        mirror_value(value, header->type, header->symmetry);
}

static void unpack_rows(const void *context, int64_t tile, int worker)
{
    (void)worker;
    const struct unpacking *unpacking = context;
    const struct matrix *a = unpacking->matrix;
    bool turned = unpacking->by_column;
    for (int64_t j = 0; j < a->width; j++)
        for (int64_t i = tile * TILE_ROWS; i < smaller(a->height, (tile + 1) * TILE_ROWS); i++)
            unpack_value(unpacking, unpacking->values + (size_t)(i * a->width + j) * a->type->size,
                         turned ? j : i, turned ? i : j);
}

static struct matrix array_contents(struct job *job, const struct object *object,
                                    const void *source)
{
    struct matrix a = matrix_new_dense(job, object->stored, FULL);
    struct unpacking unpacking = *(const struct unpacking *)source;
    unpacking.matrix = &a;
    unpacking.by_column = object->by_column;
    unpacking.values = job_write(job, a.values);
    if (job_ok(job))
        run_tasks(unpack_rows, &unpacking, divide_up(a.height, TILE_ROWS), threads_for(a.slots));
    return a;
}

GrB_Info assemble_array(struct object **object, const struct market_header *header,
                        const void *values)
{
    struct matrix shape = matrix_shape(header->type, header->height, header->width);
    if (matrix_area(&shape) == 0)
        return object_new(object, shape.type, shape.height, shape.width);
    return fill_on_host(object, shape, array_contents,
                        &(struct unpacking){.header = header, .packed = values});
}
