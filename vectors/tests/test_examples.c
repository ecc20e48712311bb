/* Runs every worked example of the specification. */
#include "vectors/tests/support.h"

static void check_values(const char *line, const Case *c, const assay_interval *intervals,
                         const char *label, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    require(g_strv_length(words) == assay_tensor_count(&c->problem.out), "%s\n%s has %u values",
            line, label, g_strv_length(words));
    for (size_t i = 0; words[i]; i++) {
        const assay_interval *interval = &intervals[i];
        const char *open = interval->rule == ASSAY_RULE_KEPT  ? "kept"
                           : interval->rule == ASSAY_RULE_ANY ? "any"
                                                              : "";
        if (*open || g_strv_contains((const char *[]){"any", "kept", NULL}, words[i])) {
            require(strcmp(words[i], open) == 0,
                    "%s\n%s[%zu]: only one of the example and the reference leaves it open", line,
                    label, i);
            continue;
        }
        const double got = *label == 'o'   ? interval->expected
                           : *label == 'l' ? interval->lo
                                           : interval->hi;
        const double written = g_ascii_strtod(words[i], NULL);
        const bool is_float = assay_type_is_float(c->problem.out.type);
        require(same_value(got, is_float ? assay_round_to(c->problem.out.type, written) : written),
                "%s\n%s[%zu] is %.9g, not %s", line, label, i, got, words[i]);
    }
}

/* An example is a case line, perhaps "core: DECLARATIONS" or "strict: DECLARATIONS", "out: VALUES",
 * and perhaps "lo: VALUES" and "hi: VALUES". */
static void run_example(const char *example, GHashTable *operators) {
    g_auto(GStrv) lines = g_strsplit(example, "\n", -1);
    g_autoptr(Case) c = loaded_case("%s", lines[0]);
    g_autofree assay_interval *intervals = intervals_of(c, "core");
    require(strstr(example, "\nout: "), "%s\nhas no output", lines[0]);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) parts = g_regex_split_simple(": ?", *line, 0, 0);
        if (g_strv_contains((const char *[]){"core", "strict", NULL}, parts[0])) {
            g_autofree char *policy = g_strstrip(g_strjoinv(" ", parts));
            g_free(intervals);
            intervals = intervals_of(c, policy);
        } else {
            require(g_strv_contains((const char *[]){"out", "lo", "hi", NULL}, parts[0]) &&
                        parts[1],
                    "unknown line: %s", *line);
            check_values(lines[0], c, intervals, parts[0], parts[1]);
        }
    }
    g_hash_table_add(operators, (gpointer)c->problem.op);
}

static void run_header(const char *text, GHashTable *operators) {
    g_autoptr(GRegex) margin = g_regex_new("^ \\* ?", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(margin, text, -1, 0, "", 0, NULL);
    g_auto(GStrv) blocks = g_strsplit(plain, "@code{.case}\n", -1);
    for (char **block = blocks + 1; *block; block++) {
        char *end = strstr(*block, "\n@endcode");
        require(end, "an example does not end: %s", *block);
        *end = '\0';
        g_auto(GStrv) examples = g_strsplit(*block, "\n\n", -1);
        for (char **example = examples; *example; example++) {
            run_example(*example, operators);
        }
    }
}

TEST(each_operator_has_a_page_with_examples_that_hold) {
    g_autofree char *folder = source_path("spec/assay");
    g_autoptr(GDir) headers = g_dir_open(folder, 0, NULL);
    g_autoptr(GHashTable) operators = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) whole = g_string_new(NULL);
    for (const char *name = g_dir_read_name(headers); name; name = g_dir_read_name(headers)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        run_header(text, operators);
        g_string_append(whole, text);
    }
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const char *name = assay_operator_at(i)->name;
        g_autofree char *page = g_strdup_printf("@defgroup op_%s %s\n", name, name);
        require(g_hash_table_contains(operators, name), "%s has no example", name);
        require(strstr(whole->str, page), "%s has no page", name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operator_has_a_page_with_examples_that_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
