/* assay-worker: runs a backend's code for the host, in a process that is cheap to lose. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "conformance/worker/steps.h"
#include "conformance/worker/stream.h"

int main(void) {
    if (isatty(STDIN_FILENO) || !stream_open()) {
        fputs("assay-worker is started by 'assay run', and talks to it on standard input and "
              "output\n",
              stderr);
        return 2;
    }
    void *payload = NULL;
    size_t capacity = 0;
    Frame frame;
    while (stream_read(&frame, sizeof frame)) {
        void *destination = step_destination(&frame);
        if (!destination && frame.size > capacity) {
            free(payload);
            capacity = (size_t)frame.size;
            payload = frame.size < SIZE_MAX / 2 ? malloc(capacity) : NULL;
            if (!payload) {
                stream_reply_text(REPLY_BROKEN, "the worker has no memory for %llu bytes",
                                  (unsigned long long)frame.size);
                break;
            }
        }
        destination = destination ? destination : payload;
        if (frame.size > 0 && !stream_read(destination, (size_t)frame.size)) {
            break;
        }
        step_execute(&frame, destination);
        if (frame.ends_batch) {
            stream_flush();
        }
    }
    stream_flush();
    steps_finish();
    free(payload);
    return 0;
}
