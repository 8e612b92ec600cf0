/* From the products of pairs of rows to each row's nearest others.
 *
 * Under every metric, a pair's key is a function of its product and of a few facts of each row. A
 * key rises with the distance. Each row has a list, in no order, of the best entries that it has
 * been offered: words with the key's bits above the candidate's. */
#ifndef COMMON_EMBED_PRODUCTS_H
#define COMMON_EMBED_PRODUCTS_H

#include "common/embed/rows.h"

enum key_form {
    KEY_OF_SQUARES, /* size + size - 2 product */
    KEY_OF_SUMS,    /* size + size - product */
    KEY_OF_SETS,    /* Jaccard's distance, from the sizes of two sets and of their intersection */
    KEY_OF_ANGLES   /* one less the cosine, of rows that were scaled and are taken as centred */
};

enum row_fact {
    ROW_SIZE,  /* its product with itself; for an angle 1, or 0 if it has no direction */
    ROW_SCALE, /* by which its values were multiplied, for a length of 1 */
    ROW_MEAN,  /* times the scale and the root of the width, if rows are centred */
    ROW_SHIFT, /* what the centring of columns takes from a product, for each of the other's scale
                */
    ROW_FACTS
};

/* `x` and `y` name macros that give each row's facts. */
#define SQUARES_KEY(product, x, y) (x(ROW_SIZE) + y(ROW_SIZE) - 2 * (product))
#define SUMS_KEY(product, x, y) (x(ROW_SIZE) + y(ROW_SIZE) - (product))
#define SETS_KEY(product, x, y) \
    ((SUMS_KEY(product, x, y) - (product)) / (SUMS_KEY(product, x, y) + 0x1p-60))
#define ANGLES_KEY(product, x, y)                                          \
    ((x(ROW_SIZE) > y(ROW_SIZE) ? x(ROW_SIZE) : y(ROW_SIZE)) - (product) + \
     x(ROW_MEAN) * y(ROW_MEAN) + (x(ROW_SCALE) * y(ROW_SHIFT) + x(ROW_SHIFT) * y(ROW_SCALE)))

/* A candidate is stored as its scrambled offset from the list's own point, which settles ties. Were
 * it the lowest index, the first rows would become hubs, and a tie might have to change a list. */
#define CANDIDATE_STEP 0x9e3779b9U
#define CANDIDATE_STEP_INVERSE 0x144cbc89U

#define EMPTY_LIST_BYTE 0x7f /* makes entries that are worse than any key below 2^127 */

enum { HOST_PANEL_WIDTH = 64 }; /* the most; the CPU's product keeps so many sums in registers */

/* Some rows of a table, as the product takes them. */
struct band_facts {
    const double *facts; /* [ROW_FACTS][stride] */
    int64_t stride;
    int64_t count;
    int64_t first; /* of their lists, and of the points of a block */
};

struct spread_arguments {
    struct real_array panel; /* a column for each of some rows of A */
    int64_t width;
    int64_t first_row; /* of those of A that it takes */
    bool clears;       /* put zeros back */
};

struct offer_arguments {
    struct real_array products; /* [strips][the block's rows][width], to be summed */
    int64_t width;
    int strips;
    struct band_facts block;
    struct band_facts panel;     /* with facts for the whole width */
    const int32_t *panel_points; /* each one's row in the table, or -1 for a query */
    enum key_form form;
    bool offers_to_block;
    bool offers_to_panel;
    int64_t *entries; /* [lists][length] */
    int64_t *limits;  /* for each list, no less than its worst entry */
    int length;
};

extern const struct step spread_rows, offer_products;

#endif
