/* First the line is simplified while its data is drawn anew each time. A failure that needs rare
 * values gets no smaller that way, so then the data is held, and cut down along with the shapes. */
#include "conformance/runner/shrink.h"

#include <math.h>

#include "assay/layout.h"
#include "conformance/report/findings.h"
#include "conformance/runner/reductions.h"
#include "vectors/data.h"

/* Budgets count work and not time, so that a search gives the same line on every machine. */
#define MOST_ATTEMPTS 4000
#define MOST_WORK_DONE 2e10
#define MOST_HANGS 10
#define HANG_SECONDS 1.0
#define MOST_LISTED_VALUES 512
#define FEW_VALUES 32
#define SLIGHT_ERROR 0x1p-10

typedef struct {
    Lane *lane;
    const json_t *failure;
    bool keep_capabilities;
    bool needs_variant; /* it fails only in a later run, on other data or in another shape */
    GStrv words;
    Case *c;   /* of the words, loaded */
    bool held; /* its data is cut from that of the last case, and the words do not give it */
    int32_t attempts;
    int32_t hangs;
    double work;
} Search;

static int64_t input_count(const Case *c) {
    return case_size(c) - assay_tensor_count(&c->problem.out);
}

/* Gives a case the first or the last part of another's inputs. Returns whether they were larger. */
static bool cut_inputs(Case *c, const Case *from, bool last) {
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        assay_tensor *tensor = &c->problem.in[slot];
        const assay_tensor *source = case_tensor(from, slot);
        assay_region region = {{0}, {0}};
        for (int32_t axis = 0; axis < source->rank; axis++) {
            const int32_t own = axis - (source->rank - tensor->rank);
            region.shape[axis] = own < 0 ? 1 : tensor->shape[own];
            region.anchor[axis] = last ? source->shape[axis] - region.shape[axis] : 0;
        }
        assay_tensor part;
        assay_tensor dense;
        if (tensor->type != ASSAY_ABSENT && assay_tensor_view(source, &region, &part, NULL)) {
            tensor->data = tensor->data ? tensor->data : g_malloc((gsize)assay_tensor_span(tensor));
            assay_tensor_init(&dense, part.type, part.rank, part.shape, tensor->data, NULL);
            assay_tensor_copy(&dense, &part, NULL);
            c->slots[slot].drawn = false;
        }
    }
    return input_count(c) < input_count(from);
}

static bool is_slightly_off(const json_t *record) {
    const json_t *evidence = json_object_get(record, "evidence");
    const double expected = evidence_value(evidence, "expected");
    return fabs(evidence_value(evidence, "got") - expected) < SLIGHT_ERROR * fabs(expected);
}

/* A search for a fault of rounding or of precision must not end at a gross one, nor one for a gross
 * fault at a code that is off by one. */
static bool fails_the_same_way(const json_t *record, const json_t *failure) {
    return records_fail_alike(record, failure) && is_near_miss(record) == is_near_miss(failure) &&
           (is_near_miss(failure) || !is_slightly_off(failure) || is_slightly_off(record));
}

bool depends_on_capabilities(Lane *lane, const Case *c, const json_t *failure) {
    g_autoptr(GPtrArray) plainer = plainer_cases(c);
    bool depends = false;
    for (guint i = 0; i < plainer->len; i++) {
        Case *other = g_ptr_array_index(plainer, i);
        /* Data that a search holds is not in the line. */
        if (c->problem.in[0].data) {
            cut_inputs(other, c, false);
        }
        g_autoptr(json_t) record = try_case(lane, other, NULL);
        if (fails_the_same_way(record, failure)) {
            return false;
        }
        depends = depends || record_verdict(record) != VERDICT_UNSUPPORTED;
    }
    return depends;
}

static bool fails_alike(Search *search, Case *c) {
    if (search->attempts >= MOST_ATTEMPTS || search->work > MOST_WORK_DONE ||
        search->hangs >= MOST_HANGS) {
        return false;
    }
    search->attempts++;
    search->work +=
        100 * (double)case_size(c) + (double)(assay_tensor_count(&c->problem.out) * c->traits.work);
    g_autoptr(json_t) record = try_case(search->lane, c, NULL);
    search->hangs += record_verdict(record) == VERDICT_TIMEOUT;
    return fails_the_same_way(record, search->failure) &&
           (search->needs_variant || !*json_text(record, "variant")) &&
           (!search->keep_capabilities ||
            (strcmp(json_text(record, "needs"), json_text(search->failure, "needs")) == 0 &&
             depends_on_capabilities(search->lane, c, search->failure)));
}

static OfferResult consider(void *context, char *const *words) {
    Search *search = context;
    g_autoptr(Case) c = words_parse(words);
    if (!c || strcmp(c->traits.signature, search->c->traits.signature) != 0 ||
        input_count(c) > input_count(search->c) || (c->problem.needs & ~search->c->problem.needs)) {
        return OFFER_INVALID;
    }
    const bool smaller = search->held && cut_inputs(c, search->c, false);
    if (!fails_alike(search, c) &&
        !(smaller && cut_inputs(c, search->c, true) && fails_alike(search, c))) {
        return OFFER_REFUSED;
    }
    g_strfreev(search->words);
    search->words = g_strdupv((char **)words);
    case_free(search->c);
    search->c = g_steal_pointer(&c);
    return OFFER_TAKEN;
}

static void reduce(Search *search) {
    while (offer_reductions(search->c->traits.op, &search->words, consider, search)) {
    }
}

/* From here on the words give only the inputs' shapes. Returns whether it still fails. */
static bool hold_data(Search *search) {
    static const TensorKey sources[] = {KEY_SHAPE, KEY_AXES,  KEY_VALUES,
                                        KEY_DATA,  KEY_RANGE, KEY_SEED};
    g_auto(GStrv) words = case_words(search->c);
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const assay_tensor *tensor = case_tensor(search->c, slot);
        for (size_t i = 0; tensor->type != ASSAY_ABSENT && i < G_N_ELEMENTS(sources); i++) {
            words_set(&words, case_tensor_name(search->c, slot), "", shape_text(tensor).text);
            words_set(&words, case_tensor_name(search->c, slot), tensor_key_suffixes[sources[i]],
                      NULL);
        }
    }
    search->held = true;
    return case_load(search->c, 1, NULL) && consider(search, words) == OFFER_TAKEN;
}

/* Makes each value real 0 unless the failure needs it, and puts the values in the words. */
static void list_values(Search *search) {
    Case *c = search->c;
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const assay_tensor *tensor = case_tensor(c, slot);
        g_autoptr(GString) list = g_string_new(NULL);
        for (int64_t i = 0; tensor->type != ASSAY_ABSENT && i < assay_tensor_count(tensor); i++) {
            const double zero = assay_tensor_zero(tensor, 0);
            double value;
            assay_tensor_read(tensor, i, 1, &value, NULL);
            assay_tensor_write(tensor, i, 1, &zero, NULL);
            value = value != zero && fails_alike(search, c) ? zero : value;
            assay_tensor_write(tensor, i, 1, &value, NULL);
            g_string_append_printf(list, "%s%s", i ? "," : "", number_text(value).text);
        }
        if (list->len) {
            words_set(&search->words, case_tensor_name(c, slot), tensor_key_suffixes[KEY_VALUES],
                      list->str);
        }
    }
}

/* The record of the words in a new worker, if they fail there as they should. */
static json_t *confirmed(Lane *lane, char *const *words, const json_t *failure) {
    g_autoptr(Case) c = words ? words_parse(words) : NULL;
    lane_reset(lane);
    g_autoptr(json_t) record = c ? try_case(lane, c, NULL) : NULL;
    return records_fail_alike(record, failure) ? g_steal_pointer(&record) : NULL;
}

static void start_from(Search *search, const char *line) {
    case_free(search->c);
    g_strfreev(search->words);
    search->c = case_parse(line, NULL);
    search->words = search->c ? case_words(search->c) : NULL;
}

json_t *shrink(Lane *lane, const char *line, const json_t *failure, bool keep_capabilities) {
    Search search = {.lane = lane, .failure = failure, .keep_capabilities = keep_capabilities};
    const double timeout = lane->timeout;
    const double patience =
        record_verdict(failure) == VERDICT_TIMEOUT ? MIN(timeout, HANG_SECONDS) : timeout;
    /* A variant that fails by itself is the plainer witness. */
    start_from(&search, json_text(failure, "variant"));
    if (!search.c || !fails_alike(&search, search.c)) {
        search.needs_variant = search.c != NULL;
        start_from(&search, line);
    }
    if (!search.c) {
        return NULL;
    }
    lane->timeout = patience;
    /* The seed of consecutive patterns is their first value, and lowering it would spend the budget. */
    if (strcmp(data_kind_names()[search.c->data], "patterns") != 0) {
        reduce(&search);
    }
    lane->timeout = timeout;
    json_t *best = confirmed(lane, search.words, failure);

    /* Listed values clutter the line of a failure that does not depend on them. */
    const int64_t drawn_count = input_count(search.c);
    const bool shows_values =
        strcmp(record_cause(failure), "values") == 0 && drawn_count <= FEW_VALUES;
    lane->timeout = patience;
    const bool held = hold_data(&search);
    if (held) {
        reduce(&search);
    }
    const bool worth_listing = held && input_count(search.c) <= MOST_LISTED_VALUES &&
                               (shows_values || input_count(search.c) < drawn_count);
    if (worth_listing) {
        list_values(&search);
    }
    lane->timeout = timeout;
    json_t *listed = worth_listing ? confirmed(lane, search.words, failure) : NULL;
    g_strfreev(search.words);
    case_free(search.c);
    json_decref(listed ? best : NULL);
    return listed ? listed : best;
}
