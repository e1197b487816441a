package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.budget.ProcessBudgets;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.out.Announcer;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.application.port.out.TicketDecision;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.connection.UrlSyntax;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.rule.Rule;
import dev.sluice.domain.secret.Redactor;
import dev.sluice.domain.sql.SqlGuard;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A pipeline on fakes, with the real SQL guard and rules. {@link #events} has what it did, in order. */
final class Rig {
    private static final Engine ENGINE = new Engine(
            "list",
            "A list",
            100,
            new UrlSyntax("list://"),
            Set.of(Capability.SQL, Capability.TABLES, Capability.WRITES),
            Engine.Schemas.NAMED,
            Engine.Wording.SQL);

    final List<String> events = new ArrayList<>();
    final List<Value.Obj> audit = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final List<String> posted = new ArrayList<>();
    final SetClock clock = new SetClock();
    final MapJournal journal = new MapJournal(events);
    final ListStore store = new ListStore(events);
    final Map<String, Proposal> tickets = new LinkedHashMap<>();
    final List<TicketDecision> verdicts = new ArrayList<>();
    final ListExports exports = new ListExports();
    Identity identity = Identity.local("ann");
    Person person = Person.NOBODY;
    boolean diskIsFull;

    // Read at the first call.
    final List<Rule> rules = new ArrayList<>();
    Set<Permission> access = Set.of(Permission.READ, Permission.DELETE);
    ConnectionSpec.OptIn optIn = ConnectionSpec.OptIn.NOT_REQUIRED;
    TableRules tables = TableRules.NONE;
    Limits limits = Limits.DEFAULT;
    boolean savedOnly;
    Budget budget = Budget.PRODUCTION;
    Audience audience = Audience.NOBODY;
    WritePolicy writes = new WritePolicy(100, WritePolicy.Approval.SLUICE, false, 7);

    private final Json json = new PlainJson();

    private Pipeline pipeline;

    /** The connections are "local" and "live", on the same store. */
    Pipeline pipeline() {
        if (pipeline == null) {
            pipeline = new Pipeline(
                    new Databases(List.of(database("local", Env.DEV), database("live", Env.PROD)), null, List.of()),
                    Rule.standardAnd(rules),
                    new OutboundPorts(
                            this::append,
                            new Desk(),
                            new ProcessBudgets(),
                            journal,
                            clock,
                            json,
                            new Warnings(),
                            Optional::empty,
                            exports,
                            new Channel()));
        }
        return pipeline;
    }

    /** Reads the settings again at the next call, as a new process would. */
    void restart() {
        pipeline = null;
    }

    Caller caller() {
        return new Caller(identity, clock.nanos(), () -> proposal -> {
            events.add("ask");
            return person.ask(proposal);
        });
    }

    Answer answer(Request request) {
        return pipeline().answer(request, caller());
    }

    /** A failure's code, or "ok". */
    String call(Tool tool, String query) {
        return code(answer(Request.of(tool, null, query)));
    }

    static String code(Answer answer) {
        return answer instanceof Answer.Failure failure ? failure.code().label() : "ok";
    }

    /** A field of the last audit line, as JSON with single quotes. */
    String audited(String key) {
        return json.write(audit.getLast().get(key));
    }

    Database database(String name, Env env) {
        Endpoint endpoint = new Endpoint(ENGINE, List.of(), false, name, null, Tls.OFF, null, Map.of());
        ConnectionSpec spec = new ConnectionSpec(
                name,
                endpoint,
                env,
                access,
                null,
                Map.of(),
                optIn,
                tables,
                Masking.BUILT_IN,
                limits,
                budget,
                writes,
                savedOnly,
                audience);
        return new Database(spec, new SqlGuard(PostgresDialect.POSTGRESQL), store, new Redactor(endpoint));
    }

    private boolean append(Instant time, Value.Obj line, boolean durable) {
        events.add((durable ? "sync " : "audit ") + ((Value.Text) line.get("outcome")).text());
        return !diskIsFull && audit.add(line);
    }

    private final class Desk implements Tickets {
        @Override
        public Filed issue(String owner, Proposal proposal) {
            String ticket = "t" + (tickets.size() + 1);
            tickets.put(ticket, proposal);
            return new Filed(ticket, true);
        }

        @Override
        public Optional<TicketDecision> redeem(String owner, String fingerprint) {
            Optional<TicketDecision> found = verdicts.stream()
                    .filter(verdict -> verdict.shown().fingerprint().equals(fingerprint))
                    .findFirst();
            found.filter(TicketDecision::approved).ifPresent(verdicts::remove);
            return found;
        }
    }

    private final class Channel implements Announcer {
        @Override
        public String linkTo(String ticket) {
            return "https://sluice.example/approvals/" + ticket;
        }

        @Override
        public void post(String text) {
            posted.add(text);
        }
    }

    private final class Warnings implements Log {
        @Override
        public void warn(String message) {
            warnings.add(message);
        }

        @Override
        public void debug(Supplier<String> message) {}
    }

    /** It escapes nothing, which keeps expectations readable. */
    static final class PlainJson implements Json {
        private final Map<String, Value> written = new HashMap<>();

        /** It reads only what it has written. */
        @Override
        public Value parse(String text) {
            return Objects.requireNonNull(written.get(text));
        }

        @Override
        public String write(Value value) {
            String text = render(value);
            written.put(text, value);
            return text;
        }

        private String render(Value value) {
            return switch (value) {
                case Value.Null _ -> "null";
                case Value.Bool(boolean flag) -> String.valueOf(flag);
                case Value.Num(String digits) -> digits;
                case Value.JsonText(String json) -> json;
                case Value.Text(String text) -> "'" + text + "'";
                case Value.Arr(List<Value> items) ->
                    items.stream().map(this::write).collect(Collectors.joining(",", "[", "]"));
                case Value.Obj(List<Value.Field> fields) ->
                    fields.stream()
                            .map(field -> field.name() + ":" + write(field.value()))
                            .collect(Collectors.joining(",", "{", "}"));
            };
        }
    }
}
