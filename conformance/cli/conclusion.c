#include "conformance/cli/conclusion.h"

#include <signal.h>
#include <stdio.h>

#include "conformance/report/junit.h"
#include "conformance/report/sweeps.h"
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

bool conclusion_spares(const Conclusion *conclusion, const char *path, GError **error) {
    return check_apart(conclusion->output, path, error) &&
           check_apart(conclusion->junit, path, error);
}

static bool set_requirement(Conclusion *conclusion, const char *name, GError **error) {
    conclusion->requirement =
        name ? parse_name("requirement", name, requirement_names, error) : REQUIRE_NOTHING;
    return !name || conclusion->requirement >= 0;
}

bool conclusion_inherit(Conclusion *conclusion, const json_t *results, GError **error) {
    return conclusion->require ||
           set_requirement(conclusion, json_string_value(json_object_get(results, "require")),
                           error);
}

bool conclusion_prepare(Conclusion *conclusion, GError **error) {
    if (!set_requirement(conclusion, conclusion->require, error) ||
        (conclusion->output && !check_writable(conclusion->output, error)) ||
        (conclusion->junit && !check_writable(conclusion->junit, error)) ||
        !check_apart(conclusion->output, conclusion->junit, error) ||
        !conclusion_spares(conclusion, conclusion->waivers_file, error)) {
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
    record = json_array_get(json_object_get(results, "cases"), 0);
    return ran ? REJECT(error, "no case was judged: %s", NOTHING_JUDGED)
               : REJECT(error,
                        "no case was judged: the backend declined them all, such as %s %s: %s",
                        json_text(record, "op"), json_text(record, "signature"),
                        json_text(record, "reason"));
}

G_GNUC_PRINTF(3, 4)
static void add_objection(json_t *objections, RunCheck check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(
        objections, json_pack("{si so}", "check", check, "text", json_vsprintf(format, arguments)));
    va_end(arguments);
}

static void check_waivers(json_t *results, bool all_ran, json_t *objections) {
    size_t position;
    json_t *waiver;
    json_array_foreach(json_object_get(results, "waivers"), position, waiver) {
        /* The cases that are not here may be the ones that fail. */
        const bool stale = all_ran && json_count(waiver, "ran") && !json_count(waiver, "waived");
        json_object_set_new(waiver, "stale", json_boolean(stale));
        if (stale) {
            add_objection(objections, CHECK_WAIVERS,
                          "STALE waiver, whose %" PRId64 " cases all passed: %s",
                          json_count(waiver, "ran"), json_text(waiver, "line"));
        }
    }
}

static void check_requirement(const json_t *results, int32_t requirement, json_t *objections) {
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        const bool absent = strcmp(json_text(row, "status"), status_names[STATUS_ABSENT]) == 0;
        const int64_t declined = json_count(row, "mandatory_declined");
        if (declined &&
            (requirement == REQUIRE_CONFORMANT || (requirement == REQUIRE_NO_PARTIAL && !absent))) {
            add_objection(objections, CHECK_REQUIREMENT,
                          "REQUIRED %s %s, but %" PRId64 " mandatory cases were declined",
                          json_text(row, "op"), json_text(row, "signature"), declined);
        }
    }
}

/* What fails a run apart from its cases. */
static json_t *objections_to(json_t *results, const Conclusion *conclusion) {
    json_t *objections = json_array();
    if (json_object_get(results, "closing")) {
        add_objection(objections, CHECK_CLOSING,
                      "CRASH as the backend closed (RUN-1): the worker %s",
                      json_text(results, "closing"));
    }
    check_waivers(results, results_finished(results) && !results_are_partial_shard(results),
                  objections);
    check_requirement(results, conclusion->requirement, objections);
    return objections;
}

static void print_conclusion(const json_t *results, const json_t *objections, bool saved) {
    const size_t count = json_array_size(json_object_get(results, "cases"));
    if (json_is_true(json_object_get(results, "observed")) && !saved) {
        print_behaviour(results);
    }
    print_sweeps(results);
    if (count > 0) {
        print_results(results, !*json_text(results, "suite") && count <= MOST_SHOWN_ONE_BY_ONE);
    }
    size_t position;
    const json_t *objection;
    json_array_foreach(objections, position, objection) {
        print_text("%s\n", json_text(objection, "text"));
    }
}

/* Takes `next`, so that a file that could not be written is named even after other trouble. */
static void add_problem(GError **problem, GError *next) {
    if (next && *problem) {
        g_prefix_error(&next, "%s; ", (*problem)->message);
        g_clear_error(problem);
    }
    if (next) {
        *problem = next;
    }
}

ExitStatus conclude(json_t *results, const Conclusion *conclusion, GError *trouble,
                    GError **error) {
    g_autoptr(GError) problem = trouble;
    GError *unwritten = NULL;
    signal(SIGPIPE, SIG_DFL);
    if (conclusion->waivers) {
        json_object_set(results, "waivers", conclusion->waivers);
    }
    if (conclusion->requirement != REQUIRE_NOTHING) {
        record_set_text(results, "require", requirement_names[conclusion->requirement]);
    }
    g_autoptr(json_t) objections = objections_to(results, conclusion);
    /* One shard may hold only cases that are declined. It is the merge that must have judged some. */
    if (!problem && !results_are_partial_shard(results)) {
        check_something_judged(results, &problem);
    }
    /* The files first: they are not lost if whatever reads standard output has gone. */
    if (conclusion->output && json_array_size(json_object_get(results, "cases")) > 0) {
        results_save(results, conclusion->output, &unwritten);
        add_problem(&problem, g_steal_pointer(&unwritten));
    }
    if (conclusion->junit) {
        junit_save(results, objections, problem ? problem->message : NULL, conclusion->junit,
                   &unwritten);
        add_problem(&problem, g_steal_pointer(&unwritten));
    }
    print_conclusion(results, objections, conclusion->output != NULL);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return EXIT_BAD_INPUT;
    }
    return json_array_size(objections) || results_failures(results) ? EXIT_SOMETHING_FAILED
                                                                    : EXIT_NOTHING_FAILED;
}
