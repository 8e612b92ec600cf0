/* Products of sparse matrices: by the engine, or on the host into a pattern that is known. */
#include "blas/products.h"

#include "ops/multiply/methods.h"
#include "runtime/cpu/threads.h"

enum {
    REFILL_SLICE_WORK = 1 << 16, /* terms; fewer would not repay handing a slice out */
    REFILL_MOST_SPREAD = 16 /* columns for each entry; the engine hashes rows that are thinner */
};

struct matrix product_of(struct job *job, struct field field, const struct matrix *a,
                         const struct matrix *b)
{
    struct object left = {.stored = *a};
    struct object right = {.stored = *b};
    struct product product = {.job = job, .multiply.op = field.times, .add = field.plus};
    if (!job_ok(job))
        return matrix_shape(field.type, a->height, b->width);
    struct matrix c = multiply_operands(&product, (struct operand){&left, false},
                                        (struct operand){&right, false});
    object_drop_transpose(&left);
    object_drop_transpose(&right);
    return in_plain_format(job, &c);
}

static struct plain_rows rows_of(struct job *job, const struct matrix *a)
{
    struct view view = matrix_view(job, a);
    return (struct plain_rows){view.starts, view.columns, view.values};
}

static bool suits_refill(const struct matrix *a)
{
    return !a->wide && a->width <= REFILL_MOST_SPREAD * a->slots;
}

static void give_scratch(struct job *job, struct refill_arguments *k, const struct matrix *middle,
                         int workers)
{
    k->places = job_write(job, job_filled(job, workers * k->width, sizeof(int64_t), 0xff));
    if (!middle)
        return;
    k->middle = rows_of(job, middle);
    k->inner_room = middle->width + 1;
    k->sums = job_write(job, job_filled(job, workers * k->inner_room, middle->type->size, 0));
    k->is_met = job_write(job, job_filled(job, workers * k->inner_room, sizeof(uint8_t), 0));
    k->met = host_array(job, workers * k->inner_room, sizeof(uint32_t));
}

bool refill(struct job *job, struct matrix *c, struct field field, const struct matrix *a,
            const struct matrix *middle, const struct matrix *b)
{
    if (job->side != HOST || !job_ok(job) || a->wide || b->wide || !suits_refill(c) ||
        (middle && !suits_refill(middle)))
        return false;
    int64_t work = saturating_product(a->slots, 1 + mean_row_length(middle ? middle : b));
    struct matrix fresh = matrix_with_new_values(job, c, field.type);
    uint8_t faulty = false;
    struct refill_arguments k = {field.traits,         .a = rows_of(job, a),
                                 .b = rows_of(job, b), .c = rows_of(job, &fresh),
                                 .width = c->width,    .faulty = &faulty};
    struct kernel kernel = blas_kernel(k.traits, work);
    kernel.workers = threads_for(work);
    kernel.slice_length = larger(1, c->height / (1 + work / REFILL_SLICE_WORK));
    give_scratch(job, &k, middle, kernel.workers);
    LAUNCH(job, *(middle ? &refill_triple_product : &refill_product), &kernel, c->height, k);
    if (!faulty)
        *c = fresh;
    return !faulty;
}

struct matrix in_plain_format(struct job *job, const struct matrix *a)
{
    struct matrix c = matrix_as(job, a, SPARSE);
    return matrix_expand_iso(job, &c);
}
