#include "vectors/manifest.h"

#include "vectors/files.h"
#include "vectors/policy.h"

#define LONGEST_ID 200
/* Of a case, or of another member of the manifest. */
#define LONGEST_VALUE (64 << 20)
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

bool parse_policy_text(const char *level, const char *declarations, assay_policy *policy,
                       GError **error) {
    g_auto(GStrv) words = g_strsplit(declarations, " ", -1);
    return parse_policy(level, words, policy, error);
}

char *names_text(const json_t *names) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(names); i++) {
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               json_string_value(json_array_get(names, i)));
    }
    return g_string_free(text, FALSE);
}

typedef struct {
    const char *text;
    gsize size;
    gsize at;
} Cursor;

static Cursor cursor_at(GBytes *bytes, gsize at) {
    return (Cursor){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), at};
}

/* Steps over white space, and then over `mark` if that comes next. */
static bool take(Cursor *cursor, char mark) {
    while (cursor->at < cursor->size && g_ascii_isspace(cursor->text[cursor->at])) {
        cursor->at++;
    }
    const bool found = cursor->at < cursor->size && cursor->text[cursor->at] == mark;
    cursor->at += found;
    return found;
}

static bool expect(Cursor *cursor, char mark, GError **error) {
    return take(cursor, mark) ||
           REJECT(error, "it is %s: '%c' should come at byte %zu",
                  cursor->at == cursor->size ? "cut off" : "not a manifest in JSON and UTF-8", mark,
                  cursor->at);
}

static json_t *take_value(Cursor *cursor, GError **error) {
    json_error_t cause;
    const gsize size = MIN(cursor->size - cursor->at, LONGEST_VALUE);
    json_t *value =
        json_loadb(cursor->text + cursor->at, size,
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &cause);
    if (!value) {
        set_input_error(error, "the value from byte %zu is not JSON of up to 64 MiB: %s",
                        cursor->at, cause.text);
        return NULL;
    }
    cursor->at += (gsize)cause.position;
    return value;
}

static bool is_name(const char *text, const char *characters) {
    return text && g_ascii_isalnum(*text) && !text[strspn(text, characters)] &&
           strlen(text) <= LONGEST_ID;
}

static bool check_names(const char *key, const json_t *names, GError **error) {
    bool valid = json_is_array(names);
    for (size_t i = 0; valid && i < json_array_size(names); i++) {
        valid = is_name(json_string_value(json_array_get(names, i)), NAME_CHARACTERS);
    }
    return valid || REJECT(error, "%s is not an array of names", key);
}

static bool check_file(const char *key, const char *path, GError **error) {
    return path ? is_inner_path(path) ||
                      REJECT(error, "'%.200s' is not a plain path inside the bundle", path)
                : REJECT(error, "%.60s has no file", key);
}

static bool read_tensor_entry(const char *name, json_t *object, ListedTensor *listed,
                              GError **error) {
    const char *type;
    json_t *extents;
    json_error_t cause;
    listed->name = name;
    if (json_unpack_ex(object, &cause, 0, "{s?s ss so}", "file", &listed->file, "type", &type,
                       "shape", &extents) != 0) {
        return REJECT(error, "%.60s: %s", name, cause.text);
    }
    int64_t shape[ASSAY_MAX_RANK] = {0};
    const size_t rank = json_array_size(extents);
    for (size_t axis = 0; axis < MIN(rank, ASSAY_MAX_RANK); axis++) {
        shape[axis] = json_integer_value(json_array_get(extents, axis));
    }
    assay_error problem;
    if (!assay_tensor_init(&listed->tensor, assay_type_named(type),
                           (int32_t)MIN(rank, ASSAY_MAX_RANK + 1), shape, NULL, &problem)) {
        return REJECT(error, "%.60s: %s", name, problem.message);
    }
    return assay_tensor_count(&listed->tensor) <= MOST_ELEMENTS ||
           REJECT(error, "%.60s has more than 2^30 elements", name);
}

static bool read_tensors(json_t *tensors, ListedCase *listed, GError **error) {
    const char *name;
    json_t *object;
    json_object_foreach(tensors, name, object) {
        const bool is_out = strcmp(name, "out") == 0;
        if (!is_out && listed->input_count == ASSAY_MAX_INPUTS) {
            return REJECT(error, "it has more than %d inputs", ASSAY_MAX_INPUTS);
        }
        ListedTensor *tensor = is_out ? &listed->out : &listed->inputs[listed->input_count++];
        if (!read_tensor_entry(name, object, tensor, error) ||
            (!is_out && !check_file(name, tensor->file, error))) {
            return false;
        }
    }
    return listed->out.name || REJECT(error, "its tensors lack out");
}

static bool read_answers(ListedCase *listed, GError **error) {
    listed->cites = json_object_get(listed->object, "cites");
    bool valid = check_names("cites", listed->cites, error);
    const int32_t parts = json_array_size(listed->cites) > 1 ? ANSWER_COUNT : ANSWER_CLAUSE;
    for (int32_t part = 0; valid && part < parts; part++) {
        const char *key = answer_part_names[part];
        listed->answers[part] = part == ANSWER_OUT
                                    ? listed->out.file
                                    : json_string_value(json_object_get(listed->object, key));
        valid = check_file(key, listed->answers[part], error);
    }
    return valid;
}

static bool has_answers(const ListedCase *listed) {
    return listed->out.file || json_object_get(listed->object, "lo") ||
           json_object_get(listed->object, "hi");
}

/* Whether the answers are withheld is up to the case, since the head may follow it in the file. */
static bool take_case(Cursor *cursor, ListedCase *listed, GError **error) {
    *listed = (ListedCase){.object = take_value(cursor, error)};
    json_t *tensors;
    json_error_t cause;
    if (!listed->object) {
        return false;
    }
    if (json_unpack_ex(listed->object, &cause, 0, "{ss ss ss ss s?s so so so}", "id", &listed->id,
                       "case", &listed->line, "op", &listed->op, "signature", &listed->signature,
                       "declarations", &listed->declarations, "needs", &listed->needs, "clauses",
                       &listed->clauses, "tensors", &tensors) != 0) {
        return REJECT(error, "%s", cause.text);
    }
    if (!is_name(listed->id, NAME_CHARACTERS)) {
        return REJECT(error, "the id '%.60s' is not a plain file name", listed->id);
    }
    if (!is_name(listed->op, NAME_CHARACTERS) ||
        !is_name(listed->signature, NAME_CHARACTERS ",>") || !*listed->line) {
        return REJECT(error, "its case, op or signature is not valid");
    }
    return check_names("needs", listed->needs, error) &&
           check_names("clauses", listed->clauses, error) && read_tensors(tensors, listed, error) &&
           (!has_answers(listed) || read_answers(listed, error));
}

bool manifest_case(const Manifest *manifest, guint position, ListedCase *listed, GError **error) {
    Cursor cursor = cursor_at(manifest->bytes, g_array_index(manifest->starts, gsize, position));
    const bool valid = take_case(&cursor, listed, error);
    listed->declarations = listed->declarations ? listed->declarations : manifest->declarations;
    return valid;
}

void listed_case_clear(ListedCase *listed) {
    g_clear_pointer(&listed->object, json_decref);
}

typedef struct {
    Manifest *manifest;
    Cursor cursor;
    GChecksum *digest;
    guint answered;
} Reader;

static bool take_cases(Reader *reader, GError **error) {
    Cursor *cursor = &reader->cursor;
    GArray *starts = reader->manifest->starts;
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!expect(cursor, '[', error)) {
        return false;
    }
    do {
        g_array_append_val(starts, cursor->at);
        g_auto(ListedCase) listed;
        if (!take_case(cursor, &listed, error) ||
            !(g_hash_table_add(ids, g_ascii_strdown(listed.id, -1)) ||
              REJECT(error, "an earlier case has the id %s", listed.id))) {
            g_prefix_error(error, "cases[%u]: ", starts->len - 1);
            return false;
        }
        digest_line(reader->digest, listed.line);
        reader->answered += has_answers(&listed);
    } while (take(cursor, ','));
    return expect(cursor, ']', error);
}

static bool check_format(const json_t *head, GError **error) {
    const json_int_t format = json_integer_value(json_object_get(head, "format"));
    return format <= MANIFEST_FORMAT ||
           REJECT(error, "its format %lld is from a later Assay, and this one reads format %d",
                  format, MANIFEST_FORMAT);
}

static bool take_member(Reader *reader, GError **error) {
    json_t *head = reader->manifest->head;
    json_t *name = take_value(&reader->cursor, error);
    const char *key = json_string_value(name);
    const bool is_cases = g_strcmp0(key, "cases") == 0;
    bool valid =
        name &&
        ((key && !json_object_get(head, key) && !(is_cases && reader->manifest->starts->len)) ||
         REJECT(error, "a name before byte %zu is repeated, or is not text", reader->cursor.at)) &&
        expect(&reader->cursor, ':', error);
    if (valid) {
        valid = is_cases ? take_cases(reader, error)
                         : json_object_set_new(head, key, take_value(&reader->cursor, error)) == 0;
    }
    json_decref(name);
    return valid && check_format(head, error);
}

static bool read_head(const Reader *reader, GError **error) {
    Manifest *manifest = reader->manifest;
    const char *level;
    const char *digest;
    const char *suite;
    json_int_t format;
    json_int_t seed;
    int withheld;
    json_error_t cause;
    if (json_unpack_ex(manifest->head, &cause, 0, "{sI ss ss ss sb ss s?s s?I}", "format", &format,
                       "spec_version", &manifest->spec_version, "level", &level, "declarations",
                       &manifest->declarations, "answers_withheld", &withheld, "digest", &digest,
                       "suite", &suite, "seed", &seed) != 0) {
        return REJECT(error, "it is not a manifest, as 'assay vectors' writes one: %s", cause.text);
    }
    assay_policy policy = {0};
    if (!parse_policy(level, NULL, &policy, error)) {
        return false;
    }
    manifest->level = policy.level;
    manifest->answers_withheld = withheld;
    if (format < 1 || manifest->starts->len == 0) {
        return REJECT(error, "it has no valid format, or no cases");
    }
    if (reader->answered != (withheld ? 0 : manifest->starts->len)) {
        return REJECT(error, "answers_withheld is %s, but %u of its %u cases have answers",
                      withheld ? "true" : "false", reader->answered, manifest->starts->len);
    }
    return strcmp(digest, g_checksum_get_string(reader->digest)) == 0 ||
           REJECT(error, "its cases do not have its digest: some were removed, added or changed");
}

Manifest *manifest_parse(GBytes *bytes, GError **error) {
    g_autoptr(Manifest) manifest = g_new(Manifest, 1);
    *manifest = (Manifest){.bytes = g_bytes_ref(bytes),
                           .head = json_object(),
                           .starts = g_array_new(FALSE, FALSE, sizeof(gsize))};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    Reader reader = {manifest, cursor_at(bytes, 0), digest, 0};
    Cursor *cursor = &reader.cursor;
    char start[4] = "";
    if (cursor->size >= 3) {
        memcpy(start, cursor->text, 3);
    }
    cursor->at = (gsize)(skip_byte_order_mark(start) - start);
    bool valid = expect(cursor, '{', error);
    do {
        valid = valid && take_member(&reader, error);
    } while (valid && take(cursor, ','));
    valid = valid && expect(cursor, '}', error) &&
            ((!take(cursor, '}') && cursor->at == cursor->size) ||
             REJECT(error, "something follows its end, at byte %zu", cursor->at)) &&
            read_head(&reader, error);
    return valid ? g_steal_pointer(&manifest) : NULL;
}

void manifest_free(Manifest *manifest) {
    g_bytes_unref(manifest->bytes);
    json_decref(manifest->head);
    g_array_unref(manifest->starts);
    g_free(manifest);
}
