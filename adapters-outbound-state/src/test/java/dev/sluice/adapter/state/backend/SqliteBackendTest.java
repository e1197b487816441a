package dev.sluice.adapter.state.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.state.store.StateStore;
import dev.sluice.adapter.state.store.StoredJournal;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a file can suffer. The rest is in the contract suite. */
class SqliteBackendTest {
    private static final Instant NOW = Instant.parse("2030-03-10T12:00:00Z");

    @TempDir
    private Path home;

    @Test
    void aFullDiskIsNamedAndLosesNothing() {
        try (StateStore store = new StateStore(new SmallDisk(StateBackend.inFolder(folder())), () -> NOW)) {
            Journal journal = journal(store);
            journal.keep(entry("first"), new byte[10]);

            assertThatThrownBy(() -> journal.keep(entry("large"), new byte[1 << 20]))
                    .hasMessageContaining("full disk");

            journal.keep(entry("second"), new byte[10]);
            assertThat(journal.recent(10)).extracting(JournalEntry::id).containsExactly("first", "second");
        }
    }

    @Test
    void itIsMadeByTheFirstWriteAndOnlyItsOwnerCanReadIt() throws IOException {
        try (StateStore store = open()) {
            assertThat(journal(store).recent(10)).isEmpty();
            assertThat(home).isEmptyDirectory();

            journal(store).keep(entry("first"), new byte[10]);

            try (Stream<Path> made = Files.walk(home).skip(1)) {
                for (Path path : made.toList()) {
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .endsWith("------");
                }
            }
        }
    }

    @Test
    void nothingIsKeptInAFileThatWasMovedAside() throws IOException {
        try (StateStore store = open();
                StateStore other = open()) {
            journal(store).keep(entry("first"), new byte[10]);
            Files.move(folder(), home.resolve("aside"));
            journal(other).keep(entry("second"), new byte[10]);

            journal(store).keep(entry("third"), new byte[10]);

            assertThat(journal(other).recent(10)).extracting(JournalEntry::id).containsExactly("second", "third");
        }
    }

    @Test
    void anotherProgramsDatabaseIsLeftAlone() throws IOException, SQLException {
        Path file = StateBackend.fileIn(Files.createDirectory(folder()));
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = other.createStatement()) {
            statement.execute("CREATE TABLE notes (id)");
        }
        byte[] before = Files.readAllBytes(file);

        try (StateStore store = open()) {
            assertThatThrownBy(store::check).hasMessageContaining("holds other tables");
        }
        assertThat(file).hasBinaryContent(before);
    }

    private Path folder() {
        return home.resolve("store");
    }

    private StateStore open() {
        return new StateStore(StateBackend.inFolder(folder()), () -> NOW);
    }

    private Journal journal(StateStore store) {
        return new StoredJournal(store, home.resolve("keys"));
    }

    private static JournalEntry entry(String id) {
        return new JournalEntry(
                id, "", "live", "digest", "", NOW, NOW.plusSeconds(60), JournalEntry.State.WRITTEN, NOW);
    }

    /** SQLite gives the same error at its limit of pages as on a full disk. */
    private record SmallDisk(StateBackend real) implements StateBackend {
        @Override
        public int mostLinks() {
            return real.mostLinks();
        }

        @Override
        public boolean mayExist() {
            return real.mayExist();
        }

        @Override
        public StateLink open() throws SQLException, IOException {
            StateLink link = real.open();
            link.run("PRAGMA max_page_count = 50");
            return link;
        }

        @Override
        public StateFault faultIn(SQLException failure) {
            return real.faultIn(failure);
        }
    }
}
