/* A canvas of pixels. A pixel is covered by how far its centre lies inside a shape, which smooths
 * the edges. */
#include "canvas.h"

#include <png.h>

static float (*pixels)[CANVAS_WIDTH][3];

/* The pieces of a text overlap, so their cover is gathered before any is painted. */
static float (*cover)[CANVAS_WIDTH];

struct area {
    int left;
    int top;
    int right; /* one past the last */
    int bottom;
};

static void begin(void)
{
    pixels = allocated(CANVAS_HEIGHT, sizeof *pixels);
    cover = allocated(CANVAS_HEIGHT, sizeof *cover);
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++)
            for (int channel = 0; channel < 3; channel++)
                pixels[y][x][channel] = (float)(PAPER >> 8 * channel & 0xff);
}

static int clamped(double place, int limit)
{
    return place > limit ? limit : place > 0 ? (int)place : 0;
}

static struct area area_around(struct place a, struct place b, double reach)
{
    return (struct area){clamped(fmin(a.x, b.x) - reach - 1, CANVAS_WIDTH),
                         clamped(fmin(a.y, b.y) - reach - 1, CANVAS_HEIGHT),
                         clamped(fmax(a.x, b.x) + reach + 2, CANVAS_WIDTH),
                         clamped(fmax(a.y, b.y) + reach + 2, CANVAS_HEIGHT)};
}

static double cover_at(int x, int y, struct place from, struct place to, double radius)
{
    struct place along = {to.x - from.x, to.y - from.y};
    struct place off = {x + 0.5 - from.x, y + 0.5 - from.y};
    double squared = along.x * along.x + along.y * along.y;
    double share = squared > 0 ? (off.x * along.x + off.y * along.y) / squared : 0;
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    off = (struct place){off.x - share * along.x, off.y - share * along.y};
    double inside = radius + 0.5 - sqrt(off.x * off.x + off.y * off.y);
    return inside < 0 ? 0 : inside > 1 ? 1 : inside;
}

static void paint(int x, int y, uint32_t colour, double opacity)
{
    float *pixel = pixels[y][x];
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] += (float)opacity * ((float)(colour >> 8 * channel & 0xff) - pixel[channel]);
}

/* Of each row it visits only the stretch that the line comes near. */
static void line(struct place from, struct place to, struct pen pen)
{
    struct area area = area_around(from, to, pen.radius);
    bool steep = fabs(to.y - from.y) > 1;
    double slope = steep ? (to.x - from.x) / (to.y - from.y) : 0;
    double reach = (pen.radius + 1) * (1 + fabs(slope)) + 1;
    for (int y = area.top; y < area.bottom; y++) {
        double middle = from.x + slope * (y + 0.5 - from.y);
        int first = steep ? clamped(fmax(area.left, middle - reach), area.right) : area.left;
        int end = steep ? clamped(middle + reach + 1, area.right) : area.right;
        for (int x = first; x < end; x++)
            paint(x, y, pen.colour, pen.opacity * cover_at(x, y, from, to, pen.radius));
    }
}

static void dot(struct place centre, struct pen pen)
{
    line(centre, centre, pen);
}

static void cover_stroke(void *radius, struct place from, struct place to)
{
    struct area area = area_around(from, to, *(double *)radius);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            cover[y][x] = fmaxf(cover[y][x], (float)cover_at(x, y, from, to, *(double *)radius));
}

static void letter(struct place baseline, double size, const char *words, struct pen pen)
{
    double width = trace_text(baseline, size, words, cover_stroke, &pen.radius);
    struct area area =
        area_around(baseline, (struct place){baseline.x + width, baseline.y}, 2 * size);
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            paint(x, y, pen.colour, pen.opacity * cover[y][x]);
            cover[y][x] = 0;
        }
    }
}

static void text(struct place baseline, struct lettering lettering, const char *words)
{
    double radius = lettering.size * (lettering.bold ? 0.058 : 0.04);
    baseline.x -=
        trace_text(baseline, lettering.size, words, NULL, NULL) * (int)lettering.anchor / 2;
    baseline.y -= radius;
    if (lettering.halo)
        letter(baseline, lettering.size, words, (struct pen){PAPER, radius + 3.5, 0.9});
    letter(baseline, lettering.size, words, (struct pen){lettering.colour, radius, 1});
}

static enum status finish(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = CANVAS_WIDTH,
                       .height = CANVAS_HEIGHT,
                       .format = PNG_FORMAT_BGR};
    size_t count = (size_t)CANVAS_HEIGHT * CANVAS_WIDTH * 3;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    png_byte *bytes = allocated(count, 1);
    void *file = allocated(size, 1);
    for (size_t k = 0; k < count; k++)
        bytes[k] = (png_byte)lrintf(((const float *)pixels)[k]);
    enum status status = BAD_INPUT;
    if (png_image_write_to_memory(&image, file, &size, false, bytes, 0, NULL))
        status = write_bytes(path, file, size);
    else
        print_error("cannot write %s: %s", path, image.message);
    free(bytes);
    free(file);
    free(pixels);
    free(cover);
    return status;
}

const struct canvas png_canvas = {2000000, begin, dot, line, text, finish};
