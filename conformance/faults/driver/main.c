/* assay-faults: how many planted faults the suites catch, and how many correct kernels they fail. */
#include <signal.h>
#include <stdio.h>

#include "conformance/faults/driver/baseline.h"
#include "conformance/faults/driver/clause_index.h"
#include "conformance/faults/driver/measure.h"
#include "conformance/report/detection.h"
#include "vectors/files.h"
#include "vectors/policy.h"

#define LEAST_SMOKE_PERCENT 85
#define MOST_ALARMS_SHOWN 3

typedef struct {
    int seeds;
    int full_seeds;
    int fault_seed;
    GStrv only;
    char *output;
    char *index;
    gboolean witnesses;
} Options;

/* A fault, or an honest implementation on one seed. */
typedef struct {
    const Fault *fault;
    const Honest *honest;
    int64_t seed;
    json_t *row;     /* in the results; an honest implementation's seeds share it */
    json_t *outcome; /* of the seed */
    GError *error;
} Task;

static void task_clear(gpointer pointer) {
    Task *task = pointer;
    json_decref(task->outcome);
    g_clear_error(&task->error);
}

static bool is_chosen(const Options *options, const char *name) {
    return !options->only || g_strv_contains((const char *const *)options->only, name);
}

static bool check_names(const Options *options, GError **error) {
    for (char **name = options->only; name && *name; name++) {
        bool known = fault_named(*name) != NULL;
        for (const Honest *honest = honest_implementations; honest->name; honest++) {
            known = known || strcmp(honest->name, *name) == 0;
        }
        if (!known) {
            return REJECT(error, "'%.60s' is no fault and no honest implementation", *name);
        }
    }
    return true;
}

static json_t *fault_row(const Fault *fault) {
    return json_pack("{ss ss ss ss ss ss ss ss ss ss sb}", "name", fault->name, "class",
                     class_names[fault->kind], "clause", fault->clause, "op", fault->op,
                     "signature", fault->signature, "level", level_name(fault->level),
                     "description", fault->summary, "trigger", fault->trigger_text, "mechanism",
                     fault->mechanism_name, "witness", fault->witness, "reported", fault->reported);
}

static GArray *plan_tasks(const Options *options, json_t *results) {
    GArray *tasks = g_array_new(FALSE, TRUE, sizeof(Task));
    g_array_set_clear_func(tasks, task_clear);
    for (const Fault *fault = faults; fault->name; fault++) {
        if (is_chosen(options, fault->name)) {
            const Task task = {
                .fault = fault, .seed = options->fault_seed, .row = fault_row(fault)};
            json_array_append_new(json_object_get(results, "faults"), task.row);
            g_array_append_val(tasks, task);
        }
    }
    for (const Honest *honest = honest_implementations; honest->name; honest++) {
        if (options->witnesses || options->seeds == 0 || !is_chosen(options, honest->name)) {
            continue;
        }
        Task task = {.honest = honest,
                     .row = json_pack("{ss ss ss si s[]}", "name", honest->name, "description",
                                      honest->summary, "level", level_name(honest->level), "cases",
                                      0, "alarms")};
        json_array_append_new(json_object_get(results, "honest"), task.row);
        for (; task.seed < options->seeds; task.seed++) {
            g_array_append_val(tasks, task);
        }
    }
    return tasks;
}

static void carry_out(gpointer pointer, gpointer context) {
    Task *task = pointer;
    const Options *options = context;
    if (task->honest) {
        task->outcome = measure_honest(task->honest, task->seed < options->full_seeds, task->seed,
                                       &task->error);
    } else if (options->witnesses) {
        check_witness(task->fault, &task->error);
    } else {
        measure_fault(task->fault, task->seed, task->row, &task->error);
    }
}

static void measure_baseline(Task *task) {
    const assay_kernel kernel = fault_kernel(task->fault, true);
    const assay_kernel control = fault_kernel(task->fault, false);
    bool caught = false;
    bool false_alarm = false;
    if (baseline_judge(&kernel, &caught, &task->error) && caught &&
        baseline_judge(&control, &false_alarm, &task->error) && false_alarm) {
        set_input_error(&task->error, "%s: the baseline fails without it", task->fault->name);
    }
    json_object_set_new(task->row, "baseline", json_boolean(caught));
}

/* Returns whether every task could be done. */
static bool run_tasks(GArray *tasks, Options *options) {
    /* Before there are threads, because it forks. */
    for (guint i = 0; i < tasks->len && !options->witnesses; i++) {
        if (g_array_index(tasks, Task, i).fault) {
            measure_baseline(&g_array_index(tasks, Task, i));
        }
    }
    GThreadPool *pool =
        g_thread_pool_new(carry_out, options, (int)g_get_num_processors(), TRUE, NULL);
    for (guint i = 0; i < tasks->len; i++) {
        if (!g_array_index(tasks, Task, i).error) {
            g_thread_pool_push(pool, &g_array_index(tasks, Task, i), NULL);
        }
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    bool done = true;
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = &g_array_index(tasks, Task, i);
        if (task->error) {
            fprintf(stderr, "assay-faults: %s\n", task->error->message);
            done = false;
        } else if (task->outcome) {
            const int64_t cases = json_count(task->row, "cases");
            json_object_set_new(task->row, "cases",
                                json_integer(cases + json_count(task->outcome, "cases")));
            json_array_extend(json_object_get(task->row, "alarms"),
                              json_object_get(task->outcome, "alarms"));
        }
    }
    return done;
}

static void print_class(const json_t *results, const char *name) {
    const Tally tally = detection_tally(results, name);
    printf("%-28s %6" PRId64, name ? name : "all", tally.faults);
    for (int32_t method = 0; method < METHOD_COUNT; method++) {
        printf(" %8" PRId64, tally.caught[method]);
    }
    putchar('\n');
}

static void print_misses(const json_t *results) {
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "faults"), position, row) {
        const bool certified = is_caught(row, BY_FULL) || is_caught(row, BY_LARGE);
        if (!certified || !is_caught(row, BY_SMOKE)) {
            printf("missed by %-14s %s (%s %s)\n",
                   certified                  ? "smoke"
                   : is_caught(row, BY_SMOKE) ? "full"
                                              : "full and smoke",
                   json_text(row, "name"), json_text(row, "op"), json_text(row, "signature"));
        }
    }
    json_array_foreach(json_object_get(results, "honest"), position, row) {
        const json_t *alarms = json_object_get(row, "alarms");
        for (size_t i = 0; i < MIN(json_array_size(alarms), MOST_ALARMS_SHOWN); i++) {
            printf("false alarm on %s: %s\n", json_text(row, "name"),
                   json_string_value(json_array_get(alarms, i)));
        }
    }
}

/* Returns whether the figures are good enough. */
static bool print_figures(const json_t *results) {
    printf("%-28s %6s", "class", "faults");
    for (int32_t method = 0; method < METHOD_COUNT; method++) {
        printf(" %8s", method_names[method]);
    }
    putchar('\n');
    for (int32_t kind = 0; kind < CLASS_COUNT; kind++) {
        print_class(results, class_names[kind]);
    }
    print_class(results, NULL);
    putchar('\n');
    print_misses(results);
    g_auto(GStrv) figures = detection_figures(results);
    g_autofree char *text = g_strjoinv("\n", figures);
    printf("\n%s\n", text);
    const Tally tally = detection_tally(results, NULL);
    return tally.by_full_or_large == tally.faults && failed_honest(results) == 0 &&
           100 * tally.caught[BY_SMOKE] >= LEAST_SMOKE_PERCENT * tally.faults;
}

static int measure(Options *options, GError **error) {
    g_autoptr(json_t) results = json_pack("{si ss ss si s[] s[]}", "format", RESULTS_FORMAT,
                                          "spec_version", ASSAY_SPEC_VERSION, "source", "faults",
                                          "seeds", options->seeds, "faults", "honest");
    json_object_set_new(results, "full_seeds",
                        json_integer(MIN(options->full_seeds, options->seeds)));
    g_autoptr(GArray) tasks = plan_tasks(options, results);
    /* A write to a worker that has died must fail, and not kill the host. */
    signal(SIGPIPE, SIG_IGN);
    if (!run_tasks(tasks, options)) {
        /* The rest is still worth seeing, though not publishing. */
        if (!options->witnesses) {
            print_figures(results);
        }
        return 2;
    }
    if (options->witnesses) {
        printf("%u witnesses fail with their faults, and pass without them.\n", tasks->len);
    }
    const bool held = options->witnesses || print_figures(results);
    if (!held) {
        printf("FAILED: full and large must catch every fault, smoke %d%%, with no false alarm.\n",
               LEAST_SMOKE_PERCENT);
    }
    return options->output && !results_save(results, options->output, error) ? 2 : !held;
}

static bool write_index(const char *path, GError **error) {
    g_autoptr(json_t) rows = json_array();
    for (const Fault *fault = faults; fault->name; fault++) {
        json_array_append_new(rows, fault_row(fault));
    }
    g_autoptr(json_t) index = clause_index(rows);
    return results_save(index, path, error);
}

int main(int argc, char **argv) {
    Options options = {.seeds = 1, .full_seeds = 1};
    const GOptionEntry entries[] = {
        {"seeds", 0, 0, G_OPTION_ARG_INT, &options.seeds,
         "Seeds for each honest implementation; 1 by default", "N"},
        {"full-seeds", 0, 0, G_OPTION_ARG_INT, &options.full_seeds,
         "How many of those run full and not smoke; 1 by default", "N"},
        {"fault-seed", 0, 0, G_OPTION_ARG_INT, &options.fault_seed,
         "The seed of the suites that the faults meet; 0 by default", "N"},
        {"only", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.only,
         "A fault or honest implementation to measure; may be repeated", "NAME"},
        {"witnesses", 0, 0, G_OPTION_ARG_NONE, &options.witnesses,
         "Checks each fault's witness, in place of measuring", NULL},
        {"index", 0, 0, G_OPTION_ARG_FILENAME, &options.index,
         "Writes each clause's cases and faults for the site, in place of measuring", "FILE"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, "Writes the figures as JSON",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    const bool valid = g_option_context_parse(context, &argc, &argv, &error) &&
                       (argc == 1 || REJECT(&error, "unexpected '%.60s'", argv[1])) &&
                       (options.seeds >= 0 || REJECT(&error, "--seeds is 0 or more")) &&
                       (options.fault_seed >= 0 || REJECT(&error, "--fault-seed is 0 or more")) &&
                       check_names(&options, &error) &&
                       (!options.output || check_writable(options.output, &error));
    const int status = !valid                               ? 2
                       : !options.index                     ? measure(&options, &error)
                       : write_index(options.index, &error) ? 0
                                                            : 2;
    if (error) {
        fprintf(stderr, "assay-faults: %s\n", error->message);
    }
    g_strfreev(options.only);
    g_free(options.output);
    g_free(options.index);
    return status;
}
