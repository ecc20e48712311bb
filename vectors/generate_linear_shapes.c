/* The shapes of the linear family that libraries give paths of their own. */
#include "vectors/generate_linear.h"

typedef enum {
    FEW_CHANNELS,
    WHOLE_VECTORS,
    CHANNEL_TAIL,
    GROUPED,
    CHANNEL_FORMS
} ChannelForm;

static bool is_depthwise(const Generator *g) {
    return is_operator(g, "depthwise_conv2d");
}

static Sliding strided_pointwise(Generator *g) {
    return square_sliding(3, draw(g, 3, 9), 1, 2, 0);
}

/* A signal, as in audio: one row, which long strides thin out. */
static Sliding one_row(Generator *g) {
    const int32_t stride = draw(g, 3, 5);
    const int32_t window = stride + draw(g, 0, 4);
    const int32_t width = draw(g, 12, 24);
    return (Sliding){
        {1, width}, {1, window}, {1, stride}, {1, 1}, {0, 0, window / 2, (window - 1) / 2}};
}

static Sliding smaller_than_window(Generator *g) {
    const int32_t half = draw(g, 1, 2);
    return square_sliding(half, 2, 2 * half + 1, 1, half);
}

static Sliding patches(Generator *g) {
    const int32_t side = draw(g, 2, 4);
    return square_sliding(side, 3 * side, side, side, 0);
}

static int32_t draw_channels(Generator *g, ChannelForm form) {
    return form == WHOLE_VECTORS  ? 16 * draw(g, 1, 2)
           : form == CHANNEL_TAIL ? draw(g, 17, 23)
                                  : draw(g, 2, 7);
}

/* A group with one output is nearly depthwise, and a bias shows which group it was taken for. */
static void add_geometry(Generator *g, Sliding sliding, ChannelForm form) {
    Sizes sizes = {sliding, form == FEW_CHANNELS ? 2 : 1, draw_channels(g, form), 1, 1};
    if (form == GROUPED) {
        *(is_depthwise(g) ? &sizes.outputs : &sizes.groups) = draw(g, 3, 5);
        add_visible_bias(g, &sizes, 17);
    } else {
        sizes.outputs = is_depthwise(g) ? 1 : draw_channels(g, form);
        add_linear_case(g, &sizes, "exact uniform", linear_clauses(g));
    }
}

/* In `smoke`, the least used signatures meet each geometry and each form of channels once. */
static void special_geometries(Generator *g) {
    static Sliding (*const geometries[CHANNEL_FORMS])(Generator *) = {one_row, strided_pointwise,
                                                                      smaller_than_window, patches};
    for (int32_t round = 0; round < amount(g, 1, g->weight); round++) {
        for (int32_t i = 0; i < CHANNEL_FORMS; i++) {
            for (int32_t form = 0; form < CHANNEL_FORMS; form++) {
                if (g->full || g->weight > 1 || form == i) {
                    add_geometry(g, geometries[i](g), (ChannelForm)form);
                }
            }
        }
    }
    /* A layer whose input is too large to unfold at once. */
    if (g->full || is_main_signature(g)) {
        const Sizes layer = {square_sliding(33, 35, 3, 2, 1), 1, 17, is_depthwise(g) ? 1 : 2, 1};
        add_linear_case(g, &layer, "exact", linear_clauses(g));
    }
}

/* One row of few outputs, which threads can share only by splitting the sums. */
static void add_lone_sums(Generator *g, int32_t terms) {
    Sizes sizes = plain_sizes(1, 1, 1, terms, draw(g, 1, 3));
    if (is_depthwise(g)) {
        sizes = plain_sizes(1, terms, 1, sizes.outputs, 1);
        sizes.sliding.window[1] = terms;
    }
    add_linear_case(g, &sizes, "exact", linear_clauses(g));
}

void add_special_shapes(Generator *g) {
    const bool slides = assay_operator_field(g->op, "stride") != NULL;
    if (slides) {
        special_geometries(g);
    }
    const Sizes small = plain_sizes(4, 5, slides ? 3 : 1, 19, is_depthwise(g) ? 1 : 11);
    add_wide_intermediates(g, &small);
    edge_lengths(g, g->weight > 1 ? BLOCK_LIMIT : BYTE_LIMIT, SHORT_LIMIT, add_lone_sums);
}

/* One pixel meets every cell of a wide window, so the tensors stay small: 33^2 outputs of 33^2 x 512
 * terms, at four bytes each. */
void generate_linear_large(Generator *g) {
    const int32_t window = 33;
    const bool transposed = is_operator(g, "deconv2d");
    if (is_main_signature(g) && (transposed || is_operator(g, "conv2d"))) {
        const int32_t side = transposed ? window : 1;
        const Sizes sizes = {square_sliding(side, side, window, 1, window - side), 1, 512, 1, 1};
        add_linear_case(g, &sizes, "exact", "LIN-1");
    }
}
