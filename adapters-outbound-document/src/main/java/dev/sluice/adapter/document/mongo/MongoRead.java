package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ExplainVerbosity;
import com.mongodb.client.AggregateIterable;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.document.mongo.MongoQuery;
import dev.sluice.domain.document.mongo.Op;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/** Runs one read. MongoDB has no read-only mode, so this class has no way to send anything else. */
final class MongoRead {
    private static final int MOST_SORTED_WHOLE = 1_000;

    private final MongoCall call;
    private final MongoExchange exchange;
    private final Sink sink;
    private final PageStart start;
    private final Json json;

    /** The items given to the sink. A run that follows a tripwire continues after them. */
    private long taken;

    /** How many items at the start earlier pages have shown. The sink checks them. */
    private long reread;

    private boolean moreFollow;
    private Value lastId = Value.NULL;

    MongoRead(MongoCall call, Sink sink, PageStart start, Json json) {
        this.start = start;
        this.json = json;
        this.call = call;
        this.exchange = call.exchange;
        this.sink = sink;
    }

    /** Whether it can be sent without the page's limit, which would make ties fall differently for each page. */
    static boolean sortsAlikeForEachPage(MongoQuery query) {
        return query.sortsGroups() || query.number("limit", Long.MAX_VALUE) <= MOST_SORTED_WHOLE;
    }

    boolean hasBegun() {
        return taken > 0;
    }

    /** Returns how many items it gave the sink. */
    long run(MaskedQuery masked) {
        return exchange.within(masked.query().number("maxTimeMS", 0), () -> read(masked));
    }

    private long read(MaskedQuery masked) {
        MongoQuery query = masked.query();
        if (masked.output().isPresent()) {
            throw notARead();
        }
        if (call.operation.explain()) {
            call.requireTarget();
            call.requireJoined();
            MongoIndexAdvisor.answer(call, explain(query), sink);
            return 0;
        }
        if (taken == 0) {
            expectEarlierItems(query);
        }
        long found = switch (query.op()) {
            case FIND ->
                position() < query.number("limit", Long.MAX_VALUE)
                        ? documents(collection -> find(collection, query))
                        : nothingLeft();
            case AGGREGATE -> documents(collection -> aggregate(collection, query));
            case COUNT -> count(query);
            case DISTINCT -> distinct(masked);
            case INSERT, UPDATE, DELETE, CREATE_INDEX, DROP_INDEX, CREATE_COLLECTION, DROP_COLLECTION, KILL_OP ->
                throw notARead();
        };
        if (found == 0) {
            call.requireTarget();
        }
        if (call.request.position() == null) {
            call.requireJoined();
        }
        if (moreFollow && start.byId()) {
            sink.resumeAt(start.past(taken - reread, sink.mask(lastId), json));
        }
        if (moreFollow && query.isRandom()) {
            sink.note("$sample draws again for each page, which makes next_cursor stale. To see more of one draw, raise"
                    + " limit or project fewer fields.");
        }
        return taken;
    }

    /** The last few of one draw could be those of another by chance. */
    private void expectEarlierItems(MongoQuery query) {
        long shown = start.skip();
        if (query.op() == Op.DISTINCT || query.isRandom()) {
            sink.rereadAll(shown);
            reread = shown;
        } else {
            reread = sink.rereadLast(shown);
        }
    }

    private long position() {
        return start.skip() - reread + taken;
    }

    /** One more than the sink takes, which is how it learns that more follow. */
    private int wanted() {
        return (int) Math.min(Integer.MAX_VALUE - 1, reread + call.request.limit() - taken + 1);
    }

    private long nothingLeft() {
        sink.beginList("documents");
        return 0;
    }

    private long documents(Function<MongoCollection<StreamingCodec>, MongoIterable<StreamingCodec>> query) {
        sink.beginList("documents");
        exchange.stream(call.target, query, reader -> offer(call.fromBson.read(reader)));
        return taken;
    }

    private boolean offer(Value item) {
        if (!sink.add(item)) {
            moreFollow = true;
            return false;
        }
        if (taken >= reread && call.fromBson.ranShort()) {
            sink.note("A document has too many values to read whole. Ask for a part of it with a projection.");
        }
        if (start.byId() && item instanceof Value.Obj document) {
            lastId = Objects.requireNonNullElse(document.get("_id"), Value.of(Value.CUT));
        }
        taken++;
        return true;
    }

    private <T> FindIterable<T> find(MongoCollection<T> collection, MongoQuery query) {
        long skip = query.number("skip", 0) + position();
        if (skip > Integer.MAX_VALUE) {
            throw Code.BAD_ARGUMENT.refusal("This page lies too far in. Filter on _id or on the sort key instead.");
        }
        long left = query.number("limit", Long.MAX_VALUE) - position();
        int batch = (int) Math.min(wanted(), left);
        boolean ties = sortsAlikeForEachPage(query) && !query.keysThatMayTie().isEmpty();
        BsonDocument projection = call.toBson.document(query.object("projection"));
        BsonDocument sort = call.toBson.document(query.object("sort"));
        return collection
                .find(exchange.session, start.narrow(filter(query), call.toBson))
                .projection(projection.isEmpty() ? null : projection)
                .sort(sort.isEmpty() ? null : sort)
                .hint(query.object("hint").fields().isEmpty() ? null : call.toBson.document(query.object("hint")))
                .collation(collation(query))
                .allowDiskUse(query.allowsDiskUse())
                .skip((int) skip)
                .limit(ties ? (int) left : batch)
                .batchSize(batch + 1)
                .maxTime(exchange.millisLeft(), MILLISECONDS);
    }

    private <T> AggregateIterable<T> aggregate(MongoCollection<T> collection, MongoQuery query) {
        List<BsonDocument> stages = new ArrayList<>(call.toBson.documents(query.list("pipeline")));
        if (position() > 0) {
            stages.add(new BsonDocument("$skip", new BsonInt64(position())));
        }
        if (!sortsAlikeForEachPage(query)) {
            stages.add(new BsonDocument("$limit", new BsonInt64(wanted())));
        }
        // With room to spare in the batch, the server closes the cursor itself.
        return collection
                .aggregate(exchange.session, stages)
                .collation(collation(query))
                .allowDiskUse(query.allowsDiskUse())
                .batchSize(wanted() + 1)
                .maxTime(exchange.millisLeft(), MILLISECONDS);
    }

    private long count(MongoQuery query) {
        long count = exchange.count(call.target, List.of(new BsonDocument("$match", filter(query))), collation(query));
        sink.put("count", Value.of(count));
        return count;
    }

    private long distinct(MaskedQuery masked) {
        MongoQuery query = masked.query();
        AtomicLong seen = new AtomicLong();
        AtomicBoolean room = new AtomicBoolean(true);
        long first = position();
        sink.beginList("values");
        exchange.stream(
                call.target,
                collection -> collection
                        .distinct(exchange.session, query.text("field"), filter(query), StreamingCodec.class)
                        .collation(collation(query))
                        .maxTime(exchange.millisLeft(), MILLISECONDS),
                reader -> {
                    Value value = call.fromBson.read(reader);
                    if (call.fromBson.lostParts()) {
                        throw Code.TOO_LARGE.refusal("A value is too large to list. Name a field inside it.");
                    }
                    masked.checkDistinct(value);
                    if (seen.getAndIncrement() >= first && room.get()) {
                        room.set(offer(value));
                    }
                    return true;
                });
        return seen.get();
    }

    /** Only the planner's verbosity leaves the query unrun. */
    private Value explain(MongoQuery query) {
        ExplainVerbosity verbosity =
                query.wantsExecutionStats() ? ExplainVerbosity.EXECUTION_STATS : ExplainVerbosity.QUERY_PLANNER;
        MongoCollection<BsonDocument> collection = exchange.collection(call.target);

        return switch (query.op()) {
            case FIND -> MongoPlans.from(call, find(collection, query).explain(BsonDocument.class, verbosity));
            case AGGREGATE ->
                MongoPlans.from(call, aggregate(collection, query).explain(BsonDocument.class, verbosity));
            case COUNT -> explain(call.command("count"), query);
            case DISTINCT ->
                explain(call.command("distinct").append("key", new BsonString(query.text("field"))), query);
            case INSERT, UPDATE, DELETE, CREATE_INDEX, DROP_INDEX, CREATE_COLLECTION, DROP_COLLECTION, KILL_OP ->
                throw notARead();
        };
    }

    private Value explain(BsonDocument command, MongoQuery query) {
        Collation collation = collation(query);
        if (collation != null) {
            command.put("collation", collation.asDocument());
        }
        return MongoPlans.of(call, command.append("query", filter(query)), query.wantsExecutionStats());
    }

    private BsonDocument filter(MongoQuery query) {
        return call.toBson.document(query.object("filter"));
    }

    private @Nullable Collation collation(MongoQuery query) {
        BsonDocument options = call.toBson.document(query.object("collation"));
        return options.isEmpty()
                ? null
                : Collation.builder()
                        .locale(options.getString("locale").getValue())
                        .collationStrength(
                                options.get("strength") instanceof BsonInt32 strength
                                        ? CollationStrength.fromInt(strength.getValue())
                                        : null)
                        .caseLevel(options.get("caseLevel") instanceof BsonBoolean flag ? flag.getValue() : null)
                        .numericOrdering(
                                options.get("numericOrdering") instanceof BsonBoolean flag ? flag.getValue() : null)
                        .build();
    }

    private static Refusal notARead() {
        return Code.STATEMENT_REFUSED.refusal("This operation writes, and cannot run on the read path.");
    }
}
