package dev.sluice.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.client.Client;
import dev.sluice.bootstrap.client.Installation;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.Quote;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Sluice;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tomlj.Toml;
import org.tomlj.TomlTable;
import tools.jackson.databind.JsonNode;

class RegisterIT {
    private static final String COMMAND = "/opt/my \"db\" tools/it's/bin/sluice";

    private final Installation installation = Installation.of(
            COMMAND,
            new ConfigSource(
                    Path.of("/my conf [1]/config.toml"),
                    null,
                    Map.of("HOME", "/home/me", "XDG_STATE_HOME", "/my state", "TOKEN", "s3cret"),
                    false),
            List.of(Path.of("/home/me/.local/state/sluice/store"), Path.of("/home/me/.local/share/sluice/keys")),
            Path.of("/my state/sluice/audit"));
    private final List<String> launch = List.of(COMMAND, "serve", "--config", "/my conf [1]/config.toml");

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
    void claudeCodeGetsAShellLineAndExactRules() {
        String echoed = Command.of("sh", "-c", "printf '%s\\n' " + text(Client.CLAUDE_CODE, 0))
                .run()
                .orFail()
                .out();
        assertThat(echoed.lines().toList())
                .containsSequence("--env", "XDG_STATE_HOME=/my state", "--")
                .endsWith(launch.toArray(String[]::new));

        JsonNode rules = Answer.parse(text(Client.CLAUDE_CODE, 1)).get("permissions");
        assertThat(strings(rules.get("allow")))
                .containsExactly(
                        "mcp__sluice__db_list",
                        "mcp__sluice__db_schema",
                        "mcp__sluice__db_health",
                        "mcp__sluice__db_query");
        assertThat(strings(rules.get("ask")))
                .containsExactly("mcp__sluice__db_query_prod", "mcp__sluice__db_write", "mcp__sluice__db_write_prod");
        assertThat(strings(rules.get("deny")))
                .contains(
                        "Bash(sluice approve*)",
                        "Bash(*/sluice' call*)",
                        "Read(//my conf \\[1\\]/.env)",
                        "Edit(//home/me/.local/state/sluice/store/**)",
                        "Read(//home/me/.local/share/sluice/keys/**)");
    }

    @Test
    void theOthersKeepOddPathsInTheirOwnFormats() {
        assertThat(words(Answer.parse(text(Client.CURSOR, 0)).at("/mcpServers/sluice")))
                .isEqualTo(launch);
        assertThat(strings(Answer.parse(text(Client.CURSOR, 1)).get("mcpAllowlist")))
                .containsExactly("sluice:db_list", "sluice:db_schema", "sluice:db_health", "sluice:db_query");
        assertThat(strings(Answer.parse(text(Client.CURSOR, 2)).at("/permissions/deny")))
                .contains("Shell(sluice)");
        assertThat(words(Answer.parse(text(Client.VSCODE, 0)).at("/servers/sluice")))
                .isEqualTo(launch);

        Collection<String> patterns = Answer.parse(text(Client.VSCODE, 1))
                .get("chat.tools.terminal.autoApprove")
                .propertyNames();
        for (String line :
                List.of(Quote.forShell(COMMAND) + " approve 1", "sluice call db_list", "cat '/my conf [1]/.env'")) {
            assertThat(patterns)
                    .anyMatch(pattern -> Pattern.compile(pattern.substring(1, pattern.length() - 1))
                            .matcher(line)
                            .find());
        }

        TomlTable codex = Toml.parse(text(Client.CODEX, 0)).getTable("mcp_servers.sluice");
        assertThat(codex.getString("command")).isEqualTo(COMMAND);
        assertThat(codex.getTable("env").toMap()).isEqualTo(Map.of("XDG_STATE_HOME", "/my state"));
        assertThat(codex.getTable("tools").keySet())
                .containsExactlyInAnyOrder("db_list", "db_schema", "db_health", "db_query");
    }

    private String text(Client client, int step) {
        return client.steps(installation).get(step).text();
    }

    private static List<String> words(JsonNode server) {
        return Stream.concat(Stream.of(server.get("command").asString()), strings(server.get("args")).stream())
                .toList();
    }

    private static List<String> strings(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
