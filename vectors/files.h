/* Writing files whole or not at all, and reading lists of lines. */
#ifndef VECTORS_FILES_H
#define VECTORS_FILES_H

#include <sys/stat.h>

#include "vectors/text.h"

bool write_file(const char *path, const void *bytes, size_t size, GError **error);

/* Checks before long work that its result could be written to `path`. */
bool check_writable(const char *path, GError **error);

/* Sets "cannot write PATH" with the cause that is in errno, and returns false. */
bool cannot_write(const char *path, GError **error);

/* A descriptor of a folder, or -1. */
int open_folder(const char *path, GError **error);

/* Whether a path is relative and has no empty part, and no part that starts with a dot. Its
 * characters are letters, digits and ._- */
bool is_inner_path(const char *path);

/* The contents of a regular file under a folder. No symbolic link is followed. `status` may be NULL.
 */
GBytes *read_inside(int folder, const char *path, struct stat *status, GError **error);

/* Whether that failed because there is no such file. */
static inline bool is_missing_file(const GError *error) {
    return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT);
}

/* Checks that two paths, of which either may be NULL, do not name one file. */
bool check_apart(const char *written, const char *other, GError **error);

/* Editors on Windows start UTF-8 with one. */
static inline const char *skip_byte_order_mark(const char *text) {
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

/* Every line of a UTF-8 file, trimmed, with comment lines left empty. */
GStrv read_lines(const char *path, GError **error);

#endif
