/* The worker's end of the byte stream. */
#ifndef WORKER_STREAM_H
#define WORKER_STREAM_H

#include "conformance/worker/protocol.h"

/* Takes the stream off standard input and output, so that a backend's own use of them cannot
 * disturb it. What the backend prints goes to standard error. */
bool stream_open(void);

/* From now on the host can see the replies that are not sent yet. */
bool stream_share_outbox(void);

/* False if the host has gone. */
bool stream_read(void *bytes, size_t size);

void stream_reply(ReplyKind kind, const void *payload, size_t size);

/* A REPLY_DONE that ends a batch, whose payload stays as it is until the next step. */
void stream_reply_lending(const void *payload, size_t size);

void stream_reply_text(ReplyKind kind, const char *format, ...) ASSAY_PRINTF(2, 3);

void stream_flush(void);

/* Makes sure that the host will get the replies so far, even if this process dies. */
void stream_secure(void);

/* For a signal handler, while the backend's code runs. */
void stream_reply_fault(const WireAccess *access);

#endif
