/* assay verify */
#include <unistd.h>

#include "conformance/cli/conclusion.h"
#include "conformance/report/waivers.h"
#include "conformance/runner/link.h"
#include "conformance/runner/progress.h"
#include "conformance/runner/verification.h"
#include "vectors/files.h"
#include "vectors/jobs.h"

typedef struct {
    char *bundle;
    char *outputs;
    char *name;
    char *jobs;
    GStrv chosen;
} Options;

typedef struct {
    Verification verification;
    GArray *positions; /* of the cases to judge */
    json_t **records;
    GMutex lock; /* for `progress` */
    Progress progress;
} Work;

static void work_clear(Work *work) {
    const int folders[] = {work->verification.bundle, work->verification.outputs};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (folders[i] >= 0) {
            close(folders[i]);
        }
    }
    g_clear_pointer(&work->positions, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static Manifest *open_bundle(const char *folder, int *descriptor, GError **error) {
    *descriptor = open_folder(folder, error);
    if (*descriptor < 0) {
        return NULL;
    }
    g_autoptr(GBytes) bytes = read_inside(*descriptor, MANIFEST_NAME, NULL, error);
    g_autoptr(Manifest) manifest = bytes ? manifest_parse(bytes, error) : NULL;
    if (!manifest) {
        g_prefix_error(error, "%s/%s", folder, bytes ? MANIFEST_NAME ": " : "");
        return NULL;
    }
    if (manifest->answers_withheld && strcmp(manifest->spec_version, ASSAY_SPEC_VERSION) != 0) {
        set_input_error(error,
                        "%s holds no answers and is of specification %.20s, but this Assay "
                        "computes those of " ASSAY_SPEC_VERSION "; use the release that wrote it",
                        folder, manifest->spec_version);
        return NULL;
    }
    return g_steal_pointer(&manifest);
}

/* `chosen` is NULL for all, or has lines and ids. */
static bool choose(Work *work, char *const *chosen, GError **error) {
    const Manifest *manifest = work->verification.manifest;
    g_autoptr(json_t) found = json_object();
    for (char *const *word = chosen; word && *word; word++) {
        json_object_set_new_nocheck(found, *word, json_false());
    }
    work->positions = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint position = 0; position < manifest->starts->len; position++) {
        g_auto(ListedCase) listed = {0};
        bool wanted = !chosen;
        if (chosen && manifest_case(manifest, position, &listed, NULL)) {
            const char *const names[] = {listed.line, listed.id};
            for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
                wanted |= json_object_get(found, names[i]) &&
                          json_object_set_new(found, names[i], json_true()) == 0;
            }
        }
        if (wanted) {
            g_array_append_val(work->positions, position);
        }
    }
    for (char *const *word = chosen; word && *word; word++) {
        if (json_is_false(json_object_get(found, *word))) {
            return REJECT(error, "no case of the bundle has the line or id '%.200s'", *word);
        }
    }
    return true;
}

static bool take_case(void *context, guint job, int32_t threads, GError **error) {
    Work *work = context;
    g_auto(ListedCase) listed = {0};
    if (links_interrupted()) {
        return REJECT(error, "the run was interrupted");
    }
    if (!manifest_case(work->verification.manifest, g_array_index(work->positions, guint, job),
                       &listed, error)) {
        return false;
    }
    json_t *record = verify_case(&work->verification, &listed, threads, error);
    if (!record) {
        g_prefix_error(error, "the bundle's case %s: ", listed.id);
        return false;
    }
    work->records[job] = record;
    g_mutex_lock(&work->lock);
    progress_advance(&work->progress, verdict_is_failure(record_verdict(record)));
    g_mutex_unlock(&work->lock);
    return true;
}

static json_t *verify_cases(Work *work, const char *label, int32_t jobs, GError **trouble) {
    const guint count = work->positions->len;
    work->records = g_new0(json_t *, count);
    work->progress = progress_start(label, count);
    links_stop_on_signals();
    g_mutex_init(&work->lock);
    for_each_job(count, jobs, take_case, work, trouble);
    g_mutex_clear(&work->lock);
    progress_clear(&work->progress);
    /* After trouble, only the records before the first hole are kept. */
    json_t *cases = json_array();
    for (guint i = 0; i < count; i++) {
        if (json_array_size(cases) == i) {
            json_array_append(cases, work->records[i]);
        }
        json_decref(work->records[i]);
    }
    g_free(work->records);
    return cases;
}

static json_t *start_results(const Invocation *invocation, const Options *options,
                             const Work *work) {
    const Manifest *manifest = work->verification.manifest;
    json_t *results = results_new("files", manifest->level);
    record_set_text(results, "spec_version", manifest->spec_version);
    record_set_text(results, "declarations", manifest->declarations);
    if (!options->chosen) {
        record_set_text(results, "suite", json_text(manifest->head, "suite"));
        record_set_text(results, "types", json_text(manifest->head, "types"));
        json_object_set(results, "shard", json_object_get(manifest->head, "shard"));
    }
    json_object_update_new(
        results, json_pack("{sI sI sb s{}}", "seed", (json_int_t)json_count(manifest->head, "seed"),
                           "planned", (json_int_t)work->positions->len, "answers_withheld",
                           manifest->answers_withheld, "backend"));
    /* Not the folder's name, which may differ between the shards of one run. */
    record_set_text(json_object_get(results, "backend"), "name",
                    options->name && *options->name ? options->name : "files");
    g_autofree char *program = quoted(invocation->program);
    g_autofree char *bundle = quoted(options->bundle);
    g_autofree char *outputs = quoted(options->outputs);
    g_autofree char *command =
        g_strdup_printf("%s verify %s --outputs %s", program, bundle, outputs);
    record_set_text(results, "command", command);
    return results;
}

static bool read_options(Invocation *invocation, Options *options, Conclusion *conclusion,
                         GError **error) {
    const GOptionEntry entries[] = {
        TEXT_OPTION("outputs", 0, &options->outputs, "DIR",
                    "Has ID.npy for each case, or ID.unsupported with a reason"),
        TEXT_OPTION("name", 0, &options->name, "NAME", "What made the outputs, for the results"),
        LIST_OPTION("case", 0, &options->chosen, "LINE", "Only the case with this line or id"),
        JOBS_OPTION(&options->jobs),
        CONCLUSION_OPTIONS(*conclusion),
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, entries, NULL, error);
    if (!operands || !((g_strv_length(operands) == 1 && options->outputs) ||
                       REJECT(error, "verify takes one bundle's folder, and --outputs DIR"))) {
        return false;
    }
    options->bundle = *operands;
    g_autofree char *manifest = g_build_filename(options->bundle, MANIFEST_NAME, NULL);
    return conclusion_prepare(conclusion, error) && conclusion_spares(conclusion, manifest, error);
}

static ExitStatus verify(Invocation *invocation, GError **error) {
    Options options = {0};
    g_auto(Conclusion) conclusion = {0};
    g_auto(Work) work = {.verification = {.bundle = -1, .outputs = -1}};
    const int32_t jobs = read_options(invocation, &options, &conclusion, error)
                             ? parse_jobs(options.jobs, error)
                             : 0;
    g_autoptr(Manifest) manifest =
        jobs ? open_bundle(options.bundle, &work.verification.bundle, error) : NULL;
    work.verification.manifest = manifest;
    work.verification.outputs = manifest ? open_folder(options.outputs, error) : -1;
    if (!manifest || work.verification.outputs < 0 || !choose(&work, options.chosen, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(json_t) results = start_results(invocation, &options, &work);
    GError *trouble = NULL;
    json_t *cases =
        verify_cases(&work, json_text(json_object_get(results, "backend"), "name"), jobs, &trouble);
    waivers_apply(conclusion.waivers, cases);
    json_object_set_new(
        results, "complete",
        json_boolean(!trouble && !json_is_false(json_object_get(manifest->head, "complete"))));
    results_set_cases(results, cases);
    return conclude(results, &conclusion, trouble, error);
}

const Command verify_command = {
    "verify", "BUNDLE", "Judges the outputs that were made elsewhere for a bundle",
    "assay verify bundle --outputs outputs --name my-dsp -o results.json", verify};
