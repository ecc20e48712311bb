#include "conformance/tests/fuzz/harness.h"

#include <stdio.h>

#include "conformance/report/junit.h"
#include "conformance/report/terminal.h"
#include "vectors/folder.h"

#define SMALL_CASE 4096
#define SMALL_WORK 50000

static char *scratch;

/* GLib only warns of a broken precondition. */
__attribute__((constructor)) static void make_warnings_fatal(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
}

bool succeeded(bool done, GError **error) {
    EXPECT(done ? !*error : *error && *(*error)->message, "a result or else a message");
    g_clear_error(error);
    return done;
}

static void remove_scratch(void) {
    remove_tree(scratch);
}

char *scratch_path(const char *name) {
    if (!scratch) {
        scratch = g_dir_make_tmp("assay-fuzz-XXXXXX", NULL);
        EXPECT(scratch && atexit(remove_scratch) == 0, "a scratch folder");
    }
    return g_build_filename(scratch, name, NULL);
}

char *scratch_file(const char *name, const void *bytes, size_t size) {
    char *path = scratch_path(name);
    remove(path);
    EXPECT(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL),
        "writing %s", path);
    return path;
}

Case *parse_local_line(const char *line) {
    for (const char *slash = strchr(line, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash == line || !g_ascii_isdigit(slash[-1])) {
            return NULL;
        }
    }
    GError *error = NULL;
    Case *c = case_parse(line, &error);
    succeeded(c, &error);
    return c;
}

bool is_small(const Case *c) {
    return case_size(c) <= SMALL_CASE &&
           assay_tensor_count(&c->problem.out) * c->traits.work <= SMALL_WORK;
}

static void check_printing(const json_t *results) {
    g_autofree char *path = scratch_file("printed", "", 0);
    EXPECT(freopen(path, "a", stdout), "writing %s", path);
    print_results(results, false);
    print_results(results, true);
    print_behaviour(results);
    fflush(stdout);
    g_autofree char *text = NULL;
    gsize size;
    EXPECT(g_file_get_contents(path, &text, &size, NULL), "reading %s", path);
    g_autofree char *plain = printable(text, (gssize)size);
    EXPECT(strcmp(text, plain) == 0, "plain text on the terminal:\n%s", plain);
}

static void check_junit(const json_t *results) {
    g_autofree char *path = scratch_path("junit.xml");
    g_autoptr(json_t) objections = json_array();
    g_autofree char *text = NULL;
    gsize size;
    remove(path);
    EXPECT(junit_save(results, objections, NULL, path, NULL) &&
               g_file_get_contents(path, &text, &size, NULL),
           "writing %s", path);
    static const GMarkupParser no_callbacks = {0};
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&no_callbacks, 0, NULL, NULL);
    EXPECT(g_markup_parse_context_parse(parser, text, (gssize)size, NULL) &&
               g_markup_parse_context_end_parse(parser, NULL),
           "well-formed XML:\n%s", text);
}

void check_results(const json_t *results) {
    check_printing(results);
    check_junit(results);
    g_autofree char *path = scratch_path("saved.json");
    GError *error = NULL;
    remove(path);
    EXPECT(results_save(results, path, &error), "saving: %s", error->message);
    g_autoptr(json_t) again = results_load(path, &error);
    EXPECT(again, "loading what was saved: %s", error->message);
    EXPECT(json_equal(results, again), "the same results after saving and loading");
}
