package dev.sluice.adapter.sql.db2;

import static dev.sluice.domain.connection.Capability.PLANS;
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
import dev.sluice.domain.sql.dialect.db2.Db2Dialect;
import java.util.Set;

/** Db2 LUW. It has no read-only mode. */
public final class Db2Engine implements SqlEngine {
    private static final Engine ENGINE = new Engine(
            "db2",
            "Db2",
            40,
            new UrlSyntax("db2://", Scheme.preferringTls("db2")).with(UrlSyntax.Habit.PROPERTIES_AFTER_PATH),
            Set.of(SQL, TABLES, PLANS, WRITES, SCRIPTS, SSH),
            Engine.Schemas.NAMED,
            Engine.Wording.SQL);

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Dialect dialect() {
        return Db2Dialect.DB2;
    }

    @Override
    public Vendor vendor() {
        return new Db2Vendor();
    }
}
