/* How a command that judges cases ends: its files, what it prints, and its exit status. */
#ifndef CLI_CONCLUSION_H
#define CLI_CONCLUSION_H

#include "conformance/cli/command.h"
#include "conformance/report/results.h"

typedef struct {
    char *output;
    char *junit;
    char *require;
    char *waivers_file;
    int32_t requirement; /* this and what follows are set by conclusion_prepare */
    json_t *waivers;     /* or NULL; for waivers_apply */
} Conclusion;

#define CONCLUSION_OPTIONS(c)                                                                      \
    TEXT_OPTION("output", 'o', &(c).output, "FILE", "Writes the results as JSON"),                 \
        TEXT_OPTION("junit", 0, &(c).junit, "FILE", "Writes the results as JUnit XML"),            \
        TEXT_OPTION("waivers", 0, &(c).waivers_file, "FILE",                                       \
                    "Known failures, each with a reason"),                                         \
        TEXT_OPTION("require", 0, &(c).require, "WHAT",                                            \
                    "conformant or no-partial: fails if mandatory cases are declined")

/* Checks the options before the long work. */
bool conclusion_prepare(Conclusion *conclusion, GError **error);

/* Without --require, takes the requirement that earlier results were made with. */
bool conclusion_inherit(Conclusion *conclusion, const json_t *results, GError **error);

/* Refuses to write a file over `path`, which the command reads. */
bool conclusion_spares(const Conclusion *conclusion, const char *path, GError **error);

void conclusion_clear(Conclusion *conclusion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conclusion, conclusion_clear)

/* The results have their cases, with the waivers applied. Takes `trouble`, which is NULL or says why
 * the work stopped early. */
ExitStatus conclude(json_t *results, const Conclusion *conclusion, GError *trouble, GError **error);

#endif
