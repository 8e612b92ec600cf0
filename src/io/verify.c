#include "io/verify.h"

#include "base/memory.h"
#include "base/random.h"
#include "io/assemble.h"
#include "ops/distributed/team.h"
#include "runtime/cpu/threads.h"

#include <math.h>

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

static double as_double(const void *values, const struct type *type, int64_t k)
{
    if (type->code == TYPE_INT64)
        return (double)((const int64_t *)values)[k];
    double value;
    cast_value(&value, &built_in_types[TYPE_FP64], (const char *)values + (size_t)k * type->size,
               type);
    return value;
}

static double half_range(const struct type *type)
{
    return ldexp(1, 8 * (int)type->size - 1);
}

/* Entries in order do not repeat. */
static bool may_wrap(const struct entry_list *list)
{
    if (list->type->code == TYPE_BOOL || list->type->code > TYPE_UINT64 ||
        tuples_of(list).axis_in_order != NO_AXIS)
        return false;
    double total = 0;
    for (int64_t k = 0; k < list->count; k++)
        total += fabs(as_double(list->values, list->type, k));
    return total >= half_range(list->type) / 2;
}

static GrB_Info assemble_doubles(struct object **object, const struct entry_list *list)
{
    struct entry_list copy = {.type = &built_in_types[TYPE_FP64],
                              .wide = list->wide,
                              .mirrored = list->mirrored,
                              .height = list->height,
                              .width = list->width};
    GrB_Info info = entry_list_reserve(&copy, list->count);
    for (; info == GrB_SUCCESS && copy.count < list->count; copy.count++) {
        for (int axis = 0; axis < 2; axis++)
            entry_list_set_index(&copy, axis, copy.count, entry_list_index(list, axis, copy.count));
        ((double *)copy.values)[copy.count] = as_double(list->values, list->type, copy.count);
    }
    if (info == GrB_SUCCESS)
        info = assemble(object, &copy, NULL, true);
    entry_list_free(&copy);
    return info;
}

/* A sum that has wrapped is a whole range away from the same sum in doubles. */
static void compare_sums(struct job *job, void *context)
{
    struct object **sums = context;
    struct matrix lists[2];
    const void *values[2];
    for (int k = 0; k < 2; k++) {
        lists[k] = matrix_tuples(job, &sums[k]->stored).values;
        values[k] = job_read(job, lists[k].values);
    }
    for (int64_t p = 0; p < lists[0].slots && job_ok(job); p++) {
        double exact = as_double(values[1], lists[1].type, lists[1].iso ? 0 : p);
        if (fabs(as_double(values[0], lists[0].type, lists[0].iso ? 0 : p) - exact) >
            half_range(lists[0].type))
            job_fail(job, GrB_INVALID_VALUE,
                     "repeated entries add up to %.17g, which %s cannot hold; give the file a "
                     "wider type",
                     exact, type_name(lists[0].type));
    }
}

GrB_Info assemble_without_wrapping(struct object **object, struct entry_list *list)
{
    if (!may_wrap(list))
        return assemble(object, list, NULL, true);
    GrB_Info info;
    struct object *sums[2] = {0};
    TRY(assemble_doubles(&sums[1], list));
    TRY(assemble(&sums[0], list, NULL, true));
    TRY(run_on(HOST, "read", compare_sums, sums));
    *object = sums[0];
    sums[0] = NULL;
done:
    for (int k = 0; k < 2; k++)
        if (sums[k])
            object_free(sums[k]);
    return info;
}
