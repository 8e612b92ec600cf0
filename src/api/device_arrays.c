/* Sharing arrays. A weft_array's owner is a reference to a buffer, pinned if it is on the device,
 * so the array can be neither moved home nor written in place while the user holds it. */
#include "weft/device.h"

#include "api/delivery.h"
#include "api/objects.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/arrays.h"
#include "runtime/device.h"

/* The widest load that a kernel makes. */
enum { ALIGNMENT = 16 };

static enum side side_of(const void *stream)
{
    return stream == WEFT_ON_HOST ? HOST : DEVICE;
}

/* Makes the program's later work wait for Weft's. */
static GrB_Info hand_to(void *stream)
{
    return side_of(stream) == HOST ? GrB_SUCCESS : stream_follow_queue(stream);
}

/* The program may have written only a buffer that it holds alone. */
static GrB_Info note_programs_use(struct buffer *buffer)
{
    return (buffer->references == 1 ? queue_order_write : queue_order_read)(&buffer->users);
}

/* Makes Weft's later work wait for the program's, which may have used the buffer. That may be NULL.
 */
static GrB_Info take_from(void *stream, struct buffer *buffer)
{
    if (side_of(stream) == HOST)
        return GrB_SUCCESS;
    CHECK(queue_follow_stream(stream));
    return buffer ? note_programs_use(buffer) : GrB_SUCCESS;
}

static void drop_share(weft_array *array)
{
    if (!array || !array->owner)
        return;
    if (array->address != ((struct buffer *)array->owner)->copies[HOST])
        buffer_unpin(array->owner);
    buffer_release(array->owner);
    *array = (weft_array){0};
}

static GrB_Info make_array(weft_array *array, size_t bytes, void *stream)
{
    struct buffer *buffer;
    CHECK(check_pointer(array, "the array"));
    if (side_of(stream) == DEVICE)
        CHECK(device_open());
    CHECK(buffer_new(&buffer, bytes, side_of(stream)));
    weft_array made = {buffer->copies[side_of(stream)], bytes, buffer};
    GrB_Info info = hand_to(stream);
    if (info == GrB_SUCCESS)
        *array = made;
    else
        drop_share(&made);
    return info;
}

static GrB_Info release_array(weft_array *array, void *stream)
{
    CHECK(check_pointer(array, "the array"));
    if (array->owner)
        CHECK(take_from(stream, array->owner));
    drop_share(array);
    return GrB_SUCCESS;
}

static GrB_Info check_owner(const weft_array *array, enum side side, const char *name)
{
    const struct buffer *owner = array->owner;
    if (owner && (owner->copies[side] != array->address || owner->bytes < array->bytes))
        return fail(GrB_INVALID_VALUE, "the address or the size of the %s is not its owner's",
                    name);
    return GrB_SUCCESS;
}

static weft_array share_of(struct job *job, struct buffer *buffer, size_t bytes, enum side side)
{
    if (!buffer || !job_check(job, buffer_bring(buffer, side, &job->report.bytes_copied)))
        return (weft_array){0};
    return (weft_array){buffer->copies[side], bytes, buffer_retain(buffer)};
}

static void claim_in(struct job *job, void *context)
{
    weft_array *array = context;
    weft_array sole = share_of(job, job_unshared(job, array->owner), array->bytes, job->side);
    if (!job_ok(job))
        return;
    drop_share(array);
    *array = sole;
    buffer_set_apart(sole.owner, job->side);
}

static GrB_Info claim_array(const char *name, weft_array *array, void *stream)
{
    CHECK(check_pointer(array, "the array"));
    CHECK(check_pointer(array->owner, "the array's owner"));
    CHECK(check_owner(array, side_of(stream), "array"));
    CHECK(take_from(stream, array->owner));
    CHECK(run_on(side_of(stream), name, claim_in, array));
    return hand_to(stream);
}

static GrB_Info describe_array(struct arrays *arrays, enum part part, const weft_array *given)
{
    struct buffer *owner = given->owner;
    const char *name = part_name(part, arrays->by_column);
    if (arrays->side == DEVICE && (uintptr_t)given->address % ALIGNMENT)
        return fail(GrB_INVALID_VALUE, "the address of the %s is not a multiple of %d", name,
                    ALIGNMENT);
    CHECK(check_owner(given, arrays->side, name));
    struct array *array = &arrays->parts[part];
    array->memory = owner ? NULL : given->address;
    array->buffer = owner;
    array->bytes = given->bytes;
    array->lent = true;
    return GrB_SUCCESS;
}

static GrB_Info make_object(const char *name, void *result, struct arrays *arrays,
                            weft_array *const given[PARTS], void *stream)
{
    struct object *made;
    CHECK(check_new_object(result, arrays->type));
    for (enum part part = 0; part < PARTS; part++)
        if (given[part])
            CHECK(describe_array(arrays, part, given[part]));
    CHECK(take_from(stream, NULL));
    for (enum part part = 0; part < PARTS; part++)
        if (arrays->parts[part].buffer && arrays->side == DEVICE)
            CHECK(note_programs_use(arrays->parts[part].buffer));
    CHECK(object_for_arrays(&made, arrays));
    CHECK(deliver_object(result, made, object_take_arrays(name, made, arrays)));
    for (enum part part = 0; part < PARTS; part++)
        drop_share(given[part]);
    return GrB_SUCCESS;
}

static GrB_Info from_csr(const char *name, void *result, weft_csr *csr, void *stream,
                         GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(clear_result(result));
    CHECK(check_pointer(csr, "csr"));
    CHECK(check_descriptor(&flags, descriptor));
    if ((csr->offset_bits != 32 && csr->offset_bits != 64) ||
        (csr->index_bits != 32 && csr->index_bits != 64))
        return fail(GrB_INVALID_VALUE, "offset_bits is %d and index_bits %d; each must be 32 or 64",
                    csr->offset_bits, csr->index_bits);
    struct arrays arrays = {.type = (struct type *)csr->type,
                            .format = SPARSE,
                            .side = side_of(stream),
                            .height = csr->rows,
                            .width = csr->columns,
                            .by_column = csr->by_column,
                            .iso = csr->iso,
                            .jumbled = csr->jumbled,
                            .distrusted = flags->import == GxB_SECURE_IMPORT,
                            .parts[PART_STARTS].narrow = csr->offset_bits == 32,
                            .parts[PART_COLUMNS].narrow = csr->index_bits == 32};
    weft_array *given[PARTS] = {&csr->offsets, NULL, &csr->indices, NULL, &csr->values};
    return make_object(name, result, &arrays, given, stream);
}

static GrB_Info from_dense(const char *name, void *result, enum rank rank, weft_dense *dense,
                           void *stream)
{
    CHECK(clear_result(result));
    CHECK(check_pointer(dense, "dense"));
    if (rank == RANK_VECTOR && dense->columns != 1)
        return fail(GrB_INVALID_VALUE, "a vector has one column, not %" PRIu64, dense->columns);
    struct arrays arrays = {.type = (struct type *)dense->type,
                            .format = FULL,
                            .side = side_of(stream),
                            .height = dense->rows,
                            .width = dense->columns,
                            .by_column = dense->by_column || rank == RANK_VECTOR};
    return make_object(name, result, &arrays, (weft_array *[PARTS]){[PART_VALUES] = &dense->values},
                       stream);
}

struct borrowing {
    void *stream;
    struct object **taken; /* the handle to free, if the arrays go for good */
    int bits[PARTS];       /* of the offsets and the indices: as wanted, and then as given */
    struct arrays arrays;
    weft_array shares[PARTS];
};

/* Gives the offsets and the indices their widths, or leaves them out. */
static void fit_pattern(struct job *job, struct matrix a, struct borrowing *borrowing)
{
    int *bits = borrowing->bits;
    bool wide = bits[PART_COLUMNS] == 64 ||
                (borrowing->taken ? a.width > INT32_MAX : needs_wide_columns(a.width));
    if (bits[PART_COLUMNS]) {
        a = matrix_with_columns(job, &a, wide);
        bits[PART_COLUMNS] = wide ? 64 : 32;
    }
    borrowing->arrays = arrays_of_matrix(&a, borrowing->arrays.by_column);
    struct array *parts = borrowing->arrays.parts;
    if (bits[PART_STARTS] == 32 && a.slots > INT32_MAX)
        bits[PART_STARTS] = 64;
    if (bits[PART_STARTS] == 32)
        parts[PART_STARTS] = array_resized(job, parts[PART_STARTS]);
    for (enum part part = 0; part < PART_VALUES; part++)
        if (!bits[part])
            parts[part] = (struct array){0};
}

static void borrow_in(struct job *job, struct matrix a, void *context)
{
    struct borrowing *borrowing = context;
    enum side side = side_of(borrowing->stream);
    fit_pattern(job, a, borrowing);
    for (enum part part = 0; part < PARTS && job_ok(job); part++) {
        struct array array = borrowing->arrays.parts[part];
        /* A share may outlive a loan. */
        if (array.buffer && (borrowing->taken || array.buffer->lent[HOST]))
            array.buffer = job_unshared(job, array.buffer);
        borrowing->shares[part] = share_of(job, array.buffer, array.bytes, side);
        if (borrowing->taken && borrowing->shares[part].owner && side == DEVICE)
            job_check(job, queue_order_write(&array.buffer->users));
    }
    if (job_ok(job))
        job_check(job, hand_to(borrowing->stream));
    for (enum part part = 0; part < PARTS && !job_ok(job); part++)
        drop_share(&borrowing->shares[part]);
}

static GrB_Info borrow(struct borrowing *got, void *object, const struct arrangement *wanted)
{
    got->arrays.by_column = wanted->by_column;
    CHECK(run_arranged(object, wanted, borrow_in, got));
    if (!got->taken)
        return GrB_SUCCESS;
    object_free(object);
    *got->taken = NULL;
    for (enum part part = 0; part < PARTS; part++)
        if (got->shares[part].owner)
            buffer_set_apart(got->shares[part].owner, wanted->side);
    return GrB_SUCCESS;
}

static bool are_bits(int bits)
{
    return bits == 0 || bits == 32 || bits == 64;
}

static GrB_Info borrow_csr(const char *name, weft_csr *csr, void *object, void *taken, void *stream)
{
    CHECK(check_pointer(csr, "csr"));
    CHECK(check_object(object, RANK_MATRIX, "A"));
    struct borrowing got = {.stream = stream,
                            .taken = taken,
                            .bits[PART_STARTS] = taken ? csr->offset_bits : 64,
                            .bits[PART_COLUMNS] = taken ? csr->index_bits : 32};
    if (!are_bits(got.bits[PART_STARTS]) || !are_bits(got.bits[PART_COLUMNS]))
        return fail(GrB_INVALID_VALUE,
                    "offset_bits is %d and index_bits %d; each must be 0, 32 or 64",
                    csr->offset_bits, csr->index_bits);
    struct arrangement wanted = {name, side_of(stream), SPARSE, csr->by_column,
                                 .allows_iso = csr->iso};
    CHECK(borrow(&got, object, &wanted));
    *csr = (weft_csr){.type = (GrB_Type)got.arrays.type,
                      .rows = got.arrays.height,
                      .columns = got.arrays.width,
                      .entries = got.arrays.entries,
                      .offsets = got.shares[PART_STARTS],
                      .indices = got.shares[PART_COLUMNS],
                      .values = got.shares[PART_VALUES],
                      .offset_bits = got.bits[PART_STARTS],
                      .index_bits = got.bits[PART_COLUMNS],
                      .by_column = wanted.by_column,
                      .iso = got.arrays.iso};
    return GrB_SUCCESS;
}

static GrB_Info borrow_dense(const char *name, weft_dense *dense, void *object, void *taken,
                             enum rank rank, void *stream)
{
    CHECK(check_pointer(dense, "dense"));
    CHECK(check_object(object, rank, "the object"));
    struct arrangement wanted = {name, side_of(stream), FULL,
                                 .by_column = rank == RANK_VECTOR || dense->by_column};
    struct borrowing got = {.stream = stream, .taken = taken};
    CHECK(borrow(&got, object, &wanted));
    *dense = (weft_dense){(GrB_Type)got.arrays.type, got.arrays.height, got.arrays.width,
                          got.shares[PART_VALUES], wanted.by_column};
    return GrB_SUCCESS;
}

static void move_in(struct job *job, void *context)
{
    struct object *object = context;
    matrix_view(job, &object->stored);
    if (job->side == DEVICE || !job_ok(job))
        return;
    object_drop_transpose(object);
    for (enum part part = 0; part < PARTS; part++) {
        struct buffer *buffer = object->stored.buffers[part];
        if (buffer && buffer->references == 1)
            buffer_change(buffer, HOST);
    }
}

static GrB_Info move(const char *name, void *object, enum rank rank, weft_backend side)
{
    CHECK(check_object(object, rank, "the object"));
    if (side != WEFT_BACKEND_CPU && side != WEFT_BACKEND_CUDA)
        return fail(GrB_INVALID_VALUE, "the side must be WEFT_BACKEND_CPU or WEFT_BACKEND_CUDA");
    CHECK(object_finish(object));
    return run_on(side == WEFT_BACKEND_CUDA ? DEVICE : HOST, name, move_in, object);
}

static GrB_Info follow_all(void *stream)
{
    return side_of(stream) == HOST ? GrB_SUCCESS : stream_follow_all_queues(stream);
}

GrB_Info weft_array_new(weft_array *array, size_t bytes, void *stream)
{
    return ENTER(NULL, make_array(array, bytes, stream));
}

GrB_Info weft_array_release(weft_array *array, void *stream)
{
    return ENTER(NULL, release_array(array, stream));
}

GrB_Info weft_array_claim(weft_array *array, void *stream)
{
    return ENTER(NULL, claim_array(__func__, array, stream));
}

GrB_Info weft_matrix_from_csr(GrB_Matrix *A, weft_csr *csr, void *stream, GrB_Descriptor desc)
{
    return ENTER(NULL, from_csr(__func__, A, csr, stream, desc));
}

GrB_Info weft_matrix_from_dense(GrB_Matrix *A, weft_dense *dense, void *stream)
{
    return ENTER(NULL, from_dense(__func__, A, RANK_MATRIX, dense, stream));
}

GrB_Info weft_vector_from_dense(GrB_Vector *v, weft_dense *dense, void *stream)
{
    return ENTER(NULL, from_dense(__func__, v, RANK_VECTOR, dense, stream));
}

GrB_Info weft_matrix_borrow_csr(weft_csr *csr, GrB_Matrix A, void *stream)
{
    return ENTER(NULL, borrow_csr(__func__, csr, A, NULL, stream));
}

GrB_Info weft_matrix_borrow_dense(weft_dense *dense, GrB_Matrix A, void *stream)
{
    return ENTER(NULL, borrow_dense(__func__, dense, A, NULL, RANK_MATRIX, stream));
}

GrB_Info weft_vector_borrow_dense(weft_dense *dense, GrB_Vector v, void *stream)
{
    return ENTER(NULL, borrow_dense(__func__, dense, v, NULL, RANK_VECTOR, stream));
}

GrB_Info weft_matrix_take_csr(weft_csr *csr, GrB_Matrix *A, void *stream)
{
    return ENTER(NULL, borrow_csr(__func__, csr, A ? *A : NULL, (void *)A, stream));
}

GrB_Info weft_matrix_take_dense(weft_dense *dense, GrB_Matrix *A, void *stream)
{
    return ENTER(NULL,
                 borrow_dense(__func__, dense, A ? *A : NULL, (void *)A, RANK_MATRIX, stream));
}

GrB_Info weft_vector_take_dense(weft_dense *dense, GrB_Vector *v, void *stream)
{
    return ENTER(NULL,
                 borrow_dense(__func__, dense, v ? *v : NULL, (void *)v, RANK_VECTOR, stream));
}

GrB_Info weft_stream_wait(void *stream)
{
    return ENTER(NULL, follow_all(stream));
}

GrB_Info weft_matrix_move(GrB_Matrix A, weft_backend side)
{
    return ENTER(A, move(__func__, A, RANK_MATRIX, side));
}

GrB_Info weft_vector_move(GrB_Vector v, weft_backend side)
{
    return ENTER(v, move(__func__, v, RANK_VECTOR, side));
}
