#include "conformance/runner/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define REDRAW_MICROSECONDS 80000
#define LINE_MICROSECONDS 1000000

Progress progress_start(const char *label, guint total) {
    const bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Progress){.label = label,
                      .total = total,
                      .terminal = terminal,
                      .shown_at = terminal ? 0 : g_get_monotonic_time()};
}

static void draw_bar(const Progress *progress) {
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', (size_t)progress->done * BAR_WIDTH / progress->total);
    g_autofree char *line = g_strdup_printf("[%s] %u/%u, %u failed  %s", bar, progress->done,
                                            progress->total, progress->failed, progress->label);
    /* A line that wraps could not be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 0 ? window.ws_col - 1 : 79, line);
}

void progress_advance(Progress *progress, bool failed) {
    progress->done++;
    progress->failed += failed;
    const gint64 now = g_get_monotonic_time();
    const guint tenths = (guint)((size_t)progress->done * 10 / progress->total);
    if (progress->terminal && now - progress->shown_at >= REDRAW_MICROSECONDS) {
        progress->shown_at = now;
        draw_bar(progress);
    } else if (!progress->terminal && now - progress->shown_at >= LINE_MICROSECONDS &&
               tenths > progress->tenths_shown) {
        progress->shown_at = now;
        progress->tenths_shown = tenths;
        fprintf(stderr, "%s: %u of %u cases, %u failed\n", progress->label, progress->done,
                progress->total, progress->failed);
    }
}

void progress_clear(const Progress *progress) {
    if (progress->terminal) {
        fputs("\r\033[K", stderr);
    }
}
