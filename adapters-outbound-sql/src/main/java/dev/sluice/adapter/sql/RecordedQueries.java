package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.CatalogReply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
        List<List<@Nullable String>> rows = fresh.list(sql, params, Row::cells);
        replies.add(new CatalogReply(sql, params, rows));
        rows.forEach(cells -> consumer.accept(new Row(cells)));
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
