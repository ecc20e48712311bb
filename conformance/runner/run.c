#include "conformance/runner/run.h"

#include <stdio.h>

#include "conformance/report/waivers.h"
#include "conformance/runner/inquiry.h"
#include "conformance/runner/lanes.h"
#include "conformance/runner/progress.h"
#include "vectors/suite.h"

typedef struct {
    const RunPlan *plan;
    json_t **records;
    guint *previous; /* see investigate() */
    guint *latest;   /* for each lane, the last case that its worker ran */
    GMutex lock;     /* for the members below */
    Progress progress;
    bool any_failed;
    GError *error;
} Shared;

static void keep(Shared *shared, guint position, json_t *record) {
    const bool failed = verdict_is_failure(record_verdict(record));
    const char *output = json_text(record, "output");
    if (*output && !failed && shared->plan->echo_output) {
        progress_clear(&shared->progress);
        fprintf(stderr, "%s\n", output);
    }
    if (!failed) {
        json_object_del(record, "output");
    }
    shared->records[position] = record;
    shared->any_failed = shared->any_failed || failed;
    if (!shared->plan->quiet) {
        progress_advance(&shared->progress, failed);
    }
}

static bool take_case(Lane *lane, guint number, guint position, void *context) {
    Shared *shared = context;
    const Entry *entry = g_ptr_array_index(shared->plan->entries, position);
    g_autoptr(GError) error = NULL;
    g_autoptr(Case) c = case_parse(entry->line, &error);
    lane->observe = shared->plan->observe;
    lane->weigh = shared->plan->weigh;
    lane->sweeping = shared->plan->sweeping;
    json_t *record = c ? try_case(lane, c, &error) : NULL;
    shared->previous[position] = shared->latest[number];
    if (record && record_verdict(record) != VERDICT_UNSUPPORTED) {
        shared->latest[number] = lane->link ? position : NO_CASE;
    }

    g_mutex_lock(&shared->lock);
    if (record) {
        record_set_text(record, "aims", entry->clauses);
        keep(shared, position, record);
    } else if (!shared->error) {
        set_input_error(&shared->error, "%s\n  in the case: %.300s", error->message, entry->line);
    }
    const bool going = !shared->error && !(shared->plan->fail_fast && shared->any_failed);
    g_mutex_unlock(&shared->lock);
    return going;
}

json_t *run_cases(const RunPlan *plan, Link *first, GError **error) {
    const guint count = plan->entries->len;
    g_autofree char *label = printable(plan->backend->given, -1);
    g_autofree json_t **records = g_new0(json_t *, count);
    g_autofree guint *previous = g_new(guint, count);
    g_autofree guint *latest = g_new(guint, plan->jobs);
    for (int32_t lane = 0; lane < plan->jobs; lane++) {
        latest[lane] = NO_CASE;
    }
    Shared shared = {plan, records, previous, latest,
                     .progress = plan->quiet ? (Progress){0} : progress_start(label, count)};
    g_mutex_init(&shared.lock);
    g_autofree char *bad_ending = run_in_lanes(plan, first, count, take_case, &shared);
    if (plan->results) {
        record_set_text(plan->results, "closing", bad_ending);
    }
    g_mutex_clear(&shared.lock);
    progress_clear(&shared.progress);

    /* Cases are started in order, so unless there was trouble the records have no holes. */
    json_t *cases = json_array();
    for (guint i = 0; i < count; i++) {
        if (records[i]) {
            json_array_append_new(cases, records[i]);
        }
    }
    waivers_apply(plan->waivers, cases);
    if (shared.error) {
        g_propagate_error(error, shared.error);
    } else if (plan->investigate && shared.any_failed) {
        investigate(plan, cases, previous);
    }
    return cases;
}
