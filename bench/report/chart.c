/* Weft's speed over each peer's as SVG: a bar for each on a logarithmic axis, to the right of 1 for
 * a gain and to the left for a loss, with a tick at the target. */
#include "report/report.h"

#include <math.h>

enum { WIDTH = 860, LEFT = 290, RIGHT = 800, TOP = 84, BAR = 14, GAP = 8, BOTTOM = 30 };

static const struct {
    const char *label;
    const char *colour;
} peers[CONTENDERS] = {[CUSPARSE] = {"cuSPARSE", "#009e73"},
                       [SS9] = {"SuiteSparse 9", "#0072b2"},
                       [SS10] = {"SuiteSparse 10", "#56b4e9"},
                       [MKL] = {"MKL", "#e69f00"}};

struct chart {
    FILE *file;
    int lowest, highest; /* the axis, in powers of ten */
    int bottom;          /* of the last bar */
    bool has_peer[CONTENDERS];
};

static void write_text(FILE *file, double x, int y, const char *anchor, const char *text)
{
    fprintf(file, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '<' || *c == '>' || *c == '&' || *c > '~')
            fprintf(file, "&#%d;", *c);
        else
            fputc(*c < ' ' ? ' ' : *c, file);
    }
    fputs("</text>\n", file);
}

static void write_box(FILE *file, double x, int y, double width, int height, const char *colour)
{
    fprintf(file, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y,
            width, height, colour);
}

static double position(const struct chart *chart, double ratio)
{
    return LEFT +
           (RIGHT - LEFT) * (log10(ratio) - chart->lowest) / (chart->highest - chart->lowest);
}

/* A peer that ran only to confirm a result is left out. */
static double drawn_ratio(const struct session *session, int row, enum contender peer)
{
    bool witness = session->rows.items[row].targets[peer] == AS_WITNESS;
    return witness ? NAN : ratio_of(&session->outcomes[row], peer);
}

static struct chart lay_out(FILE *file, const struct session *session)
{
    struct chart chart = {file, .highest = 1, .bottom = TOP};
    for (int k = 0; k < session->next_row; k++) {
        int bars = 0;
        for (enum contender peer = FIRST_PEER; peer < CONTENDERS; peer++) {
            double ratio = drawn_ratio(session, k, peer);
            double target = session->rows.items[k].targets[peer];
            if (isnan(ratio))
                continue;
            chart.lowest =
                (int)fmin(chart.lowest, floor(log10(fmin(ratio, target > 0 ? target : 1))));
            chart.highest = (int)fmax(chart.highest, ceil(log10(fmax(ratio, target))));
            chart.has_peer[peer] = true;
            bars++;
        }
        chart.bottom += bars ? bars * BAR + GAP : 0;
    }
    return chart;
}

static void draw_frame(const struct chart *chart, const struct session *session)
{
    char text[2 * MESSAGE_BYTES];
    const char *gpu = session->machine.gpu;
    write_box(chart->file, 0, 0, WIDTH, chart->bottom + BOTTOM, "white");
    write_text(chart->file, 16, 24, "start",
               "The peer's time over Weft's: above 1x, Weft is ahead. Ticks mark targets.");
    snprintf(text, sizeof text, "%s%s%d threads%s", gpu, gpu[0] ? "; " : "",
             session->options.threads, session->options.shrink ? "; shrunk inputs" : "");
    write_text(chart->file, 16, 42, "start", text);
    int x = LEFT;
    for (int peer = FIRST_PEER; peer < CONTENDERS; peer++) {
        if (!chart->has_peer[peer])
            continue;
        write_box(chart->file, x, 56, 10, 10, peers[peer].colour);
        write_text(chart->file, x + 15, 65, "start", peers[peer].label);
        x += 130;
    }
    for (int power = chart->lowest; power <= chart->highest; power++) {
        double at = position(chart, pow(10, power));
        write_box(chart->file, at - 0.5, TOP - GAP, 1, chart->bottom - TOP + GAP,
                  power ? "#ddd" : "#555");
        snprintf(text, sizeof text, "%gx", pow(10, power));
        write_text(chart->file, at, chart->bottom + 16, "middle", text);
    }
}

static void draw_bar(const struct chart *chart, int y, enum contender peer, double ratio,
                     double target)
{
    double one = position(chart, 1);
    double end = position(chart, ratio);
    double tick = target > 0 ? position(chart, target) : one;
    write_box(chart->file, fmin(one, end), y + 1, fabs(end - one), BAR - 2, peers[peer].colour);
    if (target > 0)
        write_box(chart->file, tick - 1, y, 2, BAR, "black");
    char label[32];
    snprintf(label, sizeof label, ratio < 100 ? "%.3gx" : "%.0fx", ratio);
    write_text(chart->file, fmax(fmax(one, end), tick) + 5, y + BAR - 3, "start", label);
}

void write_chart(FILE *file, const struct session *session)
{
    struct chart chart = lay_out(file, session);
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "font-family=\"sans-serif\" font-size=\"12\">\n",
            WIDTH, chart.bottom + BOTTOM);
    draw_frame(&chart, session);
    for (int k = 0, y = TOP; k < session->next_row; k++) {
        const struct row *row = &session->rows.items[k];
        int top = y;
        for (enum contender peer = FIRST_PEER; peer < CONTENDERS; peer++) {
            double ratio = drawn_ratio(session, k, peer);
            if (isnan(ratio))
                continue;
            draw_bar(&chart, y, peer, ratio, row->targets[peer]);
            y += BAR;
        }
        if (y == top)
            continue;
        write_text(file, LEFT - 10, (top + y) / 2 + 4, "end", row->name);
        y += GAP;
    }
    fputs("</svg>\n", file);
}
