/* Putting several edge lists on the union of their vertices, so that they can be combined. */
#include "io/edges/ids.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/assemble.h"

struct renumbering {
    const weft_input *old;
    const weft_ids *ids;
};

static const char *name_of(const weft_ids *ids, int64_t vertex)
{
    return ids->chars ? ids_name(ids, vertex) : NULL;
}

static void append_id(weft_ids *to, const weft_ids *from, int64_t vertex)
{
    to->keys[to->count++] = from->chars ? to->char_count : from->keys[vertex];
    if (from->chars)
        to->char_count =
            (size_t)(stpcpy(to->chars + to->char_count, name_of(from, vertex)) + 1 - to->chars);
}

/* NULL if memory runs out. */
static weft_ids *union_of(const weft_ids *a, const weft_ids *b)
{
    weft_ids *ids = ids_new(a->count + b->count, a->char_count + b->char_count);
    if (!ids)
        return NULL;
    ids->count = 0;
    ids->char_count = 0;
    for (int64_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count   ? 1
                    : j == b->count ? -1
                                    : ids_compare(a, i, b->keys[j], name_of(b, j));
        append_id(ids, order <= 0 ? a : b, order <= 0 ? i : j);
        i += order <= 0;
        j += order >= 0;
    }
    return ids;
}

void find_places(uint64_t *places, const weft_ids *some, const weft_ids *all)
{
    for (int64_t k = 0, vertex = 0; k < some->count; places[k++] = (uint64_t)vertex)
        while (ids_compare(all, vertex, some->keys[k], name_of(some, k)) < 0)
            vertex++;
}

static struct matrix renumbered(struct job *job, const struct object *object, const void *source)
{
    const struct renumbering *renumbering = source;
    const weft_input *old = renumbering->old;
    struct matrix a =
        operand_rows(job, (struct operand){(struct object *)old->matrix, object->by_column});
    struct tuples tuples = matrix_tuples(job, &a);
    uint64_t *places = job_write(job, job_new(job, old->ids->count, sizeof *places));
    struct entry_list list = {
        .wide = true,
        .count = tuples.values.slots,
        .indices = {job_write(job, tuples.rows), job_write(job, tuples.columns)}};
    if (job_ok(job)) {
        find_places(places, old->ids, renumbering->ids);
        entry_list_renumber(&list, places);
    }
    return matrix_build(job, object->stored, &tuples, NULL);
}

static GrB_Info renumber(weft_input *made, const weft_input *input, const weft_ids *ids)
{
    struct object *old = (struct object *)input->matrix;
    CHECK(check_handle(old, HANDLE_OBJECT, "an input's matrix"));
    if (object_height(old) != input->ids->count || object_width(old) != input->ids->count)
        return fail(GrB_DIMENSION_MISMATCH, "an input's matrix no longer has the size of its ids");
    CHECK(object_finish(old));
    CHECK(gather_ids(&made->ids, ids));
    if (ids->count == input->ids->count)
        return object_duplicate((struct object **)&made->matrix, old);
    return fill_on_host((struct object **)&made->matrix,
                        matrix_shape(old->stored.type, ids->count, ids->count), renumbered,
                        &(struct renumbering){input, ids});
}

GrB_Info gather_ids(weft_ids **all, const weft_ids *more)
{
    if (*all && (*all)->count && !(*all)->chars != !more->chars)
        return fail(GrB_DOMAIN_MISMATCH, "one edge list has names for ids and another has numbers; "
                                         "give --names to take them all as names");
    weft_ids *wider = union_of(more, *all ? *all : &(weft_ids){0});
    memory_free(*all);
    *all = wider;
    return wider ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

static GrB_Info share_ids(weft_input *inputs, int count)
{
    GrB_Info info = GrB_SUCCESS;
    weft_ids *all = NULL;
    CHECK(check_pointer(inputs, "the list of inputs"));
    weft_input *others = memory_new_zeroed(bytes_for(larger(count, 0), sizeof *others));
    if (!others)
        return GrB_OUT_OF_MEMORY;
    for (int k = 0; k < count; k++)
        if (inputs[k].ids)
            TRY(gather_ids(&all, inputs[k].ids));
    for (int k = 0; k < count; k++)
        if (all && inputs[k].ids)
            TRY(renumber(&others[k], &inputs[k], all));
    for (int k = 0; k < count; k++) {
        weft_input old = inputs[k];
        if (old.ids) {
            inputs[k].matrix = others[k].matrix;
            inputs[k].ids = others[k].ids;
            others[k] = old;
        }
    }
done:
    for (int k = 0; k < count; k++)
        input_free(&others[k]);
    memory_free(others);
    memory_free(all);
    return info;
}

GrB_Info weft_share_ids(weft_input *inputs, int count)
{
    return ENTER(NULL, share_ids(inputs, count));
}
