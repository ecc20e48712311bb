/* assay list */
#include <signal.h>
#include <stdio.h>

#include "assay/words.h"
#include "conformance/cli/selection.h"
#include "conformance/runner/backend.h"
#include "vectors/clauses.h"

static void print_operator(const assay_operator *op, bool with_help) {
    printf("%-17s %s: %s\n  %-15s %s\n  %-15s", op->name, op->family->name, op->formula, "types",
           op->signatures, "tensors");
    for (const assay_role *role = op->inputs; role->name; role++) {
        printf(role->flags & ASSAY_ROLE_OPTIONAL ? " [%s]" : " %s", role->name);
        if (role->axes) {
            printf(" (%s)", role->axes);
        }
    }
    const char *label = "defaults";
    for (const assay_field *field = op->family->fields; field->key; field++) {
        if (assay_has_word(op->keys, field->key)) {
            g_autofree char *value = field_text(field, op->defaults);
            g_autofree char *setting = g_strconcat(field->key, "=", value, NULL);
            if (*label || with_help) {
                printf("\n  %-15s", label);
            }
            printf(" %-*s%s", with_help ? 20 : 0, setting, with_help ? field->help : "");
            label = "";
        }
    }
    putchar('\n');
}

static bool list_ops(char **names, GError **error) {
    for (int32_t i = 0; !*names && assay_operator_at(i); i++) {
        print_operator(assay_operator_at(i), false);
    }
    for (char **name = names; *name; name++) {
        const assay_operator *op = parse_operator(*name, error);
        if (!op) {
            return false;
        }
        print_operator(op, true);
    }
    return true;
}

static void list_backends(void) {
    for (const Bundled *bundled = bundled_backends; bundled->name; bundled++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Backend) backend = backend_new(bundled->name, NULL, DEFAULT_TIMEOUT, &error);
        WireIdentity identity = {0};
        signal(SIGPIPE, SIG_IGN);
        Link *link = backend ? backend_start(backend, &identity, &error) : NULL;
        link_close(link);
        signal(SIGPIPE, SIG_DFL);
        g_autofree char *detail = printable(error ? error->message : identity.device, -1);
        printf("%-11s %s\n%-11s %s: %s\n", bundled->name, bundled->summary, "",
               error ? "unavailable" : "ready", detail);
    }
}

static bool list_cases(const SelectionOptions *options, bool with_clauses, GError **error) {
    g_auto(Selection) selection = {0};
    if (!select_cases(options, &selection, error)) {
        return false;
    }
    const GPtrArray *entries = selection.entries;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = g_ptr_array_index(entries, i);
        g_autoptr(Case) c = case_parse(entry->line, error);
        if (!c) {
            g_prefix_error(error, "%s: ", entry->line);
            return false;
        }
        g_autofree char *line = case_format(c);
        const bool annotated = with_clauses && entry->clauses;
        printf("%s%s%s\n", line, annotated ? " # " : "", annotated ? entry->clauses : "");
    }
    return true;
}

static bool list_topic(char **operands, const SelectionOptions *options, bool with_clauses,
                       GError **error) {
    enum {
        OPS,
        BACKENDS,
        CASES,
        CLAUSES
    };
    static const char *const topics[] = {"ops", "backends", "cases", "clauses", NULL};
    if (!*operands) {
        return REJECT(error, "list what? ops, backends, cases or clauses");
    }
    const int32_t topic = parse_name("list", *operands, topics, error);
    if (topic < 0) {
        return false;
    }
    if (topic != OPS && operands[1]) {
        return REJECT(error, "unexpected '%.60s'", operands[1]);
    }
    if (topic != CASES && memcmp(options, &(SelectionOptions){0}, sizeof *options) != 0) {
        return REJECT(error, "the options that choose cases go with 'list cases' only");
    }
    if (topic == BACKENDS) {
        list_backends();
    }
    for (const Clause *clause = clauses; topic == CLAUSES && clause->id; clause++) {
        printf("%-9s %s\n", clause->id, clause->title);
    }
    return topic == OPS ? list_ops(operands + 1, error)
                        : topic != CASES || list_cases(options, with_clauses, error);
}

static ExitStatus list(Invocation *invocation, GError **error) {
    SelectionOptions options = {0};
    gboolean with_clauses = FALSE;
    const GOptionEntry entries[] = {
        SELECTION_OPTIONS(options),
        {"clauses", 0, 0, G_OPTION_ARG_NONE, &with_clauses,
         "Adds the clauses that each case aims at", NULL},
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, entries, NULL, error);
    return operands && list_topic(operands, &options, with_clauses, error) ? EXIT_NOTHING_FAILED
                                                                           : EXIT_BAD_INPUT;
}

const Command list_command = {"list", "ops [OP...] | backends | cases | clauses",
                              "Lists the operators, backends, cases or clauses",
                              "assay list cases --suite smoke --op max_pool --type qu8", list};
