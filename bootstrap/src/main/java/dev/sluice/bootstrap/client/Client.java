package dev.sluice.bootstrap.client;

import java.util.List;
import java.util.Locale;

/** An MCP client. Tools are allowed by exact name: a pattern for {@code db_query} would also take {@code db_query_prod}. */
public enum Client {
    CLAUDE_CODE,
    CLAUDE_DESKTOP,
    CURSOR,
    VSCODE,
    CODEX,
    GEMINI;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public List<Step> steps(Installation sluice, AgentRules rules, ClientFolders folders) {
        ClientSteps steps = new ClientSteps(sluice, rules, folders);
        return switch (this) {
            case CLAUDE_CODE -> steps.claudeCode();
            case CLAUDE_DESKTOP -> steps.claudeDesktop();
            case CURSOR -> steps.cursor();
            case VSCODE -> steps.vsCode();
            case CODEX -> steps.codex();
            case GEMINI -> steps.gemini();
        };
    }
}
