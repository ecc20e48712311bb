#include "conformance/report/sweeps.h"

#include <math.h>
#include <stdio.h>

#include "vectors/data.h"
#include "vectors/suite.h"

#define MOST_RANGES_SHOWN 20

static int64_t patterns_of(int32_t type) {
    return INT64_C(1) << 8 * assay_type_size(type);
}

/* A block is at most a binade, which is one point of a plot, and stays in the cache. */
static int64_t block_of(int32_t type) {
    const int32_t size = assay_type_size(type);
    return size == 4 ? 1 << 18 : size == 2 ? 128 : 64;
}

static char *block_line(const char *line, int64_t first, int64_t count) {
    return g_strdup_printf("%s x=%" PRId64 " data=patterns seed=%" PRId64, line, count, first);
}

bool sweep_generate(GPtrArray *entries, const char *line, GError **error) {
    g_autofree char *trial_line = block_line(line, 0, 2);
    g_autoptr(Case) c = case_parse(trial_line, error);
    if (!c) {
        return false;
    }
    for (int32_t key = KEY_VALUES; key <= KEY_SEED; key++) {
        if (c->slots[0].given[key]) {
            return REJECT(error, "a sweep takes every input, so it has no x%s",
                          tensor_key_suffixes[key]);
        }
    }
    if (c->traits.terms != 1 || case_size(c) != 4) {
        return REJECT(error, "%s does not map one input to one output", c->problem.op);
    }
    const int32_t type = case_tensor(c, 0)->type;
    for (int64_t first = 0; first < patterns_of(type); first += block_of(type)) {
        entries_add(entries, block_line(line, first, block_of(type)), NULL);
    }
    return true;
}

static json_t *deviation_json(const Case *c, const assay_deviation *deviation) {
    return deviation->error > 0
               ? json_pack("{sI sf sf ss ss}", "pattern", (json_int_t)c->seed + deviation->index,
                           "error", fmin(deviation->error, G_MAXDOUBLE), "share",
                           fmin(deviation->share, G_MAXDOUBLE), "got",
                           number_text(deviation->got).text, "expected",
                           number_text(deviation->expected).text)
               : NULL;
}

static json_t *range_json(int64_t first, int64_t last, int64_t wrong) {
    return json_pack("{sI sI sI}", "first", (json_int_t)first, "last", (json_int_t)last, "wrong",
                     (json_int_t)wrong);
}

void record_sweep(json_t *record, const Case *c, const assay_judgement *judgement) {
    const int64_t count = assay_tensor_count(case_tensor(c, 0));
    g_auto(GStrv) parts =
        g_regex_split_simple(" (?:x|data|seed)=\\w+", json_text(record, "case"), 0, 0);
    g_autofree char *line = g_strjoinv("", parts);
    /* After a crash or a hang, any input of the block may be to blame. */
    json_t *failing = judgement->wrong
                          ? range_json(c->seed + judgement->index, c->seed + judgement->last_index,
                                       judgement->wrong)
                      : verdict_is_failure(record_verdict(record))
                          ? range_json(c->seed, c->seed + count - 1, count)
                          : NULL;
    json_object_set_new(record, "sweep",
                        json_pack("{ss ss ss sI sI so* so* so*}", "line", line, "type",
                                  assay_format_of(case_tensor(c, 0)->type)->name, "unit",
                                  assay_type_is_float(c->problem.out.type) ? "ULP" : "codes",
                                  "first", (json_int_t)c->seed, "count", (json_int_t)count, "worst",
                                  deviation_json(c, &judgement->worst), "largest",
                                  deviation_json(c, &judgement->largest), "failing", failing));
}

static double real_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void keep_greater(json_t *sweep, const json_t *block, const char *which,
                         const char *measure) {
    json_t *deviation = json_object_get(block, which);
    if (real_in(deviation, measure) > real_in(json_object_get(sweep, which), measure)) {
        json_object_set(sweep, which, deviation);
    }
}

/* Counts come from a file, so their sums must not overflow. */
static int64_t count_in(const json_t *object, const char *key) {
    return CLAMP(json_count(object, key), 0, INT64_C(1) << 32);
}

/* Neighbouring blocks that fail make one range, unless the sign changes between them. */
static void add_failing(json_t *sweep, int32_t type, const json_t *block) {
    const json_t *failing = json_object_get(block, "failing");
    json_t *ranges = json_object_get(sweep, "failing");
    json_t *last = json_array_get(ranges, json_array_size(ranges) - 1);
    const int64_t first = count_in(block, "first");
    const bool joins = last && first != patterns_of(type) / 2 &&
                       first - count_in(last, "last") <= count_in(block, "count");
    if (failing && joins) {
        json_object_update_new(last,
                               range_json(count_in(last, "first"), count_in(failing, "last"),
                                          count_in(last, "wrong") + count_in(failing, "wrong")));
    } else if (failing) {
        json_array_append_new(ranges, json_deep_copy(failing));
    }
}

json_t *sweeps_of(const json_t *results) {
    json_t *sweeps = json_object();
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(results, "cases"), position, record) {
        json_t *block = json_object_get(record, "sweep");
        const int32_t type = assay_type_named(json_text(block, "type"));
        if (type == ASSAY_ABSENT || record_verdict(record) == VERDICT_UNSUPPORTED) {
            continue;
        }
        json_t *sweep = json_object_get(sweeps, json_text(block, "line"));
        if (!sweep) {
            sweep = json_pack("{si ss s[] s[] si}", "type", type, "unit", json_text(block, "unit"),
                              "blocks", "failing", "inputs", 0);
            json_object_set_new(sweeps, json_text(block, "line"), sweep);
        }
        json_array_append(json_object_get(sweep, "blocks"), block);
        json_integer_set(json_object_get(sweep, "inputs"),
                         json_count(sweep, "inputs") + count_in(block, "count"));
        keep_greater(sweep, block, "worst", "share");
        keep_greater(sweep, block, "largest", "error");
        add_failing(sweep, type, block);
    }
    return sweeps;
}

static ShortText input_text(const json_t *sweep, const json_t *object, const char *key) {
    return number_text(
        pattern_value((int32_t)json_count(sweep, "type"), (uint32_t)json_count(object, key)));
}

char *sweep_error_text(const json_t *sweep, const char *which) {
    const json_t *deviation = json_object_get(sweep, which);
    const double error = real_in(deviation, "error");
    return deviation
               ? g_strdup_printf("%.3g %s at x = %s: got %s, expected %s",
                                 error < G_MAXDOUBLE ? error : INFINITY, json_text(sweep, "unit"),
                                 input_text(sweep, deviation, "pattern").text,
                                 json_text(deviation, "got"), json_text(deviation, "expected"))
               : NULL;
}

char *sweep_range_text(const json_t *sweep, const json_t *range) {
    return g_strdup_printf("x from %s to %s: %" PRId64 " of those %" PRId64 " inputs",
                           input_text(sweep, range, "first").text,
                           input_text(sweep, range, "last").text, count_in(range, "wrong"),
                           count_in(range, "last") - count_in(range, "first") + 1);
}

/* Takes the text, which may come from a file. */
static void print_field(const char *label, char *text) {
    g_autofree char *clean = printable(text ? text : "none", -1);
    printf("%-10s %s\n", label, clean);
    g_free(text);
}

void print_sweeps(const json_t *results) {
    g_autoptr(json_t) sweeps = sweeps_of(results);
    const char *line;
    json_t *sweep;
    json_object_foreach(sweeps, line, sweep) {
        print_field("SWEEP", g_strdup(line));
        print_field("  inputs",
                    g_strdup_printf("%" PRId64 " of %" PRId64, json_count(sweep, "inputs"),
                                    patterns_of((int32_t)json_count(sweep, "type"))));
        print_field("  error", sweep_error_text(sweep, "largest"));
        if (!json_equal(json_object_get(sweep, "worst"), json_object_get(sweep, "largest")) &&
            json_object_get(sweep, "worst")) {
            print_field("  tightest", sweep_error_text(sweep, "worst"));
        }
        const json_t *ranges = json_object_get(sweep, "failing");
        for (size_t i = 0; i < MIN(json_array_size(ranges), MOST_RANGES_SHOWN); i++) {
            print_field("  failing", sweep_range_text(sweep, json_array_get(ranges, i)));
        }
        if (json_array_size(ranges) > MOST_RANGES_SHOWN) {
            print_field("  failing", g_strdup_printf("%zu more ranges",
                                                     json_array_size(ranges) - MOST_RANGES_SHOWN));
        }
        putchar('\n');
    }
}
