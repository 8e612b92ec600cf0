/* What a table owns: its properties, records and texts. */
#include "io/table/table.h"

#include <stdio.h>

GrB_Info table_add_text(table_storage *table, struct field text, void *number)
{
    uint64_t wide;
    CHECK(name_table_add(&table->texts, span_of(""), text, &wide));
    memcpy(number, &(uint32_t){(uint32_t)wide}, sizeof(uint32_t));
    return GrB_SUCCESS;
}

const char *table_text(const table_storage *table, uint32_t number)
{
    return ids_name(&table->texts.met, number);
}

GrB_Info schema_add(struct schema *schema, table_storage *table, struct property property,
                    struct field name)
{
    property.count += !property.count;
    if (property.count > MAX_COLUMNS - schema->value_count)
        return fail(GrB_INVALID_VALUE, "there are more than the limit of %d columns", MAX_COLUMNS);
    CHECK(table_add_text(table, name, &property.name));
    CHECK(reserve_bytes((void **)&schema->properties, &schema->capacity,
                        bytes_for(schema->count + 1, sizeof property)));
    property.offset = schema->record_size;
    schema->properties[schema->count++] = property;
    schema->value_count += property.count;
    schema->record_size += property_bytes(&property);
    schema->has_lists |= property.kind == PROPERTY_LIST;
    return GrB_SUCCESS;
}

GrB_Info table_add(table_storage *table, enum property_kind kind, enum type_code type,
                   const char *name)
{
    return schema_add(&table->schema, table,
                      (struct property){.kind = kind, .type = &built_in_types[type]},
                      (struct field){.text = span_of(name)});
}

GrB_Info table_reserve(table_storage *table, int64_t rows)
{
    return reserve_bytes((void **)&table->records, &table->capacity,
                         bytes_for(rows, table->schema.record_size));
}

static int columns_of(const table_storage *table, const struct property *property)
{
    if (property->kind == PROPERTY_COLOUR)
        return span_is(span_of(table_text(table, property->name)), "rgba") ? 4 : 3;
    return property->kind >= PROPERTY_PADDING ? 0 : property->count;
}

/* The kth of several values is named as in "histogram_7". */
static GrB_Info name_column(table_storage *table, const struct property *property, int k,
                            uint32_t *number)
{
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    char name[80];
    *number = property->name;
    if (property->kind != PROPERTY_COLOUR && property->count == 1)
        return GrB_SUCCESS;
    snprintf(name, sizeof name, "%.64s_%d", table_text(table, property->name), k);
    struct span text = span_of(property->kind == PROPERTY_COLOUR ? channels[k] : name);
    return table_add_text(table, (struct field){.text = text}, number);
}

static weft_column column_of(const table_storage *table, const struct property *property, int k)
{
    static const size_t channel_bytes[2][4] = {{2, 1, 0, 3}, {1, 2, 3, 0}};
    bool colour = property->kind == PROPERTY_COLOUR;
    size_t first = property->offset * (table->by_property ? (size_t)table->rows : 1);
    size_t within = colour ? channel_bytes[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__][k]
                           : (size_t)k * property->type->size;
    return (weft_column){
        .type = colour                            ? GrB_UINT8
                : property->kind == PROPERTY_TEXT ? GrB_UINT32
                                                  : (GrB_Type)property->type,
        .values = table->records + first + within,
        .stride = table->by_property ? property_bytes(property) : table->schema.record_size,
        .texts = property->kind == PROPERTY_TEXT ? table->text_list : NULL,
    };
}

GrB_Info table_publish(weft_table *result, table_storage *table, weft_table_format format)
{
    const struct schema *schema = &table->schema;
    int count = 0;
    for (int p = 0; p < schema->count; p++)
        count += columns_of(table, &schema->properties[p]);
    /* Texts move as more are added, so all names are made before any pointer is taken. */
    GrB_Info info = GrB_SUCCESS;
    uint32_t *names = memory_new(bytes_for(count, sizeof *names));
    table->columns = memory_new(bytes_for(count, sizeof *table->columns));
    TRY(names && table->columns ? table_reserve(table, 1) : GrB_OUT_OF_MEMORY);
    for (int p = 0, column = 0; p < schema->count; p++)
        for (int k = 0; k < columns_of(table, &schema->properties[p]); k++)
            TRY(name_column(table, &schema->properties[p], k, &names[column++]));

    table->text_list = memory_new(bytes_for(table->texts.met.count, sizeof *table->text_list));
    TRY(table->text_list ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    for (uint32_t k = 0; k < table->texts.met.count; k++)
        table->text_list[k] = table_text(table, k);
    for (int p = 0, column = 0; p < schema->count; p++) {
        for (int k = 0; k < columns_of(table, &schema->properties[p]); k++, column++) {
            table->columns[column] = column_of(table, &schema->properties[p], k);
            table->columns[column].name = table->text_list[names[column]];
        }
    }
    *result = (weft_table){.rows = (GrB_Index)table->rows,
                           .column_count = count,
                           .columns = table->columns,
                           .format = format,
                           .encoding = table->encoding,
                           .header_lines = (GrB_Index)table->header_lines,
                           .storage = table,
                           .clouds = (GrB_Index)table->clouds};
done:
    memory_free(names);
    return info;
}

void table_free(table_storage *table)
{
    if (!table)
        return;
    memory_free(table->schema.properties);
    memory_free(table->records);
    memory_free(table->text_list);
    memory_free(table->columns);
    name_table_free(&table->texts);
    memory_free(table);
}
