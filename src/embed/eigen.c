/* Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky, 2006).
 *
 * A round takes the Ritz vectors of a block, and applies a polynomial in the Laplacian that is
 * small above the block's greatest Ritz value and grows fast below it. Nearly all the work is
 * sparse x dense products, with no reduction and no wait between them. The graph is block diagonal,
 * so one product serves all its components; each has its own polynomial and its own small problem.
 */
#include "embed/eigen.h"

#include "embed/chunks.h"
#include "embed/ritz.h"
#include "ops/multiply/methods.h"
#include "runtime/cpu/threads.h"

#include <math.h>

enum { START_PRODUCTS = 600 }; /* a start need not converge: the layout mends it */

/* The most that a round may favour one vector over another, before they are told apart again. */
#define MOST_GAIN 1e4

/* Residuals, as a share of the block's greatest Ritz value. */
#define START_TOLERANCE 5e-2
#define FINE_TOLERANCE 1e-5
#define ROUNDING 1e-13

enum { MOST_PRODUCTS = 200000, PRODUCTS_PER_REPORT = 64 };

struct solver {
    struct job *job;
    const weft_umap_options *options;
    const struct parts *parts;
    double tolerance;
    int64_t width;
    struct matrix scaled; /* the identity less the Laplacian */
    struct matrix block;
    struct matrix spare;
    struct chunks chunks;
    double done; /* for the callback */
};

/* The small problems of one round, on the host. */
struct round {
    const struct solver *solver;
    const double *grams;
    double *rotations;
    struct filter *filters;
    double *scratch; /* for each thread */
};

static void scale_parts(struct solver *solver, const struct matrix *graph)
{
    struct job *job = solver->job;
    int64_t n = solver->block.height;
    struct scaling_arguments k = {job_read(job, solver->parts->vertices),
                                  job_read(job, solver->parts->rows),
                                  job_write(job, solver->block.values), solver->width,
                                  stream_for(solver->options, FOR_BLOCK, 0)};
    struct matrix *c = &solver->scaled;
    *c = matrix_new_sparse(job, matrix_shape(DOUBLES, n, n),
                           &(struct matrix){.format = SPARSE, .row_count = n});
    struct kernel kernel = {.a = graph, .c = c, .work = graph->slots};
    LAUNCH(job, start_block, &kernel, n, k);
    matrix_allocate_entries(job, c, job_scan_total(job, c->starts, n));
    LAUNCH(job, scale_graph, &kernel, c->slots, k);
}

static struct matrix times_block(const struct solver *solver)
{
    const struct semiring *semiring = (const struct semiring *)GrB_PLUS_TIMES_SEMIRING_FP64;
    struct product product = {
        .job = solver->job, .multiply.op = semiring->multiply, .add = semiring->add};
    return sparse_times_dense(&product, &solver->scaled, &solver->block);
}

/* Runs a step that makes the next block, in the place of the one before last. */
static void advance(struct solver *solver, const struct step *step, struct block_arguments k)
{
    struct matrix next = solver->spare;
    k.result = job_write(solver->job, next.values);
    launch_over_chunks(solver->job, step, &solver->chunks, &solver->block, k);
    solver->spare = solver->block;
    solver->block = next;
}

/* Of degree 0 once the part has converged. The cut keeps clear of the wanted values, or one that
 * is repeated more often than the block is wide would gain nothing. */
static struct filter filter_for(const struct solver *solver, const struct ritz_problem *problem,
                                int64_t rank)
{
    int wanted = solver->options->n_components;
    double greatest = problem->values[rank - 1];
    bool converged = true;
    for (int c = 1; c <= wanted; c++)
        converged = converged && problem->residuals[c] <= solver->tolerance * greatest + ROUNDING;
    double cut = fmin(1.9, fmax(fmax(greatest, 1.1 * problem->values[wanted]), ROUNDING));
    double degree = acosh(MOST_GAIN) / acosh((2 + cut) / (2 - cut));
    return (struct filter){cut, converged ? 0 : (int64_t)fmin(degree, MOST_PRODUCTS / 16.0)};
}

static int64_t scratch_length(int64_t width)
{
    return (RITZ_SCRATCH * width + 2) * width;
}

static void solve_part(const void *context, int64_t part, int worker)
{
    const struct round *round = context;
    int64_t width = round->solver->width;
    const int64_t *starts = round->solver->parts->starts;
    double *scratch = round->scratch + worker * scratch_length(width);
    struct ritz_problem problem = {.width = width,
                                   .most_rank = starts[part + 1] - starts[part],
                                   .locked = 1,
                                   .grams = round->grams + part * GRAMS * width * width,
                                   .scratch = scratch + 2 * width,
                                   .rotation = round->rotations + part * width * width,
                                   .values = scratch,
                                   .residuals = scratch + width};
    round->filters[part] = filter_for(round->solver, &problem, rayleigh_ritz(&problem));
}

static void apply_filters(struct solver *solver, struct buffer *filters, int64_t degree)
{
    struct job *job = solver->job;
    struct block_arguments k = {.filters = job_read(job, filters)};
    for (k.step = 1; k.step <= degree && job_ok(job); k.step++) {
        size_t scope = job_enter(job);
        k.product = job_read(job, times_block(solver).values);
        advance(solver, &filter_block, k);
        job_leave(job, scope, NULL, 0);
        if (k.step % PRODUCTS_PER_REPORT == 1) {
            solver->done += (1 - solver->done) / 8;
            report_progress(job, solver->options, WEFT_STAGE_START, solver->done);
        }
    }
}

/* Returns the degree that the slowest part asked for, and goes as far as `allowed` towards it. */
static int64_t run_round(struct solver *solver, int64_t allowed)
{
    struct job *job = solver->job;
    size_t scope = job_enter(job);
    int64_t count = solver->parts->count;
    int64_t area = solver->width * solver->width;
    int threads = threads_for(saturating_product(count, 16 * area * solver->width));
    struct buffer *rotations = host_buffer(job, count * area, sizeof(double));
    struct buffer *filters = host_buffer(job, count, sizeof(struct filter));
    struct round round = {
        solver, find_grams(job, &solver->chunks, &solver->block, times_block(solver).values, 1),
        job_read_at_home(job, rotations), job_read_at_home(job, filters),
        host_array(job, threads * scratch_length(solver->width), sizeof(double))};
    if (!job_ok(job))
        return 0;
    run_tasks(solve_part, &round, count, threads);
    int64_t degree = 0;
    for (int64_t part = 0; part < count; part++)
        degree = larger(degree, round.filters[part].degree);
    advance(solver, &rotate_block, (struct block_arguments){.rotations = job_read(job, rotations)});
    apply_filters(solver, filters, smaller(degree, allowed));
    job_leave(job, scope, NULL, 0);
    return degree;
}

struct matrix least_eigenvectors(struct job *job, const struct matrix *graph,
                                 const struct parts *parts, bool is_start,
                                 const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct solver solver = {.job = job,
                            .options = options,
                            .parts = parts,
                            .tolerance = is_start ? START_TOLERANCE : FINE_TOLERANCE,
                            .width = block_width_for(options->n_components + 1)};
    struct matrix shape = matrix_shape(DOUBLES, parts->starts[parts->count], solver.width);
    solver.block = matrix_new_dense(job, shape, FULL);
    solver.spare = matrix_new_dense(job, shape, FULL);
    solver.chunks = chunks_of(job, parts->starts, parts->count, solver.width);
    scale_parts(&solver, graph);
    int64_t allowed = is_start ? START_PRODUCTS : MOST_PRODUCTS;
    for (int64_t degree = 1; degree > 0 && allowed > 0; allowed -= degree)
        degree = run_round(&solver, allowed);
    if (allowed <= 0 && run_round(&solver, 0) > 0 && !is_start)
        job_fail(job, GrB_INVALID_VALUE,
                 "the eigenvectors have not converged after %d products; the graph's least "
                 "eigenvalues are too close together",
                 MOST_PRODUCTS);
    return matrix_leave(job, scope, solver.block);
}
