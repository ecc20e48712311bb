#include "conformance/runner/reductions.h"

#define MOST_KNOBS 64
#define MOST_FOLLOWERS 7
/* Several sets of extents may follow a knob validly, as broadcasting allows. */
#define MOST_LINKS_TRIED 3

typedef struct {
    const assay_operator *op;
    GStrv *words;
    Offer offer;
    void *context;
} Reducer;

/* One whole number in the line: an extent, or a value of a parameter. */
typedef struct {
    guint word;
    guint place;
    int64_t value;
    bool is_extent;
} Knob;

static char *key_of(const char *word) {
    return g_strndup(word, strcspn(word, "="));
}

static const assay_role *role_named(const assay_operator *op, const char *key) {
    const assay_role *role = op->inputs;
    while (role->name && strcmp(role->name, key) != 0) {
        role++;
    }
    return role->name ? role : NULL;
}

static bool is_shape(const assay_operator *op, const char *key) {
    return role_named(op, key) || strcmp(key, "out") == 0;
}

/* A list with a value for each channel is cut to the channels that are left. */
static void cut_lists(const assay_operator *op, GStrv *words) {
    for (const assay_role *role = op->inputs; role->name; role++) {
        const char *shape = g_environ_getenv(*words, role->name);
        assay_tensor tensor = {0};
        const bool listed =
            (role->flags & ASSAY_ROLE_PER_CHANNEL) && shape && parse_shape(shape, &tensor, NULL);
        for (TensorKey key = KEY_SCALE; listed && key <= KEY_ZERO; key++) {
            g_autofree char *name = g_strconcat(role->name, tensor_key_suffixes[key], NULL);
            g_autofree char *list = g_strdup(g_environ_getenv(*words, name));
            int64_t left = tensor.shape[role->channel_axis];
            for (char *at = list; at && *at; at++) {
                *at = (char)(*at == ',' && --left <= 0 ? '\0' : *at);
            }
            words_set(words, name, "", list);
        }
    }
}

/* Takes the words. */
static OfferResult propose(const Reducer *reducer, GStrv given) {
    g_auto(GStrv) words = given;
    cut_lists(reducer->op, &words);
    return reducer->offer(reducer->context, words);
}

/* Without a key, or without an optional tensor and all its keys. */
static bool drop_keys(const Reducer *reducer) {
    bool taken = false;
    for (guint i = g_strv_length(*reducer->words); i-- > 2;) {
        if (i >= g_strv_length(*reducer->words)) {
            continue;
        }
        g_autofree char *key = key_of((*reducer->words)[i]);
        GStrv words = g_strdupv(*reducer->words);
        for (int32_t suffix = 0; suffix < (role_named(reducer->op, key) ? TENSOR_KEY_COUNT : 1);
             suffix++) {
            words_set(&words, key, tensor_key_suffixes[suffix], NULL);
        }
        taken |= propose(reducer, words) == OFFER_TAKEN;
    }
    return taken;
}

static bool has_suffix(const char *key, TensorKey suffix) {
    return g_str_has_suffix(key, tensor_key_suffixes[suffix]);
}

static bool makes_gaps(const char *key) {
    return has_suffix(key, KEY_PAD) || has_suffix(key, KEY_STRIDES);
}

/* A capability may take several keys: the gaps of all tensors, or a scale and its zero point. */
static bool goes_with(const char *key, const char *other) {
    return strcmp(key, other) == 0 || (makes_gaps(key) && makes_gaps(other)) ||
           (has_suffix(key, KEY_SCALE) && has_suffix(other, KEY_ZERO) &&
            strncmp(key, other, strcspn(key, ".") + 1) == 0);
}

/* NULL if what is left is no case, or is the one that an earlier word gave. */
static Case *without_word(char *const *words, guint position) {
    g_autofree char *key = key_of(words[position]);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; words[i]; i++) {
        g_autofree char *other = key_of(words[i]);
        if (i < 2 || !goes_with(key, other)) {
            g_ptr_array_add(kept, words[i]);
        } else if (i < position) {
            return NULL;
        }
    }
    return words_parse((char *const *)kept->pdata);
}

GPtrArray *plainer_cases(const Case *c) {
    GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    g_auto(GStrv) words = case_words(c);
    for (guint i = 2; words[i]; i++) {
        g_autoptr(Case) other = without_word(words, i);
        if (other && strcmp(other->traits.signature, c->traits.signature) == 0 &&
            other->problem.needs != c->problem.needs &&
            !(other->problem.needs & ~c->problem.needs)) {
            g_ptr_array_add(cases, g_steal_pointer(&other));
        }
    }
    return cases;
}

static bool drop_leading_axes(const Reducer *reducer) {
    GStrv words = g_strdupv(*reducer->words);
    for (char **word = words + 2; *word; word++) {
        g_autofree char *key = key_of(*word);
        char *value = *word + strlen(key) + 1;
        if (is_shape(reducer->op, key) && g_str_has_prefix(value, "1x")) {
            memmove(value, value + 2, strlen(value + 2) + 1);
        }
    }
    if (g_strv_equal((const char *const *)words, (const char *const *)*reducer->words)) {
        g_strfreev(words);
        return false;
    }
    return propose(reducer, words) == OFFER_TAKEN;
}

static guint find_knobs(const Reducer *reducer, Knob *knobs) {
    guint count = 0;
    for (guint i = 2; (*reducer->words)[i]; i++) {
        const char *word = (*reducer->words)[i];
        g_autofree char *key = key_of(word);
        const assay_field *field = assay_operator_field(reducer->op, key);
        const bool is_extent = is_shape(reducer->op, key);
        const bool counts =
            field ? field->kind != ASSAY_FIELD_REAL && strcmp(key, "multiplier") != 0
                  : is_extent || strcmp(key, "threads") == 0 || g_str_has_suffix(key, ".pad");
        g_auto(GStrv) parts = g_strsplit(word + strlen(key) + 1, is_extent ? "x" : ",", -1);
        for (guint place = 0; counts && parts[place] && count < MOST_KNOBS; place++) {
            knobs[count] = (Knob){i, place, 0, is_extent};
            count += parse_integer(parts[place], 0, INT64_MAX, &knobs[count].value, NULL);
        }
    }
    return count;
}

static void set_knob(GStrv words, const Knob *knob, int64_t value) {
    const char *separator = knob->is_extent ? "x" : ",";
    g_autofree char *key = key_of(words[knob->word]);
    g_auto(GStrv) parts = g_strsplit(words[knob->word] + strlen(key) + 1, separator, -1);
    g_free(parts[knob->place]);
    parts[knob->place] = g_strdup_printf("%" PRId64, value);
    g_autofree char *text = g_strjoinv(separator, parts);
    g_free(words[knob->word]);
    words[knob->word] = g_strconcat(key, "=", text, NULL);
}

/* The extents that may be tied to a knob: those equal to it, and then its multiples. */
static guint find_followers(const Knob *knobs, guint count, const Knob *leader,
                            const Knob **followers) {
    guint found = 0;
    for (guint i = 0; i < 2 * count && found < MOST_FOLLOWERS; i++) {
        const Knob *knob = &knobs[i % count];
        if (knob != leader && knob->is_extent && knob->value % leader->value == 0 &&
            (knob->value == leader->value) == (i < count)) {
            followers[found++] = knob;
        }
    }
    return found;
}

static guint members_of(guint set) {
    guint members = 0;
    for (; set; set >>= 1) {
        members += set & 1;
    }
    return members;
}

/* Lowers a knob, alone and then with ever more followers in proportion. */
static bool lower_to(const Reducer *reducer, const Knob *knobs, guint count, const Knob *leader,
                     int64_t value) {
    const Knob *followers[MOST_FOLLOWERS];
    const guint found = value > 0 ? find_followers(knobs, count, leader, followers) : 0;
    int32_t tried = 0;
    for (guint turn = 0; turn < (found + 1) << found && tried < MOST_LINKS_TRIED; turn++) {
        const guint set = turn & ((1U << found) - 1);
        if (members_of(set) != turn >> found) {
            continue;
        }
        GStrv words = g_strdupv(*reducer->words);
        set_knob(words, leader, value);
        for (guint i = 0; i < found; i++) {
            if (set >> i & 1 && leader->value > 0) {
                set_knob(words, followers[i], followers[i]->value / leader->value * value);
            }
        }
        const OfferResult result = propose(reducer, words);
        if (result == OFFER_TAKEN) {
            return true;
        }
        tried += result == OFFER_REFUSED;
    }
    return false;
}

/* The steps of a vector's width keep a remainder the same, which halving would lose. */
static bool lower_knob(const Reducer *reducer, guint position) {
    Knob knobs[MOST_KNOBS];
    const guint count = find_knobs(reducer, knobs);
    const int64_t from = position < count ? knobs[position].value : 0;
    const int64_t values[] = {0,         1,        2,        (from + 1) / 2, from - 64,
                              from - 16, from - 8, from - 4, from - 2,       from - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        bool fresh = values[i] >= 0 && values[i] < from && values[i] >= knobs[position].is_extent;
        for (size_t earlier = 0; earlier < i; earlier++) {
            fresh = fresh && values[earlier] != values[i];
        }
        if (fresh && lower_to(reducer, knobs, count, &knobs[position], values[i])) {
            return true;
        }
    }
    return false;
}

/* A window and its padding, or its image, may only get smaller together. */
static bool lower_a_pair(const Reducer *reducer) {
    Knob knobs[MOST_KNOBS];
    const guint count = find_knobs(reducer, knobs);
    for (const Knob *a = knobs; a < knobs + count; a++) {
        for (const Knob *b = a + 1; b < knobs + count; b++) {
            if (a->word == b->word || a->value <= a->is_extent || b->value <= b->is_extent) {
                continue;
            }
            GStrv words = g_strdupv(*reducer->words);
            set_knob(words, a, a->value - 1);
            set_knob(words, b, b->value - 1);
            if (propose(reducer, words) == OFFER_TAKEN) {
                return true;
            }
        }
    }
    return false;
}

bool offer_reductions(const assay_operator *op, GStrv *words, Offer offer, void *context) {
    const Reducer reducer = {op, words, offer, context};
    bool taken = false;
    Knob knobs[MOST_KNOBS];
    for (guint position = 0; position < find_knobs(&reducer, knobs); position++) {
        while (lower_knob(&reducer, position)) {
            taken = true;
        }
    }
    while (drop_leading_axes(&reducer)) {
        taken = true;
    }
    /* Keys go last: the data and the scales that showed the failure keep showing it in small shapes. */
    return drop_keys(&reducer) || taken || lower_a_pair(&reducer);
}
