/* Adding arenas, and the constructors that name one. */
#include "api/arenas.h"

#include "GraphBLAS.h"
#include "base/memory.h"

enum { ARENA_FIELDS = GxB_ARENA_CALLOC - GxB_ARENA_MALLOC };

_Static_assert((int)ARENAS == (int)GxB_NARENAS, "the header states the number of arenas");

static GrB_Info check_arena_number(int arena)
{
    if (arena >= 0 && arena < GxB_NARENAS)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%d is not an arena; they run from 0 to %d", arena,
                GxB_NARENAS - 1);
}

GrB_Info check_arena(int arena)
{
    CHECK(check_arena_number(arena));
    if (arena_allocator(arena)->allocate)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "arena %d has no allocator; call GxB_arena_init first", arena);
}

static GrB_Info check_arenas(int header, int data)
{
    CHECK(check_arena(header));
    return check_arena(data);
}

void arenas_reset(void)
{
    for (int arena = 1; arena < ARENAS; arena++)
        *arena_allocator(arena) = (struct allocator){0};
}

struct property arena_function(int field)
{
    int arena = field % ARENA_FIELDS;
    if (field < GxB_ARENA_MALLOC || field - arena > GxB_ARENA_FREE || arena >= ARENAS)
        return no_such_property();
    const struct allocator *of = arena_allocator(arena);
    any_function *functions[] = {(any_function *)of->allocate, (any_function *)of->allocate_zeroed,
                                 (any_function *)of->reallocate, (any_function *)of->release};
    return function_property(functions[(field - GxB_ARENA_MALLOC) / ARENA_FIELDS]);
}

static GrB_Info add_arena(int arena, struct allocator given)
{
    CHECK(check_arena_number(arena));
    if (!given.allocate || !given.release)
        return fail(GrB_NULL_POINTER, "the malloc and free functions must not be NULL");
    if (arena_allocator(arena)->allocate)
        return fail(GrB_ALREADY_SET, "arena %d has an allocator already", arena);
    *arena_allocator(arena) = given;
    return GrB_SUCCESS;
}

GrB_Info GxB_arena_init(int arena, void *(*user_malloc)(size_t),
                        void *(*user_calloc)(size_t, size_t), void *(*user_realloc)(void *, size_t),
                        void (*user_free)(void *))
{
    struct allocator given = {user_malloc, user_calloc, user_realloc, user_free};
    return ENTER(NULL, add_arena(arena, given));
}

static GrB_Info tell_of_arena(int *flag, int arena)
{
    CHECK(check_pointer(flag, "the flag"));
    CHECK(check_arena_number(arena));
    *flag = arena_allocator(arena)->allocate != NULL;
    return GrB_SUCCESS;
}

GrB_Info GxB_arena_initialized(int *flag, int arena)
{
    return ENTER(NULL, tell_of_arena(flag, arena));
}

#define DEFINE_CHECKED(name, parameters, check, call) \
    GrB_Info name parameters                          \
    {                                                 \
        GrB_Info info = ENTER(NULL, check);           \
        return info == GrB_SUCCESS ? (call) : info;   \
    }
#define DEFINE_IN_TWO_ARENAS(name, plain, parameters, arguments) \
    DEFINE_CHECKED(name, parameters, check_arenas(header, data), plain arguments)
#define DEFINE_IN_ONE_ARENA(name, plain, parameters, arguments) \
    DEFINE_CHECKED(name, parameters, check_arena(arena), plain arguments)

GB_FOR_EACH_IN_TWO_ARENAS(DEFINE_IN_TWO_ARENAS)
GB_FOR_EACH_IN_ONE_ARENA(DEFINE_IN_ONE_ARENA)

static GrB_Info keep_in_arenas(const void *address, const void *object, int header, int data)
{
    CHECK(check_pointer(address, "the handle's address"));
    CHECK(check_handle(object, HANDLE_OBJECT, "the object"));
    return check_arenas(header, data);
}

GrB_Info GxB_Scalar_set_arenas(GrB_Scalar *s, int header, int data)
{
    return ENTER(NULL, keep_in_arenas(s, s ? *s : NULL, header, data));
}

GrB_Info GxB_Vector_set_arenas(GrB_Vector *v, int header, int data)
{
    return ENTER(NULL, keep_in_arenas(v, v ? *v : NULL, header, data));
}

GrB_Info GxB_Matrix_set_arenas(GrB_Matrix *A, int header, int data)
{
    return ENTER(NULL, keep_in_arenas(A, A ? *A : NULL, header, data));
}
