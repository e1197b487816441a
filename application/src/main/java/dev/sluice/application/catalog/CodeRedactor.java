package dev.sluice.application.catalog;

import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.ColumnMasks;
import dev.sluice.domain.sql.StoredSql;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps masked values and closed tables out of the code that belongs to one table, routine or type. */
final class CodeRedactor {
    static final String WITHHELD = "(withheld: it may name a table that the rules deny)";

    /** The second finds a key such as {@code x-api-key} whole. */
    private static final List<Pattern> WORDS =
            List.of(Pattern.compile("[\\p{L}\\p{N}_$]+"), Pattern.compile("\\w++(?:-\\w++)++"));

    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bSELECT\\b");

    /** In a document's validator, the keys whose values are types and names. */
    private static final Set<String> STRUCTURAL_KEYS = Set.of("bsonType", "required");

    private final VisibleCatalog visible;
    private final Masking masking;
    private final TableName owner;
    private final Set<String> masked;

    /** @param masked the owner's masked columns */
    CodeRedactor(VisibleCatalog visible, TableName owner, Set<String> masked) {
        this.visible = visible;
        this.masking = visible.connection().masking();
        this.owner = owner;
        this.masked = masked;
    }

    /** The code, less its literals if it mentions anything masked: one of them could be that column's value. */
    String expression(String code) {
        return mentions(code, masked) ? withoutLiterals(code) : code;
    }

    /** A part of an index's or a partitioning's key: a column, or in SQL an expression. */
    String nameOrExpression(String part) {
        return visible.speaksSql() && !masked.contains(part) ? expression(part) : part;
    }

    String withoutLiterals(String code) {
        return visible.speaksSql() ? stored(code).withoutLiterals() : Value.MASK;
    }

    /** A routine or a trigger. It was stored as typed, under modes that are not known now. */
    String program(String code) {
        return namesClosed(code) ? WITHHELD : stored(code).withoutLiteralsUnderAnyModes();
    }

    Value clause(Clause clause) {
        if (!visible.speaksSql() || !(clause.definition() instanceof Value.Text(String code))) {
            String words =
                    clause.name() + " " + Value.strings(clause.definition()).collect(Collectors.joining(" "));
            return clause.program() || mentions(words, masked)
                    ? withoutValues(clause.definition())
                    : clause.definition();
        }
        if (clause.program()) {
            return Value.of(program(code));
        }
        boolean readsOthers = clause.kind() == Clause.Kind.POLICY
                && SUBQUERY.matcher(code.replace("for select", "")).find();
        if ((readsOthers || clause.kind() == Clause.Kind.TRIGGER) && namesClosed(code)) {
            return Value.of(WITHHELD);
        }
        return Value.of(readsOthers ? query(code, tablesIn(code)) : expression(code));
    }

    private static Value withoutValues(Value tree) {
        return switch (tree) {
            case Value.Obj object ->
                object.map(field -> STRUCTURAL_KEYS.contains(field.name()) && !(field.value() instanceof Value.Obj)
                        ? field.value()
                        : withoutValues(field.value()));
            case Value.Arr array -> array.map(CodeRedactor::withoutValues);
            case Value.Null _, Value.Bool _, Value.Num _, Value.Text _, Value.JsonText _ -> Value.of("?");
        };
    }

    String view(String definition) {
        if (!visible.speaksSql()) {
            return visible.rules().restrictsTables() ? WITHHELD : expression(definition);
        }
        return showsEveryTableIn(definition)
                ? query(definition, Optional.of(visible.facts(Set.of(owner)).behind(owner)))
                : WITHHELD;
    }

    /** Some columns are masked only in their own table, as {@code api_keys.key} is, so those that it reads count too. */
    private String query(String code, Optional<Set<TableName>> reads) {
        if (reads.isEmpty()) {
            return masking.isOff() ? code : withoutLiterals(code);
        }
        Set<String> names = new HashSet<>(masked);
        reads.get().forEach(table -> names.addAll(maskedIn(visible, table)));
        return mentions(code, names) ? withoutLiterals(code) : code;
    }

    /** The masked columns of a SQL table, which may not exist. */
    static Set<String> maskedIn(VisibleCatalog visible, TableName name) {
        CatalogFacts facts = visible.facts(Set.of(name));
        return facts.resolve(name).isEmpty()
                ? Set.of()
                : new ColumnMasks(
                                visible.unfiltered().dialect(),
                                visible.connection().masking(),
                                facts)
                        .maskedColumns(name);
    }

    private boolean mentions(String code, Set<String> maskedNames) {
        // A quote inside a name is doubled, and t.* is every column.
        String text = unquoted(code);
        return maskedNames.stream().anyMatch(name -> text.contains(unquoted(name)) || text.contains(".*"))
                || WORDS.stream()
                        .flatMap(word -> word.matcher(code).results())
                        .anyMatch(word -> masking.mayMaskIn(owner, new Column(word.group(), Column.Kind.OTHER)));
    }

    private static String unquoted(String text) {
        return text.toLowerCase(Locale.ROOT).replace("\"", "").replace("`", "");
    }

    /** What cannot be read counts as denied. */
    private boolean showsEveryTableIn(String definition) {
        if (!visible.rules().restrictsAnything()) {
            return true;
        }
        StoredSql sql = stored(definition);
        // The guard refuses a query in which another connection's redaction has left a ? for each literal.
        return sql.tablesReadBy(owner)
                .or(() -> sql.withoutLiterals().equals(definition) ? sql.tablesNamed() : Optional.empty())
                .map(named -> visible.hidden(named).isEmpty())
                .orElse(false);
    }

    boolean namesClosed(String code) {
        return visible.rules().restrictsAnything()
                && tablesIn(code)
                        .map(tables -> !visible.hidden(tables).isEmpty())
                        .orElse(true);
    }

    /** The existing tables that share a name with anything in the code. Empty if that cannot be told. */
    private Optional<Set<TableName>> tablesIn(String code) {
        try {
            return stored(code).possibleTables().map(typed -> {
                Set<TableName> names = new HashSet<>(typed);
                if (!Objects.equals(owner.schema(), visible.defaultSchema())) {
                    typed.stream()
                            .filter(name -> name.schema() == null)
                            .forEach(name -> names.add(new TableName(owner.schema(), name.name())));
                }
                CatalogFacts facts = visible.facts(names);
                names.removeIf(name -> facts.resolve(name).isEmpty());
                return names;
            });
        } catch (Refusal refusal) {
            // The code may name a schema that the account cannot look into.
            if (refusal.code() != Code.DATABASE_ERROR && refusal.code() != Code.PERMISSION_DENIED) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    private StoredSql stored(String code) {
        return new StoredSql(visible.unfiltered().dialect(), code);
    }
}
