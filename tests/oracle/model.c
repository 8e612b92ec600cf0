#include "model.h"

#include <malloc.h>
#include <stdlib.h>

enum { DENSE_MAX_AREA = 4096, FIRST_CAPACITY = 64, KEPT_BLOCK_BYTES = 32 << 20 };

struct block {
    struct block *previous;
    max_align_t contents[];
};

static struct block *latest_block;

void *scratch_new(int64_t count, size_t size)
{
    struct block *block = calloc(1, sizeof *block + (size_t)count * size);
    if (!block)
        abort();
    block->previous = latest_block;
    latest_block = block;
    return block->contents;
}

void scratch_clear(void)
{
    /* Or much of the time goes to faulting in what the last case had just given back. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, 8 * KEPT_BLOCK_BYTES);
    while (latest_block) {
        struct block *block = latest_block;
        latest_block = block->previous;
        free(block);
    }
}

static bool is_dense(const struct model *model)
{
    return (__int128)model->height * model->width <= DENSE_MAX_AREA;
}

static int32_t *cell_of(const struct model *model, int64_t i, int64_t j)
{
    if (is_dense(model))
        return &model->cells[i * model->width + j];
    struct random hash = {(uint64_t)i * 0xd1342543de82ef95U + (uint64_t)j};
    for (uint64_t cell = random_next(&hash);; cell++) {
        int32_t *number = &model->cells[cell & (uint64_t)(2 * model->capacity - 1)];
        if (!*number || (model->entries[*number - 1].i == i && model->entries[*number - 1].j == j))
            return number;
    }
}

static void reserve(struct model *model, int64_t capacity)
{
    const struct entry *old = model->entries;
    model->capacity = capacity;
    model->entries = scratch_new(capacity, sizeof *model->entries);
    model->cells = scratch_new(is_dense(model) ? model->height * model->width : 2 * capacity,
                               sizeof *model->cells);
    for (int32_t k = 0; k < model->count; k++) {
        model->entries[k] = old[k];
        *cell_of(model, old[k].i, old[k].j) = k + 1;
    }
}

static struct model *with_capacity(enum type type, int64_t height, int64_t width, int64_t capacity)
{
    struct model *model = scratch_new(1, sizeof *model);
    *model = (struct model){.type = type, .height = height, .width = width};
    reserve(model, capacity);
    return model;
}

struct model *model_new(enum type type, int64_t height, int64_t width)
{
    return with_capacity(type, height, width, FIRST_CAPACITY);
}

struct model *model_like(const struct model *model)
{
    return with_capacity(model->type, model->height, model->width, model->capacity);
}

struct value *model_at(const struct model *model, int64_t i, int64_t j)
{
    if (i < 0 || i >= model->height || j < 0 || j >= model->width)
        return NULL;
    int32_t number = *cell_of(model, i, j);
    return number ? &model->entries[number - 1].value : NULL;
}

void model_put(struct model *model, int64_t i, int64_t j, struct value value)
{
    if (model->count == model->capacity)
        reserve(model, 4 * model->capacity);
    int32_t *number = cell_of(model, i, j);
    if (!*number)
        *number = (int32_t)++model->count;
    model->entries[*number - 1] = (struct entry){i, j, value_cast(value, model->type)};
}

const struct model *model_turned(const struct model *model, bool transpose)
{
    if (!transpose)
        return model;
    struct model *turned = with_capacity(model->type, model->width, model->height, model->capacity);
    EACH_ENTRY(entry, model)
        model_put(turned, entry->j, entry->i, entry->value);
    return turned;
}

struct groups groups_new(int64_t count)
{
    return (struct groups){model_new(INT64, INT64_MAX, 1), scratch_new(count, sizeof(int64_t))};
}

int64_t groups_first(const struct groups *groups, int64_t key)
{
    const struct value *first = model_at(groups->firsts, key, 0);
    return first ? (int64_t)first->bits : -1;
}

void groups_add(struct groups *groups, int64_t key, int64_t number)
{
    groups->next[number] = groups_first(groups, key);
    model_put(groups->firsts, key, 0, value_of_integer(INT64, number));
}
