#include "workload.h"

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

struct workload workload_new(void)
{
    struct workload workload;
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
    OK(GrB_Matrix_new(&workload.A, GrB_FP64, N, N));
    OK(GxB_Matrix_pack_CSR(workload.A, &offsets, &columns, (void **)&values,
                           (N + 1) * sizeof *offsets, ENTRIES * sizeof *columns,
                           ENTRIES * sizeof *values, false, false, NULL));
    OK(GrB_Vector_new(&workload.ones, GrB_FP64, N));
    OK(GxB_Vector_pack_Full(workload.ones, (void **)&ones, N * sizeof *ones, false, NULL));
    return workload;
}

void workload_free(struct workload *workload)
{
    OK(GrB_free(&workload->A));
    OK(GrB_free(&workload->ones));
}

int workload_steps(void)
{
    return test_path() == PATH_GENERIC || long_tests() ? ALL_STEPS : FEW_STEPS;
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
