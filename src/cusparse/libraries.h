/* The two libraries between which libweft_cusparse stands. It links neither, for `weft run` puts it
 * into every process, and few of those will ever call it. */
#ifndef CUSPARSE_LIBRARIES_H
#define CUSPARSE_LIBRARIES_H

#include "blas/guest/layer.h"
#include "cusparse/abi.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define CUSPARSE_MEMBER(name, ...) cusparseStatus_t (*name)(__VA_ARGS__);

struct cusparse {
    CUSPARSE_TAKEN(CUSPARSE_MEMBER)
    CUSPARSE_CALLED(CUSPARSE_MEMBER)
    const char *refusal; /* why every call is passed on, or NULL */
    bool insists;        /* WEFT_CUSPARSE=always */
    bool traces;
};

/* NVIDIA's own functions, in the copy that the program has loaded. */
const struct cusparse *cusparse(void);

/* Loads libweft on first use. It returns the reason if that fails, and otherwise NULL. */
const char *find_weft(const struct guest_layer **layer);

/* Tells the trace why Weft does not serve a call. */
void note_passing(const char *routine, const char *reason);

#define PASS_ON(name, reason, ...)           \
    (note_passing("cusparse" #name, reason), \
     cusparse()->name ? cusparse()->name(__VA_ARGS__) : CUSPARSE_STATUS_NOT_INITIALIZED)

#endif
