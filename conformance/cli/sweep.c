/* assay sweep */
#include "conformance/cli/command.h"

static ExitStatus sweep(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command sweep_command = {"sweep", "", "Not written yet", "assay sweep", sweep};
