package dev.sluice.bootstrap.wiring;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.adapter.state.AuditFolder;
import dev.sluice.adapter.state.PseudonymKeyFile;
import dev.sluice.adapter.state.export.ExportFolder;
import dev.sluice.application.budget.FallbackBudgets;
import dev.sluice.application.budget.ProcessBudgets;
import dev.sluice.application.pipeline.Database;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.pipeline.OutboundPorts;
import dev.sluice.application.pipeline.Pipeline;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.in.Caller;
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
import java.time.Duration;
import java.util.Optional;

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
    private final Pipeline pipeline;

    public Wiring(Config config, ConfigSource source, Log log) {
        this(config, log, new SystemTime(), new ProcessBudgets());
    }

    private Wiring(Config config, Log log, Timekeeper time, Budgets ownBudgets) {
        this.config = config;
        this.log = log;
        this.time = time;
        this.ownBudgets = ownBudgets;
        state = new SharedState(config.state());
        Config.Audit audit = config.audit();
        trail = audit.enabled() ? new AuditFolder(audit.dir(), audit.keepDays(), JSON, log) : (_, _, _) -> true;
        databases = new Databases(
                config.connections().stream().map(Wiring::database).toList(),
                config.defaultConnection(),
                config.queries(),
                config.closed());
        Config.Exports kept = config.exports();
        exports = new ExportFolder(
                kept.dir(), Duration.ofDays(kept.keepDays()), kept.totalMegabytes() * 1_000_000L, time::now, log);
        pipeline = new Pipeline(
                databases,
                Rule.standardAnd(config.rules()),
                new OutboundPorts(
                        trail,
                        state.tickets(),
                        new FallbackBudgets(state.budgets(), ownBudgets, time, log),
                        state.journal(),
                        time,
                        JSON,
                        log,
                        new PseudonymKeyFile(config.state().dir(), log),
                        exports));
    }

    public static String version() {
        return Optional.ofNullable(Wiring.class.getModule().getDescriptor())
                .flatMap(module -> module.rawVersion())
                .orElse("unpackaged");
    }

    /** The same process under another config. What it has spent still counts. */
    Wiring successor(Config next) {
        return new Wiring(next, log, time, ownBudgets);
    }

    public Config config() {
        return config;
    }

    public Pipeline pipeline() {
        return pipeline;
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

    private static Database database(Config.Entry entry) {
        ConnectionSpec spec = entry.spec();
        Redactor redactor = new Redactor(spec.endpoint());
        Store store = entry.plugin().open(spec, new HiddenPassword(entry.password(), redactor), JSON);
        return new Database(spec, entry.plugin().guard(JSON), store, redactor);
    }
}
