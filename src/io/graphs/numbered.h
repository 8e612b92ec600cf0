/* What DIMACS and METIS share: a header that counts the vertices, which are numbered from 1. */
#ifndef IO_GRAPHS_NUMBERED_H
#define IO_GRAPHS_NUMBERED_H

#include "io/entry_list.h"
#include "io/formats.h"
#include "io/shares/shares.h"
#include "io/text/numbers.h"

/* Like an edge list's: GrB_FP64, or else a pattern. */
struct entry_list numbered_edges(int64_t vertices, bool weighted, const struct text_input *input,
                                 const weft_read_options *options);

/* These take a word off a line, or else set the message and return false. */
bool take_vertex(struct span *line, int64_t vertices, uint64_t *vertex);
bool take_weight(struct span *line, double *weight);

/* Makes the result's matrix. An undirected one must come out symmetric, or else the file is refused
 * with `complaint`. */
GrB_Info finish_numbered(weft_input *result, struct entry_list *list, bool undirected,
                         const char *complaint);

#endif
