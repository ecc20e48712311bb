/* Progress on standard error: a bar on a terminal, and plain lines anywhere else. */
#ifndef RUNNER_PROGRESS_H
#define RUNNER_PROGRESS_H

#include "vectors/text.h"

typedef struct {
    const char *label;
    guint total;
    guint done;
    guint failed;
    bool terminal;
    gint64 shown_at;
    guint tenths_shown;
} Progress;

Progress progress_start(const char *label, guint total);

void progress_advance(Progress *progress, bool failed);

/* Takes the bar off the screen, before other text is written. */
void progress_clear(const Progress *progress);

#endif
