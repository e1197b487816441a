package dev.sluice.domain.document.mongo;

import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.DerivedKeys;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A judged MongoDB operation. */
public final class MongoOperation implements Operation {

    private final Json json;
    private final TableName target;
    private final MongoQuery query;
    private final boolean explain;
    private final RequiredAccess needs;
    private final MongoQuery asSent;

    MongoOperation(Json json, TableName target, MongoQuery query, boolean explain) {
        this.json = json;
        this.target = target;
        this.query = query;
        this.explain = explain;
        Walk walk = new Walk(json, Masking.OFF, target, Set.of());
        walk.collections.add(target);
        this.asSent = new OperationReader(walk).read(query);
        RequiredAccess toRun = RequiredAccess.of(walk.accesses).and(Set.of(Access.implied(Permission.READ, target)));
        this.needs = explain && toRun.writes() ? toRun.with(RequiredAccess.Flag.PLAN_ONLY) : toRun;
    }

    public String collection() {
        return target.name();
    }

    public boolean explain() {
        return explain;
    }

    /** Whether it is a {@code target} with no query. */
    public boolean readsWholeCollection() {
        return !explain && query.body().fields().isEmpty();
    }

    /** Whether it holds {@link ExtendedJson#NOW}. */
    public boolean namesThePresent() {
        return Value.andParts(query.body()).anyMatch(ExtendedJson.NOW::equals);
    }

    /** The query as it is sent where nothing is masked. To be looked at only: a store sends {@link #masked}. */
    public MongoQuery asSent() {
        return asSent;
    }

    /** How the query, as its caller wrote it, searches each collection. */
    public List<TableSearch> searches(TableName qualifiedTarget) {
        return CollectionSearches.in(qualifiedTarget, query.body());
    }

    /** The same read, judged again with {@code _id} as the last key of its sort. */
    public MongoOperation endingInId() {
        return new MongoOperation(json, target, PageOrder.endingInId(query), explain);
    }

    /** The form in which a store sends it. */
    public MaskedQuery masked(Masking masking, @Nullable String database) {
        return new MaskedQuery(this, masking, new TableName(database, target.name()), Set.of(), 1);
    }

    @Override
    public RequiredAccess needs() {
        return needs;
    }

    /** Any collection may be a view. */
    @Override
    public Set<TableName> factsWanted(Masking masking) {
        return masking.isOff() ? Set.of() : needs.tables();
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        MaskPlan plan =
                masked(DerivedKeys.added(masking, facts), facts.defaultSchema()).plan(masking);
        if (!masking.isOff()) {
            new KeyedFields(masking, query).check(needs.tables(), facts);
        }
        return plan;
    }

    /** A pipeline's sample holds documents from several collections, so the entries of them all must hold. */
    @Override
    public Operation sampling(TableName table) {
        return query.op() == Op.AGGREGATE
                ? this
                : new MongoOperation(json, target, new MongoQuery(Op.FIND, Trees.EMPTY), false);
    }

    @Override
    public List<String> literals() {
        return Value.strings(query.body()).toList();
    }

    Json json() {
        return json;
    }

    MongoQuery query() {
        return query;
    }
}
