/* What the commands on graphs share: reading, timing, naming vertices, and writing results. */
#ifndef CLI_ANALYSIS_H
#define CLI_ANALYSIS_H

#include "../report.h"

enum { MAX_RESULT_COLUMNS = 2 };

/* The fields of a `struct command` that are the same for each. */
#define ON_A_GRAPH                                                                     \
    .operands = "GRAPH", .least_operands = 1, .most_operands = 1, .has_product = true, \
    .writes = ".csv .tsv .json"

struct analysis {
    const char *path;
    weft_input input;
    weft_graph_kind kind;
    GrB_Index vertices;
    bool writes_results; /* so columns that the summary does not need are wanted too */
    GrB_Index source;
    GrB_Vector chosen; /* the vertices that an option lists */

    /* What a run finds. */
    GrB_Vector columns[MAX_RESULT_COLUMNS];
    GrB_Matrix pairs; /* a result for pairs of vertices, in place of those */
    GrB_Index count;
    weft_call_report product; /* of the one call that is most of the work, if there is one */
};

/* How a command reads values: not at all, or with repeated edges summed or at their least. */
enum weighting { UNWEIGHTED, WEIGHTS_ADD_UP, LEAST_WEIGHT_COUNTS };

struct method {
    enum weighting weighting;
    bool simple;                                  /* it takes any graph as undirected and simple */
    const char *column_names;                     /* as weft_write_vertex_list takes them */
    enum status (*prepare)(struct analysis *job); /* may be NULL */
    GrB_Info (*run)(struct analysis *job);
    enum status (*report)(struct analysis *job);
};

/* analysis.c */

extern const struct flag direction_flags[];

enum status analyse(const char *path, const struct method *method);

/* Of job->pairs, if the graph is undirected. */
enum status keep_each_edge_once(struct analysis *job);

/* vertices.c */

/* `flag` is the option that gave the id, for the message. */
enum status find_vertex(GrB_Index *vertex, const struct analysis *job, const char *id,
                        const char *flag);

/* Makes job->chosen from a list of ids with commas between them. */
enum status choose_vertices(struct analysis *job, const char *ids, const char *flag);

/* Adds a vertex's id to the JSON, unless the key is NULL, and gives it for the summary. */
struct shown_name report_vertex(const char *key, const struct analysis *job, GrB_Index vertex);

/* The same for a list. The text is to be freed. */
char *report_vertices(const char *key, const struct analysis *job, const GrB_Index *vertices,
                      GrB_Index count, const char *separator);

/* The greatest entries, as a list `top` of objects with an id and their value under `key`. */
extern const struct flag top_flags[];

enum status check_top_flags(void);
enum status report_top(const struct analysis *job, GrB_Vector values, const char *key);

struct ranking {
    const char *list_key;
    const char *label;
    const char *value_key;
    GrB_Vector values;
    const GrB_Vector *ends; /* if the values are of edges: their sources and their targets */
};

/* The same under other names, and for the entries of job->pairs. */
enum status report_ranking(const struct analysis *job, const struct ranking *ranking);
enum status report_top_pairs(const struct analysis *job, const char *key);

/* Of values that are not negative; 0 if there are none. */
enum status find_greatest(double *greatest, GrB_Vector values);

enum status count_equal(GrB_Index *count, GrB_Vector values, double value);

#endif
