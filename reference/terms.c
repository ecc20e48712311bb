/* Adding up products whose first factors several outputs share. */
#include "reference/products.h"

static STAGE void multiply_add(double *restrict value, double *restrict magnitude, int64_t count,
                               const double *restrict x, int64_t depth, const float *restrict rows,
                               int64_t columns) {
    /* Knowing this, GCC takes two terms in each pass over the sums. */
    if (count < 1) {
        ASSAY_UNREACHABLE();
    }
    for (int64_t k = 0; k < depth; k++) {
        for (int64_t o = 0; o < count; o++) {
            const double w = rows[k * columns + o];
            value[o] = add_product(value[o], x[k], w);
            magnitude[o] = add_product(magnitude[o], fabs(x[k]), fabs(w));
        }
    }
}

void assay_terms_start(Terms *terms, Dots *dots, int64_t start, int64_t count) {
    terms->dots = dots;
    terms->start = start;
    terms->count = count;
    terms->profile = EMPTY_PROFILE;
    terms->waiting = 0;
}

static STAGE void add_waiting(const assay_oracle *oracle, Terms *terms) {
    if (terms->waiting) {
        profile_add_all(LOCAL(oracle), &terms->profile, terms->x, terms->waiting);
        multiply_add(terms->dots->value + terms->start, terms->dots->magnitude + terms->start,
                     terms->count, terms->x, terms->waiting, terms->rows,
                     ((const Weights *)oracle->prepared)->columns);
        terms->waiting = 0;
    }
}

void assay_terms_add(const assay_oracle *oracle, Terms *terms, const assay_tensor *x,
                     const char *elements, int64_t depth, const float *rows) {
    const int64_t columns = ((const Weights *)oracle->prepared)->columns;
    const int64_t stride = x->strides[x->rank - 1];
    for (int64_t done = 0; done < depth;) {
        const float *next = rows + done * columns;
        if (terms->waiting == BATCH ||
            (terms->waiting && next - terms->rows != terms->waiting * columns)) {
            add_waiting(oracle, terms);
        }
        const int64_t length = lesser_count(BATCH - terms->waiting, depth - done);
        terms->rows = terms->waiting ? terms->rows : next;
        load_centered(x->type, elements + done * stride, stride, assay_tensor_zero(x, 0), length,
                      terms->x + terms->waiting);
        terms->waiting += length;
        done += length;
    }
}

void assay_terms_finish(const assay_oracle *oracle, Terms *terms) {
    add_waiting(oracle, terms);
    const Profile profile = terms->profile;
    double *profiles = terms->dots->x + terms->start;
    const int64_t count = terms->count;
    FOR_EACH(o, count) {
        put_profile(profiles, BATCH, o, profile);
    }
}
