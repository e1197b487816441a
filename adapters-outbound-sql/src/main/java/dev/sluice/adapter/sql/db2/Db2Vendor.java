package dev.sluice.adapter.sql.db2;

import com.ibm.db2.jcc.DB2BaseDataSource;
import com.ibm.db2.jcc.DB2SimpleDataSource;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Option;
import dev.sluice.adapter.sql.session.Options;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.session.WriteAttempt;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.sql.dialect.db2.Db2Dialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Db2 LUW. Its driver takes no socket factory, so it opens its own sockets and does its own TLS. */
public final class Db2Vendor implements Vendor {
    private static final int TYPE_4 = 4;

    /** What the driver puts around the server's message. */
    private static final Pattern DRIVER_NOISE = Pattern.compile("^(?:\\[[^]]*])+ ?|\\.? SQLCODE=.*$", Pattern.DOTALL);

    public Db2Vendor() {}

    @Override
    public List<Option> options() {
        return List.of(
                Option.anyValue("currentSchema"),
                Option.anyValue("clientProgramName"),
                Option.of(Options.CONNECT_SECONDS + " loginTimeout", "\\d{1,5}", "must be a number of seconds."),
                Option.of("securityMechanism", "3|7|9", "must be 3, 7 or 9, the mechanisms that use a password."),
                Option.of("encryptionAlgorithm", "1|2", "must be 1 (DES) or 2 (AES)."),
                Option.of("retrieveMessagesFromServerOnGetMessage", Option.ON, "is always on. Remove it."));
    }

    @Override
    public List<String> mistakesIn(Endpoint endpoint) {
        List<String> mistakes = new ArrayList<>();
        if (endpoint.database().isEmpty()) {
            mistakes.add("A db2 URL needs a database, as in db2://user@host:50000/sample.");
        }
        if (endpoint.hosts().stream().anyMatch(host -> host.name().startsWith("/"))) {
            mistakes.add("Db2's driver cannot use a Unix socket. Give a host and a port.");
        }
        if (endpoint.tls().cert() != null) {
            mistakes.add("The URL option sslcert cannot be applied: Db2 LUW takes no client certificate. Remove it.");
        }
        if ((endpoint.hostaddr() != null || endpoint.ssh() != null)
                && endpoint.tls().mode() == Tls.Mode.VERIFY_FULL) {
            mistakes.add("With hostaddr or ssh, Db2's driver cannot check the host's name. Use sslmode=verify-ca.");
        }
        return mistakes;
    }

    @Override
    public int standardPort() {
        return 50_000;
    }

    @Override
    public Session connect(Login login) throws SQLException {
        Route route = login.wire().route();
        Options options = login.options();
        DB2SimpleDataSource source = new DB2SimpleDataSource();
        source.setDriverType(TYPE_4);
        source.setServerName(route.address());
        source.setPortNumber(route.dialledPort());
        source.setDatabaseName(login.endpoint().database());
        source.setLoginTimeout(Math.ceilDiv(route.timeoutMs(), 1000));
        source.setBlockingReadConnectionTimeout(Math.toIntExact(Math.ceilDiv(login.serverTimeoutMs(), 1000)));
        source.setSslConnection(login.tlsMode() != Tls.Mode.DISABLE);
        source.setSslClientHostnameValidation(
                login.tlsMode() == Tls.Mode.VERIFY_FULL
                        ? DB2BaseDataSource.CLIENT_HOSTNAME_VALIDATION_BASIC
                        : DB2BaseDataSource.CLIENT_HOSTNAME_VALIDATION_OFF);
        Optional.ofNullable(route.tls().rootCert()).ifPresent(source::setSslCertLocation);
        source.setClientProgramName(options.get("clientProgramName").orElse("sluice"));
        options.get("currentSchema").ifPresent(source::setCurrentSchema);
        options.get("securityMechanism").map(Short::valueOf).ifPresent(source::setSecurityMechanism);
        options.get("encryptionAlgorithm").map(Integer::valueOf).ifPresent(source::setEncryptionAlgorithm);
        source.setRetrieveMessagesFromServerOnGetMessage(true);
        // Else the driver would replay a statement on another member.
        source.setEnableSeamlessFailover(DB2BaseDataSource.NO);
        source.setAllowNextOnExhaustedResultSet(DB2BaseDataSource.YES);
        source.setProgressiveStreaming(DB2BaseDataSource.YES);
        source.setResultSetHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
        source.setDateFormat(DB2BaseDataSource.ISO);
        source.setTimeFormat(DB2BaseDataSource.ISO);
        source.setTimestampFormat(DB2BaseDataSource.ISO);
        source.setTimestampPrecisionReporting(DB2BaseDataSource.TIMESTAMP_ZERO_PADDING);
        // By default the driver refuses to close inside a transaction, which would then keep its locks.
        source.setConnectionCloseWithInFlightTransaction(DB2BaseDataSource.CONNECTION_CLOSE_WITH_ROLLBACK);
        Properties credentials = login.credentials();
        return new Db2Session(
                login, source.getConnection(credentials.getProperty("user"), credentials.getProperty("password")));
    }

    @Override
    public Diagnosis diagnose(SQLException failure) {
        Fault fault = switch (failure.getErrorCode()) {
            case -204 -> Fault.UNKNOWN_TABLE;
            case -205, -206 -> Fault.UNKNOWN_COLUMN;
            case -911, -913 -> Fault.LOCKED;
            case -1773 -> Fault.READ_ONLY;
            case -4214, -30082 -> Fault.LOGIN;
            case -1224, -4470, -4498, -4499, -30108 -> Fault.LOST;
            default -> Fault.ofState(failure.getSQLState());
        };
        String message = worded(Diagnosis.messageOf(failure), failure.getErrorCode());
        // SIGNAL and RAISE_ERROR.
        return failure.getErrorCode() == -438 ? Diagnosis.raisedByRoutine(message) : new Diagnosis(fault, message);
    }

    /** Before a login the driver cannot fetch the server's text, and the code and its tokens are all that there is. */
    private static String worded(String message, int code) {
        if (message.contains("DB2 SQL Error:")) {
            return message.replaceFirst("^(?:\\[[^]]*])+ ?", "").replaceFirst(", DRIVER=.*", "");
        }
        String text = DRIVER_NOISE.matcher(message).replaceAll("");
        return code == 0 || text.contains("CODE=" + code) ? text : text + " (SQLCODE=" + code + ")";
    }

    @Override
    public ChangeCatalog changeCatalog(Inquiry inquiry) {
        return new Db2ChangeCatalog(inquiry);
    }

    @Override
    public DdlCatalog ddlCatalog(Inquiry inquiry) {
        return new Db2Ddl(inquiry);
    }

    @Override
    public Catalog catalog(ConnectionSpec connection, List<String> schemas, Queries queries) {
        return new Db2Catalog(queries, schemas);
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Queries queries) {
        return new Db2Account(connection, queries).examine();
    }

    @Override
    public List<WriteAttempt> harmlessWrites(Queries queries) {
        String create = "CREATE TABLE " + WriteAttempt.absentTable() + " (id INTEGER)";
        List<WriteAttempt> attempts = new ArrayList<>();
        queries.rows(
                        "SELECT RTRIM(TABSCHEMA), TABNAME FROM SYSCAT.TABLES WHERE TYPE = 'T' AND TABSCHEMA NOT LIKE 'SYS%' FETCH FIRST ROW ONLY")
                .forEach(table -> attempts.add(new WriteAttempt(
                        "DELETE", "DELETE FROM " + Db2Dialect.DB2.quote(table.table(0)) + " WHERE 1 = 0")));
        attempts.add(new WriteAttempt("CREATE TABLE", create));
        attempts.add(new WriteAttempt("a second statement", "VALUES 1; " + create));
        return attempts;
    }
}
