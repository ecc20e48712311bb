/* Naming a backend, and starting workers that have it open. */
#ifndef RUNNER_BACKEND_H
#define RUNNER_BACKEND_H

#include <jansson.h>

#include "conformance/runner/link.h"

#define DEFAULT_BACKEND "simd"
#define DEFAULT_TIMEOUT 20.0

typedef struct {
    const char *name; /* NULL ends the table */
    const char *summary;
    const char *needs; /* what to install before it can be built */
    bool for_aarch64;  /* it is cross-built, and runs in an emulator unless --exec is given */
} Bundled;

extern const Bundled bundled_backends[];

typedef struct {
    char *given; /* as the user wrote it */
    WireOpen request;
    GStrv command; /* that starts a worker */
    bool remote;   /* its files may not be the host's */
    double timeout;
} Backend;

/* `given` is NAME or PATH, then perhaps :key=value,key=value. `exec` may be NULL. */
Backend *backend_new(const char *given, const char *exec, double timeout, GError **error);

void backend_free(Backend *backend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backend, backend_free)

/* Starts a worker and has it open the backend. */
Link *backend_start(const Backend *backend, WireIdentity *identity, GError **error);

/* Has a worker, or NULL, close the backend and finish. Returns how it ended if that went wrong. */
char *backend_finish(const Backend *backend, Link *link);

/* An object from the path of each library that the worker has loaded to its SHA-256, or to null if
 * the host cannot read it. */
json_t *backend_libraries(const Backend *backend, Link *link);

/* A file that the build puts beside the program. */
char *program_file(const char *name);

#endif
