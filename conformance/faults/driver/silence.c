/* In place of the runner's progress, which the driver's hundreds of runs would flood the screen with. */
#include "conformance/runner/progress.h"

Progress progress_start(const char *label, guint total) {
    return (Progress){.label = label, .total = total};
}

void progress_advance(Progress *progress, bool failed) {
    progress->done++;
    progress->failed += failed;
}

void progress_clear(const Progress *progress) {
    (void)progress;
}
