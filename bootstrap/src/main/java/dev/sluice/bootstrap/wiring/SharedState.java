package dev.sluice.bootstrap.wiring;

import dev.sluice.adapter.sql.SqlEngine;
import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.adapter.state.backend.StateBackend;
import dev.sluice.adapter.state.store.StateStore;
import dev.sluice.adapter.state.store.StoredBudgets;
import dev.sluice.adapter.state.store.StoredJournal;
import dev.sluice.adapter.state.store.StoredSignIns;
import dev.sluice.adapter.state.store.StoredTickets;
import dev.sluice.adapter.state.store.StoredTokens;
import dev.sluice.adapter.state.store.StoredTrail;
import dev.sluice.adapter.state.store.StoredTrailSearch;
import dev.sluice.application.doctor.Report;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.SignIns;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Redactor;
import java.nio.file.Files;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The state store that a configuration names, and what it holds. Making one opens nothing. */
public final class SharedState implements AutoCloseable {
    private final Config.State config;
    private final StateStore store;
    private final SqlEngine.@Nullable StateConnections connections;
    private final StateBackend backend;
    private @Nullable IssuedTokens tokens;

    public SharedState(Config.State config) {
        this.config = config;
        Config.Entry server = config.server();
        if (server == null) {
            connections = null;
            backend = StateBackend.inFolder(config.dir());
        } else {
            Redactor redactor = new Redactor(server.spec().endpoint());
            connections = ((SqlEngine) server.plugin())
                    .stateConnections(server.spec(), new HiddenPassword(server.password(), redactor), Wiring.JSON);
            backend = StateBackend.onServer(connections.opener(), redactor);
        }
        store = new StateStore(backend, InstantSource.system());
    }

    public StateBackend backend() {
        return backend;
    }

    /** Whether it has a budget, approvals or a journal. */
    public static boolean isNeededBy(ConnectionSpec connection) {
        return connection.budget() != null
                || (connection.canWrite() && connection.writes().undoDays() > 0);
    }

    public StoredTickets tickets() {
        return new StoredTickets(store);
    }

    /** Always the same, since it keeps what it has just read. */
    public synchronized IssuedTokens tokens() {
        tokens = tokens == null ? new StoredTokens(store) : tokens;
        return tokens;
    }

    public SignIns signIns() {
        return new StoredSignIns(store, Wiring.JSON);
    }

    public Budgets budgets() {
        return new StoredBudgets(store);
    }

    public Journal journal() {
        return new StoredJournal(store, config.keys());
    }

    public AuditTrail trail(int keepDays, Log log) {
        return new StoredTrail(store, keepDays, Wiring.JSON, log);
    }

    public StoredTrailSearch trailSearch() {
        return new StoredTrailSearch(store, Wiring.JSON);
    }

    public void reportTo(Report report) {
        String place = config.server() == null
                ? StateBackend.fileIn(config.dir()).toString()
                : "the database of url under [state]";
        try {
            store.check();
            report.ok("Approvals, budgets and the undo journal are in " + place + ".");
        } catch (Refusal failure) {
            report.fail(failure.getMessage().replace("`sluice doctor` says where it is.", "It is " + place + "."));
        }
        if (Files.isReadable(config.keys()) || PrivateFiles.canCreateIn(config.keys())) {
            report.ok("The journal's keys are in " + config.keys() + ".");
        } else {
            report.warn("No key for the undo journal can be made in " + config.keys()
                    + ", so a write that needs the journal will be refused. Set key_dir under [state].");
        }
    }

    @Override
    public void close() {
        store.close();
        if (connections != null) {
            connections.closer().run();
        }
    }
}
