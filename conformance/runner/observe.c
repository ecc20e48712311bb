#include "conformance/runner/observe.h"

#include <float.h>
#include <math.h>

#include "assay/rounding.h"
#include "conformance/report/record.h"
#include "vectors/answer.h"
#include "vectors/parallel.h"

typedef struct {
    const Case *c;
    assay_policy policy;
    assay_oracle *schemes[ASSAY_ROUNDING_COUNT]; /* at `strict`, made when first needed */
    uint32_t excluded;                           /* the schemes that some output contradicts */
    bool subnormals[2]; /* whether one was flushed, and whether one was kept */
    bool nans[2];       /* likewise replaced, and passed on */
} Observer;

/* The interval is that of `strict`. */
static void note_specials(Observer *observer, const assay_interval *interval, double got) {
    const double min_normal = assay_format_of(observer->c->problem.out.type)->min_normal;
    const bool subnormal = interval->rule == ASSAY_RULE_WITHIN &&
                           !assay_interval_accepts(interval, 0) &&
                           fmax(fabs(interval->lo), fabs(interval->hi)) < min_normal;
    if (subnormal) {
        observer->subnormals[got != 0] = true;
    } else if (interval->rule == ASSAY_RULE_NAN) {
        observer->nans[isnan(got) != 0] = true;
    }
}

/* The interval is that of `core`, so where it is one code, every scheme gives that code. */
static void compare_schemes(Observer *observer, int64_t index, const assay_interval *interval,
                            double got) {
    const uint32_t all = (1U << ASSAY_ROUNDING_COUNT) - 1;
    observer->excluded |= assay_interval_accepts(interval, got) ? 0 : all;
    const bool open = interval->rule == ASSAY_RULE_WITHIN && interval->lo < interval->hi;
    for (int32_t scheme = 0; open && scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        if (observer->excluded >> scheme & 1) {
            continue;
        }
        if (!observer->schemes[scheme]) {
            assay_policy policy = {.level = ASSAY_STRICT,
                                   .declarations = observer->policy.declarations};
            policy.declarations.rounding = scheme;
            observer->schemes[scheme] = assay_oracle_new(&observer->c->problem, &policy, NULL);
        }
        assay_interval exact;
        const bool matches =
            assay_oracle_evaluate(observer->schemes[scheme], index, 1, &exact, NULL) &&
            assay_interval_accepts(&exact, got);
        observer->excluded |= matches ? 0 : 1U << scheme;
    }
}

static void set_choice(json_t *observed, const char *key, const bool *seen, const char *no,
                       const char *yes) {
    record_set_text(observed, key,
                    seen[0] && seen[1] ? "both"
                    : seen[0]          ? no
                    : seen[1]          ? yes
                                       : NULL);
}

static json_t *observed_json(const Observer *observer) {
    g_autoptr(json_t) observed = json_object();
    g_autoptr(GString) excluded = g_string_new(NULL);
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        if (observer->excluded >> scheme & 1) {
            g_string_append_printf(excluded, "%s%s", excluded->len ? " " : "",
                                   assay_rounding_name(scheme));
        }
    }
    record_set_text(observed, "contradicts", excluded->str);
    set_choice(observed, "subnormals", observer->subnormals, "flushed", "kept");
    set_choice(observed, "nan", observer->nans, "replaced", "passed on");
    return json_object_size(observed) ? g_steal_pointer(&observed) : NULL;
}

json_t *observe(const Case *c, const assay_declarations *declarations, const assay_tensor *output) {
    const bool is_float = assay_type_is_float(output->type);
    Observer observer = {.c = c,
                         .policy = {.level = is_float ? ASSAY_STRICT : ASSAY_CORE,
                                    .declarations = *declarations,
                                    .vector_math = true}};
    assay_oracle *oracle = assay_oracle_new(&c->problem, &observer.policy, NULL);
    const int64_t total = oracle ? assay_tensor_count(output) : 0;
    for (int64_t first = 0; first < total; first += BLOCK_ELEMENTS) {
        const int64_t count = MIN(BLOCK_ELEMENTS, total - first);
        assay_interval intervals[BLOCK_ELEMENTS];
        double got[BLOCK_ELEMENTS];
        assay_oracle_evaluate(oracle, first, count, intervals, NULL);
        read_tensor(output, first, count, got);
        for (int64_t i = 0; i < count; i++) {
            if (assay_type_is_quantized(output->type)) {
                compare_schemes(&observer, first + i, &intervals[i], got[i]);
            } else if (is_float) {
                note_specials(&observer, &intervals[i], got[i]);
            }
        }
    }
    assay_oracle_free(oracle);
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        assay_oracle_free(observer.schemes[scheme]);
    }
    return observed_json(&observer);
}

static json_t *worst_json(const Case *c, const assay_deviation *worst) {
    const assay_tensor *x = case_tensor(c, 0);
    const assay_tensor *out = &c->problem.out;
    int64_t at[ASSAY_MAX_RANK];
    assay_tensor_coordinates(out, worst->index, at);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "out[%s]: got %s, expected %s", integers_text(at, out->rank, ",").text,
                    number_text(worst->got).text, number_text(worst->expected).text);
    for (int32_t slot = 0; slot < 2; slot++) {
        const assay_tensor *input = case_tensor(c, slot);
        double value;
        if (c->traits.terms == 1 && c->traits.may_run_in_place && input->rank == x->rank &&
            assay_tensor_count(input) == assay_tensor_count(out) &&
            assay_tensor_read(input, worst->index, 1, &value, NULL)) {
            g_string_append_printf(text, ", %s = %s", case_tensor_name(c, slot),
                                   number_text(value).text);
        }
    }
    g_autofree char *element = g_string_free(text, FALSE);
    return json_pack("{sf sf ss}", "share", fmin(worst->share, G_MAXDOUBLE), "error",
                     fmin(worst->error, G_MAXDOUBLE), "element", element);
}

static bool has_subnormal(const assay_tensor *tensor) {
    const double min_normal = assay_format_of(tensor->type)->min_normal;
    const int64_t total = min_normal > 0 && min_normal <= FLT_MIN ? assay_tensor_count(tensor) : 0;
    bool found = false;
    for (int64_t first = 0; !found && first < total; first += BLOCK_ELEMENTS) {
        double values[BLOCK_ELEMENTS];
        const int64_t count = MIN(BLOCK_ELEMENTS, total - first);
        read_tensor(tensor, first, count, values);
        for (int64_t i = 0; i < count; i++) {
            found |= values[i] != 0 && fabs(values[i]) < min_normal;
        }
    }
    return found;
}

void record_worst(json_t *record, const Case *c, const assay_deviation *worst) {
    /* The error of a kernel that flushed a subnormal input says nothing about its accuracy. */
    if (worst->share > 0 && !has_subnormal(case_tensor(c, 0)) &&
        !has_subnormal(case_tensor(c, 1))) {
        json_object_update_missing_new(record, json_pack("{s{}}", "observed"));
        json_object_set_new(json_object_get(record, "observed"), "worst", worst_json(c, worst));
    }
}
