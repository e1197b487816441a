package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.Consequence;
import dev.sluice.adapter.sql.session.Consequence.Casualty;
import dev.sluice.adapter.sql.session.Consequence.Loss;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a DDL statement would destroy or alter. The guard lists its actions, and the engine their consequences. */
public final class DefinitionPreview {
    private static final int NAMES_SHOWN = 10;

    private final DdlCatalog catalog;
    private final Inquiry inquiry;
    private final Preview preview;

    DefinitionPreview(Vendor vendor, Inquiry inquiry, Preview preview) {
        this.catalog = vendor.ddlCatalog(inquiry);
        this.inquiry = inquiry;
        this.preview = preview;
    }

    /**
     * Adds the statement's effects, of which there is at least one.
     *
     * @param earlier the statements of its batch that come before it and have not run yet
     */
    void add(int position, SqlStatement statement, List<SqlStatement> earlier) {
        List<DdlAction> actions = statement.actions();
        TableName subject = actions.isEmpty()
                ? statement.written().stream().findFirst().orElse(TableName.of("the schema"))
                : actions.getFirst().table();
        if (statement.is(SqlStatement.Trait.CREATES_TEMPORARY)) {
            addTemporary(statement.written().iterator().next());
        }
        if (statement.is(SqlStatement.Trait.CHANGES_PRIVILEGES)) {
            preview.unknown(null, "What statement " + position + " allows, and to whom.");
        }
        Effect defines = Effect.onRows(position, subject, Effect.Change.DEFINE, Effect.Count.exactly(0));
        boolean onlyEmpties = actions.size() == 1 && actions.getFirst() instanceof DdlAction.Truncate;
        if (!onlyEmpties) {
            preview.add(defines);
        }
        LossCounter counter = new LossCounter(position, inquiry, preview);
        for (DdlAction action : actions) {
            add(position, action, new EarlierStatements(earlier), counter);
        }
        // Emptying a table that has no rows still resets its counter and fires its triggers.
        if (onlyEmpties && !counter.foundAny()) {
            preview.add(defines);
        }
    }

    private void add(int position, DdlAction action, EarlierStatements earlier, LossCounter counter) {
        if (action instanceof DdlAction.Fill fill) {
            SqlText query = fill.query();
            boolean readable = query != null && catalog.onlyRead(fill.calls());
            counter.inserted(fill, readable ? query : null, earlier.mayChangeAnyTable());
            return;
        }
        if (action instanceof DdlAction.Restart(TableName table)) {
            preview.require(Access.to(Permission.UPDATE, table), "The statement sets the next value of a sequence.");
            preview.add(new Effect(position, table, Effect.Change.UPDATE, Effect.Count.exactly(1), "counter", false));
            preview.irreversible(table, "The counter of " + table.name() + " restarts, and may repeat or skip values.");
        }
        Optional<Loss> unreadable = earlier.obscure(action);
        if (unreadable.isPresent()) {
            counter.dependsOnEarlier(unreadable.get());
            return;
        }
        Map<Optional<TableName>, List<String>> casualties = new LinkedHashMap<>();
        for (Consequence consequence : catalog.consequences(action, column -> preview.masks(action.table(), column))) {
            switch (consequence) {
                case Loss loss -> {
                    if (inquiry.inWrite()) {
                        catalog.holdStill(loss.table());
                    }
                    counter.lost(loss, earlier);
                }
                case Casualty(TableName owner, String name) ->
                    casualties
                            .computeIfAbsent(Optional.ofNullable(owner), _ -> new ArrayList<>())
                            .add(name);
                case Consequence.Doubt(TableName about, String sentence) -> preview.unknown(about, sentence);
                case Consequence.Warning(TableName about, String sentence) -> preview.irreversible(about, sentence);
                case Consequence.Remark(String sentence) -> preview.note(sentence);
            }
        }
        casualties.keySet().stream()
                .flatMap(Optional::stream)
                .forEach(owner -> preview.require(
                        Access.implied(Permission.DDL, owner),
                        "It also drops something that belongs to another table."));
        // One sentence for each table, since a closed table's is kept from the model.
        casualties.forEach(
                (owner, names) -> preview.irreversible(owner.orElse(null), "It also drops " + list(names) + "."));
    }

    /** A temporary table is found first: by later statements, by triggers, and by the queries that count rows. */
    private void addTemporary(TableName table) {
        if (catalog.isTaken(table)) {
            throw Code.STATEMENT_REFUSED.refusal("A temporary table called " + table.name()
                    + " would hide something else of that name. Choose another.");
        }
        preview.note(table.name() + " is temporary, and ends with the call.");
    }

    private static String list(List<String> names) {
        int more = names.size() - NAMES_SHOWN;
        return more > 0
                ? String.join(", ", names.subList(0, NAMES_SHOWN)) + " and " + more + " more"
                : String.join(", ", names);
    }
}
