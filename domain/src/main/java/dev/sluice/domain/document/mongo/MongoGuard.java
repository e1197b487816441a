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
        MongoQuery query = MongoQuery.parse(request.query(), json);
        if (query.op() == Op.KILL_OP) {
            return KillOp.of(query);
        }
        if (request.target() == null) {
            throw Code.BAD_ARGUMENT.refusal("target is required: the collection. db_schema lists them.");
        }
        if (request.schema() != null) {
            Namespaces.database(request.schema());
        }
        TableName target = Namespaces.collection(null, MongoTrees.asText(Value.of(request.target()), "target"));
        MongoOperation operation = new MongoOperation(json, target, query, request.explain());
        if (query.body().get("verbosity") != null
                && (!request.explain() || operation.needs().writes())) {
            throw Code.BAD_ARGUMENT.refusal("verbosity goes with explain: true, on a query that only reads.");
        }
        if (request.tool().writes() && !operation.needs().writes()) {
            throw Code.WRONG_TOOL.refusal("This " + query.op().label() + " changes nothing. Use a query tool.");
        }
        return operation;
    }

    /** The operation whose plan masks a collection's documents, for a call that has no query of its own. */
    public Operation readingAllOf(String collection) {
        return new MongoOperation(json, TableName.of(collection), MongoQuery.parse(null, json), false);
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        if (request.query() == null) {
            return new Redacted(null, request.target());
        }
        try {
            return new Redacted(
                    json.write(AuditOutline.of(MongoQuery.parse(request.query(), json), masking)), request.target());
        } catch (Refusal unreadable) {
            return new Redacted("?", request.target());
        }
    }
}
