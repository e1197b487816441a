package dev.sluice.it.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.IndexOptions;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking MongoDB writes back, on a replica set and on a standalone server. */
class MongoUndoIT {
    private static final int WRITES = 25 * Integer.getInteger("sluice.passes", 1);
    private static final BsonDocument EVERY_TYPE = BsonDocument.parse("""
            {z: 1, long: {$numberLong: '1'}, double: 1.0, zero: {$numberDouble: '-0.0'}, nan: {$numberDouble: 'NaN'},
             decimal: {$numberDecimal: '1.10'}, text: 'é\\u0000$x', oid: {$oid: '5f0000000000000000000001'}, yes: true,
             date: {$date: {$numberLong: '-1'}}, stamp: {$timestamp: {t: 1, i: 2}}, nothing: null,
             bytes: {$binary: {base64: '/wA=', subType: '80'}}, uuid: {$uuid: '00000000-0000-4000-8000-000000000001'},
             regex: {$regularExpression: {pattern: '^a', options: 'i'}}, code: {$code: 'f()'}, symbol: {$symbol: 's'},
             scoped: {$code: 'g()', $scope: {a: 1}}, undefined: {$undefined: true}, min: {$minKey: 1}, max: {$maxKey: 1},
             pointer: {"$dbPointer": {"$ref": "c", "$id": {"$oid": "5f0000000000000000000002"}}},
             'a.b': [[], {}, {$cost: 1}]}""");

    private static final Map<String, MongoClient> CLIENTS = new HashMap<>();
    private static final Map<String, MongoDatabase> DATABASES = new HashMap<>();
    private static final List<String> PROMPTS = new CopyOnWriteArrayList<>();
    private static final Map<String, FaultProxy> PROXIES = new HashMap<>();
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
                                    .config(name, "staging", "read", "insert", "update", "delete"))
                            .append(database.config(
                                    name + "_live", "prod", "read", "insert", "update", "delete", "ddl"));
                });
        session = Sluice.with(config.toString())
                .onElicitation(form -> {
                    PROMPTS.add(form.message());
                    return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                })
                .serve();
    }

    @AfterAll
    static void stop() {
        String traces = session.traces();
        session.close();
        CLIENTS.values().forEach(MongoClient::close);
        PROXIES.values().forEach(FaultProxy::close);
        replicaSet.close();
        assertThat(traces + PROMPTS).doesNotContain("PLANTED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void generatedWritesAreUndoneToTheByte(String name) {
        RandomWrites writes = new RandomWrites(name.length());
        MongoCollection<BsonDocument> items = collection(name, "items");
        int undone = 0;
        for (int round = 0; round < WRITES; round++) {
            String write = writes.write();
            if (write.startsWith("[") || write.contains("drop_collection")) {
                continue;
            }
            List<BsonDocument> documents = writes.documents(writes.upTo(6));
            documents.forEach(document -> document.putAll(EVERY_TYPE));
            items.deleteMany(new BsonDocument());
            items.insertMany(documents);
            List<String> before = bytesOf(items);
            Answer answer = Mongo.call(session, "db_write", name, "items", write);
            List<String> after = bytesOf(items);
            // A write that fails halfway without a transaction names its id too.
            if (!answer.text().contains("undo")) {
                assertThat(after).as(write + answer).isEqualTo(before);
                continue;
            }
            Answer undo = undo(name, idOf(answer));
            assertThat(bytesOf(items)).as(write + answer + undo).isEqualTo(before);
            if (undo.isError()) {
                assertThat(answer.isError()).as(write + undo).isTrue();
            } else if (undone++ % 3 == 0) {
                Answer redo = undo(name, idOf(undo));
                assertThat(bytesOf(items)).as(write + redo).isEqualTo(after);
            }
        }
        assertThat(undone).isGreaterThan(WRITES / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aPersonApprovesTheUndoAndSeesNoSecret(String name) {
        MongoCollection<BsonDocument> users =
                collection(name, "users", "{_id: {b: 1, a: 2}, name: 'ann', password: 'PLANTED'}");
        List<String> before = bytesOf(users);
        String live = name + "_live";
        String id =
                idOf(Mongo.call(session, "db_write_prod", live, "users", "{'op':'delete','filter':{'name':'ann'}}"));
        assertThat(PROMPTS.getLast()).contains("can be undone");

        session.call("db_write_prod", "connection", live, "undo", id).json();

        assertThat(PROMPTS.getLast()).contains("insert 1 document into users", "ann", "***");
        assertThat(bytesOf(users)).isEqualTo(before);
        Mongo.call(session, "db_write_prod", live, "users", "{'op':'drop_collection'}")
                .json();
        assertThat(PROMPTS.getLast().lines().toList().get(2)).contains("cannot be undone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void laterWorkIsNeverOverwritten(String name) {
        MongoCollection<BsonDocument> stock = collection(name, "stock", "{_id: 1, n: 1}", "{_id: 2, n: 1}");
        String id = write(name, "stock", "{'op':'update','filter':{'n':1},'update':{'$set':{'n':2}},'many':true}");
        // Only its type changes.
        stock.updateOne(BsonDocument.parse("{_id: 2}"), List.of(BsonDocument.parse("{$set: {n: 2.0}}")));
        List<String> before = bytesOf(stock);

        assertThat(undo(name, id).refused("rows_changed")).contains("1 document has", "{\"_id\":2}");
        assertThat(bytesOf(stock)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aUniqueIndexIsPassedInOrderUnlessALaterDocumentHoldsTheValue(String name) {
        MongoCollection<BsonDocument> seats =
                collection(name, "seats", "{_id: 1, n: 1}", "{_id: 2, n: 2}", "{_id: 3, n: 3}");
        seats.createIndex(BsonDocument.parse("{n: 1}"), new IndexOptions().unique(true));
        List<String> before = bytesOf(seats);
        String all = "'filter':{'n':{'$gt':0}},'many':true";

        undo(name, write(name, "seats", "{'op':'update'," + all + ",'update':{'$inc':{'n':-1}}}"))
                .json();
        assertThat(bytesOf(seats)).isEqualTo(before);

        String id = write(name, "seats", "{'op':'delete'," + all + "}");
        seats.insertOne(BsonDocument.parse("{_id: 9, n: 1}"));
        assertThat(undo(name, id).refused("rows_changed")).contains("unique index");
        assertThat(seats.countDocuments()).isOne();
        seats.deleteOne(new BsonDocument());
        undo(name, id).json();
        assertThat(bytesOf(seats)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"set", "alone"})
    void aBusyDocumentLosesNoneOfAnotherClientsWrites(String name) {
        MongoCollection<BsonDocument> counters = collection(name, "counters", "{_id: 1, theirs: 0, tags: [1, 2]}");
        CompletableFuture<?> other = CompletableFuture.runAsync(
                () -> {
                    for (int i = 0; i < 300; i++) {
                        counters.updateOne(new BsonDocument(), BsonDocument.parse("{$inc: {theirs: 1}}"));
                    }
                },
                Thread::startVirtualThread);
        do {
            String write = "{'op':'update','filter':{'tags':2},'update':{'$set':{'tags.$':2},'$inc':{'ours':1}}}";
            Answer answer = Mongo.call(session, "db_write", name, "counters", write);
            if (answer.json().has("undo")) {
                assertThat(undo(name, idOf(answer)).code()).isIn("ok", "rows_changed");
            } else {
                assertThat(answer.json("notes")).contains("too often");
            }
        } while (!other.isDone());
        other.join();

        assertThat(counters.find().first().getInt32("theirs").getValue()).isEqualTo(300);
    }

    @Test
    void withoutTransactionsAnUndoThatMeetsLaterWorkHalfwayTakesItsStepsBack() {
        MongoCollection<BsonDocument> tasks = collection("alone", "tasks", "{_id: 1, n: 1}", "{_id: 2, n: 1}");
        String id = write("alone", "tasks", "{'op':'update','filter':{'n':1},'update':{'$set':{'n':2}},'many':true}");
        PROXIES.get("alone")
                .before(
                        "$replaceWith",
                        () -> tasks.updateOne(BsonDocument.parse("{_id: 1}"), BsonDocument.parse("{$set: {n: 3}}")));

        assertThat(undo("alone", id).refused("rows_changed")).contains("{\"_id\":1}");

        assertThat(tasks.find().map(task -> task.getInt32("n").getValue())).containsExactly(3, 2);
    }

    @Test
    void withoutTransactionsAWriteThatLosesItsLinkIsNotGuessedAt() {
        MongoCollection<BsonDocument> jobs = collection("alone", "jobs", "{_id: 1, n: 1}");
        PROXIES.get("alone").cutAfter("findAndModify");
        Answer answer = Mongo.call(
                session, "db_write", "alone", "jobs", "{'op':'update','filter':{'n':1},'update':{'$set':{'n':2}}}");
        answer.refused("outcome_unknown");

        undo("alone", idOf(answer)).refused("outcome_unknown");

        assertThat(jobs.countDocuments(BsonDocument.parse("{n: 2}"))).isOne();
    }

    private static MongoCollection<BsonDocument> collection(String name, String collection, String... documents) {
        MongoCollection<BsonDocument> made = DATABASES.get(name).getCollection(collection, BsonDocument.class);
        for (String document : documents) {
            made.insertOne(BsonDocument.parse(document));
        }
        return made;
    }

    private static List<String> bytesOf(MongoCollection<BsonDocument> collection) {
        return collection
                .find(RawBsonDocument.class)
                .sort(BsonDocument.parse("{_id: 1}"))
                .map(document -> {
                    ByteBuffer buffer = document.getByteBuffer().asNIO();
                    byte[] bytes = new byte[buffer.remaining()];
                    buffer.get(bytes);
                    return HexFormat.of().formatHex(bytes);
                })
                .into(new ArrayList<>());
    }

    private static String write(String name, String collection, String query) {
        Answer answer = Mongo.call(session, "db_write", name, collection, query);
        return answer.json("undo").replace("\"", "");
    }

    private static Answer undo(String name, String id) {
        Answer answer = session.call("db_write", "connection", name, "undo", id);
        assertThat(answer.text()).doesNotContain("PLANTED");
        return answer;
    }

    private static String idOf(Answer answer) {
        assertThat(answer.text()).containsPattern("u\\p{XDigit}{16}");
        return answer.text().replaceAll("(?s).*\\b(u\\p{XDigit}{16})\\b.*", "$1");
    }
}
