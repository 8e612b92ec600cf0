/* Making, filling, copying and freeing distributed matrices. */
#include "ops/distributed/collective.h"

#include "base/memory.h"
#include "ops/ops.h"

#include <inttypes.h>

static GrB_Info give_own_rows(struct collective *collective, struct object *object)
{
    const int64_t *cuts;
    struct part part;
    struct object *block;
    int64_t entries;
    CHECK(object_count(object, &entries));
    team_insist(entries);
    insist_on_operand((struct operand){object, false});
    CHECK(part_of(collective, &part, (struct operand){object, false}));
    CHECK(balanced_cuts(collective, &cuts, part));
    CHECK(block_of(collective, &block, part, cuts));
    return give_rows(collective, block, cuts);
}

GrB_Info distribute(struct object *object)
{
    struct collective collective;
    collective_begin(&collective, "distribute");
    return collective_end(&collective, object, give_own_rows(&collective, object));
}

static GrB_Info give_as_block(struct collective *collective, struct object *object,
                              const int64_t *cuts)
{
    struct job job;
    struct object *block;
    CHECK(object_finish(object));
    insist_on_operand((struct operand){object, false});
    job_begin(&job, HOST);
    CHECK(end_with_block(collective, &job, operand_rows(&job, (struct operand){object, false}),
                         &block));
    return give_rows(collective, block, cuts);
}

GrB_Info distribute_as_cut(struct object *object, const int64_t *cuts)
{
    struct collective collective;
    collective_begin(&collective, "distribute");
    return collective_end(&collective, object, give_as_block(&collective, object, cuts));
}

/* collective_end, into a new object like the model. */
static GrB_Info end_with_new(struct collective *collective, struct object **made,
                             const struct object *model, GrB_Info own)
{
    struct object *object = NULL;
    if (own == GrB_SUCCESS)
        own = object_new_like(&object, model, object_height(model), object_width(model));
    GrB_Info info = collective_end(collective, object, own);
    if (info == GrB_SUCCESS)
        *made = object;
    else
        any_object_free(object);
    return info;
}

static GrB_Info give_all_rows(struct collective *collective, const struct object *object)
{
    struct job job;
    job_begin(&job, HOST);
    return end_with_block(collective, &job, matrix_gathered(&job, &object->stored, NULL),
                          &collective->whole);
}

GrB_Info distributed_gather(struct object **whole, struct object *object)
{
    struct collective collective;
    CHECK(check_team(object));
    collective_begin(&collective, "gather");
    return end_with_new(&collective, whole, object, give_all_rows(&collective, object));
}

GrB_Info distributed_duplicate(struct object **copy, struct object *original)
{
    struct collective collective;
    struct distribution *rows = original->distribution;
    CHECK(check_team(original));
    collective_begin(&collective, "duplicate");
    return end_with_new(&collective, copy, original,
                        give_rows(&collective, rows->block, rows->cuts));
}

GrB_Info distributed_own_rows(struct object **block, int64_t *first, int64_t *end,
                              const struct object *object)
{
    CHECK(check_team(object));
    *block = object->distribution->block;
    *first = object->distribution->cuts[team.rank];
    *end = object->distribution->cuts[team.rank + 1];
    return GrB_SUCCESS;
}

GrB_Info distributed_replace_rows(struct object *object, struct object *block)
{
    struct collective collective;
    collective_begin(&collective, "replace");
    return collective_end(&collective, object,
                          give_rows(&collective, block, object->distribution->cuts));
}

GrB_Info distributed_clear(struct object *object)
{
    struct collective collective;
    struct object *block;
    CHECK(check_team(object));
    collective_begin(&collective, "clear");
    GrB_Info info = new_block_like(&collective, &block, object);
    if (info == GrB_SUCCESS)
        info = give_rows(&collective, block, object->distribution->cuts);
    return collective_end(&collective, object, info);
}

GrB_Info any_object_count(struct object *object, int64_t *entries)
{
    if (!is_distributed(object))
        return object_count(object, entries);
    *entries = object->distribution->entries;
    return GrB_SUCCESS;
}

void any_object_free(struct object *object)
{
    if (!object)
        return;
    distribution_free(object->distribution);
    object_free(object);
}

/* Before they leave, so that the message has the caller's own number for the tuple. */
static GrB_Info check_bounds(const struct host_tuples *lists, const struct object *output)
{
    for (int64_t k = 0; k < lists->count; k++) {
        bool bad_row = lists->rows[k] >= (GrB_Index)object_height(output);
        if (bad_row || lists->columns[k] >= (GrB_Index)object_width(output))
            return fail(GrB_INDEX_OUT_OF_BOUNDS,
                        "tuple %" PRId64 " has the index %" PRIu64
                        ", but it must be below %" PRId64,
                        k, (bad_row ? lists->rows : lists->columns)[k],
                        bad_row ? object_height(output) : object_width(output));
    }
    return GrB_SUCCESS;
}

GrB_Info distributed_build(const struct build *build, const struct host_tuples *lists,
                           struct object *scalar)
{
    GrB_Info info;
    struct collective collective;
    struct build local = *build;
    struct owned_tuples given = {.type = scalar ? NULL : lists->type,
                                 .height = object_height(build->output),
                                 .width = object_width(build->output),
                                 .count = lists->count,
                                 .wide = true,
                                 .indices = {lists->rows, lists->columns},
                                 .values = lists->values};
    struct owned_tuples own = {0};
    int64_t *cuts;
    CHECK(check_team(build->output));
    collective_begin(&collective, build->name);
    team_insist(given.type ? (int64_t)given.type->size : 0);
    TRY(check_bounds(lists, build->output));
    TRY(new_cuts(&collective, &cuts));
    TRY(deal_tuples(&own, cuts, &given, false, false));
    TRY(new_block_like(&collective, &local.output, build->output));
    TRY(op_build(
        &local,
        &(struct host_tuples){own.indices[0], own.indices[1], own.values, lists->type, own.count},
        scalar));
    TRY(give_rows(&collective, local.output, cuts));
done:
    memory_free(own.indices[0]);
    memory_free(own.indices[1]);
    memory_free(own.values);
    return collective_end(&collective, build->output, info);
}
