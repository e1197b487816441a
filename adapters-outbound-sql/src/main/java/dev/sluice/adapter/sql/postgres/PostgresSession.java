package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.common.link.StateMarks;
import dev.sluice.adapter.sql.session.BatchTooLarge;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.NameLookups;
import dev.sluice.domain.sql.Setting;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** A PostgreSQL session. A first page is one round trip: BEGIN READ ONLY, the statement with a row limit, ROLLBACK. */
final class PostgresSession extends Session {
    private static final List<String> ROLLBACK = List.of("ROLLBACK");

    /** A function can take an advisory lock for the session, which no rollback releases. */
    private static final String UNLOCK = "pg_catalog.pg_advisory_unlock_all()";

    private static final String LOCK_TIMEOUT = "lock_timeout = '" + LOCK_SECONDS + "s'";

    private static final int SECOND_CANCEL_MS = 50;

    private final BaseConnection connection;
    private final PostgresLink link;
    private final ReplyReader results;
    private final ChangedRowCounter changes;
    private final SearchPath searchPath;
    private final RowSecurity rowSecurity;
    private final PostgresFactCheck factCheck;
    private final List<String> ending;
    private final BackendSettings settings;

    private @Nullable String writeSchema;
    private List<SqlStatement> writes = List.of();
    private final List<Setting.Limit> limits = new ArrayList<>();
    private boolean dirty;
    private boolean stateStore;

    PostgresSession(Login login, BaseConnection connection) throws SQLException {
        super(login);
        this.connection = connection;
        this.link = new PostgresLink(connection.getQueryExecutor(), login, remarks());
        this.results = new ReplyReader(link, remarks());
        link.queue(
                "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = '" + StateMarks.SCHEMA + "'",
                _ -> stateStore = true);
        this.settings = new BackendSettings(login, connection, link);
        this.changes = new ChangedRowCounter(link, login.writes() && !settings.isPooled());
        this.ending = !login.writes() && link.mayCall(UNLOCK) ? List.of("ROLLBACK", "SELECT " + UNLOCK) : ROLLBACK;
        boolean keepsPrepared = !settings.isPooled() && !login.writes();
        this.searchPath = new SearchPath(link, keepsPrepared);
        this.rowSecurity = new RowSecurity(link, keepsPrepared);
        this.factCheck = new PostgresFactCheck(link, keepsPrepared);
    }

    @Override
    public Connection connection() {
        return connection;
    }

    boolean isStateStore() {
        return stateStore;
    }

    @Override
    public SessionModes modes() {
        return settings.standardStrings() ? SessionModes.NONE : PostgresDialect.NONSTANDARD_STRINGS;
    }

    @Override
    public void read(Read read, Rows rows) throws SQLException {
        settings.queueBeginFor(read, user());
        factCheck.queue(
                unconfirmed(),
                read.tablesToLock(facts()),
                orDefault(read.schema()) != null,
                () -> queueCatalogSettings(read.schema()));
        searchPath.queue(orDefault(read.schema()), openSchemas(), read.lookups(), true);
        rowSecurity.queue(read.lookups(), facts(), unconfirmed(), remarks());
        if (rows.wantsText()) {
            settings.queueWithoutJit();
        }
        if (read.export()) {
            link.queue(RequiredSettings.exportTimeout(login));
        }
        try {
            if (read.export()) {
                results.stream(read, rows);
            } else if (read.offset() > 0 || read.rowByRow()) {
                results.readFromPortal(read, rows);
            } else {
                PostgresReply reply = rows.wantsText() && !settings.isPooled()
                        ? link.sendTogether(List.of(read.text()), ROLLBACK, true)
                                .getFirst()
                        : link.send(read.text(), read.wanted(), ending);
                ReplyReader.offer(reply, results.begin(reply, rows));
            }
            searchPath.account(remarks());
        } catch (SQLException e) {
            if (link.overflowed() && !read.rowByRow()) {
                stop();
                throw new BatchTooLarge();
            }
            factCheck.explain(e);
            throw e;
        }
    }

    @Override
    public void readCatalog(List<SqlText> queries, @Nullable String schema, List<Rows> rows) throws SQLException {
        settings.queueBegin(user());
        queueCatalogSettings(schema);
        List<PostgresReply> replies = link.sendTogether(queries, ROLLBACK, !settings.isPooled());
        for (int n = 0; n < replies.size(); n++) {
            ReplyReader.offer(replies.get(n), results.begin(replies.get(n), rows.get(n)));
        }
    }

    @Override
    public void begin(@Nullable String schema, List<SqlStatement> statements) throws SQLException {
        dirty = login.writes();
        writeSchema = orDefault(schema);
        settings.queueBegin(user());
        searchPath.queueAlone(writeSchema, true);
        rowSecurity.queueForWrite(statements, facts(), remarks());
        writes = statements;
        limits.clear();
        link.queue("SET LOCAL " + LOCK_TIMEOUT);
        if (login.writes()) {
            changes.begin();
        }
    }

    @Override
    public boolean apply(Setting setting) throws SQLException {
        switch (setting) {
            case Setting.Limit limit -> {
                limits.add(limit);
                return link.hasRows(SqlText.of(RequiredSettings.shorten(limit, true)));
            }
            case Setting.Switch(String name, boolean on) -> link.queue("SET LOCAL " + name + " = " + on);
            case Setting.Home(String schema) -> searchPath.requireHome(schema);
        }
        return true;
    }

    @Override
    public long run(SqlText text, Rows rows) throws SQLException {
        changes.expire();
        queueSearchPath(text);
        PostgresReply reply = link.open(text, 2);
        Optional<SqlStatement> statement = statementOf(text);
        statement.ifPresent(_ -> searchPath.account(remarks()));
        long count = reply.fields() == null ? reply.count() : results.drain(reply, results.begin(reply, rows));
        if (statement.filter(own -> own.kind() == SqlStatement.Kind.CALL).isPresent()) {
            results.followCursors(reply, rows);
        }
        return count;
    }

    @Override
    public long runAlone(SqlText text, Rows rows) throws SQLException {
        if (settings.isPooled()) {
            searchPath.requireDefault(writeSchema, lookups(text));
            if (!limits.isEmpty()) {
                throw Code.STATEMENT_REFUSED.refusal("Behind a pooler, no limit can be set for a statement that runs"
                        + " outside a transaction. Leave the setting out, or use a direct connection.");
            }
        }
        link.queue("ROLLBACK");
        if (!settings.isPooled()) {
            settings.queueForSession(user());
            link.queue("SET " + LOCK_TIMEOUT);
            limits.forEach(limit -> link.queue(RequiredSettings.shorten(limit, false)));
            searchPath.queue(writeSchema, openSchemas(), lookups(text), false);
        }
        link.flush();
        searchPath.account(remarks());
        return link.send(text, 0, List.of()).count();
    }

    @Override
    public RunningTotal total() {
        return changes;
    }

    @Override
    public void inquire(SqlText query, Rows rows) throws SQLException {
        link.queue("SAVEPOINT inquiry");
        try {
            queueSearchPath(query);
            // A portal costs a round trip before the query, and one for each batch of rows.
            PostgresReply reply = rows.areFew() ? link.send(query, 0, List.of()) : link.open(query, 2);
            var _ = results.drain(reply, results.begin(reply, rows));
            link.queue("RELEASE inquiry");
        } catch (SQLException e) {
            link.queue("ROLLBACK TO inquiry");
            throw e;
        }
    }

    @Override
    public void commit() throws SQLException {
        if (link.commit(cleanUp())) {
            dirty = false;
        } else {
            retire();
        }
    }

    @Override
    public boolean rollback() throws SQLException {
        reset();
        return true;
    }

    @Override
    public boolean overflowed() {
        return link.overflowed() || super.overflowed();
    }

    @Override
    protected void reset() throws SQLException {
        link.clearQueue();
        if (link.inTransaction()) {
            ending.forEach(link::queue);
        }
        if (dirty) {
            cleanUp().forEach(link::queue);
            dirty = false;
        }
        link.flush();
    }

    /** A pooler may hold a reply back until it is whole. */
    @Override
    protected boolean hastenReply() {
        return !settings.isPooled() && link.askForEarlyReply();
    }

    @Override
    protected void cancel() throws SQLException {
        connection.getQueryExecutor().sendQueryCancel();
        // The server drops a cancellation that finds it between two of a statement's messages.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(SECOND_CANCEL_MS));
        connection.getQueryExecutor().sendQueryCancel();
    }

    private void queueCatalogSettings(@Nullable String schema) {
        searchPath.queueAlone(orDefault(schema), true);
        settings.queueWithoutJit();
    }

    private @Nullable String orDefault(@Nullable String schema) {
        return schema != null ? schema : RequiredSettings.defaultSchema(login.options());
    }

    /** An earlier statement of the batch may have made or dropped a table. */
    private void queueSearchPath(SqlText text) throws SQLException {
        if (writeSchema != null) {
            link.queue("SET LOCAL search_path TO DEFAULT");
            settings.queueForTransaction();
            searchPath.queue(writeSchema, openSchemas(), lookups(text), true);
        }
    }

    /** A text that is not one of the write's statements was made from them, to count or to show their rows. */
    private NameLookups lookups(SqlText text) {
        return statementOf(text)
                .map(SqlStatement::lookups)
                .orElseGet(() -> NameLookups.union(
                        writes.stream().map(SqlStatement::lookups).toList()));
    }

    private Optional<SqlStatement> statementOf(SqlText text) {
        return writes.stream().filter(write -> write.text().equals(text)).findFirst();
    }

    /**
     * Sent with the transaction's end, it reaches the same backend even through a pooler. There it also resets the
     * encoding.
     */
    private List<String> cleanUp() {
        return settings.isPooled()
                ? List.of("DISCARD ALL", "SET client_encoding = 'UTF8'")
                : changes.afterwards("DISCARD ALL");
    }
}
