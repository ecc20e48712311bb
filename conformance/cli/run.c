/* assay run */
#include "conformance/runner/run.h"

#include <signal.h>
#include <stdio.h>

#include "conformance/cli/selection.h"
#include "conformance/report/results.h"
#include "conformance/report/terminal.h"
#include "conformance/report/waivers.h"
#include "vectors/files.h"
#include "vectors/policy.h"

/* A longer list of chosen cases is summed up in findings, as a suite is. */
#define MOST_SHOWN_ONE_BY_ONE 20

enum {
    REQUIRE_NOTHING = -1,
    REQUIRE_CONFORMANT,
    REQUIRE_NO_PARTIAL
};
static const char *const requirement_names[] = {"conformant", "no-partial", NULL};

typedef struct {
    SelectionOptions selection;
    char *backend;
    char *level;
    char *jobs;
    char *require;
    int32_t requirement;
    char *timeout;
    char *exec;
    char *output;
    char *waivers;
    gboolean observe;
    gboolean fail_fast;
    gboolean no_shrink;
} Options;

static Backend *parse_backend(const Options *options, GError **error) {
    double timeout = DEFAULT_TIMEOUT;
    if (options->timeout) {
        g_autoptr(GArray) values = parse_numbers(options->timeout, false, NULL);
        timeout = values && values->len == 1 ? g_array_index(values, double, 0) : 0;
    }
    if (!(timeout > 0 && timeout <= 1e6)) {
        set_input_error(error, "--timeout is a number of seconds above 0, up to 1000000");
        return NULL;
    }
    return backend_new(options->backend ? options->backend : DEFAULT_BACKEND, options->exec,
                       timeout, error);
}

/* The command line without the choice of cases. */
static char *repeat_command(const Invocation *invocation, const Options *options,
                            const Backend *backend) {
    const char *const pairs[][2] = {{"", invocation->program},
                                    {" run -b ", backend->given},
                                    {" --level ", options->level},
                                    {" --timeout ", options->timeout},
                                    {" --exec ", options->exec}};
    GString *command = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (pairs[i][1]) {
            g_autofree char *word = quoted(pairs[i][1]);
            g_string_append(g_string_append(command, pairs[i][0]), word);
        }
    }
    return g_string_free(command, FALSE);
}

static json_t *results_head(const RunPlan *plan, const Selection *selection,
                            const WireIdentity *identity, const char *command) {
    json_t *backend = json_object();
    record_set_text(backend, "name",
                    *identity->name ? identity->name : plan->backend->request.backend);
    record_set_text(backend, "options", plan->backend->request.options);
    record_set_text(backend, "version", identity->version);
    record_set_text(backend, "device", identity->device);
    json_t *results =
        json_pack("{si ss ss ss ss* sI so}", "format", RESULTS_FORMAT, "spec_version",
                  ASSAY_SPEC_VERSION, "source", "run", "level", level_name(plan->level), "suite",
                  selection->suite, "seed", (json_int_t)selection->seed, "backend", backend);
    record_set_text(results, "command", command);
    return results;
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

static ExitStatus conclude(const json_t *results, const Options *options, GError *trouble,
                           GError **error) {
    const size_t count = json_array_size(json_object_get(results, "cases"));
    const char *path = options->output;
    /* The file first: it is not lost if whatever reads standard output has gone. */
    g_autoptr(GError) problem = trouble;
    if (path && count > 0) {
        results_save(results, path, problem ? NULL : &problem);
    }
    if (options->observe && !path) {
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
    const bool met = meets(results, options->requirement);
    return stale || !met || json_object_get(results, "closing") || results_failures(results)
               ? EXIT_SOMETHING_FAILED
               : EXIT_NOTHING_FAILED;
}

static ExitStatus run_selection(const Invocation *invocation, const Options *options, RunPlan *plan,
                                GError **error) {
    Selection selection;
    if (!select_cases(&options->selection, &selection, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) entries = selection.entries;
    plan->entries = entries;
    plan->echo_output = !selection.suite;

    /* A write to a worker that has died must fail, and not kill the host. */
    signal(SIGPIPE, SIG_IGN);
    WireIdentity identity;
    Link *first = backend_start(plan->backend, &identity, error);
    if (!first) {
        return EXIT_BAD_INPUT;
    }
    if (identity.changed_mode) {
        fputs("assay: loading the backend changed the floating-point mode, as linking with "
              "-ffast-math does; "
              "its kernels run in the default mode\n",
              stderr);
    }
    g_autofree char *command = repeat_command(invocation, options, plan->backend);
    g_autoptr(json_t) results = results_head(plan, &selection, &identity, command);
    if (options->output) {
        json_object_set_new(json_object_get(results, "backend"), "libraries",
                            backend_libraries(plan->backend, first));
    }
    GError *trouble = NULL;
    plan->results = results;
    links_stop_on_signals();
    json_t *cases = run_cases(plan, first, &trouble);
    signal(SIGPIPE, SIG_DFL);
    json_object_set_new(results, "complete",
                        json_boolean(json_array_size(cases) == entries->len && !selection.cut));
    json_object_set_new(results, "observed", json_boolean(plan->observe));
    if (plan->waivers) {
        json_object_set(results, "waivers", plan->waivers);
    }
    results_set_cases(results, cases);
    return conclude(results, options, trouble, error);
}

static ExitStatus run(Invocation *invocation, GError **error) {
    Options options = {0};
    const GOptionEntry entries[] = {
        TEXT_OPTION("backend", 'b', &options.backend, "BACKEND",
                    "A bundled name or a path, then :key=value,...; " DEFAULT_BACKEND
                    " by default"),
        SELECTION_OPTIONS(options.selection),
        LEVEL_OPTION(&options.level),
        JOBS_OPTION(&options.jobs),
        TEXT_OPTION("require", 0, &options.require, "WHAT",
                    "conformant or no-partial: fails if mandatory cases are declined"),
        TEXT_OPTION("timeout", 0, &options.timeout, "S",
                    "Seconds for each call of a kernel; 20 by default"),
        TEXT_OPTION("exec", 0, &options.exec, "CMD",
                    "Starts the worker, in an emulator or on a board"),
        TEXT_OPTION("output", 'o', &options.output, "FILE", "Writes the results as JSON"),
        TEXT_OPTION("waivers", 0, &options.waivers, "FILE", "Known failures, each with a reason"),
        {"observe", 0, 0, G_OPTION_ARG_NONE, &options.observe,
         "Reports rounding, worst errors, subnormals and NaN", NULL},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &options.fail_fast, "Stops at the first failure",
         NULL},
        {"no-shrink", 0, 0, G_OPTION_ARG_NONE, &options.no_shrink,
         "Does not repeat and shrink failures", NULL},
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, entries, NULL, error);
    assay_policy policy;
    if (!operands ||
        (*operands && !REJECT(error,
                              "unexpected '%.60s'; a backend follows -b, and a case line "
                              "follows --case, in quotes",
                              *operands)) ||
        !parse_policy(options.level, NULL, &policy, error) ||
        (options.output && !check_writable(options.output, error))) {
        return EXIT_BAD_INPUT;
    }
    options.requirement = options.require
                              ? parse_name("requirement", options.require, requirement_names, error)
                              : REQUIRE_NOTHING;
    if (options.require && options.requirement < 0) {
        return EXIT_BAD_INPUT;
    }
    RunPlan plan = {.level = policy.level,
                    .jobs = parse_jobs(options.jobs, error),
                    .observe = options.observe,
                    .fail_fast = options.fail_fast,
                    .investigate = !options.no_shrink};
    g_autoptr(Backend) backend = plan.jobs ? parse_backend(&options, error) : NULL;
    plan.backend = backend;
    g_autoptr(json_t) waivers =
        backend && options.waivers ? waivers_load(options.waivers, error) : NULL;
    plan.waivers = waivers;
    return backend && (waivers || !options.waivers)
               ? run_selection(invocation, &options, &plan, error)
               : EXIT_BAD_INPUT;
}

const Command run_command = {
    "run", "", "Checks a backend's kernels on a suite, or on chosen cases",
    "assay run -b simd:isa=avx2 --suite smoke --op conv2d,add -o results.json", run};
