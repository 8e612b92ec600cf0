/* The functions of weft/inspect.h, but for those about kernels. */
#include "weft.h"

#include "api/entry.h"
#include "ops/deferred/deferred.h"
#include "runtime/device.h"
#include "runtime/trace.h"

/* These three do not enter the library: that would clear the very message they may be asked for. */
GrB_Info weft_last_call(weft_call_report *report)
{
    if (!report)
        return api_leave(__func__, NULL, check_pointer(report, "the report"));
    const struct call_report *latest = trace_report();
    GrB_Info info = latest->is_deferred ? force_own_calls() : GrB_SUCCESS;
    if (info != GrB_SUCCESS)
        return api_leave(__func__, NULL, info);
    *report = (weft_call_report){
        .backend = latest->job.side == DEVICE ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU,
        .compiled = latest->job.ran_compiled,
        .generic = latest->job.ran_generic,
        .bytes_copied = latest->job.bytes_copied,
        .gpu_calls = latest->gpu_calls,
    };
    trace_list_kernels(&latest->job, report->kernels, sizeof report->kernels);
    snprintf(report->fallback, sizeof report->fallback, "%s", latest->fallback);
    return GrB_SUCCESS;
}

GrB_Info weft_fallbacks(uint64_t *count, const char **reason)
{
    if (!count || !reason)
        return api_leave(__func__, NULL, check_pointer(NULL, count ? "the reason" : "the count"));
    *count = trace_report()->fallbacks;
    *reason = trace_report()->last_fallback;
    return GrB_SUCCESS;
}

GrB_Info weft_last_error(const char **message)
{
    if (!message)
        return GrB_NULL_POINTER;
    *message = error_message();
    return GrB_SUCCESS;
}

PRINTF_LIKE(2) GrB_Info weft_fail(GrB_Info code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(format ? format : "", arguments);
    va_end(arguments);
    return code;
}

static GrB_Info describe_device(weft_device_report *report)
{
    CHECK(check_pointer(report, "the report"));
    CHECK(device_open());
    *report = (weft_device_report){.architecture = device_facts()->architecture,
                                   .bytes_in_use = device_bytes_in_use(),
                                   .peak_bytes = device_peak_bytes(true)};
    snprintf(report->name, sizeof report->name, "%s", device_facts()->name);
    return GrB_SUCCESS;
}

GrB_Info weft_device(weft_device_report *report)
{
    return ENTER(NULL, describe_device(report));
}

static GrB_Info synchronize(void)
{
    CHECK(force_all_calls());
    return device_state() == DEVICE_READY ? device_wait_for_all() : GrB_SUCCESS;
}

GrB_Info weft_synchronize(void)
{
    return ENTER(NULL, synchronize());
}

static const struct type *type_labelled(const char *label)
{
    for (const struct type *type = built_in_types; type < built_in_types + TYPE_USER; type++)
        if (strcasecmp(type->handle.name + strlen("GrB_"), label) == 0)
            return type;
    return NULL;
}

static GrB_Info look_up(void *address, enum handle_kind kind, const char *name, const char *what)
{
    CHECK(check_pointer(address, "the address for the handle"));
    CHECK(check_pointer(name, "the name"));
    const void *found = kind == HANDLE_TYPE ? type_labelled(name) : built_in_labelled(kind, name);
    if (!found)
        return fail(GrB_INVALID_VALUE, "no built-in %s is called \"%s\"", what, name);
    *(const void **)address = found;
    return GrB_SUCCESS;
}

GrB_Info weft_type_named(GrB_Type *type, const char *name)
{
    return ENTER(NULL, look_up(type, HANDLE_TYPE, name, "type"));
}

GrB_Info weft_binary_op_named(GrB_BinaryOp *op, const char *name)
{
    return ENTER(NULL, look_up(op, HANDLE_BINARY_OP, name, "binary operator"));
}

GrB_Info weft_monoid_named(GrB_Monoid *monoid, const char *name)
{
    return ENTER(NULL, look_up(monoid, HANDLE_MONOID, name, "monoid"));
}
