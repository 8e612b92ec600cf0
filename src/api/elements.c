/* Setting, removing and reading single entries. */
#include "api/objects.h"

#include "base/memory.h"

struct element {
    void *object;
    enum rank rank;
    GrB_Index i;
    GrB_Index j;
};

#define IN_SCALAR(s) (&(struct element){s, RANK_SCALAR, 0, 0})
#define IN_VECTOR(v, i) (&(struct element){v, RANK_VECTOR, i, 0})
#define IN_MATRIX(A, i, j) (&(struct element){A, RANK_MATRIX, i, j})

static const struct type *type_of(const void *object)
{
    return ((const struct object *)object)->stored.type;
}

static inline GrB_Info check_element(const struct element *at)
{
    CHECK(check_object(at->object, at->rank, "the object"));
    GrB_Index height = (GrB_Index)object_height(at->object);
    GrB_Index width = (GrB_Index)object_width(at->object);
    if (at->i < height && at->j < width)
        return GrB_SUCCESS;
    const char *which = at->rank == RANK_VECTOR ? "index" : at->i >= height ? "row" : "column";
    return fail(GrB_INVALID_INDEX, "the %s is %" PRIu64 ", but it must be below %" PRIu64, which,
                at->i >= height ? at->i : at->j, at->i >= height ? height : width);
}

/* A scalar is replaced on the spot: a pending update would cost it a whole build. */
GrB_Info scalar_store(struct object *scalar, const struct type *type, const void *value)
{
    built_in_value cast;
    if (!value)
        return object_clear(scalar);
    if (type != scalar->stored.type) {
        cast_value(&cast, scalar->stored.type, value, type);
        value = &cast;
    }
    struct job job;
    job_begin(&job, HOST);
    struct matrix only = matrix_of_value(&job, scalar->stored.type, value);
    object_commit(&job, scalar, &only);
    return job_end(&job);
}

static inline GrB_Info write_entry(const struct element *at, const struct type *type,
                                   const void *value)
{
    built_in_value cast;
    if (at->rank == RANK_SCALAR)
        return scalar_store(at->object, type, value);
    if (!value)
        return object_remove(at->object, (int64_t)at->i, (int64_t)at->j);
    if (type != type_of(at->object)) {
        cast_value(&cast, type_of(at->object), value, type);
        value = &cast;
    }
    return object_set(at->object, (int64_t)at->i, (int64_t)at->j, value);
}

static inline GrB_Info read_entry(void *value, const struct type *type, const struct element *at)
{
    built_in_value stored;
    if (type == type_of(at->object))
        return object_get(at->object, (int64_t)at->i, (int64_t)at->j, value);
    CHECK(object_get(at->object, (int64_t)at->i, (int64_t)at->j, &stored));
    cast_value(value, type, &stored, type_of(at->object));
    return GrB_SUCCESS;
}

GrB_Info scalar_load(void *value, const struct type *type, struct object *scalar)
{
    GrB_Info info = read_entry(value, type, IN_SCALAR(scalar));
    return info == GrB_NO_VALUE ? fail(GrB_EMPTY_OBJECT, "the scalar is empty") : info;
}

static GrB_Info set(const struct element *at, const struct type *type, const void *value)
{
    CHECK(check_element(at));
    CHECK(check_pointer(value, "x"));
    if (type != type_of(at->object))
        CHECK(check_c_type(&type, type_of(at->object), "the object"));
    return write_entry(at, type, value);
}

static GrB_Info extract(void *value, const struct type *type, const struct element *at)
{
    CHECK(check_element(at));
    CHECK(check_pointer(value, "x"));
    if (type != type_of(at->object))
        CHECK(check_c_type(&type, type_of(at->object), "the object"));
    return read_entry(value, type, at);
}

static GrB_Info remove_entry(const struct element *at)
{
    CHECK(check_element(at));
    return write_entry(at, NULL, NULL);
}

static GrB_Info find_entry(const struct element *at)
{
    CHECK(check_element(at));
    return read_entry(NULL, type_of(at->object), at);
}

/* Copies the entry, or its absence. */
static GrB_Info transfer(const struct element *to, const struct element *from)
{
    CHECK(check_element(to));
    CHECK(check_element(from));
    const struct type *type = type_of(from->object);
    CHECK(check_cast(type_of(to->object), "the output", type, "the input"));
    built_in_value small;
    void *value = type->size <= sizeof small ? &small : memory_new(type->size);
    GrB_Info info = value ? read_entry(value, type, from) : GrB_OUT_OF_MEMORY;
    if (info == GrB_SUCCESS || info == GrB_NO_VALUE)
        info = write_entry(to, type, info == GrB_SUCCESS ? value : NULL);
    if (value != &small)
        memory_free(value);
    return info;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_SETTERS(NAME, T, address)                                                    \
    GrB_Info GB_TYPED(Scalar_setElement, NAME)(GrB_Scalar s, T x)                           \
    {                                                                                       \
        return ENTER(s, set(IN_SCALAR(s), C_TYPE(NAME), address));                          \
    }                                                                                       \
    GrB_Info GB_TYPED(Vector_setElement, NAME)(GrB_Vector w, T x, GrB_Index i)              \
    {                                                                                       \
        return ENTER(w, set(IN_VECTOR(w, i), C_TYPE(NAME), address));                       \
    }                                                                                       \
    GrB_Info GB_TYPED(Matrix_setElement, NAME)(GrB_Matrix C, T x, GrB_Index i, GrB_Index j) \
    {                                                                                       \
        return ENTER(C, set(IN_MATRIX(C, i, j), C_TYPE(NAME), address));                    \
    }

#define DEFINE_GETTERS(NAME, T)                                                                   \
    GrB_Info GB_TYPED(Scalar_extractElement, NAME)(T * x, GrB_Scalar s)                           \
    {                                                                                             \
        return ENTER(NULL, extract(x, C_TYPE(NAME), IN_SCALAR(s)));                               \
    }                                                                                             \
    GrB_Info GB_TYPED(Vector_extractElement, NAME)(T * x, GrB_Vector v, GrB_Index i)              \
    {                                                                                             \
        return ENTER(NULL, extract(x, C_TYPE(NAME), IN_VECTOR(v, i)));                            \
    }                                                                                             \
    GrB_Info GB_TYPED(Matrix_extractElement, NAME)(T * x, GrB_Matrix A, GrB_Index i, GrB_Index j) \
    {                                                                                             \
        return ENTER(NULL, extract(x, C_TYPE(NAME), IN_MATRIX(A, i, j)));                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_SETTERS_BY_VALUE(NAME, T) DEFINE_SETTERS(NAME, T, &x)

GB_FOR_EACH_TYPE(DEFINE_SETTERS_BY_VALUE)
GB_FOR_EACH_TYPE(DEFINE_GETTERS)
DEFINE_SETTERS(UDT, void *, x)
DEFINE_GETTERS(UDT, void)

GrB_Info GrB_Vector_setElement_Scalar(GrB_Vector w, GrB_Scalar x, GrB_Index i)
{
    return ENTER(w, transfer(IN_VECTOR(w, i), IN_SCALAR(x)));
}

GrB_Info GrB_Matrix_setElement_Scalar(GrB_Matrix C, GrB_Scalar x, GrB_Index i, GrB_Index j)
{
    return ENTER(C, transfer(IN_MATRIX(C, i, j), IN_SCALAR(x)));
}

GrB_Info GrB_Vector_extractElement_Scalar(GrB_Scalar x, GrB_Vector v, GrB_Index i)
{
    return ENTER(x, transfer(IN_SCALAR(x), IN_VECTOR(v, i)));
}

GrB_Info GrB_Matrix_extractElement_Scalar(GrB_Scalar x, GrB_Matrix A, GrB_Index i, GrB_Index j)
{
    return ENTER(x, transfer(IN_SCALAR(x), IN_MATRIX(A, i, j)));
}

GrB_Info GrB_Vector_removeElement(GrB_Vector w, GrB_Index i)
{
    return ENTER(w, remove_entry(IN_VECTOR(w, i)));
}

GrB_Info GrB_Matrix_removeElement(GrB_Matrix C, GrB_Index i, GrB_Index j)
{
    return ENTER(C, remove_entry(IN_MATRIX(C, i, j)));
}

GrB_Info GxB_Vector_isStoredElement(GrB_Vector v, GrB_Index i)
{
    return ENTER(NULL, find_entry(IN_VECTOR(v, i)));
}

GrB_Info GxB_Matrix_isStoredElement(GrB_Matrix A, GrB_Index i, GrB_Index j)
{
    return ENTER(NULL, find_entry(IN_MATRIX(A, i, j)));
}
