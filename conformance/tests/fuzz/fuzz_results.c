/* A results file, on its way to the terminal, to JUnit XML and to the site's pages. */
#include "conformance/report/site/behaviour.h"
#include "conformance/report/site/front.h"
#include "conformance/report/site/operator.h"
#include "conformance/report/site/run.h"
#include "conformance/report/site/speed.h"
#include "conformance/report/site/sweeps.h"
#include "conformance/tests/fuzz/harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_json(data, size, room, seed, NULL);
}

/* Of the operators' pages, which take long to plot, it writes only the one that the seeds use. */
static void put_pages(GString *pages, const SiteContent *content) {
    put_front_page(pages, content);
    put_operator_facts(pages, assay_operator_named("relu"), content);
    if (json_array_size(content->runs)) {
        put_run_page(pages, json_array_get(content->runs, 0), 1, content->shortfalls->pdata[0]);
        g_string_append(pages, content->certificates->pdata[0]);
        put_behaviour_page(pages, content->runs);
    }
    put_sweeps_page(pages, content->sweeps);
    put_speed_page(pages, content->benches);
}

static void check_pages(char *path) {
    g_auto(SiteContent) content = {0};
    GError *error = NULL;
    if (!succeeded(site_content_load(&content, (char *[]){path, NULL}, &error), &error)) {
        return;
    }
    g_autoptr(GString) pages = g_string_new(NULL);
    put_pages(pages, &content);
    EXPECT(g_utf8_validate(pages->str, -1, NULL), "pages in UTF-8");
    /* The mutator plants these. */
    EXPECT(!strstr(pages->str, "<fuzz") && !strstr(pages->str, "@fuzz"), "no markup from the file");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *path = scratch_file("input.json", data, size);
    GError *error = NULL;
    g_autoptr(json_t) results = results_load(path, &error);
    if (!succeeded(results, &error)) {
        return 0;
    }
    check_results(results);
    check_pages(path);
    return 0;
}
