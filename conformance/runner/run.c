#include "conformance/runner/run.h"

#include <stdatomic.h>
#include <stdio.h>

#include "conformance/report/record.h"
#include "conformance/runner/progress.h"
#include "conformance/runner/trial.h"
#include "vectors/suite.h"

typedef struct {
    const RunPlan *plan;
    json_t **records;
    atomic_uint next;
    atomic_int busy_lanes;
    GMutex lock; /* for the members below */
    Progress progress;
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
    progress_advance(&shared->progress, failed);
}

/* Returns whether the run goes on. */
static bool take_case(Shared *shared, Lane *lane, guint position) {
    const Entry *entry = g_ptr_array_index(shared->plan->entries, position);
    g_autoptr(GError) error = NULL;
    g_autoptr(Case) c = case_parse(entry->line, &error);
    lane->threads = shared->plan->jobs / shared->busy_lanes;
    json_t *record = c ? try_case(lane, c, &error) : NULL;

    g_mutex_lock(&shared->lock);
    if (record) {
        record_set_text(record, "aims", entry->clauses);
        keep(shared, position, record);
    } else if (!shared->error) {
        set_input_error(&shared->error, "%s\n  in the case: %.300s", error->message, entry->line);
    }
    const bool going = !shared->error && !(shared->plan->fail_fast && shared->progress.failed);
    g_mutex_unlock(&shared->lock);
    return going;
}

static void drive_lane(Shared *shared, Link *link) {
    Lane lane = {.backend = shared->plan->backend, .link = link, .level = shared->plan->level};
    guint position = shared->next++;
    while (position < shared->plan->entries->len && take_case(shared, &lane, position)) {
        position = shared->next++;
    }
    shared->busy_lanes--;
    link_close(lane.link);
}

static gpointer drive_new_lane(gpointer shared) {
    drive_lane(shared, NULL);
    return NULL;
}

json_t *run_cases(const RunPlan *plan, Link *first, GError **error) {
    const guint count = plan->entries->len;
    const guint lanes = MIN((guint)plan->jobs, count);
    g_autofree char *label = printable(plan->backend->given, -1);
    g_autofree json_t **records = g_new0(json_t *, count);
    g_autofree GThread **threads = g_new0(GThread *, lanes);
    Shared shared = {.plan = plan,
                     .records = records,
                     .busy_lanes = (int)lanes,
                     .progress = progress_start(label, count)};
    g_mutex_init(&shared.lock);
    for (guint i = 1; i < lanes; i++) {
        threads[i] = g_thread_new("lane", drive_new_lane, &shared);
    }
    drive_lane(&shared, first);
    for (guint i = 1; i < lanes; i++) {
        g_thread_join(threads[i]);
    }
    g_mutex_clear(&shared.lock);
    progress_clear(&shared.progress);

    json_t *cases = json_array();
    for (guint i = 0; i < count; i++) {
        if (records[i]) {
            json_array_append_new(cases, records[i]);
        }
    }
    if (shared.error) {
        g_propagate_error(error, shared.error);
    }
    return cases;
}
