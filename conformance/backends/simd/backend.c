/* The plug-in's entry point, which chooses an instruction set. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "conformance/backends/simd/families.h"

#define LIST_TABLE(family, isa) TABLE_NAME(family, isa),
#define TABLES(isa)                                                                                \
    { EACH_FAMILY(LIST_TABLE, isa) NULL }
#define ONE(family, isa) 1,
#define FAMILY_COUNT sizeof((char[]){EACH_FAMILY(ONE, )})

typedef struct {
    const char *name;
    const char *alias;
    bool (*is_present)(void);
    const assay_kernel *tables[FAMILY_COUNT + 1];
} Isa;

static bool always(void) {
    return true;
}

EACH_FAMILY(DECLARE_TABLE, baseline)

#if defined(__x86_64__)
#include <cpuid.h>

EACH_FAMILY(DECLARE_TABLE, sse41)
EACH_FAMILY(DECLARE_TABLE, avx2)
EACH_FAMILY(DECLARE_TABLE, avx512)

static bool has_sse41(void) {
    return __builtin_cpu_supports("sse4.1");
}

/* Clang 14 has no name for F16C in __builtin_cpu_supports. */
static bool has_avx2(void) {
    unsigned int words[4] = {0};
    __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]);
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (words[2] & bit_F16C);
}

static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#elif defined(__aarch64__)
EACH_FAMILY(DECLARE_TABLE, neon)
#elif defined(__ARM_PCS_VFP)
#include <sys/auxv.h>

EACH_FAMILY(DECLARE_TABLE, neon)

static bool has_neon(void) {
    return getauxval(AT_HWCAP) & HWCAP_ARM_NEON;
}
#endif

/* The best comes first. */
static const Isa isas[] = {
#if defined(__x86_64__)
    {"avx512", "avx-512", has_avx512, TABLES(avx512)},
    {"avx2", NULL, has_avx2, TABLES(avx2)},
    {"sse4.1", "sse41", has_sse41, TABLES(sse41)},
#elif defined(__aarch64__)
    {"neon", NULL, always, TABLES(neon)},
#elif defined(__ARM_PCS_VFP)
    {"neon", NULL, has_neon, TABLES(neon)},
#endif
    {"baseline", NULL, always, TABLES(baseline)},
};

static const assay_kernel *chosen_tables[FAMILY_COUNT + 1];

static bool is_named(const Isa *isa, const char *name) {
    return strcasecmp(name, isa->name) == 0 || (isa->alias && strcasecmp(name, isa->alias) == 0);
}

static const char *refusal(const char *wanted) {
    static char message[200];
    snprintf(message, sizeof message,
             "isa '%.40s' is not an instruction set of this processor, which has:", wanted);
    for (size_t i = 0; i < ASSAY_COUNT_OF(isas); i++) {
        if (isas[i].is_present()) {
            const size_t length = strlen(message);
            snprintf(message + length, sizeof message - length, " %s", isas[i].name);
        }
    }
    return message;
}

static const char *open_simd(const assay_option *options, assay_identity *identity) {
    const char *wanted = options->key ? options->value : NULL;
    if (wanted && options[1].key) {
        return "isa is given more than once";
    }
    for (size_t i = 0; i < ASSAY_COUNT_OF(isas); i++) {
        if (isas[i].is_present() && (!wanted || is_named(&isas[i], wanted))) {
            memcpy(chosen_tables, isas[i].tables, sizeof chosen_tables);
            *identity = (assay_identity){.version = ASSAY_SPEC_VERSION, .device = isas[i].name};
            return NULL;
        }
    }
    return refusal(wanted);
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "simd",
    .tables = chosen_tables,
    .option_keys = "isa",
    .open = open_simd,
};
