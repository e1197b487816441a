package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.SshHost;
import dev.sluice.domain.value.Visible;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List the connections. It connects to none, and shows no password.")
final class ListCommand implements Callable<Integer> {
    private static final List<String> HEADER = List.of("NAME", "ENV", "ACCESS", "URL");

    private final Terminal terminal;

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Config config = ConfigLoader.check(ConfigFiles.readIfThere(options.source(terminal)));
        List<List<String>> rows = Stream.concat(
                        Stream.of(HEADER), config.connections().stream().map(entry -> row(entry.spec())))
                .toList();
        if (rows.size() > 1) {
            String format = IntStream.range(0, HEADER.size() - 1)
                    .mapToObj(column -> "%-" + width(rows, column) + "s  ")
                    .collect(Collectors.joining("", "", "%s"));
            rows.forEach(row -> terminal.out().println(Visible.line(format.formatted(row.toArray()))));
        } else if (config.closed().isEmpty()) {
            terminal.out().println("There is no connection. `sluice add` adds one.");
        }
        config.closed().forEach((name, why) -> terminal.out().println(Visible.line(name + " is closed: " + why)));
        return Exit.OK;
    }

    private static List<String> row(ConnectionSpec spec) {
        SshHost ssh = spec.endpoint().ssh();
        return List.of(
                spec.name(),
                spec.env().label(),
                String.join(",", Permission.labels(spec.access())),
                new ConnectionUrl(spec.endpoint(), null).withoutPassword()
                        + (ssh == null ? "" : " through " + ssh.destination()));
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
