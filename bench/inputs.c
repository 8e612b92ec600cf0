#include "inputs.h"

#include "engines/graphblas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1, LEAST_SCALE = 5, LEAST_SIDE = 3, LEAST_SIZE = 64 };

static const char *const family_names[] = {
    [KRON] = "kron",
    [URAND] = "urand",
    [LAP3D] = "lap3d",
    [GRID2D] = "grid2d",
    [SCATTERED] = "scattered",
    [BANDED] = "banded",
    [WIDE] = "wide",
    [TALL] = "tall",
    [ONE_DENSE_ROW] = "one-dense-row",
    [MOSTLY_EMPTY] = "mostly-empty",
    [HYPERSPARSE] = "hypersparse",
    [LONG_ROWS] = "long-rows",
    [TWO_PER_ROW] = "two-per-row",
};

static struct input {
    struct source source;
    struct tuples tuples;
    struct input *next;
} * inputs;

struct source source_shrunk(struct source source, int steps)
{
    int64_t size = source.size;
    if (source.family == KRON || source.family == URAND)
        size = larger(size - steps, LEAST_SCALE);
    else if (source.family == LAP3D)
        size = larger(llround((double)size / exp2(steps / 3.0)), LEAST_SIDE);
    else if (source.family == GRID2D)
        size = larger(size >> steps / 2, LEAST_SIDE);
    else if (source.family == LONG_ROWS || source.family == TWO_PER_ROW)
        size = larger(size >> steps / 2, LEAST_SIZE);
    else
        size = larger(size >> steps, LEAST_SIZE);
    source.size = smaller(source.size, size);
    return source;
}

bool sources_are_related(struct source a, struct source b)
{
    return a.family == b.family && a.size == b.size && a.path == b.path;
}

void source_describe(struct source source, char *text, size_t capacity)
{
    static const char *const forms[] = {"", ", lower triangle", ", by degree", ", shuffled"};
    if (source.family == FROM_FILE)
        snprintf(text, capacity, "%s%s", source.path, forms[source.form]);
    else
        snprintf(text, capacity, "%s:%lld%s", family_names[source.family], (long long)source.size,
                 forms[source.form]);
}

/* On the CPU, so that a fault on the GPU costs only the rows that meet it. */
static bool make_with_weft(struct tuples *tuples, struct source source)
{
    struct graphblas *weft = graphblas_enter(WEFT_LIBRARY);
    char name[MESSAGE_BYTES];
    source_describe(source, name, sizeof name);
    weft_input input = {0};
    weft_set_backend(WEFT_BACKEND_CPU);
    GrB_Info info = source.family == FROM_FILE
                        ? weft_read(&input, source.path, &(weft_read_options){.seed = SEED})
                        : weft_generate(&input.matrix, name, SEED);
    bool made = graphblas_succeeded(weft, name, info) && matrix_tuples(weft, tuples, input.matrix);
    weft_input_free(&input);
    return made;
}

static const struct tuples *recall(struct source source)
{
    for (struct input *input = inputs; input; input = input->next)
        if (sources_are_related(input->source, source) && input->source.form == source.form)
            return &input->tuples;
    return NULL;
}

static const struct tuples *remember(struct source source, struct tuples tuples)
{
    tuples_randomize(&tuples);
    struct input *input = allocate(1, sizeof *input);
    *input = (struct input){source, tuples, inputs};
    inputs = input;
    return &input->tuples;
}

const struct tuples *input_as_given(struct source source)
{
    source.form = AS_GIVEN;
    const struct tuples *known = recall(source);
    if (known)
        return known;
    if (source.family >= SCATTERED)
        return remember(source, shape_of(source.family, source.size));
    struct tuples tuples = {0};
    if (make_with_weft(&tuples, source) && (tuples.count > 0 || fail("the matrix has no entries")))
        return remember(source, tuples);
    tuples_free(&tuples);
    return NULL;
}

const struct tuples *input_of(struct source source)
{
    const struct tuples *known = recall(source);
    if (known)
        return known;
    const struct tuples *given = input_as_given(source);
    if (!given || source.form == AS_GIVEN)
        return given;
    struct tuples formed;
    return form_of(&formed, given, source.form) ? remember(source, formed) : NULL;
}

void inputs_keep_only(bool (*is_wanted)(struct source source, const void *context),
                      const void *context)
{
    for (struct input **link = &inputs; *link;) {
        struct input *input = *link;
        if (is_wanted(input->source, context)) {
            link = &input->next;
            continue;
        }
        *link = input->next;
        tuples_free(&input->tuples);
        free(input);
    }
}
