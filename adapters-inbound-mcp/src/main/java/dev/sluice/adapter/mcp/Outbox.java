package dev.sluice.adapter.mcp;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The only writer to the client: one whole message a line. */
final class Outbox {
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int INVALID_PARAMS = -32602;
    static final int INTERNAL_ERROR = -32603;

    private final OutputStream out;
    private final Runnable onBroken;

    Outbox(OutputStream out, Runnable onBroken) {
        this.out = out;
        this.onBroken = onBroken;
    }

    static Value.Obj result(Value id, Value result) {
        return envelope().put("id", id).put("result", result).build();
    }

    static Value.Obj error(@Nullable Value id, int code, String message, @Nullable Value data) {
        Value error = new Fields()
                .put("code", code)
                .put("message", message)
                .put("data", data)
                .build();
        return envelope()
                .put("id", id == null ? Value.NULL : id)
                .put("error", error)
                .build();
    }

    /** A request, or without an id a notification. */
    static Value.Obj request(@Nullable Value id, String method, Value params) {
        return envelope()
                .put("id", id)
                .put("method", method)
                .put("params", params)
                .build();
    }

    void send(Value.Obj message) {
        ByteArrayOutputStream line = new ByteArrayOutputStream(512);
        JacksonJson.write(message, line);
        line.write('\n');
        try {
            synchronized (out) {
                line.writeTo(out);
                out.flush();
            }
        } catch (IOException e) {
            onBroken.run();
        }
    }

    private static Fields envelope() {
        return new Fields().put("jsonrpc", "2.0");
    }
}
