/* Assign and subassign, which differ only in the part of the output that the mask covers.
 *
 * The indices are put in order, and A and the mask are spread to where they belong in the output.
 * What remains is a write-back: drop the entries that the call overwrites, and merge in those of A
 * that the mask allows. A dense output is updated in place, at the cost of the region or of a
 * sparse mask, whichever is smaller. */
#include "common/structure/assign.h"

#include "object/delta.h"
#include "ops/parts.h"
#include "ops/small_updates.h"
#include "ops/table.h"

/* Rising indices, and the positions in an operand that go to them. */
struct destination {
    struct region region;
    struct region origins;
};

/* A call in the terms of the stored output. */
struct plan {
    struct job *job;
    const struct call *call;
    struct object *output;
    struct region region;
    struct region masked; /* the part that the mask covers */
    struct matrix a;      /* of the region's size, in its order */
    struct write write;
};

static struct destination destination_of(struct job *job, struct region given)
{
    struct destination to;
    to.region.rows = indices_in_order(job, &given.rows, &to.origins.rows);
    to.region.columns = indices_in_order(job, &given.columns, &to.origins.columns);
    return to;
}

/* The rows and columns that the mask covers: those of the region, or all. */
static struct destination mask_destination(struct destination to, enum mask_extent extent,
                                           bool turned)
{
    struct region all = {indices_all(to.region.rows.bound), indices_all(to.region.columns.bound)};
    if (extent == MASK_ON_OUTPUT || extent == (turned ? MASK_ON_ROW : MASK_ON_COLUMN))
        to.region.rows = to.origins.rows = all.rows;
    if (extent == MASK_ON_OUTPUT || extent == (turned ? MASK_ON_COLUMN : MASK_ON_ROW))
        to.region.columns = to.origins.columns = all.columns;
    return to;
}

static struct mask mask_in_output(const struct computation *computation,
                                  const struct destination *to)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    /* The complement of no mask allows nothing. */
    if (!call->mask.object)
        return (struct mask){matrix_empty(job, matrix_pattern(&call->output->stored)), false};
    struct matrix m = rows_like_output(computation, call->mask);
    if (call->mask_structural)
        m = matrix_pattern(&m);
    m = matrix_extract(job, &m, &to->origins);
    if (!region_is_all(&to->region))
        m = matrix_spread(job, &m, &to->region);
    return (struct mask){m, call->mask_complemented};
}

static struct matrix source_in_order(const struct computation *computation,
                                     const struct destination *to)
{
    struct job *job = computation->job;
    const struct assignment *assignment = computation->call->details;
    if (computation->call->a.object) {
        struct matrix a = rows_like_output(computation, computation->call->a);
        return matrix_extract(job, &a, &to->origins);
    }
    struct matrix all = matrix_everywhere(to->region.rows.count, to->region.columns.count);
    if (assignment->scalar_is_empty || all.slots == 0)
        return matrix_empty(job, matrix_shape(assignment->scalar.type, all.height, all.width));
    struct matrix value = scalar_matrix(job, &assignment->scalar);
    return matrix_with_value(&all, &value);
}

/* A sparse pattern within the region that has every position there that the mask allows. */
static struct matrix candidates(const struct plan *plan)
{
    const struct mask *mask = plan->write.mask;
    struct matrix all = matrix_everywhere(plan->region.rows.count, plan->region.columns.count);
    if (!mask || mask->complemented || matrix_is_dense(&mask->matrix) ||
        mask->matrix.slots >= all.slots)
        return matrix_spread(plan->job, &all, &plan->region);
    struct matrix pattern = matrix_pattern(&mask->matrix);
    return matrix_inside(plan->job, &pattern, &plan->region);
}

/* The entries of A that the mask allows, at their places in the output. */
static struct matrix arrivals(const struct plan *plan)
{
    const struct matrix *a = &plan->a;
    bool uniform = a->format == FULL && a->iso;
    struct matrix placed = uniform ? candidates(plan) : matrix_spread(plan->job, a, &plan->region);
    if (uniform)
        placed = matrix_with_value(&placed, a);
    return matrix_masked(plan->job, &placed, plan->write.mask);
}

/* Those of a matrix's entries that are at positions which the call overwrites, or the rest. */
static struct matrix overwritten(const struct plan *plan, const struct matrix *given, bool rest)
{
    struct job *job = plan->job;
    size_t scope = job_enter(job);
    struct matrix a = matrix_as_sparse(job, given);
    struct matrix pattern = matrix_pattern(&a);
    int64_t rows = smaller(a.row_count, a.slots);
    struct marking marking = marking_new(job, a.slots);
    struct overwrite_arguments k = {
        .rows = indices_view(job, &plan->region.rows, rows),
        .columns = indices_view(job, &plan->region.columns, a.slots),
        .masked_rows = indices_view(job, &plan->masked.rows, plan->write.replace ? rows : 0),
        .masked_columns =
            indices_view(job, &plan->masked.columns, plan->write.replace ? a.slots : 0),
        .marks = marking.marks,
        .clears_region = !plan->write.accum.op,
        .clears_forbidden = plan->write.replace,
        .marks_the_rest = rest};
    struct kernel kernel = {.a = &pattern, .mask = plan->write.mask};
    LAUNCH(job, mark_overwritten, &kernel, a.slots, k);
    return matrix_leave(job, scope, matrix_compact(job, &a, &marking));
}

/* Writes T's entries and leaves all others. Where it can, it does so in a form that tells the
 * write-back that nothing is erased, so that a full output stays full. */
static void merge_in(const struct plan *plan, const struct matrix *t)
{
    const struct matrix *c = &plan->output->stored;
    struct write write = {.accum = plan->write.accum};
    struct mask own = {matrix_pattern(t), false};
    struct matrix source = *t;
    if (!matrix_is_dense(c)) {
        merge_into_sparse(plan->job, plan->output, t, write.accum);
        return;
    }
    if (!write.accum.op && t->iso) {
        struct matrix all = matrix_everywhere(c->height, c->width);
        source = matrix_with_value(&all, t);
        write.mask = &own;
    } else if (!write.accum.op) {
        const GrB_BinaryOp seconds[] = OPS_BY_TYPE(SECOND);
        write.accum.op = (const struct op *)seconds[c->type->code];
        write.mask = write.accum.op ? NULL : &own;
    }
    write_back(plan->job, plan->output, &source, write);
}

static bool is_block_of_full(const struct plan *plan)
{
    const struct matrix *c = &plan->output->stored;
    return c->format == FULL && !c->iso && !plan->output->loan && plan->a.format == FULL &&
           plan->a.type == c->type && plan->a.values != c->values && !plan->write.mask &&
           !plan->write.accum.op;
}

static void copy_block(const struct plan *plan)
{
    struct job *job = plan->job;
    struct matrix c = plan->output->stored;
    c.values = job_unshared(job, c.values);
    struct region_arguments k = region_arguments_for(job, &plan->region);
    struct kernel kernel = {.a = &plan->a, .c = &c, .is_in_place = true};
    job_write(job, c.values);
    LAUNCH(job, place_block, &kernel, plan->a.slots, k);
    object_adopt(job, plan->output, &c);
}

static void assign_to_part(const struct plan *plan)
{
    struct job *job = plan->job;
    const struct matrix *c = &plan->output->stored;
    const struct write *write = &plan->write;
    size_t scope = job_enter(job);
    struct matrix t = matrix_leave(job, scope, arrivals(plan));
    if (!write->replace && (write->accum.op || plan->a.format == FULL)) {
        merge_in(plan, &t);
    } else if (matrix_is_dense(c) && !write->accum.op) {
        const struct region *masked = &plan->masked;
        struct matrix all = matrix_everywhere(masked->rows.count, masked->columns.count);
        struct matrix visited =
            write->replace ? matrix_spread(job, &all, masked) : candidates(plan);
        struct mask written = {overwritten(plan, &visited, false), false};
        write_back(job, plan->output, &t, (struct write){.mask = &written, .mask_applied = true});
    } else {
        struct matrix staying = overwritten(plan, c, true);
        t = matrix_union(job, &staying, &t, write->accum, c->type);
        object_commit(job, plan->output, &t);
    }
}

/* The entries to erase are found from the mask, if that has few, and else from the region's rows.
 */
static void assign_to_delta(const struct plan *plan)
{
    struct job *job = plan->job;
    const struct mask *mask = plan->write.mask;
    struct matrix t = arrivals(plan);
    struct matrix erased = {0};
    if (!plan->write.accum.op && plan->a.format != FULL) {
        if (mask_is_narrower(mask, plan->output->stored.slots)) {
            erased = candidates(plan);
            erased = matrix_masked(job, &erased, mask);
        } else {
            erased = entries_near(job, plan->output, &plan->region);
            erased = overwritten(plan, &erased, false);
        }
    }
    write_to_delta(job, plan->output, &erased, &t, plan->write.accum);
}

/* Two bitmaps may share their flags in one mode and not in the other, and the result's format must
 * not depend on that. */
static bool is_mask_the_pattern_of(const struct plan *plan, const struct matrix *a,
                                   const struct object *owner)
{
    const struct mask *mask = plan->write.mask;
    const struct matrix *m = mask ? &mask->matrix : NULL;
    if (m && m->format == BITMAP && plan->call->mask.object != owner)
        return false;
    return m && !mask->complemented && !m->type && m->starts == a->starts && m->rows == a->rows &&
           m->columns == a->columns && m->present == a->present;
}

/* The two special cases are C<C> = x, and C<A> = A as a search does with each frontier. */
static void assign_to_whole(const struct plan *plan)
{
    const struct matrix *c = &plan->output->stored;
    const struct matrix *a = &plan->a;
    const struct write *write = &plan->write;
    if (a->format == FULL && a->iso && !write->accum.op &&
        is_mask_the_pattern_of(plan, c, plan->output)) {
        struct matrix t = matrix_with_value(c, a);
        write_back(plan->job, plan->output, &t, (struct write){0});
    } else if (a->format != FULL && !write->replace &&
               is_mask_the_pattern_of(plan, a, plan->call->a.object)) {
        merge_in(plan, a);
    } else {
        write_back(plan->job, plan->output, a, *write);
    }
}

void perform_assignment(struct job *job, const struct call *call)
{
    const struct assignment *assignment = call->details;
    bool turned = call->output->by_column;
    struct computation computation = {job, call, turned, NULL, false};
    struct region given = region_of(job, call->lists, (struct operand){call->output, false});
    struct destination to = destination_of(job, region_turned(given, turned));
    struct destination masked = mask_destination(to, assignment->extent, turned);
    struct plan plan = {job,
                        call,
                        call->output,
                        to.region,
                        masked.region,
                        source_in_order(&computation, &to),
                        {.accum = {.op = call->accum, .swap_indices = turned}}};
    struct mask mask;
    if (call->mask.object || call->mask_complemented) {
        mask = mask_in_output(&computation, &masked);
        plan.write.mask = &mask;
        plan.write.replace = call->replace;
        plan.write.masks_itself = call->mask.object == call->output;
    }
    if (!job_ok(job))
        return;
    if (call->is_small_update)
        assign_to_delta(&plan);
    else if (region_is_all(&plan.region))
        assign_to_whole(&plan);
    else if (is_block_of_full(&plan))
        copy_block(&plan);
    else
        assign_to_part(&plan);
}

int64_t assign_work(const struct call *call)
{
    const struct index_lists *lists = call->lists;
    const struct matrix *c = &call->output->stored;
    const struct object *mask = call->mask.object;
    int64_t area = saturating_product(lists->rows.count, lists->columns.count);
    int64_t work = call->a.object && (call->accum || !matrix_is_dense(c))
                       ? call->a.object->stored.slots
                       : area;
    if (mask && !call->mask_complemented)
        work = smaller(work, mask->stored.slots);
    return matrix_is_dense(c) && mask && call->replace ? saturating_sum(work, c->slots) : work;
}

/* The index, if the list is just one on the host and within bounds; or -1. */
static int64_t lone_index(const struct index_list *list, int64_t bound)
{
    if (list->count != 1 || list->vector)
        return -1;
    GrB_Index index = list->array ? list->array[0] : (GrB_Index)list->first;
    return index < (GrB_Index)bound ? (int64_t)index : -1;
}

/* *value = accum(the entry, the scalar), if there is an entry. The operator is a function of two
 * built-in values. */
static GrB_Info accumulate_element(built_in_value *value, const struct call *call, int64_t i,
                                   int64_t j)
{
    const struct scalar *scalar = call_scalar(call);
    const struct op *accum = call->accum;
    const struct type *type = call->output->stored.type;
    built_in_value entry;
    built_in_value terms[3];
    GrB_Info info = object_get(call->output, i, j, &entry);
    if (info != GrB_SUCCESS)
        return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
    cast_value(&terms[0], accum->x, &entry, type);
    cast_value(&terms[1], accum->y, scalar->value, scalar->type);
    ((void (*)(void *, const void *, const void *))accum->function)(&terms[2], &terms[0],
                                                                    &terms[1]);
    cast_value(value, type, &terms[2], accum->z);
    return GrB_SUCCESS;
}

/* One value in the user's memory is set as an element is. */
GrB_Info assign_shortcut(const struct call *call)
{
    const struct scalar *scalar = call_scalar(call);
    const struct op *accum = call->accum;
    struct object *output = call->output;
    const struct type *type = output->stored.type;
    int64_t i = lone_index(&call->lists->rows, object_height(output));
    int64_t j = lone_index(&call->lists->columns, object_width(output));
    if (i < 0 || j < 0 || !scalar || !scalar->value || call->mask.object || call->mask_complemented)
        return GrB_NO_VALUE;
    if (!accum && scalar->type == type)
        return object_set(output, i, j, scalar->value);
    if (!delta_suits(output) || (accum && (!accum->handle.built_in || accum->positional)))
        return GrB_NO_VALUE;
    built_in_value value;
    cast_value(&value, type, scalar->value, scalar->type);
    if (accum)
        CHECK(accumulate_element(&value, call, i, j));
    return object_set(output, i, j, &value);
}
