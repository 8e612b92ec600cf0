/* Bringing an operand's rows to the ranks that are to work on them. */
#include "ops/distributed/collective.h"

#include <string.h>

GrB_Info part_of(struct collective *collective, struct part *part, struct operand operand)
{
    struct object *object = operand.object;
    if (!is_distributed(object)) {
        *part = (struct part){operand, .is_whole = true};
        return object_finish(object);
    }
    struct distribution *rows = object->distribution;
    *part = (struct part){{rows->block, false}, .cuts = rows->cuts};
    if (!operand.transposed || object->symmetric)
        return GrB_SUCCESS;
    part->cuts = NULL;
    CHECK(new_block(collective, &part->operand.object, object->stored.type, object_width(object),
                    object_height(object)));
    return run_locally((struct call){.name = collective->name,
                                     .kind = OP_COPY,
                                     .output = part->operand.object,
                                     .a = {rows->block, true}});
}

GrB_Info balanced_cuts(struct collective *collective, const int64_t **cuts, struct part part)
{
    struct job job;
    int64_t *made;
    CHECK(new_cuts(collective, &made));
    *cuts = made;
    job_begin(&job, HOST);
    struct matrix rows = operand_rows(&job, part.operand);
    cut_by_matrix(&job, made, &rows);
    return job_end(&job);
}

GrB_Info block_of(struct collective *collective, struct object **block, struct part part,
                  const int64_t *cuts)
{
    struct job job;
    if (part.cuts && memcmp(part.cuts, cuts, bytes_for(team.size + 1, sizeof *cuts)) == 0) {
        *block = part.operand.object;
        return GrB_SUCCESS;
    }
    job_begin(&job, HOST);
    struct matrix rows = operand_rows(&job, part.operand);
    rows = part.is_whole ? matrix_rows_between(&job, &rows, cuts[team.rank], cuts[team.rank + 1])
                         : matrix_dealt(&job, &rows, cuts);
    return end_with_block(collective, &job, rows, block);
}
