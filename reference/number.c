#include "assay/number.h"

#include "reference/formats.h"

static const assay_format formats[ASSAY_TYPE_COUNT] = {
    [ASSAY_ABSENT] = {"absent", 0, 0, 0, 0},
    [ASSAY_F32] = BINARY32,
    [ASSAY_F16] = {"f16", -65504, 65504, 0x1p-11, 0x1p-14},
    [ASSAY_BF16] = {"bf16", -0x1.fep127, 0x1.fep127, 0x1p-8, 0x1p-126},
    [ASSAY_U8] = {"u8", 0, UINT8_MAX, 0, 0},
    [ASSAY_S8] = {"s8", INT8_MIN, INT8_MAX, 0, 0},
    [ASSAY_S16] = {"s16", INT16_MIN, INT16_MAX, 0, 0},
    [ASSAY_S32] = {"s32", INT32_MIN, INT32_MAX, 0, 0},
    [ASSAY_QU8] = {"qu8", 0, UINT8_MAX, 0, 0},
    [ASSAY_QS8] = {"qs8", INT8_MIN, INT8_MAX, 0, 0},
    [ASSAY_QS16] = {"qs16", INT16_MIN, INT16_MAX, 0, 0},
};

const assay_format *assay_format_of(int32_t type) {
    return &formats[assay_type_is_valid(type) ? type : ASSAY_ABSENT];
}

int32_t assay_type_named(const char *name) {
    for (int32_t type = ASSAY_F32; name && type < ASSAY_TYPE_COUNT; type++) {
        if (strcmp(formats[type].name, name) == 0) {
            return type;
        }
    }
    return ASSAY_ABSENT;
}

double assay_ulp(int32_t type, double value) {
    return ulp_of(assay_format_of(type), value);
}

double assay_round_to(int32_t type, double value) {
    return round_to(assay_format_of(type), value);
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double from_f16(uint16_t bits) {
    const uint32_t rest = (uint32_t)(bits & 0x7fff) << 13;
    const float normal = float_of(rest + ((127 - 15) << 23));
    /* Read with the least normal exponent, a subnormal is too large by its hidden bit. */
    const float subnormal = 2 * normal - 0x1p-14F;
    const float finite = normal < 0x1p-14F ? subnormal : normal;
    const float special = normal > 0x1p16F ? NAN : INFINITY;
    return copysignf(normal < 0x1p16F ? finite : special, float_of((uint32_t)bits << 16));
}

/* The value is already one of the type's. */
static uint16_t to_f16(double value) {
    const double magnitude = fabs(value);
    const uint16_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) {
        return isnan(value) ? 0x7e00 : sign | 0x7c00;
    }
    if (magnitude < formats[ASSAY_F16].min_normal) {
        return sign | (uint16_t)(magnitude * 0x1p24);
    }
    return sign | (uint16_t)((bits_of(magnitude) >> 42) - ((1023 - 15) << 10));
}

static double from_bf16(uint16_t bits) {
    return float_of((uint32_t)bits << 16);
}

static uint16_t to_bf16(double value) {
    const float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return isnan(value) ? 0x7fc0 : (uint16_t)(bits >> 16);
}

/* Each type's storage, and the conversions from it and to it. */
#define EACH_STORAGE(CASE)                                                                         \
    CASE(ASSAY_F32, float, (double), (float))                                                      \
    CASE(ASSAY_F16, uint16_t, from_f16, to_f16)                                                    \
    CASE(ASSAY_BF16, uint16_t, from_bf16, to_bf16)                                                 \
    CASE(ASSAY_U8, uint8_t, (double), (uint8_t))                                                   \
    CASE(ASSAY_S8, int8_t, (double), (int8_t))                                                     \
    CASE(ASSAY_S16, int16_t, (double), (int16_t))                                                  \
    CASE(ASSAY_S32, int32_t, (double), (int32_t))                                                  \
    CASE(ASSAY_QU8, uint8_t, (double), (uint8_t))                                                  \
    CASE(ASSAY_QS8, int8_t, (double), (int8_t))                                                    \
    CASE(ASSAY_QS16, int16_t, (double), (int16_t))

/* A loop over the elements' bytes. With the stride as a constant, it becomes vector code. */
#define EACH_ELEMENT(storage, body)                                                                \
    if (stride == (int64_t)sizeof(storage)) {                                                      \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const int64_t offset = i * (int64_t)sizeof(storage);                                   \
            body                                                                                   \
        }                                                                                          \
    } else {                                                                                       \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const int64_t offset = i * stride;                                                     \
            body                                                                                   \
        }                                                                                          \
    }

#define LOAD(name, storage, decode, encode)                                                        \
    case name:                                                                                     \
        EACH_ELEMENT(storage, {                                                                    \
            storage element;                                                                       \
            memcpy(&element, (const char *)elements + offset, sizeof element);                     \
            values[i] = decode(element);                                                           \
        })                                                                                         \
        break;

#define STORE(name, storage, decode, encode)                                                       \
    case name:                                                                                     \
        EACH_ELEMENT(storage, {                                                                    \
            const storage element = encode(round_to(&formats[name], values[i]));                   \
            memcpy((char *)elements + offset, &element, sizeof element);                           \
        })                                                                                         \
        break;

void assay_load(int32_t type, const void *elements, int64_t stride, int64_t count, double *values) {
    switch (type) {
        EACH_STORAGE(LOAD)
    default:
        break;
    }
}

void assay_store(int32_t type, void *elements, int64_t stride, int64_t count,
                 const double *values) {
    switch (type) {
        EACH_STORAGE(STORE)
    default:
        break;
    }
}
