/* The groups of weft umap: those that supervise it, and those that it finds. */
#include "umap.h"

static GrB_Index input_row(struct input_rows rows, GrB_Index embedded)
{
    return rows.embedded ? rows.embedded[embedded] : embedded;
}

static bool has_label(const struct labels *labels, GrB_Index row)
{
    if (isnan(labels->values[row]))
        return false;
    const char *text = labels->texts ? labels->texts[labels->places[row]] : "a number";
    return *text && strcmp(text, "NA") != 0;
}

enum status make_target(GrB_Vector *target, const struct labels *labels, struct input_rows rows,
                        GrB_Index count)
{
    GrB_Index labelled = 0;
    REQUIRE(checked(GrB_Vector_new(target, GrB_FP64, count)));
    for (GrB_Index k = 0; k < count; k++) {
        if (!has_label(labels, input_row(rows, k)))
            continue;
        REQUIRE(
            checked(GrB_Vector_setElement_FP64(*target, labels->values[input_row(rows, k)], k)));
        labelled++;
    }
    if (labelled == 0)
        return complain(BAD_INPUT, "no row has a value of the target, %s",
                        shown(labels->name).chars);
    return DONE;
}

bool are_classes(const struct labels *labels, GrB_Index count)
{
    for (GrB_Index row = 0; row < count; row++)
        if (labels->values[row] - floor(labels->values[row]) > 0)
            return false;
    return true;
}

struct community {
    GrB_Index size;
    GrB_Index name;
};

static int largest_first(const void *left, const void *right)
{
    const struct community *a = left;
    const struct community *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

static void report_communities(const struct community *all, const weft_leiden_report *found)
{
    uint64_t *sizes = allocated(found->communities, sizeof *sizes);
    for (GrB_Index k = 0; k < found->communities; k++)
        sizes[k] = all[k].size;
    report_count("clusters", found->communities);
    report_real("modularity", found->modularity);
    report_counts("sizes", sizes, found->communities);
    report_line("clusters", "%s by Leiden, the largest of %s points; modularity %.4f",
                grouped(found->communities).chars, grouped(sizes[0]).chars, found->modularity);
    free(sizes);
}

/* Leiden names a community by one of its points. */
enum status label_communities(struct labels *labels, GrB_Vector communities,
                              const weft_leiden_report *found, struct input_rows rows)
{
    GrB_Index count;
    REQUIRE(checked(GrB_Vector_size(&count, communities)));
    GrB_Index *names = allocated(count, sizeof *names);
    GrB_Index *ranks = allocated(count, sizeof *ranks);
    struct community *all = allocated(count, sizeof *all);
    enum status status = checked(GrB_Vector_extractTuples_UINT64(NULL, names, &count, communities));
    for (GrB_Index k = 0; k < count; k++) {
        all[k].name = k;
        all[names[k]].size++;
    }
    qsort(all, count, sizeof *all, largest_first);
    for (GrB_Index k = 0; k < count; k++)
        ranks[all[k].name] = k;
    *labels = (struct labels){.name = formatted("cluster"),
                              .values = allocated(rows.count, sizeof *labels->values)};
    for (GrB_Index row = 0; row < rows.count; row++)
        labels->values[row] = NAN;
    for (GrB_Index k = 0; k < count; k++)
        labels->values[input_row(rows, k)] = (double)ranks[names[k]];
    report_communities(all, found);
    free(all);
    free(ranks);
    free(names);
    return status;
}
