#include "vectors/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "vectors/files.h"

bool is_real_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static bool is_taken(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *list_files(const char *root, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(""));
    for (guint i = 0; i < folders->len; i++) {
        const char *relative = g_ptr_array_index(folders, i);
        g_autofree char *folder = g_build_filename(root, relative, NULL);
        g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
        if (!entries) {
            return NULL;
        }
        for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_ptr_array_add(is_real_folder(path) ? folders : files,
                            g_build_filename(relative, name, NULL));
        }
    }
    g_ptr_array_sort(files, compare_names);
    return g_steal_pointer(&files);
}

static bool make_parent(const char *path, GError **error) {
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0 || cannot_write(parent, error);
}

static bool copy_file(const char *from, const char *to, GError **error) {
    g_autofree char *bytes = NULL;
    gsize size;
    return g_file_get_contents(from, &bytes, &size, error) &&
           g_file_set_contents_full(to, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool move_file(const char *from, const char *to, GError **error) {
    return rename(from, to) == 0 || cannot_write(to, error);
}

static bool transfer(bool (*action)(const char *, const char *, GError **), const GPtrArray *names,
                     const char *from, const char *to, GError **error) {
    bool done = true;
    for (guint i = 0; done && i < names->len; i++) {
        g_autofree char *source = g_build_filename(from, g_ptr_array_index(names, i), NULL);
        g_autofree char *target = g_build_filename(to, g_ptr_array_index(names, i), NULL);
        done = make_parent(target, error) && action(source, target, error);
    }
    return done;
}

bool copy_files(const GPtrArray *names, const char *from, const char *to, GError **error) {
    return transfer(copy_file, names, from, to, error);
}

char *make_unique_folder(const char *parent, const char *pattern, GError **error) {
    g_autofree char *path = g_build_filename(parent, pattern, NULL);
    return g_mkdtemp(path) || cannot_write(parent, error) ? g_steal_pointer(&path) : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

void remove_tree(const char *root) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static char *list_path(const char *kind, const char *folder) {
    return g_strconcat(folder, "/.assay-", kind, NULL);
}

bool check_folder(const char *kind, const char *folder, GError **error) {
    if (!is_taken(folder)) {
        g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
        return check_writable(absolute, error);
    }
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    g_autofree char *list = list_path(kind, folder);
    return entries &&
           (!g_dir_read_name(entries) || g_file_test(list, G_FILE_TEST_IS_REGULAR) ||
            REJECT(error, "%s is not empty and is not an earlier %s; name a new folder", folder,
                   kind)) &&
           (access(folder, W_OK) == 0 || cannot_write(folder, error));
}

bool claim_folder(const char *kind, const char *folder, GError **error) {
    g_autofree char *list = list_path(kind, folder);
    return check_folder(kind, folder, error) && make_parent(list, error) &&
           (is_taken(list) ||
            g_file_set_contents_full(list, "", 0, G_FILE_SET_CONTENTS_NONE, 0666, error));
}

/* Whether the folders on the way to a file are real or missing, so that it lies inside `folder`. */
static bool stays_inside(const char *folder, const char *name) {
    bool inside = !strstr(name, "..");
    for (const char *end = strchr(name, '/'); inside && end; end = strchr(end + 1, '/')) {
        g_autofree char *parent = g_strdup_printf("%s/%.*s", folder, (int)(end - name), name);
        inside = !is_taken(parent) || is_real_folder(parent);
    }
    return inside;
}

/* The set does not own the names. */
static GHashTable *set_of(char *const *names, guint count) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        g_hash_table_add(set, names[i]);
    }
    return set;
}

static bool check_room(const GPtrArray *names, const char *folder, GStrv earlier, GError **error) {
    g_autoptr(GHashTable) listed = set_of(earlier, g_strv_length(earlier));
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_ptr_array_index(names, i);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const bool ours = g_hash_table_contains(listed, name) && !is_real_folder(path);
        if (!stays_inside(folder, name) || (is_taken(path) && !ours)) {
            return REJECT(error, "cannot write %s: something else is in its way", path);
        }
    }
    return true;
}

/* `more` may be NULL. */
static bool save_list(const char *path, const GPtrArray *names, GStrv more, GError **error) {
    g_autoptr(GString) text =
        g_string_new("# The files that Assay replaces when it writes here again.\n");
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(text, "%s\n", (const char *)g_ptr_array_index(names, i));
    }
    for (char **name = more; name && *name; name++) {
        g_string_append_printf(text, "%s\n", *name);
    }
    return g_file_set_contents(path, text->str, (gssize)text->len, error);
}

static void remove_stale(const GPtrArray *names, const char *folder, GStrv earlier) {
    g_autoptr(GHashTable) kept = set_of((char **)names->pdata, names->len);
    for (char **name = earlier; *name; name++) {
        if (**name && stays_inside(folder, *name) && !g_hash_table_contains(kept, *name)) {
            g_autofree char *path = g_build_filename(folder, *name, NULL);
            unlink(path);
        }
    }
}

bool publish_folder(const char *kind, const char *source, const char *folder, GError **error) {
    g_autofree char *list = list_path(kind, folder);
    g_auto(GStrv) earlier = is_taken(list) ? read_lines(list, error) : g_new0(char *, 1);
    g_autoptr(GPtrArray) names = earlier ? list_files(source, error) : NULL;
    g_autofree char *stage =
        names && check_room(names, folder, earlier, error) && make_parent(list, error)
            ? make_unique_folder(folder, ".assay-XXXXXX", error)
            : NULL;
    if (!stage) {
        return false;
    }
    /* While files of both sites are there, the list names both. */
    const bool moved = copy_files(names, source, stage, error) &&
                       save_list(list, names, earlier, error) &&
                       transfer(move_file, names, stage, folder, error);
    remove_tree(stage);
    if (moved) {
        remove_stale(names, folder, earlier);
    }
    return moved && save_list(list, names, NULL, error);
}
