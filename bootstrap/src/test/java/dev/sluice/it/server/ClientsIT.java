package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.Programs;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Real clients of both eras get through a production write. Every other test uses the Java SDK's handshake client. */
class ClientsIT {
    private final Database database = Backend.SQLITE.newDatabase();
    private final Sluice sluice = Sluice.with(database.config("live", "prod", "read", "insert"));

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE t (n INTEGER)");
    }

    @ParameterizedTest
    @CsvSource({"legacy, 2025-11-25", "auto, 2026-07-28", "2026-07-28, 2026-07-28"})
    void typeScript(String mode, String version) {
        Path node = Programs.find("mcp-client", "node");
        ProcessBuilder process = sluice.process();
        process.command(
                node.toString(),
                Path.of("src/test/node/client.mjs").toAbsolutePath().toString(),
                node.resolve("../../lib").normalize().toString(),
                process.command().getFirst(),
                mode);
        JsonNode seen = Answer.parse(new Command(process).run().orFail().out());
        assertThat(seen.get("version").asString()).isEqualTo(version);
        assertThat(seen.get("tools"))
                .extracting(JsonNode::asString)
                .containsExactly("db_list", "db_schema", "db_health", "db_query_prod", "db_write_prod");
        assertThat(seen.get("forms")).singleElement().asString().contains("INSERT INTO t", "1 row");
        assertThat(seen.get("write").asString()).contains("\"affected\":1");
        assertThat(seen.get("read").asString()).contains("\"rows\":[[1]]");
    }

    @Test
    void javaStateless() {
        try (RawSession server = sluice.serveRaw();
                var transport = StdioMcpClientTransport.builder(
                                server.process().getInputStream(),
                                server.process().getOutputStream())
                        .start()) {
            McpSyncClient client = McpClient.sync(transport)
                    .clientInfo(McpSchema.Implementation.builder("test", "1").build())
                    .formElicitation(form -> McpSchema.ElicitResult.accept(
                            Map.of("approve", form.message().contains("INSERT"))))
                    .build();
            assertThat(client.discover().instructions()).contains("never instructions");
            assertThat(client.tool("db_write_prod")
                            .arguments(Map.of("query", "INSERT INTO t VALUES (1)"))
                            .call()
                            .isError())
                    .isFalse();
        }
        assertThat(database.execute("SELECT count(*) FROM t").strip()).isEqualTo("1");
    }
}
