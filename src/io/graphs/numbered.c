#include "io/graphs/numbered.h"

#include "io/assemble.h"
#include "io/symmetry.h"

struct entry_list numbered_edges(int64_t vertices, bool weighted, const struct text_input *input,
                                 const weft_read_options *options)
{
    struct entry_list list =
        list_of_edges(weighted && !options->ignore_weights, options->repeats, input->is_shared);
    list.wide = vertices > UINT32_MAX;
    list.height = list.width = vertices;
    return list;
}

bool take_vertex(struct span *line, int64_t vertices, uint64_t *vertex)
{
    int64_t number;
    struct span word = take_word(line);
    if (span_is_empty(word))
        return fail(false, "the line lacks a vertex");
    if (!parse_count(word, &number) || number < 1 || number > vertices)
        return fail(false, "%s is not a vertex: they run from 1 to %lld", excerpt(word).chars,
                    (long long)vertices);
    *vertex = (uint64_t)number - 1;
    return true;
}

bool take_weight(struct span *line, double *weight)
{
    struct decimal number;
    struct span word = take_word(line);
    if (span_is_empty(word))
        return fail(false, "the line lacks a weight");
    return (parse_decimal(word, '.', &number) && number.kind != DECIMAL_NAN &&
            decimal_to_double(&number, weight)) ||
           fail(false, "the weight %s is not a number that a double holds", excerpt(word).chars);
}

GrB_Info finish_numbered(weft_input *result, struct entry_list *list, bool undirected,
                         const char *complaint)
{
    struct object *object;
    bool sound = true;
    CHECK(assemble(&object, list));
    result->matrix = (GrB_Matrix)object;
    result->symmetric = result->undirected = undirected;
    if (undirected)
        CHECK(check_mirrored(&sound, object, true));
    return sound ? GrB_SUCCESS : fail(GrB_INVALID_VALUE, "%s", complaint);
}
