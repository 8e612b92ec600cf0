/* Working inside a call that a program has made to another library, on that call's stream. The
 * program knows nothing of Weft, so nothing here may disturb it. */
#include "runtime/device.h"

#include "base/error.h"
#include "runtime/cuda/queue.h"

#include <dlfcn.h>

/* It starts nothing, for even starting the GPU would spoil a capture. */
static GrB_Info check_not_capturing(void *stream)
{
    static __typeof__(driver.cuStreamIsCapturing) _Atomic query;
    if (!query) {
        void *library = dlopen(driver_path(), RTLD_LAZY | RTLD_NOLOAD);
        query = library
                    ? (__typeof__(driver.cuStreamIsCapturing))dlsym(library, "cuStreamIsCapturing")
                    : NULL;
    }
    int status = 0;
    if (!query || query(stream, &status) != CUDA_SUCCESS || status)
        return fail(GrB_NOT_IMPLEMENTED, "a graph is being captured");
    return GrB_SUCCESS;
}

GrB_Info device_begin_visit(struct stream_visit *earlier, void *stream)
{
    void *context = NULL;
    CHECK(check_not_capturing(stream));
    CHECK(device_open());
    if (driver.cuCtxGetCurrent(&context) != CUDA_SUCCESS || context != driver.context)
        return fail(GrB_NOT_IMPLEMENTED,
                    "the current context is not the primary one of Weft's GPU");
    /* Another thread may be capturing, which Weft's waits would otherwise spoil. */
    earlier->capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver.cuThreadExchangeStreamCaptureMode(&earlier->capture_mode);
    earlier->had_chosen = queue_is_the_programs();
    earlier->chosen = queue_chosen_stream();
    queue_choose_stream(stream);
    return GrB_SUCCESS;
}

void device_end_visit(struct stream_visit *earlier)
{
    queue_choose_stream(earlier->chosen);
    if (!earlier->had_chosen)
        queue_forget_stream();
    driver.cuThreadExchangeStreamCaptureMode(&earlier->capture_mode);
}
