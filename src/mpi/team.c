/* libweft_mpi: a team whose messages MPI carries. */
#include "weft/mpi.h"

#include "window.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MOST_MESSAGE_BYTES = 1 << 30 }; /* MPI counts in an int */
enum { POLLS_PER_NAP = 8, NAP_NANOSECONDS = 50000 };

static struct {
    MPI_Comm communicator; /* a copy, so that no message is mistaken for one of the program's */
    int size;
    MPI_Request *requests; /* NULL while there is no team */
    int is_crowded;        /* some machine has more ranks than processors */
    void *window;          /* NULL unless all ranks are on one machine */
    pid_t starter;         /* of MPI, if that was not the program */
} job;

/* MPI waits by spinning, which on a crowded machine takes the processor from the awaited rank. */
static bool wait_for_requests(int count)
{
    if (!job.is_crowded)
        return MPI_Waitall(count, job.requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS;
    for (int64_t polls = 1;; polls++) {
        int are_done;
        if (MPI_Testall(count, job.requests, &are_done, MPI_STATUSES_IGNORE) != MPI_SUCCESS)
            return false;
        if (are_done)
            return true;
        if (polls % POLLS_PER_NAP == 0)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

static bool all_gather(void *context, const void *own, void *all, size_t bytes)
{
    (void)context;
    int count = (int)bytes;
    if (!job.is_crowded)
        return MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, job.communicator) ==
               MPI_SUCCESS;
    return MPI_Iallgather(own, count, MPI_BYTE, all, count, MPI_BYTE, job.communicator,
                          job.requests) == MPI_SUCCESS &&
           wait_for_requests(1);
}

static int bytes_after(weft_message message, size_t done)
{
    size_t left = message.bytes > done ? message.bytes - done : 0;
    return left < MOST_MESSAGE_BYTES ? (int)left : MOST_MESSAGE_BYTES;
}

/* The sends come first. Otherwise, over TCP, MPI's go-ahead for one large message queues behind the
 * data of another, and the two directions take turns. */
static bool exchange(void *context, const weft_message *sends, const weft_message *receives)
{
    (void)context;
    bool works = true;
    for (size_t done = 0; works; done += MOST_MESSAGE_BYTES) {
        int count = 0;
        for (int rank = 0, bytes; works && rank < job.size; rank++)
            if ((bytes = bytes_after(sends[rank], done)))
                works = MPI_Isend((char *)sends[rank].at + done, bytes, MPI_BYTE, rank, 0,
                                  job.communicator, &job.requests[count++]) == MPI_SUCCESS;
        for (int rank = 0, bytes; works && rank < job.size; rank++)
            if ((bytes = bytes_after(receives[rank], done)))
                works = MPI_Irecv((char *)receives[rank].at + done, bytes, MPI_BYTE, rank, 0,
                                  job.communicator, &job.requests[count++]) == MPI_SUCCESS;
        if (count == 0)
            break;
        works = works && wait_for_requests(count);
    }
    return works;
}

/* In processors. One that several ranks may run on counts for each as that much less. */
static bool find_share(double *share, int *reach, MPI_Comm machine)
{
    cpu_set_t own;
    int users[CPU_SETSIZE];
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    for (size_t k = 0; k < CPU_SETSIZE; k++)
        users[k] = CPU_ISSET(k, &own) != 0;
    if (MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine) != MPI_SUCCESS)
        return false;
    *reach = CPU_COUNT(&own);
    *share = 1e-6; /* so that three thirds make one */
    for (size_t k = 0; k < CPU_SETSIZE; k++)
        *share += CPU_ISSET(k, &own) ? 1.0 / users[k] : 0;
    return true;
}

static bool share_machine(weft_team *team, MPI_Comm machine)
{
    double share;
    int reach;
    if (!find_share(&share, &reach, machine))
        return false;
    MPI_Comm_rank(machine, &team->place);
    if ((int)share < reach && !getenv("OMP_NUM_THREADS"))
        team->threads = share < 1 ? 1 : (int)share;
    /* All must choose alike, since MPI's blocking and non-blocking collectives do not match. */
    job.is_crowded = share < 1;
    return MPI_Allreduce(MPI_IN_PLACE, &job.is_crowded, 1, MPI_INT, MPI_MAX, job.communicator) ==
           MPI_SUCCESS;
}

static bool describe(weft_team *team)
{
    MPI_Comm machine;
    if (MPI_Comm_set_errhandler(job.communicator, MPI_ERRORS_RETURN) != MPI_SUCCESS ||
        MPI_Comm_split_type(job.communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) !=
            MPI_SUCCESS)
        return false;
    *team = (weft_team){.all_gather = all_gather, .exchange = exchange};
    MPI_Comm_rank(job.communicator, &team->rank);
    MPI_Comm_size(job.communicator, &team->size);
    bool works = share_machine(team, machine);
    int neighbours;
    MPI_Comm_size(machine, &neighbours);
    team->window = job.window =
        neighbours == team->size && neighbours > 1 ? window_open(machine) : NULL;
    team->window_bytes = WINDOW_BYTES;
    MPI_Comm_free(&machine);
    return works;
}

static void end_team(void)
{
    free((void *)job.requests);
    job.requests = NULL;
    window_close(job.window);
    MPI_Comm_free(&job.communicator);
}

/* A rank that has lost the others leaves MPI unfinished, and so its launcher ends them all. */
static void end_mpi_at_exit(void)
{
    int has_ended;
    MPI_Finalized(&has_ended);
    if (getpid() == job.starter && !has_ended && weft_mpi_finalize() != GrB_PANIC)
        MPI_Finalize();
}

static bool start_mpi(void)
{
    int is_started;
    int has_ended;
    MPI_Initialized(&is_started);
    MPI_Finalized(&has_ended);
    if (is_started)
        return !has_ended;
    job.starter = getpid();
    return MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0}) == MPI_SUCCESS &&
           atexit(end_mpi_at_exit) == 0;
}

/* No rank is in the team unless all are. */
static GrB_Info join(const weft_team *team)
{
    job.size = team->size;
    job.requests = (MPI_Request *)calloc(2 * (size_t)team->size, sizeof(MPI_Request));
    GrB_Info own = job.requests ? weft_join_team(team) : GrB_OUT_OF_MEMORY;
    int worst = own;
    if (MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MIN, job.communicator) != MPI_SUCCESS)
        worst = GrB_PANIC;
    if (worst == GrB_SUCCESS)
        return GrB_SUCCESS;
    if (own == GrB_SUCCESS)
        weft_leave_team();
    end_team();
    return weft_fail((GrB_Info)worst, "weft_mpi_init: a rank could not join the team");
}

GrB_Info weft_mpi_init(MPI_Comm communicator)
{
    weft_team team;
    if (job.requests)
        return weft_fail(GrB_INVALID_VALUE, "%s: this process is in a team already", __func__);
    if (communicator == MPI_COMM_NULL)
        return weft_fail(GrB_INVALID_VALUE, "%s: the communicator is MPI_COMM_NULL", __func__);
    if (!start_mpi() || MPI_Comm_dup(communicator, &job.communicator) != MPI_SUCCESS ||
        !describe(&team))
        return weft_fail(GrB_PANIC, "%s: MPI has ended, or has failed", __func__);
    return join(&team);
}

GrB_Info weft_mpi_finalize(void)
{
    if (!job.requests)
        return GrB_SUCCESS;
    GrB_Info info = weft_agree(GrB_SUCCESS);
    weft_leave_team();
    if (info != GrB_PANIC)
        end_team();
    return info;
}
