/* The functions behind weft_output_*, for the library's own writers. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/text.h"
#include "weft/io.h"

GrB_Info output_open(weft_output **output, const char *path);
GrB_Info output_write(weft_output *output, const void *bytes, size_t count);
GrB_Info output_text(weft_output *output, const struct text *text);

/* Accepts NULL. Unless it is to publish, it cannot fail and keeps the error message. */
GrB_Info output_close(weft_output *output, bool publish);

/* Closes it, and publishes it if the writing went well. Returns the first failure. */
static inline GrB_Info output_finish(weft_output *output, GrB_Info writing)
{
    GrB_Info closed = output_close(output, writing == GrB_SUCCESS);
    return writing == GrB_SUCCESS ? closed : writing;
}

#endif
