#include "table.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void give_up(const char *problem, const char *subject)
{
    fprintf(stderr, "algebra tables: %s: %s\n", problem, subject);
    exit(EXIT_FAILURE);
}

char *format(const char *pattern, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        give_up("out of memory", pattern);
    return text;
}

/* The last of `most` cells takes the rest of the line. */
static struct row split_up_to(const char *line, const char *separators, int most)
{
    struct row row = {0};
    for (line += strspn(line, separators); *line; line += strspn(line, separators)) {
        size_t length = strcspn(line, row.count + 1 == most ? "\n" : separators);
        row.cells[row.count++] = format("%.*s", (int)length, line);
        line += length;
    }
    return row;
}

struct row split(const char *list, const char *separators)
{
    return split_up_to(list, separators, MAX_CELLS);
}

const struct table *read_table(const char *folder, const char *name, int columns)
{
    struct table *table = calloc(1, sizeof *table);
    FILE *file = fopen(format("%s/%s", folder, name), "r");
    if (!table || !file)
        give_up("cannot read", name);
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        if (line[0] == '#' || line[0] == '\n')
            continue;
        struct row row = split_up_to(line, " \n", columns);
        if (row.count != columns || table->count == MAX_ROWS)
            give_up("a row does not fit its table", line);
        table->rows[table->count++] = row;
    }
    fclose(file);
    return table;
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

char *replace(const char *text, const char *from, const char *to)
{
    char *done = format("%s", "");
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        done = format("%s%.*s%s", done, (int)(found - text), text, to);
    return format("%s%s", done, text);
}

char *lower_case(const char *text)
{
    char *lower = format("%s", text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower(*c);
    return lower;
}

bool type_is_in(const struct row *type, const char *set)
{
    struct row members = split(set, ",");
    for (int k = 0; k < members.count; k++)
        if (same(members.cells[k], type->cells[TYPE_NAME]) ||
            mentions(type->cells[TYPE_GROUPS], members.cells[k]))
            return true;
    return false;
}

char *expand(const char *text, const struct row *type)
{
    const char *name = type->cells[TYPE_NAME];
    const char *const substitutions[][2] = {
        {"G?B", type_is_in(type, "complex") ? "GxB"
                : type_is_in(type, "half")  ? "WEFT"
                                            : "GrB"},
        {"$N", name},
        {"$T", type->cells[TYPE_C]},
        {"$U", type->cells[TYPE_WRAPS]},
        {"$MIN", type->cells[TYPE_LEAST]},
        {"$MAX", type->cells[TYPE_GREATEST]},
        {"$BITS", name + strcspn(name, "0123456789")},
        {"$f", same(type->cells[TYPE_LIBM], "f") ? "f" : ""},
    };
    char *expanded = format("%s", text);
    for (size_t k = 0; k < sizeof substitutions / sizeof *substitutions; k++)
        expanded = replace(expanded, substitutions[k][0], substitutions[k][1]);
    return expanded;
}

static bool is_in_word(char c)
{
    return isalnum(c) || c == '_';
}

bool mentions(const char *expression, const char *variable)
{
    for (const char *at = expression; (at = strstr(at, variable)); at++)
        if ((at == expression || !is_in_word(at[-1])) && !is_in_word(at[strlen(variable)]))
            return true;
    return false;
}
