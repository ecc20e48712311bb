#include "conformance/report/site/operator.h"

#include "assay/words.h"
#include "conformance/report/site/finding.h"
#include "conformance/report/site/illustration.h"
#include "conformance/report/site/markup.h"

char *operator_results_address(const assay_operator *op, size_t number) {
    /* Doxygen doubles each underscore in the name of a group's file. */
    g_autoptr(GString) name = g_string_new(op->name);
    g_string_replace(name, "_", "__", 0);
    return g_strdup_printf("group__op__%s.html#%s_" RUN_PAGE, name->str, op->name, number);
}

static void put_tensors(GString *page, const assay_operator *op) {
    g_string_append(page, "@par Tensors\n");
    for (const assay_role *role = op->inputs; role->name; role++) {
        g_string_append_printf(
            page, "`%s`%s%s%s%s, ", role->name, role->axes ? " as " : "",
            role->axes ? role->axes : "", role->flags & ASSAY_ROLE_OPTIONAL ? " (optional)" : "",
            role->flags & ASSAY_ROLE_PER_CHANNEL ? " (may have a scale for each channel)" : "");
    }
    g_string_append(page, "and the output `out`.\n\n@par Signatures\n");
    g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
    for (char **signature = signatures; *signature; signature++) {
        put_between(page, SIGNATURE, *signature, "</span>\n");
    }
}

static void put_parameters(GString *page, const assay_operator *op) {
    if (!*op->keys) {
        g_string_append(page, "\n@par Parameters\nNone.\n");
        return;
    }
    g_string_append(page, "\n@par Parameters\n"
                          "<table><tr><th>Key</th><th>Default</th><th>Meaning</th></tr>\n");
    for (const assay_field *field = op->family->fields; field->key; field++) {
        if (assay_has_word(op->keys, field->key)) {
            g_autofree char *value = field_text(field, op->defaults);
            g_autofree char *choices =
                field->choices ? g_strjoinv(", ", (char **)field->choices) : NULL;
            g_string_append_printf(page, "<tr><td>`%s`</td><td>", field->key);
            put_text(page, value);
            put_between(page, "</td><td>", field->help, "");
            put_between(page, NOTE, choices, "</span>");
            g_string_append(page, "</td></tr>\n");
        }
    }
    g_string_append(page, "</table>\n");
}

/* Returns whether any signature has the status. */
static bool put_signatures_with(GString *page, const json_t *results, const assay_operator *op,
                                Status status) {
    bool any = false;
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (strcmp(json_text(row, "op"), op->name) != 0 || row_status(row) != status) {
            continue;
        }
        if (!any) {
            g_string_append(page, "<div>");
            put_status(page, status);
        }
        any = true;
        put_between(page, "\n" SIGNATURE, json_text(row, "signature"), "");
        put_between(page, " with ", json_text(row, "qualifier"), "");
        g_string_append(page, "</span>");
    }
    g_string_append(page, any ? "</div>\n" : "");
    return any;
}

static void put_result(GString *page, const json_t *results, size_t number, const char *shortfall,
                       const assay_operator *op) {
    static const Status order[] = {STATUS_NONCONFORMANT, STATUS_PARTIAL, STATUS_CONFORMANT,
                                   STATUS_ABSENT};
    g_string_append_printf(page, "<tr><td>@anchor %s_" RUN_PAGE " ", op->name, number);
    put_run_link(page, results, number);
    put_between(page, NOTE "level ", json_text(results, "level"), "</span>");
    put_between(page, NOTE, shortfall, "</span>");
    g_string_append(page, "</td><td>");
    bool ran = false;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        ran = put_signatures_with(page, results, op, order[i]) || ran;
    }
    g_string_append(page, ran ? "" : "not run");
    put_finding_links(page, results, number, "op", op->name);
    g_string_append(page, "</td></tr>\n");
}

void put_operator_facts(GString *page, const assay_operator *op, const SiteContent *content) {
    g_string_append_printf(page, "/** @addtogroup op_%s\n@details\n<div class=\"at-a-glance\">\n",
                           op->name);
    put_illustration(page, op);
    put_tensors(page, op);
    put_parameters(page, op);
    g_string_append_printf(
        page,
        "\n@par Clauses\nThose of @ref %s, @ref numerics and @ref conduct apply to it. The number "
        "that starts a clause leads to its cases and planted faults.\n\n</div>\n",
        op->family->name);
    if (json_array_size(content->runs)) {
        g_string_append(page, "\n@par Results\n<table>\n");
        for (size_t run = 0; run < json_array_size(content->runs); run++) {
            put_result(page, json_array_get(content->runs, run), run + 1,
                       g_ptr_array_index(content->shortfalls, run), op);
        }
        g_string_append(page, "</table>\n");
    }
    g_string_append(page, "*/\n");
}
