package dev.sluice.adapter.mcp;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The only writer to the client: one whole message a line. */
final class Outbox {

    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int INVALID_PARAMS = -32602;
    static final int INTERNAL_ERROR = -32603;

    /** What a pipe holds. Smaller writes would each wake the client. */
    private static final int PIPE_BYTES = 1 << 16;

    private final JsonGenerator out;
    private final Runnable onBroken;
    private boolean broken;

    /** JSON that is ready to be written. It goes straight to the client, so nothing is left in it that could fail. */
    interface Part {
        void writeTo(JsonGenerator json);

        static Part of(Value value) {
            return json -> JacksonJson.write(value, json);
        }
    }

    Outbox(OutputStream out, Runnable onBroken) {
        this.out = JacksonJson.generator(new BufferedOutputStream(out, PIPE_BYTES));
        this.onBroken = onBroken;
    }

    static Part result(Value id, Part result) {
        return message(id, null, "result", result);
    }

    static Part error(@Nullable Value id, int code, String message, @Nullable Value data) {
        Value error = new Fields()
                .put("code", code)
                .put("message", message)
                .put("data", data)
                .build();
        return message(id == null ? Value.NULL : id, null, "error", Part.of(error));
    }

    /** A request, or without an id a notification. */
    static Part request(@Nullable Value id, String method, Value params) {
        return message(id, method, "params", Part.of(params));
    }

    synchronized void send(Part message) {
        if (broken) {
            return;
        }
        try {
            message.writeTo(out);
            out.writeRaw('\n').flush();
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            // Whether the client has gone or memory ran out, the next message would land inside this one.
            broken = true;
            onBroken.run();
        }
    }

    private static Part message(@Nullable Value id, @Nullable String method, String key, Part content) {
        return json -> {
            json.writeStartObject().writeStringProperty("jsonrpc", "2.0");
            if (id != null) {
                JacksonJson.write(id, json.writeName("id"));
            }
            if (method != null) {
                json.writeStringProperty("method", method);
            }
            content.writeTo(json.writeName(key));
            json.writeEndObject();
        };
    }
}
