/* Driving an operator's method over a range of outputs, and judging values against it. */
#include <stdlib.h>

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

static void on_this_thread(int64_t count, int64_t cost, int32_t threads, assay_task task,
                           void *context) {
    (void)cost;
    (void)threads;
    task(context, 0, count);
}

assay_oracle *assay_oracle_of_build(const Build *build, const assay_problem *problem,
                                    const assay_policy *policy, assay_error *error) {
    assay_traits traits;
    if (!assay_problem_check(problem, &traits, error) || !check_policy(policy, error) ||
        !check_data(problem, traits.op, error)) {
        return NULL;
    }
    assay_oracle *oracle = malloc(sizeof *oracle);
    if (!oracle) {
        assay_set_error(error, "out of memory");
        return NULL;
    }
    const int32_t input = problem->in[0].type;
    const int32_t accumulator =
        policy->declarations.accumulator ? policy->declarations.accumulator : ASSAY_F32;
    *oracle = (assay_oracle){
        .problem = assay_with_params(problem, traits.op),
        .build = build,
        .op = build->operator_named(traits.op->name),
        .declarations = policy->declarations,
        .scheme = assay_scheme(policy->declarations.rounding),
        .strict = policy->level == ASSAY_STRICT,
        .quantized = assay_type_is_quantized(problem->out.type),
        .input = *assay_format_of(input),
        .output = *assay_format_of(problem->out.type),
        .accumulator = *assay_format_of(accumulator),
        .narrows_inputs =
            assay_type_is_float(input) && accumulator != ASSAY_F32 && accumulator != input,
        .knows_prior = policy->prior != NULL,
        .prior = policy->prior ? *policy->prior : 0,
        .threads = policy->threads,
        .for_each = policy->for_each ? policy->for_each : on_this_thread,
    };
    oracle->problem.params = memcpy(oracle->params.bytes, oracle->problem.params,
                                    (size_t)traits.op->family->params_size);
    if (!oracle->strict && assay_type_is_float(input)) {
        oracle->subnormal_below = greater(oracle->input.min_normal, oracle->accumulator.min_normal);
    }
    set_limits(oracle);

    void *(*const prepare)(const assay_oracle *) = oracle->op->method->prepare;
    oracle->prepared = prepare ? prepare(oracle) : NULL;
    if (prepare && !oracle->prepared) {
        free(oracle);
        assay_set_error(error, "out of memory");
        return NULL;
    }
    return oracle;
}

assay_oracle *assay_oracle_new(const assay_problem *problem, const assay_policy *policy,
                               assay_error *error) {
    static const assay_policy default_policy = {0};
    policy = policy ? policy : &default_policy;
    int32_t position = 0;
    while (policy->vector_math && assay_build_at(position + 1)) {
        position++;
    }
    return assay_oracle_of_build(assay_build_at(position), problem, policy, error);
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
    for (int64_t done = 0; done < count; done += BATCH) {
        const int64_t length = lesser_count(BATCH, count - done);
        Intervals batch;
        oracle->op->method->evaluate(oracle, first + done, length, &batch);
        for (int64_t i = 0; i < length; i++) {
            intervals[done + i] = published(interval_at(&batch, i));
        }
    }
    return true;
}

bool assay_interval_accepts(const assay_interval *interval, double value) {
    return interval &&
           (interval->rule == ASSAY_RULE_KEPT ||
            accepts((Interval){.lo = interval->lo, .hi = interval->hi, .rule = interval->rule},
                    value));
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

bool assay_oracle_judge(const assay_oracle *oracle, int64_t first, int64_t count,
                        const double *actual, assay_judgement *judgement, assay_error *error) {
    if (!check_request(oracle, first, count, judgement ? actual : NULL, error)) {
        return false;
    }
    for (int64_t done = 0; done < count; done += BATCH) {
        oracle->build->judge(oracle, first + done, lesser_count(BATCH, count - done), actual + done,
                             judgement);
    }
    return true;
}

bool assay_compute(const assay_problem *problem, const assay_policy *policy, assay_error *error) {
    assay_oracle *oracle = assay_oracle_new(problem, policy, error);
    bool done = oracle != NULL;
    const int64_t total = done ? assay_tensor_count(&problem->out) : 0;
    for (int64_t first = 0; done && first < total; first += BATCH) {
        const int64_t count = lesser_count(BATCH, total - first);
        assay_interval intervals[BATCH] = {{0}};
        double values[BATCH];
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
    for (int64_t first = 0; done && first < total; first += BATCH) {
        const int64_t count = lesser_count(BATCH, total - first);
        double values[BATCH];
        done = assay_tensor_read(&problem->out, first, count, values, error) &&
               assay_oracle_judge(oracle, first, count, values, judgement, error);
    }
    assay_oracle_free(oracle);
    return done;
}
