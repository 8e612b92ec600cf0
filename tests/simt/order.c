/* Streams and events. All work is done at once here, so a missing wait could never give a wrong
 * result. Instead, vector clocks (Fidge; Mattern) say what a real GPU would be sure to have done
 * first, and it is a fault to use memory after another stream with nothing to order the two. */
#include "stand_in.h"

#include <stdlib.h>

enum { MOST_STREAMS = 256 };

/* By stream, how many of its operations are sure to have ended. */
struct clock {
    uint32_t ticks[MOST_STREAMS];
};

static struct stream {
    struct clock clock;
    bool is_live;
    bool is_blocking; /* it keeps in step with the legacy stream, which is the first */
} streams[MOST_STREAMS] = {{.is_live = true}};

static int stream_count = 1;
static struct clock host; /* what any thread has waited for */
static struct moment now;

static void catch_up(struct clock *clock, const struct clock *with)
{
    for (int k = 0; k < stream_count; k++)
        clock->ticks[k] = clock->ticks[k] > with->ticks[k] ? clock->ticks[k] : with->ticks[k];
}

static struct stream *current(void)
{
    return &streams[now.stream];
}

bool stream_begin(void *handle)
{
    struct stream *stream = (uintptr_t)handle > CU_STREAM_PER_THREAD ? handle : streams;
    if (!span_holds((struct span){(char *)streams, sizeof streams}, stream, 1) || !stream->is_live)
        return fault("%p is not a stream, or has been destroyed", handle);
    catch_up(&stream->clock, &host);
    if (stream->is_blocking)
        catch_up(&stream->clock, &streams->clock);
    for (int k = 1; stream == streams && k < stream_count; k++)
        if (streams[k].is_blocking)
            catch_up(&stream->clock, &streams[k].clock);
    now.stream = (uint32_t)(stream - streams);
    now.tick = ++stream->clock.ticks[now.stream];
    return true;
}

void stream_note_wait(void)
{
    catch_up(&host, &current()->clock);
}

static bool has_ended(struct moment moment)
{
    return moment.tick <= current()->clock.ticks[moment.stream];
}

bool history_add(struct history *history, bool writes)
{
    bool is_ordered = has_ended(history->write) && (!writes || has_ended(history->read));
    *(writes ? &history->write : &history->read) = now;
    return is_ordered;
}

bool has_other_streams(void)
{
    return stream_count > 1;
}

static struct stream *unused_stream(void)
{
    return stream_count < MOST_STREAMS ? &streams[stream_count++] : NULL;
}

int cuStreamCreate(void **handle, unsigned flags)
{
    struct stream *stream = call_begin() ? unused_stream() : NULL;
    if (stream) {
        stream->is_live = true;
        stream->is_blocking = flags != CU_STREAM_NON_BLOCKING;
        *handle = stream;
    }
    int result = call_end();
    return result || stream ? result : CUDA_ERROR_OUT_OF_MEMORY;
}

int cuStreamDestroy_v2(void *stream)
{
    if (call_begin() && stream_begin(stream) && stream)
        current()->is_live = false;
    return call_end();
}

int cuStreamSynchronize(void *stream)
{
    if (call_begin() && stream_begin(stream)) {
        stream_note_wait();
        pool_note_wait();
    }
    return call_end();
}

int cuStreamIsCapturing(void *stream, int *status)
{
    *status = 0;
    if (call_begin() && stream)
        stream_begin(stream);
    return call_end();
}

int cuEventCreate(void **event, unsigned flags)
{
    *event = call_begin() ? calloc(1, sizeof(struct clock)) : NULL;
    int result = call_end();
    return result || *event ? result : CUDA_ERROR_OUT_OF_MEMORY;
}

int cuEventRecord(void *event, void *stream)
{
    if (call_begin() && stream_begin(stream))
        *(struct clock *)event = current()->clock;
    return call_end();
}

int cuEventSynchronize(void *event)
{
    if (call_begin())
        catch_up(&host, event);
    return call_end();
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    if (call_begin() && stream_begin(stream))
        catch_up(&current()->clock, event);
    return call_end();
}

int cuEventDestroy_v2(void *event)
{
    call_begin();
    free(event);
    return call_end();
}
