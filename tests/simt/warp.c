/* What the lanes of a warp compute when they meet. */
#include "stand_in.h"

#define EACH_LANE(lane, lanes) \
    for (uint32_t rest = (lanes), lane; rest && (lane = lowest(rest), true); rest &= rest - 1)

static uint32_t lowest(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static long combine(enum simt_operation operation, long x, long y)
{
    switch (operation) {
    case SIMT_MIN:
        return x < y ? x : y;
    case SIMT_MAX:
        return x > y ? x : y;
    case SIMT_AND:
        return x & y;
    case SIMT_OR:
        return x | y;
    case SIMT_XOR:
        return x ^ y;
    default:
        return x + y;
    }
}

static uint32_t lanes_holding(const struct warp *warp, uint32_t members, long value)
{
    uint32_t holders = 0;
    EACH_LANE(lane, members)
        holders |= (uint32_t)(warp->requests[lane].value == value) << lane;
    return holders;
}

/* Reading a lane that takes no part is allowed, but its value is undefined. */
static long shuffled(const struct warp *warp, uint32_t members, unsigned source)
{
    return members >> source & 1 ? warp->requests[source].value : (long)(~0UL / 255 * POISON);
}

static long common_answer(const struct warp *warp, uint32_t members, enum simt_operation operation)
{
    if (operation == SIMT_BALLOT)
        return members & ~lanes_holding(warp, members, 0);
    long total = warp->requests[lowest(members)].value;
    EACH_LANE(lane, members & (members - 1))
        total = combine(operation, total, warp->requests[lane].value);
    return total;
}

void warp_try_meeting(struct warp *warp, unsigned asker)
{
    const struct request *asked = &warp->requests[asker];
    uint32_t members = asked->mask & warp->alive;
    if (members & ~warp->meeting)
        return;
    EACH_LANE(lane, members)
        if (warp->requests[lane].mask != asked->mask ||
            warp->requests[lane].operation != asked->operation)
            return;

    if (asked->operation == SIMT_SHUFFLE) {
        EACH_LANE(lane, members)
            warp->answers[lane] = shuffled(warp, members, warp->requests[lane].source);
    } else if (asked->operation == SIMT_MATCH) {
        EACH_LANE(lane, members)
            warp->answers[lane] = lanes_holding(warp, members, warp->requests[lane].value);
    } else {
        long answer = common_answer(warp, members, asked->operation);
        EACH_LANE(lane, members)
            warp->answers[lane] = answer;
    }
    warp->meeting &= ~members;
    warp->ready |= members;
}
