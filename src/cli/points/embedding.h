/* What umap and embed share: the layout's options, and what becomes of an embedding. */
#ifndef CLI_POINTS_EMBEDDING_H
#define CLI_POINTS_EMBEDDING_H

#include "labels.h"

extern const struct flag embedding_flags[];

/* Fills in the start, the layout, the seed and the progress bar. */
enum status parse_embedding_flags(weft_umap_options *options);

/* It leaves the option as it is if the text is NULL. */
enum status parse_whole_option(int *option, const char *text, const char *flag, uint64_t least);

/* Where an embedding's rows stand among the input's. */
struct input_rows {
    GrB_Index count;
    const GrB_Index *embedded; /* for each row of Y; NULL if it has them all */
};

/* Writes Y to -o, with the added columns unless it is NPY, and draws it to --plot. These, and the
 * scatter's colours, go by the input's rows; one that was not embedded gets NaN. */
enum status deliver_embedding(GrB_Matrix Y, struct input_rows rows, const weft_column *added,
                              int added_count, struct scatter scatter);

#endif
