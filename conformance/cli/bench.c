/* assay bench */
#include <signal.h>

#include "conformance/cli/selection.h"
#include "conformance/cli/target.h"
#include "conformance/report/speed.h"
#include "conformance/runner/progress.h"
#include "conformance/runner/timing.h"
#include "vectors/files.h"

static char *model_lines[] = {
#include "models.inc"
    NULL,
};

/* Each array has an element for each backend. */
typedef struct {
    guint count;
    Backend **backends;
    RunPlan *plans;
    Lane *lanes;
} Field;

static Field field_new(guint count) {
    return (Field){count, g_new0(Backend *, count), g_new0(RunPlan, count), g_new0(Lane, count)};
}

static void field_clear(Field *field) {
    for (guint i = 0; i < field->count; i++) {
        lane_reset(&field->lanes[i]);
        json_decref(field->plans[i].results);
        g_clear_pointer(&field->backends[i], backend_free);
    }
    g_free(field->backends);
    g_free(field->plans);
    g_free(field->lanes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)

/* Opens every backend before any long work, so that a mistake in the last one shows at once. */
static bool open_field(Field *field, const Invocation *invocation, char **names,
                       TargetOptions target, const Selection *selection, const char *output,
                       GError **error) {
    const bool is_kept = output != NULL;
    for (guint i = 0; i < field->count; i++) {
        RunPlan *plan = &field->plans[i];
        target.backend = names ? names[i] : NULL;
        field->backends[i] = parse_target(&target, plan, error);
        if (!field->backends[i] || !check_spares_inputs(output, plan->backend, selection, error)) {
            return false;
        }
        plan->results = results_new("bench", plan->level);
        plan->observe = is_kept;
        field->lanes[i] = (Lane){.backend = plan->backend,
                                 .link = open_target(invocation, &target, plan, is_kept, error),
                                 .threads = plan->jobs,
                                 .timeout = plan->backend->timeout};
        if (!field->lanes[i].link) {
            return false;
        }
    }
    return true;
}

static bool check_field(Field *field, const Selection *selection, GError **error) {
    GError *trouble = NULL;
    for (guint i = 0; i < field->count && !trouble; i++) {
        RunPlan *plan = &field->plans[i];
        plan->entries = selection->entries;
        describe_selection(selection, plan->results);
        json_object_set_new(plan->results, "cases",
                            run_cases(plan, g_steal_pointer(&field->lanes[i].link), &trouble));
    }
    if (trouble) {
        g_propagate_error(error, trouble);
    }
    return !trouble;
}

static bool time_field(Field *field, const GPtrArray *entries, Clock clock, GError **error) {
    g_autofree json_t **records = g_new(json_t *, field->count);
    Progress progress = progress_start("timing", entries->len);
    bool going = true;
    for (guint position = 0; going && position < entries->len; position++) {
        for (guint i = 0; i < field->count; i++) {
            records[i] =
                json_array_get(json_object_get(field->plans[i].results, "cases"), position);
        }
        const Entry *entry = g_ptr_array_index(entries, position);
        g_autoptr(Case) c = case_parse(entry->line, error);
        going = c && time_case(field->lanes, records, field->count, c, clock, error);
        progress_advance(&progress, false);
    }
    progress_clear(&progress);
    return going;
}

/* Returns the first backend's results, which hold those of the others. */
static json_t *gather_results(const Field *field, bool complete) {
    json_t *bench = field->plans[0].results;
    json_object_set_new(bench, "others", json_array());
    for (guint i = 0; i < field->count; i++) {
        json_t *results = field->plans[i].results;
        json_object_set_new(results, "complete", json_boolean(complete));
        json_object_set_new(results, "observed", json_boolean(field->plans[i].observe));
        results_set_cases(results, json_incref(json_object_get(results, "cases")));
        if (i > 0) {
            json_array_append(json_object_get(bench, "others"), results);
            json_object_update_new(results, json_pack("{so*}", "speed", speed_summary(bench, i)));
        }
    }
    return bench;
}

static ExitStatus status_of(const json_t *bench, GError **error) {
    bool any_timed = false;
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        const json_t *results = speed_results(bench, backend);
        if (results_failures(results) || json_object_get(results, "closing")) {
            return EXIT_SOMETHING_FAILED;
        }
        for (size_t position = 0; speed_record(bench, backend, position); position++) {
            any_timed = any_timed || speed_seconds(speed_record(bench, backend, position)) > 0;
        }
    }
    return any_timed || REJECT(error, "no case was timed") ? EXIT_NOTHING_FAILED : EXIT_BAD_INPUT;
}

static ExitStatus bench(Invocation *invocation, GError **error) {
    TargetOptions target = {0};
    SelectionOptions chosen = {0};
    GStrv names = NULL;
    char *output = NULL;
    char *clock_name = NULL;
    const GOptionEntry options[] = {
        LIST_OPTION("backend", 'b', &names, "BACKEND",
                    "As for run; repeat it to compare others with the first"),
        SELECTION_OPTIONS(chosen),
        TARGET_OPTIONS(target),
        TEXT_OPTION("clock", 0, &clock_name, "CLOCK", "cpu, elapsed or auto (the default)"),
        TEXT_OPTION("output", 'o', &output, "FILE", "Writes the times and worst errors as JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!parse_only_options(invocation, options, error)) {
        return EXIT_BAD_INPUT;
    }
    if (!chosen.suite && !chosen.lines && !chosen.files) {
        if (chosen.seed && !REJECT(error, "--seed needs --suite, since the models are fixed")) {
            return EXIT_BAD_INPUT;
        }
        chosen.lines = model_lines;
    }
    const int32_t clock =
        clock_name ? parse_name("clock", clock_name, clock_names, error) : TIME_AUTO;
    g_auto(Selection) selection = {0};
    g_auto(Field) field = field_new(names ? g_strv_length(names) : 1);
    if (clock < 0 || (output && !check_writable(output, error)) ||
        !select_cases(&chosen, &selection, error) ||
        !open_field(&field, invocation, names, target, &selection, output, error) ||
        !check_field(&field, &selection, error)) {
        return EXIT_BAD_INPUT;
    }
    const bool timed = time_field(&field, selection.entries, (Clock)clock, error);
    const json_t *results = gather_results(&field, timed && !selection.cut);
    const bool saved = !output || results_save(results, output, timed ? error : NULL);
    signal(SIGPIPE, SIG_DFL);
    print_speed(results);
    return timed && saved ? status_of(results, error) : EXIT_BAD_INPUT;
}

const Command bench_command = {
    "bench", "",
    "Times the kernels that pass; with no suite or cases, on the layers of three models",
    "assay bench -b xnnpack -b simd --op conv2d --type f32 -o speed.json", bench};
