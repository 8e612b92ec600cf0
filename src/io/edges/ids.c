/* From vertices to ids and back. */
#include "io/edges/ids.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/shares/shares.h"
#include "io/text/values.h"

weft_ids *ids_new(int64_t count, size_t char_count)
{
    size_t key_bytes = bytes_for(count, sizeof(uint64_t));
    weft_ids *ids = memory_new(sizeof *ids + key_bytes + char_count);
    if (ids)
        *ids = (weft_ids){.count = count,
                          .keys = (uint64_t *)(ids + 1),
                          .chars = char_count ? (char *)(ids + 1) + key_bytes : NULL,
                          .char_count = char_count};
    return ids;
}

bool parse_numeric_id(struct span text, uint64_t *id)
{
    struct span rest = text;
    struct decimal number;
    if (take_digits(&rest, id) && span_is_empty(rest))
        return true;
    return parse_decimal(text, '.', &number) && !number.negative && decimal_to_whole(&number, id) &&
           !may_be_thousands(text, '.');
}

int ids_compare(const weft_ids *ids, int64_t vertex, uint64_t number, const char *name)
{
    uint64_t key = ids->keys[vertex];
    return name ? strcmp(ids->chars + key, name) : (key > number) - (key < number);
}

/* How many ids come before. */
static int64_t ids_rank(const weft_ids *ids, uint64_t number, const char *name)
{
    int64_t low = 0;
    for (int64_t high = ids->count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (ids_compare(ids, middle, number, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GrB_Info id_of_vertex(const char **id, const weft_ids *ids, GrB_Index vertex)
{
    static _Thread_local char digits[MAX_WHOLE_CHARS + 1];
    CHECK(check_pointer(id, "the id"));
    if (vertex > (ids ? (GrB_Index)ids->count - 1 : GrB_INDEX_MAX))
        return fail(GrB_INVALID_INDEX, "there is no vertex %llu", (unsigned long long)vertex);
    *format_whole(digits, ids ? ids->keys[vertex] : vertex + 1) = '\0';
    *id = ids && ids->chars ? ids_name(ids, (int64_t)vertex) : digits;
    return GrB_SUCCESS;
}

GrB_Info weft_id_of_vertex(const char **id, const weft_ids *ids, GrB_Index vertex)
{
    return ENTER(NULL, id_of_vertex(id, ids, vertex));
}

static GrB_Info vertex_of_id(GrB_Index *vertex, const weft_ids *ids, const char *id)
{
    CHECK(check_pointer(vertex, "the vertex"));
    CHECK(check_pointer(id, "the id"));
    uint64_t number = 0;
    bool numeric = parse_numeric_id(span_of(id), &number);
    const char *name = ids && ids->chars ? id : NULL;
    if (!name && (!numeric || (!ids && number - 1 > GrB_INDEX_MAX)))
        return GrB_NO_VALUE;
    int64_t rank = ids ? ids_rank(ids, number, name) : (int64_t)number - 1;
    if (ids && (rank == ids->count || ids_compare(ids, rank, number, name) != 0))
        return GrB_NO_VALUE;
    *vertex = (GrB_Index)rank;
    return GrB_SUCCESS;
}

GrB_Info weft_vertex_of_id(GrB_Index *vertex, const weft_ids *ids, const char *id)
{
    return ENTER(NULL, vertex_of_id(vertex, ids, id));
}

GrB_Info rank_ids(weft_ids **ids, struct entry_list *list, const struct name_table *names)
{
    CHECK(names ? rank_names(ids, list, names) : rank_numbers(ids, list));
    if (list->is_shared)
        CHECK(unite_ids(ids, list));
    list->height = list->width = (*ids)->count;
    return entry_list_set_wide(list, list->height > UINT32_MAX);
}

void input_free(weft_input *input)
{
    any_object_free((struct object *)input->matrix);
    memory_free(input->ids);
    *input = (weft_input){0};
}
