/* assay report */
#include <stdio.h>

#include "conformance/cli/command.h"
#include "conformance/report/site/site.h"
#include "conformance/runner/backend.h"

static ExitStatus report(Invocation *invocation, GError **error) {
    char *folder = NULL;
    char *coverage = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("output", 'o', &folder, "DIR", "A new or empty folder, or an earlier site"),
        TEXT_OPTION("coverage", 0, &coverage, "DIR", "Adds the pages that 'make coverage' wrote"),
        G_OPTION_ENTRY_NULL,
    };
    char **paths = parse_options(invocation, entries, NULL, error);
    if (!paths || ((!folder || !*folder) && !REJECT(error, "name the site's folder with -o DIR"))) {
        return EXIT_BAD_INPUT;
    }
    g_auto(SiteContent) content = {.coverage = coverage};
    g_autofree char *share = program_file("share");
    if (!site_content_load(&content, paths, error) || !site_write(&content, share, folder, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *index = g_build_filename(folder, "index.html", NULL);
    printf("The site is at %s\n", index);
    return EXIT_NOTHING_FAILED;
}

const Command report_command = {"report", "[RESULTS...]",
                                "Writes a site with the specification, the manual and results",
                                "assay report simd.json opencl.json -o site", report};
