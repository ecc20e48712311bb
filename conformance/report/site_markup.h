/* Pieces of Doxygen markup that the generated pages share. */
#ifndef REPORT_SITE_MARKUP_H
#define REPORT_SITE_MARKUP_H

#include "conformance/report/results.h"

/* Opens a small line of its own. */
#define NOTE "<span class=\"note-line\">"

/* The one way for text from a results file into a page. It stays text to the C comment, Doxygen,
 * Markdown, HTML and MathJax. */
void put_text(GString *page, const char *text);

/* put_text() between two pieces of markup, or nothing at all if the text is NULL or empty. */
void put_between(GString *page, const char *before, const char *text, const char *after);

/* A link if the specification has that operator or clause, and otherwise text. */
void put_operator(GString *page, const char *name);
void put_clause(GString *page, const char *id);

/* A sign and a word. */
void put_status(GString *page, Status status);

/* The status of an element of `operators`. */
Status row_status(const json_t *row);

#endif
