/* Checking what a cloud or a table reads as. */
#ifndef TESTS_TABLES_H
#define TESTS_TABLES_H

#include "io/files.h"

/* A file, which may hold NUL bytes; and what it reads as, or words of its refusal. */
struct table_case {
    const char *bytes;
    size_t count;
    const char *outcome;
    weft_table_options options;
};

#define CASE(literal, ...)                                                       \
    {                                                                            \
        .bytes = (literal), .count = sizeof(literal) - 1, .outcome = __VA_ARGS__ \
    }

/* Columns are given as "name=1,2 other='a','b'". */
void check_table_reads(const char *name, const weft_table_options *options, const char *columns);
void check_table_refused(const char *name, const weft_table_options *options, const char *words);

#define CHECK_CASES(check, name, cases)                                             \
    for (size_t k = 0; k < COUNT_OF(cases); k++)                                    \
    check(put_bytes(name, (cases)[k].bytes, (cases)[k].count), &(cases)[k].options, \
          (cases)[k].outcome)

#endif
