/* assay report */
#include <stdio.h>

#include "conformance/cli/command.h"
#include "conformance/report/detection.h"
#include "conformance/report/site.h"
#include "conformance/runner/backend.h"

static ExitStatus report(Invocation *invocation, GError **error) {
    char *folder = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("output", 'o', &folder, "DIR", "A new or empty folder, or an earlier site"),
        G_OPTION_ENTRY_NULL,
    };
    char **paths = parse_options(invocation, entries, NULL, error);
    if (!paths || ((!folder || !*folder) && !REJECT(error, "name the site's folder with -o DIR"))) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(json_t) runs = json_array();
    g_autoptr(json_t) detection = NULL;
    for (char **path = paths; *path; path++) {
        g_autoptr(json_t) figures = detection_load(*path);
        if (figures && detection) {
            set_input_error(error, "%s: a site takes only one file of planted faults", *path);
            return EXIT_BAD_INPUT;
        }
        if (figures) {
            detection = g_steal_pointer(&figures);
            continue;
        }
        json_t *results = results_load(*path, error);
        if (!results) {
            return EXIT_BAD_INPUT;
        }
        json_array_append_new(runs, results);
    }
    g_autofree char *share = program_file("share");
    if (!site_write(runs, detection, share, folder, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *index = g_build_filename(folder, "index.html", NULL);
    printf("The site is at %s\n", index);
    return EXIT_NOTHING_FAILED;
}

const Command report_command = {"report", "[RESULTS...]",
                                "Writes a site with the specification, the manual and results",
                                "assay report simd.json opencl.json -o site", report};
