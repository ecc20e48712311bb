/* Moves tensors to and from dense arrays around a recipe's computation. */
#include <stdlib.h>

#include "conformance/faults/honest_kernel.h"

static const char out_of_memory[] = "out of memory";

typedef uint8_t Vector __attribute__((vector_size(16)));

typedef struct {
    double *in[ASSAY_MAX_INPUTS];
    bool packed[ASSAY_MAX_INPUTS];
    double *out;
} Workspace;

/* Copies a dense tensor with aligned loads, from the vector before it to the one that holds its
 * last byte. The elements start at the second vector. */
static Vector *copy_by_vectors(const assay_tensor *tensor) {
    const size_t count = 2 + (size_t)(assay_tensor_span(tensor) - 1) / sizeof(Vector);
    const volatile Vector *from = (const Vector *)tensor->data - 1;
    Vector *copy = aligned_alloc(sizeof(Vector), count * sizeof(Vector));
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = from[i];
    }
    return copy;
}

static void subtract_zeros(const assay_tensor *tensor, double *values) {
    const assay_quantization *q = &tensor->quantization;
    const int64_t count = assay_tensor_count(tensor);
    int64_t at[ASSAY_MAX_RANK];
    for (int64_t i = 0; i < count; i++) {
        if (q->channel_zeros) {
            assay_tensor_coordinates(tensor, i, at);
        }
        values[i] -= q->channel_zeros ? q->channel_zeros[at[q->channel_axis]] : q->zero;
    }
}

static bool load(const Style *style, assay_tensor tensor, double *values) {
    const int64_t count = assay_tensor_count(&tensor);
    Vector *copy = NULL;
    if (style->declared.read_after && assay_tensor_is_dense(&tensor)) {
        copy = copy_by_vectors(&tensor);
        tensor.data = copy ? copy + 1 : NULL;
    }
    const bool loaded = assay_tensor_read(&tensor, 0, count, values, NULL);
    free(copy);
    if (loaded && assay_type_is_quantized(tensor.type)) {
        subtract_zeros(&tensor, values);
    }
    for (int64_t i = 0; loaded && assay_type_is_float(tensor.type) && i < count; i++) {
        values[i] = held(style, (float)values[i]);
    }
    return loaded;
}

static void apply_clamp(Job *job) {
    const assay_tensor *out = &job->problem->out;
    double limits[2];
    for (int32_t end = 0; end < 2; end++) {
        const float limit = job->clamp[end];
        limits[end] = assay_type_is_quantized(out->type)
                          ? honest_quantize(job->style, &out->quantization, limit)
                          : held(job->style, limit);
    }
    for (int64_t i = 0; i < job->count; i++) {
        const double value = job->out[i];
        job->out[i] = value < limits[0] ? limits[0] : value > limits[1] ? limits[1] : value;
    }
}

static const char *describe(const assay_call *call, assay_description *description) {
    const Style *style = ((const Recipe *)call->data)->style;
    description->declarations = style->declared;
    if (!style->tile) {
        return NULL;
    }
    const assay_linear_params *p = call->problem.params;
    const int64_t *w = call->problem.in[1].shape;
    const bool fits = w[1] == 3 && w[2] == 3 && p->stride[0] == 1 && p->stride[1] == 1 &&
                      p->dilation[0] == 1 && p->dilation[1] == 1;
    return fits ? NULL : "Winograd needs dense 3 x 3 weights and a stride of 1";
}

static bool make_room(double **array, const assay_tensor *tensor) {
    free(*array);
    *array = calloc((size_t)assay_tensor_count(tensor), sizeof **array);
    return *array != NULL;
}

static const char *reshape(assay_call *call) {
    Workspace *space = call->state;
    bool made = space && make_room(&space->out, &call->problem.out);
    for (int32_t i = 0; made && i < ASSAY_MAX_INPUTS; i++) {
        const assay_tensor *input = &call->problem.in[i];
        made = input->type == ASSAY_ABSENT || space->packed[i] || make_room(&space->in[i], input);
    }
    return made ? NULL : out_of_memory;
}

static const char *allocate(assay_call *call) {
    call->state = calloc(1, sizeof(Workspace));
    return reshape(call);
}

static const char *pack(assay_call *call) {
    const char *failure = allocate(call);
    const assay_role *roles = assay_operator_named(call->problem.op)->inputs;
    Workspace *space = call->state;
    for (int32_t i = 0; !failure && roles[i].name; i++) {
        if (space->in[i] && roles[i].flags & ASSAY_ROLE_CONSTANT) {
            space->packed[i] =
                load(((const Recipe *)call->data)->style, call->problem.in[i], space->in[i]);
            failure = space->packed[i] ? NULL : out_of_memory;
            assay_tensor_mark_as_unused(&call->problem.in[i]);
        }
    }
    return failure;
}

static const char *run(assay_call *call) {
    const Recipe *recipe = call->data;
    const Workspace *space = call->state;
    const assay_tensor *out = &call->problem.out;
    Job job = {.style = recipe->style,
               .problem = &call->problem,
               .out = space->out,
               .count = assay_tensor_count(out),
               .real = assay_type_is_float(out->type),
               .clamp = {-INFINITY, INFINITY}};
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        job.in[i] = space->in[i];
        if (job.in[i] && !space->packed[i] && !load(job.style, call->problem.in[i], job.in[i])) {
            return out_of_memory;
        }
    }
    if (!recipe->compute(&job)) {
        return out_of_memory;
    }
    apply_clamp(&job);
    return assay_tensor_write(out, 0, job.count, job.out, NULL) ? NULL : "the output is invalid";
}

static void release(assay_call *call) {
    Workspace *space = call->state;
    if (space) {
        for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
            free(space->in[i]);
        }
        free(space->out);
        free(space);
    }
}

const assay_steps honest_direct_steps = {describe, allocate, run, NULL, release};
const assay_steps honest_packing_steps = {describe, pack, run, reshape, release};

int64_t honest_broadcast(const assay_tensor *tensor, const assay_tensor *whole, int32_t kept,
                         int64_t index) {
    int64_t found = 0;
    int64_t step = 1;
    for (int32_t back = kept + 1; back <= tensor->rank; back++) {
        const int64_t extent = whole->shape[whole->rank - back];
        const int64_t own = tensor->shape[tensor->rank - back];
        found += own == 1 ? 0 : index % extent * step;
        step *= own;
        index /= extent;
    }
    return found;
}
