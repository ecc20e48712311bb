#include "vectors/data.h"

#include <glib.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vectors/parallel.h"
#include "vectors/random.h"

/* The same loops for wider vectors, which give the same bytes. */
#if defined(__x86_64__) && __GNUC__ >= 12
#define WIDE __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define WIDE
#endif

/* One element being drawn. Kinds take their choices from the low bits and their magnitudes from the
 * high bits, and use no transcendental function, whose result could differ between platforms. */
typedef struct {
    const DataSource *source;
    const assay_format *format;
    bool is_float;
    uint64_t key;
    int64_t index;
    uint64_t bits;
} Draw;

static double between(const Draw *draw, double lo, double hi) {
    return draw->is_float ? lo + random_fraction(draw->bits) * (hi - lo)
                          : (double)random_between(draw->bits, (int64_t)lo, (int64_t)hi);
}

/* The stored value of real 0. */
static double zero(const Draw *draw) {
    const assay_tensor *tensor = draw->source->tensor;
    int64_t at[ASSAY_MAX_RANK] = {0};
    if (tensor->quantization.channel_zeros) {
        assay_tensor_coordinates(tensor, draw->index, at);
    }
    return assay_tensor_zero(tensor, at[tensor->quantization.channel_axis]);
}

/* Negative half the time, unless the range has nothing below real 0. */
static double with_sign(const Draw *draw, double magnitude) {
    return (draw->bits & 1) && draw->source->range[0] < zero(draw) ? -magnitude : magnitude;
}

/* True for about `count` of the elements that one output depends on, but at most for half. */
static bool is_rare(const Draw *draw, double count) {
    const double share = MIN(0.5, count / (double)draw->source->terms);
    return random_fraction(random_bits(draw->bits, 0)) < share;
}

static double uniform(const Draw *draw) {
    return between(draw, draw->source->range[0], draw->source->range[1]);
}

/* Never 0, so that each dropped term shows. */
static double exact(const Draw *draw) {
    const double step = with_sign(draw, (double)random_between(draw->bits, 1, 4));
    return zero(draw) + (zero(draw) + step > draw->format->highest ? -step : step);
}

static double sparse(const Draw *draw) {
    return draw->source->position > 0 || is_rare(draw, 4) ? uniform(draw) : zero(draw);
}

static double positive(const Draw *draw) {
    const double *range = draw->source->range;
    return between(draw, MIN(MAX(zero(draw), range[0]), range[1]), range[1]);
}

static double negative(const Draw *draw) {
    const double *range = draw->source->range;
    const double below_zero = zero(draw) - (draw->is_float ? 0 : 1);
    return between(draw, range[0], MAX(MIN(below_zero, range[1]), range[0]));
}

/* A mean of about 7,000 standard deviations. */
static double offset(const Draw *draw) {
    if (draw->source->position > 0) {
        return uniform(draw);
    }
    const double top = draw->source->range[1];
    return draw->is_float ? between(draw, 4095, 4097) : between(draw, top - 3, top);
}

static double constant(const Draw *draw) {
    const assay_tensor *tensor = draw->source->tensor;
    Draw row = *draw;
    row.bits = random_bits(draw->key, (uint64_t)(draw->index / tensor->shape[tensor->rank - 1]));
    return uniform(&row);
}

/* Each row has one value far above the rest: in turn its last, its first, one near the end, and any. */
static double peaks(const Draw *draw) {
    const assay_tensor *tensor = draw->source->tensor;
    const int64_t length = tensor->shape[tensor->rank - 1];
    const int64_t row = draw->index / length;
    const uint64_t bits = random_bits(~draw->key, (uint64_t)row);
    const int64_t places[] = {length - 1, 0, random_between(bits, MAX(0, length - 16), length - 1),
                              random_between(bits, 0, length - 1)};
    const double *range = draw->source->range;
    const double quarter = (range[1] - range[0]) / 4;
    return draw->index % length == places[row % 4] ? between(draw, range[1] - quarter, range[1])
                                                   : between(draw, range[0], range[0] + quarter);
}

/* As under an attention mask: some of each row, at either end, is as low as can be. */
static double masked(const Draw *draw) {
    const assay_tensor *tensor = draw->source->tensor;
    const int64_t length = tensor->shape[tensor->rank - 1];
    const uint64_t bits = random_bits(~draw->key, (uint64_t)(draw->index / length));
    const int64_t place = bits & 1 ? draw->index % length : length - 1 - draw->index % length;
    if (draw->source->position > 0 || place < random_between(bits, 0, length)) {
        return uniform(draw);
    }
    return draw->is_float && (bits & 2) ? -INFINITY : draw->format->lowest;
}

/* The extremes of an s32 bias would overflow every sum. */
static double highest(const Draw *draw) {
    return draw->source->is_bias ? uniform(draw) : draw->format->highest;
}

static double lowest(const Draw *draw) {
    return draw->source->is_bias ? uniform(draw) : draw->format->lowest;
}

static double extremes(const Draw *draw) {
    const double least = draw->is_float ? draw->format->min_normal : 1;
    switch (draw->bits >> 1 & 7) {
    case 0:
        return zero(draw) + with_sign(draw, least);
    case 1:
        return draw->is_float ? with_sign(draw, 1) : zero(draw);
    default:
        return draw->bits & 1 ? lowest(draw) : highest(draw);
    }
}

static double ties(const Draw *draw) {
    const double whole = (double)random_between(draw->bits, 0, 140);
    return draw->is_float ? with_sign(draw, whole + 0.5) : uniform(draw);
}

/* Each exponent in turn, so that a few hundred elements cover them all. */
static double binades(const Draw *draw) {
    const int least = draw->is_float ? ilogb(draw->format->min_normal) : 0;
    const int count = ilogb(draw->format->highest) - least + 1;
    const uint64_t turn = draw->source->position ? draw->bits >> 1 : (uint64_t)draw->index;
    const double magnitude =
        ldexp(1 + random_fraction(draw->bits), least + (int)(turn % (uint64_t)count));
    return zero(draw) + with_sign(draw, MIN(magnitude, draw->format->highest));
}

static double subnormal(const Draw *draw) {
    if (!draw->is_float || (draw->source->position > 0 && (draw->bits & 2))) {
        return uniform(draw);
    }
    return with_sign(draw, 2 * draw->format->min_normal * random_fraction(draw->bits));
}

static double special(const Draw *draw) {
    if (!is_rare(draw, 0.3)) {
        return uniform(draw);
    }
    if (!draw->is_float) {
        return extremes(draw);
    }
    const double smallest = 2 * draw->format->unit * draw->format->min_normal;
    const double values[] = {0, smallest, draw->format->highest, INFINITY, INFINITY, NAN};
    const double value = values[(draw->bits >> 1 & 0xff) % G_N_ELEMENTS(values)];
    return draw->bits & 1 ? -value : value;
}

WIDE static void store_patterns(int32_t type, uint32_t first, int64_t count, void *elements) {
    const int32_t size = assay_type_size(type);
    for (int64_t i = 0; i < count; i++) {
        const uint32_t word = first + (uint32_t)i;
        const uint16_t half = (uint16_t)word;
        if (size == 1) {
            ((uint8_t *)elements)[i] = (uint8_t)word;
        } else if (size == 2) {
            memcpy((char *)elements + 2 * i, &half, 2);
        } else {
            memcpy((char *)elements + 4 * i, &word, 4);
        }
    }
}

double pattern_value(int32_t type, uint32_t pattern) {
    uint32_t element;
    double value;
    store_patterns(type, pattern, 1, &element);
    assay_load(type, &element, 0, 1, &value);
    return value;
}

/* Every bit pattern in turn. The second input slips by one each time round, which meets every pair
 * of 8-bit values in 65,536 elements. 32-bit patterns are spread over their whole range. */
static double all(const Draw *draw) {
    const int32_t type = draw->source->tensor->type;
    const uint64_t index = (uint64_t)draw->index;
    const uint32_t turn = (uint32_t)(index + (draw->source->position ? index >> 8 : 0));
    const uint32_t step = assay_type_size(type) == 4 ? UINT32_C(0x9e3779b9) : 1;
    return draw->source->is_bias ? uniform(draw) : pattern_value(type, turn * step);
}

/* On the midpoint between two neighbours in a shorter format, or the next value to either side. */
static double midpoints(const Draw *draw) {
    const int32_t type = draw->source->tensor->type;
    const uint64_t more = random_bits(draw->bits, 0);
    /* One bit more than bf16, f16 and f32 have, or as few as subnormals and integers keep. */
    const int lengths[] = {9, 12, draw->is_float ? 12 : 25, 1 + (int)(more % 12)};
    const int length = lengths[draw->bits >> 1 & 3];
    const bool within_f16 = draw->bits >> 3 & 3;
    const int least = !draw->is_float ? 0 : within_f16 ? -26 : ilogb(draw->format->min_normal) - 8;
    const int most = draw->is_float && within_f16 ? 15 : ilogb(draw->format->highest);
    const int exponent = (int)random_between(more, least, most);
    const double odd = 2 * floor(ldexp(1 + random_fraction(draw->bits), length - 2)) + 1;
    const double middle = ldexp(odd, exponent - length + 1);
    const double nudges[] = {0, 0, assay_ulp(type, middle), -assay_ulp(type, nextafter(middle, 0))};
    const double magnitude = middle + nudges[draw->bits >> 5 & 3];
    return zero(draw) + with_sign(draw, MIN(magnitude, draw->format->highest));
}

#define EACH_KIND(KIND)                                                                            \
    KIND(uniform), KIND(exact), KIND(sparse), KIND(positive), KIND(negative), KIND(offset),        \
        KIND(constant), KIND(highest), KIND(lowest), KIND(extremes), KIND(ties), KIND(binades),    \
        KIND(subnormal), KIND(special), KIND(all), KIND(midpoints), KIND(peaks), KIND(masked)

const char *const *data_kind_names(void) {
    static const char *const names[] = {EACH_KIND(G_STRINGIFY), "patterns", NULL};
    return names;
}

static inline void draw_each(double (*kind)(const Draw *), Draw draw, int64_t count,
                             double *restrict values) {
    for (int64_t i = 0; i < count; i++, draw.index++) {
        draw.bits = random_bits(draw.key, (uint64_t)draw.index);
        values[i] = kind(&draw);
    }
}

/* Large cases mostly have this kind, and the loop vectorizes once it is known. */
WIDE static void draw_uniform(Draw draw, int64_t count, double *restrict values) {
    draw_each(uniform, draw, count, values);
}

void data_fill(const DataSource *source, int64_t first, int64_t count) {
    static double (*const kinds[])(const Draw *) = {EACH_KIND()};
    const assay_tensor *tensor = source->tensor;
    if (source->kind == G_N_ELEMENTS(kinds)) {
        /* `patterns` are stored as bits, since a conversion would quiet the signalling NaNs. */
        store_patterns(tensor->type, (uint32_t)(source->seed + (uint64_t)first), count,
                       (char *)tensor->data + first * assay_type_size(tensor->type));
        return;
    }
    const Draw draw = {
        .source = source,
        .format = assay_format_of(tensor->type),
        .is_float = assay_type_is_float(tensor->type),
        .key = random_bits(random_bits(source->seed, 0), (uint64_t)source->position),
        .index = first,
    };
    double values[BLOCK_ELEMENTS];
    if (kinds[source->kind] == uniform) {
        draw_uniform(draw, count, values);
    } else {
        draw_each(kinds[source->kind], draw, count, values);
    }
    assay_tensor_write(tensor, first, count, values, NULL);
}

void *data_allocate(size_t size) {
    char *memory = g_try_malloc(size);
    /* Huge pages are ten times cheaper to touch, and to lend to a pipe. */
    const size_t huge = (size_t)1 << 21;
    if (memory && size >= huge) {
        const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise(memory - offset, size + offset, MADV_HUGEPAGE);
    }
    return memory;
}
