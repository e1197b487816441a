package dev.sluice.bootstrap.training;

import dev.sluice.domain.connection.Engine;
import java.util.List;

/** A call that training makes, and text that its answer must hold. A code with its colon expects a refusal. */
record Step(String tool, String arguments, String expected) {
    private static final String SQL = """
            db_query {"query":"SELECT * FROM sample WHERE id = 1"} => trained
            db_query {"query":"SELECT * FROM sample s WHERE s.id BETWEEN ? AND 9 AND lower(name) IN ('trained', ?) ORDER BY id LIMIT 5","params":[1,"a"],"limit":2} => more follow
            db_query {"query":"SELECT a.* FROM sample a JOIN (SELECT name, count(*) AS n FROM sample GROUP BY name) b ON a.name = b.name WHERE NOT a.name LIKE 'z%'"} => trained
            db_schema {} => Data
            db_schema {"target":"sample"} => columns
            db_schema {"search":"name"} => Data
            db_write {"query":"UPDATE sample SET total = ? WHERE id = 1","params":[2]} => affected
            db_query {"query":"DELETE FROM sample"} => permission_denied:
            """;

    private static final String SQLITE_SET_UP = """
            db_write {"query":"CREATE TABLE sample (id INTEGER PRIMARY KEY, name TEXT, password TEXT, total REAL)"} => Data
            db_write {"query":"INSERT INTO sample (name, password, total) VALUES ('trained', 'b', 1.5), ('a', 'b', 2), ('a', 'b', 3)"} => Data
            """;

    private static final String REDIS = """
            db_query {"query":"GET sample"} => trained
            db_query {"query":"HGETALL other"} => trained
            db_query {"query":"LRANGE other 0 -1"} => trained
            db_query {"query":"SCAN 0 MATCH *"} => trained
            db_query {"target":"other"} => trained
            db_schema {} => Data
            db_schema {"target":"sample"} => string
            db_write {"query":"SET sample trained"} => affected
            db_query {"query":"FLUSHALL"} => statement_refused:
            """;

    private static final String MONGODB = """
            db_query {"target":"sample"} => trained
            db_query {"target":"sample","query":{"op":"find","filter":{"quantity":{"$gt":1}},"sort":{"name":1}},"limit":2} => more follow
            db_query {"target":"sample","query":{"op":"aggregate","pipeline":[{"$match":{"name":"trained"}},{"$limit":5}]}} => trained
            db_schema {} => sample
            db_schema {"target":"sample"} => quantity
            db_query {"target":"sample","query":{"op":"find","filter":{"$where":"1"}}} => statement_refused:
            """;

    private static final String SEARCH = """
            db_query {"target":"sample"} => trained
            db_query {"target":"sample","query":{"query":{"match":{"name":"trained"}},"sort":["total"]},"limit":2} => more follow
            db_schema {} => sample
            db_schema {"target":"sample"} => total
            db_query {"target":"sample","query":{"query":{"term":{"password":"b"}}}} => masked_column:
            """;

    /** What an agent's first calls to the engine are like. The first query is an ordinary read. */
    static List<Step> of(Engine engine) {
        String script = switch (engine) {
            case POSTGRESQL, MYSQL, MARIADB, DB2 -> SQL;
            case SQLITE -> SQLITE_SET_UP + SQL;
            case REDIS -> REDIS;
            case MONGODB -> MONGODB;
            case ELASTICSEARCH -> SEARCH;
        };
        return script.lines()
                .map(line -> line.split(" (?=\\{)| => ", 3))
                .map(parts -> new Step(parts[0], parts[1], parts[2]))
                .toList();
    }
}
