/* Defines the kernel `name`, which stores `result`, an expression in the input's Value `a`. */
#define UNARY(name, result)                                                                        \
    KERNEL(name, ActivationParams) {                                                               \
        Index at[MOST_AXES];                                                                       \
        if (locate(&job, at)) {                                                                    \
            const Value a = load_x(&job, x, offset_of(&job.in[0], at, job.rank));                  \
            out[offset_of(&job.out, at, job.rank)] = narrow(&job, result);                         \
        }                                                                                          \
    }

UNARY(activation_limit, rescale((Value)limit(a, params.limits), job.multiplier))

static float to_real(const Job *job, Value a) {
    return QUANTIZED ? a * job->in[0].scale : a;
}

static float to_steps(const Job *job, float real) {
    return QUANTIZED ? real / job->out.scale : real;
}

/* Defines the kernel activation_NAME from the function NAME_of, which takes and gives reals. */
#define FUNCTION(name)                                                                             \
    UNARY(activation_##name, to_steps(&job, name##_of(to_real(&job, a), &params)))

/* The exponential never overflows, so the negative tail keeps its precision. */
static float logistic_of(float x, const ActivationParams *params) {
    const float e = exp(-fabs(x));
    return (x < 0 ? e : 1.0f) / (1.0f + e);
}
FUNCTION(logistic)

static float tanh_of(float x, const ActivationParams *params) {
    return params->alpha * tanh(params->beta * x);
}
FUNCTION(tanh)
