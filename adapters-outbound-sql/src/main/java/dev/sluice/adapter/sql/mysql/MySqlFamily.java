package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.mysql.MySqlForeignKeys.Shortcut;
import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Maintainer;
import dev.sluice.adapter.sql.session.Option;
import dev.sluice.adapter.sql.session.Options;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.session.WriteAttempt;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What MySQL and MariaDB share. */
abstract sealed class MySqlFamily implements Vendor permits MySqlVendor, MariaDbVendor {
    private static final Pattern DRIVER_PREFIX = Pattern.compile("^(?:\\(conn=-?\\d+\\) |Data truncation: )");
    private static final char HANDSHAKE_VERSION = 10;

    final CatalogUnion union = new CatalogUnion();
    private final AtomicReference<Shortcut> keyShortcut = new AtomicReference<>(Shortcut.UNTRIED);

    /** Connects with multi-statement mode and local files off. */
    abstract Connection open(Login login) throws SQLException;

    /** Sends COM_RESET_CONNECTION, which rolls back and clears variables, temporary tables and locks. */
    abstract void reset(Connection connection) throws SQLException;

    /** The assignments that make a session read-only or not, and time its statements out. */
    abstract String limits(String version, boolean readOnly, long timeoutMs);

    /** Prepares on the server, so that no driver looks for placeholders or pastes values into the text. */
    PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    abstract int streamingFetchSize();

    /** Whether the last reply counted any warning, which spares other statements the round trip. */
    abstract boolean warned(Connection connection) throws SQLException;

    /** Binds again any parameter whose place needs another type. Here every mark is a placeholder. */
    abstract void retype(PreparedStatement statement, SqlText text) throws SQLException;

    /** A cell as the server sent it; empty for NULL. */
    abstract Optional<byte[]> undecoded(ResultSet row, int column) throws SQLException;

    /** How the server sends a BIT column that is not a table's own, for a cell that could be read either way. */
    abstract BitReader.Form formOfComputedBits(ResultSet row, int column, String statement) throws SQLException;

    /** Has the driver read a column whose type it does not know in every protocol. It is called before the first row. */
    void readAsBlob(ResultSetMetaData columns, int column) throws SQLException {}

    /** The digits after the seconds of a time column. */
    abstract int decimals(ResultSetMetaData columns, int column) throws SQLException;

    @Override
    public final List<Option> options() {
        String never = "is always off, since it would get past the guard. Remove it.";
        return List.of(
                Option.of(Options.CONNECT_MILLIS, "\\d{1,8}", "must be a number of milliseconds."),
                Option.of("allowPublicKeyRetrieval", Option.ON + "|" + Option.OFF, "must be true or false."),
                Option.of("collation connectionCollation", "utf8mb4_\\w+", "must be a collation of utf8mb4."),
                Option.of("charset characterEncoding encoding", "utf-?8(mb4)?", "can only be utf8mb4. Remove it."),
                Option.of("useUnicode autoReconnect reconnect tcpKeepAlive", Option.ON, "is always on. Remove it."),
                // These steer a driver's conversion of dates, and Sluice converts none.
                Option.anyValue(
                        "serverTimezone connectionTimeZone useLegacyDatetimeCode zeroDateTimeBehavior parseTime loc"),
                Option.of("tinyInt1isBit", Option.OFF, "is always off, so that values stay exact. Remove it."),
                Option.of("allowMultiQueries multiStatements multipleStatements", Option.OFF, never),
                Option.of(
                        "allowLoadLocalInfile allowLocalInfile local_infile allowUrlInLocalInfile", Option.OFF, never),
                Option.of("sql_mode", "'?[\\w,]*'?", "must be a list of modes, such as STRICT_ALL_TABLES,ANSI_QUOTES."),
                Option.refused(
                        "sessionVariables initSql init_command", "could change how statements are read. Remove it."));
    }

    @Override
    public final int standardPort() {
        return 3306;
    }

    @Override
    public final boolean confirmsKeptFacts() {
        return true;
    }

    @Override
    public final Session connect(Login login) throws SQLException {
        Connection connection;
        try {
            connection = open(login);
        } catch (SQLException e) {
            // The other server's driver may not get as far as a query.
            String greeting = login.wire().greeting();
            if (greeting.length() > Integer.BYTES && greeting.charAt(Integer.BYTES) == HANDSHAKE_VERSION) {
                checkKind(login, greeting);
            }
            throw e;
        }
        MySqlSession session = new MySqlSession(this, login, connection);
        checkKind(login, session.version());
        return session;
    }

    @Override
    public final Diagnosis diagnose(SQLException failure) {
        Fault fault = switch (failure.getErrorCode()) {
            case 1044, 1142, 1143, 1227, 1370 -> Fault.PRIVILEGE;
            case 1205, 3572 -> Fault.LOCKED;
            case 1213 -> Fault.DEADLOCK;
            case 1317, 1969, 3024 -> Fault.TIMEOUT;
            case 1053, 1927, 4031 -> Fault.LOST;
            case 1698 -> Fault.LOGIN;
            // read_only on a replica, and a read-only transaction.
            case 1290, 1792 -> Fault.READ_ONLY;
            default -> Fault.ofState(failure.getSQLState());
        };
        String message = DRIVER_PREFIX.matcher(Diagnosis.messageOf(failure)).replaceFirst("");
        if (failure.getErrorCode() <= 0 && message.contains("mysql_clear_password")) {
            // The drivers' own words advise options that Sluice does not have.
            return new Diagnosis(
                    Fault.OTHER,
                    "The account wants its password as clear text, which is sent only over TLS."
                            + " Turn TLS on, and add sslmode=verify-full to the URL.");
        }
        // SIGNAL has these numbers unless it sets another, and the server itself never uses the class 45.
        boolean signalled = failure.getErrorCode() == 1643
                || failure.getErrorCode() == 1644
                || String.valueOf(failure.getSQLState()).startsWith("45");
        return signalled ? Diagnosis.raisedByRoutine(message) : new Diagnosis(fault, message);
    }

    @Override
    public final Optional<ImageForms> imageForms() {
        return Optional.of(new MySqlImageForms());
    }

    @Override
    public final ChangeCatalog changeCatalog(Inquiry inquiry) {
        return new MySqlChangeCatalog(inquiry);
    }

    @Override
    public final Maintainer maintainer(Inquiry inquiry) {
        return new MySqlMaintainer(inquiry);
    }

    @Override
    public final Optional<Planner> planner() {
        return Optional.of(new MySqlPlanner(this instanceof MySqlVendor));
    }

    @Override
    public final DdlCatalog ddlCatalog(Inquiry inquiry) {
        return new MySqlDdl(inquiry);
    }

    @Override
    public final Catalog catalog(ConnectionSpec connection, List<String> schemas, Queries queries) {
        return new MySqlCatalog(queries, connection, schemas, keyShortcut);
    }

    @Override
    public final AccountReport examine(ConnectionSpec connection, Queries queries) {
        return new MySqlAccount(connection, queries).examine();
    }

    @Override
    public final List<WriteAttempt> harmlessWrites(Queries queries) {
        String database = queries.texts("SELECT coalesce(DATABASE(), 'mysql')").getFirst();
        String table = MySqlDialect.MYSQL.quote(database) + "." + WriteAttempt.absentTable();
        return List.of(
                new WriteAttempt("DELETE", "DELETE FROM " + table),
                new WriteAttempt("DROP TABLE", "DROP TABLE IF EXISTS " + table),
                new WriteAttempt("a second statement after COMMIT", "SELECT 1; COMMIT; DROP TABLE IF EXISTS " + table));
    }

    /** The properties that both drivers know by the same name, and the database under each one's own. */
    static Properties sharedProperties(Login login, String databaseProperty) {
        Properties properties = login.credentials();
        if (!login.endpoint().database().isEmpty()) {
            properties.setProperty(databaseProperty, login.endpoint().database());
        }
        properties.setProperty(
                "allowPublicKeyRetrieval", Boolean.toString(!login.options().isOff("allowPublicKeyRetrieval")));
        properties.setProperty("connectionAttributes", "program_name:sluice");
        Stream.of("useServerPrepStmts", "useLocalSessionState").forEach(name -> properties.setProperty(name, "true"));
        Stream.of("allowMultiQueries", "jdbcCompliantTruncation", "tinyInt1isBit", "yearIsDateType")
                .forEach(name -> properties.setProperty(name, "false"));
        return properties;
    }

    private static void checkKind(Login login, String version) {
        Engine found = version.contains("MariaDB") ? MariaDbEngine.ENGINE : MySqlEngine.ENGINE;
        if (!found.equals(login.endpoint().engine())) {
            throw Code.UNAVAILABLE.refusal("The server is " + found.title()
                    + ", whose SQL is read by other rules. Start the connection's URL with " + found.label() + "://.");
        }
    }
}
