/* Conversions and movement: the reorder and shuffle primitives. */
#include "assay/conversion.h"
#include "assay/movement.h"
#include "conformance/backends/onednn/adapter.h"

static const char *reorder(Plan *plan, assay_tensor from, assay_tensor to) {
    const dnnl_memory_desc_t *source = add_argument(plan, DNNL_ARG_FROM, 0, from);
    const dnnl_memory_desc_t *target = add_argument(plan, DNNL_ARG_TO, OUTPUT, to);
    if (plan->status == dnnl_success) {
        check(plan, "types, layouts or attributes",
              dnnl_reorder_primitive_desc_create(&plan->primitive, source, engine, target, engine,
                                                 plan->attributes));
    }
    return NULL;
}

static float output_scale(const assay_problem *problem, int64_t channel) {
    const assay_conversion_params *params = problem->params;
    return params->multiplier ? fixed_point_value(params->multiplier, params->shift)
                              : scale_of(&problem->in[0], channel) / scale_of(&problem->out, 0);
}

static const char *convert(Plan *plan) {
    const assay_tensor *x = &plan->problem->in[0];
    const assay_tensor *out = &plan->problem->out;
    set_output_scales(plan, x, x->quantization.channel_axis, output_scale);
    return set_zero_point(plan, DNNL_ARG_FROM, x) && set_zero_point(plan, DNNL_ARG_TO, out)
               ? reorder(plan, *x, *out)
               : ONE_ZERO_POINT;
}

static const char *cast(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_conversion_params *params = problem->params;
    return params->overflow == ASSAY_WRAP && !assay_type_is_float(problem->out.type)
               ? NO_WRAP
               : reorder(plan, problem->in[0], problem->out);
}

static const char *copy(Plan *plan) {
    assay_tensor corner = plan->problem->out;
    const assay_tensor x = with_rank(&plan->problem->in[0], corner.rank);
    for (int32_t axis = 0; axis < x.rank; axis++) {
        corner.shape[axis] = x.shape[axis];
    }
    return reorder(plan, x, corner);
}

static const char *transpose(Plan *plan) {
    const assay_tensor *x = &plan->problem->in[0];
    const assay_movement_params *params = plan->problem->params;
    int32_t order[ASSAY_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < x->rank; axis++) {
        order[axis] = params->perm.length ? params->perm.values[axis] : x->rank - 1 - axis;
    }
    return reorder(plan, permuted(x, order), plan->problem->out);
}

static const char *shuffle(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_movement_params *params = problem->params;
    const assay_tensor x = channels_second(&problem->in[0]);
    const dnnl_memory_desc_t *data = add_data(plan, x, channels_second(&problem->out));
    if (!data) {
        return ONE_LAYOUT;
    }
    dnnl_shuffle_desc_t operation;
    return choose_primitive(plan, &operation,
                            dnnl_shuffle_forward_desc_init(&operation, dnnl_forward_inference, data,
                                                           1, x.shape[1] / params->groups));
}

#define UNARY(plan) BOUND(plan, dnnl_alg_kind_undef)
#define SCALED (LAYOUTS | ASSAY_CAN_WIDE_SCALE | ASSAY_CAN_FIXED_POINT | ASSAY_CAN_PER_CHANNEL)
#define TO_CODES(type) type "->qu8 " type "->qs8 "
#define TO_FLOATS(type) type "->f32 " type "->f16 " type "->bf16 "
#define ELEMENTS "f32 f16 bf16 u8 s8 s32 qu8 qs8"
/* A reorder rounds a float to the nearest integer, so it is no cast to one. */
#define CASTS                                                                                      \
    "f32->f16 f32->bf16 f16->f32 f16->bf16 bf16->f32 bf16->f16 u8->s8 u8->s32 s8->u8 s8->s32 "     \
    "s32->u8 s32->s8 " TO_FLOATS("u8") TO_FLOATS("s8") TO_FLOATS("s32")

const assay_kernel reorder_kernels[] = {
    {"quantize", TO_CODES("f32") TO_CODES("f16") TO_CODES("bf16"), SCALED, UNARY(convert)},
    {"dequantize", TO_FLOATS("qu8") TO_FLOATS("qs8"), SCALED, UNARY(convert)},
    {"requantize", TO_CODES("s32") "qu8 qs8 qu8->qs8 qs8->qu8", SCALED, UNARY(convert)},
    {"cast", CASTS, LAYOUTS, UNARY(cast)},
    {"copy", ELEMENTS, LAYOUTS | ASSAY_CAN_LARGER_OUT, UNARY(copy)},
    {"transpose", ELEMENTS, LAYOUTS, UNARY(transpose)},
    {"channel_shuffle", ELEMENTS, LAYOUTS, UNARY(shuffle)},
    {0},
};
