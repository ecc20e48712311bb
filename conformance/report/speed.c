#include "conformance/report/speed.h"

#include <math.h>
#include <stdio.h>

#include "conformance/report/terminal.h"

#define CELL_FORMAT "%9s %6s %13s"
#define CELL_WIDTH 30
#define RATIO_WIDTH 7

size_t speed_backends(const json_t *bench) {
    return 1 + json_array_size(json_object_get(bench, "others"));
}

const json_t *speed_results(const json_t *bench, size_t backend) {
    return backend ? json_array_get(json_object_get(bench, "others"), backend - 1) : bench;
}

const json_t *speed_record(const json_t *bench, size_t backend, size_t position) {
    return json_array_get(json_object_get(speed_results(bench, backend), "cases"), position);
}

char *speed_label(const json_t *results) {
    const json_t *backend = json_object_get(results, "backend");
    const char *options = json_text(backend, "options");
    return g_strconcat(json_text(backend, "name"), *options ? ":" : "", options, NULL);
}

static double timing_member(const json_t *record, const char *key) {
    return json_number_value(json_object_get(json_object_get(record, "timing"), key));
}

double speed_seconds(const json_t *record) {
    const double seconds = timing_member(record, "seconds");
    return record_verdict(record) == VERDICT_PASS && seconds > 0 ? seconds : 0;
}

double speed_ratio(const json_t *bench, size_t backend, size_t position) {
    const double own = speed_seconds(speed_record(bench, backend, position));
    return own > 0 ? speed_seconds(speed_record(bench, 0, position)) / own : 0;
}

static size_t case_count(const json_t *results) {
    return json_array_size(json_object_get(results, "cases"));
}

json_t *speed_summary(const json_t *bench, size_t backend) {
    json_int_t count = 0;
    double logarithms = 0;
    double least = INFINITY;
    const char *slowest = NULL;
    for (size_t position = 0; position < case_count(bench); position++) {
        const double ratio = speed_ratio(bench, backend, position);
        if (ratio > 0) {
            count++;
            logarithms += log(ratio);
            slowest = ratio < least ? json_text(speed_record(bench, 0, position), "case") : slowest;
            least = fmin(least, ratio);
        }
    }
    return count ? json_pack("{sI sf sf ss}", "cases", count, "geometric_mean",
                             exp(logarithms / (double)count), "least", least, "least_case", slowest)
                 : NULL;
}

/* Three figures, and no exponent. */
static ShortText with_unit(double value, const char *unit) {
    const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
    ShortText text;
    g_snprintf(text.text, sizeof text.text, "%.*f %s", decimals, value, unit);
    return text;
}

ShortText time_text(const json_t *record) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    double value = speed_seconds(record);
    size_t unit = 0;
    for (; value < 1 && unit + 1 < G_N_ELEMENTS(units); unit++) {
        value *= 1000;
    }
    return with_unit(value, units[unit]);
}

ShortText spread_text(const json_t *record) {
    ShortText text;
    g_snprintf(text.text, sizeof text.text, "%.0f%%", 100 * timing_member(record, "spread"));
    return text;
}

ShortText rate_text(const json_t *record) {
    const double operations = timing_member(record, "operations");
    const double amount = operations > 0 ? operations : timing_member(record, "bytes");
    const bool is_float = assay_type_is_float(assay_type_named(json_text(record, "signature")));
    return with_unit(amount / speed_seconds(record) * 1e-9, operations <= 0 ? "GB/s"
                                                            : is_float      ? "GFLOP/s"
                                                                            : "GOP/s");
}

static void print_heading(const json_t *bench) {
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        g_autofree char *label = speed_label(speed_results(bench, backend));
        printf("%*s%s", CELL_WIDTH + (backend ? RATIO_WIDTH : 0), label,
               backend + 1 < speed_backends(bench) ? " | " : "\n");
    }
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        printf(CELL_FORMAT "%*s | ", "time", "spread", "rate", backend ? RATIO_WIDTH : 0,
               backend ? "ratio" : "");
    }
    printf("%-7s case\n", "clock");
}

static void print_row(const json_t *bench, size_t position) {
    const char *clock = "";
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        const json_t *record = speed_record(bench, backend, position);
        if (speed_seconds(record) > 0) {
            clock = json_text(json_object_get(record, "timing"), "clock");
            printf(CELL_FORMAT, time_text(record).text, spread_text(record).text,
                   rate_text(record).text);
        } else {
            const bool ran = record && record_verdict(record) != VERDICT_PASS;
            printf("%*s", CELL_WIDTH, ran ? json_text(record, "verdict") : "not timed");
        }
        const double ratio = speed_ratio(bench, backend, position);
        if (backend && ratio > 0) {
            printf("%*.2f | ", RATIO_WIDTH, ratio);
        } else {
            printf("%*s | ", backend ? RATIO_WIDTH : 0, "");
        }
    }
    printf("%-7s %s\n", clock, json_text(speed_record(bench, 0, position), "case"));
}

static void print_obstacles(const json_t *results) {
    g_autofree char *label = speed_label(results);
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(results, "cases"), position, record) {
        if (verdict_is_failure(record_verdict(record))) {
            printf("\n%s: ", label);
            print_failure(record);
        } else if (*json_text(record, "note")) {
            printf("\n%s: not timed, since %s: %s\n", label, json_text(record, "note"),
                   json_text(record, "case"));
        }
    }
    if (*json_text(results, "closing")) {
        printf("\n%s: as it closed the backend, a worker %s\n", label,
               json_text(results, "closing"));
    }
}

static void print_totals(const json_t *bench, size_t backend) {
    const json_t *results = speed_results(bench, backend);
    g_autofree char *label = speed_label(results);
    const char *device = json_text(json_object_get(results, "backend"), "device");
    size_t timed = 0;
    for (size_t position = 0; position < case_count(results); position++) {
        timed += speed_seconds(speed_record(bench, backend, position)) > 0;
    }
    printf("%s%s%s: %zu timed, %" PRId64 " failed, %" PRId64 " unsupported", label,
           *device ? " on " : "", device, timed, results_failures(results),
           json_count(json_object_get(results, "summary"), verdict_names[VERDICT_UNSUPPORTED]));
    const json_t *speed = json_object_get(results, "speed");
    if (speed) {
        printf("; ratio over %" PRId64 ": geometric mean %.2f, least %.2f",
               json_count(speed, "cases"),
               json_number_value(json_object_get(speed, "geometric_mean")),
               json_number_value(json_object_get(speed, "least")));
    }
    putchar('\n');
}

void print_speed(const json_t *bench) {
    print_heading(bench);
    for (size_t position = 0; position < case_count(bench); position++) {
        print_row(bench, position);
    }
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        print_obstacles(speed_results(bench, backend));
    }
    putchar('\n');
    for (size_t backend = 0; backend < speed_backends(bench); backend++) {
        print_totals(bench, backend);
    }
}
