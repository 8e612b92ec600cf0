/* Containers, whose vectors hold the very buffers of a matrix, and vector load and unload. */
#include "api/objects.h"

#include "api/arenas.h"
#include "base/memory.h"
#include "object/loans.h"

static const char *const vector_names[PARTS] = {"the container's p", "the container's h",
                                                "the container's i", "the container's b",
                                                "the container's x"};

static GrB_Vector *vector_of(GxB_Container container, enum part part)
{
    GrB_Vector *vectors[PARTS] = {&container->p, &container->h, &container->i, &container->b,
                                  &container->x};
    return vectors[part];
}

static struct object *object_of(GxB_Container container, enum part part)
{
    return (struct object *)*vector_of(container, part);
}

/* The types are those that SuiteSparse's containers have. */
static const struct type *part_type(const struct arrays *arrays, enum part part)
{
    static const enum type_code wide[] = {TYPE_UINT64, TYPE_INT64, TYPE_INT64, TYPE_INT8};
    static const enum type_code narrow[] = {TYPE_UINT32, TYPE_INT32, TYPE_INT32, TYPE_INT8};
    if (part == PART_VALUES)
        return arrays->type;
    return &built_in_types[arrays->parts[part].narrow ? narrow[part] : wide[part]];
}

static void describe(GxB_Container container, const struct arrays *arrays)
{
    GrB_Matrix_free(&container->Y);
    container->nrows = arrays->height;
    container->ncols = arrays->width;
    container->nrows_nonempty = container->ncols_nonempty = -1;
    container->nvals = arrays->entries;
    container->format = (int32_t)arrays->format;
    container->orientation = arrays->by_column ? GrB_COLMAJOR : GrB_ROWMAJOR;
    container->iso = arrays->iso;
    container->jumbled = arrays->jumbled;
}

static const struct arrays nothing = {.type = &built_in_types[TYPE_BOOL], .format = FULL};

/* A program may have freed any of them, or taken it away. */
static GrB_Info make_missing_vectors(GxB_Container container)
{
    for (enum part part = 0; part < PARTS; part++) {
        struct object **vector = (struct object **)vector_of(container, part);
        if (!*vector)
            CHECK(object_new(vector, part_type(&nothing, part), 0, 1));
    }
    return GrB_SUCCESS;
}

static GrB_Info free_container(GxB_Container *container)
{
    if (!container || !*container)
        return GrB_SUCCESS;
    for (enum part part = 0; part < PARTS; part++)
        GrB_Vector_free(vector_of(*container, part));
    GrB_Matrix_free(&(*container)->Y);
    memory_free(*container);
    *container = NULL;
    return GrB_SUCCESS;
}

static GrB_Info make_container(GxB_Container *container)
{
    CHECK(check_pointer(container, "the address for the container"));
    *container = memory_new_zeroed(sizeof **container);
    if (!*container)
        return GrB_OUT_OF_MEMORY;
    describe(*container, &nothing);
    GrB_Info info = make_missing_vectors(*container);
    if (info != GrB_SUCCESS)
        free_container(container);
    return info;
}

struct transfer {
    struct object *object;
    enum rank rank;
    GxB_Container container;
    bool distrusted;
};

static GrB_Info check_transfer(struct transfer *transfer, GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(check_object(transfer->object, transfer->rank, "the object"));
    CHECK(check_pointer(transfer->container, "the container"));
    CHECK(make_missing_vectors(transfer->container));
    for (enum part part = 0; part < PARTS; part++) {
        CHECK(check_object(object_of(transfer->container, part), RANK_VECTOR, vector_names[part]));
        if (object_of(transfer->container, part) == transfer->object)
            return fail(GrB_INVALID_VALUE, "the object is itself %s", vector_names[part]);
    }
    CHECK(check_descriptor(&flags, descriptor));
    transfer->distrusted = flags->import == GxB_SECURE_IMPORT;
    return GrB_SUCCESS;
}

static void become_list(struct job *job, struct object *vector, const struct type *type,
                        struct buffer *values, int64_t length)
{
    struct matrix list = matrix_of_list(type, values, length);
    object_become(job, vector, &list, &(struct arrays){.by_column = true});
}

static void unload_in(struct job *job, void *context)
{
    const struct transfer *transfer = context;
    struct object *object = transfer->object;
    struct arrays arrays = object_arrays(object, matrix_count(job, &object->stored));
    for (enum index_hint hint = 0; hint < HINTS; hint++) {
        struct array *indices = &arrays.parts[part_of_hint(object, hint)];
        if (indices->buffer && indices->narrow != (object_bits(object, hint) == 32))
            *indices = array_resized(job, *indices);
    }
    bool vector = transfer->rank == RANK_VECTOR;
    struct matrix empty = matrix_empty(job, matrix_shape(arrays.type, vector, 0));
    struct buffer *none = job_new(job, 0, 1);
    for (enum part part = 0; part < PARTS; part++) {
        const struct array *array = &arrays.parts[part];
        const struct type *type = part_type(&arrays, part);
        become_list(job, object_of(transfer->container, part), type,
                    array->buffer ? array->buffer : none, (int64_t)(array->bytes / type->size));
    }
    object_become(job, object, &empty, &(struct arrays){.by_column = vector || arrays.by_column});
    if (job_ok(job))
        describe(transfer->container, &arrays);
}

static GrB_Info unload(const char *name, struct transfer transfer, GrB_Descriptor descriptor)
{
    int64_t entries;
    CHECK(check_transfer(&transfer, descriptor));
    if (!transfer.object->jumbled || transfer.object->delta.count)
        CHECK(object_count(transfer.object, &entries));
    return run_on(HOST, name, unload_in, &transfer);
}

static bool suits_part(const struct type *type, enum part part)
{
    if (part == PART_VALUES)
        return true;
    if (part == PART_PRESENT)
        return type->code <= TYPE_UINT8;
    return type->code >= TYPE_INT32 && type->code <= TYPE_UINT64;
}

static GrB_Info check_vector(struct object *vector, enum part part)
{
    int64_t entries;
    CHECK(object_count(vector, &entries));
    if (entries != object_height(vector))
        return fail(GrB_INVALID_OBJECT, "%s has only %lld of its %lld entries", vector_names[part],
                    (long long)entries, (long long)object_height(vector));
    if (entries > 0 && !suits_part(vector->stored.type, part))
        return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s, but must hold integers of %s bits",
                    vector_names[part], type_name(vector->stored.type),
                    part == PART_PRESENT ? "8" : "32 or 64");
    return GrB_SUCCESS;
}

static struct array array_of_vector(struct job *job, struct object *vector, bool one_value)
{
    struct matrix list = operand_rows(job, (struct operand){vector, true});
    list = matrix_as(job, &list, FULL);
    if (!one_value)
        list = matrix_expand_iso(job, &list);
    return (struct array){.buffer = list.values,
                          .bytes = part_bytes(&list, PART_VALUES),
                          .narrow = list.type->size == sizeof(uint32_t)};
}

static void load_in(struct job *job, void *context)
{
    const struct transfer *transfer = context;
    GxB_Container container = transfer->container;
    struct arrays arrays = {.type = object_of(container, PART_VALUES)->stored.type,
                            .format = (enum format)container->format,
                            .height = container->nrows,
                            .width = container->ncols,
                            .row_count = (uint64_t)object_height(object_of(container, PART_ROWS)),
                            .entries = container->nvals,
                            .by_column = container->orientation == GrB_COLMAJOR,
                            .iso = container->iso,
                            .jumbled = container->jumbled,
                            .distrusted = transfer->distrusted};
    for (enum part part = 0; part < PARTS; part++)
        if (format_has_part(arrays.format, part))
            arrays.parts[part] =
                array_of_vector(job, object_of(container, part), part == PART_VALUES && arrays.iso);
    struct buffer *none = job_new(job, 0, 1);
    object_load(job, transfer->object, &arrays);
    for (enum part part = 0; part < PARTS; part++)
        become_list(job, object_of(container, part), object_of(container, part)->stored.type, none,
                    0);
    if (job_ok(job))
        describe(container, &nothing);
}

static GrB_Info load(const char *name, struct transfer transfer, GrB_Descriptor descriptor)
{
    CHECK(check_transfer(&transfer, descriptor));
    GxB_Container container = transfer.container;
    int format = container->format;
    if (format != HYPERSPARSE && format != SPARSE && format != BITMAP && format != FULL)
        return fail(GrB_INVALID_VALUE, "the container's format is %d, not 1, 2, 4 or 8", format);
    if (transfer.rank == RANK_VECTOR &&
        (container->ncols != 1 || container->orientation != GrB_COLMAJOR || format == HYPERSPARSE))
        return fail(GrB_INVALID_OBJECT,
                    "a vector is one column, stored by column and not hypersparse; the container's "
                    "matrix is not");
    struct placement placement = {.name = name};
    for (enum part part = 0; part < PARTS; part++) {
        struct object *vector = object_of(container, part);
        if (!format_has_part((enum format)format, part))
            continue;
        CHECK(check_vector(vector, part));
        placement.objects[part] = vector;
        placement.work = larger(placement.work, vector->stored.slots);
    }
    /* Unless there is something to check, the buffers are hardly read: nothing is worth moving. */
    if (!transfer.distrusted)
        placement.work = 0;
    return run_placed(&placement, load_in, &transfer);
}

static GrB_Info load_values(const char *name, struct object *vector, void **values,
                            const struct type *type, uint64_t length, uint64_t bytes, int handling)
{
    CHECK(check_handle(vector, HANDLE_OBJECT, "V"));
    CHECK(check_pointer(values, "X"));
    CHECK(check_handle(type, HANDLE_TYPE, "the type"));
    bool lent = handling >= GxB_IS_READONLY;
    int arena = handling - (lent ? GxB_IS_READONLY : GrB_DEFAULT);
    if (check_arena(arena) != GrB_SUCCESS)
        return fail(GrB_INVALID_VALUE,
                    "the handling is %d, not GrB_DEFAULT or GxB_IS_READONLY plus an arena in use",
                    handling);
    struct arrays arrays = {
        .type = type,
        .format = FULL,
        .height = length,
        .width = 1,
        .by_column = true,
        .arena = arena,
        .parts[PART_VALUES] = {.memory = *values, .bytes = bytes, .lent = lent, .editable = lent}};
    CHECK(object_take_arrays(name, vector, &arrays));
    if (!lent)
        *values = NULL;
    return GrB_SUCCESS;
}

static GrB_Info unload_values(const char *name, struct object *vector, void **values,
                              GrB_Type *type, uint64_t *length, uint64_t *bytes, int *handling)
{
    CHECK(check_object(vector, RANK_VECTOR, "V"));
    if (!values || !type || !length || !bytes || !handling)
        return fail(GrB_NULL_POINTER, "one of X, type, n, X_size and handling is NULL");
    int64_t entries;
    CHECK(object_count(vector, &entries));
    if (entries != object_height(vector))
        return fail(GrB_INVALID_OBJECT, "V has only %lld of its %lld entries", (long long)entries,
                    (long long)object_height(vector));
    struct arrays arrays;
    struct arrangement wanted = {
        .name = name, .format = FULL, .by_column = true, .allows_lent = true};
    CHECK(object_give_arrays(vector, &wanted, &arrays));
    vector->stored.width = 0; /* it has no entries now, so its buffers suit any length */
    *values = arrays.parts[PART_VALUES].memory;
    *type = (GrB_Type)arrays.type;
    *length = arrays.height;
    *bytes = arrays.parts[PART_VALUES].bytes;
    *handling = arrays.parts[PART_VALUES].lent ? GxB_IS_READONLY : GrB_DEFAULT;
    return GrB_SUCCESS;
}

GrB_Info GxB_Container_new(GxB_Container *container)
{
    return ENTER(NULL, make_container(container));
}

GrB_Info GxB_Container_free(GxB_Container *container)
{
    return free_container(container);
}

GrB_Info GxB_load_Matrix_from_Container(GrB_Matrix A, GxB_Container container, GrB_Descriptor desc)
{
    struct transfer transfer = {(struct object *)A, RANK_MATRIX, container, false};
    return ENTER(A, load(__func__, transfer, desc));
}

GrB_Info GxB_load_Vector_from_Container(GrB_Vector V, GxB_Container container, GrB_Descriptor desc)
{
    struct transfer transfer = {(struct object *)V, RANK_VECTOR, container, false};
    return ENTER(V, load(__func__, transfer, desc));
}

GrB_Info GxB_unload_Matrix_into_Container(GrB_Matrix A, GxB_Container container,
                                          GrB_Descriptor desc)
{
    struct transfer transfer = {(struct object *)A, RANK_MATRIX, container, false};
    return ENTER(A, unload(__func__, transfer, desc));
}

GrB_Info GxB_unload_Vector_into_Container(GrB_Vector V, GxB_Container container,
                                          GrB_Descriptor desc)
{
    struct transfer transfer = {(struct object *)V, RANK_VECTOR, container, false};
    return ENTER(V, unload(__func__, transfer, desc));
}

GrB_Info GxB_Vector_load(GrB_Vector V, void **X, GrB_Type type, uint64_t n, uint64_t X_size,
                         int handling, GrB_Descriptor desc)
{
    (void)desc;
    return ENTER(
        V, load_values(__func__, (struct object *)V, X, (struct type *)type, n, X_size, handling));
}

GrB_Info GxB_Vector_unload(GrB_Vector V, void **X, GrB_Type *type, uint64_t *n, uint64_t *X_size,
                           int *handling, GrB_Descriptor desc)
{
    (void)desc;
    return ENTER(V, unload_values(__func__, (struct object *)V, X, type, n, X_size, handling));
}
