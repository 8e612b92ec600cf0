/* What each built-in operator means, worked out in wider arithmetic than any type's. It shares
 * nothing with the tables in semirings/. */
#ifndef TESTS_API_MEANINGS_H
#define TESTS_API_MEANINGS_H

#include <stdbool.h>
#include <stdint.h>

/* Holds every value of every built-in type exactly. */
typedef long double _Complex number;

enum family { BOOLEAN, SIGNED, UNSIGNED, REAL, COMPLEX };

struct domain {
    enum family family;
    int bits; /* of each part, if complex */
};

struct inputs {
    struct domain domain; /* of x, or of y for an operator that takes any x */
    number x;
    number y;
    int64_t i;
    int64_t j;
};

number number_of(long double real, long double imaginary);

/* The value that a type makes of a number: integers wrap, and reals round. */
number in_domain(struct domain domain, number value);

/* `word` is the middle of the name, as PLUS is of GrB_PLUS_FP32. False if it is not known. */
bool meaning_of(number *z, const char *word, const struct inputs *in);

#endif
