/* One rank's share of a serialized matrix. */
#ifndef IO_SHARES_BLOB_H
#define IO_SHARES_BLOB_H

#include "serialize/blob.h"

struct blob_share {
    /* The stored matrix by rows, with only this rank's entries: at its whole size if it is sparse,
     * and otherwise with this rank's rows alone. It points into the whole blob's bytes, and into
     * the fields below. */
    struct blob blob;
    const struct blob *whole;
    int64_t *cuts;
    int64_t *starts;
    char *expanded[PARTS];
    uint64_t part_bytes[PARTS];
};

/* Whether it has rows to share out: it is neither empty nor a vector. */
bool blob_can_be_shared(const struct blob *blob);

/* It sends nothing. Close the share even if this fails. */
GrB_Info blob_share_open(struct blob_share *share, const struct blob *whole);
void blob_share_close(struct blob_share *share);

/* Replaces the matrix that was read from the share with the distributed whole. */
GrB_Info blob_share_distribute(struct object **object, const struct blob_share *share);

#endif
