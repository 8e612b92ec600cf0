/* The properties of scalars, vectors and matrices. */
#include "api/property.h"

#include "api/arenas.h"
#include "object/arrays.h"

static bool is_lent(const struct object *object)
{
    for (size_t k = 0; k < LENGTH(object->stored.buffers); k++)
        if (buffer_is_lent(object->stored.buffers[k]))
            return true;
    return object->loan != NULL;
}

static struct property get(struct handle *handle, int field)
{
    const struct object *object = (const struct object *)handle;
    switch (field) {
    case GrB_NAME:
        return text_property(handle->name);
    case GrB_EL_TYPE_CODE:
    case GrB_EL_TYPE_STRING:
    case GxB_JIT_C_NAME:
        return property_of_type(object->stored.type, field);
    case GrB_STORAGE_ORIENTATION_HINT:
    case GxB_FORMAT:
        return integer_property(object->by_column ? GrB_COLMAJOR : GrB_ROWMAJOR);
    case GxB_SPARSITY_CONTROL:
        return integer_property(object->policy.allowed);
    case GxB_SPARSITY_STATUS:
        return integer_property((int)object->stored.format);
    case GxB_HYPER_SWITCH:
        return number_property(FORM_REAL, object->policy.hyper_switch);
    case GxB_BITMAP_SWITCH:
        return number_property(FORM_REAL, object->policy.bitmap_switch);
    case GxB_IS_HYPER:
        return number_property(FORM_FLAG, object->stored.format == HYPERSPARSE);
    case GxB_ISO:
        return number_property(FORM_FLAG, object->stored.iso);
    case GxB_IS_READONLY:
        return number_property(FORM_FLAG, is_lent(object));
    case GxB_WILL_WAIT:
        return number_property(FORM_FLAG, !object_is_finished(object));
    case GxB_HYPER_HASH:
        return number_property(FORM_FLAG, !object->forgoes_hyper_hash);
    case GxB_ROWINDEX_INTEGER_HINT:
    case GxB_COLINDEX_INTEGER_HINT:
    case GxB_OFFSET_INTEGER_HINT:
        return integer_property(object->hints[hint_of(field)]);
    case GxB_ROWINDEX_INTEGER_BITS:
    case GxB_COLINDEX_INTEGER_BITS:
    case GxB_OFFSET_INTEGER_BITS:
        return integer_property(object_bits(object, hint_of(field)));
    case GxB_ARENA_DATA: /* the one that packing into it assumes */
    case GxB_ARENA_HEADER:
        return integer_property(current_arena(field));
    default:
        return no_such_property();
    }
}

/* How an object is to be stored from now on. */
struct storage {
    struct object *object;
    struct format_policy policy;
    bool by_column;
    bool expand_iso;
};

static void store_in(struct job *job, void *context)
{
    const struct storage *wanted = context;
    struct object *object = wanted->object;
    struct matrix a = object->stored;
    if (wanted->by_column != object->by_column)
        a = matrix_transpose(job, &a);
    if (wanted->expand_iso)
        a = matrix_expand_iso(job, &a);
    a = matrix_conform(job, &a, wanted->policy);
    if (!job_ok(job))
        return;
    /* An object that is already as wanted keeps its cached transpose. */
    if (wanted->by_column != object->by_column || a.format != object->stored.format ||
        a.iso != object->stored.iso)
        object_adopt(job, object, &a);
    object->policy = wanted->policy;
    object->by_column = wanted->by_column;
}

static GrB_Info store(struct storage wanted)
{
    CHECK(object_finish(wanted.object));
    const struct matrix *a = &wanted.object->stored;
    bool must_be_dense = !(wanted.policy.allowed & (HYPERSPARSE | SPARSE));
    struct placement placement = {.name = "GrB_set",
                                  .objects = {wanted.object},
                                  .work = must_be_dense ? matrix_area(a) : a->slots};
    return run_placed(&placement, store_in, &wanted);
}

static void make_iso_in(struct job *job, void *context)
{
    struct object *object = context;
    struct matrix a = object->stored;
    struct matrix packed = a.format == BITMAP ? matrix_as_sparse(job, &a) : a;
    const char *values = job_read(job, packed.values);
    size_t size = a.type->size;
    if (!job_ok(job) || packed.slots == 0 ||
        memcmp(values, values + size, bytes_for(packed.slots - 1, size)) != 0)
        return;
    struct matrix value = matrix_of_value(job, a.type, values);
    a = matrix_with_value(&a, &value);
    object_adopt(job, object, &a);
}

/* It is no error if the values differ: the object then stays as it is. */
static GrB_Info make_iso(struct object *object)
{
    CHECK(object_finish(object));
    return object->stored.iso ? GrB_SUCCESS : run_on(HOST, "GrB_set", make_iso_in, object);
}

static GrB_Info set_number(struct object *object, int field, struct property value)
{
    struct storage wanted = {object, object->policy, object->by_column, false};
    int number;
    CHECK(property_to_int(&number, value));
    switch (field) {
    case GrB_STORAGE_ORIENTATION_HINT:
    case GxB_FORMAT:
        CHECK(property_to_orientation(&wanted.by_column, field, value));
        return store(wanted);
    case GxB_SPARSITY_CONTROL:
        wanted.policy.allowed = number & ANY_FORMAT ? number & ANY_FORMAT : ANY_FORMAT;
        return store(wanted);
    case GxB_HYPER_SWITCH:
        wanted.policy.hyper_switch = (float)value.number;
        return store(wanted);
    case GxB_BITMAP_SWITCH:
        wanted.policy.bitmap_switch = (float)value.number;
        return store(wanted);
    case GxB_ISO:
        wanted.expand_iso = true;
        return number ? make_iso(object) : store(wanted);
    case GxB_HYPER_HASH:
        object->forgoes_hyper_hash = number == 0;
        return GrB_SUCCESS;
    case GxB_ROWINDEX_INTEGER_HINT:
    case GxB_COLINDEX_INTEGER_HINT:
    case GxB_OFFSET_INTEGER_HINT:
        return property_to_width(&object->hints[hint_of(field)], value);
    case GxB_ARENA_DATA:
    case GxB_ARENA_HEADER:
        return check_arena(number);
    default:
        return refuse_field(field);
    }
}

static GrB_Info set_of_matrix(struct handle *handle, int field, struct property value)
{
    if (field == GrB_NAME)
        return rename_handle(handle, value);
    return set_number((struct object *)handle, field, value);
}

/* A vector is always stored by column. */
static GrB_Info set_of_vector(struct handle *handle, int field, struct property value)
{
    bool ignored;
    if (field == GrB_STORAGE_ORIENTATION_HINT || field == GxB_FORMAT)
        return property_to_orientation(&ignored, field, value);
    return set_of_matrix(handle, field, value);
}

const struct properties vector_properties = {HANDLE_OBJECT, get, set_of_vector};
const struct properties matrix_properties = {HANDLE_OBJECT, get, set_of_matrix};
