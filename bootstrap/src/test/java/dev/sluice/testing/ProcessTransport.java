package dev.sluice.testing;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Joins the SDK's client to a process that the test holds. The SDK's own stdio transport hides its process. */
final class ProcessTransport implements McpClientTransport {
    private final McpJsonMapper mapper = McpJsonDefaults.getMapper();
    private final RawSession server;
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    ProcessTransport(RawSession server) {
        this.server = server;
    }

    /** Completes, with the reason, once no more answers can come. */
    CompletableFuture<String> ended() {
        return ended;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        return Mono.fromRunnable(() -> Thread.ofPlatform().daemon().start(() -> {
            try {
                for (String line = server.readLine(); line != null; line = server.readLine()) {
                    handler.apply(Mono.just(McpSchema.deserializeJsonRpcMessage(mapper, line)))
                            .subscribe();
                }
                ended.complete("The server closed its output");
            } catch (IOException | RuntimeException e) {
                ended.complete("The server's output is not the protocol: " + e);
            }
        }));
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.fromRunnable(() -> server.send(Unchecked.get(() -> mapper.writeValueAsString(message))));
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(server::closeInput);
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return mapper.convertValue(data, type);
    }
}
