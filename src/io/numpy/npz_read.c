/* What scipy.sparse.save_npz writes: a zip archive of NPY arrays, in CSR, CSC or COO form. */
#include "io/formats.h"

#include "base/memory.h"
#include "io/assemble.h"
#include "io/bytes.h"
#include "io/numpy/array.h"
#include "io/numpy/zip.h"
#include "io/saved/saved.h"
#include "io/shares/shares.h"

/* Each member, in the order in which they are read. */
enum { FORMAT, SHAPE, MAJOR, MINOR, VALUES, NOTES, MEMBERS };

struct reading {
    struct zip zip;
    struct zip_member members[MEMBERS];
    struct npy_array arrays[MEMBERS];
    char form[8];
    struct share own; /* of the entries, which the list gets */
    struct entry_list list;
};

bool is_npz(struct span head)
{
    enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };
    if (!span_begins_with(head, "PK\3\4") || span_length(head) < NAME_AT)
        return false;
    size_t end = NAME_AT + little_endian(head.at + NAME_LENGTH_AT, 2);
    return end <= span_length(head) &&
           span_ends_with((struct span){head.at, head.at + end}, ".npy");
}

/* The form's name is in bytes, or in characters of four bytes. */
static GrB_Info read_form(struct reading *reading)
{
    struct npy_array *array = &reading->arrays[FORMAT];
    GrB_Info info = zip_extract(&reading->members[FORMAT], &reading->zip, "format.npy");
    if (info == GrB_NO_VALUE) {
        char names[256];
        zip_list(names, sizeof names, &reading->zip);
        return fail(GrB_INVALID_VALUE,
                    "the archive holds %s, and no matrix from scipy.sparse.save_npz; take an array "
                    "out in Python: numpy.save('out.npy', numpy.load(FILE)['NAME'])",
                    *names ? names : "nothing");
    }
    CHECK(info);
    CHECK(npy_parse_header(array, reading->members[FORMAT].bytes));
    size_t length = 0;
    for (const char *at = array->body.at; at < array->body.end; at++)
        if (*at && length + 1 < sizeof reading->form)
            reading->form[length++] = *at;
    struct span form = span_of(reading->form);
    if (span_is(form, "csr") || span_is(form, "csc") || span_is(form, "coo"))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE,
                "the matrix has SciPy's form %s, and not csr, csc or coo; convert it in Python: "
                "scipy.sparse.save_npz('out.npz', scipy.sparse.load_npz(FILE).tocsr())",
                excerpt(form).chars);
}

static GrB_Info read_array(struct reading *reading, int member, const char *name)
{
    struct npy_array *array = &reading->arrays[member];
    GrB_Info info = zip_extract(&reading->members[member], &reading->zip, name);
    CHECK(info == GrB_NO_VALUE ? fail(GrB_INVALID_VALUE, "the archive lacks %s", name) : info);
    if (npy_open(array, reading->members[member].bytes) != GrB_SUCCESS)
        return fail(GrB_INVALID_VALUE, "%s: %s", name, error_message());
    return array->dimensions == 1 ? GrB_SUCCESS : fail(GrB_INVALID_VALUE, "%s is not a list", name);
}

static GrB_Info read_shape(struct reading *reading)
{
    const struct npy_array *shape = &reading->arrays[SHAPE];
    uint64_t height;
    uint64_t width;
    CHECK(read_array(reading, SHAPE, "shape.npy"));
    if (shape->count != 2)
        return fail(GrB_INVALID_VALUE, "the sparse array has %lld dimensions; reshape it to have 2",
                    (long long)shape->count);
    if (!npy_get_whole(&height, shape, 0) || !npy_get_whole(&width, shape, 1) ||
        height > GrB_INDEX_MAX + 1 || width > GrB_INDEX_MAX + 1)
        return fail(GrB_INVALID_VALUE, "the shape is negative, or beyond the limit of 2^60");
    reading->list.height = (int64_t)height;
    reading->list.width = (int64_t)width;
    reading->list.wide = height > UINT32_MAX || width > UINT32_MAX;
    return GrB_SUCCESS;
}

static GrB_Info copy_indices(const struct reading *reading, int axis,
                             const struct npy_array *indices)
{
    const struct entry_list *list = &reading->list;
    int64_t count = reading->arrays[VALUES].count;
    uint64_t size = (uint64_t)(axis ? list->width : list->height);
    if (indices->count != count)
        return fail(GrB_INVALID_VALUE, "there are %lld values, but %lld indices", (long long)count,
                    (long long)indices->count);
    for (int64_t k = reading->own.first; k < reading->own.end; k++) {
        uint64_t index;
        if (!npy_get_whole(&index, indices, k) || index >= size)
            return fail(GrB_INVALID_VALUE, "the %s of entry %lld is outside the matrix",
                        axis ? "column" : "row", (long long)k);
        entry_list_set_index(list, axis, k - reading->own.first, index);
    }
    return GrB_SUCCESS;
}

static GrB_Info expand_starts(const struct reading *reading, int axis,
                              const struct npy_array *starts)
{
    const struct entry_list *list = &reading->list;
    struct share own = reading->own;
    int64_t count = reading->arrays[VALUES].count;
    uint64_t end = 0;
    bool sound = starts->count == (axis ? list->width : list->height) + 1;
    for (int64_t next = 0; sound && next < starts->count; next++) {
        uint64_t start = end;
        sound = npy_get_whole(&end, starts, next) && end >= start &&
                end <= (uint64_t)(next ? count : 0);
        for (int64_t k = larger((int64_t)start, own.first);
             sound && k < smaller((int64_t)end, own.end); k++)
            entry_list_set_index(list, axis, k - own.first, (uint64_t)next - 1);
    }
    if (sound && end == (uint64_t)count)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "indptr does not rise from 0 to %lld, with a start for each %s",
                (long long)count, axis ? "column" : "row");
}

static GrB_Info list_entries(struct reading *reading, bool ignore_values)
{
    struct entry_list *list = &reading->list;
    const struct npy_array *values = &reading->arrays[VALUES];
    bool is_coo = span_is(span_of(reading->form), "coo");
    int axis = span_is(span_of(reading->form), "csc");
    CHECK(read_array(reading, MAJOR, is_coo ? "row.npy" : "indptr.npy"));
    CHECK(read_array(reading, MINOR, is_coo ? "col.npy" : "indices.npy"));
    CHECK(read_array(reading, VALUES, "data.npy"));
    list->type = ignore_values ? &built_in_types[TYPE_BOOL] : values->item.type;
    list->pattern = ignore_values || (list->type->code == TYPE_BOOL &&
                                      !memchr(values->body.at, 0, span_length(values->body)));
    struct share own = reading->own = own_share(values->count, reading->zip.is_shared);
    CHECK(entry_list_reserve(list, own.end - own.first));
    list->count = own.end - own.first;
    CHECK((is_coo ? copy_indices : expand_starts)(reading, axis, &reading->arrays[MAJOR]));
    CHECK(copy_indices(reading, !axis, &reading->arrays[MINOR]));
    for (int64_t k = 0; !list->pattern && k < list->count; k++)
        npy_get((char *)list->values + (size_t)k * list->type->size, values, own.first + k);
    return GrB_SUCCESS;
}

static GrB_Info read_archive(struct saved *saved, struct reading *reading, bool ignore_values)
{
    CHECK(read_form(reading));
    CHECK(read_shape(reading));
    CHECK(list_entries(reading, ignore_values));
    saved->lines = reading->arrays[VALUES].count;
    CHECK(assemble(&saved->object, &reading->list));
    GrB_Info info = zip_extract(&reading->members[NOTES], &reading->zip, NPZ_NOTES);
    struct span notes = reading->members[NOTES].bytes;
    if (info == GrB_SUCCESS)
        text_append(&saved->notes, notes.at, span_length(notes));
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

GrB_Info load_npz(struct saved *saved, struct text_input *input, bool ignore_values)
{
    struct span file;
    struct reading reading = {.zip.is_shared = input->is_shared,
                              .list.is_shared = input->is_shared};
    CHECK(stream_whole(&input->stream, &file));
    CHECK(blame_line(input, 0, zip_open(&reading.zip, file, input->stream.bytes_in)));
    GrB_Info info = blame_line(input, 0, read_archive(saved, &reading, ignore_values));
    for (int k = 0; k < MEMBERS; k++)
        memory_free(reading.members[k].memory);
    entry_list_free(&reading.list);
    return info;
}
