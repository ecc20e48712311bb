#include "conformance/faults/facts.h"

#include <math.h>
#include <stddef.h>

#include "assay/assay.h"
#include "conformance/faults/work.h"

typedef struct {
    const char *key;
    int32_t position;
    size_t member;
} Source;

#define AT(member) offsetof(Settings, member)

static const Source sources[] = {
    {"window", 0, AT(window_h)},
    {"window", 1, AT(window_w)},
    {"stride", 0, AT(stride_h)},
    {"stride", 1, AT(stride_w)},
    {"dilation", 0, AT(dilation_h)},
    {"dilation", 1, AT(dilation_w)},
    {"pad", 0, AT(top)},
    {"pad", 1, AT(bottom)},
    {"pad", 2, AT(left)},
    {"pad", 3, AT(right)},
    {"adjust", 0, AT(adjust_h)},
    {"adjust", 1, AT(adjust_w)},
    {"groups", 0, AT(groups)},
    {"global", 0, AT(global)},
    {"ceil", 0, AT(ceil)},
    {"exclude_pad", 0, AT(exclude_pad)},
    {"multiplier", 0, AT(multiplier)},
    {"shift", 0, AT(shift)},
    {"overflow", 0, AT(overflow)},
    {"round", 0, AT(round)},
    {"block", 0, AT(block)},
    {"norm", 0, AT(norm)},
    {"range", 0, AT(range)},
    {"region", 0, AT(region)},
    {"size", 0, AT(size)},
    {"scaled", 0, AT(scaled)},
    {"axis", 0, AT(axis)},
    {"alpha", 0, AT(alpha)},
    {"beta", 0, AT(beta)},
    {"min", 0, AT(min)},
    {"max", 0, AT(max)},
    {"epsilon", 0, AT(epsilon)},
    {"scale", 0, AT(scale)},
    {"clamp", 0, AT(low)},
    {"clamp", 1, AT(high)},
};

View view_of(const assay_tensor *tensor) {
    if (tensor->type == ASSAY_ABSENT) {
        return (View){0};
    }
    return (View){.n = extent(tensor, AXIS_N),
                  .h = extent(tensor, AXIS_H),
                  .w = extent(tensor, AXIS_W),
                  .c = extent(tensor, AXIS_C),
                  .rank = tensor->rank,
                  .count = assay_tensor_count(tensor),
                  .span = assay_tensor_span(tensor),
                  .address = (int64_t)((uintptr_t)tensor->data & INT64_MAX),
                  .zero = assay_tensor_zero(tensor, 0),
                  .scale = assay_tensor_scale(tensor, 0),
                  .per_channel = tensor->quantization.channel_scales != NULL,
                  .dense = assay_tensor_is_dense(tensor)};
}

static int64_t reduced_axes(const assay_reduction_params *params, int32_t rank) {
    int64_t axes = params->axis_count ? 0 : (1 << rank) - 1;
    for (int32_t i = 0; i < params->axis_count; i++) {
        axes |= 1 << (rank - 1 - (params->axes[i] + rank) % rank);
    }
    return axes;
}

static Settings settings_of(const assay_problem *problem) {
    assay_traits traits = {.op = assay_operator_named(problem->op)};
    assay_problem_check(problem, &traits, NULL);
    Settings p = {.low = -INFINITY,
                  .high = INFINITY,
                  .terms = traits.terms,
                  .threads = problem->threads,
                  .nchw = problem->needs & ASSAY_CAN_NCHW,
                  .inplace = problem->needs & ASSAY_CAN_INPLACE};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const assay_field *field = assay_operator_field(traits.op, sources[i].key);
        void *member = (char *)&p + sources[i].member;
        if (field && field->kind == ASSAY_FIELD_REAL) {
            *(double *)member = assay_field_value(field, problem->params, sources[i].position);
        } else if (field) {
            *(int64_t *)member =
                (int64_t)assay_field_value(field, problem->params, sources[i].position);
        }
    }
    const int32_t rank = problem->in[0].rank;
    p.reduced = assay_operator_field(traits.op, "axes") ? reduced_axes(problem->params, rank) : 0;
    p.axis = rank - 1 - (p.axis + rank) % rank;
    p.padded = p.top || p.bottom || p.left || p.right;
    p.clamped = isfinite(p.low) || isfinite(p.high);
    if (p.global) {
        p.window_h = extent(&problem->in[0], AXIS_H);
        p.window_w = extent(&problem->in[0], AXIS_W);
    }
    return p;
}

Facts facts_of(const assay_problem *problem) {
    return (Facts){.x = view_of(&problem->in[ON_X]),
                   .y = view_of(&problem->in[ON_Y]),
                   .bias = view_of(&problem->in[ON_BIAS]),
                   .out = view_of(&problem->out),
                   .p = settings_of(problem)};
}

void facts_move(Facts *facts, const assay_problem *problem, int64_t index) {
    const View *out = &facts->out;
    facts->at = (Position){.n = index / (out->c * out->w * out->h) % out->n,
                           .h = index / (out->c * out->w) % out->h,
                           .w = index / out->c % out->w,
                           .c = index % out->c,
                           .index = index};
    facts->x.value = broadcast_element(&problem->in[ON_X], &problem->out, index);
    facts->y.value = broadcast_element(&problem->in[ON_Y], &problem->out, index);
    facts->out.value = element(&problem->out, index);
}
