/* From a stored matrix and a reading to the plain matrix that the engine multiplies. */
#include "blas/sparse.h"

#include "base/memory.h"
#include "blas/products.h"

struct forming {
    struct term term;
    struct form *form;
};

GrB_Info term_check(struct term a)
{
    if (a.reading & READ_MIRRORED && a.matrix->height != a.matrix->width)
        return fail(GrB_DIMENSION_MISMATCH, "a %lld x %lld matrix cannot be symmetric or Hermitian",
                    (long long)a.matrix->height, (long long)a.matrix->width);
    return GrB_SUCCESS;
}

static unsigned reading_of_lines(struct term a)
{
    unsigned numbers = a.matrix->field.traits;
    return a.matrix->scheme.storage == STORAGE_CSC ? reading_turned(a.reading, numbers)
                                                   : reading_simplified(a.reading, numbers);
}

unsigned term_line_traits(struct term a)
{
    enum { CACHED_ENTRIES = 1 << 21 }; /* on a mesh of 550,000, prefetching cost 15% */
    return a.matrix->field.traits | a.matrix->line_traits | reading_of_lines(a) |
           (a.matrix->entries > CACHED_ENTRIES ? LINES_UNCACHED : 0U);
}

static struct matrix part_of(struct job *job, const struct matrix *a, unsigned reading,
                             int64_t block)
{
    if ((reading & READ_ALL) == READ_ALL || a->slots == 0)
        return *a;
    size_t scope = job_enter(job);
    struct marking kept = marking_new(job, a->slots);
    struct matrix pattern = matrix_pattern(a);
    struct part_arguments k = {reading & (READ_ALL | READ_BY_BLOCKS), block, kept.marks};
    struct kernel kernel = blas_kernel(k.traits, a->slots);
    kernel.a = &pattern;
    LAUNCH(job, blas_mark_part, &kernel, a->slots, k);
    return matrix_leave(job, scope, matrix_compact(job, a, &kept));
}

static struct matrix conjugate(struct job *job, const struct matrix *a, struct field field)
{
    return matrix_apply(job, a, (struct turned_op){.op = field.conjugate}, NULL);
}

/* The entries of both. Where they meet, B's stays. */
static struct matrix overlay(struct job *job, const struct matrix *a, const struct matrix *b)
{
    return matrix_union(job, a, b, (struct turned_op){0}, a->type);
}

static struct matrix diagonal_of(struct job *job, const struct matrix *like, struct field field,
                                 double value)
{
    int64_t length = smaller(like->height, like->width);
    struct matrix c =
        matrix_new_sparse(job, matrix_shape(field.type, like->height, like->width),
                          &(struct matrix){.format = SPARSE, .row_count = like->height});
    matrix_allocate_entries(job, &c, length);
    struct view view = matrix_view(job, &c);
    for (int64_t i = 0; job_ok(job) && i <= c.height; i++) {
        view.starts[i] = smaller(i, length);
        if (i < length) {
            set_column(&view, i, i);
            store_number(field.traits, view.values, i, number_of(value, 0));
        }
    }
    return c;
}

static struct matrix mirrored(struct job *job, const struct matrix *half, struct field field,
                              bool hermitian)
{
    struct matrix image = matrix_transpose(job, half);
    if (!hermitian)
        return overlay(job, half, &image);
    image = conjugate(job, &image, field);
    struct matrix whole = overlay(job, half, &image);
    whole = matrix_expand_iso(job, &whole);
    whole.values = job_unshared(job, whole.values);
    struct view view = matrix_view(job, &whole);
    for (int64_t i = 0; job_ok(job) && i < whole.height; i++) {
        int64_t p = find_entry(&view, i, i);
        if (p >= 0)
            store_part(field.traits, view.values, 2 * p + 1, 0);
    }
    return whole;
}

struct matrix plus_adjoint(struct job *job, const struct matrix *a, struct field field)
{
    struct matrix image = matrix_transpose(job, a);
    if (field.conjugate)
        image = conjugate(job, &image, field);
    struct matrix sum =
        matrix_union(job, a, &image, (struct turned_op){.op = field.plus->op}, field.type);
    return in_plain_format(job, &sum);
}

/* A triangle's diagonal is at one end of each row. */
static struct matrix with_halved_diagonal(struct job *job, struct matrix a, struct field field)
{
    a = in_plain_format(job, &a);
    a.values = job_copy_in(job, job_read(job, a.values), bytes_for(a.slots, field.type->size));
    struct view view = matrix_view(job, &a);
    for (int64_t i = 0; job_ok(job) && i < a.height; i++) {
        struct span row = stored_row(&view, i);
        if (row.begin == row.end)
            continue;
        int64_t p = sparse_column(&view, row.begin) == i ? row.begin : row.end - 1;
        if (sparse_column(&view, p) == i)
            store_number(field.traits, view.values, p,
                         number_of(load_number(field.traits, view.values, p).re / 2, 0));
    }
    return a;
}

/* D^-1 or D^-1 N, as blocks.c has them. */
static struct matrix factor_by_blocks(struct job *job, struct matrix a, struct term term)
{
    struct field field = term.matrix->field;
    int64_t block = term.matrix->scheme.block;
    a = in_plain_format(job, &a);
    struct matrix inverse = blocks_inverted(job, &a, field, block);
    if (term.reading & READ_INVERTED)
        return inverse;
    struct matrix rest = part_of(job, &a, READ_BELOW | READ_ABOVE | READ_BY_BLOCKS, block);
    return product_of(job, field, &inverse, &rest);
}

static struct matrix matrix_of_term(struct job *job, struct term term)
{
    const struct sparse *stored = term.matrix;
    unsigned reading = stored->has_arrays ? reading_of_lines(term) : term.reading;
    size_t scope = job_enter(job);
    struct matrix a = stored->held.starts ? stored->held : lines_matrix(job, stored);
    a = matrix_leave(job, scope, part_of(job, &a, reading, stored->scheme.block));
    if (reading & READ_MIRRORED)
        a = matrix_leave(job, scope, mirrored(job, &a, stored->field, reading & READ_HERMITIAN));
    if (reading & READ_TRANSPOSED)
        a = matrix_leave(job, scope, matrix_transpose(job, &a));
    if (reading & READ_CONJUGATED)
        a = conjugate(job, &a, stored->field);
    if (reading & READ_HALVED)
        a = with_halved_diagonal(job, a, stored->field);
    if (reading_has_pivot_blocks(reading) && reading & (READ_INVERTED | READ_FOR_SOLVING))
        a = matrix_leave(job, scope, factor_by_blocks(job, a, term));
    if (reading & (READ_UNIT | READ_FOR_SOLVING)) {
        struct matrix diagonal = diagonal_of(job, &a, stored->field, reading & READ_UNIT ? 1 : 0);
        a = overlay(job, &diagonal, &a);
    }
    return in_plain_format(job, &a);
}

static void fill_form(struct job *job, void *context)
{
    const struct forming *forming = context;
    struct form *form = forming->form;
    struct matrix a = matrix_of_term(job, forming->term);
    object_adopt(job, &form->object, &a);
    if (form->reading & READ_FOR_SOLVING)
        schedule_for_host(job, &form->schedule, &a, reading_is_lower(form->reading));
}

static GrB_Info form_new(struct form **made, struct term a)
{
    struct form *form = memory_new(sizeof *form);
    if (!form)
        return GrB_OUT_OF_MEMORY;
    *form = (struct form){.references = 1, .reading = a.reading};
    GrB_Info info = run_on(HOST, blas_call_name(), fill_form, &(struct forming){a, form});
    if (info == GrB_SUCCESS)
        *made = form;
    else
        form_release(form);
    return info;
}

static GrB_Info find_or_keep(struct form **found, struct term a)
{
    struct form *form = a.matrix->forms;
    while (form && form->reading != a.reading)
        form = form->next;
    if (!form) {
        CHECK(form_new(&form, a));
        fork_postpone();
        form->next = a.matrix->forms;
        a.matrix->forms = form;
        fork_allow();
    }
    form->references++;
    *found = form;
    return GrB_SUCCESS;
}

GrB_Info form_acquire(struct form **form, struct term a)
{
    a.reading = reading_simplified(a.reading, a.matrix->field.traits);
    if (a.matrix->loose)
        return form_new(form, a);
    work_lock_take(&a.matrix->lock);
    GrB_Info info = find_or_keep(form, a);
    work_lock_give(&a.matrix->lock);
    return info;
}

void form_release(struct form *form)
{
    if (!form || --form->references > 0)
        return;
    object_drop_transpose(&form->object);
    matrix_release(&form->object.stored);
    schedule_free(&form->schedule);
    memory_free(form);
}
