package dev.sluice.adapter.document.mongo;

import dev.sluice.domain.document.mongo.Query;
import dev.sluice.domain.document.mongo.Screened;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;

/** Runs one write. What is here cannot run in a transaction on any deployment, so it is counted and checked first. */
final class Writing {
    private final Task task;
    private final Exchange exchange;
    private final BsonString name;

    Writing(Task task) {
        this.task = task;
        this.exchange = task.exchange;
        this.name = new BsonString(task.target.name());
    }

    OptionalLong run(Screened screened) {
        Query query = screened.query();
        return switch (query.op()) {
            case INSERT, UPDATE, DELETE -> OptionalLong.of(new DocumentChange(task, screened).run());
            case AGGREGATE -> OptionalLong.of(new PipelineOutput(task, screened).run());
            case CREATE_INDEX -> createIndex(screened);
            case DROP_INDEX -> dropIndex(query);
            case CREATE_COLLECTION -> {
                if (!new CollectionInfo(exchange).isMissing(task.target)) {
                    throw Code.DATABASE_ERROR.refusal("The collection " + task.target.name() + " exists already.");
                }
                yield define(new BsonDocument("create", name));
            }
            case DROP_COLLECTION -> dropCollection();
            case FIND, COUNT, DISTINCT -> throw Code.WRONG_TOOL.refusal("This changes nothing. Use a query tool.");
        };
    }

    private OptionalLong createIndex(Screened screened) {
        Query query = screened.query();
        task.requireTarget();
        task.tryOut(task.target, List.of(), screened.trial());
        BsonDocument index = task.toBson.document(query.body());
        index.remove("keys");
        index.remove("op");
        index.put("key", task.toBson.document(query.object("keys")));
        index.putIfAbsent("name", new BsonString(usualName(query.object("keys"))));
        if (index.containsKey("expireAfterSeconds")) {
            task.sink.note("The server will delete documents as they expire. max_affected_rows does not count those.");
        }
        return define(new BsonDocument("createIndexes", name).append("indexes", new BsonArray(List.of(index))));
    }

    private OptionalLong dropIndex(Query query) {
        task.requireTarget();
        List<String> names = exchange.indexes(task.target).stream()
                .map(index -> index.getString("name").getValue())
                .toList();
        if (!names.contains(query.text("name"))) {
            throw Code.DATABASE_ERROR.refusal(task.target.name() + " has no index of that name. Its indexes are: "
                    + String.join(", ", names) + ".");
        }
        return define(new BsonDocument("dropIndexes", name).append("index", new BsonString(query.text("name"))));
    }

    /** Counting stops just past the cap, and the refusal then gives the estimate. A view holds no documents. */
    private OptionalLong dropCollection() {
        task.requireTarget();
        CollectionInfo info = new CollectionInfo(exchange);
        long most = task.request.maxAffected();
        BsonDocument limit = new BsonDocument("$limit", new BsonInt64(Math.max(most, most + 1)));
        long documents = info.isView(task.target) ? 0 : exchange.count(task.target, List.of(limit));
        if (documents > most) {
            documents = Math.max(
                    documents,
                    Objects.requireNonNullElse(info.statistics(task.target).documents(), 0L));
        }
        task.request.checkAffected(documents);
        var _ = define(new BsonDocument("drop", name));
        return OptionalLong.of(documents);
    }

    private OptionalLong define(BsonDocument command) {
        if (task.request.dryRun()) {
            task.sink.note(
                    "MongoDB cannot roll this back, so it was checked but not run. The server may still reject it.");
        } else {
            var _ = Lasting.send(task, command, true);
        }
        return OptionalLong.empty();
    }

    /** As the shell and the drivers name an index. */
    private static String usualName(Value.Obj keys) {
        return keys.fields().stream()
                .map(key -> key.name() + "_"
                        + switch (key.value()) {
                            case Value.Num(String direction) -> direction;
                            case Value.Text(String kind) -> kind;
                            default ->
                                throw Code.BAD_ARGUMENT.refusal(
                                        "Each of keys takes 1, -1 or a kind, such as \"text\".");
                        })
                .collect(Collectors.joining("_"));
    }
}
