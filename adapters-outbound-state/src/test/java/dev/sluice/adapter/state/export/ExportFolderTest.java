package dev.sluice.adapter.state.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.port.out.Exports;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportFolderTest {
    private static final Column TEXT = new Column("t", Column.Kind.TEXT);
    private static final Column NUMBER = new Column("n", Column.Kind.NUMBER);

    private Path folder;
    private ExportFolder exports;

    @BeforeEach
    void makeFolder(@TempDir Path home) {
        folder = home.resolve("exports");
        exports = new ExportFolder(folder, Duration.ofDays(7), 1_000, InstantSource.system(), new Log() {
            @Override
            public void warn(String message) {
                throw new AssertionError(message);
            }

            @Override
            public void debug(Supplier<String> message) {}
        });
    }

    @Test
    void csvKeepsTextFromRunningAndNumbersAsTheyAre() throws IOException {
        String csv = text(ExportFormat.CSV, List.of(new Column("=t", Column.Kind.TEXT), NUMBER), """
                ["=1+1", -5]
                ["-5", "-12.50"]
                [" \\t@x", "-Infinity"]
                ["a,\\"b\\"\\nc", null]
                ["", 1e5]
                [null, true]
                [{"a":[1]}, "9007199254740993"]""");

        assertThat(csv.split("\r\n", -1))
                .containsExactly(
                        "\"'=t\",\"n\"",
                        "\"'=1+1\",-5",
                        "\"'-5\",-12.50",
                        "\"' \t@x\",\"'-Infinity\"",
                        "\"a,\"\"b\"\"\nc\",",
                        "\"\",1e5",
                        ",true",
                        "\"{\"\"a\"\":[1]}\",9007199254740993",
                        "");
        assertThat(text(ExportFormat.CSV, List.of(TEXT), "[null]")).isEqualTo("\"t\"\r\n\"\"\r\n");
    }

    @Test
    void csvGivesEveryFieldOfAnyDocumentAColumn() throws IOException {
        assertThat(text(ExportFormat.CSV, null, """
                {"_id":{"$oid":"ab"},"a":"x\\r\\ny"}
                {"b":{"$numberDecimal":"-1.5"},"_id":2}
                {"c":{"d":1}}
                {"a":4}""").replace('"', '`'))
                .isEqualTo("`_id`,`a`,`b`,`c`\r\n`ab`,`x\r\ny`,,\r\n2,,-1.5,\r\n,,,`{``d``:1}`\r\n,4,,\r\n");
    }

    @Test
    void jsonLinesLoseNoColumnToAnotherOfItsName() throws IOException {
        assertThat(text(ExportFormat.JSONL, List.of(TEXT, TEXT, new Column("t_2", Column.Kind.TEXT)), """
                ["=a\\n",1.50,null]"""))
                .isEqualTo("{\"t\":\"=a\\n\",\"t_3\":1.50,\"t_2\":null}\n");
    }

    @Test
    void nothingCanBeOpenedBeforeItIsWholeAndThenOnlyByItsOwner() throws IOException {
        try (Exports.Draft draft = exports.start("shop", ExportFormat.JSONL, 100)) {
            draft.add(Value.of("a"));
            assertThat(folder).isEmptyDirectory();

            Path file = Path.of(draft.publish().path());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");
        }
    }

    @Test
    void aFileThatIsTooLargeLeavesNothing() {
        // In CSV it is the header that passes the limit.
        for (ExportFormat format : ExportFormat.values()) {
            assertThatThrownBy(() -> text(format, List.of(new Column("x".repeat(600), Column.Kind.TEXT)), "[1]"))
                    .hasMessageContaining("max_export_mb");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void pruningTakesOldExportsAndTheOldestOfTooManyButNoOtherFile() throws IOException {
        Files.createDirectories(folder);
        Path stale = file("a-20270101T000000Z-00000001.csv", 8, 1);
        Path own = file("report.csv", 100, 5_000);
        Path older = file("a-20270101T000000Z-00000002.jsonl", 2, 600);
        exports.prune();
        assertThat(Stream.of(stale, own, older).filter(Files::exists)).containsExactly(own, older);

        Path newest = file("a-20270101T000000Z-00000003.csv", 1, 2_000);
        exports.prune();
        assertThat(Stream.of(own, older, newest).filter(Files::exists)).containsExactly(own, newest);
    }

    private Path file(String name, int daysOld, int bytes) throws IOException {
        return Files.setLastModifiedTime(
                Files.write(folder.resolve(name), new byte[bytes]),
                FileTime.from(Instant.now().minus(Duration.ofDays(daysOld))));
    }

    private String text(ExportFormat format, List<Column> columns, String items) throws IOException {
        try (Exports.Draft draft = exports.start("shop", format, 500)) {
            if (columns != null) {
                draft.columns(columns);
            }
            items.lines().map(new JacksonJson()::parse).forEach(draft::add);
            return Files.readString(Path.of(draft.publish().path()));
        }
    }
}
