package dev.sluice.it.health;

import static dev.sluice.it.health.Patient.SECRET;
import static dev.sluice.it.health.Patient.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** On a replica set of its own. */
class MongoHealthIT {
    @Test
    void eachTroubleIsFound() throws IOException {
        try (Server server = Backend.MONGODB.start("--replSet", "set", "--maxConns", "60");
                Server second = Backend.MONGODB.start("--replSet", "set")) {
            Database admin = server.database("admin");
            String first = "{_id: 0, host: '" + server.address() + "'}";
            admin.execute("{replSetInitiate: {_id: 'set', members: [" + first + "]}}");
            Await.until("a primary", () -> admin.execute("{hello: 1}").contains("\"isWritablePrimary\": true"));
            admin.execute(
                    "{replSetReconfig: {_id: 'set', version: 9, settings: {heartbeatIntervalMillis: 200}, members: ["
                            + first + ", {_id: 1, host: '" + second.address() + "', priority: 0, votes: 0}]}}");
            Await.until(
                    "both members",
                    () -> admin.execute("{replSetGetStatus: 1}")
                            .matches("(?s).*\"stateStr\": \"PRIMARY.*\"stateStr\": \"SECONDARY.*"));
            Database database = server.newDatabase();
            database.execute(
                    "{insert: 'users', documents: [{_id: 1, name: 'a', n: 1}]}",
                    "{insert: 'vault', documents: [{_id: 1}]}",
                    "{create: 'window', viewOn: 'vault', pipeline: []}",
                    "{createIndexes: 'users', indexes: [{key: {name: 1}, name: 'one', unique: true, sparse: true},"
                            + " {key: {name: 1, n: 1}, name: 'two'}, {key: {n: 1}, name: 'ttl', expireAfterSeconds: 9}]}");
            try (Patient patient = new Patient(database)) {
                patient.assertHealthy("slow_operation");
                database.execute("{profile: 1, slowms: 900}");
                operations(database, patient);
                indexes(database, patient);
                cache(database, patient);
                lag(database, second, patient);
                connections(server, patient);
                second.kill();
                assertThat(patient.finding("", "member_down").toString())
                        .contains("\"member\":1")
                        .doesNotContain("127.0.0.1");
            }
        }
    }

    private static void operations(Database database, Patient patient) {
        try (MongoClient client = MongoClients.create(database.url() + "?directConnection=true");
                ClientSession open = client.startSession()) {
            open.startTransaction();
            client.getDatabase(database.name()).getCollection("users").insertOne(open, new Document("name", SECRET));
            var waiting = inBackground(database, "{collMod: 'users', validator: {name: {$ne: '" + SECRET + "'}}}");
            var finds = Stream.of("vault", "notes")
                    .map(name -> {
                        database.execute("{insert: '" + name + "', documents: [{_id: 2}]}");
                        return inBackground(
                                database,
                                "{find: '" + name + "', filter: {_id: {$gt: 0}, '" + SECRET
                                        + "': null, $where: 'sleep(1100) || \"" + SECRET + "\" != 0'}}");
                    })
                    .toList();
            Await.until(
                    "a find", () -> patient.ask("all", "activity").toString().contains("$where"));
            patient.assertFoundFrom("long_operation", 0, 60);
            var insert = inBackground(database, "{insert: 'users', documents: [{_id: 9}]}");
            Await.until(
                    "a queue",
                    () -> patient.finding("", "blocking")
                                    .at("/measured/operations_waiting")
                                    .asInt()
                            == 2);
            JsonNode finding = patient.finding("activity", "blocking");
            assertThat(finding.at("/measured/table").asString()).isEqualTo("users");
            patient.assertNothingLeaks();
            finds.forEach(CompletableFuture::join);

            JsonNode kill = Answer.parse(finding.get("fix").asString());
            assertThat(kill.get("op").asString()).isEqualTo("kill_op");
            database.server().database("admin").execute("{killOp: 1, op: " + kill.get("id") + "}");
            assertThatThrownBy(waiting::join).hasMessageContaining("nterrupted");
            insert.join();
        }
        assertThat(patient.findings("slow", "slow_operation").toString())
                .contains("find {_id: {$gt: ?}, ?: ?, $where: ?}");
        database.execute("{profile: 2}", "{find: 'window', filter: {vault_code: 1}}", "{profile: 1}");
        assertThat(patient.ask("all", "slow").toString()).contains("vault_code");
        patient.assertNothingLeaks();
    }

    /** With eviction put off, the cache is shrunk to what it holds. */
    private static void cache(Database database, Patient patient) {
        Database admin = database.server().database("admin");
        String configure = "{setParameter: 1, wiredTigerEngineRuntimeConfig: '%s'}";
        admin.execute(configure.formatted("eviction_target=98,eviction_trigger=99,eviction_dirty_target=97,"
                + "eviction_dirty_trigger=98,eviction_updates_target=97,eviction_updates_trigger=98"));
        // A checkpoint may clean the pages at any moment.
        Await.until("a full and dirty cache", () -> {
            database.execute("{insert: 'large', documents: [{text: '" + "x".repeat(4_000_000) + "'}]}");
            long held = Answer.parse(admin.execute("{serverStatus: 1}"))
                    .at("/wiredTiger/cache/bytes currently in the cache")
                    .asLong();
            admin.execute(configure.formatted("cache_size=" + held * 100 / 96));
            List<String> found = patient.ask("all", "").get("findings").findValuesAsString("check");
            admin.execute(configure.formatted("cache_size=256M"));
            return found.containsAll(List.of("cache_full", "cache_dirty"));
        });
    }

    /** The secondary stops applying, and a client moves the set's clock on before it writes. */
    private static void lag(Database database, Server second, Patient patient) {
        second.database("admin").execute("{fsync: 1, lock: true}");
        try (MongoClient client = MongoClients.create(database.url() + "?directConnection=true");
                ClientSession session = client.startSession()) {
            var notes = client.getDatabase(database.name()).getCollection("notes");
            notes.insertOne(session, new Document());
            BsonDocument time = session.getClusterTime().clone();
            time.put(
                    "clusterTime",
                    new BsonTimestamp(time.getTimestamp("clusterTime").getTime() + 100, 1));
            session.advanceClusterTime(time);
            notes.insertOne(session, new Document());
        }
        assertThat(patient.finding("", "replication_lag").at("/measured/member").asInt())
                .isEqualTo(1);
    }

    private static void indexes(Database database, Patient patient) {
        database.execute(
                "{createIndexes: 'vault', indexes: [{key: {a: 1}, name: 'a'}, {key: {a: 1, b: -1}, name: 'ab'}]}",
                "{insert: 'vault', documents: [" + "{a: 1},".repeat(10_000) + "{a: 2}]}",
                "{find: 'vault', filter: {a: 2}, hint: 'ab'}");
        for (String check : List.of("duplicate_index", "unused_index")) {
            assertThat(patient.findings("indexes", check))
                    .extracting(finding ->
                            Answer.parse(finding.get("fix").asString()).toString())
                    .containsExactly("{\"op\":\"drop_index\",\"name\":\"a\"}");
        }
        assertThat(patient.ask("all", "space")
                        .at("/largest_collections/0/table")
                        .asString())
                .isEqualTo("vault");
        patient.assertNothingLeaks();
    }

    private static void connections(Server server, Patient patient) throws IOException {
        List<Socket> held = new ArrayList<>();
        while (held.size() < 60 && patient.findings("", "connections").isEmpty()) {
            for (int i = 0; i < 5; i++) {
                held.add(new Socket(server.host(), server.port()));
            }
        }
        assertThat(patient.finding("", "connections").at("/measured/limit").asInt())
                .isEqualTo(60);
        for (Socket socket : held) {
            socket.close();
        }
    }
}
