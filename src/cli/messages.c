/* What goes to the standard error. */
#include "command.h"

void print_error(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    bool has_room = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    progress_clear();
    process_print_error(has_room ? text : "out of memory");
    if (has_room)
        free(text);
}

/* The name of the function that failed means nothing to someone at a shell, so it is left off. */
const char *library_cause(void)
{
    static const char *message = ""; /* GCC would take a result from a local for dangling */
    weft_last_error(&message);
    const char *colon = strstr(message, ": ");
    return colon ? colon + 2 : message;
}

void print_library_error(GrB_Info info)
{
    const char *cause = library_cause();
    if (*cause)
        print_error("%s", cause);
    else
        print_error("a call failed (GrB_Info %d)", info);
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        exit(complain(BAD_INPUT, "out of memory"));
    return text;
}

void append(char **text, const char *separator, const char *more)
{
    char *longer = formatted("%s%s%s", *text, **text ? separator : "", more);
    free(*text);
    *text = longer;
}

void *allocated(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        exit(complain(BAD_INPUT, "out of memory"));
    return block;
}
