package dev.sluice.bootstrap.client;

import static dev.sluice.bootstrap.client.JsonText.list;
import static dev.sluice.bootstrap.client.JsonText.object;
import static dev.sluice.bootstrap.client.merge.FileEdit.Format.JSON;
import static dev.sluice.bootstrap.client.merge.FileEdit.Format.OWN;
import static dev.sluice.bootstrap.client.merge.FileEdit.Format.TOML;

import dev.sluice.bootstrap.client.merge.FileEdit;
import dev.sluice.bootstrap.config.Quote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The same registration and rules, in each client's own format. */
record ClientFormats(Installation sluice, AgentRules rules, ClientFolders folders) {
    private static final String REASON =
            "Use the sluice MCP tools. Only a person runs this command, or uses these files.";

    /** Tunnels need it, and its value changes with each login. Codex and Gemini CLI pass it on only when told to. */
    private static final String SSH_AGENT = "SSH_AUTH_SOCK";

    List<ClientStep> claudeCode() {
        // --env takes any number of values, so the server's name must come before it.
        List<String> add =
                new ArrayList<>(List.of("claude", "mcp", "add", "--transport", "stdio", "--scope", "user", "sluice"));
        sluice.environment().forEach((name, value) -> add.addAll(List.of("--env", name + "=" + value)));
        add.addAll(List.of("--", sluice.command()));
        add.addAll(sluice.arguments());

        List<String> names = new ArrayList<>(List.of("sluice", "*/sluice", "npx *sluice*"));
        if (!Quote.forShell(sluice.command()).equals(sluice.command())) {
            names.addAll(List.of("*/sluice'", "*/sluice\""));
        }
        List<String> deny = new ArrayList<>();
        for (String name : names) {
            rules.guardedCommands().forEach(command -> deny.add("Bash(" + name + " " + command + "*)"));
        }
        sluice.guardedTails().forEach(tail -> deny.add("Bash(*" + tail + "*)"));
        // A path with one leading slash would be relative to the settings file.
        sluice.unreadableGlobs().forEach(glob -> deny.add("Read(/" + glob + ")"));
        sluice.unwritableGlobs().forEach(glob -> deny.add("Edit(/" + glob + ")"));
        String permissions = object(
                "allow", list(rules.allowedTools().stream().map(tool -> "mcp__sluice__" + tool)),
                "ask", list(rules.askingTools().stream().map(tool -> "mcp__sluice__" + tool)),
                "deny", list(deny.stream()));
        return List.of(
                new ClientStep(
                        "Register the server:",
                        add.stream().map(Quote::forShell).collect(Collectors.joining(" ")),
                        new FileEdit(
                                folders.named("CLAUDE_CONFIG_DIR", "").resolve(".claude.json"),
                                JSON,
                                server("mcpServers", true))),
                ClientStep.inFile(
                        folders.named("CLAUDE_CONFIG_DIR", ".claude").resolve("settings.json"),
                        JSON,
                        object("permissions", permissions)));
    }

    List<ClientStep> claudeDesktop() {
        Path config = folders.applications().resolve("Claude/claude_desktop_config.json");
        return List.of(
                ClientStep.inFile(config, JSON, server("mcpServers", false)),
                ClientStep.byHand(
                        "Restart the app. It keeps tool permissions in its settings screen, not in a file. "
                                + rules.inWords("Always allow"),
                        ""),
                ClientStep.byHand(
                        "Its chat has no shell. If another server gives it a shell or files, keep that one from the"
                                + " sluice command and these paths:",
                        String.join("\n", sluice.unwritableGlobs())));
    }

    List<ClientStep> cursor() {
        Path folder = folders.home().resolve(".cursor");
        List<String> deny = new ArrayList<>();
        sluice.commandNames().forEach(name -> deny.add("Shell(" + name + ")"));
        sluice.unreadableGlobs().forEach(glob -> deny.add("Read(" + glob + ")"));
        sluice.unwritableGlobs().forEach(glob -> deny.add("Write(" + glob + ")"));
        String permissions = object(
                "allow", list(rules.allowedTools().stream().map(tool -> "Mcp(sluice:" + tool + ")")),
                "deny", list(deny.stream()));
        return List.of(
                ClientStep.inFile(folder.resolve("mcp.json"), JSON, server("mcpServers", true)),
                ClientStep.inAllowList(
                        folder.resolve("permissions.json"),
                        "sluice:",
                        object(
                                "mcpAllowlist",
                                list(rules.allowedTools().stream().map(tool -> "sluice:" + tool)))),
                ClientStep.inAllowList(
                        folder.resolve("cli-config.json"), "Mcp(sluice:", object("permissions", permissions)),
                ClientStep.byHand(
                        "permissions.json replaces the MCP allowlist in the editor's settings. The editor has no deny"
                                + " rules, so keep sluice off its terminal allowlist, and decline it when it asks.",
                        ""));
    }

    List<ClientStep> vsCode() {
        Path folder = folders.applications().resolve("Code/User");
        Stream<String> commands = Stream.concat(
                        Stream.of(rules.commandPattern()),
                        sluice.guardedTails().stream().map(ClientFormats::literal))
                .map(pattern -> "/" + pattern + "/");
        // Here VS Code looks a tool up by its bare name, without its server's.
        String settings = object(
                "chat.tools.eligibleForAutoApproval", object(rules.askingTools().stream(), _ -> "false"),
                "chat.tools.terminal.autoApprove", object(commands, _ -> "false"),
                "chat.tools.edits.autoApprove", object(sluice.unwritableGlobs().stream(), _ -> "false"));
        return List.of(
                ClientStep.inFile(folder.resolve("mcp.json"), JSON, server("servers", true)),
                ClientStep.inFile(folder.resolve("settings.json"), JSON, settings),
                ClientStep.byHand(
                        "VS Code cannot deny, so these rules make it ask every time. Decline the sluice command, and any"
                                + " use of the config. Then run \"Chat: Manage Tool Approval\". "
                                + rules.inWords("Approve"),
                        ""));
    }

    List<ClientStep> codex() {
        Path folder = folders.named("CODEX_HOME", ".codex");
        List<String> config = new ArrayList<>(List.of(
                "[mcp_servers.sluice]",
                "command = " + Quote.forJson(sluice.command()),
                "args = " + Quote.forJson(sluice.arguments()),
                "env_vars = " + Quote.forJson(List.of(SSH_AGENT)),
                "default_tools_approval_mode = \"prompt\""));
        sluice.environment().forEach((name, value) -> config.add("env." + name + " = " + Quote.forJson(value)));
        rules.allowedTools().forEach(tool -> config.add(codexTool(tool, "approve")));
        // Named too, in case a saved query that now writes was approved while it only read.
        rules.askingTools().forEach(tool -> config.add(codexTool(tool, "prompt")));
        String forbidden =
                """
                prefix_rule(
                    pattern = [%s, %s],
                    decision = "forbidden",
                    justification = "%s",
                )""".formatted(Quote.forJson(sluice.commandNames()), Quote.forJson(rules.guardedCommands()), REASON);
        return List.of(
                ClientStep.inFile(folder.resolve("config.toml"), TOML, String.join("\n", config)),
                ClientStep.inFile(folder.resolve("rules/sluice.rules"), OWN, forbidden),
                ClientStep.byHand(
                        "These rules match commands, not files. Keep the sandbox on, and these paths outside its writable"
                                + " roots. It may still read them, so keep passwords in the keyring or behind password_command:",
                        String.join("\n", sluice.unwritableGlobs())));
    }

    /** Its patterns are tried on a call's arguments as JSON, with a NUL between one argument and the next. */
    List<ClientStep> gemini() {
        Path folder = folders.named("GEMINI_CLI_HOME", "").resolve(".gemini");
        String tails =
                sluice.guardedTails().stream().map(ClientFormats::literal).collect(Collectors.joining("|"));
        String unwritable = Stream.concat(
                        Stream.of(sluice.audit() + "/"),
                        sluice.sshConfigs().stream().map(Path::toString))
                .map(ClientFormats::literal)
                .collect(Collectors.joining("|"));
        String policy = Stream.of(
                        geminiTools(rules.allowedTools(), "allow", 200),
                        geminiTools(List.of("*"), "ask_user", 199),
                        geminiDenial(List.of("run_shell_command"), "command", rules.commandPattern()),
                        geminiDenial(List.of("*"), "command|file_path|dir_path|include", tails),
                        geminiDenial(List.of("write_file", "replace"), "file_path", unwritable))
                .collect(Collectors.joining("\n\n"));
        return List.of(
                ClientStep.inFile(folder.resolve("settings.json"), JSON, server("mcpServers", false, SSH_AGENT)),
                ClientStep.inFile(folder.resolve("policies/sluice.toml"), OWN, policy),
                ClientStep.byHand("Gemini CLI starts the server only in a folder that you have told it to trust.", ""));
    }

    private static String codexTool(String tool, String mode) {
        return "\n[mcp_servers.sluice.tools." + tool + "]\napproval_mode = \"" + mode + "\"";
    }

    private static String geminiTools(List<String> tools, String decision, int priority) {
        return """
                [[rule]]
                mcpName = "sluice"
                toolName = %s
                decision = "%s"
                priority = %s""".formatted(Quote.forJson(tools), decision, priority);
    }

    private static String geminiDenial(List<String> tools, String arguments, String pattern) {
        return """
                [[rule]]
                toolName = %s
                argsPattern = %s
                decision = "deny"
                priority = 999
                denyMessage = "%s\"""".formatted(
                Quote.forJson(tools), Quote.forJson("\"(" + arguments + ")\":[^\\x00]*(" + pattern + ")"), REASON);
    }

    private String server(String key, boolean typed, String... inherited) {
        List<String> fields = new ArrayList<>(typed ? List.of("type", "\"stdio\"") : List.of());
        fields.addAll(List.of("command", Quote.forJson(sluice.command()), "args", Quote.forJson(sluice.arguments())));
        Map<String, String> environment = new TreeMap<>(sluice.environment());
        Stream.of(inherited).forEach(name -> environment.put(name, "$" + name));
        if (!environment.isEmpty()) {
            fields.addAll(List.of(
                    "env",
                    object(environment.keySet().stream(), name -> Quote.forJson(environment.getOrDefault(name, "")))));
        }
        return object(key, object("sluice", object(fields.toArray(String[]::new))));
    }

    /** As a regular expression. Neither RE2's nor JavaScript's has Java's way to quote. */
    private static String literal(String text) {
        return text.replaceAll("[\\^$.*+?()\\[\\]{}|/\\\\]", "\\\\$0");
    }
}
