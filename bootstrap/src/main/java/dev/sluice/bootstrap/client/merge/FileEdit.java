package dev.sluice.bootstrap.client.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.sluice.adapter.state.PrivateFiles;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one of a client's files must come to hold.
 *
 * @param ownRules how the items of a JSON list start that must go unless they are wanted; null if none must
 */
public record FileEdit(
        Path file, Format format, String wanted, @Nullable String ownRules) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    public FileEdit(Path file, Format format, String wanted) {
        this(file, format, wanted, null);
    }

    public enum Format {
        JSON,
        TOML,
        /** A file that holds only Sluice's rules, and is replaced whole. */
        OWN
    }

    /** Works out the change, and writes nothing. */
    public Plan plan() throws IOException {
        try {
            // Settings are often links into a repository of them, and must stay so.
            Path target = Files.exists(file) ? file.toRealPath() : file;
            if (Files.isSymbolicLink(target)) {
                throw new CannotMerge("it is a link that leads nowhere. Mend or remove it.");
            }
            if (Files.isDirectory(target)
                    || (Files.exists(target) && !Files.isWritable(target))
                    || !PrivateFiles.canCreateIn(Objects.requireNonNull(target.getParent()))) {
                throw new CannotMerge("it cannot be written. Check its owner and mode, and its folder's.");
            }
            String old = read(target);
            return new Plan(target, old, into(old));
        } catch (CannotMerge e) {
            throw new CannotMerge(file + ": " + e.getMessage());
        }
    }

    public boolean mentions(String word) throws IOException {
        return Files.isRegularFile(file)
                && Files.isReadable(file)
                && Files.readString(file, ISO_8859_1).contains(word);
    }

    /** Keeps the file's byte order mark and line ends. */
    Merged into(String old) {
        String mark = old.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
        String plain = old.substring(mark.length()).replace("\r\n", "\n");
        Merged merged = switch (format) {
            case JSON -> intoJson(plain);
            case TOML -> TomlMerge.merge(plain, wanted);
            case OWN ->
                new Merged(
                        wanted + "\n",
                        plain.strip().equals(wanted)
                                ? List.of()
                                : List.of(new Merged.Difference(
                                        "", linesNotIn(plain, wanted), linesNotIn(wanted, plain))));
        };
        String lineEnd = old.contains("\r\n") ? "\r\n" : "\n";
        return new Merged(mark + merged.text().replace("\n", lineEnd), merged.differences());
    }

    private Merged intoJson(String old) {
        Merged pruned = ownRules == null ? new Merged(old, List.of()) : StaleRules.removed(old, wanted, ownRules);
        Merged merged = JsonMerge.merge(pruned.text(), wanted);
        return new Merged(
                merged.text(),
                Stream.concat(pruned.differences().stream(), merged.differences().stream())
                        .toList());
    }

    /** A change that has been worked out from the text {@code old}. */
    public record Plan(Path file, String old, Merged merged) {
        /** Replaces the file in one step, and returns where its old text is, if it had any. */
        public Optional<Path> write() throws IOException {
            if (!read(file).equals(old)) {
                throw new CannotMerge(file + ": another program has just changed it. Run the command again.");
            }
            Optional<Path> copy = old.isEmpty() ? Optional.empty() : Optional.of(beside(".before-sluice", old));
            Path draft = beside(".sluice-draft", merged.text());
            try {
                if (Files.exists(file)) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
                }
                Files.move(draft, file, ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            return copy;
        }

        /** Never overwrites, so the first copy is still there after a second run. */
        private Path beside(String suffix, String text) throws IOException {
            Path other = Path.of(file + suffix);
            for (int number = 2; !PrivateFiles.create(other); number++) {
                other = Path.of(file + suffix + "-" + number);
            }
            return Files.writeString(other, text);
        }
    }

    private static String read(Path file) throws IOException {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (CharacterCodingException e) {
            throw new CannotMerge("it is not UTF-8 text. Save it as UTF-8.");
        }
    }

    private static String linesNotIn(String text, String other) {
        List<String> others = other.lines().toList();
        return text.lines().filter(line -> !others.contains(line)).collect(Collectors.joining("\n"));
    }
}
