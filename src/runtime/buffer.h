/* An array with a host copy, a device copy, or both. Buffers are counted references, so results
 * share patterns; a shared buffer is never written. Most code reaches them through job.h. */
#ifndef RUNTIME_BUFFER_H
#define RUNTIME_BUFFER_H

#include "runtime/queues.h"

#include <stdatomic.h>

enum side { HOST, DEVICE };

/* What is worth keeping about a buffer's contents. A write drops it, and so may a full device. */
enum derived {
    DERIVED_NARROW_COLUMNS, /* of 64-bit columns: the same in 32 bits */
    DERIVED_WIDE_COLUMNS,   /* of 32-bit columns: the same in 64 bits, on the host */
    DERIVED_ROW_HEADS,      /* of row starts: a bit at each row's first entry, and their ranks */
    DERIVED_HEAD_RANKS,
    DERIVED_FILLED_ROWS, /* of row starts: the rows that have entries, and their own starts */
    DERIVED_FILLED_STARTS,
    DERIVED_EMPTY_ROWS, /* of row starts: the other rows */
    DERIVED_DENSE_CUTS, /* of row starts: the shares of SpMM on the GPU */
    PLAN_HOT_COLUMNS,   /* see ops/multiply/plans.h */
    PLAN_STENCIL,
    PLAN_DIAGONALS,
    PLAN_BUNDLES,
    DERIVED_KINDS
};

enum fact {
    FACT_ENTRIES,
    FACT_LONGEST_ROW,
    FACT_FILLED_ROWS,
    FACT_FILLED_ROWS_AT_LEAST,
    FACT_USES,
    FACT_VERSION,
    FACT_SHARE_LENGTH,
    FACT_KINDS
};
enum { UNKNOWN = -1 };

struct buffer {
    atomic_int references;
    size_t bytes;
    void *_Atomic copies[2]; /* by side; a copy that exists is current */
    bool lent[2];            /* the copy belongs to someone else: never written or freed */
    _Atomic bool
        made_host_copy; /* so its size is more than a user's word, and it can be recycled */
    bool editable; /* its lender may change the host copy between calls, so nothing is kept of it */
    _Atomic int64_t facts[FACT_KINDS];
    _Atomic int64_t regret[2]; /* see object/placement.c */

    queue_set users; /* of the device copy */

    /* It has had a device copy or derived buffers. Until then a change to it needs no lock. */
    _Atomic bool is_watched;

    /* Under the residency lock. */
    int pins; /* jobs that are using the device copy */
    struct buffer *derived[DERIVED_KINDS];
    void *copy_for_child; /* during a fork */
    struct buffer *older;
    struct buffer *newer;
};

static inline bool buffer_is_lent(const struct buffer *buffer)
{
    return buffer && (buffer->lent[HOST] || buffer->lent[DEVICE]);
}

static inline bool buffer_is_editable(const struct buffer *buffer)
{
    return buffer && buffer->editable;
}

/* Uninitialised. A buffer made on the device is pinned. */
GrB_Info buffer_new(struct buffer **buffer, size_t bytes, enum side side);

/* Around memory that is lent, or else came from the side's allocator and is now Weft's. If this
 * fails, the memory is still the caller's. */
GrB_Info buffer_wrap(struct buffer **buffer, void *memory, size_t bytes, enum side side, bool lent);

/* Hands the host copy of an unshared buffer to the caller. The buffer may then only be released. */
void *buffer_take_host_copy(struct buffer *buffer);

/* Makes sure of so many bytes in an unshared buffer that has a host copy, which may move. */
GrB_Info buffer_grow(struct buffer *buffer, size_t bytes);

/* Keeps only the first bytes, which may move, of one that is on the host alone and in no object. */
void buffer_shorten(struct buffer *buffer, size_t bytes);

/* Both accept NULL. */
struct buffer *buffer_retain(struct buffer *buffer);
void buffer_release(struct buffer *buffer);

/* Makes sure of a copy on the side, and adds what that moved to *copied. On the device, the copy
 * is pinned, and stays where it is until it is unpinned. That of an editable buffer then goes. The
 * current queue may read it, and after queue_order_write may write it. */
GrB_Info buffer_bring(struct buffer *buffer, enum side side, size_t *copied);
void buffer_unpin(struct buffer *buffer);

/* Frees the device copy of one that has a host copy, unless it is in use or lent. */
void buffer_keep_at_home(struct buffer *buffer);

/* Announces a write to the side's copy: drops the other one, and all that was derived. */
void buffer_change(struct buffer *buffer, enum side side);

/* The same for a buffer that only the program will use. A fork does not bring it home. */
void buffer_set_apart(struct buffer *buffer, enum side side);

/* The first takes the host copy away before a write on the device. The second frees it, or else
 * puts it back in place of what was written. */
void *buffer_supersede(struct buffer *buffer);
void buffer_settle(struct buffer *buffer, void *superseded, bool restores);

/* Whether its only copy was on a GPU that has been retired. It accepts NULL. */
bool buffer_is_lost(const struct buffer *buffer);

/* A number that stands for its contents: no other buffer has it, nor this one after a change. */
int64_t buffer_version(struct buffer *buffer);

/* These two do nothing to an editable buffer. What is remembered first stays. */
void buffer_note(struct buffer *buffer, enum fact fact, int64_t value);
void buffer_remember(struct buffer *buffer, enum derived kind, struct buffer *derived);
void buffer_forget(struct buffer *buffer, enum derived kind);

/* Returns a new reference, or NULL. */
struct buffer *buffer_recall(struct buffer *buffer, enum derived kind);

/* Called when the device is full, before any buffer is moved home. */
void buffer_on_pressure(void (*drop_caches)(void));

#endif
