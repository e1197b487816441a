package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStreamableServerSession;
import io.modelcontextprotocol.spec.McpStreamableServerTransport;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Revisions 2024-11-05 to 2025-11-25, which begin with {@code initialize}, on the SDK's session that gives each request a
 * stream of its own. Its other session would hold even a {@code ping} until the client sends {@code initialized}.
 */
final class HandshakeHandler implements ProtocolHandler {
    private final McpStreamableServerSession session;
    private final OpenForms forms;
    private final String version;

    HandshakeHandler(OpenForms forms, String version) {
        this.forms = forms;
        this.version = version;
        Map<String, McpRequestHandler<?>> handlers = Map.of(
                McpSchema.METHOD_PING, (_, _) -> Mono.just(Trees.EMPTY),
                McpSchema.METHOD_TOOLS_LIST,
                        (sdk, _) -> Mono.just(Trees.object(
                                "tools",
                                IncomingRequest.in(sdk.transportContext()).tools())),
                McpSchema.METHOD_TOOLS_CALL, (sdk, _) -> Mono.just(run(IncomingRequest.in(sdk.transportContext()))));
        // The session needs to know the client only to ask it things. Forms go past it, since it could not withdraw
        // one.
        this.session = new McpStreamableServerSession(
                ToolEndpoint.SERVER_NAME, null, null, Proposal.LIFETIME, handlers, Map.of());
    }

    @Override
    public void handle(IncomingRequest request) {
        ResponseStream stream = new ResponseStream(request);
        if (request.method().equals(McpSchema.METHOD_INITIALIZE)) {
            initialize(request, stream.protocolVersions());
        } else {
            session.responseStream(stream)
                    .handle(new McpSchema.JSONRPCRequest(request.method(), Message.plainId(request.id()), null))
                    .contextWrite(context -> context.put(McpTransportContext.KEY, request.asContext()))
                    .block();
        }
    }

    /** The SDK leaves this request to the transport. */
    private void initialize(IncomingRequest request, List<String> known) {
        Message message = request.message();
        String wanted = message.text("params", "protocolVersion");
        if (wanted == null || wanted.isBlank()) {
            request.fail(McpSchema.ErrorCodes.INVALID_PARAMS, "initialize needs a protocolVersion.", null);
            return;
        }
        request.sender().introduce(message);
        request.succeed(new Fields()
                .put("protocolVersion", known.contains(wanted) ? wanted : known.getLast())
                .put("capabilities", ToolList.capabilities(request.sender()))
                .put(
                        "serverInfo",
                        new Fields()
                                .put("name", ToolEndpoint.SERVER_NAME)
                                .put("version", version)
                                .build())
                .put("instructions", ToolList.INSTRUCTIONS)
                .build());
    }

    private Value run(IncomingRequest request) {
        ToolCall call = Objects.requireNonNull(request.call());
        return call.run(new Person() {
            @Override
            public Decision ask(Proposal proposal) {
                return request.sender().offersForms() ? forms.ask(call, proposal) : Decision.UNANSWERED;
            }

            @Override
            public @Nullable String client() {
                return request.sender().client();
            }
        });
    }

    /** Carries one response back from the session, which sends nothing else. */
    private record ResponseStream(IncomingRequest request) implements McpStreamableServerTransport {
        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            McpSchema.JSONRPCResponse response = (McpSchema.JSONRPCResponse) message;
            if (response.result() instanceof Value result) {
                request.succeed(result);
            } else {
                request.fail(response.error().code(), response.error().message(), null);
            }
            return Mono.empty();
        }

        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message, String eventId) {
            return sendMessage(message);
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return new SdkMapper().convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
