#include "assay/elementwise.h"

#include <float.h>

#include "reference/codes.h"
#include "reference/families.h"

typedef assay_elementwise_params Params;

typedef struct {
    RealFunction of_floats;
    /* The output for two codes less their zero points. */
    assay_interval (*of_codes)(const assay_oracle *oracle, double a, double b);
    /* The real result, whose extremes lie at those of the inputs. */
    double (*value)(double x, double y);
    uint32_t (*scale_needs)(float x_scale, float y_scale, float out_scale);
} Binary;

static double sum(double x, double y) {
    return x + y;
}

static assay_interval add_floats(const assay_oracle *oracle, double x, double y) {
    return one_operation(oracle, sum(x, y), "NUM-1");
}

static assay_interval add_codes(const assay_oracle *oracle, double a, double b) {
    const assay_quantization *x = &oracle->problem.in[0].quantization;
    const assay_quantization *y = &oracle->problem.in[1].quantization;
    const assay_quantization *out = &oracle->problem.out.quantization;
    const double ratio_a = (double)x->scale / out->scale;
    const double ratio_b = (double)y->scale / out->scale;
    const double code =
        assay_round_add(oracle->declarations.rounding, (int32_t)a, (float)lesser(ratio_a, FLT_MAX),
                        (int32_t)b, (float)lesser(ratio_b, FLT_MAX), out->zero);
    const double fixed_point = 0x1p-21 * greater(ratio_a, ratio_b) * (fabs(a) + fabs(b) + 8);
    const double magnitude =
        ratio_a * (fabs(a) + fabs((double)x->zero)) + ratio_b * (fabs(b) + fabs((double)y->zero));
    return assay_settle_code(oracle, code, around(a * ratio_a + b * ratio_b, fixed_point, "ELT-3"),
                             magnitude);
}

static uint32_t add_needs(float x_scale, float y_scale, float out_scale) {
    return wide_scale_need(x_scale / out_scale, 0x1p-8, 0x1p7) |
           wide_scale_need(y_scale / out_scale, 0x1p-8, 0x1p7);
}

static double product(double x, double y) {
    return x * y;
}

static assay_interval mul_floats(const assay_oracle *oracle, double x, double y) {
    return one_operation(oracle, product(x, y), "NUM-1");
}

static assay_interval mul_codes(const assay_oracle *oracle, double a, double b) {
    const float x_scale = oracle->problem.in[0].quantization.scale;
    const float y_scale = oracle->problem.in[1].quantization.scale;
    const float out_scale = oracle->problem.out.quantization.scale;
    const Rescale rescale =
        assay_rescale((double)x_scale * y_scale / out_scale, x_scale * y_scale / out_scale, true);
    return assay_settle_scaled(oracle, a * b, 0, &rescale, "ELT-4");
}

static uint32_t mul_needs(float x_scale, float y_scale, float out_scale) {
    return wide_scale_need(x_scale * y_scale / out_scale, 0x1p-16, 1);
}

static bool shape(const assay_problem *problem, assay_tensor *out, assay_error *error) {
    return assay_broadcast_shape(&problem->in[0], &problem->in[1], 0, out, error);
}

static assay_quantization quantization(const assay_operator *op, const assay_problem *problem) {
    double a[2];
    double b[2];
    assay_code_range(&problem->in[0], a);
    assay_code_range(&problem->in[1], b);
    assay_interval span = exactly(0, NULL);
    for (int32_t corner = 0; corner < 4; corner++) {
        const double x = a[corner / 2] * problem->in[0].quantization.scale;
        const double y = b[corner % 2] * problem->in[1].quantization.scale;
        admit(&span, exactly(((const Binary *)op->details)->value(x, y), NULL));
    }
    return assay_spanning(problem->out.type, span.lo, span.hi);
}

static void describe(const assay_problem *problem, assay_traits *traits) {
    const Binary *binary = traits->op->details;
    if (assay_type_is_quantized(problem->out.type)) {
        traits->needs |=
            binary->scale_needs(problem->in[0].quantization.scale,
                                problem->in[1].quantization.scale, problem->out.quantization.scale);
    }
}

static void evaluate(const assay_oracle *oracle, const int64_t *at, int64_t count,
                     assay_interval *intervals) {
    const Binary *binary = oracle->op->details;
    double values[2][LONGEST_RUN];
    for (int32_t side = 0; side < 2; side++) {
        const assay_tensor view =
            assay_broadcast_view(&oracle->problem.in[side], &oracle->problem.out, 0);
        load_run(&view, at, count, values[side]);
    }
    for (int64_t i = 0; i < count; i++) {
        const double x = values[0][i];
        const double y = values[1][i];
        intervals[i] =
            oracle->quantized
                ? binary->of_codes(oracle, x, y)
                : assay_settle_float(oracle, assay_apply(oracle, binary->of_floats, x, y));
    }
}

static const assay_method method = {
    .shape = shape,
    .quantization = quantization,
    .describe = describe,
    .evaluate = evaluate,
    .in_place = true,
};

static const assay_field fields[] = {CLAMP_FIELD(Params), {0}};
static const assay_role inputs[] = {{.name = "x"}, {.name = "y"}, {0}};
static const Params defaults = {NO_CLAMP};

#define FAMILY &assay_elementwise_family, inputs

static const assay_operator operators[] = {
    {"add", "x + y", FAMILY, "f32 qu8", "clamp", &defaults, &method,
     &(const Binary){add_floats, add_codes, sum, add_needs}},
    {"mul", "x * y", FAMILY, "f32 qu8", "clamp", &defaults, &method,
     &(const Binary){mul_floats, mul_codes, product, mul_needs}},
    {0},
};

const assay_family assay_elementwise_family = {"elementwise", sizeof(Params), fields, operators};
