package dev.sluice.domain.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.document.mongo.MongoGuard;
import dev.sluice.domain.redis.RedisGuard;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.TestJson;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each guard says that a write does to which table. A read of every named table is left out. */
class RequiredAccessTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            postgres | UPDATE a SET x = 1, (y, z) = (2, 3), w.f = 4, v[i] = 5 FROM b     | update a(v w x y z)
            postgres | INSERT INTO a (x, y) SELECT * FROM b                              | insert a(x y)
            postgres | INSERT INTO a VALUES (1) ON CONFLICT (x) DO UPDATE SET y = 1      | insert a(*), update a(y)
            postgres | WITH d AS (DELETE FROM a RETURNING *) INSERT INTO b TABLE d       | delete a(*), insert b(*)
            postgres | MERGE INTO a USING b ON true WHEN MATCHED THEN UPDATE SET x = 1   | update a(x)
            postgres | SELECT * FROM a FOR UPDATE                                        | update a()
            postgres | SELECT * FROM a x, b, c FOR UPDATE OF x, c SKIP LOCKED            | update a(), update c()
            postgres | INSERT INTO a SELECT * FROM b WHERE x IN (TABLE c) FOR SHARE      | insert a(*), update b()
            postgres | SELECT * FROM a, (SELECT * FROM b) x FOR UPDATE                   | update a(), update b()
            postgres | SELECT * INTO a FROM b                                            | ddl a(?)
            postgres | EXPLAIN ANALYZE DELETE FROM a USING b                             | delete a(*)
            postgres | DROP TABLE a                                                      | ddl a(?), delete a(*)
            postgres | CALL p()                                                          | call null(?)
            mysql    | UPDATE a JOIN b ON a.x = b.x SET b.y = 1                          | update b(y)
            mysql    | UPDATE a JOIN b ON a.x = b.x SET y = 1                            | update a(y), update b(y)
            mysql    | DELETE t FROM a JOIN b t ON a.x = t.x                             | delete b(*)
            mysql    | REPLACE INTO a (a.x) VALUES (1)                                   | delete a(*), insert a(x)
            redis    | MSETNX a 1 b 2                                                    | insert a(?), insert b(?)
            redis    | RENAME a b                                                        | delete a(?), insert b(?), update b(?)
            redis    | SUNIONSTORE a b c                                                 | insert a(?), update a(?)
            mongo    | {"op":"aggregate","pipeline":[{"$unionWith":"b"},{"$merge":"c"}]} | insert c(?), update c(?)
            """)
    void eachPermissionIsOnItsOwnTable(String engine, String query, String expected) {
        Guard guard = switch (engine) {
            case "postgres" -> new SqlGuard(PostgresDialect.POSTGRESQL);
            case "mysql" -> new SqlGuard(MySqlDialect.MYSQL);
            case "redis" -> new RedisGuard();
            default -> new MongoGuard(TestJson.JSON);
        };
        Request request = Request.of(Tool.DB_WRITE, null, null).with(new Request.Subject(query, List.of(), "a", null));

        assertThat(guard.judge(request).needs().accesses())
                .filteredOn(access -> access.permission().writes())
                .extracting(access -> access.permission().label() + " " + access.table() + columns(access))
                .containsExactlyInAnyOrder(expected.split(", "));
    }

    private static String columns(Access access) {
        return switch (access.columns()) {
            case Columns.Named(Set<String> names) -> names.stream().sorted().collect(Collectors.joining(" ", "(", ")"));
            case Columns.All _ -> "(*)";
            case Columns.Unknown _ -> "(?)";
        };
    }
}
