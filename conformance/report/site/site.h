/* The site: the specification, the manual and results, as Doxygen pages. */
#ifndef REPORT_SITE_H
#define REPORT_SITE_H

#include "conformance/report/site/content.h"

/* Writes the site to `folder`. `share` is the folder of the Doxyfile and its inputs. */
bool site_write(const SiteContent *content, const char *share, const char *folder, GError **error);

#endif
