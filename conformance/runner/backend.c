#include "conformance/runner/backend.h"

/* Opening a backend may compile programs or cross a slow link, whatever the limit for a kernel. */
#define LEAST_OPEN_TIMEOUT 60.0

#define AARCH64_FOLDER "aarch64/"
#define ARM_COMPUTE "Debian's arm64 libarm-compute20, which 'make vendors' unpacks"

const Bundled bundled_backends[] = {
    {"simd", "Assay's vectorized kernels; isa=NAME picks the instruction set", "gcc", false},
    {"opencl", "Assay's OpenCL kernels; platform=N,device=N pick the device", "ocl-icd-opencl-dev",
     false},
    {"xnnpack", "XNNPACK", "libxnnpack-dev libpthreadpool-dev", false},
    {"onednn", "oneDNN; isa=NAME caps the instruction set", "libdnnl-dev", false},
    {"qnnpack", "PyTorch's QNNPACK", "libtorch1.13", false},
    {"nnacl", "MindSpore's nnacl", "the Python package mindspore, which 'make vendors' unpacks",
     false},
    {"clblast", "CLBlast, on OpenCL", "libclblast-dev ocl-icd-opencl-dev", false},
    {"acl-opencl", "Arm Compute Library's OpenCL kernels", "ocl-icd-opencl-dev and " ARM_COMPUTE,
     false},
    {"acl-neon", "Arm Compute Library's NEON functions, under qemu-aarch64",
     "g++-aarch64-linux-gnu, qemu-user and " ARM_COMPUTE, true},
    {NULL, NULL, NULL, false},
};

char *program_file(const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    return g_build_filename(folder, name, NULL);
}

static void emulate_aarch64(Backend *backend) {
    g_autofree char *worker = program_file(AARCH64_FOLDER "assay-worker");
    g_strfreev(backend->command);
    backend->command = g_strdupv(
        (char *[]){"qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu", worker, NULL});
}

static char *resolve_bundled(Backend *backend, const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(bundled_backends)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i] = bundled_backends[i].name;
    }
    const int32_t found = parse_name("backend", name, names, error);
    if (found < 0) {
        return NULL;
    }
    g_autofree char *relative =
        g_strdup_printf("%sbackends/%s.so",
                        bundled_backends[found].for_aarch64 ? AARCH64_FOLDER : "", names[found]);
    g_autofree char *path = program_file(relative);
    if (!backend->remote && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        set_input_error(error, "the backend %s was not built; install %s, then build Assay again",
                        names[found], bundled_backends[found].needs);
        return NULL;
    }
    if (!backend->remote && bundled_backends[found].for_aarch64) {
        emulate_aarch64(backend);
    }
    return g_strdup(names[found]);
}

static uint64_t watchdog_of(const Backend *backend, double seconds) {
    return backend->remote ? (uint64_t)(1000 * seconds) + 1 : 0;
}

static bool set_request(Backend *backend, GError **error) {
    g_auto(GStrv) parts =
        g_regex_split_simple(":(?=[\\w-]+=|[^/]*$)", backend->given, G_REGEX_RAW, 0);
    const char *name = parts[0] ? parts[0] : "";
    g_autofree char *options = parts[0] ? g_strjoinv(":", parts + 1) : g_strdup("");
    g_autofree char *resolved = strchr(name, '/') ? g_strdup(name)
                                : g_str_has_suffix(name, ".so")
                                    ? g_strconcat("./", name, NULL)
                                    : resolve_bundled(backend, name, error);
    WireOpen *request = &backend->request;
    request->magic = WIRE_MAGIC;
    request->watchdog = watchdog_of(backend, backend->timeout);
    return resolved && ((g_strlcpy(request->backend, resolved, sizeof request->backend) <
                             sizeof request->backend &&
                         g_strlcpy(request->options, options, sizeof request->options) <
                             sizeof request->options) ||
                        REJECT(error, "the backend's path or options are over %zu bytes",
                               sizeof request->options));
}

Backend *backend_new(const char *given, const char *exec, double timeout, GError **error) {
    g_autoptr(Backend) backend = g_new0(Backend, 1);
    backend->given = g_strdup(given);
    backend->remote = exec != NULL;
    backend->timeout = timeout;
    if (!exec) {
        backend->command = g_new0(char *, 2);
        backend->command[0] = program_file("assay-worker");
    } else if (!g_shell_parse_argv(exec, NULL, &backend->command, error)) {
        g_prefix_error(error, "--exec: ");
        return NULL;
    }
    return set_request(backend, error) ? g_steal_pointer(&backend) : NULL;
}

void backend_free(Backend *backend) {
    if (backend) {
        g_free(backend->given);
        g_strfreev(backend->command);
        g_free(backend);
    }
}

static void explain_failed_open(const Backend *backend, Link *link, LinkStatus status,
                                const Step *step, GError **error) {
    g_autofree char *output = link_take_output(link);
    g_autofree char *ending = link_ending(link);
    if (status == LINK_OK && step->reply.kind != REPLY_DONE) {
        set_input_error(error, "backend %s: %s", backend->given, step->detail.text);
        return;
    }
    const char *what = status == LINK_ENDED || status == LINK_LOST ? ending
                       : status == LINK_TIMED_OUT
                           ? "did not answer"
                           : "did not answer as this version's assay-worker does";
    set_input_error(error, "backend %s could not be opened: %s %s%s%s", backend->given,
                    backend->command[0], what, output ? ", and printed:\n" : "",
                    output ? output : "");
}

Link *backend_start(const Backend *backend, WireIdentity *identity, GError **error) {
    Link *link = link_start(backend->command, backend->remote, error);
    if (!link) {
        return NULL;
    }
    Step step = {.frame = {.kind = STEP_OPEN, .size = sizeof backend->request},
                 .payload = &backend->request,
                 .answer = identity,
                 .answer_size = sizeof *identity};
    const LinkStatus status =
        link_exchange(link, &step, 1, MAX(backend->timeout, LEAST_OPEN_TIMEOUT));
    if (status != LINK_OK || step.reply.kind != REPLY_DONE || identity->magic != WIRE_MAGIC) {
        explain_failed_open(backend, link, status, &step, error);
        link_close(link);
        return NULL;
    }
    identity->name[WIRE_TEXT_SIZE - 1] = '\0';
    identity->version[WIRE_TEXT_SIZE - 1] = '\0';
    identity->device[WIRE_TEXT_SIZE - 1] = '\0';
    g_free(link_take_output(link));
    return link;
}

char *backend_finish(const Backend *backend, Link *link) {
    if (!link) {
        return NULL;
    }
    const double limit = MAX(backend->timeout, DEFAULT_TIMEOUT);
    const uint64_t watchdog = watchdog_of(backend, limit);
    Step step = {.frame = {.kind = STEP_CLOSE, .size = sizeof watchdog}, .payload = &watchdog};
    const LinkStatus status = link_exchange(link, &step, 1, limit);
    if (status == LINK_LOST || links_interrupted()) {
        return NULL;
    }
    return status == LINK_OK          ? link_finish(link)
           : status == LINK_TIMED_OUT ? g_strdup_printf("did not finish within %g s", limit)
                                      : link_ending(link);
}

static json_t *file_digest(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *digest = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return digest ? json_string(digest) : json_null();
}

json_t *backend_libraries(const Backend *backend, Link *link) {
    g_autofree char *list = g_malloc0(WIRE_LONGEST_LIST + 1);
    Step step = {.frame = {.kind = STEP_LIBRARIES},
                 .answer = list,
                 .answer_size = WIRE_LONGEST_LIST,
                 .answer_may_be_shorter = true};
    link_exchange(link, &step, 1, MAX(backend->timeout, LEAST_OPEN_TIMEOUT));
    g_auto(GStrv) paths = g_strsplit(g_strchomp(list), "\n", -1);
    json_t *libraries = json_object();
    for (char **path = paths; *path; path++) {
        g_autofree char *key = printable(*path, -1);
        json_object_set_new(libraries, key, backend->remote ? json_null() : file_digest(*path));
    }
    return libraries;
}
