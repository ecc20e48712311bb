#include "vectors/generator.h"

static bool takes(const Generator *g, const char *key) {
    return assay_operator_field(g->op, key) != NULL;
}

/* The clauses that the operator's values answer to. */
static const char *value_clauses(const Generator *g) {
    static const struct {
        const char *op;
        const char *clauses;
    } budgets[] = {{"logistic", "ACT-1 ACT-4 ACT-6"}, {"tanh", "ACT-1 ACT-4 ACT-7"}};
    for (size_t i = 0; i < G_N_ELEMENTS(budgets); i++) {
        if (strcmp(budgets[i].op, g->op->name) == 0) {
            return g->quantized ? "ACT-1 ACT-5 QUANT-1 QUANT-2" : budgets[i].clauses;
        }
    }
    return g->quantized ? "ACT-1 ACT-3 QUANT-1 QUANT-2" : "ACT-1 ACT-2";
}

/* Limits always vary. Coefficients are a capability, so most cases keep the defaults. */
static void put_params(Generator *g) {
    if (takes(g, "min")) {
        put(g, "min=%.6g", one_in(g, 4) ? draw_scale(g, -4, -1) : -draw_scale(g, -2, 2));
    }
    if (takes(g, "max") && !one_in(g, 4)) {
        put(g, "max=%.6g", draw_scale(g, 0, 3));
    }
    if (takes(g, "alpha") && one_in(g, 4)) {
        const double sign = one_in(g, 4) ? -1 : 1;
        put(g, "alpha=%.6g", sign * draw_scale(g, -3, 3));
        put(g, "beta=%.6g", draw_scale(g, -3, 2));
    }
}

static void lengths(Generator *g) {
    const int32_t longest = LONGEST_TAIL / assay_type_size(g->types[0]);
    for (int32_t length = 1; length <= longest; length = next_length(g, length)) {
        put(g, "x=%d", length);
        put_params(g);
        emit(g, value_clauses(g));
    }
}

static void layouts(Generator *g) {
    for (int32_t turn = 0; turn < amount(g, 8, 64); turn++) {
        const int32_t rows = draw(g, 1, 5);
        put(g, "x=2x%dx3x%d", rows, draw(g, 1, 70));
        put_params(g);
        if (turn % 8 >= 6) {
            put(g, turn % 8 == 6 ? "inplace=1" : "inplace=1 x.pad=3");
        } else {
            put_layout(g, turn % 8);
        }
        emit(g, "ACT-1 MEM-4 MEM-5");
    }
    put(g, "x=2x3x2x1x3x5");
    emit(g, "ACT-1");
    put(g, "x=1x%dx131x67 threads=2", amount(g, 3, 37));
    emit(g, "ACT-1 MEM-4");
}

static void float_values(Generator *g) {
    static const struct {
        const char *keys;
        const char *clauses;
    } sweeps[] = {
        {"x.range=-0.001,0.001", NULL}, {"x.range=-1,1", NULL},      {"x.range=-20,20", NULL},
        {"x.range=-120,120", NULL},     {"data=binades", NULL},      {"data=extremes", "NUM-6"},
        {"data=special", "NUM-4"},      {"data=subnormal", "NUM-5"}, {"data=exact", NULL},
    };
    for (int32_t round = 0; round < amount(g, 1, 4); round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++) {
            put(g, "x=%d %s", amount(g, 1021, 16381), sweeps[i].keys);
            if (round > 0) {
                put_params(g);
            }
            emit(g, sweeps[i].clauses ? sweeps[i].clauses : value_clauses(g));
        }
    }
    put(g, "x=65536 data=all");
    emit(g, value_clauses(g));
}

/* Every code, under scales near and far from 1, and with outputs quantized otherwise. */
static void code_values(Generator *g) {
    const int32_t codes = 1 << (8 * assay_type_size(g->types[0]));
    const double step = 256.0 / codes;
    for (int32_t turn = 0; turn < amount(g, 6, codes > 256 ? 18 : 120); turn++) {
        const double scale = step * (turn % 3 == 0 ? draw_scale(g, -10, 3) : draw_scale(g, -6, -3));
        put(g, "x=%d data=all", codes + 7);
        put_params(g);
        if (turn % 6 == 5) {
            put_scale(g, 0, step / 16);
            put_scale(g, OUT_SLOT, step / (1 << draw(g, 2, 3)));
        } else {
            put_scale(g, 0, scale);
        }
        if (turn % 6 == 1 || turn % 6 == 4) {
            put_scale(g, OUT_SLOT, scale * draw_scale(g, -3, 2));
        }
        emit(g, value_clauses(g));
    }
}

void generate_activation(Generator *g) {
    lengths(g);
    layouts(g);
    if (g->is_float) {
        float_values(g);
    } else {
        code_values(g);
    }
}
