#include "io/text/span.h"

#include "base/error.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { EXCERPT_CHARS = 48 };

bool spans_match(struct span a, struct span b)
{
    return span_length(a) == span_length(b) && memcmp(a.at, b.at, span_length(a)) == 0;
}

uint64_t hash_of_span(struct span span)
{
    return XXH3_64bits(span.at, span_length(span));
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool spans_match_any_case(struct span a, struct span b)
{
    if (span_length(a) != span_length(b))
        return false;
    while (a.at < a.end)
        if (folded(*a.at++) != folded(*b.at++))
            return false;
    return true;
}

bool span_is(struct span span, const char *word)
{
    return spans_match_any_case(span, span_of(word));
}

bool span_begins_with(struct span span, const char *word)
{
    size_t length = strlen(word);
    return span_length(span) >= length && span_is((struct span){span.at, span.at + length}, word);
}

bool span_ends_with(struct span span, const char *word)
{
    size_t length = strlen(word);
    return span_length(span) >= length && span_is((struct span){span.end - length, span.end}, word);
}

int find_word(struct span span, const char *const *words, int count)
{
    int place = 0;
    while (place < count && !span_is(span, words[place]))
        place++;
    return place;
}

int place_in(struct span span, const char *list)
{
    struct span rest = span_of(list);
    for (int place = 0; !span_is_empty(rest); place++)
        if (spans_match_any_case(span, take_word(&rest)))
            return place;
    return -1;
}

struct excerpt excerpt(struct span span)
{
    struct excerpt shown = {"\""};
    size_t length = span_length(span);
    bool cut = length > EXCERPT_CHARS;
    if (cut)
        length = EXCERPT_CHARS;
    while (cut && length > 0 && (span.at[length] & 0xc0) == 0x80)
        length--;
    for (size_t k = 0; k < length; k++) {
        bool control = (unsigned char)span.at[k] < ' ' || span.at[k] == 0x7f;
        shown.chars[1 + k] = (char)(is_blank(span.at[k]) || span.at[k] == QUOTED_LINE_END ? ' '
                                    : control                                             ? '?'
                                              : span.at[k]);
    }
    memcpy(shown.chars + 1 + length, cut ? "...\"" : "\"", cut ? 4 : 1);
    return shown;
}

static const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && is_blank(*at) && (*at != separator || separator == ANY_BLANKS))
        at++;
    return at;
}

const char *closing_quote(const char *at, const char *end)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) && at + 1 < end && at[1] == '"')
        at += 2;
    return at;
}

static bool ends_field(char c, char separator)
{
    return separator == ANY_BLANKS ? is_blank(c) : c == separator;
}

/* Returns what follows the field, or NULL if the quote is not closed at the field's end. */
static const char *take_quoted(const char *quote, const char *end, char separator,
                               struct span *text)
{
    *text = (struct span){quote + 1, closing_quote(quote + 1, end)};
    const char *at = text->end ? text->end + 1 : NULL;
    if (at && separator != ANY_BLANKS)
        at = skip_padding(at, end, separator);
    return at && (at == end || ends_field(*at, separator)) ? at : NULL;
}

/* Files with tabs or blanks often have no quoting, and there an unpaired quote is just a letter. */
bool take_field(struct span *line, char separator, struct field *field)
{
    const char *end = line->end;
    const char *first = skip_padding(line->at, end, separator);
    bool opens_quote = first < end && *first == '"';
    const char *at = opens_quote ? take_quoted(first, end, separator, &field->text) : NULL;
    field->quoted = at != NULL;
    if (opens_quote && !at && !is_blank(separator))
        return fail(false, "the quote that opens %s is not closed at the end of a field",
                    excerpt((struct span){first + 1, end}).chars);
    if (!at) {
        for (at = first; at < end && !ends_field(*at, separator);)
            at++;
        field->text = (struct span){first, at};
    }
    skip_blanks(&field->text);
    while (field->text.end > field->text.at && is_blank(field->text.end[-1]))
        field->text.end--;
    if (separator == ANY_BLANKS)
        at = skip_padding(at, end, separator);
    line->at = at == end ? NULL : at + (separator != ANY_BLANKS);
    return true;
}

bool is_formula(struct span text)
{
    while (text.at < text.end && (*text.at == '\'' || (unsigned char)*text.at <= ' '))
        text.at++;
    return text.at < text.end && strchr("=+-@", *text.at);
}

size_t copy_field(char *to, struct field field)
{
    size_t length = 0;
    if (!span_is_empty(field.text) && *field.text.at == '\'' && is_formula(field.text))
        field.text.at++;
    for (const char *at = field.text.at; at < field.text.end; at++) {
        to[length++] = (char)(*at == QUOTED_LINE_END ? '\n' : *at);
        at += field.quoted && *at == '"';
    }
    return length;
}
