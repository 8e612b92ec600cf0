/* A small font of strokes. A glyph's strokes are parted by ';', and each runs through points "x,y"
 * and elliptic arcs "(x,y,width/2,height/2,from,to)", whose angles are in degrees. The baseline is
 * y = 0; small letters are 10 high, capitals 14, and tails 4 deep. */
#include "canvas.h"

enum { UNITS_IN_SIZE = 21, ARC_STEP_DEGREES = 12 };

static const double gap = 4.1;
static const double blank_width = 2;

static const char *const glyphs[128] = {
    ['!'] = "0,14 0,4.5;0,.3 0,0",
    ['"'] = "0,14 0,10;3,14 3,10",
    ['#'] = "2,0 4,14;6,0 8,14;0,4.5 9.5,4.5;.5,9.5 10,9.5",
    ['$'] = "(4,10,3.8,3,25,270) (4,4,4,3,90,-155);4,15 4,-1",
    ['%'] = "(2.4,11,2.4,3,0,360);(10.6,3,2.4,3,0,360);2.5,0 10.5,14",
    ['&'] = "10.5,0 (4.6,11.2,2.6,2.8,215,-50) (4.2,3.6,4.2,3.6,125,320) 9.8,6",
    ['\''] = "0,14 0,10",
    ['('] = "(6,6,6,11,122,238)",
    [')'] = "(-3.2,6,6,11,58,-58)",
    ['*'] = "3,14 3,7.5;0,12.5 6,9;0,9 6,12.5",
    ['+'] = "0,6 8,6;4,10 4,2",
    [','] = ".9,.6 0,-2.4",
    ['-'] = "0,5.5 4.5,5.5",
    ['.'] = "0,.3 0,0",
    ['/'] = "0,-1 5.5,15",
    ['0'] = "(4.4,9,4.4,5,0,180) (4.4,5,4.4,5,180,360) 8.8,9",
    ['1'] = "0,11.3 3.8,14 3.8,0",
    ['2'] = "(4.2,10,4,4,165,-42) 0,0 8.5,0",
    ['3'] = "(4.1,10.7,3.8,3.3,160,-90) 3,7.4 (4.1,3.7,4.3,3.7,90,-163)",
    ['4'] = "7,0 7,14 0,3.8 9.5,3.8",
    ['5'] = "7.6,14 1.3,14 .6,7.4 (4,4.5,4.4,4.5,135,-155)",
    ['6'] = "(4.3,4.4,4.3,4.4,180,540) (5,7,5,7,180,55)",
    ['7'] = "0,14 8.4,14 2.6,0",
    ['8'] = "(4.3,10.7,3.7,3.3,0,360);(4.3,3.7,4.3,3.7,0,360)",
    ['9'] = "(4.3,9.6,4.3,4.4,0,360) (3.6,7,5,7,0,-125)",
    [':'] = "0,.3 0,0;0,9 0,8.7",
    [';'] = ".9,.6 0,-2.4;.9,9 .9,8.7",
    ['<'] = "8,10 0,6 8,2",
    ['='] = "0,8.2 8,8.2;0,3.8 8,3.8",
    ['>'] = "0,10 8,6 0,2",
    ['?'] = "(3.6,10.8,3.6,3.2,165,-55) 3.4,6 3.4,4.3;3.4,.3 3.4,0",
    ['@'] = "(6.6,6,2.8,3.4,0,360);9.4,9.4 (11.4,4.6,2,2,180,360) (6.7,6,6.7,7.5,0,300)",
    ['A'] = "0,0 5.5,14 11,0;1.7,4.2 9.3,4.2",
    ['B'] = "0,7.4 (4.8,10.7,3.4,3.3,-90,90) 0,14 0,0 (5.1,3.7,3.8,3.7,-90,90) 0,7.4",
    ['C'] = "(6.3,7,6.3,7,42,318)",
    ['D'] = "0,0 0,14 (3.8,7,6.4,7,90,-90) 0,0",
    ['E'] = "8,14 0,14 0,0 8,0;0,7.2 7.3,7.2",
    ['F'] = "8,14 0,14 0,0;0,7 7.2,7",
    ['G'] = "(6.3,7,6.3,7,42,325) 11.6,6.5 7,6.5",
    ['H'] = "0,0 0,14;10,0 10,14;0,7.2 10,7.2",
    ['I'] = "0,0 0,14",
    ['J'] = "6.6,14 (3.3,3.6,3.3,3.6,0,-175)",
    ['K'] = "0,0 0,14;9,14 0,4.8;3.4,8.2 9.4,0",
    ['L'] = "0,14 0,0 7.6,0",
    ['M'] = "0,0 0,14 6.3,1 12.6,14 12.6,0",
    ['N'] = "0,0 0,14 10,0 10,14",
    ['O'] = "(6.2,7,6.2,7,0,360)",
    ['P'] = "0,0 0,14 (4.6,9.9,4.1,4.1,90,-90) 0,5.8",
    ['Q'] = "(6.2,7,6.2,7,0,360);7.4,3.4 12,-1.2",
    ['R'] = "0,0 0,14 (4.6,10.1,4,3.9,90,-90) 0,6.2;5,6.2 9,0",
    ['S'] = "(4.5,10.6,4.2,3.4,22,255) (4.5,3.7,4.5,3.7,78,-162)",
    ['T'] = "0,14 10,14;5,14 5,0",
    ['U'] = "0,14 (5,4.8,5,4.8,180,360) 10,14",
    ['V'] = "0,14 5.4,0 10.8,14",
    ['W'] = "0,14 3.8,0 8,13.5 12.2,0 16,14",
    ['X'] = "0,0 10,14;0,14 10,0",
    ['Y'] = "0,14 5,6 10,14;5,6 5,0",
    ['Z'] = ".3,14 9.3,14 0,0 9.5,0",
    ['['] = "3,15 0,15 0,-3 3,-3",
    ['\\'] = "0,15 5.5,-1",
    [']'] = "0,15 3,15 3,-3 0,-3",
    ['^'] = "0,9 3.5,14 7,9",
    ['_'] = "0,-2 8,-2",
    ['`'] = "0,14.5 2,12",
    ['a'] = "(4,7,3.6,3,155,0) 7.6,0;7.6,5.7 (3.5,2.8,3.5,2.8,90,300) 7.6,2.6",
    ['b'] = "0,14.5 0,0;(4.3,5,4.3,5,0,360)",
    ['c'] = "(4.5,5,4.5,5,42,318)",
    ['d'] = "8.6,14.5 8.6,0;(4.3,5,4.3,5,0,360)",
    ['e'] = "0,5.2 (4.3,5,4.3,5,2,320)",
    ['f'] = "(4.6,11.8,2.7,2.7,75,180) 1.9,0;0,10 5,10",
    ['g'] = "8.6,10 (4.4,-.4,4.2,3.8,0,-150);(4.3,5.2,4.3,4.8,0,360)",
    ['h'] = "0,14.5 0,0;(3.9,6.2,3.9,3.8,180,0) 7.8,0",
    ['i'] = "0,10 0,0;0,14 0,13.7",
    ['j'] = "2,10 (-.2,-1.8,2.2,2.2,0,-90);2,14 2,13.7",
    ['k'] = "0,14.5 0,0;6.8,10 0,3.6;2.8,6 7.3,0",
    ['l'] = "0,14.5 (1.8,1.8,1.8,1.8,180,270)",
    ['m'] = "0,10 0,0;(3.2,6.7,3.2,3.3,180,0) 6.4,0;(9.6,6.7,3.2,3.3,180,0) 12.8,0",
    ['n'] = "0,10 0,0;(3.9,6.2,3.9,3.8,180,0) 7.8,0",
    ['o'] = "(4.5,5,4.5,5,0,360)",
    ['p'] = "0,10 0,-4;(4.3,5,4.3,5,0,360)",
    ['q'] = "8.6,10 8.6,-4;(4.3,5,4.3,5,0,360)",
    ['r'] = "0,10 0,0;(3.8,6,3.8,4,180,80)",
    ['s'] = "(3.6,7.6,3.3,2.4,22,250) (3.6,2.6,3.6,2.6,72,-160)",
    ['t'] = "1.8,13 (4.2,2.3,2.4,2.3,180,285);0,10 5,10",
    ['u'] = "0,10 (3.9,3.8,3.9,3.8,180,360);7.8,10 7.8,0",
    ['v'] = "0,10 4,0 8,10",
    ['w'] = "0,10 3,0 6.3,9.6 9.6,0 12.6,10",
    ['x'] = "0,0 7.6,10;0,10 7.6,0",
    ['y'] = "0,10 4.1,0;8,10 (1,-1.6,2.2,2.4,-25,-100)",
    ['z'] = ".2,10 7.2,10 0,0 7.4,0",
    ['{'] = "4,15 2,14 2,7.5 0,6 2,4.5 2,-2 4,-3",
    ['|'] = "0,15 0,-3",
    ['}'] = "0,15 2,14 2,7.5 4,6 2,4.5 2,-2 0,-3",
    ['~'] = "(2,5.5,2,1.5,170,20) (6,6.5,2,1.5,200,350)",
};

static const char unknown_glyph[] = "0,0 0,12 7,12 7,0 0,0";

/* U+00C0 to U+00FF, as a letter and an accent. */
static const char latin_letters[] =
    "AAAAAA?CEEEEIIIIDNOOOOOxOUUUUY??aaaaaa?ceeeeiiii?nooooo?ouuuuy?y";
static const char latin_accents[] =
    "`'^~:o ,`'^:`'^: ~`'^~: /`'^:'  `'^~:o ,`'^:`'^: ~`'^~: /`'^:' :";

/* About the middle of a small letter. */
static const char *const accents[128] = {
    ['`'] = "-1,15 1,13",
    ['\''] = "1,15 -1,13",
    ['^'] = "-2.2,13 0,15 2.2,13",
    ['~'] = "-2.6,13.2 -1,14.4 1,13.2 2.6,14.4",
    [':'] = "-2,13.8 -2,13.5;2,13.8 2,13.5",
    ['o'] = "(0,14,1.6,1.6,0,360)",
    [','] = "0,0 1,-2 -1,-3.5",
    ['/'] = "-4.5,-.5 4.5,11.5",
};

struct tracing {
    stroke_function *stroke;
    void *context;
    struct place origin;
    double unit;
    double ceiling; /* strokes that start above it are left out, as the dot of an accented i is */
    struct place last;
    bool down;
    double width;
};

static void reach(struct tracing *tracing, double x, double y)
{
    struct place next = {tracing->origin.x + x * tracing->unit,
                         tracing->origin.y - y * tracing->unit};
    if (tracing->down && tracing->stroke && y < tracing->ceiling)
        tracing->stroke(tracing->context, tracing->last, next);
    tracing->last = next;
    tracing->down = true;
    tracing->width = fmax(tracing->width, x);
}

static double trace_glyph(struct tracing tracing, const char *at)
{
    while (*at) {
        double numbers[6] = {0};
        bool arc = *at == '(';
        char *end = NULL;
        for (int k = 0; k < (arc ? 6 : 2); k++)
            numbers[k] = strtod(end ? end + 1 : at + arc, &end);
        int steps = (int)ceil(fabs(numbers[5] - numbers[4]) / ARC_STEP_DEGREES);
        for (int k = 0; k <= steps; k++) {
            double angle =
                (numbers[4] + (arc ? (numbers[5] - numbers[4]) * k / steps : 0)) * M_PI / 180;
            reach(&tracing, numbers[0] + numbers[2] * cos(angle),
                  numbers[1] + numbers[3] * sin(angle));
        }
        at = end + arc;
        tracing.down = *at != ';';
        at += *at != '\0';
    }
    return tracing.width;
}

/* Draws one character, and returns its width. */
static double trace_character(struct tracing tracing, const unsigned char *at, size_t length)
{
    int letter = length == 1 ? *at : 0;
    const char *accent = NULL;
    /* A byte that is not UTF-8 is most likely Latin-1. */
    int latin = length == 2 && *at == 0xc3 ? at[1] - 0x80 : length == 0 ? *at - 0xc0 : -1;
    if (latin >= 0 && latin_letters[latin] != '?') {
        letter = (unsigned char)latin_letters[latin];
        accent = accents[(unsigned char)latin_accents[latin]];
    }
    if (letter == ' ')
        return blank_width;
    tracing.ceiling = letter == 'i' && accent ? 12 : INFINITY;
    double width = trace_glyph(tracing, glyphs[letter] ? glyphs[letter] : unknown_glyph);
    if (accent) {
        bool above = latin_accents[latin] != ',' && latin_accents[latin] != '/';
        tracing.ceiling = INFINITY;
        tracing.origin.x += width / 2 * tracing.unit;
        tracing.origin.y -= letter <= 'Z' && above ? 3.5 * tracing.unit : 0;
        trace_glyph(tracing, accent);
    }
    return width;
}

double trace_text(struct place baseline, double size, const char *text, stroke_function *stroke,
                  void *context)
{
    struct tracing tracing = {
        .stroke = stroke, .context = context, .origin = baseline, .unit = size / UNITS_IN_SIZE};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = character_length(at);
        tracing.origin.x += gap / 2 * tracing.unit;
        tracing.origin.x += (trace_character(tracing, at, length) + gap / 2) * tracing.unit;
        at += length ? length : 1;
    }
    return tracing.origin.x - baseline.x;
}
