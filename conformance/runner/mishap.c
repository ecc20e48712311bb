#include "conformance/runner/mishap.h"

#include "conformance/report/record.h"

static const char *step_name(uint32_t kind) {
    static const char *const names[STEP_KIND_COUNT] = {[STEP_DESCRIBE] = "describe",
                                                       [STEP_PREPARE] = "prepare",
                                                       [STEP_RUN] = "run",
                                                       [STEP_RESHAPE] = "reshape",
                                                       [STEP_RELEASE] = "release"};
    return names[kind] ? names[kind] : "a transfer after the backend's code";
}

/* Where a stray access went, and the clause that it breaks. */
static char *access_text(const Case *c, const WireAccess *access, const char **clause) {
    const char *name = access->slot >= 0 ? case_tensor_name(c, access->slot) : NULL;
    if (!name) {
        *clause = "RUN-1";
        return g_strdup("at an address near no tensor");
    }
    const bool inside = access->offset >= 0 && access->offset < access->span;
    *clause = access->slot == OUT_SLOT || (inside && !access->revoked) ? "MEM-2" : "MEM-1";
    if (access->revoked) {
        const assay_role *role = case_role(c, access->slot);
        *clause = role && (role->flags & ASSAY_ROLE_CONSTANT) ? "MEM-1" : "RUN-4";
        return g_strdup_printf("in memory that %s no longer has", name);
    }
    if (inside) {
        return g_strdup_printf("at byte %" PRId64 " of %s, %s", access->offset, name,
                               access->slot == OUT_SLOT ? "in a gap between elements"
                                                        : "which is read-only");
    }
    return g_strdup_printf("at byte %" PRId64 " of %s, which has bytes 0 to %" PRId64,
                           access->offset, name, access->span - 1);
}

static void record_loss(json_t *record, const Case *c, const Link *link, LinkStatus status,
                        double timeout, const Step *step) {
    const char *during = step_name(step->frame.kind);
    g_autofree char *ending = link_ending(link);
    if (step->reply.kind == REPLY_FAULT) {
        const char *clause;
        g_autofree char *where = access_text(c, &step->detail.access, &clause);
        record_failure(record, VERDICT_CRASH, clause, "a memory fault in %s, %s", during, where);
    } else if (status == LINK_TIMED_OUT) {
        record_failure(record, VERDICT_TIMEOUT, "RUN-2", "%s did not return within %g s", during,
                       timeout);
    } else {
        record_failure(record, VERDICT_CRASH, "RUN-1", "the worker %s in %s",
                       status == LINK_ENDED ? ending : "garbled its replies", during);
    }
}

static bool record_reply(json_t *record, const Case *c, const Step *step, GError **error) {
    const char *during = step_name(step->frame.kind);
    if (step->reply.kind == REPLY_DAMAGE) {
        const char *clause;
        g_autofree char *where = access_text(c, &step->detail.access, &clause);
        record_failure(record, VERDICT_FAIL, clause, "a stray write %s", where);
    } else if (step->reply.kind == REPLY_DECLINED) {
        record_unsupported(record, step->detail.text);
    } else if (step->reply.kind == REPLY_MODE) {
        record_failure(record, VERDICT_FAIL, "RUN-5", "%s in %s", step->detail.text, during);
    } else if (step->reply.kind == REPLY_ERROR) {
        record_failure(record, VERDICT_FAIL, "RUN-3", "%s failed: %s", during, step->detail.text);
    } else {
        return REJECT(error, "%s",
                      *step->detail.text ? step->detail.text : "the worker skipped a step");
    }
    return true;
}

bool record_mishap(json_t *record, const Case *c, const Lane *lane, LinkStatus status,
                   const Step *step, GError **error) {
    if (links_interrupted()) {
        return REJECT(error, "the run was interrupted");
    }
    if (step->reply.kind == 0 && status == LINK_LOST) {
        g_autofree char *ending = link_ending(lane->link);
        return REJECT(error,
                      "the link to the worker was lost, which is not the backend's fault: %s %s",
                      lane->backend->command[0], ending);
    }
    if (step->reply.kind == 0 || step->reply.kind == REPLY_FAULT) {
        record_loss(record, c, lane->link, status, lane->timeout, step);
        return true;
    }
    return record_reply(record, c, step, error);
}
