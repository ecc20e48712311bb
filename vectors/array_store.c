#include "vectors/array_store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "vectors/files.h"
#include "vectors/folder.h"

/* A path is arrays/AB/CD....npy, with the first 32 digits of the SHA-256. */
#define ARRAYS "arrays"
#define SHELF_LENGTH (sizeof ARRAYS + 2)
#define NAME_DIGITS 30

struct ArrayStore {
    char *path;
    int folder;
    GMutex lock;        /* for the members below */
    GHashTable *put;    /* a set of paths, and of the folders that are known to be there */
    GPtrArray *created; /* those that were not there before */
};

static char *path_of(GBytes *bytes) {
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return g_strdup_printf(ARRAYS "/%.2s/%.*s.npy", digest, NAME_DIGITS, digest + 2);
}

static bool is_stored_path(const char *path) {
    static const char digits[] = "0123456789abcdef";
    return g_str_has_prefix(path, ARRAYS "/") && strspn(path + sizeof ARRAYS, digits) == 2 &&
           path[SHELF_LENGTH] == '/' && strspn(path + SHELF_LENGTH + 1, digits) == NAME_DIGITS &&
           strcmp(path + SHELF_LENGTH + 1 + NAME_DIGITS, ".npy") == 0;
}

bool check_stored(const char *path, GBytes *bytes, GError **error) {
    g_autofree char *own = is_stored_path(path) ? path_of(bytes) : NULL;
    return !own || strcmp(own, path) == 0 ||
           REJECT(error, "%s has changed since the bundle was written", path);
}

ArrayStore *store_open(const char *folder, GError **error) {
    const int descriptor = open_folder(folder, error);
    if (descriptor < 0) {
        return NULL;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        set_input_error(error, "another command is writing a bundle in %s", folder);
        return NULL;
    }
    ArrayStore *store = g_new(ArrayStore, 1);
    *store = (ArrayStore){.path = g_strdup(folder),
                          .folder = descriptor,
                          .put = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .created = g_ptr_array_new()};
    g_mutex_init(&store->lock);
    return store;
}

/* Makes the folder that the first `length` bytes of a path name. The caller has the lock. */
static bool make_shelf(ArrayStore *store, const char *path, size_t length, GError **error) {
    g_autofree char *shelf = g_strndup(path, length);
    if (g_hash_table_contains(store->put, shelf)) {
        return true;
    }
    g_autofree char *whole = g_build_filename(store->path, shelf, NULL);
    if (mkdir(whole, 0777) == 0) {
        g_ptr_array_add(store->created, shelf);
    } else if (errno != EEXIST) {
        return cannot_write(whole, error);
    } else if (!is_real_folder(whole)) {
        return REJECT(error, "the bundle needs %s, and something else is in its way", whole);
    }
    return g_hash_table_add(store->put, g_steal_pointer(&shelf));
}

static bool write_array(ArrayStore *store, char *path, GBytes *bytes, GError **error) {
    /* A file that a killed command left may be cut off. */
    g_autoptr(GError) unread = NULL;
    g_autoptr(GBytes) earlier = read_inside(store->folder, path, NULL, &unread);
    if (unread && !is_missing_file(unread)) {
        return REJECT(error, "cannot write %s/%s", store->path, unread->message);
    }
    if (earlier && g_bytes_equal(earlier, bytes)) {
        return true;
    }
    g_mutex_lock(&store->lock);
    g_ptr_array_add(store->created, path);
    g_mutex_unlock(&store->lock);
    g_autofree char *whole = g_build_filename(store->path, path, NULL);
    unlinkat(store->folder, path, 0);
    FILE *stream = fopen(whole, "wbxe");
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);
    const bool written = stream && fwrite(data, 1, size, stream) == size;
    return (stream && fclose(stream) == 0 && written) || cannot_write(whole, error);
}

const char *store_put(ArrayStore *store, GBytes *bytes, GError **error) {
    g_autofree char *path = path_of(bytes);
    g_mutex_lock(&store->lock);
    char *known = g_hash_table_lookup(store->put, path);
    const bool fresh = !known && make_shelf(store, path, sizeof ARRAYS - 1, error) &&
                       make_shelf(store, path, SHELF_LENGTH, error);
    if (fresh) {
        known = g_steal_pointer(&path);
        g_hash_table_add(store->put, known);
    }
    g_mutex_unlock(&store->lock);
    return !fresh || write_array(store, known, bytes, error) ? known : NULL;
}

bool store_sync(const ArrayStore *store, GError **error) {
    return syncfs(store->folder) == 0 || cannot_write(store->path, error);
}

static void remove_stale(const ArrayStore *store) {
    g_autofree char *root = g_build_filename(store->path, ARRAYS, NULL);
    g_autoptr(GPtrArray) files = is_real_folder(root) ? list_files(root, NULL) : NULL;
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *path = g_build_filename(ARRAYS, g_ptr_array_index(files, i), NULL);
        if (is_stored_path(path) && !g_hash_table_contains(store->put, path)) {
            unlinkat(store->folder, path, 0);
            path[SHELF_LENGTH] = '\0';
            unlinkat(store->folder, path, AT_REMOVEDIR);
        }
    }
}

void store_close(ArrayStore *store, bool keep) {
    if (keep) {
        remove_stale(store);
    }
    /* Backward, so that a folder is empty when its turn comes. */
    for (guint i = store->created->len; !keep && i > 0; i--) {
        const char *path = g_ptr_array_index(store->created, i - 1);
        unlinkat(store->folder, path, is_stored_path(path) ? 0 : AT_REMOVEDIR);
    }
    close(store->folder);
    g_mutex_clear(&store->lock);
    g_ptr_array_unref(store->created);
    g_hash_table_unref(store->put);
    g_free(store->path);
    g_free(store);
}
