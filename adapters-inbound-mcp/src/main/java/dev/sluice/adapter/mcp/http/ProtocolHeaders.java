package dev.sluice.adapter.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.mcp.Message;
import dev.sluice.adapter.mcp.OutgoingMessages;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** MCP's own headers. From 2026-07-28 they repeat parts of the body, for gateways, and the two must agree. */
final class ProtocolHeaders {
    static final String SESSION = "Mcp-Session-Id";

    private static final String VERSION = "MCP-Protocol-Version";
    private static final String STATELESS = "2026-07-28";
    private static final List<String> WITH_HANDSHAKE = List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
    private static final String META = "io.modelcontextprotocol/";
    private static final Pattern ENCODED = Pattern.compile("=\\?base64\\?(.*)\\?=");
    private static final int LONGEST_CLIENT_NAME = 100;

    private ProtocolHeaders() {}

    /** Rejects a request whose version is not served, or whose headers say something else than its body. */
    static void check(HttpFields headers, Message message) {
        String version = headers.get(VERSION);
        if (message.id() == null || message.method() == null) {
            return;
        }
        if (!message.isStateless() && (version == null || WITH_HANDSHAKE.contains(version) || isHandshake(message))) {
            return;
        }
        String inBody = message.text("params", "_meta", META + "protocolVersion");
        if (inBody != null) {
            match(message, VERSION, headers.getValuesList(VERSION), inBody);
        }
        if (version != null && !version.equals(STATELESS)) {
            Value data = new Fields()
                    .put("supported", Value.texts(List.of(STATELESS)))
                    .put("requested", version)
                    .build();
            throw bad(message, ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION, "This protocol version is not served.", data);
        }
        if (inBody == null || !(message.at("params", "_meta", META + "clientCapabilities") instanceof Value.Obj)) {
            throw bad(message, ErrorCodes.INVALID_PARAMS, "_meta needs protocolVersion and clientCapabilities.", null);
        }
        match(message, "Mcp-Method", headers.getValuesList("Mcp-Method"), message.method());
        String name = message.isToolCall() ? message.text("params", "name") : null;
        if (name != null) {
            List<String> sent = headers.getValuesList("Mcp-Name");
            match(
                    message,
                    "Mcp-Name",
                    sent.stream().map(ProtocolHeaders::decoded).toList(),
                    name);
        }
    }

    static boolean isHandshake(Message message) {
        return "initialize".equals(message.method()) && !message.isStateless();
    }

    /**
     * A session's id holds all that the server wants to know of it: the client's name, which rules are told. So none is
     * stored, any replica can serve it, and it outlives a restart. It proves nothing.
     */
    static String newSession(Message initialize) {
        String name = Objects.requireNonNullElse(initialize.text("params", "clientInfo", "name"), "");
        byte[] kept =
                name.substring(0, Math.min(name.length(), LONGEST_CLIENT_NAME)).getBytes(UTF_8);
        return UUID.randomUUID() + "." + Base64.getEncoder().encodeToString(kept);
    }

    static @Nullable String clientIn(String session) {
        String name = session.contains(".") ? fromBase64(session.substring(session.indexOf('.') + 1)) : "";
        return name.isEmpty() ? null : name;
    }

    private static void match(Message message, String header, List<String> sent, String inBody) {
        if (!sent.equals(List.of(inBody))) {
            String problem = sent.isEmpty() ? " is missing." : " does not match the body.";
            throw bad(message, ErrorCodes.HEADER_MISMATCH, "The header " + header + problem, null);
        }
    }

    private static String decoded(String value) {
        Matcher encoded = ENCODED.matcher(value);
        return encoded.matches() ? fromBase64(encoded.group(1)) : value;
    }

    /** Empty if it is malformed. */
    private static String fromBase64(String text) {
        try {
            return new String(Base64.getDecoder().decode(text), UTF_8);
        } catch (IllegalArgumentException _) {
            return "";
        }
    }

    private static Rejection bad(Message message, int code, String reason, @Nullable Value data) {
        return new Rejection(HttpStatus.BAD_REQUEST_400, OutgoingMessages.error(message.id(), code, reason, data));
    }
}
