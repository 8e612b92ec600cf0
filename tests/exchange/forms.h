/* The eleven forms of pack, unpack, import and export behind one signature each. */
#ifndef TESTS_EXCHANGE_FORMS_H
#define TESTS_EXCHANGE_FORMS_H

#include "samples.h"

enum form {
    CSR,
    CSC,
    HYPER_CSR,
    HYPER_CSC,
    BITMAP_R,
    BITMAP_C,
    FULL_R,
    FULL_C,
    VECTOR_CSC,
    VECTOR_BITMAP,
    VECTOR_FULL,
    FORMS
};

struct unpacked {
    enum form form;
    GrB_Type type;
    GrB_Index height;
    GrB_Index width;
    GrB_Index *p;
    GrB_Index *h;
    GrB_Index *i;
    int8_t *b;
    void *x;
    GrB_Index p_size;
    GrB_Index h_size;
    GrB_Index i_size;
    GrB_Index b_size;
    GrB_Index x_size;
    GrB_Index count;
    bool iso;
    bool jumbled;
};

bool form_can_hold(enum form form, struct sample sample);

GrB_Info pack_form(GrB_Matrix matrix, struct unpacked *u, GrB_Descriptor descriptor);
GrB_Info import_form(GrB_Matrix *matrix, struct unpacked *u);
GrB_Info unpack_form(GrB_Matrix matrix, struct unpacked *u);
GrB_Info export_form(GrB_Matrix *matrix, struct unpacked *u);

/* Reads the arrays without the library. */
void expect_unpacked(const struct unpacked *u, struct sample sample);

#endif
