/* Vertices under the file's own ids: finding them, and reporting on their values. */
#include "analysis.h"

static const char *top_given;
static uint64_t top_count = 10;

const struct flag top_flags[] = {
    {"--top", "K", "list the K greatest; by default 10", &top_given},
    {0},
};

enum status check_top_flags(void)
{
    return parse_number(&top_count, top_given, "--top", 0);
}

static bool has_vertex(GrB_Index *vertex, const struct analysis *job, const char *id)
{
    return weft_vertex_of_id(vertex, job->input.ids, id) == GrB_SUCCESS && *vertex < job->vertices;
}

enum status find_vertex(GrB_Index *vertex, const struct analysis *job, const char *id,
                        const char *flag)
{
    if (has_vertex(vertex, job, id))
        return DONE;
    if (job->vertices == 0)
        return complain(BAD_INPUT, "%s: %s has no vertices", flag, job->path);
    return complain(BAD_INPUT, "%s: %s has no vertex '%s'; its %s ids run from %s to %s", flag,
                    job->path, id, grouped(job->vertices).chars, report_vertex(NULL, job, 0).chars,
                    report_vertex(NULL, job, job->vertices - 1).chars);
}

/* A name may hold a comma, so the whole text is tried first. */
enum status choose_vertices(struct analysis *job, const char *ids, const char *flag)
{
    enum status status;
    GrB_Index vertex;
    char *list = formatted("%s", ids);
    const char *separators = has_vertex(&vertex, job, ids) ? "" : ",";
    ATTEMPT(checked(GrB_Vector_new(&job->chosen, GrB_BOOL, job->vertices)));
    for (char *rest = list; rest;) {
        ATTEMPT(find_vertex(&vertex, job, strsep(&rest, separators), flag));
        ATTEMPT(checked(GrB_Vector_setElement_BOOL(job->chosen, true, vertex)));
    }
done:
    free(list);
    return status;
}

static const char *id_of(const struct analysis *job, GrB_Index vertex)
{
    const char *id = "?";
    weft_id_of_vertex(&id, job->input.ids, vertex);
    return id;
}

struct shown_name report_vertex(const char *key, const struct analysis *job, GrB_Index vertex)
{
    const char *id = id_of(job, vertex);
    if (key && job->input.named)
        report_text(key, id);
    else if (key)
        report_count(key, strtoull(id, NULL, 10));
    return shown(id);
}

char *report_vertices(const char *key, const struct analysis *job, const GrB_Index *vertices,
                      GrB_Index count, const char *separator)
{
    char **ids = allocated(count, sizeof *ids);
    uint64_t *numbers = allocated(count, sizeof *numbers);
    char *text = allocated(count + 1, sizeof(struct shown_name) + strlen(separator));
    char *end = text;
    for (GrB_Index k = 0; k < count; k++) {
        ids[k] = formatted("%s", id_of(job, vertices[k]));
        numbers[k] = strtoull(ids[k], NULL, 10);
        end = stpcpy(stpcpy(end, k ? separator : ""), shown(ids[k]).chars);
    }
    if (job->input.named)
        report_texts(key, (const char *const *)ids, count);
    else
        report_counts(key, numbers, count);
    while (count)
        free(ids[--count]);
    free((void *)ids);
    free(numbers);
    return text;
}

static enum status report_place(const struct analysis *job, const struct ranking *ranking,
                                const char *label, GrB_Index item, double value)
{
    GrB_Index ends[2];
    report_open_item();
    if (ranking->ends) {
        REQUIRE(checked(GrB_Vector_extractElement_UINT64(&ends[0], ranking->ends[0], item)));
        REQUIRE(checked(GrB_Vector_extractElement_UINT64(&ends[1], ranking->ends[1], item)));
        struct shown_name source = report_vertex("source", job, ends[0]);
        report_line(label, "%-12.7g %s %s %s", value, source.chars,
                    job->kind == WEFT_DIRECTED ? "->" : "--",
                    report_vertex("target", job, ends[1]).chars);
    } else {
        report_line(label, "%-12.7g %s", value, report_vertex("id", job, item).chars);
    }
    report_real(ranking->value_key, value);
    report_close_item();
    return DONE;
}

enum status report_ranking(const struct analysis *job, const struct ranking *ranking)
{
    enum status status;
    GrB_Index size;
    REQUIRE(checked(GrB_Vector_size(&size, ranking->values)));
    GrB_Index count = top_count < size ? top_count : size;
    GrB_Index *items = allocated(count, sizeof *items);
    double *scores = allocated(count, sizeof *scores);
    GrB_Vector best = NULL;
    GrB_Vector order = NULL;
    ATTEMPT(checked(GrB_Vector_new(&best, GrB_FP64, size)));
    ATTEMPT(checked(GrB_Vector_new(&order, GrB_INT64, size)));
    ATTEMPT(
        checked(weft_vector_top_k(best, NULL, NULL, GrB_GT_FP64, ranking->values, count, NULL)));
    ATTEMPT(checked(GxB_Vector_sort(best, order, GrB_GT_FP64, best, NULL)));
    ATTEMPT(checked(GrB_Vector_extractTuples_UINT64(NULL, items, &count, order)));
    ATTEMPT(checked(GrB_Vector_extractTuples_FP64(NULL, scores, &count, best)));
    report_open_list(ranking->list_key);
    for (GrB_Index k = 0; k < count; k++)
        ATTEMPT(report_place(job, ranking, k ? "" : ranking->label, items[k], scores[k]));
    report_close_list();
done:
    GrB_Vector_free(&best);
    GrB_Vector_free(&order);
    free(items);
    free(scores);
    return status;
}

enum status report_top(const struct analysis *job, GrB_Vector values, const char *key)
{
    return report_ranking(job, &(struct ranking){"top", "top", key, values, NULL});
}

enum status report_top_pairs(const struct analysis *job, const char *key)
{
    enum status status;
    GrB_Vector tuples[3] = {NULL};
    for (int k = 0; k < 3; k++)
        ATTEMPT(checked(GrB_Vector_new(&tuples[k], GrB_FP64, 0)));
    ATTEMPT(checked(
        GxB_Matrix_extractTuples_Vector(tuples[0], tuples[1], tuples[2], job->pairs, NULL)));
    ATTEMPT(report_ranking(job, &(struct ranking){"top", "top", key, tuples[2], tuples}));
done:
    for (int k = 0; k < 3; k++)
        GrB_Vector_free(&tuples[k]);
    return status;
}

enum status find_greatest(double *greatest, GrB_Vector values)
{
    *greatest = 0;
    return checked(
        GrB_Vector_reduce_FP64(greatest, GrB_MAX_FP64, GrB_MAX_MONOID_FP64, values, NULL));
}

enum status count_equal(GrB_Index *count, GrB_Vector values, double value)
{
    enum status status;
    GrB_Vector equal = NULL;
    ATTEMPT(checked(GrB_Vector_dup(&equal, values)));
    ATTEMPT(
        checked(GrB_Vector_select_FP64(equal, NULL, NULL, GrB_VALUEEQ_FP64, values, value, NULL)));
    ATTEMPT(checked(GrB_Vector_nvals(count, equal)));
done:
    GrB_Vector_free(&equal);
    return status;
}
