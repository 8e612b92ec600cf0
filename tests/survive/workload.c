#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>

/* Enough entries for several threads, in a band that wraps around. */
enum { N = 6000, WIDTH = 8, ENTRIES = N * WIDTH };

enum { ROW_SUMS, COLUMN_SUMS, FEW_STEPS, SQUARE = FEW_STEPS, MASKED_SQUARE, UNION, ALL_STEPS };

static GrB_Index column_at(GrB_Index i, GrB_Index k)
{
    return (i + k) % N;
}

static double value_at(GrB_Index i, GrB_Index k)
{
    return (double)((3 * i + k) % 7 + 1);
}

struct workload workload_new(bool whole)
{
    struct workload workload = {.steps = whole ? ALL_STEPS : FEW_STEPS};
    GrB_Index *offsets = malloc((N + 1) * sizeof *offsets);
    GrB_Index *columns = malloc(ENTRIES * sizeof *columns);
    double *values = malloc(ENTRIES * sizeof *values);
    double *ones = malloc(N * sizeof *ones);
    for (GrB_Index i = 0; i <= N; i++)
        offsets[i] = i * WIDTH;
    for (GrB_Index p = 0; p < ENTRIES; p++) {
        GrB_Index i = p / WIDTH;
        GrB_Index wrapped = i + WIDTH > N ? i + WIDTH - N : 0;
        GrB_Index k = (p + WIDTH - wrapped) % WIDTH;
        columns[p] = column_at(i, k);
        values[p] = value_at(i, k);
        ones[i] = 1;
    }
    if (GrB_Matrix_new(&workload.A, GrB_FP64, N, N) ||
        GxB_Matrix_pack_CSR(workload.A, &offsets, &columns, (void **)&values,
                            (N + 1) * sizeof *offsets, ENTRIES * sizeof *columns,
                            ENTRIES * sizeof *values, false, false, NULL) ||
        GrB_Vector_new(&workload.ones, GrB_FP64, N) ||
        GxB_Vector_pack_Full(workload.ones, (void **)&ones, N * sizeof *ones, false, NULL))
        abort();
    return workload;
}

void workload_free(struct workload *workload)
{
    GrB_free(&workload->A);
    GrB_free(&workload->ones);
}

/* Every step ends in a vector of sums. This is its entry i. */
static double expected(int step, GrB_Index i)
{
    double sum = 0;
    for (GrB_Index k = 0; k < WIDTH; k++) {
        if (step == ROW_SUMS || step == UNION)
            sum += value_at(i, k);
        if (step == COLUMN_SUMS || step == UNION)
            sum += value_at((i + N - k) % N, k);
        for (GrB_Index next = 0; next < WIDTH; next++)
            if (step == SQUARE || (step == MASKED_SQUARE && k + next < WIDTH))
                sum += value_at(i, k) * value_at(column_at(i, k), next);
    }
    return sum;
}

static GrB_Info compute(GrB_Vector sums, GrB_Matrix C, const struct workload *workload, int step)
{
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP64;
    GrB_Matrix A = workload->A;
    GrB_Info info = GrB_SUCCESS;
    if (step == SQUARE || step == MASKED_SQUARE)
        info = GrB_mxm(C, step == SQUARE ? NULL : A, NULL, semiring, A, A, NULL);
    if (step == UNION)
        info = GrB_eWiseAdd(C, NULL, NULL, GrB_PLUS_FP64, A, A, GrB_DESC_T1);
    return info ? info
                : GrB_mxv(sums, NULL, NULL, semiring, step < FEW_STEPS ? A : C, workload->ones,
                          step == COLUMN_SUMS ? GrB_DESC_T0 : NULL);
}

bool workload_step(const struct workload *workload, int k)
{
    GrB_Vector sums = NULL;
    GrB_Matrix C = NULL;
    GrB_Index count = N;
    k %= workload->steps;
    double *actual = malloc(N * sizeof *actual);
    bool right = actual && !GrB_Vector_new(&sums, GrB_FP64, N) &&
                 !GrB_Matrix_new(&C, GrB_FP64, N, N) && !compute(sums, C, workload, k) &&
                 !GrB_Vector_extractTuples_FP64(NULL, actual, &count, sums) && count == N;
    for (GrB_Index i = 0; i < N && right; i++)
        right = actual[i] == expected(k, i);
    GrB_free(&sums);
    GrB_free(&C);
    free(actual);
    return right;
}

struct crowd {
    const struct workload *workload;
    int rounds;
    pthread_barrier_t start;
    atomic_int arrived;
    atomic_int wrong;
};

/* Pairs start on the same step, so that they want the same kernel, copy and transpose at once. */
static void *work_in_crowd(void *context)
{
    struct crowd *crowd = context;
    int first = crowd->arrived++ / 2;
    int wrong = 0;
    pthread_barrier_wait(&crowd->start);
    for (int k = 0; k < crowd->rounds * crowd->workload->steps; k++)
        wrong += !workload_step(crowd->workload, first + k);
    crowd->wrong += wrong;
    return NULL;
}

int workload_in_a_crowd(const struct workload *workload, int rounds)
{
    enum { THREADS = 6 };
    pthread_t threads[THREADS];
    struct crowd crowd = {.workload = workload, .rounds = rounds};
    pthread_barrier_init(&crowd.start, NULL, THREADS);
    for (int k = 0; k < THREADS; k++)
        if (pthread_create(&threads[k], NULL, work_in_crowd, &crowd) != 0)
            abort();
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    pthread_barrier_destroy(&crowd.start);
    return crowd.wrong;
}
