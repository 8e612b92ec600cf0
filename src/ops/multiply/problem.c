/* A product's operands, in the orientation and the format that a method takes. */
#include "ops/multiply/planner.h"

struct matrix rows_of(const struct problem *problem, struct operand operand, bool is_a)
{
    struct turned_op multiply = problem->product.multiply;
    struct matrix rows = operand_rows(problem->product.job, operand);
    return matrix_as_input(problem->product.job, &rows,
                           is_a ? op_type_of_a(multiply) : op_type_of_b(multiply),
                           is_a ? op_reads_a(multiply) : op_reads_b(multiply));
}

struct matrix sparse_rows_of(const struct problem *problem, struct operand operand, bool is_a)
{
    struct matrix rows = rows_of(problem, operand, is_a);
    return matrix_as_sparse(problem->product.job, &rows);
}

/* Many rows are better found by position than by search. */
struct matrix indexed_rows_of(const struct problem *problem, struct operand operand, bool is_a,
                              int64_t lookups)
{
    struct matrix rows = sparse_rows_of(problem, operand, is_a);
    if (rows.format == HYPERSPARSE && rows.height / 4 <= lookups)
        return matrix_as(problem->product.job, &rows, SPARSE);
    return rows;
}

const struct expansion *expanded(struct problem *problem)
{
    if (!problem->expansion.starts) {
        struct matrix a = sparse_rows_of(problem, problem->a, true);
        struct matrix b = indexed_rows_of(problem, problem->b, false, a.slots);
        problem->expansion = expansion_of(&problem->product, &a, &b);
    }
    return &problem->expansion;
}
