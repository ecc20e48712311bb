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

/* Past what an index of 16 bits holds. */
#define LONG_AXIS 70001

#define MAIN_WEIGHT 4

typedef struct Combination Combination;

typedef struct {
    const assay_operator *op;
    int32_t types[SLOT_COUNT]; /* of each input and the output */
    bool is_float;             /* the first input's type */
    bool quantized;
    bool full;
    int32_t weight; /* how much the signature is used: 1, 2 or MAIN_WEIGHT */
    uint64_t key;
    uint64_t draws;
    GString *line; /* the keys of the case being built */
    GPtrArray *entries;
    const Combination *combination; /* the current row of combine(), or NULL */
    const char *placement; /* for the case being built: a level of `memory`, `misaligned` or NULL */
    const void *context;   /* for the function that combine() calls */
} Generator;

/* Adds keys to the case being built. */
void put(Generator *g, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Ends the case, which aims at `clauses`. It gets the types and a seed, and each quantized input
 * without a scale gets one that spans about the range of its float data, and a zero point. A share
 * of all cases get threads and misaligned tensors. */
void emit(Generator *g, const char *clauses);

/* The case being built as a whole line, for g_free. */
char *line_so_far(const Generator *g);

const char *slot_name(const Generator *g, int32_t slot);

static inline bool has_text(const Generator *g, const char *text) {
    return strstr(g->line->str, text) != NULL;
}

bool has_key(const Generator *g, int32_t slot, TensorKey key);

static inline bool is_operator(const Generator *g, const char *name) {
    return strcmp(g->op->name, name) == 0;
}

/* The row of a table whose first member is the name of the generator's operator. */
#define OPERATOR_ROW(g, table) operator_row(g, table, G_N_ELEMENTS(table), sizeof *(table))
const void *operator_row(const Generator *g, const void *table, size_t count, size_t size);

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

/* Puts T.scale and T.zero, if the slot's type is quantized. In a row whose `scales` are `round`,
 * the scale becomes a power of two, which makes ties. */
void put_quantization(Generator *g, int32_t slot, double scale, int32_t zero);

/* The same with a drawn zero point. */
void put_scale(Generator *g, int32_t slot, double scale);

/* The same with the zero point in the middle of the codes. */
void put_centered(Generator *g, int32_t slot, double scale);

/* Puts a clamp that cuts into results of about this magnitude. */
void put_clamp(Generator *g, double magnitude);

/* Puts data whose first input, x, has a mean far above its spread, within the type's precision. */
void put_offset(Generator *g);

/* Puts a scale and a zero point for a slot, each once or for every channel. */
void put_channels(Generator *g, int32_t slot, int32_t scales, int32_t zeros, int32_t only_zero);

/* The last step of emit(). Returns the clauses that its keys aim at, each after a space. */
const char *put_memory(Generator *g);

/* How many of something the suite has. */
static inline int32_t amount(const Generator *g, int32_t smoke, int32_t full) {
    return g->full ? full : smoke;
}

static inline bool is_main_signature(const Generator *g) {
    return g->weight == MAIN_WEIGHT;
}

/* Like amount(), but a half or a quarter of it, rounded up, for the less used signatures. */
static inline int32_t portion(const Generator *g, int32_t smoke, int32_t full) {
    return (amount(g, smoke, full) * g->weight + MAIN_WEIGHT - 1) / MAIN_WEIGHT;
}

/* The length after `length` on a vectorized axis. In `full` it is each one. In `smoke` it is a drawn
 * odd one, further on for a less used signature, or for a main one sometimes a power of two. */
int32_t next_length(Generator *g, int32_t length);

/* Like next_length(), but past two vectors of 64 bytes `full` steps by 7, which still meets every
 * remainder of the shorter vectors. */
static inline int32_t next_far_length(Generator *g, int32_t length) {
    return g->full && length > 130 ? length + 7 : next_length(g, length);
}

/* The longest axes that 8-bit indices, a device's local memory and 16-bit indices allow. */
enum {
    NO_LIMIT = 0,
    BYTE_LIMIT = 256,
    BLOCK_LIMIT = 4096,
    SHORT_LIMIT = 65536
};

/* Calls `add`, which must emit, with the lengths at which a kernel changes its path: whole vectors
 * at odd addresses, one element more, and lengths past a limit that threads cannot share equally.
 * `smoke` passes only its own limit, and `full` each up to its own. */
void edge_lengths(Generator *g, int32_t smoke, int32_t full,
                  void (*add)(Generator *g, int32_t length));

/* Puts scales at which results pass 2^15 before they saturate, where x alone sets their size. */
void put_overshoot(Generator *g);

/* The same, but beyond 2^15 and 2^16 on both sides, which a drawn zero point may not allow. */
void put_overshoot_both_ways(Generator *g);

/* The most channels that the cases on vector tails need. */
static inline int32_t most_channels(const Generator *g) {
    return amount(g, 130, LONGEST_TAIL / assay_type_size(g->types[0]));
}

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

/* The cells from the first of a window to its last. */
static inline int32_t sliding_reach(const Sliding *s, int32_t axis) {
    return s->dilation[axis] * (s->window[axis] - 1) + 1;
}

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

/* For `large`: convolutions whose unfolded input passes 2^31 bytes. */
void generate_linear_large(Generator *g);

/* Gives each tensor in turn padded rows, in one of the `sources`, and leaves the others dense. */
void generate_lone_strides(Generator *g, const GPtrArray *sources);

/* Spreads each tensor in turn, in some of the `sources`, past each limit of a 32-bit offset. */
void generate_large(Generator *g, const GPtrArray *sources);

#endif
