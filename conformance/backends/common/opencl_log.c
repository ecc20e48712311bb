/* Oclgrind reports a stray access or a race in its log and nowhere else: the calls all succeed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/backends/common/opencl_session.h"

static FILE *log_file;

const char *opencl_start_log(const char *platform) {
    if (strcmp(platform, "Oclgrind") != 0) {
        return NULL;
    }
    log_file = tmpfile();
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", log_file ? fileno(log_file) : -1);
    /* By default it falls silent after a thousand reports. */
    const bool ready = log_file && setenv("OCLGRIND_LOG", path, 1) == 0 &&
                       setenv("OCLGRIND_MAX_ERRORS", "2000000000", 1) == 0;
    return ready ? NULL : "cannot make a file for Oclgrind's log";
}

const char *opencl_read_log(void) {
    char text[400];
    const size_t length = log_file ? fread(text, 1, sizeof text - 1, log_file) : 0;
    if (log_file) {
        fseek(log_file, 0, SEEK_END);
    }
    text[length] = '\0';
    return length ? opencl_message("Oclgrind logged: %s", text + strspn(text, "\n")) : NULL;
}
