/* Packed weights. A *strip* serves one vector of output channels: it holds their biases, their
 * multipliers, and a vector for each step of the sum. A step is one float, or two 16-bit codes less
 * their zero point. */
#ifndef SIMD_WEIGHTS_H
#define SIMD_WEIGHTS_H

#include <stdlib.h>

#include "assay/linear.h"
#include "conformance/backends/simd/kernels/elements.h"

enum {
    X,
    W,
    BIAS
};

enum {
    STRIP_BIAS,
    STRIP_SCALE,
    STRIP_OFFSET, /* see narrow_strip() */
    STRIP_STEPS
};

/* How an operator's output channels divide into groups. */
typedef struct {
    int64_t count;
    int64_t channels;     /* in each group */
    int64_t group_step;   /* from the first channel of one group to that of the next */
    int64_t channel_step; /* between the channels of a group */
} Groups;

typedef struct {
    Groups groups;
    int64_t window[2];
    int64_t depth;    /* the input channels of a group */
    int64_t per_step; /* terms */
    int64_t steps;
    bool is_narrow;
    Vector *strips;
} Weights;

static inline int64_t strip_length(const Weights *weights) {
    return STRIP_STEPS + weights->steps;
}

/* The strip that starts at a channel of a group. */
static inline Vector *strip_at(const Weights *weights, int64_t group, int64_t channel) {
    const int64_t index = group * divide_up(weights->groups.channels, LANES) + channel / LANES;
    return weights->strips + index * strip_length(weights);
}

/* The channels of a group, from a run of all channels. */
static inline Run group_run(const Groups *groups, Run all, int64_t group) {
    return (Run){run_from(all, group * groups->group_step).data, all.stride * groups->channel_step};
}

/* `w` has the axes height, width, input channel and output channel. */
static inline bool allocate_weights(Weights *weights, const assay_tensor *w, Groups groups,
                                    int64_t per_step) {
    const int64_t steps = divide_up(w->shape[0] * w->shape[1] * w->shape[2], per_step);
    *weights =
        (Weights){groups, {w->shape[0], w->shape[1]}, w->shape[2], per_step, steps, false, NULL};
    size_t size;
    if (!__builtin_mul_overflow(groups.count * divide_up(groups.channels, LANES),
                                strip_length(weights) * (int64_t)sizeof(Vector), &size)) {
        weights->strips = aligned_alloc(sizeof(Vector), size);
    }
    return weights->strips != NULL;
}

/* LIN-5 and LIN-6 */
static inline float channel_scale(const assay_problem *problem, int64_t channel) {
    const assay_linear_params *params = problem->params;
    if (params->multiplier) {
        return fixed_point_scale(params->multiplier, params->shift);
    }
    return scale_ratio(problem->in[X].quantization.scale,
                       assay_tensor_scale(&problem->in[W], channel),
                       problem->out.quantization.scale, 1);
}

/* Two codes in each lane, in the order in which a row of 16-bit inputs has them in memory. */
static ASSAY_INLINE Words code_in_half(Words codes, int64_t half) {
    const bool is_low = (half == 0) == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return is_low ? codes & UINT16_MAX : codes << 16;
}

/* Weights that each run reads once are limited by the speed of memory. Their codes go back to 8 bits,
 * by way of an offset that makes them unsigned. */
static inline void narrow_strip(Vector *strip, int64_t steps, Words offsets) {
    strip[STRIP_OFFSET].codes = offsets | offsets << 16;
    for (int64_t step = 0; step < steps; step++) {
        const BytePairs bytes = __builtin_convertvector(
            (ShortPairs)strip[STRIP_STEPS + step].codes + (ShortPairs)strip[STRIP_OFFSET].codes,
            BytePairs);
        memcpy((char *)(strip + STRIP_STEPS) + step * sizeof bytes, &bytes, sizeof bytes);
    }
}

static ASSAY_INLINE Vector step_of(const Vector *strip, int64_t step, bool is_narrow) {
    if (!is_narrow) {
        return strip[STRIP_STEPS + step];
    }
    const Run bytes = {(char *)(strip + STRIP_STEPS), 1};
    return (Vector){.codes =
                        (Words)(load_pairs(ASSAY_U8, run_from(bytes, step * 2 * LANES), 2 * LANES) -
                                (ShortPairs)strip[STRIP_OFFSET].codes)};
}

static ASSAY_INLINE void pack_strip(int32_t type, const Weights *weights,
                                    const assay_problem *problem, const assay_tensor *w,
                                    int64_t group, int64_t channel) {
    const Groups *groups = &weights->groups;
    const int64_t count = lesser(LANES, groups->channels - channel);
    Vector *strip = strip_at(weights, group, channel);
    memset(strip, 0, STRIP_STEPS * sizeof *strip);
    const assay_tensor *bias = &problem->in[BIAS];
    if (bias->type != ASSAY_ABSENT) {
        const Run biases = group_run(groups, (Run){bias->data, bias->strides[0]}, group);
        strip[STRIP_BIAS] = load(bias->type, run_from(biases, channel), count);
    }
    Words zeros = {0};
    for (int64_t lane = 0; assay_type_is_quantized(type) && lane < count; lane++) {
        const int64_t own = group * groups->group_step + (channel + lane) * groups->channel_step;
        strip[STRIP_SCALE].reals[lane] = channel_scale(problem, own);
        zeros[lane] = (uint32_t)assay_tensor_zero(&problem->in[W], own);
    }
    const int64_t depth = w->shape[2];
    const int64_t depth_stride = w->strides[2];
    const bool in_pairs = weights->per_step == 2;
    Vector *steps = strip + STRIP_STEPS;
    int64_t term = 0;
    for (int64_t cell = 0; cell < w->shape[0] * w->shape[1]; cell++) {
        const Run all = pixel_run(w, cell / w->shape[1], cell % w->shape[1], 0);
        const Run first = run_from(group_run(groups, all, group), channel);
        for (int64_t c = 0; c < depth; c++, term++) {
            const Vector values =
                load(type, (Run){first.data + c * depth_stride, first.stride}, count);
            if (assay_type_is_float(type)) {
                steps[term] = values;
            } else if (!in_pairs) {
                steps[term].codes = (values.codes - zeros) & UINT16_MAX;
            } else if (term % 2 == 0) {
                steps[term / 2].codes = code_in_half(values.codes - zeros, 0);
            } else {
                steps[term / 2].codes |= code_in_half(values.codes - zeros, 1);
            }
        }
    }
    if (assay_type_is_quantized(type) && weights->is_narrow) {
        narrow_strip(strip, weights->steps, zeros - (uint32_t)lowest_of(type));
    }
}

static inline void pack_weights(const Weights *weights, const assay_problem *problem,
                                const assay_tensor *w) {
    for (int64_t group = 0; group < weights->groups.count; group++) {
        for (int64_t channel = 0; channel < weights->groups.channels; channel += LANES) {
            WITH_TYPE(w->type, pack_strip, weights, problem, w, group, channel);
        }
    }
}

/* Adds one step to a sum. */
static ASSAY_INLINE Vector accumulate(int32_t type, Vector sum, Vector x, Vector w) {
    return assay_type_is_float(type)
               ? (Vector){.reals = multiply_add(x.reals, w.reals, sum.reals)}
               : (Vector){.codes = multiply_add_pairs(x.codes, w.codes, sum.codes)};
}

/* `type` is that of the output. */
static ASSAY_INLINE void store_sum(int32_t type, Run run, int64_t count, Vector sum,
                                   const Vector *strip, Limits limits) {
    if (assay_type_is_float(type)) {
        sum = finished(type, sum.reals, limits);
    } else if (type != ASSAY_S32) {
        sum = finished(type, to_floats(sum.codes) * strip[STRIP_SCALE].reals, limits);
    }
    store(type, run, count, sum);
}

#endif
