/* The table of operations, and the functions that it names. */
#ifndef OPS_TABLE_H
#define OPS_TABLE_H

#include "ops/ops.h"

/* Returns T, of any format and type, for the shared write-back. */
typedef struct matrix compute_function(struct computation *computation);

/* Does the whole of a call whose result is not written back in that way. */
typedef void perform_function(struct job *job, const struct call *call);

/* About one for each entry read or product formed. The call's objects are finished by then. */
typedef int64_t work_function(const struct call *call);

/* Does a call that concerns little of a large object, or else returns GrB_NO_VALUE. */
typedef GrB_Info shortcut_function(const struct call *call);

/* An operation's part in a fused chain. */
enum fusion { NEVER_FUSED, FUSED_LINK, FUSED_END };

extern const struct operation_row {
    work_function *estimate;
    compute_function *compute; /* either this or the next is NULL */
    perform_function *perform;
    enum fusion fusion;
    bool updates; /* it reads its output even with no mask or accumulator */
    bool streams; /* see streaming/streaming.h */
    shortcut_function *shortcut;
} operations[OPERATIONS];

/* call.c */

bool call_reads_output(const struct call *call);

/* All that is left of a call once it is placed. */
void perform_call(struct job *job, const struct call *call);

compute_function compute_addition, compute_union, compute_intersection, compute_copy,
    compute_application, compute_selection, compute_extraction, compute_kronecker,
    compute_diagonal_matrix, compute_diagonal_vector, compute_concatenation, compute_top,
    compute_extremes, compute_sum, compute_row_sums, compute_product, compute_transposed_product,
    compute_full_product, compute_comparison;

perform_function perform_assignment, perform_resize, perform_reshape, perform_sort,
    perform_sum_to_value, perform_summed_product;

work_function operands_work, work_under_mask, intersection_work, extract_work, assign_work,
    kronecker_work, diagonal_vector_work, concatenation_work, sort_work, row_sums_work,
    multiply_work, comparison_work;

shortcut_function add_shortcut, assign_shortcut, extract_shortcut, resize_shortcut,
    multiply_shortcut;

#endif
