#include "conformance/runner/timing.h"

#include <stdlib.h>

#include "conformance/report/record.h"
#include "conformance/runner/batch.h"
#include "conformance/runner/mishap.h"

#define MOST_SAMPLES 15
#define FEWEST_SAMPLES 5
/* In nanoseconds. A sample is shorter than a scheduler's time slice, so that many go undisturbed. */
#define SAMPLE_TIME 1000000
#define CASE_TIME 500000000
/* After a run this long, the state of the caches before it does not matter. */
#define LONG_RUN 50000000

const char *const clock_names[] = {"auto", "cpu", "elapsed", NULL};

/* One backend's prepared kernel. */
typedef struct {
    Lane *lane;
    json_t *record;
    const Case *c;
    GError **error;
    bool active;
    int64_t runs; /* in each sample */
    bool is_long;
    WireTime samples[MOST_SAMPLES];
} Timer;

/* A step that is not done takes the kernel out, with a verdict or an error. */
static void carry_out(Timer *timer, const Batch *batch) {
    Lane *lane = timer->lane;
    const LinkStatus status =
        link_exchange(lane->link, batch_step(batch, 0), batch->steps->len, lane->timeout);
    for (guint i = 0; i < batch->steps->len && timer->active; i++) {
        const Step *step = batch_step(batch, i);
        timer->active = step->reply.kind == REPLY_DONE;
        if (!timer->active && !*timer->error) {
            record_mishap(timer->record, timer->c, lane, status, step, timer->error);
        }
    }
    g_autofree char *output = link_take_output(lane->link);
    if (!timer->active) {
        record_set_text(timer->record, "output", output);
        record_set_text(timer->record, "note",
                        *timer->error ? NULL : "it passed at first, and failed while it was timed");
        lane_reset(lane);
    }
}

/* The other backends have had the caches since the last sample, so one run refills them. */
static WireTime take_sample(Timer *timer) {
    WireTime time = {0};
    WireTime unused;
    g_auto(Batch) batch;
    batch_init(&batch);
    if (!timer->is_long) {
        batch_time(&batch, 1, &unused);
    }
    batch_time(&batch, timer->runs, &time);
    carry_out(timer, &batch);
    return time;
}

static void start(Timer *timer, void *output) {
    WireIdentity identity;
    Lane *lane = timer->lane;
    lane->link = lane->link ? lane->link : backend_start(lane->backend, &identity, timer->error);
    timer->active = lane->link != NULL;
    if (!timer->active) {
        return;
    }
    WireDescription description;
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_describe(&batch, timer->c, &description);
    batch_prepare(&batch, timer->c);
    /* Against the front guard a tensor starts on a page, whatever the kernel reads after it. */
    batch_run(&batch, timer->c, 0, true, output);
    carry_out(timer, &batch);
    timer->runs = 1;
    while (timer->active) {
        const WireTime time = take_sample(timer);
        timer->is_long = time.elapsed / timer->runs > LONG_RUN;
        /* The elapsed time alone may be long because another process had the core. */
        if (time.busy >= SAMPLE_TIME / 2 ||
            (time.elapsed >= SAMPLE_TIME / 2 && take_sample(timer).elapsed >= SAMPLE_TIME / 2)) {
            break;
        }
        timer->runs *= CLAMP(SAMPLE_TIME / MAX(time.elapsed, 1), 2, 100);
    }
}

static void stop(Timer *timer) {
    g_auto(Batch) batch;
    batch_init(&batch);
    batch_release(&batch);
    carry_out(timer, &batch);
}

/* Returns the number of samples that each has. */
static int32_t sample_in_turn(Timer *timers, guint count, GError *const *error) {
    int32_t taken = 0;
    for (int64_t spent = 0;
         !*error && taken < (spent < CASE_TIME * (int64_t)count ? MOST_SAMPLES : FEWEST_SAMPLES);
         taken++) {
        for (guint i = 0; i < count; i++) {
            if (timers[i].active) {
                timers[i].samples[taken] = take_sample(&timers[i]);
                spent += timers[i].samples[taken].elapsed;
            }
        }
    }
    return taken;
}

/* Whether the kernel keeps one core busy: the clocks agree in a sample that nothing disturbed. A
 * kernel that waits for a device has less CPU time, and one with threads of its own has more. */
static bool uses_one_core(const Timer *timer, int32_t taken) {
    double most = 0;
    for (int32_t i = 0; i < taken; i++) {
        most = MAX(most, (double)timer->samples[i].busy / (double)timer->samples[i].elapsed);
    }
    return timer->c->problem.threads <= 1 && most > 0.9 && most < 1.1;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int64_t bytes_of(const Case *c) {
    int64_t bytes = 0;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        bytes += tensor->type == ASSAY_ABSENT ? 0 : assay_tensor_span(tensor);
    }
    return bytes;
}

/* Two for each product of the linear family. In deconv2d each input pixel meets each weight once. */
static int64_t operations_of(const Case *c) {
    const assay_tensor *x = &c->problem.in[0];
    if (strcmp(c->traits.op->family->name, "linear") != 0) {
        return 0;
    }
    return 2 * (strcmp(c->problem.op, "deconv2d") == 0
                    ? assay_tensor_count(x) / x->shape[3] * assay_tensor_count(&c->problem.in[1])
                    : assay_tensor_count(&c->problem.out) * c->traits.terms);
}

static json_t *timing_of(const Timer *timer, int32_t taken, Clock clock) {
    double seconds[MOST_SAMPLES] = {0};
    for (int32_t i = 0; i < taken; i++) {
        const int64_t time = clock == TIME_CPU ? timer->samples[i].busy : timer->samples[i].elapsed;
        seconds[i] = (double)MAX(time, 1) * 1e-9 / (double)timer->runs;
    }
    qsort(seconds, (size_t)taken, sizeof *seconds, compare_doubles);
    const double median = (seconds[(taken - 1) / 2] + seconds[taken / 2]) / 2;
    const double spread = (seconds[taken - 1 - taken / 4] - seconds[taken / 4]) / median;
    json_t *timing =
        json_pack("{sf sf sf ss si sI sI}", "seconds", median, "fastest", seconds[0], "spread",
                  spread, "clock", clock_names[clock], "samples", taken, "runs",
                  (json_int_t)timer->runs, "bytes", (json_int_t)bytes_of(timer->c));
    if (operations_of(timer->c)) {
        json_object_set_new(timing, "operations", json_integer(operations_of(timer->c)));
    }
    return timing;
}

static bool is_worth_timing(json_t *record, const Case *c) {
    const char *obstacle = json_object_get(record, "unjudged") ? "no element was judged"
                           : c->inplace ? "in place, each run would change the next one's input"
                                        : NULL;
    const bool passed = record_verdict(record) == VERDICT_PASS;
    record_set_text(record, "note", passed ? obstacle : NULL);
    return passed && !obstacle;
}

bool time_case(Lane *lanes, json_t *const *records, guint count, Case *c, Clock clock,
               GError **error) {
    GError *trouble = NULL;
    g_autofree Timer *timers = g_new0(Timer, count);
    g_autofree void *output = NULL;
    for (guint i = 0; i < count && !trouble; i++) {
        timers[i] = (Timer){.lane = &lanes[i], .record = records[i], .c = c, .error = &trouble};
        if (is_worth_timing(records[i], c) && case_load(c, lanes[i].threads, &trouble)) {
            output = output ? output : g_malloc((gsize)assay_tensor_span(&c->problem.out));
            start(&timers[i], output);
        }
    }
    const int32_t taken = sample_in_turn(timers, count, &trouble);
    bool one_core = true;
    for (guint i = 0; i < count && !trouble; i++) {
        if (timers[i].active) {
            one_core = one_core && uses_one_core(&timers[i], taken);
            stop(&timers[i]);
        }
    }
    const Clock chosen = clock != TIME_AUTO ? clock : one_core ? TIME_CPU : TIME_ELAPSED;
    for (guint i = 0; i < count && !trouble; i++) {
        if (timers[i].active) {
            json_object_set_new(records[i], "timing", timing_of(&timers[i], taken, chosen));
        }
    }
    if (trouble) {
        g_propagate_error(error, trouble);
    }
    return !trouble;
}
