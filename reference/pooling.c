#include "assay/pooling.h"

#include "reference/aggregate.h"
#include "reference/families.h"
#include "reference/slide.h"

typedef assay_pooling_params Params;

typedef struct {
    SettleAggregates settle;
    void (*describe)(const assay_problem *problem, assay_traits *traits);
    bool averages;
    const char *clause;
    const char *quantized_clause;
    const char *padded_clause; /* where some cell is not real */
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

static void max_describe(const assay_problem *problem, assay_traits *traits) {
    traits->needs |= assay_rescale_need(&problem->out, problem->in[0].quantization);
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

/* The real cells of the window that a run of outputs shares. */
typedef struct {
    const char *corner;
    int64_t rows;
    int64_t columns;
    int64_t start; /* of the outputs in the batch */
    int64_t count;
} Window;

/* Empties the aggregates of a run of outputs, and finds their window. */
static Window start_window(const assay_oracle *oracle, const Slide *slides, const Run *run,
                           Aggregates *all) {
    const Params *params = oracle->problem.params;
    const Pooling *pooling = oracle->op->details;
    const int64_t *at = run->at;
    const Cells real[2] = {assay_slide_cells(&slides[0], at[1], false),
                           assay_slide_cells(&slides[1], at[2], false)};
    const Cells counted[2] = {assay_slide_cells(&slides[0], at[1], true),
                              assay_slide_cells(&slides[1], at[2], true)};
    const double cells = (double)slides[0].window * (double)slides[1].window;
    /* For an average, this is D of POOL-7. */
    const double size = cell_count(pooling->averages && !params->exclude_pad ? counted : real);
    const char *plain = oracle->quantized ? pooling->quantized_clause : pooling->clause;
    const char *clause = cell_count(counted) < cells ? "POOL-2"
                         : cell_count(real) < cells  ? pooling->padded_clause
                                                     : plain;
    assay_aggregates_start(all, run->done, run->count, size, clause);
    Window window = {.start = run->done, .count = run->count};
    if (cell_count(real) > 0) {
        window.rows = real[0].end - real[0].first;
        window.columns = real[1].end - real[1].first;
        window.corner =
            pixel_at(&oracle->problem.in[0],
                     (const int64_t[]){at[0], real[0].origin + real[0].first * slides[0].dilation,
                                       real[1].origin + real[1].first * slides[1].dilation, at[3]});
    }
    return window;
}

/* Adds the real cell in row v and column u of each window that has one. */
static void add_cell(const assay_oracle *oracle, const Slide *slides, const Window *windows,
                     int64_t window_count, int64_t v, int64_t u, Aggregates *all) {
    const assay_tensor *input = &oracle->problem.in[0];
    const int32_t zero = assay_tensor_zero(input, 0);
    const int64_t offset =
        v * slides[0].dilation * input->strides[1] + u * slides[1].dilation * input->strides[2];
    PER_OUTPUT(double, x);
    int64_t start = 0;
    int64_t end = 0;
    for (const Window *window = windows; window < windows + window_count; window++) {
        if (v >= window->rows || u >= window->columns) {
            continue;
        }
        if (window->start > end) {
            assay_aggregate_each(oracle, all, start, x + start, end - start);
            start = window->start;
        }
        load_centered(input->type, window->corner + offset, input->strides[3], zero, window->count,
                      x + window->start);
        end = window->start + window->count;
    }
    assay_aggregate_each(oracle, all, start, x + start, end - start);
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    const Pooling *pooling = oracle->op->details;
    Slide slides[2];
    find_slides(&oracle->problem, slides);
    Aggregates all;
    Window windows[BATCH];
    int64_t window_count = 0;
    int64_t rows = 0;
    int64_t columns = 0;
    bool some_empty = false;
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        const Window window = start_window(oracle, slides, &run, &all);
        windows[window_count++] = window;
        rows = greater_count(rows, window.rows);
        columns = greater_count(columns, window.columns);
        some_empty |= all.count[run.done] == 0;
    }
    for (int64_t v = 0; v < rows; v++) {
        for (int64_t u = 0; u < columns; u++) {
            add_cell(oracle, slides, windows, window_count, v, u, &all);
        }
    }
    pooling->settle(oracle, &all, count, intervals);
    if (some_empty) {
        Intervals empty;
        put(&empty, 0, anything(pooling->averages ? 0 : -INFINITY, "POOL-3"));
        assay_settle(oracle, 1, &empty);
        for (int64_t i = 0; i < count; i++) {
            put(intervals, i,
                all.count[i] == 0 ? interval_at(&empty, 0) : interval_at(intervals, i));
        }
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
     &method,
     &(const Pooling){assay_settle_maxima, max_describe, false, "POOL-4", "POOL-4", "POOL-5"}},
    {"avg_pool", "the average of each window", FAMILY, FLOATS " qu8 qs8", KEYS, &defaults, &method,
     &(const Pooling){assay_settle_means, avg_describe, true, "POOL-6", "POOL-8", "POOL-7"}},
    {"l2_pool", "the root mean square of each window", FAMILY, FLOATS, KEYS, &defaults, &method,
     &(const Pooling){assay_settle_roots, avg_describe, true, "POOL-9", NULL, "POOL-7"}},
    {0},
};

const assay_family assay_pooling_family = {"pooling", sizeof(Params), fields, operators};
