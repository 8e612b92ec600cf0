/* The calling thread's error message. Whoever finds a fault words it; api/ adds the call's name. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "GraphBLAS/handles.h"

#include <stdarg.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* For the rare part of a call that takes nanoseconds, so that the rest saves no registers for it.
 */
#define OUT_OF_LINE __attribute__((noinline))

/* For the common part, with all that it calls but for those. A loop of such calls waits for memory,
 * and the fewer their instructions, the more of its waits the processor overlaps. */
#define ALL_IN_LINE __attribute__((flatten))

/* Returns from the enclosing function, which holds nothing that needs freeing, if the call fails.
 */
#define CHECK(call)                      \
    do {                                 \
        GrB_Info checked_info = (call);  \
        if (checked_info != GrB_SUCCESS) \
            return checked_info;         \
    } while (0)

/* The same for a function that has an `info` variable and a cleanup label `done`. */
#define TRY(call)                \
    do {                         \
        info = (call);           \
        if (info != GrB_SUCCESS) \
            goto done;           \
    } while (0)

/* Sets the message and evaluates to `code`. The arguments may include error_message(). */
#define fail(code, ...) (error_set(__VA_ARGS__), (code))

void error_set(const char *format, ...) PRINTF_LIKE(1);
void error_set_list(const char *format, va_list arguments);
const char *error_message(void);
void error_clear(void);

#endif
