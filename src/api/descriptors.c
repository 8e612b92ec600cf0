/* Descriptors: the predefined ones, and users' own. */
#include "api/property.h"

#include "base/memory.h"

enum { R = 1, S = 2, C = 4, T0 = 8, T1 = 16 };

#define PREDEFINED(name, flags)                                                 \
    GrB_Descriptor name = (GrB_Descriptor) & (const struct descriptor)          \
    {                                                                           \
        .handle = {HANDLE_DESCRIPTOR, true, #name, NULL}, .replace = (flags)&R, \
        .mask_structural = (flags)&S, .mask_complemented = (flags)&C,           \
        .transpose_first = (flags)&T0, .transpose_second = (flags)&T1           \
    }

PREDEFINED(GrB_DESC_T0, T0);
PREDEFINED(GrB_DESC_T1, T1);
PREDEFINED(GrB_DESC_T0T1, T0 | T1);
PREDEFINED(GrB_DESC_C, C);
PREDEFINED(GrB_DESC_CT0, C | T0);
PREDEFINED(GrB_DESC_CT1, C | T1);
PREDEFINED(GrB_DESC_CT0T1, C | T0 | T1);
PREDEFINED(GrB_DESC_S, S);
PREDEFINED(GrB_DESC_ST0, S | T0);
PREDEFINED(GrB_DESC_ST1, S | T1);
PREDEFINED(GrB_DESC_ST0T1, S | T0 | T1);
PREDEFINED(GrB_DESC_SC, S | C);
PREDEFINED(GrB_DESC_SCT0, S | C | T0);
PREDEFINED(GrB_DESC_SCT1, S | C | T1);
PREDEFINED(GrB_DESC_SCT0T1, S | C | T0 | T1);
PREDEFINED(GrB_DESC_R, R);
PREDEFINED(GrB_DESC_RT0, R | T0);
PREDEFINED(GrB_DESC_RT1, R | T1);
PREDEFINED(GrB_DESC_RT0T1, R | T0 | T1);
PREDEFINED(GrB_DESC_RC, R | C);
PREDEFINED(GrB_DESC_RCT0, R | C | T0);
PREDEFINED(GrB_DESC_RCT1, R | C | T1);
PREDEFINED(GrB_DESC_RCT0T1, R | C | T0 | T1);
PREDEFINED(GrB_DESC_RS, R | S);
PREDEFINED(GrB_DESC_RST0, R | S | T0);
PREDEFINED(GrB_DESC_RST1, R | S | T1);
PREDEFINED(GrB_DESC_RST0T1, R | S | T0 | T1);
PREDEFINED(GrB_DESC_RSC, R | S | C);
PREDEFINED(GrB_DESC_RSCT0, R | S | C | T0);
PREDEFINED(GrB_DESC_RSCT1, R | S | C | T1);
PREDEFINED(GrB_DESC_RSCT0T1, R | S | C | T0 | T1);

static GrB_Info make(GrB_Descriptor *descriptor)
{
    struct descriptor made = {.handle.kind = HANDLE_DESCRIPTOR};
    CHECK(check_pointer(descriptor, "the address for the handle"));
    *descriptor = memory_copy(&made, sizeof made);
    return *descriptor ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

GrB_Info GrB_Descriptor_new(GrB_Descriptor *descriptor)
{
    return ENTER(NULL, make(descriptor));
}

static GrB_Info refuse_value(int value, const char *choices)
{
    return fail(GrB_INVALID_VALUE, "the value is %d; this field takes GrB_DEFAULT or %s", value,
                choices);
}

static GrB_Info set_flag(bool *flag, int value, int on, const char *word)
{
    if (value != GrB_DEFAULT && value != on)
        return refuse_value(value, word);
    *flag = value == on;
    return GrB_SUCCESS;
}

static GrB_Info set_mask(struct descriptor *descriptor, int value)
{
    if (value & ~GrB_COMP_STRUCTURE)
        return refuse_value(value, "GrB_COMP, GrB_STRUCTURE or both");
    descriptor->mask_complemented = value && (descriptor->mask_complemented || value & GrB_COMP);
    descriptor->mask_structural = value && (descriptor->mask_structural || value & GrB_STRUCTURE);
    return GrB_SUCCESS;
}

static GrB_Info set_list_use(int *use, int value)
{
    if (value != GxB_USE_VALUES && value != GxB_USE_INDICES && value != GxB_IS_STRIDE)
        return refuse_value(value, "GxB_USE_INDICES or GxB_IS_STRIDE");
    *use = value;
    return GrB_SUCCESS;
}

static GrB_Info set_field(struct descriptor *descriptor, int field, int value)
{
    switch (field) {
    case GrB_OUTP:
        return set_flag(&descriptor->replace, value, GrB_REPLACE, "GrB_REPLACE");
    case GrB_MASK:
        return set_mask(descriptor, value);
    case GrB_INP0:
        return set_flag(&descriptor->transpose_first, value, GrB_TRAN, "GrB_TRAN");
    case GrB_INP1:
        return set_flag(&descriptor->transpose_second, value, GrB_TRAN, "GrB_TRAN");
    case GxB_AxB_METHOD:
        if (value != GrB_DEFAULT && value != GxB_AxB_GUSTAVSON && value != GxB_AxB_DOT &&
            value != GxB_AxB_HASH && value != GxB_AxB_SAXPY)
            return refuse_value(value, "a GxB_AxB_ method");
        descriptor->method = value;
        return GrB_SUCCESS;
    case GxB_SORT:
        descriptor->sort = value;
        return GrB_SUCCESS;
    case GxB_COMPRESSION:
        descriptor->compression = value;
        return GrB_SUCCESS;
    case GxB_IMPORT:
        descriptor->import = value == GxB_FAST_IMPORT ? GxB_FAST_IMPORT : GxB_SECURE_IMPORT;
        return GrB_SUCCESS;
    case GxB_ROWINDEX_LIST:
        return set_list_use(&descriptor->row_index_list, value);
    case GxB_COLINDEX_LIST:
        return set_list_use(&descriptor->column_index_list, value);
    case GxB_VALUE_LIST:
        return set_list_use(&descriptor->value_list, value);
    default:
        return fail(GrB_INVALID_VALUE, "a descriptor has no field %d", field);
    }
}

static GrB_Info set(struct handle *handle, int field, struct property value)
{
    int number;
    if (handle->built_in)
        return fail(GrB_INVALID_VALUE, "%s is predefined, and cannot be changed", handle->name);
    if (field == GrB_NAME)
        return rename_handle(handle, value);
    CHECK(property_to_int(&number, value));
    return set_field((struct descriptor *)handle, field, number);
}

static struct property get(struct handle *handle, int field)
{
    const struct descriptor *descriptor = (const struct descriptor *)handle;
    switch (field) {
    case GrB_NAME:
        return text_property(handle->name);
    case GrB_OUTP:
        return integer_property(descriptor->replace ? GrB_REPLACE : GrB_DEFAULT);
    case GrB_MASK:
        return integer_property((descriptor->mask_complemented ? GrB_COMP : 0) |
                                (descriptor->mask_structural ? GrB_STRUCTURE : 0));
    case GrB_INP0:
        return integer_property(descriptor->transpose_first ? GrB_TRAN : GrB_DEFAULT);
    case GrB_INP1:
        return integer_property(descriptor->transpose_second ? GrB_TRAN : GrB_DEFAULT);
    case GxB_AxB_METHOD:
        return integer_property(descriptor->method);
    case GxB_SORT:
        return integer_property(descriptor->sort);
    case GxB_COMPRESSION:
        return integer_property(descriptor->compression);
    case GxB_IMPORT:
        return integer_property(descriptor->import);
    case GxB_ROWINDEX_LIST:
        return integer_property(descriptor->row_index_list);
    case GxB_COLINDEX_LIST:
        return integer_property(descriptor->column_index_list);
    case GxB_VALUE_LIST:
        return integer_property(descriptor->value_list);
    default:
        return no_such_property();
    }
}

const struct properties descriptor_properties = {HANDLE_DESCRIPTOR, get, set};

GrB_Info GrB_Descriptor_set(GrB_Descriptor descriptor, int field, int value)
{
    return ENTER(descriptor,
                 property_set(&descriptor_properties, descriptor, field, integer_property(value)));
}
