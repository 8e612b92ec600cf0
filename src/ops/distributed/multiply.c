/* Products with a distributed matrix. */
#include "ops/distributed/collective.h"

#include "ops/parts.h"

/* With a vector */

/* For each entry of a vector that is worth pulling along a symmetric matrix's rows. */
enum { PLACES_PER_PULLED_ENTRY = 8, PLACES_PER_SEARCHED_ENTRY = 64 };

bool is_vector_product(const struct call *call)
{
    return call->kind == OP_ROW_SUMS || call->kind == OP_MULTIPLY_TRANSPOSED ||
           (call->kind == OP_MULTIPLY && object_width(call->output) == 1 &&
            !is_distributed(call->b.object));
}

/* A symmetric matrix's block is also its transpose's block of columns, so either way is at hand. */
static GrB_Info prefers_own_rows(bool *prefers, const struct call *call, struct object *vector)
{
    int64_t entries;
    *prefers = true;
    if (!vector)
        return GrB_SUCCESS;
    CHECK(object_count(vector, &entries));
    bool is_search = call->mask.object && monoid_stops_early(call->add);
    *prefers = entries >= matrix_area(&vector->stored) /
                              (is_search ? PLACES_PER_SEARCHED_ENTRY : PLACES_PER_PULLED_ENTRY);
    return GrB_SUCCESS;
}

/* Along its own rows, a rank makes whole entries of the result. Across them, it makes a term of
 * any.
 */
GrB_Info multiply_with_vector(struct collective *collective, const struct call *call)
{
    struct call local = *call;
    bool vector_first = call->kind == OP_MULTIPLY_TRANSPOSED;
    struct operand *matrix = vector_first ? &local.b : &local.a;
    const struct distribution *rows = matrix->object->distribution;
    bool along_rows = matrix->transposed == vector_first;
    if (matrix->object->symmetric)
        CHECK(prefers_own_rows(&along_rows, call, (vector_first ? call->a : call->b).object));
    team_insist(along_rows);
    *matrix = (struct operand){rows->block, along_rows == vector_first};

    struct object *t;
    int64_t entries;
    CHECK(keep(collective, object_new(&t, call->add->op->z, object_height(call->output), 1), &t));
    local.output = t;
    local.accum = NULL;
    local.replace = true;
    CHECK(run_locally(local));
    CHECK(object_count(t, &entries));

    struct job job;
    job_begin(&job, HOST);
    struct matrix whole = along_rows ? vector_joined(&job, &t->stored, entries, rows->cuts)
                                     : vector_summed(&job, &t->stored, entries, call->add->op);
    CHECK(end_with_vector(collective, &job, whole, &t));
    return give_whole(collective, call, t);
}

/* With a matrix: in each round, a rank takes the part of A that meets one rank's rows of B, and
 * fetches those of them that it names. So it never holds more than one block of others' rows.
 *
 * For A * B' under a mask, it is the mask's columns that name rows of B, and nothing is transposed.
 */

/* A row with an entry at each column that the block uses. */
static GrB_Info list_columns(struct collective *collective, struct object **list,
                             const struct object *block)
{
    struct job job;
    struct object *pattern;
    const struct type *flag = &built_in_types[TYPE_BOOL];
    job_begin(&job, HOST);
    struct matrix truth = matrix_of_value(&job, flag, &(bool){true});
    CHECK(end_with_block(collective, &job, matrix_with_value(&block->stored, &truth), &pattern));
    CHECK(keep(collective, object_new(list, flag, object_width(block), 1), list));
    return run_locally((struct call){.name = collective->name,
                                     .kind = OP_ROW_SUMS,
                                     .output = *list,
                                     .a = {pattern, true},
                                     .add = (const struct monoid *)GxB_ANY_BOOL_MONOID});
}

static struct matrix listed_rows(struct job *job, const struct matrix *b, const struct matrix *list)
{
    if (list->slots == 0 || !job_ok(job))
        return matrix_empty(job, *b);
    size_t scope = job_enter(job);
    struct region region = {
        {list->columns, list->wide, .rising = true, .count = list->slots, .bound = b->height},
        indices_all(b->width)};
    struct matrix rows = matrix_extract(job, b, &region);
    return matrix_leave(job, scope, matrix_spread(job, &rows, &region));
}

/* Each rank asks the one that is `distance` after it, and answers the one that far before. */
static GrB_Info fetch_rows(struct collective *collective, struct object **fetched,
                           const struct object *own, const struct object *naming, int distance)
{
    struct job job;
    struct object *list;
    int owner = (team.rank + distance) % team.size;
    int asker = (team.rank + team.size - distance) % team.size;
    CHECK(list_columns(collective, &list, naming));
    job_begin(&job, HOST);
    struct matrix wanted = matrix_pattern(&list->stored);
    wanted = matrix_as_sparse(&job, &wanted);
    wanted = matrix_passed_on(&job, &wanted, owner, asker);
    struct matrix rows = listed_rows(&job, &own->stored, &wanted);
    return end_with_block(collective, &job, matrix_passed_on(&job, &rows, asker, owner), fetched);
}

/* The call's b is this rank's block. */
static GrB_Info add_round(struct collective *collective, struct call call, const int64_t *cuts,
                          int distance)
{
    struct job job;
    struct object **naming = call.b.transposed ? &call.mask.object : &call.a.object;
    int owner = (team.rank + distance) % team.size;
    job_begin(&job, HOST);
    struct matrix part =
        matrix_columns_between(&job, &(*naming)->stored, cuts[owner], cuts[owner + 1]);
    CHECK(end_with_block(collective, &job, part, naming));
    if (distance > 0)
        CHECK(fetch_rows(collective, &call.b.object, call.b.object, *naming, distance));
    return run_locally(call);
}

GrB_Info multiply_in_rounds(struct collective *collective, struct object **t,
                            const struct call *call)
{
    struct call local = *call;
    struct part b;
    local.b.transposed &= call->mask.object && !call->mask_complemented;
    CHECK(part_of(collective, &b, operand_turned(call->b, local.b.transposed)));
    const int64_t *cuts = b.cuts;
    if (!cuts)
        CHECK(balanced_cuts(collective, &cuts, b));
    CHECK(block_of(collective, &local.b.object, b, cuts));
    CHECK(new_block(collective, t, call->add->op->z, operand_height(call->a),
                    operand_width(call->b)));
    local.output = *t;
    local.accum = call->add->op;
    local.replace = false;
    for (int distance = 0, count = collective->count; distance < team.size; distance++) {
        CHECK(add_round(collective, local, cuts, distance));
        drop_temporaries(collective, count);
    }
    return GrB_SUCCESS;
}
