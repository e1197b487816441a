package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.KeptReplies;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks the server only what no earlier call has. */
record KeptQueries(KeptReplies kept, Queries fresh) implements Queries {
    @Override
    public void each(String sql, List<String> params, Consumer<Row> consumer) {
        for (List<@Nullable String> cells :
                kept.recall(sql, params).orElseGet(() -> ask(sql, params)).rows()) {
            consumer.accept(new Row(cells));
        }
    }

    @Override
    public void eachStored(String sql, Consumer<Row> consumer) {
        fresh.eachStored(sql, consumer);
    }

    @Override
    public boolean keepsReplies() {
        return true;
    }

    private CatalogReply ask(String sql, List<String> params) {
        CatalogReply reply = new CatalogReply(sql, params, fresh.list(sql, params, Row::cells));
        kept.keep(reply);
        return reply;
    }
}
