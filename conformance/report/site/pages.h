/* All the generated pages of the site. */
#ifndef REPORT_SITE_PAGES_H
#define REPORT_SITE_PAGES_H

#include "conformance/report/site/content.h"

/* Doxygen input. `share` is the folder of the manual, the reference's source and the clause index,
 * and `files` lists it. */
char *site_pages(const SiteContent *content, const char *share, const GPtrArray *files,
                 GError **error);

#endif
