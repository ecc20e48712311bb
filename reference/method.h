/* What a family implements for its operators, and what the oracle hands it. */
#ifndef REFERENCE_METHOD_H
#define REFERENCE_METHOD_H

#include "assay/activation.h"
#include "assay/conversion.h"
#include "assay/elementwise.h"
#include "assay/normalization.h"
#include "reference/batch.h"
#include "reference/builds.h"
#include "reference/fail.h"
#include "reference/formats.h"
#include "reference/rows.h"
#include "reference/schemes.h"

/* What a loop over a batch reads is here by value, so that LOCAL covers it. */
struct assay_oracle {
    assay_problem problem; /* its `params` are those below */
    union {
        assay_activation_params activation;
        assay_conversion_params conversion;
        assay_elementwise_params elementwise;
        assay_normalization_params normalization;
        char bytes[ASSAY_MAX_PARAMS_SIZE];
    } params;
    const Build *build;
    const assay_operator *op; /* that build's */
    assay_declarations declarations;
    Scheme scheme;
    Flag strict;
    Flag quantized;     /* the output holds codes */
    assay_format input; /* of the first */
    assay_format output;
    assay_format accumulator;
    Flag narrows_inputs;    /* the inputs are floats that the accumulator may round (NUM-8) */
    double subnormal_below; /* an input is flushable under this; 0 at `strict` */
    double clamp[2];        /* the fused limits in real units */
    double code_limits[2];  /* the same as codes, by the declared scheme */
    bool knows_prior;
    double prior;
    int32_t threads;
    assay_for_each for_each;
    void *prepared; /* one allocation of the method's `prepare` */
};

typedef struct assay_method {
    /* Checks the inputs' shapes and the parameters, and sets the rank and shape of `out`.
     * problem->out has the rank 0 unless the caller gave a shape. */
    bool (*shape)(const assay_problem *problem, assay_tensor *out, assay_error *error);
    /* The default quantization of `out`. NULL means that of the first input. */
    assay_quantization (*quantization)(const assay_operator *op, const assay_problem *problem);
    /* Optional. Adds to `needs` and sets `terms`, for a problem that passed `shape`. */
    void (*describe)(const assay_problem *problem, assay_traits *traits);
    /* Optional. Returns what all batches share, from one malloc, or NULL if memory is short. */
    void *(*prepare)(const assay_oracle *oracle);
    /* The intervals of a batch: `count` outputs from the index `first`. */
    void (*evaluate)(const assay_oracle *oracle, int64_t first, int64_t count,
                     Intervals *intervals);
    bool in_place;
    bool shares_terms; /* `prepare` goes over them once for all the outputs */
    bool keeps;        /* it may give ASSAY_RULE_KEPT */
} assay_method;

static inline bool is_within(Interval interval, double value) {
    return (interval.rule == ASSAY_RULE_WITHIN) & (value >= interval.lo) & (value <= interval.hi);
}

static inline bool accepts(Interval interval, double value) {
    const bool within = is_within(interval, value);
    const bool is_nan = isnan(value);
    const bool at_an_end = (value >= interval.lo) | (value <= interval.hi);
    return within | ((interval.rule == ASSAY_RULE_WRAPS) & at_an_end) |
           ((interval.rule == ASSAY_RULE_NAN) & is_nan) | (interval.rule == ASSAY_RULE_ANY);
}

/* One schema row for the member `name` of a parameter struct, whose key is the same word. */
#define FIELD(params, name, field_kind, least, most, text)                                         \
    {                                                                                              \
        .key = #name, .help = (text), .kind = (field_kind), .offset = offsetof(params, name),      \
        .count = sizeof(((params *)0)->name) / 4, .lowest = (least), .highest = (most)             \
    }

/* The same for a choice among the names that follow, of which the last has the value `last`. */
#define CHOICE_FIELD(params, name, last, text, ...)                                                \
    {                                                                                              \
        .key = #name, .help = (text), .kind = ASSAY_FIELD_CHOICE,                                  \
        .offset = offsetof(params, name), .count = 1, .highest = (last),                           \
        .choices = (const char *const[]){__VA_ARGS__, NULL},                                       \
    }

#define MULTIPLIER_FIELDS(params)                                                                  \
    FIELD(params, multiplier, ASSAY_FIELD_INTEGER, 0, INT32_MAX, "M, in place of scales"),         \
        FIELD(params, shift, ASSAY_FIELD_INTEGER, -30, 62, "n: the scale is M * 2^-(31 + n)")

#define CLAMP_FIELD(params)                                                                        \
    FIELD(params, clamp, ASSAY_FIELD_REAL, -INFINITY, INFINITY, "fused limits LO,HI in real units")

#define NO_CLAMP .clamp = {-INFINITY, INFINITY}

/* The problem with default parameters if it has none. */
assay_problem assay_with_params(const assay_problem *problem, const assay_operator *op);

/* Checks each field that the operator reads. */
bool assay_check_fields(const assay_operator *op, const void *params, assay_error *error);

/* The shape rule of an output shaped like the first input. */
bool assay_same_shape(const assay_problem *problem, assay_tensor *out, assay_error *error);

/* Sets the leading axes of `out` to the broadcast of all but the last `kept` axes of a and b, and
 * its rank to theirs plus `kept`. */
bool assay_broadcast_shape(const assay_tensor *a, const assay_tensor *b, int32_t kept,
                           assay_tensor *out, assay_error *error);

/* A view of `tensor` with the rank of `out`, which repeats along all but its last `kept` axes
 * wherever `out` is larger. */
assay_tensor assay_broadcast_view(const assay_tensor *tensor, const assay_tensor *out,
                                  int32_t kept);

/* assay_load, less a zero point. */
static inline void load_centered(int32_t type, const void *elements, int64_t stride, int32_t zero,
                                 int64_t count, double *values) {
    assay_load(type, elements, stride, count, values);
    for (int64_t i = 0; zero && i < count; i++) {
        values[i] -= zero;
    }
}

/* Reads along an axis: floats and integers as they are, and codes less their one zero point. */
static inline void load_along(const assay_tensor *tensor, const int64_t *at, int32_t axis,
                              int64_t count, double *values) {
    load_centered(tensor->type, assay_tensor_at(tensor, at), tensor->strides[axis],
                  assay_tensor_zero(tensor, 0), count, values);
}

static inline void load_run(const assay_tensor *tensor, const int64_t *at, int64_t count,
                            double *values) {
    load_along(tensor, at, tensor->rank - 1, count, values);
}

/* assay_tensor_at for an image. Its loop becomes vector code, which stalls on coordinates that were
 * just written one by one. */
static inline const char *pixel_at(const assay_tensor *x, const int64_t *pixel) {
    return (const char *)x->data + (pixel[0] * x->strides[0] + pixel[1] * x->strides[1] +
                                    pixel[2] * x->strides[2] + pixel[3] * x->strides[3]);
}

/* load_run for an image. */
static inline void load_pixel(const assay_tensor *x, const int64_t *pixel, int64_t count,
                              double *values) {
    load_centered(x->type, pixel_at(x, pixel), x->strides[3], assay_tensor_zero(x, 0), count,
                  values);
}

/* load_run for the `count` elements from the index `first`. */
static inline void load_range(const assay_tensor *tensor, int64_t first, int64_t count,
                              double *values) {
    const assay_tensor flat = flattened(tensor);
    FOR_EACH_RUN(run, &flat, first, count) {
        load_run(&flat, run.at, run.count, values + run.done);
    }
}

/* The same for the elements that meet a batch of outputs, when the tensor is broadcast to them. */
static inline void load_broadcast(const assay_oracle *oracle, const assay_tensor *tensor,
                                  int64_t first, int64_t count, double *values) {
    const assay_tensor view = assay_broadcast_view(tensor, &oracle->problem.out, 0);
    load_range(&view, first, count, values);
}

#endif
