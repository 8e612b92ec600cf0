/* Recipes for points, such as "blobs:100000x50". */
#include "io/table/table.h"

#include "base/random.h"
#include "runtime/cpu/threads.h"

#include <math.h>

enum { BLOBS = 10, TASK_ROWS = 4096 };

struct drawing {
    table_storage *table;
    int dimension;
    bool blobs;
    uint64_t seed;
    uint32_t labels[BLOBS];
};

bool is_table_recipe(const char *source)
{
    return strncmp(source, "uniform:", 8) == 0 || strncmp(source, "blobs:", 6) == 0;
}

static float unit(uint64_t bits)
{
    return (float)(bits >> 40) * 0x1p-24F;
}

/* A sum of four uniform numbers is near enough, and has the same bits with any libm. */
static float nearly_normal(uint64_t bits)
{
    uint64_t sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return ((float)sum * 0x1p-16F - 2) * sqrtf(3);
}

static void draw_rows(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct drawing *drawing = context;
    const table_storage *table = drawing->table;
    uint64_t centres = random_at(drawing->seed, 0);
    uint64_t points = random_at(drawing->seed, 1);
    uint64_t dimension = (uint64_t)drawing->dimension;
    for (int64_t row = task * TASK_ROWS; row < smaller(table->rows, (task + 1) * TASK_ROWS);
         row++) {
        float *point = (float *)(table->records + bytes_for(row, table->schema.record_size));
        uint64_t first = (uint64_t)row * (dimension + 1);
        uint64_t blob = random_at(points, first + dimension) % BLOBS;
        for (uint64_t k = 0; k < dimension; k++) {
            uint64_t bits = random_at(points, first + k);
            point[k] = !drawing->blobs ? unit(bits)
                                       : 20 * unit(random_at(centres, blob * dimension + k)) - 10 +
                                             nearly_normal(bits);
        }
        if (drawing->blobs)
            memcpy(point + dimension, &drawing->labels[blob], sizeof *drawing->labels);
    }
}

GrB_Info generate_table(table_storage *table, const char *recipe, uint64_t seed)
{
    if (!is_table_recipe(recipe))
        return fail(GrB_INVALID_VALUE, "%s is not one of uniform:N[xD] and blobs:N[xD]", recipe);
    struct span size = span_of(strchr(recipe, ':') + 1);
    const char *times = strchr(size.at, 'x');
    int64_t dimension = 3;
    if (!parse_count((struct span){size.at, times ? times : size.end}, &table->rows) ||
        (times && !parse_count(span_of(times + 1), &dimension)) || table->rows < 1 ||
        table->rows > INT32_MAX || dimension < 1 || dimension >= MAX_COLUMNS)
        return fail(GrB_INVALID_VALUE,
                    "%s: the size must be N or NxD, with 1 to %d points of 1 to %d dimensions",
                    recipe, INT32_MAX, MAX_COLUMNS - 1);

    struct drawing drawing = {table, (int)dimension, recipe[0] == 'b', seed, {0}};
    for (int k = 0; k < dimension; k++)
        CHECK(table_add(table, PROPERTY_NUMBER, TYPE_FP32,
                        dimension <= 3 ? (const char[]){(char)('x' + k), '\0'} : ""));
    if (drawing.blobs)
        CHECK(table_add(table, PROPERTY_TEXT, TYPE_UINT32, "label"));
    for (int k = 0; drawing.blobs && k < BLOBS; k++) {
        char digit = (char)('0' + k);
        CHECK(table_add_text(table, (struct field){.text = {&digit, &digit + 1}},
                             &drawing.labels[k]));
    }
    CHECK(table_reserve(table, table->rows));
    run_tasks(draw_rows, &drawing, divide_up(table->rows, TASK_ROWS),
              threads_for(table->rows * dimension));
    table->encoding = "binary";
    return GrB_SUCCESS;
}
