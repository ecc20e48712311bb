/* Floats and codes. Each function gives what store() takes. */

static float add_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return rescale(a, params->ratios[0]) + rescale(b, params->ratios[1]);
}

static float sub_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return add_of(a, -b, job, params);
}

static float mul_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return rescale(a * b, job->multiplier);
}

/* Rounding keeps order, so it can follow the choice. */
static float max_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return greater(rescale(a, params->ratios[0]), rescale(b, params->ratios[1]));
}

static float min_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return -max_of(-a, -b, job, params);
}

static float squared_diff_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    const float difference = to_real(&job->in[0], a) - to_real(&job->in[1], b);
    return to_steps(job, difference * difference);
}

static float prelu_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return a > 0 ? rescale(a, params->ratios[0]) : mul_of(a, b, job, params);
}

/* The multiplier includes the scale. */
static float pixelwise_mul_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    if (QUANTIZED && params->fraction.rounding != BY_SCHEME) {
        return times_fraction(a * b, &params->fraction);
    }
    return a * b * job->multiplier;
}

static float div_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return a / b;
}

static float power_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return pow((float)a, (float)b);
}

#define CASE(name)                                                                                 \
    case FUNCTION_##name:                                                                          \
        return name##_of(a, b, job, params);

static float combine(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    switch (job->function) {
        ARITHMETIC(CASE)
#if !QUANTIZED
        REAL_ARITHMETIC(CASE)
#endif
    default:
        return NAN;
    }
}

POINTWISE(elementwise, ElementwiseParams, store, combine(X_HERE, Y_HERE, &job, &params))
