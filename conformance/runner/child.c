#include "conformance/runner/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define KEPT_OUTPUT 4096

/* Ctrl-C reaches the whole process group, and a worker that died of it would look like a crash. */
static void die_with_parent(gpointer unused) {
    (void)unused;
    signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Returns its descriptor, or -1. */
static int make_outbox(Child *child, GError **error) {
    const int descriptor = memfd_create("outbox", MFD_CLOEXEC);
    void *shared = descriptor >= 0 && ftruncate(descriptor, sizeof(Outbox)) == 0
                       ? mmap(NULL, sizeof(Outbox), PROT_READ, MAP_SHARED, descriptor, 0)
                       : MAP_FAILED;
    if (shared == MAP_FAILED) {
        set_input_error(error, "cannot share memory with a worker: %s", g_strerror(errno));
        close(descriptor);
        return -1;
    }
    child->outbox = shared;
    return descriptor;
}

bool child_start(Child *child, char **argv, bool with_outbox, GError **error) {
    child->to_worker = child->from_worker = child->printed = -1;
    child->output = g_string_new(NULL);
    const int outbox = with_outbox ? make_outbox(child, error) : -1;
    const bool started =
        (!with_outbox || outbox >= 0) &&
        g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)argv, NULL,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
            die_with_parent, NULL, -1, -1, -1, &outbox, (const int[]){OUTBOX_DESCRIPTOR},
            with_outbox, &child->pid, &child->to_worker, &child->from_worker, &child->printed,
            error);
    if (outbox >= 0) {
        close(outbox);
    }
    if (!started) {
        return false;
    }
    const int ends[] = {child->to_worker, child->from_worker, child->printed};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_unix_set_fd_nonblocking(ends[i], TRUE, NULL);
    }
    /* Larger pipes mean fewer switches between the processes. A refusal only costs speed. */
    fcntl(child->to_worker, F_SETPIPE_SZ, 1 << 20);
    fcntl(child->from_worker, F_SETPIPE_SZ, 1 << 20);
    return true;
}

void child_collect_output(Child *child) {
    char bytes[1 << 16];
    const ssize_t size = child->printed < 0 ? -1 : read(child->printed, bytes, sizeof bytes);
    if (size == 0) {
        close(child->printed);
        child->printed = -1;
    } else if (size > 0) {
        g_string_append_len(child->output, bytes, size);
        g_string_erase(child->output, 0, MAX((gssize)child->output->len - KEPT_OUTPUT, 0));
    }
}

void child_reap(Child *child, double grace) {
    const gint64 deadline = deadline_in(grace);
    while (child->pid && waitpid(child->pid, &child->wait_status, WNOHANG) == 0) {
        if (g_get_monotonic_time() >= deadline) {
            kill(child->pid, SIGKILL);
        }
        child_collect_output(child);
        g_usleep(100);
    }
    child->pid = 0;
}

void child_clear(Child *child) {
    const int ends[] = {child->to_worker, child->from_worker, child->printed};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (ends[i] >= 0) {
            close(ends[i]);
        }
    }
    if (child->outbox) {
        munmap(child->outbox, sizeof(Outbox));
    }
    g_string_free(child->output, TRUE);
}
