/* From tensors, scales and limits to the library's descriptors and attributes. */
#include <math.h>
#include <stdlib.h>

#include "conformance/backends/common/geometry.h"
#include "conformance/backends/onednn/adapter.h"

static const dnnl_data_type_t data_types[ASSAY_TYPE_COUNT] = {
    [ASSAY_F32] = dnnl_f32, [ASSAY_F16] = dnnl_f16, [ASSAY_BF16] = dnnl_bf16, [ASSAY_U8] = dnnl_u8,
    [ASSAY_S8] = dnnl_s8,   [ASSAY_S32] = dnnl_s32, [ASSAY_QU8] = dnnl_u8,    [ASSAY_QS8] = dnnl_s8,
};

void check(Plan *plan, const char *subject, dnnl_status_t status) {
    if (plan->status == dnnl_success) {
        plan->status = status;
        plan->failed = subject;
    }
}

const dnnl_memory_desc_t *add_argument(Plan *plan, int id, int32_t source, assay_tensor view) {
    Argument *argument = &plan->arguments[plan->argument_count++];
    *argument = (Argument){.id = id, .source = source};
    dnnl_dims_t shape = {0};
    dnnl_dims_t strides = {0};
    for (int32_t axis = 0; axis < view.rank; axis++) {
        shape[axis] = view.shape[axis];
        strides[axis] = element_stride(&view, axis);
    }
    check(plan, "strides",
          dnnl_memory_desc_init_by_strides(&argument->given, view.rank, shape,
                                           data_types[view.type], strides));
    argument->taken = argument->given;
    return &argument->taken;
}

const dnnl_memory_desc_t *add_constant(Plan *plan, int id, int32_t source, assay_tensor view,
                                       int32_t type, dnnl_format_tag_t layout) {
    Argument *argument = &plan->arguments[plan->argument_count];
    add_argument(plan, id, source, view);
    check(plan, "constants",
          dnnl_memory_desc_init_by_tag(&argument->taken, argument->given.ndims,
                                       argument->given.dims, data_types[type], layout));
    return &argument->taken;
}

const dnnl_memory_desc_t *add_data(Plan *plan, assay_tensor x, assay_tensor out) {
    for (int32_t axis = 0; axis < x.rank; axis++) {
        if (x.shape[axis] != out.shape[axis] ||
            (x.shape[axis] > 1 && x.strides[axis] != out.strides[axis])) {
            return NULL;
        }
    }
    add_argument(plan, DNNL_ARG_DST, OUTPUT, x);
    return add_argument(plan, DNNL_ARG_SRC, 0, x);
}

static void append_eltwise(Plan *plan, dnnl_alg_kind_t algorithm, double alpha, double beta) {
    check(plan, "post-operations",
          dnnl_post_ops_append_eltwise(plan->post_ops, 1, algorithm, (float)alpha, (float)beta));
}

void append_linear(Plan *plan, double factor, double offset) {
    if (factor != 1 || offset != 0) {
        append_eltwise(plan, dnnl_eltwise_linear, factor, offset);
    }
}

void append_clamp(Plan *plan, const float *limits, int32_t zero) {
    const double scale = scale_of(&plan->problem->out, 0);
    if (limits[0] > -INFINITY || limits[1] < INFINITY) {
        append_eltwise(plan, dnnl_eltwise_clip, limits[0] / scale + zero, limits[1] / scale + zero);
    }
}

float scale_of(const assay_tensor *tensor, int64_t channel) {
    return assay_type_is_quantized(tensor->type) ? assay_tensor_scale(tensor, channel) : 1;
}

void set_output_scales(Plan *plan, const assay_tensor *tensor, int32_t axis,
                       float (*ratio)(const assay_problem *problem, int64_t channel)) {
    const assay_quantization *q = &tensor->quantization;
    const int64_t count = q->channel_scales ? tensor->shape[q->channel_axis] : 1;
    float *scales = calloc((size_t)count, sizeof *scales);
    for (int64_t channel = 0; scales && channel < count; channel++) {
        scales[channel] = ratio(plan->problem, channel);
    }
    check(plan, "scales",
          scales ? dnnl_primitive_attr_set_output_scales(plan->attributes, count,
                                                         count > 1 ? 1 << axis : 0, scales)
                 : dnnl_out_of_memory);
    free(scales);
}

bool set_zero_point(Plan *plan, int id, const assay_tensor *tensor) {
    const assay_quantization *q = &tensor->quantization;
    const int32_t zero = assay_tensor_zero(tensor, 0);
    for (int64_t i = 0; q->channel_zeros && i < tensor->shape[q->channel_axis]; i++) {
        if (q->channel_zeros[i] != zero) {
            return false;
        }
    }
    if (zero != 0) {
        check(plan, "zero points",
              dnnl_primitive_attr_set_zero_points(plan->attributes, id, 1, 0, &zero));
    }
    return true;
}

float fixed_point_value(int32_t multiplier, int32_t shift) {
    return (float)ldexp(multiplier, -31 - shift);
}

const char *choose_primitive(Plan *plan, const void *operation, dnnl_status_t status) {
    check(plan, "shapes or parameters", status);
    check(plan, "post-operations",
          dnnl_primitive_attr_set_post_ops(plan->attributes, plan->post_ops));
    if (plan->status == dnnl_success) {
        check(plan, "types, layouts or attributes",
              dnnl_primitive_desc_create(&plan->primitive, operation, plan->attributes, engine,
                                         NULL));
    }
    return NULL;
}
