#include "ops/distributed/collective.h"

#include "base/memory.h"
#include "ops/table.h"

#include <string.h>

void collective_begin(struct collective *collective, const char *name)
{
    *collective = (struct collective){.name = name};
    team_begin(name);
}

void distribution_free(struct distribution *distribution)
{
    if (distribution && distribution->block)
        object_free(distribution->block);
    memory_free(distribution);
}

void install(struct object *output, const struct object *result, struct distribution *distribution)
{
    struct job job;
    job_begin(&job, HOST);
    object_adopt(&job, output, &result->stored);
    job_end(&job);
    distribution_free(output->distribution);
    output->by_column = result->by_column;
    output->distribution = distribution;
    output->handle.kind = distribution ? HANDLE_DISTRIBUTED : HANDLE_OBJECT;
}

GrB_Info collective_end(struct collective *collective, struct object *output, GrB_Info own)
{
    GrB_Info info = team_end(own);
    struct distribution *rows = collective->rows;
    if (info == GrB_SUCCESS && (rows || collective->whole))
        install(output, rows ? rows->block : collective->whole, rows);
    else
        distribution_free(rows);
    drop_temporaries(collective, 0);
    while (collective->cut_count)
        memory_free(collective->cuts[--collective->cut_count]);
    return info;
}

GrB_Info keep(struct collective *collective, GrB_Info made, struct object *const *object)
{
    if (made == GrB_SUCCESS)
        collective->temporaries[collective->count++] = *object;
    return made;
}

void drop_temporaries(struct collective *collective, int count)
{
    while (collective->count > count)
        object_free(collective->temporaries[--collective->count]);
}

GrB_Info new_cuts(struct collective *collective, int64_t **cuts)
{
    *cuts = memory_new(bytes_for(team.size + 1, sizeof **cuts));
    collective->cuts[collective->cut_count++] = *cuts;
    return *cuts ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

/* A dense block would take the room of the whole matrix. */
GrB_Info end_with_block(struct collective *collective, struct job *job, struct matrix a,
                        struct object **block)
{
    if (job_ok(job) &&
        job_check(job, keep(collective, object_new(block, a.type, a.height, a.width), block))) {
        (*block)->by_column = false;
        (*block)->policy.allowed = HYPERSPARSE | SPARSE;
        object_commit(job, *block, &a);
    }
    return job_end(job);
}

GrB_Info end_with_vector(struct collective *collective, struct job *job, struct matrix v,
                         struct object **vector)
{
    if (job_ok(job) &&
        job_check(job, keep(collective, object_new(vector, v.type, v.width, 1), vector)))
        object_commit(job, *vector, &v);
    return job_end(job);
}

GrB_Info new_block(struct collective *collective, struct object **block, const struct type *type,
                   int64_t height, int64_t width)
{
    struct job job;
    job_begin(&job, HOST);
    return end_with_block(collective, &job, matrix_empty(&job, matrix_shape(type, height, width)),
                          block);
}

GrB_Info new_block_like(struct collective *collective, struct object **block,
                        const struct object *model)
{
    return new_block(collective, block, model->stored.type, object_height(model),
                     object_width(model));
}

struct call as_copy_of(struct call call, struct object *t)
{
    call.kind = OP_COPY;
    call.a = (struct operand){t, false};
    call.b = (struct operand){0};
    call.lists = NULL;
    return call;
}

GrB_Info run_locally(struct call call)
{
    CHECK(run_call(call.kind, &call));
    return call.output ? object_finish(call.output) : GrB_SUCCESS;
}

static GrB_Info give_column(struct collective *collective, const struct object *block)
{
    struct job job;
    job_begin(&job, HOST);
    struct matrix row = matrix_transpose(&job, &block->stored);
    return end_with_vector(collective, &job, matrix_gathered(&job, &row, NULL), &collective->whole);
}

GrB_Info give_rows(struct collective *collective, struct object *block, const int64_t *cuts)
{
    if (object_width(block) == 1)
        return give_column(collective, block);
    size_t cut_bytes = bytes_for(team.size + 1, sizeof *cuts);
    struct distribution *rows = collective->rows = memory_new(sizeof *rows + cut_bytes);
    if (!rows)
        return GrB_OUT_OF_MEMORY;
    *rows = (struct distribution){.team_number = team.number, .entries = block->stored.entries};
    memcpy(rows->cuts, cuts, cut_bytes);
    CHECK(object_duplicate(&rows->block, block));
    CHECK(team_sum(&rows->entries));
    for (int rank = 0; rank < team.size; rank++)
        rows->largest = larger(rows->largest, team.shared[rank]);
    return GrB_SUCCESS;
}

/* The complement of no mask allows nothing, so all stays unless it is to be replaced. */
bool keeps_output(const struct call *call)
{
    return call_reads_output(call) || (call->mask_complemented && !call->replace);
}

GrB_Info give_whole(struct collective *collective, const struct call *call, struct object *t)
{
    struct object *output = call->output;
    struct object **whole = &collective->whole;
    CHECK(keep(collective,
               keeps_output(call) ? object_duplicate(whole, output)
                                  : object_new_like(whole, output, object_height(output), 1),
               whole));
    struct call copy = as_copy_of(*call, t);
    copy.output = *whole;
    /* T has only what the mask allows, so the mask matters only for what stays. */
    if (!keeps_output(call)) {
        copy.mask.object = NULL;
        copy.mask_complemented = false;
    }
    return run_locally(copy);
}

void insist_on_operand(struct operand operand)
{
    team_insist(is_distributed(operand.object));
    if (!operand.object)
        return;
    team_insist(operand.transposed);
    team_insist(object_height(operand.object));
    team_insist(object_width(operand.object));
    team_insist((int64_t)operand.object->stored.type->size);
}

GrB_Info check_team(const struct object *object)
{
    if (!is_distributed(object) || (team.size && object->distribution->team_number == team.number))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_OBJECT, "a matrix is distributed over a team that has ended");
}
