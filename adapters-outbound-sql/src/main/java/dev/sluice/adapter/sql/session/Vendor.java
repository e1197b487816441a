package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What differs between SQL engines before there is a session. It loads no driver until asked to connect. */
public interface Vendor {
    /** The URL options that it applies, or refuses for a reason of its own. */
    List<Option> options();

    /** What else in the URL it cannot apply. */
    default List<String> mistakesIn(Endpoint endpoint) {
        return List.of();
    }

    int standardPort();

    /** The file to connect to, for a host that is a path. */
    default String socketFile(String path, int port) {
        return path;
    }

    /** The modes to try in turn. By default the driver cannot negotiate, so each is plainly on or off. */
    default List<Tls.Mode> attempts(Tls.Mode mode) {
        return Route.onAndOff(mode);
    }

    /** Whether its read sessions report {@link Connection#isReadOnly}, which the pool must be told. */
    default boolean opensReadOnly() {
        return false;
    }

    /** Whether a read's offset is skipped before the rows cross the network. */
    default boolean skipsOnServer() {
        return false;
    }

    /** Whether the server runs a query in parallel only if all of its rows are asked for. It must know LIMIT. */
    default boolean parallelOnlyIfWhole() {
        return false;
    }

    /** Whether its sessions confirm kept replies of the catalog, at no round trip of their own. */
    default boolean confirmsKeptFacts() {
        return false;
    }

    Session connect(Login login) throws SQLException;

    /** Whether a new session's database bears one of the {@code StateMarks}. */
    default boolean isStateStore(Session session) throws SQLException {
        return false;
    }

    Diagnosis diagnose(SQLException failure);

    /** What decides the effect of a change of rows. */
    ChangeCatalog changeCatalog(Inquiry inquiry);

    /** It is asked only of an engine whose dialect has maintenance statements. */
    default Maintainer maintainer(Inquiry inquiry) {
        throw new IllegalStateException("An engine whose dialect has maintenance statements must carry them out");
    }

    /** Empty for an engine that gives no advice on indexes. */
    default Optional<Planner> planner() {
        return Optional.empty();
    }

    /** Empty if its writes cannot be undone. */
    default Optional<ImageForms> imageForms() {
        return Optional.empty();
    }

    /** What DDL would do, as far as these queries can tell. */
    DdlCatalog ddlCatalog(Inquiry inquiry);

    /**
     * Runs no query until the catalog is asked something.
     *
     * @param schemas those that listings keep to; empty for all but the system's
     */
    Catalog catalog(ConnectionSpec connection, List<String> schemas, Queries queries);

    /** What the account may really do, and the grants that would fit the connection. */
    AccountReport examine(ConnectionSpec connection, Queries queries);

    /** Writes that change nothing, even if they run. */
    List<WriteAttempt> harmlessWrites(Queries queries);
}
