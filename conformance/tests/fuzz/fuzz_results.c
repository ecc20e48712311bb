/* A results file, on its way to the terminal, to JUnit XML and to the site's pages. */
#include "conformance/report/site_pages.h"
#include "conformance/tests/fuzz/harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_json(data, size, room, seed, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *path = scratch_file("input.json", data, size);
    GError *error = NULL;
    g_autoptr(json_t) results = results_load(path, &error);
    if (!succeeded(results, &error)) {
        return 0;
    }
    check_results(results);
    g_autoptr(json_t) runs = json_pack("[O]", results);
    g_autofree char *pages = site_pages(runs, NULL, (const char *[]){NULL});
    EXPECT(g_utf8_validate(pages, -1, NULL), "pages in UTF-8");
    return 0;
}
