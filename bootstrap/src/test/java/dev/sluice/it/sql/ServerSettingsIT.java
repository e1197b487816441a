package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A listing of the server's settings keeps its replication password. */
class ServerSettingsIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | --primary_conninfo=host=primary password=planted | SHOW ALL       | SELECT name, setting FROM pg_settings
            MARIADB    | --report-password=planted                        | SHOW VARIABLES | SELECT * FROM information_schema.GLOBAL_VARIABLES
            """)
    void hidesIt(Backend backend, String option, String show, String select) {
        try (Server server = backend.start(option)) {
            Database database = server.newDatabase();
            try (Session session = Sluice.with("[limits]\ndefault_rows = 1000\nmax_chars = 200000\n"
                            + database.config("shop", "dev", "read"))
                    .serve()) {
                for (String query : List.of(show, select)) {
                    assertThat(database.execute(query)).contains("planted");
                    assertThat(session.call("db_query", "query", query).json("rows"))
                            .contains("***")
                            .doesNotContain("planted");
                }
            }
        }
    }
}
