#include "conformance/faults/work.h"

#include <math.h>

void *work_allocate(Work *work, int64_t bytes) {
    void *memory = g_malloc0((size_t)bytes);
    g_ptr_array_add(work->memory, memory);
    return memory;
}

assay_tensor work_tensor(Work *work, const assay_tensor *like, int32_t type) {
    assay_tensor tensor = {0};
    assay_tensor_init(&tensor, type, like->rank, like->shape, NULL, NULL);
    if (type == like->type) {
        tensor.quantization = like->quantization;
    }
    tensor.data = work_allocate(work, assay_tensor_span(&tensor));
    return tensor;
}

assay_tensor work_copy(Work *work, const assay_tensor *tensor) {
    assay_tensor copy = work_tensor(work, tensor, tensor->type);
    assay_tensor_copy(&copy, tensor, NULL);
    return copy;
}

int64_t coordinate(const assay_tensor *tensor, int32_t axis, int64_t index) {
    for (int32_t inner = 0; axis != AXIS_FLAT && inner < axis; inner++) {
        index /= extent(tensor, inner);
    }
    return index % extent(tensor, axis);
}

void *element_address(const assay_tensor *tensor, int64_t index) {
    return (char *)tensor->data + index * assay_type_size(tensor->type);
}

double element(const assay_tensor *tensor, int64_t index) {
    double value = 0;
    assay_load(tensor->type, element_address(tensor, index), 0, 1, &value);
    return value;
}

void set_element(const assay_tensor *tensor, int64_t index, double value) {
    assay_store(tensor->type, element_address(tensor, index), 0, 1, &value);
}

void copy_element(const assay_tensor *to, int64_t index, const void *from) {
    memmove(element_address(to, index), from, (size_t)assay_type_size(to->type));
}

double broadcast_element(const assay_tensor *tensor, const assay_tensor *out, int64_t index) {
    if (tensor->type == ASSAY_ABSENT || tensor->rank > out->rank) {
        return NAN;
    }
    if (tensor->rank == out->rank && assay_tensor_count(tensor) == assay_tensor_count(out)) {
        return element(tensor, index);
    }
    int64_t source = 0;
    int64_t step = 1;
    for (int32_t back = 1; back <= tensor->rank; back++) {
        const int64_t own = tensor->shape[tensor->rank - back];
        const int64_t whole = out->shape[out->rank - back];
        if (own != whole && own != 1) {
            return NAN;
        }
        source += own == 1 ? 0 : index % own * step;
        step *= own;
        index /= whole;
    }
    return element(tensor, source);
}

double wrapped(double value, int64_t bits) {
    const double modulus = ldexp(1, (int)bits);
    return value - modulus * floor(value / modulus + 0.5);
}

void recompute(Work *work) {
    const assay_tensor *out = &work->problem.out;
    if (assay_compute(&work->problem, NULL, NULL)) {
        return;
    }
    assay_problem altered = work->problem;
    altered.out.rank = 0;
    bool computed = assay_problem_complete(&altered, NULL) && altered.out.rank == out->rank;
    if (computed) {
        altered.out = work_tensor(work, &altered.out, out->type);
        computed = assay_compute(&altered, NULL, NULL);
    }
    for (int64_t i = 0; i < assay_tensor_count(out); i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(out, i, at);
        bool inside = computed;
        for (int32_t axis = 0; axis < out->rank; axis++) {
            inside = inside && at[axis] < altered.out.shape[axis];
        }
        copy_element(
            out, i, inside ? assay_tensor_at(&altered.out, at) : element_address(&work->before, i));
    }
}

static assay_tensor real_values(Work *work, const assay_tensor *tensor) {
    const assay_tensor real = work_tensor(work, tensor, ASSAY_F32);
    const int32_t axis = tensor->rank - 1 - tensor->quantization.channel_axis;
    const bool scaled = assay_type_is_quantized(tensor->type);
    for (int64_t i = 0; i < assay_tensor_count(tensor); i++) {
        const int64_t channel = coordinate(tensor, axis, i);
        set_element(&real, i,
                    (element(tensor, i) - assay_tensor_zero(tensor, channel)) *
                        (scaled ? assay_tensor_scale(tensor, channel) : 1));
    }
    return real;
}

double *unrounded(Work *work) {
    const assay_tensor *out = &work->problem.out;
    assay_problem real = work->problem;
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        if (real.in[slot].type != ASSAY_ABSENT) {
            real.in[slot] = real_values(work, &real.in[slot]);
        }
    }
    real.out = work_tensor(work, out, ASSAY_F32);
    /* A conversion has no float form: its real result is its input. */
    const bool converts = strcmp(assay_operator_named(real.op)->family->name, "conversion") == 0;
    if (!converts && !assay_compute(&real, NULL, NULL)) {
        g_error("%s has no float form", real.op);
    }
    const double scale = assay_type_is_quantized(out->type) ? out->quantization.scale : 1;
    double *values = work_allocate(work, assay_tensor_count(out) * (int64_t)sizeof *values);
    for (int64_t i = 0; i < assay_tensor_count(out); i++) {
        values[i] = element(converts ? &real.in[0] : &real.out, i) / scale;
    }
    return values;
}
