package dev.sluice.domain.sql;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction.DropWithDependants;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import dev.sluice.domain.sql.tree.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists what a DDL statement asks for. The guard has read it already, and marked where its parts start. */
final class DdlActions {
    private final Parsed parsed;
    private final Tokens in;
    private final Placeholders values;
    private final Set<String> calls;
    private final List<DdlAction> actions = new ArrayList<>();

    private DdlActions(Parsed parsed, Placeholders values) {
        this.parsed = parsed;
        this.in = parsed.tokens();
        this.values = values;
        this.calls = parsed.mentions().calls().stream().map(Mentions.Call::name).collect(Collectors.toSet());
    }

    static List<DdlAction> of(Parsed parsed, Placeholders values) {
        if (StatementTraits.kind(parsed) != SqlStatement.Kind.DDL) {
            return List.of();
        }
        DdlActions reader = new DdlActions(parsed, values);
        if (parsed.statement() instanceof Statement.Definition definition) {
            reader.definition(definition);
        } else if (parsed.statement() instanceof Statement.Data) {
            reader.selectInto();
        }
        parsed.tokens().seek(parsed.tokens().size());
        return List.copyOf(reader.actions);
    }

    private void definition(Statement.Definition definition) {
        boolean cascade = in.get(in.size() - 1).is("CASCADE");
        boolean concurrently = definition.flags().contains(Flag.OUTSIDE_TRANSACTION);
        List<TableName> written = List.copyOf(parsed.mentions().written());
        switch (in.get(0).key()) {
            case "TRUNCATE" -> truncate(definition.emptied(), cascade);
            case "DROP" -> {
                if (!definition.emptied().isEmpty()) {
                    actions.add(new DdlAction.DropTables(definition.emptied(), cascade));
                } else if (cascade) {
                    dropWithDependants();
                }
            }
            case "CREATE" -> create(definition, written, concurrently);
            case "ALTER" -> alter(definition, written);
            case "REINDEX" -> written.forEach(table -> actions.add(new DdlAction.BuildIndex(table, concurrently)));
            default -> {}
        }
        if (definition.flags().contains(Flag.REBINDS_NAMES)) {
            written.forEach(table -> actions.add(new DdlAction.Rebind(table, null)));
        }
        for (Step step : definition.steps()) {
            if (step instanceof Step.RenameColumn(TableName table, String column)) {
                actions.add(new DdlAction.Rebind(table, column));
            } else if (step instanceof Step.Move move) {
                actions.add(new DdlAction.Rebind(move.to(), null));
            }
        }
    }

    private void truncate(List<TableName> tables, boolean cascade) {
        Set<TableName> only = new HashSet<>();
        Set<TableName> whole = new HashSet<>();
        in.seek(1);
        in.accept("TABLE");
        for (TableName table : tables) {
            (in.at("ONLY") ? only : whole).add(table);
            while (!in.ended() && !in.accept(",")) {
                in.skip();
            }
        }
        only.removeAll(whole);
        actions.add(new DdlAction.Truncate(tables, only, cascade, find(0, "RESTART", "IDENTITY") < in.size()));
    }

    private void dropWithDependants() {
        in.seek(1);
        in.accept("MATERIALIZED");
        DropWithDependants.Kind kind = switch (in.take().key()) {
            case "VIEW", "INDEX", "SEQUENCE" -> DropWithDependants.Kind.RELATION;
            case "TYPE", "DOMAIN" -> DropWithDependants.Kind.TYPE;
            case "FUNCTION", "PROCEDURE", "ROUTINE" -> DropWithDependants.Kind.ROUTINE;
            default -> null;
        };
        if (kind == null) {
            return;
        }
        in.accept("CONCURRENTLY");
        in.accept("IF", "EXISTS");
        List<DropWithDependants.Named> objects = new ArrayList<>();
        do {
            TableName name = in.tableName();
            int open = in.position();
            if (in.at("(")) {
                in.skip();
            }
            objects.add(new DropWithDependants.Named(name, in.source(open, in.position())));
        } while (in.accept(","));
        actions.add(new DropWithDependants(kind, objects));
    }

    private void create(Statement.Definition definition, List<TableName> written, boolean concurrently) {
        if (!definition.emptied().isEmpty()) {
            actions.add(new DdlAction.DropTables(definition.emptied(), false));
        }
        if (!definition.parts().isEmpty()) {
            fill(written.getFirst(), definition.parts().getFirst());
        } else if (!written.isEmpty() && find(0, "INDEX") < find(0, "ON") && find(0, "ON") < in.size()) {
            actions.add(new DdlAction.BuildIndex(written.getFirst(), concurrently));
        }
    }

    private void alter(Statement.Definition definition, List<TableName> written) {
        if (!definition.parts().isEmpty()) {
            actions.addAll(new AlterActions(in, written.getFirst(), calls).read(definition.parts()));
        } else if (in.get(1).is("SEQUENCE")) {
            in.seek(2);
            in.accept("IF", "EXISTS");
            TableName sequence = in.tableName();
            if (find(in.position(), "RESTART") < in.size()) {
                actions.add(new DdlAction.Restart(sequence));
            }
        }
    }

    private void fill(TableName table, int from) {
        if (Math.min(find(from, "WITH", "NO", "DATA"), find(from, "DEFINITION", "ONLY")) < in.size()) {
            return;
        }
        // WITH data AS (…) starts a query, and WITH DATA ends one.
        int to = find(from + 1, "WITH", "DATA");
        boolean skips = find(0, "IF", "NOT", "EXISTS") < from || find(0, "IGNORE") < from || find(3, "REPLACE") < from;
        fill(table, values.part(new Reach.Span(from, to)), !skips);
    }

    private void selectInto() {
        for (int at = 1; at < in.size(); at++) {
            boolean other =
                    Set.of("INSERT", "MERGE", "AS", ".").contains(in.get(at - 1).key());
            if (in.get(at).is("INTO") && !other) {
                in.seek(at + 1);
                if (parsed.mentions().clauses().contains(Mentions.Clause.TEMPORARY)) {
                    in.seek(in.position() + (in.at("GLOBAL") || in.at("LOCAL") ? 2 : 1));
                }
                in.accept("UNLOGGED");
                in.accept("TABLE");
                TableName table = in.tableName();
                SqlText query = new SqlBuilder()
                        .part(values.part(new Reach.Span(0, at)))
                        .text(" ")
                        .part(values.part(new Reach.Span(in.position(), in.size())))
                        .build();
                fill(table, query, true);
                actions.add(new DdlAction.Rebind(table, null));
                return;
            }
        }
    }

    private void fill(TableName table, SqlText query, boolean all) {
        Mentions mentions = parsed.mentions();
        boolean onlyReads = mentions.changes().isEmpty()
                && !StatementPermissions.changesSequence(mentions)
                && !mentions.clauses().contains(Mentions.Clause.ROW_LOCK);
        actions.add(new DdlAction.Fill(table, onlyReads ? query : null, all, calls));
    }

    /** Where these words next stand outside brackets; else the statement's end. */
    private int find(int from, String... words) {
        for (int at = 0; at < in.size(); at = in.after(at)) {
            in.seek(at);
            if (at >= from && in.accept(words)) {
                return at;
            }
        }
        return in.size();
    }
}
