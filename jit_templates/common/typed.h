/* The vocabulary of a specialised kernel, built on the generated prelude above it.
 *
 * A kernel loads A's values as X and B's as Y, computes in Z, and stores as C. Templates handle a
 * value only through its address, and only with these macros, because in the generic build
 * (prelude.h) its size is known only at run time. `on` names the operands. */
#ifndef COMMON_TYPED_H
#define COMMON_TYPED_H

#define GB_EXPORT(name) GB_VISIBLE
#define GB_PUBLISH(name)

#define GB_IS_GENERIC 0
#define GB_BY_RUNS(attempt) false /* see cpu/runs.h */

/* The lanes that work together on a row, and the loads that each keeps in flight. A generic kernel
 * learns them at run time, so arrays go by their bounds. */
#define GB_MOST_TEAM GB_TEAM
#define GB_MOST_BATCH GB_BATCH

/* The compiler carries these constants through every accessor. */
#define GB_FIX_LAYOUTS(operands)                   \
    if (GB_FIXED_LAYOUTS) {                        \
        (operands).a.layout = GB_LAYOUT_A;         \
        (operands).b.layout = GB_LAYOUT_B;         \
        (operands).c.layout = GB_LAYOUT_C;         \
        (operands).a.value_size = GB_VALUE_SIZE_A; \
        (operands).b.value_size = GB_VALUE_SIZE_B; \
        (operands).c.value_size = GB_VALUE_SIZE_C; \
        (operands).masked = GB_MASKED;             \
    }

/* `kind` is x, y or z. */
#define GB_SIZE(kind) sizeof(gb_##kind)
#define GB_DECLARE_MANY(kind, name, count) gb_##kind name[count]
#define GB_AT(kind, array, p) ((gb_##kind *)(array) + (p))
#define GB_COPY(to, from) (*(gb_z *)(to) = *(const gb_z *)(from))
#define GB_FETCH(kind, to, from) (*(to) = *(const gb_##kind *)(from)) /* a lone value in memory */

#define GB_VALUE(which, p) \
    ((gb_##which *)on->which.values + (on->which.layout & LAYOUT_ISO ? 0 : (p)))

/* Each casts on the way. A load does nothing if the operator ignores that operand. */
#define GB_LOAD_A(x, p) gb_a_to_x(x, GB_VALUE(a, p))
#define GB_LOAD_B(y, p) gb_b_to_y(y, GB_VALUE(b, p))
#define GB_CAST_A(x, stored) gb_a_to_x(x, stored)
#define GB_CAST_B(y, stored) gb_b_to_y(y, stored)
#define GB_MOVE_A(pc, pa) gb_a_to_c(GB_VALUE(c, pc), GB_VALUE(a, pa))
#define GB_MOVE_B(pc, pb) gb_b_to_c(GB_VALUE(c, pc), GB_VALUE(b, pb))
#define GB_CAST_TO_C(to, value) gb_z_to_c((gb_c *)(to), value)
#define GB_STORE_C(p, value) GB_CAST_TO_C(GB_VALUE(c, p), value)

/* z = op(x, y), for x at (ix, jx) and y at (iy, jy). The swaps undo a transposed plan. */
#if GB_SWAP_INDICES
#define GB_OPERAND(value, i, j) value, (GrB_Index)(j), (GrB_Index)(i)
#else
#define GB_OPERAND(value, i, j) value, (GrB_Index)(i), (GrB_Index)(j)
#endif
#if GB_SWAP_OPERANDS
#define GB_OP(z, x, ix, jx, y, iy, jy) \
    gb_op(z, GB_OPERAND(y, iy, jy), GB_OPERAND(x, ix, jx), (gb_theta *)on->theta)
#else
#define GB_OP(z, x, ix, jx, y, iy, jy) \
    gb_op(z, GB_OPERAND(x, ix, jx), GB_OPERAND(y, iy, jy), (gb_theta *)on->theta)
#endif

#define GB_ADD_INTO(z, x, y) gb_add((gb_z *)(z), (gb_z *)(x), (gb_z *)(y))

GB_INLINE void gb_start(void *sum)
{
    const unsigned char bytes[sizeof(gb_z)] = GB_START_BYTES;
    gb_z start;
    memcpy(&start, bytes, sizeof start);
    GB_COPY(sum, &start);
}

GB_INLINE bool gb_is_terminal(const void *sum)
{
    const unsigned char bytes[sizeof(gb_z)] = GB_TERMINAL_BYTES;
    uint64_t differences = 0;
    GB_UNROLL
    for (size_t at = 0; at < sizeof(gb_z); at += 8) {
        uint64_t words[2] = {0, 0};
        size_t length = sizeof(gb_z) - at < 8 ? sizeof(gb_z) - at : 8;
        memcpy(&words[0], bytes + at, length);
        memcpy(&words[1], (const char *)sum + at, length);
        differences |= words[0] ^ words[1];
    }
    return differences == 0;
}

#define GB_IDENTITY(sum) gb_start(sum)
#define GB_TERMINAL(sum) (GB_HAS_TERMINAL && gb_is_terminal(sum))

#endif
