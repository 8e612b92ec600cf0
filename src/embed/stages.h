/* The stages of an embedding, as functions on a job's matrices. An embedding is full, a graph is
 * sparse, and a table is either; none is iso. A table holds floats or doubles, and all else floats.
 * Options have been through options_complete. */
#ifndef EMBED_STAGES_H
#define EMBED_STAGES_H

#include "common/embed/rows.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/object.h"
#include "runtime/trace.h"
#include "weft/embed.h"

#define FLOATS (&built_in_types[TYPE_FP32])
#define DOUBLES (&built_in_types[TYPE_FP64])

enum { FEWEST_POINTS = 3 };

static inline bool is_angular(weft_umap_metric metric)
{
    return metric == WEFT_UMAP_COSINE || metric == WEFT_UMAP_CORRELATION;
}

/* Whether a metric asks only which values are zero, or equal. */
static inline bool counts_columns(weft_umap_metric metric)
{
    return metric == WEFT_UMAP_JACCARD || metric == WEFT_UMAP_HAMMING;
}

/* options.c */

/* Checks the options, and fits a and b if they are WEFT_UMAP_AUTO. */
GrB_Info options_complete(weft_umap_options *options, const weft_umap_options *given);

enum purpose { FOR_FOREST, FOR_GROUPS, FOR_SAMPLE, FOR_BLOCK, FOR_START, FOR_NOISE, FOR_EPOCH };

/* A random stream for one use of the seed. */
uint32_t stream_for(const weft_umap_options *options, enum purpose purpose, int64_t number);

/* Tells the callback, and fails the job if that cancels. */
void report_progress(struct job *job, const weft_umap_options *options, weft_embed_stage stage,
                     double done);

/* curve.c */

GrB_Info fit_curve(double *a, double *b, double min_dist, double spread);

/* inputs.c: `what` names an argument, for messages. */

/* Checks the handle, that its type is real and its size within bounds, and finishes it. */
GrB_Info check_input(struct object *object, const char *what);

/* Each refuses values that are not finite. A table keeps every digit, in floats if they hold its
 * type. A graph must not be negative; it loses its loops, and keeps only its proportions. */
struct matrix table_of(struct job *job, struct object *object, const char *what);
struct matrix graph_of(struct job *job, struct object *object, const char *what);

/* As table_of, but an absent entry is a zero. The result is sparse, unless a full
 * one would take little more room. */
struct matrix features_of(struct job *job, struct object *object, const char *what);

/* Runs a stage on the job's side, or on the host if the GPU has no room for it. The call's report
 * then gives its name. Its exact searches still go to the GPU, in bands. */
typedef struct matrix stage_function(struct job *job, const void *context);
struct matrix wherever_it_fits(struct job *job, const char *name, stage_function *stage,
                               const void *context);

/* Runs a stage on the host, whichever side the job runs on. */
struct matrix at_home(struct job *job, stage_function *stage, const void *context);

/* A full matrix, with a filler where A has no entry. */
struct matrix filled_in(struct job *job, const struct matrix *a, double filler);

/* A table in a given type, where it must be finite too. */
struct matrix table_in(struct job *job, const struct matrix *table, const struct type *type,
                       const char *what);

/* Returns the greatest magnitude in a table or a graph, which must be finite. */
double checked_magnitude(struct job *job, const struct matrix *a, const char *what);

/* A new object that shares a matrix, or NULL if the job has failed. */
struct object *object_of(struct job *job, const struct matrix *a);

/* The reverse, for what a public call has made: sparse and not iso. If the job has failed, only the
 * type and the size of `shape`. */
struct matrix take_sparse(struct job *job, GrB_Matrix A, struct matrix shape);

/* After public calls from within a job: the report is the outer call's again, but keeps the reason
 * for a fallback of theirs. */
void resume_report(const struct call_report *outer);

/* A table whose values are yet to be written on the host. */
struct matrix host_reals(struct job *job, const struct type *type, int64_t height, int64_t width);

/* For steps whose items are rows or other large pieces, and which need no algebra. */
struct kernel kernel_for(const struct job *job, int64_t items, int64_t work_per_item);

/* precision.c: matrices of floats or doubles. */

struct real_array reals_of(struct job *job, const struct matrix *a);
struct matrix rescaled(struct job *job, const struct matrix *a, const struct type *type,
                       double factor);
struct matrix square_roots(struct job *job, const struct matrix *a);

/* A power of two, so that nothing is rounded, by which squares of this magnitude fit a float. */
double scale_for(double magnitude);

/* Floats on such a scale, which goes to `scale` unless that is NULL. A table's columns of doubles
 * are first moved to the origin if they are far from it. */
struct matrix narrowed(struct job *job, const struct matrix *a, double *scale);

/* Gives a full table's columns a mean of 0 and a variance of 1, or zeros if they are constant. The
 * queries, if not NULL, change by the same rule and get the table's type. A sparse table would fill
 * in, so it stays as it is, and the stages that read one apply options->standardize themselves. */
void standardize(struct job *job, struct matrix *table, struct matrix *queries);

/* neighbours.c: distances are in a unit that lets floats hold them. Later stages do not mind it. */

struct matrix nearest_neighbours(struct job *job, const struct matrix *table, double *unit,
                                 const weft_umap_options *options);

/* The distances from each query to its n_neighbors nearest in a table. If that is full, so are
 * they, and of its type. */
struct matrix nearest_in_table(struct job *job, const struct matrix *table,
                               const struct matrix *queries, const weft_umap_options *options);

/* By sums of squares or of magnitudes. With no queries, each point finds the others. */
struct matrix exact_search(struct job *job, const struct matrix *points,
                           const struct matrix *queries, int64_t wanted, bool manhattan);

/* sparse_search.c: distances in doubles, by any metric. With no queries, each point finds the
 * others. */

struct matrix search_by_products(struct job *job, const struct matrix *table,
                                 const struct matrix *queries, int64_t wanted, double *unit,
                                 const weft_umap_options *options);

/* descent.c: false if an exact search is the better way to the promised recall. */

bool search_by_descent(struct job *job, struct matrix *found, const struct matrix *points,
                       int64_t wanted, const weft_umap_options *options);

/* fuzzy.c */

/* A binary operator on one type, with no handle to free. */
struct op own_operator(const struct type *type, any_function *function, const char *name,
                       const char *text);

/* The union of two strengths, x + y - x y. */
struct op fuzzy_or_operator(void);

/* `uncounted` is 1 if a row leaves out the point itself. */
struct matrix strengths_of(struct job *job, const struct matrix *distances, double connectivity,
                           int uncounted);
struct matrix fuzzy_graph(struct job *job, const struct matrix *distances,
                          const weft_umap_options *options);

/* The edges that are stronger than a bound. */
struct matrix edges_above(struct job *job, const struct matrix *graph, float bound);

/* The stronger of each pair of directions, with no zeros. */
struct matrix undirected(struct job *job, const struct matrix *graph);

/* Joins the two directions of each edge, from their fuzzy intersection at 0 to their union at 1. */
struct matrix both_ways(struct job *job, const struct matrix *a, double mix);

/* Rescales a graph so that every vertex has an edge of strength 1, as a fuzzy one has: each row by
 * itself, or so that a symmetric graph stays so. */
struct matrix balanced(struct job *job, const struct matrix *graph, bool by_row);

/* supervision.c: a fuzzy graph, with its edges weighed by options->target. */

struct matrix supervised(struct job *job, const struct matrix *graph,
                         const weft_umap_options *options);

/* pca.c: the first n_components principal components, as far as `rounds` get towards them. */

struct matrix principal_components(struct job *job, const struct matrix *table, int rounds,
                                   const weft_umap_options *options);

/* spectral.c: the graph is symmetric, and `table` may be NULL. A start need not converge. */

struct matrix spectral_embedding(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, bool is_start,
                                 const weft_umap_options *options);

/* start.c: any of the three matrices may be NULL, unless the options need it. */

struct matrix starting_positions(struct job *job, const struct matrix *graph,
                                 const struct matrix *table, const struct matrix *given,
                                 const weft_umap_options *options);

/* layout.c */

/* A point is pushed once for each of its edges, and UMAP draws the pushers uniformly. Where degrees
 * differ widely that is not mutual, and a cluster propels itself away. Drawn by degree, it is. */
struct matrix lay_out(struct job *job, const struct matrix *graph, const struct matrix *start,
                      bool by_degree, const weft_umap_options *options);

/* Places new points, given their distances to points that are embedded already. */
struct matrix place_among(struct job *job, const struct matrix *distances,
                          const struct matrix *embedding, const weft_umap_options *options);

#endif
