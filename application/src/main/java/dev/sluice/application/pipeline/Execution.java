package dev.sluice.application.pipeline;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.answer.AnswerSink;
import dev.sluice.application.answer.MaskingSink;
import dev.sluice.application.answer.SampleMasker;
import dev.sluice.application.catalog.SchemaAnswers;
import dev.sluice.application.catalog.SchemaComparison;
import dev.sluice.application.health.HealthReport;
import dev.sluice.application.health.SlowStatementAdvice;
import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.PseudonymKey;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stages that reach a store, each with a sink that masks and bounds what comes back. */
final class Execution {
    /** Structure holds no stored value, and a column's name is not a secret. */
    private static final Masking NO_MASKING = new Masking(List.of(), List.of(new Glob("*")));

    private final Json json;
    private final Paging paging;
    private final RuleCheck rules;
    private final PseudonymKey pseudonymKey;
    private final OutboundPorts services;

    Execution(OutboundPorts services, RuleCheck rules) {
        this.services = services;
        this.pseudonymKey = services.pseudonymKey();
        this.rules = rules;
        this.json = services.json();
        this.paging = new Paging(json);
    }

    Answer.Data describe(Stage.Admitted call) {
        Deadline deadline = call.deadline();
        long offset = Cursors.offset(paging.position(call));
        Limits limits = call.connection().limits();
        AnswerSink.Bounds bounds = new AnswerSink.Bounds(Integer.MAX_VALUE, limits.maxChars(), limits.maxChars());
        deadline.check();
        return call.database()
                .read(store -> store.withCatalog(
                        call.connection(), call.schema(), call.request().schema() != null, deadline, catalog -> {
                            AnswerSink sink = new AnswerSink(bounds, MaskPlan.BY_KEY, NO_MASKING, json);
                            call.request().notes().forEach(sink::note);
                            return paging.page(
                                    call,
                                    sink,
                                    _ -> SchemaAnswers.answer(
                                            call.connection(),
                                            call.request(),
                                            offset,
                                            catalog,
                                            tables -> rules.permitLooking(call, tables, catalog::facts),
                                            sink));
                        }));
    }

    Answer.Data compare(Stage.Admitted call, Stage.Admitted other) {
        long offset = Cursors.offset(paging.position(call));
        int chars = call.connection().limits().maxChars();
        AnswerSink sink = new AnswerSink(
                new AnswerSink.Bounds(Integer.MAX_VALUE, chars, chars), MaskPlan.BY_KEY, NO_MASKING, json);
        call.request().notes().forEach(sink::note);
        SchemaComparison comparison =
                new SchemaComparison(new ComparedSide(call, rules), new ComparedSide(other, rules), call.request());
        return paging.page(call, sink, _ -> comparison.answer(offset, sink));
    }

    Answer.Data checkHealth(Stage.Admitted call) {
        Topic topic = call.request().survey().topic();
        SlowStatementAdvice advice = new SlowStatementAdvice(statement -> call.database()
                .use(store -> store.adviseIndexes(call.connection(), call.schema(), statement, call.deadline())));
        int chars = HealthReport.mostChars(topic, call.connection().limits());
        call.deadline().check();
        return call.withCatalog(catalog -> {
            AnswerSink sink = new AnswerSink(new AnswerSink.Bounds(0, chars, chars), MaskPlan.BY_KEY, NO_MASKING, json);
            call.request().notes().forEach(sink::note);
            return paging.page(
                    call,
                    sink,
                    _ -> new HealthReport(call.connection(), topic, catalog, advice, call.deadline()).writeTo(sink));
        });
    }

    /** Makes the only thing that a store accepts. */
    Approved approve(Stage.Permitted call, int rows, @Nullable ApprovedRows shown) {
        return approve(call, rows, paging.position(call), shown);
    }

    /** The same for one read of an export, which has no cursor. */
    Approved approveFrom(Stage.Permitted call, int rows, @Nullable String position) {
        return approve(call, rows, position, null);
    }

    private Approved approve(Stage.Permitted call, int rows, @Nullable String position, @Nullable ApprovedRows shown) {
        call.deadline().check();
        Approved.Scope scope = new Approved.Scope(
                rows, position, shown, () -> sink(call, rows), new Journaling(call, shown, services));
        return new Approved(call, scope, rules);
    }

    /** Reads what a write would do. */
    PreviewReport preview(Stage.Permitted call, int rows) {
        Approved approved = approve(call, rows, null);
        Preview preview = call.database()
                .read(store -> call.operation() instanceof Undo undo
                        ? namingChangedRows(
                                call,
                                undo,
                                () -> undo.undoer()
                                        .preview(approved, undo.contents().images()))
                        : store.preview(approved));
        call.call().affected = preview.affected();
        return report(call, preview);
    }

    Answer.Data previewAlone(Stage.Permitted call, int rows, PreviewReport report) {
        AnswerSink sink = sink(call, rows);
        report.writeTo(sink, call.connection());
        sink.note("Nothing was run: this was found by reading. Whether the database accepts the write is not known.");
        return sink.finishWrite(call.call().affected, true, null);
    }

    Answer.Data nothingToChange(Stage.Permitted call) {
        AnswerSink sink = sink(call, 0);
        sink.note("It would change nothing, so it was not run and nobody was asked.");
        return sink.finishWrite(call.call().affected, false, null);
    }

    private PreviewReport report(Stage.Permitted call, Preview preview) {
        SampleMasker masker = new SampleMasker(call.connection().masking(), json);
        List<Value> sample = mask(call, preview.samples(), masker, "before");
        return new PreviewReport(preview, sample, masker.names());
    }

    /**
     * Masks each row as a query of its table would. Where that query would be refused, the row is left out.
     *
     * @param label what to call a row's {@code before}
     */
    private List<Value> mask(Stage.Permitted call, List<Preview.Sample> rows, SampleMasker masker, String label) {
        Map<TableName, Optional<MaskPlan>> plans = new HashMap<>();
        List<Value> masked = new ArrayList<>();
        for (Preview.Sample row : rows) {
            plans.computeIfAbsent(row.table(), table -> samplePlan(call, table))
                    .ifPresent(plan -> masked.add(new Fields()
                            .put("table", row.table().name())
                            .put(label, masker.mask(plan, "before", row.before()))
                            .put("after", masker.mask(plan, "after", row.after()))
                            .build()));
        }
        return masked;
    }

    private Optional<MaskPlan> samplePlan(Stage.Permitted call, TableName table) {
        Operation sampling = call.operation().sampling(table);
        CatalogFacts facts = sampling.equals(call.operation())
                ? call.facts()
                : RuleCheck.lookUp(call, sampling.factsWanted(call.connection().masking()));
        try {
            return Optional.of(sampling.maskPlan(call.connection().masking(), facts));
        } catch (Refusal cannotBeMasked) {
            return Optional.empty();
        }
    }

    Answer.Data read(Stage.Permitted call, Approved approved) {
        return call.database()
                .read(store -> paging.page(call, readingSink(call, approved.limit()), sink -> {
                    store.read(approved, sink);
                    Integer asked = call.request().reading().limit();
                    if (asked != null && asked > call.wantedRows()) {
                        sink.note("limit was lowered to " + call.wantedRows() + ", this connection's max_rows.");
                    }
                    if (sink.isFull() && approved.limit() < call.wantedRows()) {
                        sink.note("The budget had only " + approved.limit() + (approved.limit() == 1 ? " row" : " rows")
                                + " left.");
                    }
                }));
    }

    /** @param report what a dry run has found by reading */
    Answer.Data write(Stage.Permitted call, Approved approved, @Nullable PreviewReport report) {
        AnswerSink sink = sink(call, approved.limit());
        if (report != null) {
            report.writeTo(sink, call.connection());
        }
        call.call().writeSent = !approved.dryRun();
        call.call().affected = approved.journaling().around(() -> apply(call, approved, sink), sink);
        return sink.finishWrite(call.call().affected, approved.dryRun(), call.call().undoId);
    }

    private OptionalLong apply(Stage.Permitted call, Approved approved, AnswerSink sink) {
        return call.database()
                .use(store -> call.operation() instanceof Undo undo
                        ? namingChangedRows(
                                call,
                                undo,
                                () -> undo.undoer()
                                        .restore(approved, undo.contents().images(), sink))
                        : store.write(approved, sink));
    }

    /** Says which rows stand in an undo's way, with their keys masked as a query of their tables would. */
    private <T> T namingChangedRows(Stage.Permitted call, Undo undo, Supplier<T> work) {
        try {
            return work.get();
        } catch (ChangedSince changed) {
            TableRules tables = call.connection().tables();
            CatalogFacts facts = RuleCheck.lookUp(
                    call,
                    changed.keys().stream()
                            .map(Preview.Sample::table)
                            .filter(_ -> tables.restrictsAnything()
                                    && call.connection().engine().has(Capability.TABLES))
                            .collect(Collectors.toSet()));
            List<Preview.Sample> open = changed.keys().stream()
                    .filter(key -> facts.isOpen(key.table(), tables, call.schema()))
                    .toList();
            List<Value> keys =
                    mask(call, open, new SampleMasker(call.connection().masking(), json), "key");
            throw undo.explain(changed.getMessage() + (keys.isEmpty() ? "" : " " + json.write(new Value.Arr(keys))));
        }
    }

    /** Only a read shows pseudonyms. A write's rows could hold what the caller has just put there, or only pretended to. */
    private AnswerSink readingSink(Stage.Permitted call, int rows) {
        AnswerSink sink = sink(call, rows);
        offerPseudonyms(call, sink);
        return sink;
    }

    void offerPseudonyms(Stage.Permitted call, MaskingSink sink) {
        ConnectionSpec connection = call.connection();
        if (connection.masking().hasPseudonyms()) {
            pseudonymKey
                    .get()
                    .ifPresentOrElse(
                            key -> sink.show(new Pseudonyms(key, identity(connection))),
                            () -> sink.note("Pseudonyms show as " + Value.MASK + ", because their key cannot be read"
                                    + " or made. A person needs to check Sluice's state folder."));
        }
    }

    /** Two configs may use one name, and a value that is planted in one database must say nothing of the other. */
    private static String identity(ConnectionSpec connection) {
        Endpoint endpoint = connection.endpoint();
        StringBuilder identity = new StringBuilder(connection.name());
        endpoint.hosts()
                .forEach(host ->
                        identity.append('\n').append(host.name()).append(':').append(host.portOr(0)));
        return identity.append('\n')
                .append(endpoint.database())
                .append(endpoint.via())
                .toString();
    }

    private AnswerSink sink(Stage.Permitted call, int rows) {
        Limits limits = call.connection().limits();
        AnswerSink.Bounds bounds = new AnswerSink.Bounds(rows, limits.maxChars(), limits.maxCellChars());
        ConnectionSpec connection = call.connection();
        AnswerSink sink = new AnswerSink(bounds, call.plan(), connection.masking(), json);
        // A trigger or a routine may quote any column of any table.
        if (connection.masking().isOff() && !connection.tables().restrictsAnything()) {
            sink.quoteWarnings(text -> call.database().redact(Code.DATABASE_ERROR, text));
        }
        call.request().notes().forEach(sink::note);
        return sink;
    }
}
