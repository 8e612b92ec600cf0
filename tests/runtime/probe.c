#include "probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HUNG_AFTER_SECONDS = 300 };

static void triple(void *z, const void *x)
{
    *(double *)z = 3 * *(const double *)x + 1;
}

GrB_UnaryOp triple_op(const char *name, const char *text)
{
    GrB_UnaryOp op = NULL;
    GxB_UnaryOp_new(&op, triple, GrB_FP64, GrB_FP64, name, text);
    return op;
}

GrB_Vector ramp(GrB_Index size)
{
    GrB_Vector u = NULL;
    double *values = malloc(size * sizeof *values);
    for (GrB_Index k = 0; k < size; k++)
        values[k] = (double)k;
    GrB_Vector_new(&u, GrB_FP64, size);
    GxB_Vector_pack_Full(u, (void **)&values, size * sizeof *values, false, NULL);
    free(values);
    return u;
}

bool is_line(GrB_Vector u, double scale, double offset)
{
    GrB_Index size = 0;
    GrB_Index bytes = 0;
    double *values = NULL;
    bool iso = false;
    bool right = GrB_Vector_size(&size, u) == GrB_SUCCESS &&
                 GxB_Vector_unpack_Full(u, (void **)&values, &bytes, &iso, NULL) == GrB_SUCCESS;
    for (GrB_Index k = 0; right && k < size; k++)
        right = !iso && values[k] == scale * (double)k + offset;
    free(values);
    return right;
}

struct probe probe(GrB_UnaryOp op, GrB_Index size)
{
    struct probe result = {0};
    GrB_Vector u = ramp(size);
    result.info = GrB_Vector_apply(u, NULL, NULL, op, u, NULL);
    snprintf(result.message, sizeof result.message, "%s", last_message());
    weft_last_call(&result.report);
    result.right = result.info == GrB_SUCCESS && is_line(u, 3, 1);
    GrB_free(&u);
    GrB_free(&op);
    return result;
}

pid_t start_child(bool (*task)(void))
{
    pid_t child = fork();
    if (child == 0) {
        alarm(HUNG_AFTER_SECONDS);
        _exit(!task());
    }
    return child;
}

bool child_succeeded(pid_t child)
{
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
