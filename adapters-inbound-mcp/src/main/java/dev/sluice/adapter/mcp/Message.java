package dev.sluice.adapter.mcp;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * One JSON-RPC message from the client.
 *
 * @param oversize why its tool arguments were not read, if they were past a limit
 */
record Message(Value.Obj body, @Nullable Refusal oversize) {
    static final String TOOLS_CALL = "tools/call";
    static final String TOOLS_LIST = "tools/list";

    /** The id, if it is one that JSON-RPC allows. It stays a value, so that it is echoed exactly. */
    @Nullable
    Value id() {
        Value id = body.get("id");
        return id instanceof Value.Text || id instanceof Value.Num ? id : null;
    }

    /** An id as a map's key. A record's own hashCode takes milliseconds to link. */
    static String key(Value id) {
        return id instanceof Value.Text(String text)
                ? '"' + text
                : id instanceof Value.Num(String digits) ? digits : "";
    }

    @Nullable
    String method() {
        return text("method");
    }

    /** Whether it is of the stateless revision, in which each request names its version. */
    boolean isStateless() {
        return at("params", "_meta", "io.modelcontextprotocol/protocolVersion") != null
                || "server/discover".equals(method());
    }

    @Nullable
    Value at(String... path) {
        return at(body, path);
    }

    static @Nullable Value at(@Nullable Value root, String... path) {
        Value value = root;
        for (String key : path) {
            value = value instanceof Value.Obj object ? object.get(key) : null;
        }
        return value;
    }

    @Nullable
    String text(String... path) {
        return at(path) instanceof Value.Text(String text) ? text : null;
    }
}
