/* The same random calls on Weft and on SuiteSparse:GraphBLAS, in long runs. WEFT_TEST_PEER names
 * its shared library.
 *
 * The peer is not flawless, so where the two differ the oracle decides, and Weft must always agree
 * with it. A misreading of the standard that Weft and the oracle shared would show as many
 * differences in one operation, so those are limited too. WEFT_TEST_VERBOSE=1 lists them. */
#include "oracle/check.h"

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    AGREEMENTS_WANTED = 100000,
    CASES_PER_SUBJECT = 3600,
    CALLS_PER_DIFFERENCE = 100,
    PEER_MAX_BYTES = 1 << 28, /* it sizes some workspace by a dimension, however vast */
    PEER_MAX_SECONDS = 20
};

/* The exit status of the peer's process. The first is what a failure to make arguments gives. */
enum verdict { AGREED, GAVE_UP = EXIT_FAILURE, DIFFERED, VERDICTS };

static struct library peer;
static int verdicts[OPERATIONS][VERDICTS];

static void *modest_malloc(size_t bytes)
{
    return bytes <= PEER_MAX_BYTES ? malloc(bytes) : NULL;
}

static void start_peer(const char *path)
{
    peer.symbols = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    cr_assert_not_null(peer.symbols, "%s", dlerror());
    REQUIRE(API(&peer, GxB_init)(GrB_NONBLOCKING, modest_malloc, NULL, NULL, free));
    GrB_Global global = *(GrB_Global *)library_symbol(&peer, "GrB_GLOBAL");
    REQUIRE(API(&peer, GrB_Global_set_INT32)(global, GxB_JIT_OFF, GxB_JIT_C_CONTROL));
    REQUIRE(API(&peer, GrB_Global_set_INT32)(global, 1, GxB_NTHREADS));
    peer = library_open(peer.symbols);
}

/* The standard casts a mask's values to bool, but the peer looks at their bits. */
static bool masks_by_negative_zero(const struct call *call)
{
    const struct model *mask = call_model(call, MASK);
    if (!mask || call->structural || !type_in(mask->type, FLOATS | COMPLEXES))
        return false;
    EACH_ENTRY(entry, mask)
        if (!value_is_true(entry->value) &&
            (signbit(entry->value.real) || signbit(entry->value.imaginary)))
            return true;
    return false;
}

static enum verdict ask_peer(const struct call *call, const struct model *ours)
{
    struct staged staged = stage(&peer, call);
    GrB_Info info = perform(&staged);
    if (info == GrB_OUT_OF_MEMORY)
        return GAVE_UP;
    const struct model *theirs = object_read(&peer, staged.objects[OUTPUT], call->operands[OUTPUT]);
    if (op_is(call->add, "ANY"))
        ours = oracle_expect(call, theirs);
    const char *difference = models_differ(theirs, ours, tolerance_of(call));
    if (info == GrB_SUCCESS && !difference)
        return AGREED;
    if (getenv("WEFT_TEST_VERBOSE"))
        fprintf(stderr, "  the peer returns %d and differs:%s\n", info,
                difference ? difference : "");
    return DIFFERED;
}

/* The peer crashes on a few calls, so each gets a process. */
static void compare_case(const struct library *weft, const struct call *call)
{
    const struct model *ours = checked_result(weft, call);
    if (masks_by_negative_zero(call))
        return;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        alarm(PEER_MAX_SECONDS);
        _exit((int)ask_peer(call, ours));
    }
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    bool answered = WIFEXITED(status) && WEXITSTATUS(status) < VERDICTS;
    verdicts[call->operation][answered ? WEXITSTATUS(status) : GAVE_UP]++;
}

WEFT_SUITE(peer);

Test(peer, agrees_on_random_calls)
{
    const char *path = getenv("WEFT_TEST_PEER");
    if (!path || !long_tests() || test_path() != PATH_GENERIC)
        cr_skip_test("this is for long runs on the generic path, with WEFT_TEST_PEER set");
    case_begin(0, NULL);
    start_peer(path);
    for (int strategy = WEFT_STRATEGY_AUTO; strategy <= WEFT_STRATEGY_SORT; strategy++)
        for_each_case(draw_multiply, strategy, CASES_PER_SUBJECT, 2, compare_case);
    for (int operation = EWISE_ADD; operation < OPERATIONS; operation++)
        for_each_case(draw_operation, operation, CASES_PER_SUBJECT, 2, compare_case);

    int agreed = 0;
    for (int operation = 0; operation < OPERATIONS; operation++) {
        const int *counts = verdicts[operation];
        cr_log_info("%s: %d agreed, %d differed, and the peer gave up on %d",
                    operation_names[operation], counts[AGREED], counts[DIFFERED], counts[GAVE_UP]);
        cr_expect_leq(counts[DIFFERED], counts[AGREED] / CALLS_PER_DIFFERENCE,
                      "%s differs too often", operation_names[operation]);
        agreed += counts[AGREED];
    }
    cr_log_info("%d calls agreed", agreed);
    if (!getenv("WEFT_TEST_SEED"))
        cr_assert_geq(agreed, AGREEMENTS_WANTED);
}
