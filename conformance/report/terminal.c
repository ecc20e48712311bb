#include "conformance/report/terminal.h"

#include <stdio.h>

#include "conformance/report/behaviour.h"
#include "conformance/report/results.h"
#include "vectors/clauses.h"

#define TABLE_WIDTH 100

void print_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = printable(text, -1);
    fputs(clean, stdout);
}

static void add_field(GString *text, const char *label, const char *value) {
    g_auto(GStrv) lines = g_strsplit(value ? value : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append_printf(text, "  %-9s%s\n", line == lines ? label : "", *line);
    }
}

static void add_failure(GString *text, const json_t *record) {
    g_autofree char *verdict = g_ascii_strup(json_text(record, "verdict"), -1);
    g_autofree char *evidence = record_evidence_text(record);
    const char *id = json_text(record, "clause");
    g_autofree char *clause = g_strjoin(": ", id, clause_title(id), NULL);
    g_string_append_printf(text, "%s %s\n", verdict, json_text(record, "case"));
    add_field(text, "clause", clause);
    add_field(text, "problem", json_text(record, "message"));
    add_field(text, "element", evidence);
    add_field(text, "variant", json_text(record, "variant"));
    add_field(text, "note", json_text(record, "note"));
    add_field(text, "reason", json_text(record, "reason"));
    add_field(text, "kernel", json_text(record, "kernel"));
    add_field(text, "declares", json_text(record, "declarations"));
    add_field(text, "printed", json_text(record, "output"));
}

void print_failure(const json_t *record) {
    g_autoptr(GString) text = g_string_new(NULL);
    add_failure(text, record);
    print_text("%s", text->str);
}

char *failure_text(const json_t *results, const json_t *record, const json_t *source) {
    g_autofree char *replay = results_replay(results, record);
    GString *text = g_string_new(NULL);
    add_failure(text, record);
    add_field(text, "pattern", json_text(source, "pattern"));
    if (json_count(source, "count") > 1) {
        g_string_append_printf(text, "  %-9s%" PRId64 " cases fail in this way\n", "count",
                               json_count(source, "count"));
    }
    add_field(text, "minimal", json_text(json_object_get(record, "shrunk"), "case"));
    add_field(text, "replay", verdict_is_failure(record_verdict(record)) ? replay : NULL);
    return g_string_free(text, FALSE);
}

char *summary_text(const json_t *holder) {
    const json_t *summary = json_object_get(holder, "summary");
    GString *text = g_string_new(NULL);
    for (int32_t verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const int64_t count = json_count(summary, verdict_names[verdict]);
        if (count || verdict <= VERDICT_FAIL) {
            g_string_append_printf(text, "%s%" PRId64 " %s", verdict ? ", " : "", count,
                                   verdict_names[verdict]);
        }
    }
    return g_string_free(text, FALSE);
}

#define MIXED "mixed types"

static char *cell_text(const json_t *row) {
    const json_t *counts = json_object_get(row, "summary");
    const char *qualifier = json_text(row, "qualifier");
    const int64_t passed = json_count(counts, "pass");
    const int64_t ran = passed + results_failures(row) + json_count(counts, "waived");
    return g_strdup_printf("%s %" PRId64 "/%" PRId64 "%s%s", json_text(row, "status"), passed, ran,
                           *qualifier ? " with " : "", qualifier);
}

typedef struct {
    json_t *cells;  /* operator -> column -> text */
    json_t *widths; /* column -> its width */
    json_t *mixed;  /* operator -> status -> how many of its mixed signatures have it */
    int name_width;
} Table;

static void set_cell(Table *table, const char *op, const char *column, const char *text) {
    const int64_t width = (int64_t)MAX(strlen(text), strlen(column));
    g_autoptr(json_t) cell = json_pack("{s{ss}}", op, column, text);
    json_object_update_recursive(table->cells, cell);
    json_object_set_new(table->widths, column,
                        json_integer(MAX(width, json_count(table->widths, column))));
    table->name_width = MAX(table->name_width, (int)strlen(op));
}

static void add_row(Table *table, const json_t *row) {
    const char *op = json_text(row, "op");
    const char *qualifier = json_text(row, "qualifier");
    if (!strchr(json_text(row, "signature"), '>')) {
        g_autofree char *text = cell_text(row);
        set_cell(table, op, json_text(row, "signature"), text);
        return;
    }
    g_autofree char *status =
        g_strconcat(json_text(row, "status"), *qualifier ? " with " : "", qualifier, NULL);
    const json_int_t count = json_count(json_object_get(table->mixed, op), status) + 1;
    g_autoptr(json_t) tally = json_pack("{s{sI}}", op, status, count);
    json_object_update_recursive(table->mixed, tally);
}

/* There are too many signatures of several types to give each a column, so they share the last. */
static void add_mixed_column(Table *table) {
    const char *op;
    json_t *tally;
    json_object_foreach(table->mixed, op, tally) {
        g_autoptr(GString) text = g_string_new(NULL);
        const char *status;
        json_t *count;
        json_object_foreach(tally, status, count) {
            g_string_append_printf(text, "%s%" PRId64 " %s", text->len ? ", " : "",
                                   (int64_t)json_integer_value(count), status);
        }
        set_cell(table, op, MIXED, text->str);
    }
}

/* What is absent is left out. */
static Table build_table(const json_t *results) {
    Table table = {json_object(), json_object(), json_object(), (int)strlen("operator")};
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (strcmp(json_text(row, "status"), status_names[STATUS_ABSENT]) != 0) {
            add_row(&table, row);
        }
    }
    add_mixed_column(&table);
    return table;
}

/* `cells` is NULL for the heading. A row with nothing in these columns is left out. */
static void print_row(const Table *table, json_t *columns, const char *name, const json_t *cells) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%-*s", table->name_width, name);
    bool filled = false;
    const char *signature;
    json_t *width;
    json_object_foreach(columns, signature, width) {
        const char *text = cells ? json_text(cells, signature) : signature;
        filled = filled || *text;
        g_string_append_printf(line, "  %-*s", (int)json_integer_value(width), *text ? text : "-");
    }
    if (filled) {
        print_text("%s\n", g_strchomp(line->str));
    }
}

static void print_columns(const Table *table, json_t *columns) {
    print_row(table, columns, "operator", NULL);
    const char *op;
    json_t *cells;
    json_object_foreach(table->cells, op, cells) {
        print_row(table, columns, op, cells);
    }
    putchar('\n');
    json_object_clear(columns);
}

/* Columns that do not fit go on in another table below. */
static void print_table(const json_t *results) {
    const Table table = build_table(results);
    g_autoptr(json_t) columns = json_object();
    int64_t used = table.name_width;
    const char *signature;
    json_t *width;
    json_object_foreach(table.widths, signature, width) {
        if (json_object_size(columns) && used + 2 + json_integer_value(width) > TABLE_WIDTH) {
            print_columns(&table, columns);
            used = table.name_width;
        }
        json_object_set(columns, signature, width);
        used += 2 + json_integer_value(width);
    }
    if (json_object_size(columns)) {
        print_columns(&table, columns);
    }
    json_decref(table.mixed);
    json_decref(table.cells);
    json_decref(table.widths);
}

void print_behaviour(const json_t *results) {
    size_t position;
    const json_t *row;
    json_array_foreach(json_object_get(results, "operators"), position, row) {
        if (strcmp(json_text(row, "status"), status_names[STATUS_ABSENT]) == 0) {
            continue;
        }
        print_text("%s %s\n", json_text(row, "op"), json_text(row, "signature"));
        for (const Trait *trait = behaviour_traits; trait->title; trait++) {
            g_autofree char *text = trait->text(row);
            if (text) {
                print_text("  %-12s %s\n", trait->title, text);
            }
        }
    }
    putchar('\n');
}

void print_run_totals(const json_t *results) {
    const json_t *backend = json_object_get(results, "backend");
    const json_t *shard = json_object_get(results, "shard");
    const char *suite = json_text(results, "suite");
    const char *device = json_text(backend, "device");
    g_autofree char *summary = summary_text(results);
    print_text("%s%s%s, level %s, %s%s", json_text(backend, "name"), *device ? " on " : "", device,
               json_text(results, "level"),
               *suite                                               ? "suite "
               : strcmp(json_text(results, "source"), "sweep") == 0 ? "sweep"
                                                                    : "chosen cases",
               suite);
    if (shard) {
        printf(", shard %" PRId64 "/%" PRId64, json_count(shard, "index"),
               json_count(shard, "count"));
    }
    printf(": %s\n", summary);
}

void print_results(const json_t *results, bool every_case) {
    size_t position;
    const json_t *item;
    json_array_foreach(json_object_get(results, every_case ? "cases" : "findings"), position,
                       item) {
        const json_t *record = every_case ? item : results_minimal_record(results, item);
        if (record_verdict(record) != VERDICT_PASS) {
            g_autofree char *text = failure_text(results, record, item);
            print_text("%s\n", text);
        }
    }
    print_table(results);
    print_run_totals(results);
    if (strcmp(json_text(results, "suite"), "full") != 0 ||
        !json_is_true(json_object_get(results, "complete")) || results_are_partial_shard(results)) {
        puts("A status covers only the cases that ran. Only the whole full suite certifies.");
    }
}
