/* A frontier loop on a distributed matrix. Its steps are ordinary calls, of which only the products
 * are collective, so it runs on copies of the vectors until all ranks have come to its end. */
#include "ops/distributed/collective.h"

#include "ops/frontier/frontier.h"

enum { VECTORS = 3 };

GrB_Info run_distributed_loop(const struct frontier_loop *loop)
{
    GrB_Info info = GrB_SUCCESS;
    struct frontier_loop aside = *loop;
    struct object *const outputs[VECTORS] = {loop->values, loop->steps, loop->frontier};
    struct object **const copies[VECTORS] = {&aside.values, &aside.steps, &aside.frontier};
    struct collective collective;
    collective_begin(&collective, loop->name);
    for (int k = 0; k < VECTORS; k++)
        if (outputs[k])
            TRY(keep(&collective, object_duplicate(copies[k], outputs[k]), copies[k]));
    TRY(run_frontier_calls(&aside));
done:
    info = team_end(info);
    for (int k = 0; info == GrB_SUCCESS && k < VECTORS; k++)
        if (outputs[k])
            install(outputs[k], *copies[k], NULL);
    drop_temporaries(&collective, 0);
    return info;
}
