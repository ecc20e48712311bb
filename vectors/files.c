#include "vectors/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_special(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool write_file(const char *path, const void *bytes, size_t size, GError **error) {
    /* A rename would put a plain file in the place of a device, a pipe or a link. */
    if (is_special(path)) {
        FILE *stream = fopen(path, "wb");
        const bool written = stream && fwrite(bytes, 1, size, stream) == size;
        return (stream && fclose(stream) == 0 && written) ||
               REJECT(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    g_autofree char *target = realpath(path, NULL);
    return g_file_set_contents(target ? target : path, bytes, (gssize)size, error);
}

bool check_writable(const char *path, GError **error) {
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return REJECT(error, "cannot write '%s': it is not the name of a file", path);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    return access(is_special(path) ? path : folder, W_OK) == 0 ||
           REJECT(error, "cannot write %s: %s", path, g_strerror(errno));
}

GStrv read_lines(const char *path, GError **error) {
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error)) {
        return NULL;
    }
    if (!g_utf8_validate_len(text, size, NULL)) {
        set_input_error(error, "%s is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    GStrv lines = g_regex_split_simple("\r\n|\r|\n", skip_byte_order_mark(text), G_REGEX_RAW, 0);
    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line) == '#') {
            **line = '\0';
        }
    }
    return lines;
}
