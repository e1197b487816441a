package dev.sluice.adapter.sql.mysql;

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
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.util.Set;

/** MySQL, through Connector/J. */
public final class MySqlEngine implements SqlEngine {
    static final Engine ENGINE = new Engine(
            "mysql",
            "MySQL",
            20,
            new UrlSyntax("mysql://", Scheme.preferringTls("mysql"), Scheme.preferringTls("mysql2"))
                    .with(UrlSyntax.Habit.USE_SSL_DOES_NOT_VERIFY),
            Set.of(SQL, TABLES, PLANS, WRITES, SCRIPTS, READ_ONLY_MODE, SSH),
            Engine.Schemas.NAMED,
            Engine.Wording.SQL);

    @Override
    public Engine engine() {
        return ENGINE;
    }

    @Override
    public Dialect dialect() {
        return MySqlDialect.MYSQL;
    }

    @Override
    public Vendor vendor() {
        return new MySqlVendor();
    }
}
