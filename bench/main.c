/* The benchmark's supervisor. Rows run in a worker process, so that they share their inputs; when
 * it crashes or hangs, the blame is recorded and a new one goes on from there. */
#include "session.h"

#include "report/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_NO_START = 99 };

static struct session *session_new(const struct options *options, struct rows rows)
{
    size_t bytes = sizeof(struct session) + (size_t)rows.count * sizeof(struct outcome);
    struct session *session =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (session == MAP_FAILED) {
        fail("no memory for the results");
        return NULL;
    }
    session->options = *options;
    session->rows = rows;
    session->id = random_bits((uint64_t)time(NULL), (uint64_t)getpid());
    return session;
}

static int peers_opening(const struct machine *machine)
{
    int count = 0;
    for (int peer = FIRST_PEER; peer < CONTENDERS; peer++)
        count += machine->peer_states[peer] == RUNNING;
    return count;
}

/* A crash outside any contender's turn is in the making of the inputs, which is Weft's work. */
static void blame(struct session *session, int status)
{
    struct outcome *outcome = &session->outcomes[session->next_row];
    struct measurement *m = &outcome->of[WEFT];
    for (int who = 0; who < CONTENDERS; who++)
        if (outcome->of[who].state == RUNNING)
            m = &outcome->of[who];
    const char *when = m->state == RUNNING ? "" : " while the inputs were made";
    m->state = FAILED;
    if (!WIFSIGNALED(status))
        snprintf(m->message, sizeof m->message, "exited with %d%s", WEXITSTATUS(status), when);
    else if (WTERMSIG(status) == SIGALRM)
        snprintf(m->message, sizeof m->message, "stopped after %d s", session->options.timeout);
    else
        snprintf(m->message, sizeof m->message, "%s%s", strsignal(WTERMSIG(status)), when);
}

static bool supervise(struct session *session)
{
    while (session->next_row < session->rows.count) {
        int lost_peers = peers_opening(&session->machine);
        fflush(stdout);
        pid_t worker = fork();
        if (worker == 0) {
            bool started = work(session);
            if (!started)
                fprintf(stderr, "weft_bench: %s\n", failure());
            _exit(started ? EXIT_SUCCESS : EXIT_NO_START);
        }
        int status;
        if (worker < 0 || waitpid(worker, &status, 0) < 0)
            return fail("could not run a worker: %s", strerror(errno));
        if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NO_START)
            return fail("Weft did not start");
        if (status == 0 || session->next_row == session->rows.count ||
            peers_opening(&session->machine) > lost_peers)
            continue;
        if (session->outcomes[session->next_row].of[WEFT].state == FAILED)
            return fail("the worker crashes before it reaches a row");
        blame(session, status);
    }
    return true;
}

static void list_rows(const struct rows *rows)
{
    for (int k = 0; k < rows->count; k++) {
        char input[MESSAGE_BYTES];
        source_describe(rows->items[k].a, input, sizeof input);
        printf("%-36s %s\n", rows->items[k].name, input);
    }
}

static int complain(int status)
{
    fprintf(stderr, "weft_bench: %s\n", failure());
    return status;
}

int main(int argc, char **argv)
{
    static struct rows rows;
    struct options options;
    if (!parse_options(&options, &rows, argc, argv))
        return complain(EXIT_USAGE);
    if (options.list) {
        list_rows(&rows);
        return EXIT_SUCCESS;
    }
    /* A path that cannot be written should be found out before the run, not after it. */
    struct session *session = session_new(&options, rows);
    if (!session || !write_files(session))
        return complain(EXIT_FAILURE);
    print_heading();
    if (!supervise(session))
        return complain(EXIT_FAILURE);
    bool sound = print_summary(session);
    if (!write_files(session))
        return complain(EXIT_FAILURE);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
