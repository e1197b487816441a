package dev.sluice.bootstrap.wiring;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.adapter.common.notice.Webhook;
import dev.sluice.adapter.state.AuditFolder;
import dev.sluice.adapter.state.FolderSearch;
import dev.sluice.adapter.state.PseudonymKeyFile;
import dev.sluice.adapter.state.export.ExportFolder;
import dev.sluice.application.budget.FallbackBudgets;
import dev.sluice.application.budget.ProcessBudgets;
import dev.sluice.application.console.Roles;
import dev.sluice.application.console.TicketDesk;
import dev.sluice.application.console.TrailHistory;
import dev.sluice.application.pipeline.Database;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.pipeline.OutboundPorts;
import dev.sluice.application.pipeline.Overviews;
import dev.sluice.application.pipeline.Pipeline;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.ConsolePorts;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.rule.Rule;
import dev.sluice.domain.secret.Redactor;
import dev.sluice.domain.value.Json;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A whole Sluice for one configuration. Making one connects to nothing. */
public final class Wiring implements AutoCloseable {
    public static final Json JSON = new JacksonJson();

    private final Config config;
    private final Log log;
    private final Timekeeper time;
    private final Budgets ownBudgets;
    private final AuditTrail trail;
    private final SharedState state;
    private final Databases databases;
    private final ExportFolder exports;
    private final OutboundPorts services;
    private final Pipeline pipeline;
    private final AtomicReference<URI> origin;
    private @Nullable ConsolePorts console;
    private @Nullable AuditSearch trailSearch;

    public Wiring(Config config, ConfigSource source, Log log) {
        this(config, log, new SystemTime(), new ProcessBudgets(), new AtomicReference<>(URI.create("")));
    }

    private Wiring(Config config, Log log, Timekeeper time, Budgets ownBudgets, AtomicReference<URI> origin) {
        this.origin = origin;
        this.config = config;
        this.log = log;
        this.time = time;
        this.ownBudgets = ownBudgets;
        state = new SharedState(config.state());
        trail = trail(config.audit(), state, log);
        databases = new Databases(
                config.connections().stream().map(Wiring::database).toList(),
                config.defaultConnection(),
                config.queries(),
                config.closed());
        Config.Exports kept = config.exports();
        exports = new ExportFolder(
                kept.dir(), Duration.ofDays(kept.keepDays()), kept.totalMegabytes() * 1_000_000L, time::now, log);
        services = new OutboundPorts(
                trail,
                state.tickets(),
                new FallbackBudgets(state.budgets(), ownBudgets, time, log),
                state.journal(),
                time,
                JSON,
                log,
                new PseudonymKeyFile(config.state().dir(), log),
                exports,
                new Webhook(origin::get, config.server().notifyUrl(), JSON, log));
        pipeline = new Pipeline(databases, Rule.standardAnd(config.rules()), services);
    }

    public static String version() {
        return Optional.ofNullable(Wiring.class.getModule().getDescriptor())
                .flatMap(module -> module.rawVersion())
                .orElse("unpackaged");
    }

    /** The same process under another config. What it has spent still counts. */
    Wiring successor(Config next) {
        return new Wiring(next, log, time, ownBudgets, origin);
    }

    public Config config() {
        return config;
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    /** Says where links to the console lead, for its successors too. That is known only once the server listens. */
    public void servedAt(URI publicOrigin) {
        origin.set(publicOrigin);
    }

    /** It is made at first use, which stdio never comes to. */
    public synchronized ConsolePorts console() {
        if (console == null) {
            Roles roles = new Roles(databases, config.server().auditors());
            console = new ConsolePorts(
                    new TicketDesk(state.tickets(), roles, services),
                    new TrailHistory(trailSearch(), roles),
                    new Overviews(pipeline, databases, Rule.standardAnd(config.rules()), services));
        }
        return console;
    }

    /** Indexes the lines that are new, so that the console's next search need not. */
    void indexTrail() {
        if (trailSearch() instanceof FolderSearch files) {
            files.prepare();
        }
    }

    public SharedState state() {
        return state;
    }

    public ExportFolder exports() {
        return exports;
    }

    public Inspection inspection() {
        return new Inspection(databases, time);
    }

    /** A call of the person who ran the command. */
    public Caller caller() {
        return new Caller(System.getProperty("user.name"), time.nanos());
    }

    public Timekeeper time() {
        return time;
    }

    @Override
    public void close() {
        databases.close();
        state.close();
        if (trail instanceof AuditFolder folder) {
            folder.close();
        }
    }

    private synchronized AuditSearch trailSearch() {
        if (trailSearch == null) {
            trailSearch = config.audit().inStore()
                    ? state.trailSearch()
                    : new FolderSearch(config.audit().dir(), JSON);
        }
        return trailSearch;
    }

    private static AuditTrail trail(Config.Audit audit, SharedState state, Log log) {
        if (!audit.enabled()) {
            return (_, _, _) -> true;
        }
        return audit.inStore()
                ? state.trail(audit.keepDays(), log)
                : new AuditFolder(audit.dir(), audit.keepDays(), JSON, log);
    }

    private static Database database(Config.Entry entry) {
        ConnectionSpec spec = entry.spec();
        Redactor redactor = new Redactor(spec.endpoint());
        Store store = entry.plugin().open(spec, new HiddenPassword(entry.password(), redactor), JSON);
        return new Database(spec, entry.plugin().guard(JSON), store, redactor);
    }
}
