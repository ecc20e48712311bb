/* The activations, each in a form that meets `strict` and many in another common one. */
#include "conformance/faults/honest_kernel.h"

typedef assay_activation_params Params;
typedef float Function(const Style *s, const Params *p, float x);

#define FUNCTION(name, formula)                                                                    \
    static float name(const Style *s, const Params *p, float x) {                                  \
        (void)s;                                                                                   \
        (void)p;                                                                                   \
        return formula;                                                                            \
    }

static float gate(const Style *s, float x) {
    return smaller(larger(held(s, x + 3), 0), 6);
}

static float inner(const Style *s, const Params *p, float x) {
    return held(s, (held(s, p->beta) * x));
}

FUNCTION(leaky_relu, x > 0 ? x : held(s, p->alpha) * x)
FUNCTION(elu, x > 0 ? x : held(s, p->alpha) * held(s, expm1f(x)))
FUNCTION(elu_by_exp, x > 0 ? x : p->alpha * (expf(x) - 1))
FUNCTION(soft_relu, larger(x, 0) + held(s, log1pf(exponential(s, -fabsf(x)))))
FUNCTION(soft_relu_by_log, x > 20 ? x : logf(1 + exponential(s, x)))
FUNCTION(logistic, divide(s, exponential(s, smaller(x, 0)), held(s, 1 + exponential(s, -fabsf(x)))))
FUNCTION(logistic_by_tanh, 0.5F + 0.5F * tanhf(0.5F * x))
FUNCTION(scaled_tanh, held(s, p->alpha) * held(s, tanhf(inner(s, p, x))))
FUNCTION(tanh_by_exp, (1 - 2 / (exponential(s, 2 * inner(s, p, x)) + 1)) * p->alpha)
FUNCTION(hard_sigmoid, divide(s, gate(s, x), 6))
FUNCTION(hard_sigmoid_by_slope, smaller(larger(x *(1.F / 6) + 0.5F, 0), 1))
FUNCTION(hard_swish, divide(s, held(s, gate(s, x) * x), 6))
FUNCTION(hard_swish_by_slope, hard_sigmoid_by_slope(s, p, x) * x)
FUNCTION(swish, logistic(s, p, x) * x)
FUNCTION(swish_by_tanh, logistic_by_tanh(s, p, x) * x)
FUNCTION(gelu, (0.5F * x) * held(s, erfcf(held(s, -0.707106781F * x))))
FUNCTION(gelu_by_erf, 0.5F * x * (1 + erff(0.707106781F * x)))
FUNCTION(linear, multiply_add(s, held(s, p->alpha), x, held(s, p->beta)))
FUNCTION(absolute, fabsf(x))
FUNCTION(square, (x * x))
FUNCTION(root, sqrtf(x))
FUNCTION(root_by_reciprocal, x == 0 ? 0 : x * (1 / sqrtf(x)))
FUNCTION(reciprocal_root, 1 / held(s, sqrtf(x)))
FUNCTION(power_of_e, exponential(s, x))
FUNCTION(logarithm, logf(x))
FUNCTION(logarithm_by_log2, log2f(x) * 0.693147181F)
FUNCTION(limited, smaller(larger(x, p->min), p->max))

static const struct {
    const char *op;
    Function *usual;
    Function *other;
} functions[] = {
    {"leaky_relu", leaky_relu, leaky_relu},
    {"elu", elu, elu_by_exp},
    {"soft_relu", soft_relu, soft_relu_by_log},
    {"logistic", logistic, logistic_by_tanh},
    {"tanh", scaled_tanh, tanh_by_exp},
    {"hard_sigmoid", hard_sigmoid, hard_sigmoid_by_slope},
    {"hard_swish", hard_swish, hard_swish_by_slope},
    {"swish", swish, swish_by_tanh},
    {"gelu", gelu, gelu_by_erf},
    {"linear", linear, linear},
    {"abs", absolute, absolute},
    {"square", square, square},
    {"sqrt", root, root_by_reciprocal},
    {"rsqrt", reciprocal_root, reciprocal_root},
    {"exp", power_of_e, power_of_e},
    {"log", logarithm, logarithm_by_log2},
};

static Function *function_of(const Job *job) {
    for (size_t i = 0; i < ASSAY_COUNT_OF(functions); i++) {
        if (is_op(job, functions[i].op)) {
            return job->style->other_forms ? functions[i].other : functions[i].usual;
        }
    }
    return limited;
}

/* A limit as a code of the input, less the zero point. */
static double code_limit(const Job *job, float limit) {
    const assay_tensor *x = &job->problem->in[0];
    const assay_format *format = assay_format_of(x->type);
    const double code = honest_quantize(job->style, &x->quantization, limit);
    return fmin(fmax(code, format->lowest), format->highest) - x->quantization.zero;
}

static double activate(const Job *job, Function *function, const Params *p, double x) {
    const bool on_codes = !job->real && !job->style->through_float;
    if (on_codes && function == limited) {
        return honest_rescale(job, 0,
                              fmin(fmax(x, code_limit(job, p->min)), code_limit(job, p->max)));
    }
    if (on_codes && function == leaky_relu) {
        const float slope = x > 0 ? 1 : p->alpha;
        const float from = input_scale(job, 0);
        return honest_scale(job, (int64_t)x * ((slope > 0) - (slope < 0)),
                            honest_ratio(from / output_scale(job) * fabsf(slope),
                                         (double)from / output_scale(job) * fabsf(slope)));
    }
    return honest_result(job, function(job->style, p, (float)x * input_scale(job, 0)));
}

bool honest_activation(Job *job) {
    const assay_tensor *x = &job->problem->in[0];
    Function *const function = function_of(job);
    Params params = *(const Params *)job->problem->params;
    params.min = is_op(job, "lu_brelu") ? params.min : 0;
    params.max = is_op(job, "relu") ? INFINITY : is_op(job, "relu6") ? 6 : params.max;

    double table[256];
    const bool looks_up = job->style->tables && assay_type_size(x->type) == 1;
    const double lowest = assay_format_of(x->type)->lowest - x->quantization.zero;
    for (int32_t i = 0; looks_up && i < 256; i++) {
        table[i] = activate(job, function, &params, lowest + i);
    }
    for (int64_t i = 0; i < job->count; i++) {
        job->out[i] = looks_up ? table[(uint8_t)(job->in[0][i] - lowest)]
                               : activate(job, function, &params, job->in[0][i]);
    }
    return true;
}
