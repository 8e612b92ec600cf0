/* The oracle: every operation as the standard defines it, one position at a time. */
#include "call.h"

struct oracle {
    const struct call *call;
    const struct model *a, *b;  /* transposed as the descriptor asks */
    const struct model *actual; /* or NULL */
};

static struct value scalar_of(const struct call *call, enum role role)
{
    return *model_at(call_model(call, role), 0, 0);
}

static struct value accumulated(struct op accum, const struct value *old, struct value arriving)
{
    return accum.is && old ? op_combine(accum, *old, arriving) : arriving;
}

/* Whether this term, as the whole sum, would give what the library gave. */
static bool explains_actual(const struct oracle *oracle, int64_t i, int64_t j, struct value term)
{
    const struct value *actual = oracle->actual ? model_at(oracle->actual, i, j) : NULL;
    if (!actual)
        return false;
    const struct value *old = model_at(call_model(oracle->call, OUTPUT), i, j);
    struct value written = accumulated(oracle->call->accum, old, term);
    return values_agree(*actual, value_cast(written, actual->type), 0);
}

static void add_term(const struct oracle *oracle, struct model *t, struct entry term)
{
    struct op add = oracle->call->add;
    struct value value = value_cast(term.value, t->type);
    struct value *sum = model_at(t, term.i, term.j);
    if (!sum)
        model_put(t, term.i, term.j, value);
    else if (add.is->types)
        *sum = op_combine(add, *sum, value);
    else if (explains_actual(oracle, term.i, term.j, value))
        *sum = value;
}

static struct value product_of(struct op op, const struct entry *x, const struct entry *y)
{
    return op_apply(op, (struct operands){x->value, y->value, x->i, x->j, y->i, y->j});
}

/* vxm multiplies a row by a matrix, and gives the resulting row as a column. */
static const struct model *multiply(const struct oracle *oracle)
{
    const struct call *call = oracle->call;
    bool turned = call->operation == VXM;
    const struct model *a = model_turned(oracle->a, turned);
    const struct model *b = oracle->b;
    struct groups rows = groups_new(b->count);
    for (int64_t k = 0; k < b->count; k++)
        groups_add(&rows, b->entries[k].i, k);
    struct model *t =
        model_new(call->add.type, turned ? b->width : a->height, turned ? 1 : b->width);
    EACH_ENTRY(x, a)
        for (int64_t k = groups_first(&rows, x->j); k >= 0; k = rows.next[k]) {
            const struct entry *y = &b->entries[k];
            add_term(oracle, t,
                     (struct entry){turned ? y->j : x->i, turned ? 0 : y->j,
                                    product_of(call->op, x, y)});
        }
    return t;
}

static void put_element_wise(const struct oracle *oracle, struct model *t, int64_t i, int64_t j)
{
    const struct call *call = oracle->call;
    const struct value *x = model_at(oracle->a, i, j);
    const struct value *y = model_at(oracle->b, i, j);
    if ((x && y) || call->operation == EWISE_UNION)
        model_put(
            t, i, j,
            op_apply(call->op, (struct operands){x ? *x : scalar_of(call, SCALAR_X),
                                                 y ? *y : scalar_of(call, SCALAR_Y), i, j, i, j}));
    else if (call->operation == EWISE_ADD && (x || y))
        model_put(t, i, j, x ? *x : *y);
}

static const struct model *element_wise(const struct oracle *oracle)
{
    const struct model *a = oracle->a;
    struct model *t = model_new(op_result_type(oracle->call->op), a->height, a->width);
    EACH_ENTRY(x, a)
        put_element_wise(oracle, t, x->i, x->j);
    EACH_ENTRY(y, oracle->b)
        put_element_wise(oracle, t, y->i, y->j);
    return t;
}

static const struct model *apply_or_select(const struct oracle *oracle)
{
    const struct call *call = oracle->call;
    const struct model *a = oracle->a;
    bool selects = call->operation == SELECT;
    struct model *t = model_new(selects ? a->type : op_result_type(call->op), a->height, a->width);
    EACH_ENTRY(x, a) {
        struct entry other = *x;
        if (call->operands[SCALAR_X])
            other.value = scalar_of(call, SCALAR_X);
        struct value z = call->operation == APPLY_FIRST ? product_of(call->op, &other, x)
                                                        : product_of(call->op, x, &other);
        if (!selects || value_is_true(z))
            model_put(t, x->i, x->j, selects ? x->value : z);
    }
    return t;
}

static const struct model *reduce(const struct oracle *oracle)
{
    bool by_rows = oracle->call->operation == REDUCE_ROWS;
    struct model *t = model_new(oracle->call->add.type, by_rows ? oracle->a->height : 1, 1);
    EACH_ENTRY(x, oracle->a)
        add_term(oracle, t, (struct entry){by_rows ? x->i : 0, 0, x->value});
    return t;
}

static const struct model *kronecker(const struct oracle *oracle)
{
    const struct model *a = oracle->a;
    const struct model *b = oracle->b;
    struct op op = oracle->call->op;
    struct model *t = model_new(op_result_type(op), a->height * b->height, a->width * b->width);
    EACH_ENTRY(x, a)
        EACH_ENTRY(y, b)
            model_put(t, x->i * b->height + y->i, x->j * b->width + y->j, product_of(op, x, y));
    return t;
}

/* Where an index stands in a selection: in a list, perhaps several times. */
struct places {
    const struct selection *selection;
    struct groups listed;
};

static struct places places_in(const struct selection *selection)
{
    struct places places = {selection, groups_new(selection->form == LIST ? selection->count : 0)};
    for (int64_t k = 0; selection->form == LIST && k < selection->count; k++)
        groups_add(&places.listed, selected(selection, k), k);
    return places;
}

static int64_t first_place(const struct places *places, int64_t index)
{
    const struct selection *selection = places->selection;
    if (selection->form == LIST)
        return groups_first(&places->listed, index);
    int64_t k = (index - selection->begin) / selection->step;
    return k >= 0 && k < selection->count && selected(selection, k) == index ? k : -1;
}

static int64_t next_place(const struct places *places, int64_t k)
{
    return places->selection->form == LIST ? places->listed.next[k] : -1;
}

static const struct model *submatrix(const struct model *a, const struct selection *row_selection,
                                     const struct selection *column_selection)
{
    struct places rows = places_in(row_selection);
    struct places columns = places_in(column_selection);
    struct model *t = model_new(a->type, row_selection->count, column_selection->count);
    EACH_ENTRY(x, a)
        for (int64_t i = first_place(&rows, x->i); i >= 0; i = next_place(&rows, i))
            for (int64_t j = first_place(&columns, x->j); j >= 0; j = next_place(&columns, j))
                model_put(t, i, j, x->value);
    return t;
}

/* C, with C(rows, columns) replaced by the part. */
static const struct model *with_submatrix(const struct model *c,
                                          const struct selection *row_selection,
                                          const struct selection *column_selection,
                                          const struct model *part)
{
    struct places rows = places_in(row_selection);
    struct places columns = places_in(column_selection);
    struct model *z = model_like(c);
    EACH_ENTRY(x, c)
        if (first_place(&rows, x->i) < 0 || first_place(&columns, x->j) < 0)
            model_put(z, x->i, x->j, x->value);
    EACH_ENTRY(x, part)
        model_put(z, selected(row_selection, x->i), selected(column_selection, x->j), x->value);
    return z;
}

static const struct model *filled(const struct call *call)
{
    const struct model *scalar = call_model(call, SCALAR_X);
    struct model *t = model_new(scalar->type, call->rows.count, call->columns.count);
    for (int64_t i = 0; scalar->count && t->width && i < t->height; i++)
        for (int64_t j = 0; j < t->width; j++)
            model_put(t, i, j, scalar_of(call, SCALAR_X));
    return t;
}

/* Tuples at one position are combined in the order given, in the operator's type. */
static const struct model *built(const struct call *call)
{
    const struct model *c = call_model(call, OUTPUT);
    struct model *t = model_new(call->op.is ? call->op.type : c->type, c->height, c->width);
    for (int64_t k = 0; k < call->update_count; k++) {
        const struct entry *x = &call->updates[k].entry;
        model_put(t, x->i, x->j, accumulated(call->op, model_at(t, x->i, x->j), x->value));
    }
    return t;
}

static const struct model *updated(const struct call *call)
{
    const struct model *c = call_model(call, OUTPUT);
    struct model *t = model_like(c);
    struct model *touched = model_new(BOOL, c->height, c->width);
    for (int64_t k = call->update_count - 1; k >= 0; k--) {
        const struct entry *x = &call->updates[k].entry;
        if (!model_at(touched, x->i, x->j) && !call->updates[k].removes)
            model_put(t, x->i, x->j, x->value);
        model_put(touched, x->i, x->j, value_of_integer(BOOL, true));
    }
    EACH_ENTRY(x, c)
        if (!model_at(touched, x->i, x->j))
            model_put(t, x->i, x->j, x->value);
    return t;
}

static const struct model *compute(const struct call *call, const struct model *actual)
{
    struct oracle oracle = {call, model_turned(call_model(call, INPUT_A), call->transpose_a),
                            model_turned(call_model(call, INPUT_B), call->transpose_b), actual};
    switch (call->operation) {
    case MXM:
    case MXV:
    case VXM:
        return multiply(&oracle);
    case EWISE_ADD:
    case EWISE_MULT:
    case EWISE_UNION:
        return element_wise(&oracle);
    case REDUCE_ROWS:
    case REDUCE_ALL:
        return reduce(&oracle);
    case KRONECKER:
        return kronecker(&oracle);
    case EXTRACT:
    case EXTRACT_COLUMN:
        return submatrix(oracle.a, &call->rows, &call->columns);
    case TRANSPOSE:
    case ASSIGN_ROW:
        return model_turned(oracle.a, true);
    case ASSIGN:
    case ASSIGN_COLUMN:
        return oracle.a;
    case ASSIGN_SCALAR:
        return filled(call);
    case BUILD:
        return built(call);
    case SET_ELEMENTS:
        return updated(call);
    default:
        return apply_or_select(&oracle);
    }
}

const struct model *oracle_compute(const struct call *call)
{
    return compute(call, NULL);
}

struct writing {
    struct op accum;
    const struct model *mask;
    bool structural, complemented, replace;
};

static bool allows(const struct writing *writing, int64_t i, int64_t j)
{
    const struct value *entry = writing->mask ? model_at(writing->mask, i, j) : NULL;
    bool set = !writing->mask || (entry && (writing->structural || value_is_true(*entry)));
    return set != writing->complemented;
}

/* C<M, replace> = accum(C, T). */
static const struct model *written(const struct model *c, const struct model *t,
                                   struct writing writing)
{
    struct model *z = model_like(c);
    EACH_ENTRY(x, c)
        if (allows(&writing, x->i, x->j) ? writing.accum.is != NULL : !writing.replace)
            model_put(z, x->i, x->j, x->value);
    EACH_ENTRY(x, t)
        if (allows(&writing, x->i, x->j))
            model_put(z, x->i, x->j, accumulated(writing.accum, model_at(c, x->i, x->j), x->value));
    return z;
}

static const struct model *subassigned(const struct model *c, const struct selection *rows,
                                       const struct selection *columns, const struct model *t,
                                       struct writing writing)
{
    return with_submatrix(c, rows, columns, written(submatrix(c, rows, columns), t, writing));
}

/* Assign's mask covers all of C, or the whole of the one row or column. */
static const struct model *assigned(const struct call *call, const struct model *t,
                                    struct writing writing)
{
    const struct model *c = call_model(call, OUTPUT);
    if (writing.mask)
        writing.mask = model_turned(writing.mask, call->operation == ASSIGN_ROW);
    if (call->subassign)
        return subassigned(c, &call->rows, &call->columns, t, writing);
    const struct model *z =
        subassigned(c, &call->rows, &call->columns, t, (struct writing){.accum = call->accum});
    struct selection rows = {ALL, .count = c->height, .step = 1};
    struct selection columns = {ALL, .count = c->width, .step = 1};
    if (call->operation == ASSIGN_ROW)
        rows = call->rows;
    if (call->operation == ASSIGN_COLUMN)
        columns = call->columns;
    writing.accum.is = NULL;
    return subassigned(c, &rows, &columns, submatrix(z, &rows, &columns), writing);
}

const struct model *oracle_expect(const struct call *call, const struct model *actual)
{
    struct writing writing = {call->accum, call_model(call, MASK), call->structural,
                              call->complemented, call->replace};
    const struct model *t = compute(call, actual);
    if (call->operation >= ASSIGN && call->operation <= ASSIGN_SCALAR)
        return assigned(call, t, writing);
    return written(call_model(call, OUTPUT), t, writing);
}
