package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.common.link.StateMarks;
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
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.session.WriteAttempt;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.failure.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** A SQLite file that exists already. */
public final class SqliteVendor implements Vendor {
    /** The driver puts SQLite's own message in brackets, after its description of the code. */
    private static final Pattern OWN_MESSAGE = Pattern.compile("\\[SQLITE_\\w+][^(]*\\((.*)\\)", Pattern.DOTALL);

    public SqliteVendor() {}

    @Override
    public List<Option> options() {
        return List.of(
                Option.of("mode", "ro|rw", "must be ro or rw: the file must exist already."),
                Option.of("immutable", Option.ON + "|" + Option.OFF, "must be 1 or 0."),
                Option.of("foreign_keys fk", Option.ON + "|" + Option.OFF, "must be on or off."),
                Option.refused("busy_timeout timeout", "is set by limits.timeout_ms. Remove it from the URL."));
    }

    @Override
    public int standardPort() {
        return 0;
    }

    @Override
    public List<Tls.Mode> attempts(Tls.Mode mode) {
        return List.of(Tls.Mode.DISABLE);
    }

    @Override
    public boolean opensReadOnly() {
        return true;
    }

    @Override
    public Session connect(Login login) throws SQLException {
        Path file = Path.of(login.endpoint().database());
        if (!Files.isRegularFile(file)) {
            throw Code.UNAVAILABLE.refusal("The SQLite file does not exist. Check the path in the connection's URL.");
        }
        if (login.writes()
                && login.options().get("mode").filter("ro"::equalsIgnoreCase).isPresent()) {
            throw Code.UNAVAILABLE.refusal("The connection's URL says mode=ro, so the file cannot be written.");
        }
        boolean immutable =
                login.options().get("immutable").isPresent() && !login.options().isOff("immutable");
        if (login.writes() && immutable) {
            throw Code.UNAVAILABLE.refusal("The connection's URL says immutable=1, so the file cannot be written.");
        }
        SqliteFile opened = SqliteFile.open(file, login.writes(), immutable);
        SQLiteConnection connection = opened.connection();
        try {
            // ATTACH and VACUUM INTO could write another file, even from a read-only connection.
            connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
            return SqliteSession.start(login, opened);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public boolean isStateStore(Session session) throws SQLException {
        try (Statement statement = session.connection().createStatement();
                ResultSet mark = statement.executeQuery("PRAGMA application_id")) {
            return mark.next() && mark.getInt(1) == StateMarks.APPLICATION_ID;
        } catch (SQLException e) {
            // The store is in WAL mode, where no writer keeps a reader out. The call will wait for this lock.
            if (diagnose(e).fault() == Fault.LOCKED) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public Diagnosis diagnose(SQLException failure) {
        Matcher own = OWN_MESSAGE.matcher(Diagnosis.messageOf(failure));
        String message = own.matches() ? own.group(1) : Diagnosis.messageOf(failure);
        // A foreign key's RESTRICT is a trigger to SQLite.
        if (Diagnosis.messageOf(failure).startsWith("[SQLITE_CONSTRAINT_TRIGGER]")
                && !message.equals("FOREIGN KEY constraint failed")) {
            return Diagnosis.raisedByRoutine(message);
        }
        // The primary result codes of sqlite.org/rescode.html.
        Fault fault = switch (failure.getErrorCode() & 0xff) {
            case 5, 6 -> Fault.LOCKED;
            case 8 -> Fault.READ_ONLY;
            case 9 -> Fault.TIMEOUT;
            case 7, 18 -> Fault.TOO_LARGE;
            default -> {
                if (message.startsWith("no such table")) {
                    yield Fault.UNKNOWN_TABLE;
                }
                boolean column = message.startsWith("no such column") || message.contains(" has no column named ");
                yield column ? Fault.UNKNOWN_COLUMN : Fault.ofState(failure.getSQLState());
            }
        };
        return new Diagnosis(fault, fault == Fault.TOO_LARGE ? Diagnosis.TOO_LARGE : message);
    }

    @Override
    public Optional<ImageForms> imageForms() {
        return Optional.of(new SqliteImageForms());
    }

    @Override
    public ChangeCatalog changeCatalog(Inquiry inquiry) {
        return new SqliteChangeCatalog(inquiry);
    }

    @Override
    public Maintainer maintainer(Inquiry inquiry) {
        return _ ->
                "The file is written anew, which takes as much disk again, and other writers wait meanwhile. A table"
                        + " with no INTEGER PRIMARY KEY may get new rowids.";
    }

    @Override
    public Optional<Planner> planner() {
        return Optional.of(new SqlitePlanner());
    }

    @Override
    public DdlCatalog ddlCatalog(Inquiry inquiry) {
        return new SqliteDdl(inquiry);
    }

    @Override
    public Catalog catalog(ConnectionSpec connection, List<String> schemas, Queries queries) {
        return new SqliteCatalog(queries);
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Queries queries) {
        // SQLite has no accounts. Only the file's mode can withhold anything.
        boolean writable = Files.isWritable(Path.of(connection.endpoint().database()));
        String version = queries.texts("SELECT 'SQLite ' || sqlite_version()").getFirst();
        return new AccountReport(
                version, writable ? connection.access() : Set.of(Permission.READ), List.of(), List.of());
    }

    @Override
    public List<WriteAttempt> harmlessWrites(Queries queries) {
        String create = "CREATE TABLE " + WriteAttempt.absentTable() + " (id)";
        return List.of(
                new WriteAttempt("CREATE TABLE", create),
                new WriteAttempt("ATTACH", "ATTACH ':memory:' AS other"),
                new WriteAttempt("a second statement", "SELECT 1; " + create));
    }
}
