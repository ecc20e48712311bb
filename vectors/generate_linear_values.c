#include "vectors/generate_linear.h"

#include <math.h>

#include "assay/words.h"

/* The standard deviations of a product of two `exact` values, and of two uniform 8-bit codes. */
#define EXACT_DEVIATION 7.5
#define CODE_DEVIATION (74 * 74)

/* Beyond this many terms, the bound of a 16-bit accumulator on dense data nears the result. */
#define LONGEST_NARROW_SUM 128

static bool has_output_stage(const Generator *g) {
    return assay_type_is_quantized(g->types[OUT_SLOT]);
}

const char *linear_clauses(const Generator *g) {
    if (g->is_float) {
        return "LIN-1 LIN-2 LIN-3 LIN-4 NUM-2 NUM-3";
    }
    return has_output_stage(g) ? "LIN-1 LIN-2 LIN-3 LIN-5 QUANT-1 QUANT-2 QUANT-3"
                               : "LIN-1 LIN-2 LIN-3 LIN-5 LIN-12";
}

/* Many libraries keep signed weights symmetric, so most cases do. */
static int32_t draw_weight_zero(Generator *g) {
    const bool constant = g->op->inputs[1].flags & ASSAY_ROLE_CONSTANT;
    return constant && g->types[1] == ASSAY_QS8 ? 0 : draw_zero(g, 1);
}

/* Each kind sees what the others miss: `exact` a dropped term, `sparse` lost precision. With small
 * codes the multiplier is a power of two near 1, so that single terms show and ties are common. */
double put_linear_data(Generator *g, int32_t terms, const char *kind) {
    const bool exact = strcmp(kind, "exact") == 0;
    const bool sparse = strcmp(kind, "sparse") == 0;
    const double root = sqrt(sparse ? MIN(terms, 4) : terms);
    put(g, "data=%s", kind);
    if (g->is_float) {
        return root * (exact ? EXACT_DEVIATION : 1.0 / 3);
    }
    if (!exact && !sparse) {
        const double w_scale = draw_scale(g, -8, -6);
        put_quantization(g, 1, w_scale, draw_weight_zero(g));
        return root / 3;
    }
    const double deviation = exact ? root * EXACT_DEVIATION : 2 * CODE_DEVIATION;
    const double steps = ldexp(1, MAX(1, ilogb(deviation) - 4));
    put_scale(g, 0, 0x1p-5);
    put_centered(g, 1, 0x1p-6);
    put_centered(g, OUT_SLOT, 0x1p-11 * steps * (exact ? 1 : draw_scale(g, 0, 1)));
    return 0x1p-11 * deviation;
}

/* Returns the terms of one sum. */
static int32_t add_kind(Generator *g, const Sizes *sizes, const char *kind, const char *clauses) {
    const int32_t terms = put_linear_tensors(g, sizes).terms;
    const double typical = put_linear_data(g, terms, kind);
    if (g->combination ? level_is(g, "clamp", "1")
                       : g->types[OUT_SLOT] != ASSAY_S32 && one_in(g, 4)) {
        put_clamp(g, 4 * typical);
    }
    emit(g, clauses);
    return terms;
}

void add_linear_case(Generator *g, const Sizes *sizes, const char *kinds, const char *clauses) {
    const ShortText kind = draw_word(g, kinds);
    const int32_t terms = add_kind(g, sizes, kind.text, clauses);
    const bool narrow = g->is_float && g->types[0] != ASSAY_F32;
    if (narrow && terms > LONGEST_NARROW_SUM && strcmp(kind.text, "sparse") != 0) {
        add_kind(g, sizes, "sparse", clauses);
    }
}

/* Codes at the ends of their range in both inputs at once: no pair of products fits in 16 bits.
 * Corner 4 mixes the ends. Like the others that put values, it returns the size of a result. */
static double put_corner(Generator *g, Sums sums, int32_t corner) {
    for (int32_t side = 0; side < 2; side++) {
        const assay_format *format = assay_format_of(g->types[side]);
        const bool high = corner >> side & 1;
        const double far_end = high ? format->lowest : format->highest;
        put(g, "%s.data=%s", slot_name(g, side),
            corner == 4 ? "extremes"
            : high      ? "highest"
                        : "lowest");
        put_quantization(g, side, 1, format->lowest < 0 && side ? 0 : (int32_t)far_end);
    }
    const double scale = sums.terms * 512 * draw_scale(g, 0, 1);
    put_centered(g, OUT_SLOT, scale);
    return 64 * scale;
}

static void extremes(Generator *g, const Sizes *sizes) {
    for (int32_t corner = 0; g->quantized && corner < 5; corner++) {
        put_corner(g, put_linear_tensors(g, sizes), corner);
        emit(g, "LIN-5");
    }
}

void add_long_sums(Generator *g, const Sizes *sizes) {
    static const char *const kinds[] = {"uniform", "exact", "sparse"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        add_kind(g, sizes, kinds[i], linear_clauses(g));
    }
    if (g->full || is_main_signature(g)) {
        extremes(g, sizes);
    }
}

static void float_values(Generator *g, const Sizes *sizes) {
    static const char *const kinds[][2] = {
        {"special", "NUM-4 LIN-2"}, {"subnormal", "NUM-5"}, {"positive", "NUM-2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        put_linear_tensors(g, sizes);
        put(g, "data=%s", kinds[i][0]);
        emit(g, kinds[i][1]);
    }
    put_linear_tensors(g, sizes);
    put_offset(g);
    emit(g, "NUM-2");
}

static double put_any_corner(Generator *g, Sums sums) {
    return put_corner(g, sums, MIN(draw(g, 0, 6), 4));
}

/* Scales far from 1, whose ratio is `sigma`. */
static double put_far_scales(Generator *g, const char *kind, double sigma) {
    const double x_scale = draw_scale(g, -16, 8);
    const double w_scale = draw_scale(g, -16, 8);
    put(g, "data=%s", kind);
    put_centered(g, 0, x_scale);
    put_centered(g, 1, w_scale);
    put_scale(g, OUT_SLOT, x_scale * w_scale / sigma);
    return 32 * x_scale * w_scale / sigma;
}

static double put_far(Generator *g, Sums sums) {
    return put_far_scales(g, "uniform", draw_scale(g, 4, 6) / (CODE_DEVIATION * sqrt(sums.terms)));
}

/* Multipliers from 1 up, where the shift changes sign. */
static double put_wide(Generator *g, Sums sums) {
    if (has_text(g, " bias=")) {
        put(g, "bias.range=-40,40");
    }
    return put_far_scales(g, "exact", draw_scale(g, 0, sums.terms > 16 ? 1 : 3));
}

static double put_fixed_point(Generator *g, Sums sums) {
    const bool exact = one_in(g, 2);
    const int32_t multiplier = one_in(g, 4) ? 1 << 30 : draw(g, 1 << 30, INT32_MAX);
    const double deviation = sqrt(sums.terms) * (exact ? EXACT_DEVIATION : CODE_DEVIATION);
    put(g, "multiplier=%d shift=%d", multiplier, ilogb(deviation) - draw(g, 4, 5));
    put(g, exact ? "data=exact" : "data=uniform");
    put_centered(g, 0, 1);
    put_centered(g, 1, 1);
    put_centered(g, OUT_SLOT, 1);
    return 32;
}

static double put_per_channel(Generator *g, Sums sums, int32_t scales, int32_t zeros) {
    put_channels(g, 1, scales, zeros, draw_weight_zero(g));
    /* Near the middle, or the channels' means would dwarf the spread within each. */
    const int32_t middle = g->types[0] == ASSAY_QU8 ? 128 : 0;
    put_quantization(g, 0, 0x1p-7, middle + draw(g, -9, 9));
    return sqrt(sums.terms) / 4;
}

static double put_channel_scales(Generator *g, Sums sums) {
    return put_per_channel(g, sums, sums.channels, 1);
}

static double put_channel_zeros(Generator *g, Sums sums) {
    return put_per_channel(g, sums, one_in(g, 2) ? sums.channels : 1, sums.channels);
}

static double put_offset_weights(Generator *g, Sums sums) {
    const int32_t zero = draw(g, 16, 64);
    put_quantization(g, 1, 0x1p-7, one_in(g, 2) ? zero : -zero);
    return sqrt(sums.terms) / 3;
}

static const struct {
    const char *level;
    double (*put)(Generator *g, Sums sums);
    const char *clauses;
} code_forms[] = {
    {"corner", put_any_corner, "LIN-5"},
    {"far", put_far, "LIN-5 QUANT-2"},
    {"wide", put_wide, "LIN-5 QUANT-2 QUANT-3"},
    {"fixed_point", put_fixed_point, "LIN-6"},
    {"channel_scales", put_channel_scales, "LIN-11"},
    {"channel_zeros", put_channel_zeros, "LIN-11"},
    {"offset_weights", put_offset_weights, "LIN-5"},
};

/* An s32 output reads no scale. */
#define SUM_LEVELS "exact uniform corner | channel_zeros"
#define CODE_LEVELS                                                                                \
    "exact sparse uniform corner far | channel_scales channel_scales channel_zeros wide "          \
    "fixed_point"

Factor linear_values_factor(const Generator *g) {
    if (g->is_float) {
        return (Factor){"values", "exact exact sparse uniform special"};
    }
    const bool is_signed = g->types[1] == ASSAY_QS8;
    if (has_output_stage(g)) {
        return (Factor){"values", is_signed ? CODE_LEVELS " offset_weights" : CODE_LEVELS};
    }
    return (Factor){"values", is_signed ? SUM_LEVELS " offset_weights" : SUM_LEVELS};
}

Factor linear_clamp_factor(const Generator *g) {
    return (Factor){"clamp", g->types[OUT_SLOT] == ASSAY_S32 ? "0" : "0 1"};
}

static void add_code_form(Generator *g, const Sizes *sizes, size_t form) {
    put_combined_clamp(g, 4 * code_forms[form].put(g, put_linear_tensors(g, sizes)));
    emit(g, code_forms[form].clauses);
}

void add_combined_values(Generator *g, const Sizes *sizes, const char *clauses) {
    for (size_t form = 0; form < G_N_ELEMENTS(code_forms); form++) {
        if (level_is(g, "values", code_forms[form].level)) {
            add_code_form(g, sizes, form);
            return;
        }
    }
    /* Exact data is there to show a dropped term, which a clamp on a lone output would hide. */
    const int32_t *image = sizes->sliding.image;
    const bool hidden = level_is(g, "values", "exact") && level_is(g, "clamp", "1") &&
                        sizes->batch * image[0] * image[1] * sizes->outputs < 4;
    add_linear_case(g, sizes, hidden ? "uniform" : level(g, "values"), clauses);
}

void add_linear_values(Generator *g, const Sizes *sizes) {
    if (g->is_float) {
        float_values(g, sizes);
        return;
    }
    extremes(g, sizes);
    for (size_t form = 1; form < G_N_ELEMENTS(code_forms); form++) {
        if (assay_has_word(linear_values_factor(g).levels, code_forms[form].level)) {
            add_code_form(g, sizes, form);
        }
    }
}
