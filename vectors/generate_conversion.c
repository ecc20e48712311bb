#include <math.h>

#include "vectors/generate_unary.h"

static double code_count(int32_t type) {
    return assay_format_of(type)->highest - assay_format_of(type)->lowest + 1;
}

/* Every value of an 8- or 16-bit input with a tail, or a spread of 32-bit patterns. */
static void put_all(Generator *g) {
    put(g, "x=%d data=all", assay_type_size(g->types[0]) == 1 ? 263 : 65543);
}

static void put_kind(Generator *g, const char *kind) {
    put(g, "x=%d data=%s", amount(g, 1021, 8191), kind);
}

static void put_spread(Generator *g, double reach) {
    const assay_format *format = assay_format_of(g->types[0]);
    put(g, "x.range=%.10g,%.10g", MAX(-ceil(reach), format->lowest),
        MIN(ceil(reach), format->highest));
}

/* The fewer values an input has, the more scales each of them meets. */
static int32_t scale_turns(const Generator *g) {
    return assay_type_size(g->types[0]) == 1 ? amount(g, 2 * g->weight, 96) : amount(g, 2, 8);
}

/* Emits each kind of unusual data, with the keys of an ordinary case. */
static void unusual_data(Generator *g, void (*put_keys)(Generator *g), const char *clauses) {
    static const char *const kinds[] = {"binades", "extremes", "midpoints", "special", "subnormal"};
    for (size_t i = 0; i < (g->is_float ? G_N_ELEMENTS(kinds) : 3); i++) {
        put_kind(g, kinds[i]);
        put_keys(g);
        emit(g, clauses);
    }
}

/* The codes span about the range of the data, so that a few saturate. */
static void put_quantize_keys(Generator *g) {
    put_scale(g, OUT_SLOT, 256 / code_count(g->types[OUT_SLOT]) * draw_scale(g, -1, 1));
}

static void quantize_cases(Generator *g) {
    generate_unary_shapes(g, put_quantize_keys, "CVT-1 CVT-2 QUANT-1");
    unusual_data(g, put_quantize_keys, "CVT-3 NUM-4 NUM-5");
    /* An odd zero point shows whether it is added before or after the rounding. */
    for (int32_t turn = 0; turn < amount(g, 4, 12); turn++) {
        const int32_t zero = draw_zero(g, OUT_SLOT);
        put_kind(g, turn % 4 < 2 ? "ties" : "midpoints");
        put_quantization(g, OUT_SLOT,
                         turn < 4   ? 1
                         : turn < 8 ? 1.0 / 3
                                    : 0.2,
                         g->types[OUT_SLOT] == ASSAY_QS16 ? 0 : (zero & ~1) + turn % 2);
        emit(g, "CVT-2 QUANT-2");
    }
    for (int32_t turn = 0; turn < amount(g, 1, 6); turn++) {
        put_all(g);
        put_scale(g, OUT_SLOT, turn % 2 ? draw_scale(g, -24, 12) : draw_scale(g, -8, 0));
        emit(g, "CVT-2 CVT-3");
    }
}

static void put_dequantize_keys(Generator *g) {
    put_scale(g, 0, draw_scale(g, -12, 0));
}

static void dequantize_cases(Generator *g) {
    static const char *const inner_axes[] = {"", "x1", "x19", "x3x3x5"};
    generate_unary_shapes(g, put_dequantize_keys, "CVT-1 CVT-4");
    /* These scales reach the subnormals and the overflow of f16. */
    for (int32_t turn = 0; turn < scale_turns(g); turn++) {
        put_all(g);
        put_scale(g, 0, turn % 2 ? draw_scale(g, -20, 11) : ldexp(1, draw(g, -8, 4)));
        emit(g, "CVT-4 NUM-1");
    }
    for (int32_t turn = 0; turn < amount(g, MAX(2, g->weight), 32); turn++) {
        const int32_t channels = draw(g, 2, 35);
        put(g, "x=%d%s", channels, inner_axes[turn % 4]);
        put_channels(g, 0, channels, turn % 3 ? 1 : channels, draw_zero(g, 0));
        emit(g, "CVT-5");
    }
}

static void put_ratio(Generator *g, double ratio) {
    const double scale = g->quantized ? draw_scale(g, -8, 0) : 1;
    put_scale(g, 0, scale);
    put_scale(g, OUT_SLOT, scale / ratio);
}

/* Returns the multiplier's value, which is from 2^-(shift + 1) up to twice that. */
static double put_multiplier(Generator *g, int32_t shift) {
    const int32_t form = draw(g, 0, 5);
    const int32_t multiplier = form < 2    ? 1 << 30
                               : form == 2 ? INT32_MAX
                                           : draw(g, 1 << 30, INT32_MAX);
    put(g, "multiplier=%d shift=%d", multiplier, shift);
    put_scale(g, 0, 1);
    put_scale(g, OUT_SLOT, 1);
    return ldexp(multiplier, -31 - shift);
}

/* Keeps most results of an s32 input inside the output's range. */
static void put_accumulators(Generator *g, double ratio) {
    put_spread(g, 0.6 * code_count(g->types[OUT_SLOT]) / ratio);
}

/* The power of two that maps the range of the input to that of the output. */
static int32_t natural_exponent(const Generator *g) {
    return 8 * (assay_type_size(g->types[OUT_SLOT]) - assay_type_size(g->types[0]));
}

static void put_requantize_keys(Generator *g) {
    const double ratio =
        g->quantized ? ldexp(draw_scale(g, -2, 1), natural_exponent(g)) : draw_scale(g, -16, 0);
    put_ratio(g, ratio);
    if (!g->quantized) {
        put_accumulators(g, ratio);
    }
}

/* In turn a power of two, which makes ties, any ratio, and twice a multiplier. */
static void requantize_at(Generator *g, int32_t exponent, int32_t turn, bool spread) {
    const bool fixed = turn % 4 >= 2;
    double ratio = ldexp(turn % 4 == 0 ? 1 : draw_scale(g, 0, 1), exponent);
    if (fixed) {
        ratio = put_multiplier(g, -1 - exponent);
    } else {
        put_ratio(g, ratio);
    }
    if (spread) {
        put_accumulators(g, ratio);
    }
    emit(g, fixed ? "CVT-7 QUANT-2 QUANT-3" : "CVT-6 QUANT-2 QUANT-3");
}

static void requantize_codes(Generator *g) {
    put_all(g);
    emit(g, "CVT-6");
    for (int32_t turn = 0; turn < MAX(4, scale_turns(g)); turn++) {
        const int32_t natural = natural_exponent(g);
        put_all(g);
        requantize_at(g,
                      turn % 5 == 4 ? natural + draw(g, -9, 8) : MIN(natural, 0) + draw(g, -3, 0),
                      turn, false);
    }
}

static void requantize_accumulators(Generator *g) {
    for (int32_t exponent = -32; exponent < 8; exponent += amount(g, 5, 1)) {
        for (int32_t turn = 0; turn < amount(g, 1, 4); turn++) {
            put(g, "x=1021");
            requantize_at(g, exponent, g->full ? turn : exponent + 32, true);
        }
    }
    /* Products that overflow 32 bits, and accumulators that binary32 cannot hold. */
    for (int32_t turn = 0; turn < amount(g, 6, 48); turn++) {
        put_kind(g, turn % 3 == 0 ? "extremes" : turn % 3 == 1 ? "binades" : "midpoints");
        requantize_at(g, turn % 2 ? draw(g, -2, 7) : draw(g, -28, -1), turn + turn / 12, false);
    }
}

static void requantize_cases(Generator *g) {
    generate_unary_shapes(g, put_requantize_keys, "CVT-1 CVT-6 QUANT-1");
    (g->quantized ? requantize_codes : requantize_accumulators)(g);
}

static bool casts_to_float(const Generator *g) {
    return assay_type_is_float(g->types[OUT_SLOT]);
}

static void put_wrap(Generator *g) {
    put(g, "overflow=wrap");
}

static void put_saturate(Generator *g) {
    put(g, "overflow=saturate");
}

/* The data reaches a little past the range of an integer target. */
static void put_cast_keys(Generator *g) {
    if (!casts_to_float(g)) {
        put_spread(g, 1.25 * assay_format_of(g->types[OUT_SLOT])->highest);
        (one_in(g, 3) ? put_wrap : put_saturate)(g);
    } else if (g->types[OUT_SLOT] == ASSAY_F16 && g->types[0] == ASSAY_S32) {
        put_spread(g, 70000);
    }
}

/* Both sides of each end of each type. Narrower inputs meet these among all their values. */
static void put_edges(Generator *g) {
    static const double ends[] = {0,          1,          127,    128,       129,   255,
                                  256,        32767,      32768,  32769,     65504, 65520,
                                  0x1p24 + 1, 0x1p31 - 1, 0x1p32, 0x1.ffp127};
    const int32_t type = g->types[0];
    put(g, "x=%zu x.values=", 6 * G_N_ELEMENTS(ends));
    for (size_t i = 0; i < 6 * G_N_ELEMENTS(ends); i++) {
        const double end = assay_round_to(type, i % 2 ? -ends[i / 6] : ends[i / 6]);
        const double beside = end + ((double)(i % 3) - 1) * assay_ulp(type, nextafter(end, 0));
        g_string_append_printf(g->line, "%s%.10g", i ? "," : "", assay_round_to(type, beside));
    }
}

static void cast_values(Generator *g, void (*put_policy)(Generator *g), const char *clauses) {
    put_all(g);
    put_policy(g);
    emit(g, clauses);
    if (assay_type_size(g->types[0]) == 4) {
        unusual_data(g, put_policy, clauses);
        put_edges(g);
        put_policy(g);
        emit(g, clauses);
    }
}

static void cast_cases(Generator *g) {
    const char *clauses = casts_to_float(g) ? "CVT-1 CVT-8"
                          : g->is_float     ? "CVT-1 CVT-9 CVT-10"
                                            : "CVT-1 CVT-9";
    generate_unary_shapes(g, put_cast_keys, clauses);
    cast_values(g, put_saturate, clauses);
    if (!casts_to_float(g)) {
        cast_values(g, put_wrap, clauses);
    }
}

void generate_conversion(Generator *g) {
    typedef struct {
        const char *op;
        void (*generate)(Generator *g);
    } Row;
    static const Row operators[] = {
        {"quantize", quantize_cases},
        {"dequantize", dequantize_cases},
        {"requantize", requantize_cases},
        {"cast", cast_cases},
    };
    const Row *row = OPERATOR_ROW(g, operators);
    row->generate(g);
}
