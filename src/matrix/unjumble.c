/* Putting each row's entries in order. */
#include "common/structure/order.h"

#include "launch/launch.h"
#include "matrix/matrix.h"

/* Up to here, a slot takes less time to count its place than to pass through a radix sort. */
enum { COUNTED_ROW_MAX = 256 };

/* False if a row has a column twice. */
static bool order_by_counting(struct job *job, struct matrix *c, const struct matrix *a)
{
    size_t scope = job_enter(job);
    uint8_t has_twins = false;
    struct buffer *flag = job_filled(job, 1, 1, 0);
    *c = *a;
    c->wide = needs_wide_columns(a->width);
    matrix_allocate_entries(job, c, a->slots);
    struct order_arguments k = {.flags = job_write(job, flag)};
    LAUNCH(job, place_by_column, (&(struct kernel){.a = a, .c = c, .work = 4 * a->slots}), a->slots,
           k);
    job_fetch(job, &has_twins, flag, 0, 1);
    job_leave(job, scope, c->buffers, has_twins ? 0 : LENGTH(c->buffers));
    return !has_twins;
}

struct matrix matrix_unjumbled(struct job *job, const struct matrix *a)
{
    struct matrix c;
    if (a->width <= INT32_MAX && matrix_row_census(job, a).longest <= COUNTED_ROW_MAX &&
        order_by_counting(job, &c, a))
        return c;
    struct tuples tuples = matrix_tuples(job, a);
    return matrix_build(job, *a, &tuples, NULL);
}
