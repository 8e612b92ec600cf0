/* Finding the GPU and the peers, and measuring how fast memory is copied. */
#include "session.h"

#include "engines/graphblas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool use_gpu(struct session *session)
{
    struct machine *machine = &session->machine;
    weft_device_report device;
    if (!graphblas_succeeded(graphblas_enter(WEFT_LIBRARY), "weft_device", weft_device(&device)))
        return false;
    if (!machine->gpu[0]) {
        snprintf(machine->gpu, sizeof machine->gpu, "%s, sm_%d", device.name, device.architecture);
        machine->copy_bandwidth[true] = device_copy_bandwidth();
    }
    return true;
}

void measure_host_bandwidth(struct machine *machine)
{
    enum { PIECE_BYTES = 1 << 20, PIECES = 512 };
    if (machine->copy_bandwidth[false] > 0)
        return;
    char *from = allocate(PIECES, PIECE_BYTES);
    char *to = allocate(PIECES, PIECE_BYTES);
    fill_dense(from, (int64_t)PIECES * PIECE_BYTES / (int64_t)sizeof(double), sizeof(double));
    for (int round = 0; round < 4; round++) {
        double started = seconds_now();
#pragma omp parallel for
        for (size_t piece = 0; piece < PIECES; piece++)
            memcpy(to + piece * PIECE_BYTES, from + piece * PIECE_BYTES, PIECE_BYTES);
        double rate = 2.0 * PIECES * PIECE_BYTES / (seconds_now() - started);
        machine->copy_bandwidth[false] = fmax(machine->copy_bandwidth[false], rate);
    }
    free(from);
    free(to);
}

static bool open_peer(const struct options *options, enum contender peer, char *version)
{
    static const char *const names[CONTENDERS] = {
        [SS9] = "libgraphblas.so.9", [SS10] = "libgraphblas.so.10", [MKL] = "libmkl_rt.so"};
    if (peer == CUSPARSE)
        return cusparse_open(version);
    const char *path = peer_path(options->library_paths[peer], names[peer]);
    if (peer == MKL)
        return mkl_open(path, options->threads, version);
    return suitesparse_open(peer == SS9 ? SUITESPARSE_9_LIBRARY : SUITESPARSE_10_LIBRARY, path,
                            options->threads, version);
}

bool use_peer(struct session *session, enum contender peer)
{
    static bool is_open[CONTENDERS];
    enum state *state = &session->machine.peer_states[peer];
    char *description = session->machine.peers[peer];
    /* One that is still RUNNING took the last process down as it opened. */
    if (is_open[peer] || *state == FAILED || *state == RUNNING)
        return is_open[peer];
    *state = RUNNING;
    snprintf(description, MESSAGE_BYTES, "it crashed as it was opened");
    is_open[peer] = open_peer(&session->options, peer, description);
    *state = is_open[peer] ? MEASURED : FAILED;
    if (!is_open[peer])
        snprintf(description, MESSAGE_BYTES, "%s", failure());
    return is_open[peer];
}
