package dev.sluice.adapter.mcp;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import org.jspecify.annotations.Nullable;

/** The JSON-RPC messages that go to a client. */
public final class OutgoingMessages {
    private OutgoingMessages() {}

    static Value result(Value id, Value result) {
        return to(id).put("result", result).build();
    }

    static Value error(@Nullable Value id, int code, String message) {
        return error(id, code, message, null);
    }

    public static Value error(@Nullable Value id, int code, String message, @Nullable Value data) {
        Fields error = new Fields().put("code", code).put("message", message).put("data", data);
        // Where the id is unknown, JSON-RPC has null, which MCP forbids.
        return to(id).put("error", error.build()).build();
    }

    /** A request, or without an id a notification. */
    static Value request(@Nullable Value id, String method, Value params) {
        return to(id).put("method", method).put("params", params).build();
    }

    private static Fields to(@Nullable Value id) {
        return new Fields().put("jsonrpc", "2.0").put("id", id);
    }
}
