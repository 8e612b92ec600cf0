/* Host memory that a kernel writes and the host polls. For a few bytes that is quicker than a copy
 * and a wait for the stream. Both sides compile this file. */
#ifndef RUNTIME_MAILBOX_H
#define RUNTIME_MAILBOX_H

#include <stdint.h>

enum { MAILBOX_BYTES = 256 };

struct mailbox {
    unsigned char bytes[MAILBOX_BYTES]; /* first, so aligned for any number */
    int32_t is_full;                    /* the host clears it, and the kernel sets it last */
    int32_t number;                     /* its queue's */
};

#endif
