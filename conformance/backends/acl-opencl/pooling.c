/* The bindings of CLPoolingLayerKernel, with the borders that CLPoolingLayer gives it. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "conformance/backends/acl-opencl/binding.h"
#include "conformance/backends/common/geometry.h"

#define CHANNEL_VECTOR 8

static void define_bounds(Binding *binding, const assay_tensor *x, int32_t top, int32_t left) {
    define(binding, "MAX_WIDTH=%lld", (long long)x->shape[2] + left);
    define(binding, "MAX_HEIGHT=%lld", (long long)x->shape[1] + top);
}

static void bind_planes(const assay_problem *problem, Operand *in, Binding *binding) {
    const assay_pooling_params *params = problem->params;
    const assay_tensor *x = &problem->in[0], out = in_layout(problem, &problem->out);
    const int64_t height = pooling_window(problem, 0), width = pooling_window(problem, 1);
    const bool quantized = assay_type_is_quantized(x->type);
    const bool three = height == 3 && width == 3 && !quantized;
    const int64_t vector = three && params->stride[1] <= 3 ? 4 : 1;
    name_kernel(binding, "pooling_layer_%s",
                vector > 1  ? "optimized_3"
                : three     ? "3"
                : quantized ? "MxN_quantized_nchw"
                            : "MxN_nchw");
    define_bounds(binding, x, params->exclude_pad ? 0 : params->pad[0],
                  params->exclude_pad ? 0 : params->pad[2]);
    binding->out = add_operand(binding, &out, 3, vector);
    slide_over(in, binding->out, params->stride, params->pad,
               (vector - 1) * params->stride[1] + width, height);
    in->border = in->padding;
}

/* The kernel reads one row of border, before the first pixel, in place of every cell outside. */
static void bind_pixels(const assay_problem *problem, Operand *in, Binding *binding) {
    const assay_pooling_params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    name_kernel(binding, "pooling_layer_MxN%s_nhwc",
                assay_type_is_quantized(x->type) ? "_quantized" : "");
    define_bounds(binding, x, 0, 0);
    if (x->shape[0] > 1) {
        define(binding, "DST_DEPTH=%lld", (long long)problem->out.shape[1]);
    }
    binding->out = add_operand(binding, &problem->out, 4, CHANNEL_VECTOR);
    in->steps[1] = params->stride[1];
    in->steps[2] = params->stride[0];
    in->padding.top = in->border.top = 1;
}

static void define_window(const assay_problem *problem, Binding *binding) {
    const assay_pooling_params *params = problem->params;
    for (size_t axis = 0; axis < 2; axis++) {
        const char name = "YX"[axis];
        define(binding, "POOL_SIZE_%c=%lld", name,
               (long long)pooling_window(problem, (int32_t)axis));
        define(binding, "STRIDE_%c=%d", name, params->stride[axis]);
        define(binding, "PAD_%c=%d", name, params->pad[2 * axis]);
    }
    if (params->exclude_pad) {
        define(binding, "EXCLUDE_PADDING");
    }
}

static const char *pool(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_pooling_params *params = problem->params;
    const assay_tensor x = in_layout(problem, &problem->in[0]);
    const bool planar = problem->needs & ASSAY_CAN_NCHW, maximum = strcmp(function, "MAX") == 0;
    const bool quantized = assay_type_is_quantized(x.type);
    const bool padded = params->pad[0] || params->pad[1] || params->pad[2] || params->pad[3];
    if (is_clamped(params->clamp)) {
        return "the kernel fuses no activation";
    }
    if (quantized && !planar && !maximum && padded && !params->exclude_pad) {
        return "the library refuses a quantized NHWC average that counts padding";
    }
    const float initial = !maximum ? 0 : quantized ? (float)code_of(&x, -INFINITY) : -FLT_MAX;
    define(binding, "POOL_%s", function);
    define(binding, "DATA_TYPE=%s", cl_type(&x));
    define(binding, "ACC_DATA_TYPE=%s", cl_type(&x));
    define_real(binding, "INITIAL_VALUE", initial);
    define_window(problem, binding);
    if (!quantized) {
        /* The program also has f16 kernels, which must compile on a device without that type. */
        define(binding, "half=float -Dhalf2=float2 -Dhalf8=float8");
    } else if (!same_quantization(&x, &problem->out)) {
        define_quantization(binding, "IN1", &x);
        define_quantization(binding, "OUT", &problem->out);
    }
    Operand *in = add_operand(binding, &x, planar ? 3 : 4, planar ? 1 : CHANNEL_VECTOR);
    in->replicates = planar && maximum;
    in->constant = maximum || params->exclude_pad ? initial : (float)assay_tensor_zero(&x, 0);
    (planar ? bind_planes : bind_pixels)(problem, in, binding);
    binding->rounding = ASSAY_ROUND_FP32_ZERO_FIRST;
    return NULL;
}

#define WINDOWS                                                                                    \
    (ASSAY_CAN_CEIL | ASSAY_CAN_EXCLUDE_PAD | ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW |         \
     ASSAY_CAN_RESCALE | ASSAY_CAN_WIDE_SCALE)

const assay_kernel acl_pooling[] = {
    BOUND_ROW("max_pool", "f32 qu8 qs8", WINDOWS, pool, "MAX"),
    BOUND_ROW("avg_pool", "f32 qu8 qs8", WINDOWS, pool, "AVG"),
    BOUND_ROW("l2_pool", "f32", WINDOWS, pool, "L2"),
    {0},
};
