/* Failing each allocation of a call in turn, for every operation and strategy. The call must either
 * succeed or say GrB_OUT_OF_MEMORY, change nothing and succeed when tried again. Nothing may leak.
 */
#include "oracle/check.h"
#include "simt/simt.h"
#include "support/allocator.h"

#include <inttypes.h>

enum { FEWEST_ENTRIES = 8, MOST_ENTRIES = 400, SEEDS_EACH = 16 };

COUNTED_SUITE(allocations);

/* The memory under test. */
static struct {
    void (*fail_once)(int64_t skipped);
    void (*run_out)(int64_t skipped);
    int64_t (*requests)(void);
    int64_t (*live)(void);
} memory;

static int refusals;

/* Whether the call asked for the allocation that was to fail. */
static bool survive_failure(const struct library *weft, const struct call *call, int64_t skipped,
                            void (*arm)(int64_t))
{
    settle_for_staging(call);
    struct staged staged = stage(weft, call);
    settle_for_call(call);
    int64_t earlier = memory.requests();
    arm(skipped);
    GrB_Info info = perform(&staged);
    arm(-1);
    bool reached = memory.requests() - earlier > skipped;
    if (info != GrB_SUCCESS) {
        if (info != GrB_OUT_OF_MEMORY || !reached)
            case_fail("failing allocation %" PRId64 " gave %d: %s", skipped, info, last_message());
        refusals++;
        settle_for_staging(call);
        /* SET_ELEMENTS is many calls, of which the earlier ones have succeeded. */
        if (call->operation != SET_ELEMENTS)
            check_unchanged(&staged, OUTPUT);
        settle_for_call(call);
        REQUIRE(perform(&staged));
    }
    settle_for_staging(call);
    check_output(&staged);
    check_unchanged(&staged, MASK);
    unstage(&staged);
    return reached;
}

static void fail_each_allocation(const struct library *weft, const struct call *call)
{
    /* A first run compiles the kernels, which stay. */
    check_case(weft, call);
    int64_t live = memory.live();
    for (int64_t skipped = 0; survive_failure(weft, call, skipped, memory.run_out); skipped++) {
        survive_failure(weft, call, skipped, memory.fail_once);
        if (memory.live() != live)
            case_fail("failing allocation %" PRId64 " leaks %" PRId64 " blocks", skipped,
                      memory.live() - live);
    }
}

static bool is_representative(const struct call *call, uint64_t seed)
{
    int64_t entries = call->update_count;
    for (int role = 0; role < ROLES; role++)
        entries += call->operands[role] ? call->operands[role]->model->count : 0;
    if (call->strategy != WEFT_STRATEGY_AUTO && seed % 2 == 0 && !call->kernel)
        return false;
    int64_t computed = oracle_compute(call)->count;
    return (call->operands[MASK] || !call->complemented) && computed > 0 &&
           entries >= FEWEST_ENTRIES && entries + computed <= MOST_ENTRIES;
}

/* Subjects from OPERATIONS on are strategies, and their even seeds are built for them. The first
 * candidates are cases that the other tests compile anyway. */
static struct call *draw_representative(int subject, uint64_t seed)
{
    for (uint64_t candidate = seed * SEEDS_EACH + seed % 2;; candidate += 2) {
        struct call *call = subject < OPERATIONS ? draw_operation(subject, candidate)
                                                 : draw_multiply(subject - OPERATIONS, candidate);
        if (is_representative(call, seed))
            return call;
    }
}

static void fail_every_subject(void)
{
    int cases = case_count(6, 1, 1, 1);
    for (int subject = EWISE_ADD; subject <= OPERATIONS + WEFT_STRATEGY_SORT; subject++) {
        refusals = 0;
        for_each_case(draw_representative, subject, cases, 0, fail_each_allocation);
        bool stays_at_home = subject == SET_ELEMENTS && memory.live != host_live_allocations;
        cr_assert(refusals > 0 || few_tests() || stays_at_home,
                  "subject %d never ran out of memory", subject);
    }
}

Test(allocations, on_the_host)
{
    memory.fail_once = host_fail_allocation;
    memory.run_out = host_run_out_of_memory;
    memory.requests = host_allocations;
    memory.live = host_live_allocations;
    fail_every_subject();
}

Test(allocations, on_the_device)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in can fail a chosen allocation");
    memory.fail_once = STAND_IN(weft_simt_fail_allocation);
    memory.run_out = STAND_IN(weft_simt_run_out_of_memory);
    memory.requests = STAND_IN(weft_simt_allocations);
    memory.live = STAND_IN(weft_simt_live_allocations);
    fail_every_subject();
}
