/* assay init */
#include "conformance/cli/command.h"

static ExitStatus init(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command init_command = {"init", "", "Not written yet", "assay init", init};
