/* Solvers are passed on to MKL. It cannot read Weft's handles, so it gets a twin: a handle of its
 * own on the same arrays. QR keeps its factors in the handle, so that twin lasts. */
#include "blas/mkl/library/solvers.h"

#include "blas/mkl/library/entry.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *mkl = RTLD_NEXT;

static void *open_in(const char *folder)
{
    void *library = NULL;
    for (int version = 3; !library && version > 0; version--) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%slibmkl_rt.so.%d", folder, *folder ? "/" : "", version);
        library = dlopen(path, RTLD_LAZY);
    }
    return library;
}

/* A linker leaves MKL out of a program that takes no other name from it, though it was asked for.
 * Then it is looked for where the loader would have found it for that program. */
static void find_mkl(void)
{
    if (dlsym(RTLD_NEXT, "mkl_sparse_destroy"))
        return;
    void *program = dlopen(NULL, RTLD_LAZY);
    void *library = open_in("");
    Dl_serinfo size;
    Dl_serinfo *search = dlinfo(program, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
    if (search) {
        *search = size;
        if (dlinfo(program, RTLD_DI_SERINFO, search) == 0)
            for (const Dl_serpath *path = search->dls_serpath;
                 !library && path < search->dls_serpath + size.dls_cnt; path++)
                library = open_in(path->dls_name);
    }
    free(search);
    int (*set_interface)(int) = library ? dlsym(library, "MKL_Set_Interface_Layer") : NULL;
    if (!set_interface)
        return;
    set_interface(sizeof(MKL_INT) == sizeof(int64_t));
    mkl = library;
}

static GrB_Info find_routine(void **routine, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_mkl);
    *routine = dlsym(mkl, name);
    return *routine ? GrB_SUCCESS : weft_mkl_refuse();
}

/* The four types differ only in what their pointers point at. */
#define CREATE(Int)                                                                                \
    (a.form.format == FORMAT_COO                                                                   \
         ? ((sparse_status_t(*)(void *, unsigned, Int, Int, Int, void *, void *, void *))create)(  \
               made, a.form.base, (Int)a.rows, (Int)a.columns, (Int)a.coordinates, a.starts,       \
               a.indices, a.values)                                                                \
     : a.form.format == FORMAT_BSR                                                                 \
         ? ((sparse_status_t(*)(void *, unsigned, unsigned, Int, Int, Int, void *, void *, void *, \
                                void *))create)(made, a.form.base, a.form.block_layout,            \
                                                (Int)a.rows, (Int)a.columns, (Int)a.form.block,    \
                                                a.starts, a.ends, a.indices, a.values)             \
         : ((sparse_status_t(*)(void *, unsigned, Int, Int, void *, void *, void *,                \
                                void *))create)(made, a.form.base, (Int)a.rows, (Int)a.columns,    \
                                                a.starts, a.ends, a.indices, a.values))

/* `twin` is the caller's own, or else NULL for the one that lasts. */
static GrB_Info find_twin(sparse_matrix_t *found, struct mkl_twin *twin, sparse_matrix_t handle)
{
    static const char *const formats[] = {"csr", "csc", "coo", "bsr"};
    struct mkl_variant variant;
    struct mkl_arrays a;
    struct mkl_twin *lasting;
    GrB_Info info = weft_mkl_describe(handle, &variant, &a, &lasting);
    if (info != GrB_SUCCESS)
        return info;
    twin = twin ? twin : lasting;
    *found = twin->handle;
    if (twin->handle && twin->values == a.values)
        return GrB_SUCCESS;

    const char *suffix = variant.wide && sizeof(MKL_INT) < sizeof(int64_t) ? "_64" : "";
    char names[2][64];
    void *create;
    void *destroy;
    snprintf(names[0], sizeof names[0], "mkl_sparse_%c_create_%s%s", variant.letter,
             formats[a.form.format], suffix);
    snprintf(names[1], sizeof names[1], "mkl_sparse_destroy%s", suffix);
    if ((info = find_routine(&create, names[0])) || (info = find_routine(&destroy, names[1])))
        return info;
    mkl_twin_free(twin);
    sparse_matrix_t *made = found;
    if (variant.wide ? CREATE(int64_t) : CREATE(int32_t))
        return GrB_INVALID_VALUE;
    *twin = (struct mkl_twin){*made, a.values, destroy};
    return GrB_SUCCESS;
}

struct passing {
    void *routine;
    struct mkl_twin twins[2];
};

/* Exchanges A, and B if it is given, for their twins. */
static sparse_status_t begin_passing(struct passing *passing, const char *name, bool lasts,
                                     sparse_matrix_t *a, sparse_matrix_t *b)
{
    *passing = (struct passing){0};
    GrB_Info info = weft_mkl_enter(name) ? find_routine(&passing->routine, name) : GrB_PANIC;
    if (info == GrB_SUCCESS)
        info = find_twin(a, lasts ? NULL : &passing->twins[0], *a);
    if (info == GrB_SUCCESS && b)
        info = find_twin(b, &passing->twins[1], *b);
    if (info == GrB_SUCCESS)
        weft_mkl_note_passing();
    return weft_mkl_leave(info);
}

enum { FOR_ONE_CALL, LASTING };

#define PASS_ON(name, lasts, a, b, ...)                                              \
    {                                                                                \
        struct passing passing;                                                      \
        sparse_status_t status = begin_passing(&passing, __func__, lasts, a, b);     \
        if (status == SPARSE_STATUS_SUCCESS && passing.routine)                      \
            status = ((__typeof__(&mkl_sparse_##name))passing.routine)(__VA_ARGS__); \
        mkl_twin_free(&passing.twins[0]);                                            \
        mkl_twin_free(&passing.twins[1]);                                            \
        return status;                                                               \
    }
#define QR(name, ...) PASS_ON(name, LASTING, &A, NULL, __VA_ARGS__)
#define SIDES layout, columns, x, ldx, b, ldb

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SOLVERS(S, Value)                                                                          \
    sparse_status_t mkl_sparse_##S##_qr(sparse_operation_t op, sparse_matrix_t A,                  \
                                        struct matrix_descr descr, RIGHT_SIDES(Value))             \
        QR(S##_qr, op, A, descr, SIDES)                                                            \
    sparse_status_t mkl_sparse_##S##_qr_factorize(sparse_matrix_t A, Value *values)                \
        QR(S##_qr_factorize, A, values)                                                            \
    sparse_status_t mkl_sparse_##S##_qr_solve(sparse_operation_t op, sparse_matrix_t A,            \
                                              Value *values, RIGHT_SIDES(Value))                   \
        QR(S##_qr_solve, op, A, values, SIDES)                                                     \
    sparse_status_t mkl_sparse_##S##_qr_qmult(sparse_operation_t op, sparse_matrix_t A,            \
                                              RIGHT_SIDES(Value))                                  \
        QR(S##_qr_qmult, op, A, SIDES)                                                             \
    sparse_status_t mkl_sparse_##S##_qr_rsolve(sparse_operation_t op, sparse_matrix_t A,           \
                                               RIGHT_SIDES(Value))                                 \
        QR(S##_qr_rsolve, op, A, SIDES)                                                            \
    sparse_status_t mkl_sparse_##S##_ev(char *which, MKL_INT *pm, sparse_matrix_t A,               \
                                        struct matrix_descr descr, SPECTRUM(Value), Value *res)    \
        PASS_ON(S##_ev, FOR_ONE_CALL, &A, NULL, which, pm, A, descr, k0, k, E, X, res)             \
    sparse_status_t mkl_sparse_##S##_gv(char *which, MKL_INT *pm, sparse_matrix_t A,               \
                                        struct matrix_descr descr, sparse_matrix_t B,              \
                                        struct matrix_descr descr_b, SPECTRUM(Value), Value *res)  \
        PASS_ON(S##_gv, FOR_ONE_CALL, &A, &B, which, pm, A, descr, B, descr_b, k0, k, E, X, res)   \
    sparse_status_t mkl_sparse_##S##_svd(char *which, char *vectors, MKL_INT *pm,                  \
                                         sparse_matrix_t A, struct matrix_descr descr,             \
                                         SPECTRUM(Value), Value *right, Value *res)                \
        PASS_ON(S##_svd, FOR_ONE_CALL, &A, NULL, which, vectors, pm, A, descr, k0, k, E, X, right, \
                res)

#define SMOOTHER(name, Value)                                                                      \
    sparse_status_t mkl_sparse_##name(sparse_operation_t op, sparse_matrix_t A,                    \
                                      struct matrix_descr descr, const Value *diagonal,            \
                                      const Value *inverse, Value *x, const Value *b)              \
        PASS_ON(name, FOR_ONE_CALL, &A, NULL, op, A, descr, diagonal, inverse, x, b)
#define SMOOTHERS(S, Value) SMOOTHER(S##_lu_smoother, Value) SMOOTHER(S##_lu_smoother_64, Value)
/* NOLINTEND(bugprone-macro-parentheses) */

SOLVERS(s, float)
SOLVERS(d, double)
SMOOTHERS(s, float)
SMOOTHERS(d, double)
SMOOTHERS(c, MKL_Complex8)
SMOOTHERS(z, MKL_Complex16)

sparse_status_t mkl_sparse_qr_reorder(sparse_matrix_t A, struct matrix_descr descr)
    QR(qr_reorder, A, descr)

sparse_status_t mkl_sparse_set_qr_hint(sparse_matrix_t A, unsigned hint)
    QR(set_qr_hint, A, hint)
