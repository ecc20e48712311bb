#include "conformance/runner/trial.h"

#include "conformance/report/record.h"
#include "conformance/runner/batch.h"
#include "vectors/answer.h"
#include "vectors/policy.h"

#define TURNS 2

typedef struct {
    Lane *lane;
    Case *c;
    json_t *record;
    GError **error;
    bool lost_worker;
    bool broken; /* `error` is set */
} Trial;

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

static void record_loss(Trial *trial, LinkStatus status, const Step *step) {
    const char *during = step_name(step->frame.kind);
    g_autofree char *ending = link_ending(trial->lane->link);
    if (step->reply.kind == REPLY_FAULT) {
        const char *clause;
        g_autofree char *where = access_text(trial->c, &step->detail.access, &clause);
        record_failure(trial->record, VERDICT_CRASH, clause, "a memory fault in %s, %s", during,
                       where);
    } else if (status == LINK_TIMED_OUT) {
        record_failure(trial->record, VERDICT_TIMEOUT, "RUN-2", "%s did not return within %g s",
                       during, trial->lane->backend->timeout);
    } else {
        record_failure(trial->record, VERDICT_CRASH, "RUN-1", "the worker %s in %s",
                       status == LINK_ENDED ? ending : "garbled its replies", during);
    }
}

static void record_reply(Trial *trial, const Step *step) {
    const char *during = step_name(step->frame.kind);
    if (step->reply.kind == REPLY_DAMAGE) {
        const char *clause;
        g_autofree char *where = access_text(trial->c, &step->detail.access, &clause);
        record_failure(trial->record, VERDICT_FAIL, clause, "a stray write %s", where);
    } else if (step->reply.kind == REPLY_DECLINED) {
        record_unsupported(trial->record, step->detail.text);
    } else if (step->reply.kind == REPLY_MODE) {
        record_failure(trial->record, VERDICT_FAIL, "RUN-5", "%s in %s", step->detail.text, during);
    } else if (step->reply.kind == REPLY_ERROR) {
        record_failure(trial->record, VERDICT_FAIL, "RUN-3", "%s failed: %s", during,
                       step->detail.text);
    } else {
        trial->broken =
            !REJECT(trial->error, "%s",
                    *step->detail.text ? step->detail.text : "the worker skipped a step");
    }
}

/* Returns whether every step was done. If not, the first one that was not gives the verdict. */
static bool carry_out(Trial *trial, const Batch *batch) {
    const LinkStatus status = link_exchange(trial->lane->link, batch_step(batch, 0),
                                            batch->steps->len, trial->lane->backend->timeout);
    trial->lost_worker = status != LINK_OK;
    for (guint i = 0; i < batch->steps->len; i++) {
        const Step *step = batch_step(batch, i);
        if (step->reply.kind == 0 || step->reply.kind == REPLY_FAULT) {
            record_loss(trial, status, step);
        } else if (step->reply.kind != REPLY_DONE) {
            record_reply(trial, step);
        }
        if (step->reply.kind != REPLY_DONE) {
            return false;
        }
    }
    return true;
}

static bool describe(Trial *trial, assay_declarations *declarations) {
    WireDescription description;
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_describe(&batch, trial->c, &description);
    if (!carry_out(trial, &batch)) {
        return false;
    }
    *declarations = description.declarations;
    if (!assay_declarations_check(declarations, NULL)) {
        trial->broken = !REJECT(trial->error, "the worker passed on invalid declarations");
        return false;
    }
    description.kernel[sizeof description.kernel - 1] = '\0';
    g_autofree char *declared = declarations_text(declarations);
    record_set_text(trial->record, "kernel", description.kernel);
    record_set_text(trial->record, "declarations", declared);
    return true;
}

static bool holds_fill(const assay_tensor *output, int32_t turn, int64_t index) {
    const int32_t size = assay_type_size(output->type);
    const uint8_t *bytes = (const uint8_t *)output->data + index * size;
    bool filled = true;
    for (int32_t i = 0; i < size; i++) {
        filled = filled && bytes[i] == fill_of_turn(turn);
    }
    return filled;
}

static void record_wrong_turn(Trial *trial, const assay_tensor *outputs, int32_t turn,
                              assay_judgement *judgement) {
    const char *remark = "";
    if (holds_fill(&outputs[0], 0, judgement->index) &&
        holds_fill(&outputs[1], 1, judgement->index)) {
        judgement->interval.clause = "MEM-3";
        remark = "; the first was never written";
    } else if (turn > 0) {
        judgement->interval.clause = "RUN-4";
        remark = " in the second run, though the first run was right";
    }
    record_wrong_values(trial->record, &trial->c->problem.out, judgement, remark);
}

/* A later run that repeats the bytes of the first needs no judging of its own. */
static void judge_turns(Trial *trial, const assay_declarations *declarations,
                        const assay_tensor *outputs) {
    const size_t size = (size_t)assay_tensor_span(&outputs[0]);
    for (int32_t turn = 0; turn < TURNS; turn++) {
        assay_judgement judgement;
        const bool keeps_fill = trial->c->problem.needs & ASSAY_CAN_LARGER_OUT;
        if (turn > 0 && !keeps_fill && memcmp(outputs[turn].data, outputs[0].data, size) == 0) {
            continue;
        }
        double prior;
        const uint32_t fill = fill_of_turn(turn) * UINT32_C(0x01010101);
        assay_load(outputs[turn].type, &fill, 0, 1, &prior);
        const assay_policy policy = {trial->lane->level, *declarations, &prior};
        trial->broken = !case_judge(trial->c, &policy, read_tensor, &outputs[turn],
                                    trial->lane->threads, &judgement, trial->error);
        if (trial->broken) {
            return;
        }
        if (judgement.wrong) {
            record_wrong_turn(trial, outputs, turn, &judgement);
            return;
        }
    }
    record_set_verdict(trial->record, VERDICT_PASS);
}

static void run_and_judge(Trial *trial, const assay_declarations *declarations) {
    Case *c = trial->c;
    const size_t size = (size_t)assay_tensor_span(&c->problem.out);
    g_autofree char *bytes = g_try_malloc_n(TURNS, size);
    trial->broken = !(bytes || REJECT(trial->error, "out of memory for the output")) ||
                    !case_load(c, trial->lane->threads, trial->error);
    if (trial->broken) {
        return;
    }
    assay_tensor outputs[TURNS];
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_prepare(&batch, c);
    for (int32_t turn = 0; turn < TURNS; turn++) {
        outputs[turn] = c->problem.out;
        outputs[turn].data = bytes + (size_t)turn * size;
        batch_run(&batch, c, turn, outputs[turn].data);
    }
    batch_release(&batch);
    if (carry_out(trial, &batch)) {
        judge_turns(trial, declarations, outputs);
    }
}

json_t *try_case(Lane *lane, Case *c, GError **error) {
    WireIdentity identity;
    lane->link = lane->link ? lane->link : backend_start(lane->backend, &identity, error);
    if (!lane->link) {
        return NULL;
    }
    Trial trial = {.lane = lane, .c = c, .record = record_new(c), .error = error};
    assay_declarations declarations;
    if (describe(&trial, &declarations)) {
        run_and_judge(&trial, &declarations);
    }
    g_autofree char *output = link_take_output(lane->link);
    record_set_text(trial.record, "output", output);
    if (trial.lost_worker) {
        g_clear_pointer(&lane->link, link_close);
    }
    if (trial.broken) {
        g_clear_pointer(&trial.record, json_decref);
    }
    return trial.record;
}
