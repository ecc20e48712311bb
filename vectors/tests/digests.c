/* digests check|write SUITE FILE [JOBS]: the digests of a suite's inputs and exact outputs, for each
 * operator and signature. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "assay/words.h"
#include "vectors/answer.h"
#include "vectors/files.h"
#include "vectors/suite.h"

#define VERSION_LINE "specification " ASSAY_SPEC_VERSION
#define DIGITS 16

/* Their values come from the C library's functions, whose last bit varies. */
#define INEXACT "soft_relu logistic swish gelu exp log elu tanh power phase lrn softmax log_softmax"

static void add_tensor(GChecksum *digest, const assay_tensor *tensor) {
    if (tensor->data) {
        g_checksum_update(digest, tensor->data, assay_tensor_span(tensor));
    }
}

/* The sign of a computed NaN depends on the processor. */
static void settle_nans(const assay_tensor *out) {
    for (int64_t i = 0; out->type == ASSAY_F32 && i < assay_tensor_count(out); i++) {
        float *value = (float *)out->data + i;
        *value = isnan(*value) ? NAN : *value;
    }
}

/* `outputs` may be NULL. */
static bool add_case(const char *line, int32_t jobs, GChecksum *inputs, GChecksum *outputs,
                     GError **error) {
    g_autoptr(Case) c = case_parse(line, error);
    if (!c || !case_load(c, jobs, error)) {
        return false;
    }
    g_autofree char *canonical = case_format(c);
    g_checksum_update(inputs, (const guchar *)canonical, -1);
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        add_tensor(inputs, case_tensor(c, slot));
    }
    if (outputs) {
        assay_tensor *out = &c->problem.out;
        out->data = g_malloc((gsize)assay_tensor_span(out));
        if (!case_compute(c, &(assay_policy){.level = ASSAY_STRICT}, out, jobs, error)) {
            return false;
        }
        settle_nans(out);
        add_tensor(outputs, out);
    }
    return true;
}

static bool add_row(GString *table, Suite suite, const assay_operator *op, const char *signature,
                    int32_t jobs, GError **error) {
    g_autoptr(GChecksum) inputs = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GChecksum) outputs =
        assay_has_word(INEXACT, op->name) ? NULL : g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) entries = entries_new();
    suite_generate(entries, suite, 0, op, signature);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = g_ptr_array_index(entries, i);
        if (!add_case(entry->line, jobs, inputs, outputs, error)) {
            return false;
        }
    }
    g_string_append_printf(table, "%s %s %u %.*s %.*s\n", op->name, signature, entries->len, DIGITS,
                           g_checksum_get_string(inputs), DIGITS,
                           outputs ? g_checksum_get_string(outputs) : "-");
    return true;
}

static char *make_table(Suite suite, int32_t jobs, GError **error) {
    g_autoptr(GString) table =
        g_string_new(VERSION_LINE "\n# operator, signature, cases, inputs, exact outputs\n");
    for (int32_t i = 0; assay_operator_at(i); i++) {
        g_auto(GStrv) signatures = g_strsplit(assay_operator_at(i)->signatures, " ", -1);
        for (char **signature = signatures; *signature; signature++) {
            if (!add_row(table, suite, assay_operator_at(i), *signature, jobs, error)) {
                return NULL;
            }
        }
    }
    return g_string_free(g_steal_pointer(&table), FALSE);
}

static bool compare(const char *table, char *const *kept, const char *path, GError **error) {
    g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
    bool same = g_strv_length(rows) == g_strv_length((char **)kept);
    for (char **row = rows; *row; row++) {
        if (**row != '#' && !g_strv_contains((const char *const *)kept, *row)) {
            fprintf(stderr, "changed: %s\n", *row);
            same = false;
        }
    }
    return same || REJECT(error,
                          "the vectors are not those of %s; if that is meant, raise "
                          "ASSAY_SPEC_VERSION and run 'make digests'",
                          path);
}

static bool run(bool writes, Suite suite, const char *path, int32_t jobs, GError **error) {
    g_auto(GStrv) kept = read_lines(path, writes ? NULL : error);
    if (!kept && !writes) {
        return false;
    }
    if (writes && kept && g_strcmp0(*kept, VERSION_LINE) == 0) {
        return REJECT(error, "%s is already of " VERSION_LINE "; raise ASSAY_SPEC_VERSION first",
                      path);
    }
    g_autofree char *table = make_table(suite, jobs, error);
    return table && (writes ? write_file(path, table, strlen(table), error)
                            : compare(table, kept, path, error));
}

int main(int argc, char **argv) {
    const int32_t suite = argc >= 4 ? parse_name("suite", argv[2], suite_names, NULL) : -1;
    int64_t jobs = g_get_num_processors();
    if (suite < 0 || (argc > 4 && !parse_integer(argv[4], 1, 1024, &jobs, NULL))) {
        fputs("usage: digests check|write SUITE FILE [JOBS]\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    const bool done =
        run(strcmp(argv[1], "write") == 0, (Suite)suite, argv[3], (int32_t)jobs, &error);
    if (error) {
        fprintf(stderr, "%s\n", error->message);
    }
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
