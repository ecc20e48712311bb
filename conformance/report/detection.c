#include "conformance/report/detection.h"

const char *const method_names[METHOD_COUNT] = {"full", "large", "smoke", "baseline"};

json_t *detection_load(const char *path) {
    /* A pipe can be read only once, and that is for results_load(). */
    g_autoptr(json_t) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, NULL) : NULL;
    const bool fits = json_count(file, "format") == RESULTS_FORMAT &&
                      strcmp(json_text(file, "source"), "faults") == 0 &&
                      json_is_array(json_object_get(file, "faults")) &&
                      json_is_array(json_object_get(file, "honest"));
    return fits ? g_steal_pointer(&file) : NULL;
}

bool is_caught(const json_t *fault, Method method) {
    return json_is_true(json_object_get(fault, method_names[method])) ||
           *json_text(fault, method_names[method]);
}

Tally detection_tally(const json_t *detection, const char *class_name) {
    Tally tally = {0};
    size_t position;
    const json_t *fault;
    json_array_foreach(json_object_get(detection, "faults"), position, fault) {
        if (class_name && strcmp(json_text(fault, "class"), class_name) != 0) {
            continue;
        }
        tally.faults++;
        tally.by_full_or_large += is_caught(fault, BY_FULL) || is_caught(fault, BY_LARGE);
        for (int32_t method = 0; method < METHOD_COUNT; method++) {
            tally.caught[method] += is_caught(fault, (Method)method);
        }
    }
    return tally;
}

int64_t failed_honest(const json_t *detection) {
    int64_t count = 0;
    size_t position;
    const json_t *honest;
    json_array_foreach(json_object_get(detection, "honest"), position, honest) {
        count += json_array_size(json_object_get(honest, "alarms")) > 0;
    }
    return count;
}

/* Rounded down, so that 100% means all. */
static ShortText share_text(int64_t part, int64_t whole) {
    ShortText share;
    g_snprintf(share.text, sizeof share.text, "%" PRId64 " of %" PRId64 " (%" PRId64 "%%)", part,
               whole, 100 * part / MAX(whole, 1));
    return share;
}

GStrv detection_figures(const json_t *detection) {
    const Tally tally = detection_tally(detection, NULL);
    const json_t *implementations = json_object_get(detection, "honest");
    double cases = 0;
    size_t position;
    const json_t *honest;
    json_array_foreach(implementations, position, honest) {
        cases += (double)json_count(honest, "cases");
    }
    GStrv figures = g_new0(char *, 4);
    figures[0] = g_strdup_printf("Planted faults: full, with large for size overflows, catches %s, "
                                 "and smoke %s.",
                                 share_text(tally.by_full_or_large, tally.faults).text,
                                 share_text(tally.caught[BY_SMOKE], tally.faults).text);
    figures[1] = g_strdup_printf(
        "False alarms: %" PRId64 " of %zu honest implementations fail, in "
        "%.0f cases on %" PRId64 " seed%s: full on %" PRId64 ", and smoke on the rest.",
        failed_honest(detection), json_array_size(implementations), cases,
        json_count(detection, "seeds"), json_count(detection, "seeds") == 1 ? "" : "s",
        json_count(detection, "full_seeds"));
    figures[2] = g_strdup_printf("Baseline: model shapes with random data and allclose catch %s.",
                                 share_text(tally.caught[BY_BASELINE], tally.faults).text);
    return figures;
}
