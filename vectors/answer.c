#include "vectors/answer.h"

#include "vectors/parallel.h"

/* Building an interval takes about as long as this many multiply-adds. */
#define INTERVAL_COST 30

typedef struct {
    assay_oracle *oracle;
    const void *target; /* the tensor to write, or the source to judge */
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

static void judge_stretch(void *context, int64_t first, int64_t count) {
    Job *job = context;
    assay_judgement part = {0};
    for (int64_t start = first; start < first + count; start += BLOCK_ELEMENTS) {
        const int64_t length = MIN(BLOCK_ELEMENTS, first + count - start);
        ASSAY_ALIGN(64) double values[BLOCK_ELEMENTS];
        job->read(job->target, start, length, values);
        assay_oracle_judge(job->oracle, start, length, values, &part, NULL);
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
    assay_policy quick = policy ? *policy : (assay_policy){0};
    quick.vector_math = true;
    const bool done = run_job(&job, c, quick, threads, judge_stretch, error);
    *judgement = job.judgement;
    return done;
}
