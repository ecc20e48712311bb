#include "conformance/report/site/behaviour.h"

#include "conformance/report/behaviour.h"
#include "conformance/report/site/markup.h"

static bool observed(const json_t *results) {
    return json_is_true(json_object_get(results, "observed"));
}

bool has_behaviour(const json_t *runs) {
    bool any = false;
    for (size_t run = 0; run < json_array_size(runs); run++) {
        any = any || observed(json_array_get(runs, run));
    }
    return any;
}

static const json_t *row_of(const json_t *results, const char *op, const char *signature) {
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (strcmp(json_text(row, "op"), op) == 0 &&
            strcmp(json_text(row, "signature"), signature) == 0) {
            return observed(results) && row_status(row) != STATUS_ABSENT ? row : NULL;
        }
    }
    return NULL;
}

/* The last trait, the worst error's element and case, is long, so it is folded under the one before. */
static void put_traits(GString *page, const json_t *row) {
    for (const Trait *trait = behaviour_traits; trait[1].title; trait++) {
        g_autofree char *text = trait->text(row);
        g_autofree char *detail = trait[2].title ? NULL : trait[1].text(row);
        g_string_append(page, detail ? "<td>@htmlonly<details><summary>@endhtmlonly " : "<td>");
        put_between(page, "", text, "");
        put_between(page, " @htmlonly</summary>@endhtmlonly ", detail,
                    " @htmlonly</details>@endhtmlonly ");
        g_string_append(page, "</td>");
    }
}

static void put_signature(GString *page, const json_t *runs, const char *op,
                          const char *signature) {
    g_autoptr(GString) rows = g_string_new(NULL);
    int32_t count = 0;
    size_t run;
    const json_t *results;
    json_array_foreach(runs, run, results) {
        const json_t *row = row_of(results, op, signature);
        if (row) {
            put_run_link(g_string_append(rows, count++ ? "<tr><td>" : "<td>"), results, run + 1);
            put_traits(g_string_append(rows, "</td>"), row);
            g_string_append(rows, "</tr>\n");
        }
    }
    if (count) {
        g_string_append_printf(page, "<tr><td rowspan=\"%" PRId32 "\">", count);
        put_between(page, SIGNATURE, signature, "</span></td>");
        g_string_append(page, rows->str);
    }
}

static void put_operator_table(GString *page, GString *contents, const json_t *runs,
                               const assay_operator *op) {
    g_autoptr(GString) rows = g_string_new(NULL);
    g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
    for (char **signature = signatures; *signature; signature++) {
        put_signature(rows, runs, op->name, *signature);
    }
    if (rows->len == 0) {
        return;
    }
    g_string_append_printf(contents, "<li>@ref " BEHAVIOUR_PAGE "_%s </li>\n", op->name);
    g_string_append_printf(
        page,
        "@section " BEHAVIOUR_PAGE
        "_%s %s\n<div class=\"traits\"><table>\n<tr><th>signature</th><th>backend</th>",
        op->name, op->name);
    for (const Trait *trait = behaviour_traits; trait[1].title; trait++) {
        g_string_append_printf(page, "<th>%s</th>", trait->title);
    }
    g_string_append_printf(page, "</tr>\n%s</table></div>\n", rows->str);
}

void put_behaviour_page(GString *page, const json_t *runs) {
    g_string_append(
        page, "/** @page " BEHAVIOUR_PAGE " Behaviour side by side\n"
              "What each library did where the specification leaves a choice. Two libraries that "
              "match different @ref rounding \"rounding schemes\" differ by one code now and then. "
              "The @ref results_files \"manual\" explains the columns. Open a worst error to see "
              "its input.\n\n");
    g_autoptr(GString) contents = g_string_new(NULL);
    g_autoptr(GString) tables = g_string_new(NULL);
    for (int32_t i = 0; assay_operator_at(i); i++) {
        put_operator_table(tables, contents, runs, assay_operator_at(i));
    }
    if (tables->len) {
        g_string_append_printf(page, "<ul class=\"links\">\n%s</ul>\n%s", contents->str,
                               tables->str);
    }
    g_string_append(page, "*/\n");
}
