#include "vectors/answer_key.h"

#include <math.h>

#include "vectors/parallel.h"

/* Building and storing an interval takes about as long as this many multiply-adds. */
#define ELEMENT_COST 200

const char *const answer_part_names[ANSWER_COUNT] = {"out", "lo", "hi", "rule", "clause"};

int32_t answer_part_type(AnswerPart part, int32_t out_type) {
    if (part >= ANSWER_RULE) {
        return ASSAY_U8;
    }
    return part != ANSWER_OUT && out_type == ASSAY_BF16 ? ASSAY_F32 : out_type;
}

/* The nearest value of the type from `end` on, in a direction of 1 or -1. NaN if there is none. */
static double round_inward(int32_t type, double end, double direction) {
    const assay_format *format = assay_format_of(type);
    double value = assay_round_to(type, end);
    if ((value - end) * direction < 0) {
        value = isinf(value) ? copysign(format->highest, value)
                             : assay_round_to(type, value + direction * assay_ulp(type, end));
    }
    return isnan(end) || (value - end) * direction < 0 ? NAN : value;
}

static assay_interval in_type(int32_t type, assay_interval interval) {
    const double lowest = assay_round_to(type, -INFINITY);
    const double highest = assay_round_to(type, INFINITY);
    if (interval.rule == ASSAY_RULE_KEPT) {
        return (assay_interval){PRIOR_VALUE, PRIOR_VALUE, PRIOR_VALUE, interval.clause,
                                ASSAY_RULE_WITHIN};
    }
    /* The sign of a computed NaN depends on the processor. */
    interval.expected = isnan(interval.expected) ? NAN : interval.expected;
    if (interval.rule == ASSAY_RULE_ANY || interval.rule == ASSAY_RULE_NAN) {
        interval.lo = interval.rule == ASSAY_RULE_ANY ? lowest : NAN;
        interval.hi = interval.rule == ASSAY_RULE_ANY ? highest : NAN;
        return interval;
    }
    /* Adding zero gives both zeros one sign, which is not judged. */
    interval.lo = round_inward(type, interval.lo, 1) + 0.0;
    interval.hi = round_inward(type, interval.hi, -1) + 0.0;
    if (isnan(interval.lo) || isnan(interval.hi)) {
        /* One side accepts nothing. Only a range that wraps has another side. */
        const bool upper = interval.rule == ASSAY_RULE_WRAPS && !isnan(interval.lo);
        const bool lower = interval.rule == ASSAY_RULE_WRAPS && !isnan(interval.hi);
        interval.lo = upper ? interval.lo : lower ? lowest : highest;
        interval.hi = lower ? interval.hi : upper ? highest : lowest;
        interval.rule = ASSAY_RULE_WITHIN;
    }
    return interval;
}

typedef struct {
    const assay_oracle *oracle;
    assay_tensor parts[ANSWER_COUNT];
    GMutex lock; /* for `cites` */
    GPtrArray *cites;
} Job;

static guint cite(Job *job, const char *clause) {
    guint position;
    g_mutex_lock(&job->lock);
    if (!g_ptr_array_find_with_equal_func(job->cites, clause, g_str_equal, &position)) {
        position = job->cites->len;
        g_ptr_array_add(job->cites, (gpointer)clause);
    }
    g_mutex_unlock(&job->lock);
    return position;
}

static void compute_block(void *context, int64_t first, int64_t count) {
    Job *job = context;
    assay_interval intervals[BLOCK_ELEMENTS];
    double values[ANSWER_COUNT][BLOCK_ELEMENTS];
    assay_oracle_evaluate(job->oracle, first, count, intervals, NULL);
    for (int64_t i = 0; i < count; i++) {
        const assay_interval typed = in_type(job->parts[ANSWER_OUT].type, intervals[i]);
        values[ANSWER_OUT][i] = typed.expected;
        values[ANSWER_LO][i] = typed.lo;
        values[ANSWER_HI][i] = typed.hi;
        values[ANSWER_RULE][i] = typed.rule;
        values[ANSWER_CLAUSE][i] = i > 0 && typed.clause == intervals[i - 1].clause
                                       ? values[ANSWER_CLAUSE][i - 1]
                                       : cite(job, typed.clause);
    }
    for (int32_t part = 0; part < ANSWER_COUNT; part++) {
        assay_tensor_write(&job->parts[part], first, count, values[part], NULL);
    }
}

/* Threads meet the clauses in any order, so they are numbered again in that of the elements. */
static GPtrArray *renumber(const GPtrArray *cites, const assay_tensor *clause) {
    GPtrArray *ordered = g_ptr_array_new();
    guint counted_from_1[UINT8_MAX + 1] = {0};
    uint8_t *positions = clause->data;
    for (int64_t i = 0, count = assay_tensor_count(clause); i < count; i++) {
        if (!counted_from_1[positions[i]]) {
            g_ptr_array_add(ordered, g_ptr_array_index(cites, positions[i]));
            counted_from_1[positions[i]] = ordered->len;
        }
        positions[i] = (uint8_t)(counted_from_1[positions[i]] - 1);
    }
    return ordered;
}

bool answer_key_compute(AnswerKey *key, const Case *c, const assay_policy *policy, int32_t threads,
                        GError **error) {
    g_autoptr(GPtrArray) cites = g_ptr_array_new();
    Job job = {.cites = cites};
    for (AnswerPart part = 0; part < ANSWER_COUNT; part++) {
        job.parts[part] = c->problem.out;
        job.parts[part].type = answer_part_type(part, c->problem.out.type);
        key->parts[part] = array_new(&job.parts[part], error);
        if (!key->parts[part]) {
            return false;
        }
    }
    assay_error cause;
    assay_oracle *oracle = assay_oracle_new(&c->problem, policy, &cause);
    if (!oracle) {
        return REJECT(error, "%s", cause.message);
    }
    job.oracle = oracle;
    g_mutex_init(&job.lock);
    for_each_block(assay_tensor_count(&c->problem.out), ELEMENT_COST + c->traits.work, threads,
                   compute_block, &job);
    g_mutex_clear(&job.lock);
    assay_oracle_free(oracle);
    key->cites = renumber(cites, &job.parts[ANSWER_CLAUSE]);
    if (key->cites->len == 1) {
        g_clear_pointer(&key->parts[ANSWER_CLAUSE], array_close);
    }
    return true;
}

static bool judge_block(const AnswerKey *key, int32_t type, const double *actual, int64_t first,
                        int64_t count, assay_judgement *judgement) {
    double values[ANSWER_COUNT][BLOCK_ELEMENTS];
    memset(values[ANSWER_CLAUSE], 0, (size_t)count * sizeof(double));
    for (int32_t part = 0; part < ANSWER_COUNT && key->parts[part]; part++) {
        array_read(key->parts[part], first, count, values[part]);
    }
    for (int64_t i = 0; i < count; i++) {
        if (values[ANSWER_RULE][i] > ASSAY_RULE_WRAPS ||
            values[ANSWER_CLAUSE][i] >= key->cites->len) {
            return false;
        }
        const assay_interval interval = {
            values[ANSWER_OUT][i], values[ANSWER_LO][i], values[ANSWER_HI][i],
            g_ptr_array_index(key->cites, (guint)values[ANSWER_CLAUSE][i]),
            (int32_t)values[ANSWER_RULE][i]};
        if (interval.rule == ASSAY_RULE_ANY) {
            continue;
        }
        const bool right = assay_interval_accepts(&interval, actual[i]) &&
                           (assay_type_is_float(type) || type_holds(type, actual[i]));
        judgement->judged++;
        judgement->last_index = right ? judgement->last_index : first + i;
        if (!right && judgement->wrong++ == 0) {
            judgement->index = first + i;
            judgement->got = actual[i];
            judgement->interval = interval;
        }
    }
    return true;
}

bool answer_key_judge(const AnswerKey *key, int32_t out_type, const ArrayFile *actual,
                      assay_judgement *judgement, GError **error) {
    *judgement = (assay_judgement){0};
    const int64_t total = assay_tensor_count(&actual->view);
    for (int64_t first = 0; first < total; first += BLOCK_ELEMENTS) {
        const int64_t count = MIN(BLOCK_ELEMENTS, total - first);
        double values[BLOCK_ELEMENTS];
        array_read(actual, first, count, values);
        if (!judge_block(key, out_type, values, first, count, judgement)) {
            return REJECT(error, "an element has an unknown rule or clause");
        }
    }
    return true;
}

void answer_key_clear(AnswerKey *key) {
    for (int32_t part = 0; part < ANSWER_COUNT; part++) {
        g_clear_pointer(&key->parts[part], array_close);
    }
    g_clear_pointer(&key->cites, g_ptr_array_unref);
}
