#include "ranks.h"

#include <stdio.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 50 };

int rank;
int ranks;

void start_ranks(void)
{
    cr_assert_eq(MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0}), MPI_SUCCESS);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    OK(weft_mpi_init(MPI_COMM_WORLD));
    start_counted_library();
}

void finish_ranks(void)
{
    finish_counted_library();
    OK(weft_mpi_finalize());
    MPI_Finalize();
}

/* MPI's own wait would spin, and there may be fewer processors than ranks. */
static void wait_for(MPI_Request *request)
{
    int is_done;
    while (MPI_Test(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done)
        usleep(NAP_MICROSECONDS);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

int64_t sum_of_ranks(int64_t own)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
    wait_for(&request);
    return own;
}

void check_agreed(GrB_Info info)
{
    struct outcome {
        GrB_Info info;
        char message[500];
    } own = {.info = info};
    snprintf(own.message, sizeof own.message, "%s", info < 0 ? last_message() : "");
    struct outcome first = own;
    MPI_Request request;
    MPI_Ibcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    wait_for(&request);
    if (own.info != first.info || strcmp(own.message, first.message) != 0)
        cr_assert_fail("rank %d has %d, \"%s\", but rank 0 has %d, \"%s\"", rank, own.info,
                       own.message, first.info, first.message);
}

char *write_on_first(char *name, const char *text)
{
    FILE *file = rank == 0 ? fopen(name, "w") : NULL;
    cr_assert(rank > 0 || (file && fputs(text, file) >= 0 && fclose(file) == 0));
    sum_of_ranks(0);
    return name;
}

char *convert_on_first(const char *source, char *name)
{
    weft_input input;
    if (rank == 0) {
        OK(weft_convert(&input, source, name, NULL));
        OK(weft_input_free(&input));
    }
    sum_of_ranks(0);
    return name;
}

bool is_distributed(GrB_Matrix A)
{
    return weft_own_rows(NULL, NULL, NULL, A) == GrB_SUCCESS;
}

void check_same(GrB_Matrix A, GrB_Matrix B, const char *what)
{
    GrB_Matrix whole;
    GrB_Type types[2];
    GrB_Index counts[3];
    OK(weft_gather(&whole, A));
    OK(GxB_Matrix_type(&types[0], A));
    OK(GxB_Matrix_type(&types[1], B));
    OK(GrB_Matrix_nvals(&counts[0], A));
    OK(GrB_Matrix_nvals(&counts[1], B));
    OK(GrB_eWiseMult(whole, NULL, NULL, GrB_EQ_FP64, whole, B, NULL));
    OK(GrB_reduce(&counts[2], NULL, GrB_PLUS_MONOID_UINT64, whole, NULL));
    cr_assert(types[0] == types[1] && counts[0] == counts[1] && counts[1] == counts[2],
              "%s: %lu entries and %lu, of which %lu agree", what, counts[0], counts[1], counts[2]);
    OK(GrB_free(&whole));
}
