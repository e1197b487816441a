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

    public List<ClientStep> steps(Installation sluice, AgentRules rules, ClientFolders folders) {
        ClientFormats formats = new ClientFormats(sluice, rules, folders);
        return switch (this) {
            case CLAUDE_CODE -> formats.claudeCode();
            case CLAUDE_DESKTOP -> formats.claudeDesktop();
            case CURSOR -> formats.cursor();
            case VSCODE -> formats.vsCode();
            case CODEX -> formats.codex();
            case GEMINI -> formats.gemini();
        };
    }
}
