/* What goes to the standard error. */
#include "command.h"

void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    progress_clear();
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

/* The name of the function that failed means nothing to someone at a shell, so it is left off. */
void print_library_error(GrB_Info info)
{
    const char *message = "";
    weft_last_error(&message);
    const char *cause = strstr(message, ": ");
    if (cause)
        print_error("%s", cause + 2);
    else
        print_error("%s (GrB_Info %d)", message[0] ? message : "a call failed", info);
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

void *allocated(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        exit(complain(BAD_INPUT, "out of memory"));
    return block;
}
