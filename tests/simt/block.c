/* Runs a grid, a block at a time, each thread on a fiber. A thread runs until it must wait, and a
 * warp until all its lanes must, so some get far ahead and a missing barrier shows. The order is
 * random but the same in every run. */
#include "fiber.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The odd size spreads the tops of the stacks over the cache. */
enum { STACK_BYTES = (128 << 10) + 5 * 64 };

struct launch launch;
_Alignas(16) unsigned char simt_dynamic_shared[MAX_SHARED_BYTES];

static _Alignas(64) char stacks[MAX_THREADS][STACK_BYTES];

static struct {
    struct fiber host;
    struct fiber threads[MAX_THREADS];
    struct warp warps[MAX_THREADS / LANES];
    unsigned warp_count;
    unsigned alive;
    unsigned at_barrier;
    int votes;
    int last_votes;
    bool deadlocked;
    bool failed;
} block;

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static unsigned random_lane(uint32_t lanes)
{
    uint32_t from_there = lanes & (UINT32_MAX << random_below(LANES));
    return (unsigned)__builtin_ctz(from_there ? from_there : lanes);
}

static struct span stack_of(unsigned thread)
{
    return (struct span){stacks[thread], STACK_BYTES};
}

static void switch_to(struct fiber *from, unsigned thread)
{
    launch.place.thread = thread;
    launch.stack = stack_of(thread);
    if (from != &block.threads[thread])
        fiber_switch(from, &block.threads[thread]);
}

static unsigned next_warp(unsigned warp)
{
    return warp + 1 < block.warp_count ? warp + 1 : 0;
}

/* Prefers a lane of the given warp. If all threads wait, one of them is woken to say for what. */
static unsigned take_ready_thread(unsigned warp)
{
    if (!block.warps[warp].ready)
        warp = random_below(block.warp_count);
    for (unsigned tried = 0; tried < block.warp_count && !block.warps[warp].ready; tried++)
        warp = next_warp(warp);
    if (!block.warps[warp].ready) {
        block.deadlocked = true;
        while (!block.warps[warp].meeting)
            warp = next_warp(warp);
        return warp * LANES + random_lane(block.warps[warp].meeting);
    }
    unsigned lane = random_lane(block.warps[warp].ready);
    block.warps[warp].ready &= ~(1U << lane);
    return warp * LANES + lane;
}

static void give_way(unsigned preferred_warp)
{
    switch_to(&block.threads[launch.place.thread], take_ready_thread(preferred_warp));
}

static void return_to_host(void)
{
    fiber_switch(&block.threads[launch.place.thread], &block.host);
}

void thread_fault(const char *format, ...)
{
    char report[4096] = "";
    FILE *out = fmemopen(report, sizeof report - 1, "w");
    if (out) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(out, format, arguments);
        va_end(arguments);
        module_print_stack(out, launch.function->module);
        fclose(out);
    }
    fault("%s, block %u of %u, thread %u of %u: %s", launch.function->name, launch.place.block,
          launch.place.blocks, launch.place.thread, launch.place.threads, report);
    block.failed = true;
    return_to_host();
    abort();
}

void simt_trap(const char *cause)
{
    thread_fault("%s", cause);
}

struct simt_place simt_place(void)
{
    return launch.place;
}

void simt_yield(void)
{
    if (random_below(4))
        return;
    block.warps[launch.place.thread / LANES].ready |= 1U << launch.place.thread % LANES;
    give_way(random_below(block.warp_count));
}

long simt_meet(enum simt_operation operation, unsigned mask, long value, unsigned source)
{
    unsigned lane = launch.place.thread % LANES;
    struct warp *warp = &block.warps[launch.place.thread / LANES];
    if (!(mask >> lane & 1))
        thread_fault("lane %u is not in its own mask %08x", lane, mask);
    warp->requests[lane] = (struct request){operation, mask, source, value};
    warp->meeting |= 1U << lane;
    if (!(mask & warp->alive & ~warp->meeting))
        warp_try_meeting(warp, lane);
    give_way(launch.place.thread / LANES);
    if (block.deadlocked)
        thread_fault("deadlock: it waits for lanes %08x, but %08x are at __syncthreads, or others "
                     "wait with another mask or operation",
                     mask, mask & warp->alive & ~warp->meeting);
    return warp->answers[lane];
}

static void try_barrier(void)
{
    if (block.at_barrier < block.alive)
        return;
    for (unsigned warp = 0; warp < block.warp_count; warp++)
        block.warps[warp].ready = block.warps[warp].alive;
    block.last_votes = block.votes;
    block.votes = 0;
    block.at_barrier = 0;
}

int simt_barrier(int vote)
{
    block.votes += vote != 0;
    block.at_barrier++;
    try_barrier();
    give_way(block.at_barrier ? launch.place.thread / LANES : random_below(block.warp_count));
    return block.last_votes;
}

/* Nobody waits for a thread that has ended. */
static void run_thread(void)
{
    launch.function->kernel->run(launch.parameter.first);
    struct warp *warp = &block.warps[launch.place.thread / LANES];
    warp->alive &= ~(1U << launch.place.thread % LANES);
    if (--block.alive == 0)
        return_to_host();
    for (uint32_t rest = warp->meeting; rest; rest &= (rest - 1) & warp->meeting)
        warp_try_meeting(warp, (unsigned)__builtin_ctz(rest));
    try_barrier();
    give_way(launch.place.thread / LANES);
}

static void run_block(void)
{
    unsigned threads = launch.place.threads;
    memset(launch.static_shared.first, POISON, launch.static_shared.bytes);
    memset(launch.dynamic_shared.first, POISON, launch.dynamic_shared.bytes);
    block.warp_count = (threads + LANES - 1) / LANES;
    block.alive = threads;
    block.at_barrier = 0;
    block.votes = 0;
    for (unsigned k = 0; k < block.warp_count; k++) {
        unsigned lanes = threads - k * LANES;
        block.warps[k].alive = lanes < LANES ? (1U << lanes) - 1 : UINT32_MAX;
        block.warps[k].ready = block.warps[k].alive;
        block.warps[k].meeting = 0;
    }
    for (unsigned thread = 0; thread < threads; thread++)
        fiber_prepare(&block.threads[thread], stack_of(thread), run_thread);
    switch_to(&block.host, take_ready_thread(random_below(block.warp_count)));
}

void run_grid(void)
{
    unsigned blocks = launch.place.blocks;
    unsigned step = random_below(2) ? 1 : blocks - 1;
    launch.place.block = random_below(blocks);
    block.deadlocked = false;
    block.failed = false;
    for (unsigned done = 0; done < blocks && !block.failed; done++) {
        run_block();
        launch.place.block = (launch.place.block + step) % blocks;
    }
}
