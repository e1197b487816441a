package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.document.mongo.CollectionSearches;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** What the server says of itself and of its operations, as rows for health checks. No address or value gets into one. */
final class MongoReports {
    private static final int NO_REPLICATION = 76;
    private static final int PROFILER_ENTRIES = 500;
    private static final int MOST_ADVISED = 8;
    private static final Set<String> SOUND_STATES = Set.of("PRIMARY", "SECONDARY", "ARBITER");

    private final MongoExchange exchange;

    private final Supplier<List<String>> databases;
    private final Map<String, BsonDocument> asked = new HashMap<>();
    private @Nullable List<BsonDocument> running;
    private @Nullable List<Value.Obj> profiled;
    private int advised;

    MongoReports(MongoExchange exchange, Supplier<List<String>> databases) {

        this.exchange = exchange;
        this.databases = databases;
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

    /** A change stream or a tailing cursor waits for data, and is left out. */
    List<Value.Obj> operations(boolean waiting) {
        if (running == null) {
            List<BsonDocument> stages = List.of(
                    BsonDocument.parse("{$currentOp: {allUsers: true, truncateOps: false}}"),
                    BsonDocument.parse("{$match: {active: true, ns: {$gt: ''}, 'cursor.awaitData': {$ne: true}}}"),
                    BsonDocument.parse("{$sort: {microsecs_running: -1}}"),
                    BsonDocument.parse("{$limit: 200}"));
            running = orRefusal(() -> exchange.database("admin")
                    .aggregate(exchange.session, stages, BsonDocument.class)
                    .maxTime(exchange.millisLeft(), MILLISECONDS)
                    .into(new ArrayList<>()));
        }
        List<String> covered = databases.get();
        return running.stream()
                .filter(operation -> covered.contains(collectionOf(operation).schema()))
                .filter(operation -> BsonBoolean.TRUE.equals(operation.get("waitingForLock")) == waiting)
                .map(MongoReports::operation)
                .toList();
    }

    boolean isProfiling() {
        BsonDocument command = BsonDocument.parse("{profile: -1}");
        return databases.get().stream()
                .allMatch(database -> number(orRefusal(() -> exchange.command(database, command.clone())), "was") > 0);
    }

    List<Value.Obj> profiled() {
        if (profiled == null) {
            profiled = databases.get().stream()
                    .flatMap(database -> profileOf(database).stream())
                    .filter(entry ->
                            !Namespaces.isInternalCollection(collectionOf(entry).name()))
                    .collect(Collectors.groupingBy(entry -> List.of(collectionOf(entry), CommandOutline.of(entry))))
                    .values()
                    .stream()
                    .sorted(Comparator.comparingLong(MongoReports::totalMillis).reversed())
                    .map(alike -> withAdvice(summary(alike), alike.getFirst()))
                    .toList();
        }
        return profiled;
    }

    private List<BsonDocument> profileOf(String database) {
        return orRefusal(() -> exchange.collection(new TableName(database, "system.profile"))
                .find(exchange.session)
                .projection(
                        BsonDocument.parse(
                                "{ns: 1, op: 1, command: 1, originatingCommand: 1, millis: 1, planSummary: 1, docsExamined: 1}"))
                .sort(BsonDocument.parse("{$natural: -1}"))
                .limit(PROFILER_ENTRIES)
                .maxTime(exchange.millisLeft(), MILLISECONDS)
                .into(new ArrayList<>()));
    }

    /** Each piece of advice costs three commands, so only the worst scans get one. */
    private Value.Obj withAdvice(Value.Obj summary, BsonDocument entry) {
        if (!text(entry, "planSummary").equals("COLLSCAN") || advised++ >= MOST_ADVISED) {
            return summary;
        }
        Value command = new JacksonJson()
                .parse(part(entry, entry.containsKey("originatingCommand") ? "originatingCommand" : "command")
                        .toJson());
        // A joined collection may be closed, and a key may be data.
        List<TableSearch> own = CollectionSearches.in(collectionOf(entry), command).stream()
                .limit(1)
                .filter(search -> search.candidates().stream()
                        .flatMap(List::stream)
                        .allMatch(key -> CommandOutline.isPlain(key.column())))
                .toList();
        return Trees.with(
                summary,
                IndexAdvice.KEY,
                orRefusal(() -> new MongoIndexAdvisor(exchange).advise(own, true))
                        .orElse(null));
    }

    private static long totalMillis(List<BsonDocument> entries) {
        return entries.stream().mapToLong(entry -> number(entry, "millis")).sum();
    }

    private static Value.Obj summary(List<BsonDocument> alike) {
        long total = totalMillis(alike);
        return described(alike.getFirst())
                .put("calls", alike.size())
                .put("total_ms", total)
                .put("mean_ms", total / alike.size())
                .put(
                        "documents_examined",
                        alike.stream()
                                .mapToLong(entry -> number(entry, "docsExamined"))
                                .sum())
                .build();
    }

    /** Behind a router an id is a text, which starts with its shard's name. */
    private static Value.Obj operation(BsonDocument operation) {
        BsonValue id = operation.get("opid");
        BsonDocument kill = new BsonDocument("op", new BsonString("kill_op")).append("id", id);
        return described(operation)
                .put(
                        "session",
                        id instanceof BsonString name ? Value.of(name.getValue()) : Value.of(number(operation, "opid")))
                .put("application", operation.containsKey("appName") ? text(operation, "appName") : null)
                .put("seconds", number(operation, "secs_running"))
                .put(Check.FIX, kill.toJson())
                .build();
    }

    private static Fields described(BsonDocument operation) {
        String plan = text(operation, "planSummary").split(" ", 2)[0];
        return Check.about(collectionOf(operation))
                .put(Check.STATEMENT, CommandOutline.of(operation))
                .put("plan", plan.isEmpty() ? null : plan);
    }

    /** Under {@code shop.$cmd}, the command's first value names the collection. */
    private static TableName collectionOf(BsonDocument operation) {
        String[] names = text(operation, "ns").split("\\.", 2);
        BsonDocument command = part(operation, "command");
        String name = names.length > 1 ? names[1] : "$cmd";
        boolean inCommand = name.startsWith("$cmd") && !command.isEmpty() && command.isString(command.getFirstKey());
        return new TableName(names[0], inCommand ? text(command, command.getFirstKey()) : name);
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
