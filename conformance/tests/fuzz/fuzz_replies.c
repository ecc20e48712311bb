/* A case line, a newline, and all that a worker answers. `cat` stands in for the worker, which counts
 * as supervised if the line starts with a space. */
#include <signal.h>

#include "conformance/runner/trial.h"
#include "conformance/tests/fuzz/harness.h"

static void replay(Case *c, const char *path, bool supervised) {
    g_autofree char *word = g_shell_quote(path);
    g_autofree char *command = g_strconcat("cat ", word, NULL);
    GError *error = NULL;
    g_autoptr(Backend) backend = backend_new("./replayed.so", command, DEFAULT_TIMEOUT, &error);
    EXPECT(backend, "a backend: %s", error->message);
    /* A worker that dies means another thing through --exec than it does on the host. */
    backend->remote = supervised;
    WireIdentity identity;
    Lane lane = {.backend = backend,
                 .link = backend_start(backend, &identity, &error),
                 .threads = 1,
                 .timeout = DEFAULT_TIMEOUT,
                 .observe = true};
    if (!succeeded(lane.link, &error)) {
        return;
    }
    /* Otherwise the host would read each file that the list names. */
    backend->remote = true;
    json_t *libraries = backend_libraries(backend, lane.link);
    backend->remote = supervised;
    json_t *record = try_case(&lane, c, &error);
    lane_reset(&lane);
    g_autoptr(json_t) results = results_new("run", lane.level);
    json_t *about = json_pack("{ss so}", "name", "replayed", "libraries", libraries);
    record_set_text(about, "version", identity.version);
    record_set_text(about, "device", identity.device);
    json_object_set_new(results, "backend", about);
    if (succeeded(record, &error)) {
        EXPECT(record_verdict(record) >= 0, "a verdict");
        results_set_cases(results, json_pack("[o]", record));
        check_results(results);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *newline = size ? memchr(data, '\n', size) : NULL;
    if (!newline) {
        return 0;
    }
    const size_t length = (size_t)(newline - data);
    g_autofree char *line = g_strndup((const char *)data, length);
    g_autoptr(Case) c = parse_local_line(line);
    if (c && is_small(c)) {
        signal(SIGPIPE, SIG_IGN);
        g_autofree char *path = scratch_file("replies", newline + 1, size - length - 1);
        replay(c, path, *line == ' ');
    }
    return 0;
}
