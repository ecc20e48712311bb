/* Saving and loading results. Both go a record at a time: a file then has a line for each case, and
 * what the records repeat is in memory once. */
#include "conformance/report/results.h"
#include "vectors/files.h"

static int append_text(const char *text, size_t size, void *string) {
    g_string_append_len(string, text, (gssize)size);
    return 0;
}

bool results_save(const json_t *results, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(json_t) head = json_copy((json_t *)results);
    json_object_del(head, "cases");
    json_dump_callback(head, append_text, text, JSON_INDENT(1));
    g_string_append(g_string_truncate(text, text->len - strlen("\n}")), ",\n \"cases\": [");
    size_t position;
    const json_t *record;
    json_array_foreach(json_object_get(results, "cases"), position, record) {
        g_string_append(text, position ? ",\n" : "\n");
        json_dump_callback(record, append_text, text, JSON_COMPACT);
    }
    g_string_append(text, "\n ]\n}\n");
    return write_file(path, text->str, text->len, error);
}

typedef struct {
    const char *at;
    const char *end; /* a NUL */
    json_error_t cause;
    const json_t *other_cases;
    json_t *texts; /* text -> the one string that holds it */
} Reader;

static char peek(Reader *reader) {
    reader->at += strspn(reader->at, " \t\r\n");
    return *reader->at;
}

static bool skip(Reader *reader, char sign) {
    const bool there = peek(reader) == sign;
    reader->at += there;
    return there;
}

static json_t *read_value(Reader *reader) {
    json_t *value = json_loadb(reader->at, (size_t)(reader->end - reader->at),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &reader->cause);
    reader->at += CLAMP(reader->cause.position, 0, reader->end - reader->at);
    return value;
}

static void share_texts(json_t *record, json_t *texts) {
    for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at)) {
        json_t *value = json_object_iter_value(at);
        if (!json_is_string(value) || strcmp(json_object_iter_key(at), "case") == 0) {
            continue;
        }
        json_t *known = json_object_get(texts, json_string_value(value));
        if (known) {
            json_object_iter_set(record, at, known);
        } else {
            json_object_set_nocheck(texts, json_string_value(value), value);
        }
    }
}

/* From after the opening bracket. */
static json_t *read_cases(Reader *reader) {
    g_autoptr(json_t) cases = json_array();
    for (bool more = peek(reader) != ']'; more; more = skip(reader, ',')) {
        g_autoptr(json_t) record = read_value(reader);
        json_t *other = json_array_get(reader->other_cases, json_array_size(cases));
        if (!record) {
            return NULL;
        }
        const bool same = json_equal(record, other);
        share_texts(same ? NULL : record, reader->texts);
        json_array_append(cases, same ? other : record);
    }
    return skip(reader, ']') ? g_steal_pointer(&cases) : NULL;
}

static json_t *read_results(Reader *reader) {
    if (!skip(reader, '{')) {
        return read_value(reader);
    }
    g_autoptr(json_t) results = json_object();
    for (bool more = peek(reader) != '}'; more; more = skip(reader, ',')) {
        g_autoptr(json_t) name = read_value(reader);
        const char *key = json_string_value(name);
        if (!key || !skip(reader, ':')) {
            return NULL;
        }
        const bool has_cases = strcmp(key, "cases") == 0 && skip(reader, '[');
        if (json_object_set_new(results, key,
                                has_cases ? read_cases(reader) : read_value(reader))) {
            return NULL;
        }
    }
    return skip(reader, '}') && !peek(reader) && reader->at == reader->end
               ? g_steal_pointer(&results)
               : NULL;
}

static json_t *read_file(const char *path, const json_t *other, GError **error) {
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error)) {
        return NULL;
    }
    g_autoptr(json_t) texts = json_object();
    Reader reader = {.at = skip_byte_order_mark(text),
                     .end = text + size,
                     .other_cases = json_object_get(other, "cases"),
                     .texts = texts};
    json_t *results = read_results(&reader);
    if (!results) {
        size_t line = 1;
        for (const char *at = text; at < reader.at; at++) {
            line += *at == '\n';
        }
        set_input_error(error, "%s is not JSON in UTF-8: line %zu: %s", path, line,
                        reader.at == reader.end ? "it is cut off"
                        : *reader.cause.text    ? reader.cause.text
                                                : "unexpected text");
    }
    return results;
}

static bool check_results(const json_t *results, GError **error) {
    const json_t *cases = json_object_get(results, "cases");
    if (json_count(results, "format") > RESULTS_FORMAT) {
        return REJECT(error,
                      "its format %" PRId64 " is from a later Assay, and this one reads format %d",
                      json_count(results, "format"), RESULTS_FORMAT);
    }
    if (json_count(results, "format") < 1 || !json_is_array(cases) ||
        !*json_text(json_object_get(results, "backend"), "name")) {
        return REJECT(error, "it is not a results file, as 'assay run -o' writes one");
    }
    size_t position;
    const json_t *record;
    json_array_foreach(cases, position, record) {
        if (record_verdict(record) < 0 || record_verdict(record_minimal(record)) < 0 ||
            !*json_text(record, "case") || !*json_text(record, "op") ||
            !*json_text(record, "signature")) {
            return REJECT(error, "cases[%zu] lacks a case, op, signature or valid verdict",
                          position);
        }
    }
    return true;
}

json_t *results_load_beside(const char *path, const json_t *other, GError **error) {
    g_autoptr(json_t) results = read_file(path, other, error);
    if (!results) {
        return NULL;
    }
    if (!check_results(results, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    results_set_cases(results, json_incref(json_object_get(results, "cases")));
    return g_steal_pointer(&results);
}

json_t *results_load(const char *path, GError **error) {
    return results_load_beside(path, NULL, error);
}
