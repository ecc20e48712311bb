#include "conformance/cli/selection.h"

#include "conformance/report/results.h"
#include "vectors/files.h"

typedef struct {
    GPtrArray *ops; /* empty for all */
    uint32_t types; /* a bit for each; 0 for all */
    GPtrArray *entries;
    GHashTable *files;
} Filter;

/* The words of an option that may be repeated, and may list several with commas. */
static GStrv split_lists(char **lists) {
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : NULL;
    return joined && !*joined ? g_strdupv(lists) : g_strsplit(joined ? joined : "", ",", -1);
}

static bool parse_filter(const SelectionOptions *options, Filter *filter, GError **error) {
    g_auto(GStrv) ops = split_lists(options->ops);
    g_auto(GStrv) types = split_lists(options->types);
    for (char **name = ops; *name; name++) {
        const assay_operator *op = parse_operator(g_strstrip(*name), error);
        if (!op) {
            return false;
        }
        g_ptr_array_add(filter->ops, (gpointer)op);
    }
    for (char **name = types; *name; name++) {
        const int32_t type = parse_type(g_strstrip(*name), error);
        if (type == ASSAY_ABSENT) {
            return false;
        }
        filter->types |= 1U << type;
    }
    return true;
}

static bool wants_operator(const Filter *filter, const assay_operator *op) {
    return filter->ops->len == 0 || g_ptr_array_find(filter->ops, op, NULL);
}

static bool add_line(const Filter *filter, const char *line, const char *clauses, GError **error) {
    g_autoptr(Case) c = case_parse(line, error);
    if (!c) {
        return false;
    }
    bool typed = filter->types == 0;
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        typed = typed || (filter->types >> case_tensor(c, slot)->type & 1);
        for (int32_t key = 0; key < TENSOR_KEY_COUNT; key++) {
            const char *text = c->slots[slot].given[key];
            if (text &&
                ((key == KEY_TENSOR && c->slots[slot].file) || g_str_has_suffix(text, ".npy"))) {
                g_hash_table_add(filter->files, g_strdup(text));
            }
        }
    }
    if (typed && wants_operator(filter, c->traits.op)) {
        entries_add(filter->entries, g_strdup(line), g_strdup(clauses));
    }
    return true;
}

static bool add_file(const Filter *filter, const char *path, GError **error) {
    g_auto(GStrv) lines = read_lines(path, error);
    g_hash_table_add(filter->files, g_strdup(path));
    for (size_t i = 0; lines && lines[i]; i++) {
        if (*lines[i] && !add_line(filter, lines[i], NULL, error)) {
            g_prefix_error(error, "%s:%zu: ", path, i + 1);
            return false;
        }
    }
    return lines != NULL;
}

static bool add_chosen(const Filter *filter, const SelectionOptions *options, GError **error) {
    if (options->suite || options->seed) {
        return REJECT(error,
                      "--%s does not go with --case or --cases, whose lines have their own seed=",
                      options->suite ? "suite" : "seed");
    }
    bool valid = true;
    for (char **line = options->lines; valid && line && *line; line++) {
        valid = add_line(filter, *line, NULL, error);
    }
    for (char **path = options->files; valid && path && *path; path++) {
        valid = add_file(filter, *path, error);
    }
    return valid;
}

static bool names_a_wanted_type(const Filter *filter, const char *signature) {
    g_auto(GStrv) names = g_strsplit_set(signature, ",->", -1);
    bool named = filter->types == 0;
    for (char **name = names; *name; name++) {
        named = named || (filter->types >> assay_type_named(*name) & 1);
    }
    return named;
}

/* Returns whether it took only some of the cases. */
static bool add_signature(const Filter *filter, Suite suite, int64_t seed, const assay_operator *op,
                          const char *signature) {
    if (names_a_wanted_type(filter, signature)) {
        suite_generate(filter->entries, suite, seed, op, signature);
        return false;
    }
    /* A bias is not in the signature, so only its case can tell. */
    const guint before = filter->entries->len;
    g_autoptr(GPtrArray) all = entries_new();
    if (filter->types >> ASSAY_S32 & 1) {
        suite_generate(all, suite, seed, op, signature);
    }
    for (guint i = 0; i < all->len; i++) {
        const Entry *entry = g_ptr_array_index(all, i);
        add_line(filter, entry->line, entry->clauses, NULL);
    }
    return filter->entries->len > before;
}

static bool add_suite(const Filter *filter, const SelectionOptions *options, Selection *selection,
                      GError **error) {
    const int32_t suite =
        options->suite ? parse_name("suite", options->suite, suite_names, error) : SUITE_FULL;
    if (suite < 0) {
        return false;
    }
    if (options->seed && !parse_integer(options->seed, 0, INT64_MAX, &selection->seed, error)) {
        g_prefix_error(error, "--seed: ");
        return false;
    }
    selection->suite = suite_names[suite];
    for (int32_t i = 0; assay_operator_at(i); i++) {
        const assay_operator *op = assay_operator_at(i);
        g_auto(GStrv) signatures = g_strsplit(op->signatures, " ", -1);
        for (char **signature = signatures; wants_operator(filter, op) && *signature; signature++) {
            selection->cut |= add_signature(filter, (Suite)suite, selection->seed, op, *signature);
        }
    }
    return true;
}

static bool parse_shard(const char *text, Shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    return (g_strv_length(parts) == 2 &&
            parse_integer(parts[1], 1, MOST_SHARDS, &shard->count, NULL) &&
            parse_integer(parts[0], 1, shard->count, &shard->index, NULL)) ||
           REJECT(error, "--shard is I/N, with I from 1 to N and N up to %d, and not '%.60s'",
                  MOST_SHARDS, text);
}

bool take_shard(const char *text, GPtrArray *entries, Shard *shard, GError **error) {
    *shard = (Shard){.cases = entries->len};
    if (!text || !parse_shard(text, shard, error)) {
        return !text;
    }
    if (shard->count > shard->cases) {
        return REJECT(error, "--shard: %" PRId64 " cases are too few for %" PRId64 " shards",
                      shard->cases, shard->count);
    }
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    guint kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = g_ptr_array_index(entries, i);
        digest_line(digest, entry->line);
        if (i % shard->count == shard->index - 1) {
            entries->pdata[i] = entries->pdata[kept];
            entries->pdata[kept++] = entry;
        }
    }
    g_ptr_array_set_size(entries, (gint)kept);
    g_strlcpy(shard->digest, g_checksum_get_string(digest), sizeof shard->digest);
    return true;
}

void describe_shard(const Shard *shard, json_t *head) {
    if (shard->count) {
        json_object_set_new(head, "shard",
                            json_pack("{sI sI sI ss}", "index", (json_int_t)shard->index, "count",
                                      (json_int_t)shard->count, "cases", (json_int_t)shard->cases,
                                      "digest", shard->digest));
    }
}

bool select_cases(const SelectionOptions *options, Selection *selection, GError **error) {
    g_autoptr(GPtrArray) ops = g_ptr_array_new();
    g_autoptr(GPtrArray) entries = entries_new();
    *selection = (Selection){.files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    Filter filter = {.ops = ops, .entries = entries, .files = selection->files};
    const bool valid =
        parse_filter(options, &filter, error) &&
        (options->lines || options->files ? add_chosen(&filter, options, error)
                                          : add_suite(&filter, options, selection, error)) &&
        (entries->len > 0 || REJECT(error, "the selection holds no case")) &&
        take_shard(options->shard, entries, &selection->shard, error);
    selection->types = filter.types;
    selection->entries = valid ? g_steal_pointer(&entries) : NULL;
    return valid;
}

void selection_clear(Selection *selection) {
    g_clear_pointer(&selection->entries, g_ptr_array_unref);
    g_clear_pointer(&selection->files, g_hash_table_unref);
}

void describe_selection(const Selection *selection, json_t *head) {
    json_object_update_new(head, json_pack("{ss* sI sI}", "suite", selection->suite, "seed",
                                           (json_int_t)selection->seed, "planned",
                                           (json_int_t)selection->entries->len));
    g_autoptr(GString) types = g_string_new(NULL);
    for (gint type = -1; (type = g_bit_nth_lsf(selection->types, type)) >= 0;) {
        g_string_append_printf(types, "%s%s", types->len ? "," : "", assay_format_of(type)->name);
    }
    record_set_text(head, "types", types->str);
    describe_shard(&selection->shard, head);
}
