/* Random graphs. Each edge is drawn from its own number alone and listed in both directions; loops
 * and repeats go when the lists are assembled. */
#include "io/generators.h"

#include "base/random.h"
#include "base/thresholds.h"
#include "io/assemble.h"
#include "ops/distributed/cuts.h"
#include "runtime/cpu/threads.h"

enum { EDGE_FACTOR = 16, NUMBERS_PER_EDGE = 16, SHUFFLE_ROUNDS = 4 };

struct edge {
    uint32_t from;
    uint32_t to;
};

struct drawing {
    struct edge (*draw)(const struct drawing *drawing, uint64_t edge);
    int scale;
    int64_t first_edge; /* of those that this process draws */
    uint32_t last_vertex;
    uint64_t stream;
    uint64_t shuffle_keys[SHUFFLE_ROUNDS];
    struct entry_list list;
};

/* Each step is a bijection on numbers of `scale` bits, so no table of labels is needed. */
static uint32_t shuffled(const struct drawing *drawing, uint32_t vertex)
{
    for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
        uint64_t key = drawing->shuffle_keys[round];
        vertex = (vertex * ((uint32_t)key | 1) + (uint32_t)(key >> 32)) & drawing->last_vertex;
        vertex ^= vertex >> (drawing->scale + 1) / 2;
    }
    return vertex;
}

/* R-MAT descends into the four quadrants with the probabilities .57, .19, .19 and .05. */
static struct edge draw_skewed(const struct drawing *drawing, uint64_t number)
{
    const uint32_t percent = UINT32_MAX / 100;
    struct edge edge = {0, 0};
    uint64_t bits = 0;
    for (int level = 0; level < drawing->scale; level++) {
        bits = level % 2
                   ? bits >> 32
                   : random_at(drawing->stream, number * NUMBERS_PER_EDGE + (uint64_t)level / 2);
        uint32_t chance = (uint32_t)bits;
        uint32_t quadrant = (uint32_t)((chance >= 57 * percent) + (chance >= 76 * percent) +
                                       (chance >= 95 * percent));
        edge.from = 2 * edge.from + quadrant / 2;
        edge.to = 2 * edge.to + quadrant % 2;
    }
    return (struct edge){shuffled(drawing, edge.from), shuffled(drawing, edge.to)};
}

static struct edge draw_uniform(const struct drawing *drawing, uint64_t number)
{
    uint64_t bits = random_at(drawing->stream, number);
    return (struct edge){(uint32_t)bits & drawing->last_vertex,
                         (uint32_t)(bits >> 32) & drawing->last_vertex};
}

static void draw_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    const struct drawing *drawing = context;
    uint32_t *rows = drawing->list.indices[0];
    uint32_t *columns = drawing->list.indices[1];
    int64_t end = smaller(drawing->list.count / 2, (slice + 1) * HOST_SLICE);
    for (int64_t k = slice * HOST_SLICE; k < end; k++) {
        struct edge edge = drawing->draw(drawing, (uint64_t)(drawing->first_edge + k));
        rows[2 * k] = columns[2 * k + 1] = edge.from;
        columns[2 * k] = rows[2 * k + 1] = edge.to;
    }
}

GrB_Info generate_random_graph(struct object **object, struct recipe recipe)
{
    int64_t vertices = (int64_t)1 << recipe.size;
    struct share own = own_share(EDGE_FACTOR * vertices, recipe.is_shared);
    int64_t edges = own.end - own.first;
    struct drawing drawing = {.draw = recipe.kind == KRON ? draw_skewed : draw_uniform,
                              .scale = recipe.size,
                              .first_edge = own.first,
                              .last_vertex = (uint32_t)(vertices - 1),
                              .stream = random_at(recipe.seed, 0),
                              .list = list_of_edges(false, NULL, recipe.is_shared)};
    for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++)
        drawing.shuffle_keys[round] = random_at(recipe.seed, 1 + round);
    drawing.list.height = drawing.list.width = vertices;
    drawing.list.drops_loops = true;
    GrB_Info info = entry_list_reserve(&drawing.list, 2 * edges);
    if (info == GrB_SUCCESS) {
        drawing.list.count = 2 * edges;
        placement_begin_making(drawing.list.count);
        run_tasks(draw_slice, &drawing, divide_up(edges, HOST_SLICE), threads_for(edges));
        info = assemble(object, &drawing.list);
    }
    entry_list_free(&drawing.list);
    return info;
}
