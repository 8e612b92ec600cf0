#include "cli/run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

struct printed run_weft(int status, const char *const *arguments)
{
    static const char *const names[] = {"input", "printed", "complained"};
    static char *texts[3];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int file = access(names[0], F_OK) != 0; file < 3; file++)
        posix_spawn_file_actions_addopen(&actions, file, names[file],
                                         file ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0600);
    pid_t child;
    int ending;
    cr_assert_eq(posix_spawn(&child, WEFT_BUILD_DIR "/weft", &actions, NULL,
                             (char *const *)arguments, environ),
                 0);
    cr_assert_eq(waitpid(child, &ending, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    for (int file = 1; file < 3; file++) {
        free(texts[file]);
        texts[file] = file_text(names[file]);
    }
    cr_assert(WIFEXITED(ending) && WEXITSTATUS(ending) == status, "weft %s ended with %#x: %s",
              arguments[1], ending, texts[2]);
    return (struct printed){texts[1], texts[2]};
}

double json_number(const char *json, const char *key)
{
    char quoted[64];
    int length = snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    const char *at = strstr(json, quoted);
    cr_assert_not_null(at, "there is no %s in %s", key, json);
    return strtod(at + length + (at[length] == '"'), NULL);
}

void check_contains(const char *text, const char *words)
{
    cr_assert_not_null(strstr(text, words), "there is no \"%s\" in: %s", words, text);
}

void check_file_contains(const char *name, const char *words)
{
    char *text = file_text(name);
    check_contains(text, words);
    free(text);
}
