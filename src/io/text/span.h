/* Pieces of a text that stays where it is: lines, words and the fields of a table. */
#ifndef IO_TEXT_SPAN_H
#define IO_TEXT_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    const char *end;
};

static inline struct span span_of(const char *string)
{
    return (struct span){string, string + strlen(string)};
}

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(struct span span)
{
    return span.at == span.end;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline void skip_blanks(struct span *span)
{
    while (span->at < span->end && is_blank(*span->at))
        span->at++;
}

/* Takes the first line off a text that is not empty and ends with a line feed. */
static inline struct span take_line(struct span *text)
{
    struct span line = {text->at, memchr(text->at, '\n', span_length(*text))};
    text->at = line.end + 1;
    return line;
}

/* Takes the next run of characters that are not blank. It is empty at the end of the line. */
static inline struct span take_word(struct span *line)
{
    skip_blanks(line);
    const char *first = line->at;
    while (line->at < line->end && !is_blank(*line->at))
        line->at++;
    return (struct span){first, line->at};
}

static inline bool is_blank_line(struct span line)
{
    return span_is_empty(take_word(&line));
}

bool spans_match(struct span a, struct span b);
uint64_t hash_of_span(struct span span);

/* These ignore the case of ASCII letters, whatever the locale. */
bool spans_match_any_case(struct span a, struct span b);
bool span_is(struct span span, const char *word);
bool span_begins_with(struct span span, const char *word);
bool span_ends_with(struct span span, const char *word);

/* The place of the first of some words that a span is, or else their count. */
int find_word(struct span span, const char *const *words, int count);

/* The same for a list with blanks between its words; but -1 if it is not there. */
int place_in(struct span span, const char *list);

static inline bool is_one_of(struct span span, const char *list)
{
    return place_in(span, list) >= 0;
}

/* The start of a span in quotes, safe to print: use excerpt(span).chars among a call's arguments.
 */
struct excerpt {
    char chars[56];
};

struct excerpt excerpt(struct span span);

/* While a row is parsed, a line feed in quotes is a NUL, so that the row is one line. */
enum { ANY_BLANKS = ' ', QUOTED_LINE_END = '\0' };

/* The first quote that is not one of a pair, or NULL. */
const char *closing_quote(const char *at, const char *end);

struct field {
    struct span text; /* without the blanks or quotes around it */
    bool quoted;      /* so a pair of quotes inside stands for one */
};

/* Takes the next field and its separator off a line; after the last, line->at is NULL. Returns
 * false, with the error message set, if its quotes do not pair up. */
bool take_field(struct span *line, char separator, struct field *field);

/* Whether it opens with =, +, - or @. Apostrophes and blanks before that are passed over, so that a
 * text which already has an apostrophe gets another, and reads back as it was. */
bool is_formula(struct span text);

/* Copies a field without its quotes or the apostrophe before a formula, and returns the length. */
size_t copy_field(char *to, struct field field);

#endif
