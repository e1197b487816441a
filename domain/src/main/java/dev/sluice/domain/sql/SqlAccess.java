package dev.sluice.domain.sql;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Columns;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Step;
import dev.sluice.domain.sql.tree.Term;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Says which tables and columns a batch needs each of its {@link StatementPermissions} on. */
final class SqlAccess {
    private final CatalogFacts facts;
    private final Set<Access> accesses = new LinkedHashSet<>();
    private final Set<String> schemas = new LinkedHashSet<>();
    private final Set<RequiredAccess.NewName> newNames = new LinkedHashSet<>();
    private final Set<RequiredAccess.Flag> flags = EnumSet.of(RequiredAccess.Flag.PLAN_ONLY);

    private SqlAccess(CatalogFacts facts) {
        this.facts = facts;
    }

    static RequiredAccess of(List<SqlOperation.Part> batch, CatalogFacts facts) {
        SqlAccess found = new SqlAccess(facts);
        batch.forEach(part -> found.add(part.parsed(), part.values()));
        return new RequiredAccess(found.accesses, found.schemas, found.newNames, found.flags);
    }

    private void add(Parsed parsed, Placeholders values) {
        Mentions mentions = parsed.mentions();
        Set<Permission> permissions = StatementPermissions.of(parsed);
        Set<TableName> named = new LinkedHashSet<>();
        TableReferences.collect(parsed, values, named, schemas);
        for (TableName table : named) {
            accesses.add(
                    new Access(Permission.READ, table, new Columns.Unknown(), !permissions.contains(Permission.READ)));
        }
        mentions.changes().forEach(change -> addChange(change, parsed.tokens()));
        require(Permission.UPDATE, mentions.locked(), new Columns.Named(Set.of()));
        if (permissions.contains(Permission.DDL)) {
            require(Permission.DDL, mentions.written(), new Columns.Unknown());
        }
        if (mentions.clauses().contains(Mentions.Clause.PRIVILEGES)) {
            flags.add(RequiredAccess.Flag.CHANGES_PRIVILEGES);
        }
        addKind(parsed.statement(), parsed);
        // What is left is on no table: SELECT 1, a sequence, a type or a routine.
        for (Permission permission : permissions) {
            if (accesses.stream().noneMatch(access -> access.permission() == permission && !access.implied())) {
                accesses.add(Access.to(permission, null));
            }
        }
        if (!(parsed.statement() instanceof Statement.Explain plan) || plan.analyzes()) {
            flags.remove(RequiredAccess.Flag.PLAN_ONLY);
        }
    }

    private void addKind(Statement statement, Parsed parsed) {
        switch (statement) {
            case Statement.Explain explain -> addKind(explain.inner(), parsed);
            case Statement.Definition definition -> addDefinition(definition, parsed);
            case Statement.Maintenance work ->
                addMaintenance(work, parsed.mentions().written());
            case Statement.Script _ -> flags.add(RequiredAccess.Flag.RUNS_SCRIPT);
            case Statement.Data _, Statement.Control _, Statement.Listing _, Statement.Call _ -> {}
        }
    }

    private void addMaintenance(Statement.Maintenance work, Set<TableName> tables) {
        require(Permission.MAINTAIN, tables, new Columns.Unknown());
        if (tables.isEmpty()) {
            flags.add(work.isOfSession() ? RequiredAccess.Flag.ENDS_SESSION : RequiredAccess.Flag.HIDES_TABLE);
        }
    }

    private void addDefinition(Statement.Definition definition, Parsed parsed) {
        Set<TableName> written = parsed.mentions().written();
        if (definition.flags().contains(Statement.Definition.Flag.DELETES)) {
            require(
                    Permission.DELETE,
                    definition.emptied().isEmpty() ? written : definition.emptied(),
                    new Columns.All());
        }
        if (definition.flags().contains(Statement.Definition.Flag.HIDES_TABLE)) {
            flags.add(RequiredAccess.Flag.HIDES_TABLE);
        }
        if (definition.flags().contains(Statement.Definition.Flag.CASCADES)) {
            flags.add(RequiredAccess.Flag.REACHES_UNNAMED);
        }
        if (definition.flags().contains(Statement.Definition.Flag.OPENS_OTHER_TABLES)) {
            TableName defined = written.iterator().next();
            parsed.mentions().tables().forEach(table -> newNames.add(new RequiredAccess.NewName(table, defined)));
        }
        for (Step step : definition.steps()) {
            if (step instanceof Step.Move(TableName from, TableName to)) {
                newNames.add(new RequiredAccess.NewName(from, to));
            }
        }
    }

    private void addChange(Term.Change change, Tokens tokens) {
        List<Source.Table> tables = RowChanges.tablesIn(change.sources()).toList();
        if (tables.isEmpty()) {
            return;
        }
        boolean ofJoins = tokens.dialect().has(Quirk.CHANGES_JOINS);
        List<Source.Table> targets =
                ofJoins && change.reach() instanceof Reach.Filtered ? tables : tables.subList(0, 1);
        for (Permission effect : change.effects()) {
            if (effect == Permission.UPDATE) {
                addUpdate(assignments(change.reach()), targets, tokens);
            } else if (effect == Permission.INSERT) {
                require(effect, names(targets), inserted(change.reach(), tokens));
            } else {
                List<String> listed = change.reach() instanceof Reach.Filtered reach ? reach.deleted() : List.of();
                for (String alias : listed) {
                    require(effect, names(orAll(targets, table -> isCalled(table, alias))), new Columns.All());
                }
                require(effect, listed.isEmpty() ? names(targets) : List.of(), new Columns.All());
            }
        }
    }

    /** In {@code UPDATE a JOIN b SET b.x = 1, y = 2}, x is b's, and y belongs to whichever has such a column. */
    private void addUpdate(List<Reach.Assignment> assignments, List<Source.Table> targets, Tokens tokens) {
        Map<TableName, Set<String>> set = new LinkedHashMap<>();
        for (Reach.Assignment assignment : assignments) {
            Reach.Span target = assignment.target();
            String alias = target.to() - target.from() < 3
                    ? null
                    : tokens.get(target.to() - 3).text();
            for (String column : columns(target, tokens)) {
                names(orAll(targets, table -> alias == null ? mayHave(table, column) : isCalled(table, alias)))
                        .forEach(table ->
                                set.computeIfAbsent(table, _ -> new HashSet<>()).add(column));
            }
        }
        if (set.isEmpty()) {
            require(Permission.UPDATE, names(targets), new Columns.Unknown());
        }
        set.forEach((table, columns) -> require(Permission.UPDATE, List.of(table), new Columns.Named(columns)));
    }

    private boolean mayHave(Source.Table table, String column) {
        List<CatalogFacts.Table> resolved = facts.resolve(table.name());
        return resolved.isEmpty()
                || resolved.stream()
                        .flatMap(found -> found.columns().stream())
                        .anyMatch(candidate -> candidate.name().equalsIgnoreCase(column));
    }

    private static boolean isCalled(Source.Table table, String alias) {
        return table.alias().name().equalsIgnoreCase(alias);
    }

    /** A name that fits no table, as MySQL's {@code _rowid} does not, could mean any. */
    private static List<Source.Table> orAll(List<Source.Table> tables, Predicate<Source.Table> meant) {
        List<Source.Table> found = tables.stream().filter(meant).toList();
        return found.isEmpty() ? tables : found;
    }

    private static List<Reach.Assignment> assignments(Reach reach) {
        return switch (reach) {
            case Reach.Filtered filtered -> filtered.assignments();
            case Reach.Inserting inserting ->
                inserting.upserts().stream()
                        .flatMap(upsert -> upsert.assignments().stream())
                        .toList();
            case Reach.Merging merging ->
                merging.branches().stream()
                        .flatMap(branch -> branch.assignments().stream())
                        .toList();
        };
    }

    private static Columns inserted(Reach reach, Tokens tokens) {
        if (!(reach instanceof Reach.Inserting inserting) || !inserting.row().isEmpty()) {
            return new Columns.Unknown();
        }
        return inserting.columns().isEmpty()
                ? new Columns.All()
                : new Columns.Named(columns(inserting.columns(), tokens));
    }

    /** The columns in {@code a} or {@code (a, b)}. Of {@code x.y}, one engine sets y in table x, and another y in column x. */
    private static Set<String> columns(Reach.Span target, Tokens tokens) {
        boolean tableFirst = tokens.dialect().has(Quirk.CHANGES_JOINS);
        Set<String> columns = new HashSet<>();
        for (int at = target.from(); at < target.to(); at = tokens.get(at).is("[") ? tokens.after(at) : at + 1) {
            if (tokens.isName(at) && !tokens.get(tableFirst ? at + 1 : at - 1).is(".")) {
                columns.add(tokens.get(at).text());
            }
        }
        return columns;
    }

    private static List<TableName> names(List<Source.Table> tables) {
        return tables.stream().map(Source.Table::name).toList();
    }

    private void require(Permission permission, Collection<TableName> tables, Columns columns) {
        tables.forEach(table -> accesses.add(Access.to(permission, table, columns)));
    }
}
