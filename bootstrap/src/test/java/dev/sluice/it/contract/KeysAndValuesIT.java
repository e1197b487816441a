package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Secrets that a key marks, where SqlMaskingIT does not go: documents, samples, and tables too large to look through. */
class KeysAndValuesIT {
    /** Each document store has two copies of its data, which differ only in this. */
    private static final List<String> PLANTED = List.of("a-MARKER", "z-MARKER2");

    private static Database sql;
    private static Database mongo;
    private static Database search;
    private static Session session;

    @BeforeAll
    static void start() {
        sql = Backend.POSTGRESQL.newDatabase();
        mongo = Backend.MONGODB.newDatabase();
        search = Backend.OPENSEARCH.newDatabase();
        session = Sluice.with(sql.config("sql", "dev", "read", "update")
                        + mongo.config("mongo", "dev", "read", "update")
                        + search.config("search", "dev", "read"))
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    @Test
    void aSampleIsMaskedByTheKeyOfItsRow() {
        sql.execute(
                "CREATE TABLE settings (id int PRIMARY KEY, var text, value text)",
                "INSERT INTO settings VALUES (1, 'site_title', 'Shop'), (2, 'smtp_password', 'MARKER')");

        Answer answer = session.call(
                "db_write",
                "connection",
                "sql",
                "query",
                "UPDATE settings SET value = 'next' WHERE id < 3",
                "dry_run",
                true);

        assertThat(answer.text())
                .contains("\"value\":\"Shop\"},\"after\":{\"value\":\"next\"}")
                .contains("\"value\":\"***\"},\"after\":{\"value\":\"***\"}")
                .doesNotContain("MARKER");
    }

    @Test
    void theLookReachesEveryKey() {
        sql.execute(
                "CREATE TABLE cache AS SELECT 'k' || n AS key, 'v' AS value FROM generate_series(1, 60000) n",
                "CREATE TABLE people AS SELECT n AS id, '{\"a\":1}'::jsonb AS prefs FROM generate_series(1, 600) n",
                "INSERT INTO people VALUES (601, '{\"api_key\":\"MARKER\"}')");

        assertThat(read("SELECT max(value) FROM cache").json("rows")).isEqualTo("[[\"v\"]]");
        sql.execute("INSERT INTO cache VALUES ('smtp_password', 'MARKER')");
        assertThat(read("SELECT max(value) FROM cache").refused("masked_column"))
                .contains("holds the key smtp_password");
        assertThat(read("SELECT max(value) FROM cache WHERE key = 'k7'").json("rows"))
                .isEqualTo("[[\"v\"]]");
        assertThat(read("SELECT max(e.value) FROM people, jsonb_each_text(prefs) e")
                        .refused("masked_column"))
                .contains("holds the key api_key");
    }

    private static Answer read(String query) {
        return session.call("db_query", "connection", "sql", "query", query);
    }

    @Test
    void aDocumentKeepsItsValueWithItsKey() {
        for (int twin = 0; twin < 2; twin++) {
            mongo.execute(
                    """
                    {insert: 'settings%d', documents: [{_id: 1, key: 'title', name: 'Title', value: 'Shop'},
                     {_id: 2, key: 'smtp_password', name: 'Mail', value: '%2$s'}]}""".formatted(twin, PLANTED.get(twin)),
                    """
                    {insert: 'pods%d', documents: [{_id: 1, name: 'web',
                     env: [{name: 'PORT', value: '80'}, {name: 'DB_PASSWORD', value: '%s'}]}]}""".formatted(twin, PLANTED.get(twin)),
                    "{insert: 'mixed%1$d', documents: [%3$s{key: 'api_key', value: '%2$s', env: [{name: 'JWT', value: '%2$s'}]}, %3$s]}"
                            .formatted(twin, PLANTED.get(twin), "{n: 1}, ".repeat(60)),
                    "{insert: 'tags%d', documents: [{_id: 1, name: 'colour', value: 'red'}]}".formatted(twin));
        }
        compare("mongo", "", """
                settings | {'op':'find'} | 'value':'Shop'},{'_id':2,'key':'smtp_password','name':'Mail','value':'***'}
                settings | {'op':'find','projection':{'key':1,'value':1}} | 'value':'***'
                settings | {'op':'find','filter':{'key':'title','value':{'$gt':'A'}},'projection':{'value':1}} | Shop
                settings | {'op':'find','projection':{'value':1}} | masked_column
                settings | {'op':'find','projection':{'name':1,'value':1}} | masked_column
                settings | {'op':'find','filter':{'name':'Mail'},'projection':{'value':1}} | masked_column
                settings | {'op':'find','projection':{'key':0}} | masked_column
                settings | {'op':'count','filter':{'value':{'$gt':'m'}}} | masked_column
                settings | {'op':'distinct','field':'value'} | masked_column
                settings | {'op':'aggregate','pipeline':[{'$set':{'key':'x'}}]} | masked_column
                settings | {'op':'aggregate','pipeline':[{'$project':{'v':'$value'}}]} | masked_column
                settings | {'op':'aggregate','pipeline':[{'$project':{'v':{'$objectToArray':'$$ROOT'}}}]} | masked_column
                settings | {'op':'update','filter':{'_id':2},'update':{'$set':{'key':'x'}}} | masked_column
                settings | {'op':'update','filter':{'_id':2},'update':{'$set':{'value':'x'}}} | '***'
                pods | {'op':'find'} | {'name':'DB_PASSWORD','value':'***'}
                pods | {'op':'count','filter':{'env':{'$elemMatch':{'name':'PORT','value':'80'}}}} | 1
                pods | {'op':'count','filter':{'env.name':'PORT','env.value':{'$gt':'m'}}} | masked_column
                pods | {'op':'update','filter':{'_id':1},'update':{'$set':{'name':'api'}}} | api
                mixed | {'op':'distinct','field':'value'} | masked_column
                mixed | {'op':'count','filter':{'env':{'$elemMatch':{'value':{'$gt':'m'}}}}} | masked_column
                mixed | {'op':'aggregate','pipeline':[{'$unset':'key'}]} | masked_column
                settings | {'op':'count','filter':{'key':'classname','value':'a'}} | 0
                tags | {'op':'distinct','field':'value'} | red""");
    }

    @Test
    void aSearchKeepsAValueWithItsKey() {
        for (int twin = 0; twin < 2; twin++) {
            String put = "PUT /" + search.name() + "-%s" + twin + "/_doc/%d?refresh=true %s";
            search.execute(
                    put.formatted(
                            "settings", 1, "{\"key\":\"smtp_password\",\"value\":\"%s\"}".formatted(PLANTED.get(twin))),
                    put.formatted("settings", 2, "{\"key\":\"title\",\"value\":\"Shop\"}"),
                    put.formatted(
                            "pods",
                            1,
                            "{\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"%s\"}]}".formatted(PLANTED.get(twin))),
                    put.formatted("tags", 1, "{\"name\":\"colour\",\"value\":\"red\"}"));
        }
        compare("search", search.name() + "-", """
                settings | {} | 'key':'smtp_password','value':'***'
                settings | {'query':{'match':{'key':'title'}}} | Shop
                settings | {'_source':['value']} | '***'
                settings | {'_source':false,'fields':['*']} | '***'
                settings | {'query':{'query_string':{'query':'a'}}} | []
                settings | {'query':{'prefix':{'value.keyword':'a'}}} | masked_column
                settings | {'aggs':{'v':{'terms':{'field':'value.keyword'}}}} | masked_column
                pods | {} | 'value':'***'
                pods | {'_source':['env.value']} | 'value':'***'
                pods | {'sort':['env.value.keyword']} | masked_column
                tags | {'_source':['value'],'query':{'match':{'value':'red'}}} | red""");
    }

    /** Each line is a target, a query and what its answer holds, with ' for ". A write is a dry run. */
    private static void compare(String connection, String prefix, String cases) {
        SoftAssertions softly = new SoftAssertions();
        for (String line : cases.replace('\'', '"').lines().toList()) {
            String[] parts = line.split(" \\| ", -1);
            List<String> answers = List.of(0, 1).stream()
                    .map(twin ->
                            ask(connection, prefix + parts[0] + twin, parts[1]).replace(parts[0] + twin, parts[0]))
                    .toList();
            softly.assertThat(answers.getFirst())
                    .as(line)
                    .contains(parts[2])
                    .doesNotContain("MARKER")
                    .isEqualTo(answers.getLast());
        }
        softly.assertAll();
    }

    private static String ask(String connection, String target, String query) {
        Answer answer = query.contains("\"update\"")
                ? session.call("db_write", "connection", connection, "target", target, "query", query, "dry_run", true)
                : session.call("db_query", "connection", connection, "target", target, "query", query);
        return answer.text();
    }
}
