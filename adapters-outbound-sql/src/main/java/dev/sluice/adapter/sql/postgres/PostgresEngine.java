package dev.sluice.adapter.sql.postgres;

import static dev.sluice.domain.connection.Capability.PLANS;
import static dev.sluice.domain.connection.Capability.READ_ONLY_MODE;
import static dev.sluice.domain.connection.Capability.SCRIPTS;
import static dev.sluice.domain.connection.Capability.SQL;
import static dev.sluice.domain.connection.Capability.SSH;
import static dev.sluice.domain.connection.Capability.TABLES;
import static dev.sluice.domain.connection.Capability.WRITES;

import dev.sluice.adapter.sql.SqlEngine;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.UrlSyntax;
import dev.sluice.domain.connection.UrlSyntax.Scheme;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.Set;

/** PostgreSQL, directly or behind a pooler. */
public final class PostgresEngine implements SqlEngine {
    private static final Engine ENGINE = new Engine(
            "postgresql",
            "PostgreSQL",
            10,
            new UrlSyntax(
                    "postgres://",
                    Scheme.preferringTls("postgresql"),
                    Scheme.preferringTls("postgres"),
                    Scheme.preferringTls("postgis"),
                    Scheme.preferringTls("pgsql")),
            Set.of(SQL, TABLES, PLANS, WRITES, SCRIPTS, READ_ONLY_MODE, SSH),
            Engine.Schemas.NAMED,
            Engine.Wording.SQL);

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Dialect dialect() {
        return PostgresDialect.POSTGRESQL;
    }

    @Override
    public Vendor vendor() {
        return new PostgresVendor();
    }
}
