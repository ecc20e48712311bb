/* The table of faults. Its rows are read twice: for their triggers' functions, then as data. */
#include <fenv.h>
#include <signal.h>

#include "assay/assay.h"
#include "conformance/faults/formulas.h"
#include "conformance/faults/mechanisms.h"

const char *const class_names[CLASS_COUNT] = {
    [TAIL] = "tail_vector_length",
    [GEOMETRY] = "geometry_params",
    [FLOAT_RANGE] = "float_range_special",
    [INTEGER_RANGE] = "integer_overflow_saturation",
    [ROUNDING] = "rounding",
    [BOUNDS] = "memory_bounds",
    [LAYOUT] = "alignment_stride_alias",
    [STATE] = "stale_state",
    [THREADS] = "threads_sync",
    [PLATFORM] = "isa_abi_device",
    [SIZE] = "size_overflow",
};

/* Whether a position comes after the last whole vector, and there is one. */
static bool in_tail(int64_t position, int64_t length, int64_t lanes) {
    return length > lanes && position >= length / lanes * lanes;
}

static bool has_tail(int64_t length, int64_t lanes) {
    return in_tail(length - 1, length, lanes);
}

static bool square(int64_t height, int64_t width, int64_t side) {
    return height == side && width == side;
}

#define REPORTED .reported = true
#define STRICT .level = ASSAY_STRICT

/* A trigger names the members of Facts, and may call the second input w. */
#define FAULT(id, class, clause_id, operator, types, text, line, condition, ...)                   \
    static bool triggers_##id(const Facts *f) {                                                    \
        G_GNUC_UNUSED const View x = f->x, y = f->y, w = f->y, bias = f->bias, out = f->out,       \
                                 old_x = f->old_x;                                                 \
        G_GNUC_UNUSED const Settings p = f->p;                                                     \
        G_GNUC_UNUSED const Position at = f->at;                                                   \
        return (condition);                                                                        \
    }
#include "conformance/faults/rows.inc"
#undef FAULT

#define FAULT(id, class, clause_id, operator, types, text, line, condition, cause, ...)            \
    {.name = #id,                                                                                  \
     .kind = (class),                                                                              \
     .clause = (clause_id),                                                                        \
     .op = (operator),                                                                             \
     .signature = (types),                                                                         \
     .summary = (text),                                                                            \
     .witness = (line),                                                                            \
     .trigger = triggers_##id,                                                                     \
     .trigger_text = #condition,                                                                   \
     .mechanism = (cause),                                                                         \
     .mechanism_name = #cause,                                                                     \
     __VA_ARGS__},

const Fault faults[] = {
#include "conformance/faults/rows.inc"
    {0},
};

const Fault *fault_named(const char *name) {
    for (const Fault *fault = faults; fault->name; fault++) {
        if (strcmp(fault->name, name) == 0) {
            return fault;
        }
    }
    return NULL;
}
