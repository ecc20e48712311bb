/* The functions of two arrays. Arithmetic goes through the library's own kernel, which broadcasts
 * and then calls ElementAdd, ElementOptAdd and their like. */
#include "assay/elementwise.h"

#include <nnacl/common_func.h>
#include <nnacl/fp32/power_fp32.h>
#include <nnacl/kernel/arithmetic.h>

#include "conformance/backends/nnacl/adapter.h"

typedef struct {
    Function function;
    int primitive;
    int8_t (*of_bytes)(int8_t x, int8_t y);
    bool (*of_words)(int32_t x, int32_t y);
} Binary;

static const assay_elementwise_params *params_of(const assay_problem *problem) {
    return problem->params;
}

static const char *check_relus(const assay_problem *problem) {
    return activation_with(params_of(problem)->clamp) == ActType_Unknown ? ONLY_RELUS : NULL;
}

static const char *check_unfused(const assay_problem *problem) {
    return activation_with(params_of(problem)->clamp) == ActType_No
               ? NULL
               : "nnacl fuses no limits with this operator";
}

static const char *check_wrapping(const assay_problem *problem) {
    return params_of(problem)->overflow == ASSAY_WRAP ? check_unfused(problem)
                                                      : "nnacl's integers do not saturate";
}

static const char *check_pairs(const assay_problem *problem) {
    const int count = count_of(&problem->out);
    return count_of(&problem->in[0]) == count && count_of(&problem->in[1]) == count
               ? check_unfused(problem)
               : "this function of nnacl does not broadcast";
}

static const char *check_power(const assay_problem *problem) {
    return count_of(&problem->in[1]) == 1 ? check_unfused(problem) : check_pairs(problem);
}

static TensorC tensor_for(const assay_tensor *tensor) {
    TensorC result = {
        .data_type_ = tensor->type == ASSAY_F32 ? kNumberTypeFloat32 : kNumberTypeInt32,
        .format_ = Format_NHWC,
        .category_ = VarTensor,
        .data_ = tensor->data,
        .shape_size_ = (size_t)tensor->rank,
    };
    list_extents(tensor, result.shape_);
    return result;
}

static int call_kernel(const assay_problem *problem, const void *row) {
    TensorC x = tensor_for(&problem->in[0]);
    TensorC y = tensor_for(&problem->in[1]);
    TensorC out = tensor_for(&problem->out);
    TensorC *tensors[] = {&x, &y, &out};
    ArithmeticParameter parameter = {
        .op_parameter_ = {.type_ = ((const Binary *)row)->primitive, .thread_num_ = 1},
        .activation_type_ = (int)activation_with(params_of(problem)->clamp),
    };
    KernelBase *kernel =
        CreateKernel(&parameter.op_parameter_, tensors, 2, tensors + 2, 1, x.data_type_, NULL);
    if (!kernel) {
        return NNACL_NULL_PTR;
    }
    int status = kernel->Prepare(kernel);
    status = status ? status : kernel->Resize(kernel);
    status = status ? status : kernel->Compute(kernel);
    kernel->Release(kernel);
    free(kernel);
    return status;
}

static int call_power(const assay_problem *problem, const void *row) {
    (void)row;
    return Power(problem->in[0].data, problem->in[1].data, problem->out.data,
                 count_of(&problem->out), 1, 0, count_of(&problem->in[1]) == 1);
}

/* These take one pair in a call. */
static int call_scalar(const assay_problem *problem, const void *row) {
    const Binary *binary = row;
    const void *x = problem->in[0].data;
    const void *y = problem->in[1].data;
    int8_t *out = problem->out.data;
    for (int i = 0; i < count_of(&problem->out); i++) {
        if (binary->of_bytes) {
            out[i] = binary->of_bytes(((const int8_t *)x)[i], ((const int8_t *)y)[i]);
        } else {
            out[i] = (int8_t)binary->of_words(((const int32_t *)x)[i], ((const int32_t *)y)[i]);
        }
    }
    return 0;
}

#define KERNEL(name, check)                                                                        \
    &function_steps, &(const Binary) {                                                             \
        {#name, check, call_kernel}, .primitive = PrimType_##name                                  \
    }
#define SCALAR(form, name)                                                                         \
    &function_steps, &(const Binary) {                                                             \
        {#name, check_pairs, call_scalar}, .form = (name)                                          \
    }

const assay_kernel elementwise_kernels[] = {
    {"add", "f32", ASSAY_CAN_INPLACE, KERNEL(AddFusion, check_relus)},
    {"add", "s32", ASSAY_CAN_INPLACE, KERNEL(AddFusion, check_wrapping)},
    {"sub", "f32", ASSAY_CAN_INPLACE, KERNEL(SubFusion, check_relus)},
    {"sub", "s32", ASSAY_CAN_INPLACE, KERNEL(SubFusion, check_wrapping)},
    {"mul", "f32", ASSAY_CAN_INPLACE, KERNEL(MulFusion, check_relus)},
    {"mul", "s32", ASSAY_CAN_INPLACE, KERNEL(MulFusion, check_wrapping)},
    {"div", "f32", ASSAY_CAN_INPLACE, KERNEL(DivFusion, check_relus)},
    {"min", "f32 s32", ASSAY_CAN_INPLACE, KERNEL(Minimum, check_unfused)},
    {"max", "f32 s32", ASSAY_CAN_INPLACE, KERNEL(Maximum, check_unfused)},
    {"squared_diff", "f32", ASSAY_CAN_INPLACE, KERNEL(SquaredDifference, check_unfused)},
    {"power", "f32", ASSAY_CAN_INPLACE, &function_steps,
     &(const Function){"Power", check_power, call_power}},
    {"min", "s8", ASSAY_CAN_INPLACE, SCALAR(of_bytes, MinInt8)},
    {"max", "s8", ASSAY_CAN_INPLACE, SCALAR(of_bytes, MaxInt8)},
    {"add_overflows", "s32,s32->u8", 0, SCALAR(of_words, isAddOverflow)},
    {"mul_overflows", "s32,s32->u8", 0, SCALAR(of_words, isMulOverflow)},
    {0},
};
