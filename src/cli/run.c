/* weft run: starts a program with the loader told to give it Weft in place of SuiteSparse. */
#include "command.h"
#include "report.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128 };

/* The auditor lies below libweft's folder: in compat/ as built, and in weft/compat/ as installed.
 */
static enum status find_auditor(char path[PATH_MAX])
{
    static const char *const folders[] = {"compat", "weft/compat", NULL};
    char library[PATH_MAX];
    Dl_info found;
    if (!dladdr(GrB_BOOL, &found) || !realpath(found.dli_fname, library))
        return complain(BAD_INPUT, "cannot tell where libweft is");
    const char *home = dirname(library);
    if (strchr(home, ':'))
        return complain(BAD_INPUT, "the loader cannot be given %s, which has a colon in it", home);
    for (const char *const *folder = folders; *folder; folder++)
        if (snprintf(path, PATH_MAX, "%s/%s/libweft_redirect.so", home, *folder) < PATH_MAX &&
            access(path, R_OK) == 0)
            return DONE;
    return complain(BAD_INPUT, "libweft_redirect.so is missing from %s/compat", home);
}

static enum status prepare_environment(void)
{
    char auditor[PATH_MAX];
    REQUIRE(find_auditor(auditor));
    const char *others = getenv("LD_AUDIT");
    char *auditors = formatted("%s%s%s", auditor, others ? ":" : "", others ? others : "");
    bool failed = setenv("LD_AUDIT", auditors, 1) != 0 ||
                  (common.backend && setenv("WEFT_BACKEND", common.backend, 1) != 0);
    free(auditors);
    return failed ? complain(BAD_INPUT, "out of memory") : DONE;
}

/* Returns only if it fails. Under --json the standard output is kept for the report. */
static enum status become_program(void)
{
    int output = common.json ? STDERR_FILENO : STDOUT_FILENO;
    if (common.output)
        output = open(common.output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0)
        return complain(BAD_INPUT, "cannot write %s: %s",
                        common.output ? common.output : "the output", strerror(errno));
    execvp(common.command_line[0], common.command_line);
    return complain(BAD_INPUT, "cannot run %s: %s", common.command_line[0], strerror(errno));
}

static enum status run_program(const char *const *operands)
{
    REQUIRE(prepare_environment());
    if (!common.json)
        return become_program();
    int outcome = 0;
    pid_t child = fork();
    if (child == 0)
        _exit((int)become_program());
    if (child < 0 || waitpid(child, &outcome, 0) < 0)
        return complain(BAD_INPUT, "cannot run %s: %s", operands[0], strerror(errno));
    report_text("program", operands[0]);
    report_count("exit_code", (uint64_t)(WIFEXITED(outcome) ? WEXITSTATUS(outcome)
                                                            : SIGNALLED + WTERMSIG(outcome)));
    return DONE;
}

const struct command run_program_command = {
    .name = "run",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Run a SuiteSparse:GraphBLAS program on Weft",
    .details =
        "Runs a command, and all that it starts, with Weft in place of libgraphblas.so.9 or\n"
        ".10. Options go before the command. The exit code is the command's, and -o takes its\n"
        "standard output. With --json, that code is reported instead.",
    .has_product = true,
    .takes_command_line = true,
    .run = run_program,
};
