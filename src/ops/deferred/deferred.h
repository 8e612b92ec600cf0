/* Non-blocking mode. A large element-wise call is not run, but becomes its output's producer.
 * Whatever reads the object forces it, together with the deferred calls that it depends on, as one
 * kernel if that is compiled and else one by one. The results have the same bits either way. */
#ifndef OPS_DEFERRED_DEFERRED_H
#define OPS_DEFERRED_DEFERRED_H

#include "base/thresholds.h"
#include "ops/call.h"

/* The format of a smaller result depends on a count of its entries, so it cannot be foretold. */
static inline bool is_large_enough_to_defer(const struct call *call)
{
    const struct object *model = call->a.object ? call->a.object : call->output;
    return model->stored.slots > EXACT_FORMAT_MAX_SLOTS && !settings.blocking;
}

/* Both return GrB_NO_VALUE for a call that must be run in the usual way. The second takes a sum of
 * an object that has a producer. */
GrB_Info defer_call(const struct call *call);
GrB_Info end_chain(const struct call *call);

/* Computes what the calling thread has deferred, or what any has. */
GrB_Info force_own_calls(void);
GrB_Info force_all_calls(void);

#endif
