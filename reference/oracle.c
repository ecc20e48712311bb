/* Driving an operator's method over a range of outputs, and judging values against it. */
#include <stdlib.h>

#include "assay/rounding.h"
#include "reference/method.h"

static bool check_policy(const assay_policy *policy, assay_error *error) {
    if (policy->level != ASSAY_CORE && policy->level != ASSAY_STRICT) {
        return FAIL(error, "%" PRId32 " is not a level", policy->level);
    }
    return assay_declarations_check(&policy->declarations, error);
}

static bool check_data(const assay_problem *problem, const assay_operator *op, assay_error *error) {
    for (int32_t i = 0; op->inputs[i].name; i++) {
        if (problem->in[i].type != ASSAY_ABSENT && !problem->in[i].data) {
            return FAIL(error, "%s has no data", op->inputs[i].name);
        }
    }
    return true;
}

static void set_limits(assay_oracle *oracle) {
    const assay_field *clamp = assay_operator_field(oracle->op, "clamp");
    const assay_tensor *out = &oracle->problem.out;
    for (int32_t end = 0; end < 2; end++) {
        const double unlimited = end ? INFINITY : -INFINITY;
        oracle->clamp[end] =
            clamp ? assay_field_value(clamp, oracle->problem.params, end) : unlimited;
        if (oracle->quantized) {
            oracle->code_limits[end] = assay_round_to(
                out->type, assay_round_quantize(oracle->declarations.rounding, oracle->clamp[end],
                                                out->quantization.scale, out->quantization.zero));
        }
    }
}

/* The oracle keeps its own copies of the parameters and the prior value. */
typedef struct {
    assay_oracle oracle;
    bool knows_prior;
    double prior;
    ASSAY_ALIGN(4) char params[ASSAY_MAX_PARAMS_SIZE];
} OwnedOracle;

assay_oracle *assay_oracle_new(const assay_problem *problem, const assay_policy *policy,
                               assay_error *error) {
    static const assay_policy default_policy = {0};
    policy = policy ? policy : &default_policy;
    assay_traits traits;
    if (!assay_problem_check(problem, &traits, error) || !check_policy(policy, error) ||
        !check_data(problem, traits.op, error)) {
        return NULL;
    }
    const int32_t accumulator = policy->declarations.accumulator;
    assay_oracle made = {
        .problem = assay_with_params(problem, traits.op),
        .op = traits.op,
        .declarations = policy->declarations,
        .strict = policy->level == ASSAY_STRICT,
        .quantized = assay_type_is_quantized(problem->out.type),
        .output = assay_format_of(problem->out.type),
        .accumulator = assay_format_of(accumulator ? accumulator : ASSAY_F32),
    };
    made.narrows_inputs = assay_type_is_float(problem->in[0].type) && accumulator &&
                          accumulator != ASSAY_F32 && accumulator != problem->in[0].type;
    if (!made.strict && assay_type_is_float(problem->in[0].type)) {
        made.subnormal_below =
            greater(assay_format_of(problem->in[0].type)->min_normal, made.accumulator->min_normal);
    }
    set_limits(&made);

    void *(*const prepare)(const assay_oracle *) = made.op->method->prepare;
    OwnedOracle *owned = malloc(sizeof *owned);
    made.prepared = prepare ? prepare(&made) : NULL;
    if (!owned || (prepare && !made.prepared)) {
        free(made.prepared);
        free(owned);
        assay_set_error(error, "out of memory");
        return NULL;
    }
    made.problem.params =
        memcpy(owned->params, made.problem.params, (size_t)made.op->family->params_size);
    owned->oracle = made;
    owned->knows_prior = policy->prior != NULL;
    owned->prior = policy->prior ? *policy->prior : 0;
    return &owned->oracle;
}

void assay_oracle_free(assay_oracle *oracle) {
    if (oracle) {
        free(oracle->prepared);
        free(oracle);
    }
}

static bool check_request(const assay_oracle *oracle, int64_t first, int64_t count,
                          const void *array, assay_error *error) {
    if (!oracle || !array) {
        return FAIL(error, "the oracle or an array is NULL");
    }
    return assay_check_range(&oracle->problem.out, first, count, error);
}

bool assay_oracle_evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                           assay_interval *intervals, assay_error *error) {
    if (!check_request(oracle, first, count, intervals, error)) {
        return false;
    }
    const assay_tensor *out = &oracle->problem.out;
    for (Run run = first_run(out, first, count, LONGEST_RUN); run.count; next_run(out, &run)) {
        oracle->op->method->evaluate(oracle, run.at, run.count, intervals + run.done);
    }
    return true;
}

bool assay_interval_accepts(const assay_interval *interval, double value) {
    switch (interval ? interval->rule : -1) {
    case ASSAY_RULE_WITHIN:
        return value >= interval->lo && value <= interval->hi;
    case ASSAY_RULE_NAN:
        return isnan(value);
    case ASSAY_RULE_ANY:
    case ASSAY_RULE_KEPT:
        return true;
    case ASSAY_RULE_WRAPS:
        return value >= interval->lo || value <= interval->hi;
    default:
        return false;
    }
}

static bool outranks(double size, int64_t index, double other_size, int64_t other_index) {
    return size > other_size || (size == other_size && index < other_index);
}

void assay_judgement_merge(assay_judgement *total, const assay_judgement *part) {
    if (!total || !part) {
        return;
    }
    if (part->wrong && (!total->wrong || part->index < total->index)) {
        total->index = part->index;
        total->got = part->got;
        total->interval = part->interval;
    }
    if (part->wrong && (!total->wrong || part->last_index > total->last_index)) {
        total->last_index = part->last_index;
    }
    if (outranks(part->worst.share, part->worst.index, total->worst.share, total->worst.index)) {
        total->worst = part->worst;
    }
    if (outranks(part->largest.error, part->largest.index, total->largest.error,
                 total->largest.index)) {
        total->largest = part->largest;
    }
    total->judged += part->judged;
    total->wrong += part->wrong;
}

/* What ASSAY_RULE_KEPT comes to. */
static assay_interval as_before(const assay_oracle *oracle, const char *clause) {
    const OwnedOracle *owned = (const OwnedOracle *)oracle;
    const int32_t known = isnan(owned->prior) ? ASSAY_RULE_NAN : ASSAY_RULE_WITHIN;
    return (assay_interval){owned->prior, owned->prior, owned->prior, clause,
                            owned->knows_prior ? known : ASSAY_RULE_ANY};
}

static bool is_right(int32_t type, const assay_interval *interval, double value) {
    return assay_interval_accepts(interval, value) &&
           (assay_type_is_float(type) || interval->rule == ASSAY_RULE_ANY ||
            value == assay_round_to(type, value));
}

static void measure(const assay_oracle *oracle, const assay_interval *interval, int64_t index,
                    double got, assay_judgement *found) {
    const double expected = interval->expected;
    if (interval->rule != ASSAY_RULE_WITHIN || !isfinite(expected) ||
        fabs(expected) < oracle->output->min_normal ||
        (isinf(got) && assay_interval_accepts(interval, got))) {
        return;
    }
    const double distance = isnan(got) ? INFINITY : fabs(got - expected);
    const double reach = fabs((got > expected ? interval->hi : interval->lo) - expected);
    const double ulp = assay_ulp(oracle->problem.out.type, expected);
    const assay_deviation own = {distance / ulp, distance / limit(reach, ulp, 0x1p1023), index, got,
                                 expected};
    found->worst = own.share > found->worst.share ? own : found->worst;
    found->largest = own.error > found->largest.error ? own : found->largest;
}

bool assay_oracle_judge(const assay_oracle *oracle, int64_t first, int64_t count,
                        const double *actual, assay_judgement *judgement, assay_error *error) {
    if (!check_request(oracle, first, count, judgement ? actual : NULL, error)) {
        return false;
    }
    const assay_tensor *out = &oracle->problem.out;
    assay_judgement found = {0};
    assay_interval intervals[LONGEST_RUN];
    for (Run run = first_run(out, first, count, LONGEST_RUN); run.count; next_run(out, &run)) {
        oracle->op->method->evaluate(oracle, run.at, run.count, intervals);
        for (int64_t i = 0; i < run.count; i++) {
            const double got = actual[run.done + i];
            if (ASSAY_UNLIKELY(intervals[i].rule == ASSAY_RULE_KEPT)) {
                intervals[i] = as_before(oracle, intervals[i].clause);
            }
            found.judged += intervals[i].rule != ASSAY_RULE_ANY;
            measure(oracle, &intervals[i], first + run.done + i, got, &found);
            if (ASSAY_LIKELY(is_right(out->type, &intervals[i], got))) {
                continue;
            }
            found.last_index = first + run.done + i;
            if (found.wrong++ == 0) {
                found.index = first + run.done + i;
                found.got = got;
                found.interval = intervals[i];
            }
        }
    }
    assay_judgement_merge(judgement, &found);
    return true;
}

bool assay_compute(const assay_problem *problem, const assay_policy *policy, assay_error *error) {
    assay_oracle *oracle = assay_oracle_new(problem, policy, error);
    bool done = oracle != NULL;
    const int64_t total = done ? assay_tensor_count(&problem->out) : 0;
    for (int64_t first = 0; done && first < total; first += LONGEST_RUN) {
        const int64_t count = lesser_count(LONGEST_RUN, total - first);
        assay_interval intervals[LONGEST_RUN] = {{0}};
        double values[LONGEST_RUN];
        done = assay_oracle_evaluate(oracle, first, count, intervals, error);
        /* Each stretch of results is written when a kept element or the block's end follows it. */
        for (int64_t i = 0, start = 0; done && i <= count; i++) {
            if (i < count && intervals[i].rule != ASSAY_RULE_KEPT) {
                values[i] = intervals[i].expected;
            } else {
                done = assay_tensor_write(&problem->out, first + start, i - start, values + start,
                                          error);
                start = i + 1;
            }
        }
    }
    assay_oracle_free(oracle);
    return done;
}

bool assay_judge(const assay_problem *problem, const assay_policy *policy,
                 assay_judgement *judgement, assay_error *error) {
    if (!judgement) {
        return FAIL(error, "the judgement is NULL");
    }
    *judgement = (assay_judgement){0};
    assay_oracle *oracle = assay_oracle_new(problem, policy, error);
    bool done = oracle != NULL;
    const int64_t total = done ? assay_tensor_count(&problem->out) : 0;
    for (int64_t first = 0; done && first < total; first += LONGEST_RUN) {
        const int64_t count = lesser_count(LONGEST_RUN, total - first);
        double values[LONGEST_RUN];
        done = assay_tensor_read(&problem->out, first, count, values, error) &&
               assay_oracle_judge(oracle, first, count, values, judgement, error);
    }
    assay_oracle_free(oracle);
    return done;
}
