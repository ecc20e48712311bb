#include "conformance/backends/common/geometry.h"
#include "conformance/backends/simd/kernels/fold.h"
#include "conformance/backends/simd/kernels/kernel.h"

typedef assay_pooling_params Params;

static inline Vector max_pool(int32_t type, Vector tally, Vector cell) {
    const Floats value = as_floats(type, cell);
    return (Vector){.reals = assay_type_is_float(type) ? maximum(tally.reals, value)
                                                       : at_least(tally.reals, value)};
}

static inline Vector avg_pool(int32_t type, Vector tally, Vector cell) {
    return assay_type_is_float(type) ? (Vector){.reals = tally.reals + cell.reals}
                                     : (Vector){.codes = tally.codes + cell.codes};
}

typedef enum {
    LARGEST,
    MEAN,
    ROOT_OF_MEAN
} Statistic;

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

/* A mean's tally starts at 0 and has the input's kind. Any other is a float that starts at -inf. */
static ASSAY_INLINE void pool(int32_t type, const assay_problem *problem, Fold fold,
                              Statistic statistic) {
    const bool is_mean = statistic != LARGEST;
    const Params *params = problem->params;
    const assay_tensor x = problem->in[0];
    const assay_tensor out = problem->out;
    const Limits limits = limits_of(&out, params->clamp[0], params->clamp[1]);
    const Vector start = {.reals = splat(is_mean ? 0 : -INFINITY)};
    Slide slides[2];
    for (int32_t axis = 0; axis < 2; axis++) {
        slides[axis] = slide_of(&x, axis, pooling_window(problem, axis), params->stride,
                                params->pad, params->dilation);
    }
    for (Window window = first_window(slides); window.image < out.shape[0];
         next_window(&window, slides, &out)) {
        const float divisor = is_mean ? divisor_of(params, slides, &window) : 1;
        const float scale =
            assay_type_is_float(type)
                ? 1 / divisor
                : scale_ratio(x.quantization.scale, 1, out.quantization.scale, divisor);
        for (int64_t c = 0; c < out.shape[3]; c += LANES) {
            const Vector tally = fold_window(type, &x, slides, &window, c, fold, start);
            const Floats scaled = (is_mean ? as_floats(type, tally) : tally.reals) * scale;
            const Floats result = statistic == ROOT_OF_MEAN ? square_root(scaled) : scaled;
            store(type, run_from(output_run(&out, &window), c), out.shape[3] - c,
                  finished(type, result, limits));
        }
    }
}

static ASSAY_INLINE void pool_largest(const assay_problem *problem, Fold fold) {
    WITH_TYPE(problem->out.type, pool, problem, fold, LARGEST);
}

static ASSAY_INLINE void pool_mean(const assay_problem *problem, Fold fold) {
    WITH_TYPE(problem->out.type, pool, problem, fold, MEAN);
}

static ASSAY_INLINE void pool_root(const assay_problem *problem, Fold fold) {
    WITH_FLOAT_TYPE(problem->out.type, pool, problem, fold, ROOT_OF_MEAN);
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
