/* The kernels read and write whole vectors, so they need the padding that the library's tensors have. */
#include <stdlib.h>

#include "conformance/backends/acl-opencl/binding.h"
#include "conformance/backends/common/restride.h"

typedef struct {
    uint8_t *memory;
    size_t size;
    assay_tensor tensor;
} Padded;

/* The arguments of one launch, and the numbers that they point to. */
typedef struct {
    OpenclArgument list[OPENCL_MOST_ARGUMENTS];
    cl_uint numbers[OPENCL_MOST_ARGUMENTS];
    size_t count;
} Arguments;

int64_t padded_size(const Operand *operand) {
    const assay_tensor packed = packed_like(&operand->tensor, operand->padding);
    return packed.strides[0] * packed.shape[0];
}

static int64_t limited(int64_t position, int64_t extent) {
    return position < 0 ? 0 : position < extent ? position : extent - 1;
}

static void fill_border(const Operand *operand, const assay_tensor *padded) {
    const int64_t size = padded->strides[AXIS_X], row = padded->strides[AXIS_Y];
    const int64_t width = padded->shape[AXIS_X], height = padded->shape[AXIS_Y];
    const assay_padding *border = &operand->border;
    /* Only floats and 8-bit codes have a constant border. */
    const float real = (float)operand->constant;
    const uint8_t code = size == 1 ? (uint8_t)(int32_t)operand->constant : 0;
    const void *constant = size == 1 ? (const void *)&code : &real;
    for (int64_t index = 0; index < assay_tensor_count(padded) / (width * height); index++) {
        uint8_t *plane = (uint8_t *)padded->data + index * padded->strides[AXIS_Z];
        for (int64_t y = -border->top; y < height + border->bottom; y++) {
            for (int64_t x = -border->left; x < width + border->right; x++) {
                const uint8_t *nearest =
                    plane + limited(y, height) * row + limited(x, width) * size;
                uint8_t *cell = plane + y * row + x * size;
                if (cell != nearest) {
                    memcpy(cell, operand->replicates ? nearest : constant, (size_t)size);
                }
            }
        }
    }
}

/* The output is copied in too, so that an element that the kernel skips keeps its old value. */
static Padded padded_copy(const Operand *operand, uint8_t poison) {
    Padded padded = {.size = (size_t)padded_size(operand),
                     .tensor = packed_like(&operand->tensor, operand->padding)};
    padded.memory = malloc(padded.size);
    if (padded.memory) {
        memset(padded.memory, poison, padded.size);
        padded.tensor.data = padded.memory + operand->padding.top * padded.tensor.strides[AXIS_Y] +
                             operand->padding.left * padded.tensor.strides[AXIS_X];
        copy_between_layouts(&padded.tensor, &operand->tensor);
        fill_border(operand, &padded.tensor);
    }
    return padded;
}

static void pass_number(Arguments *arguments, int64_t number) {
    cl_uint *slot = &arguments->numbers[arguments->count];
    *slot = (cl_uint)number;
    arguments->list[arguments->count++] = opencl_bytes(OPENCL_VALUE, slot, sizeof *slot);
}

/* A tensor is its buffer, a stride and a step for each axis, and the offset of the slice. */
static void pass_operand(Arguments *arguments, OpenclUse use, const Operand *operand,
                         const Padded *padded, const int64_t *slice) {
    const assay_tensor *tensor = &padded->tensor;
    arguments->list[arguments->count++] = opencl_bytes(use, padded->memory, padded->size);
    for (int32_t i = 0; i < operand->dimensions; i++) {
        pass_number(arguments, tensor->strides[AXIS_X - i]);
        pass_number(arguments, tensor->strides[AXIS_X - i] * operand->steps[i]);
    }
    int64_t at[ASSAY_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < ASSAY_MAX_RANK && !operand->whole; axis++) {
        at[axis] = tensor->shape[axis] > 1 ? slice[axis] : 0;
    }
    if (operand->starts_in_border) {
        at[AXIS_X] = -operand->border.left;
        at[AXIS_Y] = -operand->border.top;
    }
    pass_number(arguments,
                OPENCL_MARGIN + ((uint8_t *)assay_tensor_at(tensor, at) - padded->memory));
}

static const char *launch_slices(const Binding *binding, const OpenclKernel *kernel,
                                 const Padded *padded) {
    const Operand *out = binding->out;
    /* Groups of one divide every range, and PoCL compiles a kernel again for each size of group. */
    OpenclRange range = {3, {1, 1, 1}, {1, 1, 1}};
    assay_tensor slices = out->tensor;
    for (int32_t i = 0; i < out->dimensions; i++) {
        range.global[i < 2 ? i : 2] *= (size_t)items_on(out, i);
        slices.shape[AXIS_X - i] = 1;
    }
    const char *message = NULL;
    for (int64_t index = 0; index < assay_tensor_count(&slices) && !message; index++) {
        int64_t slice[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&slices, index, slice);
        Arguments arguments = {.count = 0};
        for (size_t i = 0; i < binding->operand_count; i++) {
            const Operand *operand = &binding->operands[i];
            const bool in_place = operand->tensor.data == out->tensor.data;
            pass_operand(&arguments, operand == out ? OPENCL_OUTPUT : OPENCL_INPUT, operand,
                         &padded[in_place ? (size_t)(out - binding->operands) : i], slice);
        }
        for (size_t i = 0; i < binding->scalar_count; i++) {
            pass_number(&arguments, binding->scalars[i].integer);
        }
        message = opencl_launch(kernel, &range, arguments.list, arguments.count);
    }
    return message;
}

const char *run_binding(const Binding *binding, const OpenclKernel *kernel) {
    /* Padding outside the border is a NaN in one run and a huge number in the next. */
    static uint8_t poison = 0x7f;
    poison ^= 0x80;
    Padded padded[MOST_OPERANDS] = {0};
    const char *message = NULL;
    for (size_t i = 0; i < binding->operand_count; i++) {
        padded[i] = padded_copy(&binding->operands[i], poison);
        message = padded[i].memory ? message : OPENCL_NO_MEMORY;
    }
    message = message ? message : launch_slices(binding, kernel, padded);
    for (size_t i = 0; i < binding->operand_count; i++) {
        if (!message && &binding->operands[i] == binding->out) {
            copy_between_layouts(&binding->out->tensor, &padded[i].tensor);
        }
        free(padded[i].memory);
    }
    return message;
}
