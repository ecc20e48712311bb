#include "vectors/generate_unary.h"

static void put_min(Generator *g) {
    put(g, "min=%.6g", one_in(g, 4) ? draw_scale(g, -4, -1) : -draw_scale(g, -2, 2));
}

static void put_max(Generator *g) {
    if (!one_in(g, 4)) {
        put(g, "max=%.6g", draw_scale(g, 0, 3));
    }
}

static void put_limits(Generator *g) {
    put_min(g);
    put_max(g);
}

static void put_signed(Generator *g, const char *key, int32_t lowest, int32_t highest) {
    const double sign = one_in(g, 4) ? -1 : 1;
    put(g, "%s=%.6g", key, sign * draw_scale(g, lowest, highest));
}

static void put_alpha(Generator *g) {
    put_signed(g, "alpha", -3, 3);
}

static void put_coefficients(Generator *g) {
    put_alpha(g);
    put_signed(g, "beta", -3, 2);
}

/* They are a capability of tanh, so most cases keep the defaults. */
static void put_rare_coefficients(Generator *g) {
    if (one_in(g, 4)) {
        put_coefficients(g);
    }
}

/* Round slopes put many codes on a tie. */
static void put_slope(Generator *g) {
    if (one_in(g, 4)) {
        put_alpha(g);
    } else {
        put(g, "alpha=%s", draw_word(g, "0.01 0.1 0.1 0.2 0.25 0.3 0.5 1 0").text);
    }
}

#define LIMITER "ACT-2", "ACT-3"

typedef struct {
    const char *op;
    const char *float_clauses;
    const char *code_clauses;
    void (*put_params)(Generator *g);
    const char *ranges; /* where the function bends, cancels, overflows or underflows */
} Aim;

static const Aim aims[] = {
    {"relu", LIMITER, NULL, ""},
    {"relu6", LIMITER, NULL, "5.9,6.1"},
    {"brelu", LIMITER, put_max, ""},
    {"lu_brelu", LIMITER, put_limits, ""},
    {"leaky_relu", "ACT-10", "ACT-11", put_slope, ""},
    {"elu", "ACT-4 ACT-8 ACT-12", NULL, put_alpha, "-0.1,0 -105,-80"},
    {"soft_relu", "ACT-4 ACT-8 ACT-13", NULL, NULL, "-105,-80 8,20 80,95"},
    {"logistic", "ACT-4 ACT-8 ACT-6", "ACT-5", NULL, "-105,-80 8,20"},
    {"tanh", "ACT-4 ACT-8 ACT-7", "ACT-5", put_rare_coefficients, "4,12 40,50"},
    {"hard_sigmoid", "ACT-8 ACT-14", "ACT-5", NULL, "-3.01,-2.99 2.99,3.01"},
    {"hard_swish", "ACT-8 ACT-15", "ACT-5", NULL, "-3.01,-2.99 2.99,3.01"},
    {"swish", "ACT-4 ACT-8 ACT-16", NULL, NULL, "-110,-80 -20,-8"},
    {"gelu", "ACT-4 ACT-8 ACT-17", NULL, NULL, "-15,-3 2,6"},
    {"linear", "ACT-18 NUM-2", NULL, put_coefficients, ""},
    {"abs", "ACT-19", NULL, NULL, ""},
    {"square", "ACT-20 NUM-1", NULL, NULL, "250,260"},
    {"sqrt", "ACT-9 ACT-21", NULL, NULL, "1,4"},
    {"rsqrt", "ACT-9 ACT-22", NULL, NULL, "1,4"},
    {"exp", "ACT-4 ACT-8 ACT-23", NULL, NULL, "-105,-80 -80,-10 10,12 87,90"},
    {"log", "ACT-4 ACT-9 ACT-24", NULL, NULL, "0.5,2 0.999,1.001"},
};

static const Aim *aim_of(const Generator *g) {
    return OPERATOR_ROW(g, aims);
}

static void put_params(Generator *g) {
    if (aim_of(g)->put_params) {
        aim_of(g)->put_params(g);
    }
}

/* The first case of each kind has the default parameters. */
static void sweep(Generator *g, const char *key, const char *value, const char *clauses) {
    const int32_t rounds = aim_of(g)->put_params ? amount(g, 1, 4) : 1;
    for (int32_t round = 0; round < rounds; round++) {
        put(g, "x=%d %s=%s", amount(g, 1021, g->types[0] == ASSAY_F32 ? 16381 : 2039), key, value);
        if (round > 0) {
            put_params(g);
        }
        emit(g, clauses);
    }
}

static void float_values(Generator *g, const char *clauses) {
    /* In `smoke`, the one case with every value stands for the others of a 16-bit type. */
    for (int32_t round = 0; round < (aim_of(g)->put_params ? amount(g, 1, 2) : 1); round++) {
        put(g, "x=65536 data=all");
        if (round > 0) {
            put_params(g);
        }
        emit(g, clauses);
    }
    if (!g->full && assay_type_size(g->types[0]) == 2) {
        return;
    }
    g_autofree char *list =
        g_strconcat("-0.001,0.001 -1,1 -20,20 -120,120 ", aim_of(g)->ranges, NULL);
    g_auto(GStrv) ranges = g_strsplit(g_strchomp(list), " ", -1);
    for (char **range = ranges; *range; range++) {
        sweep(g, "x.range", *range, clauses);
    }
    sweep(g, "data", "binades", clauses);
    sweep(g, "data", "exact", clauses);
    sweep(g, "data", "extremes", "NUM-6");
    sweep(g, "data", "special", "NUM-4");
    sweep(g, "data", "subnormal", "NUM-5");
    put(g, "x=11 x.values=0,-0,1,-1,3,-3,6,-4,inf,-inf,nan");
    emit(g, clauses);
}

/* Every code, under scales near and far from 1, and with outputs quantized otherwise. */
static void code_values(Generator *g, const char *clauses) {
    const int32_t codes = 1 << (8 * assay_type_size(g->types[0]));
    const double step = 256.0 / codes;
    for (int32_t turn = 0; turn < amount(g, codes > 256 ? 2 : 6, codes > 256 ? 12 : 120); turn++) {
        const double scale = step * (turn % 3 == 0 ? draw_scale(g, -10, 3) : draw_scale(g, -6, -3));
        put(g, "x=%d data=all", codes + 7);
        put_params(g);
        if (turn % 6 == 5) {
            put_scale(g, 0, step / 16);
            put_scale(g, OUT_SLOT, step / (1 << draw(g, 2, 3)));
        } else {
            /* At the highest zero point no input is positive, so only odd turns keep it. */
            const int32_t zero = draw_zero(g, 0);
            const bool blind = turn % 2 == 0 && zero == assay_format_of(g->types[0])->highest;
            put_quantization(g, 0, scale, blind ? zero / 2 : zero);
        }
        if (turn % 6 == 1 || turn % 6 == 4) {
            put_scale(g, OUT_SLOT, scale * draw_scale(g, -3, 2));
        }
        emit(g, clauses);
    }
    if (codes == 256) {
        put(g, "x=%d data=all", codes + 7);
        put_params(g);
        put_overshoot(g);
        emit(g, clauses);
        if (g->full) {
            put(g, "x=%d data=all", codes + 7);
            put_overshoot_both_ways(g);
            emit(g, clauses);
        }
    }
}

void generate_activation(Generator *g) {
    g_autofree char *clauses =
        g->is_float ? g_strconcat("ACT-1 ", aim_of(g)->float_clauses, NULL)
                    : g_strconcat("ACT-1 QUANT-1 QUANT-2 ", aim_of(g)->code_clauses, NULL);
    generate_unary_shapes(g, put_params, clauses);
    (g->is_float ? float_values : code_values)(g, clauses);
}
