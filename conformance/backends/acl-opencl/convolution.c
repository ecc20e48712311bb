/* The bindings of CLDirectConvolutionLayerKernel and CLDepthwiseConvolutionLayer3x3NCHWKernel. Every
 * image is laid out as NCHW for them. */
#include <math.h>

#include "assay/linear.h"
#include "conformance/backends/acl-opencl/binding.h"
#include "conformance/backends/common/restride.h"

#define DIRECT_VECTOR 8
#define DEPTHWISE_VECTOR_BYTES 8
#define LONGEST_SHIFT 31

/* A fixed-point case gives its multiplier to the kernel itself. */
static void define_multiplier(const assay_problem *problem, Binding *binding) {
    const assay_linear_params *params = problem->params;
    const float product = problem->in[0].quantization.scale * problem->in[1].quantization.scale;
    int exponent = 0;
    const float fraction = frexpf(product / problem->out.quantization.scale, &exponent);
    const bool vanishes = -exponent > LONGEST_SHIFT;
    define(binding, "OUTPUT_MULTIPLIER=%.0f",
           params->multiplier ? params->multiplier : ldexp(vanishes ? 0 : fraction, 31));
    define(binding, "OUTPUT_SHIFT=%d",
           params->multiplier ? params->shift
           : vanishes         ? 0
                              : -exponent);
    binding->rounding = ASSAY_ROUND_DOUBLE;
}

/* Each work-item reads `read` and writes `written` elements, as rows by columns. */
static void add_images(const assay_problem *problem, const assay_tensor *weights,
                       const int64_t *read, const int64_t *written, Binding *binding) {
    const assay_linear_params *params = problem->params;
    const assay_tensor x = with_last_axis_at(&problem->in[0], 1);
    const assay_tensor out = with_last_axis_at(&problem->out, 1);
    Operand *in = add_operand(binding, &x, 3, 1);
    binding->out = add_operand(binding, &out, 3, written[1]);
    binding->out->steps[1] = written[0];
    binding->out->padding.bottom = (int32_t)(items_on(binding->out, 1) * written[0] - out.shape[2]);
    slide_over(in, binding->out, params->stride, params->pad, read[1], read[0]);
    in->constant = assay_tensor_zero(&x, 0);
    Operand *filter = add_operand(binding, weights, 3, 1);
    filter->whole = true;
    filter->steps[0] = filter->steps[1] = 0;
    define(binding, "DATA_TYPE=%s", cl_type(&x));
}

static void add_bias(const assay_problem *problem, Binding *binding) {
    if (problem->in[2].type != ASSAY_ABSENT) {
        define(binding, "HAS_BIAS");
        add_operand(binding, &problem->in[2], 1, 1)->whole = true;
    }
}

static const char *direct(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_linear_params *params = problem->params;
    const assay_tensor *x = &problem->in[0], w = with_last_axis_at(&problem->in[1], 1);
    const int32_t size = (int32_t)w.shape[3], stride = params->stride[1];
    const bool quantized = assay_type_is_quantized(x->type);
    if (w.shape[2] != size || (size != 1 && size != 3 && size != 5)) {
        return "only the 1x1, 3x3 and 5x5 kernels are bound";
    }
    if (stride > (size == 1 ? 3 : 2)) {
        return "the library refuses a stride along the width over 2, or 3 for 1x1";
    }
    if (is_clamped(params->clamp)) {
        return "the kernel fuses no activation";
    }
    const int64_t columns[][3] = {{8, 16, quantized ? 28 : 22}, {10, 17}, {12, 20}};
    add_images(problem, &w, (const int64_t[]){size, columns[size / 2][stride - 1]},
               (const int64_t[]){1, DIRECT_VECTOR}, binding);
    add_bias(problem, binding);
    define(binding, "DATA_SIZE=%d", 8 * assay_type_size(x->type));
    define(binding, "WEIGHTS_DEPTH=%lld", (long long)w.shape[1]);
    define(binding, "STRIDE_X=%d", stride);
    binding->scalars[binding->scalar_count++].integer =
        (cl_int)packed_like(&w, (assay_padding){0}).strides[0];
    if (!quantized) {
        name_kernel(binding, "%s%dx%d", function, size, size);
        define(binding, "DATA_TYPE_PROMOTED=%s", cl_type(x));
        return NULL;
    }
    name_kernel(binding, "%s_quantized", function);
    define(binding, "KERNEL_SIZE=%d", size);
    define_multiplier(problem, binding);
    binding->scalars[binding->scalar_count++].integer = -x->quantization.zero;
    binding->scalars[binding->scalar_count++].integer = -w.quantization.zero;
    binding->scalars[binding->scalar_count++].integer = problem->out.quantization.zero;
    return NULL;
}

static void bind_depthwise_codes(const assay_problem *problem, Binding *binding) {
    const assay_linear_params *params = problem->params;
    const assay_tensor *x = &problem->in[0], *w = &problem->in[1], *out = &problem->out;
    name_kernel(binding, "dwc_3x3_native_quantized8_nchw");
    define(binding, "CONV_STRIDE_Y=%d", params->stride[0]);
    define(binding, "INPUT_OFFSET=%d", -x->quantization.zero);
    define(binding, "WEIGHTS_OFFSET=%d", -w->quantization.zero);
    define(binding, "OUTPUT_OFFSET=%d", out->quantization.zero);
    define(binding, "K_OFFSET=%d", 9 * x->quantization.zero * w->quantization.zero);
    define(binding, "WEIGHTS_TYPE=%s", cl_type(w));
    define(binding, "WEIGHTS_PROMOTED_TYPE=%s", w->type == ASSAY_QU8 ? "ushort" : "short");
    define_multiplier(problem, binding);
    if (is_clamped(params->clamp)) {
        define(binding, "ACTIVATION_TYPE=lu_brelu");
        define(binding, "A_VAL=%d", code_of(out, params->clamp[1]));
        define(binding, "B_VAL=%d", code_of(out, params->clamp[0]));
        define(binding, "CONST_0=%d", out->quantization.zero);
    }
    /* The kernel reads its vectors of multipliers and shifts only for scales per channel. */
    static int32_t unread;
    const assay_tensor vector = {.data = &unread, .type = ASSAY_S32, .rank = 1, .shape = {1}};
    add_operand(binding, &vector, 1, 1);
    add_operand(binding, &vector, 1, 1);
}

static const char *depthwise(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_linear_params *params = problem->params;
    const assay_tensor *x = &problem->in[0], w = with_last_axis_at(&problem->in[1], 0);
    const int32_t *stride = params->stride, *dilation = params->dilation;
    if (w.shape[1] != 3 || w.shape[2] != 3) {
        return "only the 3x3 kernels are bound";
    }
    if (stride[1] > 3) {
        return "the library refuses a stride along the width over 3";
    }
    const bool quantized = assay_type_is_quantized(x->type);
    const int64_t written[] = {quantized && stride[0] == 1 && dilation[0] == 1 ? 2 : 1,
                               DEPTHWISE_VECTOR_BYTES / assay_type_size(x->type)};
    const int64_t read[] = {written[0] + 2L * dilation[0],
                            (written[1] - 1) * stride[1] + 2L * dilation[1] + 1 + (stride[1] > 1)};
    add_images(problem, &w, read, written, binding);
    define(binding, "DST_CHANNELS=%lld", (long long)w.shape[0]);
    define(binding, "DEPTH_MULTIPLIER=%lld", (long long)(w.shape[0] / x->shape[3]));
    define(binding, "CONV_STRIDE_X=%d", stride[1]);
    define(binding, "DILATION_X=%d", dilation[1]);
    define(binding, "DILATION_Y=%d", dilation[0]);
    if (quantized) {
        bind_depthwise_codes(problem, binding);
    } else {
        name_kernel(binding, "%s", function);
        define(binding, "IS_F32");
        define(binding, "VEC_SIZE=%lld", (long long)written[1]);
    }
    if (!quantized && !is_clamped(params->clamp)) {
        define(binding, "ACTIVATION_TYPE=identity");
    }
    add_bias(problem, binding);
    return quantized ? NULL : define_clamp(binding, &problem->out, params->clamp);
}

#define FILTERS                                                                                    \
    (ASSAY_CAN_WIDE_PAD | ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_FIXED_POINT | ASSAY_CAN_ONE_VALUE |     \
     ASSAY_CAN_OFFSET_WEIGHTS)

const assay_kernel acl_convolutions[] = {
    BOUND_ROW("conv2d", "f32 qu8 qs8", FILTERS, direct, "direct_convolution"),
    BOUND_ROW("depthwise_conv2d", "f32 qu8 qs8", FILTERS | ASSAY_CAN_DILATION, depthwise,
              "depthwise_convolution_3x3"),
    {0},
};
