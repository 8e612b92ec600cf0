/* weft run and weft warm: they start a program with the loader told to give it Weft in place of
 * SuiteSparse, and in front of cuSPARSE. */
#include "command.h"
#include "report.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128 };

/* It lies beside libweft or below it: in compat/ as built, and in weft/compat/ as installed. */
static enum status find_library(char path[PATH_MAX], const char *name)
{
    static const char *const folders[] = {"", "compat/", "weft/compat/", NULL};
    char library[PATH_MAX];
    Dl_info found;
    if (!dladdr(GrB_BOOL, &found) || !realpath(found.dli_fname, library))
        return complain(BAD_INPUT, "cannot tell where libweft is");
    const char *home = dirname(library);
    if (strchr(home, ':'))
        return complain(BAD_INPUT, "the loader cannot be given %s, which has a colon in it", home);
    for (const char *const *folder = folders; *folder; folder++)
        if (snprintf(path, PATH_MAX, "%s/%s%s", home, *folder, name) < PATH_MAX &&
            access(path, R_OK) == 0)
            return DONE;
    return complain(BAD_INPUT, "%s is missing from %s", name, home);
}

/* Puts an item first in a variable that is a list with colons. */
static bool prepend(const char *variable, const char *item)
{
    const char *others = getenv(variable);
    char *list = formatted("%s%s%s", item, others ? ":" : "", others ? others : "");
    bool done = setenv(variable, list, 1) == 0;
    free(list);
    return done;
}

/* LD_PRELOAD ends a name at a space, so a folder that has one is named in the search path. And
 * AddressSanitizer stops a program that has any library preloaded, unless it is told not to. */
static bool preload(char *path)
{
    char *slash = strrchr(path, '/');
    bool has_space = strchr(path, ' ') != NULL;
    if (has_space)
        *slash = '\0';
    return (!has_space || prepend("LD_LIBRARY_PATH", path)) &&
           prepend("LD_PRELOAD", has_space ? slash + 1 : path) &&
           prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static enum status prepare_environment(void)
{
    char auditor[PATH_MAX];
    char layer[PATH_MAX];
    REQUIRE(find_library(auditor, "libweft_redirect.so"));
    REQUIRE(find_library(layer, "libweft_cusparse.so"));
    bool failed = !prepend("LD_AUDIT", auditor) || !preload(layer) ||
                  (common.backend && setenv("WEFT_BACKEND", common.backend, 1) != 0);
    return failed ? complain(BAD_INPUT, "out of memory") : DONE;
}

static enum status cannot_run(int error)
{
    return complain(BAD_INPUT, "cannot run %s: %s", common.command_line[0], strerror(error));
}

static enum status spawn(pid_t *child, int standard_output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, standard_output, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(child, common.command_line[0], &actions, NULL, common.command_line,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? cannot_run(error) : DONE;
}

static enum status copy_to_end(weft_output *output, int from)
{
    char block[1 << 16];
    ssize_t bytes;
    while ((bytes = read(from, block, sizeof block)) > 0)
        REQUIRE(checked(weft_output_write(output, block, (size_t)bytes)));
    return bytes == 0 ? DONE : cannot_run(errno);
}

static enum status wait_for(int *ending, pid_t child)
{
    return waitpid(child, ending, 0) < 0 ? cannot_run(errno) : DONE;
}

/* The file appears once the program has ended, unless a signal ended it. */
static enum status run_into_file(int *ending)
{
    weft_output *output = NULL;
    pid_t child = 0;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_run(errno);
    enum status status = checked(weft_output_open(&output, common.output));
    if (status == DONE)
        status = spawn(&child, ends[1]);
    close(ends[1]);
    if (status == DONE)
        status = copy_to_end(output, ends[0]);
    close(ends[0]);
    if (status == DONE)
        status = wait_for(ending, child);
    if (status == DONE)
        status = checked(weft_output_close(&output, WIFEXITED(*ending)));
    weft_output_close(&output, false);
    return status;
}

static enum status run_program(const char *const *operands)
{
    int ending = 0;
    pid_t child = 0;
    REQUIRE(prepare_environment());
    if (common.output) {
        REQUIRE(run_into_file(&ending));
    } else if (common.json) {
        /* The standard output is kept for the report. */
        REQUIRE(spawn(&child, STDERR_FILENO));
        REQUIRE(wait_for(&ending, child));
    } else {
        execvp(common.command_line[0], common.command_line);
        return cannot_run(errno);
    }
    int code = WIFEXITED(ending) ? WEXITSTATUS(ending) : SIGNALLED + WTERMSIG(ending);
    if (!common.json)
        exit(code);
    report_text("program", operands[0]);
    report_count("exit_code", (uint64_t)code);
    return DONE;
}

static enum status warm_cache(const char *const *operands)
{
    if (setenv("WEFT_JIT", "warm", 1) != 0)
        return complain(BAD_INPUT, "out of memory");
    return run_program(operands);
}

const struct command warm_command = {
    .name = "warm",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Run a program once, to compile its kernels for later runs",
    .details =
        "As weft run, but every kernel that the command uses is compiled, for any processor of\n"
        "this one's kind, and left in WEFT_CACHE_DIR for all users to read. Later runs then need\n"
        "no compiler. Other users name that folder in WEFT_SHARED_CACHE.",
    .has_product = true,
    .takes_command_line = true,
    .run = warm_cache,
};

const struct command run_program_command = {
    .name = "run",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Run a SuiteSparse:GraphBLAS or cuSPARSE program on Weft",
    .details =
        "Runs a command, and all that it starts, with Weft in place of libgraphblas.so.9 or\n"
        ".10, and in front of libcusparse.so.12 where it is faster. Options go before the\n"
        "command. The exit code is the command's, and -o takes its standard output. With --json,\n"
        "that code is reported instead.",
    .has_product = true,
    .takes_command_line = true,
    .run = run_program,
};
