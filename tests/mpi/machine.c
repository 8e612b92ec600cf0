/* How the ranks on one machine share it. It runs on the stand-in, which has two GPUs. */
#include "ranks.h"

#include <sched.h>

enum { GPUS = 2 };

static void is_shared_out(void)
{
    cpu_set_t processors;
    int32_t threads;
    int32_t gpu;
    cr_assert_eq(sched_getaffinity(0, sizeof processors, &processors), 0);
    OK(GrB_Global_get_INT32(GrB_GLOBAL, &threads, GxB_NTHREADS));
    cr_assert(threads == 1 || threads == CPU_COUNT(&processors) / ranks ||
              getenv("OMP_NUM_THREADS"));
    /* The stand-in's second GPU cannot be started. */
    if (rank % GPUS == 0)
        OK(weft_device(&(weft_device_report){0}));
    OK(GrB_Global_get_VOID(GrB_GLOBAL, &gpu, GxB_GPU_IDS));
    cr_assert_eq(gpu, rank % GPUS);
}

RANKS_TEST(machine, is_shared_out)
