/* The test of many threads as a program of its own, since Criterion cannot start under TSan. */
#include "../workload.h"

int main(void)
{
    if (GrB_init(GrB_NONBLOCKING) != GrB_SUCCESS || weft_set_threads(3) != GrB_SUCCESS)
        return EXIT_FAILURE;
    struct workload workload = workload_new(true);
    int wrong = workload_in_a_crowd(&workload, 2);
    workload_free(&workload);
    printf("%d wrong results\n", wrong);
    return GrB_finalize() != GrB_SUCCESS || wrong;
}
