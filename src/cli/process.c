/* The command as one process. weft-mpi has src/mpi/command.c in this file's place. */
#include "command.h"

const char process_name[] = "weft";

enum status process_begin(void)
{
    return DONE;
}

bool process_offers(const struct command *command)
{
    (void)command;
    return true;
}

bool process_speaks(void)
{
    return true;
}

void process_print_error(const char *text)
{
    fprintf(stderr, "weft: %s\n", text);
}

enum status process_agree(enum status status)
{
    return status;
}

void process_report(void)
{
}
