/* The vertices of meshes in text: Wavefront's OBJ and Geomview's OFF. */
#include "io/table/table.h"

#include <math.h>

enum { MOST_VALUES = 12, COLOURS = 4, OBJ_LINES_JUDGED = 20 };

/* A vertex's values are its coordinates, its normal, its colour if any, and its place in a texture.
 */
struct mesh {
    table_storage *table;
    int before_colour;
    int after_colour;
    bool has_weights; /* a fourth value alone is OBJ's weight for curves, and no colour */
    int colours;      /* the most that a vertex had */
};

static struct span without_comment(struct span line)
{
    const char *mark = line.at;
    while ((mark = memchr(mark, '#', (size_t)(line.end - mark))) && mark > line.at &&
           mark[-1] == '.')
        mark++; /* as in 1.#INF */
    skip_blanks(&line);
    return (struct span){line.at, mark ? mark : line.end};
}

/* The next line with more than a comment. GrB_NO_VALUE at the end of the file. */
static GrB_Info next_statement(struct text_input *input, struct span *line)
{
    do {
        CHECK(text_next_line(input, line));
        *line = without_comment(*line);
    } while (span_is_empty(*line));
    return GrB_SUCCESS;
}

static GrB_Info add_columns(const struct mesh *mesh)
{
    static const char *const names[] = {"x", "y", "z", "nx", "ny", "nz", "s", "t"};
    mesh->table->encoding = "ascii";
    for (int k = 0; k < 6 + mesh->after_colour; k++)
        if (k < mesh->before_colour || k >= 6)
            CHECK(table_add(mesh->table, PROPERTY_NUMBER, TYPE_FP64, names[k]));
    return GrB_SUCCESS;
}

/* Any vertex may be the first with a colour. Those before it get NaN. */
static GrB_Info add_colours(struct mesh *mesh, int colours)
{
    static const char *const names[COLOURS] = {"red", "green", "blue", "alpha"};
    table_storage *table = mesh->table;
    int narrow = table->schema.count;
    while (mesh->colours < colours)
        CHECK(table_add(table, PROPERTY_NUMBER, TYPE_FP64, names[mesh->colours++]));
    CHECK(table_reserve(table, table->rows));
    double *values = (double *)table->records;
    for (int64_t row = table->rows - 1; row >= 0; row--)
        for (int k = table->schema.count - 1; k >= 0; k--)
            values[row * table->schema.count + k] = k < narrow ? values[row * narrow + k] : NAN;
    return GrB_SUCCESS;
}

static GrB_Info add_vertex(struct mesh *mesh, struct span line)
{
    table_storage *table = mesh->table;
    double values[MOST_VALUES + 1];
    int count = 0;
    for (struct span word; count <= MOST_VALUES && !span_is_empty(word = take_word(&line));)
        if (!parse_property_value(word, table->schema.properties, (char *)&values[count++]))
            return GrB_INVALID_VALUE;
    int needed = mesh->before_colour + mesh->after_colour;
    int colours = mesh->has_weights && count == 4 ? 0 : count - needed;
    if (colours != 0 && colours != 3 && colours != COLOURS)
        return fail(GrB_INVALID_VALUE,
                    "a vertex has %d values here, and perhaps a colour, but this line has %d",
                    needed, count);
    if (colours > mesh->colours)
        CHECK(add_colours(mesh, colours));
    CHECK(table_reserve(table, table->rows + 1));
    double *record = (double *)table->records + table->rows++ * table->schema.count;
    for (int k = 0; k < needed; k++)
        *record++ = values[k < mesh->before_colour ? k : k + colours];
    for (int k = 0; k < mesh->colours; k++)
        *record++ = k < colours ? values[mesh->before_colour + k] : NAN;
    return GrB_SUCCESS;
}

/* OBJ */

static bool is_obj_keyword(struct span word)
{
    static const char *const keywords[] = {"v", "vn", "vt", "vp", "f",      "l",
                                           "p", "o",  "g",  "s",  "mtllib", "usemtl"};
    for (size_t k = 0; k < LENGTH(keywords); k++)
        if (spans_match(word, span_of(keywords[k])))
            return true;
    return false;
}

/* It has no signature, so it takes three vertices among nothing but its keywords. */
bool is_obj(struct span head)
{
    int vertices = 0;
    for (int lines = 0; lines < OBJ_LINES_JUDGED && !span_is_empty(head);) {
        struct decimal number;
        struct span line = without_comment(take_line(&head));
        struct span word = take_word(&line);
        if (!span_is_empty(word) && !is_obj_keyword(word))
            return false;
        int numbers = 0;
        while (span_is(word, "v") && parse_decimal(take_word(&line), '.', &number))
            numbers++;
        vertices += numbers >= 3;
        lines += !span_is_empty(word);
    }
    return vertices >= 3;
}

GrB_Info read_obj(table_storage *table, struct text_input *input, const weft_table_options *options)
{
    (void)options;
    GrB_Info info;
    struct mesh mesh = {table, .before_colour = 3, .has_weights = true};
    CHECK(add_columns(&mesh));
    for (struct span line; (info = next_statement(input, &line)) == GrB_SUCCESS;) {
        struct span word = take_word(&line);
        if (span_is(word, "v"))
            CHECK(blame_line(input, input->line, add_vertex(&mesh, line)));
        else if (span_begins_with(word, "v") && span_length(word) > 1 && word.at[1] < 'A')
            return text_refuse(input, input->line, "a blank must follow the v of a vertex");
    }
    if (info == GrB_NO_VALUE && table->rows == 0)
        return text_refuse(input, 0, "no line is a vertex of OBJ, such as \"v 1 2 3\"");
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* OFF */

static bool take_prefix(struct span *text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool found = span_length(*text) >= length && memcmp(text->at, prefix, length) == 0;
    text->at += found ? length : 0;
    return found;
}

/* [ST][C][N][4][n]OFF. The counts may follow on its line, in ModelNet with no blank between. */
static bool take_keyword(struct span *line, struct mesh *mesh, bool *is_in_3d)
{
    struct span rest = *line;
    bool texture = take_prefix(&rest, "ST");
    take_prefix(&rest, "C");
    bool normals = take_prefix(&rest, "N");
    take_prefix(&rest, "C");
    bool homogeneous = take_prefix(&rest, "4");
    bool any_dimension = take_prefix(&rest, "n");
    if (!take_prefix(&rest, "OFF"))
        return false;
    mesh->before_colour = normals ? 6 : 3;
    mesh->after_colour = texture ? 2 : 0;
    *is_in_3d = !homogeneous && !any_dimension;
    skip_blanks(&rest);
    *line = rest;
    return true;
}

/* Of vertices, faces and edges. Returns how many it found, or 0 if there is anything else. */
static int parse_counts(struct span line, int64_t counts[3])
{
    int found = 0;
    for (struct span word; !span_is_empty(word = take_word(&line)); found++)
        if (found == 3 || !parse_count(word, &counts[found]))
            return 0;
    return found;
}

bool is_off(struct span head)
{
    while (!span_is_empty(head)) {
        struct span line = without_comment(take_line(&head));
        if (!span_is_empty(line))
            return take_keyword(&line, &(struct mesh){0}, &(bool){0}) &&
                   (span_is_empty(line) || parse_counts(line, (int64_t[3]){0}) == 3);
    }
    return false;
}

static GrB_Info read_off_header(struct mesh *mesh, struct text_input *input, int64_t counts[3])
{
    struct span line;
    bool is_in_3d = true;
    CHECK(next_statement(input, &line));
    if (take_keyword(&line, mesh, &is_in_3d) && span_is_empty(line))
        CHECK(next_statement(input, &line));
    if (!is_in_3d || span_begins_with(line, "BINARY"))
        return text_refuse(input, 0,
                           "4OFF, nOFF and binary OFF are not read; save it as plain OFF");
    if (parse_counts(line, counts) < 2)
        return text_refuse(input, input->line,
                           "%s should be the numbers of vertices, faces and edges",
                           excerpt(line).chars);
    return add_columns(mesh);
}

/* Faces are only counted, which shows whether the count of vertices was right. */
GrB_Info read_off(table_storage *table, struct text_input *input, const weft_table_options *options)
{
    (void)options;
    struct mesh mesh = {table, .before_colour = 3};
    int64_t counts[3] = {0};
    int64_t faces = 0;
    GrB_Info info = read_off_header(&mesh, input, counts);
    CHECK(info == GrB_NO_VALUE ? text_refuse(input, 0, "the file ends within its header") : info);
    for (struct span line; (info = next_statement(input, &line)) == GrB_SUCCESS;) {
        if (table->rows < counts[0])
            CHECK(blame_line(input, input->line, add_vertex(&mesh, line)));
        else
            faces++;
    }
    if (info == GrB_NO_VALUE && (table->rows != counts[0] || faces != counts[1]))
        return text_refuse(
            input, 0,
            "the header promises %lld vertices and %lld faces, but the file has %lld "
            "lines for them",
            (long long)counts[0], (long long)counts[1], (long long)table->rows + faces);
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}
