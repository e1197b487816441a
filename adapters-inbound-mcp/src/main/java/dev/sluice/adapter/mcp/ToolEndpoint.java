package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Connections;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tools, whatever carries their messages. A transport hands each message to {@link #receive}, with a
 * way to send messages back.
 */
public final class ToolEndpoint {
    static final String SERVER_NAME = "sluice";

    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    private final ToolCalls pipeline;
    private final Timekeeper time;
    private final String version;
    private final Sender local = Sender.local();
    private final ConnectionQueues queues = new ConnectionQueues();
    private final ToolListWatch toolWatch;
    private final OpenForms forms = new OpenForms();
    private final Map<Object, ToolCall> running = new ConcurrentHashMap<>();

    // A client uses one of the two, and the other is never loaded.
    private @Nullable ProtocolHandler handshake;
    private @Nullable ProtocolHandler stateless;

    private volatile boolean stopping;

    public ToolEndpoint(ToolCalls pipeline, Timekeeper time, String version) {
        this.pipeline = pipeline;
        this.time = time;
        this.version = version;
        this.toolWatch = new ToolListWatch(pipeline::connections);
        pipeline.onChange(toolWatch::configChanged);
    }

    /** Takes a message from the one client that started this process. */
    public CompletableFuture<?> receive(Message message, Consumer<Value> client) {
        return receive(message, local, client);
    }

    /**
     * Takes any message. A tool call joins its connection's queue, and all else is dealt with at once.
     *
     * @param client takes the response, and before it any progress or form, from any thread
     * @return completes when nothing more will be sent for this message
     */
    public CompletableFuture<?> receive(Message message, Sender sender, Consumer<Value> client) {
        Value id = message.id();
        String method = message.method();
        Refusal flaw = message.flaw();
        if (flaw != null && (id == null || !message.isToolCall())) {
            int code = flaw.code() == Code.TOO_LARGE ? ErrorCodes.INVALID_REQUEST : ErrorCodes.PARSE_ERROR;
            client.accept(OutgoingMessages.error(id, code, flaw.getMessage()));
        } else if (method == null && (message.at("result") != null || message.at("error") != null)) {
            forms.accept(message);
        } else if (method == null || (id == null && message.at("id") != null)) {
            client.accept(OutgoingMessages.error(
                    id,
                    ErrorCodes.INVALID_REQUEST,
                    "A request is one object with a method, and a string or number as its id."));
        } else if (id == null) {
            notice(method, message, sender, client);
        } else if (running.containsKey(sender.keyOf(id))) {
            client.accept(OutgoingMessages.error(
                    null, ErrorCodes.INVALID_REQUEST, "A request with this id is still running."));
        } else if (message.isToolCall()) {
            return start(id, message, sender, client);
        } else if (method.equals(ToolListWatch.LISTEN) && sender.identity().isLocal()) {
            toolWatch.listen(id, message, client);
        } else {
            if (method.equals("tools/list")) {
                pipeline.catchUp();
            }
            answer(handlerOf(message), new IncomingRequest(id, message, sender, seenBy(sender), null, client));
        }
        return DONE;
    }

    /** No more messages will come, so no form can be answered. */
    public void inputClosed() {
        forms.close();
    }

    /** Stops every call on its database, now and from now on. Each is still answered. */
    public void stop() {
        stopping = true;
        running.values().forEach(call -> call.caller().cancel());
    }

    /** The sender no longer wants an answer to this request. If it still runs, it is stopped on its database. */
    public void withdraw(Sender sender, Value requestId) {
        ToolCall call = running.get(sender.keyOf(requestId));
        if (call != null) {
            call.withdraw();
        }
    }

    private Connections seenBy(Sender sender) {
        return pipeline.connections().seenBy(sender.identity());
    }

    private void notice(String method, Message notification, Sender sender, Consumer<Value> client) {
        Value cancelled = method.equals("notifications/cancelled") ? notification.at("params", "requestId") : null;
        if (cancelled != null) {
            withdraw(sender, cancelled);
            toolWatch.cancel(cancelled);
        }
        if (method.equals("notifications/initialized") && sender.identity().isLocal()) {
            toolWatch.afterHandshake(client);
        }
    }

    private CompletableFuture<?> start(Value id, Message message, Sender sender, Consumer<Value> client) {
        String name = Objects.requireNonNullElse(message.text("params", "name"), "");
        Connections seen = seenBy(sender);
        Optional<NamedTool> tool = NamedTool.find(name, seen);
        if (tool.isEmpty()) {
            // It may be a saved query that was accepted a moment ago.
            pipeline.catchUp();
            seen = seenBy(sender);
            tool = NamedTool.find(name, seen);
        }
        if (tool.isEmpty()) {
            client.accept(
                    OutgoingMessages.error(id, ErrorCodes.INVALID_PARAMS, "Unknown tool. tools/list gives the names."));
            return DONE;
        }
        ProtocolHandler handler = handlerOf(message);
        ToolCall call = new ToolCall(message, sender.identity(), tool.get(), pipeline, client, time);
        running.put(sender.keyOf(id), call);
        if (stopping) {
            call.caller().cancel();
        }
        IncomingRequest request = new IncomingRequest(id, message, sender, seen, call, response -> {
            // First, because the client may use the id again as soon as it has the answer.
            running.remove(sender.keyOf(id), call);
            call.respond(response);
        });
        return CompletableFuture.runAsync(() -> answer(handler, request), queues.of(call.request(), seen));
    }

    private static void answer(ProtocolHandler handler, IncomingRequest request) {
        try {
            handler.handle(request);
        } catch (RuntimeException | VirtualMachineError | LinkageError fault) {
            request.fail(
                    ErrorCodes.INTERNAL_ERROR,
                    "The answer could not be made. If this was a write, check the data.",
                    null);
        }
    }

    private synchronized ProtocolHandler handlerOf(Message message) {
        if (message.isStateless()) {
            stateless = stateless == null ? new StatelessHandler(time, version) : stateless;
            return stateless;
        }
        handshake = handshake == null ? new HandshakeHandler(forms, version) : handshake;
        return handshake;
    }
}
