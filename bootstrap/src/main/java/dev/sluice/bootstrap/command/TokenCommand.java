package dev.sluice.bootstrap.command;

import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Visible;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Add, list or remove the tokens that people use with `serve --http`.")
final class TokenCommand {
    /** Enough of a token's hash to tell it from the others. */
    private static final int SHOWN_ID = 12;

    private final Terminal terminal;

    TokenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "add", description = "Print a new token, once. Only its hash is kept.")
    int add(
            @Parameters(paramLabel = "NAME", description = "The person, as `who` and the audit trail name them.")
                    String name,
            @Option(
                            names = "--groups",
                            split = ",",
                            paramLabel = "GROUP",
                            description = "Their groups, with commas between.")
                    @Nullable
                    List<String> groups,
            @Option(names = "--console", description = "For signing in to the console, and never for an agent.")
                    boolean console,
            @Mixin ConfigOptions config) {
        List<String> named = groups == null
                ? List.of()
                : groups.stream().map(String::strip).distinct().toList();
        if (!Stream.concat(Stream.of(name), named.stream()).allMatch(TokenCommand::isName)) {
            return terminal.reject("A name or a group has 1 to 100 letters, digits and . _ - + @ /, as in:"
                    + " sluice token add ana --groups support,dba");
        }
        return withTokens(config, tokens -> {
            terminal.out().println(tokens.add(name, named, console));
            terminal.err()
                    .println(
                            console
                                    ? "This signs " + name
                                            + " in to the console. Keep it where no agent can read it. It is not shown again."
                                    : "Have " + name
                                            + "'s client send this as: Authorization: Bearer TOKEN. It is not shown again.");
            return Exit.OK;
        });
    }

    @Command(name = "list", description = "List the tokens, without their text.")
    int list(@Mixin ConfigOptions config) {
        return withTokens(config, tokens -> {
            List<IssuedTokens.Holder> all = tokens.all();
            if (all.isEmpty()) {
                terminal.out().println("There is no token. `sluice token add NAME` makes one.");
            }
            all.forEach(holder -> terminal.out().println(line(holder)));
            return Exit.OK;
        });
    }

    @Command(
            name = "remove",
            description = "Remove a person's tokens, or one token. Every server refuses them from then on.")
    int remove(
            @Parameters(paramLabel = "NAME|ID", description = "A name or an id, as `sluice token list` shows it.")
                    String which,
            @Mixin ConfigOptions config) {
        return withTokens(config, tokens -> {
            List<IssuedTokens.Holder> gone = tokens.all().stream()
                    .filter(holder -> holder.identity().name().equals(which)
                            || shownId(holder).equals(which))
                    .toList();
            if (gone.isEmpty()) {
                terminal.err().println("No token has that name or id. `sluice token list` shows them.");
                return Exit.FAILED;
            }
            tokens.remove(gone.stream().map(IssuedTokens.Holder::id).toList());
            gone.forEach(holder -> terminal.out().println("Removed " + line(holder)));
            return Exit.OK;
        });
    }

    private int withTokens(ConfigOptions config, ToIntFunction<IssuedTokens> work) {
        try (SharedState state = new SharedState(ConfigLoader.state(config.source(terminal)))) {
            return work.applyAsInt(state.tokens());
        } catch (Refusal failure) {
            terminal.err().println(Visible.line(failure.getMessage()));
            return Exit.FAILED;
        }
    }

    /** No colon, which is what marks a group, or a name as a token's or a provider's. */
    private static boolean isName(String name) {
        return name.matches("[\\p{L}\\p{N}._+@/-]{1,100}");
    }

    private static String line(IssuedTokens.Holder holder) {
        return Visible.line("%s  %s  %-7s  %s  %s"
                .formatted(
                        shownId(holder),
                        holder.created().truncatedTo(ChronoUnit.SECONDS),
                        holder.console() ? "console" : "agent",
                        holder.identity().name(),
                        holder.identity().groups().stream().sorted().collect(Collectors.joining(",")))
                .strip());
    }

    private static String shownId(IssuedTokens.Holder holder) {
        return holder.id().substring(0, SHOWN_ID);
    }
}
