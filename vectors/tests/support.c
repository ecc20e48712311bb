#include "vectors/tests/support.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "vectors/policy.h"

Case *loaded_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GError *error = NULL;
    Case *c = case_parse(line, &error);
    require(c && case_load(c, 1, &error), "%s: %s", line, error ? error->message : "");
    return c;
}

assay_interval *intervals_of(const Case *c, const char *policy) {
    g_auto(GStrv) words = g_strsplit(policy, " ", -1);
    assay_policy parsed;
    require(parse_policy(words[0], words + 1, &parsed, NULL), "invalid policy: %s", policy);
    assay_error error;
    assay_oracle *oracle = assay_oracle_new(&c->problem, &parsed, &error);
    require(oracle, "%s", error.message);
    const int64_t count = assay_tensor_count(&c->problem.out);
    assay_interval *intervals = g_new(assay_interval, count);
    assert_true(assay_oracle_evaluate(oracle, 0, count, intervals, NULL));
    assay_oracle_free(oracle);
    return intervals;
}

assay_interval interval_at(const char *line, const char *policy, int64_t index) {
    g_autoptr(Case) c = loaded_case("%s", line);
    g_autofree assay_interval *intervals = intervals_of(c, policy);
    assert_in_range(index, 0, assay_tensor_count(&c->problem.out) - 1);
    return intervals[index];
}

void assert_refused(const char *line, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Case) c = case_parse(line, &error);
    require(!(c && case_load(c, 1, &error)) && error, "accepted: %s", line);
    require(strstr(error->message, cause), "%.200s\nwas refused with '%s', not '%s'", line,
            error->message, cause);
}

static char *scratch_folder;

int enter_scratch_folder(void **state) {
    (void)state;
    scratch_folder = g_dir_make_tmp("assay-test-XXXXXX", NULL);
    return scratch_folder ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    (void)state;
    const int result = chdir("/") || nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&scratch_folder, g_free);
    return result;
}

void put_file(const char *path, const void *bytes, gssize size) {
    assert_true(g_file_set_contents(path, bytes, size, NULL));
}

static char *path_under(const char *variable, const char *relative) {
    const char *root = g_getenv(variable);
    require(root, "%s is not set; run the tests through make", variable);
    return g_build_filename(root, relative, NULL);
}

char *source_path(const char *relative) {
    return path_under("ASSAY_SOURCE", relative);
}

char *build_path(const char *relative) {
    return path_under("ASSAY_BUILD", relative);
}
