/* Elementwise operators, conversions and movement: each output comes from one element of each input. */
#include "conformance/faults/honest_kernel.h"

/* An operator in floats, in integers and in codes. A long double holds every integer result. */
typedef struct {
    const char *op;
    float (*of_floats)(const Style *s, float x, float y);
    long double (*of_integers)(long double x, long double y);
    double (*of_codes)(const Job *job, double x, double y);
} Binary;

static double multiply_codes(const Job *job, double x, double y) {
    const float sx = input_scale(job, 0);
    const float sy = input_scale(job, 1);
    const float to = output_scale(job);
    return honest_scale(job, (int64_t)(x * y), honest_ratio(sx * sy / to, (double)sx * sy / to));
}

static float squared(float x) {
    return x * x;
}

static float power(const Style *s, float x, float y) {
    return s->other_forms && x > 0 ? expf(y * logf(x)) : powf(x, y);
}

static double through_floats(const Job *job, float (*function)(const Style *, float, float),
                             double x, double y) {
    return honest_result(
        job, function(job->style, (float)x * input_scale(job, 0), (float)y * input_scale(job, 1)));
}

#define BINARY(name, floats, integers, codes)                                                      \
    static float name##_floats(const Style *s, float x, float y) {                                 \
        (void)s;                                                                                   \
        return floats;                                                                             \
    }                                                                                              \
    static long double name##_integers(long double x, long double y) {                             \
        return integers;                                                                           \
    }                                                                                              \
    static double name##_codes(const Job *job, double x, double y) {                               \
        return codes;                                                                              \
    }
#define ROW(name)                                                                                  \
    { #name, name##_floats, name##_integers, name##_codes }

BINARY(add, x + y, x + y, honest_add(job, x, y))
BINARY(sub, x - y, x - y, honest_add(job, x, -y))
BINARY(mul, (x * y), (x * y), multiply_codes(job, x, y))
BINARY(min, smaller(x, y), x < y ? x : y,
       fmin(honest_rescale(job, 0, x), honest_rescale(job, 1, y)))
BINARY(max, larger(x, y), x > y ? x : y, fmax(honest_rescale(job, 0, x), honest_rescale(job, 1, y)))
BINARY(squared_diff, squared(held(s, x - y)), (x - y) * (x - y),
       through_floats(job, squared_diff_floats, x, y))
BINARY(prelu, x > 0 ? x : x * y, x > 0 ? x : x * y,
       x > 0 ? honest_rescale(job, 0, x) : multiply_codes(job, x, y))

static const Binary binaries[] = {
    ROW(add),
    ROW(sub),
    ROW(mul),
    ROW(min),
    ROW(max),
    ROW(squared_diff),
    ROW(prelu),
    {"div", divide, NULL, NULL},
    {"power", power, NULL, NULL},
};

bool honest_elementwise(Job *job) {
    const assay_problem *p = job->problem;
    const assay_elementwise_params *params = p->params;
    const bool integers = !job->real && !assay_type_is_quantized(p->out.type);
    const Binary *binary = binaries;
    while (!is_op(job, binary->op)) {
        binary++;
    }
    if (!integers) {
        fuse_clamp(job, params->clamp);
    }
    for (int64_t i = 0; i < job->count; i++) {
        const double x = job->in[0][honest_broadcast(&p->in[0], &p->out, 0, i)];
        const double y = job->in[1][honest_broadcast(&p->in[1], &p->out, 0, i)];
        if (integers) {
            const long double raised =
                max_integers(binary->of_integers(x, y), rintf(params->clamp[0]));
            job->out[i] =
                honest_fit(job, min_integers(raised, rintf(params->clamp[1])), params->overflow);
        } else if (job->real || job->style->through_float) {
            job->out[i] = through_floats(job, binary->of_floats, x, y);
        } else {
            job->out[i] = binary->of_codes(job, x, y);
        }
    }
    return true;
}

static double convert(const Job *job, double x, int64_t channel) {
    const assay_conversion_params *params = job->problem->params;
    const assay_tensor *from = &job->problem->in[0];
    if (job->real) {
        const bool codes = assay_type_is_quantized(from->type);
        return held(job->style, (float)x * (codes ? assay_tensor_scale(from, channel) : 1));
    }
    if (!assay_type_is_quantized(job->problem->out.type)) {
        return honest_fit(job, trunc(x), params->overflow);
    }
    if (assay_type_is_float(from->type)) {
        return honest_result(job, (float)x);
    }
    return params->multiplier ? honest_scale(job, (int64_t)x,
                                             (assay_multiplier){params->multiplier, params->shift})
                              : honest_rescale(job, 0, x);
}

bool honest_conversion(Job *job) {
    const int64_t per_channel = job->count / job->problem->out.shape[0];
    for (int64_t i = 0; i < job->count; i++) {
        job->out[i] = convert(job, job->in[0][i], i / per_channel);
    }
    return true;
}

/* Scatters each input to its place, where the reference gathers. */
bool honest_movement(Job *job) {
    const assay_movement_params *params = job->problem->params;
    const assay_tensor *x = &job->problem->in[0];
    const bool transposes = is_op(job, "transpose");
    const bool pads = is_op(job, "pad") && params->before.length;
    const int64_t groups = is_op(job, "channel_shuffle") ? params->groups : 1;
    const int64_t per_group = x->shape[x->rank - 1] / groups;
    const int32_t zero = assay_tensor_zero(x, 0);
    for (int64_t i = 0; i < job->count; i++) {
        job->out[i] = zero;
    }
    for (int64_t i = 0, count = assay_tensor_count(x); i < count; i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(x, i, at);
        at[x->rank - 1] = at[x->rank - 1] % per_group * groups + at[x->rank - 1] / per_group;
        int64_t index = 0;
        for (int32_t axis = 0; axis < x->rank; axis++) {
            const int32_t permuted =
                params->perm.length ? params->perm.values[axis] : x->rank - 1 - axis;
            index = index * job->problem->out.shape[axis] + at[transposes ? permuted : axis] +
                    (pads ? params->before.values[axis] : 0);
        }
        job->out[index] = zero ? job->in[0][i] + zero : job->in[0][i];
    }
    return true;
}
