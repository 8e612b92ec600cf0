/* The entry points that write blobs, read them, and ask about them. */
#include "api/property.h"

#include "api/arenas.h"
#include "api/delivery.h"
#include "base/memory.h"
#include "serialize/blob.h"

static GrB_Info check_writing(const GrB_Index *size, void *object, enum rank rank)
{
    CHECK(check_pointer(size, "the address of the size"));
    return check_object(object, rank, "the object");
}

static GrB_Info size_limit(GrB_Index *size, void *object)
{
    CHECK(check_writing(size, object, RANK_MATRIX));
    return blob_size_limit(size, object);
}

static GrB_Info write_into(const char *name, void *blob, GrB_Index *size, void *object)
{
    CHECK(check_pointer(blob, "the blob"));
    CHECK(check_writing(size, object, RANK_MATRIX));
    return blob_write(name, &blob, size, object, GxB_COMPRESSION_DEFAULT);
}

static GrB_Info write_new(const char *name, void **blob, GrB_Index *size, void *object,
                          enum rank rank, int arena, GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(check_pointer(blob, "the address for the blob"));
    CHECK(check_writing(size, object, rank));
    CHECK(check_descriptor(&flags, descriptor));
    CHECK(check_arena(arena));
    *blob = NULL;
    *size = 0;
    CHECK(blob_write(name, blob, size, object, flags->compression));
    if (arena == 0)
        return GrB_SUCCESS;
    void *written = *blob;
    *blob = arena_copy(arena, written, *size);
    memory_free(written);
    return *blob ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

static GrB_Info open_for(const void *answer, struct blob *blob, const void *bytes, size_t size)
{
    CHECK(check_pointer(answer, "the address for the answer"));
    CHECK(check_pointer(bytes, "the blob"));
    return blob_open(blob, bytes, size);
}

/* A user's types are told apart by their size, and by their C names where both have one. A half
 * is stored as one of those, so that SuiteSparse can read it too. */
static GrB_Info settle_type(struct blob *blob, const struct type *given)
{
    const struct type *built_in = blob->arrays.type;
    const char *name = blob->type_source_name;
    if (!built_in && blob->type_size == sizeof(uint16_t) && (!given || is_half(given)))
        built_in = half_named(name);
    bool matches = built_in && (!given || given == built_in);
    if (!built_in && given && given->code == TYPE_USER && given->size == blob->type_size)
        matches = !name[0] || !given->source.name || !given->source.name[0] ||
                  strncmp(name, given->source.name, BLOB_TYPE_NAME_BYTES - 1) == 0;
    if (!matches)
        return fail(
            GrB_DOMAIN_MISMATCH, "the blob holds %s, of %zu bytes, but the type given is %s",
            name[0] ? name : "a user's type", blob->type_size, given ? type_name(given) : "NULL");
    blob->arrays.type = built_in ? built_in : given;
    return GrB_SUCCESS;
}

static GrB_Info read_new(const char *name, void *result, enum rank rank, GrB_Type type,
                         const void *bytes, size_t size)
{
    struct blob blob;
    struct object *made;
    CHECK(clear_result(result));
    CHECK(check_optional_handle(type, HANDLE_TYPE, "the type"));
    CHECK(open_for(result, &blob, bytes, size));
    CHECK(settle_type(&blob, (const struct type *)type));
    const struct arrays *arrays = &blob.arrays;
    if (rank == RANK_VECTOR && (arrays->width != 1 || !arrays->by_column))
        return fail(GrB_INVALID_OBJECT,
                    "the blob holds a %" PRIu64 " x %" PRIu64 " matrix by %s, not a vector",
                    arrays->height, arrays->width, arrays->by_column ? "column" : "row");
    CHECK(object_for_arrays(&made, arrays));
    return deliver_object(result, made, blob_read(name, made, &blob));
}

GrB_Info GrB_Matrix_serializeSize(GrB_Index *size, GrB_Matrix A)
{
    return ENTER(NULL, size_limit(size, A));
}

GrB_Info GrB_Matrix_serialize(void *blob, GrB_Index *size, GrB_Matrix A)
{
    return ENTER(NULL, write_into(__func__, blob, size, A));
}

GrB_Info GxB_Matrix_serialize(void **blob, GrB_Index *size, GrB_Matrix A, GrB_Descriptor desc)
{
    return ENTER(
        NULL, write_new(__func__, blob, size, A, RANK_MATRIX, current_arena(GxB_ARENA_DATA), desc));
}

GrB_Info GxB_Vector_serialize(void **blob, GrB_Index *size, GrB_Vector u, GrB_Descriptor desc)
{
    return ENTER(
        NULL, write_new(__func__, blob, size, u, RANK_VECTOR, current_arena(GxB_ARENA_DATA), desc));
}

GrB_Info GxB_Matrix_serialize_arena(void **blob, GrB_Index *size, GrB_Matrix A, int arena,
                                    GrB_Descriptor desc)
{
    return ENTER(NULL, write_new(__func__, blob, size, A, RANK_MATRIX, arena, desc));
}

GrB_Info GxB_Vector_serialize_arena(void **blob, GrB_Index *size, GrB_Vector u, int arena,
                                    GrB_Descriptor desc)
{
    return ENTER(NULL, write_new(__func__, blob, size, u, RANK_VECTOR, arena, desc));
}

GrB_Info GrB_Matrix_deserialize(GrB_Matrix *C, GrB_Type type, const void *blob, GrB_Index size)
{
    return ENTER(NULL, read_new(__func__, C, RANK_MATRIX, type, blob, size));
}

GrB_Info GxB_Matrix_deserialize(GrB_Matrix *C, GrB_Type type, const void *blob, GrB_Index size,
                                GrB_Descriptor desc)
{
    (void)desc;
    return ENTER(NULL, read_new(__func__, C, RANK_MATRIX, type, blob, size));
}

GrB_Info GxB_Vector_deserialize(GrB_Vector *w, GrB_Type type, const void *blob, GrB_Index size,
                                GrB_Descriptor desc)
{
    (void)desc;
    return ENTER(NULL, read_new(__func__, w, RANK_VECTOR, type, blob, size));
}

static GrB_Info refuse_question(int field)
{
    return fail(GrB_INVALID_VALUE, "a blob has no field %d of this form", field);
}

static GrB_Info integer_of(int32_t *value, const struct blob *blob, int field)
{
    const struct arrays *arrays = &blob->arrays;
    enum part part = PART_STARTS;
    switch (field) {
    case GrB_STORAGE_ORIENTATION_HINT:
    case GxB_FORMAT:
        *value = arrays->by_column ? GrB_COLMAJOR : GrB_ROWMAJOR;
        return GrB_SUCCESS;
    case GrB_EL_TYPE_CODE:
        *value =
            arrays->type ? (int32_t)property_of_type(arrays->type, field).number : GrB_UDT_CODE;
        return GrB_SUCCESS;
    case GxB_SPARSITY_CONTROL:
        *value = blob->policy.allowed;
        return GrB_SUCCESS;
    case GxB_SPARSITY_STATUS:
        *value = (int32_t)arrays->format;
        return GrB_SUCCESS;
    case GxB_ISO:
        *value = arrays->iso;
        return GrB_SUCCESS;
    case GxB_ROWINDEX_INTEGER_HINT:
    case GxB_COLINDEX_INTEGER_HINT:
    case GxB_OFFSET_INTEGER_HINT:
        *value = 0;
        return GrB_SUCCESS;
    case GxB_ROWINDEX_INTEGER_BITS:
    case GxB_COLINDEX_INTEGER_BITS:
        part = (field == GxB_ROWINDEX_INTEGER_BITS) == arrays->by_column ? PART_COLUMNS : PART_ROWS;
        /* fall through */
    case GxB_OFFSET_INTEGER_BITS:
        *value = arrays->parts[part].narrow ? 32 : 64;
        return GrB_SUCCESS;
    default:
        return refuse_question(field);
    }
}

static GrB_Info get_integer(int32_t *value, int field, const void *bytes, size_t size)
{
    struct blob blob;
    CHECK(open_for(value, &blob, bytes, size));
    return integer_of(value, &blob, field);
}

static GrB_Info get_scalar(struct object *scalar, int field, const void *bytes, size_t size)
{
    struct blob blob;
    int32_t integer;
    CHECK(check_object(scalar, RANK_SCALAR, "the scalar"));
    CHECK(check_cast(scalar->stored.type, "the scalar", C_TYPE(FP64), "the field"));
    CHECK(open_for(scalar, &blob, bytes, size));
    if (field == GxB_HYPER_SWITCH || field == GxB_BITMAP_SWITCH)
        return scalar_store(scalar, &built_in_types[TYPE_FP32],
                            field == GxB_HYPER_SWITCH ? &blob.policy.hyper_switch
                                                      : &blob.policy.bitmap_switch);
    CHECK(integer_of(&integer, &blob, field));
    return scalar_store(scalar, &built_in_types[TYPE_INT32], &integer);
}

/* Gives the text, or the room that it needs: whichever there is a place for. */
static GrB_Info get_text(char *text, size_t *room, int field, const void *bytes, size_t size)
{
    struct blob blob;
    CHECK(open_for(text ? (void *)text : room, &blob, bytes, size));
    const char *found = field == GrB_NAME             ? blob.name
                        : field == GrB_EL_TYPE_STRING ? blob.type_name
                        : field == GxB_JIT_C_NAME     ? blob.type_source_name
                                                      : NULL;
    if (!found)
        return refuse_question(field);
    if (text)
        memcpy(text, found, strlen(found) + 1);
    if (room)
        *room = strlen(found) + 1;
    return GrB_SUCCESS;
}

GrB_Info GxB_deserialize_type_name(char *name, const void *blob, GrB_Index size)
{
    return ENTER(NULL, get_text(name, NULL, GxB_JIT_C_NAME, blob, size));
}

GrB_Info GxB_Serialized_get_Scalar(const void *blob, GrB_Scalar value, int field, size_t size)
{
    return ENTER(value, get_scalar((struct object *)value, field, blob, size));
}

GrB_Info GxB_Serialized_get_String(const void *blob, char *value, int field, size_t size)
{
    return ENTER(NULL, get_text(value, NULL, field, blob, size));
}

GrB_Info GxB_Serialized_get_INT32(const void *blob, int32_t *value, int field, size_t size)
{
    return ENTER(NULL, get_integer(value, field, blob, size));
}

GrB_Info GxB_Serialized_get_SIZE(const void *blob, size_t *value, int field, size_t size)
{
    return ENTER(NULL, get_text(NULL, value, field, blob, size));
}

GrB_Info GxB_Serialized_get_VOID(const void *blob, void *value, int field, size_t size)
{
    (void)blob;
    (void)value;
    (void)size;
    return ENTER(NULL, refuse_question(field));
}
