package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Tells the client that started this process when its tools change. After a handshake that needs no asking. Revision
 * 2026-07-28 asks with {@code subscriptions/listen}, which the SDK could serve only by starting Jackson at each launch.
 */
final class ToolListWatch {
    static final String LISTEN = "subscriptions/listen";

    private static final String CHANGED = "notifications/tools/list_changed";
    private static final Object HANDSHAKE = new Object();
    private static final int MOST_SUBSCRIPTIONS = 64;

    private final Supplier<Connections> connections;
    private final Map<Object, Runnable> listeners = new HashMap<>();

    /** Those that the client was last given or told of. Their definitions are made only to be compared. */
    private Connections known;

    ToolListWatch(Supplier<Connections> connections) {
        this.connections = connections;
        this.known = connections.get();
    }

    synchronized void afterHandshake(Consumer<Value> client) {
        listeners.put(HANDSHAKE, () -> client.accept(OutgoingMessages.request(null, CHANGED, Trees.EMPTY)));
    }

    /** The request stays open until it is cancelled, so it has no answer but an error. */
    synchronized void listen(Value id, Message request, Consumer<Value> client) {
        if (!(request.at("params", "notifications") instanceof Value.Obj wanted)
                || listeners.size() >= MOST_SUBSCRIPTIONS) {
            client.accept(OutgoingMessages.error(
                    id,
                    ErrorCodes.INVALID_PARAMS,
                    LISTEN + " needs notifications, and at most " + MOST_SUBSCRIPTIONS + " can be open."));
            return;
        }
        boolean tools = Value.of(true).equals(wanted.get("toolsListChanged"));
        Value meta = Trees.object("io.modelcontextprotocol/subscriptionId", id);
        Value honoured = tools ? Trees.object("toolsListChanged", Value.of(true)) : Trees.EMPTY;
        client.accept(OutgoingMessages.request(
                null,
                "notifications/subscriptions/acknowledged",
                new Fields().put("notifications", honoured).put("_meta", meta).build()));
        if (tools) {
            listeners.put(
                    Message.plainId(id),
                    () -> client.accept(OutgoingMessages.request(null, CHANGED, Trees.object("_meta", meta))));
        }
    }

    synchronized void cancel(Value id) {
        listeners.remove(Message.plainId(id));
    }

    /** Most changes to the config, such as a new mask, leave the tools as they are. */
    synchronized void configChanged() {
        Connections before = known;
        known = connections.get();
        if (!new ToolList(before, true).definitions().equals(new ToolList(known, true).definitions())) {
            listeners.values().forEach(Runnable::run);
        }
    }
}
