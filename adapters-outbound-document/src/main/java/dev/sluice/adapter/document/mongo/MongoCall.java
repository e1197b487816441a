package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.domain.document.mongo.IndexUse;
import dev.sluice.domain.document.mongo.MaskedQuery;
import dev.sluice.domain.document.mongo.MongoOperation;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Nearest;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonString;

/** An approved operation on its way to the server, with what reading and writing both need. */
final class MongoCall {
    private static final int MOST_DATABASES_TRIED = 5;

    final MongoExchange exchange;
    final Approved request;
    final MongoOperation operation;
    final TableName target;
    final ToBson toBson;
    final FromBson fromBson;

    private final Masking masking;
    private final Json json;

    MongoCall(MongoExchange exchange, Approved request, TableName target, Json json) {
        this.exchange = exchange;
        this.request = request;
        this.operation = request.operation(MongoOperation.class);
        this.target = target;
        this.toBson = new ToBson(json);
        this.masking = DerivedKeys.added(request.connection().masking(), request.facts());
        this.fromBson = new FromBson(json, request.maxChars(), masking);
        this.json = json;
    }

    /** Runs the operation, and again whenever a tripwire stops it over keys that turn out not to be masked. */
    <T> T masked(Function<MaskedQuery, T> run) {
        return masked(operation, run);
    }

    <T> T masked(MongoOperation variant, Function<MaskedQuery, T> run) {
        MaskedQuery masked = variant.masked(masking, target.schema());
        while (true) {
            try {
                checkIndexes(masked);
                return run.apply(masked);
            } catch (MongoCommandException error) {
                if (exchange.progress.mayHaveWritten()) {
                    throw error;
                }
                masked = masked.after(error.getErrorCode(), error.getErrorMessage())
                        .orElseThrow(() -> error);
            }
        }
    }

    /** The start of a command on the target. */
    BsonDocument command(String name) {
        return new BsonDocument(name, new BsonString(target.name()));
    }

    boolean masksAnyOf(TableName collection, Value.Obj document) {
        return !new KeyMask(masking, collection, json, _ -> {}).apply(document).equals(document);
    }

    TableName qualified(TableName name) {
        return name.schema() == null ? new TableName(target.schema(), name.name()) : name;
    }

    /** The server answers for a misspelt collection as for an empty one. */
    void requireTarget() {
        if (new CollectionInfo(exchange).isMissing(target)) {
            throw missing(target);
        }
    }

    /** The same goes for one that a pipeline joins. */
    void requireJoined() {
        for (TableName name : operation.needs().tables()) {
            TableName joined = qualified(name);
            if (!joined.equals(target) && new CollectionInfo(exchange).isMissing(joined)) {
                throw missing(joined);
            }
        }
    }

    /** Runs stages for their errors alone. */
    void tryOut(TableName collection, List<BsonDocument> before, List<Value> stages) {
        if (!stages.isEmpty()) {
            var _ = exchange.count(
                    collection,
                    Stream.concat(before.stream(), toBson.documents(stages).stream())
                            .toList());
        }
    }

    /** A misspelt database is as empty too. Only those in which this collection is open are suggested. */
    private Refusal missing(TableName collection) {
        CollectionInfo info = new CollectionInfo(exchange);
        String database = Objects.requireNonNull(collection.schema());
        List<String> databases =
                CollectionInfo.ifAuthorized(info::databaseNames).orElse(List.of(database));
        if (databases.contains(database)) {
            return MongoErrors.noCollection(collection);
        }
        return Nearest.to(database, databases, name -> name).stream()
                .limit(MOST_DATABASES_TRIED)
                .map(name -> new TableName(name, collection.name()))
                .filter(other -> request.connection().tables().permits(other) && !info.isMissing(other))
                .findFirst()
                .map(other -> Code.DATABASE_ERROR.refusal("The server has no database " + database
                        + " that the account can see. Nearest name: " + other.schema() + "."))
                .orElseGet(() -> MongoErrors.noCollection(collection));
    }

    private void checkIndexes(MaskedQuery masked) {
        for (IndexUse use : masked.indexUses()) {
            TableName collection = qualified(use.collection());
            // Unknown indexes make a shape test check more, but would let the other searches check less.
            List<BsonDocument> indexes = use.kind() == IndexUse.Kind.SHAPE
                    ? CollectionInfo.ifAuthorized(() -> exchange.indexes(collection))
                            .orElse(List.of())
                    : exchange.indexes(collection);
            tryOut(
                    collection,
                    List.of(),
                    masked.checkIndexes(
                            use, indexes.stream().map(fromBson::document).toList()));
        }
    }
}
