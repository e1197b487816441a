package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses a change of definitions that would copy a masked column, test its values or stop it being masked. */
final class Definitions {
    /** An engine with domains may have no type of such a name, so the caller could have made one that checks values. */
    private static final Set<String> NONSTANDARD_TYPES =
            Words.of("NVARCHAR TINYTEXT MEDIUMTEXT LONGTEXT CLOB BLOB BINARY VARBINARY DATETIME");

    private final LineageWalker walker;
    private final AnalysisContext context;
    private final Tokens tokens;

    Definitions(LineageWalker walker, Tokens tokens) {
        this.tokens = tokens;
        this.walker = walker;
        this.context = walker.context;
    }

    void check(List<Step> steps, Set<TableName> written, Scope root) {
        steps.forEach(step -> check(step, root));
        for (Step step : steps) {
            if (step instanceof Step.Move move && context.origins().hidesMoreThanNamesSay(move.from())) {
                context.history().addMoveOfHiddenValues();
            }
        }
        if (tokens.get(0).is("ALTER")) {
            written.forEach(walker.keyChanges::checkAltered);
        }
        domainBase(tokens)
                .ifPresent(base -> context.refuseMasked(context.origins().columns(base), "part of a domain's type"));
        if (context.has(Quirk.ROW_VALUES) && !context.masking().isOff()) {
            refuseCastInDisguise();
        }
    }

    /** PostgreSQL reads {@code d(x)} as a cast where d is a domain, and some names are trusted to cast nothing. */
    private void refuseCastInDisguise() {
        int name = tokens.afterPath(2) - 1;
        boolean renamed =
                tokens.get(name + 1).is("RENAME") && tokens.get(name + 2).is("TO");
        String given = tokens.get(renamed ? name + 3 : name).text();
        boolean domain = tokens.get(1).is("DOMAIN") || (renamed && tokens.get(1).is("TYPE"));
        if (domain && (renamed || tokens.get(0).is("CREATE")) && RowPaths.leadsThrough(given)) {
            throw Code.MASKED_COLUMN.refusal("With a domain called " + given + ", " + given
                    + "(...) could cast a row with a masked field to text. Choose another name.");
        }
    }

    /** PostgreSQL reads {@code c.d} as a cast of the whole row where d is a domain over c's row type. */
    static Optional<TableName> domainBase(Tokens tokens) {
        if (!tokens.get(0).is("CREATE") || !tokens.get(1).is("DOMAIN")) {
            return Optional.empty();
        }
        int at = tokens.afterPath(2);
        at = tokens.afterPath(tokens.get(at).is("AS") ? at + 1 : at) - 1;
        String schema = tokens.get(at - 1).is(".") ? tokens.get(at - 2).text() : null;
        return Optional.of(new TableName(schema, tokens.get(at).text()));
    }

    static boolean definesView(Tokens tokens) {
        return IntStream.range(0, tokens.size())
                .takeWhile(at -> !tokens.get(at).is("TABLE"))
                .anyMatch(at -> tokens.get(at).is("VIEW"));
    }

    private void check(Step step, Scope root) {
        switch (step) {
            case Step.Copy(Query query) ->
                context.refuseMasked(walker.query(query, root).outputs(), "copied into a table or view");
            case Step.Compute(TableName table, Expr expr) ->
                walker.use(
                        expr,
                        table == null ? root : scopeOf(table, root),
                        "read by a check, default, generated column, foreign key or index expression");
            case Step.RenameColumn(TableName table, String column) ->
                walker.use(new Expr.Ref(table.name(), column, Expr.Use.VALUE, -1), scopeOf(table, root), "renamed");
            case Step.Retype(TableName table, String column, String type) -> retype(table, column, kind(type), root);
            case Step.Move(TableName from, TableName to) -> move(from, to);
        }
    }

    private void retype(TableName table, String column, Column.@Nullable Kind kind, Scope root) {
        Origin origin = walker.origin(new Expr.Ref(table.name(), column, Expr.Use.VALUE, -1), scopeOf(table, root));
        if (origin != null
                && (kind == null
                        || origin.isRow()
                        || !context.masking().masks(origin.table(), new Column(origin.column(), kind)))) {
            throw origin.refusal("given this type");
        }
    }

    /** Null for a type, such as an enum or a domain, that could test the values it is given. */
    private Column.@Nullable Kind kind(String type) {
        if (context.has(Quirk.DOMAINS) && NONSTANDARD_TYPES.contains(type)) {
            return null;
        }
        return switch (type) {
            case "TEXT", "VARCHAR", "CHAR", "CHARACTER", "NVARCHAR", "TINYTEXT", "MEDIUMTEXT", "LONGTEXT", "CLOB" ->
                Column.Kind.TEXT;
            case "BYTEA", "BLOB", "BINARY", "VARBINARY", "UUID", "JSON", "JSONB" -> Column.Kind.OTHER;
            case "INT", "INTEGER", "BIGINT", "SMALLINT", "NUMERIC", "DECIMAL" -> Column.Kind.NUMBER;
            case "DATE", "DATETIME", "TIMESTAMP", "TIMESTAMPTZ" -> Column.Kind.TEMPORAL;
            default -> null;
        };
    }

    private void move(TableName from, TableName to) {
        // Each column is judged several times, under both names.
        context.work().spend(1_000);
        // Refuses a table that cannot be read at all, which under another name could be.
        context.origins().columns(from);
        if (context.origins().dependOnTable() && context.history().changed(from)) {
            throw Code.MASKED_COLUMN.refusal(
                    from
                            + " changes earlier in this batch, so its masked columns cannot be followed. Move it in a call of its own.");
        }
        for (CatalogFacts.Table table : context.facts().resolve(from)) {
            String home = context.has(Quirk.RENAME_MOVES_TABLE)
                    ? context.facts().defaultSchema()
                    : table.name().schema();
            TableName target = to.schema() == null ? new TableName(home, to.name()) : to;
            for (Column column : table.columns()) {
                Origin origin = context.origins().origin(table, column);
                if (origin != null && !context.masking().masks(target, table.columns(), column)) {
                    throw origin.refusal("moved to a table where it is not masked");
                }
            }
        }
    }

    private Scope scopeOf(TableName table, Scope root) {
        FromClause from = new FromClause(walker, root);
        from.add(List.of(new Source.Table(table, new Source.Alias(table.name(), List.of()))));
        return from.scope;
    }
}
