package dev.sluice.adapter.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One JSON-RPC message from the client.
 *
 * @param body as much of it as could be read
 * @param bytes how much of it is held in memory
 * @param flaw why it was not read whole: {@code too_large}, or else it is not JSON
 */
public record Message(Value.Obj body, int bytes, @Nullable Refusal flaw) {
    private static final int MAX_BYTES = 4 << 20;

    /** Arguments sit three levels down in a message. */
    private static final int MAX_NESTING = Limits.MAX_NESTING + 3;

    /** Reads the one message that the stream holds, however malformed or long. Empty if it holds only white space. */
    public static Optional<Message> read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + "\r\n".length());
        try {
            if (bytes.length > MAX_BYTES + 1) {
                throw Code.TOO_LARGE.refusal("The message is larger than 4 MiB. Send less at a time.");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (text.isBlank()) {
                return Optional.empty();
            }
            Value parsed = JacksonJson.parse(text, MAX_NESTING);
            return Optional.of(new Message(parsed instanceof Value.Obj body ? body : Trees.EMPTY, bytes.length, null));
        } catch (CharacterCodingException e) {
            return Optional.of(new Message(Trees.EMPTY, 0, Code.BAD_ARGUMENT.refusal("The message is not UTF-8.")));
        } catch (Refusal flaw) {
            Value.Obj envelope = flaw.code() == Code.TOO_LARGE
                    ? EnvelopeSkimmer.envelope(bytes, in).orElse(Trees.EMPTY)
                    : Trees.EMPTY;
            return Optional.of(new Message(envelope, 0, flaw));
        }
    }

    public boolean isToolCall() {
        return McpSchema.METHOD_TOOLS_CALL.equals(method());
    }

    /** The id, if it is one that JSON-RPC allows. It stays a value, so that it is echoed exactly. */
    public @Nullable Value id() {
        Value id = body.get("id");
        return id instanceof Value.Text || id instanceof Value.Num ? id : null;
    }

    /** An id as the SDK takes it, and as a map's key: a long, or else a string. */
    static Object plainId(Value id) {
        if (!(id instanceof Value.Num(String digits))) {
            return id instanceof Value.Text(String text) ? text : id;
        }
        try {
            return Long.valueOf(digits);
        } catch (NumberFormatException notALong) {
            return digits;
        }
    }

    public @Nullable String method() {
        return text("method");
    }

    /** Whether it is of the stateless revision, in which each request names its version. */
    public boolean isStateless() {
        return at("params", "_meta", "io.modelcontextprotocol/protocolVersion") != null
                || "server/discover".equals(method());
    }

    public @Nullable Value at(String... path) {
        return Trees.at(body, path);
    }

    public @Nullable String text(String... path) {
        return at(path) instanceof Value.Text(String text) ? text : null;
    }
}
