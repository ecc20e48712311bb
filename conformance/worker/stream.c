#include "conformance/worker/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static FILE *from_host;
static int to_host;
static Outbox own_outbox;
static Outbox *outbox = &own_outbox;
static int64_t last_sent; /* milliseconds */

bool stream_open(void) {
    /* Larger reads go past this buffer, straight to their place. */
    static char buffer[1 << 14];
    to_host = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 64);
    from_host = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 64), "rb");
    /* Unbuffered, what a backend prints survives its crash. */
    return from_host && to_host >= 0 && freopen("/dev/null", "r", stdin) &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && setvbuf(stdout, NULL, _IONBF, 0) == 0 &&
           setvbuf(from_host, buffer, _IOFBF, sizeof buffer) == 0;
}

bool stream_share_outbox(void) {
    void *shared =
        mmap(NULL, sizeof(Outbox), PROT_READ | PROT_WRITE, MAP_SHARED, OUTBOX_DESCRIPTOR, 0);
    outbox = shared == MAP_FAILED ? outbox : shared;
    return shared != MAP_FAILED && close(OUTBOX_DESCRIPTOR) == 0;
}

bool stream_read(void *bytes, size_t size) {
    return fread(bytes, 1, size, from_host) == size;
}

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void send_all(const char *bytes, size_t size, bool lend) {
    while (size > 0) {
        ssize_t sent = lend ? vmsplice(to_host, &(struct iovec){(void *)bytes, size}, 1, 0) : -1;
        sent = sent < 0 ? write(to_host, bytes, size) : sent;
        if (sent < 0 && errno != EINTR) {
            _exit(1);
        }
        bytes += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
    }
}

void stream_flush(void) {
    /* Emptied first, or the host could get a reply from both places. */
    const size_t size = (size_t)outbox->size;
    outbox->size = 0;
    send_all(outbox->bytes, size, false);
    last_sent = milliseconds();
}

void stream_secure(void) {
    if (outbox == &own_outbox || milliseconds() - last_sent >= OUTBOX_MILLISECONDS) {
        stream_flush();
    }
}

static void put(const void *bytes, size_t size, bool lend) {
    if (size >= sizeof outbox->bytes - outbox->size) {
        stream_flush();
    }
    if (size >= sizeof outbox->bytes) {
        send_all(bytes, size, lend);
    } else if (size > 0) {
        memcpy(outbox->bytes + outbox->size, bytes, size);
        outbox->size += size;
    }
}

void stream_reply(ReplyKind kind, const void *payload, size_t size) {
    put(&(Frame){.kind = kind, .size = size}, sizeof(Frame), false);
    put(payload, size, false);
}

void stream_reply_lending(const void *payload, size_t size) {
    put(&(Frame){.kind = REPLY_DONE, .size = size}, sizeof(Frame), false);
    put(payload, size, true);
}

void stream_reply_text(ReplyKind kind, const char *format, ...) {
    char text[WIRE_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    stream_reply(kind, text, (size_t)length < sizeof text ? (size_t)length : sizeof text - 1);
}

void stream_reply_fault(const WireAccess *access) {
    stream_reply(REPLY_FAULT, access, sizeof *access);
    stream_flush();
}
