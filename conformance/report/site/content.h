/* What the generated pages are made from. */
#ifndef REPORT_SITE_CONTENT_H
#define REPORT_SITE_CONTENT_H

#include "conformance/report/results.h"

typedef struct {
    /* Three arrays of results, by their `source`. A run has only the records of its findings. */
    json_t *runs;
    json_t *sweeps;
    json_t *benches;
    GPtrArray *shortfalls;   /* run_shortfall() of each run */
    GPtrArray *certificates; /* the page of each run */
    json_t *detection;       /* the figures of `make faults`, or NULL */
    const char *coverage;    /* the folder of lcov's pages, or NULL */
} SiteContent;

/* Reads results files and at most one file of `make faults`. `content` starts from zero. */
bool site_content_load(SiteContent *content, char **paths, GError **error);

void site_content_clear(SiteContent *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteContent, site_content_clear)

#endif
