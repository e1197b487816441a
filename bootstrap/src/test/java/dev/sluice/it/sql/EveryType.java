package dev.sluice.it.sql;

import dev.sluice.testing.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table with a column of each of an engine's types, and seeded writes of the values that are hardest to keep. */
final class EveryType {
    private static final String POSTGRESQL = """
            smallint | -32768 | 7
            bigint | -9223372036854775808 | 9007199254740993
            numeric | 'NaN' | 1.500 | 1e-30
            numeric(10,2) | 10.5 | -0.01
            real | 1.17549435e-38 | 0.1 | '-Infinity'
            double precision | 0.30000000000000004 | '-0' | 'NaN' | 5e-324
            money | '-1234.56' | '0'
            boolean | true | false
            text | '' | E'a\\\\b''\\n😀 ' | 'NULL'
            char(5) | 'a' | ''
            bpchar | 'a  ' | 'a'
            varchar(5) | 'a  ' | 'é'
            "char" | 'x' | ''
            name | 'n' | ''
            bytea | '\\x00ff' | ''
            date | 'infinity' | '0044-03-15 BC'
            time | '24:00' | '01:02:03.000004'
            timetz | '01:02+05:30' | '23:59-08'
            timestamp | '2024-03-10 02:30:00.123456' | '-infinity'
            timestamptz | '2024-11-03 05:30:00+00' | '1800-01-01 00:00+00'
            interval | '-1 year +2 days -00:00:00.5' | '24 hours' | '1 day'
            uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | gen_random_uuid()
            json | '{"a":1, "a": 2.50}' | 'null'
            jsonb | '{"a":1.50}' | '"x"' | 'null'
            xml | '<a b="c"> d </a>' | 'text'
            inet | '10.0.0.1' | '10.0.0.1/8' | '::1'
            cidr | '10.0.0.0/8' | '::/0'
            macaddr | '08:00:2b:01:02:03' | '00:00:00:00:00:00'
            bit(3) | B'101' | B'000'
            varbit | B'' | B'0010'
            int[] | '[0:1]={1,NULL}' | '{}' | '{{1},{2}}'
            varchar(4)[] | '{"a,b","NULL",NULL}' | '{""}'
            int4range | 'empty' | '[1,)'
            tstzrange | '[2024-01-01,2025-01-01]' | '(,)'
            point | '(0.1,1e300)' | '(0,0)'
            polygon | '((0,0),(1,1),(1,0))' | '((0,0))'
            tsvector | 'a:1A b' | ''
            pg_lsn | '16/B374D848' | '0/0'
            mood | 'sad' | 'it''s ok'
            pair | ROW(NULL, NULL) | ROW(1, 'a"b') | ROW(1, '')
            positive | 1 | 2""";

    private static final String MYSQL_FAMILY = """
            TINYINT(1) | 2 | -128
            INT(6) ZEROFILL | 42 | 0
            BIGINT | -9223372036854775808 | 9007199254740993
            BIGINT UNSIGNED | 18446744073709551615 | 0
            DECIMAL(65,30) | 1.5 | -12345678901234567890123456789012345.000000000000000000000000000001
            FLOAT | 16777215 | 0.1234567 | 3.402823e38
            DOUBLE | 0.30000000000000004e0 | 1e-300 | 1.7976931348623157e308
            DOUBLE(10,2) | 1.11 | -0.07
            BIT(64) | 18446744073709551615 | 49 | 0
            YEAR | 0 | 2155
            DATE | '0000-00-00' | '2024-00-10' | '9999-12-31'
            TIME(6) | '-838:59:59' | '01:02:03.000004'
            DATETIME(6) | '0000-00-00 00:00:00' | '2024-03-10 02:30:00.123456'
            TIMESTAMP(3) NULL | '0000-00-00 00:00:00' | '2024-11-03 01:30:00.120'
            CHAR(5) | 'a ' | ''
            VARCHAR(20) CHARACTER SET utf8mb4 | 'a  ' | 'A' | 'a\\\\b''😀' | ''
            VARCHAR(5) CHARACTER SET latin1 | _latin1 X'81E9' | 'a'
            VARCHAR(5) CHARACTER SET utf16 | 'é' | ''
            VARCHAR(5) CHARACTER SET cp932 | _cp932 X'ED40' | _cp932 X'FA5C'
            TEXT | CONCAT('a', CHAR(0), 'b') | 'NULL'
            BINARY(3) | X'00' | X'FF0020'
            VARBINARY(5) | X'' | X'C328'
            BLOB | X'00FF' | X''
            ENUM('2','1','é') | '1' | '2' | 'é'
            SET('a','b') | '' | 'a,b'
            JSON | '{"a": 1.5, "b": "é"}' | 'null' | '[18446744073709551615]'
            GEOMETRY | ST_GeomFromText('POINT(1 2)', 4326) | ST_GeomFromText('LINESTRING(0 0,0.1 1)')""";

    private static final String MYSQL = """

            VECTOR(2) | STRING_TO_VECTOR('[0.1,2]') | STRING_TO_VECTOR('[0,0]')
            JSON | CAST(1.50 AS JSON) | JSON_ARRAY(JSON_ARRAY(1, 0.05), JSON_OBJECT('a"b', 5000000000, '', TIME'-01:02:03.5'), 2.50)
            JSON | JSON_OBJECT('é', JSON_OBJECT('n', DATE'2020-01-02'), 'n', 7.) | JSON_OBJECT('n', TIMESTAMP'2020-01-02 03:04:05')""";

    private static final String MARIADB = """

            UUID | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | UUID()
            INET6 | '::1' | '::ffff:10.0.0.1'""";

    private static final String SQLITE_VALUES =
            " | 1 | 1.0 | '1' | '' | X'' | X'00FF' | CAST(X'C328' AS TEXT) | 9e999 | 0.1 + 0.2"
                    + " | -9223372036854775808 | CAST(X'610062' AS TEXT) | 4.9e-324 | '{\"a\": 1}'";

    private final Backend backend;
    private final Random random;

    /** Each a type, and then its values. */
    private final List<List<String>> types;

    private int fresh = 1;

    EveryType(Backend backend, long seed) {
        this.backend = backend;
        this.random = new Random(seed);
        Stream<String> lines = switch (backend) {
            case MYSQL -> (MYSQL_FAMILY + MYSQL).lines();
            case MARIADB -> (MYSQL_FAMILY + MARIADB).lines();
            case SQLITE ->
                Stream.of("INTEGER", "REAL", "TEXT", "BLOB", "NUMERIC", "JSON").map(type -> type + SQLITE_VALUES);
            default -> POSTGRESQL.lines();
        };
        this.types = lines.map(line -> List.of(line.split(" \\| "))).toList();
    }

    /** Its rows go with their owner's. Zero dates, which strict mode refuses, are among the first rows. */
    List<String> schema() {
        List<String> schema = new ArrayList<>();
        String own = switch (backend) {
            case MYSQL, MARIADB -> {
                schema.add("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'");
                yield "id INT AUTO_INCREMENT PRIMARY KEY, stamp TIMESTAMP(6) NOT NULL DEFAULT '2020-01-01' ON UPDATE NOW(6)";
            }
            case SQLITE -> "id INTEGER PRIMARY KEY";
            default -> {
                schema.add("CREATE TYPE mood AS ENUM ('sad', 'it''s ok')");
                schema.add("CREATE TYPE pair AS (n int, t text)");
                schema.add("CREATE DOMAIN positive AS int CHECK (VALUE > 0)");
                yield "id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
            }
        };
        schema.add("CREATE TABLE owners (id INT NOT NULL PRIMARY KEY)");
        schema.add("CREATE TABLE typed (" + own + ", owner INT, n INT, twice INT GENERATED ALWAYS AS (n * 2) STORED, "
                + each(column -> "c" + column + " " + types.get(column).getFirst())
                + ", FOREIGN KEY (owner) REFERENCES owners (id) ON DELETE CASCADE)");
        schema.add("INSERT INTO owners VALUES (0), (1), (2)");
        int most = types.stream().mapToInt(List::size).max().orElseThrow();
        for (int row = 0; row < most; row++) {
            int turn = row;
            schema.add(insert(column -> turn == 0 ? "NULL" : value(column, turn)));
        }
        if (backend == Backend.MYSQL || backend == Backend.MARIADB) {
            schema.add("INSERT INTO typed (id, owner, n) VALUES (0, 0, 0)");
        }
        return schema;
    }

    /** The first writes reach every row. */
    List<String> writes(int count) {
        List<String> writes = new ArrayList<>(
                List.of("DELETE FROM owners", "UPDATE typed SET " + each(column -> "c" + column + " = NULL")));
        while (writes.size() < count) {
            String some = " WHERE n % 3 = " + random.nextInt(3);
            writes.add(
                    switch (random.nextInt(4)) {
                        case 0 -> "DELETE FROM typed" + some;
                        case 1 -> "DELETE FROM owners WHERE id = " + random.nextInt(3);
                        case 2 -> insert(this::strictValue);
                        default ->
                            "UPDATE typed SET n = n + 1, " + each(column -> "c" + column + " = " + strictValue(column))
                                    + some;
                    });
        }
        return writes;
    }

    /** MySQL prints only six digits of a FLOAT, and not the types inside JSON. */
    String query() {
        return "SELECT typed.*, "
                + each(column -> switch (types.get(column).getFirst()) {
                    case "FLOAT" -> "c" + column + " + 0e0";
                    case "JSON" -> backend == Backend.MYSQL ? typesIn("c" + column) : "0";
                    default -> "0";
                })
                + " FROM typed";
    }

    private static String typesIn(String column) {
        return Stream.of("$.n", "$.\"é\".n", "$[1].\"\"", "$[1].\"a\\\\\"b\"")
                .map(path -> "JSON_TYPE(JSON_EXTRACT(" + column + ", '" + path + "'))")
                .collect(Collectors.joining(", ", "CONCAT_WS(' ', ", ")"));
    }

    private String insert(IntFunction<String> value) {
        return "INSERT INTO typed (owner, n, " + each(column -> "c" + column) + ") VALUES (" + random.nextInt(3) + ", "
                + fresh++ + ", " + each(value) + ")";
    }

    private String strictValue(int column) {
        String value = value(column, random.nextInt(100));
        return value.contains("-00") && backend != Backend.POSTGRESQL ? "NULL" : value;
    }

    private String value(int column, int turn) {
        List<String> type = types.get(column);
        return type.get(1 + turn % (type.size() - 1));
    }

    private String each(IntFunction<String> text) {
        return IntStream.range(0, types.size()).mapToObj(text).collect(Collectors.joining(", "));
    }
}
