#if QUANTIZED

static float real_at(const Job *job, Input x, global const float *scales, global const int *zeros,
                     const Index *at) {
    const View *view = &job->in[0];
    const int code = element(view, x, offset_of(view, at, job->rank));
    return (code - zero_at(view, zeros, at[0])) * scale_at(view, scales, at[0]);
}

POINTWISE(dequantize, ConversionParams, store_real, real_at(&job, x, scales, zeros, at))
POINTWISE(requantize, ConversionParams, store_code, rescale(X_HERE, job.multiplier))
POINTWISE(cast, ConversionParams, store_integer, X_HERE)

#else

POINTWISE(quantize, ConversionParams, store_code, X_HERE / job.out.scale)

/* CVT-10 leaves wrapping free beyond s32. */
POINTWISE(cast, ConversionParams, store_integer, convert_int_sat_rtz(X_HERE))

#endif
