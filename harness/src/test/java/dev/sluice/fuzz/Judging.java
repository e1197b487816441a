package dev.sluice.fuzz;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.document.search.IndexDefinition;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes a guard through every step that the pipeline does. */
final class Judging {
    static final Json JSON = new JacksonJson();

    /** Parts an input's query from its target, and that from each parameter. */
    static final String SEPARATOR = "\u001f";

    private static final Masking MASKING = new Masking(
            Glob.all(List.of("salary", "c.phone", "profile.phone", "vault:*")), Glob.all(List.of("session:stats")));

    private static final List<Column> COLUMNS = List.of(
            new Column("id", Column.Kind.NUMBER),
            new Column("name", Column.Kind.TEXT),
            new Column("password", Column.Kind.TEXT),
            new Column("phone", Column.Kind.TEXT),
            new Column("profile", Column.Kind.JSON));

    private static final Value MAPPINGS = JSON.parse("""
            {"properties": {"name": {"type": "text", "fields": {"keyword": {"type": "keyword"}}},
              "password": {"type": "text", "copy_to": "everything"}, "everything": {"type": "text"},
              "salary": {"type": "long"}, "pay": {"type": "alias", "path": "salary"}, "labels": {"type": "flattened"},
              "profile": {"type": "nested", "properties": {"phone": {"type": "keyword"}}}}}""");

    private Judging() {}

    static void run(Guard guard, String input) {
        List<String> parts = List.of(input.split(SEPARATOR, -1));
        String target = parts.size() > 1 && !parts.get(1).isEmpty() ? parts.get(1) : null;
        String query = target != null && parts.getFirst().isEmpty() ? null : parts.getFirst();
        List<Value> params = parts.stream().skip(2).<Value>map(Value::of).toList();
        Function<Tool, Request> request =
                tool -> Request.of(tool, null, null).with(new Request.Subject(query, params, target, null));

        // Redaction may not even refuse: it is what lets a refused call be audited.
        var _ = guard.redact(request.apply(Tool.DB_QUERY), MASKING);
        unlessRefused(() -> judge(guard, request.apply(Tool.DB_QUERY)));
        if (query != null) {
            unlessRefused(() -> judge(guard, request.apply(Tool.DB_WRITE)));
        }
        unlessRefused(() -> judge(
                guard,
                Request.of(Tool.DB_QUERY, null, null)
                        .with(new Request.Subject(query, params, target, "public"))
                        .with(new Request.Reading(null, null, true, null))));
    }

    static void unlessRefused(Runnable step) {
        try {
            step.run();
        } catch (Refusal _) {
            // A refusal is an answer.
        }
    }

    private static void judge(Guard guard, Request request) {
        Operation operation = guard.judge(request);
        var _ = operation.literals();
        Map<TableName, List<CatalogFacts.Table>> tables = new HashMap<>();
        operation.factsWanted(MASKING).forEach(name -> tables.put(name, resolve(name)));
        MaskPlan plan = operation.maskPlan(MASKING, new CatalogFacts("public", tables));
        var _ = plan.maskError("invalid input syntax for type integer: \"x\"");
        var _ = plan.maskedColumns(COLUMNS);
    }

    /** A name that starts with x is unknown, and one that starts as a catalog's does is a catalog. */
    private static List<CatalogFacts.Table> resolve(TableName name) {
        if (name.name().startsWith("x")) {
            return List.of();
        }
        return List.of(new CatalogFacts.Table(
                new TableName(Objects.requireNonNullElse(name.schema(), "public"), name.name()),
                Stream.of("pg_", "sys", "information_schema", ".").anyMatch(name.toString()::startsWith),
                COLUMNS,
                List.of(),
                new IndexDefinition(name.name(), List.of(), List.of("*"), MAPPINGS).toValue()));
    }
}
