/* One public call: its inputs, and the one job in which all its stages run. */
#ifndef EMBED_REQUEST_H
#define EMBED_REQUEST_H

#include "embed/stages.h"

struct request;

typedef struct matrix request_body(struct job *job, const struct request *request);

struct request {
    const char *name;
    request_body *body;
    weft_umap_options options;
    int64_t points; /* which alone choose the side under WEFT_BACKEND=auto */

    struct object *table; /* any may be NULL */
    struct object *graph;
    struct object *start;
    const weft_umap_model *model;
};

/* Makes a new matrix of what the body returns. */
GrB_Info run_request(GrB_Matrix *result, const struct request *request);

/* The table is as features_of gives it, and the embedding is full, of floats. The options point to
 * nothing. */
struct weft_umap_model {
    struct object *table;
    struct object *embedding;
    weft_umap_options options;
    const char **names; /* NULL, or one for each column; their texts follow in the same block */
};

GrB_Info model_set_names(weft_umap_model *model, const char *const *names);

/* The bytes of the names, each with its NUL. */
size_t packed_size(const char *const *names, int64_t count);

GrB_Info model_new(weft_umap_model **model, struct object *table, struct object *embedding,
                   const weft_umap_options *options);

#endif
