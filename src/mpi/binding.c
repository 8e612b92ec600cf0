/* Unless told otherwise, Open MPI binds each rank of a small job to one core, which suits ranks of
 * one thread. weft-mpi then takes back the processors of its launcher. A binding that the user has
 * asked for stays. */
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS_BOUND_TO_CORES = 2 }; /* more are bound to sockets */
enum { MOST_THREADS_OF_CORE = 2 };      /* a wider binding was made by a wrapper, such as numactl */

/* What follows the prefix in the first variable that has it, or NULL. It is too early for getenv.
 */
static const char *find_variable(char **environment, const char *prefix)
{
    for (; *environment; environment++)
        if (strncmp(*environment, prefix, strlen(prefix)) == 0)
            return *environment + strlen(prefix);
    return NULL;
}

static bool is_bound_unasked(char **environment)
{
    static const char *const wishes[] = {"OMPI_MCA_hwloc_base_", "OMPI_MCA_rmaps_base_mapping",
                                         "OMPI_MCA_rmaps_base_cpus", "OMPI_MCA_orte_rankfile",
                                         "OMPI_MCA_rmaps_rank_file"};
    for (size_t k = 0; k < sizeof wishes / sizeof *wishes; k++)
        if (find_variable(environment, wishes[k]))
            return false;
    const char *ranks = find_variable(environment, "OMPI_COMM_WORLD_SIZE=");
    return find_variable(environment, "OMPI_MCA_orte_bound_at_launch=") && ranks &&
           strtol(ranks, NULL, 10) <= MOST_RANKS_BOUND_TO_CORES;
}

static void undo_default_binding(int count, char **arguments, char **environment)
{
    (void)count;
    (void)arguments;
    cpu_set_t set;
    if (is_bound_unasked(environment) && sched_getaffinity(0, sizeof set, &set) == 0 &&
        CPU_COUNT(&set) <= MOST_THREADS_OF_CORE &&
        sched_getaffinity(getppid(), sizeof set, &set) == 0)
        sched_setaffinity(0, sizeof set, &set);
}

/* OpenMP counts the processors in its library's constructor, and only this runs before that. */
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(
    int, char **, char **) = undo_default_binding;
