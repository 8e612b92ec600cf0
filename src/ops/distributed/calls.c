/* Operations on distributed matrices. Most work row by row: once all of their matrices are cut in
 * the same places, each rank makes the same call on its own blocks. */
#include "ops/distributed/collective.h"

#include "base/memory.h"
#include "ops/ops.h"

#include <string.h>

/* A product is worth new cuts once a block has a quarter more than its share. */
enum { SHARES_PER_SPARE = 4 };

enum role { FIRST, SECOND, MASK, OLD_OUTPUT, ROLES };

/* Each rank extracts what it has, and that is then copied like any other operand. */
static GrB_Info extract_own_part(struct collective *collective, struct part *part,
                                 const struct call *call)
{
    struct object *a = call->a.object;
    struct call local = {
        .name = call->name, .kind = OP_EXTRACT, .a = call->a, .lists = call->lists};
    if (is_distributed(a))
        local.a.object = a->distribution->block;
    CHECK(new_block(collective, &local.output, a->stored.type, call->lists->rows.count,
                    call->lists->columns.count));
    *part = (struct part){{local.output, false}, .is_whole = !is_distributed(a)};
    return run_locally(local);
}

/* A part that the call has not, or does not take row by row, stays without an object. */
static GrB_Info take_parts(struct collective *collective, struct part *parts,
                           const struct call *call)
{
    bool is_extract = call->kind == OP_EXTRACT;
    const struct operand operands[ROLES] = {
        {is_extract ? NULL : call->a.object, call->a.transposed},
        {call->kind == OP_MULTIPLY ? NULL : call->b.object, call->b.transposed},
        call->mask,
        {keeps_output(call) ? call->output : NULL, false}};
    for (int role = 0; role < ROLES; role++)
        if (operands[role].object)
            CHECK(part_of(collective, &parts[role], operands[role]));
    return is_extract ? extract_own_part(collective, &parts[FIRST], call) : GrB_SUCCESS;
}

static bool is_lopsided(const struct distribution *rows)
{
    int64_t share = rows->entries / team.size;
    return rows->largest > share + share / SHARES_PER_SPARE;
}

static GrB_Info choose_cuts(struct collective *collective, const int64_t **cuts,
                            const struct part *parts, const struct call *call)
{
    if (call->kind == OP_MULTIPLY && parts[FIRST].cuts && is_lopsided(call->a.object->distribution))
        return balanced_cuts(collective, cuts, parts[FIRST]);
    /* The cuts of an empty output were made for no entries. */
    bool output_counts = parts[OLD_OUTPUT].cuts && call->output->distribution->entries > 0;
    for (int role = 0; role < (output_counts ? ROLES : OLD_OUTPUT); role++)
        if ((*cuts = parts[role].cuts))
            return GrB_SUCCESS;
    return balanced_cuts(collective, cuts, parts[FIRST]);
}

static bool are_same(struct operand a, struct operand b)
{
    return a.object == b.object && a.transposed == b.transposed;
}

static GrB_Info take_blocks(struct collective *collective, struct operand *blocks,
                            const struct part *parts, const int64_t *cuts)
{
    for (int role = 0; role < ROLES; role++) {
        for (int earlier = 0; earlier < role; earlier++)
            if (are_same(parts[earlier].operand, parts[role].operand))
                blocks[role] = blocks[earlier];
        if (parts[role].operand.object && !blocks[role].object)
            CHECK(block_of(collective, &blocks[role].object, parts[role], cuts));
    }
    return GrB_SUCCESS;
}

/* Makes the call on blocks, into a new one that starts as `old`, if there is such a block. */
static GrB_Info write_block(struct collective *collective, struct call local, struct object *old,
                            const int64_t *cuts)
{
    const struct object *output = local.output;
    CHECK(old ? keep(collective, object_duplicate(&local.output, old), &local.output)
              : new_block_like(collective, &local.output, output));
    CHECK(run_locally(local));
    return give_rows(collective, local.output, cuts);
}

static GrB_Info run_by_rows(struct collective *collective, const struct call *call)
{
    struct part parts[ROLES] = {0};
    struct operand blocks[ROLES] = {0};
    const int64_t *cuts;
    CHECK(take_parts(collective, parts, call));
    CHECK(choose_cuts(collective, &cuts, parts, call));
    CHECK(take_blocks(collective, blocks, parts, cuts));

    struct call local = *call;
    struct object *t = NULL;
    local.a = blocks[FIRST];
    local.b = call->kind == OP_MULTIPLY ? call->b : blocks[SECOND];
    local.mask = blocks[MASK];
    if (is_distributed(local.b.object)) {
        CHECK(multiply_in_rounds(collective, &t, &local));
        if (!keeps_output(call) && t->stored.type == call->output->stored.type)
            return give_rows(collective, t, cuts);
    } else if (call->kind == OP_EXTRACT) {
        t = local.a.object;
    }
    return write_block(collective, t ? as_copy_of(local, t) : local, blocks[OLD_OUTPUT].object,
                       cuts);
}

/* A scalar with the sum of all ranks' entries, or with no entry. */
static GrB_Info sum_over_ranks(struct collective *collective, struct object **sum,
                               const struct call *call)
{
    struct job job;
    CHECK(keep(collective, object_new(sum, call->add->op->z, 1, 1), sum));
    CHECK(run_locally((struct call){.name = call->name,
                                    .kind = OP_SUM,
                                    .output = *sum,
                                    .a.object = call->a.object->distribution->block,
                                    .add = call->add}));
    job_begin(&job, HOST);
    struct matrix own = matrix_as_sparse(&job, &(*sum)->stored);
    return end_with_vector(collective, &job, matrix_gathered(&job, &own, call->add->op), sum);
}

static GrB_Info sum_to_scalar(struct collective *collective, const struct call *call)
{
    struct object *sum;
    CHECK(sum_over_ranks(collective, &sum, call));
    return give_whole(collective, call, sum);
}

/* The user's value changes only once all ranks have succeeded. */
static GrB_Info sum_to_value(struct collective *collective, const struct call *call)
{
    GrB_Info info;
    const struct value_place *place = call->details;
    struct value_place aside = {memory_copy(place->value, place->type->size), place->type};
    struct call local = *call;
    local.details = &aside;
    TRY(aside.value ? sum_over_ranks(collective, &local.a.object, call) : GrB_OUT_OF_MEMORY);
    TRY(run_locally(local));
done:
    info = collective_end(collective, NULL, info);
    if (info == GrB_SUCCESS && aside.value)
        memcpy(place->value, aside.value, place->type->size);
    memory_free(aside.value);
    return info;
}

typedef GrB_Info method(struct collective *collective, const struct call *call);

static method *method_for(const struct call *call)
{
    switch (call->kind) {
    case OP_ADD:
    case OP_UNION:
    case OP_INTERSECT:
    case OP_COPY:
    case OP_APPLY:
    case OP_SELECT:
    case OP_EXTRACT:
    case OP_MULTIPLY:
    case OP_MULTIPLY_TRANSPOSED:
    case OP_ROW_SUMS:
        return is_vector_product(call) ? multiply_with_vector : run_by_rows;
    case OP_SUM:
        return sum_to_scalar;
    case OP_SUM_TO_VALUE:
        return sum_to_value;
    default:
        return NULL;
    }
}

GrB_Info run_distributed(struct call *call)
{
    struct collective collective;
    const struct operand operands[] = {{call->output, false}, call->mask, call->a, call->b};
    method *run = method_for(call);
    if (!run)
        return fail(GrB_NOT_IMPLEMENTED,
                    "a matrix is distributed, which this call does not support; gather it first");
    for (size_t k = 0; k < LENGTH(operands); k++)
        CHECK(check_team(operands[k].object));
    collective_begin(&collective, call->name);
    for (size_t k = 0; k < LENGTH(operands); k++)
        insist_on_operand(operands[k]);
    team_insist(keeps_output(call));
    team_insist(call->add ? (int64_t)call->add->op->z->size : 0);
    GrB_Info info = run(&collective, call);
    return run == sum_to_value ? info : collective_end(&collective, call->output, info);
}
