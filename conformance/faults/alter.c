/* Mechanisms that run the reference on an altered problem. */
#include <math.h>

#include "conformance/faults/mechanisms.h"

/* Multiplies each term by a weight of its position among `length`. Left out of a maximum, a term is
 * the lowest value. */
static void weigh_terms(Work *work, int64_t n,
                        int64_t (*weight)(int64_t position, int64_t length, int64_t n)) {
    const assay_tensor *tensor = subject(work);
    const int32_t axis = work->fault->axis;
    const bool maximum = strstr(work->problem.op, "max") != NULL;
    const double zero = assay_tensor_zero(tensor, 0);
    const double neutral = maximum ? assay_format_of(tensor->type)->lowest : zero;
    for (int64_t i = 0; i < assay_tensor_count(tensor); i++) {
        const int64_t factor = weight(coordinate(tensor, axis, i), extent(tensor, axis), n);
        if (factor != 1) {
            set_element(tensor, i,
                        factor ? zero + (element(tensor, i) - zero) * (double)factor : neutral);
        }
    }
    recompute(work);
}

static int64_t in_body(int64_t position, int64_t length, int64_t n) {
    return position < length / n * n;
}

static int64_t below(int64_t position, int64_t length, int64_t n) {
    (void)length;
    return position < n;
}

static int64_t after_first_share(int64_t position, int64_t length, int64_t n) {
    return position >= length / n;
}

static int64_t in_active_lane(int64_t position, int64_t length, int64_t n) {
    return position % n < length % n;
}

static int64_t twice_if_stale(int64_t position, int64_t length, int64_t n) {
    return 1 + (position / n == length / n - 1 && !in_active_lane(position, length, n));
}

void drop_tail(Work *work) {
    weigh_terms(work, work->fault->n, in_body);
}

void drop_from(Work *work) {
    weigh_terms(work, work->fault->n, below);
}

void drop_thread_share(Work *work) {
    weigh_terms(work, work->facts.p.threads, in_body);
}

void drop_first_half(Work *work) {
    weigh_terms(work, 2, after_first_share);
}

void lose_inactive_lanes(Work *work) {
    weigh_terms(work, work->fault->n, in_active_lane);
}

void count_stale_lanes(Work *work) {
    weigh_terms(work, work->fault->n, twice_if_stale);
}

void wrap_coordinate(Work *work) {
    const assay_tensor *tensor = subject(work);
    const int32_t axis = tensor->rank - 1 - work->fault->axis;
    for (int64_t i = 0; i < assay_tensor_count(tensor); i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(tensor, i, at);
        at[axis] %= work->fault->n;
        copy_element(tensor, i, assay_tensor_at(tensor, at));
    }
    recompute(work);
}

void wrap_index(Work *work) {
    const assay_tensor *tensor = subject(work);
    for (int64_t i = 0; i < assay_tensor_count(tensor); i++) {
        copy_element(tensor, i, element_address(tensor, i % work->fault->n));
    }
    recompute(work);
}

static void map_elements(const assay_tensor *tensor, double (*map)(double, double), double with) {
    for (int64_t i = 0; tensor->type != ASSAY_ABSENT && i < assay_tensor_count(tensor); i++) {
        set_element(tensor, i, map(element(tensor, i), with));
    }
}

static double cut(double value, double bits) {
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    return isfinite(value) ? ldexp(trunc(ldexp(fraction, (int)bits + 1)), exponent - (int)bits - 1)
                           : value;
}

static double flushed(double value, double min_normal) {
    return fabs(value) < min_normal ? 0 : value;
}

void cut_inputs(Work *work) {
    map_elements(&work->problem.in[ON_X], cut, (double)work->fault->n);
    map_elements(&work->problem.in[ON_Y], cut, (double)work->fault->n);
    recompute(work);
}

void cut_result(Work *work) {
    map_elements(&work->problem.out, cut, (double)work->fault->n);
}

void flush_inputs(Work *work) {
    map_elements(subject(work), flushed, assay_format_of(subject(work)->type)->min_normal);
    recompute(work);
}

void map_input(Work *work) {
    map_elements(subject(work), work->fault->formula, work->fault->value);
    recompute(work);
}

void map_result(Work *work) {
    map_elements(&work->problem.out, work->fault->formula, work->fault->value);
}

void drop_input(Work *work) {
    *subject(work) = (assay_tensor){0};
    recompute(work);
}

void swap_inputs(Work *work) {
    const assay_tensor x = work->problem.in[ON_X];
    work->problem.in[ON_X] = work->problem.in[ON_Y];
    work->problem.in[ON_Y] = x;
    recompute(work);
}

static const assay_field *field_named(const Work *work, const char *key) {
    return assay_operator_field(assay_operator_named(work->problem.op), key);
}

static void assign(Work *work, const assay_field *field, int64_t position, double value) {
    assay_store(field->kind == ASSAY_FIELD_REAL ? ASSAY_F32 : ASSAY_S32,
                work->params + field->offset + 4 * position, 0, 1, &value);
}

/* Replaces x by an image that holds its own padding. */
static void spell_out_padding(Work *work, double fill, bool from_rows) {
    const Settings *p = &work->facts.p;
    const assay_tensor x = work->problem.in[ON_X];
    assay_tensor padded = x;
    padded.shape[1] += p->top + p->bottom;
    padded.shape[2] += p->left + p->right;
    padded = work_tensor(work, &padded, x.type);
    for (int64_t i = 0; i < assay_tensor_count(&padded); i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(&padded, i, at);
        const int64_t row = at[1] - p->top;
        const int64_t column = at[2] - p->left;
        const int64_t source = ((at[0] * x.shape[1] + row) * x.shape[2] + column) * x.shape[3];
        const bool real = row >= 0 && row < x.shape[1] &&
                          (from_rows ? source >= 0 && source < assay_tensor_count(&x)
                                     : column >= 0 && column < x.shape[2]);
        set_element(&padded, i, real ? element(&x, source + at[3]) : fill);
    }
    work->problem.in[ON_X] = padded;
    for (int32_t side = 0; side < 4; side++) {
        assign(work, field_named(work, "pad"), side, 0);
    }
    recompute(work);
}

void pad_with(Work *work) {
    spell_out_padding(work, work->fault->value, false);
}

void pad_with_rows(Work *work) {
    spell_out_padding(work, (double)work->facts.x.zero, true);
}

void clear_zero(Work *work) {
    subject(work)->quantization.zero = 0;
    subject(work)->quantization.channel_zeros = NULL;
    recompute(work);
}

void clear_all_zeros(Work *work) {
    work->problem.out.quantization.zero = 0;
    clear_zero(work);
}

void wrap_scales(Work *work) {
    assay_tensor *tensor = subject(work);
    const int64_t channels = tensor->shape[tensor->quantization.channel_axis];
    float *scales = work_allocate(work, channels * (int64_t)sizeof *scales);
    for (int64_t channel = 0; channel < channels; channel++) {
        scales[channel] = assay_tensor_scale(tensor, channel % work->fault->n);
    }
    tensor->quantization.channel_scales = scales;
    recompute(work);
}

void broadcast_along(Work *work) {
    assay_tensor *y = &work->problem.in[ON_Y];
    const int64_t shape[] = {assay_tensor_count(y), 1, 1, 1};
    assay_tensor_init(y, y->type, work->fault->axis + 1, shape, y->data, NULL);
    recompute(work);
}

void apply_twice(Work *work) {
    assay_tensor_copy(&work->problem.in[ON_X], &work->problem.out, NULL);
    recompute(work);
}

void set_parameter(Work *work) {
    assign(work, field_named(work, work->fault->key), work->fault->n, work->fault->value);
    recompute(work);
}

static void take_neighbour(Work *work, int64_t position) {
    const assay_field *field = field_named(work, work->fault->key);
    assign(work, field, position,
           assay_field_value(field, work->real->params, (int32_t)position ^ 1));
}

void copy_parameter(Work *work) {
    take_neighbour(work, work->fault->n);
    recompute(work);
}

void swap_parameter(Work *work) {
    take_neighbour(work, work->fault->n ^ 1);
    copy_parameter(work);
}
