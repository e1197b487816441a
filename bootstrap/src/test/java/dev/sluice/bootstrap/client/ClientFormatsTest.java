package dev.sluice.bootstrap.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.Quote;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tomlj.Toml;
import org.tomlj.TomlTable;
import tools.jackson.databind.JsonNode;

class ClientFormatsTest {
    private static final String COMMAND = "/opt/my \"db\" tools/it's/bin/sluice";

    private final ConfigSource source = new ConfigSource(
            Path.of("/my conf [1]/config.toml"),
            null,
            Map.of("HOME", "/home/me", "XDG_STATE_HOME", "/my state", "TOKEN", "s3cret", "CODEX_HOME", "/codex"),
            false);
    private final AgentRules rules = AgentRules.of(List.of("approve", "call", "doctor", "invented"), List.of());
    private final Installation installation = Installation.of(
            COMMAND,
            source,
            List.of(Path.of("/moved/store"), Path.of("/home/me/.local/share/sluice/keys")),
            Path.of("/my state/sluice/audit"));
    private final List<String> launch = List.of(COMMAND, "serve", "--config", "/my conf [1]/config.toml");

    @Test
    void claudeCodeGetsAShellLineAndExactRules() {
        String echoed = Command.of("sh", "-c", "printf '%s\\n' " + text(Client.CLAUDE_CODE, 0))
                .run()
                .orFail()
                .out();
        assertThat(echoed.lines().toList())
                .containsSequence("--env", "XDG_STATE_HOME=/my state", "--")
                .endsWith(launch.toArray(String[]::new));

        JsonNode permissions = Answer.parse(text(Client.CLAUDE_CODE, 1)).get("permissions");
        assertThat(strings(permissions.get("allow")))
                .containsExactly(
                        "mcp__sluice__db_list",
                        "mcp__sluice__db_schema",
                        "mcp__sluice__db_health",
                        "mcp__sluice__db_query");
        assertThat(strings(permissions.get("ask")))
                .containsExactly("mcp__sluice__db_query_prod", "mcp__sluice__db_write", "mcp__sluice__db_write_prod");
        assertThat(strings(permissions.get("deny")))
                .contains(
                        "Bash(sluice approve*)",
                        "Bash(sluice invented*)",
                        "Bash(*/sluice' call*)",
                        "Read(//my conf \\[1\\]/.env)",
                        "Edit(//moved/store/**)",
                        "Edit(//home/me/.local/state/sluice/store/**)",
                        "Read(//home/me/.local/share/sluice/keys/**)")
                .doesNotContain("Bash(sluice doctor*)");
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
        for (String line : List.of(
                Quote.forShell(COMMAND) + " approve 1", "npx sluice-mcp@1.2 call db_list", "cat '/my conf [1]/.env'")) {
            assertThat(patterns)
                    .anyMatch(pattern -> Pattern.compile(pattern.substring(1, pattern.length() - 1))
                            .matcher(line)
                            .find());
        }

        TomlTable codex = Toml.parse(text(Client.CODEX, 0)).getTable("mcp_servers.sluice");
        assertThat(codex.getString("command")).isEqualTo(COMMAND);
        assertThat(codex.getTable("env").toMap()).isEqualTo(Map.of("XDG_STATE_HOME", "/my state"));
        assertThat(codex.getTable("tools").keySet())
                .filteredOn(tool -> "approve".equals(codex.getString("tools." + tool + ".approval_mode")))
                .containsExactlyInAnyOrder("db_list", "db_schema", "db_health", "db_query");
    }

    @Test
    void cursorStopsAllowingWhatIsNoLongerListed(@TempDir Path home) throws IOException {
        ClientFolders folders = new ClientFolders(new ConfigSource(null, null, Map.of("HOME", home.toString()), false));
        AgentRules before = new AgentRules(List.of("db_list", "refund"), List.of(), List.of());
        AgentRules after = new AgentRules(List.of("db_list"), List.of("refund"), List.of());
        for (AgentRules now : List.of(before, after)) {
            for (ClientStep step :
                    Client.CURSOR.steps(installation, now, folders).subList(1, 3)) {
                step.edit().plan().write();
                String written = Files.readString(step.edit().file());
                assertThat(written.contains("sluice:refund")).isEqualTo(now.equals(before));
                assertThat(written).contains("sluice:db_list").doesNotContainPattern("\n\\s*\n");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Client.class)
    void theAgentIsKeptFromATunnelsConfig(Client client) {
        Installation tunnelled = installation.withSshConfigs(List.of(Path.of("/etc/our_hosts")));
        assertThat(client.steps(tunnelled, rules, new ClientFolders(source)))
                .anyMatch(step -> step.text().contains("our_hosts"));
    }

    @Test
    void vsCodeAsksByBareName() {
        assertThat(Answer.parse(text(Client.VSCODE, 1))
                        .get("chat.tools.eligibleForAutoApproval")
                        .propertyNames())
                .containsExactly("db_query_prod", "db_write", "db_write_prod");
    }

    @Test
    void geminiDeniesByArgument() {
        List<Pattern> denied = Toml.parse(text(Client.GEMINI, 1)).getArray("rule").toList().stream()
                .map(TomlTable.class::cast)
                .filter(rule -> "deny".equals(rule.getString("decision")))
                .map(rule -> Pattern.compile(rule.getString("argsPattern")))
                .toList();
        Predicate<String> isDenied = arguments ->
                denied.stream().anyMatch(rule -> rule.matcher(arguments).find());
        assertThat(isDenied)
                .accepts(
                        "\"command\":" + Quote.forJson("cd / && \"$HOME/bin/sluice\" invented"),
                        "\"file_path\":\"/my conf [1]/.env\"",
                        "\"file_path\":\"/my state/sluice/audit/today.jsonl\"")
                .rejects(
                        "\"command\":\"sluice doctor\"",
                        "\"command\":\"ls\"\0,\0\"description\":\"before sluice approve\"",
                        "\"content\":\"See /my conf [1]/.env\"\0,\0\"file_path\":\"notes\"");
    }

    @Test
    void aClientsOwnVariableMovesItsFiles() {
        assertThat(steps(Client.CODEX).getFirst().edit().file()).isEqualTo(Path.of("/codex/config.toml"));
        assertThat(steps(Client.CLAUDE_CODE).getFirst().edit().file()).isEqualTo(Path.of("/home/me/.claude.json"));
    }

    private String text(Client client, int step) {
        return steps(client).get(step).text();
    }

    private List<ClientStep> steps(Client client) {
        return client.steps(installation, rules, new ClientFolders(source));
    }

    private static List<String> words(JsonNode server) {
        return Stream.concat(Stream.of(server.get("command").asString()), strings(server.get("args")).stream())
                .toList();
    }

    private static List<String> strings(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
