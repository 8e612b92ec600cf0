/* From the entries that each rank has read to one distributed matrix. Each entry goes to the rank
 * that holds its row, which builds its block as one process builds a whole matrix. The images of a
 * mirrored list are added afterwards, by a transpose, since that sends less than they would. */
#include "io/shares/shares.h"

#include "base/memory.h"
#include "io/assemble.h"
#include "ops/distributed/trade.h"
#include "ops/parts.h"

static GrB_Info deal_list(struct entry_list *list, int64_t *cuts)
{
    struct owned_tuples own;
    struct owned_tuples given = {.type = list->pattern ? NULL : list->type,
                                 .height = list->height,
                                 .width = list->width,
                                 .count = list->count,
                                 .wide = list->wide,
                                 .indices = {list->indices[0], list->indices[1]},
                                 .values = list->values};
    GrB_Info info = deal_tuples(&own, cuts, &given, list->mirrored, true);
    for (int axis = 0; axis < 2; axis++) {
        memory_free(given.indices[axis]);
        list->indices[axis] = own.indices[axis];
    }
    memory_free(given.values);
    list->values = own.values;
    list->count = list->capacity = own.count;
    return info;
}

static GrB_Info mirror(struct object *object, const struct op *both_ways)
{
    const GrB_BinaryOp seconds[] = OPS_BY_TYPE(SECOND);
    const struct op *second = (const struct op *)seconds[object->stored.type->code];
    return run_call(OP_ADD, &(struct call){.name = "build",
                                           .output = object,
                                           .a = {object, false},
                                           .b = {object, true},
                                           .op = both_ways ? both_ways : second});
}

static GrB_Info assemble_edges(struct object **object, struct entry_list *list, const void *repeats)
{
    return assemble(object, list, repeats, true);
}

struct assembler edge_assembler(GrB_BinaryOp repeats)
{
    return (struct assembler){assemble_edges, repeats};
}

GrB_Info assemble_share(struct object **object, struct entry_list *list, bool is_shared,
                        struct assembler assembler)
{
    if (!is_shared)
        return assembler.run(object, list, assembler.context);
    GrB_Info info;
    struct object *made = NULL;
    bool mirrored = list->mirrored;
    int64_t *cuts = memory_new(bytes_for(team.size + 1, sizeof *cuts));
    TRY(cuts ? deal_list(list, cuts) : GrB_OUT_OF_MEMORY);
    list->mirrored = false;
    TRY(assembler.run(&made, list, assembler.context));
    TRY(distribute_as_cut(made, cuts));
    if (mirrored && is_distributed(made))
        TRY(mirror(made, list->both_ways));
    *object = made;
    made = NULL;
done:
    any_object_free(made);
    memory_free(cuts);
    return info;
}

GrB_Info end_sharing(struct object **object, GrB_Info own)
{
    if (own == GrB_SUCCESS && *object && !is_distributed(*object) && object_width(*object) != 1)
        own = distribute(*object);
    GrB_Info info = team_end(own);
    if (info != GrB_SUCCESS) {
        any_object_free(*object);
        *object = NULL;
    }
    return info;
}
