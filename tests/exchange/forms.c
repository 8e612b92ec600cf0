#include "forms.h"

/* Each form's arguments. `AT` is & for the calls that fill them in, and else nothing. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SPARSE(AT) \
    &u->p, &u->i, &u->x, AT u->p_size, AT u->i_size, AT u->x_size, AT u->iso, AT u->jumbled
#define HYPER(AT)                                                                                  \
    &u->p, &u->h, &u->i, &u->x, AT u->p_size, AT u->h_size, AT u->i_size, AT u->x_size, AT u->iso, \
        AT u->count, AT u->jumbled
#define LIST(AT) &u->i, &u->x, AT u->i_size, AT u->x_size, AT u->iso, AT u->count, AT u->jumbled
#define BITMAP(AT) &u->b, &u->x, AT u->b_size, AT u->x_size, AT u->iso, AT u->count
#define FULL(AT) &u->x, AT u->x_size, AT u->iso

/* The cases of a switch on the form, given the arguments that come before the arrays. */
#define CALL_FORMS(verb, AT, MATRIX, VECTOR, descriptor)                    \
    case CSR:                                                               \
        return GxB_Matrix_##verb##_CSR(MATRIX, SPARSE(AT), descriptor);     \
    case CSC:                                                               \
        return GxB_Matrix_##verb##_CSC(MATRIX, SPARSE(AT), descriptor);     \
    case HYPER_CSR:                                                         \
        return GxB_Matrix_##verb##_HyperCSR(MATRIX, HYPER(AT), descriptor); \
    case HYPER_CSC:                                                         \
        return GxB_Matrix_##verb##_HyperCSC(MATRIX, HYPER(AT), descriptor); \
    case BITMAP_R:                                                          \
        return GxB_Matrix_##verb##_BitmapR(MATRIX, BITMAP(AT), descriptor); \
    case BITMAP_C:                                                          \
        return GxB_Matrix_##verb##_BitmapC(MATRIX, BITMAP(AT), descriptor); \
    case FULL_R:                                                            \
        return GxB_Matrix_##verb##_FullR(MATRIX, FULL(AT), descriptor);     \
    case FULL_C:                                                            \
        return GxB_Matrix_##verb##_FullC(MATRIX, FULL(AT), descriptor);     \
    case VECTOR_CSC:                                                        \
        return GxB_Vector_##verb##_CSC(VECTOR, LIST(AT), descriptor);       \
    case VECTOR_BITMAP:                                                     \
        return GxB_Vector_##verb##_Bitmap(VECTOR, BITMAP(AT), descriptor);  \
    default:                                                                \
        return GxB_Vector_##verb##_Full(VECTOR, FULL(AT), descriptor);
/* NOLINTEND(bugprone-macro-parentheses) */

#define SEVERAL(...) __VA_ARGS__

GrB_Info pack_form(GrB_Matrix matrix, struct unpacked *u, GrB_Descriptor descriptor)
{
    switch (u->form) {
        CALL_FORMS(pack, , matrix, (GrB_Vector)matrix, descriptor)
    }
}

GrB_Info import_form(GrB_Matrix *matrix, struct unpacked *u)
{
    switch (u->form) {
        CALL_FORMS(import, , SEVERAL(matrix, u->type, u->height, u->width),
                   SEVERAL((GrB_Vector *)matrix, u->type, u->height), NULL)
    }
}

GrB_Info unpack_form(GrB_Matrix matrix, struct unpacked *u)
{
    switch (u->form) {
        CALL_FORMS(unpack, &, matrix, (GrB_Vector)matrix, NULL)
    }
}

GrB_Info export_form(GrB_Matrix *matrix, struct unpacked *u)
{
    switch (u->form) {
        CALL_FORMS(export, &, SEVERAL(matrix, &u->type, &u->height, &u->width),
                   SEVERAL((GrB_Vector *)matrix, &u->type, &u->height), NULL)
    }
}

bool form_can_hold(enum form form, struct sample sample)
{
    bool full = form == FULL_R || form == FULL_C || form == VECTOR_FULL;
    return (form < VECTOR_CSC || sample.width == 1) &&
           (!full || sample_entries(sample) == sample.height * sample.width);
}

static GrB_Index line_start(const struct unpacked *u, GrB_Index line, GrB_Index length)
{
    if (u->p)
        return u->p[line];
    return line * (u->i ? u->count : length);
}

void expect_unpacked(const struct unpacked *u, struct sample sample)
{
    bool by_column = u->form % 2 || u->form >= VECTOR_CSC;
    GrB_Index length = by_column ? sample.height : sample.width;
    GrB_Index lines = u->h ? u->count : by_column ? sample.width : sample.height;
    GrB_Index slots = line_start(u, lines, length);
    GrB_Index entries = 0;
    cr_assert_geq(u->x_size, (u->iso ? 1 : slots) * sizeof(double));
    cr_assert(!u->i || u->i_size >= slots * sizeof *u->i);
    for (GrB_Index k = 0; k < lines; k++) {
        GrB_Index first = line_start(u, k, length);
        for (GrB_Index p = first; p < line_start(u, k + 1, length); p++) {
            if (u->b && !u->b[p])
                continue;
            GrB_Index major = u->h ? u->h[k] : k;
            GrB_Index minor = u->i ? u->i[p] : p - first;
            GrB_Index i = by_column ? minor : major;
            GrB_Index j = by_column ? major : minor;
            if (!sample_has(sample, i, j) || (u->i && p > first && u->i[p - 1] >= minor) ||
                ((double *)u->x)[u->iso ? 0 : p] != sample_value(sample, i, j))
                cr_assert_fail("form %d is wrong in slot %" PRIu64, u->form, p);
            entries++;
        }
    }
    cr_assert_eq(entries, sample_entries(sample));
    cr_assert(!u->b || u->count == entries);
}
