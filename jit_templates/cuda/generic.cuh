/* The vocabulary of a generic kernel on the GPU, which serves every built-in operator and real type
 * until a specialised kernel is compiled. common/typed.h says what each macro means.
 *
 * A value is its bits, in the low bytes of a word. The launch brings codes for the operators and
 * the types, and each step of arithmetic is a switch on one, which all lanes take alike. Only the
 * size of a sum is compiled in, because templates keep arrays of those.
 *
 * The generated prelude above this defines GB_SUM_WORD, the operators' own functions, and the lists
 * GB_VALUE_OPERATORS, GB_POSITIONAL_OPERATORS and GB_CASTS. */
#ifndef CUDA_GENERIC_CUH
#define CUDA_GENERIC_CUH

#include "common/view.h"

typedef uint64_t gb_x, gb_y, gb_a, gb_b;
typedef GB_SUM_WORD gb_z;

namespace c_library::algebra
{

template <typename Value> GB_INLINE Value value_of(uint64_t bits)
{
    Value value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename Value> GB_INLINE uint64_t bits_of(Value value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

#define GB_CALL_UNARY(function) function(&z, &x)
#define GB_CALL_BINARY(function) function(&z, &x, &y)
#define GB_CALL_INDEX_UNARY(function) function(&z, &x, ix, jx, &y)
#define GB_CALL_INDEX_BINARY(function) function(&z, &x, ix, jx, &y, iy, jy, nullptr)

#define GB_OPERATOR_CASE(code, shape, function, Z, X, Y) \
    case code: {                                         \
        X x = value_of<X>(x_bits);                       \
        Y y = value_of<Y>(y_bits);                       \
        Z z;                                             \
        GB_CALL_##shape(function);                       \
        return bits_of(z);                               \
    }

static __device__ __noinline__ uint64_t apply_to_values(int code, uint64_t x_bits, uint64_t y_bits)
{
    const GrB_Index ix = 0, jx = 0;
    switch (code) {
        GB_VALUE_OPERATORS(GB_OPERATOR_CASE)
    }
    return 0;
}

/* The only value that a positional operator reads is a scalar y. */
static __device__ __noinline__ uint64_t apply_to_positions(int code, uint64_t y_bits, GrB_Index ix,
                                                           GrB_Index jx, GrB_Index iy, GrB_Index jy)
{
    const uint64_t x_bits = 0;
    switch (code) {
        GB_POSITIONAL_OPERATORS(GB_OPERATOR_CASE)
    }
    return 0;
}

#define GB_CAST_CASE(to, from, From, expression) \
    case 16 * to + from: {                       \
        From x = value_of<From>(bits);           \
        return bits_of(expression);              \
    }

static __device__ __noinline__ uint64_t convert(uint64_t bits, int to, int from)
{
    switch (16 * to + from) {
        GB_CASTS(GB_CAST_CASE)
    }
    return bits;
}

} /* namespace c_library::algebra */

#define GB_EXPORT(name) GB_VISIBLE
#define GB_PUBLISH(name)
#define GB_FIX_LAYOUTS(operands) ((void)0)
#define GB_FIXED_LAYOUTS 0
#define GB_IS_GENERIC 1
#define GB_BY_RUNS(attempt) false

#define GB_TEAM (on->coded->team)
#define GB_MOST_TEAM GB_LANES
#define GB_BATCH min(on->coded->batch, GB_MOST_BATCH)
#define GB_MOST_BATCH 4

#define GB_SIZE(kind) sizeof(gb_##kind)
#define GB_DECLARE_MANY(kind, name, count) gb_##kind name[count]
#define GB_AT(kind, array, p) ((gb_##kind *)(array) + (p))
#define GB_COPY(to, from) (*(gb_z *)(to) = *(const gb_z *)(from))
#define GB_FETCH(kind, to, from) (*(to) = load_word(from, on->coded->kind.size, 0))

#define GB_HAS_OP (on->coded->op != 0)
#define GB_POSITIONAL (on->coded->positional)
#define GB_READS_A (on->coded->reads_a)
#define GB_READS_B (on->coded->reads_b)
#define GB_SUM (on->coded->sum)
#define GB_START_IS_NEUTRAL (on->coded->start_is_neutral)
#define GB_HAS_TERMINAL (on->coded->has_terminal)

GB_INLINE uint64_t gb_cast(uint64_t bits, struct coded_type to, struct coded_type from)
{
    return to.code == from.code ? bits : c_library::algebra::convert(bits, to.code, from.code);
}

GB_INLINE uint64_t gb_load(const struct view *view, struct coded_type type, int64_t p)
{
    return type.size ? load_word(view->values, type.size, view->layout & LAYOUT_ISO ? 0 : p) : 0;
}

GB_INLINE void gb_store_c(const struct operands *on, int64_t p, uint64_t bits,
                          struct coded_type from)
{
    struct coded_type c = on->coded->c;
    if (c.size && from.size)
        store_word(on->c.values, c.size, on->c.layout & LAYOUT_ISO ? 0 : p, gb_cast(bits, c, from));
}

/* An operand that is not read has no size here. */
#define GB_LOAD_A(to, p) \
    (*(to) = gb_cast(gb_load(&on->a, on->coded->a_read, p), on->coded->x, on->coded->a_read))
#define GB_CAST_A(to, bits) (*(to) = gb_cast(*(bits), on->coded->x, on->coded->a_read))
#define GB_CAST_B(to, bits) (*(to) = gb_cast(*(bits), on->coded->y, on->coded->b_read))
#define GB_LOAD_B(to, p) \
    (*(to) = gb_cast(gb_load(&on->b, on->coded->b_read, p), on->coded->y, on->coded->b_read))
#define GB_MOVE_A(pc, pa) gb_store_c(on, pc, gb_load(&on->a, on->coded->a, pa), on->coded->a)
#define GB_MOVE_B(pc, pb) gb_store_c(on, pc, gb_load(&on->b, on->coded->b, pb), on->coded->b)
#define GB_STORE_C(p, value) gb_store_c(on, p, *(value), on->coded->z)

/* Templates use it only for verdicts. */
#define GB_CAST_TO_C(to, value) (*(to) = (uint8_t)gb_cast(*(value), on->coded->c, on->coded->z))

struct gb_operand {
    uint64_t bits;
    int64_t i;
    int64_t j;
};

GB_INLINE uint64_t gb_op(const struct coded_algebra *coded, gb_operand a, gb_operand b)
{
    gb_operand x = coded->swap_operands ? b : a;
    gb_operand y = coded->swap_operands ? a : b;
    if (!coded->positional)
        return c_library::algebra::apply_to_values(coded->op, x.bits, y.bits);
    bool swap = coded->swap_indices;
    return c_library::algebra::apply_to_positions(
        coded->op, y.bits, swap ? x.j : x.i, swap ? x.i : x.j, swap ? y.j : y.i, swap ? y.i : y.j);
}

#define GB_OP(z, x, ix, jx, y, iy, jy) \
    (*(z) = (gb_z)gb_op(on->coded, {*(x), (ix), (jx)}, {*(y), (iy), (jy)}))

#define GB_ADD_INTO(z, x, y)                                                                      \
    (*(gb_z *)(z) = (gb_z)c_library::algebra::apply_to_values(on->coded->add, *(const gb_z *)(x), \
                                                              *(const gb_z *)(y)))
#define GB_IDENTITY(sum) (*(gb_z *)(sum) = (gb_z)on->coded->start)
#define GB_TERMINAL(sum) (GB_HAS_TERMINAL && *(const gb_z *)(sum) == (gb_z)on->coded->terminal)

GB_INLINE bool gb_native_add(const struct operands *on, gb_z *place, gb_z term)
{
    if (!on->coded->sums_reals)
        return native_add(place, term);
    if (sizeof(gb_z) == sizeof(float))
        return native_add((float *)place, c_library::algebra::value_of<float>(term));
    return native_add((double *)place, c_library::algebra::value_of<double>(term));
}

#undef GB_NATIVE_ATOMIC_ADD
#define GB_NATIVE_ATOMIC_ADD(place, term) \
    (GB_SUM == SUM_BY_ADD && gb_native_add(on, (gb_z *)(place), *(const gb_z *)(term)))

#endif
