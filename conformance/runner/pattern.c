#include "conformance/runner/pattern.h"

#include <math.h>

#include "assay/rounding.h"
#include "conformance/runner/wrong_map.h"
#include "vectors/answer.h"
#include "vectors/parallel.h"

/* No vector or tile leaves a longer remainder. */
#define LONGEST_REMAINDER 64

/* The wrong elements, summed up. */
typedef struct {
    const Case *c;
    const assay_policy *policy;
    const assay_tensor *output;
    int64_t judged;
    int64_t wrong;
    int64_t first_index;
    int64_t least[ASSAY_MAX_RANK]; /* coordinates */
    int64_t most[ASSAY_MAX_RANK];
    int64_t border[2][2]; /* for height and width, the outputs at each end that meet padding */
    int64_t inside;       /* how many wrong ones are not among those */
    double largest_error; /* infinite if one is not finite */
    double largest_value; /* of all that are expected */
    WrongMap map;
} Survey;

static void find_border(Survey *survey) {
    const Case *c = survey->c;
    const assay_field *pad = assay_operator_field(c->traits.op, "pad");
    const assay_field *stride = assay_operator_field(c->traits.op, "stride");
    for (int32_t side = 0; pad && stride && side < 4; side++) {
        survey->border[side / 2][side % 2] =
            (int64_t)ceil(assay_field_value(pad, c->params, side) /
                          assay_field_value(stride, c->params, side / 2));
    }
}

static void add_wrong(Survey *survey, int64_t index, double error) {
    const assay_tensor *output = survey->output;
    int64_t at[ASSAY_MAX_RANK];
    assay_tensor_coordinates(output, index, at);
    wrong_map_add(&survey->map, output, at);
    bool inside = true;
    for (int32_t axis = 0; axis < output->rank; axis++) {
        survey->least[axis] = survey->wrong ? MIN(survey->least[axis], at[axis]) : at[axis];
        survey->most[axis] = MAX(survey->most[axis], at[axis]);
        if (axis == 1 || axis == 2) {
            const int64_t *border = survey->border[axis - 1];
            inside = inside && at[axis] >= border[0] && at[axis] < output->shape[axis] - border[1];
        }
    }
    survey->inside += inside;
    survey->first_index = survey->wrong++ ? survey->first_index : index;
    survey->largest_error = isnan(error) ? INFINITY : MAX(survey->largest_error, error);
}

static void take_survey(Survey *survey) {
    assay_oracle *oracle = assay_oracle_new(&survey->c->problem, survey->policy, NULL);
    const int64_t total = assay_tensor_count(survey->output);
    for (int64_t first = 0; oracle && first < total; first += BLOCK_ELEMENTS) {
        const int64_t count = MIN(BLOCK_ELEMENTS, total - first);
        assay_interval intervals[BLOCK_ELEMENTS];
        double got[BLOCK_ELEMENTS];
        assay_oracle_evaluate(oracle, first, count, intervals, NULL);
        read_tensor(survey->output, first, count, got);
        for (int64_t i = 0; i < count; i++) {
            const double expected = intervals[i].expected;
            survey->judged += intervals[i].rule != ASSAY_RULE_ANY;
            survey->largest_value =
                fmax(survey->largest_value, isfinite(expected) ? fabs(expected) : 0);
            if (!assay_interval_accepts(&intervals[i], got[i])) {
                add_wrong(survey, first + i, fabs(got[i] - expected));
            }
        }
    }
    assay_oracle_free(oracle);
}

static bool passes_under(const Survey *survey, assay_policy policy) {
    assay_judgement judgement;
    return case_judge(survey->c, &policy, read_tensor, survey->output, 1, &judgement, NULL) &&
           judgement.wrong == 0 && judgement.judged >= survey->judged;
}

static const char *other_scheme(const Survey *survey) {
    assay_policy policy = *survey->policy;
    for (int32_t scheme = 0; survey->largest_error == 1 && scheme < ASSAY_ROUNDING_COUNT;
         scheme++) {
        policy.declarations.rounding = scheme;
        if (passes_under(survey, policy)) {
            g_autofree char *text =
                g_strconcat("matches the rounding scheme ", assay_rounding_name(scheme), NULL);
            return g_intern_string(text);
        }
    }
    return NULL;
}

/* `core` lets a tie go either way, and nothing else. */
static const char *ties(const Survey *survey) {
    assay_policy policy = *survey->policy;
    policy.level = ASSAY_CORE;
    return survey->largest_error == 1 && passes_under(survey, policy) ? "off by one at ties" : NULL;
}

/* The wrong elements must fill much of a short stretch at the end, or chance could explain them. */
static bool fills_the_end(const Survey *survey, int64_t start, int64_t end, int64_t extent) {
    const int64_t stretch = extent - start;
    const int64_t elements = assay_tensor_count(survey->output) / extent * stretch;
    return start > 0 && end == extent - 1 && stretch <= LONGEST_REMAINDER &&
           2 * survey->wrong >= elements;
}

static const char *remainder_only(const Survey *survey) {
    static const char *const of_image[] = {"last images only", "last rows only",
                                           "last columns only", "last channels only"};
    const assay_tensor *output = survey->output;
    for (int32_t axis = output->rank - 1; axis >= 0; axis--) {
        if (fills_the_end(survey, survey->least[axis], survey->most[axis], output->shape[axis])) {
            return output->rank == 4 ? of_image[axis] : of_image[axis == output->rank - 1 ? 2 : 1];
        }
    }
    const int64_t count = assay_tensor_count(output);
    return fills_the_end(survey, survey->first_index, count - 1, count) ? "last elements only"
                                                                        : NULL;
}

static const char *border_only(const Survey *survey) {
    bool has_inside = survey->output->rank == 4;
    for (int32_t axis = 0; has_inside && axis < 2; axis++) {
        has_inside =
            survey->border[axis][0] + survey->border[axis][1] < survey->output->shape[1 + axis];
    }
    return has_inside && survey->inside == 0 ? "border only" : NULL;
}

/* Many elements are a little off, by no more than the narrowest accumulator would explain. */
static const char *lower_precision(const Survey *survey) {
    assay_policy policy = *survey->policy;
    policy.declarations.accumulator = ASSAY_BF16;
    return assay_type_is_float(survey->output->type) && 4 * survey->wrong >= survey->judged &&
                   survey->largest_error <= 0x1p-6 * survey->largest_value &&
                   passes_under(survey, policy)
               ? "looks like lower precision"
               : NULL;
}

static const char *one_code(const Survey *survey) {
    return !assay_type_is_float(survey->output->type) && survey->largest_error == 1 ? "off by one"
                                                                                    : NULL;
}

void record_pattern(json_t *record, const Case *c, const assay_policy *policy,
                    const assay_tensor *output) {
    static const char *(*const patterns[])(const Survey *) = {
        other_scheme, ties, border_only, remainder_only, lower_precision, one_code};
    Survey survey = {.c = c, .policy = policy, .output = output};
    find_border(&survey);
    take_survey(&survey);
    const char *pattern = NULL;
    for (size_t i = 0; !pattern && survey.wrong && i < G_N_ELEMENTS(patterns); i++) {
        pattern = patterns[i](&survey);
    }
    record_set_text(record, "pattern", pattern);
    if (survey.wrong) {
        json_object_set_new(record, "map", wrong_map_json(&survey.map, output));
    }
}
