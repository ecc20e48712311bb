#include "assay/movement.h"

#include "reference/codes.h"
#include "reference/families.h"

typedef assay_movement_params Params;

/* How the source goes on for the outputs that follow along the last axis. */
typedef struct {
    int32_t axis;   /* of the input */
    int64_t step;   /* along it, from one output to the next */
    int64_t length; /* the most outputs for which that holds */
} Stretch;

typedef struct {
    bool (*shape)(const assay_problem *problem, assay_tensor *out, assay_error *error);
    /* Sets the input's coordinates for an output's. They may lie outside the input. */
    Stretch (*source)(const assay_problem *problem, const int64_t *at, int64_t *from);
    const char *clause;
    int32_t outside; /* the rule for an output whose source lies outside */
} Movement;

static bool check_length(const char *key, const assay_axis_list *list, const assay_tensor *x,
                         assay_error *error) {
    return list->length == 0 || list->length == x->rank ||
           FAIL(error, "%s takes a value for each of the %" PRId32 " axes of x, not %" PRId32, key,
                x->rank, list->length);
}

static int64_t listed(const assay_axis_list *list, int32_t axis, int32_t otherwise) {
    return list->length ? list->values[axis] : otherwise;
}

static bool copy_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_tensor *x = &problem->in[0];
    if (problem->out.rank == 0) {
        return assay_same_shape(problem, out, error);
    }
    *out = problem->out;
    bool fits = out->rank >= x->rank && out->rank <= ASSAY_MAX_RANK;
    for (int32_t axis = 0; fits && axis < x->rank; axis++) {
        fits = x->shape[axis] <= out->shape[axis + out->rank - x->rank];
    }
    return fits || FAIL(error, "x of the shape %s does not fit in out", assay_shape_text(x).text);
}

static Stretch copy_source(const assay_problem *problem, const int64_t *at, int64_t *from) {
    const int32_t extra = problem->out.rank - problem->in[0].rank;
    memcpy(from, at + extra, (size_t)problem->in[0].rank * sizeof *at);
    for (int32_t axis = 0; axis < extra; axis++) {
        from[0] = at[axis] > 0 ? -1 : from[0];
    }
    return (Stretch){problem->in[0].rank - 1, 1, BATCH};
}

static int64_t permuted(const assay_problem *problem, int32_t axis) {
    return listed(&((const Params *)problem->params)->perm, axis, problem->in[0].rank - 1 - axis);
}

static bool transpose_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const assay_tensor *x = &problem->in[0];
    if (!check_length("perm", &((const Params *)problem->params)->perm, x, error)) {
        return false;
    }
    uint32_t named = 0;
    out->rank = x->rank;
    for (int32_t axis = 0; axis < x->rank; axis++) {
        named |= 1U << permuted(problem, axis);
        out->shape[axis] = x->shape[permuted(problem, axis)];
    }
    return named == (1U << x->rank) - 1 ||
           FAIL(error, "perm names each axis from 0 to %" PRId32 " once", x->rank - 1);
}

static Stretch transpose_source(const assay_problem *problem, const int64_t *at, int64_t *from) {
    for (int32_t axis = 0; axis < problem->out.rank; axis++) {
        from[permuted(problem, axis)] = at[axis];
    }
    return (Stretch){(int32_t)permuted(problem, problem->out.rank - 1), 1, BATCH};
}

static bool pad_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const Params *params = problem->params;
    const assay_tensor *x = &problem->in[0];
    if (!check_length("before", &params->before, x, error) ||
        !check_length("after", &params->after, x, error)) {
        return false;
    }
    out->rank = x->rank;
    for (int32_t axis = 0; axis < x->rank; axis++) {
        out->shape[axis] =
            listed(&params->before, axis, 0) + x->shape[axis] + listed(&params->after, axis, 0);
    }
    return true;
}

static Stretch pad_source(const assay_problem *problem, const int64_t *at, int64_t *from) {
    for (int32_t axis = 0; axis < problem->out.rank; axis++) {
        from[axis] = at[axis] - listed(&((const Params *)problem->params)->before, axis, 0);
    }
    return (Stretch){problem->in[0].rank - 1, 1, BATCH};
}

static bool shuffle_shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const int32_t groups = ((const Params *)problem->params)->groups;
    const int64_t channels = problem->in[0].shape[problem->in[0].rank - 1];
    if (channels % groups) {
        return FAIL(error, "%" PRId32 " groups do not divide %" PRId64 " channels", groups,
                    channels);
    }
    return assay_same_shape(problem, out, error);
}

static Stretch shuffle_source(const assay_problem *problem, const int64_t *at, int64_t *from) {
    const int32_t groups = ((const Params *)problem->params)->groups;
    const int32_t last = problem->out.rank - 1;
    memcpy(from, at, (size_t)last * sizeof *at);
    from[last] = at[last] % groups * (problem->out.shape[last] / groups) + at[last] / groups;
    return (Stretch){last, problem->out.shape[last] / groups, groups - at[last] % groups};
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    const bool out_open = problem->out.quantization.scale == 0;
    if (!out_open && assay_rescale_need(&problem->out, problem->in[0].quantization)) {
        return FAIL(error, "out is quantized like x; requantize changes the scale");
    }
    return ((const Movement *)assay_operator_named(problem->op)->details)
        ->shape(problem, out, error);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const bool keeps = ((const Movement *)traits->op->details)->outside == ASSAY_RULE_KEPT;
    const bool larger = problem->out.rank > problem->in[0].rank ||
                        assay_tensor_count(&problem->out) > assay_tensor_count(&problem->in[0]);
    traits->needs |= keeps && larger ? ASSAY_CAN_LARGER_OUT : 0;
}

/* Gives the next outputs of a run whose sources all lie inside or all outside. Returns how many. */
static int64_t move_stretch(const assay_oracle *oracle, const Run *run, Intervals *intervals) {
    const Movement *movement = oracle->op->details;
    const assay_tensor *x = &oracle->problem.in[0];
    int64_t from[ASSAY_MAX_RANK];
    const Stretch stretch = movement->source(&oracle->problem, run->at, from);
    bool inside = true;
    for (int32_t axis = 0; axis < x->rank; axis++) {
        inside = inside && from[axis] >= 0 && from[axis] < x->shape[axis];
    }
    const int64_t position = from[stretch.axis];
    const int64_t to_edge = inside         ? x->shape[stretch.axis] - position
                            : position < 0 ? -position
                                           : BATCH;
    const int64_t count = lesser_count(lesser_count(run->count, stretch.length), to_edge);
    double *values = intervals->expected + run->done;
    if (inside) {
        assay_load(x->type, assay_tensor_at(x, from), stretch.step * x->strides[stretch.axis],
                   count, values);
    }
    const double zero = assay_tensor_zero(x, 0);
    const char *clause =
        movement->outside == ASSAY_RULE_KEPT && inside ? "MOVE-1" : movement->clause;
    const int64_t rule = inside ? ASSAY_RULE_WITHIN : movement->outside;
    for (int64_t i = 0; i < count; i++) {
        const double value = inside ? values[i] : zero;
        put(intervals, run->done + i,
            (Interval){value, value, value, isnan(value) ? "MOVE-1" : clause,
                       isnan(value) ? ASSAY_RULE_NAN : rule});
    }
    return count;
}

static void evaluate(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals) {
    FOR_EACH_RUN(run, &oracle->problem.out, first, count) {
        run.count = move_stretch(oracle, &run, intervals);
    }
}

static const assay_method method = {
    .shape = shape, .describe = describe, .evaluate = evaluate, .keeps = true};

#define AXIS_FIELD(name, most, text)                                                               \
    { #name, text, ASSAY_FIELD_LIST, offsetof(Params, name), ASSAY_MAX_RANK, 0, most, NULL }

static const assay_field fields[] = {
    AXIS_FIELD(perm, ASSAY_MAX_RANK - 1, "the axis of x for each axis of out; reversed by default"),
    AXIS_FIELD(before, INT32_MAX, "the elements added before each axis"),
    AXIS_FIELD(after, INT32_MAX, "the elements added after each axis"),
    FIELD(Params, groups, ASSAY_FIELD_INTEGER, 1, INT32_MAX, "the groups of channels"),
    {0},
};

static const assay_role inputs[] = {{.name = "x"}, {0}};
static const Params defaults = {.groups = 2};

#define FAMILY &assay_movement_family, inputs, "f32 f16 bf16 u8 s8 s16 s32 qu8 qs8 qs16"

static const assay_operator operators[] = {
    {"copy", "x, into an output that may be larger", FAMILY, "", &defaults, &method,
     &(const Movement){copy_shape, copy_source, "MOVE-2", ASSAY_RULE_KEPT}},
    {"transpose", "x with its axes permuted", FAMILY, "perm", &defaults, &method,
     &(const Movement){transpose_shape, transpose_source, "MOVE-3", ASSAY_RULE_WITHIN}},
    {"pad", "x with real zeros around it", FAMILY, "before after", &defaults, &method,
     &(const Movement){pad_shape, pad_source, "MOVE-4", ASSAY_RULE_WITHIN}},
    {"channel_shuffle", "x with its groups of channels interleaved", FAMILY, "groups", &defaults,
     &method, &(const Movement){shuffle_shape, shuffle_source, "MOVE-5", ASSAY_RULE_WITHIN}},
    {0},
};

const assay_family assay_movement_family = {"movement", sizeof(Params), fields, operators};
