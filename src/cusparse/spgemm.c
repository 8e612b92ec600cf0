/* SpGEMM. A program asks for the size of a first workspace, and from then on cuSPARSE could not
 * take over. So Weft forms the whole product in that first call, and passes it on if anything
 * fails. `compute` forms it again only if an operand has changed, and `copy` writes it out. */
#include "cusparse/descriptors.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Weft needs no workspace, but a program tells a query from a call by whether it has one. */
enum { TOKEN_BYTES = 256 };

/* Measured on an H200 against cuSPARSE 12.6, which has a quick way for rows with few products. */
enum { LEAST_PRODUCTS = 1 << 20, LEAST_ROW_PRODUCTS = 512 };

/* A plan whose calls are Weft's. */
struct taken {
    struct taken *next;
    cusparseSpGEMMDescr_t plan;
    const struct guest_layer *weft;
    struct guest_product product;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct taken *all_taken;

static struct taken *find_taken(cusparseSpGEMMDescr_t plan, bool removes)
{
    pthread_mutex_lock(&lock);
    struct taken **link = &all_taken;
    while (*link && (*link)->plan != plan)
        link = &(*link)->next;
    struct taken *found = *link;
    if (found && removes)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

static void give_up(cusparseSpGEMMDescr_t plan)
{
    struct taken *taken = find_taken(plan, true);
    if (taken)
        taken->weft->forget(&taken->product);
    free(taken);
}

struct request {
    struct guest_call call;
    struct guest_csr a;
    struct guest_csr b;
    struct guest_csr c;
};

static const char *read_request(struct request *request, const char *name, SPGEMM_PARAMETERS)
{
    *request = (struct request){.call = {name, .alpha = alpha, .beta = beta}};
    if (!plan || (algorithm != CUSPARSE_SPGEMM_DEFAULT && algorithm != CUSPARSE_SPGEMM_ALG1))
        return "the program asks for another algorithm";
    OR_PASS_ON(read_call(&request->call, handle, type));
    OR_PASS_ON(read_csr(&request->a, a, op_a, type));
    OR_PASS_ON(read_csr(&request->b, b, op_b, type));
    OR_PASS_ON(read_result(&request->c, c, type));
    if (request->a.columns != request->b.rows || request->a.rows != request->c.rows ||
        request->b.columns != request->c.columns)
        return "the shapes do not agree";
    return request->a.wide_offsets == request->c.wide_offsets ? NULL : "the index widths are mixed";
}

static const char *take_over(const struct request *request, cusparseSpGEMMDescr_t plan)
{
    struct taken made = {.plan = plan, .product = {request->a, request->b, .entries = -1}};
    OR_PASS_ON(find_entry_count());
    OR_PASS_ON(find_weft(&made.weft));
    OR_PASS_ON(made.weft->form(&request->call, &made.product));
    struct taken *taken = malloc(sizeof *taken);
    if (!taken) {
        made.weft->forget(&made.product);
        return "out of memory";
    }
    pthread_mutex_lock(&lock);
    made.next = all_taken;
    *taken = made;
    all_taken = taken;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static const char too_light[] = "Weft is no faster at this size";

static bool repays(double products, const struct guest_csr *a)
{
    return products >= LEAST_PRODUCTS && products >= LEAST_ROW_PRODUCTS * (double)a->rows;
}

/* `products` is their count, or else ESTIMATE or ANY. */
enum { ESTIMATE = -1, ANY = -2 };

static const char *try_taking(const char *name, int64_t products, SPGEMM_PARAMETERS)
{
    struct request request;
    OR_PASS_ON(read_request(&request, name, PRODUCT_ARGUMENTS, plan));
    double estimate =
        (double)request.a.entries * (double)request.b.entries / (double)request.b.rows;
    if (products != ANY && !request.call.insists &&
        !repays(products == ESTIMATE ? estimate : (double)products, &request.a))
        return too_light;
    return take_over(&request, plan);
}

static bool is_short_of_memory(cusparseStatus_t status)
{
    return status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES ||
           status == CUSPARSE_STATUS_ALLOC_FAILED;
}

static cusparseStatus_t answer(size_t *bytes, const void *buffer)
{
    if (!buffer)
        *bytes = TOKEN_BYTES;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_workEstimation(SPGEMM_PARAMETERS, size_t *bytes, void *buffer)
{
    const char *reason = NULL;
    if (bytes && !buffer) {
        give_up(plan);
        reason = try_taking(__func__, ESTIMATE, PRODUCT_ARGUMENTS, plan);
    }
    if (bytes && find_taken(plan, false))
        return answer(bytes, buffer);
    cusparseStatus_t status =
        PASS_ON(SpGEMM_workEstimation, reason, PRODUCT_ARGUMENTS, plan, bytes, buffer);
    bool rescues =
        bytes && is_short_of_memory(status) && !try_taking(__func__, ANY, PRODUCT_ARGUMENTS, plan);
    return rescues ? answer(bytes, buffer) : status;
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t plan, int64_t *count)
{
    const struct taken *taken = find_taken(plan, false);
    if (!taken || !count)
        return PASS_ON(SpGEMM_getNumProducts, NULL, plan, count);
    *count = taken->product.multiplications;
    return CUSPARSE_STATUS_SUCCESS;
}

/* A status has no room for the cause. */
static cusparseStatus_t refuse(const char *routine, const char *reason, cusparseStatus_t status)
{
    if (cusparse()->traces)
        fprintf(stderr, "weft: %s failed: %s\n", routine, reason);
    return status;
}

/* By now cuSPARSE has counted the products, of which skewed rows may have far more than estimated.
 */
static cusparseStatus_t size_or_take_over(SPGEMM_PARAMETERS, size_t *bytes)
{
    static const char name[] = "cusparseSpGEMM_compute";
    int64_t products = 0;
    if (plan && !cusparse()->refusal && !cusparse()->SpGEMM_getNumProducts(plan, &products) &&
        products > 0 && !try_taking(name, products, PRODUCT_ARGUMENTS, plan))
        return answer(bytes, NULL);
    cusparseStatus_t status = PASS_ON(SpGEMM_compute, NULL, PRODUCT_ARGUMENTS, plan, bytes, NULL);
    bool rescues = is_short_of_memory(status) && !try_taking(name, ANY, PRODUCT_ARGUMENTS, plan);
    return rescues ? answer(bytes, NULL) : status;
}

cusparseStatus_t cusparseSpGEMM_compute(SPGEMM_PARAMETERS, size_t *bytes, void *buffer)
{
    struct taken *taken = find_taken(plan, false);
    if (bytes && !buffer)
        return taken ? answer(bytes, buffer) : size_or_take_over(PRODUCT_ARGUMENTS, plan, bytes);
    if (!taken || !bytes)
        return PASS_ON(SpGEMM_compute, NULL, PRODUCT_ARGUMENTS, plan, bytes, buffer);
    struct request request;
    const char *reason = read_request(&request, __func__, PRODUCT_ARGUMENTS, plan);
    if (reason)
        return refuse(__func__, reason, CUSPARSE_STATUS_INVALID_VALUE);
    taken->product.a = request.a;
    taken->product.b = request.b;
    if ((reason = taken->weft->form(&request.call, &taken->product)))
        return refuse(__func__, reason, CUSPARSE_STATUS_EXECUTION_FAILED);
    set_entry_count(c, taken->product.entries);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_copy(SPGEMM_PARAMETERS)
{
    struct taken *taken = find_taken(plan, false);
    if (!taken)
        return PASS_ON(SpGEMM_copy, NULL, PRODUCT_ARGUMENTS, plan);
    struct request request;
    const char *reason = read_request(&request, __func__, PRODUCT_ARGUMENTS, plan);
    if (reason)
        return refuse(__func__, reason, CUSPARSE_STATUS_INVALID_VALUE);
    reason = taken->weft->deliver(&request.call, &taken->product, &request.c);
    return reason ? refuse(__func__, reason, CUSPARSE_STATUS_EXECUTION_FAILED)
                  : CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t plan)
{
    give_up(plan);
    return PASS_ON(SpGEMM_destroyDescr, NULL, plan);
}
