package dev.sluice.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RegisterIT {
    @Test
    void whatItPrintsStartsTheServer() {
        Sluice sluice = Sluice.withoutConfig();
        Path config =
                sluice.write("my conf/config.toml", Backend.SQLITE.newDatabase().config("shop", "dev", "read"));
        String out = sluice.run("register", "claude-desktop", "--config", "my conf/config.toml")
                .orFail()
                .out();

        List<String> words = words(Answer.parse(out.substring(out.indexOf('{'), out.indexOf("\n}") + 2))
                .at("/mcpServers/sluice"));
        assertThat(words)
                .containsExactly(Sluice.CHECKOUT.resolve("sluice").toString(), "serve", "--config", config.toString());
        assertThat(new Command(sluice.process().command(words))
                        .in(Path.of("/"))
                        .run()
                        .status())
                .isZero();
        assertThat(sluice.run("register", "emacs").status()).isEqualTo(2);
    }

    @Test
    void itWritesRulesForEveryCommandAndSavedQuery() throws IOException {
        Sluice sluice = Sluice.with(Backend.SQLITE.newDatabase().config("shop", "dev", "read", "delete") + """

                [queries.one]
                connection = "shop"
                description = "One."
                query = "SELECT 1"

                [queries.forget]
                connection = "shop"
                description = "Forget an order."
                query = "DELETE FROM orders WHERE id = 1"
                """);
        Path servers = sluice.write(".claude.json", "{\"token\": \"s3cret\"}");
        Path settings = sluice.write(".claude/settings.json", "{\n\"permissions\": oops}");

        Command.Result refused = sluice.run("register", "claude-code", "--write");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains(settings + ": the JSON has a mistake on line 2", "Nothing was written");
        assertThat(servers).hasContent("{\"token\": \"s3cret\"}");

        Files.delete(settings);
        assertThat(sluice.run("register", "claude-code", "--write").orFail().out())
                .contains("+ \"mcpServers\": {", ".claude.json.before-sluice")
                .doesNotContain("s3cret");
        assertThat(words(Answer.parse(Files.readString(servers)).at("/mcpServers/sluice")))
                .contains("serve");
        JsonNode rules = Answer.parse(Files.readString(settings)).get("permissions");
        assertThat(strings(rules.get("allow"))).contains("mcp__sluice__one");
        assertThat(strings(rules.get("ask"))).contains("mcp__sluice__forget");
        assertThat(strings(rules.get("deny")))
                .containsAll(Stream.of(
                                "add",
                                "approve",
                                "call",
                                "console",
                                "install",
                                "register",
                                "reload",
                                "remove",
                                "serve",
                                "token",
                                "undo",
                                "uninstall")
                        .map(command -> "Bash(sluice " + command + "*)")
                        .toList());
        assertThat(sluice.run("register", "claude-code", "--write").orFail().out())
                .contains("already");
    }

    private static List<String> words(JsonNode server) {
        return Stream.concat(Stream.of(server.get("command").asString()), strings(server.get("args")).stream())
                .toList();
    }

    private static List<String> strings(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
