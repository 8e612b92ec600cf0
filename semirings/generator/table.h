/* Reading the algebra's tables. The generator is short-lived: it frees nothing, and exits on error.
 */
#ifndef GENERATOR_TABLE_H
#define GENERATOR_TABLE_H

#include <stdbool.h>

enum { MAX_CELLS = 16, MAX_ROWS = 256 };

struct row {
    const char *cells[MAX_CELLS];
    int count;
};

struct table {
    struct row rows[MAX_ROWS];
    int count;
};

/* The columns of types.txt. A type is its row there. */
enum {
    TYPE_NAME,
    TYPE_C,
    TYPE_WRAPS,
    TYPE_LEAST,
    TYPE_GREATEST,
    TYPE_LIBM,
    TYPE_TWIN,
    TYPE_GROUPS,
    TYPE_COLUMNS
};

_Noreturn void give_up(const char *problem, const char *subject);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

const struct table *read_table(const char *folder, const char *name, int columns);
struct row split(const char *list, const char *separators);
bool same(const char *a, const char *b);
char *replace(const char *text, const char *from, const char *to);
char *lower_case(const char *text);

bool type_is_in(const struct row *type, const char *set);

/* Fills in $N, $T and the rest. */
char *expand(const char *text, const struct row *type);

/* Whether an expression uses the variable. */
bool mentions(const char *expression, const char *variable);

#endif
