#include "conformance/report/certificate.h"

#include "conformance/report/merge.h"
#include "vectors/suite.h"

#define MOST_OBSTACLES 8

static bool is_from_files(const json_t *results) {
    return strcmp(json_text(results, "source"), "files") == 0;
}

/* What keeps any operator from being certified, ending in NULL. */
static void find_obstacles(const json_t *results, const char *obstacles[MOST_OBSTACLES]) {
    const char *suite = json_text(results, "suite");
    const json_t *missing = json_object_get(json_object_get(results, "shards"), "missing");
    const struct {
        bool applies;
        const char *text;
    } all[MOST_OBSTACLES - 1] = {
        {strcmp(suite, suite_names[SUITE_FULL]) != 0,
         *suite ? "not the full suite" : "hand-picked cases, not the full suite"},
        {results_are_partial_shard(results), "one shard, without the others"},
        {!json_is_true(json_object_get(results, "complete")),
         json_array_size(missing) ? "shards are missing" : "the run was cut short"},
        {strcmp(json_text(results, "spec_version"), ASSAY_SPEC_VERSION) != 0,
         "another version of the specification"},
        {is_from_files(results) && !json_is_true(json_object_get(results, "answers_withheld")),
         "outputs for a bundle that held the answers"},
        {json_object_get(results, "closing") != NULL, "the backend crashed as it closed"},
    };
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        if (all[i].applies) {
            obstacles[count++] = all[i].text;
        }
    }
    obstacles[count] = NULL;
}

/* A case of the full suite. */
typedef struct {
    char *drawn; /* its line, as the generator wrote it */
    char *canonical;
    bool mandatory;
} Asked;

static GArray *draw_suite(const assay_operator *op, const char *signature, int64_t seed) {
    g_autoptr(GPtrArray) entries = entries_new();
    suite_generate(entries, SUITE_FULL, seed, op, signature);
    GArray *suite = g_array_sized_new(FALSE, FALSE, sizeof(Asked), entries->len);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = g_ptr_array_index(entries, i);
        g_autoptr(Case) c = case_parse(entry->line, NULL);
        const Asked asked = {g_strdup(entry->line), c ? case_format(c) : NULL,
                             c && !c->problem.needs};
        g_array_append_val(suite, asked);
    }
    return suite;
}

/* Drawing takes seconds, and every run of a site asks twice, so the suites are kept. */
static const GArray *suite_of(const assay_operator *op, const char *signature, int64_t seed) {
    static GMutex lock;
    static GHashTable *suites;
    g_autofree char *key = g_strdup_printf("%s %s %" PRId64, op->name, signature, seed);
    g_mutex_lock(&lock);
    suites = suites ? suites : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(suites, key)) {
        g_hash_table_insert(suites, g_strdup(key), draw_suite(op, signature, seed));
    }
    const GArray *suite = g_hash_table_lookup(suites, key);
    g_mutex_unlock(&lock);
    return suite;
}

typedef bool (*RecordCheck)(const json_t *record, const Asked *asked, const char *signature);

static bool has_line(const json_t *record, const Asked *asked,
                     G_GNUC_UNUSED const char *signature) {
    const char *line = json_text(record, "case");
    return g_strcmp0(line, asked->canonical) == 0 || strcmp(line, asked->drawn) == 0;
}

/* A status also rests on a record's signature, and on whether a declined case was mandatory. */
static bool has_line_and_labels(const json_t *record, const Asked *asked, const char *signature) {
    const bool excused =
        record_verdict(record) == VERDICT_UNSUPPORTED && *json_text(record, "needs");
    return has_line(record, asked, signature) &&
           strcmp(json_text(record, "signature"), signature) == 0 && !(excused && asked->mandatory);
}

/* Whether the records from `*position` on start with the operator's full suite. Adds its size to
 * `*position`. A run with --op or --type also names its suite, so only the cases can tell. */
static bool holds_suite_of(const json_t *records, size_t *position, const assay_operator *op,
                           int64_t seed, RecordCheck check) {
    bool holds = true;
    g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
    for (char **signature = signatures; *signature; signature++) {
        const GArray *suite = suite_of(op, *signature, seed);
        for (guint i = 0; holds && i < suite->len; i++) {
            holds = check(json_array_get(records, *position + i), &g_array_index(suite, Asked, i),
                          *signature);
        }
        *position += suite->len;
    }
    return holds;
}

const char *run_shortfall(const json_t *results) {
    const char *obstacles[MOST_OBSTACLES];
    find_obstacles(results, obstacles);
    if (obstacles[0]) {
        return obstacles[0];
    }
    const json_t *cases = json_object_get(results, "cases");
    size_t position = 0;
    bool whole = true;
    for (int32_t i = 0; whole && assay_operator_at(i); i++) {
        whole = holds_suite_of(cases, &position, assay_operator_at(i), json_count(results, "seed"),
                               has_line);
    }
    return whole && position == json_array_size(cases)
               ? NULL
               : "not every case of the full suite; the certificate takes each operator by itself";
}

/* An object from each operator to its elements of a list. */
static json_t *by_operator(const json_t *list) {
    json_t *groups = json_object();
    size_t position;
    json_t *item;
    json_array_foreach(list, position, item) {
        const char *op = json_text(item, "op");
        if (!json_object_get(groups, op)) {
            json_object_set_new(groups, op, json_array());
        }
        json_array_append(json_object_get(groups, op), item);
    }
    return groups;
}

static void recount(const char *name, const json_t *records, int64_t seed, json_t *reasons) {
    const assay_operator *op = assay_operator_named(name);
    const size_t count = json_array_size(records);
    size_t size = 0;
    const bool holds = op && holds_suite_of(records, &size, op, seed, has_line_and_labels);
    if (!holds || size != count) {
        json_array_append_new(reasons,
                              !op ? json_string("the specification has no such operator")
                              : count < size
                                  ? json_sprintf("only %zu of its %zu cases are there", count, size)
                                  : json_string("its cases are not those of the seed"));
    }
}

static void weigh_verdicts(const json_t *rows, json_t *reasons) {
    int64_t failed = 0;
    int64_t waived = 0;
    int64_t passed = 0;
    bool conforms = false;
    size_t position;
    const json_t *row;
    json_array_foreach(rows, position, row) {
        failed += results_failures(row);
        waived += json_count(json_object_get(row, "summary"), "waived");
        passed += json_count(json_object_get(row, "summary"), "pass");
        conforms =
            conforms || strcmp(json_text(row, "status"), status_names[STATUS_CONFORMANT]) == 0;
    }
    if (failed) {
        json_array_append_new(reasons, json_sprintf("%" PRId64 " of its cases failed", failed));
    }
    if (waived) {
        json_array_append_new(
            reasons, json_sprintf("%" PRId64 " of its cases failed under a waiver", waived));
    }
    if (!failed && !waived && !conforms) {
        json_array_append_new(reasons, json_string(passed ? "mandatory cases were declined"
                                                          : "every case was declined"));
    }
}

json_t *certificate_of(const json_t *results) {
    const char *obstacles[MOST_OBSTACLES];
    find_obstacles(results, obstacles);
    json_t *general = json_array();
    for (const char **obstacle = obstacles; *obstacle; obstacle++) {
        json_array_append_new(general, json_string(*obstacle));
    }
    g_autofree char *gaps = merge_gaps(results);
    if (gaps) {
        json_array_append_new(general, json_string(gaps));
    }
    const bool barred = json_array_size(general) > 0;
    g_autoptr(json_t) records = by_operator(json_object_get(results, "cases"));
    g_autoptr(json_t) all_rows = by_operator(json_object_get(results, "operators"));
    json_t *operators = json_object();
    const char *op;
    json_t *rows;
    json_object_foreach(all_rows, op, rows) {
        json_t *reasons = json_array();
        if (!barred) {
            recount(op, json_object_get(records, op), json_count(results, "seed"), reasons);
        }
        weigh_verdicts(rows, reasons);
        const bool certified = !barred && json_array_size(reasons) == 0;
        json_object_set_new(
            operators, op,
            json_pack("{sO so sb}", "rows", rows, "reasons", reasons, "certified", certified));
    }
    return json_pack("{so so}", "reasons", general, "operators", operators);
}

static void add_option(GString *command, const char *option, const char *value) {
    if (*value) {
        g_autofree char *word = quoted(value);
        g_string_append_printf(command, " %s %s", option, word);
    }
}

static void add_selection(GString *command, const json_t *results) {
    const json_t *shard = json_object_get(results, "shard");
    if (!*json_text(results, "suite")) {
        g_string_append(command, " --cases cases.txt");
        return;
    }
    add_option(command, "--suite", json_text(results, "suite"));
    g_string_append_printf(command, " --seed %" PRId64, json_count(results, "seed"));
    g_autoptr(json_t) ran = by_operator(json_object_get(results, "operators"));
    g_autoptr(GString) ops = g_string_new(NULL);
    bool all = true;
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const char *name = assay_operator_at(i)->name;
        if (json_object_get(ran, name)) {
            g_string_append_printf(ops, "%s%s", ops->len ? "," : "", name);
        } else {
            all = false;
        }
    }
    add_option(command, "--op", all ? "" : ops->str);
    add_option(command, "--type", json_text(results, "types"));
    if (shard) {
        g_string_append_printf(command, " --shard %" PRId64 "/%" PRId64, json_count(shard, "index"),
                               json_count(shard, "count"));
    }
}

/* All the cases of a bundle have its declarations. */
static void add_declarations(GString *command, const json_t *cases) {
    const char *declared = "";
    for (size_t i = 0; !*declared && i < json_array_size(cases); i++) {
        declared = json_text(json_array_get(cases, i), "declarations");
    }
    g_auto(GStrv) words = g_strsplit(declared, " ", -1);
    for (char **word = words; *word; word++) {
        add_option(command, "--declare", *word);
    }
}

char *repeating_commands(const json_t *results) {
    GString *commands = g_string_new(
        *json_text(results, "suite") ? "" : "jq -r '.cases[].case' results.json > cases.txt\n");
    if (is_from_files(results)) {
        g_string_append(commands, "assay vectors");
        add_selection(commands, results);
        add_option(commands, "--level", json_text(results, "level"));
        add_declarations(commands, json_object_get(results, "cases"));
        g_string_append_printf(
            commands, "%s -o bundle\nassay verify bundle --outputs outputs",
            json_is_true(json_object_get(results, "answers_withheld")) ? " --inputs-only" : "");
        add_option(commands, "--name", json_text(json_object_get(results, "backend"), "name"));
    } else {
        /* Where the program lay on the machine of the run means nothing to a reader. */
        const char *rest = strstr(json_text(results, "command"), " run -b ");
        g_string_append_printf(commands, "assay%s", rest ? rest : " run");
        add_selection(commands, results);
    }
    return g_string_free(commands, FALSE);
}
