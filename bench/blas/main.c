/* The rows, the options, the clock and the table. */
#include "blas.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LEVEL 1.0
#define WITHIN_5_PERCENT (1 / 1.05)

#define ON_MESH(name, element, side)                                                      \
    {                                                                                     \
        "fem/" name "/" element ":" #side, element, side, .target = LEVEL, .work = (name) \
    }
#define ON_MESHES(name)                                              \
    ON_MESH(name, "triangles", 32), ON_MESH(name, "triangles", 280), \
        ON_MESH(name, "tetrahedra", 22), ON_MESH(name, "bricks", 7), ON_MESH(name, "bricks", 20)

static const struct row rows[] = {
    ON_MESHES("mv"),
    ON_MESHES("transposed"),
    ON_MESHES("symmetric"),
    ON_MESHES("trsv"),
    ON_MESHES("trsv-half"),
    ON_MESHES("cg"),
    ON_MESHES("cg-half"),
    ON_MESHES("sp2m"),
    ON_MESHES("sypr"),
    ON_MESHES("sp2m-afresh"),
    ON_MESHES("sypr-afresh"),
    {"cpu/mv/lap3d/fp64", "lap3d", 100, MV, false, 1, .target = LEVEL},
    {"cpu/mv/lap3d/fp32", "lap3d", 100, MV, true, 1, .target = LEVEL},
    {"cpu/mv/lap3d/scaled", "lap3d", 100, MV, false, 1, LEVEL, .beta = 0.5},
    {"cpu/mv/grid2d/fp64", "grid2d", 2048, MV, false, 1, .target = LEVEL},
    {"cpu/mv/kron/fp64", "kron", 19, MV, false, 1, .target = LEVEL},
    {"cpu/mv/kron/fp32", "kron", 19, MV, true, 1, .target = LEVEL},
    {"cpu/mv/urand/fp32", "urand", 19, MV, true, 1, .target = LEVEL},
    {"cpu/mv/kron/transposed", "kron", 19, MV, false, 1, LEVEL, .transposed = true},
    {"cpu/mv/lap3d/symmetric", "lap3d", 100, MV, false, 1, LEVEL,
     .type = SPARSE_MATRIX_TYPE_SYMMETRIC},
    {"cpu/mm/kron/32", "kron", 17, MM, true, 32, .target = LEVEL},
    {"cpu/mm/kron/128", "kron", 17, MM, true, 128, .target = LEVEL},
    {"cpu/mm/lap3d/8", "lap3d", 64, MM, false, 8, .target = LEVEL},
    {"cpu/mm/lap3d/20", "lap3d", 64, MM, false, 20, LEVEL, .beta = 0.5},
    {"cpu/mm/lap3d/by-column", "lap3d", 64, MM, false, 8, LEVEL, .by_column = true},
    {"cpu/spmm/kron", "kron", 14, SPMM, true, 1, .target = LEVEL},
    {"cpu/spmm/urand", "urand", 15, SPMM, true, 1, .target = LEVEL},
    {"cpu/spmm/lap3d", "lap3d", 50, SPMM, false, 1, .target = LEVEL},
    {"cpu/spmm/kron/sorted", "kron", 14, SPMM, true, 1, LEVEL, .sorts = true},
    {"cpu/spmm/lap3d/sorted", "lap3d", 50, SPMM, false, 1, LEVEL, .sorts = true},
    {"cpu/trsv/lap3d", "lap3d", 100, TRSV, false, 1, .type = SPARSE_MATRIX_TYPE_TRIANGULAR},
    {"cpu/trsv/kron", "kron", 19, TRSV, false, 1, .type = SPARSE_MATRIX_TYPE_TRIANGULAR},
    {"cpu/borrowed/mv", "lap3d", 100, MV, false, 1, .unoptimized = true},
    {"cpu/borrowed/transposed", "lap3d", 100, MV, false, 1, .transposed = true,
     .unoptimized = true},
    {"cpu/borrowed/symmetric", "lap3d", 100, MV, false, 1, .type = SPARSE_MATRIX_TYPE_SYMMETRIC,
     .unoptimized = true},
    {"cpu/borrowed/mm", "kron", 17, MM, true, 32, .unoptimized = true},
    {"cpu/borrowed/trsv", "lap3d", 100, TRSV, false, 1, .type = SPARSE_MATRIX_TYPE_TRIANGULAR,
     .unoptimized = true},
    {"gpu/mv/lap3d/fp64", "lap3d", 160, MV, false, 1, .target = WITHIN_5_PERCENT},
    {"gpu/mv/lap3d/fp64-scaled", "lap3d", 160, MV, false, 1, WITHIN_5_PERCENT, .beta = 0.5},
    {"gpu/mv/lap3d/fp32-scaled", "lap3d", 160, MV, true, 1, WITHIN_5_PERCENT, .beta = 0.5},
    {"gpu/trsv/lap3d", "lap3d", 160, TRSV, false, 1, 0.7, .type = SPARSE_MATRIX_TYPE_TRIANGULAR},
    {"gpu/trsv/grid2d", "grid2d", 2048, TRSV, false, 1, 0.7, .type = SPARSE_MATRIX_TYPE_TRIANGULAR},
    {"gpu/trsv/kron", "kron", 20, TRSV, false, 1, 0.7, .type = SPARSE_MATRIX_TYPE_TRIANGULAR},
    {"gpu/mm/kron/32", "kron", 20, MM, true, 32, .target = WITHIN_5_PERCENT},
    {"gpu/mm/kron/32-scaled", "kron", 20, MM, true, 32, WITHIN_5_PERCENT, .beta = 0.5},
    {"gpu/mm/grid2d/32", "grid2d", 1500, MM, true, 32, .target = WITHIN_5_PERCENT},
    {"gpu/mm/grid2d/32-scaled", "grid2d", 1500, MM, true, 32, WITHIN_5_PERCENT, .beta = 0.5},
    {"gpu/mv/kron/fp32-scaled", "kron", 22, MV, true, 1, WITHIN_5_PERCENT, .beta = 0.5},
    {"gpu/spmm/kron", "kron", 16, SPMM, true, 1, .target = WITHIN_5_PERCENT},
};

static const char usage[] =
    "usage: weft_blas_bench [--threads N] [--shrink S] [--mkl LIBRARY] [PATTERN]...\n"
    "Runs the rows that match a shell pattern or lie in such a folder, on inputs 2^S times "
    "smaller.\n";

enum { MOST_CONTENDERS = 3, WARM_UP_RUNS = 10, LEAST_SAMPLES = 5, MOST_SAMPLES = 201 };
enum { MKL_LP64 = 0, MKL_GNU_THREADS = 3 };

#define WARM_UP_SECONDS 0.3
#define SAMPLED_SECONDS 0.05 /* for each contender, at least */

static clockid_t timer = CLOCK_MONOTONIC;

static bool time_once(const struct contender *contender, double *seconds)
{
    struct timespec before, after;
    if (contender->reset && !contender->reset(contender->state))
        return false;
    clock_gettime(timer, &before);
    bool ran = contender->run(contender->state);
    clock_gettime(timer, &after);
    *seconds =
        (double)(after.tv_sec - before.tv_sec) + (double)(after.tv_nsec - before.tv_nsec) * 1e-9;
    return ran;
}

bool race(struct contender *contenders, int count)
{
    double samples[MOST_CONTENDERS][MOST_SAMPLES];
    for (int c = 0; c < count; c++) {
        double spent = 0;
        for (int run = 0; run < WARM_UP_RUNS && (run < 2 || spent < WARM_UP_SECONDS); run++) {
            if (!time_once(&contenders[c], &samples[c][0]))
                return false;
            spent += run ? samples[c][0] : 0;
        }
    }
    int taken = 0;
    for (double spent = 0;
         taken < MOST_SAMPLES && (taken < LEAST_SAMPLES || spent < SAMPLED_SECONDS * count);
         taken++) {
        for (int c = 0; c < count; c++) {
            if (!time_once(&contenders[c], &samples[c][taken]))
                return false;
            spent += samples[c][taken];
        }
    }
    for (int c = 0; c < count; c++)
        contenders[c].seconds = median_of(samples[c], taken);
    return true;
}

void report(const struct row *row, double seconds, const char *other, double other_seconds)
{
    printf("%-30s %10.4f", row->name, 1e3 * seconds);
    if (other)
        printf("  %-14s %10.4f %6.2f", other, 1e3 * other_seconds, other_seconds / seconds);
    else
        printf("  no peer");
    if (other && row->target > 0)
        printf("  %4.2f %s", row->target,
               other_seconds / seconds >= row->target ? "met" : "missed");
    printf("\n");
    fflush(stdout);
}

#define FIND(name) &&find_symbol(opened, "mkl_sparse_" #name, (void *)&library->name)

static void *open_library(struct library *library, const char *path)
{
    void *opened = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!opened)
        fail("%s", dlerror());
    return opened && (true ROUTINES(FIND)) ? opened : NULL;
}

/* MKL runs on GNU's threads, since a second OpenMP runtime would compete with the first. */
static bool open_mkl(struct library *library, const char *path)
{
    void *opened = open_library(library, peer_path(path, "libmkl_rt.so"));
    int (*set_interface)(int), (*set_threading)(int);
    void (*set_threads)(int);
    if (!opened || !find_symbol(opened, "MKL_Set_Interface_Layer", (void *)&set_interface) ||
        !find_symbol(opened, "MKL_Set_Threading_Layer", (void *)&set_threading) ||
        !find_symbol(opened, "MKL_Set_Num_Threads", (void *)&set_threads))
        return false;
    set_interface(MKL_LP64);
    set_threading(MKL_GNU_THREADS);
    set_threads(omp_get_max_threads());
    return true;
}

static bool matches(const char *pattern, const struct row *row)
{
    return fnmatch(pattern, row->name, FNM_LEADING_DIR) == 0;
}

static bool is_chosen(const struct row *row, char **patterns)
{
    for (char **pattern = patterns; *pattern; pattern++)
        if (matches(*pattern, row))
            return true;
    return !*patterns;
}

static bool names_a_row(const char *pattern)
{
    for (const struct row *row = rows; row < rows + LENGTH(rows); row++)
        if (matches(pattern, row))
            return true;
    fprintf(stderr, "no row matches \"%s\"\n", pattern);
    return false;
}

struct options {
    int threads;
    int shrink;
    const char *mkl;
    char **patterns;
};

static bool parse(struct options *options, char **argument)
{
    for (; *argument && strncmp(*argument, "--", 2) == 0; argument += 2) {
        char *end = NULL;
        long number = argument[1] ? strtol(argument[1], &end, 10) : -1;
        bool counts = end && end != argument[1] && !*end && number >= 0 && number <= 4096;
        if (counts && number && strcmp(*argument, "--threads") == 0)
            options->threads = (int)number;
        else if (counts && strcmp(*argument, "--shrink") == 0)
            options->shrink = (int)number;
        else if (argument[1] && strcmp(*argument, "--mkl") == 0)
            options->mkl = argument[1];
        else
            return false;
    }
    options->patterns = argument;
    for (; *argument; argument++)
        if (!names_a_row(*argument))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    struct options options = {.threads = omp_get_max_threads()};
    struct library weft, mkl;
    if (argc < 1 || !parse(&options, argv + 1)) {
        fputs(usage, stderr);
        return 2;
    }
    omp_set_num_threads(options.threads);
    /* By default Weft compiles in the background, which a sample must not overlap. */
    if (!succeeded(GrB_init(GrB_NONBLOCKING)) || !succeeded(weft_set_jit(WEFT_JIT_ALWAYS)) ||
        !open_library(&weft, WEFT_MKL_PATH)) {
        fprintf(stderr, "%s\n", failure());
        return 1;
    }
    bool has_mkl = open_mkl(&mkl, options.mkl);
    if (!has_mkl)
        fprintf(stderr, "MKL is left out: %s\n", failure());
    bool has_gpu = weft_device(&(weft_device_report){0}) == GrB_SUCCESS;
    int status = 0;
    printf("%-30s %10s  %-14s %10s %6s  target\n", "row", "Weft, ms", "against", "ms", "ratio");
    for (const struct row *row = rows; row < rows + LENGTH(rows); row++) {
        bool on_gpu = row->name[0] == 'g';
        if (!is_chosen(row, options.patterns) || (on_gpu && !has_gpu))
            continue;
        /* One thread's own time does not count what else the machine is doing. */
        timer = !on_gpu && options.threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
        struct input input = {0};
        if (!succeeded(weft_set_backend(on_gpu ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU)) ||
            (!row->work && !input_new(&input, row, options.shrink)) ||
            !(row->work ? run_fem(row, &weft, has_mkl ? &mkl : NULL)
              : on_gpu  ? run_on_gpu(row, &input, &weft)
                        : run_on_cpu(row, &input, &weft, has_mkl ? &mkl : NULL))) {
            printf("%-30s failed: %s\n", row->name, failure());
            status = 1;
        }
        input_free(&input);
    }
    return status;
}
