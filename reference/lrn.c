/* Local response normalization. */
#include "reference/normalization.h"

/* The cells of a window that lie inside the tensor. */
typedef struct {
    double squares; /* the sum for the finite ones */
    double special; /* and for the others */
    double flushed; /* the most that NUM-5 can change the sum */
    double count;
} Window;

typedef struct {
    PER_OUTPUT(double, squares);
    PER_OUTPUT(double, special);
    PER_OUTPUT(double, flushed);
    PER_OUTPUT(double, count);
} Windows;

/* How far the window reaches each way on an axis of NHWC. */
static int64_t reach_on(const Params *params, int32_t axis) {
    static const bool spans[][4] = {
        [ASSAY_LRN_CROSS_MAP] = {[3] = true},
        [ASSAY_LRN_IN_MAP_1D] = {[2] = true},
        [ASSAY_LRN_IN_MAP_2D] = {[1] = true, [2] = true},
    };
    return spans[params->region][axis] ? params->size / 2 : 0;
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Params *params = problem->params;
    if (params->size % 2 == 0) {
        return FAIL(error, "size is odd, not %" PRId32, params->size);
    }
    return assay_same_shape(problem, out, error);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    for (int32_t axis = 1; axis < 4; axis++) {
        traits->terms *=
            lesser_count(2 * reach_on(problem->params, axis) + 1, problem->in[0].shape[axis]);
    }
}

static double coefficient(const Params *params) {
    const double rows = params->region == ASSAY_LRN_IN_MAP_2D ? params->size : 1;
    return params->alpha / (params->scaled ? rows * params->size : 1);
}

static Interval lrn(const assay_oracle *oracle, double c, double x, Window window) {
    const Params *params = &oracle->params.normalization;
    const Steps steps = steps_of(oracle);
    const double tiny = underflow_error(oracle);
    const double min_normal = oracle->accumulator.min_normal;
    const double base = params->kappa + c * (window.squares + window.special);
    const double y = x / pow(base, params->beta);
    if (window.special != 0) {
        return from_special(oracle, exactly(y, NULL));
    }

    const double growth = expm1((window.count + 3) * steps.rounding + steps.division);
    const double base_error = growth * base + c * (window.flushed + window.count * tiny) +
                              tiny * (window.count + 2 + (c < min_normal ? window.squares : 0));
    if (!(base > base_error)) {
        return anything(y, "NORM-2");
    }
    const double spread =
        exp(steps.power + steps.division +
            params->beta * (steps.logarithm + steps.rounding) * greater(1, fabs(log(base))));
    const double least = pow(base - base_error, params->beta) / spread;
    const double most = pow(base + base_error, params->beta) * spread;
    if (overflows(oracle, greater(window.squares * (1 + growth), base + base_error)) ||
        overflows(oracle, most) || !(least >= min_normal)) {
        return anything(y, "NUM-6");
    }
    /* The reciprocal of a large power is subnormal. */
    const double lost =
        input_error(oracle, x) / least + tiny * (1 + (most * min_normal > 1 ? 4 * fabs(x) : 0));
    return (Interval){y, lesser(x / least, x / most) - lost, greater(x / least, x / most) + lost,
                      "NORM-4", ASSAY_RULE_WITHIN};
}

/* Adds the cells of one pixel that lie `shift` channels from each output. There is at least one. */
static STAGE void add_cells(const assay_oracle *shared, const int64_t *pixel, int64_t shift,
                            int64_t start, int64_t count, Windows *windows) {
    const assay_oracle *oracle = LOCAL(shared);
    const assay_tensor *x = &shared->problem.in[0];
    const int64_t skipped = -lesser_count(0, pixel[3] + shift);
    const int64_t end = lesser_count(count, x->shape[3] - pixel[3] - shift);
    PER_OUTPUT(double, cells);
    load_pixel(x, (const int64_t[]){pixel[0], pixel[1], pixel[2], pixel[3] + shift + skipped},
               end - skipped, cells);
    FOR_EACH(k, end - skipped) {
        const int64_t i = start + skipped + k;
        const double cell = cells[k];
        const double moved = input_error(oracle, cell);
        const double kept = is_flushable(oracle, cell) ? 0 : finite_magnitude(cell);
        windows->squares[i] += isfinite(cell) ? cell * cell : 0;
        windows->special[i] += isfinite(cell) ? 0 : cell * cell;
        windows->flushed[i] += moved * (moved + 2 * kept);
        windows->count[i]++;
    }
}

static void add_windows(const assay_oracle *oracle, const Run *run, Windows *windows) {
    const int64_t *at = run->at;
    const int64_t count = run->count;
    const assay_tensor *input = &oracle->problem.in[0];
    int64_t before[4];
    int64_t after[4];
    for (int32_t axis = 1; axis < 4; axis++) {
        const int64_t reach = reach_on(oracle->problem.params, axis);
        before[axis] = lesser_count(reach, at[axis] + (axis == 3 ? count - 1 : 0));
        after[axis] = lesser_count(reach, input->shape[axis] - 1 - at[axis]);
    }
    for (int64_t h = at[1] - before[1]; h <= at[1] + after[1]; h++) {
        for (int64_t w = at[2] - before[2]; w <= at[2] + after[2]; w++) {
            for (int64_t shift = -before[3]; shift <= after[3]; shift++) {
                add_cells(oracle, (const int64_t[]){at[0], h, w, at[3]}, shift, run->done, count,
                          windows);
            }
        }
    }
}

static STAGE void bound(const assay_oracle *shared, const Windows *windows, const double *x,
                        int64_t count, Intervals *intervals) {
    const assay_oracle *oracle = LOCAL(shared);
    const double c = coefficient(&oracle->params.normalization);
    FOR_EACH(i, count) {
        const Window window = {windows->squares[i], windows->special[i], windows->flushed[i],
                               windows->count[i]};
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the whole batch has been filled. */
        put(intervals, i, lrn(oracle, c, x[i], window));
    }
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    Windows windows = {0};
    FOR_EACH_RUN(run, &oracle->problem.in[0], first, count) {
        add_windows(oracle, &run, &windows);
    }
    PER_OUTPUT(double, x);
    load_range(&oracle->problem.in[0], first, count, x);
    bound(oracle, &windows, x, count, intervals);
    assay_settle_floats(oracle, count, intervals);
}

const assay_method assay_lrn_method = {.shape = shape, .describe = describe, .evaluate = evaluate};
