#include "blas/session.h"

#include "base/locks.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/sizes.h"

#include <limits.h>
#include <stdio.h>

/* Small numbers are what an uninitialised handle is most likely to hold. */
enum { FIRST_HANDLE = 1 << 20, LEAST_SLOTS = 16 };

struct slot {
    int handle; /* 0 if the slot is free */
    enum blas_interface interface;
    void *subject;
};

/* A handle lies in the slot that its low bits name. Numbers whose slot is taken are passed over. */
static struct {
    struct slot *slots;
    int64_t capacity;
    int64_t live;
    int latest;
} table = {.latest = FIRST_HANDLE};

static _Atomic bool has_settings;
static _Thread_local const char *call_name;

bool blas_enter(const char *name)
{
    call_name = name;
    error_clear();
    if (has_settings)
        return true;
    lock_take(LOCK_BLAS_HANDLES);
    /* GrB_init, if the program called it, has named a compiler. */
    has_settings = settings.compiler[0] || settings_load() == GrB_SUCCESS;
    lock_give(LOCK_BLAS_HANDLES);
    return has_settings;
}

GrB_Info blas_leave(GrB_Info info)
{
    if (error_message()[0])
        error_set("%s: %s", call_name, error_message());
    return info;
}

const char *blas_call_name(void)
{
    return call_name;
}

void blas_note_passing(const char *library, const char *reason)
{
    if (settings.trace)
        fprintf(stderr, "weft: %s passed on to %s: %s\n", call_name, library, reason);
}

static GrB_Info make_room(void)
{
    if (2 * table.live < table.capacity)
        return GrB_SUCCESS;
    int64_t capacity = larger(LEAST_SLOTS, 2 * table.capacity);
    struct slot *slots = memory_new_zeroed(bytes_for(capacity, sizeof *slots));
    if (!slots)
        return GrB_OUT_OF_MEMORY;
    for (int64_t k = 0; k < table.capacity; k++)
        if (table.slots[k].handle)
            slots[table.slots[k].handle & (capacity - 1)] = table.slots[k];
    memory_free(table.slots);
    table.slots = slots;
    table.capacity = capacity;
    return GrB_SUCCESS;
}

static struct slot *slot_for(int64_t handle)
{
    return &table.slots[handle & (table.capacity - 1)];
}

GrB_Info blas_handle_new(int *handle, enum blas_interface interface, void *subject)
{
    lock_take(LOCK_BLAS_HANDLES);
    GrB_Info info = make_room();
    if (info == GrB_SUCCESS) {
        do
            table.latest = table.latest == INT_MAX ? FIRST_HANDLE : table.latest + 1;
        while (slot_for(table.latest)->handle);
        *handle = table.latest;
        *slot_for(*handle) = (struct slot){*handle, interface, subject};
        table.live++;
    }
    lock_give(LOCK_BLAS_HANDLES);
    return info;
}

static void free_slot(struct slot *slot)
{
    *slot = (struct slot){0};
    if (--table.live > 0)
        return;
    memory_free(table.slots);
    table.slots = NULL;
    table.capacity = 0;
}

static void *look_up(int64_t handle, enum blas_interface interface, bool retires)
{
    lock_take(LOCK_BLAS_HANDLES);
    struct slot *slot = table.live && handle ? slot_for(handle) : NULL;
    void *subject =
        slot && slot->handle == handle && slot->interface == interface ? slot->subject : NULL;
    if (subject && retires)
        free_slot(slot);
    lock_give(LOCK_BLAS_HANDLES);
    if (!subject)
        error_set("the handle is not that of a live matrix; it was destroyed, or never made");
    return subject;
}

void *blas_handle_subject(int64_t handle, enum blas_interface interface)
{
    return look_up(handle, interface, false);
}

void *blas_handle_retire(int64_t handle, enum blas_interface interface)
{
    return look_up(handle, interface, true);
}
