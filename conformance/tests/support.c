#include "conformance/tests/support.h"

#include <sys/wait.h>

void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->out, g_free);
    g_clear_pointer(&outcome->err, g_free);
}

Outcome shell(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script = g_strconcat(
        "PATH=\"$ASSAY_BUILD:$PATH\" PLUGINS=\"$ASSAY_BUILD/tests/plugins\"; ", command, NULL);
    Outcome outcome = {0};
    int wait_status = 0;
    assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, G_SPAWN_DEFAULT,
                             NULL, NULL, &outcome.out, &outcome.err, &wait_status, NULL));
    outcome.status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    require(outcome.status == status, "%.300s\nexited with %d, not %d:\n%.300s\n%.300s", command,
            outcome.status, status, outcome.out, outcome.err);
    return outcome;
}

void assert_bad_input(const char *command, const char *cause) {
    g_auto(Outcome) outcome = shell(2, "%s", command);
    assert_string_equal(outcome.out, "");
    assert_true(g_str_has_prefix(outcome.err, "assay: "));
    assert_contains(outcome.err, cause);
}

json_t *run_results(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(Outcome) outcome =
        shell(status, "rm -f results.json; assay run %s -o results.json", text);
    json_t *results = json_load_file("results.json", 0, NULL);
    require(results, "no results file:\n%s", outcome.err);
    return results;
}

char *run_manual_page(const char *name) {
    g_autofree char *relative = g_build_filename("docs", name, NULL);
    g_autofree char *path = source_path(relative);
    g_autofree char *page = NULL;
    require(g_file_get_contents(path, &page, NULL, NULL), "%s is missing", relative);
    g_autoptr(GRegex) block = g_regex_new("(?:`([\\w./-]+)`:\n\n)?^```(\\w*)\n(.*?)^```$",
                                          G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(block, page, 0);
    g_autoptr(GString) script = g_string_new(NULL);
    for (char **part = parts; part[1]; part += 4) {
        if (*part[1]) {
            g_string_append_printf(script, "cat >%s <<'END OF FILE'\n%sEND OF FILE\n", part[1],
                                   part[3]);
        } else if (strcmp(part[2], "sh") == 0) {
            g_string_append(script, part[3]);
        }
    }
    require(script->len > 0, "%s has no commands", relative);
    put_file("page.sh", script->str, -1);
    g_auto(Outcome) outcome =
        shell(0, "sh -ex page.sh 2>page.log || { tail -n 6 page.log >&2; exit 1; }");
    return g_steal_pointer(&outcome.out);
}

int64_t verdicts(const json_t *results, const char *verdict) {
    return json_count(json_object_get(results, "summary"), verdict);
}

const json_t *case_record(const json_t *results, size_t position) {
    const json_t *record = json_array_get(json_object_get(results, "cases"), position);
    require(record, "there is no case %zu", position);
    return record;
}
