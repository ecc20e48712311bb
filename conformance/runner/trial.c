#include "conformance/runner/trial.h"

#include "conformance/report/record.h"
#include "conformance/report/sweeps.h"
#include "conformance/runner/batch.h"
#include "conformance/runner/mishap.h"
#include "conformance/runner/observe.h"
#include "conformance/runner/pattern.h"
#include "vectors/answer.h"
#include "vectors/data.h"
#include "vectors/derive.h"
#include "vectors/policy.h"

/* The multiply-adds up to which a case is worth judging again on other data. */
#define SMALL_WORK 100000

/* The runs of one prepared kernel. */
enum {
    FIRST,
    AGAIN,    /* at other addresses and, if the case is small, on other data */
    RESHAPED, /* only for a small case, and a kernel that can */
    MOST_TURNS
};

typedef struct {
    Lane *lane;
    Case *c;
    Case *variants[MOST_TURNS]; /* NULL for a turn that runs `c` itself */
    assay_tensor outputs[MOST_TURNS];
    int32_t first_turn;
    int32_t turns; /* one more than the last */
    bool repeated; /* the second run gave the bytes of the first, and they were not stored again */
    WireDescription description;
    json_t *record;
    int32_t wrong_turn; /* the first that gave a wrong value, or -1 */
    assay_judgement judgement;
    assay_deviation worst; /* of the first run */
    GError **error;
    bool lost_worker;
    bool broken; /* `error` is set */
} Trial;

static Case *case_of_turn(const Trial *trial, int32_t turn) {
    return trial->variants[turn] ? trial->variants[turn] : trial->c;
}

static void record_variant(const Trial *trial, int32_t turn) {
    g_autofree char *line = trial->variants[turn] ? case_format(trial->variants[turn]) : NULL;
    record_set_text(trial->record, "variant", line);
}

/* Returns whether every step was done. If not, the first one that was not gives the verdict. The
 * step `optional` may be declined, and those after it skipped: that only cancels the reshape. */
static bool carry_out(Trial *trial, const Batch *batch, guint optional) {
    Lane *lane = trial->lane;
    const LinkStatus status =
        link_exchange(lane->link, batch_step(batch, 0), batch->steps->len, lane->timeout);
    trial->lost_worker = status != LINK_OK;
    for (guint i = 0; i < batch->steps->len; i++) {
        const Step *step = batch_step(batch, i);
        const uint32_t reply = step->reply.kind;
        if (i == optional ? reply == REPLY_DECLINED : i > optional && reply == REPLY_SKIPPED) {
            trial->turns = RESHAPED;
        } else if (reply != REPLY_DONE) {
            trial->broken =
                !record_mishap(trial->record, trial->c, lane, status, step, trial->error);
            record_variant(trial, i >= optional && i + 1 < batch->steps->len ? RESHAPED : FIRST);
            return false;
        }
    }
    return true;
}

static bool describe(Trial *trial) {
    WireDescription *description = &trial->description;
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_describe(&batch, trial->c, description);
    if (!carry_out(trial, &batch, G_MAXUINT)) {
        return false;
    }
    if (!assay_declarations_check(&description->declarations, NULL)) {
        trial->broken = !REJECT(trial->error, "the worker passed on invalid declarations");
        return false;
    }
    g_autofree char *kernel = g_strndup(description->kernel, sizeof description->kernel);
    g_autofree char *declared = declarations_text(&description->declarations);
    record_set_text(trial->record, "kernel", kernel);
    record_set_text(trial->record, "declarations", declared);
    return true;
}

/* A kernel is only reshaped to what it would have been chosen for. */
static bool plan_turns(Trial *trial) {
    Case *c = trial->c;
    trial->broken = !case_load(c, trial->lane->threads, trial->error);
    if (trial->broken) {
        return false;
    }
    /* A sweep runs a block once if its output is so wide that few results can equal the fill. */
    const bool sweeping = trial->lane->sweeping;
    trial->first_turn = sweeping && assay_type_size(c->problem.out.type) == 4 ? AGAIN : FIRST;
    const bool small =
        !sweeping &&
        case_size(c) + assay_tensor_count(&c->problem.out) * c->traits.work <= SMALL_WORK;
    trial->variants[AGAIN] = small ? case_redrawn(c) : NULL;
    trial->variants[RESHAPED] = small && trial->description.can_reshape ? case_reshaped(c) : NULL;
    trial->turns = trial->variants[RESHAPED] ? MOST_TURNS : RESHAPED;
    if (!trial->variants[RESHAPED]) {
        return true;
    }
    WireDescription descriptions[2] = {0};
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_describe(&batch, trial->variants[RESHAPED], &descriptions[0]);
    batch_describe(&batch, c, &descriptions[1]);
    const bool described = carry_out(trial, &batch, 0);
    if (memcmp(&descriptions[0], &trial->description, sizeof *descriptions) != 0) {
        trial->turns = RESHAPED;
    }
    return described;
}

static bool run_turns(Trial *trial) {
    g_auto(Batch) batch;
    batch_init(&batch);
    guint reshape = G_MAXUINT;
    guint again = G_MAXUINT;
    for (int32_t turn = trial->first_turn; turn < trial->turns; turn++) {
        Case *c = case_of_turn(trial, turn);
        assay_tensor *output = &trial->outputs[turn];
        *output = c->problem.out;
        output->data = data_allocate((gsize)assay_tensor_span(output));
        trial->broken = !(output->data || REJECT(trial->error, "out of memory for the output")) ||
                        !case_load(c, trial->lane->threads, trial->error);
        if (trial->broken) {
            return false;
        }
        if (turn == trial->first_turn) {
            batch_prepare(&batch, c);
        } else if (turn == RESHAPED) {
            reshape = batch.steps->len;
            batch_reshape(&batch, c);
        }
        batch_run(&batch, c, turn, turn == trial->first_turn + 1, output->data);
        if (turn == AGAIN && !trial->variants[AGAIN] &&
            !(c->problem.needs & ASSAY_CAN_LARGER_OUT)) {
            batch_step(&batch, batch.steps->len - 1)->likely_answer = trial->outputs[FIRST].data;
            again = batch.steps->len - 1;
        }
    }
    batch_release(&batch);
    const bool done = carry_out(trial, &batch, reshape);
    trial->repeated = again != G_MAXUINT && batch_step(&batch, again)->likely_answer;
    return done;
}

static assay_policy policy_of_turn(const Trial *trial, int32_t turn, double *prior) {
    const uint32_t fill = fill_of_turn(turn) * UINT32_C(0x01010101);
    assay_load(trial->c->problem.out.type, &fill, 0, 1, prior);
    return (assay_policy){.level = trial->lane->level,
                          .declarations = trial->description.declarations,
                          .prior = prior};
}

static void judge_turns(Trial *trial) {
    int64_t judged = 0;
    for (int32_t turn = trial->first_turn;
         turn < trial->turns && trial->wrong_turn < 0 && !trial->broken; turn++) {
        double prior;
        const assay_policy policy = policy_of_turn(trial, turn, &prior);
        trial->broken =
            !(turn == AGAIN && trial->repeated) &&
            !case_judge(case_of_turn(trial, turn), &policy, read_tensor, &trial->outputs[turn],
                        trial->lane->threads, &trial->judgement, trial->error);
        trial->wrong_turn = trial->judgement.wrong && !trial->broken ? turn : -1;
        trial->worst = turn == FIRST ? trial->judgement.worst : trial->worst;
        judged += trial->judgement.judged;
    }
    record_set_verdict(trial->record, VERDICT_PASS);
    if (judged == 0) {
        json_object_set_new(trial->record, "unjudged", json_true());
    }
}

static void trial_clear(Trial *trial) {
    for (int32_t turn = 0; turn < MOST_TURNS; turn++) {
        case_free(trial->variants[turn]);
        g_free(trial->outputs[turn].data);
    }
    json_decref(trial->record);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

void lane_reset(Lane *lane) {
    g_clear_pointer(&lane->link, link_close);
}

/* Runs and judges, but leaves wrong values to be recorded. */
static void conduct(Trial *trial, Lane *lane, Case *c, GError **error) {
    *trial =
        (Trial){.lane = lane, .c = c, .record = record_new(c), .wrong_turn = -1, .error = error};
    WireIdentity identity;
    if (!lane->link && !links_interrupted()) {
        lane->link = backend_start(lane->backend, &identity, error);
    }
    trial->broken = !lane->link;
    if (trial->broken) {
        return;
    }
    if (describe(trial) && plan_turns(trial) && run_turns(trial)) {
        judge_turns(trial);
    }
    g_autofree char *output = link_take_output(lane->link);
    record_set_text(trial->record, "output", output);
    if (trial->lost_worker) {
        lane_reset(lane);
    }
}

static bool was_never_written(const Trial *trial) {
    const int32_t size = assay_type_size(trial->c->problem.out.type);
    bool filled = trial->wrong_turn != RESHAPED;
    for (int32_t i = trial->first_turn * size; filled && i < 2 * size; i++) {
        const uint8_t *bytes = trial->outputs[trial->repeated ? FIRST : i / size].data;
        filled = bytes[trial->judgement.index * size + i % size] == fill_of_turn(i / size);
    }
    return filled;
}

/* Whether a variant is wrong for its own data or shape, and not for coming after another run. */
static bool is_wrong_by_itself(const Trial *trial, Case *variant) {
    g_auto(Trial) alone;
    conduct(&alone, trial->lane, variant, NULL);
    return alone.wrong_turn == FIRST || record_verdict(alone.record) == VERDICT_CRASH;
}

static void record_wrong_turn(Trial *trial) {
    const int32_t turn = trial->wrong_turn;
    Case *c = case_of_turn(trial, turn);
    const char *remark = "";
    double prior;
    const assay_policy policy = policy_of_turn(trial, turn, &prior);
    record_pattern(trial->record, c, &policy, &trial->outputs[turn]);
    if (was_never_written(trial)) {
        trial->judgement.interval.clause = "MEM-3";
        record_set_text(trial->record, "pattern", PATTERN_NEVER_WRITTEN);
    } else if (turn != trial->first_turn && (c == trial->c || !is_wrong_by_itself(trial, c))) {
        json_object_del(trial->record, "pattern");
        trial->judgement.interval.clause = turn == AGAIN ? "RUN-4" : "RUN-6";
        remark = turn == AGAIN ? " in the second run, though the first run was right"
                               : " after a reshape, though a new kernel is right";
    }
    record_wrong_values(trial->record, &c->problem.out, &trial->judgement, remark);
    record_variant(trial, turn);
}

json_t *try_case(Lane *lane, Case *c, GError **error) {
    g_auto(Trial) trial;
    conduct(&trial, lane, c, error);
    if (record_verdict(trial.record) == VERDICT_PASS && !trial.broken) {
        json_t *observed = lane->observe
                               ? observe(c, &trial.description.declarations, &trial.outputs[FIRST])
                               : NULL;
        if (observed) {
            json_object_set_new(trial.record, "observed", observed);
        }
        if (lane->observe || lane->weigh) {
            record_worst(trial.record, c, &trial.worst);
        }
    }
    if (trial.wrong_turn >= 0) {
        record_wrong_turn(&trial);
    }
    if (lane->sweeping) {
        record_sweep(trial.record, c, &trial.judgement);
    }
    if (links_interrupted()) {
        g_clear_error(error);
        set_input_error(error, "the run was interrupted");
        return NULL;
    }
    return trial.broken ? NULL : json_incref(trial.record);
}
