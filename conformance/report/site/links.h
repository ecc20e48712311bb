/* Turning the clause numbers in running text into links, which Doxygen cannot do. */
#ifndef REPORT_SITE_LINKS_H
#define REPORT_SITE_LINKS_H

#include "vectors/text.h"

/* Rewrites the pages that Doxygen wrote to a folder. */
bool link_clauses(const char *html, GError **error);

#endif
