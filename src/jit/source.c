/* Fills in a template's includes, so that the source can be hashed, shown and compiled alone. */
#include "jit/source.h"

#include <string.h>

enum { MAX_INCLUDED = 64 };

static const char include_directive[] = "#include \"";

struct expansion {
    struct text *source;
    struct embedded_file prelude;
    const struct embedded_file *included[MAX_INCLUDED];
    int included_count;
};

static const struct embedded_file *find_file(const struct expansion *expansion, const char *name,
                                             size_t length)
{
    if (strncmp(expansion->prelude.name, name, length) == 0 && !expansion->prelude.name[length])
        return &expansion->prelude;
    for (const struct embedded_file *file = embedded_files; file->name; file++)
        if (strncmp(file->name, name, length) == 0 && !file->name[length])
            return file;
    return NULL;
}

static bool is_first_inclusion(struct expansion *expansion, const struct embedded_file *file)
{
    for (int k = 0; k < expansion->included_count; k++)
        if (expansion->included[k] == file)
            return false;
    if (expansion->included_count < MAX_INCLUDED)
        expansion->included[expansion->included_count++] = file;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the templates' includes */
static void expand(struct expansion *expansion, const struct embedded_file *file)
{
    if (!is_first_inclusion(expansion, file))
        return;
    text_printf(expansion->source, "#line 1 \"%s\"\n", file->name);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        size_t length = strcspn(line, "\n");
        const struct embedded_file *inner = NULL;
        if (strncmp(line, include_directive, sizeof include_directive - 1) == 0) {
            const char *name = line + sizeof include_directive - 1;
            inner = find_file(expansion, name, strcspn(name, "\"\n"));
        }
        if (inner) {
            expand(expansion, inner);
            text_printf(expansion->source, "#line %d \"%s\"", number + 1, file->name);
        } else {
            text_append(expansion->source, line, length);
        }
        text_append(expansion->source, "\n", 1);
        line += length + (line[length] == '\n');
    }
}

GrB_Info write_source(struct text *source, const struct jit_spec *spec, enum side side)
{
    struct text prelude = {0};
    write_prelude(&prelude, spec, side);
    struct expansion expansion = {.source = source, .prelude = {"prelude.h", prelude.chars}};
    const struct embedded_file *file = find_file(&expansion, spec->file, strlen(spec->file));
    bool whole = !prelude.failed;
    const char *dialect = side == DEVICE ? "cuda/dialect.cuh" : "cpu/dialect.h";
    if (file && whole) {
        expand(&expansion, find_file(&expansion, dialect, strlen(dialect)));
        expand(&expansion, file);
    }
    text_free(&prelude);
    if (!file)
        return fail(GrB_INVALID_VALUE, "there is no template named %s", spec->file);
    if (!whole || source->failed)
        return fail(GrB_OUT_OF_MEMORY, "out of host memory while generating a kernel");
    return GrB_SUCCESS;
}
