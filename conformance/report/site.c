#include "conformance/report/site.h"

#include <stdlib.h>

#include "conformance/report/site_pages.h"
#include "vectors/files.h"
#include "vectors/folder.h"

static bool check_tools(const char *share, GError **error) {
    static const struct {
        const char *file;
        const char *remedy;
    } parts[] = {
        {"Doxyfile", "run make"},
        {"awesome/doxygen-awesome.css",
         "install doxygen-awesome-css and run make, or run make AWESOME_CSS=FOLDER"},
        {"html/mathjax/MathJax.js",
         "install libjs-mathjax (MathJax 2) and run make, or run make MATHJAX=FOLDER"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(share, parts[i].file, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            return REJECT(error, "the site needs %s; %s", path, parts[i].remedy);
        }
    }
    g_autofree char *doxygen = g_find_program_in_path("doxygen");
    return doxygen || REJECT(error, "the site needs Doxygen; install doxygen");
}

/* Doxygen turns a link between Markdown pages into a command that holds an absolute path, so it
 * must work in a folder whose path is one plain word. */
static char *make_work_folder(GError **error) {
    g_autofree char *wanted = realpath(g_get_tmp_dir(), NULL);
    const bool plain = wanted && g_regex_match_simple("^[\\w/.-]+$", wanted, G_REGEX_RAW, 0);
    return make_unique_folder(plain ? wanted : "/tmp", "assay-site-XXXXXX", error);
}

/* The ids in the titles of the manual's pages, in the order of the files' names. */
static GStrv manual_ids(const char *work, const GPtrArray *files, GError **error) {
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 0; i < files->len; i++) {
        const char *name = g_ptr_array_index(files, i);
        if (!g_pattern_match_simple("docs/*.md", name)) {
            continue;
        }
        g_autofree char *path = g_build_filename(work, name, NULL);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(path, &text, NULL, error)) {
            return NULL;
        }
        g_auto(GStrv) parts = g_regex_split_simple("^# .*\\{#([\\w-]+)\\}", text, G_REGEX_RAW, 0);
        if (g_strv_length(parts) < 2) {
            set_input_error(error, "%s does not start with '# Title {#id}'", name);
            return NULL;
        }
        g_strv_builder_add(ids, parts[1]);
    }
    return g_strv_builder_end(ids);
}

static bool run_doxygen(const char *work, GError **error) {
    g_autofree char *warnings = NULL;
    int status = 0;
    if (!g_spawn_sync(work, (char *[]){"doxygen", "Doxyfile", NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &warnings,
                      &status, error)) {
        return false;
    }
    /* Doxygen's status misses some warnings. Other versions' remarks on the Doxyfile's own settings
     * are not about the pages. */
    g_auto(GStrv) kept = g_regex_split_simple("warning: Tag .* has become obsolete.*\n.*\n",
                                              warnings, G_REGEX_RAW, 0);
    g_autofree char *complaints = g_strjoinv("", kept);
    return (status == 0 && !*complaints) ||
           REJECT(error, "Doxygen failed or warned:\n%s", g_strchomp(complaints));
}

static bool build(const json_t *runs, const json_t *detection, const char *share, const char *work,
                  GError **error) {
    g_autoptr(GPtrArray) files = list_files(share, error);
    g_auto(GStrv) manual =
        files && copy_files(files, share, work, error) ? manual_ids(work, files, error) : NULL;
    if (!manual) {
        return false;
    }
    g_autofree char *pages = site_pages(runs, detection, (const char *const *)manual);
    g_autofree char *path = g_build_filename(work, "generated.dox", NULL);
    return write_file(path, pages, strlen(pages), error) && run_doxygen(work, error);
}

bool site_write(const json_t *runs, const json_t *detection, const char *share, const char *folder,
                GError **error) {
    g_autofree char *work = check_folder("site", folder, error) && check_tools(share, error)
                                ? make_work_folder(error)
                                : NULL;
    if (!work) {
        return false;
    }
    g_autofree char *html = g_build_filename(work, "html", NULL);
    const bool written =
        build(runs, detection, share, work, error) && publish_folder("site", html, folder, error);
    remove_tree(work);
    return written;
}
