package dev.sluice.it.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Production writes, on a replica set and on a standalone server. */
class PreviewIT {
    private static final int CAP = 5;
    private static final int WRITES = 60;
    private static final Map<String, MongoClient> CLIENTS = new HashMap<>();
    private static final Map<String, MongoDatabase> DATABASES = new HashMap<>();
    private static final Map<String, FaultProxy> PROXIES = new HashMap<>();
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static volatile BooleanSupplier person;
    private static Server replicaSet;
    private static Session session;

    @BeforeAll
    static void start() {
        replicaSet = Mongo.replicaSet();
        StringBuilder config = new StringBuilder();
        Map.of("set", replicaSet.newDatabase(), "alone", Backend.MONGODB.newDatabase())
                .forEach((String name, Database database) -> {
                    CLIENTS.put(name, MongoClients.create(database.url()));
                    DATABASES.put(name, CLIENTS.get(name).getDatabase(database.name()));
                    PROXIES.put(name, new FaultProxy(database.server()));
                    config.append(database.via(PROXIES.get(name))
                                    .config(name, "prod", "read", "insert", "update", "delete", "ddl"))
                            .append("max_affected_rows = " + CAP + "\n")
                            .append("mask = ['items.home.street', 'made.note']\ndeny_tables = ['vault']\n")
                            .append("budget = { queries = 100000, rows = 1000000 }\n");
                });
        session = Sluice.with(config.toString())
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    return person.getAsBoolean()
                            ? new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true))
                            : new ElicitResult(ElicitResult.Action.DECLINE, null);
                })
                .serve();
    }

    @BeforeEach
    void approveEverything() {
        person = () -> true;
        PROMPTS.clear();
    }

    @AfterAll
    static void stop() {
        String traces = session.traces();
        session.close();
        CLIENTS.values().forEach(MongoClient::close);
        PROXIES.values().forEach(FaultProxy::close);
        replicaSet.close();
        assertThat(traces).doesNotContain("PLANTED");
    }

    private static Answer write(String name, String query, Object... more) {
        Answer answer = Mongo.call(session, "db_write_prod", name, "items", query, more);
        assertThat(answer.text() + PROMPTS).doesNotContain("PLANTED");
        return answer;
    }

    private static Answer preview(String name, String query) {
        return write(name, query, "dry_run", true);
    }

    @Test
    void thePresentIsWhenTheApprovedWriteRuns() {
        reset("alone");
        run(
                "alone",
                "{update: 'items', updates: [{q: {_id: 1}, u: {$set: {due: {$date: '2020-01-01T00:00:00Z'}}}},"
                        + " {q: {_id: 2}, u: {$set: {due: {$date: '2999-01-01T00:00:00Z'}}}}]}");
        AtomicLong approved = new AtomicLong();
        person = () -> approved.compareAndSet(0, System.currentTimeMillis());

        Answer answer =
                write("alone", "db.items.updateMany({due: {$lt: new Date()}}, {$set: {a: new Date(), b: new Date()}})");

        assertThat(answer.json("affected")).isEqualTo("1");
        assertThat(PROMPTS).singleElement().asString().contains("the time at which the write runs");
        BsonDocument changed = DATABASES
                .get("alone")
                .getCollection("items", BsonDocument.class)
                .find(BsonDocument.parse("{_id: 1}"))
                .first();
        assertThat(changed.getDateTime("a").getValue()).isBetween(approved.get(), System.currentTimeMillis());
        assertThat(changed.get("b")).isEqualTo(changed.get("a"));
    }

    private static void run(String name, String... commands) {
        Stream.of(commands).forEach(command -> DATABASES.get(name).runCommand(BsonDocument.parse(command)));
    }

    private static void reset(String name) {
        DATABASES.get(name).drop();
        run(name, """
                {insert: 'items', documents: [{_id: 1, k: 'a', n: 1, password: 'PLANTED-2', home: {street: 'PLANTED', no: 4},
                   credentials: {list: ['PLANTED']}},
                 {_id: 2, k: 'a', n: 2, password: 'PLANTED-1'}, {_id: 3, k: 'b', n: 3}]}""", "{insert: 'made', documents: [{_id: 1, note: 'PLANTED'}]}");
    }

    /** Every document of both collections as a find shows it, by collection and {@code _id}. */
    private static Map<String, JsonNode> stored(String name) {
        Map<String, JsonNode> documents = new HashMap<>();
        for (String collection : List.of("items", "made")) {
            DATABASES
                    .get(name)
                    .getCollection(collection, BsonDocument.class)
                    .find()
                    .forEach(document -> {
                        document.computeIfPresent("password", (_, _) -> new BsonString("***"));
                        JsonNode shown = Answer.parse(document.toJson());
                        documents.put(collection + shown.get("_id"), shown);
                    });
        }
        return documents;
    }

    private static String hash(String name) {
        return String.valueOf(DATABASES
                .get(name)
                .runCommand(BsonDocument.parse("{dbHash: 1}"))
                .get("collections"));
    }

    @ParameterizedTest
    @CsvSource({"set, 1", "alone, 2"})
    void thePreviewOnlyReadsAndEqualsWhatTheWriteThenDoes(String name, long seed) {
        RandomWrites random = new RandomWrites(seed);
        MongoDatabase database = DATABASES.get(name);
        database.drop();
        run(name, "{create: 'system.profile', capped: true, size: 100000000}");
        Set<String> outcomes = new HashSet<>();
        int foreseen = 0;
        for (int i = 0; i < WRITES; i++) {
            for (String collection : List.of("items", "made")) {
                var documents = database.getCollection(collection, BsonDocument.class);
                documents.deleteMany(new BsonDocument());
                documents.insertMany(random.documents(random.upTo(collection.equals("items") ? 8 : 3)));
            }
            String query = random.write();
            Map<String, JsonNode> before = stored(name);
            String hash = hash(name);

            person = () -> false;
            run(name, "{profile: 2}");
            Answer preview = preview(name, query);
            Answer unapproved = write(name, query);
            run(name, "{profile: 0}");
            assertThat(hash(name)).as(query).isEqualTo(hash);

            person = () -> true;
            Answer done = write(name, query);
            Map<String, JsonNode> after = stored(name);
            String story = query + "\n" + before + "\n" + preview.text() + "\n" + done.text() + "\n" + after;
            outcomes.add(done.code());
            assertThat(differing(before, after)).as(story).hasSizeLessThanOrEqualTo(CAP);
            if (preview.isError()) {
                assertThat(done.code()).as(story).isEqualTo(preview.code());
                assertThat(hash(name)).as(story).isEqualTo(hash);
            } else if (done.code().equals("outcome_unknown")) {
                assertThat(preview.text()).as(story).contains("a failure halfway");
            } else if (done.isError()) {
                assertThat(done.code()).as(story).isEqualTo("database_error");
                assertThat(hash(name)).as(story).isEqualTo(hash);
            } else {
                assertThat(unapproved.code())
                        .as(story)
                        .isEqualTo(done.json("affected").equals("0") ? "ok" : "approval_required");
                assertThat(done.json("affected")).as(story).isEqualTo(preview.json("affected"));
                assertEffects(preview.json().get("effects"), before, after, story);
                foreseen += assertSample(preview.json().path("sample"), before, after, story);
            }
        }
        assertThat(outcomes).contains("ok", "too_many_affected");
        assertThat(foreseen).isGreaterThan(WRITES / 4);
        assertThat(database.getCollection("system.profile", BsonDocument.class)
                        .find(BsonDocument.parse("{'command.profile': {$exists: false}}"))
                        .into(new ArrayList<>()))
                .hasSizeGreaterThan(WRITES)
                .allSatisfy(operation -> {
                    assertThat(operation.getDocument("command").getFirstKey())
                            .isIn("find", "aggregate", "listCollections", "listIndexes");
                    assertThat(operation.getDocument("command")).doesNotContainKey("txnNumber");
                    assertThat(operation.getDocument("locks").toJson()).doesNotContainIgnoringCase("\"w\"");
                });
    }

    private static List<String> differing(Map<String, JsonNode> before, Map<String, JsonNode> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .toList();
    }

    /** An update may leave a match as it was, so only inserts and deletes can be counted exactly from outside. */
    private static void assertEffects(
            JsonNode effects, Map<String, JsonNode> before, Map<String, JsonNode> after, String story) {
        Map<String, Integer> said = new HashMap<>();
        effects.forEach(effect ->
                said.put(effect.get("change").asString(), effect.get("rows").asInt()));
        List<String> differing = differing(before, after);
        int total = said.values().stream().mapToInt(rows -> rows).sum();
        assertThat(differing)
                .as(story)
                .hasSizeLessThanOrEqualTo(total)
                .allMatch(key -> key.startsWith(effects.at("/0/table").asString()));
        if (!said.containsKey("write") && !effects.at("/0").has("at_most")) {
            assertThat(after.size() - before.size())
                    .as(story)
                    .isEqualTo(said.getOrDefault("insert", 0) - said.getOrDefault("delete", 0));
        }
    }

    /** Returns how many updated documents were foreseen. */
    private static int assertSample(
            JsonNode sample, Map<String, JsonNode> before, Map<String, JsonNode> after, String story) {
        int foreseen = 0;
        for (JsonNode row : sample) {
            String table = row.get("table").asString();
            if (row.has("before")) {
                assertThat(row.get("before")).as(story).isEqualTo(before.get(table + row.at("/before/_id")));
            }
            if (row.has("after")) {
                assertThat(row.get("after")).as(story).isEqualTo(after.get(table + row.at("/after/_id")));
                foreseen += row.has("before") ? 1 : 0;
            }
        }
        return foreseen;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'op':'delete','filter':{'k':'a'},'many':true}                      | {insert: 'items', documents: [{k: 'a'}]}
            {'op':'delete','filter':{'k':'b'}}                                  | {insert: 'items', documents: [{k: 'b'}]}
            {'op':'delete','filter':{'n':3}}                                    | {update: 'items', updates: [{q: {}, u: {$inc: {n: 1}}, multi: true}]}
            {'op':'update','filter':{'k':'a'},'update':{'$inc':{'n':1}},'many':true}   | {delete: 'items', deletes: [{q: {_id: 1}, limit: 1}]}
            {'op':'update','filter':{'k':'z'},'update':{'$inc':{'n':1}},'upsert':true} | {insert: 'items', documents: [{k: 'z'}]}
            {'op':'update','filter':{'k':'b'},'update':{'$inc':{'n':1}},'upsert':true} | {delete: 'items', deletes: [{q: {_id: 3}, limit: 1}]}
            {'op':'drop_collection'}                                            | {insert: 'items', documents: [{}]}
            [{'$match':{'k':'b'}},{'$project':{'n':1}},{'$out':'made'}]         | {insert: 'made', documents: [{}]}
            [{'$match':{'n':3}},{'$project':{'n':1}},{'$merge':'made'}]         | {update: 'items', updates: [{q: {}, u: {$inc: {n: 1}}, multi: true}]}
            """)
    void anApprovalHoldsOnlyForTheDocumentsThatWereShown(String query, String meanwhile) {
        for (String name : DATABASES.keySet()) {
            reset(name);
            List<String> hashes = new CopyOnWriteArrayList<>();
            person = () -> {
                run(name, meanwhile);
                return hashes.add(hash(name));
            };
            write(name, query).refused("rows_changed");
            assertThat(hashes).containsExactly(hash(name));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void anApprovedUpsertAndAMergeOnOtherFieldsAreApplied(String name) {
        reset(name);
        assertThat(write(name, "{'op':'update','filter':{'_id':9,'k':'z'},'update':{'$inc':{'n':1}},'upsert':true}")
                        .json("documents"))
                .isEqualTo("[{\"_id\":9}]");
        assertThat(stored(name).get("items9")).isEqualTo(Answer.parse("{\"_id\":9,\"k\":\"z\",\"n\":1}"));
        run(name, "{createIndexes: 'made', indexes: [{name: 'kn', key: {k: 1, n: 1}, unique: true}]}");
        assertThat(write(name, "[{'$project':{'_id':0,'k':1,'n':1}},{'$merge':{'into':'made','on':['k','n']}}]")
                        .json("affected"))
                .isEqualTo("4");
        assertThat(DATABASES.get(name).getCollection("made").countDocuments()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aDocumentThatOthersKeepBusyIsUpdated(String name) {
        reset(name);
        AtomicBoolean busy = new AtomicBoolean(true);
        incrementBeforeEachUpdate(name, busy);
        Answer answer = write(name, "{'op':'update','filter':{'_id':1},'update':{'$set':{'k':'paused'}}}");
        busy.set(false);
        assertThat(answer.json("affected")).isEqualTo("1");
        assertThat(stored(name).get("items1").get("k").asString()).isEqualTo("paused");
        assertThat(stored(name).get("items1").get("n").asInt()).isGreaterThan(1);
    }

    /** Without a transaction, a write that can be undone takes one document at a time. */
    private static String commandOn(String name, String inTransaction) {
        return name.equals("alone") ? "findAndModify" : inTransaction;
    }

    private static void incrementBeforeEachUpdate(String name, AtomicBoolean busy) {
        PROXIES.get(name).before(commandOn(name, "updates"), () -> {
            if (busy.get()) {
                run(name, "{update: 'items', updates: [{q: {_id: 1}, u: {$inc: {n: 1}}}]}");
                incrementBeforeEachUpdate(name, busy);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aDocumentThatStopsMatchingAtTheLastMomentIsLeftAlone(String name) {
        reset(name);
        PROXIES.get(name)
                .before(
                        commandOn(name, "deletes"),
                        () -> run(name, "{update: 'items', updates: [{q: {_id: 3}, u: {$set: {k: 'c'}}}]}"));
        write(name, "{'op':'delete','filter':{'k':'b'}}").refused("rows_changed");
        assertThat(stored(name)).containsKey("items3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aTimeSeriesIsUpdatedByItsMetaField(String name) {
        DATABASES.get(name).drop();
        run(name, "{create: 'items', timeseries: {timeField: 'at', metaField: 'host'}}", """
                {insert: 'items', documents: [{%1$s, host: 'a'}, {%1$s, host: 'a'}, {%1$s, host: 'b'}]}
                """.formatted(
                        "at: {$date: '2024-01-01T00:00:00Z'}"));
        String update = "{'op':'update','filter':{'host':'%s'},'update':{'$set':{'%s':'c'}},'many':true}";
        write(name, update.formatted("a", "other")).refused("database_error");
        assertThat(write(name, update.formatted("a", "host")).json("affected")).isEqualTo("2");
        assertThat(write(name, update.formatted("b", "host")).json("affected")).isEqualTo("1");
        assertThat(PROMPTS.getLast()).contains("Not known: In a time series");
        assertThat(DATABASES.get(name).getCollection("items").countDocuments(BsonDocument.parse("{host: 'c'}")))
                .isEqualTo(3);
    }

    @Test
    void anUpdateShowsItsResultOrSaysThatItCannot() {
        reset("set");
        run("set", "{update: 'items', updates: [{q: {_id: 1}, u: {$set: {tags: ['a', 'b']}}}]}");
        String update = "{'op':'update','filter':{},'many':true,'update':%s}";
        for (String operator : List.of("{'$pull':{'tags':'a'}}", "{'$pop':{'tags':-1}}", "{'$rename':{'tags':'t'}}")) {
            Answer preview = preview("set", update.formatted(operator));
            JsonNode sample = preview.json().get("sample");
            assertThat(sample.at("/0/after").toString()).contains("\"b\"]").doesNotContain("\"tags\":[\"a\"");
            assertThat(sample.at("/1/after")).isEqualTo(sample.at("/1/before"));
            assertThat(preview.text()).doesNotContain("could not be worked out");
        }
        write("set", update.formatted("{'$currentDate':{'seen':true}}")).json();
        assertThat(PROMPTS.getFirst().lines().toList().get(2)).startsWith("Not known: What the documents will hold");
    }

    @Test
    void aPipelineDoesNotWriteToAView() {
        reset("set");
        run("set", "{create: 'seen', viewOn: 'made'}");
        for (String output : List.of("$out", "$merge")) {
            assertThat(write("set", "[{'$project':{'n':1}},{'" + output + "':'seen'}]")
                            .refused("database_error"))
                    .contains("seen is a view");
        }
        assertThat(PROMPTS).isEmpty();
        write("set", "[{'$project':{'n':1}},{'$out':'fresh'}]").json();
        assertThat(PROMPTS.getFirst()).contains("(mongodb): insert 3 documents into fresh;");
    }

    @Test
    void aWriteThatTouchesNothingAsksNobody() {
        reset("set");
        assertThat(write("set", "{'op':'delete','filter':{'k':'z'}}").json("affected"))
                .isEqualTo("0");
        assertThat(write("set", "[{'$match':{'k':'z'}},{'$merge':'made'}]").json("affected"))
                .isEqualTo("0");
        assertThat(PROMPTS).isEmpty();
        assertThat(Mongo.call(session, "db_write_prod", "set", "itemz", "{'op':'delete','filter':{}}")
                        .text())
                .contains("no collection itemz");
    }

    @Test
    void theSampleGivesNothingOfAMaskedFieldAway() {
        reset("set");
        run("set", "{createIndexes: 'items', indexes: [{name: 'p', key: {password: 1}, sparse: true}]}");
        String update = "{'op':'update','filter':{'password':{'$exists':true}},'many':true,'update':%s}";
        JsonNode sample = preview("set", update.formatted("{'$set':{'password':'wrong'}}"))
                .json()
                .get("sample");
        assertThat(sample.at("/0/before").toString())
                .isEqualTo(Mongo.call(session, "db_query_prod", "set", "items", "{'op':'find','filter':{'_id':1}}")
                        .json()
                        .at("/documents/0")
                        .toString());
        assertThat(sample.at("/0/after")).isEqualTo(sample.at("/0/before"));
        assertThat(preview("set", update.formatted("{'$set':{'password':'PLANTED-2'}}"))
                        .json()
                        .get("sample"))
                .isEqualTo(sample);
        for (String inside : List.of("{'$set':{'credentials.none.x':1}}", "{'$set':{'credentials.list.x':1}}")) {
            assertThat(preview("set", update.formatted(inside)).json("sample")).doesNotContain("after");
        }
        preview("set", update.formatted("[{'$set':{'x':'$$ROOT'}}]")).refused("masked_column");
        for (String output : List.of("$out", "$merge")) {
            assertThat(preview("set", "[{'$project':{'n':1}},{'" + output + "':'made'}]")
                            .json("sample"))
                    .contains("\"note\":\"***\"");
        }
    }

    @Test
    void droppingACollectionNamesWhatGoesWithIt() {
        reset("set");
        run(
                "set",
                "{createIndexes: 'items', indexes: [{name: 'by_k', key: {k: 1}}]}",
                "{create: 'direct', viewOn: 'items'}",
                "{create: 'joined', viewOn: 'made', pipeline: [{$unionWith: 'direct'}]}",
                "{create: 'apart', viewOn: 'made'}",
                "{create: 'vault', viewOn: 'items'}");
        assertThat(preview("set", "{'op':'drop_collection'}").text())
                .contains("by_k", "view direct", "view joined", "closed table")
                .doesNotContain("apart", "vault");
        assertThat(write("set", "{'op':'drop_collection'}").json("affected")).isEqualTo("3");
        assertThat(PROMPTS.getFirst().lines().findFirst().orElseThrow()).contains("delete 3 documents from items");
    }

    @Test
    void anExpiryCountsTheDocumentsThatAreAlreadyTooOld() {
        reset("alone");
        String old = "{at: {$date: '2001-01-01T00:00:00Z'}, k: 'old'}";
        run("alone", """
                {insert: 'items', documents: [%1$s, %1$s, %1$s, %1$s, {at: {$date: '2999-01-01T00:00:00Z'}}, {at: 5},
                 {at: [{$date: '2999-01-01T00:00:00Z'}, {$date: '2001-01-01T00:00:00Z'}]}, {at: {$date: '2001-01-01T00:00:00Z'}}]}""".formatted(old));
        String index = "{'op':'create_index','keys':{'at':1},'expireAfterSeconds':60%s}";
        write("alone", index.formatted("")).refused("too_many_affected");
        assertThat(write("alone", index.formatted(",'partialFilterExpression':{'k':'old'}"))
                        .json("affected"))
                .isEqualTo("4");
        assertThat(PROMPTS).singleElement().asString().contains("delete 4 documents", "expire later");
    }

    @Test
    void aWriteGivesUpOnALockAndSaysSo() {
        reset("set");
        String before = hash("set");
        try (ClientSession other = holding("items")) {
            for (String query : List.of("{'op':'delete','filter':{'_id':1}}", "{'op':'create_index','keys':{'n':1}}")) {
                assertThat(write("set", query).refused("timeout")).contains("lock", "Nothing was changed");
            }
            other.abortTransaction();
        }
        try (ClientSession other = holding("made")) {
            assertThat(write("set", "[{'$match':{'_id':1}},{'$project':{'n':1}},{'$merge':'made'}]")
                            .refused("outcome_unknown"))
                    .contains("lock");
            other.abortTransaction();
        }
        assertThat(hash("set")).isEqualTo(before);
        assertThat(DATABASES.get("set").getCollection("items").listIndexes()).hasSize(1);
    }

    @Test
    void aWriteOutlastsABriefLock() {
        reset("set");
        try (ClientSession other = holding("items")) {
            person = () -> {
                CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(other::commitTransaction);
                return true;
            };
            assertThat(write("set", "{'op':'update','filter':{'_id':1},'update':{'$inc':{'n':1}}}")
                            .json("affected"))
                    .isEqualTo("1");
        }
        assertThat(stored("set").get("items1").get("n").asInt()).isEqualTo(12);
    }

    private static ClientSession holding(String collection) {
        ClientSession other = CLIENTS.get("set").startSession();
        other.startTransaction();
        DATABASES
                .get("set")
                .getCollection(collection)
                .updateOne(other, BsonDocument.parse("{_id: 1}"), BsonDocument.parse("{$inc: {n: 10}}"));
        return other;
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aQueryToolPlansAWriteWithoutRunningIt(String name) {
        reset(name);
        String before = hash(name);
        Map.of(
                        "{'op':'update','filter':{},'update':{'$inc':{'n':1}},'many':true}", "UPDATE",
                        "{'op':'update','filter':{'k':'z'},'update':{'$inc':{'n':1}},'upsert':true}", "UPDATE",
                        "{'op':'delete','filter':{'k':'b'}}", "DELETE",
                        "[{'$project':{'n':1}},{'$out':'made'}]", "$out",
                        "[{'$project':{'n':1}},{'$merge':'other'}]", "$merge")
                .forEach((query, stage) -> assertThat(
                                Mongo.call(session, "db_query_prod", name, "items", query, "explain", true)
                                        .json("plan"))
                        .contains(stage));
        Mongo.call(session, "db_query_prod", name, "items", "{'op':'drop_collection'}", "explain", true)
                .refused("bad_argument");
        assertThat(hash(name)).isEqualTo(before);
    }
}
