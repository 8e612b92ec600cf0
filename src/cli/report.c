#include "report.h"

struct form {
    FILE *stream;
    char *text;
    size_t length;
};

static struct form summary;
static struct form json;
static bool is_aside;
static bool is_product;
static bool just_opened; /* a list or an item, so no comma comes next */

void report_begin(void)
{
    summary.stream = open_memstream(&summary.text, &summary.length);
    json.stream = open_memstream(&json.text, &json.length);
    if (!summary.stream || !json.stream)
        exit(complain(BAD_INPUT, "out of memory"));
}

void report_end(void)
{
    fclose(summary.stream);
    fclose(json.stream);
    free(summary.text);
    free(json.text);
}

void report_aside(void)
{
    is_aside = true;
}

void report_is_product(void)
{
    is_product = true;
}

enum status report_show(bool has_product)
{
    fputs(ftell(json.stream) ? "}\n" : "{}\n", json.stream);
    if (fflush(summary.stream) != 0 || fflush(json.stream) != 0)
        return complain(BAD_INPUT, "out of memory");
    const char *path = common.output;
    bool piped = path && strcmp(path, "-") == 0;
    if (path && !piped && (is_product || !has_product))
        REQUIRE(
            write_text(path, common.json || is_named(path, ".json") ? json.text : summary.text));
    fputs(common.json ? json.text : summary.text,
          is_aside || (piped && has_product) ? stderr : stdout);
    return DONE;
}

void report_line(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(summary.stream, "%-10s ", label);
    vfprintf(summary.stream, format, arguments);
    fputc('\n', summary.stream);
    va_end(arguments);
}

static FILE *after_key(const char *key)
{
    fprintf(json.stream, "%s\"%s\": ", just_opened ? "" : ftell(json.stream) ? ", " : "{", key);
    just_opened = false;
    return json.stream;
}

void report_open_list(const char *key)
{
    fputc('[', after_key(key));
    just_opened = true;
}

void report_open_item(void)
{
    fputs(just_opened ? "{" : ", {", json.stream);
    just_opened = true;
}

void report_close_item(void)
{
    fputc('}', json.stream);
    just_opened = false;
}

void report_close_list(void)
{
    fputc(']', json.stream);
    just_opened = false;
}

void report_count(const char *key, uint64_t count)
{
    fprintf(after_key(key), "%" PRIu64, count);
}

static void put_real(FILE *to, double real)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", real);
    if (strtod(digits, NULL) != real)
        snprintf(digits, sizeof digits, "%.17g", real);
    fputs(isfinite(real) ? digits : "null", to);
}

void report_real(const char *key, double real)
{
    put_real(after_key(key), real);
}

void report_reals(const char *key, const double *reals, size_t count)
{
    FILE *to = after_key(key);
    fputc('[', to);
    for (size_t k = 0; k < count; k++) {
        fputs(k ? ", " : "", to);
        put_real(to, reals[k]);
    }
    fputc(']', to);
}

void report_counts(const char *key, const uint64_t *counts, size_t count)
{
    FILE *to = after_key(key);
    fputc('[', to);
    for (size_t k = 0; k < count; k++)
        fprintf(to, "%s%" PRIu64, k ? ", " : "", counts[k]);
    fputc(']', to);
}

void report_truth(const char *key, bool truth)
{
    fputs(truth ? "true" : "false", after_key(key));
}

size_t character_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0xc0 || *at >= 0xf8)
        return *at < 0x80;
    size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = *at & (0x7fU >> length);
    for (size_t k = 1; k < length; k++) {
        if ((at[k] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[k] & 0x3fU);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0x1b ? length : 0;
}

/* A name may hold any bytes, but JSON must be UTF-8. */
static void put_text(FILE *to, const char *text)
{
    fputc('"', to);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = character_length(at);
        if (length == 0 || *at < ' ')
            fprintf(to, "\\u%04x", length ? *at : 0xfffdU);
        else
            fprintf(to, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)length, at);
        at += length ? length : 1;
    }
    fputc('"', to);
}

void report_text(const char *key, const char *text)
{
    if (text)
        put_text(after_key(key), text);
    else
        fputs("null", after_key(key));
}

void report_texts(const char *key, const char *const *texts, size_t count)
{
    FILE *to = after_key(key);
    fputc('[', to);
    for (size_t k = 0; k < count; k++) {
        fputs(k ? ", " : "", to);
        put_text(to, texts[k]);
    }
    fputc(']', to);
}

struct shown_name shown(const char *name)
{
    struct shown_name safe = {{0}};
    size_t used = 0;
    while (*name && used + strlen("1234...") < sizeof safe.chars) {
        size_t length = character_length((const unsigned char *)name);
        bool is_plain = length > 0 && (unsigned char)*name >= ' ';
        used += (size_t)sprintf(safe.chars + used, "%.*s", is_plain ? (int)length : 1,
                                is_plain ? name : "?");
        name += length ? length : 1;
    }
    snprintf(safe.chars + used, sizeof safe.chars - used, "%s", *name ? "..." : "");
    return safe;
}

struct figure grouped(uint64_t count)
{
    struct figure figure = {{0}};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *to = figure.chars;
    for (int k = 0; k < length; k++) {
        if (k > 0 && (length - k) % 3 == 0)
            *to++ = ',';
        *to++ = digits[k];
    }
    return figure;
}

struct figure quantity(uint64_t count, const char *one, const char *several)
{
    struct figure figure = grouped(count);
    size_t length = strlen(figure.chars);
    snprintf(figure.chars + length, sizeof figure.chars - length, " %s",
             count == 1 ? one : several);
    return figure;
}

struct figure duration(double seconds)
{
    struct figure figure;
    if (seconds < 0.9995)
        snprintf(figure.chars, sizeof figure.chars, "%.3g ms", 1e3 * seconds);
    else
        snprintf(figure.chars, sizeof figure.chars, "%.2f s", seconds);
    return figure;
}

void report_matrix(const char *label, const struct extent *extent, const char *values, double sum)
{
    report_count("rows", extent->rows);
    report_count("cols", extent->cols);
    report_count("entries", extent->entries);
    report_real("sum", sum);
    report_line(label, "%s x %s, with %s entr%s", grouped(extent->rows).chars,
                grouped(extent->cols).chars, grouped(extent->entries).chars,
                extent->entries == 1 ? "y" : "ies");
    report_line("values", "%s, whose %ssum is %.15g", values,
                is_complex(extent->type) ? "real parts' " : "", sum);
}
