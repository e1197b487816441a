package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.JsonUse;
import dev.sluice.domain.guard.JsonUse.Outcome;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.Segments;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.Provenance.Document;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.sql.tree.Source;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to take JSON apart where a sample of its column holds a secret's key, since the parts could not be masked by key.
 * This is best effort: a key that the sample lacks is missed.
 */
final class Documents {
    /** A column of text with such a name is likely to hold JSON. To sample every other would slow each {@code LIKE}. */
    private static final Set<String> USUAL_NAMES = Words.of("""
            json jsonb doc document data payload prefs preferences settings config configuration options meta metadata
            attributes attrs properties props params parameters args arguments extra extras context details headers changes env""");

    private final AnalysisContext context;
    private final Conditions conditions;

    /** The brackets of the unpacking functions whose rows are followed as keys and values. */
    private final Set<Integer> followed = new HashSet<>();

    Documents(AnalysisContext context, Conditions conditions) {
        this.context = context;
        this.conditions = conditions;
    }

    /** A value whose key is one of these. */
    static Provenance under(List<String> keys, Provenance value) {
        Set<Document> parts = new LinkedHashSet<>();

        for (Document document : value.documents()) {
            keys.forEach(key -> parts.add(value.isInJson() ? document.at(key) : document));
        }
        return new Provenance(parts, value.entry());
    }

    /** What a subquery gives the function is not known when its columns are made, so that is checked as any other use. */
    void follow(Source.Function function) {
        if (function.call().subqueries().isEmpty()) {
            followed.add(function.open());
        }
    }

    /** The documents that an expression's value may be made from. */
    Set<Document> in(Expr expr, Scope scope) {
        Set<Document> documents = new LinkedHashSet<>();
        for (Expr.Ref column : expr.columns()) {
            Set<Document> sources = sources(column, scope);
            DocumentUse use = sources.isEmpty() ? null : use(expr, column);
            if (use != null && use.outcome() != Outcome.TESTED) {
                sources.forEach(source -> documents.add(source.at(use.lastKey())));
            }
        }
        return documents;
    }

    /** The columns of a function in FROM, which may be parts of the documents that it takes. */
    List<ResultColumn> spreadOver(List<ResultColumn> columns, Source.Function function, Scope scope) {
        Provenance taken = Provenance.of(in(function.call(), scope));
        if (taken.documents().isEmpty() || !function.name().contains("_array_elements")) {
            return columns;
        }
        // Its one column answers to the alias too.
        List<String> names = function.alias().columns().isEmpty()
                ? List.of("value", function.alias().name())
                : List.of();
        return Stream.concat(
                        columns.stream(),
                        names.stream().map(name -> ResultColumn.clear(name).unplaced()))
                .map(column -> column.isUnknown() || column.name().equals("ordinality") ? column : column.with(taken))
                .toList();
    }

    void check(Expr expr, Scope scope) {
        for (Expr.Ref column : expr.columns()) {
            Set<Document> sources = sources(column, scope);
            DocumentUse use = sources.isEmpty() ? null : use(expr, column);
            if (use != null) {
                sources.forEach(source -> check(source.at(use.lastKey()), use));
            }
            // A row's text doubles its quotes, so the JSON in it is no longer found.
            if (use != null && isCastRow(column, scope)) {
                sources.stream().filter(source -> isLikely(source.column())).forEach(this::refuseIfSampled);
            }
        }
    }

    /** The same for a subquery, which has these outputs. */
    void check(Expr expr, Expr.Subquery subquery, List<ResultColumn> outputs) {
        Span operand = new Span(subquery.at(), conditions.tokens().after(subquery.at()));
        if (!subquery.exists() && expr.span().holds(subquery.at())) {
            outputs.stream()
                    .flatMap(output -> output.provenance().documents().stream())
                    .forEach(source -> {
                        DocumentUse use = new DocumentUse(conditions, expr.span(), operand);
                        check(source.at(use.lastKey()), use);
                    });
        }
    }

    /** For a column of which only the start is selected. */
    void checkCut(Expr.Ref column, Scope scope) {
        scope.documents(column).stream()
                .filter(document -> isLikely(document.column()))
                .forEach(this::refuseIfSampled);
    }

    private boolean isCastRow(Expr.Ref column, Scope scope) {
        Tokens tokens = conditions.tokens();
        String name = column.name();
        return context.has(Quirk.ROW_VALUES)
                && (name == null
                        || (column.table() == null
                                && scope.only(column) == null
                                && !scope.star(name).isEmpty()))
                && (tokens.get(column.at() + (name == null ? 3 : 1)).is("::")
                        || tokens.get(column.at() - 2).is("CAST"));
    }

    private Set<Document> sources(Expr.Ref column, Scope scope) {
        return column.use() == Expr.Use.VALUE ? scope.documents(column) : Set.of();
    }

    private @Nullable DocumentUse use(Expr expr, Expr.Ref column) {
        if (!expr.span().holds(column.at())) {
            return null;
        }
        return new DocumentUse(
                conditions,
                expr.span(),
                new Span(column.at(), conditions.tokens().afterPath(column.at())));
    }

    private void check(Document document, DocumentUse use) {
        if (use.outcome() == Outcome.UNPACKED) {
            if (!isFollowed(use.unpackedAt())) {
                refuseUnlessClear(document);
            }
        } else if (losesKeys(document, use.summary())) {
            refuseIfSampled(document);
        }
    }

    /** Whether the use may give a part of the document without the key that would mask it. */
    static boolean losesKeys(Document document, JsonUse use) {
        String under = document.under();
        return (use.readAsJson() || under != null || isLikely(document.column()))
                // The value of {"name":"DB_PASSWORD","value":…} is a secret that no key on its path names.
                && (use.outcome() == Outcome.TAKEN_APART || (under != null && KeyValueShape.namesValue(under)));
    }

    // Alone in a select list, it gives each key with its value, as one text.
    private boolean isFollowed(int open) {
        Tokens tokens = conditions.tokens();
        boolean selected =
                (tokens.get(open - 2).is("SELECT") || (tokens.get(open - 2).is(",") && isOutermost(open)))
                        && JsonEntries.comeFrom(tokens.get(open - 1).text())
                        && isOutermost(open);
        return followed.contains(open) || selected;
    }

    private boolean isOutermost(int open) {
        Tokens tokens = conditions.tokens();
        int at = 0;
        while (at < open) {
            at = tokens.after(at);
        }
        return at == open && tokens.get(0).is("SELECT");
    }

    static boolean isLikely(Column column) {
        if (column.kind() != Column.Kind.TEXT && column.kind() != Column.Kind.OTHER) {
            return column.kind() == Column.Kind.JSON;
        }
        List<String> segments = Segments.of(column.name());
        return !segments.isEmpty() && USUAL_NAMES.contains(segments.getLast());
    }

    private void refuseIfSampled(Document document) {
        KeyLook look = look(document, KeyLook.Kind.SAMPLE);
        StoredKeys found = taken(look);
        if (found.hasSecretUnder(document.under())) {
            throw refusal(look, found);
        }
    }

    private void refuseUnlessClear(Document document) {
        KeyLook look = look(document, KeyLook.Kind.INNER_NAMES);
        if (!taken(look).isClear()) {
            throw refusal(look, taken(look));
        }
    }

    private StoredKeys taken(KeyLook look) {
        if (!context.looks().wasTaken(look)) {
            throw new KeysUnknown(
                    List.of(look), refusal(look, StoredKeys.UNREAD).getMessage());
        }
        return context.looks().found(look);
    }

    static KeyLook look(Document document, KeyLook.Kind kind) {
        return new KeyLook(document.table(), document.column().name(), kind);
    }

    private static Refusal refusal(KeyLook look, StoredKeys found) {
        String column = look.table().name() + "." + look.column();
        return Code.MASKED_COLUMN.refusal(column + " " + found.reason()
                + ", so it cannot be taken apart, searched as text or read by a wildcard or computed path. Select it"
                + " whole, and only secrets show as ***, or name other keys by constant paths. If it holds no secret, a"
                + " person can add unmask = [\"" + column + "\"] to the connection.");
    }
}
