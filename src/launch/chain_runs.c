/* A chain on the CPU with no compiler. Its steps take turns on a run of slots that stays in the
 * cache, each through the loop that a built-in operator or cast has (jit_templates/cpu/runs.h). */
#include "launch/chain.h"

#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/trace.h"

#include <string.h>

enum { RUN = 256, MOST_RUN_VALUES = 32 }; /* 64 KB of a thread's stack */

struct chain_runs {
    const struct chain *chain;
    const struct chain_arguments *k;
    int64_t slots;
    run_function *steps[MOST_RUN_VALUES]; /* NULL for a read */
};

static run_function *run_of(const struct chain *chain, const struct chain_value *value)
{
    if (value->verb == CHAIN_CAST)
        return cast_between(value->type, chain->values[value->x].type).run;
    return value->verb == CHAIN_APPLY ? value->op->run : NULL;
}

bool chain_suits_runs(const struct chain *chain)
{
    bool suits = !chain->is_too_long && chain->count <= MOST_RUN_VALUES;
    for (const struct chain_value *value = chain->values;
         suits && value < chain->values + chain->count; value++)
        suits = !value->has_gaps && value->type && value->type->size <= sizeof(uint64_t) &&
                (value->verb == CHAIN_READ || run_of(chain, value));
    return suits;
}

static void repeat_scalar(char *run, const void *scalar, size_t size)
{
    memcpy(run, scalar, size);
    for (size_t bytes = size; bytes < RUN * size; bytes *= 2)
        memcpy(run + bytes, run, bytes);
}

/* A result may take an input's place, so nothing is stored until every step has read its own. */
static void run_steps(const struct chain_runs *runs, uint64_t (*scratch)[RUN], int64_t p,
                      int64_t count)
{
    const struct chain *chain = runs->chain;
    const void *places[MOST_RUN_VALUES];
    for (int n = 0; n < chain->count; n++) {
        const struct chain_value *value = &chain->values[n];
        places[n] = scratch[n];
        if (runs->steps[n])
            runs->steps[n](scratch[n], places[value->x],
                           value->y == NO_VALUE ? NULL : places[value->y], count);
        else if (value->array != NO_VALUE)
            places[n] = (const char *)runs->k->values[value->array] + (size_t)p * value->type->size;
    }
    for (int s = 0; s < chain->outputs.store_count; s++) {
        int n = (int)chain->outputs.stored[s];
        if (places[n] != scratch[n])
            places[n] = memcpy(scratch[n], places[n], (size_t)count * chain->values[n].type->size);
    }
    for (int s = 0; s < chain->outputs.store_count; s++) {
        int n = (int)chain->outputs.stored[s];
        size_t size = chain->values[n].type->size;
        memcpy((char *)runs->k->stored_values[s] + (size_t)p * size, scratch[n],
               (size_t)count * size);
    }
}

static void run_slice(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct chain_runs *runs = context;
    _Alignas(64) uint64_t scratch[MOST_RUN_VALUES][RUN];
    for (int n = 0; n < runs->chain->count; n++) {
        const struct chain_value *value = &runs->chain->values[n];
        if (value->verb == CHAIN_READ && value->scalar != NO_VALUE)
            repeat_scalar((char *)scratch[n], runs->k->scalars[value->scalar], value->type->size);
    }
    int64_t end = smaller(runs->slots, (task + 1) * HOST_SLICE);
    for (int64_t p = task * HOST_SLICE; p < end; p += RUN)
        run_steps(runs, scratch, p, smaller(RUN, end - p));
}

void chain_run(struct job *job, const struct kernel *kernel, int64_t slots,
               const struct chain_arguments *k)
{
    struct chain_runs runs = {kernel->chain, k, slots, {NULL}};
    if (!job_ok(job))
        return;
    for (int n = 0; n < runs.chain->count; n++)
        runs.steps[n] = run_of(runs.chain, &runs.chain->values[n]);
    job->report.ran_generic = true;
    double started = trace_kernel_begin(job);
    run_tasks(run_slice, &runs, divide_up(slots, HOST_SLICE), threads_for(kernel->work));
    trace_kernel_end(job, "chain_by_runs", slots, started);
}
