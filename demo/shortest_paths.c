/* A semiring of your own: how long the shortest paths across a grid are, and how many there are.
 * Weft compiles the three definitions below into its kernels, for the GPU or the CPU. */
#include "must.h"

#include <time.h>

enum { SIDE = 512, STEPS = 40 };

WEFT_DEFINE(
    paths, typedef struct { double length, count; } paths;)

/* Of two sets of paths, keep the shorter; if they tie, keep both. */
WEFT_DEFINE(
    shorter, static void shorter(paths *z, const paths *x, const paths *y) {
        double length = fmin(x->length, y->length);
        z->count = (x->length == length) * x->count + (y->length == length) * y->count;
        z->length = length;
    })

/* Follow one more edge. Its operands differ in type, so the grid stays as it is. */
WEFT_DEFINE(
    longer, static void longer(paths *z, const paths *x, const bool *edge) {
        z->length = x->length + 1;
        z->count = x->count;
    })

/* Spreads out from a corner, a step at a time, and returns the milliseconds that took. */
static double spread(GrB_Vector best, GrB_BinaryOp either, GrB_Semiring semiring, GrB_Matrix grid,
                     weft_call_report *report)
{
    struct timespec start;
    struct timespec end;
    GrB_Vector frontier;
    timespec_get(&start, TIME_UTC);
    must(GrB_Vector_clear(best));
    must(GrB_Vector_setElement_UDT(best, &(paths){0, 1}, 0));
    must(GrB_Vector_dup(&frontier, best));
    for (int step = 0; step < STEPS; step++) {
        must(GrB_vxm(frontier, best, NULL, semiring, frontier, grid, GrB_DESC_RSC));
        must(weft_last_call(report));
        must(GrB_eWiseAdd(best, NULL, NULL, either, best, frontier, NULL));
    }
    must(GrB_wait(best, GrB_MATERIALIZE));
    timespec_get(&end, TIME_UTC);
    GrB_free(&frontier);
    return 1e3 * (double)(end.tv_sec - start.tv_sec) + 1e-6 * (double)(end.tv_nsec - start.tv_nsec);
}

int main(void)
{
    GrB_Type type;
    GrB_BinaryOp either;
    GrB_BinaryOp extend;
    GrB_Monoid monoid;
    GrB_Semiring semiring;
    must(GrB_init(GrB_NONBLOCKING));
    must(WEFT_TYPE_NEW(&type, paths));
    must(WEFT_BINARY_OP_NEW(&either, shorter, type, type, type));
    must(WEFT_BINARY_OP_NEW(&extend, longer, type, type, GrB_BOOL));
    must(GrB_Monoid_new_UDT(&monoid, either, &(paths){INFINITY, 0}));
    must(GrB_Semiring_new(&semiring, monoid, extend));

    GrB_Matrix grid;
    GrB_Vector best;
    paths found;
    weft_call_report report;
    must(weft_generate(&grid, "grid2d:512", 0));
    must(GrB_Vector_new(&best, type, (GrB_Index)SIDE * SIDE));
    double first = spread(best, either, semiring, grid, &report);
    double again = spread(best, either, semiring, grid, &report);
    must(GrB_Vector_extractElement_UDT(&found, best, STEPS / 2 * SIDE + STEPS / 2));

    printf("paths      from (0, 0) to (%d, %d) of a grid: %.0f of length %.0f\n", STEPS / 2,
           STEPS / 2, found.count, found.length);
    printf("ran on     the %s\n", report.backend == WEFT_BACKEND_CUDA ? "GPU" : "CPU");
    printf("kernels    %s\n", report.kernels);
    printf("time       %.1f ms for %d steps; %.1f ms the first time, with any compiling\n", again,
           STEPS, first);

    GrB_free(&best);
    GrB_free(&grid);
    GrB_free(&semiring);
    GrB_free(&monoid);
    GrB_free(&extend);
    GrB_free(&either);
    GrB_free(&type);
    must(GrB_finalize());
    return EXIT_SUCCESS;
}
