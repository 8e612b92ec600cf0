#include "ops/small_updates.h"

#include "cpu/dialect.h"
#include "object/delta.h"
#include "ops/table.h"

#include "common/view.h"

enum {
    ENTRIES_PER_UPDATE = 32,    /* that a union passes over while one update joins the delta */
    REWRITES_PER_DOWNLOAD = 24, /* of a matrix on the GPU */
};

static bool is_at_home(const struct object *object)
{
    struct view view;
    return view_at_home(&view, &object->stored);
}

/* An assignment's region bounds what it may erase, and so does a sparse mask. */
static int64_t most_erased(const struct call *call)
{
    const struct object *mask = call->mask.object;
    const struct object *output = call->output;
    if (call->accum)
        return 0;
    int64_t most = INT64_MAX;
    if (call->kind == OP_ASSIGN) {
        int64_t rows = (output->by_column ? call->lists->columns : call->lists->rows).count;
        double share = (double)call->lists->rows.count / (double)object_height(output) *
                       (double)call->lists->columns.count / (double)object_width(output);
        most = saturating_sum(rows, (int64_t)(share * (double)output->stored.slots));
    }
    bool is_narrow = mask && !call->mask_complemented && !matrix_is_dense(&mask->stored);
    return is_narrow ? smaller(most, mask->stored.slots) : most;
}

bool is_small_update(const struct call *call, int64_t work)
{
    const struct object *output = call->output;
    int64_t entries = output->stored.slots;
    if (entries / ENTRIES_PER_UPDATE <= work || !delta_suits(output) || will_earn_bitmap(output) ||
        (call->replace && (call->mask.object || call->mask_complemented)))
        return false;
    /* The delta is read beside the host's copy. */
    return entries / ENTRIES_PER_UPDATE > most_erased(call) &&
           (is_at_home(output) || output->entries_rewritten / REWRITES_PER_DOWNLOAD >= entries);
}

static bool open_output(struct job *job, struct object *output)
{
    for (size_t k = 0; k < LENGTH(output->stored.buffers); k++)
        job_read_at_home(job, output->stored.buffers[k]);
    output->entries_rewritten = 0;
    return job_ok(job) && job_check(job, delta_open(output));
}

static struct matrix accumulated(struct job *job, struct object *output, const struct matrix *t,
                                 struct turned_op accum)
{
    if (!accum.op || !open_output(job, output))
        return matrix_cast(job, t, output->stored.type);
    struct matrix pattern = matrix_pattern(t);
    struct matrix before = delta_entries_at(job, output, &pattern);
    delta_close(output);
    return matrix_union(job, &before, t, accum, output->stored.type);
}

/* Of a pattern, as removals. */
static void append_entries(struct object *output, const struct view *a)
{
    struct walk walk = {0};
    for (int64_t p = 0; p < a->slots; p++) {
        int64_t column = walk_to(a, &walk, p);
        size_t offset = a->layout & LAYOUT_ISO ? 0 : bytes_for(p, a->value_size);
        delta_append(output, walk.i, column, a->value_size ? (char *)a->values + offset : NULL);
    }
}

void write_to_delta(struct job *job, struct object *output, const struct matrix *erased,
                    const struct matrix *t, struct turned_op accum)
{
    bool owns_values = output->stored.values->references == 1 && is_at_home(output);
    if (!(erased && erased->slots) && t->slots > 1 && object_is_finished(output) && owns_values &&
        overwrite_in_place(job, output, t, accum))
        return;
    struct matrix changes[] = {erased ? matrix_pattern(erased) : (struct matrix){0},
                               accumulated(job, output, t, accum)};
    struct view views[] = {view_brought_home(job, &changes[0]),
                           view_brought_home(job, &changes[1])};
    if (!job_ok(job) || !job_check(job, delta_reserve(output, views[0].slots + views[1].slots)))
        return;
    for (size_t k = 0; k < LENGTH(views); k++)
        append_entries(output, &views[k]);
}

static int64_t index_numbered(const struct indices *indices, const void *list, int64_t n)
{
    return list ? index_at(list, indices->wide, n) : indices->first + n * indices->step;
}

struct matrix entries_near(struct job *job, struct object *output, const struct region *region)
{
    const void *row_list = job_read_at_home(job, region->rows.list);
    const void *column_list = job_read_at_home(job, region->columns.list);
    int64_t *rows = host_array(job, region->rows.count, sizeof *rows);
    if (region_area(region) == 0 || !open_output(job, output))
        return matrix_empty(job, output->stored);
    for (int64_t n = 0; n < region->rows.count; n++)
        rows[n] = index_numbered(&region->rows, row_list, n);
    struct rows_wanted wanted = {
        rows, region->rows.count, index_numbered(&region->columns, column_list, 0),
        index_numbered(&region->columns, column_list, region->columns.count - 1) + 1};
    struct matrix near = delta_rows(job, output, wanted);
    delta_close(output);
    return near;
}

/* C = C + B is C += B, which need not read all of C. */
GrB_Info add_shortcut(const struct call *call)
{
    const struct object *output = call->output;
    const struct type *type = output->stored.type;
    if (call->a.object != output || call->a.transposed || call->b.object == output || call->accum ||
        call->mask.object || call->op->z != type ||
        call->b.object->stored.slots >= output->stored.slots / ENTRIES_PER_UPDATE)
        return GrB_NO_VALUE;
    return run_call(
        OP_COPY, &(struct call){
                     .name = call->name, .output = call->output, .accum = call->op, .a = call->b});
}
