#include "base/error.h"

#include <stdio.h>
#include <string.h>

/* Room for a compiler's first few complaints. Fixed, so that running out of memory can be told. */
enum { MESSAGE_BYTES = 4096 };

static _Thread_local char message[MESSAGE_BYTES];

void error_set_list(const char *format, va_list arguments)
{
    char worded[MESSAGE_BYTES];
    vsnprintf(worded, sizeof worded, format, arguments);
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
    return message;
}

void error_clear(void)
{
    message[0] = '\0';
}
