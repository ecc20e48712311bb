/* A manifest, whose cases are verified with the folders `bundle` and `outputs` that run.sh wrote. */
#include <unistd.h>

#include "conformance/runner/verification.h"
#include "conformance/tests/fuzz/harness.h"
#include "vectors/files.h"

/* The digest is put right, or no changed line would get past it. */
static void repair_digest(json_t *manifest) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    size_t position;
    const json_t *listed;
    json_array_foreach(json_object_get(manifest, "cases"), position, listed) {
        digest_line(digest, json_text(listed, "case"));
    }
    json_object_set_new(manifest, "digest", json_string(g_checksum_get_string(digest)));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return mutate_json(data, size, room, seed, repair_digest);
}

static void check_path(const char *path) {
    if (path) {
        g_autofree char *resolved = g_canonicalize_filename(path, "/bundle");
        EXPECT(g_str_has_prefix(resolved, "/bundle/") && *path != '/', "%s is inside", path);
    }
}

static void check_paths(const ListedCase *listed) {
    check_path(listed->id);
    check_path(listed->out.file);
    for (int32_t i = 0; i < listed->input_count; i++) {
        check_path(listed->inputs[i].file);
    }
    for (int32_t part = 0; part < ANSWER_COUNT; part++) {
        check_path(listed->answers[part]);
    }
}

static json_t *verify_all(const Verification *verification) {
    json_t *cases = json_array();
    for (guint position = 0; position < verification->manifest->starts->len; position++) {
        g_auto(ListedCase) listed = {0};
        GError *error = NULL;
        EXPECT(manifest_case(verification->manifest, position, &listed, &error),
               "a case that was checked: %s", error->message);
        check_paths(&listed);
        json_t *record = verify_case(verification, &listed, 1, &error);
        if (succeeded(record, &error)) {
            json_array_append_new(cases, record);
        }
    }
    return cases;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    GError *error = NULL;
    g_autoptr(Manifest) manifest = manifest_parse(bytes, &error);
    if (!succeeded(manifest, &error)) {
        return 0;
    }
    const Verification verification = {manifest, open_folder("bundle", NULL),
                                       open_folder("outputs", NULL)};
    EXPECT(verification.bundle >= 0 && verification.outputs >= 0, "the folders of run.sh");
    g_autoptr(json_t) results = results_new("files", manifest->level);
    json_object_set_new(results, "backend", json_pack("{ss}", "name", "files"));
    results_set_cases(results, verify_all(&verification));
    check_results(results);
    close(verification.bundle);
    close(verification.outputs);
    return 0;
}
