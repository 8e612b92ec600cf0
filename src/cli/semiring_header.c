/* A semiring from a user's header; docs/command.md gives the convention.
 *
 * The command parses no C. The whole header becomes the text of the type, so every kernel has it
 * once, under the user's own line numbers; each operator's text is a call of the user's function.
 * What only a compiler can know, such as the type's size, comes from running a probe. */
#include "semiring.h"

#include <ctype.h>

enum { MAX_HEADER_BYTES = 1 << 20, MAX_TYPE_BYTES = 1024 };

struct header {
    const char *path;
    char *code; /* the file, with blanks for its comments and strings */
    char *text; /* the file, after a #line directive */
    char *name; /* of the type */
};

/* The probe gives these bytes, one for each entry of a vector. */
struct findings {
    unsigned char identity[MAX_TYPE_BYTES];
    unsigned char terminal[MAX_TYPE_BYTES];
    char columns[MAX_TYPE_BYTES];
    unsigned char size[4]; /* the lowest byte first */
};

/* In these texts, @ stands for the type's name. */
static const char probe_text[] =
    "void header_probe(uint8_t *z, const uint8_t *x, GrB_Index k, GrB_Index j, const uint8_t *y)\n"
    "{\n"
    "    @ value;\n"
    "    unsigned char *bytes = (unsigned char *)&value;\n"
    "    const char columns[] = @_columns;\n"
    "    GrB_Index part = k / HEADER_PART, at = k % HEADER_PART;\n"
    "    for (unsigned b = 0; b < sizeof value; b++)\n"
    "        bytes[b] = 0;\n"
    "    if (part == 0)\n"
    "        @_identity(&value);\n"
    "    if (part == 1)\n"
    "        HEADER_TERMINAL(&value);\n"
    "    *z = part < 2    ? (at < sizeof value ? bytes[at] : 0)\n"
    "         : part == 2 ? (at < sizeof columns ? columns[at] : 0)\n"
    "                     : (uint8_t)(sizeof value >> 8 * at);\n"
    "}\n"
    "#undef @\n";
static const char add_text[] = "void header_add(@ *z, const @ *x, const @ *y)\n"
                               "{ @ a = *x, b = *y; @_add(z, &a, &b); }\n";
static const char multiply_text[] = "void header_multiply(@ *z, const @ *x, const @ *y)\n"
                                    "{ @_multiply(z, x, y); }\n";
static const char read_text[] =
    "void header_read(@ *z, const double *x, GrB_Index i, GrB_Index j, const bool *y)\n"
    "{ @_read(z, *x, i, j); }\n";
static const char write_text_of_column[] =
    "void header_write(double *z, const @ *x, const int32_t *y)\n"
    "{ double columns[HEADER_COLUMNS] = {0}; @_write(columns, x); *z = columns[*y]; }\n";

/* What a header may leave out, if its type is a plain number. */
static const char default_read[] =
    "#line 1 \"the default of @_read, which needs @ to be a number\"\n"
    "static inline void @_read(@ *z, double x, uint64_t i, uint64_t j) { *z = (@)x; }\n";
static const char default_write[] =
    "#line 1 \"the default of @_write, which needs @ to be a number\"\n"
    "static inline void @_write(double *columns, const @ *x) { *columns = (double)*x; }\n";
static const char default_columns[] = "#ifndef @_columns\n#define @_columns \"value\"\n#endif\n";

static void append(char **text, const char *pattern, const char *name)
{
    for (const char *at = pattern; *at;) {
        int length = (int)strcspn(at, "@");
        char *longer =
            formatted("%s%.*s%s", *text ? *text : "", length, at, at[length] ? name : "");
        free(*text);
        *text = longer;
        at += length + (at[length] != '\0');
    }
}

static void blank_comments_and_strings(char *at)
{
    while (*at) {
        char *end = at + 1;
        if (at[0] == '/' && at[1] == '/') {
            end = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : strchr(at, '\0');
        } else if (*at == '"' || *at == '\'') {
            while (*end && *end != *at && *end != '\n')
                end += end[0] == '\\' && end[1] ? 2 : 1;
            end += *end == *at;
        }
        if (end > at + 1)
            memset(at, ' ', (size_t)(end - at));
        at = end;
    }
}

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const struct header *header, const char *suffix)
{
    char *word = formatted("%s%s", header->name, suffix);
    const char *at = header->code;
    while ((at = strstr(at, word)) &&
           ((at > header->code && is_name_char(at[-1])) || is_name_char(at[strlen(word)])))
        at++;
    free(word);
    return at != NULL;
}

/* The type is the first NAME for which there is a NAME_identity. */
static enum status find_name(struct header *header)
{
    static const char suffix[] = "_identity";
    for (const char *end = header->code; !header->name && (end = strstr(end, suffix)); end++) {
        const char *start = end;
        while (start > header->code && is_name_char(start[-1]))
            start--;
        if (start < end && !is_name_char(end[strlen(suffix)]))
            header->name = formatted("%.*s", (int)(end - start), start);
    }
    if (header->name && has_word(header, "") && has_word(header, "_add") &&
        has_word(header, "_multiply"))
        return DONE;
    return complain(
        BAD_INPUT,
        "%1$s: a semiring's header must define a type %2$s, and the functions %2$s_add, "
        "%2$s_multiply and %2$s_identity; see weft multiply --help",
        header->path, header->name ? header->name : "NAME");
}

static enum status load_code(struct header *header)
{
    header->code = calloc(MAX_HEADER_BYTES + 1, 1);
    FILE *file = header->code ? fopen(header->path, "rb") : NULL;
    if (!file)
        return complain(BAD_INPUT, "%s: %s", header->path, strerror(errno));
    size_t length = fread(header->code, 1, MAX_HEADER_BYTES, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        return complain(BAD_INPUT, "%s: %s", header->path, strerror(error));
    if (length == MAX_HEADER_BYTES || strlen(header->code) < length)
        return complain(BAD_INPUT, "%s: a header must be UTF-8 text of less than 1 MiB",
                        header->path);
    if (strncmp(header->code, "\xef\xbb\xbf", 3) == 0)
        memset(header->code, ' ', 3);
    return DONE;
}

static enum status load_header(struct header *header)
{
    REQUIRE(load_code(header));
    /* The path goes into a C string, so whatever could end or change one is replaced. */
    char *shown = formatted("%s", header->path);
    for (char *at = shown; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\?", *at))
            *at = '_';
    header->text =
        formatted("#line 1 \"%s\"\n%s\n\n#define HEADER_PART %d\n#define HEADER_COLUMNS %d\n",
                  shown, header->code, MAX_TYPE_BYTES, MAX_COLUMNS);
    free(shown);
    blank_comments_and_strings(header->code);
    REQUIRE(find_name(header));
    append(&header->text, default_columns, header->name);
    append(&header->text,
           has_word(header, "_terminal") ? "#define HEADER_TERMINAL @_terminal\n"
                                         : "#define HEADER_TERMINAL @_identity\n",
           header->name);
    append(&header->text, has_word(header, "_read") ? "" : default_read, header->name);
    append(&header->text, has_word(header, "_write") ? "" : default_write, header->name);
    append(&header->text, "#line 1 \"the calls of @'s functions\"\n", header->name);
    return DONE;
}

/* Mistakes in the header show here, since this is the first time that it is compiled. */
static enum status run_probe(struct findings *findings, const struct header *header)
{
    enum status status;
    GrB_IndexUnaryOp probe = NULL;
    GrB_Vector bytes = NULL;
    GrB_Index count = sizeof *findings;
    char *text = NULL;
    append(&text, "#undef @\n#define @ gb_user_@\n", header->name);
    append(&text, "@", header->text);
    append(&text, probe_text, header->name);
    ATTEMPT(checked(
        GxB_IndexUnaryOp_new(&probe, NULL, GrB_UINT8, GrB_UINT8, GrB_UINT8, "header_probe", text)));
    ATTEMPT(checked(GrB_Vector_new(&bytes, GrB_UINT8, count)));
    ATTEMPT(checked(GrB_Vector_assign_UINT8(bytes, NULL, NULL, 0, GrB_ALL, count, NULL)));
    ATTEMPT(checked(GrB_Vector_apply_IndexOp_UINT8(bytes, NULL, NULL, probe, bytes, 0, NULL)));
    ATTEMPT(checked(GrB_Vector_extractTuples_UINT8(NULL, (uint8_t *)findings, &count, bytes)));
done:
    GrB_Vector_free(&bytes);
    GrB_IndexUnaryOp_free(&probe);
    free(text);
    return status;
}

static enum status make_binary(GrB_BinaryOp *op, GrB_Type z, GrB_Type x, GrB_Type y,
                               const char *name, const char *pattern, const struct header *header)
{
    char *text = NULL;
    append(&text, pattern, header->name);
    GrB_Info info = GxB_BinaryOp_new(op, NULL, z, x, y, name, text);
    free(text);
    return checked(info);
}

static enum status make_algebra(struct named_semiring *named, const struct header *header,
                                struct findings *findings, size_t size)
{
    REQUIRE(checked(GxB_Type_new(&named->type, size, header->name, header->text)));
    GrB_Type type = named->type;
    REQUIRE(make_binary(&named->add_op, type, type, type, "header_add", add_text, header));
    REQUIRE(
        make_binary(&named->multiply, type, type, type, "header_multiply", multiply_text, header));
    REQUIRE(make_binary(&named->write, GrB_FP64, type, GrB_INT32, "header_write",
                        write_text_of_column, header));
    char *text = NULL;
    append(&text, read_text, header->name);
    GrB_Info info =
        GxB_IndexUnaryOp_new(&named->read, NULL, type, GrB_FP64, GrB_BOOL, "header_read", text);
    free(text);
    REQUIRE(checked(info));
    return checked(has_word(header, "_terminal")
                       ? GxB_Monoid_terminal_new_UDT(&named->add, named->add_op, findings->identity,
                                                     findings->terminal)
                       : GrB_Monoid_new_UDT(&named->add, named->add_op, findings->identity));
}

enum status semiring_from_header(struct named_semiring *named, const char *path)
{
    enum status status;
    struct header header = {.path = path};
    struct findings findings = {0};
    ATTEMPT(load_header(&header));
    ATTEMPT(run_probe(&findings, &header));
    size_t size = 0;
    for (size_t k = 0; k < sizeof findings.size; k++)
        size |= (size_t)findings.size[k] << 8 * k;
    named->columns = formatted("%.*s", MAX_TYPE_BYTES, findings.columns);
    named->column_count = 1;
    for (const char *at = named->columns; *at; at++)
        named->column_count += *at == ',';
    if (size > MAX_TYPE_BYTES || named->column_count > MAX_COLUMNS)
        ATTEMPT(complain(BAD_INPUT,
                         "%s: %s has %zu bytes and %d columns, but the limits are %d and %d", path,
                         header.name, size, named->column_count, MAX_TYPE_BYTES, MAX_COLUMNS));
    ATTEMPT(make_algebra(named, &header, &findings, size));
done:
    free(header.code);
    free(header.text);
    free(header.name);
    return status;
}
