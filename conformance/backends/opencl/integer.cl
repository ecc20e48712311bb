/* The elementwise operators on plain integers. Each function gives what store_integer() takes. */

/* Stands for any larger number with the same low 32 bits, which wraps and saturates alike. */
#define VAST (1L << 62)

/* ELT-6. `below` is the largest float that is not above the exact result, so comparing it with a limit
 * is comparing the result. A limit beyond VAST has no low bits. */
static long limited_by(float below, long result, const Job *job) {
    if (below >= job->limits[0] && below < job->limits[1]) {
        return result;
    }
    const float nearest = below < job->limits[0] ? job->limits[0] : job->limits[1];
    return convert_long(clamp(nearest, -(float)VAST, (float)VAST));
}

static long limited(long result, const Job *job) {
    return limited_by(convert_float_rtn(result), result, job);
}

/* In degrees. The built-in need not be exact on the axes and the diagonals, but ELT-29 is. */
static float angle_of(long a, long b) {
    const float half_turns = atan2pi((float)b, (float)a);
    const bool on_a_line = a == 0 || b == 0 || abs(a) == abs(b);
    return on_a_line ? rint(4.0f * half_turns) * 45.0f : half_turns * 180.0f;
}

static long add_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(a + b, job);
}

static long sub_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(a - b, job);
}

static long mul_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(a * b, job);
}

static long min_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(min(a, b), job);
}

static long max_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(max(a, b), job);
}

/* The square can need all 64 bits. */
static long squared_diff_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    const ulong square = abs(a - b) * abs(a - b);
    return limited_by(convert_float_rtn(square), square < VAST ? square : VAST | (uint)square, job);
}

static long prelu_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(a > 0 ? a : a * b, job);
}

static long pixelwise_mul_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return limited(times_fraction(a * b, &params->fraction), job);
}

static long l1_norm_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return abs(a) + abs(b);
}

/* One step of Newton's method takes a binary32 root to the whole part of the true one, or 1 above. */
static long l2_norm_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    const ulong sum = (ulong)(a * a) + (ulong)(b * b);
    const ulong guess = max(convert_ulong(sqrt((float)sum)), 1UL);
    ulong root = (guess + sum / guess) / 2;
    root -= root * root > sum;
    return root + (sum - root * root > root);
}

static long signed_phase_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return convert_int_rte(angle_of(a, b) * (256.0f / 360.0f)) & 255;
}

static long unsigned_phase_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return convert_int(angle_of(a, b) + (b < 0 ? 180.0f : 0.0f));
}

static long add_overflows_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return a + b < INT_MIN || a + b > INT_MAX;
}

static long mul_overflows_of(long a, long b, const Job *job, const ElementwiseParams *params) {
    return a * b < INT_MIN || a * b > INT_MAX;
}

#define CASE(name)                                                                                 \
    case FUNCTION_##name:                                                                          \
        return name##_of(a, b, job, params);

static long calculate(long a, long b, const Job *job, const ElementwiseParams *params) {
    switch (job->function) {
        ARITHMETIC(CASE)
        INTEGER_ARITHMETIC(CASE)
    default:
        return 0;
    }
}

POINTWISE(elementwise_integer, ElementwiseParams, store_integer,
          calculate(X_HERE, Y_HERE, &job, &params))
