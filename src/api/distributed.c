/* The entry points of weft/distributed.h. */
#include "weft/distributed.h"

#include "api/delivery.h"
#include "api/objects.h"
#include "base/machine.h"
#include "ops/distributed/distributed.h"
#include "ops/distributed/team.h"
#include "runtime/device.h"

static GrB_Info check_distributed(const struct object *object)
{
    CHECK(check_any_object(object, RANK_MATRIX, "A"));
    return is_distributed(object) ? GrB_SUCCESS : fail(GrB_INVALID_OBJECT, "A is not distributed");
}

static GrB_Info cut_into_blocks(struct object *object)
{
    if (!is_distributed(object))
        team_expect_call();
    CHECK(check_any_object(object, RANK_MATRIX, "A"));
    CHECK(team_check());
    if (object_width(object) == 1)
        return fail(GrB_INVALID_VALUE,
                    "A has one column, so it is a vector, which each rank holds");
    return is_distributed(object) ? GrB_SUCCESS : distribute(object);
}

GrB_Info weft_distribute(GrB_Matrix A)
{
    return ENTER(A, cut_into_blocks((struct object *)A));
}

static GrB_Info gather(struct object **whole, struct object *object)
{
    if (is_distributed(object))
        team_expect_call();
    CHECK(clear_result(whole));
    CHECK(check_any_object(object, RANK_MATRIX, "A"));
    return (is_distributed(object) ? distributed_gather : object_duplicate)(whole, object);
}

GrB_Info weft_gather(GrB_Matrix *whole, GrB_Matrix A)
{
    return ENTER(NULL, gather((struct object **)whole, (struct object *)A));
}

static GrB_Info own_rows(struct object **copy, GrB_Index *first, GrB_Index *end,
                         const struct object *object)
{
    struct object *block;
    int64_t ends[2];
    if (copy)
        *copy = NULL;
    CHECK(check_distributed(object));
    CHECK(distributed_own_rows(&block, &ends[0], &ends[1], object));
    if (copy)
        CHECK(object_duplicate(copy, block));
    if (first)
        *first = (GrB_Index)ends[0];
    if (end)
        *end = (GrB_Index)ends[1];
    return GrB_SUCCESS;
}

GrB_Info weft_own_rows(GrB_Matrix *block, GrB_Index *first, GrB_Index *end, GrB_Matrix A)
{
    return ENTER(NULL, own_rows((struct object **)block, first, end, (const struct object *)A));
}

/* The message is that of the call that failed, so it is neither cleared nor given this one's name.
 */
GrB_Info weft_agree(GrB_Info own)
{
    return team.size ? team_meet(own) : own;
}

static GrB_Info join(const weft_team *given)
{
    error_clear();
    CHECK(check_pointer(given, "the team"));
    if (!given->all_gather || !given->exchange)
        return fail(GrB_NULL_POINTER, "one of the team's functions is NULL");
    if (given->place < 0 || given->threads < 0 || given->threads > MOST_THREADS)
        return fail(GrB_INVALID_VALUE, "the team's place or threads are out of range");
    CHECK(team_join(given));
    machine_share = (struct machine_share){given->place, given->threads};
    /* A library that is started has its settings already. */
    if (!settings.threads)
        settings.threads = given->threads;
    if (!settings.gpu_id && device_state() == DEVICE_UNTRIED)
        settings.gpu_id = given->place;
    return GrB_SUCCESS;
}

GrB_Info weft_join_team(const weft_team *given)
{
    return api_leave(__func__, NULL, join(given));
}

GrB_Info weft_leave_team(void)
{
    team_leave();
    return GrB_SUCCESS;
}
