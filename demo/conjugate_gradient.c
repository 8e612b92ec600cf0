/* Conjugate gradients through MKL's sparse interface, with every vector on the host. Weft's own API
 * only supplies the matrix and says where the products ran.
 *
 *     build/demo/conjugate_gradient [MATRIX [TOLERANCE]]
 *
 * The matrix, a file or a generator's recipe, must be symmetric and positive definite. */
#include <math.h>
#include <mkl_spblas.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft.h>

enum { MOST_ITERATIONS = 10000, WARM_UP_PRODUCTS = 8 };

static double tolerance = 1e-8; /* of the residual, relative to the right side */
static const sparse_operation_t as_it_is = SPARSE_OPERATION_NON_TRANSPOSE;
static const struct matrix_descr general = {.type = SPARSE_MATRIX_TYPE_GENERAL};

/* Both APIs return 0 when all is well. */
static void check(int status)
{
    const char *message = "";
    if (status == 0)
        return;
    weft_last_error(&message);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

#define CHECK(call) check((int)(call))

static void *new_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    if (!array) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    return array;
}

struct csr {
    MKL_INT64 size;
    MKL_INT64 *starts;
    MKL_INT64 *columns;
    double *values;
};

static struct csr read_matrix(const char *source)
{
    weft_input input;
    GrB_Index rows, columns, lengths[3];
    CHECK(weft_read(&input, source, NULL));
    CHECK(GrB_Matrix_nrows(&rows, input.matrix));
    CHECK(GrB_Matrix_ncols(&columns, input.matrix));
    if (rows != columns) {
        fprintf(stderr, "%s is not square\n", source);
        exit(1);
    }
    CHECK(
        GrB_Matrix_exportSize(&lengths[0], &lengths[1], &lengths[2], GrB_CSR_FORMAT, input.matrix));
    struct csr a = {(MKL_INT64)rows, new_array(lengths[0], sizeof *a.starts),
                    new_array(lengths[1], sizeof *a.columns),
                    new_array(lengths[2], sizeof *a.values)};
    CHECK(GrB_Matrix_export_FP64((GrB_Index *)a.starts, (GrB_Index *)a.columns, a.values,
                                 &lengths[0], &lengths[1], &lengths[2], GrB_CSR_FORMAT,
                                 input.matrix));
    CHECK(weft_input_free(&input));
    return a;
}

/* Solves A x = b from x = 0, and returns the iterations, or -1. r starts as b; p and q are
 * workspace. */
static int solve(sparse_matrix_t a, MKL_INT64 n, double *x, double *r, double *p, double *q)
{
    double residual = 0;
#pragma omp parallel for simd reduction(+ : residual)
    for (MKL_INT64 i = 0; i < n; i++) {
        p[i] = r[i];
        residual += r[i] * r[i];
    }
    double goal = tolerance * tolerance * residual;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (residual <= goal)
            return iteration;
        double curvature;
        CHECK(mkl_sparse_d_dotmv_64(as_it_is, 1, a, general, p, 0, q, &curvature));
        if (!(curvature > 0))
            return -1;
        double step = residual / curvature;
        double next = 0;
#pragma omp parallel for simd reduction(+ : next)
        for (MKL_INT64 i = 0; i < n; i++) {
            r[i] -= step * q[i];
            next += r[i] * r[i];
        }
        double turn = next / residual;
#pragma omp parallel for simd
        for (MKL_INT64 i = 0; i < n; i++) {
            x[i] += step * p[i];
            p[i] = r[i] + turn * p[i];
        }
        residual = next;
    }
    return -1;
}

int main(int argc, char **argv)
{
    if (argc > 3 || (argc == 3 && !((tolerance = strtod(argv[2], NULL)) > 0))) {
        fprintf(stderr, "usage: %s [MATRIX [TOLERANCE]]\n", argv[0]);
        return 2;
    }
    CHECK(GrB_init(GrB_NONBLOCKING));
    struct csr csr = read_matrix(argc > 1 ? argv[1] : "lap3d:64");
    MKL_INT64 n = csr.size;
    sparse_matrix_t a;
    CHECK(mkl_sparse_d_create_csr_64(&a, SPARSE_INDEX_BASE_ZERO, n, n, csr.starts, csr.starts + 1,
                                     csr.columns, csr.values));
    CHECK(mkl_sparse_set_dotmv_hint_64(a, as_it_is, general, MOST_ITERATIONS));
    CHECK(mkl_sparse_optimize_64(a));

    /* The right side is A times ones, so the solution is known. Making it several times over leaves
     * the compiles and the matrix's trip to the GPU out of the solve's time. */
    double *x = new_array(4 * (size_t)n, sizeof *x), *r = x + n, *p = r + n, *q = p + n;
#pragma omp parallel for
    for (MKL_INT64 i = 0; i < n; i++)
        p[i] = 1;
    double started = omp_get_wtime();
    for (int k = 0; k < WARM_UP_PRODUCTS; k++)
        CHECK(mkl_sparse_d_dotmv_64(as_it_is, 1, a, general, p, 0, r, &(double){0}));
    double ready = omp_get_wtime();
    int iterations = solve(a, n, x, r, p, q);
    double seconds = omp_get_wtime() - ready;

    double error = 0;
    for (MKL_INT64 i = 0; i < n; i++)
        error = fmax(error, fabs(x[i] - 1));
    weft_call_report report;
    CHECK(weft_last_call(&report));
    if (iterations < 0)
        fprintf(stderr, "It did not converge; is the matrix symmetric and positive definite?\n");
    else
        printf("%lld unknowns, %d iterations, largest error %.1e\n"
               "%.3f s on the %s, after %.3f s to warm up\n",
               n, iterations, error, seconds, report.backend == WEFT_BACKEND_CUDA ? "GPU" : "CPU",
               ready - started);
    CHECK(mkl_sparse_destroy_64(a));
    free(x);
    free(csr.starts);
    free(csr.columns);
    free(csr.values);
    GrB_finalize();
    return iterations < 0;
}
