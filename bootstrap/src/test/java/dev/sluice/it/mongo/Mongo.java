package dev.sluice.it.mongo;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import java.util.stream.Stream;

/** Shorthand for MongoDB's tests, which write JSON with single quotes. */
final class Mongo {
    private Mongo() {}

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    /** A bare array is a pipeline. */
    static Answer call(Session session, String tool, String connection, String target, String query, Object... more) {
        String text = json(query.startsWith("[") ? "{'op':'aggregate','pipeline':" + query + "}" : query);
        return session.call(
                tool,
                Stream.concat(Stream.of("connection", connection, "target", target, "query", text), Stream.of(more))
                        .toArray());
    }

    static String config(String name, String url, String more, String... access) {
        return "[connections.%s]\nurl = \"%s\"\nenv = \"dev\"\naccess = [\"%s\"]\n%s\n"
                .formatted(name, url, String.join("\", \"", access), json(more));
    }

    /** Starts a replica set of one member. */
    static Server replicaSet() {
        Server server = Backend.MONGODB.start("--replSet", "rs");
        Database admin = server.database("admin");
        admin.execute("{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '" + server.address() + "'}]}}");
        Await.until("a primary", () -> admin.execute("{hello: 1}").contains("\"isWritablePrimary\": true"));
        return server;
    }

    static long count(Database database, String collection, String filter) {
        return Answer.parse(database.execute("{count: '" + collection + "', query: " + filter + "}"))
                .get("n")
                .asLong();
    }

    /** Adds documents with {@code _id} from 0, each with the given fields, which may be expressions. */
    static void generate(Database database, String collection, int count, String fields) {
        database.execute("""
                {aggregate: 1, cursor: {}, pipeline: [{$documents: [{n: {$range: [0, %d]}}]}, {$unwind: '$n'},
                 {$replaceWith: {_id: '$n', %s}}, {$out: '%s'}]}""".formatted(count, fields, collection));
    }
}
