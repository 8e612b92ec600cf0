/* A line on the terminal that shows how far long work has come. Short work shows nothing, and
 * neither does any work when the standard error is a file or a pipe. */
#include "report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };

static struct {
    bool wanted;
    bool shown;
    double started;
    double next_drawing;
} line;

void progress_begin(void)
{
    const char *terminal = getenv("TERM");
    line.wanted =
        process_speaks() && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    line.started = seconds_now();
    line.next_drawing = line.started + QUIET_SECONDS;
    weft_set_progress_handler(line.wanted ? progress_show : NULL, NULL);
}

/* A line that wrapped could not be drawn over. */
static int usable_columns(void)
{
    struct winsize size;
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return (known ? size.ws_col : USUAL_COLUMNS) - 1;
}

void progress_show(void *context, const char *task, uint64_t done, uint64_t total)
{
    (void)context;
    double now = line.wanted ? seconds_now() : 0;
    if (!line.wanted || now < line.next_drawing)
        return;
    char text[160];
    if (total) {
        double share = fmin(1, (double)done / (double)total);
        char bar[BAR_WIDTH + 1] = {0};
        memset(bar, '#', (size_t)(share * BAR_WIDTH));
        snprintf(text, sizeof text, "%s [%-*s] %3d%%  %.0f s", task, BAR_WIDTH, bar,
                 (int)(100 * share), now - line.started);
    } else {
        snprintf(text, sizeof text, "%s: %s  %.0f s", task, grouped(done).chars,
                 now - line.started);
    }
    fprintf(stderr, "\r%.*s\033[K", usable_columns(), text);
    line.shown = true;
    line.next_drawing = now + REDRAW_SECONDS;
}

void progress_clear(void)
{
    if (line.shown)
        fputs("\r\033[K", stderr);
    line.shown = false;
}
