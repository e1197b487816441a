package dev.sluice.bootstrap.client;

import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * What an agent may use unasked. Only what is harmless is listed here, so a new tool asks and a new command is denied
 * until someone decides otherwise.
 *
 * @param guardedCommands those that pass the client's prompts by, or change what an agent may do
 */
public record AgentRules(List<String> allowedTools, List<String> askingTools, List<String> guardedCommands) {
    private static final Set<Tool> HARMLESS_TOOLS = Set.of(Tool.DB_LIST, Tool.DB_SCHEMA, Tool.DB_HEALTH, Tool.DB_QUERY);
    private static final Set<String> HARMLESS_COMMANDS = Set.of("audit", "completion", "demo", "doctor", "list");

    /** A saved query has the rule of the tool that it runs as. */
    public static AgentRules of(Collection<String> commands, List<SavedQuery> queries) {
        List<String> allowed = new ArrayList<>();
        List<String> asking = new ArrayList<>();
        for (Tool tool : Tool.values()) {
            (HARMLESS_TOOLS.contains(tool) ? allowed : asking).add(tool.label());
        }
        for (SavedQuery query : queries) {
            (HARMLESS_TOOLS.contains(query.tool()) ? allowed : asking).add(query.toolName());
        }
        return new AgentRules(
                allowed,
                asking,
                commands.stream()
                        .filter(command -> !HARMLESS_COMMANDS.contains(command))
                        .sorted()
                        .toList());
    }

    /** Finds a guarded command in a shell line, after a path, a quote or {@code npx}. It suits RE2 and JavaScript. */
    String commandPattern() {
        return "sluice[\\w.@-]*\\\\?['\"]?\\s+(" + String.join("|", guardedCommands) + ")\\b";
    }

    /** For a client that keeps them in a settings screen. */
    String inWords(String verb) {
        return verb + " " + String.join(", ", allowedTools) + ". Leave the others asking: "
                + String.join(", ", askingTools) + ".";
    }
}
