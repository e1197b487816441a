package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Options;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Password;
import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Json;
import java.sql.Connection;
import java.util.List;
import java.util.function.Supplier;

/** An engine that has a JDBC driver. Its dialect and its vendor are all that it adds to the one guard and store. */
public interface SqlEngine extends EnginePlugin {
    Dialect dialect();

    /** A class apart from the plug-in, because loading it may load its driver. */
    Vendor vendor();

    @Override
    default List<String> mistakesIn(Endpoint endpoint) {
        return new Options(vendor(), endpoint).mistakes();
    }

    @Override
    default Guard guard(Json json) {
        return new SqlGuard(dialect());
    }

    @Override
    default Store open(ConnectionSpec connection, Password password, Json json) {
        Vendor vendor = vendor();
        return new SqlStore(connection, dialect(), vendor, new SessionOpener(connection, vendor, password, json));
    }

    /** Connections for Sluice's own state store, made as any other is: with the same URLs, TLS and passwords. */
    default StateConnections stateConnections(ConnectionSpec server, Password password, Json json) {
        SessionOpener opener = new SessionOpener(server, vendor(), password, json);
        return new StateConnections(opener::openForStateStore, opener::close);
    }

    /** The closer ends the tunnel that they go through, if there is one. */
    record StateConnections(Supplier<Connection> opener, Runnable closer) {}
}
