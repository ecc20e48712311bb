#include "vectors/factors.h"

#include "vectors/covering.h"
#include "vectors/random.h"

struct Combination {
    int32_t count;
    const char *names[MOST_FACTORS];
    GStrv words[MOST_FACTORS];
    Levels levels[MOST_FACTORS];
    CoveringRow row;
};

static void add_factor(Combination *c, const char *name, const char *levels) {
    g_assert(c->count < MOST_FACTORS);
    GStrv words = g_strsplit(levels, " ", -1);
    Levels counts = {0, 0};
    for (char **word = words; *word; word++) {
        if (strcmp(*word, "|") == 0) {
            counts.usual = counts.all;
            g_free(*word);
        } else {
            words[counts.all++] = *word;
        }
    }
    words[counts.all] = NULL;
    counts.usual = counts.usual ? counts.usual : counts.all;
    c->names[c->count] = name;
    c->words[c->count] = words;
    c->levels[c->count++] = counts;
}

void combine(Generator *g, const Factor *factors, int32_t smoke, void (*add)(Generator *g)) {
    Combination c = {0};
    for (const Factor *factor = factors; factor->name; factor++) {
        add_factor(&c, factor->name, factor->levels);
    }
    const bool scaled = g->quantized || assay_type_is_quantized(g->types[OUT_SLOT]);
    add_factor(&c, "threads", "1 2-5");
    add_factor(&c, "misalign", "0 1");
    add_factor(&c, "scales", scaled ? "any round" : "any");
    const int32_t most = g->full ? INT32_MAX : portion(g, smoke, 0);
    /* A main signature meets each optional level, even in `smoke`. */
    int32_t optional = 0;
    for (int32_t i = 0; is_main_signature(g) && i < c.count; i++) {
        optional += c.levels[i].all - c.levels[i].usual;
    }
    const CoveringGoal goal = {.key = random_bits(g->key, g->draws++),
                               .triples = g->full ? g->weight / 2 : 0,
                               .most = {most, MAX(MAX(2, optional), most / 2), most / 16}};
    g_autoptr(GArray) rows = covering_rows(c.levels, c.count, &goal);
    g->combination = &c;
    for (guint i = 0; i < rows->len; i++) {
        c.row = g_array_index(rows, CoveringRow, i);
        add(g);
    }
    g->combination = NULL;
    for (int32_t i = 0; i < c.count; i++) {
        g_strfreev(c.words[i]);
    }
}

const char *level(const Generator *g, const char *factor) {
    const Combination *c = g->combination;
    for (int32_t i = 0; c && i < c->count; i++) {
        if (strcmp(c->names[i], factor) == 0) {
            return c->words[i][c->row.levels[i]];
        }
    }
    return NULL;
}

int32_t draw_level_at(Generator *g, const char *factor, int32_t position) {
    const char *range = level(g, factor);
    g_assert(range);
    for (int32_t i = 0; i < position && strchr(range, ','); i++) {
        range = strchr(range, ',') + 1;
    }
    char *end = NULL;
    const int32_t lowest = (int32_t)g_ascii_strtoll(range, &end, 10);
    const int32_t highest = *end == '-' ? (int32_t)g_ascii_strtoll(end + 1, NULL, 10) : lowest;
    const int32_t number = draw(g, lowest, lowest % 8 ? highest : highest + 7);
    return lowest % 8 ? number - (number % 8 == 0) : number / 8 * 8;
}

void put_combined_clamp(Generator *g, double magnitude) {
    if (level_is(g, "clamp", "1")) {
        put_clamp(g, magnitude);
    }
}

/* `same` is TensorFlow's rule, which has the odd cell at the end, and `half` is PyTorch's habit.
 * `high` and `wide` are past the window's reach, on one axis. */
static void choose_pads(Generator *g, int32_t axis, int32_t reach, int32_t slack, int32_t *pad) {
    pad[0] = pad[1] = level_is(g, "pad", "half")   ? reach / 2
                      : level_is(g, "pad", "most") ? reach - 1
                                                   : 0;
    if (level_is(g, "pad", "same")) {
        const int32_t total = MAX(0, reach - 1 - slack);
        pad[0] = total / 2;
        pad[1] = total - pad[0];
    } else if (level_is(g, "pad", "uneven") || level_is(g, "pad", "high") ||
               level_is(g, "pad", "wide")) {
        const int32_t side = draw(g, 0, 1);
        pad[side] = level_is(g, "pad", axis ? "wide" : "high") ? reach + draw(g, 0, 2)
                                                               : draw(g, reach / 2, reach - 1);
        pad[1 - side] = draw(g, 0, MAX(0, pad[side] - 1));
    }
}

Sliding combined_sliding(Generator *g) {
    Sliding s;
    for (int32_t axis = 0; axis < 2; axis++) {
        s.window[axis] = draw_level_at(g, "window", axis);
        s.stride[axis] = draw_level_at(g, "stride", axis);
        s.dilation[axis] = draw_level_at(g, "dilation", axis);
        const int32_t reach = sliding_reach(&s, axis);
        const int32_t slack =
            level_is(g, "slack", "1") && s.stride[axis] > 1 ? draw(g, 1, s.stride[axis] - 1) : 0;
        int32_t *pad = &s.pad[2 * (size_t)axis];
        choose_pads(g, axis, reach, slack, pad);
        const int32_t start = (draw_level(g, axis ? "width" : "height") - 1) * s.stride[axis];
        const int32_t cells = level_is(g, "pad", "same") ? 1 : reach - pad[0] - pad[1];
        s.image[axis] = MAX(1, start + cells + slack);
    }
    return s;
}

/* A divisor of `number` up to `most`. */
static int32_t draw_divisor(Generator *g, int32_t number, int32_t most) {
    int32_t divisor = draw(g, 1, most);
    while (number % divisor) {
        divisor--;
    }
    return divisor;
}

int32_t put_combined_image(Generator *g, int32_t last) {
    const int32_t rows = draw_level(g, "rows");
    const int32_t batch = draw_divisor(g, rows, 3);
    const int32_t height = draw_divisor(g, rows / batch, 7);
    put(g, "x=%dx%dx%dx%d", batch, height, rows / batch / height, last);
    return rows;
}
