package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The columns of the functions in one statement's FROM clauses. */
final class TableFunctions {

    private static final Set<String> BEFORE_SOURCES = Words.of("FROM JOIN LATERAL USING , ( .");

    private final AnalysisContext context;
    private final Parsed parsed;
    /** ROWS FROM puts the columns of several functions side by side. */
    private final List<String> sideBySide = new ArrayList<>();
    /** The calls of catalog functions that have been met in FROM, where their columns are masked. */
    private final Set<Source.Function> closed = Collections.newSetFromMap(new IdentityHashMap<>());

    TableFunctions(AnalysisContext context, Parsed parsed) {
        this.context = context;
        this.parsed = parsed;
        Tokens tokens = parsed.tokens();
        for (int open = 2; context.has(Quirk.DECLARED_FUNCTION_COLUMNS) && open < tokens.size(); open++) {
            if (tokens.get(open - 2).is("ROWS") && tokens.get(open - 1).is("FROM")) {
                for (int at = open + 1; at < tokens.partner(open); at = tokens.after(at)) {
                    if (tokens.get(at).is("(")) {
                        sideBySide.add(tokens.get(at - 1).text());
                    }
                }
            }
        }
    }

    /** Every call that may be in a FROM clause or be expanded. */
    static List<TableName> wanted(Parsed parsed) {
        Tokens tokens = parsed.tokens();
        List<TableName> names = new ArrayList<>();
        boolean afterFrom = false;
        for (int at = 0; tokens.dialect().has(Quirk.DECLARED_FUNCTION_COLUMNS) && at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.isName()
                    && tokens.get(at + 1).is("(")
                    && (afterFrom || isExpanded(tokens, at))
                    && tokens.get(at - 1).in(BEFORE_SOURCES)
                    && !tokens.dialect().tableFunctions().contains(token.text())) {
                names.add(factsName(token.text()));
            }
            afterFrom |= token.is("FROM") || token.is("USING");
        }
        return names;
    }

    // As in (f(x)).*
    private static boolean isExpanded(Tokens tokens, int name) {
        int end = tokens.after(name + 1);
        while (tokens.get(end).is(")")) {
            end++;
        }
        return tokens.get(end).is(".") && tokens.get(end + 1).is("*");
    }

    /** The columns that {@code (f(x)).*} may stand for, at any place in the statement. */
    List<ResultColumn> expanded() {
        List<ResultColumn> columns = new ArrayList<>(List.of(ResultColumn.UNKNOWN));
        Tokens tokens = parsed.tokens();
        context.work().spend(tokens.size());
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.open() > 0 && isExpanded(tokens, call.open() - 1)) {
                columns.addAll(context.origins()
                        .resultColumns(tokens.get(call.open() - 1).text()));
            }
        }
        return columns;
    }

    static TableName factsName(String function) {
        return TableName.of(function + "()");
    }

    /** Whether it is one of the {@link EntryFunctions}, with none beside it. */
    boolean givesEntries(Source.Function function) {
        return EntryFunctions.NAMES.contains(function.name())
                && sideBySide.isEmpty()
                && !function.typed()
                && !context.masking().isOff();
    }

    /** Its columns, given the fields of the rows that it unnests. */
    List<ResultColumn> columns(Source.Function function, List<ResultColumn> unnested) {
        Source.Alias alias = function.alias();
        List<ResultColumn> columns = declared(function);
        columns.addAll(unnested);
        if (isClosed(function.name()) && sideBySide.isEmpty()) {
            closed.add(function);
            columns = new ArrayList<>(List.of(ResultColumn.closed(function.name())));
        }
        if (!alias.columns().isEmpty()) {
            context.refuseMasked(columns, "renamed by position here");
            columns.clear();
        }
        for (String name : alias.columns()) {
            // A column definition picks a JSON key by its name.
            Origin key = function.typed() ? context.origins().byName(new Column(name, Column.Kind.OTHER)) : null;
            columns.add(new ResultColumn(name, key, ResultColumn.Kind.COMPUTED, true));
        }
        boolean scalar =
                context.dialect().tableFunctions().oneColumn().contains(function.name()) && sideBySide.isEmpty();
        if (alias.columns().isEmpty() && (scalar || (function.name().equals("unnest") && unnested.isEmpty()))) {
            columns.add(ResultColumn.clear(alias.name()).unplaced());
        }
        columns.add(scalar ? ResultColumn.clear("ordinality").unplaced() : ResultColumn.UNKNOWN);
        return columns;
    }

    // Any function of the name may be the one that is called, so no column has a known place.
    private List<ResultColumn> declared(Source.Function function) {
        List<ResultColumn> columns = new ArrayList<>();
        if (!context.has(Quirk.DECLARED_FUNCTION_COLUMNS)) {
            return columns;
        }
        Set<String> names = new HashSet<>(sideBySide);
        context.work().spend(parsed.mentions().calls().size() + sideBySide.size());
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.open() > 0 && call.name().equals(function.name())) {
                names.add(parsed.tokens().get(call.open() - 1).text());
            }
        }
        names.stream()
                .filter(name -> !context.dialect().tableFunctions().contains(name))
                .forEach(name -> columns.addAll(context.origins().resultColumns(name)));
        return columns;
    }

    /** Anywhere but alone in FROM, a catalog function gives its row as one value. */
    void refuseClosedValues() {
        if (!context.has(Quirk.ROW_VALUES)) {
            return;
        }
        List<Mentions.Call> calls = parsed.mentions().calls().stream()
                .filter(call -> isClosed(call.name()))
                .toList();
        if (calls.size() > closed.size()) {
            String name = calls.getFirst().name();
            throw Code.MASKED_COLUMN.refusal(name + "() has masked columns, so its row cannot be used as a value."
                    + " Select from it: SELECT * FROM " + name + "(...).");
        }
    }

    private boolean isClosed(String function) {
        return context.origins().closes(catalogs -> catalogs.coversFunction(function));
    }
}
