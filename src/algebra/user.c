/* Users' types and operators. */
#include "algebra/algebra.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "base/text.h"
#include "runtime/buffer.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t id_of(const struct source *source, const uint64_t *facts, size_t bytes)
{
    uint64_t id = XXH64(facts, bytes, 0);
    if (source->name)
        id = XXH64(source->name, strlen(source->name), id);
    return source->text ? XXH64(source->text, strlen(source->text), id) : id;
}

static void source_free(struct source *source)
{
    memory_free((char *)source->name);
    memory_free((char *)source->text);
}

GrB_Info source_set(struct source *source, const char *name, const char *text)
{
    struct source fresh = {name ? memory_copy_string(name) : NULL,
                           text ? memory_copy_string(text) : NULL, 0};
    if ((name && !fresh.name) || (text && !fresh.text)) {
        source_free(&fresh);
        return GrB_OUT_OF_MEMORY;
    }
    source_free(&(struct source){name ? source->name : NULL, text ? source->text : NULL, 0});
    source->name = name ? fresh.name : source->name;
    source->text = text ? fresh.text : source->text;
    return GrB_SUCCESS;
}

/* A name that is not an identifier never reaches generated source. */
static bool is_whole(const struct source *source)
{
    return source->text && source->text[0] && is_c_identifier(source->name);
}

static const char *name_of(const struct handle *handle, const struct source *source,
                           const char *otherwise)
{
    if (handle->name && handle->name[0])
        return handle->name;
    return source->name && source->name[0] ? source->name : otherwise;
}

const char *type_name(const struct type *type)
{
    return name_of(&type->handle, &type->source, "a user's type");
}

const char *op_name(const struct op *op)
{
    return name_of(&op->handle, &op->source, "a user's operator");
}

bool type_has_text(const struct type *type)
{
    return !type || type->code != TYPE_USER || is_whole(&type->source);
}

bool op_has_text(const struct op *op)
{
    return is_whole(&op->source) && type_has_text(op->z) && type_has_text(op->x) &&
           type_has_text(op->y) && type_has_text(op->theta_type);
}

void type_refresh(struct type *type)
{
    uint64_t size = type->size;
    type->source.id = id_of(&type->source, &size, sizeof size);
}

void op_refresh(struct op *op)
{
    uint64_t shape = op->shape;
    op->was_compiled[HOST] = op->was_compiled[DEVICE] = false;
    op->source.id = id_of(&op->source, &shape, sizeof shape);
}

GrB_Info type_new(struct type **type, size_t size, const char *name, const char *text)
{
    struct type *made = memory_new(sizeof *made);
    if (!made)
        return GrB_OUT_OF_MEMORY;
    *made = (struct type){.handle.kind = HANDLE_TYPE, .code = TYPE_USER, .size = size};
    if (source_set(&made->source, name, text) != GrB_SUCCESS) {
        type_free(made);
        return GrB_OUT_OF_MEMORY;
    }
    type_refresh(made);
    tenant_add(&made->tenant, &made->source.id);
    *type = made;
    return GrB_SUCCESS;
}

void type_free(struct type *type)
{
    if (type->holders-- > 0)
        return;
    tenant_remove(&type->tenant);
    source_free(&type->source);
    handle_free(&type->handle);
}

GrB_Info op_new(struct op **op, const struct op *model)
{
    struct op *made = memory_copy(model, sizeof *model);
    if (!made)
        return GrB_OUT_OF_MEMORY;
    made->handle = (struct handle){.kind = model->handle.kind};
    made->source = (struct source){0};
    made->tenant = (struct tenant){0};
    made->holders = 0;
    made->reads_x = model->x != NULL;
    made->reads_y = model->y != NULL;
    made->positional = model->shape == SHAPE_INDEX_UNARY || model->shape == SHAPE_INDEX_BINARY;
    buffer_retain(made->theta);
    if (source_set(&made->source, model->source.name, model->source.text) != GrB_SUCCESS) {
        op_free(made);
        return GrB_OUT_OF_MEMORY;
    }
    op_refresh(made);
    tenant_add(&made->tenant, &made->source.id);
    *op = made;
    return GrB_SUCCESS;
}

static void let_go_of_op(struct op *op)
{
    if (op->holders-- > 0)
        return;
    tenant_remove(&op->tenant);
    buffer_release(op->theta);
    source_free(&op->source);
    handle_free(&op->handle);
}

/* The program may now unload the function, so any holder must make do with the text. */
void op_free(struct op *op)
{
    op->function = NULL;
    let_go_of_op(op);
}

void type_retain(const struct type *type)
{
    if (type && !type->handle.built_in)
        ((struct type *)type)->holders++;
}

void type_release(const struct type *type)
{
    if (type && !type->handle.built_in)
        type_free((struct type *)type);
}

void op_retain(const struct op *op)
{
    if (!op || op->handle.built_in)
        return;
    ((struct op *)op)->holders++;
    type_retain(op->z);
    type_retain(op->x);
    type_retain(op->y);
}

void op_release(const struct op *op)
{
    if (!op || op->handle.built_in)
        return;
    const struct type *types[] = {op->z, op->x, op->y};
    let_go_of_op((struct op *)op);
    for (size_t k = 0; k < LENGTH(types); k++)
        type_release(types[k]);
}
