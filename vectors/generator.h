/* What a family's generator works with.
 *
 * C leaves the order of a call's arguments open, so a statement draws at most once: two draws in one
 * call would give other suites under other compilers. */
#ifndef VECTORS_GENERATOR_H
#define VECTORS_GENERATOR_H

#include "vectors/case.h"
#include "vectors/suite.h"

/* Two of the widest unrolled vectors and a tail: 4 x 64 bytes, twice, of 1-byte elements. */
#define LONGEST_TAIL 520

typedef struct {
    const assay_operator *op;
    int32_t types[SLOT_COUNT]; /* of each input and the output */
    bool is_float;             /* the first input's type */
    bool quantized;
    bool full;
    uint64_t key;
    uint64_t draws;
    GString *line; /* the keys of the case being built */
    GPtrArray *entries;
} Generator;

/* Adds keys to the case being built. */
void put(Generator *g, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Ends the case, which aims at `clauses`. It gets the types and a seed, and each quantized input
 * without a scale gets one that spans about the range of its float data, and a zero point. */
void emit(Generator *g, const char *clauses);

/* From `lowest` to `highest`, both included. */
int32_t draw(Generator *g, int32_t lowest, int32_t highest);

/* True once in `times`. */
bool one_in(Generator *g, int32_t times);

/* One of the words, which are separated by spaces. */
ShortText draw_word(Generator *g, const char *words);

/* A binary32 with a full mantissa, from 2^lowest up to 2^highest. */
double draw_scale(Generator *g, int32_t lowest, int32_t highest);

/* A code of a slot's type: often the middle, sometimes an end. */
int32_t draw_zero(Generator *g, int32_t slot);

/* Puts T.scale and T.zero, if the slot's type is quantized. */
void put_quantization(Generator *g, int32_t slot, double scale, int32_t zero);

/* The same with a drawn zero point. */
void put_scale(Generator *g, int32_t slot, double scale);

/* The same with the zero point in the middle of the codes. */
void put_centered(Generator *g, int32_t slot, double scale);

/* Puts a clamp that cuts into results of about this magnitude. */
void put_clamp(Generator *g, double magnitude);

/* Puts data whose first input, x, has a mean far above its spread, within the type's precision. */
void put_offset(Generator *g);

/* Puts one way of handing over memory, chosen by `turn`: padded rows, misaligned addresses, NCHW or
 * threads. The first input and the output are images. */
void put_layout(Generator *g, int32_t turn);

/* How many of something the suite has. */
static inline int32_t amount(const Generator *g, int32_t smoke, int32_t full) {
    return g->full ? full : smoke;
}

/* Whether the first two inputs and the output are all f32 or all qu8. These signatures get the most cases. */
static inline bool is_main_signature(const Generator *g) {
    const int32_t type = g->types[0];
    const bool same = g->types[OUT_SLOT] == type && (g->types[1] == type || !g->types[1]);
    return same && (type == ASSAY_F32 || type == ASSAY_QU8);
}

/* Like amount(), but a quarter of it, rounded up, for the other signatures. */
static inline int32_t portion(const Generator *g, int32_t smoke, int32_t full) {
    return is_main_signature(g) ? amount(g, smoke, full) : (amount(g, smoke, full) + 3) / 4;
}

/* The length after `length` on a vectorized axis: in `full` each one, and in `smoke` the smallest
 * and those around powers of two. */
int32_t next_length(const Generator *g, int32_t length);

/* The geometry of a sliding window. Pairs are height, width. */
typedef struct {
    int32_t image[2];
    int32_t window[2];
    int32_t stride[2];
    int32_t dilation[2];
    int32_t pad[4];
} Sliding;

/* A square window with no dilation and equal pads. */
Sliding square_sliding(int32_t height, int32_t width, int32_t window, int32_t stride, int32_t pad);

/* Uneven windows, strides and pads over a small image that the window fits. Sometimes it is dilated,
 * or has a pad as large as the window. */
Sliding draw_sliding(Generator *g);

/* Puts x, stride, pad and dilation. */
void put_sliding(Generator *g, const Sliding *sliding, int32_t batch, int32_t channels);

void generate_activation(Generator *g);
void generate_elementwise(Generator *g);
void generate_pooling(Generator *g);
void generate_normalization(Generator *g);
void generate_linear(Generator *g);
void generate_conversion(Generator *g);
void generate_reduction(Generator *g);
void generate_movement(Generator *g);

#endif
