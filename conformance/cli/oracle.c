/* assay ref and assay judge: the oracle for one case, without a backend. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "conformance/cli/declare.h"
#include "conformance/report/record.h"
#include "conformance/report/terminal.h"
#include "vectors/answer.h"
#include "vectors/files.h"
#include "vectors/policy.h"

typedef struct {
    Case *c;
    assay_policy policy;
    int32_t jobs;
} Question;

static void question_clear(Question *question) {
    case_free(question->c);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Question, question_clear)

/* The first operand may be a whole line. The shell has already unquoted the others, so one that
 * is a single key=value stays one word, even if it is a path with spaces. */
static char *join_line(char **operands) {
    GString *line = g_string_new(*operands);
    for (char **operand = operands + 1; *operands && *operand; operand++) {
        const char *equals = strchr(*operand, '=');
        const bool one_key = equals && equals == strrchr(*operand, '=') &&
                             strcspn(*operand, " ") > (size_t)(equals - *operand);
        g_autofree char *word = one_key ? quoted(*operand) : g_strdup(*operand);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, FALSE);
}

static bool read_question(Invocation *invocation, const GOptionEntry *own, Question *question,
                          GError **error) {
    char *level = NULL;
    char *jobs = NULL;
    GStrv declarations = NULL;
    const GOptionEntry shared[] = {
        LEVEL_OPTION(&level),
        DECLARE_OPTION(&declarations),
        JOBS_OPTION(&jobs),
        G_OPTION_ENTRY_NULL,
    };
    char **operands = parse_options(invocation, own, shared, error);
    if (!operands || !parse_policy(level, declarations, &question->policy, error)) {
        return false;
    }
    g_autofree char *line = join_line(operands);
    question->jobs = parse_jobs(jobs, error);
    question->c = question->jobs ? case_parse(line, error) : NULL;
    return question->c != NULL;
}

/* Turns a view of the output from the axis order of its file to the logical one, or back. */
static bool reorder_output(const Case *c, assay_tensor *view, bool to_logical, GError **error) {
    const char *given = c->slots[OUT_SLOT].given[KEY_AXES];
    const char *logical = case_tensor_axes(c, OUT_SLOT);
    if (given && !logical) {
        return REJECT(error, "out.axes: only an output with 4 axes has letters for them");
    }
    return !given ||
           reorder_axes(view, to_logical ? given : logical, to_logical ? logical : given, error) ||
           case_blame(c, OUT_SLOT, KEY_AXES, error);
}

static bool write_answer(const Question *question, const char *path, GError **error) {
    Case *c = question->c;
    assay_tensor out = c->problem.out;
    if (!check_writable(path, error) || !reorder_output(c, &out, false, error)) {
        return false;
    }
    g_autoptr(GBytes) file = npy_new(&out, error);
    return file && reorder_output(c, &out, true, error) && case_load(c, question->jobs, error) &&
           case_compute(c, &question->policy, &out, question->jobs, error) &&
           write_file(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
}

static bool same_file(const char *a, const char *b) {
    g_autofree char *real_a = realpath(a, NULL);
    g_autofree char *real_b = realpath(b, NULL);
    return real_a && g_strcmp0(real_a, real_b) == 0;
}

static bool check_not_read(const Case *c, const char *path, GError **error) {
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        if (c->slots[slot].file && same_file(c->slots[slot].file->path, path)) {
            return REJECT(error, "%s is the input %s, and would be overwritten", path,
                          case_tensor_name(c, slot));
        }
    }
    return true;
}

static bool write_inputs(const Case *c, const char *folder, const char *output, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return REJECT(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    }
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        const assay_tensor *input = case_tensor(c, slot);
        if (input->type == ASSAY_ABSENT || c->slots[slot].file) {
            continue;
        }
        assay_tensor copy = *input;
        g_autoptr(GBytes) file = npy_new(&copy, error);
        g_autofree char *path = g_strdup_printf("%s/%s.npy", folder, case_tensor_name(c, slot));
        if (!file || !check_not_read(c, path, error) ||
            (same_file(path, output) && !REJECT(error, "%s is the output too", path)) ||
            !assay_tensor_copy(&copy, input, NULL) ||
            !write_file(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error)) {
            return false;
        }
    }
    return true;
}

static ExitStatus ref(Invocation *invocation, GError **error) {
    char *output = NULL;
    char *inputs = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("output", 'o', &output, "FILE", "The .npy file for the expected output"),
        TEXT_OPTION("inputs", 0, &inputs, "DIR",
                    "Also writes the generated inputs, as DIR/x.npy and so on"),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Question) question = {0};
    const bool done = read_question(invocation, options, &question, error) &&
                      (output || REJECT(error, "ref needs -o FILE, such as -o out.npy")) &&
                      check_not_read(question.c, output, error) &&
                      write_answer(&question, output, error) &&
                      (!inputs || write_inputs(question.c, inputs, output, error));
    return done ? EXIT_NOTHING_FAILED : EXIT_BAD_INPUT;
}

/* Gives a view a shape that differs from its own only in axes of extent 1, as a reduction's may. */
static bool adopt_shape(assay_tensor *view, const assay_tensor *like) {
    assay_tensor adopted = *like;
    int32_t own = 0;
    for (int32_t axis = 0; axis < like->rank; axis++) {
        while (own < view->rank && view->shape[own] == 1) {
            own++;
        }
        if (like->shape[axis] > 1 && (own == view->rank || view->shape[own] != like->shape[axis])) {
            return false;
        }
        adopted.strides[axis] = like->shape[axis] > 1 ? view->strides[own++] : 0;
    }
    if (assay_tensor_count(view) != assay_tensor_count(like)) {
        return false;
    }
    adopted.data = view->data;
    *view = adopted;
    return true;
}

static ArrayFile *open_actual(const Case *c, const char *path, GError **error) {
    assay_tensor in_file = c->problem.out;
    if (!reorder_output(c, &in_file, false, error)) {
        return NULL;
    }
    g_autoptr(ArrayFile) actual = array_open(path, in_file.type, &in_file, error);
    if (actual && !adopt_shape(&actual->view, &in_file)) {
        set_input_error(error, "%s has the shape %s, but the output has %s%s", path,
                        shape_text(&actual->view).text, shape_text(&in_file).text,
                        in_file.rank == 4 ? "; out.axes gives a file's axis order" : "");
        return NULL;
    }
    return actual && reorder_output(c, &actual->view, true, error) ? g_steal_pointer(&actual)
                                                                   : NULL;
}

static void read_array(const void *array, int64_t first, int64_t count, double *values) {
    array_read(array, first, count, values);
}

static const char *axes_note(const Case *c) {
    if (c->slots[OUT_SLOT].given[KEY_AXES]) {
        return "the element's coordinates are in the order nhwc, and not the file's";
    }
    return c->slots[0].given[KEY_AXES] && c->problem.out.rank == 4
               ? "the input has another axis order, but the output was read as nhwc; out.axes "
                 "gives its order"
               : NULL;
}

static ExitStatus print_verdict(const Case *c, const assay_judgement *judgement, GError **error) {
    g_autoptr(json_t) record = record_new(c);
    if (judgement->wrong) {
        record_wrong_values(record, &c->problem.out, judgement, "");
        record_set_text(record, "note", axes_note(c));
        print_failure(record);
        return EXIT_SOMETHING_FAILED;
    }
    if (judgement->judged == 0) {
        set_input_error(error, "nothing was judged: " NOTHING_JUDGED);
        return EXIT_BAD_INPUT;
    }
    const int64_t others = assay_tensor_count(&c->problem.out) - judgement->judged;
    printf("PASS %s\n  %" PRId64 " elements judged", json_text(record, "case"), judgement->judged);
    if (others) {
        printf("; the other %" PRId64 " %s", others,
               c->problem.needs & ASSAY_CAN_LARGER_OUT
                   ? "must be what they were before, which is not known here"
                   : "may be anything, by the specification");
    }
    putchar('\n');
    return EXIT_NOTHING_FAILED;
}

static ExitStatus judge(Invocation *invocation, GError **error) {
    char *path = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("actual", 0, &path, "FILE", "The output to judge: a .npy file or a raw dump"),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Question) question = {0};
    if (!read_question(invocation, options, &question, error) ||
        !(path || REJECT(error, "judge needs --actual FILE"))) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(ArrayFile) actual = open_actual(question.c, path, error);
    assay_judgement judgement;
    const bool judged = actual && case_load(question.c, question.jobs, error) &&
                        case_judge(question.c, &question.policy, read_array, actual, question.jobs,
                                   &judgement, error);
    return judged ? print_verdict(question.c, &judgement, error) : EXIT_BAD_INPUT;
}

const Command ref_command = {
    "ref", "LINE", "Writes the expected output of one case",
    "assay ref conv2d f32 x=input.npy w=weights.npy pad=1,1,1,1 -o expected.npy", ref};

const Command judge_command = {
    "judge", "LINE", "Judges an output that was made elsewhere",
    "assay judge conv2d f32 x=input.npy w=weights.npy pad=1,1,1,1 --actual mine.npy", judge};
