/* From a vector to a diagonal matrix, and from a matrix's diagonal to a vector. */
#include "common/structure/rearrange.h"
#include "ops/parts.h"
#include "ops/table.h"

struct matrix compute_diagonal_matrix(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    int64_t offset = *(const int64_t *)call->details;
    struct matrix v = operand_rows(job, operand_turned(call->a, true));
    v = matrix_as_sparse(job, &v);
    int64_t size = call->output->stored.height;
    if (v.slots == 0)
        return matrix_empty(job, matrix_shape(v.type, size, size));
    struct matrix like = {.format = HYPERSPARSE, .row_count = v.slots};
    like.rows = job_new(job, v.slots, sizeof(int64_t));
    struct matrix c = matrix_new_sparse(job, matrix_shape(NULL, size, size), &like);
    matrix_allocate_entries(job, &c, v.slots);
    struct matrix pattern = matrix_pattern(&v);
    struct diagonal_arguments k = {computation->turned ? -offset : offset};
    LAUNCH(job, place_diagonal, (&(struct kernel){.a = &pattern, .c = &c}), v.slots, k);
    return matrix_with_values_of(&c, &v);
}

static struct matrix diagonal_of(struct job *job, const struct matrix *a, int64_t offset,
                                 int64_t length)
{
    struct matrix all = matrix_everywhere(1, length);
    if (a->format == FULL && a->iso)
        return matrix_with_value(&all, a);
    struct matrix rows = matrix_row_list(job, a);
    struct matrix list = slot_list_new(job, &rows, *a, false);
    struct diagonal_arguments k = {offset};
    LAUNCH(job, find_diagonal, (&(struct kernel){.a = a, .c = &list}), a->row_count, k);
    return row_list_placed(job, &list, &rows, larger(0, -offset), length);
}

struct matrix compute_diagonal_vector(struct computation *computation)
{
    const struct call *call = computation->call;
    const struct object *a = call->a.object;
    int64_t offset = *(const int64_t *)call->details;
    int64_t length = object_height(call->output);
    if (length == 0)
        return matrix_empty(computation->job, call->output->stored);
    struct matrix v =
        diagonal_of(computation->job, &a->stored, a->by_column ? -offset : offset, length);
    return turned_like_output(computation, &v, true);
}

int64_t diagonal_vector_work(const struct call *call)
{
    return call->a.object->stored.row_count;
}
