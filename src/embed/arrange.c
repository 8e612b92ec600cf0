/* A treemap: the box is cut across its longest side, with room on each side in proportion to the
 * vertices there, until each component has a cell. Cuts keep the order of the wished-for centres,
 * so components that are near in the data stay near. */
#include "embed/arrange.h"

#include <math.h>
#include <stdlib.h>

#define FILLED 0.7 /* of a cell's shortest side */

struct item {
    double key;
    int64_t size;
    int64_t component;
};

struct side_of_box {
    double low;
    double length;
};

static int by_key(const void *left, const void *right)
{
    const struct item *x = left;
    const struct item *y = right;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    if (x->size != y->size)
        return x->size > y->size ? -1 : 1;
    return (x->component > y->component) - (x->component < y->component);
}

static void settle(const struct arrangement *arrangement, int64_t component,
                   const struct side_of_box *box)
{
    double shortest = 1;
    for (int c = 0; c < arrangement->dimensions; c++) {
        arrangement->centres[component * arrangement->dimensions + c] =
            box[c].low + box[c].length / 2;
        shortest = fmin(shortest, box[c].length);
    }
    arrangement->radii[component] = FILLED * shortest / 2;
}

/* NOLINTNEXTLINE(misc-no-recursion): every second cut at least halves the vertices */
static void divide(const struct arrangement *arrangement, struct item *items, int64_t count,
                   struct side_of_box *box)
{
    if (count == 1) {
        settle(arrangement, items->component, box);
        return;
    }
    int axis = 0;
    for (int c = 1; c < arrangement->dimensions; c++)
        axis = box[c].length > box[axis].length ? c : axis;
    int64_t total = 0;
    for (struct item *item = items; item < items + count; item++) {
        item->key = arrangement->centres[item->component * arrangement->dimensions + axis];
        total += item->size;
    }
    qsort(items, (size_t)count, sizeof *items, by_key);
    int64_t before = items->size;
    int64_t cut = 1;
    while (cut < count - 1 && 2 * before + items[cut].size <= total)
        before += items[cut++].size;

    struct side_of_box whole = box[axis];
    double length = whole.length * (double)before / (double)total;
    box[axis].length = length;
    divide(arrangement, items, cut, box);
    box[axis] = (struct side_of_box){whole.low + length, whole.length - length};
    divide(arrangement, items + cut, count - cut, box);
    box[axis] = whole;
}

void arrange_apart(struct job *job, const struct arrangement *arrangement)
{
    size_t scope = job_enter(job);
    struct item *items = host_array(job, arrangement->count, sizeof *items);
    struct side_of_box *box = host_array(job, arrangement->dimensions, sizeof *box);
    if (!job_ok(job))
        return;
    for (int64_t k = 0; k < arrangement->count; k++)
        items[k] = (struct item){0, arrangement->sizes[k], k};
    for (int c = 0; c < arrangement->dimensions; c++)
        box[c] = (struct side_of_box){0, 1};
    divide(arrangement, items, arrangement->count, box);
    job_leave(job, scope, NULL, 0);
}
