package dev.sluice.it.schema;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;

/** Accounts other than the administrator, all with the fixture's password. */
final class Accounts {
    private Accounts() {}

    /** Makes an account that can only select, and returns its name. */
    static String selectOnly(Backend backend, Database db) {
        String name = "reader_" + db.name();
        if (backend == Backend.POSTGRESQL) {
            db.execute(
                    "CREATE ROLE " + name + " LOGIN PASSWORD '" + Server.PASSWORD + "'",
                    "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + name);
        } else {
            db.execute(
                    "CREATE USER " + name + " IDENTIFIED BY '" + Server.PASSWORD + "'",
                    "GRANT SELECT ON " + db.name() + ".* TO " + name);
        }
        return name;
    }

    /** The same connection, for another account. */
    static String as(String account, String config) {
        return config.replace(Server.USER + "@", account + "@");
    }
}
