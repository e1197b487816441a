package dev.sluice.bootstrap.wiring;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.adapter.state.AuditFolder;
import dev.sluice.adapter.state.PseudonymKeyFile;
import dev.sluice.adapter.state.TicketFolder;
import dev.sluice.application.pipeline.Database;
import dev.sluice.application.pipeline.Databases;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.pipeline.OutboundPorts;
import dev.sluice.application.pipeline.Pipeline;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.rule.Rule;
import dev.sluice.domain.secret.Redactor;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Json;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A whole Sluice for one configuration. Making one connects to nothing. */
public final class Wiring implements AutoCloseable {
    public static final Json JSON = new JacksonJson();

    private final Timekeeper time = new SystemTime();
    private final Databases databases;
    private final Pipeline pipeline;

    public Wiring(Config config, ConfigSource source, Log log) {
        Config.Audit audit = config.audit();
        AuditTrail trail =
                audit.enabled() ? new AuditFolder(audit.dir(), audit.keepDays(), JSON, log) : (_, _, _) -> true;
        databases = new Databases(
                config.connections().stream().map(Wiring::database).toList(), config.defaultConnection());
        pipeline = new Pipeline(
                databases,
                Rule.standardAnd(config.rules()),
                new OutboundPorts(
                        trail,
                        tickets(source),
                        new NoJournal(),
                        time,
                        JSON,
                        log,
                        new PseudonymKeyFile(source.stateFolder(), log)));
    }

    public static TicketFolder tickets(ConfigSource source) {
        return new TicketFolder(source.approvalsFolder(), JSON, InstantSource.system());
    }

    public static String version() {
        return Optional.ofNullable(Wiring.class.getModule().getDescriptor())
                .flatMap(module -> module.rawVersion())
                .orElse("unpackaged");
    }

    public Pipeline pipeline() {
        return pipeline;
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
    }

    private static Database database(Config.Entry entry) {
        ConnectionSpec spec = entry.spec();
        Redactor redactor = new Redactor(spec.endpoint());
        Store store = entry.plugin().open(spec, new HiddenPassword(entry.password(), redactor), JSON);
        return new Database(spec, entry.plugin().guard(JSON), store, redactor);
    }

    /** Tells the redactor of each password before a driver has it. */
    private record HiddenPassword(Password source, Redactor redactor) implements Password {
        @Override
        public @Nullable Secret get() {
            Secret secret = source.get();
            if (secret != null) {
                redactor.hide(secret);
            }
            return secret;
        }

        @Override
        public boolean rejected() {
            return source.rejected();
        }

        @Override
        public boolean isApiKey() {
            return source.isApiKey();
        }
    }

    /** No store keeps images yet. */
    private static final class NoJournal implements Journal {
        @Override
        public void keep(JournalEntry entry, byte[] contents) {
            throw Code.AUDIT_FAILED.refusal("There is no journal.");
        }

        @Override
        public Optional<JournalEntry> find(String id) {
            return Optional.empty();
        }

        @Override
        public Optional<byte[]> contents(String id) {
            return Optional.empty();
        }

        @Override
        public boolean move(JournalEntry seen, JournalEntry next) {
            return false;
        }

        @Override
        public void discard(String id) {}

        @Override
        public List<JournalEntry> recent(int most) {
            return List.of();
        }
    }
}
