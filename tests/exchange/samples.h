/* Matrices whose entries follow from a formula, so that any copy of one can be checked. */
#ifndef TESTS_EXCHANGE_SAMPLES_H
#define TESTS_EXCHANGE_SAMPLES_H

#include "support/support.h"

struct sample {
    GrB_Index height;
    GrB_Index width;
    unsigned percent; /* of the positions that hold an entry; below 50, some lines are empty */
    bool iso;
};

bool sample_has(struct sample sample, GrB_Index i, GrB_Index j);
double sample_value(struct sample sample, GrB_Index i, GrB_Index j);
GrB_Index sample_entries(struct sample sample);

/* In GrB_FP64, with a GxB_SPARSITY_CONTROL and a GrB_Orientation. */
GrB_Matrix sample_matrix(struct sample sample, int sparsity, int orientation);

void expect_sample(GrB_Matrix matrix, struct sample sample);

struct stored_sample {
    struct sample sample;
    int sparsity;
    int orientation;
};

/* Each of a few samples in each format and orientation. False once `index` is past the last. */
bool stored_sample(struct stored_sample *stored, size_t index);
GrB_Matrix stored_matrix(struct stored_sample stored);

GrB_Index entries_of(GrB_Matrix matrix);
int32_t property_of(GrB_Matrix matrix, int field);
GrB_Descriptor descriptor_with(int field, int32_t value);

struct blob {
    void *bytes;
    GrB_Index size;
};

struct blob blob_of(GrB_Matrix matrix, int compression);

/* A copy from malloc. */
void *heap_copy(const void *data, size_t bytes);

#endif
