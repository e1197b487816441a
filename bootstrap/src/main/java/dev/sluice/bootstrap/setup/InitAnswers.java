package dev.sluice.bootstrap.setup;

import dev.sluice.application.spi.Engines;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ConfigWords;
import dev.sluice.bootstrap.config.PasswordReader;
import dev.sluice.bootstrap.config.url.BadUrl;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.value.Visible;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.Set;

/** Reads the answers to {@code init}'s questions. Each method throws a {@link Questions.BadAnswer} that says what to type. */
public final class InitAnswers {
    private InitAnswers() {}

    /** A person means a relative path from where they stand. A bare file name goes to the first engine that opens files. */
    public static ConnectionUrl url(String typed, ConfigSource source) {
        String text = typed.strip();
        if (text.isEmpty()) {
            throw new Questions.BadAnswer(
                    "A URL is needed, such as --url postgres://app@localhost/shop or --url sqlite:shop.db.");
        }
        try {
            Engines engines = ConfigLoader.builtInEngines();
            boolean file = !text.contains(":") && text.indexOf('\0') < 0 && Files.isRegularFile(source.fromHere(text));
            return ConnectionUrl.parse(
                    file
                            ? engines.having(Capability.FILE)
                                            .getFirst()
                                            .urls()
                                            .schemes()
                                            .getFirst()
                                            .name() + ":" + text
                            : text,
                    engines,
                    path -> source.fromHere(path).toString());
        } catch (BadUrl e) {
            throw new Questions.BadAnswer("The URL " + e.getMessage() + ".");
        }
    }

    /** The database's name where it will do, or else the engine's. */
    public static String nameFor(Endpoint endpoint) {
        String database = endpoint.database();
        String name = database.substring(database.lastIndexOf('/') + 1).replaceFirst("\\.[^.]*$", "");
        return ConfigLoader.isConnectionName(name) && !name.matches("\\d+")
                ? name
                : endpoint.engine().label();
    }

    public static String name(String typed, Set<String> taken) {
        for (String other : taken) {
            if (PasswordReader.variableFor(other).equals(PasswordReader.variableFor(typed.strip()))) {
                throw new Questions.BadAnswer("The config already has a connection " + Visible.line(other)
                        + ". Choose another name (--name), or remove that one first.");
            }
        }
        if (!ConfigLoader.isConnectionName(typed.strip())) {
            throw new Questions.BadAnswer("A name has up to 64 letters, digits, dots, hyphens and underscores.");
        }
        return typed.strip();
    }

    public static Env env(String typed) {
        return ConfigWords.env(typed.strip())
                .orElseThrow(() -> new Questions.BadAnswer(
                        "Say what the database is used for (--env): " + ConfigWords.ENVS + "."));
    }

    public static Set<Permission> access(String typed) {
        Set<Permission> access = EnumSet.of(Permission.READ);
        for (String word : typed.strip().split("[,\\s]+", -1)) {
            access.add(ConfigWords.permission(word)
                    .orElseThrow(() -> new Questions.BadAnswer(
                            "Access is a comma-separated list of " + ConfigWords.PERMISSIONS + ".")));
        }
        return access;
    }
}
