/* Blocks change the width of elements, so what is left here is between binary32 and 32-bit integers. */
#include "assay/conversion.h"

#include "conformance/backends/simd/kernels/blocks.h"

typedef assay_conversion_params Params;

typedef struct {
    float scale;
    uint32_t zero;  /* of the input */
    Limits limits;  /* of codes */
    int32_t lowest; /* of integers */
    int32_t highest;
} Conversion;

typedef Vector (*Convert)(Vector x, const Conversion *conversion);

static ASSAY_INLINE Vector quantize(Vector x, const Conversion *conversion) {
    const Floats steps = choose(is_number(x.reals), x.reals / conversion->scale, splat(0));
    return finished(ASSAY_QU8, steps, conversion->limits);
}

static ASSAY_INLINE Vector dequantize(Vector x, const Conversion *conversion) {
    return (Vector){.reals = to_floats(x.codes - conversion->zero) * conversion->scale};
}

static ASSAY_INLINE Vector requantize(Vector x, const Conversion *conversion) {
    return finished(ASSAY_QU8, dequantize(x, conversion).reals, conversion->limits);
}

static ASSAY_INLINE Vector unchanged(Vector x, const Conversion *conversion) {
    (void)conversion;
    return x;
}

static ASSAY_INLINE Vector integer_to_integer(Vector x, const Conversion *conversion) {
    return (Vector){.codes = limited_integers(x.codes, conversion->lowest, conversion->highest)};
}

/* The largest s32 is no binary32, so it is put in after the conversion. */
static ASSAY_INLINE Vector float_to_integer(Vector x, const Conversion *conversion) {
    const Floats inside = choose(x.reals < 0x1p31F, at_least(x.reals, splat(-0x1p31F)), splat(0));
    x.codes = choose_words(x.reals >= 0x1p31F, splat_word(INT32_MAX), truncated(inside));
    return integer_to_integer(x, conversion);
}

static ASSAY_INLINE void convert(const assay_problem *problem, Convert function,
                                 Conversion conversion) {
    Blocks blocks;
    for (Block block = first_block(&blocks, problem, false); block.vectors;
         block = next_block(&blocks)) {
        for (int64_t i = 0; i < block.vectors; i++) {
            set_vector(block.out, i, function(vector_at(block.x, i), &conversion));
        }
    }
}

static ASSAY_INLINE void from_floats(const assay_problem *problem, Convert function) {
    convert(problem, function,
            (Conversion){.scale = problem->out.quantization.scale,
                         .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

static void keep_channel(assay_tensor *tensor, int64_t channel) {
    tensor->data = (char *)tensor->data + channel * tensor->strides[0];
    tensor->shape[0] = 1;
}

/* CVT-5: each channel is a problem of its own. */
static ASSAY_INLINE void by_channel(const assay_problem *problem, Convert function) {
    const assay_tensor *x = &problem->in[0];
    const bool has_channels = x->quantization.channel_scales || x->quantization.channel_zeros;
    for (int64_t channel = 0; channel < (has_channels ? x->shape[0] : 1); channel++) {
        assay_problem part = *problem;
        if (has_channels) {
            keep_channel(&part.in[0], channel);
            keep_channel(&part.out, channel);
        }
        convert(&part, function,
                (Conversion){.scale = assay_tensor_scale(x, channel),
                             .zero = (uint32_t)assay_tensor_zero(x, channel)});
    }
}

/* CVT-6 and CVT-7 */
static ASSAY_INLINE void between_scales(const assay_problem *problem, Convert function) {
    const Params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    const float from = x->type == ASSAY_S32 ? 1 : x->quantization.scale;
    convert(problem, function,
            (Conversion){.scale = params->multiplier
                                      ? fixed_point_scale(params->multiplier, params->shift)
                                      : scale_ratio(from, 1, problem->out.quantization.scale, 1),
                         .zero = (uint32_t)assay_tensor_zero(x, 0),
                         .limits = limits_of(&problem->out, -INFINITY, INFINITY)});
}

STATELESS_KERNEL(quantize, from_floats);
STATELESS_KERNEL(dequantize, by_channel);
STATELESS_KERNEL(requantize, between_scales);

/* Storing wraps, so `wrap` only has the limits of s32. */
static const char *run_cast(assay_call *call) {
    const assay_problem *problem = &call->problem;
    const bool is_from_float = assay_type_is_float(problem->in[0].type);
    const bool wraps = ((const Params *)problem->params)->overflow == ASSAY_WRAP;
    const int32_t range = wraps ? ASSAY_S32 : problem->out.type;
    const Conversion conversion = {
        .scale = 1, .lowest = lowest_of(range), .highest = highest_of(range)};
    if (assay_type_is_float(problem->out.type)) {
        is_from_float ? convert(problem, unchanged, conversion)
                      : convert(problem, dequantize, conversion);
    } else {
        is_from_float ? convert(problem, float_to_integer, conversion)
                      : convert(problem, integer_to_integer, conversion);
    }
    return NULL;
}

static const assay_steps cast_steps = {.describe = describe, .run = run_cast};

#define TO_FLOATS(from) from "->f32 " from "->f16 " from "->bf16 "
#define TO_CODES(from) from "->qu8 " from "->qs8 " from "->qs16 "
#define TO_INTEGERS(from) from "->u8 " from "->s8 " from "->s16 " from "->s32 "
#define TO_NUMBERS(from) TO_FLOATS(from) TO_INTEGERS(from)
#define FROM_FLOATS(to) to("f32") to("f16") to("bf16")
#define FROM_CODES(to) to("qu8") to("qs8") to("qs16")
#define FROM_INTEGERS(to) to("u8") to("s8") to("s16") to("s32")

const assay_kernel IN_ISA(conversion)[] = {
    KERNEL_ROW("quantize", FROM_FLOATS(TO_CODES), quantize),
    KERNEL_ROW("dequantize", FROM_CODES(TO_FLOATS), dequantize),
    KERNEL_ROW("requantize", FROM_CODES(TO_CODES) TO_CODES("s32") "qu8 qs8 qs16", requantize),
    KERNEL_ROW("cast", FROM_FLOATS(TO_NUMBERS) FROM_INTEGERS(TO_NUMBERS), cast),
    {0},
};
