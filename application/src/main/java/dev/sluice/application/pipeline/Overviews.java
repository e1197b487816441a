package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.catalog.MaskedColumns;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.ConnectionOverview;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.rule.Rule;
import java.util.List;
import java.util.Locale;

/** Shows a person their connections, behind the gates and rules that {@code db_list} and {@code db_schema} have. */
public final class Overviews implements ConnectionOverview {
    private final ToolCalls calls;
    private final Databases databases;
    private final RuleCheck rules;
    private final OutboundPorts services;

    public Overviews(ToolCalls calls, Databases databases, List<Rule> rules, OutboundPorts services) {
        this.calls = calls;
        this.databases = databases;
        this.rules = new RuleCheck(rules, services.time(), services.json());
        this.services = services;
    }

    @Override
    public List<Policy> list(Identity person) {
        return databases.seenBy(person).all().stream()
                .filter(database -> isListed(person, database))
                .map(database -> policy(person, database))
                .toList();
    }

    @Override
    public List<MaskedTable> masked(Identity person, String connection) {
        Database database = databases.seenBy(person).named(Tool.DB_SCHEMA, connection);
        Stage.Admitted call = start(Tool.DB_SCHEMA, person, database);
        Databases.admit(call.request(), database.spec());
        try {
            rules.permitLooking(call);
            return call.withCatalog(catalog -> MaskedColumns.ofOpenTables(
                    database.spec(),
                    catalog,
                    call.schema(),
                    tables -> rules.permitLooking(call, tables, catalog::facts)));
        } catch (Refusal refusal) {
            throw refusal.code().refusal(database.redact(refusal.code(), refusal.getMessage()));
        }
    }

    @Override
    public Answer health(Identity person, String connection) {
        return calls.answer(Request.of(Tool.DB_HEALTH, connection, null), caller(person));
    }

    private boolean isListed(Identity person, Database database) {
        try {
            rules.permitLooking(start(Tool.DB_LIST, person, database));
            return true;
        } catch (Refusal _) {
            return false;
        }
    }

    private Policy policy(Identity person, Database database) {
        ConnectionSpec spec = database.spec();
        return new Policy(
                spec.name(),
                spec.engine().title(),
                spec.env(),
                spec.description(),
                spec.access(),
                spec.tables(),
                spec.limits(),
                spec.writes(),
                spec.savedOnly(),
                spec.audience(),
                spec.budget(),
                new Ledgers(services.budgets(), services.time())
                        .of(person, database)
                        .remaining(),
                database.status().name().toLowerCase(Locale.ROOT));
    }

    private Stage.Admitted start(Tool tool, Identity person, Database database) {
        Caller caller = caller(person);
        Call call = new Call(Request.of(tool, database.spec().name(), null), caller);
        int timeoutMs = database.spec().limits().timeoutMs();
        return new Stage.Admitted(
                call, database, new CallDeadline(services.time(), caller, caller.arrivedNanos(), timeoutMs));
    }

    private Caller caller(Identity person) {
        return new Caller(person, services.time().nanos(), () -> Person.NOBODY);
    }
}
