/* The binding of CLNormalizationLayerKernel. */
#include "assay/normalization.h"
#include "conformance/backends/acl-opencl/binding.h"

#define VECTOR 4

static const char *lrn(const assay_problem *problem, const char *function, Binding *binding) {
    const assay_normalization_params *params = problem->params;
    const assay_tensor x = in_layout(problem, &problem->in[0]);
    const assay_tensor out = in_layout(problem, &problem->out);
    const bool planar = problem->needs & ASSAY_CAN_NCHW;
    const bool square = params->region == ASSAY_LRN_IN_MAP_2D;
    /* The channels of NHWC lie along a row, as the width of NCHW does, and share its kernel. */
    const bool along_rows = planar != (params->region == ASSAY_LRN_CROSS_MAP);
    name_kernel(binding, "%s_%s", function,
                along_rows ? "in_map_nchw"
                : planar   ? "cross_map"
                           : "in_map_nhwc");
    const float cells = (float)params->size * (square ? (float)params->size : 1);
    define(binding, "DATA_TYPE=%s", cl_type(&x));
    define(binding, "VEC_SIZE=%d", VECTOR);
    define_real(binding, "COEFF", params->scaled ? params->alpha / cells : params->alpha);
    define_real(binding, "BETA", params->beta);
    define_real(binding, "KAPPA", params->kappa);
    define(binding, "RADIUS=%d", params->size / 2);
    define(binding, "NUM_SLICES=%lld", (long long)x.shape[1]);
    define(binding, "WIDTH_SIZE=%lld", (long long)x.shape[3]);
    if (square) {
        define(binding, "IN_MAP_2D");
    }
    Operand *in = add_operand(binding, &x, 3, VECTOR);
    if (along_rows) {
        in->padding = in->border = (assay_padding){.left = VECTOR - 1, .right = VECTOR - 1};
    }
    binding->out = add_operand(binding, &out, 3, VECTOR);
    return NULL;
}

const assay_kernel acl_normalization[] = {
    BOUND_ROW("lrn", "f32", 0, lrn, "normalization_layer"),
    {0},
};
