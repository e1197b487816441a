package dev.sluice.bootstrap.command;

/** What {@code sluice --help} prints. */
final class HelpText {
    static final String HELP = """
            Usage: sluice [COMMAND]
            An MCP server that lets AI agents work with real databases, within your limits.

              demo        Tour a real server on a sample SQLite shop.
              init        Try a connection and write a first config.
              add         Try another connection and add it to the config.
              remove      Take a connection out, with its stored password.
              list        List the connections.
              reload      Show the config, and have running servers take it over whole.
              register    Print a client's registration and permission rules, or --write them.
              serve       Serve MCP over stdio, or a team with --http. This is the default.
              doctor      Check the config, the connections and their accounts.
              verify      Show which layer refuses a write that gets past the guard.
              approve     Show production writes that wait for a person, and ask.
              console     Open approvals, history and connections in a browser.
              undo        List recent writes, or take one back.
              audit       Show the audit trail.
              token       Add, list or remove the tokens of a team's server.
              call        Make one tool call, under the same rules as a model.
              uninstall   Remove the installed program, and say what is left.
              completion  Print a completion script for bash and zsh.

              -h, --help     Show this, or after a command, its options.
              -V, --version  Show the version.

            Start with `sluice demo`, then `sluice init`.
            From a checkout or a release, `./sluice install [--prefix DIR]` installs it.
            """;

    private HelpText() {}
}
