/* layer_norm, rms_norm and batch_norm. */
#include <stdlib.h>

#include "assay/normalization.h"
#include "conformance/backends/simd/kernels/kernel.h"

typedef assay_normalization_params Params;

enum {
    X,
    GAMMA,
    BIAS,
    MEAN,
    VARIANCE
};

/* Where a row's mean and variance come from. */
typedef enum {
    OWN_MEAN,
    ZERO_MEAN,
    GIVEN
} Statistics;

/* For one vector of positions on the last axis. */
typedef struct {
    Floats mean;
    Floats factor; /* gamma, times r if the variance is given */
    Floats bias;
} Constants;

static Floats constant_at(const assay_tensor *tensor, int64_t first, float if_absent) {
    if (tensor->type == ASSAY_ABSENT) {
        return splat(if_absent);
    }
    const Run run = run_from((Run){tensor->data, tensor->strides[0]}, first);
    return WITH_FLOAT_TYPE(tensor->type, load, run, tensor->shape[0] - first).reals;
}

static const char *prepare(assay_call *call) {
    const assay_tensor *in = call->problem.in;
    const float epsilon = ((const Params *)call->problem.params)->epsilon;
    const int64_t vectors = divide_up(in[X].shape[in[X].rank - 1], LANES);
    Constants *constants = call->state =
        aligned_alloc(sizeof(Floats), (size_t)vectors * sizeof *constants);
    for (int64_t i = 0; constants && i < vectors; i++) {
        constants[i] =
            (Constants){constant_at(&in[MEAN], i * LANES, 0), constant_at(&in[GAMMA], i * LANES, 1),
                        constant_at(&in[BIAS], i * LANES, 0)};
        if (in[VARIANCE].type != ASSAY_ABSENT) {
            constants[i].factor *=
                1 / square_root(constant_at(&in[VARIANCE], i * LANES, 1) + epsilon);
        }
    }
    return constants ? NULL : NO_MEMORY;
}

static void release(assay_call *call) {
    free(call->state);
}

/* The mean of a row's distances from a centre, or of their squares. Two sums take turns, so that
 * neither waits for its own last step. */
static ASSAY_INLINE float moment(int32_t type, Run x, int64_t count, float centre, bool squares) {
    Floats sums[] = {splat(0), splat(0)};
    for (int64_t i = 0; i < count; i += LANES) {
        const Floats distance =
            first_lanes(load(type, run_from(x, i), count - i).reals - centre, count - i, 0);
        const Floats sum = squares ? multiply_add(distance, distance, sums[0]) : sums[0] + distance;
        sums[0] = sums[1];
        sums[1] = sum;
    }
    return join_lanes(sums[0] + sums[1], false) / (float)count;
}

static ASSAY_INLINE void normalize(int32_t type, const assay_call *call, Statistics statistics) {
    const assay_problem *problem = &call->problem;
    const float epsilon = ((const Params *)problem->params)->epsilon;
    const int64_t count = problem->out.shape[problem->out.rank - 1];
    for (Walk walk = walk_of_rows(&problem->in[X], &problem->out); walk.count > 0;) {
        Run runs[WALK_TENSORS];
        next_runs(&walk, runs);
        const Run x = runs[WALK_X];
        const Run out = runs[WALK_OUT];
        const float mean = statistics == OWN_MEAN ? moment(type, x, count, 0, false) : 0;
        const float r =
            statistics == GIVEN ? 1 : 1 / sqrtf(moment(type, x, count, mean, true) + epsilon);
        const Constants *own = call->state;
        for (int64_t i = 0; i < count; i += LANES, own++) {
            const Floats centred = load(type, run_from(x, i), count - i).reals - own->mean - mean;
            store(type, run_from(out, i), count - i,
                  (Vector){.reals = multiply_add(centred * r, own->factor, own->bias)});
        }
    }
}

static const char *run_norm(const assay_call *call, Statistics statistics) {
    WITH_FLOAT_TYPE(call->problem.out.type, normalize, call, statistics);
    return NULL;
}

#define NORM_KERNEL(name, statistics)                                                              \
    static const char *run_##name(assay_call *call) {                                              \
        return run_norm(call, statistics);                                                         \
    }                                                                                              \
    static const assay_steps name##_steps = {                                                      \
        .describe = describe, .prepare = prepare, .run = run_##name, .release = release}

NORM_KERNEL(layer_norm, OWN_MEAN);
NORM_KERNEL(rms_norm, ZERO_MEAN);
NORM_KERNEL(batch_norm, GIVEN);

const assay_kernel IN_ISA(norms)[] = {
    KERNEL_ROW("layer_norm", FLOATS, layer_norm),
    KERNEL_ROW("rms_norm", FLOATS, rms_norm),
    KERNEL_ROW("batch_norm", FLOATS, batch_norm),
    {0},
};
