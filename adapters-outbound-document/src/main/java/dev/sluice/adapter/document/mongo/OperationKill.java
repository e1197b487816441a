package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.SessionEnding;
import dev.sluice.application.port.out.ServerSession;
import dev.sluice.application.port.out.ServerSession.Home;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.document.mongo.KillOp;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;

/** {@code kill_op}. It looks and acts on the primary, since an id means another operation on each member. */
final class OperationKill {
    private final MongoExchange exchange;
    private final Approved request;
    private final SessionEnd end;
    private final Json json;

    OperationKill(MongoExchange exchange, Approved request, Json json) {
        this.exchange = exchange;
        this.request = request;
        this.end = request.operation(KillOp.class).end();
        this.json = json;
        exchange.usePrimary();
    }

    static boolean isAskedBy(Approved request) {
        return request.operation(Operation.class) instanceof KillOp;
    }

    Preview preview() {
        return find().preview(request);
    }

    OptionalLong apply(Sink sink) {
        find().confirm(request);
        exchange.progress.beginLastingChange();
        try {
            var _ = exchange.command("admin", new BsonDocument("killOp", new BsonInt32(1)).append("op", id()));
        } catch (MongoCommandException error) {
            if (NonTransactionalWrite.wasRejected(error.getErrorCode())) {
                exchange.progress.changedNothing();
            }
            throw error;
        }
        sink.note("It stops at its next safe point. A write outside a transaction keeps what it has changed by then.");
        return OptionalLong.of(1);
    }

    private SessionEnding find() {
        List<BsonValue> found = CollectionInfo.ifAuthorized(() -> running(true)).orElseGet(() -> running(false));
        return SessionEnding.of(
                end,
                found.stream().findFirst().map(op -> describe(op.asDocument())),
                "the inprog action on the cluster");
    }

    private List<BsonValue> running(boolean ofAllUsers) {
        BsonArray pipeline = new BsonArray(List.of(
                new BsonDocument("$currentOp", new BsonDocument("allUsers", BsonBoolean.valueOf(ofAllUsers))),
                new BsonDocument("$match", new BsonDocument("opid", id()))));
        BsonDocument command = new BsonDocument("aggregate", new BsonInt32(1))
                .append("pipeline", pipeline)
                .append("cursor", new BsonDocument());
        return exchange.command("admin", command).getDocument("cursor").getArray("firstBatch");
    }

    private BsonValue id() {
        return end.id().contains(":") ? new BsonString(end.id()) : new BsonInt64(Long.parseLong(end.id()));
    }

    private ServerSession describe(BsonDocument listed) {
        ConnectionSpec connection = request.connection();
        Value op = new FromBson(json, connection.limits().maxChars(), connection.masking()).document(listed);
        String namespace = text(op, "ns");
        String client = text(op, "client") + text(op, "client_s");
        String inUrl = connection.endpoint().database();
        Home home = client.isEmpty() || namespace.startsWith("local.") || namespace.startsWith("config.")
                ? Home.SERVER
                : Home.of(usersOnly(namespace.split("\\.", 2)[0]), usersOnly(inUrl), connection);
        return new ServerSession(
                String.join(" ", text(op, "host"), text(op, "desc"), client),
                home,
                Trees.items(op, "effectiveUsers").stream()
                        .map(user -> text(user, "user"))
                        .findFirst()
                        .orElse(null),
                text(op, "appName") + " " + client,
                null,
                null,
                new ServerSession.Activity(
                        true,
                        text(op, "waitingForLock").equals("true") ? "waiting for a lock" : "running",
                        listed.get("secs_running") instanceof BsonNumber seconds ? seconds.longValue() : null,
                        namespace + " " + CommandOutline.of(listed),
                        ""));
    }

    /** A command on {@code admin} can act on any database. */
    private static String usersOnly(String database) {
        return Namespaces.isInternalDatabase(database) ? "" : database;
    }

    private static String text(Value op, String key) {
        return Objects.requireNonNullElse(Trees.text(op, key), "");
    }
}
