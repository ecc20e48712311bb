/* Pooling, normalization, reductions and movement. */
#include <arm_compute/runtime/NEON/functions/NEBatchNormalizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEChannelShuffleLayer.h>
#include <arm_compute/runtime/NEON/functions/NECopy.h>
#include <arm_compute/runtime/NEON/functions/NEMeanStdDevNormalizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NENormalizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPadLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPermute.h>
#include <arm_compute/runtime/NEON/functions/NEPoolingLayer.h>
#include <arm_compute/runtime/NEON/functions/NEReduceMean.h>
#include <arm_compute/runtime/NEON/functions/NEReductionOperation.h>
#include <arm_compute/runtime/NEON/functions/NESoftmaxLayer.h>

#include "assay/movement.h"
#include "assay/normalization.h"
#include "assay/reduction.h"
#include "conformance/backends/acl-neon/layer.h"

namespace {

template <PoolingType type> void pool(Layer &layer) {
    const auto &params = layer.params<assay_pooling_params>();
    require(!is_clamped(params.clamp), "the library fuses no limits into pooling");
    const PoolingLayerInfo info =
        params.global
            ? PoolingLayerInfo(type, layer.layout())
            : PoolingLayerInfo(type, Size2D(params.window[1], params.window[0]), layer.layout(),
                               pad_and_stride(params.pad, params.stride, params.ceil),
                               params.exclude_pad);
    CREATE(layer, NEPoolingLayer, layer.input(), layer.output(), info);
}

const assay_normalization_params &constants(const Layer &layer) {
    return layer.params<assay_normalization_params>();
}

void lrn(Layer &layer) {
    const auto &params = constants(layer);
    const NormType regions[] = {NormType::CROSS_MAP, NormType::IN_MAP_1D, NormType::IN_MAP_2D};
    CREATE(layer, NENormalizationLayer, layer.input(), layer.output(),
           NormalizationLayerInfo(regions[params.region], params.size, params.alpha, params.beta,
                                  params.kappa, params.scaled));
}

template <bool logarithm> void softmax(Layer &layer) {
    require(layer.dimension(constants(layer).axis) == 0,
            "the library takes only the axis that is innermost in memory");
    layer.create<NESoftmaxLayerGeneric<logarithm>>(
        logarithm ? "NELogSoftmaxLayer" : "NESoftmaxLayer", layer.input(), layer.output(),
        constants(layer).beta, 0);
}

void layer_norm(Layer &layer) {
    require(!layer.plain(1) && !layer.plain(2), "the function takes no gamma or bias");
    CREATE(layer, NEMeanStdDevNormalizationLayer, layer.input(), layer.output(),
           constants(layer).epsilon);
}

/* The input and the output, whose last axis is their channels at any rank. */
std::pair<Operand *, Operand *> with_channels(Layer &layer) {
    Operand *x = layer.input();
    Operand *out = layer.output();
    x->info()->set_data_layout(layer.layout());
    out->info()->set_data_layout(layer.layout());
    return {x, out};
}

void batch_norm(Layer &layer) {
    const auto [x, out] = with_channels(layer);
    CREATE(layer, NEBatchNormalizationLayer, x, out, layer.constant(3), layer.constant(4),
           layer.constant(2), layer.constant(1), constants(layer).epsilon);
}

Coordinates reduced_dimensions(const Layer &layer) {
    const auto &params = layer.params<assay_reduction_params>();
    Coordinates dimensions;
    for (int32_t i = 0; i < (params.axis_count ? params.axis_count : layer.problem.out.rank); i++) {
        dimensions.set(i, layer.dimension(params.axis_count ? params.axes[i] : i));
    }
    return dimensions;
}

template <ReductionOperation operation> void reduce(Layer &layer) {
    const Coordinates dimensions = reduced_dimensions(layer);
    require(dimensions.num_dimensions() == 1, "the function reduces one axis");
    CREATE(layer, NEReductionOperation, layer.input(), layer.output(), dimensions[0], operation);
}

void mean(Layer &layer) {
    CREATE(layer, NEReduceMean, layer.input(), reduced_dimensions(layer), true, layer.output());
}

void copy_tensor(Layer &layer) {
    CREATE(layer, NECopy, layer.input(), layer.output());
}

void transpose(Layer &layer) {
    const assay_axis_list &perm = layer.params<assay_movement_params>().perm;
    const int32_t rank = layer.problem.out.rank;
    PermutationVector order;
    for (int32_t axis = 0; axis < rank; axis++) {
        order.set(layer.dimension(axis),
                  layer.dimension(perm.length ? perm.values[axis] : rank - 1 - axis));
    }
    CREATE(layer, NEPermute, layer.input(), layer.output(), order);
}

void pad(Layer &layer) {
    const auto &params = layer.params<assay_movement_params>();
    PaddingList padding(layer.problem.out.rank);
    for (int32_t axis = 0; axis < layer.problem.out.rank; axis++) {
        padding[layer.dimension(axis)] = {params.before.length ? params.before.values[axis] : 0,
                                          params.after.length ? params.after.values[axis] : 0};
    }
    Operand *x = layer.input();
    CREATE(layer, NEPadLayer, x, layer.output(), padding,
           PixelValue(0, x->info()->data_type(), x->info()->quantization_info()));
}

void shuffle_channels(Layer &layer) {
    const auto [x, out] = with_channels(layer);
    CREATE(layer, NEChannelShuffleLayer, x, out, layer.params<assay_movement_params>().groups);
}

constexpr uint32_t POOLING = ANY_LAYOUT | ANY_SCALE | ASSAY_CAN_CEIL | ASSAY_CAN_EXCLUDE_PAD |
                             ASSAY_CAN_WIDE_PAD | ASSAY_CAN_UNIT_WINDOW;
constexpr uint32_t ANY_AXIS =
    ANY_LAYOUT | ANY_SCALE | ASSAY_CAN_OUTER_AXIS | ASSAY_CAN_COEFFICIENTS;

} // namespace

#define ALL_TYPES "f32 f16 bf16 u8 s8 s16 s32 qu8 qs8 qs16"
#define ROW(op, types, accepts, builder)                                                           \
    { op, types, accepts, &layer_steps, &bind_to<builder, ASSAY_ROUND_FP32_AWAY> }

const assay_kernel spatial_kernels[] = {
    ROW("max_pool", "f32 qu8 qs8", POOLING, pool<PoolingType::MAX>),
    ROW("avg_pool", "f32 qu8 qs8", POOLING, pool<PoolingType::AVG>),
    ROW("l2_pool", "f32", POOLING, pool<PoolingType::L2>),
    ROW("lrn", "f32", ANY_AXIS, lrn),
    ROW("softmax", "f32 qu8 qs8", ANY_AXIS, softmax<false>),
    ROW("log_softmax", "f32", ANY_AXIS, softmax<true>),
    ROW("layer_norm", "f32", ASSAY_CAN_STRIDES, layer_norm),
    ROW("batch_norm", "f32", ANY_LAYOUT | ASSAY_CAN_INPLACE, batch_norm),
    ROW("reduce_sum", "f32 s32 qu8 qs8", ANY_AXIS, reduce<ReductionOperation::SUM>),
    ROW("reduce_max", "f32 s32 qu8 qs8", ANY_AXIS, reduce<ReductionOperation::MAX>),
    ROW("reduce_mean", "f32 qu8 qs8", ANY_AXIS, mean),
    ROW("copy", ALL_TYPES, ANY_LAYOUT, copy_tensor),
    ROW("transpose", ALL_TYPES, ANY_LAYOUT, transpose),
    ROW("pad", ALL_TYPES, ANY_LAYOUT, pad),
    ROW("channel_shuffle", ALL_TYPES, ANY_LAYOUT, shuffle_channels),
    {},
};
