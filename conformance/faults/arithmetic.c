/* Mechanisms that compute in too narrow a type, or by an unsafe formula. */
#include <math.h>

#include "conformance/faults/mechanisms.h"

/* The stored factors of one output's products. Padding holds the zero point. */
typedef struct {
    double *x;
    double *w;
    int64_t count;
} Terms;

/* How far a faulty sum of the products is from the true one. */
typedef double (*SumError)(const Terms *terms, int64_t n);

static void gather_terms(const Work *work, const double *x, int64_t pixel, int64_t group,
                         double *terms) {
    const Facts *f = &work->facts;
    if (f->x.rank == 2) {
        memcpy(terms, x + pixel * f->x.c, (size_t)f->x.c * sizeof *x);
        return;
    }
    const int64_t image = pixel / (f->out.h * f->out.w);
    for (int64_t cell = 0; cell < f->y.h * f->y.w; cell++) {
        const int64_t row = pixel / f->out.w % f->out.h * f->p.stride_h - f->p.top +
                            cell / f->y.w * f->p.dilation_h;
        const int64_t column =
            pixel % f->out.w * f->p.stride_w - f->p.left + cell % f->y.w * f->p.dilation_w;
        const bool real = row >= 0 && row < f->x.h && column >= 0 && column < f->x.w;
        const int64_t first = ((image * f->x.h + row) * f->x.w + column) * f->x.c + group * f->y.c;
        for (int64_t c = 0; c < f->y.c; c++) {
            *terms++ = real ? x[first + c] : (double)f->x.zero;
        }
    }
}

/* Gives an output the value of a wrong accumulator. */
static void finish_sum(const Work *work, const Terms *terms, int64_t index, double error) {
    const Facts *f = &work->facts;
    const assay_tensor *w = &work->problem.in[ON_W];
    const assay_tensor *out = &work->problem.out;
    const int64_t channel = index % f->out.c;
    double sum = error + (f->bias.rank ? element(&work->problem.in[ON_BIAS], channel) : 0);
    for (int64_t k = 0; k < terms->count; k++) {
        sum += (terms->x[k] - (double)f->x.zero) * (terms->w[k] - assay_tensor_zero(w, channel));
    }
    if (assay_type_is_quantized(out->type)) {
        sum *= f->p.multiplier ? ldexp((double)f->p.multiplier, -31 - (int)f->p.shift)
                               : f->x.scale * assay_tensor_scale(w, channel) / f->out.scale;
        sum = round(CLAMP(sum, f->p.low / f->out.scale, f->p.high / f->out.scale)) +
              (double)f->out.zero;
    } else {
        sum = CLAMP(sum, f->p.low, f->p.high);
    }
    set_element(out, index, sum);
}

static double *all_elements(Work *work, const assay_tensor *tensor) {
    const int64_t count = assay_tensor_count(tensor);
    double *values = work_allocate(work, count * (int64_t)sizeof *values);
    assay_tensor_read(tensor, 0, count, values, NULL);
    return values;
}

static void sum_with(Work *work, SumError error_of) {
    const Facts *f = &work->facts;
    const double *x = all_elements(work, &work->problem.in[ON_X]);
    double *w = all_elements(work, &work->problem.in[ON_W]);
    const int64_t per_group = f->out.c / MAX(f->p.groups, 1);
    Terms terms = {.count = f->y.count / f->out.c};
    terms.x = work_allocate(work, terms.count * (int64_t)sizeof *terms.x);
    for (int64_t i = 0; i < f->out.count; i++) {
        const int64_t channel = i % f->out.c;
        if (channel % per_group == 0) {
            gather_terms(work, x, i / f->out.c, channel / per_group, terms.x);
        }
        terms.w = w + channel * terms.count;
        const double error = error_of(&terms, work->fault->n);
        if (error != 0) {
            finish_sum(work, &terms, i, error);
        }
    }
}

static double partial_sum(const Terms *terms, int64_t first, int64_t count) {
    double sum = 0;
    for (int64_t k = first; k < MIN(first + count, terms->count); k++) {
        sum += terms->x[k] * terms->w[k];
    }
    return sum;
}

static double saturation_error(const Terms *terms, int64_t n) {
    (void)n;
    double error = 0;
    for (int64_t k = 0; k < terms->count; k += 2) {
        const double sum = partial_sum(terms, k, 2);
        error += CLAMP(sum, INT16_MIN, INT16_MAX) - sum;
    }
    return error;
}

static double lane_error(const Terms *terms, int64_t n) {
    double error = 0;
    for (int64_t k = 0; k < terms->count; k += n) {
        const double sum = partial_sum(terms, k, n);
        error += fabs(sum) > INT16_MAX ? wrapped(sum, 16) - sum : 0;
    }
    return error;
}

static double sign_error(const Terms *terms, int64_t n) {
    (void)n;
    double error = 0;
    for (int64_t k = 0; k < terms->count; k++) {
        error -= terms->x[k] > INT8_MAX ? 256 * terms->w[k] : 0;
    }
    return error;
}

static double accumulator_error(const Terms *terms, int64_t n) {
    const double sum = partial_sum(terms, 0, terms->count);
    return wrapped(sum, n) - sum;
}

static double half_range_error(const Terms *terms, int64_t n) {
    (void)n;
    const double highest = assay_format_of(ASSAY_F16)->highest;
    double sum = 0;
    for (int64_t k = 0; k < terms->count; k++) {
        sum += terms->x[k] * terms->w[k];
        if (fabs(sum) > highest) {
            return copysign(INFINITY, sum);
        }
    }
    return 0;
}

void saturate_pairs(Work *work) {
    sum_with(work, saturation_error);
}

void sum_in_16_bits(Work *work) {
    sum_with(work, lane_error);
}

void sum_as_signed(Work *work) {
    sum_with(work, sign_error);
}

void wrap_accumulator(Work *work) {
    sum_with(work, accumulator_error);
}

void sum_in_half(Work *work) {
    sum_with(work, half_range_error);
}

void use_formula(Work *work) {
    const assay_problem *problem = &work->problem;
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        set_element(&problem->out, i,
                    work->fault->formula(broadcast_element(&problem->in[ON_X], &problem->out, i),
                                         broadcast_element(&problem->in[ON_Y], &problem->out, i)));
    }
}

void use_scheme(Work *work) {
    const assay_policy policy = {.level = ASSAY_STRICT,
                                 .declarations.rounding = (int32_t)work->fault->n};
    assay_compute(&work->problem, &policy, NULL);
}

void round_with(Work *work) {
    const double *values = unrounded(work);
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        set_element(&work->problem.out, i,
                    work->fault->formula(values[i], 0) + (double)work->facts.out.zero);
    }
}

/* Only the elements that `bits` cannot hold change. */
static void wrap_codes(Work *work, int64_t bits, double offset) {
    const double *values = unrounded(work);
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        const double code = rint(values[i]) + offset;
        if (isfinite(code) && wrapped(code, bits) != code) {
            set_element(&work->problem.out, i,
                        wrapped(code, bits) - offset + (double)work->facts.out.zero);
        }
    }
}

void wrap_result(Work *work) {
    wrap_codes(work, work->fault->n, 0);
}

void wrap_output(Work *work) {
    const assay_format *format = assay_format_of(work->problem.out.type);
    const double middle = (format->lowest + format->highest + 1) / 2;
    wrap_codes(work, INT64_C(8) * assay_type_size(work->problem.out.type),
               (double)work->facts.out.zero - middle);
}

void wrap_window_sum(Work *work) {
    const Facts *f = &work->facts;
    const double *values = unrounded(work);
    const double step = f->x.scale / f->out.scale / (double)f->p.terms;
    for (int64_t i = 0; i < f->out.count; i++) {
        const double sum = rint(values[i] / step) + (double)(f->x.zero * f->p.terms);
        if (sum > UINT16_MAX) {
            const double lost = sum - fmod(sum, UINT16_MAX + 1);
            set_element(&work->problem.out, i, values[i] - lost * step + (double)f->out.zero);
        }
    }
}

void softmax_with(Work *work) {
    const Facts *f = &work->facts;
    double *x = all_elements(work, &work->problem.in[ON_X]);
    for (double *row = x; row < x + f->x.count; row += f->x.c) {
        double largest = -INFINITY;
        double sum = 0;
        for (int64_t i = 0; i < f->x.c; i++) {
            largest = fmax(largest, row[i]);
        }
        for (int64_t i = 0; i < f->x.c; i++) {
            row[i] = work->fault->formula(f->p.beta * row[i], f->p.beta * largest);
            sum += row[i];
        }
        for (int64_t i = 0; i < f->x.c; i++) {
            row[i] /= sum;
        }
    }
    assay_tensor_write(&work->problem.out, 0, f->x.count, x, NULL);
}

void one_pass_variance(Work *work) {
    const Facts *f = &work->facts;
    double *x = all_elements(work, &work->problem.in[ON_X]);
    for (double *row = x; row < x + f->x.count; row += f->x.c) {
        float sum = 0;
        float squares = 0;
        for (int64_t i = 0; i < f->x.c; i++) {
            sum += (float)row[i];
            squares += (float)row[i] * (float)row[i];
        }
        const float mean = sum / (float)f->x.c;
        const float variance = squares / (float)f->x.c - mean * mean;
        for (int64_t i = 0; i < f->x.c; i++) {
            row[i] = (row[i] - mean) / sqrt(variance + f->p.epsilon) *
                         (f->y.rank ? element(&work->problem.in[ON_Y], i) : 1) +
                     (f->bias.rank ? element(&work->problem.in[ON_BIAS], i) : 0);
        }
    }
    assay_tensor_write(&work->problem.out, 0, f->x.count, x, NULL);
}
