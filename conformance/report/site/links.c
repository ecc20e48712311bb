#include "conformance/report/site/links.h"

#include "vectors/clauses.h"
#include "vectors/folder.h"

#define CLAUSE_NUMBER "\\b([A-Z]+-[0-9]+)\\b"

/* Others' text has its hyphens escaped, so only ours can match. Links, the head, titles, tags and
 * formulas are passed over. */
#define IN_RUNNING_TEXT                                                                            \
    "(?:<a\\b.*?</a>|<head>.*?</head>|<div class=\"title\">.*?</div>|<[^>]*>|"                     \
    "\\\\\\(.*?\\\\\\))(*SKIP)(*FAIL)|" CLAUSE_NUMBER

static gboolean put_link(const GMatchInfo *match, GString *text, gpointer homes) {
    g_autofree char *id = g_match_info_fetch(match, 1);
    const char *home = g_hash_table_lookup(homes, id);
    if (home) {
        g_string_append_printf(text, "<a href=\"%s#%s\">%s</a>", home, id, id);
    } else {
        g_string_append(text, id);
    }
    return FALSE;
}

/* Notes the page of each clause that it defines. */
static void find_homes(GHashTable *homes, const char *name, const char *text) {
    for (const Clause *clause = clauses; clause->id; clause++) {
        g_autofree char *anchor = g_strdup_printf("id=\"%s\"", clause->id);
        if (strstr(text, anchor)) {
            g_hash_table_insert(homes, (gpointer)clause->id, (gpointer)name);
        }
    }
}

static bool rewrite(const char *path, const char *text, const GRegex *mention, GHashTable *homes,
                    GError **error) {
    g_autofree char *linked = g_regex_replace_eval(mention, text, -1, 0, 0, put_link, homes, error);
    return linked &&
           g_file_set_contents_full(path, linked, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool link_clauses(const char *html, GError **error) {
    g_autoptr(GPtrArray) files = list_files(html, error);
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GRegex) mention = g_regex_new(IN_RUNNING_TEXT, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    bool done = files != NULL;
    for (int32_t pass = 0; pass < 2; pass++) {
        for (guint i = 0; done && i < files->len; i++) {
            const char *name = g_ptr_array_index(files, i);
            if (strchr(name, '/') ||
                !g_pattern_match_simple(pass ? "*.html" : "group__*.html", name)) {
                continue;
            }
            g_autofree char *path = g_build_filename(html, name, NULL);
            g_autofree char *text = NULL;
            done = g_file_get_contents(path, &text, NULL, error);
            if (done && pass == 0) {
                find_homes(homes, name, text);
            } else if (done) {
                done = rewrite(path, text, mention, homes, error);
            }
        }
    }
    return done;
}
