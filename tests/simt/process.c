/* Files, and other programs. */
#include "stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool write_file(const char *path, struct span contents)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool whole = fwrite(contents.first, 1, contents.bytes, file) == contents.bytes;
    return fclose(file) == 0 && whole;
}

static struct span read_to_end(int file)
{
    struct span contents = {0};
    FILE *out = open_memstream(&contents.first, &contents.bytes);
    char chunk[4096];
    for (ssize_t got; out && (got = read(file, chunk, sizeof chunk)) != 0;) {
        if (got > 0)
            fwrite(chunk, 1, (size_t)got, out);
        else if (errno != EINTR)
            break;
    }
    if (out)
        fclose(out);
    close(file);
    return contents;
}

struct span read_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    return file < 0 ? (struct span){0} : read_to_end(file);
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] == '/' ? folder : "/tmp";
}

struct span run_program(const char *const *arguments)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct span){0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    int error =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        dprintf(ends[1], "cannot run %s: %s\n", arguments[0], strerror(error));
    close(ends[1]);
    struct span output = read_to_end(ends[0]);
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return output;
}
