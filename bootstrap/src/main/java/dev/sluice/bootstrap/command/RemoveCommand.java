package dev.sluice.bootstrap.command;

import dev.sluice.adapter.common.secret.Keyring;
import dev.sluice.bootstrap.config.ConfigFiles;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ConfigText;
import dev.sluice.bootstrap.setup.ConfigEdit;
import dev.sluice.bootstrap.setup.ConfigReview;
import dev.sluice.bootstrap.setup.Setup;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "remove", description = "Take a connection out of the config, and remove its stored password.")
final class RemoveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "CONNECTION", description = "Its name, as `sluice list` shows it.")
    private String name = "";

    @Mixin
    private final ConfigOptions options = new ConfigOptions();

    RemoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        ConfigSource source = options.source(terminal);
        ConfigFiles before = ConfigFiles.read(source);
        ConfigText text = new ConfigText(before);
        if (!text.connections().contains(name)) {
            return terminal.reject("There is no connection " + name + ". The config has "
                    + (text.connections().isEmpty() ? "none" : String.join(", ", new TreeSet<>(text.connections())))
                    + ".");
        }
        if (!text.queriesOn(name).isEmpty()) {
            return terminal.reject("Nothing was removed, since saved queries use " + name + ": "
                    + String.join(", ", text.queriesOn(name))
                    + ". Take them out of the config, or give them another connection.");
        }
        ConfigEdit edit = new ConfigEdit(before, text.without(name)).checked();
        edit.write();
        say("Removed " + name + " from " + source.config()
                + (text.isDefault(name) ? ", with default_connection." : "."));
        if (edit.changesDotEnv()) {
            say("Removed its password from " + source.dotEnv() + ".");
        }
        boolean forgotten = !text.usesKeyring(name) || removeFromKeyring(source);
        new ConfigReview(terminal).after(edit);
        return forgotten ? Exit.OK : Exit.FAILED;
    }

    private boolean removeFromKeyring(ConfigSource source) {
        Keyring keyring = Setup.keyring(source);
        try {
            if (keyring.remove(name)) {
                say("Removed its password from the keyring.");
                return true;
            }
        } catch (Refusal noProgram) {
            terminal.err().println(Visible.line(noProgram.getMessage()));
        }
        terminal.err()
                .println(Visible.line("The keyring is locked, out of reach, or has no password for it. To remove one: "
                        + String.join(" ", keyring.removeCommand(name))));
        return false;
    }

    private void say(String line) {
        terminal.out().println(Visible.line(line));
    }
}
