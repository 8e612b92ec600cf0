/* An archive for scipy.sparse.load_npz. Nothing is compressed, so it loads at the disk's speed. */
#include "io/saved/saved.h"

#include "io/numpy/array.h"
#include "io/numpy/zip.h"
#include "object/arrays.h"

#include <stdio.h>

enum { MOST_MEMBERS = 6, SPARE_ROWS = 1 << 20 };

struct archive {
    weft_output *output;
    const struct saved *saved;
    struct zip_source members[MOST_MEMBERS];
    char headers[MOST_MEMBERS][NPY_WRITTEN_HEADER_BYTES];
    int count;
};

static void add_member(struct archive *archive, const char *name, const char *descr,
                       const char *shape, struct span body)
{
    char *header = archive->headers[archive->count];
    npy_format_header(header, descr, shape);
    archive->members[archive->count++] =
        (struct zip_source){name, {header, header + NPY_WRITTEN_HEADER_BYTES}, body};
}

static void add_list(struct archive *archive, const char *name, enum type_code code,
                     const void *values, int64_t count)
{
    const struct type *type = &built_in_types[code];
    const char *bytes = values && count ? values : "";
    char shape[24];
    snprintf(shape, sizeof shape, "%lld,", (long long)count);
    add_member(archive, name, npy_descr_of(type, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__).chars,
               shape, (struct span){bytes, bytes + (values ? bytes_for(count, type->size) : 0)});
}

/* CSR, unless its row starts would dwarf its entries. */
static void write_archive(struct job *job, void *context)
{
    struct archive *archive = context;
    struct matrix a = operand_rows(job, (struct operand){archive->saved->object, false});
    int64_t shape[2] = {a.height, a.width};
    int64_t entries = matrix_count(job, &a);
    bool is_csr = a.height - SPARE_ROWS <= entries;
    if (is_csr) {
        a = matrix_as(job, &a, SPARSE);
        a = matrix_with_columns(job, &a, a.width > INT32_MAX);
        add_list(archive, "indices.npy", a.wide ? TYPE_INT64 : TYPE_INT32, job_read(job, a.columns),
                 entries);
        add_list(archive, "indptr.npy", TYPE_INT64, job_read(job, a.starts), a.height + 1);
    } else {
        struct tuples tuples = matrix_tuples(job, &a);
        add_list(archive, "row.npy", TYPE_INT64, job_read(job, tuples.rows), entries);
        add_list(archive, "col.npy", TYPE_INT64, job_read(job, tuples.columns), entries);
        a = tuples.values;
    }
    a = matrix_expand_iso(job, &a);
    add_list(archive, "data.npy", a.type->code, job_read(job, a.values), entries);
    add_member(archive, "format.npy", "|S3", "", span_of(is_csr ? "csr" : "coo"));
    add_list(archive, "shape.npy", TYPE_INT64, shape, 2);
    if (archive->saved->notes.length)
        archive->members[archive->count++] =
            (struct zip_source){.name = NPZ_NOTES, .body = notes_of(archive->saved)};
    if (job_ok(job))
        job_check(job, zip_write(archive->output, archive->members, archive->count));
}

GrB_Info store_npz(weft_output *output, const struct saved *saved)
{
    return run_on(HOST, "write", write_archive,
                  &(struct archive){.output = output, .saved = saved});
}
