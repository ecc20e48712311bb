/* Judging kernels that tests write for the operators on rows and groups. */
#ifndef VECTORS_TESTS_ROW_KERNELS_H
#define VECTORS_TESTS_ROW_KERNELS_H

#include "vectors/suite.h"
#include "vectors/tests/support.h"

/* A case's inputs as dense arrays of stored values; NULL for those that are absent. */
typedef struct {
    const Case *c;
    double *in[ASSAY_MAX_INPUTS];
    int64_t count; /* of the first input */
    int32_t style; /* which variant of a kernel to run */
} Inputs;

/* Writes outputs that are not yet rounded to their type. */
typedef void (*RowKernel)(const Inputs *inputs, double *out);

/* Returns how many outputs are wrong, and describes the first if `loud`. */
static inline int64_t count_wrong(const char *line, const char *policy, RowKernel kernel,
                                  int32_t style, bool loud) {
    g_autoptr(Case) c = loaded_case("%s", line);
    Inputs inputs = {.c = c, .count = assay_tensor_count(&c->problem.in[0]), .style = style};
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        const assay_tensor *tensor = &c->problem.in[i];
        if (tensor->type != ASSAY_ABSENT) {
            inputs.in[i] = g_new(double, assay_tensor_count(tensor));
            assert_true(
                assay_tensor_read(tensor, 0, assay_tensor_count(tensor), inputs.in[i], NULL));
        }
    }
    const int64_t count = assay_tensor_count(&c->problem.out);
    g_autofree double *out = g_new0(double, count);
    g_autofree assay_interval *intervals = intervals_of(c, policy);
    kernel(&inputs, out);
    int64_t wrong = 0;
    for (int64_t i = 0; i < count; i++) {
        const double got = assay_round_to(c->problem.out.type, out[i]);
        if (!assay_interval_accepts(&intervals[i], got) && wrong++ == 0 && loud) {
            print_error("%s\nstyle %d at %s: out[%" PRId64 "] is %.9g, not %.9g in [%.9g, %.9g]\n",
                        line, style, policy, i, got, intervals[i].expected, intervals[i].lo,
                        intervals[i].hi);
        }
    }
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        g_free(inputs.in[i]);
    }
    return wrong;
}

/* How many cases of `smoke` a kernel fails, over some signatures. */
static inline int32_t count_failures(const char *op, const char *signatures, const char *policy,
                                     RowKernel kernel, int32_t style, bool loud) {
    g_auto(GStrv) names = g_strsplit(signatures, " ", -1);
    g_autoptr(GPtrArray) entries = entries_new();
    for (char **name = names; *name; name++) {
        suite_generate(entries, SUITE_SMOKE, 0, assay_operator_named(op), *name);
    }
    assert_true(entries->len >= 20);
    int32_t failures = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = g_ptr_array_index(entries, i);
        failures += count_wrong(entry->line, policy, kernel, style, loud) > 0;
    }
    return failures;
}

static inline void assert_passes(const char *op, const char *signatures, const char *policy,
                                 RowKernel kernel, int32_t style) {
    assert_int_equal(count_failures(op, signatures, policy, kernel, style, true), 0);
}

/* The styles from `first` to `last` are faults that `core` must find. */
static inline void assert_caught(const char *op, const char *signature, RowKernel kernel,
                                 int32_t first, int32_t last) {
    for (int32_t style = first; style <= last; style++) {
        require(count_failures(op, signature, "core", kernel, style, false) > 0,
                "%s %s: the fault %d passes", op, signature, style);
    }
}

/* The expected outputs of an f32 case are those of `exact`, rounded. */
static inline void assert_expected(const char *line,
                                   double (*exact)(const Case *c, int64_t index)) {
    g_autoptr(Case) c = loaded_case("%s", line);
    g_autofree assay_interval *intervals = intervals_of(c, "strict");
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.out); i++) {
        const double value = assay_round_to(c->problem.out.type, exact(c, i));
        require(intervals[i].expected == value, "%s\nout[%" PRId64 "] is %.9g, not %.9g", line, i,
                intervals[i].expected, value);
    }
}

static inline double element(const Case *c, int32_t slot, int64_t index) {
    double value = NAN;
    assert_true(assay_tensor_read(&c->problem.in[slot], index, 1, &value, NULL));
    return value;
}

#endif
