#include "conformance/report/site/markup.h"

#include "vectors/clauses.h"

/* Doxygen's scanners overflow on a very long line. */
#define CHARACTERS_PER_LINE 1000

void put_escaped(GString *page, const char *text) {
    g_autofree char *clean = printable(text, -1);
    int64_t count = 0;
    for (const char *at = clean; *at; at = g_utf8_next_char(at)) {
        if (g_ascii_isalnum(*at) || strchr(" .,=", *at)) {
            g_string_append_c(page, *at);
        } else {
            g_string_append_printf(page, "&#%" PRIu32 ";", g_utf8_get_char(at));
        }
        if (++count % CHARACTERS_PER_LINE == 0) {
            g_string_append(page, "<wbr\n/>");
        }
    }
}

void put_text(GString *page, const char *text) {
    /* MathJax reads the page after the browser has decoded it, so it needs the class. */
    g_string_append(page, "@htmlonly<span class=\"tex2jax_ignore\">");
    put_escaped(page, text);
    g_string_append(page, "</span>@endhtmlonly");
}

void open_figure(GString *page, const char *kind, const char *caption, int32_t width,
                 int32_t height) {
    g_string_append_printf(
        page, "@htmlonly[block]<figure class=\"picture %s tex2jax_ignore\"><figcaption>", kind);
    put_escaped(page, caption ? caption : "");
    g_string_append_printf(page,
                           "</figcaption>\n<svg role=\"img\" aria-label=\"%s\" width=\"%" PRId32
                           "\" viewBox=\"0 0 %" PRId32 " %" PRId32 "\">\n",
                           kind, width, width, height);
}

void close_figure(GString *page) {
    g_string_append(page, "</figure>@endhtmlonly\n");
}

void put_between(GString *page, const char *before, const char *text, const char *after) {
    if (text && *text) {
        g_string_append(page, before);
        put_text(page, text);
        g_string_append(page, after);
    }
}

void put_operator(GString *page, const char *name) {
    const assay_operator *op = assay_operator_named(name);
    if (op) {
        g_string_append_printf(page, "@ref op_%s \"%s\"", op->name, op->name);
    } else {
        put_text(page, name);
    }
}

void put_clause(GString *page, const char *id) {
    const char *title = clause_title(id);
    if (title) {
        g_string_append_printf(page, "@ref %s \"%s\" ", id, id);
    }
    put_text(page, title ? title : id);
}

void put_run_link(GString *page, const json_t *results, size_t number) {
    const json_t *backend = json_object_get(results, "backend");
    g_string_append_printf(page, "<a href=\"" RUN_PAGE ".html\">", number);
    put_text(page, json_text(backend, "name"));
    g_string_append(page, "</a>");
    put_between(page, NOTE, json_text(backend, "options"), "</span>");
}

void put_label(GString *page, const char *label) {
    g_string_append_printf(page, "<tr><td class=\"label\">%s</td><td>", label);
}

void put_field(GString *page, const char *label, const char *text, bool literal) {
    if (text && *text) {
        put_label(page, label);
        put_between(page, literal ? LITERAL : "<span>", text, "</span></td></tr>\n");
    }
}

const char *const status_signs[] = {[STATUS_CONFORMANT] = "✓",
                                    [STATUS_PARTIAL] = "◐",
                                    [STATUS_NONCONFORMANT] = "✗",
                                    [STATUS_ABSENT] = "○"};

void put_status(GString *page, Status status) {
    g_string_append_printf(page, "<span class=\"status %s\">%s %s</span>", status_names[status],
                           status_signs[status], status_names[status]);
}

Status row_status(const json_t *row) {
    return (Status)parse_name("status", json_text(row, "status"), status_names, NULL);
}
