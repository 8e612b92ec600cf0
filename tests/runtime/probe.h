/* The one small computation that the tests of the JIT and the runtime watch: w = 3 u + 1. None of
 * these functions asserts, so a forked child or a second thread may call them. */
#ifndef TESTS_RUNTIME_PROBE_H
#define TESTS_RUNTIME_PROBE_H

#include "support/support.h"

#include <sys/types.h>

#define TRIPLE_TEXT "void triple(double *z, const double *x) { *z = 3 * *x + 1; }"

enum { SMALL = 100, LARGE = 1 << 18 };

/* The operator with its function, and whatever name and text. */
GrB_UnaryOp triple_op(const char *name, const char *text);

/* The vector 0, 1, .. size - 1, on the host. It is made without any kernel. */
GrB_Vector ramp(GrB_Index size);

/* Whether u(k) was scale * k + offset for every k. It leaves u empty. */
bool is_line(GrB_Vector u, double scale, double offset);

struct probe {
    GrB_Info info;
    bool right;
    weft_call_report report;
    char message[2048];
};

/* Applies the operator to a ramp. It frees the operator. */
struct probe probe(GrB_UnaryOp op, GrB_Index size);

/* A child that exits with 0 if the task returns true, and whether it did. */
pid_t start_child(bool (*task)(void));
bool child_succeeded(pid_t child);

#endif
