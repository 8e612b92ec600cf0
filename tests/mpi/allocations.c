/* Failing each allocation of a call in turn, on one rank. All ranks must succeed, or all must say
 * GrB_OUT_OF_MEMORY in the same words and change nothing. */
#include "cases.h"

#include <inttypes.h>

enum { MOST_ENTRIES = 400 };

static int refusals;

typedef GrB_Info attempt(void *context);

/* Calls `attempt` until the victim no longer asks for the allocation that is to fail, or until the
 * call succeeds without it. A quick run takes only every few. */
static void fail_allocations(attempt *run, void (*check_after_failure)(void *), void *context)
{
    static int victim;
    victim = (victim + 1) % ranks;
    for (int64_t skipped = 0;; skipped += long_tests() ? 1 : 1 + skipped / 8 + refusals % 3) {
        if (rank == victim)
            (skipped % 2 ? host_fail_allocation : host_run_out_of_memory)(skipped);
        GrB_Info info = run(context);
        host_fail_allocation(-1);
        check_agreed(info);
        if (info == GrB_SUCCESS)
            return;
        if (info != GrB_OUT_OF_MEMORY)
            case_fail("failing allocation %" PRId64 " gave %d: %s", skipped, info, last_message());
        refusals++;
        if (check_after_failure)
            check_after_failure(context);
    }
}

static GrB_Info perform_case(void *staged)
{
    return perform_on_ranks(staged);
}

static void check_case_unchanged(void *staged)
{
    check_gathered(staged, false);
}

static void fail_in_case(const struct library *weft, const struct call *call)
{
    int64_t entries = 0;
    for (enum role role = OUTPUT; role < ROLES; role++)
        entries += call->operands[role] ? call_model(call, role)->count : 0;
    if (!can_be_distributed(call) || entries > MOST_ENTRIES)
        return;
    struct staged staged = stage_on_ranks(weft, call);
    fail_allocations(perform_case, check_case_unchanged, &staged);
    check_gathered(&staged, true);
    unstage(&staged);
}

static GrB_Info read_graph(void *source)
{
    weft_input input;
    GrB_Info info = weft_read(&input, source, NULL);
    if (info == GrB_SUCCESS)
        OK(weft_input_free(&input));
    return info;
}

/* An algorithm also makes calls on vectors, whose failures only weft_agree passes on. */
static GrB_Info search(void *A)
{
    GrB_Vector levels = NULL;
    GrB_Info info = weft_agree(weft_bfs(&levels, NULL, A, WEFT_UNDIRECTED, 0));
    GrB_Info freed = info < 0 && !levels ? GrB_SUCCESS : GrB_free(&levels);
    return info < 0 ? info : freed;
}

static void fail_on_one_rank(void)
{
    GrB_Matrix A;
    for_each_supported_case(case_count(2, 1, 1, 1), 0, fail_in_case);
    case_begin(0, NULL);
    fail_allocations(read_graph, NULL, "kron:5");
    fail_allocations(read_graph, NULL, "grid2d:4");
    fail_allocations(read_graph, NULL, write_on_first("names.txt", "a b 1\nb c 2\nc a 3\nd a 4\n"));
    fail_allocations(read_graph, NULL, convert_on_first("names.txt", "names.grb"));
    fail_allocations(read_graph, NULL, convert_on_first("names.txt", "names.npz"));
    OK(weft_generate(&A, "grid2d:3", 0));
    fail_allocations(search, NULL, A);
    OK(GrB_free(&A));
    cr_assert(refusals > 100 || getenv("WEFT_TEST_SEED"), "only %d calls failed", refusals);
}

RANKS_TEST(allocations, fail_on_one_rank)
