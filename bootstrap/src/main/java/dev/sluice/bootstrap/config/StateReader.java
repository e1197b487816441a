package dev.sluice.bootstrap.config;

import dev.sluice.adapter.state.backend.StateBackend;
import dev.sluice.application.port.out.Password;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads {@code [state]}. */
final class StateReader {
    static final List<String> KEYS =
            List.of("dir", "key_dir", "url", "user", "password", "password_command", "ssh", "ssh_config");

    /** The store's server goes by this where a connection's name would stand. */
    private static final String NAME = "state_store";

    private StateReader() {}

    static Config.State standard(ConfigSource source) {
        return new Config.State(source.storeFolder(), source.keyFolder(), null);
    }

    static Config.State folders(Section state, ConfigSource source) {
        return new Config.State(
                state.folder("dir", source, source.storeFolder()),
                state.folder("key_dir", source, source.keyFolder()),
                null);
    }

    static Config.State read(Section root, EndpointReader endpoints, Variables variables) {
        Section state = root.section("state").withOnly(KEYS);
        Config.State folders = folders(state, endpoints.source());
        if (folders.keys().normalize().startsWith(folders.dir().normalize())) {
            state.mistake(
                    "key_dir",
                    "the journal's keys would lie with the store that they protect. Set key_dir to a folder outside dir.");
        }
        if (!state.has("url")) {
            for (String key : List.of("user", "password", "password_command", "ssh", "ssh_config")) {
                if (state.has(key)) {
                    state.mistake(key, key + " is for a state store on a server. Add its url, or remove " + key + ".");
                }
            }
            return folders;
        }
        if (state.has("dir")) {
            state.mistake("dir", "the state store is either in dir or at url. Keep one.");
        }
        return new Config.State(
                folders.dir(),
                folders.keys(),
                server(state, endpoints, variables).orElse(null));
    }

    /** Catches the plain cases at start-up. Any other is caught by the store's mark, as the connection opens. */
    static void keepApart(Config.State state, ConnectionSpec connection, Mistakes.Place place, Mistakes mistakes) {
        Endpoint endpoint = connection.endpoint();
        Config.Entry server = state.server();
        boolean same = endpoint.engine().has(Capability.FILE)
                ? isSameFile(Path.of(endpoint.database()), StateBackend.fileIn(state.dir()))
                : server != null && isSameDatabase(endpoint, server.spec().endpoint());
        if (same) {
            mistakes.add(
                    place,
                    "the URL leads to Sluice's own state store, which no connection may open. The store needs a"
                            + " database to itself.");
        }
    }

    private static Optional<Config.Entry> server(Section state, EndpointReader endpoints, Variables variables) {
        ConnectionUrl url = endpoints.read(state);
        if (url == null) {
            return Optional.empty();
        }
        StateBackend.objectionTo(url.endpoint().engine()).ifPresent(objection -> state.mistake("url", objection));
        // The password may be written in a private config, as a development database's may. The link is held to
        // production's TLS.
        Password password = new PasswordReader(endpoints, variables).read(NAME, state, url, Env.DEV, Limits.DEFAULT);
        ConnectionSpec spec =
                UrlConfig.withDefaults(NAME, url.endpoint(), Env.PROD, Set.of(Permission.READ), TableRules.NONE);
        return Optional.of(
                new Config.Entry(spec, endpoints.engines().pluginOf(spec.engine()), password, url.setAside()));
    }

    private static boolean isSameDatabase(Endpoint one, Endpoint other) {
        return one.engine().equals(other.engine())
                && !one.database().isEmpty()
                && one.database().equals(other.database())
                && one.via().equals(other.via())
                && !Collections.disjoint(one.hosts(), other.hosts());
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException missing) {
            return false;
        }
    }
}
