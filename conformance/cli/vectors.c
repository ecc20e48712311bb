/* assay vectors */
#include <stdio.h>

#include "conformance/cli/declare.h"
#include "conformance/cli/selection.h"
#include "conformance/report/record.h"
#include "conformance/runner/link.h"
#include "conformance/runner/progress.h"
#include "vectors/bundle.h"
#include "vectors/folder.h"
#include "vectors/policy.h"

#define DEFAULT_MAX_BYTES "1M"

enum {
    FORMAT_NPY,
    FORMAT_C
};
static const char *const format_names[] = {"npy", "c", NULL};

typedef struct {
    char *folder;
    char *format;
    char *level;
    char *jobs;
    char *max_bytes;
    GStrv declarations;
    gboolean inputs_only;
} Options;

static bool parse_size(const char *text, int64_t *bytes, GError **error) {
    const size_t digits = strspn(text, G_CSET_DIGITS);
    const int32_t unit =
        parse_name("unit", text + digits, (const char *[]){"", "k", "m", NULL}, NULL);
    g_autofree char *number = g_strndup(text, digits);
    if (unit < 0 || !parse_integer(number, 1, INT32_MAX >> (10 * unit), bytes, NULL)) {
        return REJECT(error, "--max-bytes is a size below 2048M, such as 65536, 64K or 1M");
    }
    *bytes <<= 10 * unit;
    return true;
}

/* Returns the format, or -1. */
static int32_t read_options(const Options *options, BundlePlan *plan, int64_t *max_bytes,
                            GError **error) {
    const int32_t format =
        options->format ? parse_name("format", options->format, format_names, error) : FORMAT_NPY;
    plan->folder = options->folder;
    plan->inputs_only = options->inputs_only;
    plan->jobs = format >= 0 ? parse_jobs(options->jobs, error) : 0;
    const bool valid =
        plan->jobs && parse_policy(options->level, options->declarations, &plan->policy, error) &&
        ((plan->folder && *plan->folder) ||
         REJECT(error, "name the bundle's folder with -o DIR")) &&
        (format == FORMAT_C || !options->max_bytes ||
         REJECT(error, "--max-bytes goes with --format c")) &&
        (format == FORMAT_NPY || !plan->inputs_only ||
         REJECT(error,
                "--inputs-only does not go with --format c, whose checker needs the answers")) &&
        parse_size(options->max_bytes ? options->max_bytes : DEFAULT_MAX_BYTES, max_bytes, error) &&
        check_folder(format == FORMAT_C ? C_BUNDLE_KIND : BUNDLE_KIND, plan->folder, error);
    return valid ? format : -1;
}

static bool advance(void *progress, GError **error) {
    progress_advance(progress, false);
    return !links_interrupted() || REJECT(error, "it was interrupted, and no bundle was written");
}

static bool write_npy(BundlePlan plan, const Selection *selection, const char *name,
                      GError **error) {
    g_autoptr(json_t) head = json_pack("{sb}", "complete", !selection->cut);
    describe_selection(selection, head);
    const guint count = plan.entries->len;
    Progress progress = progress_start(name, count);
    plan.head = head;
    plan.advance = advance;
    plan.context = &progress;
    links_stop_on_signals();
    const bool written = bundle_write(&plan, error);
    progress_clear(&progress);
    if (written) {
        printf("%s: %u case%s, %s\n", name, count, count == 1 ? "" : "s",
               plan.inputs_only ? "inputs only" : "with the answers");
    }
    return written;
}

static bool write_c(const BundlePlan *plan, int64_t max_bytes, const char *name, GError **error) {
    CBundleSize size;
    if (!bundle_write_c(plan, max_bytes, &size, error)) {
        return false;
    }
    const guint count = plan->entries->len;
    printf("%s: %u case%s in at most %" PRId64 " bytes\n", name, size.kept,
           size.kept == 1 ? "" : "s", size.bytes);
    if (size.kept < count) {
        fprintf(stderr,
                "assay: %u of the %u cases did not fit in --max-bytes %" PRId64
                ", and are listed in %s/" C_LEFT_OUT "\n",
                count - size.kept, count, max_bytes, name);
    }
    return true;
}

static ExitStatus vectors(Invocation *invocation, GError **error) {
    Options options = {0};
    SelectionOptions chosen = {0};
    const GOptionEntry entries[] = {
        TEXT_OPTION("output", 'o', &options.folder, "DIR",
                    "A new or empty folder, or an earlier bundle"),
        SELECTION_OPTIONS(chosen),
        LEVEL_OPTION(&options.level),
        DECLARE_OPTION(&options.declarations),
        TEXT_OPTION("format", 0, &options.format, "FORMAT", "npy (the default) or c"),
        FLAG_OPTION("inputs-only", &options.inputs_only,
                    "Withholds the answers, as a certificate requires"),
        TEXT_OPTION("max-bytes", 0, &options.max_bytes, "N",
                    "The memory that the format c may take; " DEFAULT_MAX_BYTES " by default"),
        JOBS_OPTION(&options.jobs),
        G_OPTION_ENTRY_NULL,
    };
    BundlePlan plan = {0};
    int64_t max_bytes = 0;
    const int32_t format = parse_only_options(invocation, entries, error)
                               ? read_options(&options, &plan, &max_bytes, error)
                               : -1;
    g_auto(Selection) selection = {0};
    if (format < 0 || !select_cases(&chosen, &selection, error)) {
        return EXIT_BAD_INPUT;
    }
    plan.entries = selection.entries;
    g_autofree char *name = printable(plan.folder, -1);
    const bool written = format == FORMAT_C ? write_c(&plan, max_bytes, name, error)
                                            : write_npy(plan, &selection, name, error);
    return written ? EXIT_NOTHING_FAILED : EXIT_BAD_INPUT;
}

const Command vectors_command = {
    "vectors", "", "Writes cases as .npy files or C, for a kernel that runs elsewhere",
    "assay vectors --suite smoke --op conv2d --type qu8 -o bundle", vectors};
