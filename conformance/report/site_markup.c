#include "conformance/report/site_markup.h"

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

void put_status(GString *page, Status status) {
    static const char *const signs[] = {[STATUS_CONFORMANT] = "✓",
                                        [STATUS_PARTIAL] = "◐",
                                        [STATUS_NONCONFORMANT] = "✗",
                                        [STATUS_ABSENT] = "○"};
    g_string_append_printf(page, "<span class=\"status %s\">%s %s</span>", status_names[status],
                           signs[status], status_names[status]);
}

Status row_status(const json_t *row) {
    return (Status)parse_name("status", json_text(row, "status"), status_names, NULL);
}
