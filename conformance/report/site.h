/* The site: the specification, the manual and results, as Doxygen pages. */
#ifndef REPORT_SITE_H
#define REPORT_SITE_H

#include "conformance/report/results.h"

/* Writes the site to `folder`. `runs` is an array of loaded results, `detection` NULL or the figures
 * of `make faults`, and `share` the folder of the Doxyfile and its inputs. */
bool site_write(const json_t *runs, const json_t *detection, const char *share, const char *folder,
                GError **error);

#endif
