/* Properties of every operator and signature, over the cases of the suites. */
#include "vectors/clauses.h"
#include "vectors/suite.h"
#include "vectors/tests/support.h"

typedef void (*Check)(const assay_operator *op, const char *signature, const GPtrArray *entries,
                      void *context);

static void for_each_signature(Suite suite, int64_t seed, Check check, void *context) {
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            g_autoptr(GPtrArray) entries = entries_new();
            suite_generate(entries, suite, seed, op, *signature);
            check(op, *signature, entries, context);
        }
    }
}

static const Entry *entry_at(const GPtrArray *entries, guint position) {
    return g_ptr_array_index(entries, position);
}

static void check_lines(const assay_operator *op, const char *signature, const GPtrArray *entries,
                        void *context) {
    (void)context;
    guint mandatory = 0;
    for (guint i = 0; i < entries->len; i++) {
        GError *error = NULL;
        g_autoptr(Case) c = case_parse(entry_at(entries, i)->line, &error);
        require(c, "%s\n%s", entry_at(entries, i)->line, error->message);
        assert_string_equal(c->traits.signature, signature);
        mandatory += c->problem.needs == 0;
    }
    require(mandatory > 0 && 5 * mandatory >= entries->len, "%s %s has %u mandatory cases of %u",
            op->name, signature, mandatory, entries->len);
}

TEST(every_line_is_valid_and_many_are_mandatory) {
    for_each_signature(SUITE_FULL, 0, check_lines, NULL);
    for (int64_t seed = 0; seed < 3; seed++) {
        for_each_signature(SUITE_SMOKE, seed, check_lines, NULL);
    }
}

static void add_clauses(GHashTable *aimed, const char *list) {
    g_auto(GStrv) ids = g_strsplit(list, " ", -1);
    require(*ids, "a case aims at no clause");
    for (char **id = ids; *id; id++) {
        require(clause_title(*id), "the clause '%s' does not exist", *id);
        g_hash_table_add(aimed, g_strdup(*id));
    }
}

static void collect_clauses(const assay_operator *op, const char *signature,
                            const GPtrArray *entries, void *aimed) {
    (void)op;
    (void)signature;
    g_autoptr(GHashTable) lists = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        if (g_hash_table_add(lists, entry_at(entries, i)->clauses)) {
            add_clauses(aimed, entry_at(entries, i)->clauses);
        }
    }
}

TEST(every_clause_is_numbered_once_and_has_a_case) {
    g_autoptr(GHashTable) aimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_clauses(aimed, COMMON_CLAUSES);
    for_each_signature(SUITE_FULL, 0, collect_clauses, aimed);
    for (const Clause *clause = clauses; clause->id; clause++) {
        require(g_hash_table_remove(aimed, clause->id), "%s has no case, or is defined twice",
                clause->id);
    }
}

static void check_interval(const char *line, const Case *c, const assay_interval *core,
                           const assay_interval *strict, int64_t index) {
    require(assay_interval_accepts(core, core->expected) &&
                assay_interval_accepts(strict, strict->expected) &&
                same_value(core->expected, strict->expected) &&
                same_value(core->expected, assay_round_to(c->problem.out.type, core->expected)),
            "%s\nout[%" PRId64 "]: %g and %g against [%g, %g] and [%g, %g]", line, index,
            core->expected, strict->expected, core->lo, core->hi, strict->lo, strict->hi);
    if (core->rule == ASSAY_RULE_WITHIN && strict->rule == ASSAY_RULE_WITHIN) {
        require(core->lo <= strict->lo && strict->hi <= core->hi,
                "%s\nout[%" PRId64 "]: strict [%.17g, %.17g] is not inside core [%.17g, %.17g]",
                line, index, strict->lo, strict->hi, core->lo, core->hi);
    }
}

/* Returns whether the case rejects an output of all real zeros. */
static bool check_case(const char *line, GHashTable *cited) {
    g_autoptr(Case) c = loaded_case("%s", line);
    g_autofree assay_interval *core = intervals_of(c, "core");
    g_autofree assay_interval *strict = intervals_of(c, "strict");
    bool rejects = false;
    for (int64_t i = 0; i < assay_tensor_count(&c->problem.out); i++) {
        check_interval(line, c, &core[i], &strict[i], i);
        rejects =
            rejects || !assay_interval_accepts(&core[i], assay_tensor_zero(&c->problem.out, 0));
        if (i == 0 || core[i].clause != core[i - 1].clause ||
            strict[i].clause != strict[i - 1].clause) {
            g_hash_table_add(cited, (gpointer)core[i].clause);
            g_hash_table_add(cited, (gpointer)strict[i].clause);
        }
    }
    g_autofree char *canonical = case_format(c);
    g_autoptr(Case) again = loaded_case("%s", canonical);
    g_autofree char *twice = case_format(again);
    assert_string_equal(twice, canonical);
    assert_memory_equal(again->params, c->params, sizeof c->params);
    assert_memory_equal(again->problem.in[0].data, c->problem.in[0].data,
                        assay_tensor_span(&c->problem.in[0]));
    return rejects;
}

static void check_answers(const assay_operator *op, const char *signature, const GPtrArray *entries,
                          void *cited) {
    guint seeing = 0;
    for (guint i = 0; i < entries->len; i++) {
        seeing += check_case(entry_at(entries, i)->line, cited);
    }
    require(4 * seeing >= 3 * entries->len,
            "only %u of the %u cases of %s %s reject an output of zeros", seeing, entries->len,
            op->name, signature);
}

TEST(intervals_hold_their_value_nest_by_level_and_reject_zeros) {
    g_autoptr(GHashTable) cited = g_hash_table_new(NULL, NULL);
    for_each_signature(SUITE_SMOKE, 0, check_answers, cited);
    g_autoptr(GList) ids = g_hash_table_get_keys(cited);
    for (const GList *id = ids; id; id = id->next) {
        require(clause_title(id->data), "the reference cites '%s'", (const char *)id->data);
    }
}

static int64_t last_offset(const Case *c, int32_t slot) {
    const assay_tensor *tensor = case_tensor(c, slot);
    int64_t offset = 0;
    for (int32_t axis = 0; tensor->type != ASSAY_ABSENT && axis < tensor->rank; axis++) {
        offset += (tensor->shape[axis] - 1) * c->slots[slot].strides[axis];
    }
    return offset;
}

static void check_crossings(const assay_operator *op, const char *signature,
                            const GPtrArray *entries, void *context) {
    (void)context;
    uint64_t crossed[SLOT_COUNT] = {0}; /* the highest bit of each case's last offset */
    uint64_t sizes[SLOT_COUNT] = {0};
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(Case) c = case_parse(entry_at(entries, i)->line, NULL);
        require(c && c->problem.needs == ASSAY_CAN_STRIDES, "%s", entry_at(entries, i)->line);
        for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
            const int64_t offset = last_offset(c, slot);
            crossed[slot] |= UINT64_C(1) << (g_bit_storage((gulong)offset) - 1);
            sizes[slot] |= offset ? (uint64_t)assay_type_size(case_tensor(c, slot)->type) : 0;
        }
    }
    for (int32_t slot = 0; op->inputs[slot].name; slot++) {
        const int32_t both[] = {slot, OUT_SLOT};
        for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
            const uint64_t wanted = (3 | 3 * sizes[both[i]]) << 31;
            require((crossed[both[i]] & wanted) == wanted, "%s %s misses a crossing in slot %d",
                    op->name, signature, both[i]);
        }
    }
}

TEST(large_takes_each_tensor_past_each_32_bit_limit) {
    for_each_signature(SUITE_LARGE, 0, check_crossings, NULL);
}

TEST(a_seed_draws_other_shapes) {
    char *shapes[2];
    for (int64_t seed = 0; seed < 2; seed++) {
        g_autoptr(GPtrArray) entries = entries_new();
        suite_generate(entries, SUITE_SMOKE, seed, assay_operator_named("conv2d"), "f32");
        GString *all = g_string_new(NULL);
        for (guint i = 0; i < entries->len; i++) {
            g_autoptr(Case) c = case_parse(entry_at(entries, i)->line, NULL);
            g_string_append(all, shape_text(&c->problem.in[0]).text);
        }
        shapes[seed] = g_string_free(all, FALSE);
    }
    assert_string_not_equal(shapes[0], shapes[1]);
    g_free(shapes[0]);
    g_free(shapes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_is_valid_and_many_are_mandatory),
        cmocka_unit_test(every_clause_is_numbered_once_and_has_a_case),
        cmocka_unit_test(intervals_hold_their_value_nest_by_level_and_reject_zeros),
        cmocka_unit_test(large_takes_each_tensor_past_each_32_bit_limit),
        cmocka_unit_test(a_seed_draws_other_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
