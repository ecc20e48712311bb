#include "conformance/report/site/content.h"

#include "conformance/report/certificate.h"
#include "conformance/report/detection.h"
#include "conformance/report/site/certificate.h"

/* The records of a full run take some hundred megabytes until they are dropped. */
#define MOST_AT_ONCE 4

typedef struct {
    const char *path;
    json_t *results;
    json_t *detection;
    GError *error;
    size_t number; /* of a run, from 1, and 0 for any other file */
    char *shortfall;
    GString *certificate;
} Input;

static gpointer read_input(gpointer pointer) {
    Input *input = pointer;
    input->results = results_load(input->path, &input->error);
    input->detection = input->results ? NULL : detection_load(input->path);
    return NULL;
}

static void keep_only_findings(json_t *results) {
    json_t *kept = json_array();
    size_t position;
    json_t *finding;
    json_array_foreach(json_object_get(results, "findings"), position, finding) {
        json_array_append(kept, json_array_get(json_object_get(results, "cases"),
                                               (size_t)json_count(finding, "record")));
        json_object_set_new(finding, "record", json_integer((json_int_t)position));
    }
    json_object_set_new(results, "cases", kept);
}

/* Does all that takes every record of a run. */
static gpointer condense_input(gpointer pointer) {
    Input *input = pointer;
    if (input->number) {
        input->shortfall = g_strdup(run_shortfall(input->results));
        input->certificate = g_string_new(NULL);
        put_certificate_page(input->certificate, input->results, input->number);
        keep_only_findings(input->results);
    }
    return NULL;
}

static void in_parallel(GThreadFunc function, Input *inputs, size_t count) {
    GThread *threads[MOST_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        threads[i] = g_thread_new("input", function, &inputs[i]);
    }
    for (size_t i = 0; i < count; i++) {
        g_thread_join(threads[i]);
    }
}

static bool add_input(SiteContent *content, Input *input, GError **error) {
    const char *source = json_text(input->results, "source");
    if (input->detection) {
        if (content->detection) {
            return REJECT(error, "%s: a site takes only one file of planted faults", input->path);
        }
        content->detection = json_incref(input->detection);
    } else if (!input->results) {
        g_propagate_error(error, g_steal_pointer(&input->error));
        return false;
    } else if (strcmp(source, "sweep") == 0) {
        json_array_append(content->sweeps, input->results);
    } else if (strcmp(source, "bench") == 0) {
        json_array_append(content->benches, input->results);
    } else {
        json_array_append(content->runs, input->results);
        input->number = json_array_size(content->runs);
    }
    return true;
}

static bool add_batch(SiteContent *content, char *const *paths, size_t count, GError **error) {
    Input inputs[MOST_AT_ONCE] = {0};
    for (size_t i = 0; i < count; i++) {
        inputs[i].path = paths[i];
    }
    in_parallel(read_input, inputs, count);
    bool added = true;
    for (size_t i = 0; added && i < count; i++) {
        added = add_input(content, &inputs[i], error);
    }
    in_parallel(condense_input, inputs, added ? count : 0);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].certificate) {
            g_ptr_array_add(content->shortfalls, inputs[i].shortfall);
            g_ptr_array_add(content->certificates, g_string_free(inputs[i].certificate, FALSE));
        }
        json_decref(inputs[i].results);
        json_decref(inputs[i].detection);
        g_clear_error(&inputs[i].error);
    }
    return added;
}

bool site_content_load(SiteContent *content, char **paths, GError **error) {
    content->runs = json_array();
    content->sweeps = json_array();
    content->benches = json_array();
    content->shortfalls = g_ptr_array_new_with_free_func(g_free);
    content->certificates = g_ptr_array_new_with_free_func(g_free);
    const size_t count = g_strv_length(paths);
    const size_t batch = CLAMP(g_get_num_processors(), 1, MOST_AT_ONCE);
    bool added = true;
    for (size_t first = 0; added && first < count; first += batch) {
        added = add_batch(content, paths + first, MIN(batch, count - first), error);
    }
    return added;
}

void site_content_clear(SiteContent *content) {
    json_decref(content->runs);
    json_decref(content->sweeps);
    json_decref(content->benches);
    json_decref(content->detection);
    g_clear_pointer(&content->shortfalls, g_ptr_array_unref);
    g_clear_pointer(&content->certificates, g_ptr_array_unref);
}
