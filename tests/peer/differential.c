/* The same random calls on Weft and on SuiteSparse:GraphBLAS, in long runs. WEFT_TEST_PEER names
 * its shared library.
 *
 * The peer is not flawless, so where the two differ the oracle decides, and Weft must always agree
 * with it. A misreading of the standard that Weft and the oracle shared would show as many
 * differences in one operation, so those are limited too. WEFT_TEST_VERBOSE=1 lists them. */
#include "oracle/check.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    AGREEMENTS_WANTED = 100000,
    CASES_PER_SUBJECT = 3800,
    CALLS_PER_DIFFERENCE = 100,
    PEER_MAX_BYTES = 1 << 28,      /* it sizes some workspace by a dimension, however vast */
    CASE_MAX_MICROSECONDS = 500000 /* of processor time; it walks some vast ranges */
};

enum verdict { AGREED, GAVE_UP, DIFFERED, VERDICTS };

static struct library peer;

/* Shared between the test and its children. */
static volatile struct {
    uint64_t seed;
    int verdicts[OPERATIONS][VERDICTS];
} * progress;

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

static bool is_vast_range(const struct selection *selection)
{
    return selection->form != ALL && selection->count > 1 << 24;
}

/* As of version 9.4.5, it also misreads the scalar of a select that casts its entries, refuses a
 * Kronecker product with a side of exactly 2^60, and walks every index of a vast range to assign to
 * it. */
static bool peer_is_known_to_fail(const struct call *call)
{
    const struct model *c = call_model(call, OUTPUT);
    if (call->operation == SELECT && !op_has(call->op, POSITIONAL) &&
        call_model(call, INPUT_A)->type != call->op.type)
        return true;
    if (call->operation == KRONECKER && (c->height == 1LL << 60 || c->width == 1LL << 60))
        return true;
    if (call->operation >= ASSIGN && (is_vast_range(&call->rows) || is_vast_range(&call->columns)))
        return true;
    return masks_by_negative_zero(call);
}

static enum verdict ask_peer(const struct call *call, const struct model *ours)
{
    struct staged staged = stage(&peer, call);
    GrB_Info info = perform(&staged);
    const struct model *theirs = object_read(&peer, staged.objects[OUTPUT], call->operands[OUTPUT]);
    unstage(&staged);
    if (info == GrB_OUT_OF_MEMORY)
        return GAVE_UP;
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

static const struct call *next_call(drawer *draw, int subject)
{
    scratch_clear();
    const struct call *call = draw(subject, progress->seed);
    case_begin(progress->seed, call);
    return call;
}

static void compare_until(uint64_t end, const struct library *weft, drawer *draw, int subject)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (; progress->seed < end; progress->seed++) {
        const struct call *call = next_call(draw, subject);
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = CASE_MAX_MICROSECONDS},
                  NULL);
        const struct model *ours = checked_result(weft, call);
        if (!peer_is_known_to_fail(call))
            progress->verdicts[call->operation][ask_peer(call, ours)]++;
    }
}

/* The peer crashes on a few calls, so a child does the work. The case that ends a child is run
 * again here on Weft alone, which fails the test if Weft was to blame. */
static void compare_subject(const struct library *weft, drawer *draw, int subject)
{
    const char *only = getenv("WEFT_TEST_SEED");
    progress->seed = only ? strtoull(only, NULL, 10) : 0;
    uint64_t end = only ? progress->seed + 1 : CASES_PER_SUBJECT;
    for (; progress->seed < end; progress->seed++) {
        pid_t child = fork();
        if (child == 0) {
            compare_until(end, weft, draw, subject);
            _exit(EXIT_SUCCESS);
        }
        cr_assert(child > 0 && waitpid(child, NULL, 0) == child);
        if (progress->seed < end) {
            const struct call *call = next_call(draw, subject);
            check_case(weft, call);
            progress->verdicts[call->operation][GAVE_UP]++;
        }
    }
}

WEFT_SUITE(peer);

Test(peer, agrees_on_random_calls)
{
    const char *path = getenv("WEFT_TEST_PEER");
    if (!path || !long_tests() || test_path() != PATH_GENERIC)
        cr_skip_test("this is for long runs on the generic path, with WEFT_TEST_PEER set");
    case_begin(0, NULL);
    start_peer(path);
    struct library weft = library_open(RTLD_DEFAULT);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert(progress != MAP_FAILED);
    for (int strategy = WEFT_STRATEGY_AUTO; strategy <= WEFT_STRATEGY_SORT; strategy++)
        compare_subject(&weft, draw_multiply, strategy);
    for (int operation = EWISE_ADD; operation < OPERATIONS; operation++)
        compare_subject(&weft, draw_operation, operation);
    library_close(&weft);

    int agreed = 0;
    for (int operation = 0; operation < OPERATIONS; operation++) {
        const volatile int *counts = progress->verdicts[operation];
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
