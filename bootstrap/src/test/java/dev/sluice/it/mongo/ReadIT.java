package dev.sluice.it.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReadIT {
    private static Database database;
    private static Session session;

    @BeforeAll
    static void start() {
        database = Backend.MONGODB.newDatabase();
        Mongo.generate(database, "numbers", 250, "even: {$eq: [{$mod: ['$n', 2]}, 0]}");
        session = Sluice.with(database.config("db", "dev", "read")
                        + Mongo.config("bare", "mongodb://" + database.address() + "/admin", "", "read"))
                .serve();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    private static Answer query(String target, String query, Object... more) {
        return Mongo.call(session, "db_query", "db", target, query, more);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'$oid':'65f1a2b3c4d5e6f708192a3b'}",
                "{'$numberLong':'9007199254740993'}",
                "9007199254740992",
                "-7",
                "0.1",
                "'é😀'",
                "{'$numberDecimal':'10.50'}",
                "{'$numberDouble':'NaN'}",
                "{'$date':'2024-03-31T01:30:00.123Z'}",
                "{'$date':{'$numberLong':'-86400000'}}",
                "{'$binary':{'base64':'AAECAwQFBgcICQoLDA0ODw==','subType':'04'}}",
                "{'$binary':{'base64':'/wA=','subType':'80'}}",
                "{'$timestamp':{'t':4000000000,'i':2}}",
                "{'$minKey':1}",
                "true",
                "{'region':'eu','n':{'$numberLong':'-9223372036854775808'}}"
            })
    void anIdComesBackExactlyAndFindsItsDocument(String id) {
        database.execute(Mongo.json("{insert: 'ids', documents: [{_id: " + id + ", label: '" + id.hashCode() + "'}]}"));
        JsonNode shown = query("ids", "{'op':'find','filter':{'label':'" + id.hashCode() + "'}}")
                .json()
                .at("/documents/0/_id");
        assertThat(shown).isEqualTo(Answer.parse(Mongo.json(id)));
        assertThat(query("ids", "{'op':'find','filter':{'_id':" + shown + "}}")
                        .json()
                        .at("/documents/0/label")
                        .asString())
                .isEqualTo("" + id.hashCode());
    }

    @Test
    void aBareIntegerBeyondTwoToThe53IsNotRounded() {
        database.execute("{insert: 'big', documents: [{_id: 9007199254740992}, {_id: 9007199254740993}]}");
        assertThat(query("big", "{'op':'find','filter':{'_id':9007199254740993}}")
                        .json("documents"))
                .isEqualTo(Mongo.json("[{'_id':{'$numberLong':'9007199254740993'}}]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            250 |
            230 | {'op':'find','sort':{'_id':-1},'skip':10,'limit':230}
            200 | {'op':'find','limit':200}
            125 | {'op':'aggregate','pipeline':[{'$match':{'even':true}}]}
            250 | {'op':'aggregate','pipeline':[{'$group':{'_id':'$_id'}},{'$set':{'a':1}}]}
            250 | {'op':'aggregate','pipeline':[{'$group':{'_id':'$_id','n':{'$sum':1}}},{'$sort':{'n':-1}}]}
            250 | {'op':'aggregate','pipeline':[{'$sortByCount':'$_id'}]}
            250 | {'op':'distinct','field':'_id'}
            """)
    void pagingGivesEverythingOnceAndNoEmptyPage(int total, String query) {
        Map<String, Object> arguments = new HashMap<>(Map.of("connection", "db", "target", "numbers"));
        if (query != null) {
            arguments.put("query", Mongo.json(query));
        }
        List<JsonNode> items = new ArrayList<>();
        do {
            Answer page = session.call("db_query", arguments);
            assertThat(page.json().iterator().next()).isNotEmpty().allSatisfy(items::add);
            arguments.put("cursor", page.nextCursor());
        } while (arguments.get("cursor") != null);
        assertThat(items).hasSize(total).doesNotHaveDuplicates();
    }

    @Test
    void aRunThatMeetsNewKeysInALaterBatchLosesAndRepeatsNothing() {
        Mongo.generate(
                database,
                "late",
                8,
                "pad: {$reduce: {input: {$range: [0, 22]}, initialValue: 'x', in: {$concat: ['$$value', '$$value']}}}, v: {$cond: [{$eq: ['$n', 6]}, {k: 1}, 1]}");
        assertThat(query("late", "[{'$set':{'m':{'$max':['$v',0]}}}]")
                        .json()
                        .get("documents")
                        .findValues("_id"))
                .extracting(JsonNode::asInt)
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void hugeDocumentsAreCutAndSaySo() {
        Mongo.generate(
                database,
                "huge",
                3,
                "text: {$reduce: {input: {$range: [0, 20]}, initialValue: '0123456789', in: {$concat: ['$$value', '$$value']}}}");
        Mongo.generate(database, "wide", 2, "many: {$range: [0, 900000]}, last: 'kept'");
        for (String target : List.of("huge", "wide")) {
            Answer page = session.call("db_query", "connection", "db", "target", target);
            assertThat(page.json("documents")).contains("[cut]", target.equals("wide") ? "kept" : "0123456789");
            assertThat(page.text().length()).isLessThanOrEqualTo(16_000);
        }
    }

    @Test
    void aReadStopsAtItsOwnMaxTime() {
        String slow = "db.numbers.find({$expr: {$lt: [{$sum: {$range: ['$_id', 300000]}}, 0]}}).maxTimeMS(5)";
        assertThat(query("numbers", slow).refused("timeout")).contains("its own maxTimeMS");
        assertThat(query("numbers", slow + ".count()").refused("timeout")).contains("its own maxTimeMS");
        String quick = "db.numbers.find({$expr: {$lt: [ISODate('2020-01-01'), '$$NOW']}}).maxTimeMS(9000).count()";
        assertThat(query("numbers", quick).json("count")).isEqualTo("250");
    }

    @Test
    void theShellFormWritesReadsAndMasks() {
        try (Session writer = Sluice.with(database.config("db", "dev", "read", "insert", "update", "delete"))
                .serve()) {
            String id = "{_id: ObjectId('65f1a2b3c4d5e6f708192a3b')";
            String typed =
                    ", at: ISODate('2026-01-02'), u: UUID('000102030405060708090a0b0c0d0e0f'), t: Timestamp(1, 2),"
                            + " b: BinData(0, 'AQI='), p: NumberDecimal('9.90'), name: 'Ann', password: 'PLANTED'}";
            assertThat(writer.call("db_write", "query", "db.shell.insertOne(" + id + typed + ")")
                            .json("affected"))
                    .isEqualTo("1");
            String find =
                    "db.shell.find({name: /^an/i, at: {$gt: ISODate('2026-01-01')}}).sort({at: -1}).allowDiskUse()";
            assertThat(writer.call("db_query", "query", find).json("documents"))
                    .contains("2026-01-02T00:00:00", "9.90", "\"password\":\"***\"");
            assertThat(writer.call("db_query", "query", find + ".explain()").text())
                    .contains("COLLSCAN");
            writer.call("db_query", "query", "db.shell.countDocuments({password: /^P/})")
                    .refused("masked_column");
            writer.call("db_query", "query", "db.system.profile.find()").refused("table_denied");
            assertThat(writer.call("db_write", "query", "db.shell.replaceOne(" + id + "}, {name: '$bo'})")
                            .json("affected"))
                    .isEqualTo("1");
            assertThat(writer.call("db_query", "target", "shell", "query", id + "}")
                            .json("documents"))
                    .isEqualTo("[{\"_id\":{\"$oid\":\"65f1a2b3c4d5e6f708192a3b\"},\"name\":\"$bo\"}]");
            assertThat(writer.traces()).doesNotContain("PLANTED");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            db.other.find({even: true})                      | different collections
            {'op':'find','filter':{'a':}}                    | column 28
            {'op':'find','filter':{'_id':ObjectId('a')}}     | 24 hex digits
            {'op':'count','fliter':{}}                       | op, filter
            {'op':'mapReduce'}                               | find, aggregate
            {'op':'find','limit':0}                          | from 1
            {'op':'find','filter':[]}                        | JSON object
            {'op':'find','filter':{'_id':{'$oid':'xyz'}}}    | 24 hex digits
            {'op':'find','filter':{'d':{'$date':'soon'}}}    | not valid Extended JSON
            {'op':'find','filter':{'n':1e999}}               | too large
            {'op':'distinct'}                                | field
            """)
    void aMistakeIsNamed(String query, String advice) {
        assertThat(query("numbers", query).refused("bad_argument")).contains(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'op':'find'}", "{'op':'count'}", "{'op':'distinct','field':'a'}", "[]"})
    void aMisspeltCollectionIsNotAnEmptyOne(String query) {
        assertThat(query("numbres", query).refused("database_error")).contains("no collection numbres", "numbers");
    }

    @Test
    void noMatchIsANormalAnswer() {
        assertThat(query("numbers", "{'op':'find','filter':{'_id':-1}}").json("documents"))
                .isEqualTo("[]");
        assertThat(query("numbers", "{'op':'count','filter':{'_id':-1}}").json("count"))
                .isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op':'find','filter':{'even':true}}", "{'op':'count','filter':{'even':true}}",
                "{'op':'distinct','field':'even'}", "[{'$group':{'_id':{'$divide':[1,'$_id']}}}]"
            })
    void explainGivesThePlanWithoutRunning(String query) {
        assertThat(query("numbers", query, "explain", true).json("plan"))
                .contains("winningPlan")
                .doesNotContain("port");
    }

    @Test
    void theServersOwnDatabasesAreClosed() {
        query("startup_log", "{'op':'find'}", "schema", "local").refused("table_denied");
        session.call("db_schema", "connection", "db", "schema", "admin").refused("table_denied");
        assertThat(session.call("db_query", "connection", "bare", "target", "numbers")
                        .refused("bad_argument"))
                .contains("schema");
        assertThat(session.call("db_schema", "connection", "bare").text())
                .contains(database.name())
                .doesNotContain("startup_log");
    }

    @Test
    void theSchemaShowsStructureAndNoData() {
        database.execute(
                "{insert: 'carts', documents: [{lines: [{sku: 'STORED', qty: 1}], seen: {'ann@example.test': 1}, total: 1.5}, {total: null}]}",
                "{createIndexes: 'carts', indexes: [{name: 'by_total', key: {total: -1}, unique: true}]}",
                "{create: 'evens', viewOn: 'numbers', pipeline: [{$match: {even: true}}]}",
                "{create: 'ticks', timeseries: {timeField: 'at'}}");
        assertThat(session.call("db_schema", "connection", "db").text())
                .contains("standalone", "evens", "view", "timeseries", "250")
                .doesNotContain("system.");
        assertThat(session.call("db_schema", "connection", "db", "target", "carts,evens,ticks")
                        .text())
                .contains("lines.sku", "array<object>", "double|null", "seen.*", "by_total", "total DESC", "viewOn")
                .doesNotContain("STORED", "example.test");
        assertThat(session.call("db_schema", "connection", "db", "search", "sku")
                        .text())
                .contains("carts", "lines.sku");
        assertThat(query("evens", "{'op':'count'}").json("count")).isEqualTo("125");
    }

    @Test
    void theAuditTrailKeepsNamesAndNoValues() {
        query(
                        "numbers",
                        "[{'$match':{'note':'$PRIVATE','n':31337}},{'$group':{'_id':'$even','x':{'$first':'PRIVATE'}}}]")
                .json();
        assertThat(session.audit().getLast().get("statement").asString())
                .isEqualTo(
                        Mongo.json(
                                "{'op':'aggregate','pipeline':[{'$match':{'note':'?','n':'?'}},{'$group':{'_id':'$even','x':{'$first':'?'}}}]}"));
    }
}
