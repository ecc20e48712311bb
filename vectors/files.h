/* Writing files whole or not at all, and reading lists of lines. */
#ifndef VECTORS_FILES_H
#define VECTORS_FILES_H

#include "vectors/text.h"

bool write_file(const char *path, const void *bytes, size_t size, GError **error);

/* Checks before long work that its result could be written to `path`. */
bool check_writable(const char *path, GError **error);

/* Editors on Windows start UTF-8 with one. */
static inline const char *skip_byte_order_mark(const char *text) {
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

/* Every line of a UTF-8 file, trimmed, with comment lines left empty. */
GStrv read_lines(const char *path, GError **error);

#endif
