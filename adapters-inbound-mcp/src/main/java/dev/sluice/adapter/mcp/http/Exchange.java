package dev.sluice.adapter.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.mcp.Message;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * The response to one POST. A quick answer is plain JSON. A slow one becomes a stream of events, whose heartbeats keep
 * proxies from giving up, and show when the client has gone.
 *
 * <p>No write blocks, so a client that reads slowly holds no thread that others' calls need.
 */
final class Exchange {
    /** An answer that comes before this heartbeat needs no stream. */
    private static final int FIRST_SENT_BEAT = 3;

    private final Message request;
    private final Response response;
    private final Callback callback;
    private final Runnable onEnd;
    private final Runnable onClientGone;
    private CompletableFuture<?> written = CompletableFuture.completedFuture(null);
    private int beats;
    private boolean streaming;
    private boolean ended;

    /**
     * Prepares a response.
     *
     * @param onEnd runs before the last write, since a client may send its next request as soon as it has read that
     */
    Exchange(Message request, Response response, Callback callback, Runnable onEnd, Runnable onClientGone) {
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.onEnd = onEnd;
        this.onClientGone = onClientGone;
    }

    /** Takes any progress, and then the answer. */
    synchronized void send(Value message) {
        if (ended) {
            return;
        }
        Message sent = new Message((Value.Obj) message, 0, null);
        if (sent.method() != null) {
            stream(JsonBody.event(message), false);
        } else if (streaming) {
            stream(JsonBody.event(message), true);
        } else {
            // First, so that an error can still be sent if there is no memory for this.
            ByteBuffer body = JsonBody.plain(message);
            end();
            JsonBody.send(statusOf(sent), body, response, callback);
        }
    }

    synchronized void beat() {
        if (!ended && ++beats >= FIRST_SENT_BEAT && written.isDone()) {
            stream(UTF_8.encode(":\n\n"), false);
        }
    }

    /** Nothing more will be sent. A notification has no answer, and neither has a call that was cancelled. */
    synchronized void close() {
        if (!ended && request.isToolCall() && request.id() != null) {
            stream(ByteBuffer.allocate(0), true);
        } else if (!ended) {
            end();
            response.setStatus(HttpStatus.ACCEPTED_202);
            // Left to end the response itself, Jetty now and then drops the connection's next request.
            response.write(true, ByteBuffer.allocate(0), callback);
        }
    }

    private void stream(ByteBuffer bytes, boolean last) {
        if (!streaming) {
            streaming = true;
            response.getHeaders()
                    .put(HttpHeader.CONTENT_TYPE, "text/event-stream")
                    .put("X-Accel-Buffering", "no");
        }
        if (last) {
            end();
        }
        // Jetty takes one write at a time. After a failure the rest are skipped, and the last reports it.
        written = written.thenCompose(_ -> Callback.Completable.with(done -> response.write(last, bytes, done)))
                .whenComplete((_, failure) -> {
                    if (failure != null) {
                        onClientGone.run();
                    }
                });
        if (last) {
            callback.completeWith(written);
        }
    }

    private void end() {
        ended = true;
        onEnd.run();
    }

    /** Before 2026-07-28, a 404 would tell the client that its session has ended. */
    private int statusOf(Message answer) {
        int code = answer.at("error", "code") instanceof Value.Num(String digits) ? Integer.parseInt(digits) : 0;
        return switch (code) {
            case ErrorCodes.PARSE_ERROR, ErrorCodes.INVALID_REQUEST, ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION ->
                HttpStatus.BAD_REQUEST_400;
            case ErrorCodes.METHOD_NOT_FOUND -> request.isStateless() ? HttpStatus.NOT_FOUND_404 : HttpStatus.OK_200;
            default -> HttpStatus.OK_200;
        };
    }
}
