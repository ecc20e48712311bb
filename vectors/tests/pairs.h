/* Running a model of an elementwise kernel over the cases of the smoke suite. */
#ifndef VECTORS_TESTS_PAIRS_H
#define VECTORS_TESTS_PAIRS_H

#include "vectors/suite.h"
#include "vectors/tests/support.h"

/* One output's operands, as they are stored. */
typedef struct {
    const assay_problem *problem;
    const assay_elementwise_params *params;
    double x;
    double y;
} Pair;

/* The stored result. A float or a code is then rounded, clamped and saturated for it. */
typedef double (*Model)(const Pair *pair);

typedef struct {
    const char *op;
    const char *signatures;
    const char *policy;
    Model model;
} Trial;

static inline bool is_op(const Pair *pair, const char *name) {
    return strcmp(pair->problem->op, name) == 0;
}

static inline double operand_of(const Case *c, int32_t side, int64_t index) {
    const assay_tensor *out = &c->problem.out;
    const assay_tensor *input = &c->problem.in[side];
    int64_t own = 0;
    if (side == 1 && ((const assay_elementwise_params *)c->problem.params)->block) {
        own = index / (4 * out->shape[1]) * 4 + index % 4;
    } else {
        int64_t step = 1;
        for (int32_t back = 1; back <= input->rank; back++) {
            const int64_t extent = input->shape[input->rank - back];
            own += index % out->shape[out->rank - back] % extent * step;
            index /= out->shape[out->rank - back];
            step *= extent;
        }
    }
    const int32_t size = assay_type_size(input->type);
    double value;
    assay_load(input->type, (const char *)input->data + own * size, 0, 1, &value);
    return value;
}

static inline double stored_result(const Pair *pair, Model model, bool ties_to_even) {
    const assay_tensor *out = &pair->problem->out;
    double value = model(pair);
    double ends[2] = {pair->params->clamp[0], pair->params->clamp[1]};
    if (assay_type_is_quantized(out->type)) {
        for (int32_t i = 0; i < 2; i++) {
            const float steps = (float)ends[i] / out->quantization.scale;
            ends[i] =
                (double)(ties_to_even ? rintf(steps) : roundf(steps)) + out->quantization.zero;
        }
    } else if (!assay_type_is_float(out->type)) {
        return value;
    }
    value = value < ends[0] ? ends[0] : value > ends[1] ? ends[1] : value;
    return assay_round_to(out->type, value);
}

/* What is wrong with the model's first rejected output, or NULL. The policy "expected" accepts only
 * the reference's own value. */
static inline char *first_rejection(const Trial *trial, const char *line) {
    const bool only_expected = strcmp(trial->policy, "expected") == 0;
    const bool ties_to_even = g_str_has_suffix(trial->policy, "=fp32");
    g_autoptr(Case) c = loaded_case("%s", line);
    g_autofree assay_interval *intervals = intervals_of(c, only_expected ? "core" : trial->policy);
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.out); i++) {
        const Pair pair = {&c->problem, c->problem.params, operand_of(c, 0, i),
                           operand_of(c, 1, i)};
        const double got = stored_result(&pair, trial->model, ties_to_even);
        if (only_expected ? !same_value(got, intervals[i].expected)
                          : !assay_interval_accepts(&intervals[i], got)) {
            return g_strdup_printf("%.300s\n%s: (%.9g, %.9g) gives %.17g, not [%.17g, %.17g]", line,
                                   trial->policy, pair.x, pair.y, got, intervals[i].lo,
                                   intervals[i].hi);
        }
    }
    return NULL;
}

/* Each signature of each operator must pass all its cases if `honest`, and otherwise fail one. A
 * trial lists them with spaces, and takes all signatures if it lists none. */
static inline void run_trial(const Trial *trial, bool honest) {
    g_auto(GStrv) names = g_strsplit(trial->op, " ", -1);
    for (char **name = names; *name; name++) {
        const assay_operator *op = assay_operator_named(*name);
        require(op, "no operator is named %s", *name);
        g_auto(GStrv) signatures =
            g_strsplit(trial->signatures ? trial->signatures : op->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            g_autoptr(GPtrArray) entries = entries_new();
            suite_generate(entries, SUITE_SMOKE, 0, op, *signature);
            g_autofree char *rejection = NULL;
            for (guint i = 0; i < entries->len && !rejection; i++) {
                rejection = first_rejection(trial, ((const Entry *)entries->pdata[i])->line);
            }
            require(honest == !rejection, "%s %s at %s: %s", *name, *signature, trial->policy,
                    rejection ? rejection : "a fault passes");
        }
    }
}

#define RUN_TRIALS(trials, honest)                                                                 \
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {                                            \
        run_trial(&(trials)[i], honest);                                                           \
    }

#endif
