/* weft-mpi: src/cli on every rank, with this file in place of its process.c. */
#include "weft/mpi.h"

#include "../cli/report.h"

const char process_name[] = "weft-mpi";

static struct {
    int rank;
    int size;
    char error[1024];    /* the first that this rank has met */
    enum status outcome; /* once the ranks have agreed on a failure, they meet no more */
} job;

/* For a rank that exits by itself, as one does that has no memory for its own lists. */
static void tell_of_error(void)
{
    if (job.error[0])
        process_agree(BAD_INPUT);
}

enum status process_begin(void)
{
    REQUIRE(checked(weft_mpi_init(MPI_COMM_WORLD)));
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    if (atexit(tell_of_error) != 0 || (job.rank > 0 && !freopen("/dev/null", "w", stdout)))
        MPI_Abort(MPI_COMM_WORLD, BAD_INPUT);
    return DONE;
}

bool process_offers(const struct command *command)
{
    return command == &bfs_command || command == &paths_command || command == &pagerank_command ||
           command == &components_command || command == &triangles_command;
}

bool process_speaks(void)
{
    return job.rank == 0;
}

void process_print_error(const char *text)
{
    if (!job.error[0])
        snprintf(job.error, sizeof job.error, "%s", text);
    if (process_speaks())
        fprintf(stderr, "weft-mpi: %s\n", text);
}

enum status process_agree(enum status status)
{
    if (job.outcome != DONE)
        return job.outcome;
    GrB_Info own = status == DONE ? GrB_SUCCESS : weft_fail(GrB_INVALID_VALUE, "%s", job.error);
    GrB_Info info = weft_agree(own);
    const char *message = "";
    weft_last_error(&message);
    if (info != GrB_SUCCESS && status == DONE)
        status = complain(BAD_INPUT, "%s", message);
    return job.outcome = status;
}

void process_report(void)
{
    report_count("ranks", (uint64_t)job.size);
    report_line("ranks", "%d; the other lines are about the first", job.size);
}
