#include "vectors/case_json.h"

#include <float.h>
#include <math.h>

#include "assay/rounding.h"
#include "vectors/answer_key.h"
#include "vectors/policy.h"

json_t *words_json(const char *text) {
    json_t *list = json_array();
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
    for (char **word = words; *word; word++) {
        json_array_append_new(list, json_string(*word));
    }
    return list;
}

static json_t *field_value_json(const assay_field *field, double value) {
    if (field->choices) {
        return json_string(field->choices[(size_t)value]);
    }
    if (field->kind != ASSAY_FIELD_REAL) {
        return json_integer((json_int_t)value);
    }
    return isfinite(value) ? json_real(value) : json_string(number_text(value).text);
}

/* Takes a list, and returns its element if it has just one. */
static json_t *unwrapped(json_t *list) {
    json_t *value = json_incref(json_array_size(list) == 1 ? json_array_get(list, 0) : list);
    json_decref(list);
    return value;
}

/* What an empty list stands for on one axis of the first input. */
static int32_t usual_for_axis(const char *key, int32_t axis, int32_t rank) {
    return strcmp(key, "perm") == 0 ? rank - 1 - axis : strcmp(key, "axes") == 0 ? axis : 0;
}

static json_t *field_json(const Case *c, const assay_field *field) {
    json_t *list = json_array();
    const int32_t length = assay_field_length(field, c->params);
    const int32_t rank = case_tensor(c, 0)->rank;
    for (int32_t i = 0; i < (length ? length : rank); i++) {
        const double value =
            length ? assay_field_value(field, c->params, i) : usual_for_axis(field->key, i, rank);
        json_array_append_new(list, field_value_json(field, value));
    }
    return field->kind == ASSAY_FIELD_LIST ? list : unwrapped(list);
}

/* The sigma of LIN-5, CVT-6 and QUANT-2. */
static assay_multiplier multiplier_from_scales(const Case *c, int64_t channel) {
    const assay_tensor *x = case_tensor(c, 0);
    const assay_tensor *w = case_tensor(c, 1);
    const float x_scale = assay_type_is_quantized(x->type) ? x->quantization.scale : 1;
    const float w_scale = w->type == ASSAY_ABSENT ? 1 : assay_tensor_scale(w, channel);
    const float out_scale = c->problem.out.quantization.scale;
    const float sigma = x_scale * w_scale / out_scale;
    const double real = (double)x_scale * w_scale / out_scale;
    return assay_multiplier_of(isnormal(sigma) ? sigma : (float)CLAMP(real, FLT_MIN, FLT_MAX));
}

static int64_t scale_count(const assay_tensor *tensor) {
    const assay_quantization *q = &tensor->quantization;
    return q->channel_scales ? tensor->shape[q->channel_axis] : 1;
}

/* Gives the rescaling in fixed point and as a real, whichever of them the line gave. */
static void spell_out_rescale(const Case *c, json_t *params) {
    const assay_multiplier given = {
        (int32_t)json_integer_value(json_object_get(params, "multiplier")),
        (int32_t)json_integer_value(json_object_get(params, "shift"))};
    json_t *multipliers = json_array();
    json_t *shifts = json_array();
    json_t *sigmas = json_array();
    for (int64_t channel = 0; channel < scale_count(case_tensor(c, 1)); channel++) {
        const assay_multiplier fixed =
            given.multiplier ? given : multiplier_from_scales(c, channel);
        json_array_append_new(multipliers, json_integer(fixed.multiplier));
        json_array_append_new(shifts, json_integer(fixed.shift));
        json_array_append_new(sigmas, json_real(assay_multiplier_value(fixed)));
    }
    json_object_set_new(params, "multiplier", unwrapped(multipliers));
    json_object_set_new(params, "shift", unwrapped(shifts));
    json_object_set_new(params, "sigma", unwrapped(sigmas));
}

static json_t *params_json(const Case *c) {
    const assay_operator *op = c->traits.op;
    json_t *params = json_object();
    for (const assay_field *field = op->family->fields; field->key; field++) {
        const bool no_clamp = strcmp(field->key, "clamp") == 0 &&
                              assay_field_value(field, c->params, 0) == -INFINITY &&
                              assay_field_value(field, c->params, 1) == INFINITY;
        if (assay_operator_field(op, field->key) && !no_clamp) {
            json_object_set_new(params, field->key, field_json(c, field));
        }
    }
    if (json_integer_value(json_object_get(params, "global"))) {
        const int64_t *shape = case_tensor(c, 0)->shape;
        json_object_set_new(params, "window",
                            json_pack("[II]", (json_int_t)shape[1], (json_int_t)shape[2]));
    }
    if (json_object_get(params, "multiplier") && assay_type_is_quantized(c->problem.out.type)) {
        spell_out_rescale(c, params);
    }
    return params;
}

static json_t *tensor_json(const assay_tensor *tensor) {
    json_t *shape = json_array();
    for (int32_t axis = 0; axis < tensor->rank; axis++) {
        json_array_append_new(shape, json_integer(tensor->shape[axis]));
    }
    json_t *object =
        json_pack("{ss so}", "type", assay_format_of(tensor->type)->name, "shape", shape);
    if (!assay_type_is_quantized(tensor->type)) {
        return object;
    }
    const assay_quantization *q = &tensor->quantization;
    json_t *scales = json_array();
    json_t *zeros = json_array();
    for (int64_t i = 0; i < scale_count(tensor); i++) {
        json_array_append_new(scales, json_real(assay_tensor_scale(tensor, i)));
    }
    for (int64_t i = 0; i < (q->channel_zeros ? tensor->shape[q->channel_axis] : 1); i++) {
        json_array_append_new(zeros, json_integer(assay_tensor_zero(tensor, i)));
    }
    json_object_set_new(object, "scale", scales);
    json_object_set_new(object, "zero", zeros);
    if (q->channel_scales || q->channel_zeros) {
        json_object_set_new(object, "channel_axis", json_integer(q->channel_axis));
    }
    return object;
}

json_t *case_json(const Case *c) {
    json_t *tensors = json_object();
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (case_tensor(c, slot)->type != ASSAY_ABSENT) {
            json_object_set_new(tensors, case_tensor_name(c, slot),
                                tensor_json(case_tensor(c, slot)));
        }
    }
    g_autofree char *line = case_format(c);
    g_autofree char *text = printable(line, -1);
    g_autofree char *needs = capabilities_text(c->problem.needs);
    const bool keeps = (c->problem.needs & ASSAY_CAN_LARGER_OUT) &&
                       assay_tensor_count(&c->problem.out) > assay_tensor_count(case_tensor(c, 0));
    return json_pack("{ss ss ss so so so so*}", "case", text, "op", c->problem.op, "signature",
                     c->traits.signature, "needs", words_json(needs), "params", params_json(c),
                     "tensors", tensors, "prior", keeps ? json_integer(PRIOR_VALUE) : NULL);
}
