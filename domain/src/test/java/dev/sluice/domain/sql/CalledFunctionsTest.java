package dev.sluice.domain.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which functions the catalog is asked about.  */
class CalledFunctionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | SELECT f(1)
            POSTGRESQL | SELECT * FROM s.f(1)
            POSTGRESQL | SELECT * FROM ROWS FROM (generate_series(1, 2), f(1))
            POSTGRESQL | SELECT t.f FROM t
            POSTGRESQL | SELECT (1).f
            POSTGRESQL | DELETE FROM t USING u WHERE f(a) RETURNING 1
            POSTGRESQL | DELETE FROM t RETURNING f(a)
            POSTGRESQL | UPDATE t SET a = f(a)
            POSTGRESQL | UPDATE t SET a[f(1)] = 1
            POSTGRESQL | INSERT INTO t VALUES (f(1))
            POSTGRESQL | INSERT INTO t (a[f(1)]) VALUES (1)
            POSTGRESQL | INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = f(1)
            POSTGRESQL | MERGE INTO t USING u ON true WHEN NOT MATCHED THEN INSERT VALUES (f(1))
            POSTGRESQL | SELECT 1 FROM t TABLESAMPLE system (f(1))
            POSTGRESQL | SELECT sum(a) OVER w FROM t WINDOW w AS (ORDER BY f(a))
            POSTGRESQL | SELECT 1 LIMIT f(1)
            POSTGRESQL | CREATE TABLE u AS SELECT f(1)
            POSTGRESQL | CREATE VIEW u AS SELECT f(1)
            POSTGRESQL | CREATE TABLE u (a int DEFAULT f(1))
            POSTGRESQL | CREATE TABLE u (a int CHECK (f(a)))
            POSTGRESQL | CREATE TABLE u (a int CHECK (u.f))
            POSTGRESQL | CREATE TABLE u PARTITION OF t FOR VALUES IN (f(1))
            POSTGRESQL | CREATE DOMAIN d AS int DEFAULT f(1)
            POSTGRESQL | ALTER DOMAIN d SET DEFAULT f(1)
            POSTGRESQL | ALTER TABLE t ADD b int DEFAULT f(1)
            POSTGRESQL | ALTER TABLE t ADD CHECK (f(a))
            POSTGRESQL | ALTER TABLE t ALTER a TYPE int USING f(a)
            POSTGRESQL | EXPLAIN ANALYZE SELECT f(1)
            POSTGRESQL | SELECT U&"\\0066"(1)
            MYSQL      | INSERT INTO t SET a = f(1)
            MYSQL      | INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = F (1)
            MYSQL      | DELETE FROM t ORDER BY `f`(a) LIMIT 1
            MYSQL      | SHOW TABLES WHERE f(1)
            MARIADB    | ANALYZE SELECT db.f(1)
            DB2        | SELECT * FROM TABLE (f(1)) AS r
            """)
    void aWriteHasEveryCallLookedUp(Server server, String sql) {
        assertThat(called(server, sql, true))
                .extracting(CalledFunction::lowerCaseName)
                .contains("f");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | true  | INSERT INTO t (a, b) VALUES (1, coalesce(2, 3)), (CAST('1' AS numeric(9, 2)), 4) |
            POSTGRESQL | true  | INSERT INTO t VALUES (1) ON CONFLICT (a) DO NOTHING           |
            POSTGRESQL | true  | DELETE FROM t WHERE a IN (1, 2) AND b = ANY (ARRAY[1])        |
            POSTGRESQL | true  | UPDATE t SET a = pg_catalog.now()                             | now
            POSTGRESQL | true  | UPDATE t SET a = lower(a)                                     | lower
            POSTGRESQL | true  | UPDATE t SET a = "coalesce"(a), b = "Mixed"(b)                | coalesce Mixed
            POSTGRESQL | false | SELECT t.a, count(*) FILTER (WHERE lower(b) = 'x') FROM t     | count filter lower a
            POSTGRESQL | false | SELECT ST_Area(shape), ('t'::varchar).f FROM t                | st_area f
            MYSQL      | true  | UPDATE t SET t.a = now(), b = IF(c, concat(d, 'x'), NULL)     |
            MYSQL      | true  | UPDATE t SET a = now (), b = `count`(1), c = db.lower(1)      | now count lower
            MYSQL      | false | SELECT f(1)                                                   |
            SQLITE     | true  | UPDATE t SET a = f(1)                                         |
            """)
    void whatCanOnlyBeTheEnginesIsLeftOut(Server server, boolean mayWrite, String sql, String names) {
        assertThat(called(server, sql, mayWrite))
                .extracting(CalledFunction::name)
                .isEqualTo(names == null ? List.of() : List.of(names.split(" ")));
    }

    private static Set<CalledFunction> called(Server server, String sql, boolean mayWrite) {
        return new SqlGuard(server.dialect)
                .judge(Request.of(Tool.DB_WRITE, null, sql))
                .calledFunctions(mayWrite);
    }
}
