/* Running the weft command, in the scratch folder and on the environment's back end. */
#ifndef TESTS_CLI_RUN_H
#define TESTS_CLI_RUN_H

#include "io/files.h"

/* Both last until the next run. */
struct printed {
    const char *out;
    const char *error;
};

/* Ends the test unless the command exits with this status. The file "input" is its standard input,
 * if there is one. */
#define WEFT(status, ...) run_weft(status, (const char *const[]){"weft", __VA_ARGS__, NULL})

struct printed run_weft(int status, const char *const *arguments);

/* The first number under a key, anywhere in the text. */
double json_number(const char *json, const char *key);

void check_contains(const char *text, const char *words);
void check_file_contains(const char *name, const char *words);

#endif
