/* The plug-in. `fault=NAME` serves a planted fault, `control=NAME` the same kernel without it, and
 * `honest=NAME` a correct implementation. */
#include <string.h>

#include "conformance/faults/fault.h"
#include "conformance/faults/honest.h"

static const assay_kernel *tables[2];

static const char *serve_honest(const char *name) {
    for (const Honest *honest = honest_implementations; honest->name; honest++) {
        if (strcmp(honest->name, name) == 0) {
            tables[0] = honest->kernels;
            return NULL;
        }
    }
    return "there is no such honest implementation";
}

static const char *open_faults(const assay_option *options, assay_identity *identity) {
    static assay_kernel kernels[2];
    (void)identity;
    if (!options[0].key || options[1].key) {
        return "give one of fault=NAME, control=NAME and honest=NAME";
    }
    if (strcmp(options->key, "honest") == 0) {
        return serve_honest(options->value);
    }
    const Fault *fault = fault_named(options->value);
    if (!fault) {
        return "there is no such fault";
    }
    kernels[0] = fault_kernel(fault, strcmp(options->key, "fault") == 0);
    tables[0] = kernels;
    return NULL;
}

const assay_backend assay_backend_table = {
    .abi = ASSAY_BACKEND_ABI,
    .name = "faults",
    .tables = tables,
    .option_keys = "fault control honest",
    .open = open_faults,
};
