package dev.sluice.bootstrap.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.sluice.adapter.mcp.Message;
import dev.sluice.adapter.mcp.ToolEndpoint;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tool list that a config gives. Clients send it to the model with every turn. */
class ToolListTest {
    private static final Encoding TOKENS = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.O200K_BASE);

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql", "mariadb", "redis", "mongodb", "elasticsearch"})
    void forOneConnectionThatReadsItStaysUnder460Tokens(String scheme, @TempDir Path folder) throws IOException {
        Home home = new Home(folder).env("SLUICE_URL", scheme + "://localhost");

        String list = Wiring.JSON.write(tools(home));

        assertThat(list).contains("db_query_prod");
        assertThat(TOKENS.countTokens(list)).as(list).isLessThan(460);
    }

    @Test
    void aClosedConnectionListsOnlyItsSavedQueries(@TempDir Path folder) throws IOException {
        Value tools = tools(new Home(folder).config(Home.SHOP + """
                saved_only = true
                [queries.orders]
                connection = "shop"
                description = "A customer's orders."
                query = "SELECT * FROM orders WHERE customer = ?"
                params = [{ name = "customer", type = "integer", description = "Their id" }]
                """));

        assertThat(Trees.items(tools)).map(tool -> Trees.text(tool, "name")).containsExactly("db_list", "orders");
        assertThat(Wiring.JSON.write(tools))
                .contains(
                        "\"customer\":{\"type\":\"integer\",\"description\":\"Their id\"}",
                        "\"required\":[\"customer\"]")
                .doesNotContain("SELECT");
    }

    private static Value tools(Home home) throws IOException {
        ConfigSource source = new ConfigSource(null, null, home.environment(), false);
        TextLog log = new TextLog(TextLog.Level.WARN, System.err, null);
        try (Wiring wiring = new Wiring(home.load(), source, log)) {
            ToolEndpoint endpoint = new ToolEndpoint(wiring.pipeline(), wiring.time(), "1");
            List<Value> replies = new ArrayList<>();
            for (String line : List.of("""
                    {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
                    "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
                    """, """
                    {"jsonrpc":"2.0","id":2,"method":"tools/list"}
                    """)) {
                Message message = Message.read(new ByteArrayInputStream(line.getBytes(UTF_8)))
                        .orElseThrow();
                endpoint.receive(message, replies::add).join();
            }
            return Trees.at(replies.getLast(), "result", "tools");
        }
    }
}
