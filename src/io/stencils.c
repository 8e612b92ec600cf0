/* Stencils on regular grids. Rows come out in order, so they are counted, scanned and filled. */
#include "io/generators.h"

#include "base/memory.h"
#include "io/assemble.h"
#include "ops/distributed/cuts.h"
#include "ops/distributed/distributed.h"
#include "runtime/cpu/threads.h"

enum { BOX_POINTS = 27 };

struct stencil {
    int64_t side;
    int64_t layers;
    bool whole_box; /* all 27 points with values, or else the nearest neighbours as a graph */
    bool is_shared;
    int64_t first_line; /* this process makes the rows of these */
    int64_t lines;
    bool wide;
    int64_t *starts;
    void *columns; /* NULL while counting */
    double *values;
};

/* Lists a point's neighbours in rising order, and returns how many there are. */
static int list_neighbours(const struct stencil *stencil, int64_t point, int64_t *neighbours)
{
    int64_t side = stencil->side;
    int64_t x = point % side;
    int64_t y = point / side % side;
    int64_t z = point / side / side;
    int count = 0;
    for (int64_t k = larger(z - 1, 0); k < smaller(z + 2, stencil->layers); k++)
        for (int64_t j = larger(y - 1, 0); j < smaller(y + 2, side); j++)
            for (int64_t i = larger(x - 1, 0); i < smaller(x + 2, side); i++)
                if (stencil->whole_box || (i != x) + (j != y) + (k != z) == 1)
                    neighbours[count++] = (k * side + j) * side + i;
    return count;
}

/* One line of the grid. */
static void visit_line(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct stencil *stencil = context;
    int64_t line = stencil->first_line + task;
    for (int64_t point = line * stencil->side; point < (line + 1) * stencil->side; point++) {
        int64_t neighbours[BOX_POINTS];
        int count = list_neighbours(stencil, point, neighbours);
        if (!stencil->columns) {
            stencil->starts[point] = count;
            continue;
        }
        for (int k = 0; k < count; k++) {
            int64_t slot = stencil->starts[point] + k;
            if (stencil->wide)
                ((int64_t *)stencil->columns)[slot] = neighbours[k];
            else
                ((uint32_t *)stencil->columns)[slot] = (uint32_t)neighbours[k];
            if (stencil->whole_box)
                stencil->values[slot] = neighbours[k] == point ? BOX_POINTS - 1 : -1;
        }
    }
}

static void visit_lines(const struct job *job, const struct stencil *stencil)
{
    int64_t lines = stencil->lines;
    if (job_ok(job))
        run_tasks(visit_line, stencil, lines, threads_for(lines * stencil->side * BOX_POINTS));
}

static struct matrix stencil_contents(struct job *job, const struct object *object,
                                      const void *source)
{
    struct stencil stencil = *(const struct stencil *)source;
    struct matrix shape = object->stored;
    if (!stencil.whole_box) {
        struct matrix truth = matrix_of_value(job, shape.type, &(bool){true});
        shape = matrix_with_value(&shape, &truth);
    }
    struct matrix a = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = shape.height});
    if (stencil.is_shared)
        job_fill(job, a.starts, 0);
    stencil.starts = job_write(job, a.starts);
    visit_lines(job, &stencil);
    matrix_allocate_entries(job, &a, job_scan_total(job, a.starts, a.height));
    stencil.wide = a.wide;
    stencil.columns = job_write(job, a.columns);
    stencil.values = job_write(job, a.iso ? NULL : a.values);
    visit_lines(job, &stencil);
    /* A share is not symmetric. */
    return stencil.is_shared && object->by_column ? matrix_transpose(job, &a) : a;
}

static GrB_Info generate_share(struct object **object, struct matrix shape, struct stencil stencil)
{
    GrB_Info info;
    struct object *made = NULL;
    int64_t *cuts = memory_new(bytes_for(team.size + 1, sizeof *cuts));
    if (!cuts)
        return GrB_OUT_OF_MEMORY;
    cut_evenly(cuts, stencil.lines);
    stencil.first_line = cuts[team.rank];
    stencil.lines = cuts[team.rank + 1] - stencil.first_line;
    for (int rank = 0; rank <= team.size; rank++)
        cuts[rank] *= stencil.side;
    TRY(fill_on_host(&made, shape, stencil_contents, &stencil));
    TRY(distribute_as_cut(made, cuts));
    *object = made;
    made = NULL;
done:
    any_object_free(made);
    memory_free(cuts);
    return info;
}

GrB_Info generate_stencil(struct object **object, struct recipe recipe)
{
    struct stencil stencil = {.side = recipe.size,
                              .layers = recipe.kind == LAP3D ? recipe.size : 1,
                              .whole_box = recipe.kind == LAP3D,
                              .is_shared = recipe.is_shared};
    stencil.lines = stencil.side * stencil.layers;
    const struct type *type = &built_in_types[stencil.whole_box ? TYPE_FP64 : TYPE_BOOL];
    int64_t points = stencil.side * stencil.lines;
    struct matrix shape = matrix_shape(type, points, points);
    return stencil.is_shared ? generate_share(object, shape, stencil)
                             : fill_on_host(object, shape, stencil_contents, &stencil);
}
