/* assay verify */
#include "conformance/cli/command.h"

static ExitStatus verify(G_GNUC_UNUSED Invocation *invocation, GError **error) {
    set_input_error(error, "this command is not written yet");
    return EXIT_BAD_INPUT;
}

const Command verify_command = {"verify", "", "Not written yet", "assay verify", verify};
