package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way through one of the SDK's servers, which carry it in their transport context.
 *
 * @param seen the connections that are open to the sender
 * @param call the tool call that the request is, if it is one
 * @param responder takes the one response
 */
record IncomingRequest(
        Value id,
        Message message,
        Sender sender,
        Connections seen,
        @Nullable ToolCall call,
        Consumer<Value> responder) {
    private static final String KEY = "request";

    static IncomingRequest in(McpTransportContext context) {
        return (IncomingRequest) context.get(KEY);
    }

    McpTransportContext asContext() {
        return McpTransportContext.create(Map.of(KEY, this));
    }

    String method() {
        return Objects.requireNonNull(message.method());
    }

    Value tools() {
        return new ToolList(seen, sender.identity().isLocal()).definitions();
    }

    void succeed(Value result) {
        responder.accept(OutgoingMessages.result(id, result));
    }

    void fail(int code, String reason, @Nullable Value data) {
        responder.accept(OutgoingMessages.error(id, code, reason, data));
    }
}
