package dev.sluice.bootstrap.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** The config file or the {@code .env} file: its text, and who else can get at it. */
final class SettingsFile {
    private static final int MAX_BYTES = 1 << 20;

    private final Path path;
    private final String text;
    private final Set<PosixFilePermission> mode;

    /** Text that is about to become a file of mode 600. */
    SettingsFile(Path path, String text) {
        this(path, text, Set.of());
    }

    private SettingsFile(Path path, String text, Set<PosixFilePermission> mode) {
        this.path = path;
        this.text = text;
        this.mode = mode;
    }

    /** Throws if the file cannot be read, since whatever else is wrong may follow from that. */
    SettingsFile(Path path) {
        this.path = path;
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw unreadable("is larger than 1 MiB. Check that this is the right file.");
            }
            String decoded = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            text = decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
            PosixFileAttributeView posix = Files.getFileAttributeView(path, PosixFileAttributeView.class);
            mode = posix == null ? Set.of() : posix.readAttributes().permissions();
        } catch (CharacterCodingException e) {
            throw unreadable("is not UTF-8 text. Save it as UTF-8.");
        } catch (NoSuchFileException e) {
            throw unreadable(
                    path.toString().contains("${")
                            ? "does not exist: the MCP client passed ${...} without expanding it. Give the full path."
                            : "does not exist. Check the path; `sluice init` writes a new config.");
        } catch (IOException e) {
            throw unreadable(
                    Files.isDirectory(path)
                            ? "is a folder. Name the file itself."
                            : "cannot be read. Check its owner and mode.");
        }
        if (text.indexOf('\0') >= 0) {
            throw unreadable("is not UTF-8 text. Save it as UTF-8.");
        }
    }

    void checkMode(Mistakes mistakes) {
        if (mode.contains(PosixFilePermission.GROUP_WRITE) || mode.contains(PosixFilePermission.OTHERS_WRITE)) {
            mistakes.add(at(0), "others can write this file, and so widen what an agent may do. " + chmod());
        }
    }

    SettingsFile with(String other) {
        return new SettingsFile(path, other, mode);
    }

    String text() {
        return text;
    }

    Mistakes.Place at(int line) {
        return new Mistakes.Place(path.toString(), line);
    }

    void holdsPasswordAt(int line, Mistakes mistakes) {
        if (mode.contains(PosixFilePermission.GROUP_READ) || mode.contains(PosixFilePermission.OTHERS_READ)) {
            mistakes.add(at(line), "this file holds a password, and others can read it. " + chmod());
        }
    }

    private String chmod() {
        return "Run: chmod 600 " + Quote.forShell(path.toString());
    }

    private ConfigException unreadable(String why) {
        Mistakes mistakes = new Mistakes();
        mistakes.add(at(0), why);
        return mistakes.exception();
    }
}
