#include "conformance/report/site/speed.h"

#include "conformance/report/behaviour.h"
#include "conformance/report/site/markup.h"
#include "conformance/report/speed.h"

/* The worst error of one case, in the words that the page on behaviour has for many. */
static char *worst_error_text(const json_t *record) {
    g_autoptr(json_t) row = json_pack("{ss}", "signature", json_text(record, "signature"));
    behaviour_add(row, record);
    const Trait *trait = behaviour_traits;
    while (strcmp(trait->title, "worst error") != 0) {
        trait++;
    }
    return trait->text(row);
}

static void put_backend(GString *page, const json_t *results) {
    g_autofree char *label = speed_label(results);
    put_text(page, label);
    put_between(page, NOTE, json_text(json_object_get(results, "backend"), "device"), "</span>");
}

static void put_summary(GString *page, const json_t *bench) {
    g_string_append(page, "<table>\n<tr><th>backend</th><th>cases</th><th>geometric mean</th>"
                          "<th>least ratio</th></tr>\n");
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        g_autoptr(json_t) speed = speed_summary(bench, backend);
        g_string_append(page, "<tr><td>");
        put_backend(page, speed_results(bench, backend));
        g_string_append_printf(page, "</td><td>%" PRId64 "</td>", json_count(speed, "cases"));
        if (speed) {
            g_string_append_printf(page, "<td>%.2f</td><td>%.2f",
                                   json_number_value(json_object_get(speed, "geometric_mean")),
                                   json_number_value(json_object_get(speed, "least")));
            put_between(page, NOTE, backend ? json_text(speed, "least_case") : NULL, "</span>");
        } else {
            g_string_append(page, "<td></td><td>");
        }
        g_string_append(page, "</td></tr>\n");
    }
    g_string_append(page, "</table>\n");
}

static void put_cells(GString *page, const json_t *bench, size_t backend, size_t position) {
    const json_t *record = speed_record(bench, backend, position);
    g_string_append(page, "<td>");
    if (speed_seconds(record) <= 0) {
        put_between(page, "", json_text(record, "verdict"), "");
        put_between(page, NOTE, json_text(record, "note"), "</span>");
        g_string_append(page, "</td><td></td>");
        return;
    }
    g_autofree char *time =
        g_strdup_printf("%s, spread %s", time_text(record).text, spread_text(record).text);
    g_autofree char *error = worst_error_text(record);
    put_text(page, rate_text(record).text);
    if (backend && speed_ratio(bench, backend, position) > 0) {
        g_string_append_printf(page, " <b>%.2f×</b>", speed_ratio(bench, backend, position));
    }
    put_between(page, NOTE, time, "</span>");
    g_string_append(page, "</td><td>");
    put_between(page, "", json_is_true(json_object_get(bench, "observed")) ? error : NULL, "");
    g_string_append(page, "</td>");
}

static void put_cases(GString *page, const json_t *bench) {
    g_string_append(page, "<table>\n<tr><th>case</th>");
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        g_string_append(page, "<th>");
        put_backend(page, speed_results(bench, backend));
        g_string_append(page, "</th><th>worst error</th>");
    }
    g_string_append(page, "</tr>\n");
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(bench, "cases"), position, record) {
        put_between(page, "<tr><td>", json_text(record, "case"), "</td>");
        for (size_t backend = 0; backend < speed_backends(bench); backend++) {
            put_cells(page, bench, backend, position);
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table>\n");
}

void put_speed_page(GString *page, const json_t *benches) {
    g_string_append(page, "/** @page " SPEED_PAGE " Speed and accuracy\n"
                          "Only kernels that passed are timed. A ratio is a backend's speed as a "
                          "multiple of the first one's. The worst error is in ULP or codes. The "
                          "@ref bench \"manual\" gives the method.\n\n");
    size_t number;
    const json_t *bench;
    json_array_foreach(benches, number, bench) {
        g_string_append_printf(page, "@section " SPEED_PAGE "_%zu Measurement %zu\n", number + 1,
                               number + 1);
        if (speed_backends(bench) > 1) {
            put_summary(page, bench);
        }
        put_cases(page, bench);
    }
    g_string_append(page, "*/\n");
}
