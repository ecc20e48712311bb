#include "conformance/report/waiver_condition.h"

#include <math.h>

#define MOST_PLACES 65536

/* A number, a key, or one place in a key's shape or list. */
typedef struct {
    char *key; /* NULL for a number */
    double number;
    bool indexed;
    int64_t index; /* from the end if negative */
    bool divides;
} Factor;

struct Condition {
    char relation[3];
    GArray *sides[2]; /* of Factor; the second is empty beside globs */
    GStrv globs;      /* NULL in a comparison */
    bool about_failure;
};

/* The least and the greatest value of a product whose factors may be lists. */
typedef struct {
    double least;
    double most;
} Range;

bool globs_match(char *const *globs, const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    /* An empty glob splits into no alternatives. */
    bool matching = !*globs && !*text;
    for (char *const *glob = globs; *glob && !matching; glob++) {
        matching = g_pattern_match_simple(*glob, lower);
    }
    return matching;
}

static void factor_clear(gpointer factor) {
    g_free(((Factor *)factor)->key);
}

void condition_free(Condition *condition) {
    if (condition) {
        g_array_unref(condition->sides[0]);
        g_array_unref(condition->sides[1]);
        g_strfreev(condition->globs);
        g_free(condition);
    }
}

static bool parse_factor(const char *text, const char *const *keys, Factor *factor,
                         GError **error) {
    if (!g_ascii_isalpha(*text) || strcmp(text, "inf") == 0) {
        g_autoptr(GArray) numbers = parse_numbers(text, false, error);
        factor->number = numbers ? g_array_index(numbers, double, 0) : 0;
        return numbers && (numbers->len == 1 || REJECT(error, "a comparison takes one number"));
    }
    const char *bracket = text + strcspn(text, "[");
    factor->key = g_strndup(text, (gsize)(bracket - text));
    factor->indexed = *bracket;
    if (parse_name("key", factor->key, keys, error) < 0) {
        return false;
    }
    if (factor->indexed && !g_str_has_suffix(bracket, "]")) {
        return REJECT(error, "the index lacks its ]");
    }
    g_autofree char *index = factor->indexed ? g_strndup(bracket + 1, strlen(bracket) - 2) : NULL;
    return !index || parse_integer(index, -MOST_PLACES, MOST_PLACES, &factor->index, error);
}

static bool parse_product(Condition *condition, int32_t side, const char *text,
                          const char *const *keys, GError **error) {
    for (const char *at = text;; at++) {
        g_autofree char *part = g_strndup(at, strcspn(at, "*/"));
        Factor factor = {.divides = at > text && at[-1] == '/'};
        const bool valid = parse_factor(part, keys, &factor, error);
        g_array_append_val(condition->sides[side], factor);
        condition->about_failure |= factor.key && is_failure_key(factor.key);
        at += strlen(part);
        if (!valid || !*at) {
            return valid;
        }
    }
}

static bool parse_sides(Condition *condition, const char *left, const char *right,
                        const char *const *keys, GError **error) {
    if (!parse_product(condition, 0, left, keys, error)) {
        return false;
    }
    if (strpbrk(condition->relation, "<>")) {
        return parse_product(condition, 1, right, keys, error);
    }
    condition->globs = g_strsplit(right, "|", -1);
    const GArray *factors = condition->sides[0];
    return (factors->len == 1 && g_array_index(factors, Factor, 0).key) ||
           REJECT(error, "%s takes one key on its left", condition->relation);
}

Condition *condition_parse(const char *word, const char *const *keys, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple("^([^=!<>]+)(!=|[<>]=?|=)(?![=!<>])", word, 0, 0);
    if (g_strv_length(parts) < 3) {
        set_input_error(error, "'%.60s' is not key=glob, key!=glob or a comparison such as key>=1",
                        word);
        return NULL;
    }
    g_autoptr(Condition) condition = g_new0(Condition, 1);
    g_strlcpy(condition->relation, parts[2], sizeof condition->relation);
    for (int32_t side = 0; side < 2; side++) {
        condition->sides[side] = g_array_new(FALSE, FALSE, sizeof(Factor));
        g_array_set_clear_func(condition->sides[side], factor_clear);
    }
    if (!parse_sides(condition, parts[1], parts[3] ? parts[3] : "", keys, error)) {
        g_prefix_error(error, "%.60s: ", word);
        return NULL;
    }
    return g_steal_pointer(&condition);
}

/* A key's text, with commas between the extents of a shape if they are to be told apart. */
static char *list_of(const Factor *factor, const Subject *subject) {
    char *text = subject_value(subject, factor->key);
    assay_tensor shape = {0};
    if (parse_shape(text, &shape, NULL)) {
        g_strdelimit(text, "x", ',');
    }
    if (!factor->indexed) {
        return text;
    }
    g_auto(GStrv) places = g_strsplit(text, ",", -1);
    g_free(text);
    const int64_t count = g_strv_length(places);
    const int64_t index = factor->index < 0 ? count + factor->index : factor->index;
    return g_strdup(index >= 0 && index < count ? places[index] : "");
}

/* Both ends are NaN, which meets no comparison, if a key holds no number. */
static Range times(Range range, const Factor *factor, const Subject *subject) {
    g_autofree char *list = factor->key ? list_of(factor, subject) : NULL;
    g_autoptr(GArray) numbers = list ? parse_numbers(list, false, NULL) : NULL;
    const guint count = numbers ? numbers->len : !list;
    Range product = {NAN, NAN};
    for (guint i = 0; i < 2 * count; i++) {
        const double end = i % 2 ? range.least : range.most;
        const double number = numbers ? g_array_index(numbers, double, i / 2) : factor->number;
        const double value = factor->divides ? end / number : end * number;
        product = (Range){fmin(product.least, value), fmax(product.most, value)};
    }
    return product;
}

static Range range_of(const GArray *factors, const Subject *subject) {
    Range range = {1, 1};
    for (guint i = 0; i < factors->len; i++) {
        range = times(range, &g_array_index(factors, Factor, i), subject);
    }
    return range;
}

bool condition_holds(const Condition *condition, const Subject *subject) {
    if (condition->about_failure && record_verdict(subject->record) == VERDICT_PASS) {
        return true;
    }
    if (condition->globs) {
        const Factor *factor = &g_array_index(condition->sides[0], Factor, 0);
        g_autofree char *text =
            factor->indexed ? list_of(factor, subject) : subject_value(subject, factor->key);
        return globs_match(condition->globs, text) == (*condition->relation == '=');
    }
    const bool greater = *condition->relation == '>';
    const double lower = range_of(condition->sides[greater], subject).least;
    const double higher = range_of(condition->sides[!greater], subject).most;
    return condition->relation[1] ? lower <= higher : lower < higher;
}
