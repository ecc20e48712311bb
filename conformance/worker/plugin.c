#include "conformance/worker/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "assay/words.h"
#include "conformance/worker/stream.h"
#include "conformance/worker/watch.h"

#define MOST_OPTIONS 32
#define PATH_SIZE 4096

#define REFUSE(...) (stream_reply_text(REPLY_ERROR, __VA_ARGS__), NULL)

/* A misspelt type would only make its kernel absent, with no word of why. */
static const assay_backend *check_types(const assay_backend *backend) {
    for (const assay_kernel *const *table = backend->tables; *table; table++) {
        for (const assay_kernel *row = *table; row->op; row++) {
            char types[PATH_SIZE];
            snprintf(types, sizeof types, "%s", row->signatures ? row->signatures : "");
            const char *unknown = NULL;
            char *rest = NULL;
            for (char *type = strtok_r(types, " ,->", &rest); type;
                 type = strtok_r(NULL, " ,->", &rest)) {
                unknown = assay_type_named(type) == ASSAY_ABSENT ? type : unknown;
            }
            if (unknown) {
                return REFUSE("its row for %s has the unknown type '%s'; see 'assay list ops'",
                              row->op, unknown);
            }
        }
    }
    return backend;
}

static const assay_backend *load(const char *name) {
    char path[3 * PATH_SIZE];
    char self[PATH_SIZE] = "";
    if (strchr(name, '/')) {
        snprintf(path, sizeof path, "%s", name);
    } else if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        snprintf(path, sizeof path, "%s/backends/%s.so", dirname(self), name);
    } else {
        return REFUSE("the worker cannot find its own folder; name the plug-in by its path");
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return REFUSE("cannot load the plug-in: %s", dlerror());
    }
    const assay_backend *backend = dlsym(library, "assay_backend_table");
    if (!backend) {
        return REFUSE("it is not a plug-in: it does not export assay_backend_table");
    }
    if (backend->abi != ASSAY_BACKEND_ABI) {
        return REFUSE("it was built for version %u of the plug-in interface, and this is version "
                      "%d; rebuild it with this assay/backend.h",
                      (unsigned)backend->abi, ASSAY_BACKEND_ABI);
    }
    return backend->name && backend->tables
               ? check_types(backend)
               : REFUSE("its assay_backend_table has no name or no tables");
}

static const assay_option *parse_options(const assay_backend *backend, char *text) {
    static assay_option options[MOST_OPTIONS + 1];
    int32_t count = 0;
    char *rest = NULL;
    for (char *key = strtok_r(text, ",", &rest); key; key = strtok_r(NULL, ",", &rest)) {
        char *equals = strchr(key, '=');
        if (!equals || count == MOST_OPTIONS) {
            return REFUSE("options are up to %d of key=value, separated by commas, not '%s'",
                          MOST_OPTIONS, key);
        }
        *equals = '\0';
        if (!assay_has_word(backend->option_keys, key)) {
            return REFUSE("unknown option '%s'; it takes: %s", key,
                          backend->option_keys ? backend->option_keys : "none");
        }
        options[count++] = (assay_option){key, equals + 1};
    }
    return options;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

const assay_backend *plugin_open(WireOpen *request) {
    static char option_text[sizeof request->options]; /* a backend may keep its options */
    if (request->magic != WIRE_MAGIC) {
        return REFUSE("the worker is from another version of Assay than the host");
    }
    request->backend[sizeof request->backend - 1] = '\0';
    memcpy(option_text, request->options, sizeof option_text - 1);
    if (request->watchdog) {
        watch_from_outside();
    } else if (!stream_share_outbox()) {
        return REFUSE("the worker cannot share memory with the host");
    }
    watch_begin();
    const assay_backend *backend = load(request->backend);
    const assay_option *options = backend ? parse_options(backend, option_text) : NULL;
    if (!options) {
        return NULL;
    }
    assay_identity identity = {0};
    const char *message = backend->open ? backend->open(options, &identity) : NULL;
    if (message) {
        return REFUSE("%s", message);
    }
    /* Last, because runtimes install handlers of their own as they load. */
    watch_faults();
    WireIdentity reply = {.magic = WIRE_MAGIC, .changed_mode = !watch_end()};
    watch_set_limit(request->watchdog);
    snprintf(reply.name, sizeof reply.name, "%s", backend->name);
    snprintf(reply.version, sizeof reply.version, "%s", or_empty(identity.version));
    snprintf(reply.device, sizeof reply.device, "%s", or_empty(identity.device));
    stream_reply(REPLY_DONE, &reply, sizeof reply);
    return backend;
}

static int append_library(struct dl_phdr_info *library, size_t size, void *shared) {
    (void)size;
    char *list = shared;
    const size_t length = strlen(list);
    if (strchr(library->dlpi_name, '/')) {
        snprintf(list + length, WIRE_LONGEST_LIST - length, "%s\n", library->dlpi_name);
    }
    return 0;
}

void plugin_list_libraries(void) {
    static char list[WIRE_LONGEST_LIST];
    list[0] = '\0';
    dl_iterate_phdr(append_library, list);
    stream_reply(REPLY_DONE, list, strlen(list));
}
