#include "vectors/answer.h"

#include "vectors/parallel.h"

/* Building an interval takes about as long as this many multiply-adds. */
#define INTERVAL_COST 30

/* So many outputs are judged between two requests to memory, which then arrive meanwhile. */
#define PIECE 256
#define CACHE_LINE 64

typedef struct {
    assay_oracle *oracle;
    const assay_tensor
        *streams[SLOT_COUNT + 1]; /* those read in step with the outputs, then NULL */
    const void *target;           /* the tensor to write, or the source to judge */
    ReadActual read;
    GMutex lock;
    assay_judgement judgement;
} Job;

void read_tensor(const void *tensor, int64_t first, int64_t count, double *values) {
    assay_tensor_read(tensor, first, count, values, NULL);
}

static void compute_stretch(void *context, int64_t first, int64_t count) {
    const Job *job = context;
    for (int64_t start = first; start < first + count; start += BLOCK_ELEMENTS) {
        const int64_t length = MIN(BLOCK_ELEMENTS, first + count - start);
        assay_interval intervals[BLOCK_ELEMENTS];
        double values[BLOCK_ELEMENTS];
        assay_oracle_evaluate(job->oracle, start, length, intervals, NULL);
        for (int64_t i = 0; i < length; i++) {
            values[i] = intervals[i].expected;
        }
        assay_tensor_write(job->target, start, length, values, NULL);
    }
}

/* Dense tensors are read in bursts too short for the processor to fetch ahead by itself. */
static void fetch_ahead(const Job *job, int64_t first, int64_t count) {
    for (const assay_tensor *const *stream = job->streams; *stream; stream++) {
        const int64_t size = assay_type_size((*stream)->type);
        for (int64_t byte = first * size; byte < (first + count) * size; byte += CACHE_LINE) {
            __builtin_prefetch((const char *)(*stream)->data + byte, 0, 2);
        }
    }
}

static void add_stream(Job *job, const Case *c, const assay_tensor *tensor) {
    const int64_t count = assay_tensor_count(&c->problem.out);
    if (tensor->type != ASSAY_ABSENT && assay_tensor_count(tensor) == count &&
        assay_tensor_span(tensor) == count * assay_type_size(tensor->type)) {
        const assay_tensor **end = job->streams;
        while (*end) {
            end++;
        }
        *end = tensor;
    }
}

static void judge_stretch(void *context, int64_t first, int64_t count) {
    Job *job = context;
    assay_judgement part = {0};
    for (int64_t start = first; start < first + count; start += BLOCK_ELEMENTS) {
        const int64_t length = MIN(BLOCK_ELEMENTS, first + count - start);
        ASSAY_ALIGN(64) double values[BLOCK_ELEMENTS];
        job->read(job->target, start, length, values);
        for (int64_t done = 0; done < length; done += PIECE) {
            const int64_t ahead = start + BLOCK_ELEMENTS + done;
            fetch_ahead(job, ahead, MIN(PIECE, first + count - ahead));
            assay_oracle_judge(job->oracle, start + done, MIN(PIECE, length - done), values + done,
                               &part, NULL);
        }
    }
    g_mutex_lock(&job->lock);
    assay_judgement_merge(&job->judgement, &part);
    g_mutex_unlock(&job->lock);
}

static bool run_job(Job *job, const Case *c, assay_policy policy, int32_t threads,
                    BlockFunction function, GError **error) {
    assay_error cause;
    policy.threads = threads;
    policy.for_each = for_each_stretch;
    job->oracle = assay_oracle_new(&c->problem, &policy, &cause);
    if (!job->oracle) {
        return REJECT(error, "%s", cause.message);
    }
    g_mutex_init(&job->lock);
    for_each_stretch(assay_tensor_count(&c->problem.out), INTERVAL_COST + c->traits.work, threads,
                     function, job);
    g_mutex_clear(&job->lock);
    assay_oracle_free(job->oracle);
    return true;
}

bool case_compute(const Case *c, const assay_policy *policy, const assay_tensor *out,
                  int32_t threads, GError **error) {
    Job job = {.target = out};
    return run_job(&job, c, policy ? *policy : (assay_policy){0}, threads, compute_stretch, error);
}

bool case_judge(const Case *c, const assay_policy *policy, ReadActual read, const void *source,
                int32_t threads, assay_judgement *judgement, GError **error) {
    Job job = {.target = source, .read = read};
    for (int32_t slot = 0; slot < OUT_SLOT; slot++) {
        add_stream(&job, c, case_tensor(c, slot));
    }
    if (read == read_tensor) {
        add_stream(&job, c, source);
    }
    assay_policy quick = policy ? *policy : (assay_policy){0};
    quick.vector_math = true;
    const bool done = run_job(&job, c, quick, threads, judge_stretch, error);
    *judgement = job.judgement;
    return done;
}
