/* Reading and writing parameter structs through their schemas. */
#include "assay/words.h"
#include "reference/method.h"

const assay_field *assay_operator_field(const assay_operator *op, const char *key) {
    if (!op || !key || !assay_has_word(op->keys, key)) {
        return NULL;
    }
    const assay_field *field = op->family->fields;
    while (field->key && strcmp(field->key, key) != 0) {
        field++;
    }
    return field->key ? field : NULL;
}

static int32_t storage_type(const assay_field *field) {
    return field->kind == ASSAY_FIELD_REAL ? ASSAY_F32 : ASSAY_S32;
}

/* A list's values come after its length. */
static int32_t values_offset(const assay_field *field) {
    return field->offset + (field->kind == ASSAY_FIELD_LIST ? 4 : 0);
}

int32_t assay_field_length(const assay_field *field, const void *params) {
    if (!field || !params) {
        return 0;
    }
    int32_t length = field->count;
    if (field->kind == ASSAY_FIELD_LIST) {
        memcpy(&length, (const char *)params + field->offset, sizeof length);
    }
    return length;
}

double assay_field_value(const assay_field *field, const void *params, int32_t position) {
    double value = NAN;
    if (position >= 0 && position < assay_field_length(field, params) && position < field->count) {
        assay_load(storage_type(field),
                   (const char *)params + values_offset(field) + INT64_C(4) * position, 0, 1,
                   &value);
    }
    return value;
}

static bool check_length(const assay_field *field, int32_t length, assay_error *error) {
    const bool is_list = field->kind == ASSAY_FIELD_LIST;
    if (is_list ? length < 0 || length > field->count : length != field->count) {
        return FAIL(error, "%s takes %s%" PRId32 " value%s, not %" PRId32 " (%s)", field->key,
                    is_list ? "up to " : "", field->count, field->count == 1 ? "" : "s", length,
                    field->help);
    }
    return true;
}

static bool check_value(const assay_field *field, double value, assay_error *error) {
    if (!(value >= field->lowest && value <= field->highest)) {
        return FAIL(error, "%s is from %.10g to %.10g, not %.10g", field->key, field->lowest,
                    field->highest, value);
    }
    if (field->kind != ASSAY_FIELD_REAL && value != floor(value)) {
        return FAIL(error, "%s is a whole number, not %g", field->key, value);
    }
    return true;
}

bool assay_field_assign(const assay_field *field, void *params, const double *values,
                        int32_t length, assay_error *error) {
    if (!field || !params || !values) {
        return FAIL(error, "the field, the parameters or the values are NULL");
    }
    bool valid = check_length(field, length, error);
    for (int32_t i = 0; valid && i < length; i++) {
        valid = check_value(field, values[i], error);
    }
    if (!valid) {
        return false;
    }
    if (field->kind == ASSAY_FIELD_LIST) {
        memcpy((char *)params + field->offset, &length, sizeof length);
    }
    assay_store(storage_type(field), (char *)params + values_offset(field), 4, length, values);
    return true;
}

bool assay_check_fields(const assay_operator *op, const void *params, assay_error *error) {
    for (const assay_field *field = op->family->fields; field->key; field++) {
        if (!assay_has_word(op->keys, field->key)) {
            continue;
        }
        const int32_t length = assay_field_length(field, params);
        bool valid = check_length(field, length, error);
        for (int32_t i = 0; valid && i < length; i++) {
            valid = check_value(field, assay_field_value(field, params, i), error);
        }
        if (!valid) {
            return false;
        }
    }
    const assay_field *clamp = assay_operator_field(op, "clamp");
    if (clamp && assay_field_value(clamp, params, 0) > assay_field_value(clamp, params, 1)) {
        return FAIL(error, "clamp is LO,HI, but %g is above %g",
                    assay_field_value(clamp, params, 0), assay_field_value(clamp, params, 1));
    }
    return true;
}
