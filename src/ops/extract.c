/* Extract. The region is taken in whichever orientation A is at hand, and only the result, which is
 * usually the smaller, is transposed. */
#include "ops/parts.h"
#include "ops/table.h"

/* The entries that taking the region's rows from the stored matrix passes over. */
static int64_t entries_passed(const struct matrix *a, int64_t rows, int64_t columns)
{
    if (matrix_is_dense(a))
        return saturating_product(rows, columns);
    int64_t row_length = a->slots / larger(a->row_count, 1);
    return saturating_product(smaller(rows, a->row_count), smaller(row_length, columns) + 1);
}

int64_t extract_work(const struct call *call)
{
    const struct index_lists *lists = call->lists;
    const struct object *a = call->a.object;
    bool turned = call->a.transposed != a->by_column;
    int64_t rows = turned ? lists->columns.count : lists->rows.count;
    int64_t columns = turned ? lists->rows.count : lists->columns.count;
    int64_t listed = lists->rows.array || lists->rows.vector ? lists->rows.count : 0;
    return larger(entries_passed(&a->stored, rows, columns), listed);
}

struct matrix compute_extraction(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    struct region region = region_turned(region_of(job, call->lists, call->a), computation->turned);
    struct operand operand = operand_turned(call->a, computation->turned);
    const struct matrix *stored = &operand.object->stored;
    if (mask_is_narrower(computation->mask, extract_work(call))) {
        struct matrix a = operand_rows(job, operand);
        struct matrix where = matrix_pattern(&computation->mask->matrix);
        return matrix_extract_at(job, &a, &region, &where);
    }
    /* A column costs a search in every row, so a program that takes many gets the transpose. */
    if (operand_is_ready(operand) || (region.rows.count == 1 && !matrix_is_dense(stored) &&
                                      operand_deserves_transpose(operand, extract_work(call)))) {
        struct matrix a = operand_rows(job, operand);
        return matrix_extract(job, &a, &region);
    }
    region = region_turned(region, true);
    struct matrix turned = matrix_extract(job, stored, &region);
    return matrix_transpose(job, &turned);
}
