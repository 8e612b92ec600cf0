/* From a model to a library's object, held in a chosen way, and back. */
#include "library.h"

#include <inttypes.h>

struct tuples tuples_new(enum type type, int64_t capacity)
{
    return (struct tuples){scratch_new(capacity, sizeof(GrB_Index)),
                           scratch_new(capacity, sizeof(GrB_Index)),
                           scratch_new(capacity, type_size(type)), type, 0};
}

void tuples_add(struct tuples *tuples, struct entry entry)
{
    tuples->rows[tuples->count] = (GrB_Index)entry.i;
    tuples->columns[tuples->count] = (GrB_Index)entry.j;
    value_store(tuples->values + tuples->count++ * type_size(tuples->type), entry.value);
}

GrB_Info object_build(const struct library *library, GrB_Matrix object, enum kind kind,
                      const struct tuples *tuples, GrB_BinaryOp duplicates)
{
    void *build = library_typed(library, kind, "build", tuples->type);
    if (kind == VECTOR)
        return ((__typeof__(GrB_Vector_build_UDT) *)build)(
            (GrB_Vector)object, tuples->rows, tuples->values, tuples->count, duplicates);
    return ((__typeof__(GrB_Matrix_build_UDT) *)build)(object, tuples->rows, tuples->columns,
                                                       tuples->values, tuples->count, duplicates);
}

#define SET_AS(T, value)                                                                             \
    (kind == MATRIX   ? ((GrB_Info(*)(GrB_Matrix, T, GrB_Index, GrB_Index))set)(object, value, i, j) \
     : kind == VECTOR ? ((GrB_Info(*)(GrB_Matrix, T, GrB_Index))set)(object, value, i)               \
                      : ((GrB_Info(*)(GrB_Matrix, T))set)(object, value))
#define SET_CASE(type, T) \
    case type:            \
        return SET_AS(T, *(T *)stored)

static GrB_Info set_element(void *set, GrB_Matrix object, enum kind kind, struct entry entry)
{
    GrB_Index i = (GrB_Index)entry.i;
    GrB_Index j = (GrB_Index)entry.j;
    void *stored = scratch_new(1, type_size(entry.value.type));
    value_store(stored, entry.value);
    switch (entry.value.type) {
        SET_CASE(BOOL, bool);
        SET_CASE(INT8, int8_t);
        SET_CASE(INT16, int16_t);
        SET_CASE(INT32, int32_t);
        SET_CASE(INT64, int64_t);
        SET_CASE(UINT8, uint8_t);
        SET_CASE(UINT16, uint16_t);
        SET_CASE(UINT32, uint32_t);
        SET_CASE(UINT64, uint64_t);
        SET_CASE(FP32, float);
        SET_CASE(FP64, double);
        SET_CASE(FC32, GxB_FC32_t);
        SET_CASE(FC64, GxB_FC64_t);
    default:
        return SET_AS(void *, stored);
    }
}

GrB_Info object_update(const struct library *library, GrB_Matrix object, enum kind kind,
                       struct update update)
{
    struct entry entry = update.entry;
    if (!update.removes)
        return set_element(library_typed(library, kind, "setElement", entry.value.type), object,
                           kind, entry);
    if (kind == VECTOR)
        return API(library, GrB_Vector_removeElement)((GrB_Vector)object, (GrB_Index)entry.i);
    return API(library, GrB_Matrix_removeElement)(object, (GrB_Index)entry.i, (GrB_Index)entry.j);
}

static GrB_Matrix empty_object(const struct library *library, enum kind kind,
                               const struct model *like)
{
    GrB_Type type = library_type(library, like->type);
    GrB_Matrix matrix = NULL;
    GrB_Vector vector = NULL;
    GrB_Scalar scalar = NULL;
    if (kind == MATRIX)
        REQUIRE(API(library, GrB_Matrix_new)(&matrix, type, (GrB_Index)like->height,
                                             (GrB_Index)like->width));
    else if (kind == VECTOR)
        REQUIRE(API(library, GrB_Vector_new)(&vector, type, (GrB_Index)like->height));
    else
        REQUIRE(API(library, GrB_Scalar_new)(&scalar, type));
    return kind == MATRIX ? matrix : kind == VECTOR ? (GrB_Matrix)vector : (GrB_Matrix)scalar;
}

/* A scalar with the model's first value, if it has one. */
static GrB_Scalar scalar_from(const struct library *library, const struct model *model)
{
    GrB_Matrix scalar = empty_object(library, SCALAR, model);
    if (model->count)
        REQUIRE(object_update(library, scalar, SCALAR, (struct update){model->entries[0], false}));
    return (GrB_Scalar)scalar;
}

static void build_iso(const struct library *library, GrB_Matrix object,
                      const struct operand *operand, const struct tuples *tuples)
{
    GrB_Scalar value = scalar_from(library, operand->model);
    if (operand->kind == VECTOR)
        REQUIRE(API(library, GxB_Vector_build_Scalar)((GrB_Vector)object, tuples->rows, value,
                                                      tuples->count));
    else
        REQUIRE(API(library, GxB_Matrix_build_Scalar)(object, tuples->rows, tuples->columns, value,
                                                      tuples->count));
    REQUIRE(API(library, GrB_Scalar_free)(&value));
}

/* A pending operand is built wrong, and then put right by single updates: some entries are missing,
 * some have another's value, and some have a neighbour that must go. */
static int64_t spoil(const struct model *model, struct tuples *tuples, struct update *repairs)
{
    int64_t count = 0;
    for (int64_t k = 0; k < model->count; k++) {
        struct entry entry = model->entries[k];
        struct entry neighbour = {(entry.i + 1) % model->height, entry.j, entry.value};
        if (k % 4 == 1 && !model_at(model, neighbour.i, neighbour.j)) {
            tuples_add(tuples, neighbour);
            repairs[count++] = (struct update){neighbour, true};
        }
        if (k % 5 < 2)
            repairs[count++] = (struct update){entry, false};
        if (k % 5 == 1)
            entry.value = model->entries[k - 1].value;
        if (k % 5 != 0)
            tuples_add(tuples, entry);
    }
    return count;
}

static void set_format(const struct library *library, GrB_Matrix object,
                       const struct operand *operand)
{
    REQUIRE(FOR_KIND(library, operand->kind, GrB_Matrix_set_INT32)(object, operand->format,
                                                                   GxB_SPARSITY_CONTROL));
    if (operand->pending || operand->format == GxB_AUTO_SPARSITY || !operand->model->count)
        return;
    int32_t format = 0;
    REQUIRE(FOR_KIND(library, operand->kind, GrB_Matrix_get_INT32)(object, &format,
                                                                   GxB_SPARSITY_STATUS));
    if (format != operand->format && operand->format != GxB_HYPERSPARSE)
        case_fail("an operand was set to format %d, but has format %d", operand->format, format);
}

GrB_Matrix object_from(const struct library *library, const struct operand *operand)
{
    const struct model *model = operand->model;
    if (operand->kind == SCALAR)
        return (GrB_Matrix)scalar_from(library, model);
    GrB_Matrix object = empty_object(library, operand->kind, model);
    if (operand->kind == MATRIX)
        REQUIRE(API(library, GrB_Matrix_set_INT32)(object,
                                                   operand->by_column ? GrB_COLMAJOR : GrB_ROWMAJOR,
                                                   GrB_STORAGE_ORIENTATION_HINT));
    struct tuples tuples = tuples_new(model->type, 2 * model->count);
    struct update *repairs = scratch_new(operand->pending ? 2 * model->count : 0, sizeof *repairs);
    int64_t repair_count = operand->pending ? spoil(model, &tuples, repairs) : 0;
    for (int64_t k = 0; !operand->pending && k < model->count; k++)
        tuples_add(&tuples, model->entries[k]);
    if (operand->iso && tuples.count)
        build_iso(library, object, operand, &tuples);
    else
        REQUIRE(object_build(library, object, operand->kind, &tuples, NULL));
    set_format(library, object, operand);
    for (int64_t k = 0; k < repair_count; k++)
        REQUIRE(object_update(library, object, operand->kind, repairs[k]));
    return object;
}

bool object_element(const struct library *library, GrB_Matrix object, enum kind kind,
                    struct entry *entry)
{
    struct triple stored = {0};
    void *get = library_typed(library, kind, "extractElement", entry->value.type);
    GrB_Info info;
    if (kind == MATRIX)
        info = ((__typeof__(GrB_Matrix_extractElement_UDT) *)get)(
            &stored, object, (GrB_Index)entry->i, (GrB_Index)entry->j);
    else if (kind == VECTOR)
        info = ((__typeof__(GrB_Vector_extractElement_UDT) *)get)(&stored, (GrB_Vector)object,
                                                                  (GrB_Index)entry->i);
    else
        info = ((__typeof__(GrB_Scalar_extractElement_UDT) *)get)(&stored, (GrB_Scalar)object);
    if (info != GrB_NO_VALUE)
        require_success(info, "extractElement");
    entry->value = value_load(entry->value.type, &stored);
    return info == GrB_SUCCESS;
}

static struct tuples tuples_of(const struct library *library, GrB_Matrix object, enum kind kind,
                               enum type type)
{
    GrB_Index count = 0;
    REQUIRE(FOR_KIND(library, kind, GrB_Matrix_nvals)(&count, object));
    if (count > INT32_MAX)
        case_fail("an object claims %" PRIu64 " entries", count);
    struct tuples tuples = tuples_new(type, (int64_t)count);
    tuples.count = count;
    void *extract = library_typed(library, kind, "extractTuples", type);
    if (kind == VECTOR)
        REQUIRE(((__typeof__(GrB_Vector_extractTuples_UDT) *)extract)(
            tuples.rows, tuples.values, &tuples.count, (GrB_Vector)object));
    else
        REQUIRE(((__typeof__(GrB_Matrix_extractTuples_UDT) *)extract)(
            tuples.rows, tuples.columns, tuples.values, &tuples.count, object));
    if (tuples.count != count)
        case_fail("nvals gives %" PRIu64 " and extractTuples %" PRIu64, count, tuples.count);
    return tuples;
}

static bool ascends(const GrB_Index *major, const GrB_Index *minor, GrB_Index count)
{
    for (GrB_Index k = 1; k < count; k++)
        if (major[k] == major[k - 1] ? minor[k] <= minor[k - 1] : major[k] < major[k - 1])
            return false;
    return true;
}

const struct model *object_read(const struct library *library, GrB_Matrix object,
                                const struct operand *operand)
{
    const struct model *like = operand->model;
    struct model *model = model_like(like);
    if (operand->kind == SCALAR) {
        struct entry entry = {.value.type = like->type};
        if (object_element(library, object, SCALAR, &entry))
            model_put(model, 0, 0, entry.value);
        return model;
    }
    REQUIRE(FOR_KIND(library, operand->kind, GrB_Matrix_wait)(object, GrB_MATERIALIZE));
    struct tuples tuples = tuples_of(library, object, operand->kind, like->type);
    /* Tuples come in the stored order, which the next call relies on. */
    if (!ascends(tuples.rows, tuples.columns, tuples.count) &&
        !ascends(tuples.columns, tuples.rows, tuples.count))
        case_fail("an object's entries are out of order, or repeated");
    for (GrB_Index k = 0; k < tuples.count; k++) {
        if (tuples.rows[k] >= (GrB_Index)like->height ||
            tuples.columns[k] >= (GrB_Index)like->width)
            case_fail("an entry lies outside, at (%" PRIu64 ",%" PRIu64 ")", tuples.rows[k],
                      tuples.columns[k]);
        model_put(model, (int64_t)tuples.rows[k], (int64_t)tuples.columns[k],
                  value_load(like->type, tuples.values + k * type_size(like->type)));
    }
    return model;
}
