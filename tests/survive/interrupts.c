/* A call may be stopped at any of the places where it asks. */
#include "support/support.h"

WEFT_SUITE(interrupts);

static bool stop_at_zero(void *countdown)
{
    return (*(int64_t *)countdown)-- == 0;
}

struct inputs {
    GrB_Matrix graph;
    GrB_Matrix points;
};

/* Each gives a number that depends on its whole result. */
typedef GrB_Info work(double *digest, const struct inputs *inputs);

static GrB_Info digest_and_free(double *digest, GrB_Matrix *C, GrB_Info made)
{
    if (made == GrB_SUCCESS)
        made = GrB_Matrix_reduce_FP64(digest, NULL, GrB_PLUS_MONOID_FP64, *C, NULL);
    GrB_free(C);
    return made;
}

static GrB_Info product(double *digest, GrB_Matrix mask, GrB_Matrix A, GrB_Matrix B)
{
    GrB_Matrix C;
    GrB_Index height, width;
    GrB_Matrix_nrows(&height, A);
    GrB_Matrix_ncols(&width, B);
    OK(GrB_Matrix_new(&C, GrB_FP64, height, width));
    return digest_and_free(digest, &C,
                           GrB_mxm(C, mask, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, GrB_DESC_T0));
}

static GrB_Info square(double *digest, const struct inputs *inputs)
{
    return product(digest, NULL, inputs->graph, inputs->graph);
}

static GrB_Info masked_square(double *digest, const struct inputs *inputs)
{
    return product(digest, inputs->graph, inputs->graph, inputs->graph);
}

static GrB_Info times_dense(double *digest, const struct inputs *inputs)
{
    return product(digest, NULL, inputs->graph, inputs->points);
}

static GrB_Info truss(double *digest, const struct inputs *inputs)
{
    GrB_Matrix T = NULL;
    return digest_and_free(digest, &T, weft_k_truss(&T, inputs->graph, WEFT_DIRECTED, 3));
}

static GrB_Info neighbours(double *digest, const struct inputs *inputs)
{
    weft_neighbors found = {0};
    GrB_Info info = weft_cloud_knn(&found, &(weft_cloud){.points = inputs->points}, NULL, 4, NULL);
    return digest_and_free(digest, &found.matrix, info);
}

static GrB_Info embedding(double *digest, const struct inputs *inputs)
{
    GrB_Matrix Y = NULL;
    weft_umap_options options = WEFT_UMAP_DEFAULTS;
    options.n_epochs = 1;
    options.n_neighbors = 4;
    options.init = WEFT_INIT_PCA;
    return digest_and_free(digest, &Y, weft_umap(&Y, inputs->points, &options));
}

Test(interrupts, a_stopped_call_harms_no_input_and_can_be_repeated)
{
    enum { POINTS = 1 << 10 };
    static double coordinates[POINTS * 3];
    struct random random = {1};
    struct inputs inputs;
    if (test_path() != PATH_GENERIC)
        cr_skip_test("stopping is the same on every path");
    for (size_t k = 0; k < COUNT_OF(coordinates); k++)
        coordinates[k] = random_unit(&random);
    OK(weft_generate(&inputs.graph, "kron:10", 1));
    OK(weft_cloud_wrap(&inputs.points, GrB_FP64, coordinates, POINTS, 3));

    work *const works[] = {square, masked_square, times_dense, truss, neighbours, embedding};
    for (size_t k = 0; k < COUNT_OF(works); k++) {
        double first, last;
        int stops = 0;
        OK(works[k](&first, &inputs));
        for (int64_t questions = 0;; questions += 1 + questions / 8, stops++) {
            int64_t countdown = questions;
            OK(weft_set_interrupt_handler(stop_at_zero, &countdown, 0));
            GrB_Info info = works[k](&last, &inputs);
            OK(weft_set_interrupt_handler(NULL, NULL, 0));
            if (info == GrB_SUCCESS)
                break;
            cr_assert_eq(info, WEFT_CANCELLED, "work %zu, question %" PRId64, k, questions);
        }
        cr_assert_gt(stops, 1);
        cr_assert_eq(last, first, "work %zu", k);
    }
    GrB_free(&inputs.graph);
    GrB_free(&inputs.points);
}
