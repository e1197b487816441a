package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.bson.BsonArray;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;

/** What the server says of itself , as rows for health checks. No address gets into one. */
final class MongoReports {
    private static final int NO_REPLICATION = 76;

    private static final Set<String> SOUND_STATES = Set.of("PRIMARY", "SECONDARY", "ARBITER");

    private final MongoExchange exchange;

    private final Map<String, BsonDocument> asked = new HashMap<>();

    MongoReports(MongoExchange exchange) {
        this.exchange = exchange;
    }

    /** The server's objection becomes a refusal, which ends one check and not the call. */
    static <T> T orRefusal(Supplier<T> question) {
        try {
            return question.get();
        } catch (MongoNotPrimaryException | MongoNodeIsRecoveringException lost) {
            throw lost;
        } catch (MongoCommandException error) {
            throw MongoErrors.fromServer(error.getErrorCode(), error.getErrorMessage());
        }
    }

    /** Zero where there is none. */
    static long number(BsonDocument document, String key) {
        return Objects.requireNonNullElse(CollectionInfo.number(document, key), 0L);
    }

    static BsonDocument part(BsonDocument document, String key) {
        return document.get(key) instanceof BsonDocument part ? part : new BsonDocument();
    }

    static String text(BsonDocument document, String key) {
        return document.get(key) instanceof BsonString text ? text.getValue() : "";
    }

    List<Value.Obj> connections() {
        BsonDocument counts = part(ask("serverStatus"), "connections");
        return List.of(Check.share(number(counts, "current"), number(counts, "current") + number(counts, "available")));
    }

    List<Value.Obj> cache(String counter) {
        BsonDocument cache = part(part(ask("serverStatus"), "wiredTiger"), "cache");
        if (!cache.containsKey(counter)) {
            throw Code.DATABASE_ERROR.refusal("The server reports no cache.");
        }
        return List.of(Check.share(number(cache, counter), number(cache, "maximum bytes configured")));
    }

    /** A member that is delayed on purpose is not behind. */
    List<Value.Obj> members(boolean sound) {
        List<BsonDocument> members = documents(ask("replSetGetStatus"), "members");
        long latest =
                members.stream().mapToLong(MongoReports::appliedSeconds).max().orElse(0);
        return members.stream()
                .filter(member -> SOUND_STATES.contains(text(member, "stateStr")) == sound)
                .map(member -> new Fields()
                        .put("member", number(member, "_id"))
                        .put("state", text(member, "stateStr"))
                        .put(
                                "seconds_behind",
                                text(member, "stateStr").equals("SECONDARY")
                                        ? Value.of(Math.max(0, latest - appliedSeconds(member) - delayOf(member)))
                                        : null)
                        .build())
                .toList();
    }

    private long delayOf(BsonDocument member) {
        return documents(part(ask("replSetGetConfig"), "config"), "members").stream()
                .filter(configured -> number(configured, "_id") == number(member, "_id"))
                .mapToLong(configured -> number(configured, "secondaryDelaySecs") + number(configured, "slaveDelay"))
                .sum();
    }

    private static long appliedSeconds(BsonDocument member) {
        return member.get("optimeDate") instanceof BsonDateTime time ? time.getValue() / 1_000 : 0;
    }

    private static List<BsonDocument> documents(BsonDocument document, String key) {
        return document.getArray(key, new BsonArray()).stream()
                .map(BsonValue::asDocument)
                .toList();
    }

    private BsonDocument ask(String command) {
        return asked.computeIfAbsent(
                command,
                _ -> orRefusal(() -> {
                    try {
                        return exchange.command("admin", new BsonDocument(command, new BsonInt32(1)));
                    } catch (MongoCommandException error) {
                        if (error.getErrorCode() == NO_REPLICATION) {
                            return new BsonDocument();
                        }
                        throw error;
                    }
                }));
    }
}
