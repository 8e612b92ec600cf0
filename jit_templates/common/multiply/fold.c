/* Over sorted tuples: adds up the values of each position, in the order in which they were given.
 */
#include "common/structure/tuples.h"

#include "common/marks.h"

GB_KERNEL(fold_duplicates, struct tuple_arguments)
{
    GB_DECLARE(z, sum);
    GB_DECLARE(z, term);
    GB_EACH_MARKED(t, q, k->distinct) {
        GB_LOAD_A(sum, k->origins ? k->origins[t] : t);
        for (int64_t next = t + 1; next < on->count && !is_marked(k->distinct, next); next++) {
            GB_LOAD_A(term, k->origins ? k->origins[next] : next);
            GB_ADD(sum, term);
        }
        GB_STORE_C(q, sum);
    }
}
