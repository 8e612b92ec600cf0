/* Each call is short of memory at each point in turn, until it succeeds. No failure may change an
 * object or an array, and the suite's allocator sees that none leaks. */
#include "forms.h"
#include "support/allocator.h"

COUNTED_SUITE(exchange_failures);

enum { DEVICE_BYTES_STEP = 96 };

static bool starving_device;

static void starve(int64_t attempt)
{
    if (starving_device)
        OK(weft_set_device_memory_limit(1 + (size_t)attempt * DEVICE_BYTES_STEP));
    else
        host_fail_allocation(attempt);
}

static bool ran_out(GrB_Info info)
{
    if (info != GrB_OUT_OF_MEMORY)
        OK(info);
    host_fail_allocation(-1);
    OK(weft_set_device_memory_limit(0));
    return info == GrB_OUT_OF_MEMORY;
}

/* The statement that follows runs after each failure. */
#define UNTIL_SUCCESS(call) for (int64_t attempt = 0; starve(attempt), ran_out(call); attempt++)

/* Runs a scene on a few storages, for want of host memory and then of device memory. */
static void play(void (*scene)(struct stored_sample))
{
    struct stored_sample stored;
    for (int round = 0; round <= on_device(); round++) {
        starving_device = round;
        for (size_t k = 0; stored_sample(&stored, k); k += on_device() ? 13 : 3)
            scene(stored);
    }
}

static void pack_scene(struct stored_sample stored)
{
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    for (enum form form = 0; form < FORMS; form++) {
        if (!form_can_hold(form, stored.sample))
            continue;
        GrB_Matrix matrix = stored_matrix(stored);
        GrB_Matrix twin;
        struct unpacked u = {.form = form, .width = 1};
        OK(GrB_Matrix_dup(&twin, matrix));
        UNTIL_SUCCESS(unpack_form(matrix, &u))
        {
            cr_assert_null(u.x);
            expect_sample(matrix, stored.sample);
        }
        UNTIL_SUCCESS(pack_form(matrix, &u, secure))
        {
            expect_unpacked(&u, stored.sample);
            cr_assert_eq(entries_of(matrix), 0);
        }
        UNTIL_SUCCESS(export_form(&matrix, &u))
        {
            expect_sample(matrix, stored.sample);
        }
        UNTIL_SUCCESS(import_form(&matrix, &u))
        {
            cr_assert_null(matrix);
            expect_unpacked(&u, stored.sample);
        }
        expect_sample(matrix, stored.sample);
        GrB_free(&matrix);
        GrB_free(&twin);
    }
    GrB_free(&secure);
}

Test(exchange_failures, pack_and_unpack)
{
    play(pack_scene);
}

static void copy_scene(struct stored_sample stored)
{
    struct sample sample = stored.sample;
    GrB_Matrix matrix = stored_matrix(stored);
    GrB_Matrix copy;
    for (int format = GrB_CSR_FORMAT; format <= GrB_COO_FORMAT; format++) {
        GrB_Index first[400];
        GrB_Index second[400];
        double values[400];
        GrB_Index n[] = {400, 400, 400};
        UNTIL_SUCCESS(GrB_Matrix_export(first, second, values, &n[0], &n[1], &n[2], format, matrix))
        {
            cr_assert_eq(n[0], 400);
        }
        UNTIL_SUCCESS(GrB_Matrix_import(&copy, GrB_FP64, sample.height, sample.width, first, second,
                                        values, n[0], n[1], n[2], format))
        {
            cr_assert_null(copy);
        }
        expect_sample(copy, sample);
        GrB_free(&copy);
    }

    struct blob blob;
    void (*release)(void *);
    OK(GrB_Global_get_VOID(GrB_GLOBAL, &release, GxB_FREE_FUNCTION));
    OK(GrB_Matrix_set_String(matrix, "roads", GrB_NAME));
    UNTIL_SUCCESS(GxB_Matrix_serialize(&blob.bytes, &blob.size, matrix, NULL))
    {
        cr_assert_null(blob.bytes);
    }
    UNTIL_SUCCESS(GrB_Matrix_deserialize(&copy, NULL, blob.bytes, blob.size))
    {
        cr_assert_null(copy);
    }
    char name[GxB_MAX_NAME_LEN];
    OK(GrB_Matrix_get_String(copy, name, GrB_NAME));
    cr_assert_str_eq(name, "roads");
    expect_sample(copy, sample);
    release(blob.bytes);
    GrB_free(&copy);
    GrB_free(&matrix);
}

Test(exchange_failures, copies_and_blobs)
{
    play(copy_scene);
}

static void container_scene(struct stored_sample stored)
{
    GrB_Matrix matrix = stored_matrix(stored);
    GxB_Container container;
    GxB_Iterator iterator;
    UNTIL_SUCCESS(GxB_Container_new(&container))
    {
        cr_assert_null(container);
    }
    UNTIL_SUCCESS(GxB_unload_Matrix_into_Container(matrix, container, NULL))
    {
        expect_sample(matrix, stored.sample);
        cr_assert_eq(entries_of((GrB_Matrix)container->x), 0);
    }
    void *values = NULL;
    GrB_Type type;
    uint64_t length;
    uint64_t bytes;
    int handling;
    UNTIL_SUCCESS(GxB_Vector_unload(container->x, &values, &type, &length, &bytes, &handling, NULL))
    {
        cr_assert_null(values);
    }
    UNTIL_SUCCESS(GxB_Vector_load(container->x, &values, type, length, bytes, handling, NULL))
    {
        cr_assert_not_null(values);
    }
    UNTIL_SUCCESS(GxB_load_Matrix_from_Container(matrix, container, NULL))
    {
        cr_assert(entries_of(matrix) == 0 && entries_of((GrB_Matrix)container->x) == length);
    }
    UNTIL_SUCCESS(GxB_Iterator_new(&iterator))
    {
        cr_assert_null(iterator);
    }
    UNTIL_SUCCESS(GxB_Matrix_Iterator_attach(iterator, matrix, NULL))
    {
        cr_assert_null(iterator->Ax);
    }
    expect_sample(matrix, stored.sample);
    GrB_free(&iterator);
    GrB_free(&container);
    GrB_free(&matrix);
}

Test(exchange_failures, containers_and_iterators)
{
    play(container_scene);
}

static void device_scene(struct stored_sample stored)
{
    GrB_Matrix matrix = stored_matrix(stored);
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    weft_csr csr = {0};
    UNTIL_SUCCESS(weft_matrix_move(matrix, WEFT_BACKEND_CPU))
    {
        expect_sample(matrix, stored.sample);
    }
    UNTIL_SUCCESS(weft_matrix_borrow_csr(&csr, matrix, NULL))
    {
        cr_assert_null(csr.offsets.owner);
    }
    GrB_free(&matrix);
    UNTIL_SUCCESS(weft_matrix_from_csr(&matrix, &csr, NULL, secure))
    {
        cr_assert(!matrix && csr.offsets.owner);
    }
    expect_sample(matrix, stored.sample);
    GrB_free(&matrix);
    GrB_free(&secure);
}

Test(exchange_failures, device_arrays)
{
    if (!on_device())
        cr_skip_test("this path has no GPU");
    play(device_scene);
}
