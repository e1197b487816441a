package dev.sluice.adapter.mcp.http;

import dev.sluice.adapter.mcp.OutgoingMessages;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.Serial;
import java.time.Duration;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Ends a request before it reaches the tools. Its body is a JSON-RPC error, which is what a client shows its user. */
final class Rejection extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int status;
    private final transient Value error;
    private final transient HttpFields.Mutable headers = HttpFields.build();
    private Duration pause = Duration.ZERO;

    Rejection(int status, String reason) {
        this(status, OutgoingMessages.error(null, ErrorCodes.INVALID_REQUEST, reason, null));
    }

    Rejection(int status, Value error) {
        super(null, null, false, false);
        this.status = status;
        this.error = error;
    }

    Rejection with(HttpHeader name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Holds the answer back. No thread waits meanwhile. */
    Rejection after(Duration wait) {
        pause = wait;
        return this;
    }

    void send(Response response, Callback callback) {
        if (pause.isZero()) {
            write(response, callback);
        } else {
            response.getRequest().getComponents().getScheduler().schedule(() -> write(response, callback), pause);
        }
    }

    private void write(Response response, Callback callback) {
        response.getHeaders().add(headers);
        // Jetty closes a connection whose body was not read. Unless the client is told, it loses its next request
        // there.
        if (!response.getRequest().consumeAvailable()) {
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        }
        JsonBody.send(status, JsonBody.plain(error), response, callback);
    }
}
