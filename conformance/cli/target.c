#include "conformance/cli/target.h"

#include <signal.h>
#include <stdio.h>

#include "conformance/report/results.h"
#include "vectors/files.h"
#include "vectors/policy.h"

static Backend *parse_backend(const TargetOptions *options, GError **error) {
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
static char *repeat_command(const Invocation *invocation, const TargetOptions *options,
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

Backend *parse_target(const TargetOptions *options, RunPlan *plan, GError **error) {
    assay_policy policy;
    if (!parse_policy(options->level, NULL, &policy, error)) {
        return NULL;
    }
    plan->level = policy.level;
    plan->jobs = parse_jobs(options->jobs, error);
    Backend *backend = plan->jobs ? parse_backend(options, error) : NULL;
    plan->backend = backend;
    return backend;
}

bool check_spares_inputs(const char *written, const Backend *backend, const Selection *selection,
                         GError **error) {
    const char *plugin = backend->request.backend;
    bool spared = !strchr(plugin, '/') || check_apart(written, plugin, error);
    g_autoptr(GList) files = selection->files ? g_hash_table_get_keys(selection->files) : NULL;
    for (const GList *file = files; spared && file; file = file->next) {
        spared = check_apart(written, file->data, error);
    }
    return spared;
}

Link *open_target(const Invocation *invocation, const TargetOptions *options, const RunPlan *plan,
                  bool with_digests, GError **error) {
    /* A write to a worker that has died must fail, and not kill the host. */
    signal(SIGPIPE, SIG_IGN);
    WireIdentity identity;
    Link *first = backend_start(plan->backend, &identity, error);
    if (!first) {
        return NULL;
    }
    if (identity.changed_mode) {
        fputs("assay: loading the backend changed the floating-point mode, as linking with "
              "-ffast-math does; its kernels run in the default mode\n",
              stderr);
    }
    json_t *backend = json_object();
    record_set_text(backend, "name",
                    *identity.name ? identity.name : plan->backend->request.backend);
    record_set_text(backend, "options", plan->backend->request.options);
    record_set_text(backend, "version", identity.version);
    record_set_text(backend, "device", identity.device);
    if (with_digests) {
        json_object_set_new(backend, "libraries", backend_libraries(plan->backend, first));
    }
    json_object_set_new(plan->results, "backend", backend);
    g_autofree char *command = repeat_command(invocation, options, plan->backend);
    record_set_text(plan->results, "command", command);
    links_stop_on_signals();
    return first;
}

bool run_target(const Invocation *invocation, const TargetOptions *options,
                const Selection *selection, RunPlan *plan, const Conclusion *conclusion,
                GError **trouble) {
    describe_selection(selection, plan->results);
    plan->entries = selection->entries;
    const bool kept = conclusion->output != NULL;
    plan->weigh = kept;
    Link *first = check_spares_inputs(conclusion->output, plan->backend, selection, trouble) &&
                          check_spares_inputs(conclusion->junit, plan->backend, selection, trouble)
                      ? open_target(invocation, options, plan, kept, trouble)
                      : NULL;
    if (!first) {
        return false;
    }
    json_t *cases = run_cases(plan, first, trouble);
    const bool complete = json_array_size(cases) == plan->entries->len && !selection->cut;
    json_object_update_new(plan->results,
                           json_pack("{sb sb}", "complete", complete, "observed", plan->observe));
    results_set_cases(plan->results, cases);
    return true;
}
