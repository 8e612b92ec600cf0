/* The separator of delimited text. Each candidate parts the sample, and the best reading so far is
 * weighed against the next. Two that nothing tells apart, as in "Route 66,5", are refused. */
#include "io/text/layout.h"

#include "base/sizes.h"
#include "io/formats.h"

/* How a separator parts the sample. Titles would mislead, so the fields are those of the later half
 * of the lines. */
struct parting {
    char separator;
    int lines; /* that have its usual width */
    int numbers;
    int texts;
    bool has_commas;      /* in its numbers */
    bool leaves_marks;    /* a text holds another separator, other than a blank or as prose does */
    bool leaves_scraps;   /* a text holds a quote or a remark's mark, or ends in a separator */
    bool names_recur;     /* a text is in both of the first two columns */
    bool compounds_recur; /* so is one with another separator inside */
};

static void note_field(struct parting *parting, struct field field)
{
    struct span text = field.text;
    double value;
    if (parse_cell(text, '.', &value) == CELL_MISSING)
        return;
    bool is_number = may_be_number(text) && text.end[-1] != ',';
    parting->numbers += is_number;
    parting->texts += !is_number;
    parting->has_commas |= is_number && memchr(text.at, ',', span_length(text));
    for (const char *at = text.at; !is_number && !field.quoted && at < text.end; at++) {
        bool is_prose = *at != '|' && at + 1 < text.end && at[1] == ' ';
        bool is_mark = *at == '\t' || (strchr(",;|", *at) && !is_prose);
        parting->leaves_marks |= is_mark;
        parting->leaves_scraps |= strchr("\"{#", *at) || (is_mark && at + 1 == text.end);
    }
}

static struct parting try_separator(struct text_layout *layout, char separator)
{
    struct parting parting = {.separator = separator, .lines = split_sample(layout, separator)};
    for (int k = 0; parting.lines && k < layout->count; k++) {
        const struct row *row = &layout->rows[k];
        for (int f = 0; k >= layout->count / 2 && f < smaller(row->count, ROW_FIELDS); f++)
            note_field(&parting, row->fields[f]);
        struct span id = row_text(row, 0);
        bool is_name = strspn(id.at, "0123456789+-.,;| ") < span_length(id);
        bool recurs = false;
        for (int other = 0; is_name && !recurs && other < layout->count; other++)
            recurs = spans_match(id, row_text(&layout->rows[other], 1));
        parting.names_recur |= recurs;
        parting.compounds_recur |= recurs && strcspn(id.at, ",;| \n") < span_length(id);
    }
    return parting;
}

/* The signs that one reading is right and its rival wrong, from the weakest to the strongest. */
enum sign {
    NO_SIGN,
    FITS_THE_NAME,
    FITS_MORE_LINES,
    REPEATS_NAMES,
    IS_CLEANER,
    FREES_NUMBERS,
    REPEATS_COMPOUNDS,
    PAIRS_QUOTES,
    HAS_TABS,
    HAS_ONLY_NUMBERS,
    FITS_FAR_MORE_LINES
};

static enum sign best_sign(const struct text_layout *layout, struct parting own,
                           struct parting rival)
{
    bool is_cleaner = !own.leaves_marks && rival.leaves_marks;
    bool rival_is_cleaner = !rival.leaves_marks && own.leaves_marks;
    if (3 * own.lines > 4 * rival.lines && !(rival_is_cleaner && 2 * rival.lines > layout->count))
        return FITS_FAR_MORE_LINES;
    if (!own.texts && rival.texts)
        return HAS_ONLY_NUMBERS;
    /* Texts hold no tabs, but a word and a tab may come before numbers with blanks between. */
    if (own.separator == '\t' && !rival_is_cleaner &&
        (own.numbers || rival.numbers <= 2 * rival.texts))
        return HAS_TABS;
    if (!own.leaves_scraps && !own.leaves_marks && rival.leaves_scraps)
        return PAIRS_QUOTES;
    if (own.compounds_recur && !rival.compounds_recur)
        return REPEATS_COMPOUNDS;
    /* One number a line may be part of a name. */
    if (own.numbers > own.texts && own.numbers - rival.numbers >= layout->count)
        return FREES_NUMBERS;
    /* Ids such as gi|1234 hold bars about as often as names hold blanks or numbers commas. */
    bool may_cut_ids = own.separator == '|' && (rival.separator == ANY_BLANKS || own.has_commas);
    if (is_cleaner && own.numbers >= rival.numbers && !may_cut_ids)
        return IS_CLEANER;
    if (own.names_recur && !own.leaves_marks && !rival.names_recur)
        return REPEATS_NAMES;
    if (own.lines > rival.lines)
        return FITS_MORE_LINES;
    bool is_csv = own.separator == ',' && has_ending(layout->input->stream.name, ".csv");
    return is_csv && rival.separator == ANY_BLANKS ? FITS_THE_NAME : NO_SIGN;
}

GrB_Info find_separator(struct text_layout *layout)
{
    bool has_quotes = memchr(layout->input->rest.at, '"', span_length(layout->input->rest));
    bool comma_is_taken = layout->decimal_mark == ',' && !has_quotes;
    struct parting best = {.separator = comma_is_taken ? ';' : ','};
    char rival = 0;
    for (const char *mark = comma_is_taken ? "\t;| " : "\t;|, "; *mark; mark++) {
        struct parting other = try_separator(layout, *mark);
        bool may_be_one_column =
            *mark == ANY_BLANKS && !layout->of_edges && 2 * other.lines < layout->count;
        if (!other.lines || may_be_one_column)
            continue;
        enum sign for_other = best_sign(layout, other, best);
        enum sign for_best = best_sign(layout, best, other);
        if (for_other > for_best) {
            best = other;
            rival = 0;
        } else if (!for_best) {
            rival = *mark;
        }
    }
    layout->separator = best.separator;
    if (!rival)
        return GrB_SUCCESS;
    struct span line = layout->rows[layout->count / 2].line;
    return refuse_at(
        layout, line,
        "the fields of %s may be parted by '%c' or by '%c'; say which with --separator",
        excerpt(line).chars, best.separator, rival);
}
