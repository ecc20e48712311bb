/* Pieces of Doxygen markup that the generated pages share. */
#ifndef REPORT_SITE_MARKUP_H
#define REPORT_SITE_MARKUP_H

#include "conformance/report/results.h"

/* Opens a small line of its own. */
#define NOTE "<span class=\"note-line\">"
/* Opens a case line, a command or the like. */
#define LITERAL "<span class=\"literal\">"
#define SIGNATURE "<span class=\"signature\">"

/* A page's name, and so its file's, holds only the run's number. */
#define RUN_PAGE "run_%zu"

/* The one way for text from a results file into a page. It stays text to the C comment, Doxygen,
 * Markdown, HTML and MathJax. */
void put_text(GString *page, const char *text);

/* The same for an element's content between @htmlonly and @endhtmlonly, inside an element of the
 * class tex2jax_ignore. */
void put_escaped(GString *page, const char *text);

/* Opens such a stretch with a caption and an <svg>. The caller closes that, and may add a legend. */
void open_figure(GString *page, const char *kind, const char *caption, int32_t width,
                 int32_t height);
void close_figure(GString *page);

/* put_text() between two pieces of markup, or nothing at all if the text is NULL or empty. */
void put_between(GString *page, const char *before, const char *text, const char *after);

/* A link if the specification has that operator or clause, and otherwise text. */
void put_operator(GString *page, const char *name);
void put_clause(GString *page, const char *id);

/* The backend's name as a link to the run's page, with its options. */
void put_run_link(GString *page, const json_t *results, size_t number);

/* Rows of a table of labelled facts. The first opens one, and the second is whole unless it is empty. */
void put_label(GString *page, const char *label);
void put_field(GString *page, const char *label, const char *text, bool literal);

extern const char *const status_signs[];

/* A sign and a word. */
void put_status(GString *page, Status status);

/* The status of an element of `operators`. */
Status row_status(const json_t *row);

#endif
