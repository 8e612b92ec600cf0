/* Random indices for extract and assign. */
#include "draw.h"

struct selection single_index(struct draw *draw, struct axis axis)
{
    GrB_Index *list = scratch_new(1, sizeof *list);
    *list = (GrB_Index)axis_index(axis, random_between(draw->random, 0, axis.used - 1));
    return (struct selection){LIST, 1, .list = list};
}

/* In order, shuffled or, where that is allowed, with repeats. */
static struct selection draw_list(struct draw *draw, struct axis axis, int64_t most, bool repeats)
{
    struct random *random = draw->random;
    int64_t count = axis.used;
    if (random_chance(random, 0.75))
        count = random_between(random, draw->scale == LARGE ? count / 2 : 0, count);
    count = count < most ? count : most;
    GrB_Index *list = scratch_new(count, sizeof *list);
    for (int64_t k = 0, listed = 0; listed < count; k++)
        if (random_between(random, 0, axis.used - k - 1) < count - listed)
            list[listed++] = (GrB_Index)axis_index(axis, k);
    bool repeating = repeats && random_chance(random, 0.4);
    for (int64_t k = 1; repeating && k < count; k++)
        if (random_chance(random, 0.3))
            list[k] = list[k - 1];
    bool shuffled = random_chance(random, 0.6);
    for (int64_t k = 1; shuffled && k < count; k++) {
        int64_t other = random_between(random, 0, k);
        GrB_Index index = list[other];
        list[other] = list[k];
        list[k] = index;
    }
    return (struct selection){LIST, count, .list = list};
}

/* A range whose end comes before its beginning is empty. */
struct selection draw_selection(struct draw *draw, struct axis axis, int64_t most, bool repeats)
{
    struct random *random = draw->random;
    struct selection selection = {
        RANDOM_PICK(random, ((enum form[]){ALL, ALL, RANGE, STRIDE, BACKWARDS})), axis.size,
        .step = 1};
    if (random_chance(random, 0.4))
        return draw_list(draw, axis, most, repeats);
    if (selection.form != ALL && axis.used == 0)
        selection.form = ALL;
    if (selection.form != ALL) {
        int64_t low = axis_index(axis, random_between(random, 0, axis.used / 2));
        int64_t high = axis_index(axis, random_between(random, axis.used / 3, axis.used - 1));
        int64_t stride = selection.form == RANGE ? 1 : random_between(random, 1, 3);
        bool backwards = selection.form == BACKWARDS;
        selection.begin = backwards ? high : low;
        selection.end = backwards ? low : high;
        selection.step = backwards ? -stride : stride;
        selection.count = high < low ? 0 : (high - low) / stride + 1;
    }
    return selection.count <= most ? selection : draw_list(draw, axis, most, repeats);
}

struct axis selected_axis(struct selection selection, struct axis whole)
{
    return (struct axis){selection.count,
                         selection.count < whole.used ? selection.count : whole.used};
}
