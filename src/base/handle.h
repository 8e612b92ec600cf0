/* What every object behind a public handle begins with. */
#ifndef BASE_HANDLE_H
#define BASE_HANDLE_H

#include <stdbool.h>

/* Unlikely numbers, so that a stray or freed pointer is seldom taken for an object. */
enum handle_kind {
    HANDLE_FREED = 0,
    HANDLE_TYPE = 0x57e47001,
    HANDLE_UNARY_OP,
    HANDLE_BINARY_OP,
    HANDLE_INDEX_UNARY_OP,
    HANDLE_INDEX_BINARY_OP,
    HANDLE_SELECT_OP,
    HANDLE_MONOID,
    HANDLE_SEMIRING,
    HANDLE_DESCRIPTOR,
    HANDLE_OBJECT, /* a Scalar, Vector or Matrix: each may be cast to the next */
    HANDLE_CONTEXT,
    HANDLE_GLOBAL,
    HANDLE_DISTRIBUTED /* a Matrix, of which this process holds a block of rows */
};

struct handle {
    enum handle_kind kind;
    bool built_in; /* static: never changed or freed */
    char *name;    /* GrB_NAME, or NULL */
    char *error;   /* for GrB_error, or NULL; from the C library's allocator */
};

static inline bool handle_is_live(const struct handle *handle)
{
    return handle->kind >= HANDLE_TYPE && handle->kind <= HANDLE_DISTRIBUTED;
}

/* Frees the handle and the object that it begins. */
void handle_free(struct handle *handle);

#endif
