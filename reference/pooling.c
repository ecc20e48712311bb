#include "assay/pooling.h"

#include "reference/aggregate.h"
#include "reference/families.h"
#include "reference/slide.h"

typedef assay_pooling_params Params;

/* What the real cells of one window and channel come to. */
typedef struct {
    Aggregate all;
    double squares;
} Tally;

typedef struct {
    double real;    /* the number of real cells */
    double divisor; /* D of POOL-7 */
    bool padded;    /* some cell is not real */
    bool overhangs; /* some cell is beyond the padding */
} Window;

typedef assay_interval (*Pool)(const assay_oracle *oracle, const Window *window,
                               const Tally *tally);

typedef struct {
    Pool pool;
    void (*describe)(const assay_problem *problem, assay_traits *traits);
} Pooling;

static void find_slides(const assay_problem *problem, Slide *slides) {
    const Params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    for (int32_t axis = 0; axis < 2; axis++) {
        const int64_t window = params->global ? x->shape[1 + axis] : params->window[axis];
        slides[axis] = slide_of(x, axis, window, params->stride, params->pad, params->dilation);
    }
}

static bool is_padded(const Params *params) {
    return params->pad[0] || params->pad[1] || params->pad[2] || params->pad[3];
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Params *params = problem->params;
    if (params->global &&
        (is_padded(params) || params->dilation[0] > 1 || params->dilation[1] > 1)) {
        return FAIL(error, "global=1 takes no pad or dilation");
    }
    Slide slides[2];
    find_slides(problem, slides);
    return assay_slide_shape(slides, params->ceil, problem->in[0].shape[0], problem->in[0].shape[3],
                             out, error);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const Params *params = problem->params;
    Slide slides[2];
    find_slides(problem, slides);
    traits->terms = lesser_count(slides[0].window, slides[0].extent) *
                    lesser_count(slides[1].window, slides[1].extent);
    traits->needs |= assay_slide_needs(slides) | (params->ceil ? ASSAY_CAN_CEIL : 0);
    traits->needs |= slides[0].window * slides[1].window == 1 ? ASSAY_CAN_UNIT_WINDOW : 0;
    ((const Pooling *)traits->op->details)->describe(problem, traits);
}

/* The clause to cite: that of the window's edge if it meets one. */
static const char *clause_of(const Window *window, const char *padded, const char *plain) {
    return window->overhangs ? "POOL-2" : window->padded ? padded : plain;
}

static assay_interval max_pool(const assay_oracle *oracle, const Window *window,
                               const Tally *tally) {
    const char *clause = clause_of(window, "POOL-5", "POOL-4");
    if (window->real == 0) {
        return assay_settle(oracle, anything(-INFINITY, "POOL-3"));
    }
    return assay_aggregate_maximum(oracle, &tally->all, window->real, clause);
}

static void max_describe(const assay_problem *problem, assay_traits *traits) {
    traits->needs |= assay_rescale_need(&problem->out, problem->in[0].quantization);
}

static assay_interval avg_pool(const assay_oracle *oracle, const Window *window,
                               const Tally *tally) {
    const char *clause = clause_of(window, "POOL-7", oracle->quantized ? "POOL-8" : "POOL-6");
    if (window->divisor == 0) {
        return assay_settle(oracle, anything(0, "POOL-3"));
    }
    return assay_aggregate_mean(oracle, &tally->all, window->divisor, clause);
}

static assay_interval l2_pool(const assay_oracle *oracle, const Window *window,
                              const Tally *tally) {
    if (window->divisor == 0) {
        return assay_settle(oracle, anything(0, "POOL-3"));
    }
    const Profile *x = &tally->all.profile;
    Sum sum = assay_sum_of_products(oracle, tally->squares, tally->squares, x, x);
    /* A flushable cell is multiplied by itself, never by a larger one. */
    sum.flushed = x->flushable * oracle->subnormal_below * oracle->subnormal_below;
    assay_interval root =
        assay_mean_interval(oracle, sum, window->divisor, clause_of(window, "POOL-7", "POOL-9"));
    const double error = 6 * oracle->accumulator->unit;
    root.expected = sqrt(root.expected);
    root.lo = sqrt(greater(root.lo, 0)) * (1 - error);
    root.hi = sqrt(root.hi) * (1 + error);
    return assay_settle_float(oracle, root);
}

static void avg_describe(const assay_problem *problem, assay_traits *traits) {
    const Params *params = problem->params;
    traits->needs |= params->exclude_pad && is_padded(params) ? ASSAY_CAN_EXCLUDE_PAD : 0;
    if (assay_type_is_quantized(problem->out.type)) {
        traits->needs |= wide_scale_need(
            problem->in[0].quantization.scale / problem->out.quantization.scale, 0x1p-8, 0x1p7);
    }
}

static double cell_count(const Cells *cells) {
    return (double)(cells[0].end - cells[0].first) * (double)(cells[1].end - cells[1].first);
}

static void evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                     assay_interval *intervals) {
    const Params *params = oracle->problem.params;
    Slide slides[2];
    find_slides(&oracle->problem, slides);
    const Cells real[2] = {assay_slide_cells(&slides[0], at[1], false),
                           assay_slide_cells(&slides[1], at[2], false)};
    const Cells counted[2] = {assay_slide_cells(&slides[0], at[1], true),
                              assay_slide_cells(&slides[1], at[2], true)};
    const double cells = (double)slides[0].window * (double)slides[1].window;
    const Window window = {
        .real = cell_count(real),
        .divisor = cell_count(params->exclude_pad ? real : counted),
        .padded = cell_count(real) < cells,
        .overhangs = cell_count(counted) < cells,
    };

    Tally tallies[LONGEST_RUN];
    for (int64_t c = 0; c < count; c++) {
        tallies[c] = (Tally){EMPTY_AGGREGATE, 0};
    }
    for (int64_t v = real[0].first; v < real[0].end; v++) {
        for (int64_t u = real[1].first; u < real[1].end; u++) {
            const int64_t cell[] = {at[0], real[0].origin + v * slides[0].dilation,
                                    real[1].origin + u * slides[1].dilation, at[3]};
            double x[LONGEST_RUN];
            load_run(&oracle->problem.in[0], cell, count, x);
            for (int64_t c = 0; c < count; c++) {
                aggregate_add(oracle, &tallies[c].all, x[c]);
                tallies[c].squares += x[c] * x[c];
            }
        }
    }
    const Pool pool = ((const Pooling *)oracle->op->details)->pool;
    for (int64_t c = 0; c < count; c++) {
        intervals[c] = pool(oracle, &window, &tallies[c]);
    }
}

static const assay_method method = {.shape = shape, .describe = describe, .evaluate = evaluate};

static const assay_field fields[] = {
    FIELD(Params, window, ASSAY_FIELD_INTEGER, 1, LARGEST_STEP, "height,width of the window"),
    SLIDE_FIELDS(Params),
    FIELD(Params, global, ASSAY_FIELD_INTEGER, 0, 1, "1: the window is the whole image"),
    FIELD(Params, ceil, ASSAY_FIELD_INTEGER, 0, 1, "1: round the output size up"),
    FIELD(Params, exclude_pad, ASSAY_FIELD_INTEGER, 0, 1, "1: divide by the real cells only"),
    CLAMP_FIELD(Params),
    {0},
};

static const assay_role inputs[] = {{.name = "x", .axes = "nhwc"}, {0}};
static const Params defaults = {.window = {2, 2}, .stride = {1, 1}, .dilation = {1, 1}, NO_CLAMP};

#define FAMILY &assay_pooling_family, inputs
#define FLOATS "f32 f16 bf16"
#define KEYS "window stride pad dilation global ceil exclude_pad clamp"

static const assay_operator operators[] = {
    {"max_pool", "the largest cell of each window", FAMILY, FLOATS " qu8 qs8", KEYS, &defaults,
     &method, &(const Pooling){max_pool, max_describe}},
    {"avg_pool", "the average of each window", FAMILY, FLOATS " qu8 qs8", KEYS, &defaults, &method,
     &(const Pooling){avg_pool, avg_describe}},
    {"l2_pool", "the root mean square of each window", FAMILY, FLOATS, KEYS, &defaults, &method,
     &(const Pooling){l2_pool, avg_describe}},
    {0},
};

const assay_family assay_pooling_family = {"pooling", sizeof(Params), fields, operators};
