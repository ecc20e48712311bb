#include "conformance/worker/stream.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static FILE *from_host;
static FILE *to_host;
static int to_host_descriptor;

bool stream_open(void) {
    static char buffers[2][1 << 16];
    to_host_descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 64);
    to_host = fdopen(to_host_descriptor, "wb");
    from_host = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 64), "rb");
    /* Unbuffered, what a backend prints survives its crash. */
    return from_host && to_host && freopen("/dev/null", "r", stdin) &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && setvbuf(stdout, NULL, _IONBF, 0) == 0 &&
           setvbuf(from_host, buffers[0], _IOFBF, sizeof buffers[0]) == 0 &&
           setvbuf(to_host, buffers[1], _IOFBF, sizeof buffers[1]) == 0;
}

bool stream_read(void *bytes, size_t size) {
    return fread(bytes, 1, size, from_host) == size;
}

void stream_reply(ReplyKind kind, const void *payload, size_t size) {
    const Frame frame = {.kind = kind, .size = size};
    fwrite(&frame, sizeof frame, 1, to_host);
    if (size > 0) {
        fwrite(payload, 1, size, to_host);
    }
}

void stream_reply_text(ReplyKind kind, const char *format, ...) {
    char text[WIRE_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    stream_reply(kind, text, (size_t)length < sizeof text ? (size_t)length : sizeof text - 1);
}

void stream_flush(void) {
    fflush(to_host);
}

void stream_reply_fault(const WireAccess *access) {
    const struct {
        Frame frame;
        WireAccess access;
    } message = {{.kind = REPLY_FAULT, .size = sizeof *access}, *access};
    if (write(to_host_descriptor, &message, sizeof message) < 0) {
        _exit(1);
    }
}
