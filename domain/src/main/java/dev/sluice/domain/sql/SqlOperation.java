package dev.sluice.domain.sql;

import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.RowOrder;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.MaskAnalysis;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Term;
import dev.sluice.domain.value.Trees;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Judged SQL: one statement from a query tool, or several from a write tool that share a transaction. */
public final class SqlOperation implements Operation {
    private final List<SqlStatement> statements;
    private final List<Part> parts;
    private final BatchFrame frame;
    private final RequiredAccess needs;

    record Part(Parsed parsed, Placeholders values) {}

    SqlOperation(List<SqlStatement> statements, List<Part> parts, BatchFrame frame) {
        this.frame = frame;
        this.statements = statements;
        this.parts = parts;
        this.needs = SqlAccess.of(parts, CatalogFacts.NONE);
    }

    /** In order, and never empty. Each is sent alone. */
    public List<SqlStatement> statements() {
        return statements;
    }

    /**
     * Whether a session with these modes would read every statement as it was judged.
     *
     * @throws Refusal for a mode that the guard does not know
     */
    public boolean holdsUnder(SessionModes modes) {
        Dialect theirs = dialect().under(modes);
        return readsAlike(theirs, Quirk.BACKSLASH_ESCAPES, "\\")
                && readsAlike(theirs, Quirk.DOUBLE_QUOTED_STRINGS, "\"");
    }

    /** A quirk that modes can change matters only to text that holds its character. */
    private boolean readsAlike(Dialect theirs, Quirk quirk, String character) {
        return dialect().has(quirk) == theirs.has(quirk)
                || statements.stream()
                        .noneMatch(statement -> statement.text().sql().contains(character));
    }

    /** What one of the statements does to rows, or would do if it were not only explained. */
    public List<RowChange> changes(int index, CatalogFacts facts) {
        return RowChanges.of(parts.get(index).parsed(), parts.get(index).values(), facts);
    }

    /** The settings that the batch makes between one of the statements and the one before. */
    public List<Setting> settingsBefore(int index) {
        return frame.settingsBefore(index);
    }

    /** Whether the batch has turned foreign keys off for one of the statements. They stay on all the same. */
    public boolean expectsKeysOff(int index) {
        return frame.expectsKeysOff(index);
    }

    /** What the caller should know of the parts of the text that are not run. */
    public List<String> notes() {
        return frame.notes();
    }

    /** The tables that one of the statements names. */
    public Set<TableName> tables(int index) {
        return parts.get(index).parsed().mentions().tables();
    }

    /** The routines that one of the statements may call, in lower case. A CALL's procedure is first. */
    public List<String> calls(int index) {
        return parts.get(index).parsed().mentions().calls().stream()
                .map(Mentions.Call::name)
                .toList();
    }

    /** Whether one of the statements is an INSERT or a REPLACE, with no other change in it. */
    public boolean isInsert(int index) {
        List<Term.Change> changes = parts.get(index).parsed().mentions().changes();
        return changes.size() == 1 && changes.getFirst().reach() instanceof Reach.Inserting;
    }

    /** What masks a table's rows where no statement names it, as in an undo. */
    public static Operation sampling(TableName table, Dialect dialect) {
        return new RowSampling(table, dialect);
    }

    public boolean changesSequence(int index) {
        return StatementPermissions.changesSequence(parts.get(index).parsed().mentions());
    }

    /** Whether one of the statements is an EXPLAIN that also runs what it explains. */
    public boolean analyzes(int index) {
        return parts.get(index).parsed().statement() instanceof Statement.Explain plan && plan.analyzes();
    }

    /** What it does, if it is maintenance. That is never part of a batch. */
    public Optional<MaintenanceTask> maintenance() {
        return parts.getFirst().parsed().statement() instanceof Statement.Maintenance work
                ? Optional.of(work.task())
                : Optional.empty();
    }

    @Override
    public Optional<SessionEnd> sessionEnd() {
        Part part = parts.getFirst();
        if (!(part.parsed().statement() instanceof Statement.Maintenance work) || !work.isOfSession()) {
            return Optional.empty();
        }
        Token token = part.parsed().tokens().get(work.sessionAt());
        String id = token.is(Token.Kind.NUMBER)
                ? part.parsed().tokens().source(work.sessionAt(), work.sessionAt() + 1)
                : Trees.text(part.values().constant(work.sessionAt()));
        return Optional.of(SessionEnd.numbered(id, work.task() == MaintenanceTask.CANCEL_STATEMENT));
    }

    /**
     * How its first statement searches each table.
     *
     * @param columnsOf a table's columns, as the catalog spells them; none for a table that is to be passed over
     */
    public List<TableSearch> searches(Function<TableName, List<String>> columnsOf) {
        return TableSearches.in(parts.getFirst(), columnsOf);
    }

    /** What one of the statements needs. */
    public RequiredAccess needs(int index, CatalogFacts facts) {
        return SqlAccess.of(List.of(parts.get(index)), facts);
    }

    /** The line of the call's text on which one of the statements starts, and its first word. */
    public String place(int index) {
        Tokens tokens = parts.get(index).parsed().tokens();
        return tokens.get(0).key() + " on line " + tokens.firstLine();
    }

    @Override
    public Operation sampling(TableName table) {
        return new RowSampling(table, dialect());
    }

    @Override
    public RequiredAccess needs() {
        return needs;
    }

    @Override
    public RequiredAccess needs(CatalogFacts facts) {
        return needs.writes() ? SqlAccess.of(parts, facts) : needs;
    }

    @Override
    public Set<TableName> factsWanted(Masking masking) {
        Set<TableName> names = new LinkedHashSet<>(needs.tables());
        parts.forEach(part -> names.addAll(MaskAnalysis.functionsAndTypesIn(part.parsed(), part.values()::constant)));
        return names;
    }

    @Override
    public Set<CalledFunction> calledFunctions(boolean mayWrite) {
        Set<CalledFunction> functions = new LinkedHashSet<>();
        parts.forEach(part -> CalledFunctions.collect(part.parsed(), mayWrite, functions));
        return functions;
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        if (!needs.writes() || !masking.hasPseudonyms()) {
            return plan(masking, facts);
        }
        // Renaming a table must not turn a masked column into a pseudonymized one.
        var _ = plan(masking.strictly(), facts);
        // A write could store a guess, join it to a pseudonym and be rolled back.
        return plan(masking.withoutPseudonyms(), facts);
    }

    private MaskPlan plan(Masking masking, CatalogFacts facts) {
        MaskAnalysis analysis = new MaskAnalysis(dialect(), masking, facts);
        for (int index = 0; index < parts.size(); index++) {
            Part part = TableRebuild.judgedAs(parts, index, masking, facts)
                    .map(parsed -> new Part(parsed, new Placeholders(parsed.tokens(), List.of())))
                    .orElse(parts.get(index));
            analysis.check(part.parsed(), part.values()::constant);
        }
        return reportFilter(parts.getLast().parsed()).orElseGet(() -> analysis.plan(needs.writes()));
    }

    private Optional<MaskPlan> reportFilter(Parsed parsed) {
        return parsed.statement() instanceof Statement.Listing
                ? dialect()
                        .reportFilter(IntStream.range(0, parsed.tokens().size())
                                .mapToObj(at -> parsed.tokens().get(at).text().toUpperCase(Locale.ROOT))
                                .toList())
                : Optional.empty();
    }

    @Override
    public boolean comparesRows() {
        return parts.stream()
                .map(part -> part.parsed().tokens())
                .flatMap(tokens -> IntStream.range(0, tokens.size()).mapToObj(tokens::get))
                .anyMatch(token -> token.is("GROUP") || token.key().startsWith("DISTINCT"));
    }

    /** Its first statement, in a text that gives so many rows at most, if that is a query that aggregates. */
    public Optional<SqlText> asSummary(int rows) {
        return Summaries.within(
                rows, parts.getFirst().parsed(), statements.getFirst().text());
    }

    public Dialect dialect() {
        return parts.getFirst().parsed().tokens().dialect();
    }

    @Override
    public RowOrder rowOrder() {
        return RowOrders.of(parts.getFirst().parsed());
    }

    @Override
    public List<String> literals() {
        List<String> literals = new ArrayList<>();
        for (Part part : parts) {
            Tokens tokens = part.parsed().tokens();
            for (int at = 0; at < tokens.size(); at++) {
                Token token = tokens.get(at);
                // SQLite takes a double-quoted name that it does not know for a string.
                if (token.is(Token.Kind.STRING)
                        || (token.is(Token.Kind.QUOTED_NAME) && tokens.dialect().has(Quirk.STRINGS_AS_NAMES))) {
                    literals.add(token.text());
                }
            }
        }
        return literals;
    }
}
