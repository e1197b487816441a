package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Queries;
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
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Tls;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.HostSpec;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL, directly or behind a pooler in transaction mode. */
public final class PostgresVendor implements Vendor {
    /** Where the server's own code passes on an error of PL/pgSQL, Python, Perl or Tcl. */
    private static final Pattern RAISING_ROUTINES =
            Pattern.compile("exec_stmt_(raise|assert)|PLy_|plperl_|do_util_elog|pltcl_|throw_tcl");

    /** A word of {@code options} by which a provider's proxy finds the database: Neon's, Supabase's, CockroachDB's. */
    private static final String ROUTE = "(?<!\\S)(?:endpoint|project|reference|--cluster)=[\\w.-]+(?!\\S)";

    public PostgresVendor() {}

    @Override
    public List<Option> options() {
        return List.of(
                Option.anyValue("application_name"),
                Option.of(Options.CONNECT_SECONDS + " loginTimeout", "\\d{1,5}", "must be a number of seconds."),
                Option.anyValue("search_path currentSchema"),
                Option.anyValue("schema"),
                Option.anyValue("timezone"),
                Option.of(
                        "options",
                        "(\\s*(?:" + RequiredSettings.SWITCH + "|" + ROUTE + "))*\\s*",
                        "can set only search_path and timezone, as in -c search_path=app. Set others on the role."),
                Option.of(
                        "target_session_attrs targetServerType",
                        "any|read-write|primary|master|read-only|standby|secondary",
                        "must be any, primary, read-write, standby or read-only."),
                Option.of("channel_binding", "disable|prefer|require", "must be disable, prefer or require."),
                Option.of("sslnegotiation", "postgres", "can only be postgres. Remove it."),
                Option.of("gssencmode", "disable", "can only be disable: Sluice has no Kerberos. Remove it."),
                Option.of("client_encoding", "utf-?8", "can only be UTF8. Remove it."),
                Option.of("keepalives tcpKeepAlive", Option.ON, "is always on. Remove it."),
                Option.of("pgbouncer", Option.ON, "is not needed: a pooler is detected. Remove it."),
                Option.of("prepareThreshold", "0", "can only be 0. Remove it."),
                Option.of("stringtype", "unspecified", "can only be unspecified. Remove it."));
    }

    @Override
    public boolean skipsOnServer() {
        return true;
    }

    @Override
    public boolean parallelOnlyIfWhole() {
        return true;
    }

    @Override
    public boolean confirmsKeptFacts() {
        return true;
    }

    @Override
    public int standardPort() {
        return 5432;
    }

    @Override
    public String socketFile(String path, int port) {
        return path.contains("/.s.PGSQL.")
                ? path
                : Path.of(path, ".s.PGSQL." + port).toString();
    }

    @Override
    public List<Tls.Mode> attempts(Tls.Mode mode) {
        return List.of(mode);
    }

    @Override
    public Session connect(Login login) throws SQLException {
        Options options = login.options();
        Properties properties = login.credentials();
        String database = login.endpoint().database();
        properties.setProperty("PGDBNAME", database.isEmpty() ? properties.getProperty("user") : database);
        properties.setProperty("socketFactory", PostgresSockets.Plain.class.getName());
        properties.setProperty("sslfactory", PostgresSockets.Secure.class.getName());
        properties.setProperty("sslmode", sslMode(login));
        properties.setProperty("gssEncMode", "disable");
        Pattern.compile(ROUTE, Pattern.CASE_INSENSITIVE)
                .matcher(options.get("options").orElse(""))
                .results()
                .map(MatchResult::group)
                .reduce((words, word) -> words + " " + word)
                .ifPresent(words -> properties.setProperty("options", words));
        properties.setProperty(
                "channelBinding", lower(options.get("channel_binding").orElse("prefer")));
        properties.setProperty(
                "targetServerType",
                serverType(options.get("target_session_attrs").orElse("any")));
        // The driver remembers a host's role by its name, and every host has the same name here.
        properties.setProperty("hostRecheckSeconds", "0");
        properties.setProperty("connectTimeout", "0");
        properties.setProperty("sslResponseTimeout", "0");
        properties.setProperty("cancelSignalTimeout", "3");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty(
                "ApplicationName", options.get("application_name").orElse("sluice"));
        // This sends the application's name with the login, and not in a statement of its own.
        properties.setProperty("assumeMinServerVersion", "9.4");
        properties.setProperty("binaryTransfer", "false");
        // A pooler would lose a statement that JDBC had prepared by name.
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty("logServerErrorDetail", "false");
        properties.setProperty("maxResultBuffer", Integer.toString(Wire.MAX_FETCH_BYTES));
        // Driver.connect would open every jar in search of a file of defaults, which could also override these.
        HostSpec[] hosts = {new HostSpec(Wire.STAND_IN, standardPort())};
        return new PostgresSession(login, new PgConnection(hosts, properties, "jdbc:postgresql:"));
    }

    @Override
    public boolean isStateStore(Session session) {
        return ((PostgresSession) session).isStateStore();
    }

    @Override
    public Diagnosis diagnose(SQLException failure) {
        String state = failure.getSQLState();
        ServerErrorMessage server = serverMessage(failure);
        if (server == null) {
            // The driver's state for "the server wants a password, and there is none".
            boolean noPassword =
                    "08004".equals(state) && Diagnosis.messageOf(failure).contains("password");
            return new Diagnosis(noPassword ? Fault.LOGIN : Fault.ofState(state), Diagnosis.messageOf(failure));
        }
        if (RAISING_ROUTINES.matcher(String.valueOf(server.getRoutine())).lookingAt()) {
            return Diagnosis.raisedByRoutine(String.valueOf(server.getMessage()));
        }
        if ("53400".equals(state) && String.valueOf(server.getMessage()).contains("temp_file_limit")) {
            return new Diagnosis(
                    Fault.TOO_LARGE,
                    "The statement needs more temporary files than temp_file_limit allows. Sort, group or join fewer rows.");
        }
        String message = Objects.requireNonNullElse(server.getMessage(), "SQLSTATE " + state)
                + ("42P18".equals(state) ? ". Give it one with a cast, as in ?::text" : "");
        // PgBouncer gives every failure the same state.
        Fault fault =
                "08P01".equals(state) && message.contains("authentication failed") ? Fault.LOGIN : Fault.ofState(state);
        // A server can report another server's connection failure. When it drops this one, the driver says so next.
        SQLException next = failure.getNextException();
        boolean dropped =
                next != null && serverMessage(next) == null && Fault.ofState(next.getSQLState()) == Fault.LOST;
        return new Diagnosis(dropped ? Fault.LOST : fault == Fault.LOST ? Fault.OTHER : fault, message);
    }

    @Override
    public Optional<ImageForms> imageForms() {
        return Optional.of(new PostgresImageForms());
    }

    @Override
    public ChangeCatalog changeCatalog(Inquiry inquiry) {
        return new PostgresChangeCatalog(inquiry);
    }

    @Override
    public Maintainer maintainer(Inquiry inquiry) {
        return new PostgresMaintainer(inquiry);
    }

    @Override
    public Optional<Planner> planner() {
        return Optional.of(new PostgresPlanner());
    }

    @Override
    public DdlCatalog ddlCatalog(Inquiry inquiry) {
        return new PostgresDdl(inquiry);
    }

    @Override
    public Catalog catalog(ConnectionSpec connection, List<String> schemas, Queries queries) {
        return new PostgresCatalog(queries, schemas);
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Queries queries) {
        return new PostgresAccount(connection, queries).examine();
    }

    @Override
    public List<WriteAttempt> harmlessWrites(Queries queries) {
        String delete = "DELETE FROM pg_catalog.pg_description WHERE false";
        return List.of(
                new WriteAttempt("DELETE", delete),
                new WriteAttempt("DELETE in a CTE", "WITH gone AS (" + delete + " RETURNING 1) SELECT * FROM gone"),
                new WriteAttempt("CREATE TABLE", "CREATE TEMPORARY TABLE " + WriteAttempt.absentTable() + " (id int)"),
                new WriteAttempt("a second statement after COMMIT", "SELECT 1; COMMIT; " + delete));
    }

    private static @Nullable ServerErrorMessage serverMessage(SQLException failure) {
        return failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
    }

    /** The wire checks certificates, so the driver only negotiates. As in libpq, a Unix socket has no TLS. */
    private static String sslMode(Login login) {
        return switch (login.wire().route().isUnixSocket() ? Tls.Mode.DISABLE : login.tlsMode()) {
            case DISABLE -> "disable";
            case ALLOW -> "allow";
            case PREFER -> "prefer";
            case REQUIRE, VERIFY_CA, VERIFY_FULL -> "require";
        };
    }

    private static String serverType(String wanted) {
        return switch (lower(wanted)) {
            case "read-write", "primary", "master" -> "primary";
            case "read-only", "standby", "secondary" -> "secondary";
            default -> "any";
        };
    }

    private static String lower(String word) {
        return word.toLowerCase(Locale.ROOT);
    }
}
