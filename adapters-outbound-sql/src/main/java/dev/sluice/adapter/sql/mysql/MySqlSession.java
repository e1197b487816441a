package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.CellType;
import dev.sluice.adapter.sql.session.JdbcSession;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.RunningTotal;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.Setting;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB session. Each statement sets it up afresh, and it is reset before another has it. */
final class MySqlSession extends JdbcSession {
    private static final Pattern VARIABLE_ARGUMENT = Pattern.compile("[(,]\\s*@[^@]");
    private static final int DRAIN_MS = 20;
    private static final int INCOMPLETE_ROLLBACK = 1196;

    private final MySqlFamily vendor;
    private final SessionSetup setup;
    private final Optional<ServerThread> thread;
    private final SessionState state;
    private boolean inquiring;
    private final HandlerCounts counts = new HandlerCounts(this);

    /** The statement whose result is being read. */
    private String sql = "";

    MySqlSession(MySqlFamily vendor, Login login, Connection connection) throws SQLException {
        super(login, connection);
        this.vendor = vendor;
        this.setup = new SessionSetup(vendor, login, connection);
        this.state = new SessionState(vendor, login, connection, setup);
        this.thread = ServerThread.of(connection);
    }

    String version() {
        return setup.version();
    }

    @Override
    public SessionModes modes() {
        return setup.modes();
    }

    @Override
    public SessionModes currentModes() throws SQLException {
        state.setUp(setup.forCaller(), null, SessionState.NO_LIMIT);
        return modes();
    }

    @Override
    public boolean suits(@Nullable String schema) {
        return state.suits(schema);
    }

    @Override
    public void read(Read read, Rows rows) throws SQLException {
        // Under a limit the server sorts ties differently for each page, which would lose rows between pages.
        boolean limited = read.wanted() != Read.ALL && !read.planSensitive();
        String rowLimit = limited ? Long.toString(read.offset() + read.wanted()) : SessionState.NO_LIMIT;
        String limits = read.export() ? setup.exportLimits() : "";
        if (unconfirmed().isEmpty()) {
            state.setUp(rows.wantsText() ? setup.forCatalog() : setup.forCaller() + limits, read.schema(), rowLimit);
        } else {
            state.setUpConfirming(
                    setup.confirming(unconfirmed(), read.tablesToLock(facts())) + limits, read.schema(), rowLimit);
        }
        sql = read.text().sql();
        stream(read.text(), read.offset(), rows);
        // Warnings come after the last row.
        if (!rows.wantsText() && (isExhausted() || drain(this::closeResult))) {
            noteWarnings();
        }
    }

    @Override
    public void readCatalog(Read read, Rows rows) throws SQLException {
        if (!state.mayRest()) {
            read(read, rows);
            return;
        }
        state.setUpToLook(read.schema());
        stream(SqlText.of(MySqlCatalogText.withValues(read.text())), 0, rows);
    }

    @Override
    public void readCatalog(List<SqlText> queries, @Nullable String schema, List<Rows> rows) throws SQLException {
        vendor.union.read(queries, rows, (query, into) -> readCatalog(Read.whole(query, schema), into));
    }

    @Override
    public void begin(@Nullable String schema, List<SqlStatement> statements) throws SQLException {
        state.setUp(setup.forCaller(), schema, SessionState.NO_LIMIT + writeWaits());
        // Selecting the variable would show the value under the caller's name for it, and not under one that is masked.
        if (statements.stream().anyMatch(MySqlSession::passesVariable)) {
            remarks().note("A variable ends with the call, so an OUT value in one is not shown. Pass ? in its place.");
        }
    }

    @Override
    public boolean apply(Setting setting) throws SQLException {
        if (!(setting instanceof Setting.Limit(String name, long millis)) || millis > LOCK_SECONDS * 1000) {
            return false;
        }
        execute("SET SESSION " + name + " = " + Math.ceilDiv(millis, 1000));
        return true;
    }

    @Override
    public boolean commitsDdl() {
        return true;
    }

    @Override
    public Optional<String> irreversible(SqlStatement statement) throws SQLException {
        return switch (statement.kind()) {
            case DDL ->
                statement.is(SqlStatement.Trait.CREATES_TEMPORARY) || statement.is(SqlStatement.Trait.DROPS_TEMPORARY)
                        ? Optional.empty()
                        : Optional.of("this engine commits DDL at once");
            case CONTROL -> Optional.empty();
            case MAINTENANCE -> Optional.of("maintenance is no part of a transaction");
            case CALL, SCRIPT -> Optional.of("a procedure can commit by itself");
            case CHANGE, QUERY, EXPLAIN -> {
                for (TableName table : statement.written()) {
                    if (StorageEngines.lackTransactions(table, state.database(), this::firstColumn)) {
                        yield Optional.of("it writes to a table whose storage engine has no transactions");
                    }
                }
                yield Optional.empty();
            }
        };
    }

    @Override
    public long run(SqlText text, Rows rows) throws SQLException {
        sql = text.sql();
        return super.run(text, rows);
    }

    /** What the server warns of in a preview's query did not happen to the write. */
    @Override
    public void inquire(SqlText query, Rows rows) throws SQLException {
        inquiring = true;
        try {
            run(query, rows);
        } finally {
            inquiring = false;
        }
    }

    @Override
    public RunningTotal total() {
        return counts;
    }

    @Override
    public void commit() throws SQLException {
        execute("COMMIT");
    }

    @Override
    public boolean rollback() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
            SQLWarning warning = statement.getWarnings();
            return warning == null || warning.getErrorCode() != INCOMPLETE_ROLLBACK;
        }
    }

    @Override
    protected void reset() throws SQLException {
        if (!login.writes() && isExhausted()) {
            closeStatement();
        }
        if (drain(this::closeStatement) && !state.mayRest()) {
            state.tidy();
        }
    }

    @Override
    public boolean isUntidy() {
        return state.isUntidy();
    }

    @Override
    protected void tidy() throws SQLException {
        state.tidy();
    }

    @Override
    protected void noteWarnings() throws SQLException {
        if (!inquiring && vendor.warned(connection)) {
            MySqlWarnings.fetch(connection, remarks());
        }
    }

    /**
     * The protocol has no way to end a result but to read it. If that takes long, the query is killed.
     *
     * @return whether the session is still of use
     */
    private boolean drain(Closing closing) {
        if (running() != null) {
            login.wire().renew();
            Future<?> alarm = login.wire().cutAfter(DRAIN_MS);
            try {
                closing.run();
            } catch (SQLException _) {
                retire();
            } finally {
                if (!alarm.cancel(false) || overflowed()) {
                    stop();
                }
            }
        }
        return !isSpent();
    }

    /** Closing the whole statement would make Connector/J forget that there were warnings. */
    private void closeResult() throws SQLException {
        ResultSet result = Objects.requireNonNull(running()).getResultSet();
        if (result != null) {
            result.close();
        }
    }

    private interface Closing {
        void run() throws SQLException;
    }

    /** The SET that comes first is answered at once. */
    @Override
    protected boolean hastenReply() {
        return true;
    }

    @Override
    protected void cancel() throws SQLException {
        if (thread.isPresent()) {
            thread.get().kill(vendor, login);
        }
    }

    @Override
    protected PreparedStatement prepare(String sql) throws SQLException {
        return vendor.prepare(connection, sql);
    }

    @Override
    protected int streamingFetchSize() {
        return vendor.streamingFetchSize();
    }

    @Override
    protected void retype(PreparedStatement statement, SqlText text) throws SQLException {
        vendor.retype(statement, text);
    }

    @Override
    protected CellType cellType(Statement statement, ResultSetMetaData columns, int column) throws SQLException {
        return MySqlTypes.of(vendor, sql, statement instanceof PreparedStatement, columns, column);
    }

    /** The server hangs up on a session that has been silent for wait_timeout, and that frees a hung Sluice's locks. */
    private String writeWaits() {
        return ", innodb_lock_wait_timeout = %1$s, lock_wait_timeout = %1$s, wait_timeout = %2$s, net_write_timeout = %2$s"
                .formatted(LOCK_SECONDS, Math.ceilDiv(login.serverTimeoutMs(), 1000));
    }

    private static boolean passesVariable(SqlStatement statement) {
        return statement.kind() == SqlStatement.Kind.CALL
                && VARIABLE_ARGUMENT.matcher(statement.text().sql()).find();
    }
}
