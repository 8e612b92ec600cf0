#include "io/symmetry.h"

#include "base/random.h"
#include "io/text/span.h"
#include "ops/distributed/team.h"
#include "runtime/cpu/threads.h"

enum { TASK_ROWS = 1024 };

struct balance {
    const struct object *object;
    struct matrix a;
    const int64_t *starts;
    const int64_t *rows; /* NULL unless it is hypersparse */
    const void *columns;
    const char *values;
    size_t value_size; /* 0 if values do not count */
    _Atomic uint64_t sum;
};

/* An entry above the diagonal adds its hash, and its image below takes that away. */
static void weigh_rows(const void *context, int64_t task, int worker)
{
    (void)worker;
    struct balance *balance = (struct balance *)context;
    size_t size = balance->value_size;
    uint64_t sum = 0;
    for (int64_t r = task * TASK_ROWS; r < smaller(balance->a.row_count, (task + 1) * TASK_ROWS);
         r++) {
        int64_t i = balance->rows ? balance->rows[r] : r;
        for (int64_t p = balance->starts[r]; p < balance->starts[r + 1]; p++) {
            int64_t j = balance->a.wide ? ((const int64_t *)balance->columns)[p]
                                        : ((const uint32_t *)balance->columns)[p];
            uint64_t seed = (uint64_t)smaller(i, j) * 0xd6e8feb86659fd93U;
            if (size) {
                const char *value = balance->values + (balance->a.iso ? 0 : (size_t)p * size);
                seed += hash_of_span((struct span){value, value + size});
            }
            sum += random_at(seed, (uint64_t)larger(i, j)) * (uint64_t)((i < j) - (i > j));
        }
    }
    balance->sum += sum;
}

static void weigh_matrix(struct job *job, void *context)
{
    struct balance *balance = context;
    const struct matrix *a = &balance->a;
    balance->a = matrix_as_sparse(job, &balance->object->stored);
    balance->starts = job_read(job, a->starts);
    balance->rows = a->format == HYPERSPARSE ? job_read(job, a->rows) : NULL;
    balance->columns = job_read(job, a->columns);
    balance->values = balance->value_size ? job_read(job, a->values) : NULL;
    if (job_ok(job))
        run_tasks(weigh_rows, balance, divide_up(a->row_count, TASK_ROWS), threads_for(a->slots));
}

GrB_Info check_mirrored(bool *mirrored, struct object *object, bool with_values)
{
    CHECK(object_finish(object));
    const struct matrix *a = &object->stored;
    /* One rank's block may be iso where another's is not. */
    bool values_count = with_values && (!a->iso || is_distributed(object));
    struct balance balance = {.object = object, .value_size = values_count ? a->type->size : 0};
    if (a->format != FULL || balance.value_size)
        CHECK(run_on(HOST, "read", weigh_matrix, &balance));
    int64_t sum = (int64_t)balance.sum;
    if (is_distributed(object))
        CHECK(team_sum(&sum));
    *mirrored = a->height == a->width && sum == 0;
    return GrB_SUCCESS;
}
