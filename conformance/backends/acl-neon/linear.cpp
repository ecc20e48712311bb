/* Convolutions and matrix products. */
#include <arm_compute/core/Utils.h>
#include <arm_compute/core/utils/quantization/AsymmHelpers.h>
#include <arm_compute/runtime/NEON/functions/NEDeconvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDepthwiseConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDirectConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFullyConnectedLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGEMM.h>
#include <arm_compute/runtime/NEON/functions/NEGEMMConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGEMMLowpMatrixMultiplyCore.h>
#include <arm_compute/runtime/NEON/functions/NEWinogradConvolutionLayer.h>

#include "assay/linear.h"
#include "conformance/backends/acl-neon/layer.h"

static int32_t highest_code(const assay_tensor &out) {
    return out.type == ASSAY_QU8 ? UINT8_MAX : out.type == ASSAY_QS8 ? INT8_MAX : INT16_MAX;
}

static int32_t lowest_code(const assay_tensor &out) {
    return out.type == ASSAY_QU8 ? 0 : -1 - highest_code(out);
}

GEMMLowpOutputStageInfo output_stage(const assay_tensor &out, float scale, int32_t multiplier,
                                     int32_t shift) {
    if (!multiplier) {
        const Status status = quantization::calculate_quantized_multiplier(
            scale / out.quantization.scale, &multiplier, &shift);
        require(bool(status), status.error_description().c_str());
    }
    GEMMLowpOutputStageInfo stage;
    stage.type = GEMMLowpOutputStageType::QUANTIZE_DOWN_FIXEDPOINT;
    stage.output_data_type = data_type(out.type);
    stage.gemmlowp_offset = out.quantization.zero;
    stage.gemmlowp_multiplier = multiplier;
    stage.gemmlowp_multipliers = {multiplier};
    stage.gemmlowp_shift = shift;
    stage.gemmlowp_shifts = {shift};
    stage.gemmlowp_min_bound = lowest_code(out);
    stage.gemmlowp_max_bound = highest_code(out);
    return stage;
}

namespace {

/* The assembly kernels load whole blocks of the bias and of a row of codes. */
constexpr int32_t GEMM_OVER_READ = 64;
int32_t gemm_over_read = GEMM_OVER_READ;

template <void (*build)(Layer &)> void through_gemm(Layer &layer) {
    layer.declarations.read_after = gemm_over_read;
    build(layer);
}

const assay_linear_params &params_of(const Layer &layer) {
    return layer.params<assay_linear_params>();
}

PadStrideInfo window(const Layer &layer) {
    return pad_and_stride(params_of(layer).pad, params_of(layer).stride);
}

Size2D dilation(const Layer &layer) {
    return Size2D(params_of(layer).dilation[1], params_of(layer).dilation[0]);
}

ActivationLayerInfo fused(const Layer &layer) {
    using Kind = ActivationLayerInfo::ActivationFunction;
    const assay_tensor &out = layer.problem.out;
    const float *clamp = params_of(layer).clamp;
    if (!is_clamped(clamp)) {
        return {};
    }
    if (clamp[0] == 0) {
        return {clamp[1] == INFINITY ? Kind::RELU : Kind::BOUNDED_RELU, clamp[1]};
    }
    /* The library cannot quantize an infinity, so the end of the codes stands for no limit. */
    const auto finite = [&](float limit, int32_t code) {
        return std::isinf(limit) && assay_type_is_quantized(out.type)
                   ? float(code - out.quantization.zero) * out.quantization.scale
                   : limit;
    };
    return {Kind::LU_BOUNDED_RELU, finite(clamp[1], highest_code(out)),
            finite(clamp[0], lowest_code(out))};
}

/* The library's one type for scales by channel is also its one for signed weights beside qu8. */
Operand *weights(Layer &layer) {
    const assay_problem &problem = layer.problem;
    Operand *w = layer.filter();
    if (problem.needs & ASSAY_CAN_PER_CHANNEL || problem.in[1].type != problem.in[0].type) {
        std::vector<float> scales(problem.out.shape[3]);
        for (size_t channel = 0; channel < scales.size(); channel++) {
            require(problem.in[1].type == ASSAY_QS8 && !assay_tensor_zero(&problem.in[1], channel),
                    "such weights must be signed, with no zero point");
            scales[channel] = assay_tensor_scale(&problem.in[1], channel);
        }
        w->info()->set_data_type(DataType::QSYMM8_PER_CHANNEL);
        w->info()->set_quantization_info(QuantizationInfo(scales));
    }
    return w;
}

#define CONVOLUTION(layer)                                                                         \
    (layer).input(), weights(layer), (layer).constant(2), (layer).output(), window(layer)

void convolve_by_gemm(Layer &layer) {
    CREATE(layer, NEGEMMConvolutionLayer, CONVOLUTION(layer), WeightsInfo(), dilation(layer),
           fused(layer));
}

void require_undilated(const Layer &layer) {
    require(!(layer.problem.needs & ASSAY_CAN_DILATION), "the function takes no dilation");
}

void convolve_directly(Layer &layer) {
    require_undilated(layer);
    CREATE(layer, NEDirectConvolutionLayer, CONVOLUTION(layer), fused(layer));
}

void convolve_by_winograd(Layer &layer) {
    require_undilated(layer);
    layer.declarations.winograd = 1;
    CREATE(layer, NEWinogradConvolutionLayer, CONVOLUTION(layer), fused(layer));
}

void (*chosen_convolution)(Layer &) = through_gemm<convolve_by_gemm>;

void convolve(Layer &layer) {
    chosen_convolution(layer);
}

void depthwise(Layer &layer) {
    const unsigned multiplier = layer.problem.out.shape[3] / layer.problem.in[0].shape[3];
    CREATE(layer, NEDepthwiseConvolutionLayer, CONVOLUTION(layer), multiplier, fused(layer),
           dilation(layer));
}

void deconvolve(Layer &layer) {
    const auto &params = params_of(layer);
    require(!is_clamped(params.clamp) && !params.adjust[0] && !params.adjust[1],
            "the function takes no limits and no adjustment");
    Operand *x = layer.input();
    Operand *w = layer.filter();
    Operand *out = layer.output();
    CREATE(layer, NEDeconvolutionLayer, x, w, layer.constant(2), out, window(layer));
    /* The function spreads x out, and leaves the choice of a convolution to NEConvolutionLayer. */
    TensorShape shape = x->info()->tensor_shape();
    for (const int32_t d : {layer.dimension(1), layer.dimension(2)}) {
        shape.set(d, out->info()->dimension(d) + w->info()->dimension(d) - 1);
    }
    TensorInfo spread(shape, 1, x->info()->data_type(), layer.layout());
    layer.declarations.winograd =
        NEConvolutionLayer::get_convolution_method(&spread, w->info(), out->info(),
                                                   PadStrideInfo()) == ConvolutionMethod::WINOGRAD;
}

void fully_connected(Layer &layer) {
    FullyConnectedLayerInfo info;
    info.activation_info = fused(layer);
    CREATE(layer, NEFullyConnectedLayer, layer.input(), layer.constant(1), layer.constant(2),
           layer.output(), info);
}

Operand *second_matrix(Layer &layer) {
    const assay_tensor &y = layer.problem.in[1];
    require(assay_tensor_count(&y) == y.shape[y.rank - 2] * y.shape[y.rank - 1],
            "the function takes one matrix as y");
    return layer.plain(1);
}

Operand *const no_addend = nullptr;

void multiply_floats(Layer &layer) {
    GEMMInfo info;
    info.set_activation_info(fused(layer));
    CREATE(layer, NEGEMM, layer.input(), second_matrix(layer), no_addend, layer.output(), 1.0F,
           0.0F, info);
}

void multiply_codes(Layer &layer) {
    const assay_problem &problem = layer.problem;
    const auto &params = params_of(layer);
    Operand *x = layer.input();
    Operand *y = second_matrix(layer);
    /* This function adds a tensor's offset to its codes. */
    for (Operand *operand : {x, y}) {
        const assay_quantization &codes = operand->view.quantization;
        operand->info()->set_quantization_info({codes.scale, -codes.zero});
    }
    GEMMInfo info;
    if (problem.out.type != ASSAY_S32) {
        GEMMLowpOutputStageInfo stage = output_stage(
            problem.out, problem.in[0].quantization.scale * problem.in[1].quantization.scale,
            params.multiplier, params.shift);
        if (is_clamped(params.clamp)) {
            std::tie(stage.gemmlowp_min_bound, stage.gemmlowp_max_bound) =
                get_quantized_activation_min_max(
                    fused(layer), stage.output_data_type,
                    {problem.out.quantization.scale, problem.out.quantization.zero});
        }
        info.set_gemmlowp_output_stage(stage);
    }
    CREATE(layer, NEGEMMLowpMatrixMultiplyCore, x, y, no_addend, layer.output(), info);
}

constexpr Binding float_product{through_gemm<multiply_floats>, ASSAY_ROUND_DOUBLE, true};
constexpr Binding code_product{through_gemm<multiply_codes>, ASSAY_ROUND_DOUBLE, true};

constexpr uint32_t MATRICES = ASSAY_CAN_STRIDES | ANY_SCALE | ASSAY_CAN_OFFSET_WEIGHTS;
constexpr uint32_t IMAGES = MATRICES | ASSAY_CAN_NCHW | ASSAY_CAN_WIDE_PAD;
constexpr uint32_t FILTERS = IMAGES | ASSAY_CAN_DILATION | ASSAY_CAN_PER_CHANNEL;

} // namespace

void set_option(const std::string &key, const std::string &value) {
    if (key == "over_read") {
        require(value == "declared" || value == "none", "over_read must be declared or none");
        gemm_over_read = value == "none" ? 0 : GEMM_OVER_READ;
        return;
    }
    const std::map<std::string, void (*)(Layer &)> methods = {
        {"gemm", through_gemm<convolve_by_gemm>},
        {"direct", convolve_directly},
        {"winograd", convolve_by_winograd}};
    require(methods.count(value), "conv must be gemm, direct or winograd");
    chosen_convolution = methods.at(value);
}

#define LAYER(op, types, accepts, builder)                                                         \
    { op, types, accepts, &layer_steps, &bind_to<builder, ASSAY_ROUND_DOUBLE> }

const assay_kernel linear_kernels[] = {
    LAYER("conv2d", "f32 qu8 qs8 qu8,qs8->qu8", FILTERS, convolve),
    LAYER("depthwise_conv2d", "f32 qu8 qs8 qu8,qs8->qu8", FILTERS, depthwise),
    LAYER("deconv2d", "f32 qu8 qs8", IMAGES, through_gemm<deconvolve>),
    LAYER("fully_connected", "f32 qu8 qs8", MATRICES, through_gemm<fully_connected>),
    {"matmul", "f32", MATRICES | ASSAY_CAN_BATCH, &layer_steps, &float_product},
    {"matmul", "qu8 qs8 qu8,qs8->qu8 qu8,qu8->s32 qs8,qs8->s32 qu8,qs8->s32",
     MATRICES | ASSAY_CAN_BATCH | ASSAY_CAN_FIXED_POINT, &layer_steps, &code_product},
    {},
};
