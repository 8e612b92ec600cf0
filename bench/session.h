/* One run of the benchmark: what was asked for, and all that has been measured so far. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include "rows.h"

enum { MOST_SAMPLES = 1000 };

extern const char *const strategy_names[];

struct options {
    bool left_out[CONTENDERS];
    const char *library_paths[CONTENDERS]; /* of peers; NULL to search */
    weft_strategy strategy;
    int threads;
    int repeats; /* 0 for as many as fit in a short time */
    int shrink;
    int timeout; /* seconds for one contender in one row */
    bool list;
    const char *json_path;
    const char *chart_path;
};

enum state { NOT_RUN, RUNNING, MEASURED, FAILED };
enum check { UNCHECKED, AGREES, DIFFERS };

/* Times are in seconds for one call. */
struct measurement {
    enum state state;
    enum check check;
    double median;
    double fastest;
    double first; /* on inputs that are new to the library */
    double cold;  /* Weft's very first, which may wait for the compiler */
    int samples;
    size_t uploaded_bytes;
    struct observation seen;
    char message[MESSAGE_BYTES]; /* why it failed or differs */
};

struct outcome {
    bool skipped;
    char message[MESSAGE_BYTES]; /* why */
    int64_t entries;             /* of A */
    double least_bytes;          /* each input read once, and the result written once */
    struct measurement of[CONTENDERS];
};

/* Learnt once, when a row first needs it. */
struct machine {
    char gpu[MESSAGE_BYTES];
    double copy_bandwidth[2];              /* bytes read and written per second: host, device */
    char peers[CONTENDERS][MESSAGE_BYTES]; /* a version, or why it is absent */
    enum state peer_states[CONTENDERS];    /* MEASURED once it has opened */
};

/* It lies in memory that the supervisor shares with its workers, so it outlives their crashes. */
struct session {
    struct options options;
    struct rows rows;
    uint64_t id;
    struct machine machine;
    int next_row;
    struct outcome outcomes[];
};

/* options.c: also makes the rows. False after bad usage; `--help` prints and exits. */
bool parse_options(struct options *options, struct rows *rows, int argc, char **argv);

/* machine.c. Each opens once in a process, and returns false with a message if it cannot. */
bool use_gpu(struct session *session);
bool use_peer(struct session *session, enum contender peer);
void measure_host_bandwidth(struct machine *machine);

/* measure.c */

struct contest {
    const struct options *options;
    const struct row *row;
    struct problem problem;
    struct problem rehearsal; /* a small one of its kind, if a peer is to run */
    struct tuples expected;   /* Weft's result, if it is to be checked */
    bool to_be_checked;
};

bool can_compete(enum contender contender, const struct problem *problem);
bool measure(struct contest *contest, enum contender contender, struct measurement *measurement);
double tolerance_of(const struct row *row);

/* worker.c: runs rows from `next_row` on. False if the library would not start; true at the end, or
 * when a new process should go on. */
bool work(struct session *session);

#endif
