package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.DURABLE;
import static dev.sluice.adapter.state.backend.StateLink.Mode.QUICK;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The undo journal. The store sees an entry's contents only sealed. */
public final class StoredJournal implements Journal {
    /** A server's driver takes only so much in one reply. */
    private static final int PART_BYTES = 4 << 20;

    private static final String COLUMNS =
            "id, owner, connection_name, database_digest, summary, written, expires, state, changed";

    private final StateStore store;
    private final JournalCipher cipher;

    /** @param keys the folder of the keys, which should be apart from the store */
    public StoredJournal(StateStore store, Path keys) {
        this.store = store;
        this.cipher = new JournalCipher(new JournalKeys(keys));
    }

    @Override
    public void keep(JournalEntry entry, byte[] contents) {
        byte[] encrypted = cipher.seal(entry, contents);
        store.write(DURABLE, entry.id(), link -> {
            link.update(
                    "INSERT INTO journal (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    entry.id(),
                    entry.owner(),
                    entry.connection(),
                    entry.database(),
                    // A server's text cannot hold this character, and the name of a key can.
                    entry.summary().replace('\0', '\uFFFD'),
                    entry.written().toEpochMilli(),
                    entry.expires().toEpochMilli(),
                    entry.state().name(),
                    entry.changed().toEpochMilli());
            return link.update("INSERT INTO journal_contents (id, encrypted) VALUES (?, ?)", entry.id(), encrypted);
        });
    }

    @Override
    public void replace(JournalEntry entry, byte[] contents) {
        byte[] encrypted = cipher.seal(entry, contents);
        store.write(
                QUICK,
                entry.id(),
                link -> link.update("UPDATE journal_contents SET encrypted = ? WHERE id = ?", encrypted, entry.id()));
    }

    @Override
    public Optional<JournalEntry> find(String id) {
        return id.contains("\0")
                ? Optional.empty()
                : select("WHERE id = ?", id).stream().findFirst();
    }

    @Override
    public Optional<byte[]> contents(String id) {
        return find(id).flatMap(entry ->
                store.read(link -> encrypted(link, id)).map(encrypted -> cipher.open(entry, encrypted)));
    }

    @Override
    public boolean move(JournalEntry seen, JournalEntry next) {
        return store.write(
                next.state() == JournalEntry.State.UNDOING ? DURABLE : QUICK,
                seen.id(),
                link -> link.update(
                                "UPDATE journal SET state = ?, changed = ? WHERE id = ? AND state = ? AND changed = ?",
                                next.state().name(),
                                next.changed().toEpochMilli(),
                                seen.id(),
                                seen.state().name(),
                                seen.changed().toEpochMilli())
                        == 1);
    }

    @Override
    public void discard(String id) {
        store.write(QUICK, id, link -> link.update("DELETE FROM journal WHERE id = ?", id));
    }

    @Override
    public List<JournalEntry> recent(int most) {
        return select("ORDER BY written DESC, id LIMIT ?", most);
    }

    private List<JournalEntry> select(String clause, Object value) {
        return store.mayExist()
                ? store.read(link ->
                        link.query("SELECT " + COLUMNS + " FROM journal " + clause, StoredJournal::entry, value))
                : List.of();
    }

    private static Optional<byte[]> encrypted(StateLink link, String id) throws SQLException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        while (true) {
            List<byte[]> part = link.query(
                    "SELECT substr(encrypted, ?, ?) FROM journal_contents WHERE id = ?",
                    row -> Optional.ofNullable(row.getBytes(1)).orElse(new byte[0]),
                    whole.size() + 1,
                    PART_BYTES,
                    id);
            if (part.isEmpty()) {
                return Optional.empty();
            }
            whole.writeBytes(part.getFirst());
            if (part.getFirst().length < PART_BYTES) {
                return Optional.of(whole.toByteArray());
            }
        }
    }

    private static JournalEntry entry(ResultSet row) throws SQLException {
        return new JournalEntry(
                row.getString("id"),
                row.getString("owner"),
                row.getString("connection_name"),
                row.getString("database_digest"),
                row.getString("summary"),
                Instant.ofEpochMilli(row.getLong("written")),
                Instant.ofEpochMilli(row.getLong("expires")),
                JournalEntry.State.valueOf(row.getString("state")),
                Instant.ofEpochMilli(row.getLong("changed")));
    }
}
