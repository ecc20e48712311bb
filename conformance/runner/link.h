/* The host's end of the byte stream to one worker process. */
#ifndef RUNNER_LINK_H
#define RUNNER_LINK_H

#include "conformance/worker/protocol.h"
#include "vectors/text.h"

/* The seconds that a supervised worker has to report a hang. */
#define LINK_PATIENCE 10.0

typedef struct Link Link;

typedef struct {
    Frame frame;
    const void *payload;
    void *answer; /* room for the payload of REPLY_DONE */
    size_t answer_size;
    /* NULL, or what the answer may well be. If it is, `answer` stays untouched. If not, this
     * becomes NULL. */
    const char *likely_answer;
    bool answer_may_be_shorter;
    Frame reply; /* its kind is 0 until it has come whole */
    union {
        char text[WIRE_TEXT_SIZE];
        WireAccess access;
        int32_t wait_status;
    } detail; /* the payload of any other reply */
} Step;

typedef enum {
    LINK_OK,
    LINK_ENDED,
    LINK_TIMED_OUT,
    LINK_GARBLED,
    LINK_LOST /* a supervised worker ended or fell silent without saying so */
} LinkStatus;

/* The process does not outlive the thread that starts it. */
Link *link_start(char **argv, bool supervised, GError **error);

/* Sends a batch and waits for all its replies, for at most `timeout` seconds each. After any status
 * but LINK_OK, the process has been stopped. */
LinkStatus link_exchange(Link *link, Step *steps, size_t count, double timeout);

/* "was killed by signal 11 (Segmentation fault)", after LINK_ENDED. */
char *link_ending(const Link *link);

/* The end of what the process printed since the last call, made printable; NULL if nothing. */
char *link_take_output(Link *link);

/* From now on SIGINT and SIGTERM end every exchange, as if it had timed out. */
void links_stop_on_signals(void);

bool links_interrupted(void);

/* Asks the process to finish, and kills it if it does not. Returns its ending if it crashed. */
char *link_finish(Link *link);

/* Finishes the process too. */
void link_close(Link *link);

#endif
