package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operation in the form in which it is sent under one connection's masking, and the checks that go with it. */
public final class MaskedQuery {
    static final String LISTED = "listed by distinct";

    /** Each run reports up to a hundred new keys, and subdocuments that are maps have no end of them. */
    private static final int MOST_RUNS = 25;

    private final MongoOperation operation;
    private final Masking masking;
    private final Set<String> cleared;
    private final int run;
    private final Walk walk;
    private final MongoQuery query;
    private final List<Value> trial;

    MaskedQuery(MongoOperation operation, Masking masking, TableName home, Set<String> cleared, int run) {
        this.operation = operation;
        this.masking = masking;
        this.cleared = cleared;
        this.run = run;
        // A collation can make a long text equal to a short one, and chooses which values group together.
        boolean collated = operation.query().body().get("collation") != null;
        boolean asMasks = collated || operation.needs().writes();
        this.walk = new Walk(operation.json(), asMasks ? masking.withoutPseudonyms() : masking, home, cleared);
        walk.mayLookUp = !collated;
        OperationReader reader = new OperationReader(walk);
        this.query = reader.read(operation.query());
        this.trial = reader.trial();
        if (walk.outputs.size() > (endsInOutput() ? 1 : 0)) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "$out or $merge can only be the last stage of the outermost pipeline.");
        }
        if (endsInOutput() && query.body().get("collation") != null) {
            throw Code.BAD_ARGUMENT.refusal("Only reads take a collation. Leave it out with $out or $merge.");
        }
    }

    public MongoQuery query() {
        return query;
    }

    /** Stages to run first on the documents that a write will touch, for their errors alone. Mostly empty. */
    public List<Value> trial() {
        return trial;
    }

    /** Stages that give each document as this update would leave it; empty where reading cannot tell. */
    public Optional<List<Value>> updateAsStages() {
        return Optional.ofNullable(query.body().get("update"))
                .flatMap(update -> UpdateAsStages.of(update, walk.fields));
    }

    /** Whether chance may decide which documents a write touches. */
    public boolean picksByChance() {
        return Variance.byChance(query.op() == Op.AGGREGATE ? query.body() : query.object("filter"));
    }

    /** Whether it gives the same values each time that it runs on the same documents. */
    public boolean isRepeatable() {
        return !Variance.byChance(query.body()) && !Variance.byClock(query.body());
    }

    /** Where the last stage writes. */
    public Optional<TableName> output() {
        return walk.outputs.stream().findFirst();
    }

    public Set<IndexUse> indexUses() {
        return masking.isOff() ? Set.of() : walk.indexUses;
    }

    /**
     * Checks a search against the collection's indexes, as {@code listIndexes} describes them.
     *
     * @return a pipeline to run on the collection first, for its errors alone. Mostly empty.
     */
    public List<Value> checkIndexes(IndexUse use, List<Value.Obj> indexes) {
        use.check(walk, indexes);
        return walk.takeChecks().stream()
                .<Value>map(check -> Trees.object("$match", check))
                .toList();
    }

    /** Every value must pass, shown or not: each takes a place in the list. */
    public void checkDistinct(Value value) {
        boolean scalar = Value.andParts(value)
                .noneMatch(part -> part instanceof Value.Obj object && !ExtendedJson.isScalar(object));
        if (!(scalar && listedPseudonyms() != null)) {
            walk.fields.requireOpenValue(FieldPath.of(query.text("field")), value, LISTED);
        }
    }

    private @Nullable String listedPseudonyms() {
        return query.op() == Op.DISTINCT && walk.pseudonyms.has(FieldPath.of(query.text("field")))
                ? query.text("field")
                : null;
    }

    /**
     * Reads a server's error.
     *
     * @return the operation to run instead, if the error is a tripwire's and nothing that it found is masked
     * @throws Refusal if the tripwire found a masked field
     */
    public Optional<MaskedQuery> after(int code, String error) {
        return Tripwires.read(code, error, walk.fields).map(found -> {
            Set<String> more = new HashSet<>(cleared);
            if (!more.addAll(found) || run == MOST_RUNS) {
                throw Code.MASKED_COLUMN.refusal("The query compares, takes apart or copies subdocuments with too many"
                        + " different keys, or too deep, to show that none is masked. Use their fields by name.");
            }
            return new MaskedQuery(operation, masking, walk.fields.home(), more, run + 1);
        });
    }

    /** Whether a part of a query plan is one of the checks that masking added. */
    public static boolean isCheck(Value.Obj expression) {
        return expression.get("$let") instanceof Value.Obj let
                && let.get("vars") instanceof Value.Obj variables
                && variables.get(Tripwires.VARIABLE) != null;
    }

    /** The answer masks by the connection's own entries, so the plan has to apply any others. */
    MaskPlan plan(Masking configured) {
        return new DocumentPlan(
                walk.fields.home(),
                walk.fields.widened().orElse(masking.equals(configured) ? null : masking),
                walk.pseudonyms,
                listedPseudonyms(),
                operation.json());
    }

    private boolean endsInOutput() {
        List<Value> stages = query.op() == Op.AGGREGATE ? query.list("pipeline") : List.of();
        String last = stages.isEmpty() ? null : MongoTrees.operatorOf(stages.getLast());
        return "$out".equals(last) || "$merge".equals(last);
    }
}
