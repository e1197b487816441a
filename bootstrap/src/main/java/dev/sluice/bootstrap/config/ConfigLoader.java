package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.application.spi.Engines;
import dev.sluice.domain.guard.SavedQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlTable;

/** Reads the configuration, and reports all its mistakes at once. It connects to nothing and runs no program. */
public final class ConfigLoader {
    static final List<String> KEYS = List.of(
            "default_connection",
            "mask",
            "unmask",
            "pseudonymize",
            "lookup",
            "limits",
            "audit",
            "state",
            "plugins",
            "rules",
            "exports",
            "server",
            "queries",
            "connections");

    private static final String NO_CONNECTION =
            "there is no connection. Add a [connections.NAME] table with url, env and access.";

    private static final int KEEP_DAYS = 90;

    private final ConfigSource source;
    private final Mistakes mistakes = new Mistakes();
    private final Variables variables;

    private final ConfigFiles files;
    private final @Nullable Plugins acceptedPlugins;
    private @Nullable Plugins loadedPlugins;

    /**
     * Prepares one reading.
     *
     * @param accepted given if no person has accepted these files. They then get no code and no variable that it had not.
     */
    ConfigLoader(ConfigFiles files, @Nullable ConfigLoader accepted) {
        this.files = files;
        this.source = files.source();
        this.variables = new Variables(files, mistakes, accepted == null ? null : accepted.variables);
        this.acceptedPlugins = accepted == null ? null : accepted.plugins();
    }

    /** For a URL that comes without a config, and so without plug-ins. */
    public static Engines builtInEngines() {
        return new Engines(ServiceLoader.load(EnginePlugin.class));
    }

    /** Throws a {@link ConfigException} with every mistake. What a connection misses is one only if none is left open. */
    public static Config load(ConfigSource source) {
        return new ConfigLoader(ConfigFiles.readIfThere(source), null).loadToStart();
    }

    /** The same, though no connection be left open: this process may lack variables that a server has. */
    public static Config check(ConfigFiles files) {
        return new ConfigLoader(files, null).load();
    }

    /** Loads text as if it were the config file, which need not exist yet. */
    public static Config loadDraft(String text, ConfigSource source) {
        return new ConfigLoader(ConfigFiles.withDraft(text, source), null).loadToStart();
    }

    Config loadToStart() {
        Config config = load();
        if (config.connections().isEmpty()) {
            if (config.closed().isEmpty()) {
                mistakes.add(new Mistakes.Place(source.config().toString(), 0), NO_CONNECTION);
            }
            throw mistakes.exception();
        }
        return config;
    }

    Config load() {
        SettingsFile file = files.config();
        return file == null ? new UrlConfig(source, variables, mistakes).read() : fromFile(file);
    }

    private Plugins plugins() {
        return loadedPlugins != null
                ? loadedPlugins
                : new Plugins(root(new SettingsFile(source.config(), ""), variables, mistakes), source);
    }

    /** Whether the text can name a connection: it also goes into tool schemas, variable names and the keyring. */
    public static boolean isConnectionName(String name) {
        return name.matches("[A-Za-z0-9_][\\w.-]{0,63}");
    }

    /** Reads only where the trail is, which needs no password variable and no sound connection. */
    public static Path auditFolder(ConfigSource source) {
        return readPart(source, standardAudit(source).dir(), (_, root) -> auditFolder(source, root.section("audit")));
    }

    public static boolean isTrailInStore(ConfigSource source) {
        return readPart(source, false, (_, root) -> isTrailInStore(root));
    }

    /** Reads only where the state store is, which needs no sound connection either. */
    public static Config.State state(ConfigSource source) {
        return readPart(
                source,
                StateReader.standard(source),
                (loader, root) -> StateReader.read(
                        root, new EndpointReader(source, builtInEngines(), loader.mistakes), loader.variables));
    }

    /** The folders of the state store and its keys. That needs no password variable. */
    public static List<Path> stateFolders(ConfigSource source) {
        Config.State state = readPart(
                source, StateReader.standard(source), (_, root) -> StateReader.folders(root.section("state"), source));
        return List.of(state.dir(), state.keys());
    }

    private static <T> T readPart(ConfigSource source, T withoutFile, BiFunction<ConfigLoader, Section, T> reader) {
        if (!source.namesConfig() && Files.notExists(source.config())) {
            return withoutFile;
        }
        ConfigFiles files = ConfigFiles.read(source);
        ConfigLoader loader = new ConfigLoader(files, null);
        Mistakes mistakes = loader.mistakes;
        T part = reader.apply(loader, root(Objects.requireNonNull(files.config()), loader.variables, mistakes));
        mistakes.throwIfAny();
        return part;
    }

    private Config fromFile(SettingsFile file) {
        Section root = root(file, variables, mistakes).withOnly(KEYS);
        Plugins plugins = acceptedPlugins == null ? new Plugins(root, source) : new Plugins(root, acceptedPlugins);
        loadedPlugins = plugins;
        EndpointReader endpoints = new EndpointReader(source, plugins.engines(), mistakes);
        List<Config.Entry> connections = connections(root, endpoints);
        List<String> names = root.section("connections").keys();
        String written = root.string("default_connection");
        String standard = names.stream()
                .filter(name -> name.equalsIgnoreCase(written))
                .findFirst()
                .orElse(null);
        if (written != null && standard == null) {
            root.mistake(
                    "default_connection",
                    "default_connection " + Section.shown(written) + " is not a connection. Use one of: "
                            + String.join(", ", names) + ".");
        }
        Config.Audit audit = audit(root, connections);
        Config.State state = StateReader.read(root, endpoints, variables);
        for (Config.Entry entry : connections) {
            StateReader.keepApart(
                    state,
                    entry.spec(),
                    root.section("connections").section(entry.spec().name()).at("url"),
                    mistakes);
        }
        List<Config.NamedRule> rules = RulesReader.read(root, plugins);
        Config.Exports exports = ExportsReader.read(root, source, state);
        ServerConfig server = ServerReader.read(root, source, variables);
        List<SavedQuery> queries = new QueriesReader(root, connections, source.readOnly()).read();
        mistakes.throwIfAny();
        return new Config(connections, standard, audit, state, exports, server, rules, queries, mistakes.closed());
    }

    private static Section root(SettingsFile file, Variables variables, Mistakes mistakes) {
        file.checkMode(mistakes);
        return new Section(file, variables, mistakes, TomlSyntax.parse(file, mistakes));
    }

    private List<Config.Entry> connections(Section root, EndpointReader endpoints) {
        Section all = root.section("connections");
        // A bare [connections] says that there are none. An empty file is more likely one that is being written.
        if (!root.has("connections")) {
            root.mistake("connections", NO_CONNECTION);
        }
        ConnectionReader reader = new ConnectionReader(endpoints, variables, root);
        List<Config.Entry> connections = new ArrayList<>();
        Map<String, String> byVariable = new HashMap<>();
        for (String name : all.keys()) {
            String variable = PasswordReader.variableFor(name);
            String twin = byVariable.put(variable, name);
            if (!isConnectionName(name)) {
                all.mistake(
                        name,
                        "a connection's name has up to 64 letters, digits, dots, hyphens and underscores. Rename it.");
            } else if (twin != null) {
                all.mistake(name, name + " and " + twin + " would share " + variable + ". Rename one.");
            }
            if (all.raw(name) instanceof TomlTable) {
                mistakes.within(name, () -> reader.read(name, all.section(name)))
                        .ifPresent(connections::add);
            } else {
                all.mistake(name, Section.shown(name) + " is not a connection. Start each with [connections.NAME].");
            }
        }
        return List.copyOf(connections);
    }

    private Config.Audit audit(Section root, List<Config.Entry> connections) {
        Section audit = root.section("audit").withOnly(List.of("dir", "keep_days", "enabled"));
        boolean enabled = audit.flag("enabled", true);
        for (Config.Entry entry : connections) {
            if (!enabled && entry.spec().isProduction() && entry.spec().canWrite()) {
                audit.mistake(
                        "enabled",
                        "the audit trail cannot be off while the production connection "
                                + entry.spec().name()
                                + " can write. Remove enabled = false, or set its access to [\"read\"].");
            }
        }
        return withAFolder(
                new Config.Audit(
                        auditFolder(source, audit),
                        audit.number("keep_days", 0, 1_000_000, KEEP_DAYS),
                        enabled,
                        isTrailInStore(root)),
                mistakes);
    }

    static Config.Audit withAFolder(Config.Audit audit, Mistakes mistakes) {
        if (audit.enabled() && !audit.inStore() && ConfigSource.isInMissingHome(audit.dir())) {
            mistakes.add(
                    new Mistakes.Place("HOME", 0),
                    "there is no home folder to keep the audit trail in. Set HOME or XDG_STATE_HOME to a full path, or"
                            + " give dir under [audit].");
        }
        return audit;
    }

    private static boolean isTrailInStore(Section root) {
        return root.section("state").has("url") && !root.section("audit").has("dir");
    }

    private static Path auditFolder(ConfigSource source, Section audit) {
        return audit.folder("dir", source, standardAudit(source).dir());
    }

    static Config.Audit standardAudit(ConfigSource source) {
        return new Config.Audit(source.stateFolder().resolve("audit"), KEEP_DAYS, true, false);
    }
}
