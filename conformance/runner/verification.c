#include "conformance/runner/verification.h"

#include <fcntl.h>
#include <math.h>

#include "conformance/runner/pattern.h"
#include "vectors/files.h"
#include "vectors/listed_case.h"
#include "vectors/policy.h"

#define LONGEST_REASON 4096

/* What a record says of its case is what the manifest says, which outlasts today's parser. */
static json_t *listed_record(const ListedCase *listed) {
    g_autofree char *needs = names_text(listed->needs);
    g_autofree char *aims = names_text(listed->clauses);
    int64_t size = assay_tensor_count(&listed->out.tensor);
    for (int32_t i = 0; i < listed->input_count; i++) {
        size += assay_tensor_count(&listed->inputs[i].tensor);
    }
    json_t *record = json_pack("{ss ss ss sI}", "id", listed->id, "op", listed->op, "signature",
                               listed->signature, "size", (json_int_t)size);
    record_set_text(record, "case", listed->line);
    record_set_text(record, "needs", needs);
    record_set_text(record, "aims", aims);
    return record;
}

/* The type itself, or one that NumPy gives unasked and that hides no error. */
static bool may_stand_for(const ArrayFile *actual, int32_t type) {
    if (array_has_type(actual, type)) {
        return true;
    }
    if (actual->kind == 'f') {
        return actual->size == 8 || (actual->size == 4 && type == ASSAY_BF16);
    }
    return actual->kind == 'b'
               ? type == ASSAY_U8
               : actual->kind == 'i' && actual->size == 8 && !assay_type_is_float(type);
}

static bool is_own_file(int bundle, const ListedCase *listed, const struct stat *output) {
    for (int32_t part = 0; part < ANSWER_COUNT && listed->answers[part]; part++) {
        struct stat own;
        if (fstatat(bundle, listed->answers[part], &own, AT_SYMLINK_NOFOLLOW) == 0 &&
            own.st_dev == output->st_dev && own.st_ino == output->st_ino) {
            return true;
        }
    }
    return false;
}

static ArrayFile *open_output(const Verification *verification, const ListedCase *listed,
                              GError **error) {
    const assay_tensor *out = &listed->out.tensor;
    g_autofree char *name = g_strconcat(listed->id, ".npy", NULL);
    struct stat status;
    g_autoptr(GBytes) bytes = read_inside(verification->outputs, name, &status, error);
    g_autoptr(ArrayFile) actual = bytes ? array_parse(bytes, name, out->type, NULL, error) : NULL;
    const bool fits = actual &&
                      (same_shape(&actual->view, out) ||
                       REJECT(error, "%s has the shape %s, but the output has %s", name,
                              shape_text(&actual->view).text, shape_text(out).text)) &&
                      (may_stand_for(actual, out->type) ||
                       REJECT(error, "%s has the type %s, but the output has %s", name,
                              array_type_text(actual).text, assay_format_of(out->type)->name)) &&
                      (!is_own_file(verification->bundle, listed, &status) ||
                       REJECT(error, "%s is a link to one of the bundle's own answers", name));
    return fits ? g_steal_pointer(&actual) : NULL;
}

static void record_declined(json_t *record, GBytes *file) {
    const gsize size = MIN(g_bytes_get_size(file), LONGEST_REASON);
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(file, NULL) : "", size);
    g_auto(GStrv) lines = g_strsplit_set(skip_byte_order_mark(text), "\r\n", -1);
    g_autoptr(GString) reason = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line)) {
            g_string_append_printf(reason, "%s%s", reason->len ? " " : "", *line);
        }
    }
    record_unsupported(record, reason->len ? reason->str : "no reason was given");
}

/* Returns an output that can be judged, or else gives the record its verdict. */
static ArrayFile *find_output(const Verification *verification, const ListedCase *listed,
                              json_t *record) {
    g_autofree char *name = g_strconcat(listed->id, ".unsupported", NULL);
    g_autoptr(GError) no_output = NULL;
    g_autoptr(GError) no_reason = NULL;
    g_autoptr(ArrayFile) actual = open_output(verification, listed, &no_output);
    g_autoptr(GBytes) reason = read_inside(verification->outputs, name, NULL, &no_reason);
    if (is_missing_file(no_output) && is_missing_file(no_reason)) {
        record_failure(record, VERDICT_FAIL, "MEM-3", "%s.npy is missing, and so is %s", listed->id,
                       name);
    } else if (!is_missing_file(no_output) && !is_missing_file(no_reason)) {
        record_failure(record, VERDICT_FAIL, "RUN-3",
                       "there are both %s.npy and %s; remove the one that is out of date",
                       listed->id, name);
    } else if (reason) {
        record_declined(record, reason);
    } else if (!actual) {
        record_failure(record, VERDICT_FAIL, "RUN-3", "%s",
                       (is_missing_file(no_output) ? no_reason : no_output)->message);
    } else {
        return g_steal_pointer(&actual);
    }
    return NULL;
}

static bool read_policy(const Manifest *manifest, const ListedCase *listed, assay_policy *policy,
                        GError **error) {
    static const double prior = PRIOR_VALUE;
    const bool valid =
        parse_policy_text(level_name(manifest->level), listed->declarations, policy, error);
    policy->prior = &prior;
    return valid;
}

static bool is_of_type(int32_t type, double value) {
    return assay_round_to(type, value) == value || (isnan(value) && assay_type_is_float(type));
}

/* A pattern is only a hint, so it is left out where today's reference cannot say. `loaded` may be
 * NULL. */
static void add_pattern(const Verification *verification, const ListedCase *listed,
                        const Case *loaded, const ArrayFile *actual, json_t *record) {
    const Manifest *manifest = verification->manifest;
    const bool current = strcmp(manifest->spec_version, ASSAY_SPEC_VERSION) == 0;
    g_autoptr(Case) own = current && !loaded ? listed_parse(listed, NULL) : NULL;
    const Case *c = own && listed_load(verification->bundle, listed, own, 1, NULL) ? own : loaded;
    assay_policy policy = {0};
    assay_tensor output = listed->out.tensor;
    g_autoptr(GBytes) memory =
        c && read_policy(manifest, listed, &policy, NULL) ? npy_new(&output, NULL) : NULL;
    bool typed = memory != NULL;
    const int32_t size = assay_type_size(output.type);
    for (int64_t i = 0, count = assay_tensor_count(&output); typed && i < count; i++) {
        double value;
        array_read(actual, i, 1, &value);
        assay_store(output.type, (char *)output.data + i * size, 0, 1, &value);
        typed = is_of_type(output.type, value);
    }
    if (typed) {
        record_pattern(record, c, &policy, &output);
    }
}

/* `c` is NULL unless the answers are withheld. */
static bool judge_output(const Verification *verification, const ListedCase *listed, Case *c,
                         const ArrayFile *actual, int32_t threads, json_t *record, GError **error) {
    const assay_tensor *out = &listed->out.tensor;
    assay_policy policy = {0};
    assay_judgement judgement;
    g_auto(AnswerKey) key = {0};
    const bool keyed = c ? read_policy(verification->manifest, listed, &policy, error) &&
                               listed_load(verification->bundle, listed, c, threads, error) &&
                               answer_key_compute(&key, c, &policy, threads, error)
                         : listed_answers(verification->bundle, listed, &key, error);
    if (!keyed || !answer_key_judge(&key, out->type, actual, &judgement, error)) {
        return false;
    }
    /* A status is qualified by the usual spelling of a declaration. */
    g_autofree char *declared = c ? declarations_text(&policy.declarations) : NULL;
    record_set_text(record, "declarations", declared);
    record_set_verdict(record, VERDICT_PASS);
    if (judgement.judged == 0) {
        json_object_set_new(record, "unjudged", json_true());
    }
    if (judgement.wrong) {
        add_pattern(verification, listed, c, actual, record);
        record_wrong_values(record, out, &judgement, "");
    }
    if (judgement.wrong && !is_of_type(out->type, judgement.got)) {
        g_autofree char *note = g_strdup_printf(
            "%s has no such value, and outputs are never rounded; convert them before saving",
            assay_format_of(out->type)->name);
        record_set_text(record, "note", note);
    }
    return true;
}

json_t *verify_case(const Verification *verification, const ListedCase *listed, int32_t threads,
                    GError **error) {
    const bool withheld = verification->manifest->answers_withheld;
    g_autoptr(Case) c = withheld ? listed_parse(listed, error) : NULL;
    if (withheld && !c) {
        return NULL;
    }
    g_autoptr(json_t) record = listed_record(listed);
    g_autoptr(ArrayFile) actual = find_output(verification, listed, record);
    if (record_verdict(record) != VERDICT_UNSUPPORTED) {
        record_set_text(record, "declarations", listed->declarations);
    }
    return !actual || judge_output(verification, listed, c, actual, threads, record, error)
               ? g_steal_pointer(&record)
               : NULL;
}
