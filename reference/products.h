/* Sums of products: what the operators of the linear family share (LIN-3 to LIN-6, LIN-11, LIN-12). */
#ifndef REFERENCE_PRODUCTS_H
#define REFERENCE_PRODUCTS_H

#include "assay/linear.h"
#include "reference/codes.h"

/* The second input, repacked so that the output channel is the innermost axis. A float holds every
 * value of every input type. */
typedef struct {
    int64_t depth;     /* the terms of one sum */
    int64_t columns;   /* the output channels */
    Profile *profiles; /* [matrix][column] */
    float *values;     /* [matrix][depth][column] */
} Weights;

/* `view` is the second input with its axes ordered matrices..., terms..., column. The result is one
 * allocation. */
Weights *assay_pack_weights(const assay_oracle *oracle, const assay_tensor *view, int64_t depth);

static inline bool is_per_channel(const assay_tensor *w) {
    return assay_type_is_quantized(w->type) &&
           (w->quantization.channel_scales || w->quantization.channel_zeros);
}

/* The running sums of neighbouring output channels. */
typedef struct {
    int64_t count;
    double value[LONGEST_RUN];
    double magnitude[LONGEST_RUN];
} Dots;

void assay_dots_start(Dots *dots, int64_t count);

/* Adds x[k] * rows[k][o] to each sum o, where x is the `depth` elements from `at` along its last
 * axis, and adds those to `profile`. */
void assay_dots_add(const assay_oracle *oracle, Dots *dots, Profile *profile, const assay_tensor *x,
                    const int64_t *at, int64_t depth, const float *rows);

/* Adds the bias to a sum of products and takes it to the output. `situation` is the clause to cite,
 * or NULL for that of the sum's type. */
assay_interval assay_settle_sum(const assay_oracle *oracle, Sum sum, int64_t channel,
                                const char *situation);

/* Checks the bias's shape, `multiplier`, `shift` and `clamp`. */
bool assay_check_output_stage(const assay_problem *problem, int64_t channels, assay_error *error);

/* The `quantization` of an assay_method whose `describe` sets `terms`. */
assay_quantization assay_sum_quantization(const assay_operator *op, const assay_problem *problem);

/* The capabilities that the scales need. */
uint32_t assay_output_stage_needs(const assay_problem *problem);

extern const assay_method assay_conv2d_method;
extern const assay_method assay_depthwise_method;
extern const assay_method assay_deconv2d_method;
extern const assay_method assay_fully_connected_method;
extern const assay_method assay_matmul_method;

#endif
