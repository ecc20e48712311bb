#include "vectors/linear_cases.h"

#include <math.h>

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
    if (g->types[OUT_SLOT] != ASSAY_S32 && one_in(g, 4)) {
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

/* Codes at the ends of their range in both inputs at once: no pair of products fits in 16 bits. */
static void extremes(Generator *g, const Sizes *sizes) {
    for (int32_t corner = 0; g->quantized && corner < 5; corner++) {
        const int32_t terms = put_linear_tensors(g, sizes).terms;
        for (int32_t side = 0; side < 2; side++) {
            const assay_format *format = assay_format_of(g->types[side]);
            const bool high = corner >> side & 1;
            const double far_end = high ? format->lowest : format->highest;
            put(g, "%s.data=%s", g->op->inputs[side].name,
                corner == 4 ? "extremes"
                : high      ? "highest"
                            : "lowest");
            put_quantization(g, side, 1, format->lowest < 0 && side ? 0 : (int32_t)far_end);
        }
        put_centered(g, OUT_SLOT, terms * 512 * draw_scale(g, 0, 1));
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

/* Scales far from 1, and the multipliers at which the shift changes sign or runs out. */
static void far_scales(Generator *g, const Sizes *sizes) {
    for (int32_t turn = 0; turn < amount(g, 2, 12); turn++) {
        const double sigma = turn % 2 ? draw_scale(g, -2, 2) : draw_scale(g, -11, -9);
        const double x_scale = draw_scale(g, -16, 8);
        const double w_scale = draw_scale(g, -16, 8);
        put_linear_tensors(g, sizes);
        put(g, turn % 2 ? "data=exact" : "data=uniform");
        put_centered(g, 0, x_scale);
        put_centered(g, 1, w_scale);
        put_scale(g, OUT_SLOT, x_scale * w_scale / sigma);
        emit(g, linear_clauses(g));
    }
}

static void multipliers(Generator *g, const Sizes *sizes) {
    static const int32_t shifts[] = {10, 1, 0, -1};
    for (int32_t turn = 0; turn < amount(g, 1, (int32_t)G_N_ELEMENTS(shifts)); turn++) {
        put_linear_tensors(g, sizes);
        put(g, "multiplier=%d shift=%d", draw(g, 1 << 30, INT32_MAX), shifts[turn]);
        put(g, turn ? "data=exact" : "data=uniform");
        put_centered(g, 0, 1);
        put_centered(g, 1, 1);
        put_centered(g, OUT_SLOT, 1);
        emit(g, "LIN-6");
    }
}

/* Puts the weights' scale and zero point, each once or for every channel. */
static void put_channels(Generator *g, int32_t scales, int32_t zeros) {
    const char *name = g->op->inputs[1].name;
    put(g, "%s.scale=", name);
    for (int32_t i = 0; i < scales; i++) {
        g_string_append_printf(g->line, "%s%.9g", i ? "," : "", draw_scale(g, -9, -6));
    }
    put(g, "%s.zero=", name);
    for (int32_t i = 0; i < zeros; i++) {
        const int32_t zero = zeros > 1 ? draw_zero(g, 1) : draw_weight_zero(g);
        g_string_append_printf(g->line, "%s%d", i ? "," : "", zero);
    }
}

/* Scales, zero points or both for each channel, with counts on both sides of a packed tile. */
static void per_channel(Generator *g, const Sizes *sizes) {
    const bool depthwise = g->op->inputs[1].channel_axis == 2;
    for (int32_t turn = 0; turn < amount(g, 3, 36); turn++) {
        Sizes varied = *sizes;
        *(depthwise ? &varied.inputs : &varied.outputs) = draw(g, 2, 70);
        varied.groups = turn % 4 == 3 ? 2 : 1;
        const int32_t channels = put_linear_tensors(g, &varied).channels;
        /* An s32 output reads no scale. */
        const int32_t form = has_output_stage(g) || turn == 0 ? turn % 3 : 2;
        put_channels(g, form == 2 ? 1 : channels, form == 0 ? 1 : channels);
        /* Near the middle, or the channels' means would dwarf the spread within each. */
        const int32_t middle = g->types[0] == ASSAY_QU8 ? 128 : 0;
        put_quantization(g, 0, 0x1p-7, middle + draw(g, -9, 9));
        emit(g, "LIN-11");
    }
}

void add_linear_values(Generator *g, const Sizes *sizes) {
    if (g->is_float) {
        float_values(g, sizes);
        return;
    }
    extremes(g, sizes);
    per_channel(g, sizes);
    for (int32_t turn = 0; g->types[1] == ASSAY_QS8 && turn < amount(g, 1, 4); turn++) {
        put_linear_tensors(g, sizes);
        put_quantization(g, 1, 0x1p-7, draw(g, 16, 64) * (turn % 2 ? 1 : -1));
        emit(g, "LIN-5");
    }
    if (has_output_stage(g)) {
        far_scales(g, sizes);
        multipliers(g, sizes);
    }
}
