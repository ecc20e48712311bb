#include "conformance/backends/common/geometry.h"
#include "conformance/backends/simd/kernels/kernel.h"
#include "conformance/backends/simd/window.h"

typedef assay_pooling_params Params;

/* Takes one more cell into a window's tally. */
typedef Vector (*Fold)(int32_t type, Vector tally, Vector cell);

static inline Vector max_pool(int32_t type, Vector tally, Vector cell) {
    const Floats value = as_floats(type, cell);
    return (Vector){.reals = assay_type_is_float(type) ? maximum(tally.reals, value)
                                                       : at_least(tally.reals, value)};
}

static inline Vector avg_pool(int32_t type, Vector tally, Vector cell) {
    return assay_type_is_float(type) ? (Vector){.reals = tally.reals + cell.reals}
                                     : (Vector){.codes = tally.codes + cell.codes};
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

static ASSAY_INLINE Vector fold_window(int32_t type, const assay_tensor *x, const Slide *slides,
                                       const Window *window, int64_t channel, Fold fold,
                                       Vector tally) {
    for (int64_t v = window->down.first; v < window->down.end; v++) {
        for (int64_t u = window->across.first; u < window->across.end; u++) {
            const Run cell = run_from(cell_run(x, slides, window, v, u), channel);
            tally = fold(type, tally,
                         load_centered(type, cell, x->shape[3] - channel, x->quantization.zero));
        }
    }
    return tally;
}

/* A mean's tally starts at 0 and has the input's kind. Any other is a float that starts at -inf. */
static ASSAY_INLINE void pool(int32_t type, const assay_problem *problem, Fold fold, bool is_mean) {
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
            store_result(type, run_from(output_run(&out, &window), c), out.shape[3] - c,
                         (is_mean ? as_floats(type, tally) : tally.reals) * scale, limits);
        }
    }
}

static ASSAY_INLINE void pool_largest(int32_t type, const assay_problem *problem, Fold fold) {
    pool(type, problem, fold, false);
}

static ASSAY_INLINE void pool_mean(int32_t type, const assay_problem *problem, Fold fold) {
    pool(type, problem, fold, true);
}

STATELESS_KERNEL(max_pool, pool_largest);
STATELESS_KERNEL(avg_pool, pool_mean);

const assay_kernel TABLE(pooling)[] = {
    {"max_pool", "f32 qu8", ALL_CAPABILITIES, &max_pool_steps, NULL},
    {"avg_pool", "f32 qu8", ALL_CAPABILITIES, &avg_pool_steps, NULL},
    {0},
};
