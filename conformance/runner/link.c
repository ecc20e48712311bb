#include "conformance/runner/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "conformance/runner/child.h"

#define GRACE_SECONDS 2.0
#define INTERRUPT_MILLISECONDS 100

struct Link {
    Child child; /* has an outbox unless it is supervised */
    bool supervised;
    Outbox inbox; /* what has been read, and from `taken` on is not part of a reply yet */
    size_t taken;
};

/* Where an exchange has got to. Each direction moves a frame and then its payload. */
typedef struct {
    Step *steps;
    size_t count;
    struct iovec *unsent;
    size_t unsent_count;
    size_t answered;
    Frame header;
    size_t received; /* of the reply in progress, its header included */
} Exchange;

static atomic_bool interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

void links_stop_on_signals(void) {
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool links_interrupted(void) {
    return interrupted;
}

Link *link_start(char **argv, bool supervised, GError **error) {
    Link *link = g_new0(Link, 1);
    link->supervised = supervised;
    if (!child_start(&link->child, argv, !supervised, error)) {
        g_clear_pointer(&link, link_close);
    }
    return link;
}

static void send_some(const Link *link, Exchange *exchange) {
    size_t small = 0;
    while (small < MIN(exchange->unsent_count, IOV_MAX) &&
           exchange->unsent[small].iov_len < WIRE_BULK) {
        small++;
    }
    ssize_t sent =
        small ? -1 : vmsplice(link->child.to_worker, exchange->unsent, 1, SPLICE_F_NONBLOCK);
    if (sent < 0 && (small || errno != EAGAIN)) {
        sent = writev(link->child.to_worker, exchange->unsent, (int)MAX(small, 1));
    }
    if (sent < 0) {
        /* A worker that has gone shows as the end of its replies, which may still say why. */
        exchange->unsent_count = errno == EPIPE ? 0 : exchange->unsent_count;
        return;
    }
    while (exchange->unsent_count && (size_t)sent >= exchange->unsent->iov_len) {
        sent -= (ssize_t)exchange->unsent->iov_len;
        exchange->unsent++;
        exchange->unsent_count--;
    }
    if (exchange->unsent_count) {
        exchange->unsent->iov_base = (char *)exchange->unsent->iov_base + sent;
        exchange->unsent->iov_len -= (size_t)sent;
    }
}

static bool is_plausible(const Frame *reply, const Step *step) {
    if (reply->kind == REPLY_DONE) {
        return reply->size == step->answer_size ||
               (reply->size < step->answer_size && step->answer_may_be_shorter);
    }
    if (reply->kind == REPLY_ENDED) {
        return reply->size == sizeof(int32_t);
    }
    if (reply->kind == REPLY_DAMAGE || reply->kind == REPLY_FAULT) {
        return reply->size == sizeof(WireAccess);
    }
    return reply->kind > REPLY_DONE && reply->kind < REPLY_DAMAGE && reply->size < WIRE_TEXT_SIZE;
}

/* Like read(), but with one system call for many small replies. After the stream of a worker that
 * has ended come the replies that it left in its outbox. */
static ssize_t fill_inbox(Link *link) {
    Outbox *inbox = &link->inbox;
    ssize_t size = read(link->child.from_worker, inbox->bytes, sizeof inbox->bytes);
    if (size <= 0 && !link->child.pid && link->child.outbox) {
        size = (ssize_t)MIN(link->child.outbox->size, sizeof inbox->bytes);
        memcpy(inbox->bytes, link->child.outbox->bytes, (size_t)size);
        munmap(g_steal_pointer(&link->child.outbox), sizeof(Outbox));
    }
    inbox->size = (uint64_t)MAX(size, 0);
    link->taken = 0;
    return size;
}

/* Reads some of the `size` bytes of `target`, from `offset`. They are not stored while they agree
 * with `*likely`. */
static ssize_t take_bytes(Link *link, char *target, size_t offset, size_t size,
                          const char **likely) {
    if (link->taken == link->inbox.size) {
        const bool direct = size - offset >= WIRE_BULK && !*likely;
        const ssize_t count = direct ? read(link->child.from_worker, target + offset, size - offset)
                                     : fill_inbox(link);
        if (direct || count <= 0) {
            return count;
        }
    }
    const char *bytes = link->inbox.bytes + link->taken;
    const size_t count = MIN(size - offset, link->inbox.size - link->taken);
    if (*likely && memcmp(*likely + offset, bytes, count) != 0) {
        memcpy(target, g_steal_pointer(likely), offset);
    }
    if (!*likely) {
        memcpy(target + offset, bytes, count);
    }
    link->taken += count;
    return (ssize_t)count;
}

/* Reads whatever has arrived. */
static LinkStatus receive_some(Link *link, Exchange *exchange) {
    while (exchange->answered < exchange->count) {
        Step *step = &exchange->steps[exchange->answered];
        const char *unknown = NULL;
        const bool done = exchange->header.kind == REPLY_DONE;
        const ssize_t size =
            exchange->received < sizeof(Frame)
                ? take_bytes(link, (char *)&exchange->header, exchange->received, sizeof(Frame),
                             &unknown)
                : take_bytes(link, done ? step->answer : step->detail.text,
                             exchange->received - sizeof(Frame), exchange->header.size,
                             done ? &step->likely_answer : &unknown);
        if (size <= 0) {
            return size < 0 && (errno == EAGAIN || errno == EINTR) ? LINK_OK : LINK_ENDED;
        }
        exchange->received += (size_t)size;
        if (exchange->received == sizeof(Frame) && !is_plausible(&exchange->header, step)) {
            return LINK_GARBLED;
        }
        if (exchange->received >= sizeof(Frame) &&
            exchange->received == sizeof(Frame) + exchange->header.size) {
            step->reply = exchange->header;
            exchange->answered++;
            exchange->received = 0;
            if (step->reply.kind == REPLY_FAULT || step->reply.kind == REPLY_ENDED) {
                return LINK_ENDED;
            }
        }
    }
    return LINK_OK;
}

static LinkStatus pump(Link *link, Exchange *exchange, double timeout) {
    gint64 deadline = deadline_in(timeout);
    send_some(link, exchange);
    while (exchange->answered < exchange->count) {
        struct pollfd ends[] = {{link->child.from_worker, POLLIN, 0},
                                {exchange->unsent_count ? link->child.to_worker : -1, POLLOUT, 0},
                                {link->child.printed, POLLIN, 0}};
        const gint64 left = deadline - g_get_monotonic_time();
        poll(ends, G_N_ELEMENTS(ends), (int)CLAMP(left / 1000 + 1, 0, INTERRUPT_MILLISECONDS));
        if (interrupted) {
            return LINK_TIMED_OUT;
        }
        /* Printing is no sign of progress: a kernel can hang in a loop that prints. */
        if (ends[0].revents || ends[1].revents) {
            deadline = deadline_in(timeout);
        } else if (left <= 0) {
            return LINK_TIMED_OUT;
        }
        if (ends[2].revents) {
            child_collect_output(&link->child);
        }
        if (ends[1].revents) {
            send_some(link, exchange);
        }
        const LinkStatus status = ends[0].revents ? receive_some(link, exchange) : LINK_OK;
        if (status != LINK_OK) {
            return status;
        }
    }
    return LINK_OK;
}

static LinkStatus exchange_batch(Link *link, Step *steps, size_t count, double timeout) {
    g_autofree struct iovec *parts = g_new(struct iovec, 2 * count);
    for (size_t i = 0; i < count; i++) {
        steps[i].frame.ends_batch = i + 1 == count;
        parts[2 * i] = (struct iovec){&steps[i].frame, sizeof(Frame)};
        parts[2 * i + 1] = (struct iovec){(void *)steps[i].payload, steps[i].frame.size};
    }
    Exchange exchange = {
        .steps = steps, .count = count, .unsent = parts, .unsent_count = 2 * count};
    const LinkStatus status = pump(
        link, &exchange, timeout + (link->supervised ? LINK_PATIENCE : OUTBOX_MILLISECONDS / 1e3));
    if (status == LINK_OK) {
        return status;
    }
    child_reap(&link->child, status == LINK_ENDED ? GRACE_SECONDS : 0);
    if (status != LINK_GARBLED && link->child.outbox) {
        /* The last step stays unanswered, so that some step always bears the loss. */
        exchange.count--;
        receive_some(link, &exchange);
    }
    Step *last = exchange.answered ? &steps[exchange.answered - 1] : NULL;
    if (last && last->reply.kind == REPLY_ENDED) {
        link->child.wait_status = last->detail.wait_status;
        last->reply.kind = 0;
        return WIFSIGNALED(link->child.wait_status) && WTERMSIG(link->child.wait_status) == SIGALRM
                   ? LINK_TIMED_OUT
                   : LINK_ENDED;
    }
    const bool explained = status == LINK_GARBLED || (last && last->reply.kind == REPLY_FAULT);
    return link->supervised && !explained ? LINK_LOST : status;
}

LinkStatus link_exchange(Link *link, Step *steps, size_t count, double timeout) {
    LinkStatus status = LINK_OK;
    for (size_t first = 0, last = 0; status == LINK_OK && last < count; last++) {
        if (last + 1 == count || steps[last].answer_size >= WIRE_BULK) {
            status = exchange_batch(link, steps + first, last + 1 - first, timeout);
            first = last + 1;
        }
    }
    return status;
}

char *link_ending(const Link *link) {
    if (WIFSIGNALED(link->child.wait_status)) {
        const int signal_number = WTERMSIG(link->child.wait_status);
        return g_strdup_printf("was killed by signal %d (%s)", signal_number,
                               g_strsignal(signal_number));
    }
    return g_strdup_printf("exited with status %d", WEXITSTATUS(link->child.wait_status));
}

char *link_take_output(Link *link) {
    child_collect_output(&link->child);
    char *text =
        link->child.output->len
            ? g_strchomp(printable(link->child.output->str, (gssize)link->child.output->len))
            : NULL;
    g_string_truncate(link->child.output, 0);
    return text;
}

char *link_finish(Link *link) {
    if (!link || !link->child.pid) {
        return NULL;
    }
    close(link->child.to_worker);
    link->child.to_worker = -1;
    child_reap(&link->child, GRACE_SECONDS);
    struct {
        Frame frame;
        int32_t wait_status;
    } last = {{0}, 0};
    if (link->supervised && read(link->child.from_worker, &last, sizeof last) > 0 &&
        last.frame.kind == REPLY_ENDED) {
        link->child.wait_status = last.wait_status;
    }
    const bool crashed =
        WIFSIGNALED(link->child.wait_status) && WTERMSIG(link->child.wait_status) != SIGKILL;
    return crashed ? link_ending(link) : NULL;
}

void link_close(Link *link) {
    if (link) {
        g_free(link_finish(link));
        child_clear(&link->child);
        g_free(link);
    }
}
