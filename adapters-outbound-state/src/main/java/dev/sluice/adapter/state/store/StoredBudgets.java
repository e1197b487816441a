package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.QUICK;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Spending;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** Budgets that all processes share. Each row is what one account spent in one slot of time. */
public final class StoredBudgets implements Budgets {
    private static final String COUNTING =
            " FROM spending WHERE owner = ? AND account = ? AND expires > ? AND expires <= ?";

    private final StateStore store;

    public StoredBudgets(StateStore store) {
        this.store = store;
    }

    @Override
    public List<Slot> slots(Account account, Instant now) {
        if (!store.mayExist()) {
            return List.of();
        }
        return store.read(link -> counting(
                link,
                "SELECT queries, row_count, nanos, expires" + COUNTING + " ORDER BY expires",
                row -> new Slot(Instant.ofEpochMilli(row.getLong("expires")), spending(row)),
                account,
                now));
    }

    @Override
    public Entry charge(Account account, Instant now, UnaryOperator<Spending> share) {
        long slot = account.slotAt(now);
        Spending taken = store.write(QUICK, subject(account), link -> {
            String total = "SELECT SUM(queries), SUM(row_count), SUM(nanos)" + COUNTING;
            Spending added = share.apply(
                    counting(link, total, StoredBudgets::spending, account, now).getFirst());
            if (!added.equals(Spending.NONE)) {
                link.update(
                        """
                        INSERT INTO spending (owner, account, slot, queries, row_count, nanos, expires)
                        VALUES (?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (owner, account, slot) DO UPDATE SET
                            queries = spending.queries + excluded.queries,
                            row_count = spending.row_count + excluded.row_count,
                            nanos = spending.nanos + excluded.nanos,
                            expires = CASE WHEN excluded.expires > spending.expires
                                           THEN excluded.expires ELSE spending.expires END""",
                        account.owner(),
                        account.name(),
                        slot,
                        added.queries(),
                        added.rows(),
                        added.nanos(),
                        now.plus(account.window()).toEpochMilli());
            }
            return added;
        });
        return new Entry(taken, difference -> amend(account, slot, difference));
    }

    @Override
    public void forgive(Account account) {
        store.write(
                QUICK,
                subject(account),
                link -> link.update(
                        "DELETE FROM spending WHERE owner = ? AND account = ?", account.owner(), account.name()));
    }

    private void amend(Account account, long slot, Spending difference) {
        store.write(
                QUICK,
                subject(account),
                link -> link.update(
                        "UPDATE spending SET queries = queries + ?, row_count = row_count + ?, nanos = nanos + ?"
                                + " WHERE owner = ? AND account = ? AND slot = ?",
                        difference.queries(),
                        difference.rows(),
                        difference.nanos(),
                        account.owner(),
                        account.name(),
                        slot));
    }

    private static <T> List<T> counting(
            StateLink link, String query, StateLink.RowReader<T> reader, Account account, Instant now)
            throws SQLException {
        return link.query(
                query,
                reader,
                account.owner(),
                account.name(),
                now.toEpochMilli(),
                account.latestExpiryAt(now).toEpochMilli());
    }

    /** The sum of no rows is NULL, which reads as 0. */
    private static Spending spending(ResultSet row) throws SQLException {
        return new Spending(row.getLong(1), row.getLong(2), row.getLong(3));
    }

    private static String subject(Account account) {
        return account.owner() + " " + account.name();
    }
}
