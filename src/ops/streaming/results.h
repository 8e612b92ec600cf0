/* The result of streamed work, put together on the host from tiles that are made on the device. */
#ifndef OPS_STREAMING_RESULTS_H
#define OPS_STREAMING_RESULTS_H

#include "ops/streaming/shipment.h"

/* Where the tiles go. Whatever is apart is joined at the end. */
enum keeping {
    KEEP_IN_PLACE, /* into a dense matrix */
    KEEP_APPENDED, /* to a sparse one for each panel of columns, whose tiles must come in order */
    KEEP_APART,
};

struct results {
    struct job *job; /* on the host */
    enum keeping keeping;
    struct matrix whole;  /* only the shape, unless tiles go into it */
    int64_t most_entries; /* or 0 if that is not known */

    struct tile *tiles; /* or panels */
    int64_t count;
    int64_t capacity;
    int64_t room; /* for the last panel's entries */
};

/* On the device: a tile as results_add needs it. */
struct matrix results_fitted(struct job *device, const struct results *results,
                             const struct matrix *tile);

/* Adds a tile's downloads to the shipment that holds it, which must be shipped before the next
 * comes.
 */
void results_add(struct results *results, struct shipment *shipment, struct tile tile);

/* Forgets the tiles from a column on, which will then come again. */
void results_forget(struct results *results, int64_t left);

/* Once the tiles cover it. */
struct matrix results_whole(struct results *results);

#endif
