package dev.sluice.adapter.document.mongo;

import static dev.sluice.adapter.document.mongo.MongoReports.number;
import static dev.sluice.adapter.document.mongo.MongoReports.orRefusal;
import static dev.sluice.adapter.document.mongo.MongoReports.part;
import static dev.sluice.adapter.document.mongo.MongoReports.text;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.health.BlockingTree;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.document.mongo.CollectionSearches;
import dev.sluice.domain.document.mongo.Namespaces;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The operations that run and that the profiler has recorded, as rows for health checks. No value gets into one. */
final class OperationReports {
    private static final int PROFILER_ENTRIES = 500;
    private static final int MOST_RUNNING = 500;
    private static final int MOST_ADVISED = 8;
    /** Their first value is a collection's name. That of any other may be anything, such as the text of {@code $truncated}. */
    private static final Set<String> ON_A_COLLECTION = Set.of(("find aggregate count distinct insert update delete"
                    + " findAndModify create createIndexes dropIndexes collMod drop compact validate mapReduce")
            .split(" "));

    private final MongoExchange exchange;
    private final Supplier<List<String>> databases;
    private @Nullable List<BsonDocument> current;
    private @Nullable List<Value.Obj> profiled;
    private int advised;

    OperationReports(MongoExchange exchange, Supplier<List<String>> databases) {
        this.exchange = exchange;
        this.databases = databases;
    }

    List<Value.Obj> running() {
        return current().stream().map(operation -> described(operation).build()).toList();
    }

    /** One row for each operation at the head of a queue. */
    List<Value.Obj> blocking() {
        Map<BsonValue, List<BsonDocument>> queues = current().stream()
                .filter(OperationReports::waits)
                .collect(Collectors.groupingBy(waiter -> headFor(waiter).get("opid")));
        return queues.values().stream()
                .map(waiters -> described(headFor(waiters.getFirst()))
                        .put("operations_waiting", waiters.size())
                        .put(BlockingTree.LONGEST_WAIT, number(waiters.getFirst(), "secs_running"))
                        .build())
                .toList();
    }

    boolean isProfiling() {
        return databases.get().stream()
                .map(database -> orRefusal(() -> exchange.command(database, BsonDocument.parse("{profile: -1}"))))
                .allMatch(profile -> number(profile, "was") > 0);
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
                    .sorted(Comparator.comparingLong(OperationReports::totalMillis)
                            .reversed())
                    .map(alike -> withAdvice(summary(alike), alike.getFirst()))
                    .toList();
        }
        return profiled;
    }

    /** The oldest first. A change stream or a tailing cursor only waits for data, and is left out. */
    private List<BsonDocument> current() {
        if (current == null) {
            BsonArray covered =
                    new BsonArray(databases.get().stream().map(BsonString::new).toList());
            BsonArray membership = new BsonArray(List.of(
                    BsonDocument.parse("{$arrayElemAt: [{$split: ['$ns', '.']}, 0]}"),
                    new BsonDocument("$literal", covered)));
            BsonDocument wanted = BsonDocument.parse(
                            "{active: true, opid: {$exists: true}, 'cursor.awaitData': {$ne: true}}")
                    .append("$expr", new BsonDocument("$in", membership));
            List<BsonDocument> stages = List.of(
                    BsonDocument.parse("{$currentOp: {allUsers: true}}"),
                    new BsonDocument("$match", wanted),
                    BsonDocument.parse("{$sort: {microsecs_running: -1}}"),
                    new BsonDocument("$limit", new BsonInt32(MOST_RUNNING)));
            current = orRefusal(() -> exchange.database("admin")
                    .aggregate(exchange.session, stages, BsonDocument.class)
                    .maxTime(exchange.millisLeft(), MILLISECONDS)
                    .into(new ArrayList<>()));
        }
        return current;
    }

    /**
     * The server does not say who waits for whom. Reads and writes take locks that do not exclude one another, so the head is
     * the operation that holds an exclusive one, or else the first that has asked for one.
     */
    private BsonDocument headFor(BsonDocument waiter) {
        return current().stream()
                .filter(other -> excludes(other, collectionOf(waiter)))
                .min(Comparator.comparing(OperationReports::waits))
                .orElse(waiter);
    }

    private static boolean excludes(BsonDocument operation, TableName collection) {
        Predicate<String> exclusive =
                scope -> text(part(operation, "locks"), scope).matches("[RW]");
        TableName own = collectionOf(operation);
        return exclusive.test("Global")
                || (exclusive.test("Database") && Objects.equals(own.schema(), collection.schema()))
                || (exclusive.test("Collection") && own.equals(collection));
    }

    private static boolean waits(BsonDocument operation) {
        return BsonBoolean.TRUE.equals(operation.get("waitingForLock"));
    }

    private List<BsonDocument> profileOf(String database) {
        return orRefusal(() -> exchange.collection(new TableName(database, "system.profile"))
                .find(exchange.session)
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
        return outlined(alike.getFirst())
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
    private static Fields described(BsonDocument operation) {
        BsonValue id = operation.get("opid");
        BsonDocument kill = new BsonDocument("op", new BsonString("kill_op")).append("id", id);
        return outlined(operation)
                .put(
                        "session",
                        id instanceof BsonString name ? Value.of(name.getValue()) : Value.of(number(operation, "opid")))
                .put("application", operation.containsKey("appName") ? text(operation, "appName") : null)
                .put("seconds", number(operation, "secs_running"))
                .put("waits_for", waits(operation) ? "a lock" : null)
                .put(Check.FIX, kill.toJson());
    }

    private static Fields outlined(BsonDocument operation) {
        String plan = text(operation, "planSummary").split(" ", 2)[0];
        return Check.about(collectionOf(operation))
                .put(Check.STATEMENT, CommandOutline.of(operation))
                .put("plan", plan.isEmpty() ? null : plan);
    }

    /** Under {@code shop.$cmd} the command names the collection. A time series is closed by its own name, not its buckets'. */
    private static TableName collectionOf(BsonDocument operation) {
        String[] names = text(operation, "ns").split("\\.", 2);
        BsonDocument command = part(operation, "command");
        String name = names.length > 1 ? names[1] : "$cmd";
        if (name.startsWith("$cmd") && !command.isEmpty() && ON_A_COLLECTION.contains(command.getFirstKey())) {
            name = command.get(command.getFirstKey()) instanceof BsonString named ? named.getValue() : name;
        }
        return new TableName(names[0], name.replaceFirst("^system\\.buckets\\.", ""));
    }
}
