#include "conformance/cli/conclusion.h"

#include <signal.h>
#include <stdio.h>

#include "conformance/report/terminal.h"
#include "conformance/report/waivers.h"
#include "vectors/files.h"

/* A longer list of chosen cases is summed up in findings, as a suite is. */
#define MOST_SHOWN_ONE_BY_ONE 20

enum {
    REQUIRE_NOTHING = -1,
    REQUIRE_CONFORMANT,
    REQUIRE_NO_PARTIAL
};
static const char *const requirement_names[] = {"conformant", "no-partial", NULL};

bool conclusion_prepare(Conclusion *conclusion, GError **error) {
    conclusion->requirement = conclusion->require ? parse_name("requirement", conclusion->require,
                                                               requirement_names, error)
                                                  : REQUIRE_NOTHING;
    if ((conclusion->require && conclusion->requirement < 0) ||
        (conclusion->output && !check_writable(conclusion->output, error))) {
        return false;
    }
    conclusion->waivers =
        conclusion->waivers_file ? waivers_load(conclusion->waivers_file, error) : NULL;
    return conclusion->waivers || !conclusion->waivers_file;
}

void conclusion_clear(Conclusion *conclusion) {
    g_clear_pointer(&conclusion->waivers, json_decref);
}

static bool check_something_judged(const json_t *results, GError **error) {
    bool ran = false;
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(results, "cases"), position, record) {
        if (record_verdict(record) != VERDICT_UNSUPPORTED && !json_object_get(record, "unjudged")) {
            return true;
        }
        ran = ran || json_object_get(record, "unjudged");
    }
    return REJECT(error, "no case was judged: %s",
                  ran ? NOTHING_JUDGED : "the backend declined them all");
}

static bool meets(const json_t *results, int32_t requirement) {
    bool met = true;
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        const bool absent = strcmp(json_text(row, "status"), status_names[STATUS_ABSENT]) == 0;
        const int64_t declined = json_count(row, "mandatory_declined");
        if (declined &&
            (requirement == REQUIRE_CONFORMANT || (requirement == REQUIRE_NO_PARTIAL && !absent))) {
            printf("REQUIRED %s %s, but %" PRId64 " mandatory cases were declined\n",
                   json_text(row, "op"), json_text(row, "signature"), declined);
            met = false;
        }
    }
    return met;
}

ExitStatus conclude(json_t *results, const Conclusion *conclusion, GError *trouble,
                    GError **error) {
    const size_t count = json_array_size(json_object_get(results, "cases"));
    const char *path = conclusion->output;
    signal(SIGPIPE, SIG_DFL);
    if (conclusion->waivers) {
        json_object_set(results, "waivers", conclusion->waivers);
    }
    /* The file first: it is not lost if whatever reads standard output has gone. */
    g_autoptr(GError) problem = trouble;
    if (path && count > 0) {
        results_save(results, path, problem ? NULL : &problem);
    }
    if (json_is_true(json_object_get(results, "observed")) && !path) {
        print_behaviour(results);
    }
    if (count > 0) {
        print_results(results, !*json_text(results, "suite") && count <= MOST_SHOWN_ONE_BY_ONE);
    }
    if (!problem) {
        check_something_judged(results, &problem);
    }
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return EXIT_BAD_INPUT;
    }
    const bool stale = print_stale_waivers(results);
    const bool met = meets(results, conclusion->requirement);
    return stale || !met || json_object_get(results, "closing") || results_failures(results)
               ? EXIT_SOMETHING_FAILED
               : EXIT_NOTHING_FAILED;
}
