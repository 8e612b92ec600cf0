#include "runtime/buffer.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/memory.h"
#include "base/recycling.h"
#include "base/sizes.h"
#include "runtime/device.h"

/* The buffers that have a device copy, in a ring: its `newer` is the least recently used. */
static struct buffer ring = {.older = &ring, .newer = &ring};

static void (*drop_outer_caches)(void);

static void leave_ring(struct buffer *buffer)
{
    if (!buffer->older)
        return;
    buffer->older->newer = buffer->newer;
    buffer->newer->older = buffer->older;
    buffer->older = buffer->newer = NULL;
}

static void note_device_use(struct buffer *buffer)
{
    leave_ring(buffer);
    buffer->newer = &ring;
    buffer->older = ring.older;
    ring.older->newer = buffer;
    ring.older = buffer;
}

static void free_host_copy(const struct buffer *buffer, void *copy)
{
    if (buffer->made_host_copy && copy)
        recycle(copy, buffer->bytes);
    else
        memory_free(copy);
}

static void drop_copy(struct buffer *buffer, enum side side)
{
    void *copy = buffer->copies[side];
    bool owned = copy && !buffer->lent[side];
    buffer->copies[side] = NULL;
    buffer->lent[side] = false;
    if (owned && side == HOST)
        free_host_copy(buffer, copy);
    if (side == DEVICE)
        leave_ring(buffer);
    if (owned && side == DEVICE)
        device_free(copy, buffer->bytes, atomic_exchange(&buffer->users, 0));
}

/* NOLINTNEXTLINE(misc-no-recursion): through derived buffers */
static void drop_derived(struct buffer *buffer)
{
    for (int kind = 0; kind < DERIVED_KINDS; kind++) {
        if (buffer->derived[kind])
            buffer_release(buffer->derived[kind]);
        buffer->derived[kind] = NULL;
    }
}

static void forget_facts(struct buffer *buffer)
{
    for (int fact = 0; fact < FACT_KINDS; fact++)
        atomic_store_explicit(&buffer->facts[fact], UNKNOWN, memory_order_relaxed);
}

static GrB_Info new_host_copy(void **made, struct buffer *buffer)
{
    void *copy = memory_new(buffer->bytes);
    if (!copy)
        return GrB_OUT_OF_MEMORY;
    buffer->made_host_copy = true;
    GrB_Info info = queue_order_read(&buffer->users);
    if (info == GrB_SUCCESS)
        info = device_download(copy, buffer->copies[DEVICE], buffer->bytes);
    if (info == GrB_SUCCESS)
        *made = copy;
    else
        memory_free(copy);
    return buffer_is_lost(buffer) ? device_report_loss() : info;
}

static GrB_Info download(struct buffer *buffer)
{
    void *copy = buffer->copies[HOST];
    if (!copy)
        CHECK(new_host_copy(&copy, buffer));
    buffer->copies[HOST] = copy;
    return GrB_SUCCESS;
}

/* NOLINTNEXTLINE(misc-no-recursion): through derived buffers */
static bool has_any(const struct buffer *buffer, bool (*test)(const struct buffer *))
{
    bool found = buffer && test(buffer);
    for (int kind = 0; buffer && !found && kind < DERIVED_KINDS; kind++)
        found = has_any(buffer->derived[kind], test);
    return found;
}

static bool is_on_device(const struct buffer *buffer)
{
    return buffer->copies[DEVICE] != NULL;
}

/* What is on the host alone stays: it takes no room on the device, and an iterator may be in it. */
static void drop_derived_from_device(struct buffer *buffer)
{
    for (int kind = 0; kind < DERIVED_KINDS; kind++) {
        if (has_any(buffer->derived[kind], is_on_device)) {
            buffer_release(buffer->derived[kind]);
            buffer->derived[kind] = NULL;
        }
    }
}

/* Whether no kernel, Weft's or the user's, can be writing to the device copy. */
static bool is_at_rest(const struct buffer *buffer)
{
    return buffer->pins == 0 && !buffer->lent[DEVICE];
}

static bool move_oldest_home(void)
{
    for (struct buffer *buffer = ring.newer; buffer != &ring; buffer = buffer->newer) {
        if (is_at_rest(buffer) && download(buffer) == GrB_SUCCESS) {
            drop_copy(buffer, DEVICE);
            drop_derived_from_device(buffer);
            return true;
        }
    }
    return false;
}

/* Only a full device holds up other threads while it copies. */
static GrB_Info allocate_making_room(void **block, size_t bytes)
{
    GrB_Info info = device_allocate(block, bytes);
    if (info != GrB_OUT_OF_MEMORY)
        return info;
    lock_take(LOCK_RESIDENCY);
    if (drop_outer_caches)
        drop_outer_caches();
    do
        info = device_allocate(block, bytes);
    while (info == GrB_OUT_OF_MEMORY && move_oldest_home());
    lock_give(LOCK_RESIDENCY);
    if (info == GrB_SUCCESS)
        error_clear();
    return info;
}

/* Pins the device copy if there is one. A copy that is given becomes that first. */
static bool pin(struct buffer *buffer, void *new_copy)
{
    lock_take(LOCK_RESIDENCY);
    if (new_copy) {
        buffer->copies[DEVICE] = new_copy;
        buffer->is_watched = true;
    }
    bool is_there = buffer->copies[DEVICE] != NULL;
    if (is_there) {
        buffer->pins++;
        note_device_use(buffer);
    }
    lock_give(LOCK_RESIDENCY);
    return is_there;
}

/* It comes pinned. */
static GrB_Info make_device_copy(struct buffer *buffer, size_t *copied)
{
    void *copy = NULL;
    const void *at_home = buffer->copies[HOST];
    GrB_Info info = GrB_SUCCESS;
    CHECK(allocate_making_room(&copy, buffer->bytes));
    TRY(queue_order_write(&buffer->users));
    if (at_home) {
        TRY(device_upload(copy, at_home, buffer->bytes));
        *copied += buffer->bytes;
    }
    pin(buffer, copy);
done:
    if (info != GrB_SUCCESS)
        device_free(copy, buffer->bytes, buffer->users);
    return info;
}

/* Threads that need the same copy wait for the one that is making it. */
static struct work_lock *copying_lock(const struct buffer *buffer)
{
    static struct work_lock locks[251];
    return &locks[(uintptr_t)buffer % LENGTH(locks)];
}

static GrB_Info bring_to_device(struct buffer *buffer, size_t *copied)
{
    GrB_Info info = GrB_SUCCESS;
    if (!pin(buffer, NULL)) {
        work_lock_take(copying_lock(buffer));
        info = pin(buffer, NULL) ? GrB_SUCCESS : make_device_copy(buffer, copied);
        work_lock_give(copying_lock(buffer));
    }
    if (info == GrB_SUCCESS && (info = queue_order_read(&buffer->users)) != GrB_SUCCESS)
        buffer_unpin(buffer);
    return info;
}

/* If the device copy has gone meanwhile, it was moved home. */
static GrB_Info bring_home(struct buffer *buffer, size_t *copied)
{
    GrB_Info info = GrB_SUCCESS;
    work_lock_take(copying_lock(buffer));
    if (pin(buffer, NULL)) {
        *copied += buffer->copies[HOST] ? 0 : buffer->bytes;
        info = download(buffer);
        buffer_unpin(buffer);
    }
    work_lock_give(copying_lock(buffer));
    return info;
}

GrB_Info buffer_wrap(struct buffer **buffer, void *memory, size_t bytes, enum side side, bool lent)
{
    queue_set users = 0;
    if (side == DEVICE && memory)
        CHECK(queue_order_write(&users));
    *buffer = memory_new(sizeof **buffer);
    if (!*buffer)
        return GrB_OUT_OF_MEMORY;
    **buffer = (struct buffer){.references = 1, .bytes = bytes, .is_watched = side == DEVICE};
    atomic_init(&(*buffer)->copies[side], memory);
    (*buffer)->lent[side] = lent;
    forget_facts(*buffer);
    recycling_note_array(bytes);
    if (side == DEVICE && memory) {
        (*buffer)->users = users;
        lock_take(LOCK_RESIDENCY);
        note_device_use(*buffer);
        lock_give(LOCK_RESIDENCY);
    }
    return GrB_SUCCESS;
}

GrB_Info buffer_new(struct buffer **buffer, size_t bytes, enum side side)
{
    size_t copied = 0;
    GrB_Info info = GrB_SUCCESS;
    CHECK(buffer_wrap(buffer, NULL, bytes, side, false));
    if (side == DEVICE) {
        info = make_device_copy(*buffer, &copied);
    } else {
        atomic_init(&(*buffer)->copies[HOST], memory_new(bytes));
        atomic_init(&(*buffer)->made_host_copy, true);
        info = (*buffer)->copies[HOST] ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
    }
    if (info != GrB_SUCCESS) {
        buffer_release(*buffer);
        *buffer = NULL;
    }
    return info;
}

void *buffer_take_host_copy(struct buffer *buffer)
{
    buffer_change(buffer, HOST);
    return atomic_exchange(&buffer->copies[HOST], NULL);
}

static void set_size(struct buffer *buffer, size_t bytes)
{
    recycling_note_array(bytes);
    recycling_forget_array(buffer->bytes);
    buffer->bytes = bytes;
}

void buffer_shorten(struct buffer *buffer, size_t bytes)
{
    if (bytes >= buffer->bytes)
        return;
    buffer->copies[HOST] = memory_shrink(buffer->copies[HOST], bytes);
    set_size(buffer, bytes);
}

GrB_Info buffer_grow(struct buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->bytes)
        return GrB_SUCCESS;
    buffer_change(buffer, HOST);
    if (!memory_grow_shared(&buffer->copies[HOST], buffer->bytes, bytes))
        return GrB_OUT_OF_MEMORY;
    set_size(buffer, bytes);
    return GrB_SUCCESS;
}

struct buffer *buffer_retain(struct buffer *buffer)
{
    if (buffer)
        atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    return buffer;
}

/* NOLINTNEXTLINE(misc-no-recursion): through derived buffers */
void buffer_release(struct buffer *buffer)
{
    if (!buffer || --buffer->references > 0)
        return;
    if (buffer->is_watched)
        buffer_change(buffer, HOST);
    recycling_forget_array(buffer->bytes);
    if (!buffer->lent[HOST])
        free_host_copy(buffer, buffer->copies[HOST]);
    memory_free(buffer);
}

GrB_Info buffer_bring(struct buffer *buffer, enum side side, size_t *copied)
{
    if (side == DEVICE)
        return bring_to_device(buffer, copied);
    return buffer->copies[HOST] ? GrB_SUCCESS : bring_home(buffer, copied);
}

void buffer_unpin(struct buffer *buffer)
{
    lock_take(LOCK_RESIDENCY);
    if (--buffer->pins == 0 && buffer->editable)
        buffer_change(buffer, HOST);
    lock_give(LOCK_RESIDENCY);
}

void buffer_keep_at_home(struct buffer *buffer)
{
    lock_take(LOCK_RESIDENCY);
    if (is_at_rest(buffer)) {
        drop_copy(buffer, DEVICE);
        drop_derived_from_device(buffer);
    }
    lock_give(LOCK_RESIDENCY);
}

/* NOLINTNEXTLINE(misc-no-recursion): through derived buffers */
void buffer_change(struct buffer *buffer, enum side side)
{
    forget_facts(buffer);
    if (!buffer->is_watched)
        return;
    lock_take(LOCK_RESIDENCY);
    if (buffer->copies[!side])
        drop_copy(buffer, side == HOST ? DEVICE : HOST);
    drop_derived(buffer);
    lock_give(LOCK_RESIDENCY);
}

void buffer_set_apart(struct buffer *buffer, enum side side)
{
    buffer_change(buffer, side);
    lock_take(LOCK_RESIDENCY);
    leave_ring(buffer);
    lock_give(LOCK_RESIDENCY);
}

void *buffer_supersede(struct buffer *buffer)
{
    return atomic_exchange(&buffer->copies[HOST], NULL);
}

void buffer_settle(struct buffer *buffer, void *superseded, bool restores)
{
    if (restores)
        superseded = atomic_exchange(&buffer->copies[HOST], superseded);
    free_host_copy(buffer, superseded);
    if (restores)
        buffer_change(buffer, HOST);
}

bool buffer_is_lost(const struct buffer *buffer)
{
    return buffer && !buffer->copies[HOST] && device_state() == DEVICE_RETIRED;
}

struct buffer *buffer_recall(struct buffer *buffer, enum derived kind)
{
    lock_take(LOCK_RESIDENCY);
    if (has_any(buffer->derived[kind], buffer_is_lost))
        drop_derived_from_device(buffer);
    struct buffer *derived = buffer_retain(buffer->derived[kind]);
    lock_give(LOCK_RESIDENCY);
    return derived;
}

int64_t buffer_version(struct buffer *buffer)
{
    static _Atomic int64_t latest;
    int64_t none = UNKNOWN;
    if (buffer->facts[FACT_VERSION] == none)
        atomic_compare_exchange_strong(&buffer->facts[FACT_VERSION], &none, ++latest);
    return buffer->facts[FACT_VERSION];
}

void buffer_note(struct buffer *buffer, enum fact fact, int64_t value)
{
    if (!buffer->editable)
        buffer->facts[fact] = value;
}

void buffer_remember(struct buffer *buffer, enum derived kind, struct buffer *derived)
{
    if (buffer->editable)
        return;
    lock_take(LOCK_RESIDENCY);
    if (!buffer->derived[kind])
        buffer->derived[kind] = buffer_retain(derived);
    buffer->is_watched = true;
    lock_give(LOCK_RESIDENCY);
}

void buffer_forget(struct buffer *buffer, enum derived kind)
{
    lock_take(LOCK_RESIDENCY);
    buffer_release(buffer->derived[kind]);
    buffer->derived[kind] = NULL;
    lock_give(LOCK_RESIDENCY);
}

void buffer_on_pressure(void (*drop_caches)(void))
{
    drop_outer_caches = drop_caches;
}

/* A child cannot use its parent's GPU, so all that is there alone comes home before a fork. The
 * parent keeps those copies that cannot go stale, which spares its next fork the wait. */
static void bring_all_home(void)
{
    for (struct buffer *buffer = ring.newer; buffer != &ring; buffer = buffer->newer) {
        if (is_at_rest(buffer))
            download(buffer);
        else if (!buffer->copies[HOST])
            new_host_copy(&buffer->copy_for_child, buffer);
    }
}

static void free_copies_for_child(void)
{
    for (struct buffer *buffer = ring.newer; buffer != &ring; buffer = buffer->newer) {
        free_host_copy(buffer, buffer->copy_for_child);
        buffer->copy_for_child = NULL;
    }
}

/* A buffer that could not come home keeps its address there, so reading it is an error. */
static void forget_device_copies(void)
{
    while (ring.newer != &ring) {
        struct buffer *buffer = ring.newer;
        leave_ring(buffer);
        if (buffer->copy_for_child)
            buffer->copies[HOST] = buffer->copy_for_child;
        buffer->copy_for_child = NULL;
        if (buffer->copies[HOST]) {
            buffer->copies[DEVICE] = NULL;
            buffer->lent[DEVICE] = false;
        }
    }
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    static const struct fork_handlers handlers = {bring_all_home, free_copies_for_child,
                                                  forget_device_copies};
    fork_handle_with(&handlers);
}
