/* The Matrix Market exchange format (Boisvert, Pozo and Remington, NIST, 1996). */
#ifndef IO_MARKET_MARKET_H
#define IO_MARKET_MARKET_H

#include "io/entry_list.h"
#include "io/saved/saved.h"

enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN };

struct market_header {
    bool array; /* every value, by columns, with no indices */
    bool pattern;
    const struct type *type;
    enum symmetry symmetry;
    int64_t height;
    int64_t width;
    int64_t promised; /* lines of data */
    int64_t size_line;
    bool has_sizes_in_comment; /* as KONECT and the Network Repository have them */
};

/* Takes the lines up to and including the sizes, and appends those that are Weft's notes. */
GrB_Info read_market_header(struct text_input *input, struct market_header *header,
                            struct text *notes);

/* The banner's word for a type, and its name in LAGraph's "%%GraphBLAS type" comment. */
const char *market_field_of(const struct type *type);
const char *market_name_of(const struct type *type);

#endif
