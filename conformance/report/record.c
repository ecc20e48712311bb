#include "conformance/report/record.h"

#include <math.h>

#include "vectors/policy.h"

const char *const verdict_names[] = {"pass",        "fail",   "crash", "timeout",
                                     "unsupported", "waived", NULL};

static const char *const rule_names[] = {"within", "nan", "any", "wraps"};

const char *json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int64_t json_count(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

void record_set_text(json_t *object, const char *key, const char *text) {
    if (text && *text) {
        g_autofree char *clean = printable(text, -1);
        json_object_set_new(object, key, json_string(clean));
    }
}

json_t *record_new(const Case *c) {
    g_autofree char *line = case_format(c);
    g_autofree char *needs = capabilities_text(c->problem.needs);
    json_t *record = json_object();
    record_set_text(record, "case", line);
    record_set_text(record, "op", c->problem.op);
    record_set_text(record, "signature", c->traits.signature);
    record_set_text(record, "needs", needs);
    json_object_set_new(record, "size", json_integer(case_size(c)));
    return record;
}

int32_t record_verdict(const json_t *record) {
    return parse_name("verdict", json_text(record, "verdict"), verdict_names, NULL);
}

void record_set_verdict(json_t *record, Verdict verdict) {
    json_object_set_new(record, "verdict", json_string(verdict_names[verdict]));
}

void record_unsupported(json_t *record, const char *reason) {
    record_set_verdict(record, VERDICT_UNSUPPORTED);
    record_set_text(record, "reason", reason);
}

void record_failure(json_t *record, Verdict verdict, const char *clause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    record_set_verdict(record, verdict);
    record_set_text(record, "clause", clause);
    record_set_text(record, "message", message);
}

const char *record_cause(const json_t *record) {
    const char *clause = json_text(record, "clause");
    return g_str_has_prefix(clause, "RUN-") || g_str_has_prefix(clause, "MEM-") ? clause : "values";
}

bool records_fail_alike(const json_t *a, const json_t *b) {
    return verdict_is_failure(record_verdict(a)) && record_verdict(a) == record_verdict(b) &&
           strcmp(record_cause(a), record_cause(b)) == 0;
}

const json_t *record_minimal(const json_t *record) {
    const json_t *shrunk = json_object_get(record, "shrunk");
    return json_is_object(shrunk) ? shrunk : record;
}

/* JSON has no NaN or infinity, so those are strings. */
static json_t *json_value(double value) {
    return isfinite(value) ? json_real(value) : json_string(number_text(value).text);
}

/* A bound as the nearest value of the type that it admits, which reads better than 17 digits. */
static double inward(int32_t type, double end, double direction) {
    const double nearest = assay_round_to(type, end);
    if (!((nearest - end) * direction < 0)) {
        return nearest;
    }
    return assay_round_to(type, nearest + direction * assay_ulp(type, end));
}

void record_wrong_values(json_t *record, const assay_tensor *out, const assay_judgement *judgement,
                         const char *remark) {
    const assay_interval *interval = &judgement->interval;
    record_failure(record, VERDICT_FAIL, interval->clause,
                   "%" PRId64 " of %" PRId64 " elements %s wrong%s", judgement->wrong,
                   assay_tensor_count(out), judgement->wrong == 1 ? "is" : "are", remark);
    int64_t at[ASSAY_MAX_RANK];
    assay_tensor_coordinates(out, judgement->index, at);
    json_t *coordinates = json_array();
    for (int32_t axis = 0; axis < out->rank; axis++) {
        json_array_append_new(coordinates, json_integer(at[axis]));
    }
    /* A value from a wider file may lie between a bound and the type's nearest value inside it. */
    const bool typed =
        isnan(judgement->got) || judgement->got == assay_round_to(out->type, judgement->got);
    json_object_set_new(
        record, "evidence",
        json_pack("{so so so so so ss sI}", "at", coordinates, "got", json_value(judgement->got),
                  "expected", json_value(interval->expected), "lo",
                  json_value(typed ? inward(out->type, interval->lo, 1) : interval->lo), "hi",
                  json_value(typed ? inward(out->type, interval->hi, -1) : interval->hi), "rule",
                  rule_names[interval->rule], "wrong", (json_int_t)judgement->wrong));
}

double evidence_value(const json_t *evidence, const char *key) {
    const json_t *value = json_object_get(evidence, key);
    return json_is_number(value) ? json_number_value(value)
                                 : g_ascii_strtod(json_text(evidence, key), NULL);
}

static ShortText value_text(const json_t *evidence, const char *key) {
    return number_text(evidence_value(evidence, key));
}

char *record_evidence_text(const json_t *record) {
    const json_t *evidence = json_object_get(record, "evidence");
    if (!evidence) {
        return NULL;
    }
    const json_t *coordinates = json_object_get(evidence, "at");
    const size_t rank = MIN(json_array_size(coordinates), ASSAY_MAX_RANK);
    int64_t at[ASSAY_MAX_RANK];
    for (size_t axis = 0; axis < rank; axis++) {
        at[axis] = json_integer_value(json_array_get(coordinates, axis));
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "out[%s]: got %s, expected %s",
                    integers_text(at, (int32_t)rank, ",").text, value_text(evidence, "got").text,
                    value_text(evidence, "expected").text);
    const char *rule = json_text(evidence, "rule");
    if (strcmp(rule, rule_names[ASSAY_RULE_NAN]) != 0) {
        g_string_append_printf(text, ", interval [%s, %s]%s", value_text(evidence, "lo").text,
                               value_text(evidence, "hi").text,
                               strcmp(rule, rule_names[ASSAY_RULE_WRAPS]) == 0 ? " through 0" : "");
    }
    return g_string_free(text, FALSE);
}
