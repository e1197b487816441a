package dev.sluice.domain.sql;

import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The names that the server will look up to run a statement, for a store that decides where it may look.
 *
 * @param tables tables, views, indexes and sequences, less the one that the statement creates
 * @param sources those whose rows it reads, unlike one that is named in a string or described by {@code SHOW}
 * @param routines the functions and procedures that it calls without naming their schema
 * @param uncommonFunctions the names, however qualified, of the functions that may not be the engine's own
 * @param complete false if it acts on some other kind of object, as {@code DROP TYPE} does
 */
public record NameLookups(
        Set<TableName> tables,
        Set<TableName> sources,
        Set<String> routines,
        Set<String> uncommonFunctions,
        boolean complete) {
    public static final NameLookups UNKNOWN = new NameLookups(Set.of(), Set.of(), Set.of(), Set.of(), false);

    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*");

    /** For a query about the rows that some statements touch. It acts on no other kind of object. */
    public static NameLookups union(List<NameLookups> all) {
        return new NameLookups(
                all.stream().flatMap(each -> each.tables().stream()).collect(Collectors.toSet()),
                all.stream().flatMap(each -> each.sources().stream()).collect(Collectors.toSet()),
                all.stream().flatMap(each -> each.routines().stream()).collect(Collectors.toSet()),
                all.stream().flatMap(each -> each.uncommonFunctions().stream()).collect(Collectors.toSet()),
                all.stream().anyMatch(NameLookups::complete));
    }

    static NameLookups of(Parsed parsed, Placeholders values) {
        Tokens tokens = parsed.tokens();
        Set<TableName> tables = new LinkedHashSet<>();
        TableReferences.collect(parsed, values, tables, new LinkedHashSet<>());
        tables.addAll(TableReferences.sequences(parsed, values));
        Map<String, List<Integer>> places = parsed.mentions().written().isEmpty() ? Map.of() : placesOfNames(tokens);
        parsed.mentions().written().stream()
                .filter(table -> onlyCreates(parsed, places.getOrDefault(table.name(), List.of())))
                .forEach(tables::remove);
        Set<String> routines = new LinkedHashSet<>();
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.schema() == null && call.open() > 0) {
                routines.add(tokens.get(call.open() - 1).text());
            }
        }
        if (parsed.statement() instanceof Statement.Script) {
            // The guard does not read a script, so any word of it may be a table.
            WORD.matcher(values.whole().sql()).results().forEach(word -> {
                tables.add(TableName.of(word.group()));
                tables.add(TableName.of(word.group().toLowerCase(Locale.ROOT)));
            });
        }
        boolean complete = !(parsed.statement() instanceof Statement.Definition)
                || tokens.get(0).is("CREATE")
                || (tokens.get(0).is("ALTER") && tokens.get(1).is("TABLE"));
        Set<CalledFunction> uncommon = new LinkedHashSet<>();
        CalledFunctions.collect(parsed, false, uncommon);
        Set<String> common = tokens.dialect().functions().common();
        uncommon.removeIf(called ->
                called.qualifier() == null && common.contains(called.name().toUpperCase(Locale.ROOT)));
        return new NameLookups(
                tables,
                sources(parsed),
                routines,
                uncommon.stream().map(CalledFunction::name).collect(Collectors.toSet()),
                complete);
    }

    private static Set<TableName> sources(Parsed parsed) {
        return parsed.statement() instanceof Statement.Listing
                ? Set.of()
                : parsed.mentions().tables();
    }

    private static Map<String, List<Integer>> placesOfNames(Tokens tokens) {
        return IntStream.range(1, tokens.size())
                .filter(at -> tokens.get(at).isName() && !tokens.get(at - 1).is("."))
                .boxed()
                .collect(Collectors.groupingBy(at -> tokens.get(at).text()));
    }

    /** Of a table that is named at these places. Not so in {@code CREATE INDEX ON t (a)}, or in {@code CREATE TABLE t AS TABLE t}. */
    private static boolean onlyCreates(Parsed parsed, List<Integer> places) {
        Tokens tokens = parsed.tokens();
        if (places.size() != 1) {
            return false;
        }
        Token before = tokens.get(places.getFirst() - 1);
        if (tokens.get(0).is("CREATE")) {
            return before.is("TABLE") || before.is("VIEW") || before.is("SEQUENCE") || before.is("EXISTS");
        }
        return before.is("INTO")
                && parsed.mentions().clauses().contains(Mentions.Clause.SELECT_INTO)
                && parsed.mentions().changes().isEmpty();
    }
}
