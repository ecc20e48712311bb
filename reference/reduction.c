#include "assay/reduction.h"

#include "reference/aggregate.h"
#include "reference/families.h"
#include "reference/groups.h"

typedef assay_reduction_params Params;

typedef struct {
    SettleAggregates settle;
    const char *clause;
    const char *quantized_clause;
    bool rescales; /* an output with a scale of its own is usual */
} Reduction;

static bool find_axes(const assay_problem *problem, uint32_t *axes, assay_error *error) {
    const Params *params = problem->params;
    *axes = params->axis_count ? 0 : 2 * last_axis(&problem->in[0]) - 1;
    bool valid = true;
    for (int32_t i = 0; valid && i < params->axis_count; i++) {
        valid = assay_add_axis(&problem->in[0], params->axes[i], axes, error);
    }
    return valid;
}

static uint32_t axes_of(const assay_problem *problem) {
    uint32_t axes;
    find_axes(problem, &axes, NULL);
    return axes;
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    uint32_t axes;
    const bool valid = find_axes(problem, &axes, error);
    out->rank = problem->in[0].rank;
    for (int32_t axis = 0; axis < out->rank; axis++) {
        out->shape[axis] = has_axis(axes, axis) ? 1 : problem->in[0].shape[axis];
    }
    return valid;
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const assay_tensor *x = &problem->in[0];
    assay_describe_groups(x, axes_of(problem), traits);
    if (!((const Reduction *)traits->op->details)->rescales) {
        traits->needs |= assay_rescale_need(&problem->out, x->quantization);
    } else if (assay_type_is_quantized(x->type)) {
        traits->needs |= wide_scale_need(
            (double)x->quantization.scale / problem->out.quantization.scale, 0x1p-8, 0x1p7);
    }
}

/* Aggregates the part of x that a run of outputs depends on. */
static void reduce(const assay_oracle *oracle, uint32_t axes, const int64_t *at, int64_t start,
                   int64_t count, Aggregates *all) {
    assay_tensor part = oracle->problem.in[0];
    part.data = assay_tensor_at(&part, at);
    for (int32_t axis = 0; axis < part.rank; axis++) {
        const int64_t outputs = axis == part.rank - 1 ? count : 1;
        part.shape[axis] = has_axis(axes, axis) ? part.shape[axis] : outputs;
    }
    const int64_t total = assay_tensor_count(&part);
    const int64_t most = BATCH / count * count;
    for (int64_t done = 0; done < total; done += most) {
        const int64_t length = lesser_count(most, total - done);
        PER_OUTPUT(double, x);
        load_range(&part, done, length, x);
        if (count == 1) {
            assay_aggregate_all(oracle, all, start, x, length);
        }
        for (int64_t k = 0; count > 1 && k < length; k += count) {
            assay_aggregate_each(oracle, all, start, x + k, count);
        }
    }
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    const Reduction *reduction = oracle->op->details;
    const uint32_t axes = axes_of(&oracle->problem);
    Aggregates all;
    assay_aggregates_start(&all, 0, count, (double)assay_group_size(&oracle->problem.in[0], axes),
                           oracle->quantized ? reduction->quantized_clause : reduction->clause);
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        reduce(oracle, axes, run.at, run.done, run.count, &all);
    }
    reduction->settle(oracle, &all, count, intervals);
}

static const assay_method method = {.shape = shape, .describe = describe, .evaluate = evaluate};

static const assay_field fields[] = {
    {.key = "axes",
     .help = "the axes to reduce, negative from the end; all by default",
     .kind = ASSAY_FIELD_LIST,
     .offset = offsetof(Params, axis_count),
     .count = ASSAY_MAX_RANK,
     .lowest = -ASSAY_MAX_RANK,
     .highest = ASSAY_MAX_RANK - 1},
    {0},
};

static const assay_role inputs[] = {{.name = "x"}, {0}};
static const Params defaults = {0};

#define FAMILY &assay_reduction_family, inputs

static const assay_operator operators[] = {
    {"reduce_sum", "the sum along some axes", FAMILY, "f32 f16 bf16 s32 qu8 qs8", "axes", &defaults,
     &method, &(const Reduction){assay_settle_sums, "RED-2", "RED-3", true}},
    {"reduce_mean", "the mean along some axes", FAMILY, "f32 f16 bf16 qu8 qs8", "axes", &defaults,
     &method, &(const Reduction){assay_settle_means, "RED-4", "RED-5", true}},
    {"reduce_max", "the largest element along some axes", FAMILY, "f32 f16 bf16 s32 qu8 qs8",
     "axes", &defaults, &method, &(const Reduction){assay_settle_maxima, "RED-6", "RED-6", false}},
    {0},
};

const assay_family assay_reduction_family = {"reduction", sizeof(Params), fields, operators};
