/* assay bench */
#include "conformance/cli/command.h"

static ExitStatus bench(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command bench_command = {"bench", "", "Not written yet", "assay bench", bench};
