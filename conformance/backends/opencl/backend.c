/* The `opencl` backend: OpenCL C 1.2 kernels, on any installed platform. */
#include <stdio.h>

#include "conformance/backends/common/opencl.h"
#include "conformance/backends/opencl/plan.h"

/* OpenCL's usual 2.5 ULP is enough for `core`, but the scheme fp32 rounds its divisions correctly. */
static const char *division_option;

static const char *describe(const assay_call *call, assay_description *description) {
    const assay_problem *problem = &call->problem;
    const char *message = opencl_check_room(&problem->out);
    for (int32_t i = 0; i < MOST_INPUTS && !message; i++) {
        message = opencl_check_room(&problem->in[i]);
    }
    static Plan plan;
    plan = plan_for(call);
    description->name = plan.kernel;
    if (assay_type_is_quantized(problem->out.type)) {
        description->declarations.rounding = ASSAY_ROUND_FP32;
    }
    return message;
}

/* Element types are arguments, so a family has one program for floats and one for all the rest. */
static const char *find_kernel(const assay_problem *problem, const Plan *plan,
                               OpenclKernel *kernel) {
    char options[160];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -DQUANTIZED=%d -DMARGIN=%d%s",
             !assay_type_is_float(problem->in[0].type), OPENCL_MARGIN, division_option);
    return opencl_kernel(plan->program, options, plan->kernel, kernel);
}

/* Builds the program, so that a run does not have to. */
static const char *prepare(assay_call *call) {
    const Plan plan = plan_for(call);
    OpenclKernel kernel;
    return find_kernel(&call->problem, &plan, &kernel);
}

static const char *run(assay_call *call) {
    const assay_problem *problem = &call->problem;
    Plan plan = plan_for(call);
    OpenclKernel kernel;
    const char *message = find_kernel(problem, &plan, &kernel);
    if (message) {
        return message;
    }
    /* Only an operator's weights, or its one input, can be quantized per channel. */
    const assay_tensor *channelled = &problem->in[problem->in[1].type != ASSAY_ABSENT];
    const assay_quantization *q = &channelled->quantization;
    const size_t channels = (size_t)channelled->shape[q->channel_axis];
    const OpenclArgument arguments[] = {
        opencl_tensor(OPENCL_INPUT, &problem->in[0]),
        opencl_tensor(OPENCL_INPUT, &problem->in[1]),
        opencl_tensor(OPENCL_INPUT, &problem->in[2]),
        opencl_bytes(OPENCL_INPUT, q->channel_scales, channels * sizeof *q->channel_scales),
        opencl_bytes(OPENCL_INPUT, q->channel_zeros, channels * sizeof *q->channel_zeros),
        opencl_tensor(OPENCL_OUTPUT, &problem->out),
        opencl_bytes(OPENCL_VALUE, &plan.job, sizeof plan.job),
        opencl_bytes(OPENCL_VALUE, &plan.params, plan.params_size),
    };
    const OpenclRange range = opencl_line(&kernel, (size_t)plan.job.items);
    return opencl_launch(&kernel, &range, arguments, ASSAY_COUNT_OF(arguments));
}

/* Nothing depends on an earlier shape, but a new one may need another kernel. */
const assay_steps planned_steps = {
    .describe = describe, .prepare = prepare, .run = run, .reshape = prepare};

static const char *open_backend(const assay_option *options, assay_identity *identity) {
    identity->version = ASSAY_SPEC_VERSION;
    const char *message = opencl_open(options, identity);
    division_option =
        !message && opencl_can_divide_exactly() ? " -cl-fp32-correctly-rounded-divide-sqrt" : "";
    return message;
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "opencl",
    .tables = (const assay_kernel *const[]){activation_kernels, elementwise_kernels,
                                            pooling_kernels, linear_kernels, conversion_kernels,
                                            normalization_kernels, NULL},
    .option_keys = OPENCL_OPTION_KEYS,
    .open = open_backend,
    .close = opencl_close,
};
