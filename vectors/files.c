#include "vectors/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_special(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool cannot_write(const char *path, GError **error) {
    return REJECT(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool write_file(const char *path, const void *bytes, size_t size, GError **error) {
    /* A rename would put a plain file in the place of a device, a pipe or a link. */
    if (is_special(path)) {
        FILE *stream = fopen(path, "wb");
        const bool written = stream && fwrite(bytes, 1, size, stream) == size;
        return (stream && fclose(stream) == 0 && written) || cannot_write(path, error);
    }
    g_autofree char *target = realpath(path, NULL);
    return g_file_set_contents(target ? target : path, bytes, (gssize)size, error);
}

bool check_writable(const char *path, GError **error) {
    if (!*path || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return REJECT(error, "cannot write '%s': it is not the name of a file", path);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    return access(is_special(path) ? path : folder, W_OK) == 0 || cannot_write(path, error);
}

int open_folder(const char *path, GError **error) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        set_input_error(error, "cannot open the folder %s: %s", path, g_strerror(errno));
    }
    return folder;
}

bool is_inner_path(const char *path) {
    return *path && !strchr("./", *path) && !strstr(path, "/.") && !strstr(path, "//") &&
           !g_str_has_suffix(path, "/") &&
           !path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/")];
}

/* Opens one part of a path, once it is known to be of the right kind: opening a pipe would wait. */
static int open_part(int folder, const char *name, mode_t kind, struct stat *status,
                     GError **error) {
    const bool found = fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) == 0;
    if (found && (status->st_mode & S_IFMT) != kind) {
        set_input_error(error, "%s is %s", name,
                        S_ISLNK(status->st_mode) ? "a symbolic link, and those are not followed"
                        : kind == S_IFREG        ? "not a regular file"
                                                 : "not a folder");
        return -1;
    }
    const int part =
        found ? openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    if (part < 0) {
        g_set_error_literal(error, G_FILE_ERROR, (gint)g_file_error_from_errno(errno),
                            g_strerror(errno));
    }
    return part;
}

GBytes *read_inside(int folder, const char *path, struct stat *status, GError **error) {
    if (!is_inner_path(path)) {
        set_input_error(error, "'%.200s' is not a plain path inside the folder", path);
        return NULL;
    }
    struct stat own;
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    int at = folder;
    for (char **part = parts; *part && at >= 0; part++) {
        const int next =
            open_part(at, *part, part[1] ? S_IFDIR : S_IFREG, status ? status : &own, error);
        if (at != folder) {
            close(at);
        }
        at = next;
    }
    g_autoptr(GMappedFile) mapping = at >= 0 ? g_mapped_file_new_from_fd(at, FALSE, error) : NULL;
    if (at >= 0) {
        close(at);
    }
    if (!mapping) {
        g_prefix_error(error, "%s: ", path);
    }
    return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

/* Also for a file that is not there yet. */
static char *resolved_path(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

bool check_apart(const char *written, const char *other, GError **error) {
    g_autofree char *first = written && other ? resolved_path(written) : NULL;
    g_autofree char *second = first ? resolved_path(other) : NULL;
    return !first || strcmp(first, second) != 0 ||
           REJECT(error, "%s is named twice, and would be overwritten", written);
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
