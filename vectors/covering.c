#include "vectors/covering.h"

#include "vectors/random.h"

/* A value is a level of a factor. All factors' values are numbered in one sequence. */
#define MOST_VALUES 128

typedef struct {
    const Levels *factors;
    int32_t count;
    int32_t values;
    int32_t first[MOST_FACTORS];
    int32_t factor[MOST_VALUES];
    bool optional[MOST_VALUES];
    bool pairs[MOST_VALUES][MOST_VALUES];
    bool *triples; /* NULL while only pairs count */
    uint64_t key;
    uint64_t draws;
    GArray *rows;
} Search;

static int32_t draw_below(Search *s, int32_t count) {
    return (int32_t)random_between(random_bits(s->key, s->draws++), 0, count - 1);
}

/* Whether three values have met, in whichever order they are named. */
static bool *triple(const Search *s, int32_t a, int32_t b, int32_t c) {
    const int32_t low = MIN(a, MIN(b, c));
    const int32_t high = MAX(a, MAX(b, c));
    return &s->triples[(low * s->values + (a + b + c - low - high)) * s->values + high];
}

/* How many meetings of `value` with the chosen ones are new. If `record`, they no longer are. */
static int32_t meet(Search *s, const int32_t *chosen, int32_t count, int32_t value, bool record) {
    int32_t fresh = 0;
    for (int32_t i = 0; i < count; i++) {
        fresh += !s->pairs[chosen[i]][value];
        if (record) {
            s->pairs[chosen[i]][value] = s->pairs[value][chosen[i]] = true;
        }
        for (int32_t j = 0; s->triples && j < i; j++) {
            bool *met = triple(s, chosen[i], chosen[j], value);
            fresh += !*met;
            *met = *met || record;
        }
    }
    return fresh;
}

static int32_t best_usual_value(Search *s, const int32_t *chosen, int32_t count, int32_t factor) {
    const int32_t levels = s->factors[factor].usual;
    const int32_t start = draw_below(s, levels);
    int32_t best = 0;
    int32_t most = -1;
    for (int32_t i = 0; i < levels; i++) {
        const int32_t value = s->first[factor] + (start + i) % levels;
        const int32_t fresh = meet(s, chosen, count, value, false);
        best = fresh > most ? value : best;
        most = MAX(most, fresh);
    }
    return best;
}

/* A row with the given values, and for each other factor the usual value that meets the most. */
static void add_row(Search *s, const int32_t *given, int32_t given_count) {
    int32_t chosen[MOST_FACTORS];
    bool filled[MOST_FACTORS] = {false};
    CoveringRow row = {{0}};
    int32_t next = draw_below(s, s->count);
    for (int32_t i = 0; i < s->count; i++) {
        while (filled[next]) {
            next = (next + 1) % s->count;
        }
        chosen[i] = i < given_count ? given[i] : best_usual_value(s, chosen, i, next);
        meet(s, chosen, i, chosen[i], true);
        const int32_t factor = s->factor[chosen[i]];
        filled[factor] = true;
        row.levels[factor] = chosen[i] - s->first[factor];
    }
    g_array_append_val(s->rows, row);
}

/* A value that `value` has not met, or -1. */
static int32_t stranger(Search *s, int32_t value, bool optional) {
    const int32_t start = draw_below(s, s->values);
    for (int32_t i = 0; i < s->values; i++) {
        const int32_t other = (start + i) % s->values;
        if (s->factor[other] != s->factor[value] && s->optional[other] == optional &&
            !s->pairs[value][other]) {
            return other;
        }
    }
    return -1;
}

/* The values take turns to start a row, so that even a short array has many of them. */
static void cover_pairs(Search *s, int32_t optionals, int32_t most) {
    int32_t value = draw_below(s, s->values);
    for (int32_t idle = 0; idle < s->values && most > 0; idle++) {
        value = (value + 1) % s->values;
        const int32_t other =
            s->optional[value] == (optionals > 0) ? stranger(s, value, optionals == 2) : -1;
        if (other >= 0) {
            add_row(s, (int32_t[]){value, other}, 2);
            most--;
            idle = -1;
        }
    }
}

/* Mandatory triples come first, or a row that may be declined could claim them. */
static void cover_triples(Search *s, int32_t optionals) {
    for (int32_t a = 0; a < s->values; a++) {
        for (int32_t b = a + 1; b < s->values; b++) {
            for (int32_t c = b + 1; s->factor[a] != s->factor[b] && c < s->values; c++) {
                if (s->factor[b] != s->factor[c] && !*triple(s, a, b, c) &&
                    s->optional[a] + s->optional[b] + s->optional[c] == optionals) {
                    add_row(s, (int32_t[]){a, b, c}, 3);
                }
            }
        }
    }
}

GArray *covering_rows(const Levels *factors, int32_t count, const CoveringGoal *goal) {
    g_assert(count >= 3 && count <= MOST_FACTORS);
    Search s = {.factors = factors, .count = count, .key = goal->key};
    s.rows = g_array_new(FALSE, FALSE, sizeof(CoveringRow));
    for (int32_t factor = 0; factor < count; factor++) {
        g_assert(factors[factor].usual > 0 && s.values + factors[factor].all <= MOST_VALUES);
        s.first[factor] = s.values;
        for (int32_t level = 0; level < factors[factor].all; level++) {
            s.factor[s.values] = factor;
            s.optional[s.values++] = level >= factors[factor].usual;
        }
    }
    const gsize values = (gsize)s.values;
    g_autofree bool *triples =
        g_malloc0_n(goal->triples ? values * values * values : 0, sizeof(bool));
    for (int32_t optionals = 0; optionals < 3; optionals++) {
        s.triples = optionals < goal->triples ? triples : NULL;
        if (s.triples) {
            cover_triples(&s, optionals);
        }
        cover_pairs(&s, optionals, goal->most[optionals]);
    }
    return s.rows;
}
