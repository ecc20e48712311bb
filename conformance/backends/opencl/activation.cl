POINTWISE(activation_limit, ActivationParams, store,
          rescale((Value)limit(X_HERE, params.limits), job.multiplier))

static float leak(Value a, const Job *job, const ActivationParams *params) {
    return a > 0 ? rescale(a, job->multiplier) : a * params->slope;
}

POINTWISE(activation_leaky_relu, ActivationParams, store, leak(X_HERE, &job, &params))

/* The functions of ACTIVATIONS take and give a run of reals. */
typedef float16 Run;

/* The exponential never overflows, so the negative tail keeps its precision. */
static Run logistic_of(Run x, const ActivationParams *params) {
    const Run e = exp(-fabs(x));
    return (x < 0.0f ? e : 1.0f) / (1.0f + e);
}

static Run tanh_of(Run x, const ActivationParams *params) {
    return params->alpha * tanh(params->beta * x);
}

static Run elu_of(Run x, const ActivationParams *params) {
    return x > 0.0f ? x : params->alpha * expm1(x);
}

static Run soft_relu_of(Run x, const ActivationParams *params) {
    return fmax(x, 0.0f) + log1p(exp(-fabs(x)));
}

static Run hard_sigmoid_of(Run x, const ActivationParams *params) {
    return (x < -3.0f ? 0.0f : x > 3.0f ? 6.0f : x + 3.0f) / 6.0f;
}

static Run hard_swish_of(Run x, const ActivationParams *params) {
    return x * hard_sigmoid_of(x, params);
}

static Run swish_of(Run x, const ActivationParams *params) {
    return x * logistic_of(x, params);
}

/* 1 + erf() would cancel in the negative tail. */
static Run gelu_of(Run x, const ActivationParams *params) {
    return 0.5f * x * erfc(-x * M_SQRT1_2_F);
}

static Run linear_of(Run x, const ActivationParams *params) {
    return params->alpha * x + params->beta;
}

static Run abs_of(Run x, const ActivationParams *params) {
    return fabs(x);
}

static Run square_of(Run x, const ActivationParams *params) {
    return x * x;
}

static Run sqrt_of(Run x, const ActivationParams *params) {
    return sqrt(x);
}

static Run rsqrt_of(Run x, const ActivationParams *params) {
    return 1.0f / sqrt(x);
}

static Run exp_of(Run x, const ActivationParams *params) {
    return exp(x);
}

static Run log_of(Run x, const ActivationParams *params) {
    return log(x);
}

#define CASE(name)                                                                                 \
    case FUNCTION_##name:                                                                          \
        return name##_of(x, params);

static Run activate(Run x, const Job *job, const ActivationParams *params) {
    switch (job->function) {
        ACTIVATIONS(CASE)
    default:
        return NAN;
    }
}

/* A work-item has a run of the last axis. */
KERNEL(activation_function, ActivationParams) {
    Index at[MOST_AXES];
    if (!locate(&job, at)) {
        return;
    }
    const int last = job.rank - 1;
    at[last] *= ACTIVATION_RUN;
    const Index count = min(job.out.shape[last] - at[last], (Index)ACTIVATION_RUN);
    const Index from = offset_of(&job.in[0], at, job.rank);
    const Index to = offset_of(&job.out, at, job.rank);
    const bool whole = !QUANTIZED && count == ACTIVATION_RUN && job.in[0].strides[last] == 1 &&
                       job.out.strides[last] == 1;
    float reals[ACTIVATION_RUN] = {0};
    for (Index i = 0; !whole && i < count; i++) {
        reals[i] = to_real(&job.in[0], load_x(&job, x, from + i * job.in[0].strides[last]));
    }
    const Run results = activate(
        whole ? vload16(0, (global const float *)x + from) : vload16(0, reals), &job, &params);
    if (whole) {
        vstore16(results, 0, (global float *)out + to);
        return;
    }
    vstore16(results, 0, reals);
    for (Index i = 0; i < count; i++) {
        store(&job, out, to + i * job.out.strides[last], to_steps(&job, reals[i]));
    }
}
