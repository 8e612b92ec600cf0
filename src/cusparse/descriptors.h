/* Reading NVIDIA's own handles and descriptors. Clients make new ones for every call, so nothing is
 * remembered of one. Each function returns the reason for passing the call on, or NULL. */
#ifndef CUSPARSE_DESCRIPTORS_H
#define CUSPARSE_DESCRIPTORS_H

#include "cusparse/libraries.h"

/* Returns from the enclosing function if there is such a reason. */
#define OR_PASS_ON(step)                  \
    do {                                  \
        const char *step_reason = (step); \
        if (step_reason)                  \
            return step_reason;           \
    } while (0)

/* `call` has its name and its scalars. */
const char *read_call(struct guest_call *call, cusparseHandle_t handle, cudaDataType type);

/* Only a result may have no entries, or no arrays yet. */
const char *read_result(struct guest_csr *csr, cusparseConstSpMatDescr_t a, cudaDataType type);
const char *read_csr(struct guest_csr *csr, cusparseConstSpMatDescr_t a, cusparseOperation_t op,
                     cudaDataType type);

const char *read_dense(struct guest_dense *dense, cusparseConstDnMatDescr_t a,
                       cusparseOperation_t op, cudaDataType type);

/* A result's descriptor must learn its count of entries. The first says whether it can. */
const char *find_entry_count(void);
void set_entry_count(cusparseSpMatDescr_t c, int64_t entries);

#endif
