/* When a module is loaded, ordered from the background, or waited for. */
#include "jit/jit.h"

#include "base/settings.h"
#include "base/sizes.h"
#include "jit/background.h"
#include "jit/compile_process.h"
#include "jit/modules.h"
#include "jit/pack.h"
#include "jit/source.h"
#include "runtime/trace.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* In units of work: about one entry read or one product formed. */
enum {
    /* The generic build then has lost about the 0.1 ms of a load from the pack. */
    UNPACK_WORK = 1 << 15,
    /* And here the 0.5 ms of a look on disk, and the 0.15 s of a compile. */
    SEEK_WORK = 1 << 17,
    COMPILE_WORK = 1 << 23,
    /* An understudy on the CPU loses about an eighth as much as the generic build. */
    UNDERSTUDY_GAIN = 8,
    /* A generic kernel on the GPU loses about 10 ps, or 2 us in the smallest launch. */
    DEVICE_GAIN = 512,
    DEVICE_COMPILE_WORK = 1 << 27,
    DEVICE_LEAST_WORK = 1 << 17,
};

/* NVRTC takes 0.25 s, but a call that goes home runs generic, at over twice its estimate. */
static const int64_t DEVICE_COMPILE_PS = 100000000000;

/* After a failure, the next try comes when this many times as many requests have failed. */
enum { RETRY_GROWTH = 4 };

/* What a request asks of a module that is not loaded. */
struct wish {
    bool seeks;  /* on disk */
    bool orders; /* a compile, if it is not there */
    bool takes;  /* the result of an order that is done */
    bool waits;
};

static struct wish wish_of(const struct module *module, const struct jit_request *request)
{
    bool is_alone = !module->understudy && !request->is_optional;
    bool on_device = module->side == DEVICE;
    bool may_compile = request->need >= NEED_IF_EARNED;
    int64_t gain = is_alone ? 1 : on_device ? DEVICE_GAIN : UNDERSTUDY_GAIN;
    int64_t earned = on_device ? DEVICE_COMPILE_WORK : COMPILE_WORK * gain;
    bool is_urgent = is_alone && (request->is_vital || on_device);
    bool cannot_do_without =
        is_alone && (request->is_vital || module->forgone >= DEVICE_COMPILE_PS);
    bool waits = request->need == NEED_NOW || (may_compile && cannot_do_without);
    return (struct wish){.seeks = request->need >= NEED_IF_CACHED &&
                                  (waits || is_urgent || module->work >= SEEK_WORK * gain),
                         .orders = may_compile && (is_urgent || module->work >= earned),
                         .takes = waits || !(is_alone && request->decides_side),
                         .waits = waits};
}

/* A module's source, and its file's name for the target that it is to be compiled for. */
struct draft {
    struct text source;
    struct target target;
    struct kernel_name name;
};

/* `weft warm` leaves portable kernels, which serve a machine that has no compiler too. */
static bool read_from_disk(struct text *binary, const struct draft *draft, bool is_named)
{
    struct kernel_name portable;
    return (is_named && disk_read(binary, &draft->name)) ||
           (disk_name(&portable, &draft->source, portable_target(draft->target.side)) ==
                GrB_SUCCESS &&
            disk_read(binary, &portable));
}

static GrB_Info compile_now(struct text *binary, const struct draft *draft, const char *file)
{
    trace_compile(file, draft->target.side, false);
    CHECK(compile_for(binary, draft->source.chars, draft->target));
    disk_write(binary, &draft->name, settings.jit == WEFT_JIT_WARM);
    return GrB_SUCCESS;
}

static void order_noted(struct text *source, const struct kernel_name *noted)
{
    struct kernel_name name;
    if (disk_name(&name, source, own_target(HOST)) == GrB_SUCCESS &&
        strcmp(name.text, noted->text) == 0)
        order_place(source, &name, own_target(HOST), true);
    else
        disk_forget_note(noted);
}

/* Orders what earlier processes wanted and did not get. That waits until this one misses a kernel
 * too, so that a small program starts no thread. */
static void resume_once(void)
{
    static _Atomic bool has_resumed;
    if (!atomic_exchange(&has_resumed, true))
        disk_each_note(order_noted);
    error_clear();
}

/* GrB_NO_VALUE if there is no binary yet. */
static GrB_Info obtain_drafted(struct text *binary, struct module *module, struct draft *draft,
                               struct wish wish, bool may_note)
{
    GrB_Info naming = disk_name(&draft->name, &draft->source, draft->target);
    if (read_from_disk(binary, draft, naming == GrB_SUCCESS)) {
        error_clear();
        return GrB_SUCCESS;
    }
    if (naming != GrB_SUCCESS && (wish.waits || wish.orders))
        return naming;
    error_clear();
    if (wish.waits || (wish.orders && !compile_process_is_possible()))
        return compile_now(binary, draft, module->file);
    if (naming != GrB_SUCCESS || !may_note)
        return GrB_NO_VALUE;
    resume_once();
    module->order = wish.orders ? NULL : order_claim(&draft->name);
    if (!module->order && module->side == HOST && (wish.orders || !module->understudy))
        disk_note(&draft->source, &draft->name);
    if (!module->order && wish.orders) {
        trace_compile(module->file, module->side, true);
        module->order = order_place(&draft->source, &draft->name, draft->target, false);
    }
    return GrB_NO_VALUE;
}

static GrB_Info obtain(struct text *binary, struct module *module,
                       const struct jit_request *request, struct wish wish)
{
    if (module->order) {
        bool tries_again = wish.waits || order_is_idle(module->order);
        GrB_Info info = order_collect(binary, module->order);
        module->order = NULL;
        if (info == GrB_NO_VALUE && !tries_again)
            return fail(GxB_JIT_ERROR, "a compile in the background did not end");
        if (info == GrB_SUCCESS || !tries_again)
            return info;
    }
    enum side side = module->side;
    struct jit_spec spec = {.file = module->file};
    struct draft draft = {.target =
                              (settings.jit == WEFT_JIT_WARM ? portable_target : own_target)(side)};
    request->describe(&spec, request->subject, request->form);
    GrB_Info info = write_source(&draft.source, &spec, side);
    if (info == GrB_SUCCESS)
        info = obtain_drafted(binary, module, &draft, wish, request->need >= NEED_IF_EARNED);
    module->was_sought_on_disk = true;
    text_free(&draft.source);
    return info;
}

/* An idle order may starve, so a kernel that has earned its compile gets a new one. */
static bool has_a_step_to_take(const struct module *module, struct wish wish, bool is_vital)
{
    if (module->order)
        return wish.waits || (wish.takes && order_is_done(module->order)) ||
               (wish.orders && order_is_idle(module->order));
    return wish.waits || wish.orders || (wish.seeks && (is_vital || !module->was_sought_on_disk));
}

/* The cause may have been a full disk or a missing folder, so no failure is final. */
static GrB_Info advance(struct module *module, const struct jit_request *request)
{
    struct wish wish = wish_of(module, request);
    if (!has_a_step_to_take(module, wish, request->is_vital))
        return GrB_SUCCESS;
    bool is_vital = request->is_vital && !module->understudy;
    if (module->failure && !module->order && !is_vital &&
        ++module->failed_requests < module->next_try)
        return fail(GxB_JIT_ERROR, "%s", module->failure);
    struct text binary = {0};
    GrB_Info info = obtain(&binary, module, request, wish);
    if (info == GrB_SUCCESS)
        info = module_load(module, &binary);
    text_free(&binary);
    char *before = module->failure;
    module->failure = info < GrB_SUCCESS ? strdup(error_message()) : NULL;
    module->next_try = RETRY_GROWTH * module->failed_requests;
    free(before);
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* A damaged pack, or one that the driver cannot load, is as good as none. */
static void unpack(struct module *module)
{
    struct text binary = {0};
    if (!pack_read(&binary, module->side, module->packed) ||
        module_load(module, &binary) != GrB_SUCCESS)
        error_clear();
    module->packed = NULL;
    text_free(&binary);
}

static bool repays_unpacking(const struct module *module, const struct jit_request *request)
{
    return module->side == DEVICE || module->work >= UNPACK_WORK || request->need == NEED_NOW;
}

static GrB_Info find_in_pack(void **function, struct module *module, const char *entry)
{
    work_lock_take(&module->lock);
    if (module->packed)
        unpack(module);
    GrB_Info info = module->handle ? module_entry(function, module, entry) : GrB_SUCCESS;
    work_lock_give(&module->lock);
    return info;
}

/* A request that can do without the module does not wait for a thread that is compiling it. */
static GrB_Info find_own(void **function, struct module *module, const struct jit_request *request)
{
    GrB_Info info = GrB_SUCCESS;
    if (module->handle || module->side == DEVICE || wish_of(module, request).waits)
        work_lock_take(&module->lock);
    else if (!work_lock_try(&module->lock))
        return GrB_SUCCESS;
    if (module->packed && repays_unpacking(module, request))
        unpack(module);
    if (!module->handle && !module->packed)
        info = advance(module, request);
    if (module->handle)
        info = module_entry(function, module, request->entry);
    work_lock_give(&module->lock);
    return info;
}

/* What this thread has lately found, so that a repeated call takes no lock. Where a better form may
 * come, the table is asked again once enough work has been done. */
static _Thread_local struct recent {
    const char *file;
    const char *entry;
    uint64_t key;
    enum side side;
    enum jit_need need;
    int64_t clearings;
    void *function;
    bool is_final;
    int64_t work; /* that the module has not been told of */
} recents[64];

static GrB_Info find_in_table(struct recent *recent, const struct jit_request *request)
{
    struct module *module = module_for(request);
    if (!module)
        return fail(GrB_OUT_OF_MEMORY, "out of host memory while looking for a kernel");
    module->work = saturating_sum(module->work, recent->work);
    module->forgone = saturating_sum(module->forgone, request->forgone);
    recent->work = 0;
    recent->function = NULL;
    GrB_Info info = find_own(&recent->function, module, request);
    recent->is_final = recent->function != NULL;
    if (recent->function || !module->understudy || request->need == NEED_NOW ||
        !repays_unpacking(module, request))
        return info;
    GrB_Info second = find_in_pack(&recent->function, module->understudy, request->entry);
    if (!recent->function)
        return second == GrB_SUCCESS ? info : second;
    error_clear();
    return GrB_SUCCESS;
}

static struct recent *recent_for(const struct jit_request *request)
{
    return &recents[(request->key + (uintptr_t)request->entry) % LENGTH(recents)];
}

bool jit_found_own_form(const struct jit_request *request)
{
    return recent_for(request)->is_final;
}

GrB_Info jit_find(void **function, const struct jit_request *request)
{
    struct recent *recent = recent_for(request);
    int64_t clearings = jit_clearings();
    bool is_known = recent->key == request->key && recent->entry == request->entry &&
                    recent->file == request->file && recent->side == request->side &&
                    recent->need == request->need && recent->clearings == clearings;
    *function = recent->function;
    if (is_known && recent->is_final)
        return GrB_SUCCESS;
    if (!is_known)
        *recent = (struct recent){request->file, request->entry, request->key,
                                  request->side, request->need,  .clearings = clearings};
    bool on_device = request->side == DEVICE;
    recent->work = saturating_sum(recent->work, on_device ? larger(DEVICE_LEAST_WORK, request->work)
                                                          : request->work);
    bool can_go_on = recent->function || !(request->is_vital || request->need == NEED_NOW);
    GrB_Info info = is_known && can_go_on && recent->work < UNPACK_WORK
                        ? GrB_SUCCESS
                        : find_in_table(recent, request);
    *function = recent->function;
    return info;
}

bool jit_serves_device(void)
{
    return pack_serves_device() || nvrtc_open() == GrB_SUCCESS;
}

GrB_Info jit_try_compile(const char *source, struct target target, size_t *bytes)
{
    struct text binary = {0};
    GrB_Info info = compile_for(&binary, source, target);
    *bytes = binary.length;
    text_free(&binary);
    return info;
}

void jit_clear(void)
{
    background_stop();
    modules_clear();
    pack_close();
}
