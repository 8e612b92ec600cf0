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

struct shown_name report_vertex(const char *key, const struct analysis *job, GrB_Index vertex)
{
    const char *id = "?";
    weft_id_of_vertex(&id, job->input.ids, vertex);
    if (key && job->input.named)
        report_text(key, id);
    else if (key)
        report_count(key, strtoull(id, NULL, 10));
    return shown(id);
}

enum status report_top(const struct analysis *job, GrB_Vector values, const char *key)
{
    enum status status;
    GrB_Index count = top_count < job->vertices ? top_count : job->vertices;
    GrB_Index *vertices = allocated(count, sizeof *vertices);
    double *scores = allocated(count, sizeof *scores);
    GrB_Vector best = NULL;
    GrB_Vector order = NULL;
    ATTEMPT(checked(GrB_Vector_new(&best, GrB_FP64, job->vertices)));
    ATTEMPT(checked(GrB_Vector_new(&order, GrB_INT64, job->vertices)));
    ATTEMPT(checked(weft_vector_top_k(best, NULL, NULL, GrB_GT_FP64, values, count, NULL)));
    ATTEMPT(checked(GxB_Vector_sort(best, order, GrB_GT_FP64, best, NULL)));
    ATTEMPT(checked(GrB_Vector_extractTuples_UINT64(NULL, vertices, &count, order)));
    ATTEMPT(checked(GrB_Vector_extractTuples_FP64(NULL, scores, &count, best)));
    report_open_list("top");
    for (GrB_Index k = 0; k < count; k++) {
        report_open_item();
        report_line(k ? "" : "top", "%-12.7g %s", scores[k],
                    report_vertex("id", job, vertices[k]).chars);
        report_real(key, scores[k]);
        report_close_item();
    }
    report_close_list();
done:
    GrB_Vector_free(&best);
    GrB_Vector_free(&order);
    free(vertices);
    free(scores);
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
