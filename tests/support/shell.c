#include "shell.h"

#include <sys/wait.h>

static char folder[] = "/tmp/weft-test-XXXXXX";
char shell_output[1 << 16];

void make_shell_folder(void)
{
    cr_assert_not_null(mkdtemp(folder));
    setenv("BUILD", WEFT_BUILD_DIR, 1);
    setenv("SOURCE", WEFT_SOURCE_DIR, 1);
}

void remove_shell_folder(void)
{
    shell("rm -r \"$PWD\"");
}

int shell(const char *line)
{
    char command[2048];
    int length = snprintf(command, sizeof command, "cd %s && exec 2>&1 && %s", folder, line);
    cr_assert_lt(length, (int)sizeof command, "the line is too long: %s", line);
    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c): the lines are the tests' own
    cr_assert_not_null(pipe);
    shell_output[fread(shell_output, 1, sizeof shell_output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    cr_assert(WIFEXITED(status));
    return WEXITSTATUS(status);
}

void check_shell(int code, const char *words, const char *line)
{
    int actual = shell(line);
    cr_assert(actual == code && strstr(shell_output, words),
              "%s\nexited with %d; wanted %d and \"%s\":\n%s", line, actual, code, words,
              shell_output);
}
