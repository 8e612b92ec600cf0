/* The key to a plot's colours, at its right. */
#include "canvas.h"

enum {
    TEXT_SIZE = 24,
    ROW_HEIGHT = 39,
    NAME_INDENT = 32,
    LONGEST_NAME = 280,
    RAMP_HEIGHT = 360,
    LEAST_WIDTH = 130,
};

static double width_of(const char *text, double size)
{
    return trace_text((struct place){0}, size, text, NULL, NULL);
}

struct caption fitted(const char *text, double size, double width)
{
    struct caption caption;
    size_t length = strnlen(text, sizeof caption.chars - sizeof "...");
    for (;; length--) {
        if (length > 0 && (text[length] & 0xc0) == 0x80)
            continue;
        snprintf(caption.chars, sizeof caption.chars, "%.*s%s", (int)length, text,
                 text[length] ? "..." : "");
        if (length == 0 || width_of(caption.chars, size) <= width)
            return caption;
    }
}

struct caption class_name(const struct colouring *colouring, const struct class *class)
{
    char number[32];
    snprintf(number, sizeof number, "%.15g", class->value);
    const char *const *texts = colouring->scatter->texts;
    const char *name = texts ? texts[(size_t) class->value] : number;
    return fitted(*name ? name : "(blank)", TEXT_SIZE, LONGEST_NAME);
}

static struct caption heading_of(const struct colouring *colouring)
{
    return fitted(colouring->scatter->legend, TEXT_SIZE, LONGEST_NAME);
}

double legend_width(const struct colouring *colouring)
{
    if (!colouring->scatter->values)
        return 0;
    double width = fmax(LEAST_WIDTH, width_of(heading_of(colouring).chars, TEXT_SIZE));
    double counts = width_of(grouped(colouring->scatter->count).chars, TEXT_SIZE) + 2 * NAME_INDENT;
    if (colouring->missing || colouring->class_count > MAX_LEGEND_ROWS)
        width = fmax(width, width_of("none", TEXT_SIZE) + counts);
    for (size_t k = 0; k < colouring->class_count; k++)
        if (colouring->classes[k].rank < MAX_LEGEND_ROWS)
            width = fmax(width,
                         width_of(class_name(colouring, &colouring->classes[k]).chars, TEXT_SIZE) +
                             counts);
    return width;
}

static void draw_row(const struct canvas *canvas, struct place at, uint32_t colour,
                     const char *name, size_t count)
{
    canvas->dot((struct place){at.x + 11, at.y - 8.5}, (struct pen){colour, 9, 1});
    canvas->text((struct place){at.x + NAME_INDENT, at.y},
                 (struct lettering){.size = TEXT_SIZE, .colour = INK}, name);
    canvas->text((struct place){CANVAS_WIDTH - MARGIN, at.y},
                 (struct lettering){.size = TEXT_SIZE - 3, .colour = FAINT_INK, .anchor = AT_RIGHT},
                 grouped(count).chars);
}

/* These return the baseline of the row after theirs. */
static double draw_classes(const struct canvas *canvas, const struct colouring *colouring,
                           struct place at)
{
    for (size_t k = 0; k < colouring->class_count; k++) {
        const struct class *class = &colouring->classes[k];
        if (class->rank < MAX_LEGEND_ROWS)
            draw_row(canvas, (struct place){at.x, at.y + ROW_HEIGHT * (double)class->rank},
                     class_colour(class), class_name(colouring, class).chars, class->count);
    }
    if (colouring->class_count <= MAX_LEGEND_ROWS)
        return at.y + ROW_HEIGHT * (double)colouring->class_count;
    char *more = formatted("and %s more", grouped(colouring->class_count - MAX_LEGEND_ROWS).chars);
    at.y += ROW_HEIGHT * MAX_LEGEND_ROWS;
    canvas->text(at, (struct lettering){.size = TEXT_SIZE - 3, .colour = FAINT_INK}, more);
    free(more);
    return at.y + ROW_HEIGHT;
}

static double draw_ramp(const struct canvas *canvas, const struct colouring *colouring,
                        struct place at)
{
    enum { TICKS = 4 };
    double top = at.y - 8;
    for (int y = 0; y <= RAMP_HEIGHT; y += 2)
        canvas->line((struct place){at.x + 4, top + y}, (struct place){at.x + 20, top + y},
                     (struct pen){ramp_colour(1 - (double)y / RAMP_HEIGHT), 2, 1});
    for (int tick = 0; tick <= TICKS; tick++) {
        double value = colouring->most + (colouring->least - colouring->most) * tick / TICKS;
        char *label = formatted(fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f" : "%.3g", value);
        canvas->text(
            (struct place){at.x + NAME_INDENT + 4, at.y + (double)RAMP_HEIGHT * tick / TICKS},
            (struct lettering){.size = TEXT_SIZE - 3, .colour = INK}, label);
        free(label);
    }
    return at.y + RAMP_HEIGHT + 1.5 * ROW_HEIGHT;
}

void draw_legend(const struct canvas *canvas, const struct colouring *colouring)
{
    if (!colouring->scatter->values)
        return;
    struct place at = {CANVAS_WIDTH - MARGIN - legend_width(colouring), HEADING_HEIGHT + TEXT_SIZE};
    canvas->text(at, (struct lettering){.size = TEXT_SIZE, .colour = INK, .bold = true},
                 heading_of(colouring).chars);
    at.y += ROW_HEIGHT + 6;
    at.y = (colouring->classes ? draw_classes : draw_ramp)(canvas, colouring, at);
    if (colouring->missing)
        draw_row(canvas, at, GREY, "none", colouring->missing);
}
