#include "conformance/runner/inquiry.h"

#include "conformance/report/findings.h"
#include "conformance/runner/lanes.h"
#include "conformance/runner/shrink.h"
#include "vectors/suite.h"

#define REPEATS 4
/* How many failures of a finding are tried without their capabilities. */
#define PROBES 9
/* A longer chain of earlier cases is counted, and not listed. */
#define MOST_LISTED 8

typedef struct {
    const RunPlan *plan;
    json_t *cases;
    const guint *previous;
    GArray *leads;
} Inquiry;

static json_t *run_position(const Inquiry *inquiry, Lane *lane, guint position) {
    const Entry *entry = g_ptr_array_index(inquiry->plan->entries, position);
    g_autoptr(Case) c = case_parse(entry->line, NULL);
    return c ? try_case(lane, c, NULL) : NULL;
}

/* Whether a case fails as it did, in a new worker that first runs `count` others. They are listed
 * latest first. */
static bool fails_after(const Inquiry *inquiry, Lane *lane, guint position, const guint *earlier,
                        guint count) {
    lane_reset(lane);
    for (guint i = count; i > 0; i--) {
        json_decref(run_position(inquiry, lane, earlier[i - 1]));
    }
    g_autoptr(json_t) record = run_position(inquiry, lane, position);
    return records_fail_alike(record, json_array_get(inquiry->cases, position));
}

/* The fewest of the latest cases after which it fails, or 0 if it does not. */
static guint shortest_history(const Inquiry *inquiry, Lane *lane, guint position,
                              const GArray *history) {
    const guint *earlier = &g_array_index(history, guint, 0);
    guint too_few = 0;
    guint enough = 1;
    while (!fails_after(inquiry, lane, position, earlier, enough)) {
        if (enough == history->len) {
            return 0;
        }
        too_few = enough;
        enough = MIN(4 * enough, history->len);
    }
    while (enough - too_few > 1) {
        const guint middle = too_few + (enough - too_few) / 2;
        *(fails_after(inquiry, lane, position, earlier, middle) ? &enough : &too_few) = middle;
    }
    return enough;
}

static void blame_history(const Inquiry *inquiry, Lane *lane, guint position) {
    json_t *record = json_array_get(inquiry->cases, position);
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint at = inquiry->previous[position]; at != NO_CASE; at = inquiry->previous[at]) {
        g_array_append_val(history, at);
    }
    guint count = history->len ? shortest_history(inquiry, lane, position, history) : 0;
    if (count == 0) {
        record_set_text(record, "note",
                        "it did not repeat, alone or after the cases that came before it");
        return;
    }
    const guint *earlier = &g_array_index(history, guint, 0);
    if (count > 1 && fails_after(inquiry, lane, position, earlier + count - 1, 1)) {
        earlier += count - 1;
        count = 1;
    }
    g_autofree char *note =
        g_strdup_printf("it passes alone, and needs %u earlier case%s in the same worker", count,
                        count == 1 ? "" : "s");
    record_set_text(record, "note", note);
    json_t *lines = json_array();
    for (guint i = count <= MOST_LISTED ? count : 0; i > 0; i--) {
        json_array_append(lines,
                          json_object_get(json_array_get(inquiry->cases, earlier[i - 1]), "case"));
    }
    json_object_set_new(record, "after", lines);
}

/* Beside a fault that needs fewer capabilities, the plainest failure may be that fault's. Returns
 * one that passes without its capabilities if most of the plainest do, or else NO_CASE. */
static guint distinct_failure(const Inquiry *inquiry, Lane *lane, const GArray *positions) {
    const guint probes = MIN(PROBES, positions->len);
    guint plainest = NO_CASE;
    guint distinct = 0;
    for (guint i = 0; i < probes && 2 * distinct <= probes; i++) {
        const guint position = g_array_index(positions, guint, i);
        const json_t *record = json_array_get(inquiry->cases, position);
        const char *variant = json_text(record, "variant");
        g_autoptr(Case) c = case_parse(*variant ? variant : json_text(record, "case"), NULL);
        if (c && depends_on_capabilities(lane, c, record) && distinct++ == 0) {
            plainest = position;
        }
    }
    return 2 * distinct > probes ? plainest : NO_CASE;
}

static bool look_into(Lane *lane, guint number, guint job, void *context) {
    (void)number;
    const Inquiry *inquiry = context;
    const Lead *lead = &g_array_index(inquiry->leads, Lead, job);
    const guint distinct =
        lead->has_rival ? distinct_failure(inquiry, lane, lead->positions) : NO_CASE;
    const guint position =
        distinct == NO_CASE ? g_array_index(lead->positions, guint, 0) : distinct;
    json_t *record = json_array_get(inquiry->cases, position);
    /* Each repeat of a hang costs the whole time limit. */
    const int32_t tries = record_verdict(record) == VERDICT_TIMEOUT ? 1 : REPEATS;
    int32_t failures = 0;
    for (int32_t i = 0; i < tries; i++) {
        failures += fails_after(inquiry, lane, position, NULL, 0);
    }
    if (links_interrupted()) {
        return false;
    }
    if (failures == 0) {
        blame_history(inquiry, lane, position);
    } else if (failures < tries) {
        record_set_text(record, "note", "it fails only in some runs");
    } else {
        const Entry *entry = g_ptr_array_index(inquiry->plan->entries, position);
        json_t *shrunk = shrink(lane, entry->line, record, distinct != NO_CASE);
        if (shrunk) {
            json_object_set_new(record, "shrunk", shrunk);
        }
    }
    return true;
}

void investigate(const RunPlan *plan, json_t *cases, const guint *previous) {
    g_autoptr(GArray) leads = leads_of(cases);
    Inquiry inquiry = {plan, cases, previous, leads};
    g_free(run_in_lanes(plan, NULL, leads->len, look_into, &inquiry));
}
