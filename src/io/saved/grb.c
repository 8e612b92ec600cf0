/* A serialized matrix as a file. The notes follow the blob's last name, within the size that its
 * header gives, where neither SuiteSparse nor GxB_Matrix_deserialize looks. The last of them is a
 * checksum of all that comes before it. Weft compresses nothing: expanding kron:22 takes longer
 * than all the rest of loading it. */
#include "io/saved/saved.h"

#include "GraphBLAS/constants.h"
#include "base/memory.h"
#include "base/random.h"
#include "io/bytes.h"
#include "io/output.h"
#include "io/shares/blob.h"
#include "io/shares/shares.h"
#include "runtime/cpu/threads.h"
#include "serialize/blob.h"

#include <stdio.h>

#define CHECKSUM_NOTE NOTE_MARK " checksum "

/* The size of a piece is part of the format. */
enum { PIECE_BYTES = 1 << 20, SEAL_BYTES = sizeof CHECKSUM_NOTE + 16 };

struct summing {
    struct span bytes;
    int64_t first_piece;
    _Atomic uint64_t sum;
};

static void add_piece(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct summing *summing = (struct summing *)context;
    int64_t piece = summing->first_piece + task;
    const char *first = summing->bytes.at + piece * PIECE_BYTES;
    struct span bytes = {first, first + smaller(PIECE_BYTES, summing->bytes.end - first)};
    summing->sum += random_at(hash_of_span(bytes), (uint64_t)piece);
}

static uint64_t sum_of_pieces(struct span bytes, bool is_shared)
{
    struct share own = own_share(divide_up((int64_t)span_length(bytes), PIECE_BYTES), is_shared);
    struct summing summing = {bytes, own.first, 0};
    int64_t pieces = own.end - own.first;
    run_tasks(add_piece, &summing, pieces, threads_for(pieces * (PIECE_BYTES / 8)));
    return summing.sum;
}

/* Ranks that share the file each sum some of its pieces. */
static GrB_Info format_seal(char seal[SEAL_BYTES + 1], struct span blob, struct span notes,
                            bool is_shared)
{
    int64_t sum = (int64_t)(sum_of_pieces(blob, is_shared) + 3 * sum_of_pieces(notes, is_shared));
    if (is_shared)
        CHECK(team_sum(&sum));
    snprintf(seal, SEAL_BYTES + 1, "%s%016llx\n", CHECKSUM_NOTE, (unsigned long long)sum);
    return GrB_SUCCESS;
}

/* It has no signature, but a type's code, a version and a size that agree. */
bool is_grb(struct span head)
{
    struct blob_header header;
    if (span_length(head) < sizeof header)
        return false;
    memcpy(&header, head.at, sizeof header);
    uint32_t code = (header.encoding & 0xf) - 1;
    return header.bytes >= sizeof header && header.bytes >> 48 == 0 && header.encoding >> 16 == 0 &&
           code <= TYPE_USER && header.version >= (int32_t)GxB_VERSION(5, 0, 0) &&
           header.version < (int32_t)GxB_VERSION(100, 0, 0) &&
           (code == TYPE_USER || header.type_size == (int64_t)built_in_types[code].size);
}

static uint64_t plain_bytes(const struct blob *blob)
{
    int64_t bytes = 0;
    for (enum part part = 0; part < PARTS; part++)
        bytes = saturating_sum(bytes, (int64_t)blob->blocks[part].plain_bytes);
    return (uint64_t)bytes;
}

/* Other programs write no notes, and their oldest blobs have no names either. */
static GrB_Info read_notes(struct saved *saved, const struct blob *blob, struct span file,
                           bool is_shared)
{
    char seal[SEAL_BYTES + 1];
    if ((uintptr_t)blob->type_name - (uintptr_t)file.at >= span_length(file))
        return GrB_SUCCESS;
    struct span notes = {blob->type_name + strlen(blob->type_name) + 1, file.end};
    if (span_is_empty(notes))
        return GrB_SUCCESS;
    if (span_length(notes) < SEAL_BYTES)
        return fail(GrB_INVALID_VALUE, "the file is damaged: its notes are cut short");
    notes.end -= SEAL_BYTES;
    CHECK(format_seal(seal, (struct span){file.at, notes.at}, notes, is_shared));
    saved->is_sealed = memcmp(seal, notes.end, SEAL_BYTES) == 0;
    text_append(&saved->notes, notes.at, span_length(notes));
    return saved->is_sealed || IS_FUZZED
               ? GrB_SUCCESS
               : fail(GrB_INVALID_VALUE, "the file is damaged: its checksum is wrong");
}

static void make_all_true(struct job *job, void *context)
{
    struct object *object = context;
    struct matrix truth = matrix_of_value(job, &built_in_types[TYPE_BOOL], &(bool){true});
    struct matrix a = matrix_with_value(&object->stored, &truth);
    object_adopt(job, object, &a);
}

static GrB_Info read_whole(struct object **object, const struct blob *blob, bool ignore_values)
{
    CHECK(object_for_arrays(object, &blob->arrays));
    CHECK(blob_read("read", *object, blob));
    return ignore_values ? run_on(HOST, "read", make_all_true, *object) : GrB_SUCCESS;
}

static GrB_Info read_own_rows(struct object **object, const struct blob *blob, bool ignore_values)
{
    struct blob_share share;
    GrB_Info info;
    TRY(blob_share_open(&share, blob));
    TRY(read_whole(object, &share.blob, ignore_values));
    TRY(blob_share_distribute(object, &share));
done:
    blob_share_close(&share);
    return info;
}

static GrB_Info read_blob(struct saved *saved, const struct text_input *input, struct span file,
                          bool ignore_values)
{
    struct blob blob;
    CHECK(blob_open(&blob, file.at, span_length(file)));
    if (!blob.arrays.type)
        return fail(GrB_INVALID_VALUE,
                    "the matrix has a user's type, which only its program knows");
    if (expands_too_far(plain_bytes(&blob), input->stream.bytes_in))
        return fail(GrB_INVALID_VALUE, "the matrix " EXPANDS_TOO_FAR
                                       "; if you trust it, serialize it with no compression");
    CHECK(read_notes(saved, &blob, file, input->is_shared));
    bool in_shares = input->is_shared && blob_can_be_shared(&blob);
    CHECK((in_shares ? read_own_rows : read_whole)(&saved->object, &blob, ignore_values));
    return any_object_count(saved->object, &saved->lines);
}

GrB_Info load_grb(struct saved *saved, struct text_input *input, bool ignore_values)
{
    struct span file;
    CHECK(stream_whole(&input->stream, &file));
    GrB_Info info = read_blob(saved, input, file, ignore_values);
    return blame_line(input, 0, info == GrB_INVALID_OBJECT ? GrB_INVALID_VALUE : info);
}

GrB_Info store_grb(weft_output *output, const struct saved *saved)
{
    GrB_Info info;
    void *blob = NULL;
    size_t size = 0;
    char seal[SEAL_BYTES + 1];
    TRY(blob_write("write", &blob, &size, saved->object, GxB_COMPRESSION_NONE));
    ((struct blob_header *)blob)->bytes += saved->notes.length + SEAL_BYTES;
    TRY(format_seal(seal, (struct span){blob, (char *)blob + size}, notes_of(saved), false));
    TRY(output_write(output, blob, size));
    TRY(output_text(output, &saved->notes));
    TRY(output_write(output, seal, SEAL_BYTES));
done:
    memory_free(blob);
    return info;
}
