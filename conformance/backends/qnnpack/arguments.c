/* From tensors and real limits to the arguments that several operators take. */
#include <math.h>

#include "conformance/backends/qnnpack/adapter.h"

uint8_t limit_as_code(const Job *job, float limit) {
    const assay_quantization *out = &job->problem->out.quantization;
    double (*const to_integer)(double) = job->binding->rounding == ASSAY_ROUND_FP32 ? rint : round;
    return (uint8_t)fmax(0, fmin(UINT8_MAX, out->zero + to_integer(limit / out->scale)));
}

const char *measure_rows_from(Job *job, int32_t first) {
    const assay_tensor *x = &job->problem->in[0];
    job->fixed.channels = (size_t)extent_of_axes(x, first, x->rank);
    job->rows = (size_t)extent_of_axes(x, 0, first);
    job->x_stride = (size_t)row_pitch(x, first);
    job->out_stride = (size_t)row_pitch(&job->problem->out, first);
    return job->x_stride && job->out_stride
               ? NULL
               : "QNNPACK takes one stride for each tensor, between its rows or pixels";
}

const char *measure_last_axis(Job *job) {
    return measure_rows_from(job, job->problem->in[0].rank - 1);
}

const char *measure_images(Job *job, const int32_t *pad) {
    return pad[0] == pad[1] && pad[2] == pad[3] ? measure_last_axis(job)
                                                : "QNNPACK pads both sides of an axis equally";
}

Status run_after(const Job *job, Status set_up) {
    return set_up == STATUS_SUCCESS ? pytorch_qnnp_run_operator(job->op, job->pool) : set_up;
}

Status run_images(const Job *job) {
    const assay_tensor *x = &job->problem->in[0];
    return run_after(job, job->binding->set_up_images(
                              job->op, x->shape[0], x->shape[1], x->shape[2], x->data,
                              job->x_stride, job->problem->out.data, job->out_stride, job->pool));
}
