/* Single entries. On the host they are read, and where it changes no layout written, directly. */
#include "object/object.h"

#include "object/delta.h"
#include "object/loans.h"
#include "object/lookup.h"

enum { COST_OF_A_READ = 16 }; /* through the delta, in entries that a merge moves meanwhile */

struct position {
    int64_t row;
    int64_t column;
};

static struct position stored_position(const struct object *object, int64_t i, int64_t j)
{
    return object->by_column ? (struct position){j, i} : (struct position){i, j};
}

/* A full iso matrix may have more positions than a slot can number. */
static int64_t slot_of(const struct view *view, struct position at)
{
    bool uniform = (view->layout & ~(uint32_t)LAYOUT_WIDE) == (LAYOUT_DENSE | LAYOUT_ISO);
    return uniform ? 0 : find_lone_entry(view, at.row, at.column);
}

static char *value_at(const struct view *view, int64_t p)
{
    return (char *)view->values + (view->layout & LAYOUT_ISO ? 0 : (size_t)p * view->value_size);
}

static GrB_Info add_to_delta(struct object *object, struct position at, const void *value)
{
    CHECK(delta_reserve(object, 1));
    delta_append(object, at.row, at.column, value);
    return GrB_SUCCESS;
}

static bool is_private(const struct buffer *buffer)
{
    return buffer->references == 1 && !buffer->lent[HOST] && !buffer->copies[DEVICE];
}

static bool is_finished_at_home(struct view *view, const struct object *object)
{
    return object_is_finished(object) && !object->loan && view_at_home(view, &object->stored);
}

/* The address of an entry's own value in a finished full matrix at home, or NULL. Loops over a
 * dense vector spend their time here, so it is found without making a view. */
static inline char *full_value_at_home(const struct object *object, struct position at)
{
    const struct matrix *a = &object->stored;
    if (object->producer || object->delta.count > 0 || a->format != FULL || a->iso)
        return NULL;
    char *values = a->values->copies[HOST];
    return values ? values + (size_t)(at.row * a->width + at.column) * a->type->size : NULL;
}

static inline void copy_value(void *to, const void *from, size_t size)
{
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, size);
}

static void flip_presence(struct object *object, int64_t p, bool present)
{
    struct matrix *a = &object->stored;
    buffer_change(a->present, HOST);
    ((uint8_t *)a->present->copies[HOST])[p] = present;
    if (a->entries != UNKNOWN)
        a->entries += present ? 1 : -1;
}

static OUT_OF_LINE GrB_Info set_by_search(struct object *object, struct position at,
                                          const void *value)
{
    struct matrix *a = &object->stored;
    struct view view;
    if (object->producer)
        CHECK(object_finish(object));
    if (!is_finished_at_home(&view, object))
        return add_to_delta(object, at, value);
    int64_t p = slot_of(&view, at);
    bool fits = a->iso ? memcmp(view.values, value, view.value_size) == 0 : is_private(a->values);
    if (!fits || (p < 0 && !(a->format == BITMAP && is_private(a->present))))
        return add_to_delta(object, at, value);
    if (p < 0) {
        p = at.row * a->width + at.column;
        flip_presence(object, p, true);
    }
    if (!a->iso) {
        buffer_change(a->values, HOST);
        memcpy(value_at(&view, p), value, view.value_size);
    }
    object_drop_transpose(object);
    return GrB_SUCCESS;
}

GrB_Info object_set(struct object *object, int64_t i, int64_t j, const void *value)
{
    struct matrix *a = &object->stored;
    struct position at = stored_position(object, i, j);
    char *own = full_value_at_home(object, at);
    if (!own || !is_private(a->values) || object->has_transpose || object->symmetric)
        return set_by_search(object, at, value);
    copy_value(own, value, a->type->size);
    buffer_change(a->values, HOST);
    return GrB_SUCCESS;
}

GrB_Info object_remove(struct object *object, int64_t i, int64_t j)
{
    struct position at = stored_position(object, i, j);
    struct view view;
    if (object->producer)
        CHECK(object_finish(object));
    if (!is_finished_at_home(&view, object))
        return add_to_delta(object, at, NULL);
    int64_t p = slot_of(&view, at);
    if (p < 0)
        return GrB_SUCCESS;
    if (object->stored.format != BITMAP || !is_private(object->stored.present))
        return add_to_delta(object, at, NULL);
    flip_presence(object, p, false);
    object_drop_transpose(object);
    return GrB_SUCCESS;
}

struct lookup {
    const struct matrix *matrix;
    struct position at;
    void *value;
    bool found;
};

static void look_up_in(struct job *job, void *context)
{
    struct lookup *lookup = context;
    struct matrix a = lookup->value ? *lookup->matrix : matrix_pattern(lookup->matrix);
    if (a.format == FULL) {
        int64_t p = a.iso || !a.type ? 0 : lookup->at.row * a.width + lookup->at.column;
        lookup->found = true;
        if (a.type && job_read(job, a.values))
            job_fetch(job, lookup->value, a.values, bytes_for(p, a.type->size), a.type->size);
    } else {
        lookup->found =
            matrix_fetch_entry(job, lookup->value, &a, lookup->at.row, lookup->at.column);
    }
}

static GrB_Info give_value(void *value, const struct object *object, const void *own)
{
    if (own && value)
        copy_value(value, own, object->stored.type->size);
    return own ? GrB_SUCCESS : GrB_NO_VALUE;
}

static GrB_Info get_from_view(const struct object *object, const struct view *view,
                              struct position at, void *value)
{
    int64_t p = slot_of(view, at);
    return give_value(value, object, p < 0 ? NULL : value_at(view, p));
}

static OUT_OF_LINE GrB_Info get_from_anywhere(struct object *object, struct position at,
                                              void *value)
{
    if (object->loan && loan_is_readable(object))
        return give_value(value, object, loan_find(object->loan, at.row, at.column));
    if (delta_open_if_cheap(object, COST_OF_A_READ)) {
        GrB_Info info = give_value(value, object, delta_find(object, at.row, at.column));
        delta_close(object);
        return info;
    }
    CHECK(object_finish(object));
    struct view view;
    if (view_at_home(&view, &object->stored))
        return get_from_view(object, &view, at, value);
    struct lookup lookup = {&object->stored, at, value, false};
    CHECK(run_placed(&(struct placement){.name = "extractElement", .objects = {object}, .work = 1},
                     look_up_in, &lookup));
    return lookup.found ? GrB_SUCCESS : GrB_NO_VALUE;
}

static OUT_OF_LINE ALL_IN_LINE GrB_Info get_by_search(struct object *object, struct position at,
                                                      void *value)
{
    struct view view;
    return is_finished_at_home(&view, object) ? get_from_view(object, &view, at, value)
                                              : get_from_anywhere(object, at, value);
}

GrB_Info object_get(struct object *object, int64_t i, int64_t j, void *value)
{
    struct position at = stored_position(object, i, j);
    const void *own = object->loan ? NULL : full_value_at_home(object, at);
    return own ? give_value(value, object, own) : get_by_search(object, at, value);
}

GrB_Info object_entries(struct object *object, int64_t *entries)
{
    int64_t foretold = object->producer ? object->stored.entries : UNKNOWN;
    if (foretold != UNKNOWN) {
        *entries = foretold;
    } else if (loan_is_readable(object)) {
        *entries = loan_entries(object->loan);
    } else if (delta_open_if_cheap(object, COST_OF_A_READ)) {
        *entries = delta_entries(object);
        delta_close(object);
    } else {
        return object_count(object, entries);
    }
    return GrB_SUCCESS;
}
