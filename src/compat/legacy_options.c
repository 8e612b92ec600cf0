/* SuiteSparse's older ways to get and set options, on the properties of GrB_get and GrB_set. */
#include "api/property.h"

/* The C type in which the variadic functions pass a number. */
static const struct type *natural_type(struct property value)
{
    static const enum type_code codes[] = {[FORM_FLAG] = TYPE_BOOL,
                                           [FORM_INTEGER] = TYPE_INT32,
                                           [FORM_COUNT] = TYPE_INT64,
                                           [FORM_REAL] = TYPE_FP64};
    return &built_in_types[codes[value.form]];
}

/* A number or an array of numbers. With no type, any field in the type that is natural to it. */
static GrB_Info get_numbers(const struct properties *of, void *handle, int field, void *answer,
                            const struct type *type)
{
    struct property value;
    CHECK(property_get(&value, of, handle, field, answer));
    if (property_is_number(value)) {
        cast_value(answer, type ? type : natural_type(value), &value.number, C_TYPE(FP64));
        return GrB_SUCCESS;
    }
    if (type && type != value.type)
        return fail(GrB_INVALID_VALUE, "field %d does not hold %s", field, type_name(type));
    return value.form == FORM_TEXT ? property_to_text(answer, value)
                                   : property_to_bytes(answer, value);
}

static GrB_Info get_address(int field, void *answer, enum form form)
{
    struct property value;
    CHECK(property_get(&value, &global_properties, GrB_GLOBAL, field, answer));
    if (value.form != form)
        return fail(GrB_INVALID_VALUE, "field %d is not a %s", field,
                    form == FORM_TEXT ? "string" : "function");
    *(const void **)answer = value.data;
    return GrB_SUCCESS;
}

/* The field's present value tells which type the argument has. But to read GxB_NGPUS would start
 * the GPU, which the caller may be about to forbid or to choose. */
static GrB_Info set_variadic(const struct properties *of, void *handle, int field,
                             va_list arguments)
{
    CHECK(check_handle(handle, of->kind, "the object"));
    struct property value = field == GxB_NGPUS ? integer_property(0) : of->get(handle, field);
    if (value.form == FORM_NONE)
        return refuse_field(field);
    if (value.form == FORM_TEXT)
        return property_set_text(of, handle, field, va_arg(arguments, const char *));
    if (value.form == FORM_REAL)
        value.number = va_arg(arguments, double);
    else if (value.form == FORM_COUNT)
        value.number = (double)va_arg(arguments, int64_t);
    else if (property_is_number(value))
        value.number = va_arg(arguments, int);
    else
        value.data = va_arg(arguments, void *);
    return property_set(of, handle, field, value);
}

static GrB_Info set_array(int field, const void *values, const struct type *type)
{
    struct property value = global_properties.get((struct handle *)GrB_GLOBAL, field);
    if (value.type != type)
        return fail(GrB_INVALID_VALUE, "field %d is not an array of %s", field, type_name(type));
    value.data = values;
    return property_set(&global_properties, GrB_GLOBAL, field, value);
}

#define DEFINE_OPTIONS(stem, Handle, of)                                                     \
    GrB_Info stem##_set(Handle object, int field, ...)                                       \
    {                                                                                        \
        va_list arguments;                                                                   \
        va_start(arguments, field);                                                          \
        GrB_Info info = ENTER(object, set_variadic(&(of), object, field, arguments));        \
        va_end(arguments);                                                                   \
        return info;                                                                         \
    }                                                                                        \
    GrB_Info stem##_get(Handle object, int field, ...)                                       \
    {                                                                                        \
        va_list arguments;                                                                   \
        va_start(arguments, field);                                                          \
        void *answer = va_arg(arguments, void *);                                            \
        va_end(arguments);                                                                   \
        return ENTER(NULL, get_numbers(&(of), object, field, answer, NULL));                 \
    }                                                                                        \
    GrB_Info stem##_set_INT32(Handle object, int field, int32_t value)                       \
    {                                                                                        \
        return ENTER(object, property_set(&(of), object, field, integer_property(value)));   \
    }                                                                                        \
    GrB_Info stem##_set_FP64(Handle object, int field, double value)                         \
    {                                                                                        \
        return ENTER(object,                                                                 \
                     property_set(&(of), object, field, number_property(FORM_REAL, value))); \
    }                                                                                        \
    GrB_Info stem##_get_INT32(Handle object, int field, int32_t *value)                      \
    {                                                                                        \
        return ENTER(NULL, get_numbers(&(of), object, field, value, C_TYPE(INT32)));         \
    }                                                                                        \
    GrB_Info stem##_get_FP64(Handle object, int field, double *value)                        \
    {                                                                                        \
        return ENTER(NULL, get_numbers(&(of), object, field, value, C_TYPE(FP64)));          \
    }

DEFINE_OPTIONS(GxB_Vector_Option, GrB_Vector, vector_properties)
DEFINE_OPTIONS(GxB_Matrix_Option, GrB_Matrix, matrix_properties)
DEFINE_OPTIONS(GxB_Desc, GrB_Descriptor, descriptor_properties)
DEFINE_OPTIONS(GxB_Context, GxB_Context, context_properties)

GrB_Info GxB_Descriptor_get(int32_t *value, GrB_Descriptor descriptor, int field)
{
    return ENTER(NULL,
                 get_numbers(&descriptor_properties, descriptor, field, value, C_TYPE(INT32)));
}

GrB_Info GxB_Global_Option_set(int field, ...)
{
    va_list arguments;
    va_start(arguments, field);
    GrB_Info info = ENTER(NULL, set_variadic(&global_properties, GrB_GLOBAL, field, arguments));
    va_end(arguments);
    return info;
}

GrB_Info GxB_Global_Option_get(int field, ...)
{
    va_list arguments;
    va_start(arguments, field);
    void *answer = va_arg(arguments, void *);
    va_end(arguments);
    return ENTER(NULL, get_numbers(&global_properties, GrB_GLOBAL, field, answer, NULL));
}

static GrB_Info set_global(int field, struct property value)
{
    return property_set(&global_properties, GrB_GLOBAL, field, value);
}

GrB_Info GxB_Global_Option_set_INT32(int field, int32_t value)
{
    return ENTER(NULL, set_global(field, integer_property(value)));
}

GrB_Info GxB_Global_Option_set_FP64(int field, double value)
{
    return ENTER(NULL, set_global(field, number_property(FORM_REAL, value)));
}

GrB_Info GxB_Global_Option_set_FP64_ARRAY(int field, double *values)
{
    return ENTER(NULL, set_array(field, values, C_TYPE(FP64)));
}

GrB_Info GxB_Global_Option_set_INT64_ARRAY(int field, int64_t *values)
{
    return ENTER(NULL, set_array(field, values, C_TYPE(INT64)));
}

GrB_Info GxB_Global_Option_set_CHAR(int field, const char *value)
{
    return ENTER(NULL, property_set_text(&global_properties, GrB_GLOBAL, field, value));
}

GrB_Info GxB_Global_Option_set_FUNCTION(int field, void *value)
{
    return ENTER(NULL, set_global(field, pointer_property(value)));
}

GrB_Info GxB_Global_Option_get_INT32(int field, int32_t *value)
{
    return ENTER(NULL, get_numbers(&global_properties, GrB_GLOBAL, field, value, C_TYPE(INT32)));
}

GrB_Info GxB_Global_Option_get_FP64(int field, double *value)
{
    return ENTER(NULL, get_numbers(&global_properties, GrB_GLOBAL, field, value, C_TYPE(FP64)));
}

GrB_Info GxB_Global_Option_get_INT64(int field, int64_t *value)
{
    return ENTER(NULL, get_numbers(&global_properties, GrB_GLOBAL, field, value, C_TYPE(INT64)));
}

GrB_Info GxB_Global_Option_get_CHAR(int field, const char **value)
{
    return ENTER(NULL, get_address(field, value, FORM_TEXT));
}

GrB_Info GxB_Global_Option_get_FUNCTION(int field, void **value)
{
    return ENTER(NULL, get_address(field, value, FORM_POINTER));
}
