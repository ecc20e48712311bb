/* Mechanisms that misuse memory, state or the process. */
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "conformance/faults/mechanisms.h"

static assay_tensor *real_subject(const Work *work) {
    return slot_of(work->real, work->fault->slot);
}

static volatile uint8_t *end_of(const assay_tensor *tensor) {
    return (uint8_t *)tensor->data + assay_tensor_span(tensor);
}

static void load(const volatile uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        (void)bytes[i];
    }
}

static void clear(volatile uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        bytes[i] = 0;
    }
}

static void store_again(volatile uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const uint8_t byte = bytes[i];
        bytes[i] = byte;
    }
}

static int64_t row_bytes(const assay_tensor *tensor) {
    return extent(tensor, AXIS_C) * assay_type_size(tensor->type);
}

/* From the end of a row to the end of its last vector. */
static int64_t overhang(const assay_tensor *tensor, int64_t vector) {
    return (vector - row_bytes(tensor) % vector) % vector;
}

void leave_unwritten(Work *work) {
    work->problem.out = work->before;
}

void read_past(Work *work) {
    load(end_of(real_subject(work)), work->fault->n);
}

void read_before(Work *work) {
    load((uint8_t *)real_subject(work)->data - work->fault->n, work->fault->n);
}

void read_whole_vector(Work *work) {
    load(end_of(real_subject(work)), overhang(real_subject(work), work->fault->n));
}

void write_past(Work *work) {
    clear(end_of(&work->target), work->fault->n);
}

void write_before(Work *work) {
    clear((uint8_t *)work->target.data - work->fault->n, work->fault->n);
}

void write_whole_vector(Work *work) {
    clear((uint8_t *)work->target.data + row_bytes(&work->target),
          overhang(&work->target, work->fault->n));
}

void rewrite_past(Work *work) {
    store_again(end_of(&work->target), work->fault->n);
}

void write_input(Work *work) {
    store_again(real_subject(work)->data, 1);
}

void give_up_input(Work *work) {
    assay_tensor_mark_as_unused(real_subject(work));
}

void weigh_next_by_zero(Work *work) {
    const assay_tensor *x = &work->real->in[ON_X];
    const assay_tensor *out = &work->problem.out;
    const int64_t rows = work->facts.x.count / work->facts.x.c;
    /* The last row is left alone: the fault is in the values, and not in the bounds. */
    for (int64_t i = 0; i < (rows - 1) * work->facts.out.c && i < work->facts.out.count; i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(x, i / work->facts.out.c * work->facts.x.c, at);
        double next = 0;
        assay_load(x->type, (char *)assay_tensor_at(x, at) + row_bytes(x), 0, 1, &next);
        set_element(out, i, element(out, i) + 0 * next);
    }
}

/* The fault's tensor is read, or written, through another view. */
static void use_view(Work *work, const assay_tensor *view) {
    if (work->fault->slot == ON_OUT) {
        work->target = *view;
    } else {
        assay_tensor_copy(subject(work), view, NULL);
        recompute(work);
    }
}

void assume_dense(Work *work) {
    assay_tensor view = *subject(work);
    view.data = real_subject(work)->data;
    use_view(work, &view);
}

void assume_dense_axis(Work *work) {
    assay_tensor view = *real_subject(work);
    const int32_t axis = view.rank - 1 - work->fault->axis;
    view.strides[axis] = work->fault->axis == AXIS_C
                             ? assay_type_size(view.type)
                             : view.strides[axis + 1] * view.shape[axis + 1];
    use_view(work, &view);
}

void round_address_down(Work *work) {
    assay_tensor view = *real_subject(work);
    view.data = (char *)view.data - (uintptr_t)view.data % (uintptr_t)work->fault->n;
    use_view(work, &view);
}

static void wrap_offsets(Work *work, int64_t lowest) {
    const assay_tensor *real = real_subject(work);
    const assay_tensor *copy = subject(work);
    const bool output = work->fault->slot == ON_OUT;
    for (int64_t i = 0; i < assay_tensor_count(real); i++) {
        int64_t at[ASSAY_MAX_RANK] = {0};
        assay_tensor_coordinates(real, i, at);
        const int64_t offset = (char *)assay_tensor_at(real, at) - (char *)real->data;
        char *address = (char *)real->data + (((offset - lowest) & UINT32_MAX) + lowest);
        if (output) {
            memcpy(address, element_address(copy, i), (size_t)assay_type_size(real->type));
        } else {
            copy_element(copy, i, address);
        }
    }
    if (output) {
        work->target = *copy;
    } else {
        recompute(work);
    }
}

void wrap_signed_offset(Work *work) {
    wrap_offsets(work, INT32_MIN);
}

void wrap_unsigned_offset(Work *work) {
    wrap_offsets(work, 0);
}

void add_old_output(Work *work) {
    const assay_tensor *out = &work->problem.out;
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        set_element(out, i, element(out, i) + work->fault->value * element(&work->before, i));
    }
}

void max_with_old_output(Work *work) {
    const assay_tensor *out = &work->problem.out;
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        set_element(out, i, fmax(element(out, i), element(&work->before, i)));
    }
}

void use_first_address(Work *work) {
    use_view(work, &work->history->first);
}

void use_first_content(Work *work) {
    subject(work)->data = work->history->first_content;
    recompute(work);
}

void use_first_strides(Work *work) {
    assay_tensor view = work->real->in[ON_X];
    memcpy(view.strides, work->history->prepared.in[ON_X].strides, sizeof view.strides);
    use_view(work, &view);
}

void use_first_divisor(Work *work) {
    const assay_tensor *out = &work->problem.out;
    const double ratio =
        (double)work->facts.p.terms / (double)facts_of(&work->history->prepared).p.terms;
    for (int64_t i = 0; i < work->facts.out.count; i++) {
        set_element(out, i, element(out, i) * ratio);
    }
}

void use_first_count(Work *work) {
    for (int64_t i = assay_tensor_count(&work->history->prepared.out); i < work->facts.out.count;
         i++) {
        copy_element(&work->problem.out, i, element_address(&work->before, i));
    }
}

void trap(Work *work) {
    raise((int)work->fault->n);
}

void hang(Work *work) {
    (void)work;
    for (;;) {
        pause();
    }
}

void return_error(Work *work) {
    work->error = work->fault->summary;
}

void leave_rounding_mode(Work *work) {
    fesetround((int)work->fault->n);
}

void leave_flush_to_zero(Work *work) {
    (void)work;
#if defined(__SSE__)
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#else
    /* Other processors need not have such a mode, and this one is as much a part of RUN-5. */
    fesetround(FE_TOWARDZERO);
#endif
}
