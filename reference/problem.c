/* Checking that the tensors and parameters of a problem fit its operator. */
#include <stdio.h>

#include "assay/words.h"
#include "reference/codes.h"

assay_problem assay_with_params(const assay_problem *problem, const assay_operator *op) {
    assay_problem filled = *problem;
    filled.params = problem->params ? problem->params : op->defaults;
    return filled;
}

static bool check_tensor(const char *name, const assay_tensor *tensor, uint32_t flags,
                         int32_t channel_axis, assay_error *error) {
    assay_error cause;
    if (!assay_tensor_check(tensor, &cause)) {
        return FAIL(error, "%s: %s", name, cause.message);
    }
    if (assay_tensor_components(tensor) > 1) {
        return FAIL(error, "%s: operators take elements of one component", name);
    }
    const assay_quantization *q = &tensor->quantization;
    if (!assay_type_is_quantized(tensor->type) || (!q->channel_scales && !q->channel_zeros)) {
        return true;
    }
    if (!(flags & ASSAY_ROLE_PER_CHANNEL)) {
        return FAIL(error, "%s takes one scale and one zero point, not one for each channel", name);
    }
    return q->channel_axis == channel_axis ||
           FAIL(error, "the channels of %s are on axis %" PRId32, name, channel_axis);
}

static bool check_input(const assay_problem *problem, const assay_role *role,
                        const assay_tensor *tensor, assay_error *error) {
    if (tensor->type == ASSAY_ABSENT) {
        return (role->flags & ASSAY_ROLE_OPTIONAL) ||
               FAIL(error, "%s needs the tensor %s", problem->op, role->name);
    }
    if (!check_tensor(role->name, tensor, role->flags, role->channel_axis, error)) {
        return false;
    }
    if (role->axes && (size_t)tensor->rank != strlen(role->axes)) {
        return FAIL(error, "%s of %s has the %zu axes %s, but its shape is %s", role->name,
                    problem->op, strlen(role->axes), role->axes, assay_shape_text(tensor).text);
    }
    const int32_t first = problem->in[0].type;
    const int32_t bias_type = assay_type_is_quantized(first) ? ASSAY_S32 : first;
    if ((role->flags & ASSAY_ROLE_BIAS) && tensor->type != bias_type) {
        return FAIL(error, "%s is %s beside an input of %s, not %s", role->name,
                    assay_format_of(bias_type)->name, assay_format_of(first)->name,
                    assay_format_of(tensor->type)->name);
    }
    return true;
}

/* Checks all but `out`. Returns the operator, and the problem with its parameters filled in. */
static const assay_operator *check_inputs(const assay_problem *given, assay_problem *problem,
                                          assay_error *error) {
    const assay_operator *op = given ? assay_operator_named(given->op) : NULL;
    if (!op) {
        assay_set_error(error, "no operator is named '%s'", given && given->op ? given->op : "");
        return NULL;
    }
    *problem = assay_with_params(given, op);
    const assay_role *role = op->inputs;
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        const bool valid = role->name ? check_input(problem, role++, &problem->in[i], error)
                                      : problem->in[i].type == ASSAY_ABSENT ||
                                            FAIL(error, "%s has no input %" PRId32, op->name, i);
        if (!valid) {
            return NULL;
        }
    }
    return assay_check_fields(op, problem->params, error) ? op : NULL;
}

static void write_signature(const assay_operator *op, const assay_problem *problem,
                            int32_t out_type, char *signature) {
    const char *out_name = assay_format_of(out_type)->name;
    bool uniform = true;
    size_t length = 0;
    for (int32_t i = 0; op->inputs[i].name; i++) {
        const int32_t type = problem->in[i].type;
        if (type != ASSAY_ABSENT && !(op->inputs[i].flags & ASSAY_ROLE_BIAS)) {
            uniform = uniform && type == out_type;
            length += (size_t)snprintf(signature + length, ASSAY_NAME_SIZE - length, "%s%s",
                                       length ? "," : "", assay_format_of(type)->name);
        }
    }
    length = uniform ? 0 : length;
    snprintf(signature + length, ASSAY_NAME_SIZE - length, "%s%s", uniform ? "" : "->", out_name);
}

/* The output type of the first signature that fits the inputs, or else the first input's type. */
static int32_t default_out_type(const assay_operator *op, const assay_problem *problem) {
    for (const char *word = op->signatures; *word; word += strspn(word, " ")) {
        char listed[ASSAY_NAME_SIZE];
        char candidate[ASSAY_NAME_SIZE];
        const size_t length = strcspn(word, " ");
        snprintf(listed, sizeof listed, "%.*s", (int)length, word);
        const char *arrow = strchr(listed, '>');
        const int32_t type = assay_type_named(arrow ? arrow + 1 : listed);
        write_signature(op, problem, type, candidate);
        if (strcmp(candidate, listed) == 0) {
            return type;
        }
        word += length;
    }
    return problem->in[0].type;
}

/* Checks the signature, and makes the dense output that the shape rule gives. */
static bool derive_out(const assay_operator *op, const assay_problem *problem, char *signature,
                       assay_tensor *out, assay_error *error) {
    write_signature(op, problem, problem->out.type, signature);
    if (!assay_has_word(op->signatures, signature)) {
        return FAIL(error, "%s has no signature %s; it has %s", op->name, signature,
                    op->signatures);
    }
    assay_tensor derived = {0};
    assay_error cause;
    if (!op->method->shape(problem, &derived, error)) {
        return false;
    }
    return assay_tensor_init(out, problem->out.type, derived.rank, derived.shape, problem->out.data,
                             &cause) ||
           FAIL(error, "out: %s", cause.message);
}

bool assay_problem_complete(assay_problem *problem, assay_error *error) {
    assay_problem filled;
    const assay_operator *op = check_inputs(problem, &filled, error);
    if (!op) {
        return false;
    }
    if (filled.out.type == ASSAY_ABSENT) {
        filled.out.type = default_out_type(op, &filled);
    }
    assay_traits traits;
    assay_tensor dense;
    if (!derive_out(op, &filled, traits.signature, &dense, error)) {
        return false;
    }
    if (filled.out.rank == 0) {
        dense.quantization = filled.out.quantization;
        filled.out = dense;
    }
    if (assay_type_is_quantized(filled.out.type) && filled.out.quantization.scale == 0) {
        filled.out.quantization = op->method->quantization ? op->method->quantization(op, &filled)
                                                           : filled.in[0].quantization;
    }
    if (!assay_problem_check(&filled, &traits, error)) {
        return false;
    }
    problem->out = filled.out;
    return true;
}

static bool same_shape(const assay_tensor *a, const assay_tensor *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, (size_t)a->rank * sizeof(int64_t)) == 0;
}

bool assay_problem_check(const assay_problem *problem, assay_traits *traits, assay_error *error) {
    assay_problem filled;
    assay_traits found = {.op = check_inputs(problem, &filled, error), .terms = 1};
    assay_tensor dense;
    if (!found.op || !check_tensor("out", &filled.out, 0, 0, error) ||
        !derive_out(found.op, &filled, found.signature, &dense, error)) {
        return false;
    }
    if (!same_shape(&filled.out, &dense)) {
        return FAIL(error, "out has the shape %s, not %s", assay_shape_text(&dense).text,
                    assay_shape_text(&filled.out).text);
    }
    found.may_run_in_place = found.op->method->in_place && same_shape(&filled.in[0], &dense) &&
                             assay_type_size(filled.in[0].type) == assay_type_size(dense.type);
    for (int32_t i = 0; i < ASSAY_MAX_INPUTS; i++) {
        const assay_quantization *q = &filled.in[i].quantization;
        if (assay_type_is_quantized(filled.in[i].type) && (q->channel_scales || q->channel_zeros)) {
            found.needs |= ASSAY_CAN_PER_CHANNEL;
        }
    }
    if (found.op->method->describe) {
        found.op->method->describe(&filled, &found);
    }
    const assay_field *clamp = assay_operator_field(found.op, "clamp");
    if (clamp) {
        found.needs |= assay_one_value_need(&filled.out, assay_field_value(clamp, filled.params, 0),
                                            assay_field_value(clamp, filled.params, 1));
    }
    found.work = found.op->method->shares_terms ? 1 : found.terms;
    if (traits) {
        *traits = found;
    }
    return true;
}
