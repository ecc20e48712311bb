/* Defines the kernel elementwise_NAME from the function NAME_of, whose result goes to narrow(). */
#define BINARY(name)                                                                               \
    KERNEL(elementwise_##name, ElementwiseParams) {                                                \
        Index at[MOST_AXES];                                                                       \
        if (locate(&job, at)) {                                                                    \
            const Value a = load_x(&job, x, offset_of(&job.in[0], at, job.rank));                  \
            const Value b = load_y(&job, y, offset_of(&job.in[1], at, job.rank));                  \
            out[offset_of(&job.out, at, job.rank)] = narrow(&job, name##_of(a, b, &job, &params)); \
        }                                                                                          \
    }

static float add_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return QUANTIZED ? a * params->ratios[0] + b * params->ratios[1] : a + b;
}
BINARY(add)

static float mul_of(Value a, Value b, const Job *job, const ElementwiseParams *params) {
    return rescale(a * b, job->multiplier);
}
BINARY(mul)
