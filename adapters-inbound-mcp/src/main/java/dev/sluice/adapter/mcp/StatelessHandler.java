package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Revision 2026-07-28, on the SDK's stateless server. The server cannot ask the client anything here: an approval is an
 * {@code input_required} result, which the client answers by repeating the call.
 */
final class StatelessHandler implements ProtocolHandler, McpFeature {
    private static final String FORM = "approval";

    private final SdkMapper mapper = new SdkMapper();
    private final ShownForms shown;
    private final McpServer server;

    StatelessHandler(Timekeeper time, String version) {
        this.shown = new ShownForms(time);
        this.server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(ToolEndpoint.SERVER_NAME, version)
                        .build())
                .instructions(ToolList.INSTRUCTIONS)
                .jsonMapper(mapper)
                .feature(this)
                .build();
    }

    @Override
    public void handle(IncomingRequest request) {
        JsonRpc.JSONRPCRequest rpc = new JsonRpc.JSONRPCRequest(
                request.method(), Message.plainId(request.id()), protocolParams(request.message()));
        JsonRpc.JSONRPCResponse response =
                switch (server.handleBlocking(request.asContext(), rpc).block()) {
                    case McpTransportResponse.Result result -> result.response();
                    case McpTransportResponse.Error error -> error.response();
                    case null, default -> throw new IllegalStateException("No feature here streams");
                };
        JsonRpc.JSONRPCResponse.JSONRPCError error = response.error();
        if (error == null) {
            Value result = SdkMapper.fromSdk(response.result());
            request.succeed(
                    request.method().equals("server/discover")
                            ? Trees.with(result, "capabilities", ToolList.capabilities(request.sender()))
                            : result);
        } else {
            request.fail(error.code(), error.message(), error.data() == null ? null : SdkMapper.fromSdk(error.data()));
        }
    }

    /** The parameters as the SDK reads them. The arguments stay behind, where their digits are exact. */
    private static @Nullable Object protocolParams(Message message) {
        if (!(message.at("params") instanceof Value.Obj params)) {
            return null;
        }
        return SdkMapper.toSdk(new Value.Obj(params.fields().stream()
                .filter(field -> !field.name().equals("arguments"))
                .toList()));
    }

    @Override
    public Set<String> methods() {
        return Set.of(McpSchema.METHOD_TOOLS_LIST, McpSchema.METHOD_TOOLS_CALL);
    }

    @Override
    public Set<String> inputRequiredMethods() {
        return Set.of(McpSchema.METHOD_TOOLS_CALL);
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder builder) {
        builder.tools(false);
    }

    @Override
    public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext context, Object params) {
        IncomingRequest request = IncomingRequest.in(context.transportContext());
        ToolCall call = request.call();
        McpSchema.Result result = call != null
                ? run(call, request.message(), context, (String) ((Map<?, ?>) params).get("requestState"))
                : new SdkMapper.Complete(
                        SdkMapper.uncached().put("tools", request.tools()).build());
        return Mono.just(McpAsyncResponse.result(result));
    }

    /** The SDK has checked the seal on the state by now. */
    private McpSchema.Result run(ToolCall call, Message message, McpRequestContext context, @Nullable String state) {
        Optional<Person.Reply> reply = shown.take(state)
                .map(form ->
                        new Person.Reply(form, ApprovalForm.decision(message.at("params", "inputResponses", FORM))));
        AtomicReference<@Nullable Proposal> toAsk = new AtomicReference<>();
        Value.Obj result = call.run(new Person() {
            @Override
            public Decision ask(Proposal proposal) {
                if (context.isRetry() || !context.clientCapabilities().supportsElicitationForm()) {
                    return Decision.UNANSWERED;
                }
                toAsk.set(proposal);
                return Decision.PENDING;
            }

            @Override
            public Optional<Reply> reply() {
                return reply;
            }

            @Override
            public @Nullable String client() {
                return message.text("params", "_meta", "io.modelcontextprotocol/clientInfo", "name");
            }
        });
        Proposal proposal = toAsk.get();
        if (proposal == null) {
            return new SdkMapper.Complete(result);
        }
        Object form = Objects.requireNonNull(SdkMapper.toSdk(ApprovalForm.of(proposal)));
        return McpSchema.InputRequiredResult.builder()
                .elicit(FORM, mapper.convertValue(form, McpSchema.ElicitFormRequest.class))
                .requestState(shown.add(proposal))
                .build();
    }
}
