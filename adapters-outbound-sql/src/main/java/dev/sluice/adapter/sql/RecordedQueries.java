package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.CatalogReply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Records the replies that an answer is made from. */
final class RecordedQueries implements Queries {
    private static final int MOST_ROWS = 1_000;

    private final Queries fresh;
    private final List<CatalogReply> replies = new ArrayList<>();
    private int asked;

    RecordedQueries(Queries fresh) {
        this.fresh = fresh;
    }

    @Override
    public void each(String sql, List<String> params, Consumer<Row> consumer) {
        asked++;
        List<Row> rows = fresh.list(sql, params, row -> row);
        replies.add(new CatalogReply(sql, params, rows.stream().map(Row::cells).toList()));
        rows.forEach(consumer);
    }

    @Override
    public void eachStored(String sql, Consumer<Row> consumer) {
        asked++;
        fresh.eachStored(sql, consumer);
    }

    @Override
    public void confirmLastBy(CatalogReply cheaper) {
        replies.set(replies.size() - 1, cheaper);
    }

    /** None if the answer rests on more than they hold, as on a query that failed, or if one is too long to send back. */
    List<CatalogReply> replies() {
        return replies.size() == asked
                        && replies.stream().allMatch(reply -> reply.rows().size() <= MOST_ROWS)
                ? List.copyOf(replies)
                : List.of();
    }
}
