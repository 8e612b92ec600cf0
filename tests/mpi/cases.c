#include "cases.h"

enum { PRODUCT_CASES_PER_CASE = 8 };

void for_each_supported_case(int small, int large, case_function *run)
{
    static const enum operation others[] = {
        EWISE_ADD, EWISE_MULT,  EWISE_UNION, APPLY,     APPLY_FIRST, APPLY_SECOND,   APPLY_INDEXED,
        SELECT,    REDUCE_ROWS, REDUCE_ALL,  TRANSPOSE, EXTRACT,     EXTRACT_COLUMN, BUILD};
    for_each_case(draw_multiply, WEFT_STRATEGY_AUTO, small * PRODUCT_CASES_PER_CASE, large, run);
    for (size_t k = 0; k < COUNT_OF(others); k++)
        for_each_case(draw_operation, (int)others[k], small, long_tests() ? large : 0, run);
}

static bool is_wide_matrix(const struct operand *operand)
{
    return operand && operand->kind == MATRIX && operand->model->width != 1;
}

/* A bit for each role. */
static int roles_of_matrices(const struct call *call)
{
    int roles = 0;
    for (int role = 0; role < ROLES; role++)
        roles |= is_wide_matrix(call->operands[role]) << role;
    return roles;
}

bool can_be_distributed(const struct call *call)
{
    return roles_of_matrices(call) != 0;
}

struct staged stage_on_ranks(const struct library *weft, const struct call *call)
{
    settle_for_staging(call);
    struct staged staged = stage(weft, call);
    struct random random = {(uint64_t)(call->variant + call_model(call, OUTPUT)->height)};
    int possible = roles_of_matrices(call);
    int chosen = 0;
    while (!chosen)
        for (int role = 0; role < ROLES; role++)
            chosen |= possible & random_chance(&random, 0.75) << role;
    for (int role = 0; role < ROLES; role++)
        if (chosen >> role & 1)
            REQUIRE(weft_distribute(staged.objects[role]));
    settle_for_call(call);
    return staged;
}

/* The shares are uneven, and that of rank 1 is empty. */
static int64_t first_tuple(const struct call *call, int64_t of_rank)
{
    int64_t place = of_rank == 2 ? 1 : of_rank;
    return of_rank == ranks ? call->update_count
                            : call->update_count * place * place / ((int64_t)ranks * ranks);
}

GrB_Info perform_on_ranks(const struct staged *staged)
{
    struct call call = *staged->call;
    struct staged own = *staged;
    own.call = &call;
    call.update_count = first_tuple(staged->call, rank + 1) - first_tuple(staged->call, rank);
    if (call.update_count)
        call.updates += first_tuple(staged->call, rank);
    return perform(&own);
}

void check_gathered(const struct staged *staged, bool has_run)
{
    const struct call *call = staged->call;
    struct staged gathered = *staged;
    GrB_Matrix wholes[ROLES] = {0};
    settle_for_staging(call);
    for (int role = 0; role < ROLES; role++) {
        if (!is_wide_matrix(call->operands[role]))
            continue;
        REQUIRE(weft_gather(&wholes[role], staged->objects[role]));
        bool is_output = staged->objects[role] == staged->objects[OUTPUT];
        gathered.objects[role] = wholes[is_output ? OUTPUT : role];
    }
    if (has_run)
        check_output(&gathered);
    check_unchanged(&gathered, has_run ? MASK : OUTPUT);
    for (int role = 0; role < ROLES; role++)
        REQUIRE(GrB_free(&wholes[role]));
    settle_for_call(call);
}
