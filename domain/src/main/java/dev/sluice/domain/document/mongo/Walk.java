package dev.sluice.domain.document.mongo;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What one pass over an operation has learnt so far. The readers of filters, expressions and stages share it. */
final class Walk {
    private static final int MOST_COLLECTIONS = 100;

    final MaskedFields fields;
    final Tripwires tripwires;
    final Set<Access> accesses = new LinkedHashSet<>();
    final Set<TableName> collections = new LinkedHashSet<>();
    final Set<IndexUse> indexUses = new LinkedHashSet<>();

    /** The collection that the stage being read draws on. */
    TableName source;

    /** Where each {@code $out} or {@code $merge} writes. */
    final List<TableName> outputs = new ArrayList<>();

    /** For the documents that reach the stage being read. */
    PseudonymFields pseudonyms;

    /** Whether a stage has changed what the documents hold. */
    boolean reshaped;

    /** Whether a masked field may still be tested against a value that the caller has. */
    boolean mayLookUp = true;

    private List<Value> checks = new ArrayList<>();

    Walk(Json json, Masking masking, TableName home, Set<String> cleared) {
        this.fields = new MaskedFields(masking, home);
        this.tripwires = new Tripwires(json, fields, cleared);
        this.source = home;
        this.pseudonyms = PseudonymFields.of(masking, home);
    }

    void require(TableName collection, Permission permission) {
        accesses.add(Access.to(permission, collection));
    }

    void join(TableName collection) {
        accesses.add(Access.implied(Permission.READ, collection));
        if (collections.add(collection) && collections.size() > MOST_COLLECTIONS) {
            throw Code.TOO_LARGE.refusal("A pipeline may name at most " + MOST_COLLECTIONS + " collections.");
        }
        fields.join(collection);
    }

    /** Asks for a check of a field that the server will compare whole, where the syntax takes a path and no expression. */
    void check(FieldPath path, String use) {
        fields.requireOpenAbove(path, use);
        // An expression cannot follow a position in an array as a path does, so the whole array is checked.
        FieldPath reachable = path.beforeAnyPosition();
        if (!reachable.equals(path)) {
            fields.requireOpen(path, use);
        }
        if (!fields.isOff()) {
            checks.add(Tripwires.asFilter(
                    fields.masks(path)
                            ? tripwires.ofSparedType(path.reference(), path, use)
                            : tripwires.withNothingMaskedInside(reachable.reference(), reachable)));
        }
    }

    /** Asks for a check that a pseudonymized field is no subdocument, which could hold a secret. */
    void checkPseudonym(FieldPath path) {
        checks.add(Tripwires.asFilter(tripwires.withNothingMaskedInside(path.reference(), path)));
    }

    void checkSort(Value.Obj sort) {
        for (Value.Field key : sort.fields()) {
            if (MongoTrees.operatorOf(key.value()) != null) {
                Operators.requireHarmlessMeta(
                        MongoTrees.asObject(key.value(), "sort").get("$meta"));
            } else if (!key.name().equals("$natural")) {
                check(FieldPath.of(key.name()), "sorted by");
            }
        }
    }

    /** The checks asked for since the last call, as filters that the documents must pass first. */
    List<Value> takeChecks() {
        List<Value> taken = checks;
        checks = new ArrayList<>();
        return taken;
    }
}
