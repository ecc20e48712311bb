#include "conformance/backends/acl-opencl/binding.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "conformance/backends/common/restride.h"

void name_kernel(Binding *binding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(binding->kernel, sizeof binding->kernel, format, arguments);
    va_end(arguments);
}

void define(Binding *binding, const char *format, ...) {
    char macro[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(macro, sizeof macro, format, arguments);
    va_end(arguments);
    const size_t used = strlen(binding->options);
    snprintf(binding->options + used, sizeof binding->options - used, " -D%s", macro);
}

/* The library writes nine digits, and a suffix unless the value is an int. */
void define_real(Binding *binding, const char *name, float value) {
    const bool whole = fabsf(value) < 0x1p31f && value == truncf(value);
    define(binding, "%s=%.9g%s", name, (double)value, whole ? "" : "f");
}

void define_quantization(Binding *binding, const char *suffix, const assay_tensor *tensor) {
    char name[32];
    snprintf(name, sizeof name, "SCALE_%s", suffix);
    define_real(binding, name, tensor->quantization.scale);
    define(binding, "OFFSET_%s=%d", suffix, tensor->quantization.zero);
}

bool is_clamped(const float *clamp) {
    return clamp[0] != -INFINITY || clamp[1] != INFINITY;
}

const char *define_clamp(Binding *binding, const assay_tensor *out, const float *clamp) {
    if (!is_clamped(clamp)) {
        return NULL;
    }
    if (!assay_type_is_float(out->type)) {
        return "the kernel fuses an activation only for floats";
    }
    const bool relu = clamp[0] == 0 && clamp[1] == INFINITY;
    if (!relu && (isinf(clamp[0]) || isinf(clamp[1]))) {
        return "no activation but relu has one limit";
    }
    define(binding, "ACTIVATION_TYPE=%s", relu ? "relu" : "lu_brelu");
    define_real(binding, "A_VAL", relu ? 0 : clamp[1]);
    define_real(binding, "B_VAL", clamp[0]);
    return NULL;
}

Operand *add_operand(Binding *binding, const assay_tensor *tensor, int32_t dimensions,
                     int64_t vector) {
    Operand *operand = &binding->operands[binding->operand_count++];
    *operand = (Operand){.tensor = *tensor, .dimensions = dimensions, .steps = {vector, 1, 1, 1}};
    operand->tensor.rank = ASSAY_MAX_RANK;
    for (int32_t axis = 0; axis < ASSAY_MAX_RANK; axis++) {
        const int32_t own = axis - (ASSAY_MAX_RANK - tensor->rank);
        operand->tensor.shape[axis] = own < 0 ? 1 : tensor->shape[own];
        operand->tensor.strides[axis] = own < 0 ? 0 : tensor->strides[own];
    }
    operand->padding.right =
        (int32_t)(items_on(operand, 0) * vector - operand->tensor.shape[AXIS_X]);
    return operand;
}

int64_t items_on(const Operand *out, int32_t dimension) {
    const int64_t step = out->steps[dimension];
    return (out->tensor.shape[AXIS_X - dimension] + step - 1) / step;
}

void slide_over(Operand *in, const Operand *out, const int32_t *stride, const int32_t *pad,
                int64_t columns, int64_t rows) {
    in->steps[0] = out->steps[0] * stride[1];
    in->steps[1] = out->steps[1] * stride[0];
    const int64_t right =
        (items_on(out, 0) - 1) * in->steps[0] + columns - pad[2] - in->tensor.shape[AXIS_X];
    const int64_t bottom =
        (items_on(out, 1) - 1) * in->steps[1] + rows - pad[0] - in->tensor.shape[AXIS_Y];
    in->border = in->padding = (assay_padding){pad[0], pad[1], pad[2], pad[3]};
    in->padding.right = right > pad[3] ? (int32_t)right : pad[3];
    in->padding.bottom = bottom > pad[1] ? (int32_t)bottom : pad[1];
    in->starts_in_border = true;
}

assay_tensor in_layout(const assay_problem *problem, const assay_tensor *image) {
    return problem->needs & ASSAY_CAN_NCHW ? with_last_axis_at(image, 1) : *image;
}

const char *cl_type(const assay_tensor *tensor) {
    static const char *const names[] = {
        [ASSAY_F32] = "float", [ASSAY_U8] = "uchar", [ASSAY_S16] = "short",  [ASSAY_S32] = "int",
        [ASSAY_QU8] = "uchar", [ASSAY_QS8] = "char", [ASSAY_QS16] = "short",
    };
    return names[tensor->type];
}

bool same_quantization(const assay_tensor *a, const assay_tensor *b) {
    return a->quantization.scale == b->quantization.scale &&
           a->quantization.zero == b->quantization.zero;
}

int32_t code_of(const assay_tensor *tensor, float real) {
    const double codes = ldexp(1, 8 * assay_type_size(tensor->type));
    const double least = tensor->type == ASSAY_QU8 ? 0 : -codes / 2;
    const double code =
        (double)roundf(real / tensor->quantization.scale) + tensor->quantization.zero;
    return (int32_t)fmin(fmax(code, least), least + codes - 1);
}
