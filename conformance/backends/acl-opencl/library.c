/* The library's file holds each OpenCL program as a C string, with its includes expanded. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "conformance/backends/acl-opencl/binding.h"

#define MOST_PROGRAMS 1024
#define VERSION_KEY "arm_compute_version="
#define BOUND_VERSION "v20.08"

static char *contents;
static const char *programs[MOST_PROGRAMS];
static size_t program_count;

static const char *read_whole(const char *path, size_t *size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return "it is not a file";
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return strerror(errno);
    }
    *size = (size_t)status.st_size;
    contents = calloc(*size + 1, 1);
    const bool complete = contents && fread(contents, 1, *size, file) == *size;
    fclose(file);
    return complete ? NULL : "it cannot be read whole";
}

const char *open_library(const char *path, const char **version) {
    size_t size = 0;
    const char *reason = read_whole(path, &size);
    bool known = false;
    for (size_t at = 0; !reason && at < size; at += strlen(contents + at) + 1) {
        const char *text = contents + at;
        known = known || strstr(text, VERSION_KEY BOUND_VERSION " ");
        if (program_count < MOST_PROGRAMS && strstr(text, "__kernel void")) {
            programs[program_count++] = text;
        }
    }
    if (!reason && !(known && program_count)) {
        reason = "it is not libarm_compute_core.so " BOUND_VERSION " with embedded OpenCL kernels";
    }
    *version = BOUND_VERSION;
    return reason
               ? opencl_message("cannot use '%s': %s; the option library=PATH names another file",
                                path, reason)
               : NULL;
}

void close_library(void) {
    free(contents);
    contents = NULL;
    program_count = 0;
}

const char *find_program(const char *marker) {
    const char *found = NULL;
    for (size_t i = 0; i < program_count; i++) {
        if (strstr(programs[i], marker) && (!found || strlen(programs[i]) < strlen(found))) {
            found = programs[i];
        }
    }
    return found;
}
