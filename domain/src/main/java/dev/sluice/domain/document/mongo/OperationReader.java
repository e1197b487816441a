package dev.sluice.domain.document.mongo;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;

/** One pass over a query: it gathers what the query needs, and gives it the form in which it is sent. */
final class OperationReader {
    private final Walk walk;
    private final Expressions expressions;
    private final List<Value> trial = new ArrayList<>();

    OperationReader(Walk walk) {
        this.walk = walk;
        this.expressions = new Expressions(walk);
    }

    /** Stages that spring a write's tripwires without writing, so that none can stop it halfway. Mostly none. */
    List<Value> trial() {
        return trial;
    }

    MongoQuery read(MongoQuery query) {
        query.op().permissions().forEach(permission -> walk.require(walk.source, permission));
        return switch (query.op()) {
            case FIND -> find(query);
            case AGGREGATE ->
                query.with(
                        "pipeline",
                        PageOrder.settled(new Stages(walk, expressions)
                                .read(query.body().get("pipeline"))
                                .items()));
            case COUNT, DELETE -> filtered(query, new Filters(walk, expressions, false));
            case DISTINCT -> distinct(query);
            case UPDATE -> update(query);
            case CREATE_INDEX -> index(query);
            case INSERT -> {
                if (query.list("documents").isEmpty()) {
                    throw Code.BAD_ARGUMENT.refusal("documents is empty. Give at least one.");
                }
                yield query;
            }
            case DROP_INDEX -> {
                if (query.text("name").equals("*")) {
                    throw Code.STATEMENT_REFUSED.refusal("drop_index drops one index. db_schema lists their names.");
                }
                yield query;
            }
            case CREATE_COLLECTION, DROP_COLLECTION, KILL_OP -> query;
        };
    }

    private static MongoQuery filtered(MongoQuery query, Filters filters) {
        return query.with("filter", filters.read(query.object("filter")));
    }

    private MongoQuery find(MongoQuery query) {
        Filters filters = new Filters(walk, expressions, true);
        Value.Obj filter = filters.read(query.object("filter"));
        walk.checkSort(query.object("sort"));
        // A hint puts the documents in its index's order.
        walk.checkSort(query.object("hint"));
        Value projection =
                new Projections(walk, expressions, filters, false).read(query.object("projection"), "projection");
        walk.pseudonyms = walk.pseudonyms.at(walk.pseudonyms.places().after("$project", query.object("projection")));
        return query.with("filter", Filters.allOf(filter, walk.takeChecks())).with("projection", projection);
    }

    /** The values come back to be checked, which leaves the server free to read them from an index. */
    private MongoQuery distinct(MongoQuery query) {
        FieldPath field = FieldPath.of(query.text("field"));
        walk.fields.requireOpenAbove(field, MaskedQuery.LISTED);
        if (walk.fields.masks(field, Column.Kind.BOOLEAN) && !walk.pseudonyms.has(field)) {
            throw walk.fields.refusal(field, MaskedQuery.LISTED);
        }
        return filtered(query, new Filters(walk, expressions, true));
    }

    private MongoQuery update(MongoQuery query) {
        if (query.flag("upsert")) {
            walk.require(walk.source, Permission.INSERT);
        }
        Filters filters = new Filters(walk, expressions, false);
        MongoQuery read = filtered(query, filters);
        List<Value> stages = List.of();
        if (query.body().get("update") instanceof Value.Arr pipeline) {
            stages = new Stages(walk, expressions).ofUpdate(pipeline).items();
            read = read.with("update", new Value.Arr(stages));
        } else {
            new Updates(walk, filters)
                    .check(
                            MongoTrees.asObject(query.body().get("update"), "update"),
                            query.body().get("arrayFilters") == null ? List.of() : query.list("arrayFilters"));
        }
        if (walk.tripwires.anySet()) {
            walk.takeChecks().forEach(check -> trial.add(Trees.object("$match", check)));
            trial.addAll(stages);
            // The server would skip computing fields that nothing reads.
            trial.add(Trees.object(
                    "$match", Trees.object("$expr", Trees.object("$bsonSize", FieldPath.ROOT.reference()))));
        }
        return read;
    }

    /**
     * Documents come back in the order of the index that found them. No filter reaches an index through a masked field,
     * so one may lead an index, but not follow another key or lie inside one.
     */
    private MongoQuery index(MongoQuery query) {
        boolean expires = query.body().get("expireAfterSeconds") != null;
        if (expires) {
            walk.require(walk.source, Permission.DELETE);
        }
        List<Value.Field> keys = query.object("keys").fields();
        if (keys.isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal("keys is empty. Give at least one, such as {\"email\":1}.");
        }
        for (int i = 0; i < keys.size(); i++) {
            FieldPath path = FieldPath.of(keys.get(i).name());
            boolean leadingMasked = i == 0 && walk.fields.masks(path) && !expires;
            boolean wildcard = keys.get(i).name().endsWith("$**");
            if (i > 0 || !(leadingMasked || wildcard)) {
                walk.check(
                        wildcard ? path.parent() : path,
                        expires ? "what an expiry goes by" : "an index key, other than the first");
            }
        }
        walk.takeChecks().forEach(check -> trial.add(Trees.object("$match", check)));
        Filters filters = new Filters(walk, expressions, false);
        filters.checkOnly(query.object("partialFilterExpression"));
        return query;
    }
}
