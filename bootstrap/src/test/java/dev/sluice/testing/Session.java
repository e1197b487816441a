package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A running server and the MCP SDK's client. Calls may overlap. */
public final class Session implements AutoCloseable {
    private final Sluice sluice;
    private final RawSession server;
    private final ProcessTransport transport;
    private final McpSyncClient client;

    Session(Sluice sluice, RawSession server, @Nullable Function<ElicitFormRequest, ElicitResult> elicitation) {
        this.sluice = sluice;
        this.server = server;
        transport = new ProcessTransport(server);
        McpClient.SyncSpec spec = McpClient.sync(transport)
                .requestTimeout(RawSession.PATIENCE)
                .initializationTimeout(RawSession.PATIENCE);
        if (elicitation != null) {
            spec.capabilities(ClientCapabilities.builder().elicitation().build())
                    .elicitation(elicitation);
        }
        client = spec.build();
        whileServing(client::initialize);
    }

    /** Calls a tool with names and values in turn: {@code call("db_query", "query", "SELECT 1", "limit", 5)}. */
    public Answer call(String tool, Object... namesAndValues) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            arguments.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return call(tool, arguments);
    }

    public Answer call(String tool, Map<String, ?> arguments) {
        CallToolRequest request = CallToolRequest.builder(tool)
                .arguments(new LinkedHashMap<>(arguments))
                .build();
        CallToolResult result = whileServing(() -> client.callTool(request));
        assertThat(result.content()).hasSize(1);
        return new Answer(((TextContent) result.content().getFirst()).text(), Boolean.TRUE.equals(result.isError()));
    }

    public McpSyncClient client() {
        return client;
    }

    /** Its home, log and audit trail, and a way to run other commands as the same user. */
    public Sluice sluice() {
        return sluice;
    }

    public Process process() {
        return server.process();
    }

    public String stderr() {
        return server.stderr();
    }

    public List<JsonNode> audit() {
        return sluice.audit();
    }

    /** Everywhere but an answer that a secret could leak to: stderr, the log and the audit trail. */
    public String traces() {
        return stderr() + sluice.log() + sluice.auditText();
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }

    /** The SDK would wait out its timeout on a server that has died, and then not say why. */
    private <T> T whileServing(Supplier<T> request) {
        CompletableFuture<T> answer = CompletableFuture.supplyAsync(request, Thread::startVirtualThread);
        CompletableFuture.anyOf(answer, transport.ended())
                .exceptionally(failure -> failure)
                .join();
        if (transport.ended().isDone() && (!answer.isDone() || answer.isCompletedExceptionally())) {
            throw new AssertionError(transport.ended().join() + "; stderr has:\n" + stderr());
        }
        return answer.join();
    }
}
