/* One collective call. Its temporary objects are ordinary ones, on which run_call does each rank's
 * own work. Its result is set aside until all ranks have theirs, so a failed call changes nothing.
 *
 * A block is an object with a whole matrix's size, sparse and stored by rows, that has only one
 * rank's entries. So operators see the whole matrix's indices. */
#ifndef OPS_DISTRIBUTED_COLLECTIVE_H
#define OPS_DISTRIBUTED_COLLECTIVE_H

#include "ops/distributed/distributed.h"
#include "ops/distributed/trade.h"

struct distribution {
    struct object *block; /* whose arrays the distributed object shares */
    int64_t team_number;
    int64_t entries; /* of all blocks */
    int64_t largest; /* of one */
    int64_t cuts[];
};

enum { MOST_TEMPORARIES = 24, MOST_NEW_CUTS = 2 };

struct collective {
    const char *name;
    struct object *temporaries[MOST_TEMPORARIES];
    int count;
    int64_t *cuts[MOST_NEW_CUTS];
    int cut_count;

    struct object *whole; /* the result is one of these two, if there is any */
    struct distribution *rows;
};

/* collective.c */

void distribution_free(struct distribution *distribution);

void collective_begin(struct collective *collective, const char *name);

/* Returns the status that all ranks agree on. If that is success, `output` gets the result. */
GrB_Info collective_end(struct collective *collective, struct object *output, GrB_Info own);

/* Makes a temporary of *object, if `made` is success. */
GrB_Info keep(struct collective *collective, GrB_Info made, struct object *const *object);

/* Frees those that have come since there were `count`. */
void drop_temporaries(struct collective *collective, int count);

GrB_Info new_cuts(struct collective *collective, int64_t **cuts);

/* Each ends a job on the host, and makes a temporary of a matrix from it. A vector is one row. */
GrB_Info end_with_block(struct collective *collective, struct job *job, struct matrix a,
                        struct object **block);
GrB_Info end_with_vector(struct collective *collective, struct job *job, struct matrix v,
                         struct object **vector);

GrB_Info new_block(struct collective *collective, struct object **block, const struct type *type,
                   int64_t height, int64_t width);
GrB_Info new_block_like(struct collective *collective, struct object **block,
                        const struct object *model);

/* The call that only writes T back, with the same mask and accumulator. */
struct call as_copy_of(struct call call, struct object *t);

/* On ordinary objects. The output is then finished. */
GrB_Info run_locally(struct call call);

/* The result is to be the matrix of every rank's block, which is whole if it has one column. */
GrB_Info give_rows(struct collective *collective, struct object *block, const int64_t *cuts);

/* The result is to be an object like the call's output, with T written to it as the call asks. */
GrB_Info give_whole(struct collective *collective, const struct call *call, struct object *t);

/* Whether the call's result depends on what its output holds. */
bool keeps_output(const struct call *call);

/* team_insist, on what all ranks must see alike in an operand. It may have no object. */
void insist_on_operand(struct operand operand);

/* Gives an object the contents of another, and the distribution or NULL. It cannot fail. */
void install(struct object *output, const struct object *result, struct distribution *distribution);

/* Refuses a matrix that an earlier team has made. It accepts any object, and NULL. */
GrB_Info check_team(const struct object *object);

/* parts.c */

/* What one rank has of an operand. */
struct part {
    struct operand operand; /* ordinary */
    bool is_whole;
    const int64_t *cuts; /* NULL if it is whole, or if any rank may have entries in any row */
};

GrB_Info part_of(struct collective *collective, struct part *part, struct operand operand);
GrB_Info balanced_cuts(struct collective *collective, const int64_t **cuts, struct part part);

/* This rank's rows of the operand, as a block. */
GrB_Info block_of(struct collective *collective, struct object **block, struct part part,
                  const int64_t *cuts);

/* multiply.c */

/* Whether it is a product of a distributed matrix and an ordinary vector, or a sum of rows. */
bool is_vector_product(const struct call *call);
GrB_Info multiply_with_vector(struct collective *collective, const struct call *call);

/* T = a * b under the mask, where b is distributed, and a and the mask are blocks. */
GrB_Info multiply_in_rounds(struct collective *collective, struct object **t,
                            const struct call *call);

#endif
