#include "conformance/report/site/detection.h"

#include "conformance/report/site/markup.h"

static void put_figures(GString *page, const json_t *detection) {
    g_auto(GStrv) figures = detection_figures(detection);
    g_string_append(page, "<ul>\n");
    for (char **figure = figures; *figure; figure++) {
        put_between(page, "<li>", *figure, "</li>\n");
    }
    g_string_append(page, "</ul>\n");
}

void put_detection_summary(GString *page, const json_t *detection) {
    g_string_append(page, "<h2>What the suites catch</h2>\n");
    put_figures(page, detection);
    g_string_append(page, "@ref site_detection lists every fault.\n");
}

static void put_head(GString *page, const char *first_columns) {
    g_string_append_printf(page, "<table>\n<tr>%s", first_columns);
    for (int32_t method = 0; method < METHOD_COUNT; method++) {
        g_string_append_printf(page, "<th>%s</th>", method_names[method]);
    }
    g_string_append(page, "</tr>\n");
}

static void put_class(GString *page, const json_t *detection, const char *name) {
    const Tally tally = detection_tally(detection, name);
    g_string_append(page, "<tr><td>");
    put_text(page, name ? name : "all");
    g_string_append_printf(page, "</td><td>%" PRId64 "</td>", tally.faults);
    for (int32_t method = 0; method < METHOD_COUNT; method++) {
        g_string_append_printf(page, "<td>%" PRId64 "</td>", tally.caught[method]);
    }
    g_string_append(page, "</tr>\n");
}

static void put_classes(GString *page, const json_t *detection) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append(page, "@section site_classes Faults caught, by class\n");
    put_head(page, "<th>Class</th><th>Faults</th>");
    size_t position;
    const json_t *fault;
    json_array_foreach(json_object_get(detection, "faults"), position, fault) {
        if (g_hash_table_add(seen, (gpointer)json_text(fault, "class"))) {
            put_class(page, detection, json_text(fault, "class"));
        }
    }
    put_class(page, detection, NULL);
    g_string_append(page, "</table>\n");
}

static void put_honest(GString *page, const json_t *honest) {
    const json_t *alarms = json_object_get(honest, "alarms");
    g_string_append(page, "<tr><td>");
    put_text(page, json_text(honest, "name"));
    put_between(page, NOTE, json_text(honest, "description"), "</span>");
    g_string_append(page, "</td><td>");
    put_text(page, json_text(honest, "level"));
    g_string_append_printf(page, "</td><td>%" PRId64 "</td><td>%zu", json_count(honest, "cases"),
                           json_array_size(alarms));
    put_between(page, NOTE, json_string_value(json_array_get(alarms, 0)), "</span>");
    g_string_append(page, "</td></tr>\n");
}

static void put_fault(GString *page, const json_t *fault) {
    g_string_append(page, "<tr><td>");
    put_between(page, "<b>", json_text(fault, "name"), "</b> ");
    put_text(page, json_text(fault, "description"));
    put_between(page, NOTE, json_text(fault, "class"),
                json_is_true(json_object_get(fault, "reported")) ? ", after a public report</span>"
                                                                 : "</span>");
    put_between(page, NOTE "Trigger: ", json_text(fault, "trigger"), "</span>");
    g_string_append(page, "</td>\n<td>");
    put_operator(page, json_text(fault, "op"));
    put_between(page, NOTE, json_text(fault, "signature"), "</span>");
    g_string_append(page, "</td>\n<td>");
    put_clause(page, json_text(fault, "clause"));
    put_between(page, NOTE "level ", json_text(fault, "level"), "</span>");
    g_string_append(page, "</td>\n");
    for (int32_t method = 0; method < METHOD_COUNT; method++) {
        g_string_append(page, is_caught(fault, (Method)method) ? "<td>✓</td>" : "<td>–</td>");
    }
    g_string_append(page, "</tr>\n");
}

void put_detection_page(GString *page, const json_t *detection) {
    size_t position;
    const json_t *row;
    g_string_append(page, "/** @page site_detection Detection\n"
                          "These are the figures of `make faults`. @ref detection says how they "
                          "are measured.\n");
    put_figures(page, detection);
    put_classes(page, detection);
    g_string_append(page, "@section site_honest Honest implementations\n<table>\n<tr><th>Name</th>"
                          "<th>Level</th><th>Cases</th><th>False alarms</th></tr>\n");
    json_array_foreach(json_object_get(detection, "honest"), position, row) {
        put_honest(page, row);
    }
    g_string_append(page, "</table>\n@section site_faults Planted faults\n"
                          "A tick marks each method that caught the fault.\n");
    put_head(page, "<th>Fault</th><th>Operator</th><th>Clause</th>");
    json_array_foreach(json_object_get(detection, "faults"), position, row) {
        put_fault(page, row);
    }
    g_string_append(page, "</table>\n*/\n");
}
