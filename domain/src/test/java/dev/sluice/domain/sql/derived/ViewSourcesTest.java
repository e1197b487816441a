package dev.sluice.domain.sql.derived;

import static dev.sluice.domain.sql.dialect.postgres.PostgresDialect.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.guard.Columns;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What setting {@code y} reaches, in a view whose columns are {@code x} and {@code y}. */
class ViewSourcesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            SELECT p, q FROM a WHERE p IN (SELECT p FROM b) | a[q]
            SELECT y, x FROM a JOIN b ON true               | a[x] b[x]
            SELECT p, q COLLATE c FROM a                    | a?
            SELECT p, q FROM (SELECT * FROM a) d            | a?
            WITH w AS (TABLE a) SELECT p, q FROM w          | a?
            SELECT p, q FROM a UNION ALL SELECT q, p FROM b | a[q] b[p]
            CREATE VIEW v (x, y) AS SELECT p, q FROM a      | a[q]
            SELECT p, count(*) FROM a GROUP BY p            | ''
            SELECT DISTINCT p, q FROM a                     | ''
            SELECT p, q FROM                                | unreadable
            ''                                              | unreadable
            """)
    void aWriteReachesTheTablesInFrom(String definition, String expected) {
        assertThat(ViewSources.of(definition, POSTGRESQL, List.of("x", "y"), new Columns.Named(Set.of("y")))
                        .map(all -> all.stream().map(ViewSourcesTest::shown).collect(Collectors.joining(" ")))
                        .orElse("unreadable"))
                .isEqualTo(expected);
    }

    private static String shown(ViewSources.Reached reached) {
        return reached.table()
                + (reached.columns() instanceof Columns.Named named
                        ? named.names().toString()
                        : "?");
    }
}
