/* The GPU, as the rest of the library sees it. Work goes to the calling thread's current queue
 * (see queues.h), in the order asked. */
#ifndef RUNTIME_DEVICE_H
#define RUNTIME_DEVICE_H

#include "GraphBLAS/handles.h"
#include "runtime/cpu/threads.h"
#include "runtime/sort_request.h"

/* Kernels rely on lanes of a warp being scheduled independently. */
enum { OLDEST_ARCHITECTURE = 70 };

struct device_facts {
    char name[128];
    int architecture;   /* 90 for sm_90 */
    int driver_version; /* the latest CUDA that it supports: 12040 for 12.4 */
    int processors;
    size_t shared_bytes; /* the most that one block may have */
    size_t memory_bytes;
};

/* A GPU that fails for good is retired, and what it held is lost. */
enum device_state { DEVICE_UNTRIED, DEVICE_READY, DEVICE_ABSENT, DEVICE_RETIRED };

enum device_state device_state(void);

/* Whether the driver's library is installed. It starts nothing, and leaves the message alone. */
bool device_has_driver(void);

/* Starts the GPU on first use. The message says what is missing. */
GrB_Info device_open(void);
void device_close(void);

/* Does the slow part of that on a thread of its own. The state stays DEVICE_UNTRIED until
 * device_open, so nothing can tell how far that thread has come. */
void device_start_early(void);

/* The error for data whose only copy was on a retired GPU. */
GrB_Info device_report_loss(void);

/* Every function here leaves the thread's current CUDA context as it found it. Between these two,
 * which nest, that is done only once. device_enter opens the GPU, and needs its device_leave even
 * if it fails. */
GrB_Info device_enter(void);
void device_leave(void);

/* Around a call of the program's own code from between those two. */
int device_suspend(void);
void device_resume(int suspended);

/* Whether an address is in a GPU's memory; it fails if that GPU is not Weft's. It starts nothing.
 */
GrB_Info device_holds(bool *held, const void *address);

/* Between these two, the thread's work goes to the stream of a call that a program has made to
 * another library. The first fails during a capture, or in a context that is not Weft's. */
struct stream_visit {
    int capture_mode;
    bool had_chosen;
    void *chosen;
};

GrB_Info device_begin_visit(struct stream_visit *earlier, void *stream);
void device_end_visit(struct stream_visit *earlier);

/* Everything below needs device_open() to have succeeded once. */
const struct device_facts *device_facts(void);

GrB_Info device_allocate(void **block, size_t bytes);
void device_free(void *block, size_t bytes, uint64_t users); /* see queue_set */
size_t device_capacity(void); /* the user's limit, or else all of its memory */
size_t device_bytes_in_use(void);
size_t device_peak_bytes(bool reset);
size_t device_refused_total(void); /* in use and asked for, when this thread was last refused */

/* Both return once the host memory may be used again. A download that fails after it may have
 * written some gives GrB_PANIC, so that the call is not run again on what it has overwritten. */
GrB_Info device_upload(void *device, const void *host, size_t bytes);
GrB_Info device_download(void *host, const void *device, size_t bytes);

/* An upload, and the download of what kernels make of it. Those copies alone leave the queue. */
struct exchange {
    const void *host_in;
    void *device_in;
    size_t in_bytes;
    const void *device_out;
    void *host_out;
    size_t out_bytes;

    /* Launches what needs only the first bytes of the input, and says how many of the output are
     * then made: all, in the end. The host's output is not touched until its last call has
     * succeeded. */
    GrB_Info (*advance)(void *context, size_t arrived, size_t *made);
    void *context;
};

GrB_Info device_exchange(const struct exchange *exchange);

/* A copy between the host and the device. */
struct transfer {
    bool is_upload;
    char *host;
    char *device;
    size_t bytes;
    size_t run_bytes; /* unless it is 0, the host has them in runs of so many, */
    size_t pitch;     /* whose starts are this far apart */
    int64_t addend; /* unless it is 0, they are 64-bit numbers, and each arrives so much greater */
};

/* The threads make the transfers, both ways at once, after what is now on the queue. Meanwhile the
 * caller runs the errand, which may use the queue for any other memory. */
GrB_Info device_transfer_beside(struct errand errand, const struct transfer *transfers, int count);

GrB_Info device_copy(void *to, const void *from, size_t bytes);
GrB_Info device_fill(void *to, int byte, size_t bytes);

/* The host waits for the current queue, or for every one. */
GrB_Info device_wait(void);
GrB_Info device_wait_for_all(void);

/* Has `send` launch a kernel that posts to the mailbox, and waits for its first bytes. */
struct mailbox;
typedef GrB_Info mail_sender(struct mailbox *mailbox, const void *context);
GrB_Info device_receive(void *host, size_t bytes, mail_sender *send, const void *context);

GrB_Info device_load_module(void **module, const void *image);
void device_unload_module(void *module);
GrB_Info device_find_function(void **function, void *module, const char *name);

struct device_grid {
    int64_t blocks;
    int threads;
    size_t shared_bytes;
    bool starts_early; /* for these two, see struct kernel */
    bool is_cooperative;
};

/* Every kernel takes one struct by value. */
GrB_Info device_launch(void *function, struct device_grid grid, void *argument);

/* Scans count + 1 numbers in one launch. Unless `total` is NULL, it waits for the last start. */
GrB_Info device_scan_short(int64_t *numbers, int count, int64_t *total);

/* With no scratch, these only set *scratch_bytes to what they need. */
GrB_Info device_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count);
GrB_Info device_sort(void *scratch, size_t *scratch_bytes, struct sort_request *request);

#endif
