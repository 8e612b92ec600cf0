/* GrB_get and GrB_set: an object's name, its facts and its options. The fields are in fields.h. */
#ifndef GRAPHBLAS_PROPERTIES_H
#define GRAPHBLAS_PROPERTIES_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The object that holds the library's own properties. */
extern const GrB_Global GrB_GLOBAL; /* NOLINT(misc-misplaced-const): the pointer is constant */

/* Values for GxB_HYPER_SWITCH and GxB_FORMAT. */
extern const double GxB_HYPER_DEFAULT, GxB_ALWAYS_HYPER, GxB_NEVER_HYPER;
extern const int GxB_FORMAT_DEFAULT;

/* For a string or an array, _get_SIZE gives the bytes that _get_String or _get_VOID will write. */
#define GB_DECLARE_PROPERTIES(prefix, Kind)                                                      \
    GrB_Info prefix##_##Kind##_get_Scalar(prefix##_##Kind object, GrB_Scalar value, int field);  \
    GrB_Info prefix##_##Kind##_get_String(prefix##_##Kind object, char *value, int field);       \
    GrB_Info prefix##_##Kind##_get_SIZE(prefix##_##Kind object, size_t *value, int field);       \
    GrB_Info prefix##_##Kind##_get_VOID(prefix##_##Kind object, void *value, int field);         \
    GrB_Info prefix##_##Kind##_set_Scalar(prefix##_##Kind object, GrB_Scalar value, int field);  \
    GrB_Info prefix##_##Kind##_set_String(prefix##_##Kind object, const char *value, int field); \
    GrB_Info prefix##_##Kind##_set_VOID(prefix##_##Kind object, void *value, int field,          \
                                        size_t size);                                            \
    GrB_Info GB_INTEGER_FORM(prefix, Kind, get)(prefix##_##Kind object, int32_t * value,         \
                                                int field);                                      \
    GrB_Info GB_INTEGER_FORM(prefix, Kind, set)(prefix##_##Kind object, int32_t value, int field);

/* GrB_Matrix_get_INT32, and so on. For contexts an older function has that name, so it is _INT. */
#define GB_INTEGER_FORM(prefix, Kind, verb) GB_INTEGER_FORM_##prefix(Kind, verb)
#define GB_INTEGER_FORM_GrB(Kind, verb) GrB_##Kind##_##verb##_INT32
#define GB_INTEGER_FORM_GxB(Kind, verb) GB_INTEGER_FORM_##Kind(verb)
#define GB_INTEGER_FORM_IndexBinaryOp(verb) GxB_IndexBinaryOp_##verb##_INT32
#define GB_INTEGER_FORM_Context(verb) GxB_Context_##verb##_INT

GB_FOR_EACH_HANDLE(GB_DECLARE_PROPERTIES)
GB_DECLARE_PROPERTIES(GrB, Global)

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GB_GETTER(value, prefix, Kind)                                         \
    , prefix##_##Kind: _Generic((value),                                       \
                                GrB_Scalar: prefix##_##Kind##_get_Scalar,      \
                                char *: prefix##_##Kind##_get_String,          \
                                int32_t *: GB_INTEGER_FORM(prefix, Kind, get), \
                                size_t *: prefix##_##Kind##_get_SIZE,          \
                                default: prefix##_##Kind##_get_VOID)
#define GB_SETTER(value, prefix, Kind)                                    \
    , prefix##_##Kind: _Generic((value),                                  \
                                GrB_Scalar: prefix##_##Kind##_set_Scalar, \
                                char *: prefix##_##Kind##_set_String,     \
                                const char *: prefix##_##Kind##_set_String, \
                                void *: prefix##_##Kind##_set_VOID,       \
                                default: GB_INTEGER_FORM(prefix, Kind, set))

#define GrB_get(object, value, ...)                                      \
    _Generic((object) GB_FOR_EACH_HANDLE_WITH(GB_GETTER, value)          \
             GB_GETTER(value, GrB, Global) GB_BLOB_GETTER(value))(object, value, __VA_ARGS__)
#define GrB_set(object, value, ...)                             \
    _Generic((object) GB_FOR_EACH_HANDLE_WITH(GB_SETTER, value) \
             GB_SETTER(value, GrB, Global))(object, value, __VA_ARGS__)

/* A serialized matrix answers questions too: GrB_get(blob, value, field, blob_size). */
#define GB_BLOB_GETTER(value)                                 \
    , default: _Generic((value),                              \
                        GrB_Scalar: GxB_Serialized_get_Scalar, \
                        char *: GxB_Serialized_get_String,    \
                        int32_t *: GxB_Serialized_get_INT32,  \
                        size_t *: GxB_Serialized_get_SIZE,    \
                        default: GxB_Serialized_get_VOID)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
