POINTWISE(activation_limit, ActivationParams, store,
          rescale((Value)limit(X_HERE, params.limits), job.multiplier))

static float leak(Value a, const Job *job, const ActivationParams *params) {
    return a > 0 ? rescale(a, job->multiplier) : a * params->slope;
}

POINTWISE(activation_leaky_relu, ActivationParams, store, leak(X_HERE, &job, &params))

/* The functions of ACTIVATIONS take and give reals. */

/* The exponential never overflows, so the negative tail keeps its precision. */
static float logistic_of(float x, const ActivationParams *params) {
    const float e = exp(-fabs(x));
    return (x < 0 ? e : 1.0f) / (1.0f + e);
}

static float tanh_of(float x, const ActivationParams *params) {
    return params->alpha * tanh(params->beta * x);
}

static float elu_of(float x, const ActivationParams *params) {
    return x > 0 ? x : params->alpha * expm1(x);
}

static float soft_relu_of(float x, const ActivationParams *params) {
    return fmax(x, 0.0f) + log1p(exp(-fabs(x)));
}

static float hard_sigmoid_of(float x, const ActivationParams *params) {
    const float ramp[2] = {0.0f, 6.0f};
    return limit(x + 3.0f, ramp) / 6.0f;
}

static float hard_swish_of(float x, const ActivationParams *params) {
    return x * hard_sigmoid_of(x, params);
}

static float swish_of(float x, const ActivationParams *params) {
    return x * logistic_of(x, params);
}

/* 1 + erf() would cancel in the negative tail. */
static float gelu_of(float x, const ActivationParams *params) {
    return 0.5f * x * erfc(-x * M_SQRT1_2_F);
}

static float linear_of(float x, const ActivationParams *params) {
    return params->alpha * x + params->beta;
}

static float abs_of(float x, const ActivationParams *params) {
    return fabs(x);
}

static float square_of(float x, const ActivationParams *params) {
    return x * x;
}

static float sqrt_of(float x, const ActivationParams *params) {
    return sqrt(x);
}

static float rsqrt_of(float x, const ActivationParams *params) {
    return 1.0f / sqrt(x);
}

static float exp_of(float x, const ActivationParams *params) {
    return exp(x);
}

static float log_of(float x, const ActivationParams *params) {
    return log(x);
}

#define CASE(name)                                                                                 \
    case FUNCTION_##name:                                                                          \
        return name##_of(x, params);

static float activate(float x, const Job *job, const ActivationParams *params) {
    switch (job->function) {
        ACTIVATIONS(CASE)
    default:
        return NAN;
    }
}

POINTWISE(activation_function, ActivationParams, store,
          to_steps(&job, activate(to_real(&job.in[0], X_HERE), &job, &params)))
