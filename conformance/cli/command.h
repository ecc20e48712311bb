/* What the subcommands share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "vectors/case.h"

typedef enum {
    EXIT_NOTHING_FAILED,
    EXIT_SOMETHING_FAILED,
    EXIT_BAD_INPUT /* comes with an error */
} ExitStatus;

#define NOTHING_JUDGED                                                                             \
    "the specification lets every output element be anything, as it does at level core for one "   \
    "that depends on a NaN or an infinity; --level strict judges those"

typedef struct Command Command;

typedef struct {
    const Command *command;
    const char *program; /* as it was typed */
    GStrv words;         /* the subcommand's name, and what follows it */
    GPtrArray *values;   /* owns what parse_options stores */
} Invocation;

struct Command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *example;
    ExitStatus (*run)(Invocation *invocation, GError **error);
};

/* Options take their values as bytes, whatever the locale: a char *, or for a list a GStrv. */
#define TEXT_OPTION(name, letter, target, value, help)                                             \
    { name, letter, 0, G_OPTION_ARG_FILENAME, target, help, value }
#define LIST_OPTION(name, letter, target, value, help)                                             \
    { name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, value }

#define FLAG_OPTION(name, target, help)                                                            \
    { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }

#define LEVEL_OPTION(target)                                                                       \
    TEXT_OPTION("level", 0, target, "LEVEL", "core (the default) or strict")
#define JOBS_OPTION(target) TEXT_OPTION("jobs", 'j', target, "N", "Cores to use; all by default")

/* Parses two tables of options, of which the second may be NULL, and returns the operands. The
 * invocation owns all the strings. `--help` prints and exits. */
char **parse_options(Invocation *invocation, const GOptionEntry *options, const GOptionEntry *more,
                     GError **error);

/* The same for a command that takes no operands. */
bool parse_only_options(Invocation *invocation, const GOptionEntry *options, GError **error);

/* `text` may be NULL for all the cores. Returns 0 on error. */
int32_t parse_jobs(const char *text, GError **error);

extern const Command run_command;
extern const Command list_command;
extern const Command ref_command;
extern const Command judge_command;
extern const Command report_command;
extern const Command show_command;
extern const Command sweep_command;
extern const Command bench_command;
extern const Command vectors_command;
extern const Command verify_command;
extern const Command diff_command;
extern const Command merge_command;
extern const Command init_command;

#endif
