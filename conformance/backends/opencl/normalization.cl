/* d of NORM-6. Codes are subtracted exactly, before they are scaled. */
static float exponent_of(Value a, Value largest, const Job *job,
                         const NormalizationParams *params) {
    return params->beta * to_real(&job->in[0], a - largest);
}

static void softmax_row(bool logarithm, const Job *job, const NormalizationParams *params, Input x,
                        Output out) {
    Index at[MOST_AXES];
    if (!locate(job, at)) {
        return;
    }
    const Index length = job->out.shape[params->axis];
    const Index first = offset_of(&job->in[0], at, job->rank);
    const Index step = job->in[0].strides[params->axis];
    Value largest = load_x(job, x, first);
    for (Index i = 1; i < length; i++) {
        largest = greater(largest, load_x(job, x, first + i * step));
    }
    float sum = 0;
    for (Index i = 0; i < length; i++) {
        sum += exp(exponent_of(load_x(job, x, first + i * step), largest, job, params));
    }
    const Index target = offset_of(&job->out, at, job->rank);
    for (Index i = 0; i < length; i++) {
        const float d = exponent_of(load_x(job, x, first + i * step), largest, job, params);
        store(job, out, target + i * job->out.strides[params->axis],
              to_steps(job, logarithm ? d - log(sum) : exp(d) / sum));
    }
}

KERNEL(softmax, NormalizationParams) {
    softmax_row(false, &job, &params, x, out);
}

#if !QUANTIZED

KERNEL(log_softmax, NormalizationParams) {
    softmax_row(true, &job, &params, x, out);
}

/* The divisor of lrn. */
static float response_at(const Index *at, Input x, const Job *job,
                         const NormalizationParams *params) {
    const View *image = &job->in[0];
    Index first[4];
    Index last[4];
    for (int axis = ROW; axis <= CHANNEL; axis++) {
        first[axis] = max(at[axis] - params->reach[axis], (Index)0);
        last[axis] = min(at[axis] + params->reach[axis], image->shape[axis] - 1);
    }
    float sum = 0;
    for (Index row = first[ROW]; row <= last[ROW]; row++) {
        for (Index column = first[COLUMN]; column <= last[COLUMN]; column++) {
            for (Index channel = first[CHANNEL]; channel <= last[CHANNEL]; channel++) {
                const float cell = load_x(job, x, pixel(image, at[BATCH], row, column, channel));
                sum += cell * cell;
            }
        }
    }
    return pow(params->kappa + params->factor * sum, params->beta);
}

POINTWISE(lrn, NormalizationParams, store, X_HERE / response_at(at, x, &job, &params))

#endif
