/* Products with a diagonal matrix, whose result has the other operand's pattern. */
#include "common/multiply/by_diagonal.h"

#include "common/structure/rearrange.h"
#include "ops/multiply/methods.h"
#include "ops/parts.h"

bool matrix_is_diagonal(struct job *job, const struct matrix *a)
{
    struct matrix pattern = matrix_pattern(a);
    struct buffer *flag = job_filled(job, 1, sizeof(uint8_t), 0);
    struct flag_arguments k = {job_write(job, flag)};
    LAUNCH(job, find_off_diagonal, &(struct kernel){.a = &pattern}, a->slots, k);
    uint8_t found = true;
    job_fetch(job, &found, flag, 0, sizeof found);
    return !found;
}

struct matrix scale_by_diagonal(const struct product *product, const struct matrix *scaled,
                                const struct matrix *diagonal, bool diagonal_is_a)
{
    struct job *job = product->job;
    bool keeps_all = diagonal->slots == diagonal->width && scaled->format != BITMAP;
    struct matrix list =
        slot_list_new(job, scaled, matrix_shape(product_type(product), 1, 1), keeps_all);
    struct kernel kernel = diagonal_is_a ? product_kernel(product, diagonal, scaled, &list)
                                         : product_kernel(product, scaled, diagonal, &list);
    LAUNCH_PLAIN(job, *(diagonal_is_a ? &scale_rows : &scale_columns), &kernel, scaled->slots);
    return slot_list_placed(job, &list, scaled);
}
