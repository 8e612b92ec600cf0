/* An NPY array as an edge list: a row for each edge, or as in PyTorch Geometric's edge_index, a row
 * of sources and a row of targets. */
#include "io/formats.h"

#include "io/assemble.h"
#include "io/edges/ids.h"
#include "io/numpy/array.h"
#include "io/shares/shares.h"
#include "io/text/numbers.h"

#include <math.h>
#include <stdio.h>

enum { FROM, TO, WEIGHT, ROLES, NO_FIELD = -1, EDGES_JUDGED = 1000 };

struct edges {
    struct npy_array array;
    int axis;          /* along which the edges run */
    int fields[ROLES]; /* along the other */
};

static int64_t place_of(const struct edges *edges, int64_t edge, int role)
{
    const struct npy_array *array = &edges->array;
    bool edge_is_contiguous = edges->axis == array->fortran_order;
    return edge_is_contiguous ? edge * array->shape[!edges->axis] + edges->fields[role]
                              : edges->fields[role] * array->shape[edges->axis] + edge;
}

static GrB_Info parse_columns(struct edges *edges, const char *columns)
{
    int count = 0;
    bool sound = true;
    for (struct span rest = span_of(columns); sound && rest.at; count++) {
        struct field field;
        int64_t number;
        sound = count < ROLES && take_field(&rest, ',', &field) &&
                parse_count(field.text, &number) && number >= 1 &&
                number <= smaller(INT32_MAX, edges->array.shape[!edges->axis]);
        if (sound)
            edges->fields[count] = (int)number - 1;
    }
    if (sound && count > TO)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "--columns must be two or three numbers from 1 to %lld",
                (long long)edges->array.shape[!edges->axis]);
}

static GrB_Info find_layout(struct edges *edges, const weft_read_options *options)
{
    const struct npy_array *array = &edges->array;
    long long height = array->shape[0];
    long long width = array->shape[1];
    bool is_index = options->format == WEFT_FORMAT_EDGE_INDEX;
    if (array->dimensions != 2 || array->item.type->code == TYPE_BOOL || array->count == 0)
        return fail(GrB_INVALID_VALUE,
                    "edges are an array of numbers, E x 2, E x 3 or 2 x E; for an "
                    "adjacency matrix, save numpy.argwhere of it");
    edges->axis = is_index || (!options->columns && height == 2 && width > 3);
    edges->fields[FROM] = 0;
    edges->fields[TO] = 1;
    edges->fields[WEIGHT] = NO_FIELD;
    if (options->columns)
        return parse_columns(edges, options->columns);
    int64_t fields = array->shape[!edges->axis];
    if (fields == ROLES)
        edges->fields[WEIGHT] = WEIGHT;
    bool in_doubt = !is_index && !edges->axis && (height == 2 || height == width);
    if (fields > TO && fields <= ROLES && !in_doubt)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE,
                "the array is %lld x %lld: give --columns %s if each row is an edge, or --format "
                "edge-index if each column is%s",
                height, width, width == 2 ? "1,2" : "1,2 or 1,2,3",
                height == width ? "; for an adjacency matrix, convert it in Python: "
                                  "scipy.sparse.save_npz('out.npz', scipy.sparse.csr_array(array))"
                                : "");
}

static GrB_Info list_edges(struct entry_list *list, const struct edges *edges, struct share share)
{
    const struct npy_array *array = &edges->array;
    CHECK(entry_list_reserve(list, share.end - share.first));
    for (int64_t k = share.first; k < share.end; k++, list->count++) {
        for (int role = FROM; role <= TO; role++) {
            uint64_t id;
            if (!npy_get_whole(&id, array, place_of(edges, k, role)))
                return fail(
                    GrB_INVALID_VALUE,
                    "edge %lld has an id that is negative, a fraction, or too large for the "
                    "array's type to hold exactly",
                    (long long)k);
            entry_list_set_index(list, role, list->count, id);
        }
        if (!list->pattern) {
            double stored[2];
            double *weight = (double *)list->values + list->count;
            npy_get(stored, array, place_of(edges, k, WEIGHT));
            cast_value(weight, list->type, stored, array->item.type);
            if (isnan(*weight))
                return fail(GrB_INVALID_VALUE,
                            "the weight of edge %lld is NaN; to read ids alone, give --columns 1,2",
                            (long long)k);
        }
    }
    return GrB_SUCCESS;
}

static GrB_Info read_array(weft_input *result, struct entry_list *list, struct span file,
                           const weft_read_options *options, bool is_shared)
{
    struct edges edges;
    CHECK(npy_open(&edges.array, file));
    CHECK(find_layout(&edges, options));
    bool weighted = !options->ignore_weights && edges.fields[WEIGHT] != NO_FIELD;
    *list = list_of_edges(weighted, options->repeats, is_shared);
    list->wide = edges.array.item.size > sizeof(uint32_t);
    int64_t count = edges.array.shape[edges.axis];
    CHECK(list_edges(list, &edges, own_share(count, is_shared)));
    for (int role = FROM; role < (list->pattern ? WEIGHT : ROLES); role++)
        snprintf(result->columns[role], sizeof *result->columns, "%d%s", edges.fields[role] + 1,
                 edges.axis ? " (transposed)" : "");
    result->data_lines = (GrB_Index)count;
    CHECK(rank_ids(&result->ids, list, NULL));
    return assemble((struct object **)&result->matrix, list);
}

GrB_Info read_npy_edges(weft_input *result, struct text_input *input,
                        const weft_read_options *options)
{
    struct span file;
    struct entry_list list = {0};
    CHECK(stream_whole(&input->stream, &file));
    GrB_Info info = read_array(result, &list, file, options, input->is_shared);
    entry_list_free(&list);
    return blame_line(input, 0, info);
}

bool npy_looks_like_edges(struct span head)
{
    struct edges edges;
    struct npy_array *array = &edges.array;
    if (npy_parse_header(array, head) != GrB_SUCCESS || array->has_records ||
        npy_parse_item(&array->item, array->descr) != GrB_SUCCESS ||
        find_layout(&edges, &(weft_read_options){0}) != GrB_SUCCESS)
        return false;
    int64_t held = (int64_t)(span_length(array->body) / array->item.size);
    bool has_integers = array->item.type->code < TYPE_FP32;
    bool has_fractions = false;
    for (int64_t k = 0; k < smaller(EDGES_JUDGED, array->shape[edges.axis]); k++) {
        for (int role = FROM; role < ROLES && edges.fields[role] != NO_FIELD; role++) {
            int64_t place = place_of(&edges, k, role);
            bool whole = place >= held || npy_get_whole(&(uint64_t){0}, array, place);
            if (!whole && role != WEIGHT)
                return false;
            has_fractions |= !whole;
        }
    }
    return edges.fields[WEIGHT] == NO_FIELD ? has_integers : has_fractions && !has_integers;
}
