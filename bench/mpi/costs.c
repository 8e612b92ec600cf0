/* Times the parts of one iteration of PageRank, which are the terms of the model in docs/mpi.md.
 *
 *     mpirun -n 4 weft_mpi_costs GRAPH...
 *
 * Each time is that of the slowest rank, in the best of several runs. */
#include <weft/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 5, PAGERANK_RUNS = 2, FEW_ITERATIONS = 2, MORE_ITERATIONS = 10, AGREEMENTS = 100 };

struct subject {
    GrB_Matrix A;
    GrB_Vector x;
    GrB_Vector y;
    int iterations;
};

static void must(GrB_Info info)
{
    const char *message;
    if (info == GrB_SUCCESS)
        return;
    weft_last_error(&message);
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void multiply(const struct subject *subject)
{
    must(GrB_mxv(subject->y, NULL, NULL, GxB_PLUS_SECOND_FP64, subject->A, subject->x, NULL));
    must(GrB_wait(subject->y, GrB_MATERIALIZE));
}

static void rank_pages(const struct subject *subject)
{
    GrB_Vector scores;
    weft_pagerank_options options = {.tolerance = 1e-300,
                                     .max_iterations = (GrB_Index)subject->iterations};
    must(weft_pagerank(&scores, NULL, subject->A, WEFT_UNDIRECTED, &options));
    must(GrB_free(&scores));
}

static void agree(const struct subject *subject)
{
    for (int k = 0; k < subject->iterations; k++)
        must(weft_agree(GrB_SUCCESS));
}

static double milliseconds(void (*step)(const struct subject *), struct subject subject, int runs)
{
    double best = INFINITY;
    for (int run = 0; run < runs; run++) {
        must(weft_agree(GrB_SUCCESS));
        double started = MPI_Wtime();
        step(&subject);
        must(weft_synchronize());
        double seconds = MPI_Wtime() - started;
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        best = fmin(best, seconds);
    }
    return 1e3 * best;
}

static void measure(const char *graph, int rank, int ranks)
{
    weft_input input;
    GrB_Matrix block;
    GrB_Vector x;
    GrB_Vector y;
    GrB_Index n;
    GrB_Index entries;
    must(weft_read(&input, graph, NULL));
    GrB_Matrix A = input.matrix;
    must(weft_own_rows(&block, NULL, NULL, A));
    must(GrB_Matrix_nrows(&n, A));
    must(GrB_Matrix_nvals(&entries, A));
    must(GrB_Vector_new(&x, GrB_FP64, n));
    must(GrB_Vector_new(&y, GrB_FP64, n));
    must(GrB_assign(x, NULL, NULL, 0.0, GrB_ALL, n, NULL));
    must(GrB_apply(x, NULL, NULL, GrB_ROWINDEX_INT64, x, 1, NULL));

    double rows = milliseconds(multiply, (struct subject){block, x, y, 0}, RUNS);
    double product = milliseconds(multiply, (struct subject){A, x, y, 0}, RUNS);
    double more =
        milliseconds(rank_pages, (struct subject){A, .iterations = MORE_ITERATIONS}, PAGERANK_RUNS);
    double few =
        milliseconds(rank_pages, (struct subject){A, .iterations = FEW_ITERATIONS}, PAGERANK_RUNS);
    double iteration = (more - few) / (MORE_ITERATIONS - FEW_ITERATIONS);
    double agreement =
        milliseconds(agree, (struct subject){.iterations = AGREEMENTS}, RUNS) / AGREEMENTS;
    if (rank == 0)
        printf("%s, %d ranks, %lu vertices, %lu entries: %.2f ms an iteration = %.2f own rows + "
               "%.2f exchange + %.2f vectors; %.1f us an agreement\n",
               graph, ranks, n, entries, iteration, rows, product - rows, iteration - product,
               1e3 * agreement);
    must(GrB_free(&x));
    must(GrB_free(&y));
    must(GrB_free(&block));
    must(weft_input_free(&input));
}

int main(int count, char **arguments)
{
    int rank;
    int ranks;
    must(weft_mpi_init(MPI_COMM_WORLD));
    must(GrB_init(GrB_NONBLOCKING));
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int k = 1; k < count; k++)
        measure(arguments[k], rank, ranks);
    must(GrB_finalize());
    return EXIT_SUCCESS;
}
