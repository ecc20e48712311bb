/* A case line. Its canonical form names the same case, and the reference passes its own judgement. */
#include "conformance/tests/fuzz/harness.h"
#include "vectors/answer.h"

static void compare_problems(const Case *a, const Case *b, const char *line) {
    EXPECT(a->problem.needs == b->problem.needs && a->problem.threads == b->problem.threads,
           "the same capabilities and threads from %s", line);
    for (int32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const assay_tensor *x = case_tensor(a, slot);
        const assay_tensor *y = case_tensor(b, slot);
        EXPECT(x->type == y->type && x->rank == y->rank &&
                   memcmp(x->shape, y->shape, (size_t)x->rank * sizeof *x->shape) == 0 &&
                   memcmp(a->slots[slot].strides, b->slots[slot].strides,
                          (size_t)x->rank * sizeof *x->strides) == 0 &&
                   a->slots[slot].misalign == b->slots[slot].misalign,
               "the same tensor %d from %s", slot, line);
    }
}

static bool same_bytes(const assay_tensor *a, const assay_tensor *b) {
    return a->type == ASSAY_ABSENT || memcmp(a->data, b->data, (size_t)assay_tensor_span(a)) == 0;
}

/* The output of one case must be right for the other. */
static void compare_answers(const Case *a, const Case *b, int32_t level, const char *line) {
    const assay_policy policy = {.level = level};
    assay_tensor out = a->problem.out;
    g_autofree void *elements = g_malloc0((gsize)assay_tensor_span(&out));
    out.data = elements;
    GError *error = NULL;
    assay_judgement judgement;
    EXPECT(case_compute(a, &policy, &out, 1, &error) &&
               case_judge(b, &policy, read_tensor, &out, 1, &judgement, &error),
           "an answer to %s: %s", line, error->message);
    EXPECT(judgement.wrong == 0,
           "the reference passes %s at level %d: element %" PRId64 " is %.9g, not in [%.9g, %.9g]",
           line, level, judgement.index, judgement.got, judgement.interval.lo,
           judgement.interval.hi);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *given = g_strndup((const char *)data, size);
    g_autoptr(Case) c = parse_local_line(given);
    if (!c) {
        return 0;
    }
    g_autofree char *line = case_format(c);
    GError *error = NULL;
    g_autoptr(Case) again = case_parse(line, &error);
    EXPECT(again, "%s parses: %s", line, error->message);
    g_autofree char *second = case_format(again);
    EXPECT(strcmp(line, second) == 0, "one canonical line:\n%s\n%s", line, second);
    compare_problems(c, again, line);
    if (!is_small(c) || !succeeded(case_load(c, 1, &error), &error)) {
        return 0;
    }
    EXPECT(case_load(again, 1, &error), "%s loads: %s", line, error->message);
    for (int32_t slot = 0; slot < ASSAY_MAX_INPUTS; slot++) {
        EXPECT(same_bytes(case_tensor(c, slot), case_tensor(again, slot)),
               "the same input %d from %s", slot, line);
    }
    compare_answers(c, again, ASSAY_CORE, line);
    compare_answers(c, again, ASSAY_STRICT, line);
    return 0;
}
