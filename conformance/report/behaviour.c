#include "conformance/report/behaviour.h"

#include "assay/rounding.h"
#include "assay/words.h"

static void merge_choice(json_t *behaviour, const json_t *observed, const char *key) {
    const char *before = json_text(behaviour, key);
    const char *now = json_text(observed, key);
    record_set_text(behaviour, key, *before && *now && strcmp(before, now) != 0 ? "both" : now);
}

static json_t *all_schemes(void) {
    json_t *names = json_array();
    for (int32_t scheme = 0; scheme < ASSAY_ROUNDING_COUNT; scheme++) {
        json_array_append_new(names, json_string(assay_rounding_name(scheme)));
    }
    return names;
}

static double share_of(const json_t *holder) {
    return json_number_value(json_object_get(json_object_get(holder, "worst"), "share"));
}

void behaviour_add(json_t *row, const json_t *record) {
    const json_t *observed = json_object_get(record, "observed");
    if (!observed) {
        return;
    }
    if (!json_object_get(row, "behaviour")) {
        json_object_set_new(row, "behaviour", json_object());
    }
    json_t *behaviour = json_object_get(row, "behaviour");
    merge_choice(behaviour, observed, "subnormals");
    merge_choice(behaviour, observed, "nan");
    const char *contradicted = json_text(observed, "contradicts");
    if (*contradicted && !json_object_get(behaviour, "schemes")) {
        json_object_set_new(behaviour, "schemes", all_schemes());
    }
    json_t *schemes = json_object_get(behaviour, "schemes");
    for (size_t i = json_array_size(schemes); i-- > 0;) {
        if (assay_has_word(contradicted, json_string_value(json_array_get(schemes, i)))) {
            json_array_remove(schemes, i);
        }
    }
    if (share_of(observed) > share_of(behaviour)) {
        json_t *worst = json_copy(json_object_get(observed, "worst"));
        record_set_text(worst, "case", json_text(record, "case"));
        json_object_set_new(behaviour, "worst", worst);
    }
}

static const json_t *member(const json_t *row, const char *key) {
    return json_object_get(json_object_get(row, "behaviour"), key);
}

static int32_t output_type(const json_t *row) {
    const char *signature = json_text(row, "signature");
    return assay_type_named(strchr(signature, '>') ? strchr(signature, '>') + 1 : signature);
}

static char *rounding_text(const json_t *row) {
    const json_t *schemes = member(row, "schemes");
    if (!schemes) {
        return assay_type_is_quantized(output_type(row)) ? g_strdup("any") : NULL;
    }
    GString *text = g_string_new(json_array_size(schemes) ? "" : "none");
    size_t i;
    const json_t *name;
    json_array_foreach(schemes, i, name) {
        g_string_append_printf(text, "%s%s", i ? ", " : "", json_string_value(name));
    }
    return g_string_free(text, FALSE);
}

static char *error_text(const json_t *row) {
    const json_t *worst = member(row, "worst");
    const double error = json_number_value(json_object_get(worst, "error"));
    if (!worst || error == G_MAXDOUBLE) {
        return g_strdup(worst ? "not finite" : "0");
    }
    return g_strdup_printf("%.3g%s", error, assay_type_is_float(output_type(row)) ? " ULP" : "");
}

static char *place_text(const json_t *row) {
    const json_t *worst = member(row, "worst");
    return worst ? g_strconcat(json_text(worst, "element"), ", in ", json_text(worst, "case"), NULL)
                 : NULL;
}

static char *subnormals_text(const json_t *row) {
    return g_strdup(json_string_value(member(row, "subnormals")));
}

static char *nan_text(const json_t *row) {
    return g_strdup(json_string_value(member(row, "nan")));
}

const Trait behaviour_traits[] = {
    {"rounding", rounding_text}, {"subnormals", subnormals_text}, {"NaN", nan_text},
    {"worst error", error_text}, {"where", place_text},           {NULL, NULL},
};
