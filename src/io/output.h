/* The functions behind weft_output_*, for the library's own writers. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "weft/io.h"

GrB_Info output_open(weft_output **output, const char *path);
GrB_Info output_write(weft_output *output, const void *bytes, size_t count);

/* Accepts NULL. Unless it is to publish, it cannot fail and keeps the error message. */
GrB_Info output_close(weft_output *output, bool publish);

#endif
