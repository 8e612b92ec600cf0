/* Concat and split. */
#include "api/operations.h"

static GrB_Info check_grid(int64_t *count, const void *tiles, GrB_Index m, GrB_Index n,
                           GrB_Descriptor desc)
{
    CHECK(check_pointer(tiles, "the array of tiles"));
    CHECK(check_optional_handle(desc, HANDLE_DESCRIPTOR, "the descriptor"));
    if (__builtin_mul_overflow(m, n, count) || *count == 0)
        return fail(GrB_INVALID_VALUE, "there can be no grid of %" PRIu64 " x %" PRIu64 " tiles", m,
                    n);
    return GrB_SUCCESS;
}

/* The tiles before it have been checked. */
static GrB_Info check_tile(const struct call *call, const struct tiles *tiles, int64_t n)
{
    const struct object *tile = tiles->objects[n];
    CHECK(check_object(tile, RANK_MATRIX, "a tile"));
    CHECK(check_cast(call->output->stored.type, "the output", tile->stored.type, "a tile"));
    int64_t column = n % tiles->across;
    int64_t height = object_height(tiles->objects[n - column]);
    int64_t width = object_width(tiles->objects[column]);
    if (object_height(tile) == height && object_width(tile) == width)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "tile (%" PRId64 ", %" PRId64 ") is %" PRId64 " x %" PRId64
                ", but its row and column of the grid make it %" PRId64 " x %" PRId64,
                n / tiles->across, column, object_height(tile), object_width(tile), height, width);
}

static GrB_Info concatenate(const struct request *request, const GrB_Matrix *given, GrB_Index m,
                            GrB_Index n, GrB_Descriptor desc)
{
    struct call call;
    struct tiles tiles = {(struct object *const *)given, 0, (int64_t)n};
    CHECK(operation_begin(&call, request));
    CHECK(check_grid(&tiles.count, given, m, n, desc));
    int64_t height = 0;
    int64_t width = 0;
    for (int64_t t = 0; t < tiles.count; t++) {
        CHECK(check_tile(&call, &tiles, t));
        if (t % tiles.across == 0)
            height = saturating_sum(height, object_height(tiles.objects[t]));
        if (t < tiles.across)
            width = saturating_sum(width, object_width(tiles.objects[t]));
    }
    CHECK(check_result_shape(&call, height, width));
    /* These two stand for all the tiles when the call is placed. */
    call.a.object = tiles.objects[0];
    call.b.object = tiles.objects[tiles.count - 1];
    call.details = &tiles;
    for (int64_t k = 0; k < tiles.count; k++)
        CHECK(object_finish(tiles.objects[k]));
    return run_call(OP_CONCATENATE, &call);
}

GrB_Info GxB_Matrix_concat(GrB_Matrix C, const GrB_Matrix *tiles, GrB_Index m, GrB_Index n,
                           GrB_Descriptor desc)
{
    return ENTER(C, concatenate(PLAIN_REQUEST(RANK_MATRIX, C), tiles, m, n, desc));
}

static GrB_Info check_parts(const GrB_Index *sizes, GrB_Index count, int64_t whole,
                            const char *what)
{
    CHECK(check_pointer(sizes, what));
    int64_t sum = 0;
    for (GrB_Index k = 0; k < count; k++)
        sum = saturating_sum(sum, sizes[k] > INT64_MAX ? INT64_MAX : (int64_t)sizes[k]);
    if (sum == whole)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH, "%s adds up to %" PRId64 ", but A has %" PRId64, what, sum,
                whole);
}

static GrB_Info cut_tile(const char *name, struct object **tile, struct object *a,
                         const struct index_lists *part)
{
    CHECK(object_new_like(tile, a, part->rows.count, part->columns.count));
    return run_call(OP_EXTRACT,
                    &(struct call){.name = name, .output = *tile, .a.object = a, .lists = part});
}

static GrB_Info split(const char *name, struct object **tiles, GrB_Index m, GrB_Index n,
                      const GrB_Index *heights, const GrB_Index *widths, struct object *a,
                      GrB_Descriptor desc)
{
    int64_t count;
    CHECK(check_object(a, RANK_MATRIX, "A"));
    CHECK(check_grid(&count, tiles, m, n, desc));
    CHECK(check_parts(heights, m, object_height(a), "the list of heights"));
    CHECK(check_parts(widths, n, object_width(a), "the list of widths"));
    memset((void *)tiles, 0, bytes_for(count, sizeof(struct object *)));
    GrB_Info info = GrB_SUCCESS;
    struct index_lists part = {.rows.step = 1, .columns.step = 1};
    for (GrB_Index i = 0; i < m; part.rows.first += (int64_t)heights[i++]) {
        part.rows.count = (int64_t)heights[i];
        part.columns.first = 0;
        for (GrB_Index j = 0; j < n; part.columns.first += (int64_t)widths[j++]) {
            part.columns.count = (int64_t)widths[j];
            TRY(cut_tile(name, &tiles[i * n + j], a, &part));
        }
    }
done:
    for (int64_t t = 0; t < count && info != GrB_SUCCESS && tiles[t]; t++) {
        object_free(tiles[t]);
        tiles[t] = NULL;
    }
    return info;
}

GrB_Info GxB_Matrix_split(GrB_Matrix *tiles, GrB_Index m, GrB_Index n, const GrB_Index *heights,
                          const GrB_Index *widths, GrB_Matrix A, GrB_Descriptor desc)
{
    return ENTER(NULL, split(__func__, (struct object **)tiles, m, n, heights, widths,
                             (struct object *)A, desc));
}
