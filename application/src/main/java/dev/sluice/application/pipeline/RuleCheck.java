package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.rule.AccessRequest;
import dev.sluice.domain.rule.Rule;
import dev.sluice.domain.value.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Puts a call to the rules, with the catalog facts that they and masking ask for. */
final class RuleCheck {
    private final List<Rule> rules;
    private final Timekeeper time;
    private final MaskPlanning planning;

    RuleCheck(List<Rule> rules, Timekeeper time, Json json) {
        this.planning = new MaskPlanning(time, json);
        this.rules = List.copyOf(rules);
        this.time = time;
    }

    /** For {@code db_list}, {@code db_schema} and {@code db_health}, which have no statement for a guard to read. */
    void permitLooking(Stage.Admitted call) {
        permitLooking(call, List.of(), names -> lookUp(call, names));
    }

    /** Only the catalog can tell which tables the {@code target} of {@code db_schema} means. */
    void permitLooking(Stage.Admitted call, List<TableName> tables, Function<Set<TableName>, CatalogFacts> catalog) {
        RequiredAccess needs = RequiredAccess.toRead(tables);
        ask(
                rules,
                describe(call, needs, List.of(), complete(CatalogFacts.NONE, wanted(call, needs, List.of()), catalog)));
    }

    /** If the rules are being asked again, what the data has since shown the call to need still counts. */
    Stage.Permitted permit(Stage.Judged judged) {
        Operation operation = judged.operation();
        Set<Access> found = judged.call().found;
        ask(Rule.onText(), describe(judged, operation.needs(), List.of(), CatalogFacts.NONE));
        Masking masking = judged.connection().masking();
        Set<TableName> wanted = new LinkedHashSet<>(operation.factsWanted(masking));
        wanted.addAll(wanted(judged, operation.needs().and(found), literals(judged)));
        CatalogFacts known = wanted.isEmpty() ? CatalogFacts.NONE : KeptFacts.facts(judged, wanted);
        CatalogFacts facts = known.withFunctions(FunctionFacts.of(judged, known));
        Call call = judged.call();
        call.needs = operation.needs(facts).and(found);
        ask(rules, describe(judged, call.needs, literals(judged), facts));
        for (String function : facts.functions().keySet()) {
            require(
                    judged,
                    facts,
                    Access.to(Permission.CALL, null),
                    "The function " + function + "() can change data, as a procedure can.",
                    names -> lookUp(judged, names));
        }
        return call.reach(underTableRules(planning.plan(judged, facts)));
    }

    Stage.Permitted permitAgain(Stage.Permitted earlier) {
        return permit(renewed(earlier));
    }

    /** A person may have taken minutes to approve, so the call gets a new deadline, and is checked as things stand now. */
    Stage.Judged renewed(Stage.Permitted earlier) {
        earlier.call().unconfirmed.clear();
        Stage.Admitted admitted = Stage.Admitted.timedFrom(time.nanos(), earlier.call(), earlier.database(), time);
        return earlier.call()
                .reach(new Stage.Judged(
                        admitted, earlier.operation(), earlier.judged().keyPage()));
    }

    private static Stage.Permitted underTableRules(Stage.Permitted call) {
        TableRules tables = call.connection().tables();
        return tables.restrictsAnything()
                ? new Stage.Permitted(call.judged(), call.facts(), call.plan().closingAllBut(tables::permits))
                : call;
    }

    /**
     * The catalog or a store has found that the write needs more than its text shows.
     *
     * @param catalog for a table that the text does not name. A store that holds a session answers on that one.
     */
    void require(
            Stage.Judged judged,
            CatalogFacts facts,
            Access access,
            String why,
            Function<Set<TableName>, CatalogFacts> catalog) {
        Call call = judged.call();
        if (call.needs.accesses().contains(access)) {
            return;
        }
        call.found.add(access);
        call.needs = call.needs.and(Set.of(access));
        CatalogFacts all = complete(facts, wanted(judged, call.needs, literals(judged)), catalog);
        try {
            ask(rules, describe(judged, call.needs, literals(judged), all));
        } catch (Refusal objection) {
            throw objection.code().refusal(why + " " + objection.getMessage());
        }
    }

    /** Asks the catalog only if something depends on it. */
    static CatalogFacts lookUp(Stage call, Set<TableName> names) {
        return names.isEmpty() ? CatalogFacts.NONE : call.withCatalog(catalog -> catalog.facts(names));
    }

    private static CatalogFacts complete(
            CatalogFacts known, Set<TableName> wanted, Function<Set<TableName>, CatalogFacts> catalog) {
        wanted.removeAll(known.tables().keySet());
        return wanted.isEmpty() ? known : known.and(catalog.apply(wanted));
    }

    private Set<TableName> wanted(Stage call, RequiredAccess needs, List<String> literals) {
        Set<TableName> wanted = new LinkedHashSet<>();
        // A key is exactly its name, so there is nothing to resolve. db_list also shows connections that await opt-in.
        if (call.connection().engine().has(Capability.TABLES)
                && call.connection().optIn() != ConnectionSpec.OptIn.MISSING) {
            AccessRequest unresolved = describe(call, needs, literals, CatalogFacts.NONE);
            rules.forEach(rule -> wanted.addAll(rule.factsWanted(unresolved)));
        }
        return wanted;
    }

    private static void ask(List<Rule> rules, AccessRequest request) {
        for (Rule rule : rules) {
            Optional<Refusal> objection = rule.objection(request);
            if (objection.isPresent()) {
                throw objection.get();
            }
        }
    }

    private AccessRequest describe(Stage call, RequiredAccess needs, List<String> literals, CatalogFacts facts) {
        return new AccessRequest(
                call.call().caller.requester(),
                call.request(),
                call.connection(),
                call.schema(),
                needs,
                literals,
                facts,
                time.now());
    }

    private static List<String> literals(Stage.Judged call) {
        return call.request().tool().writes() ? call.operation().literals() : List.of();
    }
}
