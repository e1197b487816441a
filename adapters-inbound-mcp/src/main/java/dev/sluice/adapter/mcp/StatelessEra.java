package dev.sluice.adapter.mcp;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.Caller;
import dev.sluice.application.port.Proposal;
import dev.sluice.application.port.Timekeeper;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Revision 2026-07-28, on the SDK's stateless server. The server cannot ask the client anything here: an approval is an
 * {@code input_required} result, which the client answers by repeating the call.
 */
final class StatelessEra implements Era, McpFeature {
    private static final String CALL = "call";
    private static final String FORM = "approval";

    private final JsonMapper binder = JsonMapper.builder()
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .build();
    private final McpJsonMapper mapper = new JacksonMcpJsonMapper(binder);
    private final Json json = new JacksonJson();
    private final ToolList tools;
    private final ShownForms shown;
    private final McpServer server;

    StatelessEra(ToolList tools, Timekeeper time, String version) {
        this.tools = tools;
        this.shown = new ShownForms(time);
        this.server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(StdioServer.NAME, version)
                        .build())
                .instructions(ToolList.INSTRUCTIONS)
                .jsonMapper(mapper)
                .feature(this)
                .build();
    }

    @Override
    public Outbox.Part answer(Value id, Message request, @Nullable ToolCall call) {
        McpTransportContext context =
                call == null ? McpTransportContext.EMPTY : McpTransportContext.create(Map.of(CALL, call));
        JsonRpc.JSONRPCRequest rpc = new JsonRpc.JSONRPCRequest(
                Objects.requireNonNull(request.method()), json.write(id), protocolParams(request));
        JsonRpc.JSONRPCResponse response =
                switch (server.handleBlocking(context, rpc).block()) {
                    case McpTransportResponse.Result result -> result.response();
                    case McpTransportResponse.Error error -> error.response();
                    case null, default -> throw new IllegalStateException("No feature here streams");
                };
        JsonRpc.JSONRPCResponse.JSONRPCError error = response.error();
        return error == null
                ? Outbox.result(id, out -> binder.writeValue(out, response.result()))
                : Outbox.error(id, error.code(), error.message(), error.data() == null ? null : tree(error.data()));
    }

    @Override
    public Set<String> methods() {
        return Set.of(Message.TOOLS_LIST, Message.TOOLS_CALL);
    }

    @Override
    public Set<String> inputRequiredMethods() {
        return Set.of(Message.TOOLS_CALL);
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder builder) {
        builder.tools(false);
    }

    @Override
    public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext context, Object params) {
        McpSchema.Result result = context.transportContext().get(CALL) instanceof ToolCall call
                ? run(call, context, (String) ((Map<?, ?>) params).get("requestState"))
                : McpSchema.ListToolsResult.builder(bind(tools.definitions(), new TypeRef<List<McpSchema.Tool>>() {}))
                        .ttlMs(0L)
                        .cacheScope(McpSchema.CacheScope.PRIVATE)
                        .build();
        return Mono.just(McpAsyncResponse.result(result));
    }

    /** The SDK has checked the seal on the state by now. */
    private McpSchema.Result run(ToolCall call, McpRequestContext context, @Nullable String state) {
        Optional<Proposal> approved = shown.take(state)
                .filter(_ -> ApprovalForm.isApproved(call.message().at("params", "inputResponses", FORM)));
        AtomicReference<@Nullable Proposal> toAsk = new AtomicReference<>();
        Answer answer = call.run(proposal -> {
            if (approved.filter(proposal::isCoveredBy).isPresent()) {
                return Caller.Decision.APPROVED;
            }
            if (context.isRetry() || !context.clientCapabilities().supportsElicitationForm()) {
                return Caller.Decision.NOT_APPROVED;
            }
            toAsk.set(proposal);
            return Caller.Decision.PENDING;
        });
        Proposal proposal = toAsk.get();
        if (proposal == null) {
            return McpSchema.CallToolResult.builder()
                    .addContent(
                            McpSchema.TextContent.builder(AnswerText.of(answer)).build())
                    .isError(answer instanceof Answer.Failure)
                    .build();
        }
        return McpSchema.InputRequiredResult.builder()
                .elicit(FORM, bind(ApprovalForm.of(proposal), new TypeRef<McpSchema.ElicitFormRequest>() {}))
                .requestState(shown.add(proposal))
                .build();
    }

    /** The parameters as the SDK reads them. The arguments stay behind, where their digits are exact. */
    private @Nullable Object protocolParams(Message request) {
        if (!(request.at("params") instanceof Value.Obj params)) {
            return null;
        }
        List<Value.Field> fields = params.fields().stream()
                .filter(field -> !field.name().equals("arguments"))
                .toList();
        return binder.readValue(json.write(new Value.Obj(fields)), Map.class);
    }

    private <T> T bind(Value value, TypeRef<T> type) {
        return binder.readValue(json.write(value), binder.constructType(type.getType()));
    }

    private Value tree(Object bound) {
        return json.parse(binder.writeValueAsString(bound));
    }
}
