#include "conformance/worker/watch.h"

#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "conformance/worker/memory.h"
#include "conformance/worker/stream.h"

static struct itimerval limit;
static fenv_t environment;
static uint32_t mode;

/* QEMU enters a handler with a stack that is not aligned as the x86-64 ABI promises. */
#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
static void
report_fault(int signal_number, siginfo_t *info, void *context) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)context;
    /* Several threads may fault at once, and the first must get its report out. */
    while (atomic_flag_test_and_set(&reported)) {
        pause();
    }
    const WireAccess access = memory_locate(info->si_addr);
    stream_reply_fault(&access);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void watch_faults(void) {
    static char stack[1 << 16]; /* the fault may be an overflow of the usual one */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = report_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void watch_from_outside(void) {
    stream_flush();
    const pid_t child = fork();
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child) {
        const int32_t ending = status;
        stream_reply(REPLY_ENDED, &ending, sizeof ending);
        stream_flush();
        _exit(0);
    }
}

void watch_set_limit(uint64_t milliseconds) {
    limit.it_value =
        (struct timeval){(time_t)(milliseconds / 1000), (suseconds_t)(milliseconds % 1000 * 1000)};
}

/* The mode as arithmetic shows it, which works on any processor. */
static uint32_t observe_mode(void) {
    volatile float min_normal = FLT_MIN;
    volatile float subnormal = FLT_TRUE_MIN;
    volatile float one = 1;
#ifdef __SSE__
    /* The C library reads the exception masks of the x87 unit only. */
    const uint32_t control = _mm_getcsr() & ~(uint32_t)_MM_EXCEPT_MASK;
    if (control != _MM_MASK_MASK) {
        return control << 16;
    }
#endif
    const int traps = fegetexcept();
    if (traps > 0) {
        return (uint32_t)traps << 8;
    }
    volatile float halved = min_normal / 2;
    volatile float above = one + 0x1.8p-24F;
    volatile float below = -one - 0x1.8p-24F;
    const bool flushes = halved * 4 == 0 || subnormal * 0x1p30F == 0;
    return (uint32_t)(flushes | (above > one) << 1 | (below < -one) << 2 |
                      (fegetround() == FE_TONEAREST) << 3);
}

static void set_alarm(const struct itimerval *delay) {
    if (timerisset(&limit.it_value)) {
        setitimer(ITIMER_REAL, delay, NULL);
    }
}

void watch_begin(void) {
    stream_secure();
    set_alarm(&limit);
    fegetenv(&environment);
    mode = observe_mode();
}

bool watch_end(void) {
    set_alarm(&(struct itimerval){{0, 0}, {0, 0}});
    const bool kept = observe_mode() == mode;
    fesetenv(&environment);
    return kept;
}
