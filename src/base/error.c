#include "base/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Room for a compiler's first few complaints. Fixed, so that running out of memory can be told. */
enum { MESSAGE_BYTES = 4096 };

static _Thread_local char message[MESSAGE_BYTES];

/* Finding a thread's own variable takes a shared library as long as reading an element does. So no
 * thread looks at its message while none has one. */
static atomic_int threads_with_message;

static bool has_message(void)
{
    return atomic_load_explicit(&threads_with_message, memory_order_relaxed) && message[0];
}

void error_set_list(const char *format, va_list arguments)
{
    char worded[MESSAGE_BYTES];
    vsnprintf(worded, sizeof worded, format, arguments);
    threads_with_message += (worded[0] != '\0') - has_message();
    memcpy(message, worded, strlen(worded) + 1);
}

void error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(format, arguments);
    va_end(arguments);
}

const char *error_message(void)
{
    return has_message() ? message : "";
}

void error_clear(void)
{
    if (!has_message())
        return;
    message[0] = '\0';
    threads_with_message--;
}
