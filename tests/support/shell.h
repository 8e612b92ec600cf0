/* Running commands in a folder of the test's own. They see $BUILD and $SOURCE. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "support.h"

#define SHELL_SUITE(name) TestSuite(name, .init = make_shell_folder, .fini = remove_shell_folder)

void make_shell_folder(void);
void remove_shell_folder(void);

/* Returns the line's exit code. All that it printed is in shell_output. */
int shell(const char *line);
extern char shell_output[1 << 16];

/* Ends the test unless the line exits with that code, having printed those words. */
void check_shell(int code, const char *words, const char *line);

#endif
