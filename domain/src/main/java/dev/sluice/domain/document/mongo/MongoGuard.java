package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;

/** Judges MongoDB operations. What it cannot classify, it refuses. */
public final class MongoGuard implements Guard {
    private final Json json;

    public MongoGuard(Json json) {
        this.json = json;
    }

    @Override
    public Operation judge(Request request) {
        if (!request.params().isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal("MongoDB takes no params. Put the values in query, as Extended JSON.");
        }
        QueryReading.Written written = QueryReading.read(request.query());
        MongoQuery query = written.query();
        if (query.op() == Op.KILL_OP) {
            return KillOp.of(query);
        }
        String collection = collection(request, written);
        if (written.explain() && request.tool().writes()) {
            throw Code.WRONG_TOOL.refusal("explain() changes nothing. Use a query tool, or dry_run in its place.");
        }
        boolean explain = request.reading().explain() || written.explain();
        if (request.schema() != null) {
            Namespaces.database(request.schema());
        }
        TableName target = Namespaces.collection(null, MongoTrees.asText(Value.of(collection), "target"));
        MongoOperation operation = new MongoOperation(json, target, query, explain);
        if (query.body().get("verbosity") != null
                && (!explain || operation.needs().writes())) {
            throw Code.BAD_ARGUMENT.refusal("verbosity goes with explain: true, on a query that only reads.");
        }
        if (query.body().get("maxTimeMS") != null && operation.needs().writes()) {
            throw Code.BAD_ARGUMENT.refusal("maxTimeMS goes on a query that only reads. Leave it out.");
        }
        if (request.tool().writes() && !operation.needs().writes()) {
            throw Code.WRONG_TOOL.refusal("This " + query.op().label() + " changes nothing. Use a query tool.");
        }
        return operation;
    }

    private static String collection(Request request, QueryReading.Written written) {
        String named = written.collection() == null ? request.target() : written.collection();
        if (named == null) {
            throw Code.BAD_ARGUMENT.refusal("target is required: the collection. db_schema lists them.");
        }
        if (request.target() != null && !named.equals(request.target())) {
            throw Code.BAD_ARGUMENT.refusal("query and target name different collections. Leave target out.");
        }
        return named;
    }

    /** The operation whose plan masks a collection's documents, for a call that has no query of its own. */
    public Operation readingAllOf(String collection) {
        return new MongoOperation(
                json, TableName.of(collection), QueryReading.read(null).query(), false);
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        if (request.query() == null) {
            return new Redacted(null, request.target());
        }
        try {
            QueryReading.Written written = QueryReading.read(request.query());
            return new Redacted(
                    json.write(AuditOutline.of(written.query(), masking)),
                    request.target() == null ? written.collection() : request.target());
        } catch (Refusal unreadable) {
            return new Redacted("?", request.target());
        }
    }
}
