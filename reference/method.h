/* What a family implements for its operators, and what the oracle hands it. */
#ifndef REFERENCE_METHOD_H
#define REFERENCE_METHOD_H

#include "assay/operator.h"
#include "assay/oracle.h"
#include "reference/fail.h"
#include "reference/rows.h"

/* The longest run that `evaluate` gets, so that its working arrays fit on the stack. */
#define LONGEST_RUN 256

struct assay_oracle {
    assay_problem problem; /* with `params` filled in */
    const assay_operator *op;
    assay_declarations declarations;
    bool strict;
    bool quantized; /* the output holds codes */
    const assay_format *output;
    const assay_format *accumulator;
    bool narrows_inputs;    /* the inputs are floats that the accumulator may round (NUM-8) */
    double subnormal_below; /* an input is flushable under this; 0 at `strict` */
    double clamp[2];        /* the fused limits in real units */
    double code_limits[2];  /* the same as codes, by the declared scheme */
    void *prepared;         /* one allocation of the method's `prepare` */
};

typedef struct assay_method {
    /* Checks the inputs' shapes and the parameters, and sets the rank and shape of `out`.
     * problem->out has the rank 0 unless the caller gave a shape. */
    bool (*shape)(const assay_problem *problem, assay_tensor *out, assay_error *error);
    /* The default quantization of `out`. NULL means that of the first input. */
    assay_quantization (*quantization)(const assay_operator *op, const assay_problem *problem);
    /* Optional. Adds to `needs` and sets `terms`, for a problem that passed `shape`. */
    void (*describe)(const assay_problem *problem, assay_traits *traits);
    /* Optional. Returns what all runs share, from one malloc, or NULL if memory is short. */
    void *(*prepare)(const assay_oracle *oracle);
    /* The intervals of `count` outputs along the last axis, from the coordinates `at`. */
    void (*evaluate)(const assay_oracle *oracle, const int64_t *at, int64_t count,
                     assay_interval *intervals);
    bool in_place;
    bool shares_terms; /* `prepare` goes over them once for all the outputs */
} assay_method;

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

/* Reads along an axis: floats and integers as they are, codes less the zero point of `at`. */
static inline void load_along(const assay_tensor *tensor, const int64_t *at, int32_t axis,
                              int64_t count, double *values) {
    assay_load(tensor->type, assay_tensor_at(tensor, at), tensor->strides[axis], count, values);
    if (assay_type_is_quantized(tensor->type)) {
        const assay_quantization *q = &tensor->quantization;
        const int32_t zero = assay_tensor_zero(tensor, q->channel_zeros ? at[q->channel_axis] : 0);
        for (int64_t i = 0; i < count; i++) {
            values[i] -= zero;
        }
    }
}

static inline void load_run(const assay_tensor *tensor, const int64_t *at, int64_t count,
                            double *values) {
    load_along(tensor, at, tensor->rank - 1, count, values);
}

#endif
