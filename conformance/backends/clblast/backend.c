/* The `clblast` backend: CLBlast's GEMM and Convgemm, on any installed OpenCL platform. */
#include "conformance/backends/common/opencl.h"

#include <clblast_c.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "assay/linear.h"
#include "conformance/backends/common/geometry.h"
#include "conformance/backends/common/restride.h"

/* The positions of the buffers. */
enum {
    X,
    Y,
    BIAS,
    OUT,
    BUFFERS
};

/* Where the data starts in a buffer, in elements. */
#define START (OPENCL_MARGIN / sizeof(float))

/* A problem's tensors as the library sees them. */
typedef struct {
    assay_tensor tensors[BUFFERS];
    const assay_linear_params *params;
    int32_t channel_axis;
} Job;

typedef struct {
    bool valid;
    bool by_columns;
    size_t leading;
} Matrix;

static const char *check(CLBlastStatusCode status, const char *routine) {
    return status == CLBlastSuccess
               ? NULL
               : opencl_message("CLBlast's %s returned the status %d", routine, (int)status);
}

/* BLAS takes a matrix whose rows, or whose columns, are dense and do not overlap. */
static Matrix matrix_of(const assay_tensor *tensor) {
    for (int32_t by_columns = 0; by_columns < 2; by_columns++) {
        const int32_t inner = tensor->rank - 1 - by_columns, outer = tensor->rank - 2 + by_columns;
        const int64_t length = tensor->shape[inner];
        const int64_t leading = tensor->shape[outer] > 1 ? element_stride(tensor, outer) : length;
        if ((length == 1 || element_stride(tensor, inner) == 1) && leading >= length) {
            return (Matrix){true, by_columns, (size_t)leading};
        }
    }
    return (Matrix){0};
}

/* Where the element of `tensor` at each index of `grid` lies in its buffer. */
static void find_offsets(const assay_tensor *tensor, const assay_tensor *grid, size_t *offsets) {
    const assay_tensor view = aligned_with(tensor, grid);
    for (int64_t index = 0; index < assay_tensor_count(grid); index++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(grid, index, at);
        offsets[index] = START;
        for (int32_t axis = 0; axis < view.rank; axis++) {
            offsets[index] += (size_t)(at[axis] * element_stride(&view, axis));
        }
    }
}

/* A batched routine takes an offset into each buffer, and its factors, for each member. */
typedef struct {
    size_t count;
    size_t *offsets[BUFFERS];
    float *ones, *zeros;
} Batch;

static bool make_batch(const Job *job, const assay_tensor *grid, const bool *used, Batch *batch) {
    const size_t count = (size_t)assay_tensor_count(grid);
    size_t *offsets = calloc(count, BUFFERS * sizeof(size_t) + 2 * sizeof(float));
    if (!offsets) {
        return false;
    }
    *batch = (Batch){.count = count, .ones = (float *)(offsets + BUFFERS * count)};
    batch->zeros = batch->ones + count;
    for (size_t i = 0; i < count; i++) {
        batch->ones[i] = 1;
    }
    for (size_t i = 0; i < BUFFERS; i++) {
        batch->offsets[i] = offsets + i * count;
        if (used[i]) {
            find_offsets(&job->tensors[i], grid, batch->offsets[i]);
        }
    }
    return true;
}

/* The library's products have no bias, so AXPY adds it to the channels of each row or pixel. */
static const char *add_bias(const Job *job, cl_command_queue queue, const cl_mem *buffers) {
    Job vectors = *job;
    assay_tensor *bias = &vectors.tensors[BIAS], grid = job->tensors[OUT];
    if (bias->type == ASSAY_ABSENT) {
        return NULL;
    }
    const size_t channels = (size_t)bias->shape[0];
    const bool several = channels > 1;
    bias->shape[0] = grid.shape[job->channel_axis] = 1;
    Batch batch;
    if (!make_batch(&vectors, &grid, (const bool[BUFFERS]){[BIAS] = true, [OUT] = true}, &batch)) {
        return OPENCL_NO_MEMORY;
    }
    const CLBlastStatusCode status = CLBlastSaxpyBatched(
        channels, batch.ones, buffers[BIAS], batch.offsets[BIAS],
        several ? (size_t)element_stride(bias, 0) : 1, buffers[OUT], batch.offsets[OUT],
        several ? (size_t)element_stride(&grid, job->channel_axis) : 1, batch.count, &queue, NULL);
    free(batch.offsets[0]);
    return check(status, "AxpyBatched");
}

static bool evenly_spaced(const size_t *offsets, size_t count) {
    bool even = true;
    for (size_t i = 2; i < count; i++) {
        even = even && offsets[i] - START == i * (offsets[1] - START);
    }
    return even;
}

static const char *multiply(const void *context, cl_command_queue queue, const cl_mem *buffers) {
    const Job *job = context;
    const assay_tensor *x = &job->tensors[X];
    const Matrix a = matrix_of(x), b = matrix_of(&job->tensors[Y]);
    const Matrix c = matrix_of(&job->tensors[OUT]);
    const CLBlastLayout layout = c.by_columns ? CLBlastLayoutColMajor : CLBlastLayoutRowMajor;
    const CLBlastTranspose flips[] = {CLBlastTransposeNo, CLBlastTransposeYes};
    const CLBlastTranspose flip_a = flips[a.by_columns != c.by_columns];
    const CLBlastTranspose flip_b = flips[b.by_columns != c.by_columns];
    assay_tensor grid = job->tensors[OUT];
    const size_t m = (size_t)grid.shape[grid.rank - 2], n = (size_t)grid.shape[grid.rank - 1];
    const size_t k = (size_t)x->shape[x->rank - 1];
    grid.shape[grid.rank - 2] = grid.shape[grid.rank - 1] = 1;
    Batch batch;
    if (!make_batch(job, &grid, (const bool[BUFFERS]){true, true, [OUT] = true}, &batch)) {
        return OPENCL_NO_MEMORY;
    }
    size_t *const *at = batch.offsets;
    const char *message = NULL;
    if (batch.count == 1) {
        message = check(CLBlastSgemm(layout, flip_a, flip_b, m, n, k, 1, buffers[X], START,
                                     a.leading, buffers[Y], START, b.leading, 0, buffers[OUT],
                                     START, c.leading, &queue, NULL),
                        "Gemm");
    } else if (evenly_spaced(at[X], batch.count) && evenly_spaced(at[Y], batch.count) &&
               evenly_spaced(at[OUT], batch.count)) {
        message = check(CLBlastSgemmStridedBatched(layout, flip_a, flip_b, m, n, k, 1, buffers[X],
                                                   START, a.leading, at[X][1] - START, buffers[Y],
                                                   START, b.leading, at[Y][1] - START, 0,
                                                   buffers[OUT], START, c.leading,
                                                   at[OUT][1] - START, batch.count, &queue, NULL),
                        "GemmStridedBatched");
    } else {
        message =
            check(CLBlastSgemmBatched(layout, flip_a, flip_b, m, n, k, batch.ones, buffers[X],
                                      at[X], a.leading, buffers[Y], at[Y], b.leading, batch.zeros,
                                      buffers[OUT], at[OUT], c.leading, batch.count, &queue, NULL),
                  "GemmBatched");
    }
    free(batch.offsets[0]);
    return message ? message : add_bias(job, queue, buffers);
}

static const char *convolve(const void *context, cl_command_queue queue, const cl_mem *buffers) {
    const Job *job = context;
    const int64_t *x = job->tensors[X].shape, *w = job->tensors[Y].shape;
    const assay_linear_params *p = job->params;
    const CLBlastStatusCode status = CLBlastSconvgemm(
        CLBlastKernelModeCrossCorrelation, (size_t)x[1], (size_t)x[2], (size_t)x[3], (size_t)w[2],
        (size_t)w[3], (size_t)p->pad[0], (size_t)p->pad[2], (size_t)p->stride[0],
        (size_t)p->stride[1], (size_t)p->dilation[0], (size_t)p->dilation[1], (size_t)w[0],
        (size_t)x[0], buffers[X], START, buffers[Y], START, buffers[OUT], START, &queue, NULL);
    return status == CLBlastSuccess ? add_bias(job, queue, buffers) : check(status, "Convgemm");
}

static Job job_of(const assay_call *call) {
    const assay_problem *problem = &call->problem;
    Job job = {{problem->in[0], problem->in[1], problem->in[2], problem->out}, problem->params, 1};
    if (*(const bool *)call->data) {
        job.tensors[Y] = with_last_axis_at(&job.tensors[Y], 0);
    }
    return job;
}

static const char *submit(OpenclWork work, const Job *job) {
    OpenclArgument arguments[BUFFERS];
    for (size_t i = 0; i < BUFFERS; i++) {
        arguments[i] = opencl_tensor(i == OUT ? OPENCL_OUTPUT : OPENCL_INPUT, &job->tensors[i]);
    }
    return opencl_call(work, job, arguments, BUFFERS);
}

static const char *check_clamp(const assay_linear_params *params) {
    return params->clamp[0] != -INFINITY || params->clamp[1] != INFINITY
               ? "the library fuses no activation"
               : NULL;
}

static const char *describe_product(const assay_call *call, assay_description *description) {
    const Job job = job_of(call);
    const char *message = check_clamp(job.params);
    for (size_t i = 0; i < BUFFERS && !message; i++) {
        const assay_tensor *tensor = &job.tensors[i];
        if (i != BIAS && !matrix_of(tensor).valid) {
            return "the library takes matrices with dense rows or dense columns";
        }
        message = opencl_check_room(tensor);
    }
    description->name = "Gemm";
    return message;
}

static const char *run_product(assay_call *call) {
    const Job job = job_of(call);
    return submit(multiply, &job);
}

static const char *describe_convolution(const assay_call *call, assay_description *description) {
    const assay_linear_params *params = call->problem.params;
    description->name = "Convgemm";
    return params->pad[0] != params->pad[1] || params->pad[2] != params->pad[3]
               ? "the library pads opposite sides equally"
               : check_clamp(params);
}

/* Convgemm takes dense NCHW images and OIHW weights. Any other tensor goes through a copy. */
static const char *run_convolution(assay_call *call) {
    Job job = job_of(call);
    Job own = job;
    void *copies[BUFFERS] = {0};
    const char *message = NULL;
    for (size_t i = 0; i < BUFFERS && !message; i++) {
        assay_tensor *tensor = &job.tensors[i];
        if (i == BIAS) {
            continue;
        }
        own.tensors[i] = *tensor = with_last_axis_at(tensor, 1);
        if (!assay_tensor_is_dense(tensor)) {
            *tensor = packed_like(tensor, (assay_padding){0});
            tensor->data = copies[i] = malloc((size_t)assay_tensor_span(tensor));
            message = copies[i] ? NULL : OPENCL_NO_MEMORY;
        }
        if (copies[i]) {
            copy_between_layouts(tensor, &own.tensors[i]);
        }
    }
    message = message ? message : submit(convolve, &job);
    if (!message && copies[OUT]) {
        copy_between_layouts(&own.tensors[OUT], &job.tensors[OUT]);
    }
    for (size_t i = 0; i < BUFFERS; i++) {
        free(copies[i]);
    }
    return message;
}

static const assay_steps product_steps = {.describe = describe_product, .run = run_product};
static const assay_steps convolution_steps = {.describe = describe_convolution,
                                              .run = run_convolution};

/* A row's data says whether the second input is transposed. */
static const assay_kernel kernels[] = {
    {"matmul", "f32", ASSAY_CAN_STRIDES | ASSAY_CAN_BATCH, &product_steps, &(const bool){false}},
    {"fully_connected", "f32", ASSAY_CAN_STRIDES, &product_steps, &(const bool){true}},
    {"conv2d", "f32", ASSAY_CAN_STRIDES | ASSAY_CAN_NCHW | ASSAY_CAN_DILATION | ASSAY_CAN_WIDE_PAD,
     &convolution_steps, &(const bool){false}},
    {0},
};

static const char *open_backend(const assay_option *options, assay_identity *identity) {
    static char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
             CLBLAST_VERSION_PATCH);
    identity->version = version;
    return opencl_open(options, identity);
}

static void close_backend(void) {
    CLBlastClearCache();
    opencl_close();
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "clblast",
    .tables = (const assay_kernel *const[]){kernels, NULL},
    .option_keys = OPENCL_OPTION_KEYS,
    .open = open_backend,
    .close = close_backend,
};
