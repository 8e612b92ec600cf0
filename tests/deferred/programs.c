/* Seeded random programs must see the same bits, and the same formats, in both modes. Their
 * objects alias, are freed and edited, and in non-blocking mode allocations fail and the process
 * forks in between. */
#include "runtime/probe.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIZE = 16500, OBJECTS = 6, STEPS = 40, MOST_SEEN = 4 * (STEPS + OBJECTS) };

static int64_t allocations_until_failure = -1;

static void *failing_malloc(size_t bytes)
{
    return __atomic_fetch_sub(&allocations_until_failure, 1, __ATOMIC_RELAXED) == 0 ? NULL
                                                                                    : malloc(bytes);
}

struct program {
    struct random random;
    struct random mishaps;
    bool has_mishaps;
    bool is_sparse; /* most of its vectors share one sparse pattern */
    GrB_Vector vectors[OBJECTS];
    GrB_Vector pattern;
    GrB_BinaryOp users_op;
    uint64_t seen[MOST_SEEN];
    int seen_count;
    int deferrals;
};

static struct program program;

/* A call that runs out of memory must succeed when it is made again. */
#define CALL(call)                                                                   \
    do {                                                                             \
        if (program.has_mishaps && random_chance(&program.mishaps, 0.3))             \
            allocations_until_failure = (int64_t)random_below(&program.mishaps, 12); \
        GrB_Info first_try = (call);                                                 \
        allocations_until_failure = -1;                                              \
        if (first_try == GrB_OUT_OF_MEMORY)                                          \
            first_try = (call);                                                      \
        OK(first_try == GrB_NO_VALUE ? GrB_SUCCESS : first_try);                     \
    } while (0)

#define PICK(...) pick((const void *[]){__VA_ARGS__}, COUNT_OF(((const void *[]){__VA_ARGS__})))

static void *pick(const void **choices, size_t count)
{
    return (void *)choices[random_below(&program.random, count)];
}

static bool chance(double probability)
{
    return random_chance(&program.random, probability);
}

static GrB_Vector any_vector(void)
{
    return RANDOM_PICK(&program.random, program.vectors);
}

static uint64_t bits_of(double value)
{
    uint64_t bits = 1;
    if (value == value)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void see(uint64_t bits)
{
    program.seen[program.seen_count++] = bits;
}

/* Of its entries and its format. */
static GrB_Info digest(uint64_t *hash, GrB_Vector v)
{
    static GrB_Index indices[SIZE];
    static double values[SIZE];
    GrB_Index count = SIZE;
    int32_t format[2];
    GrB_Info info = GrB_Vector_extractTuples_FP64(indices, values, &count, v);
    GrB_Vector_get_INT32(v, &format[0], GxB_SPARSITY_STATUS);
    GrB_Vector_get_INT32(v, &format[1], GxB_ISO);
    *hash = 0;
    for (GrB_Index p = 0; p < count && info == GrB_SUCCESS; p++)
        *hash = (*hash ^ indices[p] ^ bits_of(values[p])) * 0x9e3779b97f4a7c15U + (*hash >> 40);
    *hash = *hash << 8 | (uint64_t)(format[0] << 4 | format[1]);
    return info;
}

static void look_at(GrB_Vector v)
{
    uint64_t hash;
    CALL(digest(&hash, v));
    see(hash);
}

static GrB_Vector filled_at_random(GrB_Type type, double density)
{
    static GrB_Index indices[SIZE];
    static double values[SIZE];
    GrB_Index count = 0;
    GrB_Vector v;
    for (GrB_Index i = 0; i < SIZE; i++) {
        indices[count] = i;
        values[count] = chance(0.2) ? 0 : 6 * random_unit(&program.random) - 3;
        count += random_unit(&program.random) < density;
    }
    OK(GrB_Vector_new(&v, type, program.is_sparse ? 100 * SIZE : SIZE));
    OK(GrB_Vector_build_FP64(v, indices, values, count, NULL));
    return v;
}

static GrB_Vector new_vector(void)
{
    GrB_Type type = test_path() == PATH_GENERIC || long_tests()
                        ? PICK(GrB_FP64, GrB_FP64, GrB_FP32, GrB_INT32, GrB_BOOL, WEFT_FP16)
                        : GrB_FP64;
    GrB_Vector v;
    if (program.is_sparse && chance(0.9)) {
        OK(GrB_Vector_new(&v, type, (GrB_Index)100 * SIZE));
        CALL(GrB_apply(v, NULL, NULL, GrB_TIMES_FP64, program.pattern,
                       random_unit(&(struct random){program.random.state}), NULL));
        return v;
    }
    v = filled_at_random(type, chance(0.6) ? 1 : 0.7);
    if (!program.is_sparse && chance(0.1))
        OK(GrB_Vector_assign_FP64(v, NULL, NULL, 1.5, GrB_ALL, SIZE, NULL));
    return v;
}

static void blend(double *z, const double *x, const double *y)
{
    *z = 0.25 * *x - 0.75 * *y;
}

static void renew_users_op(void)
{
    OK(GrB_free(&program.users_op));
    OK(GxB_BinaryOp_new(&program.users_op, (GxB_binary_function)blend, GrB_FP64, GrB_FP64, GrB_FP64,
                        "blend",
                        "void blend(double *z, const double *x, const double *y)"
                        "{ *z = 0.25 * *x - 0.75 * *y; }"));
}

static GrB_BinaryOp any_binary_op(void)
{
    if (test_path() != PATH_GENERIC && !long_tests())
        return PICK(GrB_PLUS_FP64, program.users_op);
    return PICK(GrB_PLUS_FP64, GrB_MINUS_FP64, GrB_TIMES_FP32, GrB_MAX_INT32, GrB_LT_FP64,
                GrB_FIRST_FP64, GrB_SECOND_FP32, GrB_ONEB_FP64, GrB_DIV_INT32, GxB_HYPOT_FP64,
                program.users_op);
}

static void compute(void)
{
    GrB_Vector w = any_vector();
    GrB_Vector u = any_vector();
    GrB_Vector v = any_vector();
    GrB_Vector mask = !program.is_sparse && chance(0.25) ? any_vector() : NULL;
    GrB_BinaryOp accum = chance(0.35) ? any_binary_op() : NULL;
    GrB_BinaryOp op = any_binary_op();
    GrB_Descriptor flags =
        mask ? PICK(NULL, NULL, GrB_DESC_S, GrB_DESC_C, GrB_DESC_SC, GrB_DESC_R) : NULL;
    double x = 2 * random_unit(&program.random);
    uint64_t kind = random_below(&program.random, program.is_sparse ? 8 : 9);
    if (kind < 2)
        CALL(GrB_eWiseAdd(w, mask, accum, op, u, v, flags));
    else if (kind < 4)
        CALL(GrB_eWiseMult(w, mask, accum, op, u, v, flags));
    else if (kind == 4)
        CALL(GrB_apply(w, mask, accum, GrB_AINV_FP64, u, flags));
    else if (kind == 5)
        CALL(GrB_Vector_apply_BinaryOp1st_FP64(w, mask, accum, op, x, u, flags));
    else if (kind == 6)
        CALL(GrB_Vector_apply_BinaryOp2nd_FP64(w, mask, accum, op, u, x, flags));
    else if (kind == 7)
        CALL(GrB_Vector_assign(w, mask, accum, u, GrB_ALL, 0, flags));
    else
        CALL(GrB_Vector_assign_FP64(w, mask, accum, x, GrB_ALL, 0, flags));
    int32_t waits;
    OK(GrB_Vector_get_INT32(w, &waits, GxB_WILL_WAIT));
    program.deferrals += waits;
}

static void read_something(void)
{
    GrB_Vector v = any_vector();
    GrB_Index count = random_below(&program.random, SIZE);
    double value = 0;
    uint64_t kind = random_below(&program.random, 6);
    if (kind < 3)
        CALL(GrB_Vector_reduce_FP64(&value, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    else if (kind == 3)
        CALL(GrB_Vector_extractElement_FP64(&value, v, count));
    else if (kind == 4)
        CALL(GrB_Vector_nvals(&count, v));
    else
        look_at(v);
    see(bits_of(value) ^ count);
}

static void disturb_something(void)
{
    GrB_Vector *v = &RANDOM_PICK(&program.random, program.vectors);
    GrB_Vector other = any_vector();
    GrB_Vector replacement = NULL;
    GrB_Index i = random_below(&program.random, SIZE);
    uint64_t kind = random_below(&program.random, 7);
    if (kind == 0)
        CALL(GrB_Vector_setElement_FP64(*v, 0.5, i));
    else if (kind == 1)
        CALL(GrB_Vector_removeElement(*v, i));
    else if (kind == 2)
        CALL(GrB_Vector_dup(&replacement, other));
    else if (kind == 3)
        renew_users_op();
    else
        replacement = new_vector();
    if (replacement) {
        OK(GrB_free(v));
        *v = replacement;
    }
}

static uint64_t childs_digest;
static int digest_pipe[2];

static bool send_digest(void)
{
    return digest(&childs_digest, program.vectors[0]) == GrB_SUCCESS &&
           write(digest_pipe[1], &childs_digest, sizeof childs_digest) == sizeof childs_digest;
}

/* The child computes what is pending for itself, on the CPU. */
static void look_from_a_child(void)
{
    uint64_t hash = 0;
    if (!program.has_mishaps || on_device()) {
        look_at(program.vectors[0]);
        return;
    }
    cr_assert_eq(pipe(digest_pipe), 0);
    cr_assert(child_succeeded(start_child(send_digest)));
    cr_assert_eq(read(digest_pipe[0], &hash, sizeof hash), sizeof hash);
    close(digest_pipe[0]);
    close(digest_pipe[1]);
    see(hash);
}

static struct program run_program(uint64_t seed, int mode)
{
    OK(GxB_init(mode, failing_malloc, NULL, NULL, free));
    if (test_path() == PATH_GENERIC) /* calls are deferred, but there are no kernels to fuse them */
        OK(weft_set_jit(WEFT_JIT_CACHED));
    program = (struct program){
        {seed}, {~seed}, mode == GrB_NONBLOCKING && seed % 2, .is_sparse = seed % 5 == 4};
    renew_users_op();
    program.pattern = filled_at_random(GrB_FP64, 1);
    for (int k = 0; k < OBJECTS; k++)
        program.vectors[k] = new_vector();
    for (int step = 0; step < STEPS; step++) {
        double draw = random_unit(&program.random);
        (draw < 0.72   ? compute
         : draw < 0.86 ? read_something
         : draw < 0.98 ? disturb_something
                       : look_from_a_child)();
    }
    OK(GrB_free(&program.users_op));
    OK(GrB_free(&program.pattern));
    for (int k = 0; k < OBJECTS; k++) {
        look_at(program.vectors[k]);
        OK(GrB_free(&program.vectors[k]));
    }
    OK(GrB_finalize());
    return program;
}

Test(programs, see_the_same_bits_in_both_modes)
{
    const char *only = getenv("WEFT_TEST_SEED");
    uint64_t first = only ? strtoull(only, NULL, 10) : 0;
    int count = only ? 1 : case_count(150, 7, 1, 10);
    int deferrals = 0;
    for (uint64_t seed = first; seed < first + (uint64_t)count; seed++) {
        struct program blocking = run_program(seed, GrB_BLOCKING);
        struct program deferred = run_program(seed, GrB_NONBLOCKING);
        for (int k = 0; k < blocking.seen_count; k++)
            cr_assert_eq(deferred.seen[k], blocking.seen[k],
                         "WEFT_TEST_SEED=%" PRIu64 ", reading %d: %" PRIx64 ", not %" PRIx64, seed,
                         k, deferred.seen[k], blocking.seen[k]);
        deferrals += deferred.deferrals;
    }
    cr_expect_geq(deferrals, 5 * count, "only %d calls were deferred", deferrals);
}
