#include "conformance/backends/common/geometry.h"
#include "conformance/backends/simd/kernels/fold.h"
#include "conformance/backends/simd/kernels/kernel.h"

typedef assay_pooling_params Params;

static inline Vector max_pool(int32_t type, int32_t zero, Vector tally, Vector cell,
                              const Vector *weight) {
    (void)zero;
    (void)weight;
    return assay_type_is_float(type) ? (Vector){.reals = maximum(tally.reals, cell.reals)}
                                     : (Vector){.codes = larger_integers(tally.codes, cell.codes)};
}

static inline Vector avg_pool(int32_t type, int32_t zero, Vector tally, Vector cell,
                              const Vector *weight) {
    (void)weight;
    return assay_type_is_float(type)
               ? (Vector){.reals = tally.reals + cell.reals}
               : (Vector){.codes = tally.codes + centered(type, cell, zero).codes};
}

static ASSAY_INLINE void store_largest(int32_t type, const Stretch *stretch, Run out, int64_t count,
                                       Vector tally, const Vector *strip) {
    Floats result = tally.reals;
    if (assay_type_is_quantized(type)) {
        const Floats steps = to_floats(centered(type, tally, stretch->zero).codes);
        result = stretch->cells[0] ? steps * strip[STRIP_SCALE].reals : splat(-INFINITY);
    }
    store(type, out, count, finished(type, result, stretch->limits));
}

static ASSAY_INLINE void store_mean(int32_t type, const Stretch *stretch, Run out, int64_t count,
                                    Vector tally, const Vector *strip) {
    const Floats mean = as_floats(type, tally) * strip[STRIP_SCALE].reals;
    store(type, out, count, finished(type, mean, stretch->limits));
}

static ASSAY_INLINE void store_root(int32_t type, const Stretch *stretch, Run out, int64_t count,
                                    Vector tally, const Vector *strip) {
    const Floats root = square_root(tally.reals * strip[STRIP_SCALE].reals);
    store(type, out, count, finished(type, root, stretch->limits));
}

/* The share of one axis in the divisor of POOL-7. */
static float counted_cells(const Params *params, const Slide *slide, const Cells *real) {
    return (float)(params->exclude_pad
                       ? real->end - real->first
                       : cells_within(slide, slide->extent + slide->after - real->origin));
}

static float divisor_of(const Params *params, const Slide *slides, const Window *window) {
    const float cells = counted_cells(params, &slides[0], &window->down) *
                        counted_cells(params, &slides[1], &window->across);
    return cells > 0 ? cells : 1;
}

/* A mean's tally starts at 0, and a maximum's at the lowest value. */
static ASSAY_INLINE void pool(int32_t type, const assay_problem *problem, Fold fold, Finish finish,
                              bool is_mean) {
    const Params *params = problem->params;
    const assay_tensor x = problem->in[0];
    const assay_tensor out = problem->out;
    const Limits limits = limits_of(&out, params->clamp[0], params->clamp[1]);
    const Vector lowest = assay_type_is_float(type)
                              ? (Vector){.reals = splat(-INFINITY)}
                              : (Vector){.codes = splat_word((uint32_t)lowest_of(type))};
    Slide slides[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        slides[axis] = slide_of(&x, axis, pooling_window(problem, axis), params->stride,
                                params->pad, params->dilation);
    }
    for (Window window = first_window(slides); window.image < out.shape[0];) {
        const float divisor = is_mean ? divisor_of(params, slides, &window) : 1;
        const float scale =
            assay_type_is_float(type)
                ? 1 / divisor
                : scale_ratio(x.quantization.scale, 1, out.quantization.scale, divisor);
        const Vector strip[] = {[STRIP_BIAS] = is_mean ? (Vector){.codes = {0}} : lowest,
                                [STRIP_SCALE] = {.reals = splat(scale)}};
        Stretch stretch = stretch_of(&x, &out, slides, &window);
        stretch.limits = limits;
        stretch.strips = strip;
        fold_stretch(type, &stretch, fold, finish);
        skip_windows(&window, slides, &out, stretch.windows);
    }
}

static ASSAY_INLINE void pool_largest(const assay_problem *problem, Fold fold) {
    WITH_TYPE(problem->out.type, pool, problem, fold, store_largest, false);
}

static ASSAY_INLINE void pool_mean(const assay_problem *problem, Fold fold) {
    WITH_TYPE(problem->out.type, pool, problem, fold, store_mean, true);
}

static ASSAY_INLINE void pool_root(const assay_problem *problem, Fold fold) {
    WITH_FLOAT_TYPE(problem->out.type, pool, problem, fold, store_root, true);
}

STATELESS_KERNEL(max_pool, pool_largest);
STATELESS_KERNEL(avg_pool, pool_mean);
STATELESS_KERNEL(add_square, pool_root);

const assay_kernel IN_ISA(pooling)[] = {
    KERNEL_ROW("max_pool", TO_8_BITS, max_pool),
    KERNEL_ROW("avg_pool", TO_8_BITS, avg_pool),
    KERNEL_ROW("l2_pool", FLOATS, add_square),
    {0},
};
