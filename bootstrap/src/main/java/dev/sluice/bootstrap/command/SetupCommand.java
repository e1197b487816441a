package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ConfigText;
import dev.sluice.bootstrap.config.ConfigWords;
import dev.sluice.bootstrap.config.Quote;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.bootstrap.setup.ConfigDraft;
import dev.sluice.bootstrap.setup.Credential;
import dev.sluice.bootstrap.setup.InitAnswers;
import dev.sluice.bootstrap.setup.Questions;
import dev.sluice.bootstrap.setup.Setup;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code init} and {@code add} share: the options, the questions and the trial of a new connection. */
abstract class SetupCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--url", paramLabel = "URL", description = "The database, best without its password.")
    private @Nullable String url;

    @Option(names = "--env", paramLabel = "ENV", description = "What it is used for: " + ConfigWords.ENVS + ".")
    private @Nullable String env;

    @Option(names = "--name", paramLabel = "NAME", description = "The connection's name (default: the database's).")
    private @Nullable String name;

    @Option(
            names = "--access",
            paramLabel = "LIST",
            completionCandidates = PermissionNames.class,
            description = "Comma-separated: ${COMPLETION-CANDIDATES} (default: read).")
    private @Nullable String access;

    @Option(names = "--pseudonymize", negatable = true, description = "Show personal data as pseudonyms.")
    private @Nullable Boolean pseudonymize;

    @Option(names = "--description", paramLabel = "TEXT", description = "Tells the model what the database holds.")
    private @Nullable String description;

    @Mixin
    private final PasswordOptions passwords = new PasswordOptions();

    @Mixin
    private final SshOptions ssh = new SshOptions();

    @Option(names = "--no-check", description = "Write the config without trying the connection.")
    private boolean noCheck;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    private Set<String> taken = Set.of();

    private SetupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Whether it may add to a config that is there. */
    abstract boolean adds();

    @Override
    public Integer call() throws IOException {
        ConfigSource source = options.source(terminal);
        if (ConfigSource.isInMissingHome(source.config())) {
            return terminal.reject("There is no home folder for the config. Set HOME to a full path, or use --config.");
        }
        boolean first = !Files.exists(source.config(), LinkOption.NOFOLLOW_LINKS);
        if (!first && !adds()) {
            return terminal.reject(source.config() + " already exists, and init never overwrites a config."
                    + " Add a database to it with `sluice add`, or name another file with --config.");
        }
        if (!first) {
            // Its mistakes would otherwise come only after all the questions.
            ConfigFiles files = ConfigFiles.readToEdit(source);
            ConfigLoader.check(files);
            taken = new ConfigText(files).connections();
        }
        try {
            return run(new Setup(source, terminal), new Questions(terminal));
        } catch (Questions.BadAnswer e) {
            return terminal.reject(String.valueOf(e.getMessage()));
        }
    }

    private int run(Setup setup, Questions questions) throws IOException {
        ConfigDraft draft = draft(null, setup.source(), questions);
        while (!works(setup, draft)) {
            if (!questions.confirm("Try again?", questions.canAsk())) {
                terminal.err()
                        .println("Nothing was written. With --no-check, a connection that cannot be reached is saved.");
                return Exit.FAILED;
            }
            draft = draft(draft, setup.source(), questions);
        }
        try {
            setup.save(draft);
        } catch (Refusal keyring) {
            terminal.err().println(keyring.getMessage());
            if (!(draft.credential() instanceof Credential.InKeyring(Secret password))
                    || !questions.confirm("Keep it in a private .env file instead?", questions.canAsk())) {
                terminal.err()
                        .println("Nothing was written. Without --keyring, the password goes in a private .env file.");
                return Exit.FAILED;
            }
            setup.save(new ConfigDraft(
                    draft.name(),
                    draft.url(),
                    draft.env(),
                    draft.access(),
                    draft.pseudonymizes(),
                    description,
                    new Credential.InDotEnv(password)));
        }
        printNextSteps(setup.source(), draft);
        return Exit.OK;
    }

    private boolean works(Setup setup, ConfigDraft draft) {
        Config config = setup.load(draft);
        return noCheck || setup.connects(config);
    }

    /** After a failed try, the other answers stand for as long as the URL does. */
    private ConfigDraft draft(@Nullable ConfigDraft last, ConfigSource source, Questions questions) throws IOException {
        ConnectionUrl parsed = ssh.applyTo(askUrl(last, source, questions), source);
        Credential credential = passwords.credential(parsed, questions);
        if (last != null && last.url().withoutPassword().equals(parsed.withoutPassword())) {
            return new ConfigDraft(
                    last.name(), parsed, last.env(), last.access(), last.pseudonymizes(), description, credential);
        }
        // Only a file can be assumed harmless: a loopback port may be a tunnel to production.
        String standardEnv = parsed.endpoint().engine().has(Capability.FILE) ? Env.LOCAL.label() : "";
        Env chosenEnv =
                questions.ask(env, "What is it used for? (" + ConfigWords.ENVS + ")", standardEnv, InitAnswers::env);
        String chosenName = questions.ask(
                name, "Name", InitAnswers.nameFor(parsed.endpoint()), typed -> InitAnswers.name(typed, taken));
        Set<Permission> chosenAccess = questions.ask(
                access, "What may the agent do? (any of " + ConfigWords.PERMISSIONS + ")", "read", InitAnswers::access);
        // Where nobody can be asked, the config only mentions it.
        boolean personal = pseudonymize != null
                ? pseudonymize
                : chosenEnv == Env.PROD
                        && questions.confirm(
                                "Show people's names, e-mail addresses and the like as pseudonyms?",
                                questions.canAsk());
        return new ConfigDraft(chosenName, parsed, chosenEnv, chosenAccess, personal, description, credential);
    }

    private ConnectionUrl askUrl(@Nullable ConfigDraft last, ConfigSource source, Questions questions) {
        String lastUrl = last == null ? "" : last.url().withoutPassword();
        ConnectionUrl parsed = questions.askHidden(
                url,
                last == null
                        ? "URL, such as postgres://app@localhost/shop (hidden, as it may hold a password)"
                        : "URL (hidden; empty for the same)",
                typed -> InitAnswers.url(typed.isEmpty() ? lastUrl : typed, source));
        if (url == null) {
            terminal.out().println("  " + Visible.line(parsed.withoutPassword()));
        }
        return parsed;
    }

    private void printNextSteps(ConfigSource source, ConfigDraft draft) {
        if (draft.credential() instanceof Credential.FromVariable(String variable)) {
            terminal.out().println("The MCP client must pass " + variable + " to Sluice, unless .env sets it.");
        }
        if (url != null && draft.url().password() != null) {
            terminal.err().println("The password was in the command line, so your shell's history may hold it.");
        }
        String flags = (source.configFile() == null
                        ? ""
                        : " --config " + Quote.forShell(source.config().toString()))
                + (source.envFile() == null
                        ? ""
                        : " --env-file " + Quote.forShell(source.dotEnv().toString()));
        if (!taken.isEmpty()) {
            terminal.out().println("To see what the account may do, and what is masked:");
            terminal.out().println("  sluice doctor " + draft.name() + Visible.line(flags));
            return;
        }
        terminal.out()
                .println("\nNext, connect a client (" + String.join(", ", new RegisterCommand.ClientNames()) + "):");
        terminal.out().println("  sluice register claude-code --write" + Visible.line(flags));
        terminal.out().println("To see what the account may do, and what is masked:");
        terminal.out().println("  sluice doctor" + Visible.line(flags));
    }

    @Command(
            name = "init",
            sortOptions = false,
            description = "Try a connection and write a first config. It asks what the options leave open.",
            footer = "%nExample: sluice init --url postgres://app@localhost/shop --env dev")
    static final class InitCommand extends SetupCommand {
        InitCommand(Terminal terminal) {
            super(terminal);
        }

        @Override
        boolean adds() {
            return false;
        }
    }

    @Command(
            name = "add",
            sortOptions = false,
            description = "Try a connection and add it to the config. It asks what the options leave open.",
            footer = "%nExample: sluice add --url reports.db --name reports")
    static final class AddCommand extends SetupCommand {
        AddCommand(Terminal terminal) {
            super(terminal);
        }

        @Override
        boolean adds() {
            return true;
        }
    }

    /** For the help text, since an annotation takes only constants. */
    static final class PermissionNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Permission.labels(EnumSet.allOf(Permission.class)).iterator();
        }
    }
}
