/* Making a distributed matrix of the entries that each rank has listed. */
#include "io/shares/shares.h"

#include "base/memory.h"
#include "io/assemble.h"
#include "ops/distributed/trade.h"
#include "ops/parts.h"

/* An array runs down the columns, and this rank's values follow those of the ranks before it. */
GrB_Info index_own_values(struct entry_list *list)
{
    int64_t place = 0;
    CHECK(team_share(list->count));
    for (int rank = 0; rank < team.rank; rank++)
        place += team.shared[rank];
    struct entry_list indices = {.pattern = true, .wide = list->wide};
    GrB_Info info = entry_list_reserve(&indices, list->count);
    memcpy(list->indices, indices.indices, sizeof list->indices);
    list->capacity = list->count;
    list->values_only = false;
    for (int64_t k = 0; info == GrB_SUCCESS && k < list->count; k++, place++) {
        entry_list_set_index(list, 0, k, (uint64_t)(place % list->height));
        entry_list_set_index(list, 1, k, (uint64_t)(place / list->height));
    }
    return info;
}

static GrB_Info deal_list(struct entry_list *list, int64_t *cuts)
{
    struct owned_tuples own;
    struct owned_tuples given = tuples_of(list);
    given.type = list->pattern ? NULL : list->type;
    GrB_Info info = deal_tuples(&own, cuts, &given, list->mirrored, true);
    take_arrays(list, &given);
    entry_list_free(list);
    take_arrays(list, &own);
    list->count = list->capacity = own.count;
    return info;
}

static GrB_Info mirror_distributed(struct object *object, const struct op *both_ways)
{
    const GrB_BinaryOp seconds[] = OPS_BY_TYPE(SECOND);
    const struct op *second = (const struct op *)seconds[object->stored.type->code];
    return run_call(OP_ADD, &(struct call){.name = "build",
                                           .output = object,
                                           .a = {object, false},
                                           .b = {object, true},
                                           .op = both_ways ? both_ways : second});
}

/* Each entry goes to the rank that holds its row, which builds its block as one process builds a
 * whole matrix. Mirror images are added afterwards, by a transpose, which sends less. */
GrB_Info assemble_shared(struct object **object, struct entry_list *list)
{
    GrB_Info info;
    struct object *made = NULL;
    int64_t *cuts = memory_new(bytes_for(team.size + 1, sizeof *cuts));
    TRY(cuts ? deal_list(list, cuts) : GrB_OUT_OF_MEMORY);
    TRY(assemble_here(&made, list));
    TRY(distribute_as_cut(made, cuts));
    if (list->mirrored && is_distributed(made))
        TRY(mirror_distributed(made, list->both_ways));
    *object = made;
    made = NULL;
done:
    any_object_free(made);
    memory_free(cuts);
    return info;
}
