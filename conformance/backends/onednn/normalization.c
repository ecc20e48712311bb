/* lrn, softmax and the norms. */
#include "assay/normalization.h"

#include "conformance/backends/onednn/adapter.h"

/* The library's window spans every axis after the channels, so for a window along the width the
 * rows join the batch. The view has no axes if they cannot. */
static assay_tensor lrn_view(const assay_tensor *image, int32_t region) {
    assay_tensor view = *image;
    if (region == ASSAY_LRN_IN_MAP_1D) {
        const int32_t rows = image->shape[1] > 1 ? 1 : 0;
        if (rows && image->shape[0] > 1 &&
            image->strides[0] != image->shape[1] * image->strides[1]) {
            return (assay_tensor){0};
        }
        view = permuted(image, (const int32_t[]){rows, 2, 3, 1 - rows});
        view.rank = 3;
        view.shape[0] = image->shape[0] * image->shape[1];
    }
    return channels_second(&view);
}

static const char *lrn(Plan *plan) {
    const assay_normalization_params *params = plan->problem->params;
    const assay_tensor x = lrn_view(&plan->problem->in[0], params->region);
    const assay_tensor out = lrn_view(&plan->problem->out, params->region);
    if (!x.rank || !out.rank) {
        return "oneDNN's lrn along the width takes evenly spaced rows";
    }
    const dnnl_memory_desc_t *data = add_data(plan, x, out);
    if (!data) {
        return ONE_LAYOUT;
    }
    /* The library always divides alpha by the window's cells. */
    const float side = (float)params->size;
    const float cells = params->region == ASSAY_LRN_IN_MAP_2D ? side * side : side;
    dnnl_lrn_desc_t operation;
    const dnnl_status_t status = dnnl_lrn_forward_desc_init(
        &operation, dnnl_forward_inference,
        params->region == ASSAY_LRN_CROSS_MAP ? dnnl_lrn_across_channels : dnnl_lrn_within_channel,
        data, params->size, params->scaled ? params->alpha : params->alpha * cells, params->beta,
        params->kappa);
    return choose_primitive(plan, &operation, status);
}

static float output_reciprocal(const assay_problem *problem, int64_t channel) {
    return 1 / scale_of(&problem->out, channel);
}

static const char *softmax(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_normalization_params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    if (params->beta * scale_of(x, 0) != 1 || assay_tensor_zero(&problem->out, 0)) {
        return "oneDNN's softmax has no factor for its input, and no zero point for its output";
    }
    set_output_scales(plan, &problem->out, 0, output_reciprocal);
    dnnl_softmax_v2_desc_t operation;
    const dnnl_status_t status = dnnl_softmax_v2_forward_desc_init(
        &operation, dnnl_forward_inference, plan->algorithm,
        add_argument(plan, DNNL_ARG_SRC, 0, *x),
        add_argument(plan, DNNL_ARG_DST, OUTPUT, problem->out), (params->axis + x->rank) % x->rank);
    return choose_primitive(plan, &operation, status);
}

/* Adds the inputs after `x`, which the library takes in f32 only. Returns the flags that name them. */
static unsigned add_factors(Plan *plan) {
    static const struct {
        int id;
        unsigned flag;
    } factors[ASSAY_MAX_INPUTS] = {
        [1] = {DNNL_ARG_SCALE, dnnl_use_scale},
        [2] = {DNNL_ARG_SHIFT, dnnl_use_shift},
        [3] = {DNNL_ARG_MEAN, dnnl_use_global_stats},
        [4] = {DNNL_ARG_VARIANCE, dnnl_use_global_stats},
    };
    unsigned flags = 0;
    for (int32_t i = 1; i < ASSAY_MAX_INPUTS; i++) {
        if (plan->problem->in[i].type != ASSAY_ABSENT) {
            add_constant(plan, factors[i].id, i, plan->problem->in[i], ASSAY_F32, dnnl_a);
            flags |= factors[i].flag;
        }
    }
    return flags;
}

static const char *layer_norm(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_normalization_params *params = problem->params;
    const dnnl_memory_desc_t *data =
        add_data(plan, with_rank(&problem->in[0], 2), with_rank(&problem->out, 2));
    if (!data) {
        return ONE_LAYOUT;
    }
    dnnl_layer_normalization_desc_t operation;
    const dnnl_status_t status = dnnl_layer_normalization_forward_desc_init(
        &operation, dnnl_forward_inference, data, NULL, params->epsilon, add_factors(plan));
    return choose_primitive(plan, &operation, status);
}

static const char *batch_norm(Plan *plan) {
    const assay_problem *problem = plan->problem;
    const assay_normalization_params *params = problem->params;
    const dnnl_memory_desc_t *data =
        add_data(plan, channels_second(&problem->in[0]), channels_second(&problem->out));
    if (!data) {
        return ONE_LAYOUT;
    }
    dnnl_batch_normalization_desc_t operation;
    const dnnl_status_t status = dnnl_batch_normalization_forward_desc_init(
        &operation, dnnl_forward_inference, data, params->epsilon, add_factors(plan));
    return choose_primitive(plan, &operation, status);
}

#define FLOATS "f32 bf16"
#define USUAL (LAYOUTS | ASSAY_CAN_INPLACE)
#define ROWS (USUAL | ASSAY_CAN_OUTER_AXIS | ASSAY_CAN_COEFFICIENTS | ASSAY_CAN_RESCALE)

const assay_kernel normalization_kernels[] = {
    {"lrn", FLOATS, LAYOUTS, BOUND(lrn, dnnl_alg_kind_undef)},
    {"softmax", FLOATS " qu8 qs8", ROWS, BOUND(softmax, dnnl_softmax_accurate)},
    {"log_softmax", FLOATS, ROWS, BOUND(softmax, dnnl_softmax_log)},
    {"layer_norm", FLOATS, USUAL, BOUND(layer_norm, dnnl_alg_kind_undef)},
    {"batch_norm", FLOATS, USUAL, BOUND(batch_norm, dnnl_alg_kind_undef)},
    {0},
};
