#include "vectors/text.h"

#include <math.h>
#include <stdlib.h>

/* Enough of a wrong word to recognize it by. */
#define SHOWN "%.60s"

void set_input_error(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("assay"), 0, format, arguments));
    va_end(arguments);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours between two words. */
static size_t edit_distance(const char *a, const char *b) {
    enum {
        LONGEST = 40
    };
    const size_t rows = MIN(strlen(a), LONGEST);
    const size_t columns = MIN(strlen(b), LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool same = g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 1]);
            const size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(gap, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

void set_unknown_error(GError **error, const char *kind, const char *word,
                       const char *const *names) {
    const char *nearest = NULL;
    size_t least = strlen(word) / 2 + 1;
    for (const char *const *name = names; *name; name++) {
        const size_t distance = edit_distance(word, *name);
        if (distance < least) {
            least = distance;
            nearest = *name;
        }
    }
    if (nearest) {
        set_input_error(error, "unknown %s '" SHOWN "'; did you mean '%s'?", kind, word, nearest);
        return;
    }
    g_autofree char *all = g_strjoinv(" ", (char **)names);
    set_input_error(error, "unknown %s '" SHOWN "'; there %s%s", kind, word,
                    *all ? "are: " : "are none", all);
}

int32_t parse_name(const char *kind, const char *word, const char *const *names, GError **error) {
    for (int32_t i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(word, names[i]) == 0) {
            return i;
        }
    }
    set_unknown_error(error, kind, word, names);
    return -1;
}

int32_t parse_type(const char *word, GError **error) {
    const char *names[ASSAY_TYPE_COUNT] = {NULL};
    for (int32_t type = ASSAY_F32; type < ASSAY_TYPE_COUNT; type++) {
        names[type - 1] = assay_format_of(type)->name;
    }
    return parse_name("type", word, names, error) + 1;
}

bool parse_integer(const char *text, int64_t lowest, int64_t highest, int64_t *value,
                   GError **error) {
    gint64 parsed;
    if (!g_ascii_string_to_signed(text, 10, lowest, highest, &parsed, NULL)) {
        return REJECT(error, "'" SHOWN "' is not a whole number from %" PRId64 " to %" PRId64, text,
                      lowest, highest);
    }
    *value = parsed;
    return true;
}

/* The program never sets LC_NUMERIC, so the decimal mark of strtod and printf is a point. */
static bool parse_number(const char *text, bool single, double *value, GError **error) {
    char *end;
    double wide = strtod(text, &end);
    bool valid = end != text;
    float narrow = strtof(text, NULL);
    if (valid && *end == '/') {
        const char *divisor = end + 1;
        const double denominator = strtod(divisor, &end);
        valid = end != divisor && denominator != 0;
        wide /= denominator;
        narrow = (float)wide;
    }
    if (!valid || *end) {
        return REJECT(error, "'" SHOWN "' is not a number such as 3, 0.1, 1/255 or 0x1p-7", text);
    }
    *value = single ? narrow : wide;
    if (isinf(*value) && !strpbrk(text, "iI")) {
        return REJECT(error, "'" SHOWN "' is too large", text);
    }
    return true;
}

GArray *parse_numbers(const char *text, bool single, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (char **part = parts; *part; part++) {
        double value;
        if (!parse_number(g_strstrip(*part), single, &value, error)) {
            return NULL;
        }
        g_array_append_val(values, value);
    }
    if (values->len == 0) {
        set_input_error(error, "the value is missing");
        return NULL;
    }
    return g_steal_pointer(&values);
}

bool parse_shape(const char *text, assay_tensor *tensor, GError **error) {
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", -1);
    const guint rank = g_strv_length(parts);
    if (rank < 1 || rank > ASSAY_MAX_RANK) {
        return REJECT(error, "a shape has 1 to %d extents, such as 1x8x8x3", ASSAY_MAX_RANK);
    }
    tensor->rank = (int32_t)rank;
    for (guint axis = 0; axis < rank; axis++) {
        if (!parse_integer(parts[axis], 1, INT64_MAX, &tensor->shape[axis], error)) {
            return false;
        }
    }
    return true;
}

ShortText number_text(double value) {
    ShortText number;
    if (isnan(value) || (value == floor(value) && fabs(value) < 1e15)) {
        g_snprintf(number.text, sizeof number.text, "%.0f", isnan(value) ? NAN : value);
        return number;
    }
    const bool single = value == (float)value;
    for (int digits = 6; digits <= 17; digits++) {
        g_snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if ((single ? strtof(number.text, NULL) : strtod(number.text, NULL)) == value) {
            break;
        }
    }
    return number;
}

ShortText integers_text(const int64_t *values, int32_t count, const char *separator) {
    ShortText list = {""};
    for (int32_t i = 0; i < count; i++) {
        const size_t length = strlen(list.text);
        g_snprintf(list.text + length, sizeof list.text - length, "%s%" PRId64, i ? separator : "",
                   values[i]);
    }
    return list;
}

ShortText shape_text(const assay_tensor *tensor) {
    return integers_text(tensor->shape, tensor->rank, "x");
}

char *printable(const char *text, gssize length) {
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (g_unichar_isprint(character) || character == '\n' || character == '\t') {
            g_string_append_unichar(clean, character);
        } else {
            g_string_append_printf(clean, "\\u%04x", character);
        }
    }
    return g_string_free(clean, FALSE);
}

char *quoted(const char *word) {
    const size_t plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@");
    return *word && word[plain] == '\0' ? g_strdup(word) : g_shell_quote(word);
}

void digest_line(GChecksum *digest, const char *line) {
    g_checksum_update(digest, (const guchar *)line, -1);
    g_checksum_update(digest, (const guchar *)"\n", 1);
}
